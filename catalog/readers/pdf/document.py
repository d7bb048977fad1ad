"""A paper's PDF: what its first page says about it, its text by page, and what it cites."""

import re
from collections.abc import Iterator, Mapping
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from catalog.errors import InputError, NotPaperDataError
from catalog.model import Problem, Record
from catalog.readers.inputs import Input
from catalog.readers.pdf.abstract import abstract
from catalog.readers.pdf.citation import DATE
from catalog.readers.pdf.front import (
    authors,
    own_doi,
    repeated_title,
    title_lines,
    title_texts,
)
from catalog.readers.pdf.imprint import cited_subtitle, imprint
from catalog.readers.pdf.process import Extraction, Line, Row, extract
from catalog.readers.pdf.references import references
from catalog.text.characters import repair_characters
from catalog.text.clean import clean_text
from catalog.text.hyphenation import LineJoiner
from catalog.text.names.bylines import is_byline
from catalog.text.names.parsing import parse_names
from catalog.text.records import is_empty
from catalog.text.tokens import letters

#: The largest file, which is held in memory. A scanned book has about 100 million bytes.
MAX_BYTES = 500_000_000
#: A scan may carry a stamp or a page number as text, but not this many letters a page.
_MIN_LETTERS = 25

_ARXIV_STAMP = re.compile(
    r"arXiv:(\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[A-Z]{2})?/\d{7})v\d+\s+"
    r"(?:\[[\w.-]+\]\s+)?\d\d? \w{3} \d{4}"
)
#: The two parts of bioRxiv's and medRxiv's stamp, which a page may store in either order.
_RXIV_NAME = re.compile(r"((?:bio|med)Rxiv) preprint")
_RXIV_DATE = re.compile(rf"(?:this version posted|preprint first posted online) {DATE}")
_FILE_NAME = re.compile(
    r"\.(?:docx?|pdf|dvi|tex|qxd|indd|rtf)\b|^untitled|template|^microsoft", re.I
)


class ReadPdf(Struct, array_like=True):
    """The task of reading a PDF."""

    data: bytes
    location: str | None
    in_folder: bool

    @classmethod
    def of(cls, input: Input) -> Self:
        data = input.start((MAX_BYTES if input.size is None else min(input.size, MAX_BYTES)) + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"a PDF larger than the limit of {MAX_BYTES:,} bytes")
        return cls(data, input.location, input.in_folder)

    def run(self) -> tuple[Record, list[Problem]]:
        record = _record(extraction := extract(self.data))
        record.file = self.location
        is_scholarly = record.abstract or record.references or record.doi or record.arxiv
        if self.in_folder and not (is_scholarly or (record.title and record.authors)):
            raise NotPaperDataError(
                "a PDF with no authors, abstract or references; name the file to read it anyway"
            )
        return record, list(_warnings(record, extraction))


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    record, warnings = (input.started or ReadPdf.of(input).run)()
    yield record
    yield from warnings


def _record(extraction: Extraction) -> Record:
    pages = [_lines(page) for page in extraction.pages]
    _require_text(extraction, pages)
    joiner = LineJoiner([line for page in pages for line in page], typeset=True)
    record = _front_matter(extraction, joiner)
    record.full_text = [clean_text(joiner.join(page), "plain") for page in pages]
    record.references = references(list(map(_repaired, extraction.rows)), joiner)
    return record


def _warnings(record: Record, extraction: Extraction) -> Iterator[Problem]:
    if extraction.unread:
        numbers = ", ".join(map(str, extraction.unread[:10]))
        yield Problem("warning", f"page {numbers}", "damaged, so its text is missing")
    # A paper's text alone is not loaded, so then there is nothing to edit.
    if is_empty(replace(record, full_text=[])):
        advice = "to load it, write a BibTeX entry that names it in a `file` field"
        yield Problem("warning", "page 1", f"no title or abstract stands out; {advice}")
    elif not record.title:
        yield Problem("warning", "page 1", "no title stands out; give one with `catalog edit`")


def _lines(page: str) -> list[str]:
    # PDFium joins the lines around a hyphen, and marks the place.
    lines = re.sub("[\x02\ufffe]", "-\n", page).splitlines()
    return [repaired for line in lines if (repaired := repair_characters(line).strip())]


def _repaired(page: list[Row]) -> list[Row]:
    texts = (" ".join(repair_characters(row.text).split()) for row in page)
    return [replace(row, text=text) for row, text in zip(page, texts, strict=True) if text]


def _require_text(extraction: Extraction, pages: list[list[str]]) -> None:
    count = sum(len(re.findall(r"[^\W\d_]", line)) for page in pages for line in page)
    if count >= _MIN_LETTERS * min(len(pages), 10):
        return
    if extraction.unread:
        raise InputError("a damaged PDF: its pages cannot be read")
    raise InputError("a scanned PDF, with no text; run it through OCR first")


def _front_matter(extraction: Extraction, joiner: LineJoiner) -> Record:
    layouts = [*extraction.layouts, [], []][:2]
    titles = list(map(title_lines, layouts))
    found = [_from_page(layouts[0], titles[0], layouts[1], joiner)]
    # The page after a working paper's cover repeats the title in plain text.
    repeated = repeated_title(layouts[1], found[0].title or "")
    if repeated and authors(layouts[1], repeated):
        titles[1] = repeated
    found.append(_from_page(layouts[1], titles[1], [], joiner))
    # A repository's cover sheet has no abstract, and the page after it has its own title.
    is_covered = not found[0].abstract and found[1].abstract
    at = 1 if is_covered and found[1].title and found[1].authors else 0
    record = found[at]
    record.place = "page 1"
    record.doi = record.doi or found[0].doi
    _add_imprint(record, layouts, titles, at)
    if stamp := _ARXIV_STAMP.search(extraction.pages[0]):
        record.arxiv = stamp[1]
        # The stamp's date is this version's. The id starts with the year of the first.
        year = int(stamp[1].rpartition("/")[2][:2])
        record.year = record.year or year + (1900 if year > 90 else 2000)
    _add_rxiv_stamp(record, extraction.pages[0])
    _add_metadata(record, extraction)
    return record


def _add_rxiv_stamp(record: Record, page: str) -> None:
    """Take the server and the year of posting, unless the page cites a dated publication."""
    if "Rxiv" not in page or (record.venue and record.year):
        return
    text = " ".join(page.split())
    server, years = _RXIV_NAME.search(text), set(_RXIV_DATE.findall(text))
    if server and len(years) == 1:
        record.venue, record.year = server[1], int(years.pop())


def _from_page(
    lines: list[Line], title: range, following: list[Line], joiner: LineJoiner
) -> Record:
    text = joiner.join(title_texts(lines, title)).rstrip("* ")
    subtitle, summary = cited_subtitle(lines, title), abstract(lines, title, following, joiner)
    return Record(
        title=f"{text}: {subtitle}" if subtitle else text or None,
        authors=authors(lines, title) if title else [],
        abstract=summary and summary.removeprefix(f"{subtitle} " if subtitle else ""),
        doi=own_doi(lines),
    )


def _add_imprint(
    record: Record, layouts: list[list[Line]], titles: list[range], first: int
) -> None:
    """Add venue and year from the paper's first page, or else from a cover sheet before it."""
    for at in range(first, -1, -1):
        lines, following, *_ = [*layouts[at:], []]
        found = imprint(lines, titles[at], following, record.doi, is_cover=at < first)
        record.year = record.year or found.year
        if not record.venue:
            record.venue, _, record.volume, record.issue, record.pages = found


def _add_metadata(record: Record, extraction: Extraction) -> None:
    """Add the title, authors and DOI of the PDF's metadata.

    Embedded metadata is often a template's or a file's name, so the page must bear it out.
    """
    page = letters(" ".join(extraction.pages[:2])[:6000])
    title, authors, subject = (
        clean_text(extraction.metadata.get(name, ""), "plain")
        for name in ("Title", "Author", "Subject")
    )
    is_plausible = " " in title and not _FILE_NAME.search(title) and letters(title) in page
    # It has the real case of a title that the page sets in capitals.
    is_better = not record.title or (
        record.title.isupper() and letters(record.title) == letters(title)
    )
    if is_plausible and is_better:
        record.title = title
    names = parse_names(authors) if is_byline(authors) else []
    if len(names) > len(record.authors) and all(letters(name.family) in page for name in names):
        record.authors = names
    if not record.doi and (doi := re.search(r"\b10\.\d{4,9}/\S*[^\s.,;)]", subject)):
        record.doi = doi[0] if letters(doi[0]) in letters(extraction.pages[0]) else None
