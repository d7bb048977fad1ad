"""The clean copy of a record, from which papers are made."""

import re
from functools import lru_cache

from msgspec.structs import replace

from catalog.model import UNPUBLISHED, Appearance, Name, Record
from catalog.text.clean import clean_text
from catalog.text.decisions import normal_decision
from catalog.text.headings import find_headings
from catalog.text.names.et_al import without_others
from catalog.text.names.orcids import find_orcids
from catalog.text.tables import lines
from catalog.text.venues import canonical_venue, names_another_volume, read_venue

#: What people type for the venue of a paper that is not out: "Submitted to Tide Letters".
_NOT_OUT_YET = re.compile(
    r"(?:(?P<submitted>(?:manuscript )?submitted|(?:under|in) (?:review|submission|revision))"
    r"|accepted|to appear|in press|forthcoming)(?: for publication)?"
    r"(?: (?:to|at|in|for|by) (?:the )?(?P<venue>.+?))?\.?",
    re.IGNORECASE,
)
_DUMMY_VALUES = frozenset(lines("placeholders.txt"))
#: This is longer than any dummy value such as "N/A", so that real text is not even looked up.
_MAX_DUMMY_LENGTH = 60
#: Titles that a programme gives to a slot. With authors, they may be real.
_SLOT_TITLES = frozenset(("poster", "posters", "oral", "talk", "break", "tba", "tbd", "title"))
_TEXT_FIELDS = (
    "subtitle",
    "container",
    "volume",
    "issue",
    "edition",
    "series",
    "publisher",
    "address",
)
_CODE_FIELDS = ("type", "date", "isbn", "issn")

_ABSTRACT_LABEL = re.compile(
    r"(?:Abstract|ABSTRACT|摘要) ?(?:[:：—]|[.–-] ) ?|ABSTRACT (?=[A-Z][a-z ])"
)
_PAGE_PREFIX = re.compile(r"^(?:pp?\.|pages?\b) ?", re.I)
_PAGE_DASH = re.compile(r" ?(?:[-‐‑‒–—−] ?)+")
_SHORT_RANGE = re.compile(r"(\d{2,9})-(\d{1,8})")
_FOOTNOTE_MARKS = re.compile(r"^\d(?=[A-Z][a-z])|(?<=[A-Za-z][a-z])[\d¹²³⁴]$|[*∗†‡§]+")
_NAME_DASH = re.compile(r"(?<=\w)[‐‑–](?=\w)")


def clean_record(record: Record) -> Record:
    """Return a copy of the record with plain text. Identifiers and links are left as they are."""
    markup = record.markup
    clean = replace(record, markup="plain", written=None)
    clean.title = _text(record.title, markup)
    clean.abstract = _abstract(record.abstract, markup)
    clean.summary = _text(record.summary, markup)
    clean.pages = _pages(record.pages, markup)
    clean.track = _short(record.track, markup)
    for field in _TEXT_FIELDS:
        if (value := getattr(record, field)) is not None:
            setattr(clean, field, _short(value, markup))
    for field in _CODE_FIELDS:
        if (value := getattr(record, field)) is not None:
            setattr(clean, field, value.strip() or None)
    clean.authors, is_cut = without_others(_names(record.authors, markup))
    clean.more_authors = bool(clean.authors) and (is_cut or record.more_authors)
    if record.editors:
        clean.editors, _ = without_others(_names(record.editors, markup))
    if record.keywords:
        keywords = (_short(keyword, markup) for keyword in record.keywords)
        clean.keywords = list(dict.fromkeys(filter(None, keywords)))
    if record.references:
        clean.references = [
            replace(cited, title=_text(cited.title, markup)) for cited in record.references
        ]
    if record.appearances:
        clean.appearances = [_appearance(each, markup) for each in record.appearances]
    clean.headings = find_headings(record)
    clean.orcids = [
        replace(orcid, name=name)
        for orcid in find_orcids(record)
        for name in _names([orcid.name], markup)
    ]
    _set_venue(clean, _short(record.venue, markup))
    return clean


def is_empty(cleaned: Record) -> str | None:
    """Return why a record is only an empty or placeholder row, or None if it describes a paper."""
    if cleaned.abstract or cleaned.full_text or len(cleaned.summary or "") > _MAX_DUMMY_LENGTH:
        return None
    if cleaned.doi or cleaned.arxiv or cleaned.pmid:
        return None
    if not cleaned.title:
        details = cleaned.pages or cleaned.volume or cleaned.container or cleaned.summary
        return None if cleaned.authors and details else "no title and no abstract"
    if not cleaned.authors and cleaned.title.lower() in _SLOT_TITLES:
        return f'only the placeholder title "{cleaned.title}"'
    return None


def _text(text: str | None, markup: str) -> str | None:
    if not text:
        return None
    text = clean_text(text, markup)
    if len(text) < _MAX_DUMMY_LENGTH and text.lower().strip("[]()<>.-–—?* ") in _DUMMY_VALUES:
        return None
    return text if text.strip("-–—.? ") else None


#: Venues, publishers and keywords repeat from record to record.
_short = lru_cache(maxsize=8192)(_text)


def _abstract(text: str | None, markup: str) -> str | None:
    text = _text(text, markup)
    if text and markup != "plain" and (label := _ABSTRACT_LABEL.match(text)):
        text = _text(text[label.end() :], "plain")
    if text and len(text) < _MAX_DUMMY_LENGTH and text.lower() in _FRAGMENTS:
        return None
    return text


#: What scrapers took for an abstract when a page had none, or cut it at its first formula.
_FRAGMENTS = frozenset(("part of", "discussion of", "abstract", "in", "and", "to", "the", "a"))


def _pages(text: str | None, markup: str) -> str | None:
    if text is None or text.isdigit():
        return text
    text = _text(text.replace("--", "-"), markup)
    if not text:
        return None
    text = _PAGE_DASH.sub("-", _PAGE_PREFIX.sub("", text)).strip("- ")
    # MEDLINE writes 1123-9 for 1123-1129.
    if (match := _SHORT_RANGE.fullmatch(text)) and len(match[2]) < len(match[1]):
        last = match[1][: -len(match[2])] + match[2]
        if last > match[1]:
            return f"{match[1]}-{last}"
    return text or None


def _names(names: list[Name], markup: str) -> list[Name]:
    cleaned = []
    for name in names:
        parts = name.given + name.family
        if parts.isascii() and parts.isalpha() and not (name.suffix or name.literal):
            cleaned.append(name)
        elif (other := _name(name, markup)) is not None:
            cleaned.append(other)
    return cleaned


@lru_cache(maxsize=16384)
def _name(name: Name, markup: str) -> Name | None:
    if name.literal:
        literal = _text(name.literal, markup)
        return Name(literal=literal) if literal else None
    given, family, suffix = (_name_part(p, markup) for p in (name.given, name.family, name.suffix))
    if not family:
        given, _, family = given.rpartition(" ")
    return Name(given, family, suffix) if family else None


def _name_part(text: str, markup: str) -> str:
    text = clean_text(text, markup)
    if markup == "plain":
        return text
    return " ".join(_NAME_DASH.sub("-", _FOOTNOTE_MARKS.sub("", text)).split())


def _appearance(appearance: Appearance, markup: str) -> Appearance:
    venue = _short(appearance.venue, markup)
    decision = normal_decision(appearance.decision) if appearance.decision else None
    return Appearance(venue and canonical_venue(venue), appearance.year, decision)


def _set_venue(clean: Record, given: str | None) -> None:
    """Set the venue, and the year and decision where only the venue's spelling tells them."""
    clean.decision = normal_decision(clean.decision) if clean.decision else None
    clean.venue = given or clean.container
    if clean.venue and (said := _NOT_OUT_YET.fullmatch(clean.venue)):
        clean.venue = said["venue"]
        clean.container = said["venue"] if clean.container == said[0] else clean.container
        clean.decision = clean.decision or ("submitted" if said["submitted"] else None)
    known = read_venue(clean.venue) if clean.venue else None
    if known is None:
        return
    is_apart = known.decision == "workshop" or names_another_volume(clean.venue or "")
    if is_apart and clean.venue != known.name and known.decision in (None, "workshop"):
        # The name of the workshop or the track would otherwise be lost.
        clean.container = clean.container or clean.venue
    clean.venue = known.name
    clean.year = clean.year or known.year
    is_lesser = known.decision in ("workshop", "findings") and clean.decision not in UNPUBLISHED
    if is_lesser or clean.decision is None:
        clean.decision = known.decision
