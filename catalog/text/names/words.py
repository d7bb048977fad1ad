"""What a word in a name is: initials, a particle, or a sign of an organisation."""

import re
from itertools import pairwise

from catalog.model import Name, is_east_asian_name
from catalog.text.hyphenation import is_word
from catalog.text.tables import table

_WORDS = {name: frozenset(words.split()) for name, words in table("names").items()}
PARTICLES, SUFFIXES = _WORDS["particles"], _WORDS["suffixes"]
EAST_ASIAN_FAMILIES = _WORDS["east_asian_families"]
CONJUNCTIONS, WEAK_CONJUNCTIONS = _WORDS["conjunctions"], _WORDS["weak_conjunctions"]
FAMILY_LINKS, WEAK_PARTICLES = _WORDS["family_links"], _WORDS["weak_particles"]
#: Most names have none of these words, and need no closer look.
_ORGANISATION_SIGNS = _WORDS["organisations"] | _WORDS["also_names"] | _WORDS["connectives"]

#: A word no longer than this may well be a Chinese or Korean name: Long, Song, Young.
_SYLLABLE_LETTERS = 5

_INITIALS = re.compile(r"(?:[^\W\d_]\.?[ -]?){1,4}")
_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])y?[aeiou]{1,3}(?:ng?)?"
#: A romanised Chinese or Korean given name, such as "Yo-Yo" or "Wei-Ying".
_TWO_SYLLABLES = re.compile(rf"({_SYLLABLE})-{_SYLLABLE}")
_CHINESE_GIVEN = re.compile(rf"{_SYLLABLE}[ -]?{_SYLLABLE}")


def is_organisation(text: str) -> bool:
    """Tell whether a name is an organisation's."""
    words = text.lower().replace(".", "").replace("-institut", " institut").split()
    if _ORGANISATION_SIGNS.isdisjoint(words):
        return False
    if text[:1].isupper() and "," not in text and _WORDS["connectives"] & {*text.split()[1:-1]}:
        return True
    if any(word in _WORDS["also_names"] for word in words[1:]) and _is_qualified(words):
        return True
    # A word keeps its comma, so "Center, Ann" is a person.
    is_named = not _WORDS["organisations"].isdisjoint(words) and len(words) > 1
    return is_named and not has_rare_family(text)


def inverted_organisation(text: str) -> str | None:
    """Return "World Bank" for "Bank, World", or None if the text is no such name."""
    head, _, rest = text.partition(", ")
    if head.lower() not in _WORDS["heads"] or not (words := rest.split()) or "," in rest:
        return None
    name = f"{rest} {head}"
    is_given = is_common_given_name(words[0]) or is_initials(rest) or "." in words[-1]
    is_telling = len(words) > 1 or is_plain_english(rest) or rest.lower() in _ORGANISATION_SIGNS
    if head.lower() in _WORDS["sure_heads"] and rest.lower() not in _WORDS["institution_names"]:
        is_telling, is_given = True, is_common_given_name(words[0]) or "." in words[-1]
    is_whole = words[-1].lower() in _WORDS["heads"]
    return name if is_telling and not (is_given or is_whole) and is_organisation(name) else None


def _is_qualified(words: list[str]) -> bool:
    """Tell whether the words are such as "Reserve Bank", unlike "Mark Bank" or "J. Bank"."""
    if is_common_given_name(words[0]):
        return False
    return any(
        word in _WORDS["also_names"] and is_plain_english(before)
        for before, word in pairwise(words)
    )


def is_plain_english(text: str) -> bool:
    """Tell whether every word is a common one and no given name, as in "Rural Affairs"."""
    return all(
        word in _WORDS["qualifiers"]
        or (len(word) > _SYLLABLE_LETTERS and is_word(word) and not is_common_given_name(word))
        for word in text.lower().split()
    )


def may_be_a_firm(name: Name) -> bool:
    """Tell whether what was read as a person's name is ordinary words, as "Hugging Face" is."""
    given = name.given.lower()
    is_participle = given.endswith("ing") and len(given) > _SYLLABLE_LETTERS + 1
    if not given or len(name.family) < 4 or _CHINESE_GIVEN.fullmatch(given):
        return False
    return is_word(name.family) and (is_participle or is_plain_english(given))


def has_rare_family(text: str) -> bool:
    """Tell whether a name is a person's such as "Ann College" or "College AB"."""
    words, families = text.split(), _WORDS["rare_families"]
    if len(words) < 2:
        return False
    if words[0].lower() in families:
        return all(map(is_initials, words[1:]))
    # No organisation has a particle before such a word, as "Mohammed Al Fund" has.
    is_last_sign = _ORGANISATION_SIGNS.isdisjoint(word.lower() for word in words[:-1])
    if len(words) > 2 and words[-2] in _WORDS["articles"] and is_last_sign:
        return True
    return words[-1].lower().rstrip(".") in families and all(
        is_common_given_name(word) or (is_initials(word) and "." in word) for word in words[:-1]
    )


def is_common_given_name(word: str) -> bool:
    return word.lower() in _WORDS["given_names"]


def may_be_given_names(words: list[str]) -> bool:
    """Tell whether one of the words is a known given name, or all may be Chinese ones."""
    is_known = any(is_common_given_name(word) or is_middle_given_name(word) for word in words)
    return is_known or all(re.fullmatch(f"(?:{_SYLLABLE}-?){{1,2}}", w.lower()) for w in words)


def is_syllable(word: str) -> bool:
    """Tell whether a word may be one Chinese character, romanised."""
    return bool(re.fullmatch(_SYLLABLE, word.lower()))


def is_sure_given_name(word: str) -> bool:
    """Tell whether a word is a dotted initial, or a given name that begins no family name."""
    return is_middle_given_name(word) or (is_initials(word) and "." in word)


def is_middle_given_name(word: str) -> bool:
    """Tell whether a word is a given name that may stand before a patronymic's initial."""
    is_listed = is_common_given_name(word) or word.lower() in _WORDS["slavic_given_names"]
    return is_listed and word.lower() not in _WORDS["given_or_family"]


def may_be_capital_family(word: str) -> bool:
    """Tell whether a word such as "MA" may be a family name in capitals as well as initials."""
    return word in _WORDS["capital_families_or_initials"]


def has_capital_family(words: list[str]) -> bool:
    """Tell whether the words are such as "Yo-Yo MA", whose first can only be a given name."""
    if len(words) != 2 or not may_be_capital_family(words[1]):
        return False
    found = _TWO_SYLLABLES.fullmatch(words[0].lower())
    return bool(found and found[1] not in PARTICLES)


def has_family_first(first: str, second: str) -> bool:
    """Tell whether two words are a Chinese, Japanese or Korean name in its own order: 山田 太郎."""
    is_turned = second in EAST_ASIAN_FAMILIES and first not in EAST_ASIAN_FAMILIES
    return is_east_asian_name(first, second) and not is_turned


def is_initials(text: str) -> bool:
    """Tell whether the text is such as "J. A." or "JA", unlike the family name "LI"."""
    if not (text.isupper() and _INITIALS.fullmatch(text)):
        return False
    return not text.isalpha() or (len(text) < 4 and text not in _WORDS["capital_families"])


def dotted(initials: str) -> str:
    """Put dots after initials: `JA` and `J.A.` give `J. A.`, and `J-P` gives `J.-P.`."""
    letters = re.findall(r"-?[^\W\d_]", initials)
    return " ".join(f"{letter}." for letter in letters).replace(" -", "-")


def is_capital_name(word: str) -> bool:
    """Tell whether a word in capitals is spelled out, as "DUPONT" is and "JRR" is not."""
    is_spoken = len(word) > 3 and not set("AEIOUYÉÈÖÜ").isdisjoint(word) and "." not in word
    return word.isupper() and (is_spoken or word in _WORDS["capital_families"])


def is_particle(word: str) -> bool:
    """Tell whether the word begins a family name, as "van" and "Van" do."""
    return word in PARTICLES or word.lower() in _WORDS["capital_particles"]
