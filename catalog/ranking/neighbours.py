"""Keeping each paper's `similar` links current as papers arrive, change and go."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from catalog.db import pending
from catalog.db.clauses import among
from catalog.db.database import Database
from catalog.db.sql import IN_LIST, id_list
from catalog.db.tables.core import paper_links
from catalog.db.writer import Writer
from catalog.model import Progress, no_progress
from catalog.papers.lookup import all_paper_ids, count_papers
from catalog.ranking import packing, postings, texts
from catalog.ranking.nearest import BATCH_SIZE, EXACT_UP_TO, Nearest, nearest
from catalog.ranking.similarity import STOP_TERMS, TITLE_WEIGHT, is_informative, query_from_papers
from catalog.ranking.term_vectors import Integers, weigh_bags, weigh_in_parts
from catalog.ranking.word_index import MAX_UNPACKED, WordIndex, best_rows
from catalog.text.terms import stem

#: A paper has up to this many links. Each takes about 90 bytes, and `similar` can rank more.
NEIGHBOURS = 5

# A new paper is offered as a neighbour to this many of the papers nearest to it.
_OFFERS = 40
# A link's evidence is this many of the weightiest shared terms, less the uninformative ones.
_SHARED_WORDS = 4
# A link rests on one word if that gives over this share of its score, and all others together less
# than this score. Of 70 links that were read, those were mostly between unrelated papers ("social"
# in a recommender and in a law), while more from the other words meant a shared subject.
_MAX_SHARE, _MIN_REST = 1 / 3, 0.09
# Finding one paper's neighbours alone costs as much as reading the postings of about this many.
PAPERS_PER_LOOK_UP = 500
# When this share of the papers needs neighbours, doing them all costs little more than offering.
SHARE_TO_REDO_ALL = 0.2
# As tuples, so many links take about 15 MB.
_LINKS_AT_ONCE = 50_000
_STAGE = "Finding similar papers"

#: A paper, its neighbour, their score, and the words that they share.
_Link = tuple[int, int, float, str | None]

_IS_DERIVED_SIMILAR = "kind = 'similar' AND origin = 'derived'"


class _Found(NamedTuple):
    """Some papers' nearest, with the id of each row and the word for each column."""

    nearest: Nearest
    ids: postings.Ids
    words: Sequence[str]


class _Update(NamedTuple):
    """The papers whose neighbours were found from scratch, and what was found.

    It holds arrays, since the links as tuples would take five times the memory.
    """

    redone: set[int]
    found: list[_Found]


def link_similar(db: Database, progress: Progress = no_progress) -> None:
    """Do the pending work, all or none of it, so that a run that was stopped changes no link."""
    with db.change() as writer:
        if not pending.paper_ids(writer.sql, "similar"):
            return
        _prepare(writer, progress)
        before = _input_state(writer.sql)
    # The long part holds no lock. Should another program change a text meanwhile, it is done again.
    with db.snapshot() as sql:
        update = _find(sql, progress) if _input_state(sql) == before else None
    with db.change() as writer:
        if update is None or _input_state(writer.sql) != before:
            _prepare(writer, progress)
            update = _find(writer.sql, progress)
        _write(writer, update, progress)


def _input_state(sql: sqlite3.Connection) -> object:
    waiting = hash(tuple(pending.paper_ids(sql, "similar")))
    return postings.state(sql), waiting


def _to_redo(sql: sqlite3.Connection) -> set[int] | None:
    """Return the papers whose neighbours are to be found, or None for all."""
    waiting, size = pending.paper_ids(sql, "similar"), count_papers(sql)
    if size <= EXACT_UP_TO or len(waiting) >= SHARE_TO_REDO_ALL * size:
        return None
    # A link to a paper whose text changed may no longer be deserved.
    return {*waiting, *_pointing_at(sql, waiting)}


def _are_few(sql: sqlite3.Connection, redone: set[int] | None) -> bool:
    return redone is not None and len(redone) * PAPERS_PER_LOOK_UP <= count_papers(sql)


def _prepare(writer: Writer, progress: Progress) -> None:
    """Make the packed index fit for `_find`. A small catalog is quick enough without one."""
    sql = writer.sql
    if count_papers(sql) <= EXACT_UP_TO:
        packing.drop_pack(writer)
    elif packing.lacks(sql, MAX_UNPACKED if _are_few(sql, _to_redo(sql)) else 0):
        packing.pack(writer, progress)


def _find(sql: sqlite3.Connection, progress: Progress) -> _Update:
    redone = _to_redo(sql)
    if redone is not None and _are_few(sql, redone):
        return _Update(redone, list(_find_singly(WordIndex(sql), redone, progress)))
    found = _find_together(sql, redone, progress)
    return _Update(set(all_paper_ids(sql)) if redone is None else redone, found)


def _find_singly(index: WordIndex, redone: set[int], progress: Progress) -> Iterator[_Found]:
    """Ask the index for each paper's candidates, and compare it with those."""
    for done, row in enumerate(np.flatnonzero(index.among(redone))):
        progress(_STAGE, done, len(redone))
        (bag,) = index.bags(np.array([row]))
        scores = index.scores(query_from_papers([bag], [], index.statistics))
        scores[row] = 0
        rows = np.concatenate(([row], best_rows(scores, _OFFERS)))
        vectors = weigh_bags(index.bags(rows), index.statistics)
        words = _display_words(vectors.terms, dict(reversed(bag.spellings())))
        for part in nearest(vectors, np.array([0]), _OFFERS, _SHARED_WORDS):
            yield _Found(part, index.ids[rows], words)


def _find_together(
    sql: sqlite3.Connection, redone: set[int] | None, progress: Progress
) -> list[_Found]:
    """Read every paper's terms, and find the neighbours of `redone`, or of all for None."""
    progress("Reading the index", 0, None)
    rows = postings.indexed_rows(sql)
    read = _reader_of_postings(sql, rows)
    # Ties are broken by position, which must not depend on the order of arrival.
    vectors, order = weigh_in_parts(read, rows.lengths, _places_by_key(sql, rows.ids))
    ids = rows.ids[order]
    spellings = {stem(word): word for word in reversed(texts.words_by_frequency(sql))}
    words = _display_words(vectors.terms, spellings)
    _free_cache(sql)
    wanted = np.arange(len(ids)) if redone is None else np.flatnonzero(np.isin(ids, list(redone)))
    parts: list[Nearest] = []
    for part in nearest(vectors, wanted, NEIGHBOURS if redone is None else _OFFERS, _SHARED_WORDS):
        parts.append(part)
        progress(_STAGE, min(len(parts) * BATCH_SIZE, len(wanted)), len(wanted))
    return [_Found(part, ids, words) for part in _in_order_of_id(parts, ids)]


def _reader_of_postings(
    sql: sqlite3.Connection, rows: postings.Rows
) -> Callable[[], Iterable[tuple[str, postings.Postings]]]:
    if count_papers(sql) > EXACT_UP_TO:
        return partial(postings.all_packed_postings, sql)
    batches = postings.all_instances(sql, STOP_TERMS)
    return [p for b in batches for p in postings.to_postings(b, rows.ids, TITLE_WEIGHT)].copy


def _in_order_of_id(parts: list[Nearest], ids: postings.Ids) -> Iterator[Nearest]:
    """Yield the same rows in slices, in the order in which their links are quickest to write."""
    if parts:
        whole = Nearest._make(map(np.concatenate, zip(*parts, strict=True)))
        parts.clear()
        order, size = np.argsort(ids[whole.rows]), _LINKS_AT_ONCE // whole.others.shape[1]
        for start in range(0, len(order), size):
            yield Nearest._make(column[order[start : start + size]] for column in whole)


def _display_words(terms: Sequence[str], spellings: Mapping[str, str]) -> list[str]:
    """Return each term's word, or "" if it is uninformative. A last "" stands for column -1."""
    return [*(spellings.get(term, term) if is_informative(term) else "" for term in terms), ""]


def _links(part: Nearest, ids: postings.Ids, words: Sequence[str]) -> Iterator[list[_Link | None]]:
    """Yield each paper's links, best first, with None for one that rests on one word or none."""
    word_for = words.__getitem__
    is_weak = (part.most > _MAX_SHARE * part.scores) & (part.scores - part.most < _MIN_REST)
    scores = np.round(part.scores.astype(float), 4) * ~is_weak
    columns = (ids[part.rows], ids[part.others], scores, part.shared)
    for paper, *found in zip(*(column.tolist() for column in columns), strict=True):
        yield [
            (paper, other, score, said)
            if score > 0 and ", " in (said := ", ".join(filter(None, map(word_for, shared))))
            else None
            for other, score, shared in zip(*found, strict=True)
        ]


def _write(writer: Writer, update: _Update, progress: Progress) -> None:
    """Give the papers their links, and offer each as a neighbour to the others nearest to it."""
    _replace_links(writer, update.redone, ())
    for done, found in enumerate(update.found):
        progress("Saving similar papers", done, len(update.found))
        ranked = list(_links(*found))
        offers = [
            (link[1], link[0], *link[2:])
            for link in chain.from_iterable(ranked)
            if link and link[1] not in update.redone
        ]
        improved = _improved(writer.sql, offers)
        own = (link for links in ranked for link in links[:NEIGHBOURS] if link)
        _replace_links(writer, improved, sorted(chain(own, *improved.values())))
    pending.mark_done(writer, "similar", update.redone)


def _improved(sql: sqlite3.Connection, offers: Sequence[_Link]) -> dict[int, list[_Link]]:
    """Return the new neighbours of each paper for which an offered link beats a stored one."""
    offered = defaultdict(list)
    for link in offers:
        offered[link[0]].append(link)
    present = _stored_links(sql, offered)
    improved = {}
    for paper, links in offered.items():
        by_other = {link[1]: link for link in (*present[paper], *links)}
        best = sorted(by_other.values(), key=lambda link: -link[2])[:NEIGHBOURS]
        if set(best) != set(present[paper]):
            improved[paper] = best
    return improved


def _places_by_key(sql: sqlite3.Connection, ids: postings.Ids) -> Integers:
    """Return where each of these papers, given in order of id, comes in the order of keys."""
    cursor = sql.execute("SELECT id FROM papers ORDER BY key, id")
    by_key = np.fromiter(chain.from_iterable(cursor), np.int64)
    places = np.zeros(len(ids), np.intp)
    places[ids.searchsorted(by_key[np.isin(by_key, ids)])] = np.flatnonzero(np.isin(by_key, ids))
    return places


def _free_cache(sql: sqlite3.Connection) -> None:
    """Give back the pages that SQLite holds, which after an ingest are 200 MB."""
    sql.execute("PRAGMA shrink_memory")


def _pointing_at(sql: sqlite3.Connection, ids: Iterable[int]) -> set[int]:
    query = f"SELECT paper_id FROM paper_links WHERE other_id {IN_LIST} AND +{_IS_DERIVED_SIMILAR}"
    return {paper for (paper,) in sql.execute(query, (id_list(ids),))}


def _stored_links(sql: sqlite3.Connection, ids: Iterable[int]) -> dict[int, list[_Link]]:
    query = (
        "SELECT paper_id, other_id, coalesce(score, 0), evidence FROM paper_links"
        f" WHERE paper_id {IN_LIST} AND {_IS_DERIVED_SIMILAR}"
    )
    found = defaultdict(list)
    for link in sql.execute(query, (id_list(ids),)):
        found[link[0]].append(link)
    return found


def _replace_links(writer: Writer, ids: Iterable[int], links: Iterable[_Link]) -> None:
    """Give these papers these neighbours in place of the ones that they have."""
    writer.delete(
        paper_links,
        among(paper_links.c.paper_id, ids),
        paper_links.c.kind == "similar",
        paper_links.c.origin == "derived",
    )
    columns = ("paper_id", "other_id", "score", "evidence", "kind", "origin")
    rows = ((*link, "similar", "derived") for link in links)
    writer.insert(paper_links, columns, rows, conflict="ignore")
