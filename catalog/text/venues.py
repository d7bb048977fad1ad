"""Venues: one name for each, from citations' spellings, headings and file names."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from catalog.text.decisions import normal_decision
from catalog.text.fold import fold
from catalog.text.tables import lines, table, word_list

#: Longer text is a sentence, not a venue's name. DBLP's longest titles have about 300 characters.
_MAX_LENGTH = 500
#: The most words that a known name has, once noise words are gone.
_MAX_NAME_WORDS = 12
#: A two-digit year above this is of the last century.
_CENTURY_PIVOT = 60
_PREPRINT_SERVERS = ("arXiv", "bioRxiv", "medRxiv")

_WORD = re.compile(r"3dv?|ai4x|l4dc|\d+(?:st|nd|rd|th)\b|\d+|[a-z]+|[^\W\da-z_]+")
_YEAR = re.compile(r"(?<![\d.])(?:19[5-9]|20\d)\d(?!\d|\.\d)")
_SEGMENT_BREAK = re.compile(r"[,;:()\[\]|@]|\s[-–—]\s|[–—]|\.\s(?=[A-Z]{3})")
_ARXIV = re.compile(r"(?:arxiv|corr)\b\W*(?:preprint|e-?prints?|abs\b|arxiv|\d|\[|[a-z-]+/\d)")
_EXTENSIONS = re.compile(r"(?:\.(?:gz|zip|txt|text|md|markdown|jsonl?|csv|tsv))+$", re.I)


class Venue(NamedTuple):
    """What a venue's spelling says. `decision` is set by "Findings", "Workshop" and the like."""

    name: str
    year: int | None = None
    decision: str | None = None


def canonical_venue(text: str) -> str:
    """Return the usual name of a known venue, and any other text as it is."""
    return known_venue(text) or " ".join(text.split())


def known_venue(text: str) -> str | None:
    """Return the usual name of the venue that the whole text names."""
    venue = read_venue(text)
    return venue.name if venue else None


def is_known_conference(text: str) -> bool:
    """Tell whether the text names a known venue that is no journal."""
    name = known_venue(text)
    return name is not None and "".join(_words(name)) not in _journals()


@lru_cache(maxsize=4096)
def names_another_volume(text: str) -> bool:
    """Tell whether a spelling names a track or a workshop, and not the venue's main volume."""
    text = text.lower().replace("main track", "")
    return any(word in text for word in word_list("venues.other_volumes"))


@lru_cache(maxsize=4096)
def read_venue(text: str) -> Venue | None:
    """Return the known venue that a citation's venue field names.

    A conference's workshops are a venue of their own, such as "CVPR Workshops".
    """
    if len(text) > _MAX_LENGTH:
        return None
    if _ARXIV.match(text.lower()):
        return Venue("arXiv", None, "preprint")
    words, year = _words(text), _year(text)
    if not year and re.search(r"[A-Za-z] ?['’]\d\d(?!\d)", text):
        year = _short_year(text, is_journal=True)
    without_acronym = _words(re.sub(r"\([A-Z-]+\)\s*$", "", text))
    if name := _journals().get("".join(words)) or _journals().get("".join(without_acronym)):
        return Venue(name, year, "preprint" if name in _PREPRINT_SERVERS else None)
    if name := _conferences().get("".join(words)):
        return Venue(name, year)
    if word_list("venues.satellites").intersection(words):
        name = _first_segment(text, only_first=True)
        if name and "workshop" in _words(_SEGMENT_BREAK.split(text)[0]):
            return Venue(name, year)
        name = _name_among(text, year_needed=False)
        return Venue(f"{name} Workshops", year, "workshop") if name else None
    name = _conference(words) or _first_segment(text)
    if not name:
        return None
    decision = normal_decision(text)
    # "Long Papers" and "Main Track" name a volume; they say nothing of one paper.
    return Venue(name, year, None if decision == "accepted" else decision)


@lru_cache(maxsize=1024)
def venue_and_year(heading: str) -> tuple[str | None, int | None]:
    """Return the venue and year in a heading or a file's name, such as `NeurIPS'24 accepted`."""
    if len(heading) > _MAX_LENGTH:
        return None, None
    text = _EXTENSIONS.sub("", heading.strip()).replace("_", " ")
    whole = read_venue(text)
    year = _year(text)
    # Alone, "Science" or "Machine Learning" is a list's subject, and "log" is a file.
    is_subject = (
        whole
        and not year
        and whole.name.lower() == text.lower()
        and (
            text.lower() in word_list("venues.everyday")
            or (whole.name in _journals().values() and " " in text)
        )
    )
    name = whole.name if whole and not is_subject else _name_among(text, year_needed=True)
    if name:
        return name, year or _short_year(text, is_journal=name in _journals().values())
    others = [
        word for word in _words(text) if word.isascii() and word not in word_list("venues.heading")
    ]
    if not others:
        return None, year
    if year and len(others) == 1 and may_be_venue(others[0]):
        acronym = re.search(
            r"(?<![A-Za-z])[A-Z][A-Za-z]*[A-Z](?=[\s'’-]?[12]\d{3}(?![-.]?\d))", text
        )
        if acronym:
            return acronym[0], year
    return None, None


def may_be_venue(word: str) -> bool:
    """Tell whether an unknown word before a year can be a venue, unlike "LLM" or "papers"."""
    return word.lower() not in word_list("venues.topics") | word_list("venues.heading")


def _words(text: str) -> list[str]:
    """Return the words that tell one venue from another."""
    written_out, noise = table("words/venues")["abbreviations"], word_list("venues.noise")
    words = _WORD.findall(fold(text))
    # A publisher's name is noise before a venue's, but not in "Journal of the ACM".
    return [
        written_out.get(word, word)
        for at, word in enumerate(words, 1)
        if (word not in noise or (word == "acm" and at == len(words)))
        and (word.startswith("3d") or not word[0].isdigit())
    ]


def _index(file_name: str) -> dict[str, str]:
    entries = [line.split(" | ") for line in lines(file_name)]
    return {"".join(_words(alias)): names[0] for names in entries for alias in names}


@cache
def _conferences() -> dict[str, str]:
    return _index("conferences.txt")


@cache
def _journals() -> dict[str, str]:
    return _index("journals.txt")


def _conference(words: list[str]) -> str | None:
    """Return the conference that the words name, with only a track or decision around it."""
    parts = word_list("venues.parts")
    for start in range(min(len(words), 4)):
        for end in range(len(words), start, -1):
            if name := _conferences().get("".join(words[start:end])):
                return name
            if words[end - 1] not in parts:
                break
        if words[start] not in parts:
            break
    return None


def _first_segment(text: str, *, only_first: bool = False) -> str | None:
    """Return the conference that a part between commas or brackets names. Acronyms come first."""
    segments = _SEGMENT_BREAK.split(text)
    found = []
    for segment in segments[:1] if only_first else segments:
        words = _words(segment)
        name = _conferences().get("".join(words)) if only_first else _conference(words)
        if name and _goes_on_as_a_list(segment, text):
            continue
        if name and (len(words) > 1 or re.search(r"[A-Z].*[A-Z]", segment)):
            found.append((len(words) > 2, name))
    return min(found, key=lambda each: each[0])[1] if found else None


def _goes_on_as_a_list(name: str, text: str) -> bool:
    """Tell whether a name is another's start, as in "Conference on Ponds, Lakes and Marshes"."""
    rest = text.partition(name)[2]
    found = re.match(r"(?:, [A-Z][a-z]+(?: [A-Z][a-z]+){0,2}){1,3},? and [A-Z][a-z]+", rest)
    return bool(found) and " on " in name and word_list("venues.parts").isdisjoint(_words(rest)[:1])


def _name_among(text: str, *, year_needed: bool) -> str | None:
    """Return the first and longest known name among other words."""
    words = _words(text)
    for start in range(len(words)):
        for end in range(min(len(words), start + _MAX_NAME_WORDS), start, -1):
            key = "".join(words[start:end])
            name = _conferences().get(key) or (year_needed and _journals().get(key))
            if name and _stands_out(words[start:end], name, text):
                is_satellite = year_needed and "workshop" in "".join(words[:start] + words[end:])
                return f"{name} Workshops" if is_satellite else name
    return None


def _stands_out(words: list[str], name: str, text: str) -> bool:
    """Tell whether a name among other words means the venue, unlike "log" or "Machine Learning"."""
    beside_year = rf"{words[-1]}\W{{0,3}}(?:19|20|['’])\d\d(?![-.]\d\d)|\d{{4}}\W{{0,3}}{words[0]}"
    dated = bool(re.search(beside_year, text, re.I))
    if len(words) == 1 and name in _journals().values() and _is_sister(words[0], text):
        return False
    if len(words) == 1:
        return dated or words[0] not in word_list("venues.everyday")
    if len("".join(words)) < 5:
        # Letters that only happen to spell an acronym, as "(c) CS" does.
        return False
    if name in _journals().values():
        return bool({"transactions", "journal"}.intersection(words))
    return True


def _is_sister(journal: str, text: str) -> bool:
    """Tell whether a journal's name is part of another: "Nature Methods", "Soil Science"."""
    if journal not in word_list("venues.everyday"):
        return False
    beside = re.findall(rf"(?:\b([A-Z][a-z]+) )?\b(?i:{journal})\b(?: ([A-Z][a-z]+))?", text)
    return any(w and w.lower() not in word_list("venues.heading") for pair in beside for w in pair)


def _year(text: str) -> int | None:
    """Return the year, if the text names exactly one."""
    years = set(_YEAR.findall(text))
    return int(years.pop()) if len(years) == 1 else None


def _short_year(text: str, *, is_journal: bool) -> int | None:
    """Return the year of "ICML'21" or "ICML 21". A number that is like a volume is none."""
    end = r"(?![\dA-Za-z]| ?\(\d|: ?\d|, \d+[-–]\d)"
    match = re.search(rf"(?<![\dA-Za-z])[A-Za-z]{{2,}}(?: ?['’‘`]|-)?(\d\d){end}", text)
    if not (match or is_journal):
        match = re.search(rf"^[A-Za-z]+ ([12]\d){end}(?![./-])|[A-Z] ([12]\d){end}", text)
        match = match or re.fullmatch(r"[A-Z]{3,} [A-Za-z]+ ([12]\d)", text)
    if not match:
        return None
    year = int(match[match.lastindex or 1])
    return year + (1900 if year > _CENTURY_PIVOT else 2000)
