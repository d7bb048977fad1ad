"""A catalog that is opened on the promise that its file does not change."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.db.connections import (
    REVISIONS,
    connect,
    revision_of,
    side_files,
    translated_errors,
)
from catalog.db.database import ChangeHook, Database
from catalog.errors import DatabaseError

if TYPE_CHECKING:
    from catalog.db.writer import Writer


class ReadOnlyDatabase(Database):
    """A catalog that refuses every write. An older one is read from an upgraded copy."""

    def __init__(self, path: Path, around_change: ChangeHook) -> None:
        super().__init__(path, around_change)
        self._read_path = path
        self._copies = ExitStack()

    def revision(self) -> str | None:
        if not self.path.is_file():
            return super().revision()
        with translated_errors(self.path), closing(_connect(self.path)) as sql:
            return revision_of(sql, self.path)

    def read(self, *, create: bool = False) -> sqlite3.Connection:
        if self._sql is None:
            if (revision := self.revision()) is None:
                raise self.missing_error()
            if revision != REVISIONS[-1]:
                copy = self._copies.enter_context(self.scratch_copy())
                copy.catch_up()
                copy.close()
                self._read_path = copy.path
            with translated_errors(self.path):
                self._sql = _connect(self._read_path)
        return self._sql

    def read_path(self) -> Path:
        """Return the file that is read: the catalog, or its upgraded copy."""
        self.read()
        return self._read_path

    @contextmanager
    def write(self, *, create: bool = False, keep: bool = True) -> Iterator["Writer"]:
        """Refuse to write. What would be rolled back anyway is tried on a copy."""
        if keep:
            raise self.refusal()
        with self.scratch_copy() as copy, copy.write(create=create, keep=False) as writer:
            yield writer

    def refusal(self) -> DatabaseError:
        return DatabaseError(f"{self.path} was opened read-only, so nothing was changed.")

    @contextmanager
    def scratch_copy(self) -> Iterator[Database]:
        if not self.path.is_file():
            with super().scratch_copy() as copy:
                yield copy
            return
        # While this is open, no connection that makes the copy is the last, which moves the log.
        with translated_errors(self.path), ExitStack() as stack:
            with closing(_connect(self.path)):
                copy = stack.enter_context(super().scratch_copy())
            yield copy

    def close(self) -> None:
        super().close()
        self._copies.close()
        self._read_path = self.path


def _connect(path: Path) -> sqlite3.Connection:
    """Connect without the means to change the file.

    The last connection that could write moves the log into the file as it closes, and one that
    could not leaves its side files behind. So it is the second kind only if there is a log.
    """
    sql = connect(path, read_only=side_files(path.resolve())[0].exists())
    sql.execute("PRAGMA query_only = ON")
    return sql
