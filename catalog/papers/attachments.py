"""Storing which PDFs a record has attached. The first one's text and references are read later."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence

import msgspec
import sqlalchemy as sa

from catalog.db.clauses import among
from catalog.db.tables import core
from catalog.db.writer import NO_STEP, Writer
from catalog.model import Reference
from catalog.papers import records

_ROW = core.attachments.c
_UNREAD = (
    "SELECT record_id, path FROM _attachments CROSS JOIN records ON id = record_id"
    " WHERE position = 0 AND cited IS NULL AND paper_id IS NOT NULL"
)


def add(writer: Writer, paths: Mapping[int, Sequence[str]]) -> None:
    """List each record's PDFs, unless they are listed already."""
    rows = ((record, n, path) for record, own in paths.items() for n, path in enumerate(own))
    writer.insert(core.attachments, ("record_id", "position", "path"), rows, conflict="ignore")


def drop(writer: Writer, record_ids: Iterable[int]) -> None:
    """Forget these records' PDFs, and the text that was read from them afterwards."""
    listed = among(_ROW.record_id, record_ids)
    was_read = sa.select(_ROW.record_id).where(listed, _ROW.cited.is_not(None))
    with writer.in_step(NO_STEP):
        writer.delete(core.pages, core.pages.c.record_id.in_(was_read))
    writer.delete(core.attachments, listed)


def unread(sql: sqlite3.Connection) -> list[tuple[int, str]]:
    """Return each record whose first PDF is yet to be read, with its path."""
    return sql.execute(_UNREAD).fetchall()


def store(
    writer: Writer, record: int, path: str, pages: Sequence[str], cited: Sequence[Reference]
) -> bool:
    """Keep what a record's first PDF holds. Tell whether the record still waited for that one."""
    waiting = core.attachments.update().where(
        _ROW.record_id == record, _ROW.position == 0, _ROW.path == path, _ROW.cited.is_(None)
    )
    if not writer.execute(waiting.values(cited=msgspec.json.encode(cited).decode())).rowcount:
        return False
    records.set_pages(writer, record, pages)
    return True


def has_any(sql: sqlite3.Connection, source: int) -> bool:
    query = "SELECT 1 FROM records JOIN _attachments ON record_id = id WHERE source_id = ?"
    return sql.execute(query, (source,)).fetchone() is not None
