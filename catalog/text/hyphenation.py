"""Rejoins words that were hyphenated at a line's end, with a list of the words that papers use."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from catalog.text.tables import word_list

_LAST_WORD = re.compile(r"[^\W\d_]{1,40}(?=[-‐]$)")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HYPHENS = ("-", "‐")
#: "pre- and post-training": the hyphen stays, and so does the space.
_CONJUNCTIONS = ("and", "or", "to", "vs", "versus")
#: On a typeset page most hyphens at a line's end split a word. In text that an editor wrapped, a
#: few seem to ("sub-optimality").
_MIN_SPLIT_SHARE = 0.25
#: Two halves this long are two words, even if the list lacks one ("publish-subscribe").
_LONG_HALF = 6
_ENDINGS = ("s", "es", "ed", "d", "ing", "ly")


def is_word(text: str) -> bool:
    """Tell whether it is a common English word, or an inflection of one."""
    word, known = text.lower(), word_list("dictionary.words")
    return word in known or any(
        word.endswith(ending) and len(word) > len(ending) + 3 and word[: -len(ending)] in known
        for ending in _ENDINGS
    )


def dehyphenate(text: str) -> str:
    """Rejoin words such as "learn- ing", which are left when a typeset page's lines are joined."""
    if "- " not in text:
        return text
    pieces = text.split("- ")
    for at in range(len(pieces) - 1):
        first, second = _LAST_WORD.search(pieces[at][-41:] + "-"), _FIRST_WORD.match(pieces[at + 1])
        if not (first and second and _is_broken(first[0], second[0])):
            pieces[at] += "- "
    return "".join(pieces)


def _is_broken(first: str, second: str) -> bool:
    if not second.islower() or second in _CONJUNCTIONS or min(len(first), len(second)) < 2:
        return False
    return is_word(first + second) and f"{first}-{second}".lower() not in word_list(
        "dictionary.words"
    )


class LineJoiner:
    """Joins one document's lines, and decides whether a hyphen at a line's end is the word's own.

    The document's other lines are the best evidence. Text that an editor wrapped, where no word is
    ever split, keeps every hyphen.
    """

    def __init__(self, document: Sequence[str], *, typeset: bool | None = None) -> None:
        breaks = list(filter(None, map(_halves, document, document[1:])))
        splits = sum(_is_split(*each) for each in breaks)
        self._typeset = splits > _MIN_SPLIT_SHARE * len(breaks) if typeset is None else typeset
        self._seen: set[str] = set()
        if breaks and self._typeset:
            for token in set(_TOKEN.findall(" ".join(document).lower())):
                parts = token.split("-")
                self._seen.update(parts, map("-".join, pairwise(parts)))

    def join(self, lines: Iterable[str]) -> str:
        pieces: list[str] = []
        for line in filter(None, map(str.strip, lines)):
            if pieces:
                pieces[-1] = self._ended(pieces[-1], line)
            pieces.append(line)
        return "".join(pieces)

    def _ended(self, line: str, following: str) -> str:
        """Return the line with what must stand between it and the next."""
        if line.endswith("\xad"):
            return line[:-1]
        if (is_chinese_or_japanese(line[-1]) and is_chinese_or_japanese(following[0])) or re.match(
            r"---\S", following
        ):
            return line
        last = line.rpartition(" ")[2]
        if len(last) < 2 or not last.endswith(_HYPHENS):
            is_open_url = last.endswith(("://", "http:", "https:")) or (
                self._typeset and "://" in last and _continues_url(last, following)
            )
            return line if is_open_url else line + " "
        halves = _halves(line, following)
        if halves is None or "://" in last:
            return line
        if halves[1] in _CONJUNCTIONS and following[len(halves[1]) :][:1] in ("", " ", "."):
            is_split = self._typeset and is_word("".join(halves))
            return line[:-1] if is_split else line + " " * ("-" not in last[:-1])
        return line[:-1] if self._typeset and self._is_one_word(*halves) else line

    def _is_one_word(self, first: str, second: str) -> bool:
        whole, compound = (first + second).lower(), f"{first}-{second}".lower()
        if (whole in self._seen) != (compound in self._seen):
            return whole in self._seen
        if compound in word_list("dictionary.words"):
            return False
        if is_word(whole):
            return True
        if second[0].isupper() or (first.isupper() and len(first) > 1):
            return False
        are_long = min(len(first), len(second)) >= _LONG_HALF
        return not (is_word(first) and (are_long or is_word(second)))


def is_chinese_or_japanese(character: str) -> bool:
    """Tell whether a character is Chinese or Japanese.

    Those scripts put no spaces between words.
    """
    return "\u2e80" <= character <= "\u9fff" or "\uff00" <= character <= "\uff65"


def _continues_url(url: str, following: str) -> bool:
    start = following.partition(" ")[0]
    return url[-1] in "/._" and ("/" in start or (url[-1] == "." and start[0].islower()))


def _halves(line: str, following: str) -> tuple[str, str] | None:
    if not line.endswith(_HYPHENS):
        return None
    first, second = _LAST_WORD.search(line[-41:]), _FIRST_WORD.match(following)
    return (first[0], second[0]) if first and second else None


def _is_split(first: str, second: str) -> bool:
    """Tell whether only a typesetter can have put this hyphen here."""
    if not second.islower() or f"{first}-{second}".lower() in word_list("dictionary.words"):
        return False
    whole = (first + second).lower()
    return whole in word_list("dictionary.unhyphenated") or (is_word(whole) and not is_word(second))
