"""Lending the catalog to one tool call at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from catalog import Catalog

# An open catalog keeps its caches, and an older one its upgraded copy. It also keeps the file from
# being moved or deleted on Windows, and a client leaves its servers running for days.
_IDLE_SECONDS = 60


class Access:
    """The SDK runs calls on several threads, and a `Catalog` is for one at a time."""

    def __init__(self, path: Path) -> None:
        self._reader = Catalog(path, read_only=True)
        self._lock = threading.RLock()
        self._state: object = None
        self._closing: threading.Timer | None = None

    @contextmanager
    def reading(self) -> Iterator[Catalog]:
        """Yield the catalog as it is now, even if the file was replaced. It cannot be changed."""
        with self._lock:
            if self._closing:
                self._closing.cancel()
            if (state := _state_of(self._reader.path)) != self._state:
                self._reader.close()
                self._state = state
            try:
                yield self._reader
            finally:
                self._closing = threading.Timer(_IDLE_SECONDS, self.close)
                self._closing.daemon = True
                self._closing.start()

    @contextmanager
    def writing(self) -> Iterator[Catalog]:
        with self._lock:
            self._reader.close()
            with Catalog(self._reader.path) as catalog:
                yield catalog

    def close(self) -> None:
        with self._lock:
            if self._closing:
                self._closing.cancel()
            self._reader.close()


def _state_of(path: Path) -> object:
    """Return a value that changes when the file or its write-ahead log does."""
    found = []
    for file in (path, Path(f"{path.resolve()}-wal")):
        with suppress(OSError):
            if (stat := file.stat()).st_size:
                found.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
    return found
