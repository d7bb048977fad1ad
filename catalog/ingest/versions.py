"""Telling a later version of a source from another file. This decides, and writes nothing."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import msgspec

from catalog.identity.blocking import MAX_BLOCK
from catalog.identity.edits import pair_revisions
from catalog.identity.similarity import Similarity, compare_titles
from catalog.ingest import sources
from catalog.ingest.preparing import Batch
from catalog.ingest.reading import Incoming, PendingInput
from catalog.model import Problem, Record, Work
from catalog.papers import matches, records
from catalog.papers.assembly import Assembly
from catalog.papers.drafting import Prepared, normalize
from catalog.papers.records import RecordRow
from catalog.text.records import is_empty

# With no record left word for word, a moved file is believed only if each differs in so few fields:
# a corrected year and venue, say. The same paper from another service differs in more.
_FIELDS_A_CORRECTION = 2
_FIELDS = (*Work.__struct_fields__, "authors")


@dataclass
class Difference:
    """How an input's records differ from those of a source."""

    #: The source's records that the input has word for word, each with its place there.
    same: list[tuple[RecordRow, str]] = field(default_factory=list)
    edited: list[tuple[RecordRow, Incoming]] = field(default_factory=list)
    new: list[Incoming] = field(default_factory=list)
    gone: list[RecordRow] = field(default_factory=list)
    #: The input's placeholder rows.
    skipped: list[Problem] = field(default_factory=list)
    #: The places of edited entries whose title changed by more than a typo, with both titles.
    retitled: list[tuple[str, str, str]] = field(default_factory=list)
    #: The most fields in which an edited record differs.
    widest_edit: int = 0

    @property
    def staying(self) -> int:
        """How many of the records that the source has now are in the input."""
        return sum(not entry.vanished for entry, _ in (*self.same, *self.edited))

    @property
    def is_empty(self) -> bool:
        return not (self.same or self.edited or self.new)


def difference(
    assembly: Assembly, pending: PendingInput, source: int, batches: Iterable[Batch]
) -> Difference:
    """Pair the input's records with the source's: by their text, and then as revisions."""
    diff = Difference()
    waiting = defaultdict(list)
    stored = records.rows_of_source(assembly.sql, source)
    for entry in sorted(stored, key=lambda e: (bool(e.retired), e.vanished, e.id), reverse=True):
        waiting[entry.fingerprint].append(entry)
    changed, cleaned = [], []
    for incoming, _ in batches:
        for record in incoming:
            if waiting.get(record.fingerprint):
                diff.same.append((waiting[record.fingerprint].pop(), record.place))

                continue
            normalized = normalize(msgspec.json.decode(record.data, type=Record))
            if why := is_empty(normalized):
                diff.skipped.append(Problem("skipped", record.place, why))
            else:
                changed.append(record)
                cleaned.append(normalized)
    items = {n for n, record in enumerate(cleaned) if record.carried and record.carried.item}
    item_keys = {changed[n].id for n in items}
    unpaired = (entry for entries in waiting.values() for entry in entries)
    old = sorted(e for e in unpaired if not e.retired or e.source_key in item_keys)
    if pending.input.partial:  # what one page lacks is on another
        ids = {record.id for record in changed if record.id}
        old = [entry for entry in old if entry.source_key in ids]
    before = list(assembly.records(entry.id for entry in old).values()) if changed else []
    if items:  # A library's item keeps its key whatever is changed, and no other gets it.
        by_key = {entry.source_key: o for o, entry in enumerate(old)}
        pairs = {by_key[key]: n for n in sorted(items) if (key := changed[n].id) in by_key}
    else:
        pairs = dict(pair_revisions(before, cleaned)) if before else {}
    if pending.has_same_bytes and len(old) == len(changed) == 1:
        pairs = {0: 0}  # The file is the same, and only the way of reading it differs.
    diff.edited = [(old[o], changed[n]) for o, n in pairs.items()]
    revised = set(pairs.values())
    diff.new = [record for n, record in enumerate(changed) if n not in revised]
    if not pending.input.partial:
        diff.gone = [e for o, e in enumerate(old) if o not in pairs and not e.vanished]
    for o, n in pairs.items():
        was, now = before[o].title, cleaned[n].title
        if was and now and n not in items and compare_titles(was, now) < Similarity.NEAR:
            diff.retitled.append((changed[n].place, was, now))
    widths = (_fields_changed(before[o], cleaned[n]) for o, n in pairs.items())
    diff.widest_edit = max(widths, default=0)
    return diff


def is_another_download(sql: sqlite3.Connection, pending: PendingInput, diff: Difference) -> bool:
    """Return whether the input only shares its source's name: most of the old records would go."""
    if pending.has_same_bytes:
        return False
    staying, had = diff.staying, diff.staying + len(diff.gone)
    if pending.format == "zotero":  # It has one place, where whole collections come and go.
        return bool(diff.gone) and not (diff.same or diff.edited)
    if copy := pending.copy:  # Its source holds only what the original file has lost.
        original = {entry.fingerprint for entry in records.rows_of_source(sql, copy.source_id)}
        staying += sum(record.fingerprint in original for record in diff.new)
        had = max(had, copy.size)
    # A typo may be all that hides a rejected record, so those do not count as gone.
    hidden = sum(problem.severity == "rejected" for problem in pending.problems)
    return bool(diff.gone) and (not staying or 2 * (had - staying - hidden) > had)


def moved_from(
    sql: sqlite3.Connection, pending: PendingInput, first: Sequence[Prepared]
) -> sources.SourceRow | None:
    """Return the source whose file is gone and that has the most of an input's first records."""
    keys = {key for prepared in first for key in prepared.match_keys.keys}
    blocks = matches.records_by_key(sql, keys - matches.oversized_keys(sql, keys, MAX_BLOCK))
    entries = records.load_rows(sql, {record for block in blocks.values() for record in block})
    source_of = {entry.id: entry.source_id for entry in entries if not entry.vanished}
    votes: Counter[int] = Counter()
    for prepared in first:
        similar = (n for key in prepared.match_keys.keys for n in blocks.get(key, ()))
        votes.update(filter(None, {source_of.get(n) for n in similar}))
    for source, count in votes.most_common():
        stored = sources.numbered(sql, source)
        is_candidate = stored and stored.format == pending.format and sources.is_missing(stored)
        # The rest of the input may make up for a start that is mostly new.
        if is_candidate and 3 * count >= min(len(first), sources.size(sql, source)):
            return stored
    return None


def is_moved_file(diff: Difference) -> bool:
    """Return whether an input is a missing source's file, not just one with some of its papers."""
    had = diff.staying + len(diff.gone)
    if 2 * len(diff.gone) > had or not diff.staying:
        return False
    if not diff.same and diff.widest_edit > _FIELDS_A_CORRECTION:
        return False
    has_only_grown = not diff.gone and 2 * len(diff.same) > had
    return has_only_grown or len(diff.new) <= diff.staying


def _fields_changed(before: Record, after: Record) -> int:
    return sum(getattr(before, name) != getattr(after, name) for name in _FIELDS)
