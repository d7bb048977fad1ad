"""The vocabulary of typed references, and an entry's text with what its markup says about it."""

import re
from functools import cache
from typing import NamedTuple

from catalog.readers.columns import load_table

#: Marks that stand for emphasis and for a break between blocks, whichever markup had them.
EMPHASIS_START, EMPHASIS_END, BLOCK = "⸤", "⸥", "⸽"
YEAR = r"(?:1[6-9]|20)\d\d"
#: The endings are spelt out, or the "Marketing" that ends a journal's name would match.
MONTH = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:r?uary?|ch|il|ust|t?emb(?:er|re)|ob(?:er|re)|[eiyt])?\b\.?"
)
#: "Master's thesis", "Unpublished doctoral dissertation", "PhD diss." and the like.
THESIS = (
    r"(?i:(?:unpublished )?(?:(?:master|bachelor)(?:['’]?s)?|doctoral|honou?rs|diploma|senior"
    r"|undergraduate|ph\.? ?d\.?|d\.?phil\.?|[mb]\.? ?(?:sc?|a|eng|phil)\.?) "
    r"(?:thesis|dissertation|diss\b)|thesis|dissertation)"
)
#: Words with which a title goes on after a comma, as in "Pond Mapper, a tool".
GOES_ON = re.compile(r"(?:an?|the|its|or) [^\W\d]")
#: "Oxford, U.K.: Pond Press, 2016".
IMPRINT = re.compile(
    r"[A-Z][\w.]*(?:,? [A-Z(][\w.)]*){0,4}: (?P<publisher>(?:Univ\.|[^\d:;,.]){2,60})"
    rf"(?:[,;] {YEAR})?(?:\.|$)"
)
#: The "(Oxford: Pond Press, 2016)" after the title of a book in a footnote.
BRACKETED_IMPRINT = re.compile(
    rf"\((?:[A-Z][^():]{{1,40}}: )?(?P<publisher>[A-Z][^():,\d]{{1,60}}), (?P<year>{YEAR})\)"
    r"(?=\.?$|[,:] [^()]{1,40}$)"
)
#: Chinese styles follow a title with its kind, such as [J] for an article in a journal. After "//"
#: stands the book that holds the work.
KIND_LETTER = re.compile(r" ?\[(?P<letter>[JMCDRNSP]|EB|DB)(?:/OL)?\](?:\.|(?P<within>//)) ?")
#: APA's "(A. Loon, Trans.)" after the title of a book.
CONTRIBUTORS = re.compile(r"\([A-Z]\.[^()]{1,150}, (?:Trans|Eds?|Illus)\.[^()]{0,80}\)\.? ?")

_PIECE = re.compile(rf"[{EMPHASIS_START}{EMPHASIS_END}{BLOCK}]|\s+|[^\s⸤⸥⸽]+")
#: The "th" of "38th" is no word.
_WORD = re.compile(r"(?<!\d)(?<![^\W\d_])[^\W\d_]+(?:[-'’][^\W\d_]+)*")


class EntryText(NamedTuple):
    """One reference as plain text, with the places where it had emphasis or a new block."""

    text: str
    #: The end of each emphasised span, by its start.
    emphasis: dict[int, int]
    blocks: list[int]
    #: The phrases that BibTeX's braces hold together, as they do an organisation's name.
    braced: tuple[str, ...] = ()

    @classmethod
    def of_marked(cls, marked: str) -> "EntryText":
        text, opened, emphasis, blocks = "", [], {}, []
        for piece in _PIECE.findall(marked):
            if piece == EMPHASIS_START:
                opened.append(len(text))
            elif piece == EMPHASIS_END:
                if opened:
                    start = opened.pop()
                    emphasis[start + text.startswith(" ", start)] = len(text.rstrip())
            elif piece == BLOCK:
                blocks.append(len(text.rstrip()))
            elif not piece.isspace():
                text += piece
            elif text and not text.endswith(" "):
                text += " "
        return cls(text.rstrip(), emphasis, blocks)

    def without(self, start: int, end: int) -> "EntryText":
        """Return the entry less a span of its text, with its marks moved up."""

        def moved(at: int) -> int:
            return at if at <= start else max(start, at - (end - start))

        spans = ((moved(first), moved(last)) for first, last in self.emphasis.items())
        return self._replace(
            text=self.text[:start] + self.text[end:],
            emphasis={first: last for first, last in spans if first < last},
            blocks=list(map(moved, self.blocks)),
        )


@cache
def listed(name: str) -> frozenset[str]:
    """Return the words of the named list in references.toml."""
    return frozenset(load_table("references.toml")[name].split())


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def mentions(text: str, name: str) -> bool:
    """Tell whether the text has a word of one list of references.toml."""
    return not listed(name).isdisjoint(words(text.lower()))


def is_capitalised(text: str) -> bool:
    """Tell whether every word but the minor ones has a capital, as in a journal's name."""
    return not any(word.islower() and word not in listed("minor") for word in words(text))
