"""Mapping a selection of papers as points on a plane, with a region for each theme."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from catalog.db.database import Database
from catalog.db.sql import IN_LIST, id_list
from catalog.papers.lookup import all_paper_ids
from catalog.ranking import texts
from catalog.ranking.layout import lay_out
from catalog.ranking.scoring import evenly
from catalog.ranking.similarity import BagOfWords
from catalog.ranking.term_vectors import weigh_bags
from catalog.ranking.themes.grouping import group_papers
from catalog.results import MapPoint, PaperMap
from catalog.search.selecting import check_limit


class _Labelled(NamedTuple):
    id: int
    key: str
    label: str
    #: Its strongest topic, and the top-level topic that this is, or is under.
    topic: str | None
    area: str | None


def draw(db: Database, within: Sequence[int] | None, limit: int) -> PaperMap:
    check_limit(limit)
    with db.snapshot() as sql:
        ids = all_paper_ids(sql) if within is None else sorted(within)
        papers = _labelled(sql, evenly(ids, limit))
        groups = group_papers(sql, [paper.id for paper in papers])
        paper_texts = texts.of(sql, [paper.id for paper in papers])
        # Rarity is judged within the selection: what all of it is about tells nothing apart.
        vectors = weigh_bags(BagOfWords(title, body) for _, title, body in paper_texts)
    themes = {paper: number for number, group in enumerate(groups) for paper in group.ids}
    regions = np.array([themes[paper.id] for paper in papers], np.intp)
    positions = lay_out(vectors, regions).round(4).tolist()
    points = [
        MapPoint(paper.key, paper.label, x, y, paper.topic, paper.area, groups[region].name)
        for paper, (x, y), region in zip(papers, positions, regions, strict=True)
    ]
    return PaperMap(points, len(ids))


def _labelled(sql: sqlite3.Connection, ids: Iterable[int]) -> list[_Labelled]:
    """Return these papers with their labels and topics, in order of key."""
    query = f"""
        SELECT p.id, coalesce(p.key, ''), CAST(coalesce(title, label, '[untitled]') AS TEXT),
            topic.name, coalesce(area.name, topic.name)
        FROM papers p
        LEFT JOIN tags topic ON topic.id = (
            SELECT tag_id FROM paper_tags JOIN tags ON tags.id = tag_id
            WHERE paper_id = p.id AND kind = 'topic' ORDER BY strength DESC, name LIMIT 1)
        LEFT JOIN tags area ON area.id = topic.parent_id
        WHERE p.id {IN_LIST} ORDER BY p.key"""
    return list(map(_Labelled._make, sql.execute(query, (id_list(ids),))))
