"""Rows of cells to Records, for CSV and workbooks alike: the header, and rows that are no paper."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from catalog.errors import InputError, NotPaperDataError
from catalog.limits import MAX_COLUMNS, MAX_FIELD
from catalog.model import Problem, Record
from catalog.readers import dates
from catalog.readers.columns import (
    IDENTIFYING,
    holds_short_citations,
    is_about_papers,
    normalize_label,
    plan_columns,
    sure_fields,
)
from catalog.readers.inputs import Input
from catalog.readers.libraries import zotero_exports
from catalog.readers.libraries.attachments import AttachedFiles
from catalog.readers.rows import row_to_record

#: A row's place, and its cells.
Row = tuple[str, list[str]]

#: The header is looked for in this many rows. Embase puts a search's whole history above it.
HEADER_SEARCH = 60
#: What R, pandas, databases and spreadsheets write for nothing.
_NOTHING = frozenset(
    {"", "NA", "N/A", "n/a", "NaN", "nan", "<NA>", "NULL", "null", "None", "\\N", "-", "—"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
#: An apostrophe that keeps a spreadsheet from running a cell, or a formula that keeps zeros.
_GUARDED = re.compile(r"""'('*[=+\-@\t].*)|="([^"]*)\"""", re.DOTALL)
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|count)\W*+(?:\d[\d,. ]*+\w*)?", re.IGNORECASE)
_REMARK = re.compile(
    r"\(?\d+ (?:rows|records|results|papers)\)?$|(?:source|notes?): |page \d+ of \d+$|# "
    r"|(?:exported|generated|downloaded|printed|created|last updated) (?:on|by|from|at|\d)"
    r"|end of (?:report|file|data)$",
    re.IGNORECASE,
)
_NO_HEADER_IN_FOLDER = "a table with no column known to hold titles (see --map)"
_NO_YEAR = re.compile(r"n\.? ?d\.?|in press|forthcoming|unknown|to appear|0|\?+|tb[ad]", re.I)


def header_score(cells: Sequence[str], columns: Mapping[str, str]) -> int:
    """Count the fields that a row names, or return 0 if it cannot head a table of papers."""
    names = [cell.strip() for cell in cells[:MAX_COLUMNS] if len(cell) < 100]
    sure = sure_fields(names, columns)
    if sure and (sure & IDENTIFYING or any(f == "title" for _, f in plan_columns(names, columns))):
        return len(sure)
    return 0


def read_table(
    rows: Iterable[Row | Problem], columns: Mapping[str, str], input: Input
) -> Iterator[Record | Problem]:
    """Yield the records below the header. Raise NotPaperDataError if no header names papers."""
    rows = iter(rows)
    top = list(islice(rows, HEADER_SEARCH))
    scores = [0 if isinstance(row, Problem) else header_score(row[1], columns) for row in top]
    header = top[scores.index(max(scores))] if any(scores) else None
    if header is None or isinstance(header, Problem):
        raise NotPaperDataError(_NO_HEADER_IN_FOLDER) if input.in_folder else _no_header(top)
    table = _Table(header, columns, files := AttachedFiles(input))
    if not is_about_papers(table.plan, table.names, input.in_folder and not columns):
        raise NotPaperDataError("a table with titles but little else about papers")
    yield from table.missing_columns(header[0], columns)
    for row in chain(top[top.index(header) + 1 :], rows):
        if isinstance(row, Problem):
            yield row
        else:
            yield from table.read(*row)
    yield from files.warnings()


def _no_header(top: list[Row | Problem]) -> NotPaperDataError:
    rows = [
        [cell.strip() for cell in row[1] if cell.strip()] for row in top if isinstance(row, tuple)
    ]
    names = ", ".join(repr(cell[:30]) for cell in max(rows, key=len, default=[])[:6])
    return NotPaperDataError(
        f"no column of titles, abstracts or DOIs (the columns are {names or 'empty'}); "
        "add a header row, or name one with --map COLUMN=title"
    )


class _Table:
    def __init__(self, header: Row, columns: Mapping[str, str], files: AttachedFiles) -> None:
        place, cells = header
        if len(cells) > MAX_COLUMNS:
            raise InputError(f"{place}: more than the limit of {MAX_COLUMNS:,} columns")
        self._header = [cell.strip() for cell in cells]
        self.names = _unique(self._header)
        self.plan = plan_columns(self.names, columns)
        self._year = next((name for name, field in self.plan if field == "year"), None)
        self._date = next((name for name, field in self.plan if field == "date"), None)
        self._cited = next(filter(holds_short_citations, self.names), None)
        self._warned: set[str] = set()
        self._files, self._is_zoteros = files, zotero_exports.is_zotero_table(self.names)

    def missing_columns(self, place: str, columns: Mapping[str, str]) -> Iterator[Problem]:
        present = set(map(normalize_label, self.names))
        for name in columns:
            if normalize_label(name) not in present:
                yield Problem("warning", place, f"there is no column {name!r} to map")
        if all(field != "title" for _, field in self.plan):
            cause = "no column is known to hold titles; if one does, use --map COLUMN=title"
            yield Problem("warning", place, cause)

    def read(self, place: str, cells: list[str]) -> Iterator[Record | Problem]:
        cells = [_value(cell) for cell in cells]
        filled = [cell for cell in cells if cell]
        # A table that was copied from a chat or a README brings its code fence along.
        if not filled or (len(filled) == 1 and filled[0] == "```"):
            return
        if max(map(len, filled)) > MAX_FIELD:
            cause = f"a cell is longer than the limit of {MAX_FIELD:,} characters"
            yield Problem("rejected", place, cause)
        elif cells == self._header:
            yield Problem("skipped", place, "the header again")
        elif len(self.names) > 1 and _is_footer(filled):
            yield Problem("skipped", place, f"a note or total, not a paper: {filled[0][:40]!r}")
        else:
            row = dict(zip(self.names, cells, strict=False))
            record = row_to_record(row, self.plan, place)
            if self._is_zoteros:
                paths = zotero_exports.add_row_marks(record, row)
                record.attachments = self._files.find(paths, place)
            yield from self._surplus(record, cells[len(self.names) :])
            yield from self._doubts_about_dates(record)
            if (cited := record.extra.get(self._cited or "")) and not record.authors:
                cause = f'{cited[:60]!r} is not like "Loon et al. (2019)", so it gives no author'
                yield Problem("warning", place, f"{cause} or year")
            yield record

    def _doubts_about_dates(self, record: Record) -> Iterator[Problem]:
        year, date = (record.extra.get(name or "", "")[:30] for name in (self._year, self._date))
        if record.year is None and (given := year or date) and not _NO_YEAR.fullmatch(given):
            cause = f"{given!r} has no year of four digits, so the year is left unknown"
            yield Problem("warning", record.place, cause)
        elif dates.is_ambiguous(date):
            cause = f"in dates like {date} either number could be the month, so only the year is"
            yield from self._once("dates", record.place, f"{cause} kept; write them as 2024-01-31")

    def _once(self, kind: str, place: str, cause: str) -> Iterator[Problem]:
        """Yield a warning only the first time that its kind occurs in the file."""
        if kind not in self._warned:
            self._warned.add(kind)
            yield Problem("warning", place, cause)

    def _surplus(self, record: Record, cells: list[str]) -> Iterator[Problem]:
        cause = f"{len(self.names) + len(cells)} cells under a header of {len(self.names)}"
        if any(cells):
            record.extra["cells past the header"] = cells
            hint = "if a value has the separator in it, put it in quotes"
            yield Problem("warning", record.place, f"{cause}; {hint}")
        # One is only a separator at the end of the line, as Web of Science writes.
        elif len(cells) > 1:
            yield from self._once("surplus", record.place, f"{cause}; the others are empty")


def _unique(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(header, 1):
        names[name if name and name not in names else f"{name} (column {number})".lstrip()] = None
    return list(names)


def _value(cell: str) -> str:
    cell = cell.strip()
    if cell in _NOTHING:
        return ""
    guarded = cell[0] in "'=" and _GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell


def _is_footer(filled: list[str]) -> bool:
    if _TOTAL.fullmatch(filled[0]):
        return not any(letter.isalpha() for cell in filled[1:] for letter in cell)
    return len(filled) == 1 and bool(_REMARK.match(filled[0]))
