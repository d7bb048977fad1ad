"""Storing what was derived from papers as rows of `tags`, `paper_tags` and `acronyms`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from catalog.db.writer import Writer
from catalog.tags import tag_rows
from catalog.tags.attribution import Introduced, Use, attribute
from catalog.tags.folding import fold_tag
from catalog.tags.found import Analysis, FoundTag

# A tag has this strength when a paper only uses a name that another paper introduced.
_ATTRIBUTED_STRENGTH = 30
# The ids of this many tags take about 50 MB.
_MOST_REMEMBERED = 200_000


class Tagger:
    """Writes tags through a run of transactions, remembering the ids that it has seen.

    A paper also gets the datasets, models and methods that other papers introduce: those in the
    catalog, and those that arrive later in the same file.
    """

    def __init__(self, writer: Writer) -> None:
        tag_rows.fill_in_folded(writer)
        self._successors = tag_rows.aliases(writer.sql)
        self._ids: dict[tuple[str, str], int] = {}
        #: The uses of each name that no paper is known to have introduced.
        self._unexplained: dict[str, list[Use]] = defaultdict(list)
        #: What each paper's latest text leaves unexplained, since a run may rewrite a paper.
        self._latest: dict[int, list[str]] = {}
        #: While refreshing, how often each tag is spelled in each way.
        self._spellings: Counter[tuple[int, str]] | None = None

    def write(self, writer: Writer, papers: Sequence[tuple[int, int | None, Analysis]]) -> None:
        """Tag papers, each given with its id and year, that have no derived rows."""
        found = [(paper, tag) for paper, _, analysis in papers for tag in analysis.tags]
        acronyms = [(paper, *pair) for paper, _, analysis in papers for pair in analysis.acronyms]
        tag_rows.insert(writer, self._rows(writer, found), acronyms)
        uses = []
        for paper, year, analysis in papers:
            self._latest.pop(paper, None)
            if analysis.unexplained:
                self._latest[paper] = analysis.unexplained
                uses += [Use(paper, year, name) for name in analysis.unexplained]
        if self._spellings is None:
            for name in {tag.name for _, tag in found if tag.kind == "introduces"}:
                uses += self._unexplained.pop(name, ())
            uses = self._tag_attributed(writer, uses)
        for use in uses:
            self._unexplained[use.name].append(use)

    def end_of_file(self) -> None:
        """Forget what only this run knows, so that an interrupted one can end the same way."""
        self._unexplained.clear()
        self._latest.clear()
        if len(self._ids) > _MOST_REMEMBERED:
            self._ids.clear()

    def prepare_refresh(self, writer: Writer) -> None:
        """Put off whatever would depend on the order in which every paper is now written."""
        tag_rows.fill_in_folded(writer, renamed_too=True)
        self._successors = tag_rows.aliases(writer.sql)
        self._ids.clear()
        self._unexplained.clear()
        self._spellings = Counter()

    def finish_refresh(self, writer: Writer) -> None:
        self._tag_attributed(writer, [use for uses in self._unexplained.values() for use in uses])
        ranked = sorted((self._spellings or {}).items(), key=lambda item: (item[1], item[0]))
        tag_rows.respell(writer, {tag: name for (tag, name), _ in ranked})
        tag_rows.drop_unused(writer)
        self._ids.clear()
        self._unexplained.clear()
        self._spellings = None

    def _tag_attributed(self, writer: Writer, uses: list[Use]) -> list[Use]:
        """Tag the uses of names that some paper introduced, and return the other uses."""
        uses = [use for use in uses if use.name in self._latest.get(use.paper, ())]
        known = dict(attribute(writer.sql, uses))
        found = [(use.paper, _attributed_tag(introduced)) for use, introduced in known.items()]
        tag_rows.insert_later(writer, self._rows(writer, found))
        return [use for use in uses if use not in known]

    def _rows(self, writer: Writer, found: list[tuple[int, FoundTag]]) -> list[tag_rows.PaperTag]:
        ids = self._tag_ids(writer, [tag for _, tag in found])
        if self._spellings is not None:
            self._spellings.update(zip(ids, (tag.name for _, tag in found), strict=True))
        return [
            (paper, tag_id, tag.origin, tag.strength, tag.evidence)
            for tag_id, (paper, tag) in zip(ids, found, strict=True)
        ]

    def _tag_ids(self, writer: Writer, tags: list[FoundTag]) -> list[int]:
        ids = self._ids
        keys = [_identity(tag.kind, tag.name, tag.folded) for tag in tags]
        unseen = {key: tag for key, tag in zip(keys, tags, strict=True) if key not in ids}
        if unseen:
            self._look_up(writer, unseen)
            self._set_parents(writer, (tag for tag in unseen.values() if tag.kind == "topic"))
        return [ids[key] for key in keys]

    def _look_up(self, writer: Writer, unseen: dict[tuple[str, str], FoundTag]) -> None:
        stored = tag_rows.with_folded(writer.sql, {tag.folded for tag in unseen.values()})
        known = {_identity(kind, name, folded): tag for tag, kind, name, folded in stored}
        missing = {}
        for key, tag in unseen.items():
            if tag_id := known.get(key) or self._successors.get((tag.kind, tag.folded)):
                self._ids[key] = tag_id
            else:
                missing[key] = (tag.kind, tag.name, tag.folded)
        if missing:
            created = tag_rows.create(writer, list(missing.values()))
            self._ids.update(zip(missing, created, strict=True))

    def _set_parents(self, writer: Writer, topics: Iterable[FoundTag]) -> None:
        """Put topics where the vocabulary has them, unless a person merged them elsewhere."""
        for topic in topics:
            tag = self._ids[topic.kind, topic.folded]
            if self._successors.get((topic.kind, topic.folded)) == tag:
                continue
            parent = None
            if topic.parent:
                above = FoundTag("topic", topic.parent, fold_tag(topic.parent), 0, None)
                (parent,) = self._tag_ids(writer, [above])
            tag_rows.set_parent(writer, tag, parent)


def _identity(kind: str, name: str, folded: str) -> tuple[str, str]:
    """Return what makes two tags one. Only `introduces` keeps case: LEMoN is not LEMON."""
    return kind, name if kind == "introduces" else folded


def _attributed_tag(introduced: Introduced) -> FoundTag:
    thing = (introduced.evidence or "").partition(":")[0]
    kind = {"benchmark": "dataset", "dataset": "dataset", "model": "model"}.get(thing, "method")
    name, evidence = introduced.name, f"{introduced.name}, introduced by {introduced.key}"
    return FoundTag(kind, name, fold_tag(name), _ATTRIBUTED_STRENGTH, evidence)
