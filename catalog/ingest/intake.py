"""Adding, revising and retiring records, and regrouping the papers that this affects."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from catalog.db.tables import core
from catalog.identity.blocking import MAX_BLOCK
from catalog.ingest import carried_decisions, carried_marks, followed_marks, followed_values
from catalog.ingest.reading import Incoming, exported_key
from catalog.ingest.record_matching import find_exports, find_matches
from catalog.model import Carried, Problem
from catalog.papers import attachments, keys, marks, matches, paper_rows, records
from catalog.papers.assembly import Assembly, in_slices
from catalog.papers.drafting import Edition, Prepared, match_keys_of
from catalog.papers.grouping import JOINING, regroup
from catalog.papers.matches import Match

_FOUND_BY_COMPARING = (*JOINING, "suggested", "version", "doubtful", "cites")


class Intake:
    """One change to the records. Papers are whole again only after `finish`."""

    def __init__(self, assembly: Assembly) -> None:
        self._assembly = assembly
        self._writer = assembly.writer
        self._sql = assembly.sql
        self._to_regroup: set[int] = set()
        self._to_link: set[int] = set()
        self._editions: set[Edition] = set()
        #: The records that bring marks along, or that this catalog exported.
        self._exported: set[int] = set()
        #: The notes that revised records brought from their source before they were revised.
        self._earlier_notes: set[int] = set()

    def add(self, source: int, new: Sequence[tuple[Incoming, Prepared]]) -> list[int]:
        """Store new records, and make a paper of each that matches no other. Return their ids.

        A record that a forgotten source had, word for word, is that record again.
        """
        known: dict[int, list[int]] = {}
        for entry in records.sourceless_rows(self._sql, (record.fingerprint for record, _ in new)):
            known.setdefault(entry.fingerprint, []).append(entry.id)
        returning, fresh = {}, []
        for record, prepared in new:
            if known.get(record.fingerprint):
                returning[known[record.fingerprint].pop(0)] = record
            else:
                fresh.append((record, prepared))
        if returning:
            records.confirm(self._writer, source, ((r.place, n) for n, r in returning.items()))
            self._store_keys_and_exports(returning)
            self.rematch(list(returning))
        return [*returning, *self._insert(source, fresh)]

    def revise(self, revised: Mapping[int, Incoming]) -> None:
        """Replace what records say. They keep their ids, and so their keys and marks."""
        for batch in in_slices(sorted(revised)):
            self._earlier_notes |= followed_marks.brought_notes(self._sql, batch)
            self.unmatch(batch)
            for n in batch:
                new = revised[n]
                records.revise(self._writer, n, new.id, new.place, new.fingerprint, new.data)
                if new.full_text:
                    records.set_pages(self._writer, n, new.full_text)
            self._store_keys_and_exports({n: revised[n] for n in batch})
        self.rematch(sorted(revised))

    def unmatch(self, ids: Sequence[int]) -> None:
        """Drop these records' match keys, references, PDFs and matches, before they change.

        A retired record stays tied to one that it matched, so that its keys and marks do too.
        """
        cleaned = self._assembly.records(ids)
        self._assembly.forget_records(ids)
        old_keys = (
            (key, n) for n, record in cleaned.items() for key in match_keys_of(record).stored_keys
        )
        matches.drop_keys(self._writer, old_keys)
        matches.drop_references(self._writer, ids)
        attachments.drop(self._writer, ids)
        found = matches.for_records(self._sql, ids, _FOUND_BY_COMPARING)
        # Another record is still an export of this one's paper, whatever this one says now.
        found = [m for m in found if m.relation != "export" or m.record_id in cleaned]
        self._drop_matches(found)
        self._editions.update(paper_rows.editions(self._sql, ids))

    def rematch(self, ids: Sequence[int]) -> None:
        """Compare stored records afresh, since they have changed or have been away."""
        for batch in in_slices(ids):
            earlier = matches.for_records(self._sql, batch, ("same",))
            self._drop_matches(earlier)
            cleaned = self._assembly.records(batch)
            paths = {n: [pdf.path for pdf in record.attachments] for n, record in cleaned.items()}
            attachments.add(self._writer, paths)
            new = {n: match_keys_of(record) for n, record in cleaned.items()}
            self._queue(find_matches(self._assembly, new, [match[:2] for match in earlier]))
        self._to_regroup.update(ids)

    def recognise_exports(self, ids: Sequence[int]) -> None:
        for batch in in_slices(ids):
            names = {n: exported_key(record) for n, record in self._assembly.records(batch).items()}
            self._queue(find_exports(self._assembly, {n: key for n, key in names.items() if key}))

    def retire(self, ids: Sequence[int]) -> None:
        """Take records out of their papers. A paper that a person marked will keep its last."""
        self._editions.update(paper_rows.editions(self._sql, ids))
        records.retire(self._writer, ids)
        self._to_regroup.update(ids)
        papers = {entry.paper_id for entry in records.load_rows(self._sql, ids) if entry.paper_id}
        entries = records.rows_of_papers(self._sql, papers)
        sizes = Counter(entry.paper_id for entry in entries)
        # Each of a great many copies is tied to a few others only, and those may be the ones gone.
        self.rematch([e.id for e in entries if sizes[e.paper_id] > MAX_BLOCK and not e.retired])

    def queue_regroup(self, ids: Iterable[int]) -> None:
        """Have `finish` regroup these records and rebuild their papers."""
        self._to_regroup.update(ids)

    def finish(self) -> list[Problem]:
        """Regroup and link the affected papers. Return where an export disagreed with the marks."""
        carried = records.carried_by(self._sql, self._exported)
        self._queue(ties := carried_decisions.tie(self._assembly, carried))
        joined = carried_decisions.papers_to_join(self._assembly, ties)
        regroup(self._assembly, self._to_regroup, self._editions)
        conflicts = carried_decisions.settle(self._assembly, carried, ties)
        conflicts += carried_decisions.report_merges(self._assembly, joined)
        matches.link_papers(self._writer, self._to_link)
        conflicts += self._follow(carried)
        followed = {n for n, own in carried.items() if own.origin == "library"}
        others = sorted(self._exported.difference(followed))
        conflicts += carried_marks.import_marks(self._assembly, others)
        if self._to_link or self._exported:
            marks.apply_link_marks(self._writer)
        return conflicts

    def catch_up(self, ids: Iterable[int]) -> None:
        """Give returning papers the marks that their records brought while they were away."""
        self._follow(records.carried_by(self._sql, ids))

    def _follow(self, carried: Mapping[int, Carried]) -> list[Problem]:
        followed = {n: own for n, own in carried.items() if own.origin != "export"}
        conflicts = followed_marks.follow(self._writer, followed, self._earlier_notes)
        of_catalog = {n: own for n, own in followed.items() if own.origin != "library"}
        return conflicts + followed_values.follow(self._assembly, of_catalog)

    def _insert(self, source: int, new: Sequence[tuple[Incoming, Prepared]]) -> Iterable[int]:
        numbered = dict(enumerate(new, self._writer.next_id(core.records)))
        records.insert(
            self._writer,
            [(n, source, r.id, r.place, r.fingerprint, r.data) for n, (r, _) in numbered.items()],
        )
        for n, (record, _) in numbered.items():
            if record.full_text:
                records.set_pages(self._writer, n, record.full_text)
        attachments.add(
            self._writer, {n: record.attachments for n, (record, _) in numbered.items()}
        )
        self._store_keys_and_exports({n: record for n, (record, _) in numbered.items()})
        match_keys = {n: prepared.match_keys for n, (_, prepared) in numbered.items()}
        self._queue(find_matches(self._assembly, match_keys))
        self._to_regroup.update(n for n, (record, _) in numbered.items() if record.is_part)
        alone = [(n, p.draft) for n, (_, p) in numbered.items() if n not in self._to_regroup]
        self._assembly.create(alone)
        appearances = (each for _, draft in alone for each in draft.rows.appearances)
        self._editions.update((venue, year) for venue, year, _ in appearances if venue and year)
        return numbered

    def _queue(self, found: list[Match]) -> None:
        """Note the records of these matches, for `finish` to regroup or to link."""
        for match in found:
            (self._to_regroup if match.relation in JOINING else self._to_link).add(match.record_id)

    def _drop_matches(self, found: Sequence[Match]) -> None:
        ends = {end for match in found if match.relation in JOINING for end in match[:2]}
        retired = {entry.id for entry in records.load_rows(self._sql, ends) if entry.retired}
        dropped = (m for m in found if m.relation not in JOINING or retired.isdisjoint(m[:2]))
        matches.drop(self._writer, dropped)
        self._to_regroup.update(ends)

    def _store_keys_and_exports(self, new: Mapping[int, Incoming]) -> None:
        names = {n: record.exported_key for n, record in new.items() if record.exported_key}
        found = find_exports(self._assembly, names)
        self._queue(found)
        self._exported.update(match.record_id for match in found if match.relation == "export")
        self._exported.update(n for n, record in new.items() if record.has_marks)
        cited_as = {n: record.citation_key for n, record in new.items() if record.citation_key}
        keys.add_citation_keys(self._writer, cited_as)
