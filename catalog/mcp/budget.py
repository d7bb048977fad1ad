"""Keeping an answer within a number of tokens: estimating them, cutting texts, and paging."""

import re
from collections.abc import Iterable, Iterator

from catalog.display.terminal import printable

#: What an answer may take, unless a higher `limit` asks for more. Ten usual papers fit, and a
#: default search stays under 2,000 even on random letters, for which the estimate can be low.
ANSWER_TOKENS = 1600
# A long text is paged in pieces of this size, so that a page ends at most this far from full.
_PIECE_TOKENS = 300

# No client's tokenizer is known, so this errs high: a syllable, two capitals or two digits make a
# token, as does each rare letter and each other byte. On abstracts that is about 1.6 times GPT-2's
# count, which leaves room for unusual words.
_CONSONANT = "[b-df-hj-np-tv-xz]"
_TOKEN = re.compile(
    rf" ?(?:[A-Z]?{_CONSONANT}{{0,2}}[aeiouy]{{1,2}}{_CONSONANT}{{0,2}}(?:e\b)?"
    rf"|[A-Z]?{_CONSONANT}{{1,2}}|[A-Z]{{1,2}}|[0-9]{{1,2}}|(?P<other>.))",
    re.DOTALL,
)
_RARE_LETTERS = frozenset("jkqvwxzJKQXZ")
_LONGEST_TOKEN = 9
# Unicode's tag characters spell out text that a model reads and a person cannot see.
_INVISIBLE = re.compile("[\U000e0000-\U000e007f\ud800-\udfff]+")


def tokens(text: str) -> int:
    """Return a high estimate of the tokens in a text."""
    return sum(map(_cost, _TOKEN.finditer(text)))


def visible(text: str) -> str:
    """Return the text with U+FFFD in place of what a person who checks it would not see."""
    return _INVISIBLE.sub("\ufffd", printable(text))


def one_line(text: str) -> str:
    """Return a paper's text on one line, where it cannot pass for another entry of an answer."""
    return visible(" ".join(text.split()))


def opening(text: str, most: int) -> str:
    """Return the longest start of a text that has at most so many tokens."""
    spent = 0
    for token in _TOKEN.finditer(text, 0, (most + 1) * _LONGEST_TOKEN):
        if (spent := spent + _cost(token)) > most:
            return text[: token.start()]
    return text


def clip(text: str, most: int) -> str:
    """Return a text on one line, ending in an ellipsis if it was cut to so many tokens."""
    start = _whole_words(text := one_line(text), most)
    return text if start == text else start.rstrip() + "…"


def pieces(text: str) -> Iterator[str]:
    """Split a long text at spaces into entries for `page`. Nothing is left out."""
    while text:
        yield (piece := _whole_words(text, _PIECE_TOKENS))
        text = text[len(piece) :].lstrip(" ")


def wrapped(lines: Iterable[str]) -> list[str]:
    """Return lines as entries for `page`. What runs on from a long one is indented."""
    split = (enumerate(pieces(one_line(line))) for line in lines)
    return ["  " * bool(at) + piece for parts in split for at, piece in parts]


def page(
    entries: Iterable[str], offset: int, total: int | None, budget: int = ANSWER_TOKENS
) -> list[str]:
    """Return the entries that fit, and if any are left, a last line that says how to get them.

    `entries` start at `offset`. A `total` of None means that more follow, but not how many.
    """
    shown: list[str] = []
    for entry in entries:
        budget -= tokens(entry) + 1
        if shown and budget < 0:
            break
        shown.append(entry)
    end = offset + len(shown)
    if offset and not shown:
        return [f"Nothing is at offset {offset}. Use a lower one."]
    if total is None or end < total:
        more = "More" if total is None else f"{total - end:,} more"
        shown.append(f"[{more} not shown. To go on, call again with offset={end}.]")
    return shown


def _cost(token: re.Match[str]) -> int:
    if token["other"]:
        return len(token["other"].encode(errors="replace"))
    return 1 + sum(letter in _RARE_LETTERS for letter in token[0])


def _whole_words(text: str, most: int) -> str:
    start = opening(text, most)
    space = start.rfind(" ", len(start) * 3 // 4)
    return start[:space] if start != text and space > 0 else start
