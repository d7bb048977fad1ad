"""Markdown tables with a paper in each row."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise

from catalog.model import Problem, Record
from catalog.readers.prose.markdown.annotations import split_prefix, take_title_tags, take_venue
from catalog.readers.prose.markdown.entries import MAX_ENTRY, is_paper, read_entry
from catalog.readers.prose.markdown.fields import set_field, unescaped
from catalog.readers.prose.markdown.links import is_scholarly
from catalog.readers.prose.recognition import wording
from catalog.readers.prose.schedules import are_weekly, is_schedule, year_posted

#: Digests fold an abstract away behind a caption such as "Show".
_FOLD = re.compile(r"<summary>[^<>]*+</summary>|</?(?:details|p)>")
_LINK_WORDS = re.compile(r"\[([^\[\]]{3,30}+)\]\(http")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_ENCLOSED = re.compile(r"\[[^\[\]]*+\]|\([^()]*+\)|`[^`]*+`|\$[^$]*+\$")
_DITTO = re.compile(
    r"""[*_(-]*+(?:["“”〃″↑^]|''|(?:same|as|see|same as) above|same|ditto|idem|ibid|同上)"""
    r"[*_).-]*+",
    re.I,
)
#: Names for the title's column, the likeliest first.
_TITLES = (
    r"\btitles?\b|标题|题目",
    r"\b(?:papers?|publications?|articles?|work)\b|论文",
    r"\bname\b",
)
#: A column with another name holds titles if its links have this many words. Fewer name a model.
_MIN_LINKED_WORDS = 4
#: This many rows are read to find the column that has the titles.
_SAMPLE = 20
#: A link that identifies a paper, which can then do without a title until a service gives one.
_IDENTIFIER = re.compile(r"arxiv\.org/(?:abs|pdf)/\S*\d{4}|doi\.org/10\.")
#: The name of a column of dates that are the papers' own, even in a schedule.
_PUBLISHED = re.compile(r"^year$|\bpub|release|年份", re.I)
_FIELDS = {
    "authors": r"\bauthors?\b|作者",
    "date": r"\b(?:year|date|time)\b|年份|时间",
    "venue": r"\b(?:venue|conference|conf|journal|publi(?:shed|sher|cation)|pub|source)\b|会议",
    "abstract": r"^abstract$|摘要",
    "summary": r"^(?:summary|tl;?dr)$",
    "keywords": r"^(?:key ?words?|tags?)$",
    "doi": r"^doi$",
}


def read_table(
    rows: list[tuple[int, str]], definitions: Mapping[str, str]
) -> Iterator[Record | Problem]:
    """Yield the papers of a table whose first row is its header, or nothing if it lists none."""
    header = [cell.strip("*_ ") for cell in _cells(rows[0][1])]
    width = len(header) - (not header[-1])
    body = [(n, _fitted_cells(line, width)) for n, line in rows[1:] if len(line) <= MAX_ENTRY]
    _resolve_dittos([cells for _, cells in body])
    title = _title_column(header, [cells for _, cells in body[:_SAMPLE]], definitions)
    fields = [None if at == title else _field(name) for at, name in enumerate(header)]
    records = [_row(header, fields, title, *row, definitions) for row in body if any(row[1])]
    weeks_off = [each for each in records if wording("no_paper").fullmatch(each.title or "")]
    # A weekly digest has such dates too, but its arXiv ids bear them out.
    is_weekly = are_weekly(records) and not any(e.year == year_posted(e) for e in records if e.year)
    if weeks_off or is_weekly or any(is_schedule(name, "column") for name in header):
        fields = [
            None if field == "date" and not _PUBLISHED.search(name) else field
            for field, name in zip(fields, header, strict=True)
        ]
        records = [_row(header, fields, title, *row, definitions) for row in body if any(row[1])]
    papers = sum(is_paper(record, under_venue=False) or _links_paper(record) for record in records)
    is_named = title is not None and re.search("|".join(_TITLES[:2]), header[title], re.I)
    if papers * 2 < len(records) - len(weeks_off) and not (
        is_named and {"authors", "abstract"} & {*fields}
    ):
        # The table lists something else, but a paper in it must not go unmentioned.
        yield from (
            _not_read(each, "in a table of other things") for each in records if _links_paper(each)
        )
        return
    for number in (number for number, line in rows[1:] if len(line) > MAX_ENTRY):
        cause = f"longer than the limit of {MAX_ENTRY:,} characters"
        yield Problem("rejected", f"line {number}", cause)
    for number, cells in body:
        if any(cells[width:]):
            cause = "check this row, since it has more cells than the header; write \\| for a bar"
            yield Problem("warning", f"line {number}", cause)
    untitled = []
    for record in records:
        is_subheading = not (record.links or record.year or record.authors or record.venue)
        if record.title and not (is_subheading and papers):
            yield record
        elif record.arxiv or record.doi or any(_IDENTIFIER.search(x.url) for x in record.links):
            untitled.append(record.place)
            yield record
        elif not is_subheading:
            yield _not_read(record, "with no title, arXiv id or DOI")
        elif record.title and record.extra:
            yield _not_read(record, "with no link, authors, venue or year")
    if untitled:
        cause = f"rows with an arXiv id or DOI but no title ({len(untitled):,}, the first here)"
        yield Problem("warning", untitled[0], f"{cause} are loaded untitled; see 'catalog add'")


def _links_paper(record: Record) -> bool:
    return any(
        link.kind == "pdf" or link.url.endswith(".pdf") or is_scholarly(link.url)
        for link in record.links
    )


def _not_read(record: Record, why: str) -> Problem:
    """Report a row by its name and its first link."""
    name = record.title or next(iter(record.extra.values()), "")
    shown = " ".join([name[:60], *(link.url for link in record.links[:1])]).strip()
    return Problem("warning", record.place, f'not read, since it is a row {why}: "{shown}"')


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BREAK.split(line.strip().removeprefix("|"))]


def _fitted_cells(line: str, width: int) -> list[str]:
    """Return a row's cells. If they are too many, a bar in brackets, code or maths parts none."""
    cells = _cells(line)
    if len(cells) - (not cells[-1]) <= width:
        return cells
    return _cells(_ENCLOSED.sub(lambda found: _CELL_BREAK.sub(r"\\|", found[0]), line))


def _resolve_dittos(rows: list[list[str]]) -> None:
    """Put the cell above in place of each that says "the same"."""
    for above, cells in pairwise([[], *rows]):
        for at, cell in enumerate(cells):
            if _DITTO.fullmatch(cell):
                cells[at] = above[at] if at < len(above) else ""


def _field(name: str) -> str | None:
    return next((field for field, words in _FIELDS.items() if re.search(words, name, re.I)), None)


def _title_column(
    header: list[str], sample: list[list[str]], definitions: Mapping[str, str]
) -> int | None:
    """Return the column of titles. "Paper" may hold only links, and "Name" only acronyms."""

    def titles(at: int) -> list[Record]:
        return [read_entry(row[at], definitions) for row in sample if at < len(row) and row[at]]

    named = [
        at for words in _TITLES for at, name in enumerate(header) if re.search(words, name, re.I)
    ]
    for at in named:
        found = [record.title or "" for record in titles(at)]
        if sum(" " in title or not title.isascii() for title in found) * 2 > len(found):
            return at
    for at in range(len(header)):
        column = titles(at)
        linked = [record.title or "" for record in column if _links_paper(record)]
        if sum(len(title.split()) >= _MIN_LINKED_WORDS for title in linked) * 2 > len(column):
            return at
    return next((at for at in named if re.search(_TITLES[0], header[at], re.I)), None)


def _row(
    header: list[str],
    fields: list[str | None],
    title: int | None,
    number: int,
    cells: list[str],
    definitions: Mapping[str, str],
) -> Record:
    cell = cells[title] if title is not None and title < len(cells) else ""
    # With no mark inside it, the whole cell is the title, full stops and all.
    is_bare = cell and not re.search(r"\]\(|\]\[|<|\*\*|https?:", cell)
    if is_bare:
        cell, prefix = split_prefix(cell)
        record = Record(title=unescaped(cell))
        take_venue(record, prefix)
        take_title_tags(record)
    else:
        record = read_entry(cell, definitions)
    record.place = f"line {number}"
    for at, (name, field, cell) in enumerate(zip(header, fields, cells, strict=False)):
        if at != title:
            set_field(record, field, name, _FOLD.sub("", cell), definitions)
    if not record.venue:  # A link's words may be the venue, in a column of any name.
        for label in _LINK_WORDS.findall(" ".join(cells)):
            take_venue(record, label)
    record.links = list(dict.fromkeys(record.links))
    return record
