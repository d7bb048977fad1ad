"""Making a smaller catalog of some papers, to hand to someone else.

Rows are copied into a new file and never deleted from a copy, so nothing that is left out can
linger in a free page or an index. A table that is not listed here is not copied.
"""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from catalog.db import pending
from catalog.db.database import Database
from catalog.db.sql import id_list, quoted
from catalog.db.tables import metadata
from catalog.db.writer import Writer
from catalog.exports import own_tags
from catalog.model import BibEntry, Progress, Record
from catalog.papers import anchors, full_text
from catalog.papers.full_text import index_text
from catalog.papers.lookup import count_papers
from catalog.papers.records import cited_extras
from catalog.text.bib_fields import field_role, is_local, is_path
from catalog.text.headings import find_headings
from catalog.text.macros import commands_used
from catalog.text.names.orcids import find_orcids

_PAPERS = "(SELECT value FROM json_each(:papers))"
_RECORDS = f"(SELECT id FROM records WHERE paper_id IN {_PAPERS})"
_KEYS = f"(SELECT key FROM paper_keys WHERE paper_id IN {_PAPERS})"
_OWN_TAGS = "(SELECT id FROM tags WHERE kind = 'user')"
# The names of a paper's own tags. A keyword of such a name came from an export of them.
_OWN_NAMES = (
    "SELECT name FROM paper_tags own JOIN tags ON id = own.tag_id"
    " WHERE own.paper_id = {} AND 'user' IN (kind, own.origin)"
)
_PAPER_TAGS = (
    f"paper_id IN {_PAPERS} AND (:tags OR origin != 'user' AND NOT EXISTS ("
    "SELECT 1 FROM tags t WHERE t.id = tag_id AND (t.kind = 'user' OR t.kind = 'keyword'"
    f" AND t.name COLLATE NOCASE IN ({_OWN_NAMES.format('paper_tags.paper_id')}))))"
)
_MARKS = (
    f"paper_id IN {_PAPERS} AND (:private OR kind != 'field' OR name != 'status')"
    " AND kind != 'screened'"
    f" AND (:tags OR kind != 'tag' AND (tag_id ISNULL OR tag_id NOT IN {_OWN_TAGS}))"
    f" AND (kind NOT IN ('link', 'unlink') OR value IN {_KEYS})"
    # That a tag was taken off matters only if deriving would put it back.
    " AND (kind NOT IN ('tag', 'untag') OR tag_id IN (SELECT id FROM tags WHERE kind != 'user')"
    f" OR tag_id IN (SELECT tag_id FROM paper_tags WHERE paper_id IN {_PAPERS}))"
)
_USED_TAGS = (
    f"SELECT tag_id FROM paper_tags WHERE {_PAPER_TAGS}"
    f" UNION SELECT tag_id FROM marks WHERE {_MARKS}"
)
_TAGS = f"({_USED_TAGS} UNION SELECT parent_id FROM tags WHERE id IN ({_USED_TAGS}))"
_DECISIONS = (
    f"(SELECT decision_id FROM marks WHERE {_MARKS} UNION SELECT decision_id"
    f" FROM _decision_records JOIN decisions ON id = decision_id WHERE anchor IN {_RECORDS}"
    " AND kind IN ('merge', 'apart') GROUP BY id HAVING kind = 'merge' OR min(side) != max(side))"
)

#: Which rows are copied, parents first. A plus keeps SQLite from trying every pair of two lists.
COPIED = {
    "papers": f"id IN {_PAPERS}",
    "authors": f"id IN (SELECT author_id FROM paper_authors WHERE paper_id IN {_PAPERS})",
    "tags": f"id IN {_TAGS}",
    "_tag_aliases": f"tag_id IN {_TAGS} AND (:private OR kind != 'user')",
    "vocabularies": "1",
    **dict.fromkeys(
        ("paper_authors", "appearances", "acronyms", "links", "paper_keys"),
        f"paper_id IN {_PAPERS}",
    ),
    "paper_tags": _PAPER_TAGS,
    "_headings": f"paper_id IN {_PAPERS}",
    "_paper_citation_keys": f"paper_id IN {_PAPERS}",
    "paper_links": f"paper_id IN {_PAPERS} AND +other_id IN {_PAPERS}",
    "sources": f"id IN (SELECT source_id FROM records WHERE paper_id IN {_PAPERS})",
    "records": f"paper_id IN {_PAPERS}",
    "_match_keys": f"+record IN {_RECORDS}",
    **dict.fromkeys(("_reference_keys", "pages"), f"record_id IN {_RECORDS}"),
    "_matches": f"record_id IN {_RECORDS} AND +other_id IN {_RECORDS}",
    "decisions": f"id IN {_DECISIONS}",
    "_decision_records": f"decision_id IN {_DECISIONS} AND +anchor IN {_RECORDS}",
    "marks": _MARKS,
    "notes": f":private AND paper_id IN {_PAPERS}",
    "_pending": f"+paper IN {_PAPERS}",
    "_embedding_model": f"EXISTS (SELECT 1 FROM _embeddings WHERE paper_id IN {_PAPERS})",
    "_embeddings": f"paper_id IN {_PAPERS}",
}

#: What stands in for a column that would reveal the owner's disk, reading or other papers.
#: Without its checksum, a source cannot pass for the whole file when that is ingested later.
_REPLACED = {
    "papers": {"status": "iif(:private, status, NULL)"},
    "sources": dict.fromkeys(("location", "sha256", "options", "problems"), "NULL"),
    "decisions": {"summary": "kind || ', before the export'"},
}

# An ingest's cache and batches are larger, and would multiply an export's memory.
_CACHE_KIB = 4000
_INDEXED_AT_ONCE = 200
_HASH_BYTES = 2_000_000
_SET_HASH_SIZE = "INSERT INTO {0} ({0}, rank) VALUES ('hashsize', ?)"

_decode_record = msgspec.json.Decoder(Record).decode


def write(
    sql: sqlite3.Connection,
    ids: Sequence[int],
    path: Path,
    progress: Progress,
    *,
    private: bool,
    tags: bool,
) -> int:
    """Write these papers as a new catalog, and return their number.

    With `private`, notes and reading status are copied too, and with `tags` one's own tags.
    """
    values = {"papers": id_list(ids), "private": private, "tags": tags}
    with closing(Database(path)) as db, db.write(create=True) as writer:
        for pragma in (f"cache_size = -{_CACHE_KIB}", "defer_foreign_keys = ON"):
            writer.sql.execute(f"PRAGMA {pragma}")
        full_text.catch_up(writer)
        for number, table in enumerate(COPIED):
            progress("Copying", number, len(COPIED))
            _copy(sql, writer, table, values)
        anchors.attach(writer, include_orphaned=True)  # Retired records stay behind.
        progress("Indexing", 0, None)
        with _small_segments(writer.sql):
            _index(writer)
        if len(ids) < count_papers(sql):
            pending.add(writer, "similar", ids)  # Most of their neighbours stayed behind.
        return count_papers(writer.sql)


def _copy(sql: sqlite3.Connection, writer: Writer, table: str, values: dict[str, Any]) -> None:
    # Only our own columns, so that one which the owner added stays behind.
    columns = metadata.tables[table].c.keys()
    selected = ", ".join(_REPLACED.get(table, {}).get(name, f'"{name}"') for name in columns)
    rows: Iterable[Sequence[Any]]
    rows = sql.execute(f"SELECT {selected} FROM {table} WHERE {COPIED[table]}", values)
    if table == "records":
        rows = _map_column(rows, columns.index("data"), lambda d: _shareable(d, values["private"]))
        if not values["tags"]:
            rows = _without_own_tags(sql, rows, columns.index("paper_id"), columns.index("data"))
    elif table == "sources":
        rows = _map_column(rows, columns.index("name"), _without_folders)
    # A row at a time, since `Writer.insert` would hold hundreds of whole records in each statement.
    names, marks = ", ".join(map(quoted, columns)), ", ".join("?" * len(columns))
    writer.sql.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", rows)


@contextmanager
def _small_segments(sql: sqlite3.Connection) -> Iterator[None]:
    """Have both full-text indexes gather less in memory before they write, for the time being."""
    usual = {}
    for index in ("papers_fts", "_search_index"):
        (usual[index],) = sql.execute(
            f"SELECT v FROM {index}_config WHERE k = 'hashsize'"
        ).fetchone()
        sql.execute(_SET_HASH_SIZE.format(index), (_HASH_BYTES,))
    yield
    for index, size in usual.items():
        sql.execute(_SET_HASH_SIZE.format(index), (size,))


def _index(writer: Writer) -> None:
    # Through sqlite-utils, this would take the export past its bound on memory.
    writer.sql.execute("INSERT INTO papers_fts (papers_fts) VALUES ('rebuild')")
    texts = ", ".join(
        f"CAST({name} AS TEXT)" for name in ("title", "abstract", "summary", "authors")
    )
    rows = writer.sql.execute(f"SELECT id, {texts} FROM papers ORDER BY id")
    while batch := rows.fetchmany(_INDEXED_AT_ONCE):
        full_text.add(writer, [(paper, index_text(*text)) for paper, *text in batch])


def _map_column(
    rows: Iterable[Sequence[Any]], at: int, change: Callable[[str], str]
) -> Iterator[Sequence[Any]]:
    return ((*row[:at], change(row[at]), *row[at + 1 :]) for row in rows)


def _without_own_tags(
    sql: sqlite3.Connection, rows: Iterable[Sequence[Any]], paper_at: int, data_at: int
) -> Iterator[Sequence[Any]]:
    for row in rows:
        names = sql.execute(_OWN_NAMES.format("?"), (row[paper_at],))
        record = _decode_record(row[data_at])
        own_tags.strip_record(record, {str(name).casefold() for (name,) in names})
        yield (*row[:data_at], msgspec.json.encode(record).decode(), *row[data_at + 1 :])


def _without_folders(name: str) -> str:
    path = PureWindowsPath(name)  # It takes either slash.
    return path.name if path.anchor else name


def _shareable(data: str, private: bool) -> str:
    """Return a record's JSON without the unknown fields, where notes, ratings and paths are."""
    record = _decode_record(data)
    record.headings, record.orcids = find_headings(record), find_orcids(record)
    record.extra, record.file, record.attachments = cited_extras(record), None, []
    record.links = [link for link in record.links if not is_local(link.url)]
    record.written = record.written and _known_fields(record.written, private)
    if record.carried:
        record.carried.links, record.carried.apart = [], []  # They may name papers left behind.
    if record.carried and not private:
        record.carried.notes, record.carried.status = [], None
        record.carried.values.pop("status", None)
    if record.carried and record.carried.lineage:  # These are of the catalog that is left behind.
        record.carried.copy_of, record.carried.is_echo = None, False
    return msgspec.json.encode(record).decode()


def _known_fields(entry: BibEntry, private: bool) -> BibEntry:
    roles = ("names", "text", "data", *["notes"] * private)
    fields = {n: v for n, v in entry.fields.items() if field_role(n) in roles and not is_path(n, v)}
    expressions = {name: text for name, text in entry.expressions.items() if name in fields}
    return BibEntry(entry.type, fields, expressions, commands_used(fields.values(), entry.commands))
