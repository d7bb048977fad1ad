"""Files that had the same bytes as a source. Each still holds what the source then had."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from catalog.db.tables import history
from catalog.db.writer import Writer
from catalog.ingest import sources
from catalog.papers import records
from catalog.papers.records import RecordRow


class Copy(NamedTuple):
    source_id: int
    name: str
    location: str
    sha256: str
    size: int
    last_record: int


_COPIES = f"SELECT {', '.join(Copy._fields)} FROM _source_copies"


def at(sql: sqlite3.Connection, location: str | None) -> Copy | None:
    row = sql.execute(f"{_COPIES} WHERE location = ? ORDER BY id", (location,)).fetchone()
    return Copy._make(row) if row else None


def of_source(sql: sqlite3.Connection, source: int) -> list[Copy]:
    """Return the copies of a source, the latest first."""
    rows = sql.execute(f"{_COPIES} WHERE source_id = ? ORDER BY id DESC", (source,))
    return list(map(Copy._make, rows))


def everything(sql: sqlite3.Connection) -> list[Copy]:
    return list(map(Copy._make, sql.execute(f"{_COPIES} ORDER BY id")))


def add(writer: Writer, copy: Copy) -> None:
    if copy not in of_source(writer.sql, copy.source_id):
        writer.execute(history.source_copies.insert(), copy._asdict())


def renew(writer: Writer, like: Copy) -> None:
    """Give the copies of a source that have these bytes this size and last record."""
    table = history.source_copies
    same = (table.c.source_id == like.source_id) & (table.c.sha256 == like.sha256)
    writer.execute(table.update().where(same).values(size=like.size, last_record=like.last_record))


def delete(writer: Writer, location: str | None) -> None:
    table = history.source_copies
    writer.execute(table.delete().where(table.c.location == location))


def hand_over(
    writer: Writer, source: sources.SourceRow, entries: Iterable[RecordRow], copies: Sequence[Copy]
) -> dict[RecordRow, Copy]:
    """Move each record that a copy still has to that copy's own source. Return each one's copy."""
    holders = {
        entry: copy
        for entry in entries
        if (copy := next((each for each in copies if entry.id <= each.last_record), None))
    }
    for copy in dict.fromkeys(holders.values()):
        known = sources.at(writer.sql, copy.location)
        described = {"format": source.format, "options": source.options}
        own = (known and known.id) or sources.add(
            writer, name=copy.name, location=copy.location, **described
        )
        places = ((entry.place or "", entry.id) for entry, c in holders.items() if c == copy)
        records.confirm(writer, own, places)
        for other in copies:
            if other != copy:
                add(writer, other._replace(source_id=own))
    return holders
