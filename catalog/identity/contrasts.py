"""Finds the small differences between two near titles that may be meant, and are no slips."""

import re
from itertools import pairwise

from catalog.identity.similarity import MAX_TITLE, end_notes, title_words
from catalog.identity.words import DATABASE_NOTES, RELATIONS
from catalog.text.spellings import americanize
from catalog.text.tables import word_list
from catalog.text.tokens import words

_THOUSANDS = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")
_DIGITS = re.compile(r"\d+")
_BOUND = re.compile(r"([<>])=? ?\d")
_AS_BOUNDS = str.maketrans("≤≥⩽⩾", "<><>")
#: The letter of "hepatitis A" or "protein S", which is else taken for a small word.
_NAMING_LETTER = re.compile(r"(?<=[a-z] )([AS])(?=[*,:]? [a-z]|$)|\((a)\)$")
#: A name that a star or a plus makes another: "A*", "PebNet+". At the end a star is a footnote's.
_STARRED = re.compile(r"(?<![\w*])(\w*[A-Z]\w*)(?:[*∗](?=[ :,-])|\+(?=:))")


def may_differ_in_subject(a: str, b: str) -> bool:
    """Tell whether titles that match but for slips may be those of two papers all the same."""
    if a == b:
        return False
    a, b = a[:MAX_TITLE], b[:MAX_TITLE]
    first, second = title_words(a), title_words(b)
    return (
        _own_notes(a, b) != _own_notes(b, a)
        or _lacks_letter(first, b)
        or _lacks_letter(second, a)
        or _lacks_star(a, b)
        or _lacks_star(b, a)
        or _joins_an_article(first, second)
        or _joins_an_article(second, first)
        or _are_opposed(_bounds(a), _bounds(b))
        or _are_opposed(_relations(first), _relations(second))
        or _differ_in_numbers(a, b)
        or _have_a_minimal_pair(first, second)
    )


def _own_notes(title: str, other: str) -> set[str]:
    """Return the words that only this title has, in brackets that are no database's usual note."""
    notes = (words(note) for note in end_notes(title))
    own = {word for note in notes if DATABASE_NOTES.isdisjoint(note) for word in note}
    return own and own.difference(words(other))


def _lacks_letter(title: list[str], other: str) -> bool:
    return any("".join(letter).lower() not in title for letter in _NAMING_LETTER.findall(other))


def _lacks_star(title: str, other: str) -> bool:
    return bool(_STARRED.search(other)) and not re.search("[*∗+]", title)


def _joins_an_article(title: list[str], other: list[str]) -> bool:
    """Tell whether the title has "atypical" where the other has "a typical"."""
    joined = (f"a{word}" for before, word in pairwise(other) if before == "a")
    return any(word in title and word not in other and _is_common(word) for word in joined)


def _bounds(title: str) -> list[str]:
    return _BOUND.findall(title.translate(_AS_BOUNDS))


def _relations(title: list[str]) -> list[str]:
    return [RELATIONS[word] for word in title if word in RELATIONS]


def _are_opposed(a: list[str], b: list[str]) -> bool:
    """Tell whether one has been put for another. Sources drop them, so a missing one is no sign."""
    return len(a) == len(b) and a != b


def _differ_in_numbers(a: str, b: str) -> bool:
    """Tell whether the same digits make other numbers, as in "1.5 T" and "15 T"."""
    first, second = (_DIGITS.findall(_THOUSANDS.sub("", title)) for title in (a, b))
    return first != second and "".join(first) == "".join(second)


def _have_a_minimal_pair(a: list[str], b: list[str]) -> bool:
    """Tell whether one letter is put for another, as in "nitrate" and "nitrite".

    It is a slip only if it turns a common word into none.
    """
    return any(
        len(one) == len(other) > 3
        and sum(map(str.__ne__, one, other)) == 1
        and _is_common(one) == _is_common(other)
        and americanize(one) != americanize(other)
        for one in set(a).difference(b)
        for other in set(b).difference(a)
    )


def _is_common(word: str) -> bool:
    return not word_list("dictionary.words").isdisjoint((word, word.removesuffix("s")))
