"""Running the Catalog's work beside the server's loop, and caching its slow answers."""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar, cast

from catalog import Catalog
from catalog.web.served_file import ServedFile

_T = TypeVar("_T")

# Maps are the largest answers, at about 1 MB each.
_CACHE_SIZE = 32
# A commit touches the file just before others can see it, and file times can be coarse. So an
# answer is kept only if the file had been still for this long.
QUIET_SECONDS = 2


class Threads:
    """Threads of three kinds, so that neither a long export nor a waiting write holds up a page."""

    def __init__(self, file: ServedFile) -> None:
        self._file = file
        self._readers = ThreadPoolExecutor(4, "catalog-read")
        self._slow = ThreadPoolExecutor(2, "catalog-slow")
        self._writing = threading.Lock()
        self._cache: OrderedDict[Hashable, tuple[Hashable, object]] = OrderedDict()
        self._lock = threading.Lock()

    async def read(self, work: Callable[[Catalog], _T]) -> _T:
        return await asyncio.wrap_future(self._readers.submit(self._on_catalog, work))

    async def read_slowly(self, work: Callable[[Catalog], _T]) -> _T:
        return await asyncio.wrap_future(self._slow.submit(self._on_catalog, work))

    async def write(self, work: Callable[[Catalog], _T]) -> _T:
        """Write once the file is free. Unlike a pool's thread, this one lets the server exit."""
        done: Future[_T] = Future()

        def run() -> None:
            with self._writing:
                if done.set_running_or_notify_cancel():
                    try:
                        done.set_result(self._on_catalog(work, to_write=True))
                    except Exception as error:  # noqa: BLE001 - The request that waits raises it.
                        done.set_exception(error)

        threading.Thread(target=run, name="catalog-write", daemon=True).start()
        return await asyncio.wrap_future(done)

    def _on_catalog(self, work: Callable[[Catalog], _T], *, to_write: bool = False) -> _T:
        with self._file.held(to_write=to_write), Catalog(self._file.path) as catalog:
            return work(catalog)

    def cached(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """Return what `compute` last gave for this key, unless any program has changed the file."""
        # A reader makes an empty log, which is no change.
        state = tuple(each for each in self._file.states() if each.size)
        with self._lock:
            if (known := self._cache.get(key)) and known[0] == state:
                self._cache.move_to_end(key)
                return cast(_T, known[1])
        is_quiet = all(time.time() - each.modified > QUIET_SECONDS for each in state)
        found = compute()
        if is_quiet:
            with self._lock:
                self._cache[key] = state, found
                if len(self._cache) > _CACHE_SIZE:
                    self._cache.popitem(last=False)
        return found
