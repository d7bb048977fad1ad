"""Ruling out, cheaply, records that cannot match a query. It never says that one does."""

import re
from collections.abc import Callable, Iterable
from string import ascii_lowercase, ascii_uppercase

from catalog.model import Record
from catalog.search.query import tree
from catalog.search.query.tree import And, Filter, Near, Node, Or, Range, Text, Word
from catalog.text.clean import clean_text
from catalog.text.fold import fold
from catalog.text.terms import stem

#: What cleaning may turn into other letters, or take out from between the letters of a word.
_MAY_HIDE_A_WORD = re.compile(
    r"""[\\<&\](/\x80-\u200f\u2028-\U0010ffff]  (?:  # Starting with one class keeps this quick.
        (?<=[^\\<&\](/])                             # any but ASCII and the usual punctuation
      | (?<=[^\s${(]\\) | (?<=[^\s(][${]\\)          # a command inside a word
      | (?<=\\)[dD][jhJH]                            # a letter that its command does not spell
      | (?<=<)[/!A-Za-z] | (?<=&)[#\w] | (?<=\])[(\[]  # a tag, an entity or a link
      | (?<=\()cid: | (?<=/)s(?:pl|u[bp])\b          # what PDFs and IEEE write for a sign
    )""",
    re.VERBOSE,
)
#: Each of its matches in ASCII has one of these, which are far quicker to look for.
_SIGNS = ("\\", "<", "&", "]", "(cid:", "/s")
_LOWER_CASE = bytes.maketrans(ascii_uppercase.encode(), ascii_lowercase.encode())
_NO_LETTER = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())


class Texts:
    """A record as it was read, whose fields are cleaned only if that could reveal a word.

    Without `cleans`, such a field is taken to have any word, which is far quicker.
    """

    def __init__(self, record: Record, *, cleans: bool = True) -> None:
        self.record, self._cleans = record, cleans
        self._letters: dict[str, bytes | None] = {}

    def may_have(self, field: str, letters: bytes) -> bool:
        """Tell whether a field may have these letters and digits in a row, in any case."""
        if field not in self._letters:
            self._letters[field] = self._letters_of(field)
        own = self._letters[field]
        return own is None or letters in own

    def _letters_of(self, field: str) -> bytes | None:
        record = self.record
        if field == "author":
            texts: Iterable[str | None] = ["; ".join(map(str, record.authors))]
        elif field == "title":
            texts = record.title, record.subtitle
        else:
            texts = record.abstract, record.summary
        plain = ""
        for text in filter(None, texts):
            is_plain = text.isascii() and not any(map(text.__contains__, _SIGNS))
            if is_plain or not _MAY_HIDE_A_WORD.search(text):
                plain += text
            elif self._cleans:
                plain += fold(clean_text(text, record.markup))
            else:
                return None
        return plain.encode(errors="ignore").translate(_LOWER_CASE, _NO_LETTER)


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
        starts = [_start(word).encode() for text in tree.texts_of(node) for word in text.words]
        return lambda texts: all(
            any(texts.may_have(field, start) for field in fields) for start in starts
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
