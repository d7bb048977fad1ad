"""CSV and TSV: the separator, and quotes that are not as they should be."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from catalog.errors import InputError
from catalog.limits import MAX_FIELD, MAX_RECORD
from catalog.model import Problem, Record
from catalog.readers.inputs import Input
from catalog.readers.tables import embase
from catalog.readers.tables.cells import HEADER_SEARCH, Row, header_score, read_table

_SEPARATORS = ",\t;|"
_MARKDOWN_RULE = re.compile(r"^[ |:]*+-++[ :]*+\|[-| :]*+$", re.MULTILINE)
#: This is longer than any column's name, and shorter than most clauses of prose.
_LONGEST_NAME = 40


def sniff(head: str) -> bool:
    """Tell whether the text has a header that names papers, or rows too regular for prose."""
    if _MARKDOWN_RULE.search(head):
        return False
    if embase.sniff(head):
        return True
    for separator in _SEPARATORS:
        rows = _top(head, separator)
        for at, cells in enumerate(rows):
            below = rows[at + 1 : at + 4]
            fits = not below or any(len(row) >= min(len(cells), 3) for row in below)
            if len(cells) > 1 and fits and header_score(cells, {}) > (at > 0):
                return True
        if _is_regular(rows[:-1] if len(rows) > 3 else rows):
            return True
    return False


def opens_with_header(head: str) -> bool:
    first_line = head.lstrip().partition("\n")[0]
    return any(header_score(first_line.split(mark), {}) > 1 for mark in ",\t;")


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    head = input.head()
    if embase.sniff(head):
        separator = max(_SEPARATORS, key=lambda mark: head.count(f'"{mark}"'))
        return embase.read_rows(_rows(input.lines(), separator), columns)

    def score(separator: str) -> tuple[int, int]:
        rows = _top(head, separator)
        scores = [(header_score(cells, columns), len(cells)) for cells in rows]
        best = max(scores, default=(0, 0))
        return best if best[0] else (0, len(rows[0]) if rows else 0)

    separator = max(_SEPARATORS, key=score)
    if score(separator) == (1, 1):  # In a single column, a comma is part of the title.
        separator = "\t"
    return read_table(_rows(input.lines(), separator), columns, input)


def _top(head: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(head)
    rows = islice(_rows(lines, separator), HEADER_SEARCH)
    return [row[1] for row in rows if not isinstance(row, Problem)]


def _is_regular(rows: list[list[str]]) -> bool:
    return (
        len(rows) > 2
        and len(rows[0]) > 1
        and all(len(name) < _LONGEST_NAME for name in rows[0])
        and all(len(cells) == len(rows[0]) for cells in rows)
    )


class _Lines:
    """Remembers the lines of the row being read, so that all but the first can be read again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._again: deque[str] = deque()
        self._reread = self._length = 0
        self.taken: list[str] = []
        self.first_number = 1

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._lines)
        self.taken.append(line)
        self._length += len(line)
        if self._length > MAX_RECORD:
            raise InputError(
                f"line {self.first_number}: longer than the limit of {MAX_RECORD:,} characters"
            )
        return line

    def start_row(self) -> None:
        self.first_number += len(self.taken)
        self.taken, self._length = [], 0

    def give_back(self) -> None:
        self._reread += self._length - len(self.taken[0])
        if self._reread > MAX_RECORD:
            raise InputError(f"line {self.first_number}: too many quotes are never closed")
        self._again.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _rows(source: Iterable[str], separator: str) -> Iterator[Row | Problem]:
    """Yield the rows of cells.

    Strict parsing finds the unclosed quote that would silently swallow the rows below it.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FIELD))
    lines = _Lines(source)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    width = 0
    while True:
        lines.start_row()
        place = f"line {lines.first_number}"
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _repaired(lines, separator, width)
            if cells is None or "field limit" in str(error):
                yield Problem("rejected", place, _cause(lines.taken[0]))
                continue
        assert cells is not None
        if separator == "\t" and len(cells) != width == lines.taken[0].count("\t") + 1:
            cells = _repaired(lines, separator, width) or cells
        if any(cells):
            width = max(width, len(cells)) if lines.first_number <= HEADER_SEARCH else width
            yield place, cells


def _cause(line: str) -> str:
    if len(line) > MAX_FIELD:
        return f"a cell is longer than the limit of {MAX_FIELD:,} characters"
    return 'a quote is never closed, or one inside a cell is not doubled ("")'


def _repaired(lines: _Lines, separator: str, width: int) -> list[str] | None:
    """Parse a broken row's first line in another way that fits the table's width, if any."""
    lines.give_back()
    line = lines.taken[0].rstrip("\n")
    mark = re.escape(separator)
    quoted, bare = r'"(.*?)(?<!\\)" *+', rf'(?!")[^{mark}]*+'
    # A person types a cell that opens with a quoted word, and puts no quotes around the whole.
    word = rf'"[^"]++" *+[^"{mark} ][^{mark}]*+'
    typed = _cells(line, rf"(?:(?!{word}){quoted}|({word}|{bare}))", mark)
    if not (typed and any(cell[:1] == '"' for cell in typed)) or "".join(typed).count('"') % 2:
        typed = None
    if typed and len(typed) == width:
        return typed
    # Web of Science quotes nothing, so a quote at the start of a cell is the text's own.
    if separator == "\t" and line.count("\t") + 1 == width and '"\t"' not in line:
        return line.split("\t")
    # Others quote every cell, and leave the quotes inside it single or put "\" before them.
    cells = _cells(line, f"(?:{quoted}|({bare}))", mark)
    return cells if cells and len(cells) >= width else typed


def _cells(line: str, form: str, mark: str) -> list[str] | None:
    """Return a line's cells if each fits `form`, whose groups are a quoted and a bare cell."""
    cell = re.compile(rf" *+{form}(?:({mark})|$)")
    cells, at = [], 0
    while found := cell.match(line, at):
        cells.append(re.sub(r'["\\]"', '"', found[1]) if found[1] else found[2] or "")
        if not found[3]:
            return cells
        at = found.end()
    return None
