"""The files and services that records came from."""

import os
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from catalog.db import user_rows
from catalog.db.tables import core
from catalog.db.writer import Writer
from catalog.papers.partial_sources import Partial


class SourceRow(NamedTuple):
    id: int
    name: str
    location: str | None
    format: str | None
    sha256: str | None
    options: str | None
    problems: str | None


_SOURCES = f"SELECT {', '.join(SourceRow._fields)} FROM sources"


def at(sql: sqlite3.Connection, location: str | None) -> SourceRow | None:
    row = sql.execute(f"{_SOURCES} WHERE location = ?", (location,)).fetchone()
    return SourceRow._make(row) if row else None


def with_bytes(sql: sqlite3.Connection, sha256: str) -> SourceRow | None:
    """Return the first source that has, or is on its way to having, all of this file."""
    partly = "SELECT source_id FROM _partial_sources WHERE sha256 = ?1"
    query = f"{_SOURCES} WHERE sha256 = ?1 OR id IN ({partly}) ORDER BY id"
    row = sql.execute(query, (sha256,)).fetchone()
    return SourceRow._make(row) if row else None


def numbered(sql: sqlite3.Connection, source: int) -> SourceRow | None:
    row = sql.execute(f"{_SOURCES} WHERE id = ?", (source,)).fetchone()
    return SourceRow._make(row) if row else None


def is_missing(source: SourceRow) -> bool:
    """Return whether a source was read from a file that is no longer there."""
    path = (source.location or "").partition("!/")[0]
    return Path(path).is_absolute() and not os.path.exists(path)  # noqa: PTH110 (never raises)


def everything(sql: sqlite3.Connection) -> list[SourceRow]:
    return list(map(SourceRow._make, sql.execute(f"{_SOURCES} ORDER BY id")))


def size(sql: sqlite3.Connection, source: int) -> int:
    """Return how many records the source has now."""
    query = "SELECT count(*) FROM records WHERE source_id = ?"
    (held,) = sql.execute(query, (source,)).fetchone()
    (gone,) = sql.execute(f"{query} AND vanished", (source,)).fetchone()
    return int(held - gone)


def has_records(sql: sqlite3.Connection, source: int) -> bool:
    return bool(sql.execute("SELECT 1 FROM records WHERE source_id = ?", (source,)).fetchone())


def add(writer: Writer, **values: Any) -> int:
    return int(writer.execute(core.sources.insert(), values).lastrowid)


def update(writer: Writer, source: int, **values: Any) -> None:
    writer.execute(core.sources.update().where(core.sources.c.id == source).values(values))


def set_partial(writer: Writer, source: int, part: Partial | None) -> None:
    """Note how much of a source is in, or with None that all of it is."""
    writer.delete(core.partial_sources, core.partial_sources.c.source_id == source)
    if part:
        writer.execute(core.partial_sources.insert(), part._asdict())


def touch(writer: Writer, source: int) -> None:
    update(writer, source, updated=sa.func.current_timestamp())


def yield_place(writer: Writer, source: int) -> None:
    """Leave a source without a location if another has taken that meanwhile."""
    table, others = core.sources, core.sources.alias()
    is_taken = table.c.location.in_(sa.select(others.c.location).where(others.c.id != source))
    writer.execute(table.update().where(table.c.id == source, is_taken).values(location=None))


def delete(writer: Writer, source: int) -> None:
    user_rows.set_aside(writer, "sources", [source])
    writer.execute(core.sources.delete().where(core.sources.c.id == source))
