"""The second stage of an ingest: workers clean and tag records while earlier ones are stored."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from catalog.ingest.reading import Incoming, PendingInput
from catalog.ingest.workers import Answer, Workers
from catalog.model import Progress

#: Some records and, if they are being prepared already, a function that waits for the result.
Batch = tuple[list[Incoming], Callable[[], Answer] | None]

# This many keep the workers busy while a file's papers are being regrouped or committed.
_BATCHES_AHEAD = 32


class PreparedInputs:
    """A queue of inputs, which reads a few batches ahead so that the workers stay busy."""

    def __init__(self, inputs: list[PendingInput], workers: Workers, progress: Progress) -> None:
        self._stream = self._read(inputs, workers, progress)
        #: Each input's batches are followed by None.
        self._ahead: deque[tuple[PendingInput, Batch | None]] = deque()
        self._taken: PendingInput | None = None

    def peek(self) -> PendingInput | None:
        """Return the next input without taking it, and skip what is left of the one before."""
        while self._fill() and self._ahead[0][0] is self._taken:
            self._ahead.popleft()
        return self._ahead[0][0] if self._ahead else None

    def take(self) -> tuple[PendingInput, Iterator[Batch]]:
        """Take the input that `peek` returned, with its batches."""
        self._taken = self._ahead[0][0]
        return self._taken, iter(self._next_batch, None)

    def _next_batch(self) -> Batch | None:
        self._fill()
        return self._ahead.popleft()[1]

    def _fill(self) -> bool:
        self._ahead += islice(self._stream, _BATCHES_AHEAD - len(self._ahead))
        return bool(self._ahead)

    @staticmethod
    def _read(
        inputs: list[PendingInput], workers: Workers, progress: Progress
    ) -> Iterator[tuple[PendingInput, Batch | None]]:
        count, total = 0, len(inputs) if len(inputs) > 1 else None
        for number, pending in enumerate(inputs):
            progress(f"{count:,} records, {pending.input.name}", number, total)
            for batch in pending.open():
                pending.has_records = True
                # Most records of a known source are unchanged, and need no preparing.
                answer = None if pending.stored else workers.submit([r.data for r in batch])
                yield pending, (batch, answer)
                count += len(batch)
                progress(f"{count:,} records, {pending.input.name}", number, total)
            yield pending, None


def unprepared(batches: Iterable[list[Incoming]]) -> Iterator[Batch]:
    """Return batches that no worker has started on."""
    return ((batch, None) for batch in batches)
