"""`--only`: keeping the records of an input that match a query.

A sieve drops most, here at a glance and then in the workers with their text cleaned. The rest are
made into papers in a catalog in memory, where the query runs as any search does, so that it means
the same in both.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from catalog.db import creating
from catalog.db.tables import core
from catalog.db.writer import Writer
from catalog.errors import UsageError
from catalog.model import Record
from catalog.papers.assembly import Assembly
from catalog.papers.drafting import BATCH, Draft, Prepare, Prepared
from catalog.search.compiled_query import CompiledQuery
from catalog.search.query import parsing, tree
from catalog.search.query.expanding import Expander
from catalog.search.query.tree import Filter, Near, Node, Text
from catalog.search.sieve import Texts, sieve_of
from catalog.workers.tasks import Pool, in_order

#: What a paper has only once it is in a catalog.
_NOT_OF_RECORDS = ("note", "text", "status", "mytag", "source", "added", "new", "key")


class _AnySpelling:
    """A lexicon that allows every spelling, and has no acronyms: those depend on a catalog."""

    def meanings(self, short: str) -> list[tuple[str, str, int]]:
        return []

    def long_forms(self, first: str, second: str) -> list[tuple[str, str, int]]:
        return []

    def is_acronym(self, short: str) -> bool:
        return False

    def has_phrase(self, phrase: list[str]) -> bool:
        return True

    def is_written(self, word: str, *, prefix: bool = False) -> bool:
        return True


def parse(query: str) -> Node:
    """Return a query's tree with its other spellings. Raise if a record cannot answer it."""
    node = parsing.read(parsing.storable(query)).node
    for leaf in _all_leaves(node):
        field = tree.field_of(leaf) if isinstance(leaf, Text | Near) else leaf.field
        asked = leaf.value if isinstance(leaf, Filter) and field == "has" else field
        if asked in _NOT_OF_RECORDS:
            raise UsageError(
                f"--only cannot ask about '{asked}', which only a catalog's papers have."
            )
    return Expander(_AnySpelling()).expand(node)


class Sift(msgspec.Struct, array_like=True):
    """The task of drafting, by their places in a batch, the records that may match some queries."""

    queries: list[str]
    vocabularies: list[str]
    batch: list[Record]

    def run(self) -> dict[int, Draft]:
        sieve = sieve_of(tree.any_of(list(map(parse, self.queries))), lambda venue, record: True)
        kept = {n: record for n, record in enumerate(self.batch) if sieve(Texts(record))}
        return _drafts(kept, self.vocabularies)


def _drafts(records: Mapping[int, Record], vocabularies: list[str]) -> dict[int, Draft]:
    if not records:
        return {}
    data = [msgspec.json.encode(record).decode() for record in records.values()]
    answer = zip(records, Prepare(vocabularies, data).run(), strict=True)
    return {n: each.draft for n, each in answer if isinstance(each, Prepared)}


class Selection:
    """Chooses the records that match any of some queries."""

    def __init__(self, queries: Sequence[str], vocabularies: list[str], pool: Pool) -> None:
        self._node = tree.any_of(list(map(parse, queries)))
        self._queries, self._vocabularies, self._pool = list(queries), vocabularies, pool
        self._sieve = sieve_of(self._node, self._may_have_venue)
        self._venues: dict[tuple[object, ...], bool] = {}
        self._writer = Writer(creating.pristine(), Path(":memory:"))
        with self._writer.transaction():
            self._writer.insert(core.vocabularies, ("name", "content"), enumerate(vocabularies))
        #: How many records it has been given, and how many of them matched.
        self.seen = self.matched = 0

    def of(self, records: Iterable[Record]) -> Iterator[Record]:
        candidates = filter(self._passes, records)
        batches = iter(lambda: list(islice(candidates, BATCH)), [])
        for batch, wait in in_order(self._pool, ((b, self._task(b)) for b in batches)):
            found = sorted(n for group in self._groups(batch, wait()) for n in self._find(group))
            self.matched += len(found)
            yield from (batch[n] for n in found)

    def _passes(self, record: Record) -> bool:
        self.seen += 1
        return self._sieve(Texts(record, cleans=False))

    def _task(self, batch: Sequence[Record]) -> Sift:
        short = [replace(record, full_text=record.full_text[:1]) for record in batch]
        return Sift(self._queries, self._vocabularies, short)

    def _groups(self, batch: list[Record], drafts: dict[int, Draft]) -> Iterable[dict[int, Draft]]:
        """Part the drafts by venue if need be: what `venue:` means depends on the others there."""
        has_venue = any(
            isinstance(f, Filter) and f.field == "venue" for f in _all_leaves(self._node)
        )
        groups: dict[object, dict[int, Draft]] = defaultdict(dict)
        for n, draft in drafts.items():
            groups[has_venue and (batch[n].venue, batch[n].container)][n] = draft
        return groups.values()

    def _find(self, drafts: dict[int, Draft], node: Node | None = None) -> list[int]:
        """Return the numbers of the drafts that match, by default the whole query."""
        numbers = list(drafts)
        with self._writer.transaction(keep=False):
            Assembly(self._writer).create([(n + 1, draft) for n, draft in drafts.items()])
            self._writer.flush()
            found = CompiledQuery(self._writer.sql, node or self._node).unordered()
        return [numbers[paper - 1] for paper in found]

    def _may_have_venue(self, venue: Filter, record: Record) -> bool:
        """Ask once for each spelling whether a paper that it accepted would match."""
        if record.appearances:
            return True
        if (key := (venue, record.venue, record.container, record.markup)) not in self._venues:
            probe = Record(
                title="Probe", venue=record.venue, container=record.container, markup=record.markup
            )
            node = tree.And((venue, Filter("decision", "any")))
            self._venues[key] = bool(self._find(_drafts({0: probe}, self._vocabularies), node))
        return self._venues[key]


def _all_leaves(node: Node) -> list[Text | Near | Filter | tree.Range]:
    return [*tree.leaves(node), *tree.leaves(node, wanted=False)]
