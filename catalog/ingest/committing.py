"""The third stage of an ingest: the transactions in which `loading` stores the inputs.

Each input is committed whole or not at all, and small ones together. Only a huge one is committed
in parts, and readers are then told that it is partly in.
"""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from catalog.db.database import Database, NewStep, summarize
from catalog.db.writer import Writer
from catalog.errors import InputError
from catalog.ingest import loading, sources
from catalog.ingest.preparing import PreparedInputs
from catalog.ingest.reading import PendingInput
from catalog.ingest.tally import Tally
from catalog.model import Problem
from catalog.papers import partial_sources
from catalog.papers.assembly import Assembly
from catalog.papers.grouping import assign_titles
from catalog.tags.lookup import checked_tag_name

# A commit writes out most pages of several indexes, so small files share one. (A savepoint for each
# would cost more: SQLite walks its whole journal after every statement.) A transaction takes in
# files for a share of the time that the ingest has run, within bounds. That is how much finished
# work an interruption may cost, and how long other writers wait.
_SHARE_A_COMMIT = 0.25
LEAST_SECONDS, MOST_SECONDS = 1.5, 15


class Committer:
    """Stores the inputs of one ingest, as one step of the history."""

    def __init__(self, db: Database, tags: Sequence[str], tally: Tally) -> None:
        self._db = db
        self._tags = [checked_tag_name(name) for name in tags]
        self._tally = tally
        self._assembly: Assembly | None = None
        self._data_version = 0
        self._started = time.monotonic()
        self._step = NewStep("ingest", withdraws_marks=False)
        self._names: dict[str, None] = {}

    def store(self, inputs: PreparedInputs) -> None:
        while pending := inputs.peek():
            has_news = self._tags or pending.has_moved or pending.is_new_copy
            was_read = pending.has_records or pending.unmatched or pending.resumed
            if was_read or (pending.is_unchanged and has_news):
                self._commit_next(inputs)
                continue
            inputs.take()
            if pending.stored and pending.is_unchanged:
                with self._db.snapshot() as sql:
                    self._tally.add(pending, loading.unchanged_outcome(sql, pending))
            else:
                self._tally.add(pending, None)
        if self._assembly:
            self._assembly.writer.fit_cache(to_indexes=False)

    def _commit_next(self, inputs: PreparedInputs) -> None:
        """Load the next input, and in the same transaction the small ones that follow it."""
        done: list[tuple[PendingInput, loading.Loaded | None]] = []
        try:
            with ExitStack() as transaction:
                self._begin(transaction)
                deadline = self._deadline()
                while True:
                    pending, batches = inputs.take()
                    commit = partial(self._commit_part, transaction, pending)
                    assert self._assembly
                    loaded = loading.load(self._assembly, pending, batches, self._tags, commit)
                    done.append((pending, loaded))
                    # One that was read to its end cannot turn out to be bad.
                    following = inputs.peek() if time.monotonic() < deadline else None
                    if not (following and following.has_records and following.read_to_end):
                        break
                self._end([pending for pending, loaded in done if loaded])
        except InputError:
            self._assembly = None
            done = [(pending, None)]
            with self._db.snapshot() as sql:
                source = sources.at(sql, pending.input.location)
                if part := source and partial_sources.of_source(sql, source.id):
                    kept = f"its first {part.records:,} records are in; 'catalog forget"
                    pending.problems.append(Problem("warning", "", f"{kept} {part[0]}' drops them"))
        for pending, loaded in done:
            self._tally.add(pending, loaded)

    def _begin(self, transaction: ExitStack) -> Assembly:
        writer = transaction.enter_context(self._db.change(self._step, create=True))
        writer.fit_cache(to_indexes=True)
        return self._assembly_for(writer)

    def _end(self, loaded: Sequence[PendingInput]) -> None:
        assert self._assembly
        assign_titles(self._assembly)
        self._names |= dict.fromkeys(pending.input.name for pending in loaded)
        self._step.summary = f"ingest {summarize(list(self._names), 'file')}"

    def _commit_part(self, transaction: ExitStack, pending: PendingInput) -> Assembly:
        self._end([pending])
        transaction.close()
        return self._begin(transaction)

    def _deadline(self) -> float:
        now = time.monotonic()
        seconds = (now - self._started) * _SHARE_A_COMMIT
        return now + min(max(seconds, LEAST_SECONDS), MOST_SECONDS)

    def _assembly_for(self, writer: Writer) -> Assembly:
        """Return the last transaction's Assembly, or a new one if another program wrote since."""
        version = writer.data_version()
        if self._assembly is None or version != self._data_version:
            self._assembly, self._data_version = Assembly(writer, defers_titles=True), version
        return self._assembly
