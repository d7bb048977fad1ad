"""Making a new catalog from schema.sql, which `make docs` dumps from what the revisions make.

Importing Alembic and running each revision would take half a second of every first ingest.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from catalog.db.connections import connect, translated_errors
from catalog.errors import DatabaseError

SCHEMA = Path(__file__).with_name("schema.sql")
# A paper's row is 1 to 2 kB, so with SQLite's 4 kB pages a quarter of the file would be slack.
PAGE_SIZE = 8192


def create(path: Path) -> None:
    """Make the file whole beside its place, so that no one ever finds half a catalog.

    This does nothing if another process got there first, or if the disk has no hard links.
    `migrations.upgrade` goes on in place in either case.
    """
    with scratch_beside(path) as scratch:
        with translated_errors(path), closing(connect(scratch, create=True)) as sql:
            sql.execute(f"PRAGMA page_size = {PAGE_SIZE}")
            sql.executescript(SCHEMA.read_text(encoding="utf-8"))
            sql.execute("PRAGMA journal_mode = WAL")
        with suppress(OSError):
            os.link(scratch, path)


def pristine() -> sqlite3.Connection:
    """Return a new catalog in memory."""
    sql = sqlite3.connect(":memory:", isolation_level=None)
    sql.executescript(SCHEMA.read_text(encoding="utf-8"))
    return sql


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yield a place on the same disk as `path`, which is cleared afterwards."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".catalog-", dir=path.parent) as folder:
            yield Path(folder) / path.name
    except OSError as error:
        raise DatabaseError(f"{path} cannot be written: {error.strerror}.") from error
