"""Reading what an export needs besides its papers: keys, links and original records."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from catalog.db.sql import IN_LIST, id_list
from catalog.errors import InputError
from catalog.exports.originals import Original
from catalog.model import BibEntry, Record

_CACHE_KIB = 2000

_decode = msgspec.json.Decoder(Record).decode


#: A record's key and its place in the file.
_Address = tuple[str | None, str | None]


class CitedRecord(NamedTuple):
    """A record, with its paper's key and what is known of its source."""

    key: str
    format: str | None
    location: str | None
    sha256: str | None
    place: str | None
    record: Record


class Originals:
    """Loads the original records for one export, remembering the files that it read again."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._files: dict[str, dict[_Address, BibEntry | None]] = {}

    def of_papers(self, ids: Iterable[int]) -> dict[str, list[Original]]:
        """Return each paper's records by its key, oldest first."""
        found = defaultdict(list)
        for row in cited_records(self._sql, ids):
            record = row.record
            if row.format == "bibtex" and not record.written and row.location and row.sha256:
                if row.location not in self._files:
                    self._files[row.location] = _entries(row.location, row.sha256)
                record.written = self._files[row.location].get((record.id, row.place))
            found[row.key].append(Original(row.format, record))
        return found


@contextmanager
def small_cache(sql: sqlite3.Connection) -> Iterator[None]:
    """Shrink SQLite's cache meanwhile: an export reads most pages once, so it only costs memory."""
    (usual,) = sql.execute("PRAGMA cache_size").fetchone()
    sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    try:
        yield
    finally:
        sql.execute(f"PRAGMA cache_size = {usual}")


def own_keys(sql: sqlite3.Connection, ids: Sequence[int]) -> list[tuple[int, str, str | None]]:
    """Return each paper's id, its key and the user's citation key, oldest paper first."""
    return sql.execute(
        "SELECT id, CAST(coalesce(key, '') AS TEXT), CAST(citation_key AS TEXT) FROM papers"
        f" WHERE id {IN_LIST} ORDER BY id",
        (id_list(ids),),
    ).fetchall()


def cited_records(sql: sqlite3.Connection, ids: Iterable[int]) -> list[CitedRecord]:
    """Return the records from a bibliography, and all of a work that no venue and year place."""
    rows = sql.execute(
        "SELECT CAST(coalesce(p.key, '') AS TEXT), format, location, sha256, place, data"
        " FROM records r JOIN papers p ON p.id = r.paper_id LEFT JOIN sources s ON s.id = source_id"
        f" WHERE r.paper_id {IN_LIST} AND (s.id IS NULL OR p.year IS NULL"
        " OR p.type IN ('thesis', 'report', 'webpage', 'post-weblog', 'software', 'dataset')"
        " OR format IN ('bibtex', 'ris', 'csl-json', 'endnote', 'endnote-xml', 'refworks',"
        " 'references', 'bbl'))"
        " ORDER BY vanished, r.id",
        (id_list(ids),),
    )
    return [CitedRecord._make((*row, _decode(data))) for *row, data in rows]


def by_year(sql: sqlite3.Connection, ids: Sequence[int]) -> list[int]:
    """Return the same papers sorted by year, and otherwise in the same order."""
    rows = sql.execute(
        "SELECT p.id FROM json_each(?) AS wanted CROSS JOIN papers p ON p.id = wanted.value"
        " ORDER BY iif(typeof(year) = 'integer', year, NULL), wanted.key",
        (id_list(ids),),
    )
    return [paper for (paper,) in rows]


def areas(sql: sqlite3.Connection) -> dict[str, str]:
    """Return the name of each topic's parent, by the topic's name."""
    query = (
        "SELECT t.name, a.name FROM tags t JOIN tags a ON a.id = t.parent_id WHERE t.kind = 'topic'"
    )
    return dict(sql.execute(query))


def links_among(
    sql: sqlite3.Connection, ids: Sequence[int]
) -> Iterator[tuple[str, str, str, float | None]]:
    """Yield (key, other key, kind, score) for the links with both ends among the papers."""
    # The plus keeps SQLite from trying every pair of the two lists.
    yield from sql.execute(
        "SELECT p.key, o.key, kind, score FROM paper_links"
        " JOIN papers p ON p.id = paper_id JOIN papers o ON o.id = other_id"
        f" WHERE paper_id {IN_LIST} AND +other_id {IN_LIST}",
        (id_list(ids),) * 2,
    )


def _entries(location: str, sha256: str) -> dict[_Address, BibEntry | None]:
    """Return the entries of a file that was stored without them, if it is there and unchanged."""
    from catalog.readers.bibtex.entries import read
    from catalog.readers.inputs import Input, find_inputs

    path = Path(location.partition("!/")[0])
    with suppress(InputError, OSError):
        for found in find_inputs([path] if path.is_absolute() and path.is_file() else []):
            if isinstance(found, Input) and found.location == location and found.sha256() == sha256:
                records = (each for each in read(found, {}) if isinstance(each, Record))
                return {(record.id, record.place): record.written for record in records}
    return {}
