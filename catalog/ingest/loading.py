"""Loading one input as a new source, or as an edit of an old one, inside an open transaction."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import msgspec
from msgspec.structs import replace

from catalog.db.tables import core
from catalog.errors import InputError
from catalog.ingest import source_copies, sources, versions
from catalog.ingest.intake import Intake
from catalog.ingest.preparing import Batch, unprepared
from catalog.ingest.reading import Incoming, Options, PendingInput
from catalog.ingest.source_copies import Copy
from catalog.ingest.versions import Difference
from catalog.model import Problem
from catalog.papers import anchors, decisions, full_text, keys, marks, partial_sources, records
from catalog.papers.assembly import Assembly, in_slices
from catalog.papers.drafting import Answer, Prepared, prepare
from catalog.papers.lookup import keys_of
from catalog.papers.partial_sources import Partial
from catalog.papers.records import RecordRow
from catalog.readers.plausibility import collapse
from catalog.tags import tag_rows

#: A longer input is committed in parts. One takes a minute or so, which is what a stop may cost.
RECORDS_A_PART = 100_000


@dataclass
class Loaded:
    """What became of one input."""

    source: int
    #: The ids of its new records. Which of them merged is known only after the last input.
    new: list[int] = field(default_factory=list)
    updated: int = 0
    unchanged: int = 0
    vanished: int = 0
    problems: list[Problem] = field(default_factory=list)


def unchanged_outcome(sql: sqlite3.Connection, pending: PendingInput) -> Loaded:
    """Return the outcome of an unchanged input, with the problems that it had last time."""
    stored = pending.stored
    assert stored
    if pending.copy and pending.sha256 == pending.copy.sha256 != stored.sha256:
        return Loaded(stored.id, unchanged=pending.copy.size)
    problems = msgspec.json.decode(stored.problems or "[]", type=list[Problem])
    return Loaded(stored.id, unchanged=sources.size(sql, stored.id), problems=problems)


def load(
    assembly: Assembly,
    pending: PendingInput,
    batches: Iterator[Batch],
    tag_names: Sequence[str],
    commit: Callable[[], Assembly],
) -> Loaded | None:
    """Load an input and tag its papers. Return None if nothing of it is kept.

    Raises InputError if the input turns out to be bad, so that the transaction rolls back.
    `commit` begins a new one, after each part of a huge input.
    """
    loader = _Loader(assembly, pending, commit)
    loaded = loader.run(batches)
    if loaded and tag_names:
        entries = loader.input_records()
        tagged = sorted({e.paper_id for e in entries if e.paper_id and not e.vanished})
        for name in tag_names:
            tag = tag_rows.ensure_tag(assembly.writer, name)
            marks.tag(assembly.writer, tagged, tag, loader.decision)
    return loaded


class _Loader:
    def __init__(
        self, assembly: Assembly, pending: PendingInput, commit: Callable[[], Assembly]
    ) -> None:
        self._assembly, self._commit = assembly, commit
        self._writer, self._sql = assembly.writer, assembly.sql
        self._pending = pending
        self._intake = Intake(assembly)
        self._loaded = Loaded(0)
        self._dropped: list[RecordRow] = []
        self.decision: int | None = None
        #: How many of the input's records have been dealt with, and how many of those committed.
        self._taken = self._committed = 0
        #: How many of the new records are in papers that are whole.
        self._finished = 0

    def run(self, batches: Iterator[Batch]) -> Loaded | None:
        pending, loaded = self._pending, self._loaded
        was_unchanged, was_resumed = pending.is_unchanged, pending.resumed
        # Another process, or an earlier input of this run, may have changed its source meanwhile.
        pending.find_source(self._sql)
        if pending.is_unchanged:
            return self._record_location()
        if was_unchanged or pending.resumed != was_resumed:
            batches = unprepared(pending.read(pending.requested.merged_with(pending.stored)))
        if pending.stored and pending.is_partly_in:  # This ends the ingest that began it.
            self.decision = decisions.of_source(self._writer, pending.stored.id)
        if pending.stored is None:
            self._load_unknown(batches)
        elif pending.resumed:
            loaded.source, self._taken = pending.stored.id, pending.resumed.records
            loaded.unchanged, self._committed = sources.size(self._sql, loaded.source), self._taken
            self._add_all(batches)
        else:
            batches = self._without_doubtful_edition(pending.stored) or batches
            diff = versions.difference(self._assembly, pending, pending.stored.id, batches)
            if pending.error or diff.is_empty:
                pending.problems += diff.skipped
                self._match_nothing(pending.stored)
            elif not versions.is_another_download(self._sql, pending, diff):
                self._update(pending.stored, diff)
            elif self._detach_old_source(pending.stored):
                return self._record_location()
            else:
                self._load_unknown(unprepared(pending.read(self._options_of_another_download())))
        if pending.error:
            raise pending.error
        if pending.unmatched and not (loaded.source or pending.stored):
            self._begin_source()  # It has no records, but its query must hold for later versions.
        has_records = loaded.new or loaded.updated or loaded.unchanged
        if not (loaded.source and (has_records or pending.unmatched)):
            return None
        self._finish_papers()
        self._warn_dropped()
        self._save_source()
        loaded.problems[:0] = pending.problems
        return loaded

    def _options_of_another_download(self) -> Options:
        """Return the options without what was true of the earlier file alone."""
        requested, held = self._pending.requested, self._pending.options
        only = requested.merged_with(None).only if requested.only else held.only
        if only and set(held.only) - set(only):
            self._warn("", "the earlier file's --only does not hold for this one.")
        return replace(held, venue=requested.venue, year=requested.year, only=only)

    def _without_doubtful_edition(self, stored: sources.SourceRow) -> Iterator[Batch] | None:
        """Read anew without the source's venue and year, if no record ties the file to it."""
        pending, requested = self._pending, self._pending.requested
        held = requested.merged_with(stored)
        options = replace(held, venue=requested.venue, year=requested.year)
        if options == held or pending.has_same_bytes or sources.has_records(self._sql, stored.id):
            return None
        self._warn(
            "",
            "nothing matched --only in the earlier file of this name, so it may be another one. "
            "If its --venue or --year holds for this one, give that again.",
        )
        return unprepared(pending.read(options))

    def _match_nothing(self, stored: sources.SourceRow) -> None:
        """Keep a source's records if `only` leaves none of its file, which may be another one."""
        if not self._pending.unmatched or self._pending.error:
            return
        if size := sources.size(self._sql, stored.id):
            kept = f"The earlier records ({size:,}) are kept, and 'catalog forget {stored.id}'"
            message = f"none of it matches --only any more. {kept} drops them."
            self._pending.problems.append(Problem("warning", "", message))
        else:
            self._loaded.source = stored.id

    def _finish_papers(self) -> None:
        loaded = self._loaded
        loaded.problems += self._intake.finish()
        new = records.load_rows(self._sql, loaded.new[self._finished :])
        loaded.problems += collapse([entry.paper_id for entry in new])
        self._finished = len(loaded.new)
        self._assembly.tagger.end_of_file()

    def _commit_part(self) -> None:
        """Commit what is loaded so far, noting where an ingest that is stopped can go on."""
        pending, source = self._pending, self._loaded.source
        self._finish_papers()
        full_text.merge_gradually(self._writer)
        options = msgspec.json.encode(pending.options).decode()
        sources.update(self._writer, source, format=pending.format, options=options)
        sources.set_partial(
            self._writer, source, part := Partial(source, pending.sha256, self._taken)
        )
        self._assembly = self._commit()
        self._intake, self._committed = Intake(self._assembly), self._taken
        if partial_sources.of_source(self._sql, source) != part:
            pending.error = InputError("another command changed its source meanwhile; try again")
            raise pending.error

    def input_records(self) -> list[RecordRow]:
        """Return the input's records. Call it after `run`."""
        entries = records.rows_of_source(self._sql, self._loaded.source)
        if copy := source_copies.at(self._sql, self._pending.input.location):
            entries += records.rows_of_source(self._sql, copy.source_id)
            return [entry for entry in entries if entry.id <= copy.last_record]
        return entries

    def _record_location(self) -> Loaded:
        """Record that an unchanged input is its source in a new location, or is a copy of it."""
        pending, stored, source = self._pending, self._pending.stored, self._pending.input
        assert stored
        warnings, self._loaded = self._loaded.problems, unchanged_outcome(self._sql, pending)
        self._loaded.problems += warnings
        if source.location and (pending.has_moved or pending.is_new_copy):
            source_copies.delete(self._writer, source.location)
            if pending.has_moved:
                sources.update(self._writer, stored.id, name=source.name, location=source.location)
            else:
                source_copies.add(self._writer, self._copy_at(source.name, source.location))
        return self._loaded

    def _copy_at(self, name: str, location: str) -> Copy:
        """Describe a file with the input's bytes as a copy of its source, as that is now."""
        loaded, last = self._loaded, self._writer.next_id(core.records) - 1
        size = len(loaded.new) + loaded.updated + loaded.unchanged
        return Copy(loaded.source, name, location, self._pending.sha256, size, last)

    def _load_unknown(self, batches: Iterator[Batch]) -> None:
        """Load an input whose location and bytes are both new. It may be a moved, edited source."""
        pending = self._pending
        if (first := next(batches, None)) is None:
            return None
        incoming, wait = first
        prepared = wait() if wait else self._prepare(incoming)
        usable = [each for each in prepared if isinstance(each, Prepared)]
        can_move = pending.input.location and not pending.input.partial
        if not (moved := can_move and versions.moved_from(self._sql, pending, usable)):
            return self._add_all(chain([(incoming, lambda: prepared)], batches))
        options = pending.options
        again = unprepared(pending.read(pending.requested.merged_with(moved)))
        diff = versions.difference(self._assembly, pending, moved.id, again)
        if pending.error or not versions.is_moved_file(diff):
            return self._add_all(unprepared(pending.read(options)))
        self._warn("", f"taken to be {moved.location}, which is gone, moved here and edited.")
        pending.stored = moved
        return self._update(moved, diff)

    def _prepare(self, incoming: Sequence[Incoming]) -> Answer:
        return prepare([record.data for record in incoming], self._assembly.vocabulary)

    def _add_all(self, batches: Iterable[Batch]) -> None:
        for incoming, wait in batches:
            if self._taken - self._committed >= RECORDS_A_PART and self._loaded.source:
                self._commit_part()
            self._add(incoming, wait() if wait else self._prepare(incoming))
            self._taken += len(incoming)

    def _add(self, incoming: Sequence[Incoming], answer: Answer) -> None:
        usable: list[tuple[Incoming, Prepared]] = []
        for record, prepared in zip(incoming, answer, strict=True):
            if isinstance(prepared, str):
                self._pending.problems.append(Problem("skipped", record.place, prepared))
            else:
                usable.append((record, prepared))
        if usable:
            if not self._loaded.source:
                self._begin_source()
            self._loaded.new += self._intake.add(self._loaded.source, usable)

    def _begin_source(self) -> None:
        source = self._pending.input
        self._loaded.source = sources.add(self._writer, name=source.name, location=source.location)
        self.decision = decisions.add(
            self._writer, "source", f"ingest {source.name}", source_id=self._loaded.source
        )

    def _detach_old_source(self, stored: sources.SourceRow) -> bool:
        """Keep the old source without a location. Return whether the input is then unchanged."""
        pending = self._pending
        sources.update(self._writer, stored.id, location=None)
        source_copies.delete(self._writer, pending.input.location)
        self._warn(
            "",
            "most of the earlier file of this name is not in it, so it is taken for another "
            f"download. The earlier records ({sources.size(self._sql, stored.id):,}) are kept, and "
            f"'catalog forget {stored.id}' drops them.",
        )
        pending.find_source(self._sql)
        if not pending.is_unchanged:
            pending.stored = None
        return pending.is_unchanged

    def _update(self, stored: sources.SourceRow, diff: Difference) -> None:
        loaded, source = self._loaded, stored.id
        loaded.source, loaded.updated = source, len(diff.edited)
        self._pending.problems += diff.skipped
        restored = [entry.id for entry, _ in diff.same if entry.retired]
        loaded.new += restored
        loaded.unchanged = len(diff.same) - len(restored)
        places = [*diff.same, *((entry, record.place) for entry, record in diff.edited)]
        moved = ((place, e.id) for e, place in places if e.vanished or e.place != place)
        records.confirm(self._writer, source, moved)
        self._intake.revise({entry.id: record for entry, record in diff.edited})
        for place, was, now in diff.retitled:
            self._warn(
                place,
                f'"{was}" is taken to be retitled "{now}". If that is another paper, run '
                "'catalog undo', and give the two different citation keys or DOIs.",
            )
        self._intake.rematch(restored)
        for batch in in_slices(diff.new):
            self._add(batch, self._prepare(batch))
        self._drop(stored, diff.gone)
        if diff.edited or diff.new or diff.gone or restored or not self._pending.input.partial:
            sources.touch(self._writer, source)

    def _drop(self, stored: sources.SourceRow, gone: list[RecordRow]) -> None:
        """Retire the records that left the file, unless it has errors or a copy still has them."""
        self._loaded.vanished = len(gone)
        if any(problem.severity == "rejected" for problem in self._pending.problems):
            # A typo may be all that hides it.
            self._warn_gone(dict.fromkeys(gone, "kept until the file has no errors"))
            return
        here, sha256 = self._pending.input.location, self._pending.sha256
        known = source_copies.of_source(self._sql, stored.id)
        copies = [copy for copy in known if copy.location != here and copy.sha256 != sha256]
        holders = source_copies.hand_over(self._writer, stored, gone, copies)
        kept = {e: f"kept, since its copy {c.location} has it" for e, c in holders.items()}
        self._warn_gone(kept)
        self._dropped = [entry for entry in gone if entry not in holders]
        self._intake.retire([entry.id for entry in self._dropped])

    def _warn_dropped(self) -> None:
        outcomes = {}
        new = records.load_rows(self._sql, self._loaded.new if self._dropped else ())
        successors = {e.source_key: e.paper_id for e in new if not (e.source_key or "0").isdigit()}
        key_of = keys_of(self._sql, filter(None, successors.values()))
        for entry in records.load_rows(self._sql, (entry.id for entry in self._dropped)):
            if not entry.retired:
                outcomes[entry] = "kept, since you marked its paper."
            elif key := keys.departed_key(self._sql, entry.id):
                outcomes[entry] = f"dropped. 'catalog restore {key}' brings it back."
            else:
                outcomes[entry] = "dropped from this source."
            other = successors.get(entry.source_key)
            owners = anchors.owning_papers(self._sql, [entry.id]) if other else set()
            if other and other not in {entry.paper_id, *owners}:
                outcomes[entry] += (
                    f" Its key in the file now names another paper, {key_of[other]}. If that is a"
                    " correction of it, join the two with 'catalog merge'."
                )
        self._warn_gone(outcomes)

    def _warn_gone(self, outcomes: dict[RecordRow, str]) -> None:
        cleaned = self._assembly.records(entry.id for entry in outcomes)
        gone = "is no longer in the file" + ", or matched by --only" * bool(self._pending.unmatched)
        for entry, outcome in outcomes.items():
            record = cleaned[entry.id]
            what = record.title or (record.abstract or record.id or "")[:60]
            self._warn(f"once {entry.place}", f'"{what}" {gone}: {outcome}')

    def _warn(self, place: str, message: str) -> None:
        self._loaded.problems.append(Problem("warning", place, message))

    def _save_source(self) -> None:
        pending, stored = self._pending, self._pending.stored
        source_copies.delete(self._writer, pending.input.location)
        sources.set_partial(self._writer, self._loaded.source, None)
        sources.update(
            self._writer,
            self._loaded.source,
            format=pending.format,
            sha256=None if pending.input.partial else pending.sha256,
            options=msgspec.json.encode(pending.options).decode(),
            problems=msgspec.json.encode(pending.problems).decode(),
        )
        if stored and (
            pending.has_moved or stored.location == pending.input.location or self._loaded.updated
        ):
            where = {"location": pending.input.location} if pending.input.location else {}
            sources.update(self._writer, self._loaded.source, name=pending.input.name, **where)
        if stored and pending.has_same_bytes:
            self._renew_copies(stored)

    def _renew_copies(self, stored: sources.SourceRow) -> None:
        """Note that all files with the same bytes hold what reading them in another way gave."""
        pending, now = self._pending, sources.numbered(self._sql, stored.id)
        source_copies.renew(self._writer, self._copy_at("", ""))
        for file in (pending.input,) if pending.has_moved else (pending.input, stored):
            if now and file.location and file.location != now.location:
                source_copies.add(self._writer, self._copy_at(file.name, file.location))
