"""The second stage of an ingest: workers clean and tag records while earlier ones are stored."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple
from functools import partial
from itertools import islice

from catalog.ingest.reading import Incoming, PendingInput
from catalog.model import Progress
from catalog.papers.drafting import BATCH, Answer, Prepare
from catalog.workers.tasks import Pool

#: Some records and, if they are being prepared already, a function that waits for the result.
Batch = tuple[list[Incoming], Callable[[], Answer] | None]

# This many keep the workers busy while a file's papers are being regrouped or committed.
_BATCHES_AHEAD = 32
# This many take longer to read than a worker takes to start.
_MANY_PDFS = 20


class PreparedInputs:
    """A queue of inputs, which reads a few batches ahead so that the workers stay busy."""

    def __init__(
        self,
        inputs: list[PendingInput],
        pool: Pool,
        vocabularies: list[str],
        progress: Progress,
    ) -> None:
        self._inputs, self._pool = inputs, pool
        self._vocabularies, self._progress = vocabularies, progress
        self._stream = self._read()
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
        self._ahead += islice(
            self._stream, max(_BATCHES_AHEAD, self._pool.width) - len(self._ahead)
        )
        return bool(self._ahead)

    def _read(self) -> Iterator[tuple[PendingInput, Batch | None]]:
        count = 0
        for number, pending in enumerate(self._opened()):
            pending.on_progress = partial(self._report, number, count)
            pending.on_progress(0)
            for batch in pending.first_reading():
                pending.has_records = True
                answer = None
                # Most records of a known source are unchanged, and need no preparing.
                if pending.resumed or not pending.stored:
                    task = Prepare(self._vocabularies, [record.data for record in batch])
                    answer = self._pool.submit(task, is_large=len(batch) >= BATCH)
                yield pending, (batch, answer)
                count += len(batch)
            yield pending, None

    def _opened(self) -> Iterator[PendingInput]:
        """Open each input, and a run of PDFs some way ahead, so that the pool reads them."""
        opened: deque[PendingInput] = deque()
        among_many = sum(pending.is_named_pdf for pending in self._inputs) >= _MANY_PDFS
        for number, pending in enumerate(self._inputs):
            while opened and (len(opened) > self._pool.width or not pending.is_named_pdf):
                yield opened.popleft()
            self._progress(f"Checking {pending.input.name}", number, self._total)
            pending.open(self._pool, among_many=among_many)
            opened.append(pending)
            if not pending.is_named_pdf:
                yield opened.popleft()
        yield from opened

    @property
    def _total(self) -> int | None:
        return len(self._inputs) if len(self._inputs) > 1 else None

    def _report(self, number: int, before: int, read: int) -> None:
        """Report the files that are done, or of a single one how much has been read."""
        source = self._inputs[number].input
        done, total = (number, self._total) if self._total else astuple(source.position)
        self._progress(f"{before + read:,} records, {source.name}", done, total)


def unprepared(batches: Iterable[list[Incoming]]) -> Iterator[Batch]:
    """Return batches that no worker has started on."""
    return ((batch, None) for batch in batches)
