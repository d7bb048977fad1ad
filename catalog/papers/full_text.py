"""Keeping the full-text indexes in step with `papers`. Querying them is the job of `search`.

This uses plain SQL: FTS5 has commands of its own, and a search, which imports it, must start fast.
"""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from catalog.db.sql import IN_LIST, id_list
from catalog.text.terms import VERSION, spaced_terms, spaced_words

if TYPE_CHECKING:
    from catalog.db.writer import Writer


IndexText = tuple[str, str, str]
IndexRow = tuple[int, IndexText]
INSERT = "INSERT INTO _search_index (rowid, title, abstract, authors) VALUES (?, ?, ?, ?)"
#: The columns of `papers` that are indexed.
COLUMNS = "title, abstract, summary, authors"
#: Each of these tables has a plain FTS5 index, named with "_fts", which every client can use.
INDEXED_TABLES = ("papers", "notes", "pages")

# Another client can put a blob, or bytes that are not UTF-8, in a text column.
_TEXTS = ", ".join(f"CAST({name} AS BLOB)" for name in ("title", "abstract", "summary", "authors"))
_BATCH = 2000
_BESIDE_THE_INDEX = (
    *("_search_titles", "_search_lengths", "_search_stale", "_search_version"),
    "_packed_leaders",
)

# A paper in the backlog takes about 1 kB of memory.
_MOST_WAITING = 10_000


class Backlog:
    """The papers that a transaction has written and not yet indexed.

    Papers are indexed late and many at once. FTS5 writes a segment for each batch and merges
    segments as they pile up, so small batches would have it rewrite the index several times over.
    """

    def __init__(self, writer: "Writer") -> None:
        self._writer = writer
        self._sql = writer.sql
        self._waiting: dict[int, IndexText] = {}

    def add(self, papers: Iterable[IndexRow]) -> None:
        """Add these papers to both full-text indexes. Call it after their rows are written."""
        self._waiting.update(papers)
        if len(self._waiting) >= _MOST_WAITING:
            self.flush()

    def remove(self, ids: Sequence[int]) -> None:
        """Take these papers out of both indexes. Call it before their rows change or go."""
        if indexed := [paper for paper in ids if self._waiting.pop(paper, None) is None]:
            remove(self._writer, indexed)
            self._sql.execute(
                f"INSERT INTO papers_fts (papers_fts, rowid, {COLUMNS})"
                f" SELECT 'delete', id, {COLUMNS} FROM papers WHERE id {IN_LIST}",
                (id_list(indexed),),
            )

    def flush(self) -> None:
        if self._waiting:
            self._sql.execute(
                f"INSERT INTO papers_fts (rowid, {COLUMNS})"
                f" SELECT id, {COLUMNS} FROM papers WHERE id {IN_LIST}",
                (id_list(self._waiting),),
            )
            add(self._writer, list(self._waiting.items()))
            self._waiting.clear()


def add(writer: "Writer", rows: Sequence[IndexRow]) -> None:
    """Index papers that were just written."""
    # FTS5 starts a new segment whenever an id is lower than the one before.
    rows = sorted(rows)
    writer.sql.executemany(INSERT, [(paper, *text) for paper, text in rows])
    writer.sql.executemany("INSERT OR IGNORE INTO _search_titles VALUES (?, ?)", _titles(rows))
    writer.sql.executemany(
        "INSERT OR REPLACE INTO _search_lengths VALUES (?, ?, ?)", _lengths(rows)
    )


def remove(writer: "Writer", paper_ids: Iterable[int]) -> None:
    """Take papers out of the index, before their rows change or go."""
    select = f"SELECT id, {_TEXTS} FROM papers WHERE id IN (SELECT value FROM json_each(?))"
    for rows in _index_batches(writer.sql.execute(select, [json.dumps(list(paper_ids))])):
        _remove(writer.sql, rows)


def catch_up(writer: "Writer") -> None:
    """Index what other clients changed, or rebuild an index that other tokenizer rules made."""
    sql = writer.sql
    if _version(sql) != VERSION:
        rebuild(writer)
    elif sql.execute("SELECT 1 FROM _search_stale").fetchone():
        old = sql.execute(f"SELECT paper, {_TEXTS} FROM _search_stale WHERE indexed")
        for rows in _index_batches(old):
            _remove(sql, rows)
        for rows in edited_papers(sql):
            add(writer, rows)
        sql.execute("DELETE FROM _search_stale")


def rebuild(writer: "Writer") -> None:
    """Index every paper afresh."""
    sql = writer.sql
    sql.execute("INSERT INTO _search_index (_search_index) VALUES ('delete-all')")
    for table in _BESIDE_THE_INDEX:
        sql.execute(f"DELETE FROM {table}")
    sql.execute("INSERT INTO _search_version VALUES (?)", [VERSION])
    for rows in _index_batches(sql.execute(f"SELECT id, {_TEXTS} FROM papers")):
        add(writer, rows)


def merge_gradually(writer: "Writer") -> None:
    """Have both indexes merge their segments a little with each write, for a huge load.

    By default FTS5 merges 16 of one size at once, which past 2.5 million papers takes minutes and
    logs gigabytes.
    """
    for index in ("papers_fts", "_search_index"):
        writer.sql.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('crisismerge', 64)")


def optimize(writer: "Writer") -> None:
    """Merge the search index's segments, which drops the words of deleted papers."""
    writer.sql.execute("INSERT INTO _search_index (_search_index) VALUES ('optimize')")


def edited_papers(sql: sqlite3.Connection) -> Iterator[list[IndexRow]]:
    """Yield, in batches, what the index should hold for the papers that other clients changed."""
    select = f"SELECT id, {_TEXTS} FROM papers WHERE id IN (SELECT paper FROM _search_stale)"
    return _index_batches(sql.execute(select))


def is_sound(writer: "Writer") -> bool:
    """Catch up, then tell whether the index is intact and holds exactly the papers' text."""
    sql = writer.sql
    catch_up(writer)
    try:
        sql.execute("INSERT INTO _search_index (_search_index) VALUES ('integrity-check')")
    except sqlite3.DatabaseError:
        return False
    return _actual_contents(sql) == _expected_contents(sql)


def _actual_contents(sql: sqlite3.Connection) -> tuple[object, ...]:
    return (
        [paper for (paper,) in sql.execute("SELECT rowid FROM _search_index ORDER BY 1")],
        sql.execute("SELECT paper, text, names FROM _search_lengths ORDER BY 1").fetchall(),
        set(sql.execute("SELECT hash, paper FROM _search_titles")),
        dict(sql.execute("SELECT term, cnt FROM _search_terms")),
    )


def _expected_contents(sql: sqlite3.Connection) -> tuple[object, ...]:
    lengths: list[tuple[int, int, int]] = []
    titles: set[tuple[int, int]] = set()
    counts: Counter[str] = Counter()
    for rows in _index_batches(sql.execute(f"SELECT id, {_TEXTS} FROM papers ORDER BY id")):
        lengths += _lengths(rows)
        titles.update(_titles(rows))
        for _, text in rows:
            counts.update(" ".join(text).split())
    return [paper for paper, *_ in lengths], lengths, titles, counts


def is_outdated(sql: sqlite3.Connection) -> bool:
    """Tell whether the index was built by other rules than those that now make a query's terms."""
    return _version(sql) not in (None, VERSION)


def _version(sql: sqlite3.Connection) -> object:
    return sql.execute("SELECT max(version) FROM _search_version").fetchone()[0]


def _index_batches(cursor: sqlite3.Cursor) -> Iterator[list[IndexRow]]:
    while batch := cursor.fetchmany(_BATCH):
        yield [
            (paper, index_text(*((text or b"").decode(errors="replace") for text in texts)))
            for paper, *texts in batch
        ]


def _titles(rows: Sequence[IndexRow]) -> list[tuple[int, int]]:
    return [(title_hash(text[0]), paper) for paper, text in rows if text[0]]


def _lengths(rows: Sequence[IndexRow]) -> list[tuple[int, int, int]]:
    return [
        (paper, len(title.split()) + len(body.split()), len(names.split()))
        for paper, (title, body, names) in rows
    ]


def _remove(sql: sqlite3.Connection, rows: Sequence[IndexRow]) -> None:
    # Deleting a row that the index does not hold would damage it.
    held = "SELECT 1 FROM _search_index WHERE rowid = ?"
    sql.executemany(
        "INSERT INTO _search_index (_search_index, rowid, title, abstract, authors)"
        " VALUES ('delete', ?, ?, ?, ?)",
        [(paper, *text) for paper, text in sorted(rows) if sql.execute(held, [paper]).fetchone()],
    )
    sql.executemany("DELETE FROM _search_titles WHERE hash = ? AND paper = ?", _titles(rows))
    listed = (id_list(paper for paper, _ in rows),)
    sql.execute(f"DELETE FROM _search_lengths WHERE paper {IN_LIST}", listed)
    # The triggers that fill this table miss a change of authors, which only the leaders mind.
    sql.execute(
        "INSERT INTO _text_changes (paper) SELECT value FROM json_each(?)"
        " WHERE EXISTS (SELECT 1 FROM _packed_leaders)",
        listed,
    )


def index_text(
    title: str | None, abstract: str | None, summary: str | None, authors: str | None
) -> IndexText:
    """Return the title, abstract and authors as the index holds them.

    Names are not stemmed: Williams is not William.
    """
    body = f"{abstract or ''} {summary}" if summary else abstract or ""
    return spaced_terms(title or ""), spaced_terms(body), spaced_words(authors or "")


def title_hash(title_terms: str) -> int:
    """Return the number under which a whole title is looked up."""
    return zlib.crc32(title_terms.replace(" ", "").encode())
