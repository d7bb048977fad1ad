"""References to books that name a series or a volume, which would otherwise look like a journal."""

import re

from catalog.model import Record
from catalog.readers.columns import load_table
from catalog.readers.prose.references.words import (
    MONTH,
    YEAR,
    EntryText,
    is_capitalised,
    listed,
    mentions,
)
from catalog.text.venues import read_venue

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_EDITION = re.compile(
    rf"[.,] (?:(\d+)(?:st|nd|rd|th)|({'|'.join(_ORDINALS)})) (?:edition|edn?)\b(?:\.(?=,))?", re.I
)
_SERIES_WORDS = re.compile(load_table("references.toml")["series"].replace("\n", ""))
#: The words after which the name of a series follows.
_BEFORE_SERIES = re.compile(
    r"[.,] (?:(?:[Vv]ol\.|[Vv]olume|[Nn]o\.|[Nn]umber) (?P<volume>\d{1,5}) (?:of|in)"
    r"|ser\.) (?=[A-Z])"
)
_VOLUME = re.compile(r"[.,] (?:[Vv]ol\.?|[Vv]olume) (\d{1,5})(?=[.,:] |\.?$)")
_DATE = re.compile(rf"(?:[.,;] (?:{MONTH} )?| \()(?P<year>{YEAR})[a-z]?\)?$")
#: The title of one volume of several, before the place of publication.
_VOLUME_TITLE = re.compile(r"[,:] (?P<title>[^.\d]{3,150})(?=\. [^.:\d]{2,40}: )")
_IMPRINT = re.compile(
    r"(?:(?P<before>[A-Z][^:\d]{1,40}): )?(?P<publisher>[A-Z][^,:;()\d]{1,70})"
    r"(?:, (?P<after>[A-Z][^:;()\d]{1,50}))?"
)
_NO_PUBLISHER = re.compile(
    rf"(?:{MONTH}|Spring|Summer|Fall|Autumn|Winter)$"
    r"|(?:Issue|No|Part|Suppl|In|Forthcoming|Submitted|Accepted)\b"
)
#: What shows that the words before a series are a part of a book, and not just its title.
_PART = re.compile(r"^[“\"‘]|[.,?!] [Ii]n:? |\b[Ee]d(?:s?\.|itors?\b|ited by)|\bpp?\. ?\d")


def add_book_in_series(record: Record, entry: EntryText, start: int) -> bool | None:
    """Read all from `start` as a book's title, a series or a volume, and an imprint.

    Return whether the end of the title is sure, or None, with the record unchanged, if the entry
    is no such book.
    """
    text = entry.text[start:].rstrip(". ")
    if not (_VOLUME.search(text) or _BEFORE_SERIES.search(text) or _SERIES_WORDS.search(text)):
        return None
    book = Record(type="book")
    text = _take_edition(book, text)
    marked = entry.emphasis.get(start, start) - start
    title, imprint, is_sure = _split(book, text, marked)
    if not title or _PART.search(title) or not _take_imprint(book, imprint):
        return None
    # A journal may be cited with its publisher or its place, but hardly with both.
    signs = [book.address, mentions(book.publisher or "", "publisher"), marked or ": " in imprint]
    if not is_sure and sum(map(bool, signs)) < (2 if book.series else 1):
        return None
    for part in ("type", "series", "volume", "edition", "publisher", "address"):
        setattr(record, part, getattr(book, part))
    record.title, record.year = title.rstrip(".,"), record.year or book.year
    record.extra.update(book.extra)
    return is_sure or not book.series or bool(marked)


def add_series_and_imprint(record: Record, text: str) -> None:
    """Fill in what stands between a book's editors and its year, as in "Tracts, vol. 5, Dover"."""
    text = _take_edition(record, f", {text}")
    if _BEFORE_SERIES.match(text):
        text = _split(record, text, 0)[1]
    elif volume := _VOLUME.search(text):
        record.series, record.volume = text[2 : volume.start()] or None, volume[1]
        text = text[volume.end() :]
    _take_imprint(record, text)


def _take_edition(book: Record, text: str) -> str:
    if not (found := _EDITION.search(text)):
        return text
    book.edition = found[1] or str(_ORDINALS.index(found[2].lower()) + 1)
    return text[: found.start()] + text[found.end() :]


def _split(book: Record, text: str, marked: int) -> tuple[str, str, bool]:
    """Fill in the series and volume. Return the title, the imprint, and whether a series is sure.

    `marked` is the length of the emphasis that opens the text. The title is empty for no book.
    """
    if label := _BEFORE_SERIES.search(text):
        rest, book.volume = text[label.end() :], label["volume"]
        end = next(iter(_breaks(rest)), len(rest))
        book.series, rest = rest[:end], rest[end:]
        if volume := _VOLUME.search(rest):
            book.volume, rest = volume[1], rest[: volume.start()] + rest[volume.end() :]
        return text[: label.start()], rest, True
    if volume := _VOLUME.search(text):
        book.volume, end, rest = volume[1], volume.start(), text[volume.end() :]
    else:
        named = list(_SERIES_WORDS.finditer(text))
        end = next((at for at in _breaks(text) if named and at > named[-1].start()), 0)
        rest = text[end:]
    cuts = [at for at in _breaks(text[:end]) if at >= marked - 1]
    if not cuts:
        if own := _VOLUME_TITLE.match(rest):
            book.extra["volume title"], rest = own["title"], rest[own.end() :]
        return text[:end] if volume else "", rest, False
    cut = cuts[0] if marked else cuts[-1]
    book.series = text[cut + 2 : end]
    is_sure = bool(_SERIES_WORDS.search(book.series))
    is_journal = not is_sure and (mentions(book.series, "source") or read_venue(book.series))
    is_name = is_capitalised(book.series) and not _PART.search(text[cut:end])
    is_name = is_name and not mentions(text[:end].removeprefix(text[:marked]), "conference")
    return text[:cut] if is_name and not is_journal else "", rest, is_sure


def _breaks(text: str) -> list[int]:
    """Return the places of the commas, and of the full stops that end no abbreviation."""
    short = listed("journal_abbreviations") | listed("series_abbreviations")
    return [
        found.end() - 2
        for found in re.finditer(r", |(?<!\w)(\w++)\. (?=(\S*+))|\)\. ", text)
        if not found[1]
        or not (len(found[1]) == 1 or found[1].lower() in short)
        or mentions(found[2], "publisher")
    ]


def _take_imprint(book: Record, text: str) -> bool:
    """Fill in the publisher, place and year, if the text is nothing else."""
    date = _DATE.search(text)
    found = _IMPRINT.fullmatch(text[: date.start() if date else None].lstrip(" .,"))
    if not found or _NO_PUBLISHER.match(found["publisher"]) or not is_capitalised(found[0]):
        return False
    book.publisher, book.address = found["publisher"], found["before"] or found["after"]
    book.year = book.year or (int(date["year"]) if date else None)
    return True
