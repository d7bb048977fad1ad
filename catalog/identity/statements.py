"""Finds what two records say differently outside their titles: a subtitle, a number, an address."""

import re
from collections import defaultdict

from catalog.identity.evidence import Pair
from catalog.identity.identifiers import own_identifiers
from catalog.identity.publication import Place, first_number, venue_of
from catalog.identity.similarity import Similarity, compare_titles
from catalog.identity.venue_names import venue_names_agree
from catalog.identity.words import MEETING
from catalog.model import Record
from catalog.text.tokens import letters, words

#: The fields whose name says what their number counts.
_NUMBERED = ("chapter", "version", "part", "revision")
#: The fields of free text in which people tell one work from its namesakes.
_DESCRIPTIVE = ("note", "addendum", "titleaddon", "howpublished", "type", "reference")
#: Only so much of a field is searched, which bounds the cost of a huge note.
_MAX_TEXT = 1000
_LABELLED = re.compile(
    r"\b(?:(?P<patent>patent(?: app(?:lication|\.)?)?)|(?P<version>version|ver\.|release|v(?=\d))"
    r"|(?P<revision>revision)|(?P<chapter>chap(?:ter|\.)|ch\.)|(?P<part>part)|(?P<edition>edition)"
    r"|(?P<report>report|rep\.|(?:working|discussion) paper|rfc|standard))"
    r"[ :]*+(?:no\.? ?|number |\\?#)?(?-i:[A-Z][A-Z/-]{0,12}+ ?)?"
    r"(?P<number>\d{1,3}(?:[, ]\d{3}\b)++|\d++(?:[./-]\d++)*+)",
    re.IGNORECASE,
)
_ORDINAL_EDITION = re.compile(r"\b(\d+)(?:st|nd|rd|th) ed(?:ition|n)?\b", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:\w+://)?(?:www\.)?([^/?#]*+)([^#]*+)")
#: What two addresses of one page may differ in.
_INCIDENTAL = re.compile(r"[?&]utm_.*|(?:/index)?\.(?:html?|php|pdf)$")


def contradiction(pair: Pair) -> str | None:
    """Say what the records state differently, unless an id, pages or an abstract show them one."""
    a, b = pair.a, pair.b
    # A copy on another site keeps the abstract.
    if not pair.shared_id and _are_on_two_sites(a, b):
        return "pages of two sites"
    if pair.shared_id or pair.place is Place.SAME_PAGES or pair.same_abstract:
        return None
    if first := _stated_numbers(a):
        for label, numbers in _stated_numbers(b).items():
            if label in first and numbers.isdisjoint(first[label]):
                return f"different {label} numbers"
    if a.subtitle and b.subtitle and compare_titles(a.subtitle, b.subtitle) < Similarity.NEAR:
        return "different subtitles"
    if _are_in_two_parts(a.container, b.container):
        return "two parts of a series"
    if not (first_number(a.issue) or first_number(b.issue)) and _are_named_apart(a.issue, b.issue):
        return "different issues"
    return "different addresses on one site" if _are_two_pages(a, b) else None


def _are_in_two_parts(a: str | None, b: str | None) -> bool:
    """Tell whether two books or journals differ after a colon. A meeting may have two mottoes."""
    (head, _, first), (other, _, second) = ((name or "").partition(": ") for name in (a, b))
    if not (first and second) or head != other or MEETING.intersection(words(f"{a} {b}")):
        return False
    return not venue_names_agree(first, second) and _are_named_apart(first, second)


def _are_named_apart(a: str | None, b: str | None) -> bool:
    """Tell whether two names such as "Spring" and "Winter" differ, and not just in length."""
    first, second = sorted((letters(a or ""), letters(b or "")), key=len)
    return len(first) > 2 and first not in second


def _stated_numbers(record: Record) -> dict[str, set[str]]:
    """Return the numbers that a record gives itself, by what they count, such as "version"."""
    extra = record.extra
    texts = [f"{name} {str(extra[name]).lstrip('{vV')}" for name in _NUMBERED if name in extra]
    texts += [str(extra[name]) for name in _DESCRIPTIVE if name in extra]
    if record.container and not record.type:  # BibTeX's `howpublished`.
        texts.append(record.container)
    numbers = defaultdict(set)
    for text in texts:
        plain = _ORDINAL_EDITION.sub(r"edition \1", text[:_MAX_TEXT].replace("~", " "))
        for found in _LABELLED.finditer(plain):
            label = next(name for name, said in found.groupdict().items() if said)
            numbers[label].add(re.sub(r"[, ]|(?:\.0)+$", "", found["number"]))
    return numbers


def _are_on_two_sites(a: Record, b: Record) -> bool:
    """Tell whether two web pages or posts have addresses, but no site in common."""
    if not {a.type, b.type} <= {"webpage", "post-weblog", "post"}:
        return False
    one, other = (
        {_ADDRESS.sub(r"\1", link.url.lower().partition("#")[0]) for link in r.links}
        for r in (a, b)
    )
    return bool(one and other) and one.isdisjoint(other)


def _are_two_pages(a: Record, b: Record) -> bool:
    """Tell whether two works that only an address locates have different ones on one site."""
    if not (a.links and b.links) or any(venue_of(r) or own_identifiers(r) for r in (a, b)):
        return False
    others = _addresses(b)
    paths = [(x, y) for site, x in _addresses(a) for other, y in others if site == other]
    return bool(paths) and not any(x.startswith(y) or y.startswith(x) for x, y in paths)


def _addresses(record: Record) -> list[tuple[str, str]]:
    """Return the site and the path of each link to the work itself. A path ends in a slash."""
    urls = (link.url.lower() for link in record.links if link.kind in ("other", "page"))
    found = filter(None, map(_ADDRESS.match, urls))
    return [(each[1], _INCIDENTAL.sub("", each[2]).rstrip("/") + "/") for each in found]
