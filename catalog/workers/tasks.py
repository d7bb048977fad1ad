"""What a pool of workers is asked to do, and the form in which that travels."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, Protocol, TypeVar, get_type_hints

import msgspec

from catalog import errors

_Result = TypeVar("_Result", covariant=True)
_T = TypeVar("_T")
_R = TypeVar("_R")


class Task(Protocol[_Result]):
    """A `msgspec.Struct` that holds all that `run` needs. Its annotations say how both are sent."""

    def run(self) -> _Result: ...


class Pool(Protocol):
    #: This many tasks under way keep all its workers busy.
    width: int

    def submit(self, task: Task[_R], *, is_large: bool = True) -> Callable[[], _R]:
        """Start on a task, and return a function that waits for its result, or raises its error.

        One that is not large is not worth starting a worker for.
        """

    def close(self) -> None: ...


def in_order(
    pool: Pool, work: Iterable[tuple[_T, Task[_R]]]
) -> Iterator[tuple[_T, Callable[[], _R]]]:
    """Yield each item with the function that waits for its task, while later tasks are started."""
    started: deque[tuple[_T, Callable[[], _R]]] = deque()
    for item, task in work:
        started.append((item, pool.submit(task, is_large=bool(started))))
        if len(started) > pool.width:
            yield started.popleft()
    yield from started


def encode(task: Task[object]) -> bytes:
    kind = type(task)
    return msgspec.msgpack.encode((kind.__module__, kind.__name__, task))


def answer(request: bytes) -> bytes:
    """Run an encoded task, and encode its result or its expected failure."""
    module, name, fields = msgspec.msgpack.decode(request, type=tuple[str, str, msgspec.Raw])
    task = msgspec.msgpack.decode(fields, type=getattr(import_module(module), name))
    try:
        return msgspec.msgpack.encode((None, task.run()))
    except (errors.InputError, errors.ServiceError) as error:
        return msgspec.msgpack.encode((type(error).__name__, str(error)))


def decode(task: Task[_R], reply: bytes) -> _R:
    failure, value = msgspec.msgpack.decode(reply, type=tuple[str | None, msgspec.Raw])
    if failure:
        raise getattr(errors, failure)(msgspec.msgpack.decode(value))
    kind: Any = type(task)
    result: _R = _decoder(kind).decode(value)
    return result


@cache
def _decoder(kind: Any) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(get_type_hints(kind.run)["return"])
