"""Personal names: lists split into people, and each person into given and family names.

Markup inside a name is left for cleaning to resolve.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, takewhile

from catalog.model import Name
from catalog.text.fold import fold
from catalog.text.names import east_asian
from catalog.text.names.extras import (
    are_common_families,
    is_degree_or_role,
    without_et_al,
    without_extras,
)
from catalog.text.names.words import (
    CONJUNCTIONS,
    EAST_ASIAN_FAMILIES,
    FAMILY_LINKS,
    PARTICLES,
    SUFFIXES,
    WEAK_CONJUNCTIONS,
    WEAK_PARTICLES,
    dotted,
    has_capital_family,
    has_family_first,
    inverted_organisation,
    is_capital_name,
    is_common_given_name,
    is_initials,
    is_middle_given_name,
    is_organisation,
    is_particle,
    is_plain_english,
    is_sure_given_name,
    is_syllable,
    may_be_capital_family,
    may_be_given_names,
)

#: This name stands for the rest of a list that was cut short.
OTHERS = Name(literal="others")

_AND = re.compile(r"(?:^|(?<=[\s,;]))(?:and|AND|&|\\&|&amp;)(?=\s)")
_LINKS = CONJUNCTIONS | WEAK_CONJUNCTIONS
_CONJUNCTION = re.compile(rf" ({'|'.join(sorted(_LINKS))}) ")
#: A list such as "Loon, Reed & Marsh", as a text cites it.
_FAMILY = (
    rf"(?:(?:{'|'.join(map(re.escape, sorted(PARTICLES)))}) ){{0,2}}"
    r"[^\W\d_][^\s,;.&A-Z]{1,30}(?:-?[A-Z][^\s,;.&A-Z]{2,30})?"
)
_ONLY_FAMILIES = re.compile(rf"(?:{_FAMILY}, ){{1,20}}{_FAMILY},? (?:and|&) {_FAMILY}")
#: "LOON AB", in which a short family name could pass for more initials.
_IN_CAPITALS = re.compile(r"(?:[A-ZÀ-Þ'’-]{2,30} ){1,3}[A-Z]{1,3}\.?")
#: The characters on each side of a conjunction that are searched for a name.
_NEAR = 200
#: Matches a full stop that ends the list, unlike that of an initial or of "Jr.".
_FULL_STOP = re.compile(r"(?<=[a-zß-ÿ]{3})\.$")
_SUBJECTS = re.compile(r"([^,;]{1,100} (?:of|for|on) [^,;]{1,40})(?:, \w+){1,4},? and \w+(?: \w+)?")
_COMMA_OR_AND = re.compile(r",? (?:and|&) |, ")
#: In Chinese a dot parts a foreigner's given and family names, so it counts only after an alphabet.
_LIST_BREAK = re.compile(r"(&#?\w{1,10};)|[;；|\n、]|(?<=[!-ԯ])(?: ?•| [/·+] )")
#: A dash may also stand before an affiliation, or in a double name that was typed with spaces.
_DASH = re.compile(r" [-–—] ")
_BRACED = re.compile(r"(?:^|(?<=;))\s?\{((?:[^{}]++|\{[^{}]*+\})++)\}\s?(?=;|$)")
_TEX_TOKEN = re.compile(r"\\.|[{},]|[\s~]+|[^\\{},\s~]+|\\", re.S)
_TEX_COMMAND = re.compile(r"\\(?:[A-Za-z]\s|[A-Za-z]+(?=\{[^}])|[^A-Za-z])")
#: An export for Biber puts this before a word that begins with a command.
_BLANK_INITIAL = re.compile(r"(?<![^\s{-])\u200c(?=[{\\])")
_LETTER_ACCENTS = frozenset(f"\\{letter}" for letter in "cvuHkrdb")
_NAME_PART = re.compile(r'"?([A-Za-z-]{2,30}) ?= ?')
_ELISIONS = ("'", "’", "-")
_KEY_WORD = re.compile(r"[^\s.,\-‐–]+")


def parse_names(text: str, markup: str = "prose") -> list[Name]:
    """Parse a list of people, whichever separator it uses.

    "et al.", "others", degrees, roles and addresses are left out. Between semicolons, a name in
    braces is an organisation's, and stays as it is.
    """
    if markup == "tex":
        return _tex_names(text)
    if "{" not in text:
        return _listed_names(text, has_semicolons=False)
    pieces = _BRACED.split(text)
    names: list[Name] = []
    for at, piece in enumerate(pieces):
        names += [Name(literal=piece)] if at % 2 else _listed_names(piece, len(pieces) > 1)
    return names


def _listed_names(text: str, has_semicolons: bool) -> list[Name]:
    text = _without_dashes(without_et_al(text).replace("，", ",").replace("،", ","))
    if not _is_one_organisation(text):  # Else its last part may be taken for an address.
        text = without_extras(text)
    if east_asian.has_script(text):
        text = east_asian.with_semicolons(text)
    if _is_one_organisation(text):
        return [Name(literal=" ".join(text.split()))]
    text = _CONJUNCTION.sub(_as_and, text)
    if _ONLY_FAMILIES.fullmatch(text) and not is_common_given_name(text.split()[1].rstrip(",")):
        text = text.replace(",", ";")
    # The semicolon that ends an HTML entity separates nobody.
    parts = _LIST_BREAK.sub(lambda match: match[1] or "\0", text).split("\0")
    parts = [part for part in parts if part.strip(" ,.")]
    if has_semicolons or len(parts) > 1:
        pieces = (piece for part in parts for piece in _split_at_and(part))
        people = [person for piece in pieces for person in _split_after_initials(piece)]
    else:
        people = [
            person
            for part in parts
            for piece in _split_at_and(part)
            for person in _split_at_commas(piece)
        ]
    if people and not is_organisation(people[-1]):
        people[-1] = _FULL_STOP.sub("", people[-1])
    people = [person for person in people if any(map(str.isalpha, person))]
    if text.isupper() or not _has_family_in_capitals(people):
        return list(map(_bare_name, people))
    return [_given_first(person.split()) for person in people]


def _without_dashes(text: str) -> str:
    """Put semicolons for the dashes between whole names, or a comma for one before an employer."""
    first, *others = parts = _DASH.split(text)
    if not others or is_organisation(first) or not all(" " in part.strip() for part in parts):
        return text
    return first + "".join(f"{',' if is_organisation(part) else ';'} {part}" for part in others)


def _as_and(found: re.Match[str]) -> str:
    """Put "and" for another language's word for it, if a whole name stands on each side."""
    text, start, end = found.string, *found.span()
    before = between_commas(text[max(0, start - _NEAR) : start].rpartition(";")[2])[-2:]
    after = between_commas(text[end : end + _NEAR].partition(";")[0])[:2]
    if not (before and after) or any(map(is_organisation, _CONJUNCTION.split(before[-1]))):
        return found[0]
    if len(before) == len(after) == 2 and _is_one_person(*before) and _is_one_person(*after):
        return " and "
    sides = [
        [word for word in side.split() if not (is_particle(word) or word in _LINKS)]
        for side in (before[-1], _CONJUNCTION.split(after[0])[0])
    ]
    are_names = all(len(side) > 1 and all(word[0].isupper() for word in side) for side in sides)
    if not are_names:
        return found[0]
    have_initials = all(any(map(is_initials, side)) for side in sides)
    is_sure = found[1] in CONJUNCTIONS or have_initials or is_common_given_name(sides[1][0])
    return " and " if is_sure else found[0]


def _has_family_in_capitals(people: list[str]) -> bool:
    """Tell whether the list is such as "Ada Loon, Bo MA", where the others show "MA" as a name."""
    others = [person for person in people if not may_be_capital_family(person.split()[-1])]
    return (
        0 < len(others) < len(people)
        and all(
            _bare_name(person) == _given_first(person.split()) and " " in person.strip()
            for person in others
        )
        and not any("," in person or is_organisation(person) for person in people)
    )


@lru_cache(maxsize=65536)
def parse_name(text: str) -> Name:
    """Parse one name: "Ada van Loon", "van Loon, Ada", "Loon AB", or an organisation's.

    The name is empty if the text is only a degree, a role or an address. "et al." alone gives
    `OTHERS`, so that cleaning can record that the list was cut.
    """
    bare = without_et_al(text)
    if text.strip() and not bare:
        return OTHERS
    return _bare_name(bare if _is_one_organisation(bare) else without_extras(bare))


@lru_cache(maxsize=65536)
def _bare_name(text: str) -> Name:
    text = " ".join(text.split()).strip(" ,")
    if text.startswith("{") and text.endswith("}") and text.count("{") == 1:
        return Name(literal=text[1:-1])
    if name := inverted_organisation(text):
        return Name(literal=name)
    if is_organisation(text):
        return Name(literal=text)
    if "," in text:
        return _from_parts([part.split() for part in text.split(",")])
    words = text.split()
    if marked := _capital_family_first(words):
        return marked
    suffix = words.pop() if len(words) > 2 and words[-1] in SUFFIXES else ""
    start = _trailing_initials(words)
    if start == 2 < len(words) and _is_family_then_given(*words[:3]):
        return Name(" ".join(words[1:]), words[0], suffix)
    if start < len(words):
        return Name(dotted(" ".join(words[start:])), " ".join(words[:start]), suffix)
    return _given_first(text.split())


def _capital_family_first(words: list[str]) -> Name | None:
    """Read "LE GALL Marie" or "WANG Wei", whose capitals mark the family name."""
    family = list(takewhile(str.isupper, words))
    given = words[len(family) :]
    if not (given and any(map(is_capital_name, family))) or "." in "".join(family):
        return None
    is_given = all(word[0].isupper() and not word.isupper() for word in given)
    # "IEEE Spectrum" is nobody's name.
    is_named = is_given and not (is_common_given_name(family[0]) or is_plain_english(given[0]))
    return Name(" ".join(given), " ".join(family)) if is_named else None


def _is_family_then_given(first: str, second: str, initial: str) -> bool:
    """Tell "Melnyk Igor V." from "Garcia Lopez V.", by a common given name in the middle."""
    is_family = not (is_common_given_name(first) or first.lower() in PARTICLES)
    return is_family and is_middle_given_name(second) and len(initial) == 2 and "." in initial


@lru_cache(maxsize=65536)
def parse_display_name(text: str) -> Name:
    """Parse one name from a source that puts no initials last, so "Bo MA" is no "M. A. Bo"."""
    bare = without_et_al(text)
    if text.strip() and not bare:
        return OTHERS
    text = without_extras(bare, has_initials=False)
    if is_organisation(text):
        return Name(literal=" ".join(text.split()))
    return _given_first(text.replace(",", " ").split())


def name_key(name: Name) -> str:
    """Return the key that spellings of one author share. Initials and the full name differ."""
    text = str(name)
    if len(name.given) < 4 and is_initials(name.given) and not name.family.isupper():
        text = f"{dotted(name.given)} {name.family} {name.suffix}"
    return " ".join(_KEY_WORD.findall(fold(text).replace("’", "'")))


def _is_one_organisation(text: str) -> bool:
    """Tell whether the text is one organisation, as "Ministry of Ponds, Marshes, and Fish" is."""
    if "," not in text:
        return False
    if match := _SUBJECTS.fullmatch(text):
        return is_organisation(match[1])
    if ";" in text or "{" in text or not is_organisation(text.partition(",")[0]):
        return False
    # A part such as "Rural Affairs" cannot stand alone, as each of a list of organisations can.
    first, *rest = _COMMA_OR_AND.split(text)
    fragments = [part for part in rest if not is_organisation(part)]
    return is_organisation(first) and bool(fragments) and all(map(is_plain_english, fragments))


def _split_at_and(text: str) -> list[str]:
    parts = [part for part in _AND.split(text) if part.strip(" ,")]
    # "Food and Drug Administration" is one author; "Ada Loon and the Tide Group" is two.
    if len(parts) == 2 and "," not in text and is_organisation(text):
        first, second = (part.split() for part in parts)
        if len(first) == 1 or len(second) == 1 or is_organisation(parts[0]):
            return [text]
    if len(parts) == 2 and "," not in text and (family := _shared_family(*parts)):
        return [f"{family}, {parts[0]}", parts[1]]
    if len(parts) == 2 and _is_second_given_name(*parts):
        return [parts[0], f"{parts[0].partition(',')[0]}, {parts[1]}"]
    return parts


def _is_second_given_name(first: str, second: str) -> bool:
    """Tell whether the two are such as "Loon, Ada" and "Bo", who share the family name."""
    family, _, given = (part.strip() for part in first.partition(","))
    if not (family and given) or "," in given or len(second.split()) != 1 or "," in second:
        return False
    if is_initials(given):
        return is_initials(second.strip()) and "." in second
    is_given = is_common_given_name(given) and not is_common_given_name(family)
    return is_given and second.strip().istitle() and _is_one_person(family, given)


def _shared_family(first: str, second: str) -> str | None:
    """Return the family name that is written once for two people, as in "Ada and Bo Loon".

    The first must be initials or a common given name, since some people have only one name.
    """
    words, other = first.split(), _bare_name(second)
    is_given = all(is_common_given_name(w) or (is_initials(w) and "." in w) for w in words[:1])
    is_given = is_given and all(is_initials(word) and "." in word for word in words[1:])
    # "Thomas A. and Reed B." are two whole names.
    is_spoken = other.given and second.lstrip().startswith(other.given)
    return other.family if is_given and is_spoken else None


def between_commas(text: str) -> list[str]:
    """Split a list of names at its commas, except that of "Ada Loon, Jr."."""
    parts: list[str] = []
    for part in filter(None, (part.strip() for part in text.split(","))):
        if parts and part in SUFFIXES:
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    return parts


def _split_after_initials(text: str) -> list[str]:
    """Split at commas after initials, as in medical journals' "Loon AB, Reed B; Tide Group"."""
    if "," not in text:
        return [text]
    parts = between_commas(text)
    if sum(map(is_initials, parts)) > 1 and len(parts) > 3:  # A semicolon strayed into this list.
        return _split_at_commas(text)
    are_whole = all(1 <= _trailing_initials(words) < len(words) for words in map(str.split, parts))
    return parts if are_whole and not any(map(is_initials, parts)) else [text]


def _split_at_commas(text: str) -> list[str]:
    """Tell "Loon, Ada", which is one person, from "Ada Loon, Bo Reed", which is two."""
    parts = between_commas(text)
    if all(map(_IN_CAPITALS.fullmatch, parts)):
        return parts
    families, givens = parts[::2], parts[1::2]
    # "Loon, Reed, Marsh, Ho" has only family names, where "Loon, Ada, Reed, Bo" shows given ones.
    is_bare = len(parts) > 2 and not any(" " in part or is_initials(part) for part in parts)
    if is_bare and not may_be_given_names(givens):
        return parts
    if len(families) == len(givens) and all(map(_is_one_person, families, givens)):
        return [f"{family}, {given}" for family, given in zip(families, givens, strict=True)]
    people: list[str] = []
    # "Loon, Ada, Bo Reed": some styles turn only the first name round.
    are_whole = len(parts) > 2 and all(" " in part for part in parts[2:])
    if are_whole and _is_inverted(parts[0], parts[1], text.rstrip().endswith(",")):
        parts[:2] = [f"{parts[0]}, {parts[1]}"]
    for part in parts:
        if people and is_initials(part):
            people[-1] += f", {part}"
        else:
            people.append(part)
    return people


def _is_inverted(family: str, given: str, goes_on: bool) -> bool:
    """Tell whether the first two parts of a list are one name.

    "Loon, Ada Mary" may also be two people, the first with one name. MLA and Chicago, which
    write so, put a comma before the list's "and": `goes_on` says that there is one.
    """
    *particles, last = family.partition(",")[0].split()
    words = given.partition(",")[0].split()
    if is_organisation(given) or is_initials(last) or family > "\u2e80":
        return False
    if is_initials(words[-1]):
        is_dotted = "." in words[-1] and not is_initials(words[0]) and len(words) > 1
        return is_initials(given) or (is_dotted and not any(map(is_initials, particles)))
    is_family = not particles or (is_particle(particles[0]) and particles[-1].lower() in PARTICLES)
    return is_family and (len(words) == 1 or goes_on)


def _is_one_person(family: str, given: str) -> bool:
    if is_initials(given) or inverted_organisation(f"{family}, {given}"):
        return True
    words, given_words = family.partition(",")[0].split(), given.split()
    if may_be_capital_family(family) or family in EAST_ASIAN_FAMILIES:
        return len(given_words) == 1
    if not words or _trailing_initials(words) < len(words) or is_initials(words[0]):
        return False
    if has_capital_family(given_words):
        return False
    if is_organisation(given) or min(family + given) > "\u2e80":
        return False
    if len(words) == 2 and are_common_families(family) and not are_common_families(given_words[-1]):
        return True
    return (
        all(word.lower() in PARTICLES for word in words[:-1])
        and (len(words) == 1 or is_particle(words[0]))
    ) or all(map(is_initials, given_words[1:]))


def _trailing_initials(words: list[str]) -> int:
    """Return the index of the initials in "Loon A B", or the number of words if there are none."""
    start = len(words)
    if has_capital_family(words):
        return start
    while start > 1 and is_initials(words[start - 1]):
        start -= 1
    return len(words) if words and "." in words[0] and is_initials(words[0]) else start


def _given_first(words: list[str]) -> Name:
    if len(words) == 2 and words[0] not in PARTICLES:
        is_inverted = not words[0].isascii() and has_family_first(*words)
        return Name(words[1], words[0]) if is_inverted else Name(words[0], words[1])
    suffix = words.pop() if len(words) > 2 and words[-1] in SUFFIXES else ""
    start = max(len(words) - 1, 0)
    if len(words) > 2 and words[-2] in FAMILY_LINKS and words[-3].istitle() and words[-3].isalpha():
        start -= 2
    # "Wen Di Zhang" has a Chinese family name, which is one syllable.
    if len(words) > 2 and words[-2] in WEAK_PARTICLES and not is_syllable(words[-1]):
        start -= 1
    for at in range(start):
        if words[at] in PARTICLES or (at and is_particle(words[at])):
            start = at
            break
    if start == 0 and len(words) > 2 and not is_particle(words[1]) and words[-1].islower():
        start = len(words) - 1
    return Name(" ".join(words[:start]), " ".join(words[start:]), suffix)


def _from_parts(parts: list[list[str]]) -> Name:
    """Parse a name with commas: family first, and a suffix in either of the other places."""
    texts = [" ".join(words) for words in parts if words]
    suffixes = [text for text in texts[1:] if text in SUFFIXES]
    givens = " ".join(text for text in texts[1:] if text not in SUFFIXES).split()
    if not givens:
        return _given_first(" ".join(texts).split())
    family = texts[0].split()
    for words in (family, givens):
        if len(words) > 1 and words[-1] in SUFFIXES:
            suffixes.append(words.pop())
    while len(givens) > 1 and givens[-1] in PARTICLES:
        family.insert(0, givens.pop())
    given = " ".join(givens)
    if len(texts) == 3 and not suffixes:
        # BibTeX's "family, suffix, given" with a suffix that is not listed.
        return Name(texts[2], texts[0], texts[1])
    return Name(given, " ".join(family), " ".join(suffixes))


def _tex_names(text: str) -> list[Name]:
    text = text if text.isascii() else _BLANK_INITIAL.sub("", text)
    is_simple = not ("{" in text or "\\" in text or "~" in text)
    words = text.replace(",", " , ").split() if is_simple else _tex_words(text)
    people = groupby(words, key=lambda word: word.lower() == "and")
    names = [name for is_and, each in people if not is_and for name in _tex_person(tuple(each))]
    # Alone it is the author of a standard, and after a person what is left of "Member, IEEE".
    return [name for name in names if name.family != "IEEE"] if "Member" in text else names


@lru_cache(maxsize=65536)
def _tex_person(words: tuple[str, ...]) -> tuple[Name, ...]:
    """Parse what stands between two "and"s: one name, or none for "others"."""
    parts = _tex_parts(words)
    flat = ", ".join(map(" ".join, parts))
    if "=" in flat and (name := _extended_name(parts)):
        return (name,)
    if is_degree_or_role(flat) or not any(map(str.isalnum, flat)):
        return ()
    is_east_asian = east_asian.has_script(flat) and "{" not in flat
    if len(words) > 1 or is_east_asian or not without_et_al(flat):
        bare = without_extras(without_et_al(flat), has_initials=True)
        bare = east_asian.with_semicolons(bare) if is_east_asian else bare
        if bare != flat:
            flat, parts = bare, _tex_parts(_tex_words(bare))
    if "&" in flat and _joins_people(words, flat):
        return tuple(parse_names(flat))
    if "{" not in flat and (";" in flat or _is_comma_list(parts, words[-1] == ",")):
        # Not BibTeX, but what people type: "Ada Loon, Bo Reed, Cy Marsh".
        return tuple(parse_names(flat))
    return (_tex_name(parts),) if parts else ()


def _joins_people(words: tuple[str, ...], flat: str) -> bool:
    """Tell whether an ampersand has a whole name on each side, unlike that of "Loon & Sons"."""
    if {"&", "\\&"}.isdisjoint(words) or is_organisation(flat):
        return False
    sides = [side.strip(" ,") for side in _AND.split(flat)]
    return all(" " in side and not is_plain_english(side) for side in sides)


def _tex_parts(words: Iterable[str]) -> list[list[str]]:
    return [list(part) for is_comma, part in groupby(words, key=",".__eq__) if not is_comma]


def _extended_name(parts: list[list[str]]) -> Name | None:
    """Read BibLaTeX's `family=Loon, given=Ada, prefix=van`. Quotes let a value hold commas."""
    values: dict[str, str] = {}
    key = ""
    for part in map(" ".join, parts):
        if match := _NAME_PART.match(part):
            key = match[1].lower()
            values[key] = part[match.end() :]
        elif key:
            values[key] += f", {part}"
        else:
            return None
    given, initials, prefix, family, suffix = (
        values.get(name, "").removesuffix('"').strip()
        for name in ("given", "given-i", "prefix", "family", "suffix")
    )
    given = given or dotted(initials)
    if not (given or prefix) and " " in family and (family[0] == "{" or is_organisation(family)):
        return Name(literal=family)
    # An elided particle has no space after it: d'Arc.
    family = f"{prefix}{'' if prefix.endswith(_ELISIONS) else ' '}{family}".strip()
    return Name(given, family, suffix) if given or family else None


def _is_comma_list(parts: list[list[str]], ends_in_comma: bool) -> bool:
    """Tell whether the parts are more than BibTeX's "family, given" or "family, suffix, given"."""
    if len(parts) == 2 and min(map(len, parts)) > 1:
        first, second = parts
        ends_in_family = not (is_initials(second[-1]) or is_common_given_name(second[-1]))
        starts_as_given = is_sure_given_name(first[0]) or (
            is_common_given_name(first[0]) and is_common_given_name(second[0])
        )
        return starts_as_given and ends_in_family and second[-1] not in PARTICLES | SUFFIXES
    if len(parts) != 3:
        return len(parts) > 3
    return all(len(words) > 1 for words in parts) or (ends_in_comma and len(parts[2]) > 1)


def _tex_words(text: str) -> list[str]:
    """Split the text into words and commas, but never inside braces."""
    words: list[str] = []
    word: list[str] = []
    depth = 0
    for token in _TEX_TOKEN.findall(text):
        is_break = token == "," or token[0] == "~" or token.isspace()
        # The space in `Fran\c cois` ends a command, not a word.
        in_command = token != "," and word and word[-1] in _LETTER_ACCENTS
        if depth or not is_break or in_command:
            depth = max(0, depth + (token == "{") - (token == "}"))
            word.append(token)
        else:
            words += ["".join(word), token.strip("~ \t\r\n")]
            word = []
    return [word for word in [*words, "".join(word)] if word.strip()]


def _tex_name(parts: list[list[str]]) -> Name:
    if len(parts) > 1:
        body = inverted_organisation(", ".join(map(" ".join, parts)))
        return Name(literal=body) if body else _from_parts(parts)
    words = parts[0]
    whole = " ".join(words)
    if len(words) == 1 and whole[0] == "{" and whole[-1] == "}" and whole[1:2] != "\\":
        return Name(literal=whole)
    if is_organisation(whole):
        return Name(literal=whole)
    lower = [at for at, word in enumerate(words[:-1]) if _starts_lower(word)]
    if lower and not whole.islower() and words[lower[0]] not in FAMILY_LINKS:
        suffix = words.pop() if words[-1] in SUFFIXES else ""
        return Name(" ".join(words[: lower[0]]), " ".join(words[lower[0] :]), suffix)
    return _capital_family_first(words) or _given_first(words)


def _starts_lower(word: str) -> bool:
    """Tell whether a word starts in lower case.

    BibTeX's test for a particle: braces hide a word's case, unless they hold an accent.
    """
    if word.startswith("{") and not word.startswith("{\\"):
        return False
    return _TEX_COMMAND.sub("", word).lstrip("{\\")[:1].islower()
