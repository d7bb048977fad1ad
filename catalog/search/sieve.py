"""Ruling out, cheaply, records that cannot match a query. It never says that one does."""

from collections.abc import Callable
from functools import cached_property

from catalog.model import Record
from catalog.search.query import tree
from catalog.search.query.tree import And, Filter, Near, Node, Or, Range, Text, Word
from catalog.text.clean import clean_text
from catalog.text.fold import fold
from catalog.text.terms import stem


class Texts:
    """A record as it was read, with its fields cleaned and folded when they are asked for."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @cached_property
    def title(self) -> str:
        return self._folded(self.record.title) + " " + self._folded(self.record.subtitle)

    @cached_property
    def abstract(self) -> str:
        return self._folded(self.record.abstract) + " " + self._folded(self.record.summary)

    @cached_property
    def author(self) -> str:
        return self._folded("; ".join(map(str, self.record.authors)))

    def _folded(self, text: str | None) -> str:
        return fold(clean_text(text, self.record.markup)) if text else ""


Sieve = Callable[[Texts], bool]

_FIELDS: dict[str | None, tuple[str, ...]] = {
    None: ("title", "abstract", "author"),
    "subject": ("title", "abstract"),
    **{name: (name,) for name in ("title", "abstract", "author")},
}


def sieve_of(node: Node, may_have_venue: Callable[[Filter, Record], bool]) -> Sieve:
    """Return a test that every record passes whose paper would match."""
    if isinstance(node, And | Or):
        # A year or a venue is known without cleaning any text.
        ordered = sorted(node.parts, key=lambda part: bool(tree.wanted_texts(part)))
        parts = [sieve_of(part, may_have_venue) for part in ordered]
        combine = all if isinstance(node, And) else any
        return lambda texts: combine(part(texts) for part in parts)
    if isinstance(node, Text | Near) and (fields := _FIELDS.get(tree.field_of(node))):
        starts = [_start(word) for text in tree.texts_of(node) for word in text.words]
        return lambda texts: all(
            any(start in getattr(texts, field) for field in fields) for start in starts
        )
    if isinstance(node, Range) and node.field == "year":
        years = range(int(node.low or 0), int(node.high or 9999) + 1)
        return lambda texts: _may_have_year(texts.record, years)
    if isinstance(node, Filter) and node.field == "venue":
        return lambda texts: may_have_venue(node, texts.record)
    return lambda texts: True


def _start(word: Word) -> str:
    """Return letters that every form of a word has, or "" if it is not written as it is indexed."""
    if not (word.text.isascii() and word.text.isalnum()):
        return ""
    if word.prefix or word.rest:
        return word.text
    term = stem(word.text)
    # A stem's end may not be the word's: "policy" gives "polici", and "dying" "die".
    return term[:1] if term.endswith("ie") else term[: -2 if term.endswith("le") else -1] or term


def _may_have_year(record: Record, years: range) -> bool:
    """A record without a year may get one from its venue's name."""
    return not record.year or record.year in years or bool(record.appearances)
