"""Opening a SQLite file, and turning SQLite's errors into ours. No business logic."""

import errno
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from operator import methodcaller
from pathlib import Path, PurePath
from urllib.parse import quote

from catalog.errors import DatabaseError, UsageError

#: Every Alembic revision, oldest first. Listed here so that a search need not import Alembic.
REVISIONS = ("0001", "0002", "0003", "0004", "0005", "0006", "0007", "0008", "0009", "0010")
APPLICATION_ID = int.from_bytes(b"Ctlg")
#: A table that only a catalog has, by its present name and by that of revisions 0001 to 0004.
_MARKER_TABLES = frozenset(("_own_write", "own_write"))

# How long SQLite itself waits for a lock. It cannot be interrupted meanwhile, so this is short,
# and a writer tries again in `writer.begin`.
_BUSY_SECONDS = 0.5
# Python handles Ctrl-C only when it runs, so SQLite calls it after this many steps (a few ms).
_STEPS_BETWEEN_SIGNALS = 200_000
_PAGES_BETWEEN_SIGNALS = 4000
# With SQLite's 2 MB, loading a page of results takes twice as long.
_CACHE_KIB = 32_000
_CANNOT_WRITE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")

_SCHEMA_FAULT = re.compile("no such (table|column|function)|has no column|foreign key mismatch")
CAUSES = {
    "SQLITE_NOTADB": "is not a SQLite database, so it was left alone. Name another with --db.",
    "SQLITE_CORRUPT": "is damaged. Try 'catalog doctor --fix', or go back to a backup.",
    "SQLITE_FULL": "cannot grow: the disk is full. Free some space and run this again.",
    "SQLITE_READONLY": "is read-only, or its folder is. Allow writing, or work on a copy.",
    "SQLITE_CANTOPEN": "cannot be opened. Check the path and its permissions.",
    "SQLITE_BUSY": "is locked by another program. Close that and run this again.",
    "SQLITE_IOERR": "cannot be read or written. The disk may be full or failing.",
}


@contextmanager
def translated_errors(path: Path) -> Iterator[None]:
    """Raise SQLite's errors as `DatabaseError`."""
    try:
        yield
    except sqlite3.Error as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        if code == "SQLITE_INTERRUPT":
            raise KeyboardInterrupt from None
        raise DatabaseError(f"{path} {CAUSES.get(code) or _unusual_cause(code, error)}") from error
    except UnicodeEncodeError as error:
        raise UsageError(f"{error.object[:80]!r} is not valid Unicode. Type it again.") from error


def _unusual_cause(code: str, error: sqlite3.Error) -> str:
    """Send a person to `doctor` only for what it looks for."""
    if code == "SQLITE_CONSTRAINT":
        return (
            f"refused the change, so nothing was changed: {error}. The cause is likely a "
            "constraint, a unique index or a trigger that was added in another client."
        )
    if re.match("error in (view|trigger) ", str(error)):
        return f"was not changed: {error}. Repair or drop it in any SQLite client, and try again."
    advice = " Try 'catalog doctor'." if _SCHEMA_FAULT.search(str(error)) else ""
    return f"gave an error: {error}.{advice}"


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def file_uri(path: PurePath) -> str:
    """Return SQLite's URI for an absolute path.

    SQLite refuses a host in a URI, which is where `Path.as_uri` puts the server of a UNC path.
    It takes that as part of the path, as in file:////server/share.
    """
    name = path.as_posix()
    if path.drive:  # Windows may write a path in its extended form.
        name = name.replace("//?/UNC/", "//", 1).removeprefix("//?/")
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), safe='/:')}"


def side_files(path: Path) -> list[Path]:
    """Return the files that SQLite may keep beside a database."""
    return [Path(f"{path}{suffix}") for suffix in ("-wal", "-shm", "-journal")]


class FullDiskConnection(sqlite3.Connection):
    """A connection that only reads, since the disk had no room for the index of the log."""


def connect(path: Path, *, create: bool = False, read_only: bool = False) -> sqlite3.Connection:
    """A connection that begins no transaction by itself, and has changed nothing in the file."""
    target = path.resolve()
    uri = file_uri(target)
    log, log_index, _ = side_files(target)
    mode = "mode=rwc" if create else "mode=ro" if read_only else "mode=rw"
    if not create and not is_writable(target):
        # Reading a WAL database needs side files. They cannot be made in a read-only folder, and
        # beside a read-only file they stay behind, read-only too, and block later writers.
        mode = "mode=ro" if log.exists() else "immutable=1"
    try:
        return open_uri(f"{uri}?{mode}")
    except sqlite3.Error as error:
        if create or not is_write_failure(error) or not is_writable(target):
            raise
        if log.exists() and log_index.exists():
            # SQLite then indexes the log in memory, and still takes part in locking.
            return open_uri(f"{uri}?mode=ro&readonly_shm=1", FullDiskConnection)
        if log.exists() and log.stat().st_size:
            raise  # The file alone would lack what was committed last.
        return open_uri(f"{uri}?immutable=1", FullDiskConnection)


def open_uri(uri: str, kind: type[sqlite3.Connection] = sqlite3.Connection) -> sqlite3.Connection:
    sql = sqlite3.connect(
        uri,
        uri=True,
        factory=kind,
        timeout=_BUSY_SECONDS * 20,
        isolation_level=None,
        check_same_thread=False,
        cached_statements=256,
    )
    try:
        # This is the first read, at which SQLite makes the side files.
        sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        sql.execute("PRAGMA temp_store = MEMORY")  # so that sorting needs no room on a disk
    except sqlite3.Error:
        sql.close()
        raise
    # Another client can put bytes that are not UTF-8 in a text column.
    sql.text_factory = methodcaller("decode", "utf-8", "replace")
    sql.set_progress_handler(lambda: None, _STEPS_BETWEEN_SIGNALS)
    return sql


def is_write_failure(error: BaseException | None) -> bool:
    """Tell whether an error is one that a full disk or a read-only place causes."""
    name = getattr(error, "sqlite_errorname", "")
    return isinstance(error, OSError) or name.startswith(_CANNOT_WRITE)


def refuse_full_disk(sql: sqlite3.Connection, path: Path) -> None:
    """Raise before a write if the connection only reads because the disk is full."""
    if isinstance(sql, FullDiskConnection):
        raise DatabaseError(f"{path} {CAUSES['SQLITE_FULL']}") from OSError(errno.ENOSPC)


def checkpoint(path: Path) -> None:
    """Move a database's log into the file. The side files go, unless another program uses them."""
    with suppress(sqlite3.Error):
        connect(path).close()


def copy_database(sql: sqlite3.Connection, target: sqlite3.Connection) -> None:
    sql.execute("BEGIN")  # so that another's write does not restart the copying
    sql.execute("SELECT 1 FROM sqlite_master").fetchall()
    sql.backup(target, pages=_PAGES_BETWEEN_SIGNALS, progress=lambda *_: None)


@contextmanager
def impatient(sql: sqlite3.Connection) -> Iterator[None]:
    """Give up on a lock quickly."""
    sql.execute(f"PRAGMA busy_timeout = {int(_BUSY_SECONDS * 1000)}")
    try:
        yield
    finally:
        sql.execute(f"PRAGMA busy_timeout = {int(_BUSY_SECONDS * 20_000)}")


def revision_of(sql: sqlite3.Connection, path: Path) -> str | None:
    """The file's revision, or None if it is empty. Refuses one that is not ours to touch."""
    names = {name for (name,) in sql.execute("SELECT name FROM sqlite_master")}
    # A dump and restore loses the application id, and a downgrade to base loses the tables.
    (application,) = sql.execute("PRAGMA application_id").fetchone()
    ours = application == APPLICATION_ID or bool(_MARKER_TABLES & names)
    found = "alembic_version" in names and sql.execute("SELECT * FROM alembic_version").fetchone()
    if not ours and (found or names - {"alembic_version", "sqlite_autoindex_alembic_version_1"}):
        raise DatabaseError(
            f"{path} is another program's database, so it was left alone. Name another with --db."
        )
    if found and found[0] not in REVISIONS:
        raise DatabaseError(
            f"{path} was written by a newer release (revision {found[0]}), so it was left alone. "
            "Upgrade catalog to open it."
        )
    return str(found[0]) if found else None
