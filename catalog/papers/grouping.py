"""Deciding again which records are one paper, after records, matches or decisions have changed.

Every paper arrives, merges, splits, leaves and returns here, unless its new record matches none.
The outcome follows from the records, matches, decisions and marks alone, so putting those back as
they were puts the papers back too.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from catalog.db import user_rows
from catalog.identity.clustering import Edge, Ruling, cluster
from catalog.identity.labels import make_label
from catalog.identity.merging import merge
from catalog.papers import (
    anchors,
    decisions,
    former_papers,
    marks,
    matches,
    paper_rows,
    records,
    user_values,
)
from catalog.papers.assembly import Assembly, in_slices
from catalog.papers.drafting import Edition
from catalog.papers.matches import Match
from catalog.papers.records import RecordRow
from catalog.papers.titles import retitle

#: The relations that put two records in one paper.
JOINING = ("same", "title", "export")


class Group(NamedTuple):
    """The records of one work. It is a paper if it has a live record and was not removed."""

    #: All its records, including retired ones.
    records: list[int]
    live: list[int]
    removed: bool

    @property
    def is_paper(self) -> bool:
        return bool(self.live) and not self.removed


def regroup(
    assembly: Assembly, record_ids: Iterable[int], editions: Iterable[Edition] = ()
) -> None:
    """Regroup these records, and then find titles for the untitled abstracts this may affect."""
    assembly.editions.update(editions)
    assembly.editions.update(paper_rows.editions(assembly.sql, _reassign(assembly, record_ids)))
    if not assembly.defers_titles:
        assign_titles(assembly)


def assign_titles(assembly: Assembly) -> None:
    """Match abstracts and titles in the editions that have changed since the last time."""
    editions, assembly.editions = assembly.editions, set()
    _reassign(assembly, retitle(assembly, editions))


def groups_of(assembly: Assembly, record_ids: Iterable[int]) -> list[Group]:
    """Return the groups that these records belong to, without changing any paper."""
    groups, waiting = [], set(record_ids)
    for batch in in_slices(sorted(waiting)):
        for group in _groups(assembly, *_neighbourhood(assembly, waiting.intersection(batch))):
            if not waiting.isdisjoint(group.records):
                waiting.difference_update(group.records)
                groups.append(group)
    return groups


def _reassign(assembly: Assembly, record_ids: Iterable[int]) -> set[int]:
    """Regroup these records and update their papers. Return all records that were looked at."""
    done: set[int] = set()
    for batch in in_slices(sorted(record_ids)):
        rows, found = _neighbourhood(assembly, set(batch) - done)
        if rows:
            groups = _groups(assembly, rows, found)
            while _keep_marked(assembly, groups):
                rows = {row.id: row for row in records.load_rows(assembly.sql, rows)}
                groups = _groups(assembly, rows, found)
            _assign(assembly, rows, groups)
        done.update(rows)
    if done:
        marks.apply_link_marks(assembly.writer)
    return done


def _neighbourhood(assembly: Assembly, seeds: set[int]) -> tuple[dict[int, RecordRow], set[Match]]:
    """Return every record that is, or could be, in a paper with the seeds, and their matches."""
    sql = assembly.sql
    rows: dict[int, RecordRow] = {}
    found: set[Match] = set()
    seen: set[int] = set()
    while new := records.load_rows(sql, seeds - rows.keys()):
        rows.update((row.id, row) for row in new)
        ids = [row.id for row in new]
        found.update(new_matches := matches.for_records(sql, ids, JOINING))
        merges = (d for d in decisions.for_records(sql, ids) if d.kind == "merge")
        papers = {row.paper_id for row in new if row.paper_id}
        papers |= anchors.owning_papers(sql, (row.id for row in new if not row.paper_id))
        papers -= seen
        seen |= papers
        seeds = {
            *(end for match in new_matches for end in match[:2]),
            *(record for merge in merges for side in merge.sides for record in side),
            *(row.id for row in records.rows_of_papers(sql, papers)),
            *anchors.all_of_papers(sql, papers),
        }
    return rows, found


def _groups(assembly: Assembly, rows: dict[int, RecordRow], found: set[Match]) -> list[Group]:
    edges, rulings = [], []
    removed: set[int] = set()
    retired = {row.id for row in rows.values() if row.retired}
    # What a person decided about a record holds for its later copies, also once it is retired.
    passive = set(retired)
    for one, other, relation, score, _ in sorted(found, key=lambda match: (match.score, match)):
        if relation == "export":
            rulings.append(Ruling("merge", [[one, other]]))
        else:
            edges.append(Edge(one, other, "title" if relation == "title" else "same", score))
    for decision in decisions.for_records(assembly.sql, rows):
        passive.difference_update(*decision.sides)
        if decision.kind == "remove":
            removed.update(*decision.sides)
        else:
            rulings.append(Ruling("merge" if decision.kind == "merge" else "apart", decision.sides))
    # A record whose ingest was undone comes last, so that all else is as it was before that.
    undo_steps = records.undo_steps(assembly.writer, {rows[n].retired for n in passive})
    waves = defaultdict(set)
    for record in passive:
        waves[rows[record].retired * (rows[record].retired in undo_steps)].add(record)
    ordered = [waves[step] for step in sorted(waves)]
    return [
        Group(group, [n for n in group if n not in retired], not removed.isdisjoint(group))
        for group in cluster(assembly.records(rows), edges, rulings, ordered)
    ]


def _keep_marked(assembly: Assembly, groups: list[Group]) -> bool:
    """Revive the records of marked papers that would leave, and tell whether there were any.

    A paper that a person marked leaves only by `remove`.
    """
    leaving = [group for group in groups if not group.live and not group.removed]
    if not leaving:
        return False
    marked = anchors.marked_records(assembly.sql, (n for group in leaving for n in group.records))
    kept = [group for group in leaving if not marked.isdisjoint(group.records)]
    for group in kept:
        records.revive_latest(assembly.writer, group.records)
    return bool(kept)


def _assign(assembly: Assembly, rows: dict[int, RecordRow], groups: list[Group]) -> None:
    """Make the rows of `papers` agree with the groups. Each has the lowest id that it ever had."""
    writer, sql = assembly.writer, assembly.sql
    present = paper_rows.existing_ids(sql, {row.paper_id for row in rows.values() if row.paper_id})
    anchor_of = former_papers.anchors_among(sql, rows) | anchors.first_key_anchors(sql, present)
    number_of = {n: number for number, group in enumerate(groups) for n in group.records}
    id_of: dict[int, int] = {}
    successors = {p: id_of.setdefault(number_of[anchor_of[p]], p) for p in sorted(anchor_of)}
    without_id = [n for n, group in enumerate(groups) if group.is_paper and n not in id_of]
    id_of.update(zip(without_id, paper_rows.reserve_ids(writer, len(without_id)), strict=True))
    papers = {id_of[n] for n, group in enumerate(groups) if group.is_paper}
    coming, going = sorted(papers - present), sorted(present - papers)
    gone = {paper: successor for paper, successor in successors.items() if paper not in papers}

    user_values.save(writer, present)
    if anchor_of.keys() - (present & papers):
        user_rows.set_aside(writer, "papers", present)
        user_values.detach(writer, present)
    matches.unlink_papers(writer, present)
    paper_rows.insert_empty(writer, coming)
    former_papers.restore(writer, coming)
    former_papers.add(writer, {paper: anchor_of[paper] for paper in going})
    former_papers.set_successors(writer, gone)
    paper_of = {n: id_of[g] if groups[g].is_paper else None for n, g in number_of.items()}
    records.assign(writer, [(None if rows[n].retired else paper_of[n], n) for n in rows])
    anchors.move(writer, paper_of)
    paper_rows.delete(writer, going)
    assembly.rebuild(papers)
    user_values.apply(writer, papers)
    user_values.warn_of_lost_columns(sql, coming)
    matches.link_papers(writer, rows)
    _relabel_departed(assembly, {p: groups[n] for n, p in id_of.items() if p not in papers})


def _relabel_departed(assembly: Assembly, departed: dict[int, Group]) -> None:
    """Relabel departed papers that were split while away, and have the other part's key."""
    for paper, anchor in former_papers.key_anchors(assembly.sql, departed).items():
        record_ids = departed[paper].records
        if anchor not in record_ids:
            merged = merge(list(assembly.records(record_ids).values())).record
            label = merged.title or make_label(merged, None)
            former_papers.relabel(assembly.writer, paper, record_ids, label, merged.year)
