"""The first stage of an ingest: telling whether an input is new, and reading it in batches."""

import dataclasses
import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self

import msgspec
from msgspec.structs import replace

from catalog.db.database import Database
from catalog.errors import InputError, NotPaperDataError
from catalog.ingest import source_copies, sources
from catalog.model import Problem, Record
from catalog.papers import attachments, partial_sources
from catalog.papers.drafting import BATCH
from catalog.papers.partial_sources import Partial
from catalog.readers import dispatch, registry
from catalog.readers.inputs import Input
from catalog.readers.plausibility import Plausibility
from catalog.text.venues import venue_and_year
from catalog.workers.tasks import Pool

if TYPE_CHECKING:
    from catalog.ingest.selection import Selection

#: A longer input is judged by its first records, before any part of it is committed.
_JUDGED_RECORDS = 50_000


class Incoming(NamedTuple):
    """A record in the form in which it is stored."""

    data: str
    fingerprint: int
    id: str | None
    place: str
    citation_key: str | None
    #: The key that it would have if a catalog had exported it.
    exported_key: str | None
    #: Whether it brings marks along.
    has_marks: bool
    #: Whether its source says that it belongs to another record's paper.
    is_part: bool
    full_text: list[str]
    attachments: list[str]

    @classmethod
    def of(cls, record: Record) -> Self:
        data = msgspec.json.encode(replace(record, place="", full_text=[]))
        digest = hashlib.sha1(data, usedforsecurity=False)
        if record.full_text:
            digest.update(msgspec.json.encode(record.full_text))
        return cls(
            data.decode(),
            int.from_bytes(digest.digest()[:8], signed=True),
            record.id,
            record.place,
            record.citation_key,
            exported_key(record),
            record.carried is not None,
            bool(record.carried and record.carried.origin == "part"),
            record.full_text,
            [each.path for each in record.attachments],
        )


class Options(msgspec.Struct, frozen=True, omit_defaults=True):
    """The options that a source is read with. One that a later ingest leaves out still holds."""

    venue: str | None = None
    year: int | None = None
    format: str | None = None
    columns: Mapping[str, str] | None = None
    attachments: bool | None = None
    #: The queries of which a record must match one. Each ingest adds to them.
    only: tuple[str, ...] = ()

    def merged_with(self, stored: sources.SourceRow | None) -> "Options":
        """Return these options, with the unset ones filled in from those stored with a source."""
        earlier = msgspec.json.decode((stored and stored.options) or "{}")
        queries = [*earlier.get("only", ()), *self.only]
        is_whole = "" in queries or (stored and "only" not in earlier)
        only = {"only": [] if is_whole else list(dict.fromkeys(queries))}
        return msgspec.convert(earlier | msgspec.to_builtins(self) | only, Options)


@dataclass(eq=False)
class PendingInput:
    """An input that is being ingested, with what is known of it so far."""

    input: Input
    db: Database
    #: The options that were given, and those that it is read with, which its source may add to.
    requested: Options
    #: Makes the selection for some queries.
    select: Callable[[Sequence[str]], "Selection"]
    #: Whether to read it though it is unchanged, and to load it though it looks misread.
    force: bool = False
    options: Options = field(default_factory=Options)
    sha256: str = ""
    format: str = ""
    #: The source that it is, if the catalog has one.
    stored: sources.SourceRow | None = None
    #: The copy of a source that was last seen at its location, if any.
    copy: source_copies.Copy | None = None
    #: Whether an earlier ingest of its source stopped partway.
    is_partly_in: bool = False
    #: If that was of this very file, how far it came.
    resumed: Partial | None = None
    problems: list[Problem] = field(default_factory=list)
    #: How many of its records no query of `only` matched.
    unmatched: int = 0
    #: Why none of it can be loaded.
    error: InputError | None = None
    #: Is told now and then how many records have been read.
    on_progress: Callable[[int], None] = lambda count: None
    has_records: bool = False
    read_to_end: bool = False
    #: The input in memory, between taking its checksum and reading it.
    _held: Input | None = None
    #: Whether its source names files, whose paths may have changed with its own.
    _has_attachments: bool = False

    def find_source(self, sql: sqlite3.Connection) -> None:
        """Find its source: the one at its location, else one that has or had the same bytes."""
        self.stored = sources.at(sql, self.input.location)
        self.copy = source_copies.at(sql, self.input.location)
        if self.stored is None and not self.input.partial:
            self.stored = sources.with_bytes(sql, self.sha256)
        if self.stored is None and self.copy and self._is_the_known_copy:
            self.stored = sources.numbered(sql, self.copy.source_id)
        self.resumed = self.stored and partial_sources.of_source(sql, self.stored.id)
        self.is_partly_in = bool(self.resumed)
        if self.resumed and not (self.resumed.sha256 == self.sha256 and self._has_same_options):
            self.resumed = None
        if self.stored and self.has_moved:
            self._has_attachments = attachments.has_any(sql, self.stored.id)

    def read(self, options: Options) -> Iterator[list[Incoming]]:
        """Yield its records, but no `resumed` ones, leaving faults in `error` and `problems`."""
        self.options, self.problems, self.error = options, [], None
        try:
            yield from self._batches()
        except InputError as error:
            self.error = error
            if self.stored and self.has_same_bytes:
                kept = f"what was read from it before is kept; 'catalog forget {self.stored.id}'"
                self.problems.append(Problem("warning", "", f"{kept} drops that"))

    def open(self, pool: Pool, *, among_many: bool) -> None:
        """Find its source. If it is a PDF that has to be read, have the pool start on that."""
        db = self.db
        try:
            if self.input.path and db.path.exists() and self.input.path.samefile(db.path):
                raise NotPaperDataError("the catalog that is being added to")
            held = self.input.buffered()
            self.sha256 = _checksum(held)
            if db.revision():
                with db.snapshot() as sql:
                    self.find_source(sql)
            if self.stored and self.is_partly_in and self.ignores_only:
                self.resumed = None
                raise InputError(
                    "it is partly in without --only. To load only the matches, first run "
                    f"'catalog forget {self.stored.id}'. To load the rest, leave out --only"
                )
            if not self.is_unchanged:
                self._held = _started(held, pool, among_many) if self.is_named_pdf else held
        except InputError as error:
            self.error = error

    def first_reading(self) -> Iterator[list[Incoming]]:
        """Yield its records, unless `open` found it unchanged or unreadable."""
        if self._held:
            yield from self.read(self.requested.merged_with(self.stored))

    @property
    def ignores_only(self) -> bool:
        """Whether `only` was asked for, but its source has been loaded whole."""
        return any(self.requested.only) and not self.requested.merged_with(self.stored).only

    @property
    def earlier_queries(self) -> list[str]:
        """The queries that its source adds to the `only` that was asked for."""
        queries = self.options.only or self.requested.merged_with(self.stored).only
        return [query for query in queries if query not in self.requested.only]

    @property
    def is_named_pdf(self) -> bool:
        return self.input.name.lower().endswith(".pdf")

    @property
    def has_same_bytes(self) -> bool:
        """Whether it is the very file that its source was read from."""
        return self.stored is not None and self.stored.sha256 == self.sha256

    @property
    def is_unchanged(self) -> bool:
        stored = self.stored
        if stored is None or self.input.partial or (self.force and self.has_same_bytes):
            return False
        return self._is_the_known_copy or (
            stored.sha256 == self.sha256
            and self._has_same_options
            and self._edition_in(self.input.name) in ((None, None), self._edition_in(stored.name))
            and not (self.has_moved and (stored.format == "pdf" or self._has_attachments))
        )

    @property
    def has_moved(self) -> bool:
        """Whether this is not a copy of its source, but the same file in a new place."""
        stored, here = self.stored, self.input.location
        if not stored or not here or stored.location == here:
            return False
        if self._is_the_known_copy and stored.sha256 != self.sha256:
            return False
        return stored.location is None or sources.is_missing(stored)

    @property
    def is_new_copy(self) -> bool:
        stored, here = self.stored, self.input.location
        is_known = self.copy and self.copy.sha256 == self.sha256
        return bool(stored and here and stored.location != here and not is_known)

    def _batches(self) -> Iterator[list[Incoming]]:
        options = self.options
        source = self._held or self.input.buffered()
        self._held = None
        self.format = options.format or dispatch.detect(source)
        if (self.force or options.format) and not source.in_folder:
            source = source.as_trusted()
        if options.attachments is False:
            source = source.without_attachments()
        records = self._records(source)
        selection = self.select(options.only) if options.only else None
        wanted = selection.of(records) if selection else records
        batch = []
        for record in islice(wanted, self.resumed.records if self.resumed else 0, None):
            batch.append(Incoming.of(record))
            if len(batch) == BATCH:
                yield batch
                batch = []
        self.unmatched = selection.seen - selection.matched if selection else 0
        self.read_to_end = True
        if batch:
            yield batch

    def _records(self, source: Input) -> Iterator[Record]:
        plausibility = Plausibility(self.format)
        for count, item in enumerate(self._items(source), 1):
            if isinstance(item, Problem):
                self.problems.append(item)
                continue
            if count % BATCH == 0:
                self.on_progress(count)
            if count <= _JUDGED_RECORDS:
                plausibility.add(item)
            if count == _JUDGED_RECORDS:
                self.problems[:0] = plausibility.verdict(force=self.force)
                plausibility = Plausibility(self.format)
            yield _overridden(item, self.options)
        self.problems[:0] = plausibility.verdict(force=self.force)

    def _items(self, source: Input) -> Iterator[Record | Problem]:
        if self.format == "catalog" and source.database:
            from catalog.ingest import other_catalog

            return other_catalog.read(source.database.path, self.db)
        return dispatch.read(source, self.format, self.options.columns or {})

    @property
    def _has_same_options(self) -> bool:
        return self.requested.merged_with(self.stored) == Options().merged_with(self.stored)

    @property
    def _is_the_known_copy(self) -> bool:
        return bool(self.copy and self.copy.sha256 == self.sha256) and self.requested == Options()

    def _edition_in(self, name: str) -> tuple[str | None, int | None]:
        """Return the venue and year in a file's name, if the source's format takes them from it."""
        format = self.stored and self.stored.format
        if format not in registry.FORMATS or not registry.venue_in_name(format or ""):
            return None, None
        return venue_and_year(name)


def exported_key(record: Record) -> str | None:
    """Return the paper key that a record names, supposing that a catalog exported it."""
    return (record.carried and record.carried.key) or record.citation_key or record.id


def _checksum(input: Input) -> str:
    """Return a file's checksum, with the values that a Parquet file takes from its folders."""
    digest = input.sha256()
    if "=" in (input.location or "") and input.start(4) == b"PAR1":
        from catalog.readers.tables.parquet import partition

        if values := partition(input):
            return hashlib.sha256(msgspec.json.encode([digest, values])).hexdigest()
    return digest


def _started(input: Input, pool: Pool, among_many: bool) -> Input:
    """Return the input with a worker reading it, if it is the PDF that its name says."""
    if not input.start(5).startswith(b"%PDF-"):
        return input
    from catalog.readers.pdf.document import ReadPdf

    return dataclasses.replace(input, started=pool.submit(ReadPdf.of(input), is_large=among_many))


def _overridden(record: Record, options: Options) -> Record:
    if options.venue and options.venue != record.venue:
        was = {"venue in the file": record.venue} if record.venue else {}
        record = replace(record, venue=options.venue, extra=record.extra | was)
    if options.year and options.year != record.year:
        original = record.date or record.year
        extra = record.extra | ({"year in the file": original} if original else {})
        record = replace(record, year=options.year, date=None, extra=extra)
    return record
