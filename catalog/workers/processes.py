"""A pool of processes on the other cores.

A worker is a plain child process that answers tasks on a pipe. It ends when the pipe closes, so
it cannot outlive a killed parent. Unlike `multiprocessing`, this neither forks a process that holds
a SQLite connection nor runs the user's main module again.
"""

import gc
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import IO, TypeVar

from catalog.workers import tasks
from catalog.workers.tasks import Task

_R = TypeVar("_R")

#: The most workers, or None for one on each core.
MOST_WORKERS: int | None = None
# The one process that writes needs at least this many. More start only once it has had to wait.
_FIRST_WORKERS = 2
# A worker does this many tasks in the time that another needs to start.
_WORTH_A_START = 5
# A pipe holds a whole batch, so that neither side waits for the other. Linux allows this much.
_PIPE_BYTES = 1 << 20
# The writing process sets the pace, so it must not share its core with a worker.
_NICENESS = 10


class Processes:
    """A pool that starts workers as large tasks call for them, so that a small job starts none."""

    def __init__(self) -> None:
        self._started: list[_Worker] = []
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self._size = (
            0 if cores == 1 else cores if MOST_WORKERS is None else min(cores, MOST_WORKERS)
        )
        self._wanted, self._has_waited = _FIRST_WORKERS, False
        self.width = 2 * self._size

    def submit(self, task: Task[_R], *, is_large: bool = True) -> Callable[[], _R]:
        is_busy = all(worker.waiting >= _WORTH_A_START for worker in self._started)
        wanted = self._wanted if is_busy or self._has_waited else 1
        if is_large and len(self._started) < min(wanted, self._size):
            try:
                self._started.append(_Worker())
            except OSError:
                self._size = 0
        if not self._started:
            return task.run
        reply = min(self._started, key=_Worker.backlog).ask(tasks.encode(task))
        return partial(self._result, task, reply)

    def _result(self, task: Task[_R], reply: Future[bytes]) -> _R:
        if not reply.done() and all(worker.has_answered for worker in self._started):
            self._wanted, self._has_waited = len(self._started) + 1, True
        # If the worker died, doing its task here either works or shows why not.
        return tasks.decode(task, got) if (got := reply.result()) else task.run()

    def close(self) -> None:
        while self._started:
            self._started.pop().close()


class _Worker:
    """A child process. One thread sends and another receives, so a task is always waiting."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(p or "." for p in sys.path)},
            pipesize=_PIPE_BYTES,
        )
        assert self._process.stdin and self._process.stdout
        self._send = partial(_send, self._process.stdin)
        self._receive = partial(_receive, self._process.stdout)
        self._sender, self._receiver = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._asked: list[tuple[Future[bytes], int]] = []
        self._first: Future[bytes] | None = None

    def ask(self, request: bytes) -> Future[bytes]:
        self._sender.submit(self._send, request)
        reply = self._receiver.submit(self._receive)
        self._asked.append((reply, len(request)))
        self._first = self._first or reply
        return reply

    @property
    def has_answered(self) -> bool:
        """Whether it has started up."""
        return bool(self._first and self._first.done())

    @property
    def waiting(self) -> int:
        return sum(not reply.done() for reply, _ in self._asked)

    def backlog(self) -> int:
        """Return how many bytes of tasks it has yet to answer."""
        self._asked = [(reply, size) for reply, size in self._asked if not reply.done()]
        return sum(size for _, size in self._asked)

    def close(self) -> None:
        self._process.kill()
        for thread in (self._sender, self._receiver):
            thread.shutdown(cancel_futures=True)
        with suppress(OSError), self._process:  # closes its pipes, and waits
            pass


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8) + message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    """Return the next message, or no bytes if the other side has gone."""
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return message if len(message) == size else b""


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    if sys.platform != "win32":
        os.nice(_NICENESS)
    gc.disable()  # nothing here makes cycles
    while request := _receive(sys.stdin.buffer):
        _send(sys.stdout.buffer, tasks.answer(request))


if __name__ == "__main__":
    _serve()
