"""Reading postings as arrays: which papers hold a term, and how often. Nothing is weighted here.

The search index knows, but SQLite hands its entries over one by one, at half a microsecond each.
So a large catalog keeps a packed copy, which `packing` writes.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from catalog.db.sql import IN_LIST, LAST_CHARACTER, id_list

Ids = NDArray[np.int64]
#: A paper's row in `Rows` times 256, plus the term's count there. That allows 16 million papers.
#: A term that is only an author's name has a count of 0.
Postings = NDArray[np.uint32]

#: A term, and for each of its uses a paper's id times 4, plus 2 in a title or 1 in an abstract.
Instances = tuple[str, str]

POSTING_TYPE = "<u4"
# Most terms are rare, and NumPy's cost for each call would outweigh them one by one.
_TERMS_AT_ONCE, _CHARACTERS_AT_ONCE = 300, 4_000_000
_INSTANCES = (
    "SELECT term, group_concat(doc * 4 + CASE col WHEN 'abstract' THEN 1 WHEN 'title' THEN 2"
    " ELSE 0 END) FROM _search_instances WHERE {} GROUP BY term"
)


class Rows(NamedTuple):
    """The papers in order of id, and the number of terms in each one's title and abstract."""

    ids: Ids
    lengths: NDArray[np.int32]


def stamp(sql: sqlite3.Connection) -> tuple[int, int]:
    """Return the ids of the last paper and the last edit. Any change of text changes one."""
    last = dict(sql.execute("SELECT name, seq FROM sqlite_sequence"))
    return last.get("papers", 0), last.get("_text_changes", 0)


def state(sql: sqlite3.Connection) -> tuple[object, ...]:
    """Return a value that changes whenever anything read by this module may be out of date."""
    query = (
        "SELECT (SELECT last_id FROM _packed_papers), (SELECT min(id) FROM _text_changes),"
        " (SELECT count(*) FROM _search_stale), (SELECT version FROM _search_version)"
    )
    return *stamp(sql), *sql.execute(query).fetchone()


def indexed_rows(sql: sqlite3.Connection, *, with_names: bool = False) -> Rows:
    length = "text + names" if with_names else "text"
    query = f"SELECT group_concat(paper), group_concat({length}) FROM _search_lengths"
    ids, lengths = map(numbers_in, sql.execute(query).fetchone())
    return Rows(ids, lengths.astype(np.int32))


def indexed_postings(sql: sqlite3.Connection, term: str, ids: Ids, title_weight: int) -> Postings:
    found = sql.execute(_INSTANCES.format("term = ?"), (term,)).fetchall()
    return dict(to_postings(found, ids, title_weight)).get(term, np.empty(0, np.uint32))


def all_instances(sql: sqlite3.Connection, left_out: Collection[str]) -> Iterator[list[Instances]]:
    """Yield every term of the search index with its instances, in order and in batches.

    The terms left out are a third of the index, so it is read in the ranges between them.
    """
    gaps = sorted(left_out)
    starts = ["", *(f"{term}\x01" for term in gaps)]
    ends = [*(f"{t[:-1]}{chr(ord(t[-1]) - 1)}{LAST_CHARACTER}" for t in gaps), LAST_CHARACTER]
    batch: list[Instances] = []
    size = 0
    for bounds in zip(starts, ends, strict=True):
        for found in sql.execute(_INSTANCES.format("term >= ? AND term <= ?"), bounds):
            batch.append(found)
            size += len(found[1])
            if len(batch) == _TERMS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
                yield batch
                batch, size = [], 0
    yield batch


def indexed_frequencies(sql: sqlite3.Connection, terms: Iterable[str]) -> dict[str, int]:
    query = "SELECT term, doc FROM json_each(?) CROSS JOIN _search_terms ON term = value"
    return dict(sql.execute(query, (id_list(terms),)))


def unindexed(sql: sqlite3.Connection) -> list[int]:
    """Return the papers that another client changed, which the search index has wrong."""
    return [paper for (paper,) in sql.execute("SELECT paper FROM _search_stale")]


def packed_rows(sql: sqlite3.Connection, version: str) -> Rows | None:
    query = "SELECT ids, lengths FROM _packed_papers WHERE version = ?"
    found = sql.execute(query, (version,)).fetchone()
    return Rows(np.frombuffer(found[0], "<i8"), np.frombuffer(found[1], "<i4")) if found else None


def packed_postings(sql: sqlite3.Connection, term: str) -> Postings:
    found = sql.execute("SELECT postings FROM _packed_postings WHERE term = ?", (term,)).fetchone()
    return np.frombuffer(found[0] if found else b"", POSTING_TYPE)


def all_packed_postings(sql: sqlite3.Connection) -> Iterator[tuple[str, Postings]]:
    for term, entries in sql.execute("SELECT term, postings FROM _packed_postings ORDER BY term"):
        yield term, np.frombuffer(entries, POSTING_TYPE)


def packed_frequencies(sql: sqlite3.Connection, terms: Iterable[str]) -> dict[str, int]:
    query = f"SELECT term, length(postings) / 4 FROM _packed_postings WHERE term {IN_LIST}"
    return dict(sql.execute(query, (id_list(terms),)))


def unpacked(sql: sqlite3.Connection, limit: int) -> list[int]:
    """Return up to `limit` papers that came, changed or went since the packed copy was made."""
    query = (
        "SELECT id FROM papers WHERE id > (SELECT last_id FROM _packed_papers)"
        " UNION SELECT paper FROM _text_changes LIMIT ?"
    )
    return [paper for (paper,) in sql.execute(query, (limit,))]


def numbers_in(text: str | None) -> Ids:
    return np.fromstring(text or "", dtype=np.int64, sep=",")


def to_postings(
    found: Sequence[Instances], ids: Ids, title_weight: int
) -> Iterator[tuple[str, Postings]]:
    """Sum each term's instances, which come in order of paper. Authors' names are passed over."""
    if not found:
        return
    numbers = numbers_in(",".join(instances for _, instances in found))
    term_starts = np.cumsum([0, *(instances.count(",") + 1 for _, instances in found)])
    papers = numbers >> 2
    is_first = np.concatenate(([True], papers[1:] != papers[:-1]))
    is_first[term_starts[:-1]] = True
    firsts = np.flatnonzero(is_first)
    counts = np.add.reduceat(np.array([0, 1, title_weight])[numbers & 3], firsts)
    entries = (ids.searchsorted(papers[firsts]) << 8 | np.minimum(counts, 255)).astype(np.uint32)
    bounds = firsts.searchsorted(term_starts)
    for n in np.flatnonzero(np.add.reduceat(counts, bounds[:-1])).tolist():
        yield found[n][0], entries[bounds[n] : bounds[n + 1]]
