"""One catalog file: its connection, its snapshots and its write transactions."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.db.connections import (
    CAUSES,
    REVISIONS,
    FullDiskConnection,
    connect,
    copy_database,
    impatient,
    is_writable,
    is_write_failure,
    open_uri,
    refuse_full_disk,
    revision_of,
    translated_errors,
)
from catalog.errors import DatabaseError

if TYPE_CHECKING:
    from catalog.db.writer import Writer

# SQLite's names for a private database, of which nothing is left even after a kill.
_TEMPORARY_FILE, _MEMORY = "", ":memory:"
_NAMED_IN_A_SUMMARY = 3

#: A context manager that wraps each `Database.change`, inside its transaction.
ChangeHook = Callable[["Writer", "NewStep | None"], AbstractContextManager[None]]


@dataclass
class NewStep:
    """A step of the history that a command is making, in one transaction or in several."""

    kind: str
    summary: str = ""
    undoes: int | None = None
    #: Whether a note or mark that it deletes is one that the person no longer wants.
    withdraws_marks: bool = True
    #: This is None until the step has changed something.
    id: int | None = None


class _NotUpgradedError(DatabaseError):
    """An older catalog is read-only, or there is no room to back it up and upgrade it."""


class Database:
    """One catalog file, opened on first use."""

    def __init__(self, path: Path, around_change: ChangeHook | None = None) -> None:
        self.path = path
        self._around_change = around_change
        self._sql: sqlite3.Connection | None = None
        self._writer: Writer | None = None
        #: Whether `_sql` is connected to an upgraded copy, and not to the file.
        self._reads_copy = False
        self._was_upgraded = False

    def revision(self) -> str | None:
        """Return the file's schema revision, or None if there is no catalog yet."""
        if self.path.is_dir():
            raise DatabaseError(f"{self.path} is a folder. Give --db the path of a file.")
        if not self.path.exists():
            return None
        with translated_errors(self.path):
            sql = self._sql if self._sql and not self._reads_copy else connect(self.path)
            try:
                return revision_of(sql, self.path)
            finally:
                if sql is not self._sql:
                    sql.close()

    def missing_error(self) -> DatabaseError:
        return DatabaseError(
            f"There is no catalog at {self.path}. "
            "Make one with 'catalog ingest FILE', or name another with --db."
        )

    def read(self, *, create: bool = False) -> sqlite3.Connection:
        """Return the connection. An older file is upgraded first, or failing that, a copy of it."""
        if self._sql is None:
            try:
                self._sql = self._connect_upgraded(create=create)
            except _NotUpgradedError as error:
                self._sql, self._reads_copy = self._temporary_copy(), True
                logging.getLogger("catalog").warning(
                    "%s Until then, each command reads an upgraded temporary copy.", error
                )
            if self._was_upgraded:
                self.catch_up()
        assert self._sql
        return self._sql

    def catch_up(self) -> None:
        """Do the work that an upgrade left pending. If it cannot be done, the next change does."""
        self._was_upgraded = False
        if self._around_change:
            with suppress(DatabaseError), self.change():
                pass

    def _connect_upgraded(self, *, create: bool) -> sqlite3.Connection:
        """Connect to the file itself, after upgrading it to the newest revision if need be."""
        if create and not self.path.exists():
            from catalog.db import creating

            creating.create(self.path)
        if self.path.is_file():
            # Each new connection parses the whole schema, so the usual case makes only this one.
            with translated_errors(self.path), ExitStack() as unless_current:
                sql = unless_current.enter_context(closing(connect(self.path)))
                if revision_of(sql, self.path) == REVISIONS[-1]:
                    unless_current.pop_all()
                    return sql
        revision = self.revision()
        if revision is None and not create:
            raise self.missing_error()
        if revision != REVISIONS[-1]:
            from catalog.db.migrations import upgrade

            older = "The catalog is from an earlier release, and cannot be upgraded:"
            if revision and not is_writable(self.path):
                raise _NotUpgradedError(f"{older} {self.path} {CAUSES['SQLITE_READONLY']}")
            try:
                self._was_upgraded = upgrade(self.path) is not None
            except DatabaseError as error:
                if revision and is_write_failure(error.__cause__):
                    raise _NotUpgradedError(f"{older} {error}") from error
                raise
        with translated_errors(self.path):
            return connect(self.path)

    def _temporary_copy(self) -> sqlite3.Connection:
        with translated_errors(self.path):
            try:
                return _upgraded_copy(self.path, _TEMPORARY_FILE)
            except sqlite3.Error as error:
                if not is_write_failure(error):
                    raise
                return _upgraded_copy(self.path, _MEMORY)

    def _connect_writable(self, *, create: bool) -> sqlite3.Connection:
        """Return a connection to the file itself, retrying if it could not be written before."""
        if isinstance(self._sql, FullDiskConnection):
            self.close()
        if self._sql is None or self._reads_copy:
            sql = self._connect_upgraded(create=create)
            self.close()
            self._sql = sql
        refuse_full_disk(self._sql, self.path)
        return self._sql

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Read from one state of the file, whoever writes meanwhile."""
        sql = self.read()
        with translated_errors(self.path):
            if sql.in_transaction:
                yield sql
                return
            sql.execute("BEGIN")
            try:
                yield sql
            finally:
                if sql is self._sql and sql.in_transaction:
                    sql.execute("ROLLBACK")

    @contextmanager
    def write(self, *, create: bool = False, keep: bool = True) -> Iterator["Writer"]:
        """Open a write transaction outside the history. Without `keep`, it is rolled back.

        Most callers want `change` instead.
        """
        sql = self._connect_writable(create=create)
        with translated_errors(self.path):
            if self._writer is None:
                from catalog.db.writer import Writer

                self._writer = Writer(sql, self.path)
            with self._writer.transaction(keep=keep):
                yield self._writer

    @contextmanager
    def change(
        self, step: NewStep | None = None, *, create: bool = False, keep: bool = True
    ) -> Iterator["Writer"]:
        """Write as a step of the history. Only what is derived may be written without one."""
        assert self._around_change, "Open a catalog with `open_database` to change it."
        with self.write(create=create, keep=keep) as writer, self._around_change(writer, step):
            yield writer

    def another(self, path: Path) -> "Database":
        """Return another file, which catches up before each change as this one does."""
        return Database(path, self._around_change)

    @contextmanager
    def scratch_copy(self) -> Iterator["Database"]:
        """Yield a copy of the catalog to try things on, and delete it afterwards."""
        import tempfile

        with tempfile.TemporaryDirectory(prefix="catalog-") as folder:
            copy = self.another(Path(folder, self.path.name))
            if revision := self.revision():
                with (
                    translated_errors(copy.path),
                    closing(connect(self.path)) as sql,
                    closing(connect(copy.path, create=True)) as target,
                ):
                    copy_database(sql, target)
                    if revision != REVISIONS[-1]:
                        from catalog.db.migrations import upgrade_copy

                        upgrade_copy(target, copy.path)
            with closing(copy):
                yield copy

    def close(self) -> None:
        """Close the file, after moving its write-ahead log into it so that a copy is complete."""
        if self._sql is None:
            return
        if self._writer is not None:
            # A reader or a full disk may stop this. The log then holds the rest, safely.
            with suppress(sqlite3.Error), impatient(self._sql):
                self._sql.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        self._sql.close()
        self._sql = self._writer = None
        self._reads_copy = False


def summarize(names: Sequence[str], noun: str) -> str:
    """Return a few names for a step's summary, or their number if there are many."""
    few = 0 < len(names) <= _NAMED_IN_A_SUMMARY
    return " ".join(names) if few else f"{len(names):,} {noun}s"


def _upgraded_copy(path: Path, place: str) -> sqlite3.Connection:
    """Copy a catalog to one of SQLite's private databases, and upgrade it there."""
    from catalog.db.migrations import upgrade_copy

    copy = open_uri(place)
    try:
        with closing(connect(path)) as sql:
            copy_database(sql, copy)
        upgrade_copy(copy, path)
    except BaseException:
        copy.close()
        raise
    copy.execute("PRAGMA query_only = ON")
    return copy
