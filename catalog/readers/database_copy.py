"""A private copy of a SQLite file, which its own program may have locked and be writing to."""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from operator import methodcaller
from pathlib import Path
from typing import BinaryIO

from catalog.errors import InputError

MAGIC = b"SQLite format 3\x00"
#: The files in which SQLite keeps the latest changes, or what undoes an unfinished one.
_LOGS = ("-wal", "-journal")
# Zotero writes in short bursts, so a few seconds of trying find a pause.
_TRIES, _PAUSE_SECONDS = 20, 0.25


class DatabaseCopy:
    """The database as its last commit left it, in one file that lasts as long as this object.

    SQLite never opens the original: even to read, it would need the lock, and may write beside it.
    """

    def __init__(self, opener: Callable[[], BinaryIO], original: Path | None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="catalog-")
        self.path = Path(self._folder.name, "copy.db")
        try:
            self._copy_when_still(opener, original)
            with closing(self.connect()) as sql:
                sql.execute("PRAGMA journal_mode = DELETE")  # This works the logs into the file.
        except OSError as error:
            raise InputError(f"cannot be copied to read it: {error.strerror}") from None
        except sqlite3.Error as error:
            raise InputError(f"a damaged SQLite database: {error}") from None

    def connect(self) -> sqlite3.Connection:
        sql = sqlite3.connect(self.path, isolation_level=None)
        sql.text_factory = methodcaller("decode", "utf-8", "replace")
        return sql

    def open(self) -> BinaryIO:
        return self.path.open("rb")

    def _copy_when_still(self, opener: Callable[[], BinaryIO], original: Path | None) -> None:
        for _ in range(_TRIES):
            before = _versions(original)
            with opener() as stream, self.path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            for suffix in _LOGS if original else ():
                try:
                    shutil.copyfile(f"{original}{suffix}", f"{self.path}{suffix}")
                except FileNotFoundError:
                    Path(f"{self.path}{suffix}").unlink(missing_ok=True)
            if _versions(original) == before:
                return
            time.sleep(_PAUSE_SECONDS)
        raise InputError("another program keeps writing to it; try again when that has finished")


def _versions(original: Path | None) -> list[tuple[int, int] | None]:
    """Return the size and time of the file and of each log, which any write changes."""
    found: list[tuple[int, int] | None] = []
    for suffix in ("", *_LOGS) if original else ():
        try:
            status = Path(f"{original}{suffix}").stat()
            found.append((status.st_size, status.st_mtime_ns))
        except FileNotFoundError:
            found.append(None)
    return found
