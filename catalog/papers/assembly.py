"""Making papers from their records and marks, inside the caller's transaction."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from catalog.db import user_rows
from catalog.db.tables.history import paper_citation_keys
from catalog.db.writer import Writer
from catalog.identity.merging import merge
from catalog.model import Record
from catalog.papers import anchors, keys, marks, paper_rows, records, user_values
from catalog.papers.drafting import (
    BATCH,
    Draft,
    Edition,
    Redraft,
    apply_corrections,
    drafts,
    normalize,
)
from catalog.papers.keys import Key
from catalog.tags.lookup import vocabulary_texts
from catalog.tags.tagger import Tagger
from catalog.tags.vocabulary import Vocabulary, load_vocabulary
from catalog.workers.tasks import Pool, in_order

_T = TypeVar("_T")

# Both limits bound memory, at about 5 kB a record.
_AT_ONCE = 1000
_RECORDS_REMEMBERED = 10_000


def in_slices(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))


class Assembly:
    """Builds papers from their records.

    It caches what it reads, so make a new one after a rollback or another connection's write.
    """

    def __init__(self, writer: Writer, *, defers_titles: bool = False) -> None:
        self.writer = writer
        self.sql = writer.sql
        #: Whether its owner calls `assign_titles`, once for many changes, before the commit.
        self.defers_titles = defers_titles
        #: The editions whose untitled abstracts and titles are yet to be matched.
        self.editions: set[Edition] = set()
        self._normalized: dict[int, Record] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return load_vocabulary(vocabulary_texts(self.sql))

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self.writer)

    def records(self, ids: Iterable[int]) -> dict[int, Record]:
        """Return the normalized records that exist among `ids`."""
        wanted, known = set(ids), self._normalized
        if len(known) > _RECORDS_REMEMBERED:
            known.clear()
        if missing := wanted - known.keys():
            known.update((n, normalize(r)) for n, r in records.load(self.sql, missing).items())
        return {record: known[record] for record in sorted(wanted) if record in known}

    def forget_records(self, ids: Iterable[int]) -> None:
        for record in ids:
            self._normalized.pop(record, None)

    def merged(self, paper_ids: Iterable[int]) -> dict[int, Record]:
        """Return the merged record of each of these papers."""
        rows = records.rows_of_papers(self.sql, paper_ids)
        normalized = self.records(row.id for row in rows)
        groups = defaultdict(list)
        for row in rows:
            groups[row.paper_id or 0].append(normalized[row.id])
        return {paper: merge(group).record for paper, group in groups.items()}

    def create(self, unmatched: Sequence[tuple[int, Draft]]) -> None:
        """Make a new paper of each record, given as its id and its draft."""
        writer = self.writer
        ids = paper_rows.reserve_ids(writer, len(unmatched))
        names = keys.free_keys(self.sql, [(draft.key, record) for record, draft in unmatched])
        papers = [(p, key, *each) for p, key, each in zip(ids, names, unmatched, strict=True)]
        paper_rows.insert(writer, [(paper, key, draft.rows) for paper, key, _, draft in papers])
        keys.add(writer, [Key(key, p, n, not draft.titled) for p, key, n, draft in papers])
        records.assign(writer, [(paper, record) for paper, _, record, _ in papers])
        paper_of = {record: paper for paper, _, record, _ in papers}
        anchors.move(writer, paper_of, [paper_citation_keys])
        self.tagger.write(writer, [(p, draft.year, draft.analysis) for p, _, _, draft in papers])

    def rebuild(self, paper_ids: Iterable[int]) -> None:
        """Derive papers again from their records, and apply their marks."""
        ids = sorted(paper_ids)
        for batch in in_slices(ids):
            self._rebuild(self.drafts(self.merged(batch)))
        self._restore_own_data(ids)

    def rebuild_in(self, pool: Pool, paper_ids: Sequence[int]) -> Iterator[int]:
        """Rebuild many papers, which the pool drafts. Yield how many are done, as it goes on."""
        done, starts = 0, range(0, len(paper_ids), BATCH)
        work = (self._redrafting(paper_ids[start : start + BATCH]) for start in starts)
        for ids, wait in in_order(pool, work):
            yield done
            self._rebuild(dict(zip(ids, wait(), strict=True)))
            self._restore_own_data(ids)
            done += len(ids)

    def _redrafting(self, paper_ids: Sequence[int]) -> tuple[list[int], Redraft]:
        stored = records.data_by_paper(self.sql, paper_ids)
        ids, values = sorted(stored), marks.field_values(self.sql, stored)
        return ids, Redraft(vocabulary_texts(self.sql), [(stored[p], values[p]) for p in ids])

    def _restore_own_data(self, ids: list[int]) -> None:
        user_rows.put_back(self.writer, "papers", ids)
        user_values.attach(self.writer, ids)

    def drafts(self, merged: Mapping[int, Record]) -> dict[int, Draft]:
        """Draft papers from their merged records and the values that a person gave."""
        ids, values = sorted(merged), marks.field_values(self.sql, merged)
        edited = [apply_corrections(merged[paper], values[paper]) for paper in ids]
        drafted = drafts(edited, self.vocabulary, (values[paper] for paper in ids))
        return dict(zip(ids, drafted, strict=True))

    def _rebuild(self, drafted: dict[int, Draft]) -> None:
        writer, ids = self.writer, sorted(drafted)
        paper_keys, values = keys.keys_by_paper(self.sql, ids), marks.field_values(self.sql, ids)
        key = {p: self._choose_key(p, drafted[p], paper_keys[p], values[p].get("key")) for p in ids}
        paper_rows.rewrite(writer, [(p, key[p], drafted[p].rows) for p in ids])
        self.tagger.write(writer, [(p, drafted[p].year, drafted[p].analysis) for p in ids])
        marks.apply_marks(writer, ids)

    def _choose_key(
        self, paper: int, draft: Draft, paper_keys: list[Key], chosen: str | None
    ) -> str:
        """Return the key that a person chose, else the oldest that fits, else a new one."""
        if chosen and any(chosen == key.key for key in paper_keys):
            return chosen
        active = [key for key in paper_keys if not key.retired]
        fitting = [key for key in active if key.provisional != draft.titled]
        if fitting or (active and not draft.titled):
            return (fitting or active)[0].key
        # A key that an undo retired serves again if the paper has no other, or would get the same.
        earlier = [key for key in paper_keys if key.provisional != draft.titled and not active]
        earlier += [k for k in paper_keys if draft.key in (k.key, k.retired and k.key[:-1])]
        if earlier:
            keys.revive(self.writer, earlier[0].key)
            return earlier[0].key
        anchor = anchors.lead_records(self.sql, [paper])[paper]
        (key,) = keys.free_keys(self.sql, [(draft.key, anchor or 0)])
        keys.add(self.writer, [Key(key, paper, anchor, not draft.titled)])
        return key
