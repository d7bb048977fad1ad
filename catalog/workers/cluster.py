"""A Dask cluster as a pool. Its workers need the same code as here, and its scheduler none."""

import logging
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar

from catalog.errors import MissingExtraError, ServiceError, UsageError
from catalog.workers import tasks
from catalog.workers.build import build
from catalog.workers.tasks import Task

try:
    import distributed
except ImportError as error:
    raise MissingExtraError("A cluster", "cluster") from error

_R = TypeVar("_R")

#: How long to try to reach the scheduler, at the start and after losing it.
CONNECT_SECONDS = 10.0
#: How long to wait while it has no worker. A killed one is back in a few seconds.
IDLE_SECONDS = 60.0
_POLL_SECONDS = 1
# With a second task waiting for each thread, none stands idle while answers travel.
_TASKS_A_THREAD = 2
_LOGS = ("distributed", "distributed.client", "tornado.application", "asyncio")
_AGAIN = "What was finished is kept, so run the command again"


class Cluster:
    def __init__(self, address: str) -> None:
        if not address.strip():  # Dask would start a cluster of its own.
            raise UsageError("--cluster needs a scheduler's address, such as tcp://host:8786.")
        self._address, self._build = address, build()
        # Dask logs each failure with a traceback, and ours say what matters.
        self._levels = {name: logging.getLogger(name).level for name in _LOGS}
        for name in _LOGS:
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            with warnings.catch_warnings(action="ignore"):
                self._client = distributed.Client(
                    address, timeout=CONNECT_SECONDS, set_as_default=False
                )
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            self._restore_logs()
            raise ServiceError(
                f"No Dask scheduler answers at {address} ({str(error)[:200]}). "
                "Check the address, or leave out --cluster."
            ) from None
        self._answer = _remote_answer()
        self.width = _TASKS_A_THREAD * max(self._threads(), 1)

    def submit(self, task: Task[_R], *, is_large: bool = True) -> Callable[[], _R]:
        try:
            with warnings.catch_warnings(action="ignore"):  # It warns of a large PDF.
                future = self._client.submit(
                    self._answer, self._build, tasks.encode(task), pure=False
                )
        except (OSError, distributed.client.ClosedClientError):
            raise self._lost() from None
        return lambda: self._result(task, future)

    def close(self) -> None:
        with suppress(OSError):
            self._client.close(timeout=CONNECT_SECONDS)
        self._restore_logs()

    def _restore_logs(self) -> None:
        for name, level in self._levels.items():
            logging.getLogger(name).setLevel(level)

    def _result(self, task: Task[_R], future: Any) -> _R:
        try:
            reply = self._wait(future)
        except (CancelledError, OSError):
            raise self._lost() from None
        except distributed.KilledWorker:
            # It has ended several workers. Doing it here either works or shows why not.
            return task.run()
        if isinstance(reply, str):
            raise ServiceError(
                f"A worker of {self._address} has {reply}, and this is catalog {self._build}. "
                f"Install the same on every worker, and restart them. {_AGAIN}."
            )
        return tasks.decode(task, reply)

    def _wait(self, future: Any) -> Any:
        had_workers = time.monotonic()
        while True:
            with suppress(TimeoutError):
                return future.result(timeout=_POLL_SECONDS)
            if self._threads():
                had_workers = time.monotonic()
            elif time.monotonic() - had_workers > IDLE_SECONDS:
                raise ServiceError(
                    f"The scheduler at {self._address} has had no worker for {IDLE_SECONDS:g} "
                    f"seconds. {_AGAIN} once 'dask worker {self._address}' runs."
                )

    def _threads(self) -> int:
        client = self._client
        try:
            if client.scheduler:
                asked = client.sync(client.scheduler.ncores, callback_timeout=CONNECT_SECONDS)
                return int(sum(asked.values()))
        except OSError:
            pass
        raise self._lost()

    def _lost(self) -> ServiceError:
        return ServiceError(
            f"The scheduler at {self._address} was lost. {_AGAIN}, with or without --cluster."
        )


def _remote_answer() -> Callable[[str, bytes], bytes | str]:
    """Return the function that workers run. Being nested, it is sent whole and not by its name."""

    def answer(wanted: str, request: bytes) -> bytes | str:
        """Return a task's answer, or else what this worker has in place of the wanted build."""
        try:
            from catalog.errors import MissingExtraError
            from catalog.workers.build import build
            from catalog.workers.tasks import answer
        except ImportError:
            return "no catalog, or an older one"
        try:
            return answer(request) if build() == wanted else f"catalog {build()}"
        except MissingExtraError as error:
            return f"an extra too few ({error})"

    return answer
