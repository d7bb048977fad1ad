"""Where a record says that its paper came out, and whether two records say the same."""

import functools
import re
from enum import Enum, IntEnum
from itertools import pairwise

from catalog.identity.identifiers import own_identifiers
from catalog.identity.venue_names import MAX_VENUE, venue_names_agree
from catalog.identity.words import (
    JOURNAL,
    MEETING,
    NO_VOLUME_YET,
    PREPRINT_SERVER,
    REPOSITORY,
    REPOSITORY_DOI,
    SERIES,
)
from catalog.model import UNPUBLISHED, Appearance, Record
from catalog.text.cited_fields import STATUS, unpublished_statuses
from catalog.text.preprints import PREPRINT_DOI
from catalog.text.tokens import words
from catalog.text.venues import known_venue

_NUMBER = re.compile(r"\d{1,12}")
_ROMAN = re.compile(r"(?:\w+\.? )?(?!C$)([IVXLC]{1,9})\.?$", re.IGNORECASE)
_ROMAN_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_ORDINALS = {
    word: str(value)
    for value, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1)
}
#: The pages that count as an issue's front. A column opens its issue, so it starts on them again
#: and again.
FRONT_PAGES = 20
#: Types that are works of their own, even under the title of a paper.
_STANDALONE = ("book", "thesis", "software", "dataset", "patent")
#: Types that may bear a paper's title, and do not publish it.
_NO_PAPERS = (*_STANDALONE[1:], "speech", "post-weblog", "post", "motion_picture")


class PublicationLevel(IntEnum):
    """How far an appearance counts as the paper's publication. The lowest value counts most."""

    PUBLISHED = 0
    WORKSHOP = 1
    PREPRINT = 2
    UNPUBLISHED = 3
    #: The record names no venue, so it may be any of the others.
    UNKNOWN = 4


class Place(Enum):
    """What the venues, years, volumes and pages of two records say together."""

    #: The same first page of the same volume.
    SAME_PAGES = "same pages"
    AGREES = "agrees"
    UNCLEAR = "unclear"
    #: One venue and year, but other pages or another issue.
    OTHER_PAGES = "other pages"
    DIFFERS = "differs"


def appearance_level(appearance: Appearance) -> PublicationLevel:
    """Return the publication level that a venue and a decision imply."""
    if appearance.decision in UNPUBLISHED:
        return PublicationLevel.UNPUBLISHED
    if appearance.decision == "preprint":
        return PublicationLevel.PREPRINT
    if appearance.decision == "workshop":
        return PublicationLevel.WORKSHOP
    return _venue_level(appearance.venue) if appearance.venue else PublicationLevel.UNKNOWN


def publication_level(record: Record) -> PublicationLevel:
    """Return the publication level of the record's own appearance."""
    found = appearance_level(Appearance(venue_of(record), record.year, record.decision))
    if found is PublicationLevel.PUBLISHED and record.container and not record.decision:
        return _venue_level(record.container)
    if found is not PublicationLevel.UNKNOWN:
        return found
    if publisher_doi(record) or record.type in _STANDALONE:
        return PublicationLevel.PUBLISHED
    is_preprint = record.arxiv or record.doi or record.type in ("article", "report", "manuscript")
    return (
        PublicationLevel.PREPRINT if is_preprint and not record.file else PublicationLevel.UNKNOWN
    )


def venue_of(record: Record) -> str | None:
    """Return the venue, or failing that the journal or book."""
    return record.venue or record.container


def publisher_doi(record: Record) -> str | None:
    """Return the record's DOI, unless it is a preprint's or a whole book's."""
    doi = record.doi and own_identifiers(record).get("doi")
    return doi if doi and not PREPRINT_DOI.match(doi) else None


def is_collection(record: Record) -> bool:
    """Tell whether a record is in a book or in proceedings, which have no issues."""
    return record.type == "chapter" or _medium(record) == "meeting"


def is_online_first(record: Record) -> bool:
    """Tell whether an article is in no issue yet, so that its numbers and pages are stand-ins.

    IEEE gives every such article the pages 1-1.
    """
    if record.volume:
        return record.volume.lower() in NO_VOLUME_YET
    if unpublished_statuses(record.extra, ("note", *STATUS)):
        return True
    is_unnumbered = record.pages == "1-1" and not record.issue
    return is_unnumbered and len(record.authors) > 1 and _medium(record) == "journal"


def page_span(pages: str | None) -> int:
    """Count the pages in a range such as "1297-306". Return 0 if that cannot be told."""
    first, last = page_range(pages)
    return last - first + 1 if first and last else 0


def first_number(text: str | None) -> str | None:
    """Return the first number in a text: the 12 of "12-19", "S12" or "12 (Suppl 1)"."""
    match = _NUMBER.search(text) if text else None
    return match[0].lstrip("0") or None if match else None


def volume_number(record: Record) -> str | None:
    """Return the number of a record's volume in digits, also if it is written "Vol. XIV"."""
    if (number := first_number(record.volume)) or not (found := _ROMAN.match(record.volume or "")):
        return number
    values = [_ROMAN_VALUES[letter] for letter in found[1].upper()]
    return str(sum(-v if v < following else v for v, following in pairwise([*values, 0])))


def numbers(text: str | None) -> set[str]:
    """Return all numbers in a text: the 4 and the 1 of "04 Suppl 1"."""
    return {number.lstrip("0") for number in _NUMBER.findall(text or "")} - {""}


def other_kind_of_work(a: Record, b: Record) -> str | None:
    """Say how two records differ if they are two editions or kinds, as thesis and article are."""
    first, second = _edition(a), _edition(b)
    if first != second and (
        (first and second) or (a.year != b.year and "1" not in (first, second))
    ):
        return "another edition"
    if a.type != b.type and (a.type in _STANDALONE or b.type in _STANDALONE):
        other = b if a.type in _STANDALONE else a
        is_article = (other.type and venue_of(other)) or _medium(other) == "journal"
        if other.type in _STANDALONE or is_article:
            return "another kind of work"
    return None


def may_be_another_kind_of_work(a: Record, b: Record) -> bool:
    """Tell whether one is a thesis, a data set or the like, and the other seems to be a paper."""
    return any(
        (_is_deposit(work) or (a.type != b.type and work.type in _NO_PAPERS))
        and not same_venue(work, other)
        and bool(venue_of(other) or other.arxiv or other.type == "report")
        for work, other in ((a, b), (b, a))
    )


def _is_deposit(record: Record) -> bool:
    """Tell whether a record is only known from a repository of data or code, whatever its type."""
    venue = " ".join(words(venue_of(record) or ""))
    return bool(REPOSITORY_DOI.match(record.doi or "") and (not venue or REPOSITORY.match(venue)))


def is_issued_alone(record: Record) -> bool:
    """Tell whether a record is a book, a report or the like, which may be issued again."""
    return record.type in (*_STANDALONE, "report", "speech", "standard")


def may_be_two_releases(a: Record, b: Record) -> bool:
    """Tell whether two works that are issued alone have other versions or other institutions."""
    named = (r.extra.get("version") or r.extra.get("versionNumber") or "" for r in (a, b))
    versions = (str(version).lstrip("vV") for version in named)
    if _agree(*versions) is False:
        return True
    # A book's publisher has many names and imprints.
    if a.type not in ("thesis", "report") or not (a.publisher and b.publisher):
        return False
    return not venue_names_agree(a.publisher, b.publisher)


def compare_places(a: Record, b: Record) -> Place:
    """Compare the venues, years, volumes and pages that two records cite."""
    venues = same_venue(a, b)
    gap = abs(a.year - b.year) if a.year and b.year else 0
    volumes = _agree(volume_number(a), volume_number(b))
    are_numbered_alike = is_online_first(a) == is_online_first(b)
    pages = _same_pages(a, b) if are_numbered_alike else None
    if pages and gap <= 1 and (volumes or (volumes is None and venues)):
        return Place.SAME_PAGES
    if gap > 1 or (volumes is False and not (pages and venues and not gap)):
        return Place.DIFFERS
    if venues is False and not volumes:
        return Place.DIFFERS if gap or pages is False or _surely_two_venues(a, b) else Place.UNCLEAR
    if pages is False:
        return Place.OTHER_PAGES
    issues = _agree(first_number(a.issue), first_number(b.issue))
    if not pages and issues is False and are_numbered_alike:
        return Place.OTHER_PAGES
    # A journal's article is dated online first and again in print. A meeting has one year.
    if gap and not (volumes or venues is None or "journal" in (_medium(a), _medium(b))):
        return Place.DIFFERS
    return Place.AGREES


def same_venue(a: Record, b: Record) -> bool | None:
    """Tell whether the venues are one, under any of their names, or None if either is missing."""
    first, second = venue_of(a), venue_of(b)
    if not first or not second:
        return None
    if venue_names_agree(first, second):
        return True
    if known_venue(first) and known_venue(second):
        return False
    return (
        _may_be_in_series(a, b)
        or _may_be_in_series(b, a)
        or any(
            venue_names_agree(x, y)
            for x in {first, a.container or first}
            for y in {second, b.container or second}
        )
    )


def _may_be_in_series(a: Record, b: Record) -> bool:
    """Tell whether `b` names only a series of proceedings, with the year and pages of `a`."""
    is_one_place = a.year == b.year and page_span(a.pages) > 1 and a.pages == b.pages
    is_series = is_one_place and SERIES.match(" ".join(words((venue_of(b) or "")[:MAX_VENUE])))
    return bool(is_series) and is_collection(a)


@functools.lru_cache(maxsize=4096)
def _venue_level(venue: str) -> PublicationLevel:
    parts = words(venue[:MAX_VENUE])
    if PREPRINT_SERVER.match(" ".join(parts)):
        return PublicationLevel.PREPRINT
    is_workshop = {"workshop", "workshops"} & set(parts)
    return PublicationLevel.WORKSHOP if is_workshop else PublicationLevel.PUBLISHED


def _surely_two_venues(a: Record, b: Record) -> bool:
    if known_venue(venue_of(a) or "") and known_venue(venue_of(b) or ""):
        return True
    return {_medium(a), _medium(b)} == {"journal", "meeting"}


def _medium(record: Record) -> str | None:
    parts = set(words((record.container or record.venue or "")[:MAX_VENUE]))
    if record.type == "paper-conference" or parts & MEETING:
        return "meeting"
    return "journal" if record.type == "article-journal" or parts & JOURNAL else None


def _edition(record: Record) -> str | None:
    if not record.edition:
        return None
    spelled = (_ORDINALS[word] for word in words(record.edition) if word in _ORDINALS)
    return first_number(record.edition) or next(spelled, record.edition.lower())


def _agree(a: str | None, b: str | None) -> bool | None:
    return a == b if a and b else None


def _same_pages(a: Record, b: Record) -> bool | None:
    """Tell whether the pages match, or None if they prove nothing, as "e1004" and "1-6"."""
    if not a.pages or not b.pages:
        return None
    (first, last), (other_first, other_last) = page_range(a.pages), page_range(b.pages)
    if not first or not other_first:
        return None
    if first == other_first:
        return True
    if min(page_span(a.pages), page_span(b.pages)) == 1 or not (last or other_last):
        return False
    if last and other_last:
        # One end of a range is often mistyped.
        overlap = first < other_last and other_first < last
        return True if last == other_last else None if overlap else False
    return None if 1 in (first, other_first) else False


def page_range(pages: str | None) -> tuple[int | None, int | None]:
    """Return the first and the last page, each None if it is not given."""
    # Ovid cuts "Suppl 2: S17-29" down to "Suppl-29", which has lost its first page.
    if not pages or not _NUMBER.search(pages.partition("-")[0]):
        return None, None
    first, last, *_ = [*_NUMBER.findall(pages), ""]
    if not last:
        return int(first), None
    return int(first), int(first[: max(0, len(first) - len(last))] + last)
