"""Keeping the catalog's file closed between requests, so that another can take its place.

SQLite removes its side files when the last connection closes. Until then they describe the file as
it was, and would be applied to whatever is copied or moved there.
"""

import asyncio
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from catalog import DatabaseError

#: A file that another program changed counts as whole once it has been still for this long. A
#: page right after a command waits as long, and a copy in place that stalls for longer is missed.
STILL_SECONDS = 0.5
#: A request waits this long for a copy to end, before it says that one is under way.
PATIENCE_SECONDS = 2.0
_SECONDS_BETWEEN_LOOKS = 0.02


class Interruption(BaseException):
    """A copy began during a request. Datasette would log an `Exception` as its own fault."""


class FileState(NamedTuple):
    inode: int = 0
    size: int = 0
    modified: float = 0
    #: This is also when it was moved.
    changed: float = 0


class ServedFile:
    """The file is open while something holds it, and the last holder closes every connection."""

    def __init__(self, path: Path, *, is_mutable: bool = True) -> None:
        self.path = path.resolve()
        self._reading, self._writing = (
            ("mode=ro", "mode=rw") if is_mutable else ("immutable=1",) * 2
        )
        self._log = Path(f"{self.path}-wal")
        self._lock = threading.RLock()
        self._holders = 0
        #: The first is opened first and closed last. Only a writable one removes the side files.
        self._connections: list[sqlite3.Connection] = []
        self._unused: list[sqlite3.Connection] = []
        #: The file as it was when we last opened it, and when we last wrote to it.
        self._opened = self._written = _state(self.path)

    def states(self) -> tuple[FileState, FileState]:
        """Return the states of the file and of its log. That of a missing one is all zeros."""
        return _state(self.path), _state(self._log)

    def hold(self, *, check: bool = True) -> None:
        """Keep the file open until `release`. Raises if it is being replaced."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with self._lock:
                if not (obstacle := self._obstacle() if check else None):
                    if not self._holders:
                        self._open()
                    self._holders += 1
                    return
            if time.monotonic() > deadline:
                raise DatabaseError(obstacle)
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    def release(self) -> None:
        with self._lock:
            self._holders -= 1
            if not self._holders:
                self._unused.clear()
                while self._connections:
                    self._connections.pop().close()

    @contextmanager
    def held(self, *, to_write: bool = False) -> Iterator[None]:
        """Hold the file for some work. A write checks it again, since it may have had to wait."""
        self.hold(check=to_write)
        try:
            yield
            if to_write:
                self._written = _state(self.path)
        except (sqlite3.DatabaseError, DatabaseError):
            file, log = self.states()
            if log.size or file in (self._opened, self._written):
                raise
            raise DatabaseError(self._being_replaced()) from None
        finally:
            self.release()

    def lend_to(self, database: Any) -> None:
        """Make Datasette read through connections of ours. No hook can close its own."""
        datasette = database.ds

        def run(work: Callable[[sqlite3.Connection], Any]) -> Any:
            with self.held():
                try:
                    sql = self._unused.pop()
                except IndexError:
                    self._connections.append(sql := self._connect(self._reading))
                    datasette._prepare_connection(sql, database.name)  # noqa: SLF001
                try:
                    return work(sql)
                finally:
                    self._unused.append(sql)

        async def execute(fn: Callable[[sqlite3.Connection], Any]) -> Any:
            try:
                return await asyncio.get_running_loop().run_in_executor(datasette.executor, run, fn)
            except DatabaseError as error:
                raise Interruption(error) from None

        # All reading goes through this method, which Datasette 1.0 has made private.
        name = "_execute_fn" if hasattr(database, "_execute_fn") else "execute_fn"
        setattr(database, name, execute)

    def _connect(self, mode: str) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?{mode}"
        return sqlite3.connect(address, uri=True, check_same_thread=False)

    def _open(self) -> None:
        self._opened = _state(self.path)
        # On a full disk or in a read-only folder, the Catalog finds its own way to read.
        with suppress(sqlite3.Error):
            self._connections.append(sql := self._connect(self._writing))
            sql.execute("PRAGMA schema_version").fetchall()

    def _obstacle(self) -> str | None:
        """Say why the file must not be opened now."""
        (file, log), name = self.states(), self.path.name
        if not file.inode:
            return f"There is no {name} any more. The pages are back as soon as there is one."
        is_another = file.inode != self._opened.inode
        if is_another and log.size and log.modified < file.changed:
            return (
                f"{name} was replaced while {self._log.name} held changes to the old one. Close "
                f"the program that has the old one open, and then delete {self._log.name}."
            )
        # SQLite changes the file only from a log, and an empty one may be ours.
        is_in_use = log.size or (log.inode and not self._holders)
        is_fresh = file != self._written and abs(time.time() - file.modified) < STILL_SECONDS
        if (is_another and self._holders) or (is_fresh and not is_in_use):
            return self._being_replaced()
        return None if file.size and self._is_whole() else self._being_replaced()

    def _is_whole(self) -> bool:
        # Reading the header without SQLite would, on closing the file, drop this process's locks.
        try:
            with closing(self._connect(self._writing)) as sql:
                (pages,) = sql.execute("PRAGMA page_count").fetchone()
                (page_size,) = sql.execute("PRAGMA page_size").fetchone()
        except sqlite3.Error as error:
            return error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB")
        return bool(_state(self._log).size or 0 < pages * page_size <= _state(self.path).size)

    def _being_replaced(self) -> str:
        return (
            f"{self.path.name} is being replaced, so nothing was read or changed. Reload this "
            "page when the copy is done. If none is under way, the file is not a whole catalog."
        )


def _state(path: Path) -> FileState:
    try:
        found = path.stat()
    except OSError:
        return FileState()
    return FileState(found.st_ino, found.st_size, found.st_mtime, found.st_ctime)
