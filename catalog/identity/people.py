"""Whether two lists of authors name the same people."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from catalog.identity.words import NICKNAMES, NOBODY, SMALL
from catalog.model import Name
from catalog.text.names.words import is_common_given_name
from catalog.text.tokens import words

#: Only so many authors are compared, which bounds the cost of a collaboration's thousands.
_MAX_AUTHORS = 30

_SYLLABLE = (
    r"(?:[zcs]h|[b-df-hj-np-tw-z])"
    r"(?:[iu]?ang|[iu]?an|i?ao|u?ai|eng|en|ei|i?ong|ou|ing|in|i[aeu]|un|u[aeio]|[aeiou])"
)
#: A Chinese given name in pinyin, with spaces or without. Its second syllable may be an initial.
_PINYIN = re.compile(rf"({_SYLLABLE})(?: ?({_SYLLABLE})| ([a-z]))?")
#: A name that may be short for a longer one: Mike, Kathy, Eddie.
_SHORT_FORM = re.compile(r"\w{4}|\w{3,4}(?:y|ie|e)")
#: The letters in which transliterations of one name differ.
_SPELLINGS = str.maketrans({"x": "ks", "c": "k", "w": "v", "z": "s"} | dict.fromkeys("aeiouyjh"))


class _Person(NamedTuple):
    family: str
    given: list[str]
    #: Every part of the name that is more than an initial.
    parts: frozenset[str]
    #: "jr" or "sr", if the name has one.
    generation: str
    is_organisation: bool


def surname(name: Name) -> str:
    """Return the last word of the family name, which survives any treatment of particles."""
    if name.family.isalpha() and name.family.isascii():
        return name.family.lower()
    parts = words(name.family or name.literal or name.given)
    return parts[-1] if parts else ""


def named(authors: Sequence[Name]) -> list[Name]:
    """Return the authors without stand-ins such as "Anonymous"."""
    return [name for name in authors if not NOBODY.issuperset(words(str(name)))]


def author_overlap(a: Sequence[Name], b: Sequence[Name]) -> float | None:
    """Return the share of the shorter list that is in the longer, or None if either is empty."""
    first, second = _people(a), _people(b)
    if not first or not second:
        return None
    if first == second:
        return 1.0
    found = _count_found(first, second), _count_found(second, first)
    return min(found) / min(len(first), len(second))


def rests_on_an_initial(a: Sequence[Name], b: Sequence[Name]) -> bool:
    """Tell whether two lists have one person in common, whose given name one of them lacks."""
    shared = [(x, y) for x in _people(a) for y in _people(b) if _same_person(x, y)]
    return len(shared) == 1 and any(
        not person.is_organisation and all(len(word) == 1 for word in person.given)
        for person in shared[0]
    )


def _people(authors: Sequence[Name]) -> list[_Person]:
    return [person for name in authors[:_MAX_AUTHORS] if (person := _person(name))]


@functools.lru_cache(maxsize=4096)
def _person(name: Name) -> _Person | None:
    parts = words(str(name))
    if NOBODY.issuperset(parts):
        return None
    return _Person(
        family=surname(name),
        given=words(name.given),
        parts=frozenset(part for part in parts if len(part) > 1),
        generation=next((word for word in words(name.suffix) if word in ("jr", "sr")), ""),
        is_organisation=bool(name.literal),
    )


def _count_found(people: list[_Person], among: list[_Person]) -> int:
    return sum(
        person in among or any(_same_person(person, other) for other in among) for person in people
    )


def _same_person(a: _Person, b: _Person) -> bool:
    if a.is_organisation and b.is_organisation:
        return _is_named_in(a.parts, b.parts) or _is_named_in(b.parts, a.parts)
    if a.generation and b.generation and a.generation != b.generation:
        return False
    if a.family == b.family:
        return _given_names_agree(a.given, b.given)
    # Given and family name swapped, or half of a double family name left out.
    if a.family in b.parts and b.family in a.parts:
        return True
    is_alike = a.family in b.parts or b.family in a.parts or _spelled_alike(a.family, b.family)
    return is_alike and _given_names_agree(a.given, b.given)


def _is_named_in(name: frozenset[str], other: frozenset[str]) -> bool:
    """Tell whether each word of an organisation's name is in another name, perhaps as a part."""
    return all(
        any(word in each or _spelled_alike(word, each) for each in other) for word in name - SMALL
    )


def _given_names_agree(a: list[str], b: list[str]) -> bool:
    """Tell whether two given names can be one person's.

    People go by a middle name or a short form, but Wei Wang is not Wen Wang.
    """
    if not a or not b:
        return True
    first, second = _PINYIN.fullmatch(" ".join(a)), _PINYIN.fullmatch(" ".join(b))
    if first and second and not _is_nickname(a[0], b[0]):
        return "".join(a) == "".join(b) or _syllables_agree(first, second)
    if len(a) == len(b) == 2 and _have_other_initials(a, b):
        return False
    if a[0][0] == b[0][0] and a[1:] and a[1:] == b[1:]:
        return True
    return any(
        x.startswith(y) or y.startswith(x) or _are_forms_of_one(x, y)
        for x, y in ((a[0], b[0]), (a[0], b[-1]), (a[-1], b[0]))
    )


def _have_other_initials(a: list[str], b: list[str]) -> bool:
    """Tell whether the names are such as "J. A." and "John R.", with only an initial in common."""
    return a[0][0] == b[0][0] and a[1][0] != b[1][0] and 1 in (len(a[0]), len(b[0]))


def _syllables_agree(a: re.Match[str], b: re.Match[str]) -> bool:
    """Tell whether two names in pinyin are one. A source may cut or drop the second syllable."""
    if a[1] != b[1]:
        return False
    if a[2] and b[2]:
        return a[2] == b[2]
    first, second = (name[2] or name[3] for name in (a, b))
    return not (first and second) or first[0] == second[0]


def _is_nickname(a: str, b: str) -> bool:
    return a != b and NICKNAMES.get(a, a) == NICKNAMES.get(b, b)


def _are_forms_of_one(a: str, b: str) -> bool:
    """Tell whether two given names are forms of one, as Dave and David, or Bob and Robert, are.

    Names of three letters count only if they are listed, since too many of them begin alike.
    """
    if _is_nickname(a, b):
        return True
    if is_common_given_name(a) and is_common_given_name(b):
        return False
    shorter, longer = sorted((a, b), key=len)
    if len(shorter) > 3 and a[:2] == b[:2]:
        is_short = len(shorter) < len(longer) and _SHORT_FORM.fullmatch(shorter)
        if is_short or _consonants(a) == _consonants(b):
            return True
    return _spelled_alike(a, b)


def _consonants(name: str) -> str:
    """Return what Aleksandr and Alexander, or Mohamed and Mohammad, have in common."""
    return re.sub(r"(.)\1+", r"\1", name.replace("ph", "f").translate(_SPELLINGS))


def _spelled_alike(a: str, b: str) -> bool:
    """Tell whether two names are spellings of one, as Müller, Muller, Mueller and Mller are."""
    longest = max(len(a), len(b))
    if longest < 6 or a[:1] != b[:1]:
        return False
    from rapidfuzz.distance import OSA

    return OSA.distance(a, b) <= (1 if longest < 9 else 2)
