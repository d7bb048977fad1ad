"""Tells the institutions that a list names from its titles, authors and venues."""

import re
from functools import cache

from catalog.model import Record
from catalog.readers.columns import load_table
from catalog.text.tables import table
from catalog.text.venues import known_venue

#: The number, letter or sign that ties an affiliation to its authors.
_MARK = re.compile(r"(?:\(\d\d?\)|\d\d?[.)]?|[a-h]|[¹²³⁴-⁹ᵃᵇᶜᵈᵉᶠ*†‡]) ?(?=[A-Z])")
_UNIT = re.compile(
    r"(?:The )?(?:Department|Dept\.?|School|Faculty|Division|Institute|Laboratory|Cent(?:er|re)"
    r"|College|University) (?:of|for) [A-Z]"
)
#: Longer text is not looked into. It leaves room for some ten affiliations in a paragraph.
_MAX_ADDRESS = 1000
#: With more words, "School of Fish in a Warming Sea" is rather a title than a department.
_MAX_UNIT_WORDS = 6
#: The words of a town or a country: "United Arab Emirates".
_MAX_PLACE_WORDS = 3


def add_affiliation(record: Record, name: str) -> None:
    known = record.extra.get("affiliation")
    record.extra["affiliation"] = f"{known}; {name}" if known else name


def without_affiliations(record: Record, names: str) -> str:
    """Return the names less any institution after the first, which goes to the record."""
    first, *others = re.split(r"(?=[,;] )", names)
    parts = [part.strip(",; ") for part in (first, *others)]
    are_all = all(is_affiliation(part) or part.isupper() for part in parts) and is_affiliation(
        first
    )
    if others and are_all and not set(first.lower().split()) <= _words("personal"):
        return "; ".join(f"{{{part}}}" for part in parts)  # They stand for their people.
    for other in others:
        name = other.strip(",; ")
        words = set(name.lower().split())
        is_listed = words <= _words("names") | _words("qualifiers") and is_affiliation(name)
        # One word after a whole name is no person, and no given name of it.
        is_lone = len(words) == 1 and " " in re.split("[,;] ", first)[-1]
        if is_listed and (is_lone or not words <= _words("personal")):
            add_affiliation(record, name)
        else:
            first += other
    return first


def is_affiliation(text: str) -> bool:
    """Tell whether the text opens with the name of a university, a laboratory or a company."""
    first = re.split(r"[,;(/&·|]| [-–—] | and ", text.strip("*_( "))[0]
    words = re.findall(r"[^\W\d_]\w*", first)
    lower = {word.lower() for word in words}
    is_sentence = sum(word.islower() and len(word) > 3 for word in words) > 1
    is_cited = re.search(r"\b(?:19|20)\d\d\b", text) or lower & _words("publications")
    if is_sentence or is_cited or known_venue(first):
        return False
    if len(words) > 1 and lower & _words("kinds"):
        return True
    return bool(lower & _words("names")) and lower <= _words("names") | _words("qualifiers")


def is_address(text: str) -> bool:
    """Tell whether a line is such as "1 Department of Geology, Leeds", and no title or sentence.

    "Hospital Admissions in Winter" has an institution's word too, so a comma or "of" must show it.
    """
    if len(text) > _MAX_ADDRESS:
        return False
    mark = _MARK.match(text)
    text = text[mark.end() :] if mark else text
    if not text[:1].isupper() or re.search(r"[?]|: |\b[a-z]{4,} [a-z]{2,} [a-z]", text):
        return False
    parts = text.split(", ")
    if len(parts) == 1:
        return len(text.split()) <= _MAX_UNIT_WORDS and _is_institution(text)
    is_placed = len(parts[-1].split()) <= _MAX_PLACE_WORDS or _is_institution(parts[-1])
    is_named = not re.search(r"\b(?!and|for|the|de[lr]|für)[a-z]{3}", parts[0])
    return is_placed and is_named and any(map(is_affiliation, parts[:2]))


def _is_institution(text: str) -> bool:
    """Tell whether the text is such as "School of Music", "Leeds University" or "Google"."""
    words = text.lower().rstrip(".").split() or [""]
    is_named = words[-1] in _words("kinds") or set(words) <= _words("names") | _words("qualifiers")
    is_named = is_named and words[0] not in ("a", "an", "the") and is_affiliation(text)
    return is_named or bool(_UNIT.match(text))


@cache
def _words(name: str) -> frozenset[str]:
    shared = table("name_extras")["affiliations"] if name == "kinds" else ""
    return frozenset(f"{load_table('markdown.toml')['institutions'][name]} {shared}".split())
