"""A name as a bibliography needs it: in ordinary capitals, and with its initials apart."""

import re

from msgspec.structs import replace

from catalog.model import Name
from catalog.text.names.words import dotted, is_common_given_name, is_initials

# Up to three capitals may be initials, as in "SMITH, JAB", unless they spell a syllable of pinyin.
_MOST_INITIALS = 3
_SYLLABLE = re.compile(
    r"[B-DF-HJ-NP-TW-Z](?:A[INO]|E[IN]|I[AENU]|OU|U[AEINO])|[CSZ]H[AEIU]|[LQXYZ][IU]|BO|[HKY]E"
)
_WORD = re.compile(r"[^\W\d_]+")
#: What keeps its small letters before a name in capitals: "McDONALD", "van der BERG", "d'ARC".
_PREFIX = re.compile(r"(?:[A-Z]?[a-z]{1,3}[ '’-]?){1,3}(?=[^\Wa-z\d]{3})")
_MC = re.compile(r"\bMc([a-z])")


def citable(name: Name) -> Name:
    """Return the name in `ordinary_case`, with "J. H." for "JH" or "J.H.".

    BibTeX and CSL take initials that run together for one word, and print only the first.
    """
    name = ordinary_case(name)
    if is_common_given_name(name.given) and name.given.isupper():
        return replace(name, given=name.given.title())
    words = [dotted(w) if len(w) > 1 and is_initials(w) else w for w in name.given.split(" ")]
    return replace(name, given=" ".join(words))


def ordinary_case(name: Name) -> Name:
    """Return "Wang, Ruofan" for "WANG, RUOFAN". Initials and organisations stay as they are."""
    if not (name.given and name.family):
        return name
    if name.given.islower() and name.family.islower():
        *particles, last = name.family.split(" ")
        return replace(name, given=name.given.title(), family=" ".join([*particles, last.title()]))
    prefix = found[0] if (found := _PREFIX.match(name.family)) else ""
    family = name.family.removeprefix(prefix)
    is_upper = family.isupper()
    if not (name.given.isupper() or is_upper):
        return name
    if is_upper:
        family = _MC.sub(lambda found: f"Mc{found[1].upper()}", family.title())
    family = prefix + family
    return replace(name, given=_given(name.given, is_upper), family=family)


def _given(given: str, beside_capitals: bool) -> str:
    words = _WORD.findall(given)
    is_spelled_out = any(len(word) > _MOST_INITIALS and _has_vowel(word) for word in words)

    def recased(found: re.Match[str]) -> str:
        word = found[0]
        is_name = is_spelled_out or (beside_capitals and _SYLLABLE.fullmatch(word))
        return word.title() if is_name and _has_vowel(word) else word

    return _WORD.sub(recased, given) if given.isupper() else given


def _has_vowel(word: str) -> bool:
    return not word.isascii() or not set("AEIOUY").isdisjoint(word)
