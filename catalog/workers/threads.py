"""A pool of threads, for tasks whose work is outside Python."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from catalog.workers.tasks import Task

_R = TypeVar("_R")


class Threads:
    def __init__(self, count: int) -> None:
        self.width = count
        self._executor = ThreadPoolExecutor(count)

    def submit(self, task: Task[_R], *, is_large: bool = True) -> Callable[[], _R]:
        return self._executor.submit(task.run).result

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
