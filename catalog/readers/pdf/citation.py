"""The venue and year in one line that a publisher prints, such as "Nature 521, 436 (2015)"."""

import re
from typing import NamedTuple

from catalog.text.tables import table
from catalog.text.venues import read_venue

_WORDS = table("imprints")
_JOINING = frozenset(_WORDS["joining"].split())
_IN_CITATIONS = _JOINING | frozenset(_WORDS["in_citations"].split())
#: A line with more words in lower case than this, besides a citation's own, is a sentence.
_MAX_OTHER_WORDS = 3
_MAX_NAME_WORDS = 16

YEAR = r"(?<![\w./-])(?:1[89]|20)\d\d(?![\w/]|\.\d)"
_MONTH = rf"\b(?i:{'|'.join(_WORDS['months'].split())})\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
DATE = rf"(?:(?:{_DAY} )?{_MONTH}(?: {_DAY})?,? |\d\d?[./]\d\d?[./])?((?:1[89]|20)\d\d)\b"
#: A date in a paper's history, which says nothing of the issue that holds it.
_HISTORY = re.compile(
    rf"\b(?i:{'|'.join(_WORDS['history'])})\b(?:(?!; (?!{_MONTH})[A-Z])[^|\t])*(?:; )?"
)
#: A number by itself at either end of a running head may be the page's.
_PAGE_NUMBER = re.compile(r"^\d+\t|\t\d+$")
#: Only journals that number their articles are sure to number their volumes by the year.
_HIGH_VOLUME = re.compile(
    rf"\b(?:vol(?:ume)?|{'|'.join(_WORDS['long_series'])})\.? ?\d{{4}}\b(?!, Article ID)", re.I
)
_NOT_CITATION = re.compile(
    r"(?:https?:|www\.|\bdoi\b:? ?|\b10\.\d{4,9}/)\S*|\S+\.(?:com|org|net)\b\S*"
    r"|\bIS[SB]N:? ?[\dX–-]+|\bPage \d+ of \d+|(?:©|Ⓒ|ⓒ|\bcopyright\b|\bc (?=\d{4})).*",
    re.I,
)
_VOLUME = r"\b(?i:vol(?:ume)?|issue|no|number|article|pp|pages)\b\.? ?\d"
_LOCATOR = re.compile(rf"{_VOLUME}|\d ?\({YEAR}\)|\({YEAR}\)[,:]? ?\d|{YEAR}; ?\d|\(Eds?\.\)")
#: Numbers that may be a volume and pages, or else part of an address.
_NUMBERS = re.compile(r"\d[,;:(] ?[A-Za-z]?\d|\d{4}\. \d")
_DAYS = re.compile(
    rf"{_MONTH} {_DAY}(?: ?[–-] ?{_DAY})?\b|\b\d\d?:\d\d:\d\d\b|\d\d?:\d\d ?[AaPp][Mm]"
)
_RANGE = re.compile(
    r"\d{1,6} ?[–−-] ?\d+"
    r"|(?:(?i:article|no\.|pp?\.)(?: ID)? |: ?(?=\d{4}\W+\S))\d+(?: ?[–−-] ?\d+)?"
)
_PAGES = r"(?P<pages>\d{1,6} ?[–−-] ?\d{1,6})(?![\w–−-])"
_NUMBERED = rf"(?!{YEAR})(?P<volume>\d{{1,4}})(?: ?\((?P<issue>\d{{1,2}})\))?"
#: The ways to give a volume, and perhaps an issue and pages, after a journal's name.
_PLACES = [
    re.compile(pattern)
    for pattern in (
        rf"(?i:\bvol(?:ume)?)\.? ?{_NUMBERED}\b(?![–−/-])"
        rf"(?:[, |]+(?i:no|number|issue)\.? ?(?P<number>\d{{1,2}})\b(?![–−/-]))?"
        rf"(?:[, |]+(?:pp\. ?)?{_PAGES})?",
        rf"^\D+ {_NUMBERED} \({YEAR}\),? (?:{_PAGES})?",
        rf"^\D+{YEAR}(?: {_MONTH})?(?:\)|[;,.]) ?{_NUMBERED} ?[:,] ?(?:{_PAGES})?",
        rf"^\D+ {_NUMBERED}[:,] ?(?:{_PAGES}|(?=[A-Za-z]{{0,4}}\d))",
    )
]
_NAME_END = re.compile(rf"(?<![\w-])\d(?![A-Z])|[(|•·;\t]|{_VOLUME}|{_MONTH},? \d|\bVol\b| / ")
_BYLINE = re.compile(
    r".{0,80}\(Eds?\.\):|.{0,60}\bet al\b\.?[,:]? ?/?|[^/]{0,60}\w / (?=\D+\d+ \()"
)
_NOT_A_NAME = re.compile(rf"\b(?:{'|'.join(_WORDS['not_venues'])})\b|@", re.I)
_MEETING = re.compile(
    r"(?:In:? )?(?:Proceedings of|Proc\. )|(?:\d{4} |The |\d+(?:st|nd|rd|th) )[^.]{0,80}"
    r"\b(?:Conference|Symposium|Congress|Meeting)\b|Findings of the Association"
)
_MEETING_END = re.compile(rf"[,.] (?:pages|pp\.|\d|{_MONTH})| \(|, [A-Z]\w+(?: \w+)?,|\.$")


class Imprint(NamedTuple):
    """Where and when a paper was published, as far as some words tell."""

    venue: str | None = None
    year: int | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None


def read_citation(text: str) -> Imprint | None:
    """Return what a running head or a citation line says, or None if the text is not one."""
    text = _NOT_CITATION.sub("\t", _HISTORY.sub("", _PAGE_NUMBER.sub("", text))).strip()
    if meeting := _read_meeting(text):
        return meeting
    year, venue = _year(text), venue_in(text)
    known = read_venue(venue) if venue else None
    # A known conference needs no volume: "KDD '16, August 13-17, 2016, San Francisco".
    is_located = _has_locator(text) or (known and re.search(_MONTH, text))
    if not year or not is_located or is_sentence(text):
        return None
    return _in_journal(text, Imprint(venue, year)) if _has_locator(text) else Imprint(venue, year)


def _in_journal(text: str, found: Imprint) -> Imprint:
    """Add the volume, issue and pages, as far as the line has them in a usual form."""
    # In a conference's line such numbers are days, or the volume of a series.
    if re.search(rf"\(Eds?\.\)|{_MONTH} {_DAY} ?[–-]|\d ?[–-] ?{_DAY} {_MONTH}", text):
        return found
    for place in _PLACES:
        if match := place.search(text):
            issue = match["issue"] or match.groupdict().get("number")
            return found._replace(volume=match["volume"], issue=issue, pages=match["pages"])
    return found


def venue_name(text: str) -> str | None:
    """Return the text as a venue's name, if it can be one."""
    name = text.strip(" ,:;-–—’'")
    if name.endswith(".") and ". " not in name:
        name = name[:-1]
    words = name.split()
    others = [word for word in words if word.islower() and word not in _JOINING and "." not in word]
    if not 0 < len(words) <= _MAX_NAME_WORDS or sum(map(str.isalpha, name)) < 2:
        return None
    if (
        (words[0].islower() and "." not in words[0])
        or len(others) > 1
        or _NOT_A_NAME.search(name)
        or words[-1] in _JOINING
    ):
        return None
    if not (name[0].isalnum() and re.sub(_MONTH, "", name).strip(" /–-")):
        return None
    return _in_title_case(words) if name.isupper() and len(name) > 7 else name


def only_year(text: str) -> int | None:
    """Return the year, if the text names exactly one."""
    years = set(re.findall(YEAR, text))
    return int(years.pop()) if len(years) == 1 else None


def _read_meeting(text: str) -> Imprint | None:
    if not _MEETING.match(text):
        return None
    text = re.sub(r"(?<=\d) (?=(?:st|nd|rd|th)\b)|^In:? ", "", " ".join(text.split()))
    year = _year(text)
    known = read_venue(re.sub(r"pages \S+", "", text))
    name = _MEETING_END.split(text)[0]
    if known and not known.decision:
        short = re.search(r"\([A-Z]+[-’' ]+([0-3]\d)\)", text)
        return Imprint(known.name, year or (2000 + int(short[1]) if short else None))
    if not year or is_sentence(name):
        return None
    # A series of proceedings is cited as a journal is.
    is_series = text.startswith("Proc") and re.search(r"[a-z.],? \d{1,3}\b|\bVol", name)
    return Imprint(venue_in(text) if is_series else name, year)


def _has_locator(text: str) -> bool:
    """Tell whether the line gives a volume or pages."""
    text = _DAYS.sub(" ", text)
    tails = (re.sub(rf"^\D*|{_MONTH}", "", part) for part in re.split(r"[\t|]", text))
    are_bare = (_NUMBERS.search(tail) and not re.search(r"[A-Za-z]{3}", tail) for tail in tails)
    return bool(_LOCATOR.search(text)) or any(are_bare)


def _year(text: str) -> int | None:
    """Find the year in a citation.

    Pages and volumes can look like years, so the surest places for one are tried first.
    """
    places = (
        rf"\({YEAR}\)",
        rf"{_MONTH}(?: {_DAY})?,? {YEAR}|{YEAR};",
        # Proceedings may come out in the year after the one in their conference's name.
        rf"\bpp\. ?\d+ ?[–−-] ?\d+, ({YEAR})\.?$",
    )
    for place in places:
        if found := re.findall(place, text):
            return only_year(" ".join(found))
    return only_year(_RANGE.sub(" ", _HIGH_VOLUME.sub(" ", text)))


def venue_in(text: str) -> str | None:
    """Return the first name in the line that stands before its numbers, or between its bars."""
    text = _NOT_CITATION.sub("\t", text)
    if byline := _BYLINE.match(text):
        text = text[byline.end() :]
    for part in re.split(r"[\t|•·]", text):
        part = re.sub(rf"^\W*(?:\({YEAR}\),? |\d+ (?=[A-Z]{{2}}))", "", part)
        if name := venue_name(_NAME_END.split(part)[0]):
            return name
    return None


def is_sentence(text: str) -> bool:
    """Tell whether the text has more words in lower case than a citation has."""
    words = re.findall(r"(?<![\w'’-])[a-z]{2,}\b(?!\.)", text)
    return sum(word not in _IN_CITATIONS for word in words) > _MAX_OTHER_WORDS


def _in_title_case(words: list[str]) -> str:
    acronyms = _WORDS["acronyms"].split()
    cased = (
        word
        if set(word.split("/")).issubset(acronyms)
        else word.lower()
        if at and word.lower() in _JOINING and len(word) > 1
        else word.title()
        for at, word in enumerate(words)
    )
    return " ".join(cased)
