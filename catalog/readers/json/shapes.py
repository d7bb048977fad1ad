"""Finds the papers in JSON of any shape, and hands each to the module that knows its shape.

A shape's module has `matches(obj)` and `to_record(obj, input_name)`.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from itertools import islice
from types import ModuleType
from typing import Any

import msgspec

from catalog.errors import InputError, NotPaperDataError
from catalog.model import Problem, Record
from catalog.readers.inputs import Input
from catalog.readers.json import json_stream, openreview
from catalog.readers.json.objects import PlainObjects
from catalog.readers.registry import FORMATS, module_of

_Values = Callable[[Input], Iterator[json_stream.Item | Problem]]
_Pass = Callable[[], Iterator[json_stream.Item | Problem]]

_PLAIN = "json"
#: Keys under which services wrap their answer, or each paper of it.
_WRAPPERS = frozenset(
    """message message-items items result results resultList response data hits hit info _source
    search-results attributes citedPaper citingPaper paper papers work works article articles
    publications records entries notes docs submissions metadata""".split()  # noqa: SIM905
)
#: How many objects that are not papers a file may start with before it is judged not to hold any.
_MAX_LEADING_ITEMS = 200


@cache
def _shapes() -> dict[str, ModuleType]:
    return {
        name: module_of(format)
        for name, format in FORMATS.items()
        if format.family == "json" and name != _PLAIN
    }


def detect(input: Input) -> str:
    """Return the shape of the first paper."""
    finder = _Finder(PlainObjects({}, input.in_folder), _PLAIN)
    for item in islice(json_stream.items(input), _MAX_LEADING_ITEMS):
        if not isinstance(item, Problem):
            for shape, _ in finder.papers(item[1]):
                if shape:
                    return shape
    # The user's own column map may yet make papers of them, so `read` decides.
    return _PLAIN


def read(
    input: Input, columns: Mapping[str, str], format: str, values: _Values = json_stream.items
) -> Iterator[Record | Problem]:
    """Read the papers among an input's `values`, which by default are those of its JSON."""
    plain = PlainObjects(columns, input.in_folder)
    finder = _Finder(plain, format)
    problems: list[Problem] | None = []  # Held back until a paper shows what the file is.
    first: Any = None
    items = _with_decisions if format == "openreview" else _numbered
    for place, shape, found in items(partial(values, input), finder):
        if isinstance(found, Problem):
            item: Record | Problem = found
        else:
            first = first or found
            item = _convert(shape, found, place, plain, input.name)
        if problems is None:
            yield item
        elif shape:
            yield from (*problems, item)
            problems = None
        elif isinstance(item, Problem):
            problems.append(item)
            if len(problems) > _MAX_LEADING_ITEMS:
                break
    if problems is not None:
        _refuse(problems, first, input.in_folder)


def _numbered(values: _Pass, finder: "_Finder") -> Iterator[tuple[str, str | None, Any]]:
    """Yield the place, shape and value of each item. Items that share a line are numbered."""
    count, last_line = 0, ""
    for item in values():
        if isinstance(item, Problem):
            yield item.place, None, item
            continue
        line, value = item
        for shape, found in finder.papers(value):
            count += 1
            alone = found is value and line != last_line
            yield (line if alone else f"item {count}"), shape, found
            last_line = line


def _with_decisions(values: _Pass, finder: "_Finder") -> Iterator[tuple[str, str | None, Any]]:
    """Read OpenReview's notes twice, since a decision may come long after its submission."""
    notes = (found for _, shape, found in _numbered(values, finder) if shape == "openreview")
    decisions = openreview.decisions_by_forum(notes)
    for place, shape, found in _numbered(values, finder):
        is_note = shape == "openreview"
        yield place, shape, openreview.with_decisions(found, decisions) if is_note else found


def _convert(
    shape: str | None, found: Any, place: str, plain: PlainObjects, name: str
) -> Record | Problem:
    if shape is None:
        if not found:
            return Problem("skipped", place, "an empty item")
        if isinstance(found, dict):
            return Problem("skipped", place, "it has no title, abstract or identifier")
        return Problem("rejected", place, "not a JSON object")
    item: Record | Problem
    item = plain.to_record(found) if shape == _PLAIN else _shapes()[shape].to_record(found, name)
    if isinstance(item, Problem):
        return msgspec.structs.replace(item, place=place)
    item.place = place
    return item


def _refuse(problems: list[Problem], first: Any, in_folder: bool) -> None:
    """Say why a file held no paper, unless it is an answer with no results."""
    if problems and first is None and problems[0].severity == "rejected":
        raise InputError(str(problems[0]))
    if isinstance(first, dict) and not in_folder:
        keys = ", ".join(key[:30] for key in islice(first, 6))
        raise NotPaperDataError(
            f"data with no papers in it (its keys are {keys}); "
            "if one holds titles, name it with --map KEY=title"
        )
    if first is not None:
        raise NotPaperDataError("data with no papers in it")


def _as_rows(value: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the rows of a table that is stored by columns, or none if the value is no such table.

    By default pandas writes {"title": {"0": ..., "1": ...}, "year": {"0": ...}}.
    """
    first = next(iter(value.values()))
    if not first or not all(map(str.isdecimal, first)):
        return []
    if not all(
        isinstance(cells, dict) and cells.keys() == first.keys() for cells in value.values()
    ):
        return []
    return [{name: cells[row] for name, cells in value.items()} for row in first]


class _Finder:
    def __init__(self, plain: PlainObjects, format: str) -> None:
        self._plain = plain
        self._format = format
        # The file's own shape is tried first, which is nearly always the only test.
        self._shapes = sorted(_shapes().items(), key=lambda pair: pair[0] != format)

    def papers(self, value: Any) -> Iterator[tuple[str | None, Any]]:
        """Yield the papers in a value with their shapes, or the value itself with None."""
        if isinstance(value, list):
            for item in value:
                yield from self.papers(item)
        elif not isinstance(value, dict):
            yield None, value
        elif isinstance(next(iter(value.values()), None), dict) and (rows := _as_rows(value)):
            yield from self.papers(rows)
        elif shape := self._shape(value):
            yield shape, value
        else:
            yield from self._unwrapped(value)

    def _shape(self, value: dict[str, Any]) -> str | None:
        for name, module in self._shapes:
            if module.matches(value):
                return name
        if not self._plain.matches(value):
            return None
        # A sparse item among others of a known shape has that shape too.
        return self._format if self._format == "csl-json" else _PLAIN

    def _unwrapped(self, value: dict[str, Any]) -> Iterator[tuple[str | None, Any]]:
        has_papers = False
        for key, member in value.items():
            if isinstance(member, dict) and key not in _WRAPPERS:
                if shape := self._shape(member):  # Papers by their ids.
                    has_papers = True
                    yield shape, member
            elif isinstance(member, list | dict):
                found = list(self.papers(member))
                if any(shape for shape, _ in found) or (key in _WRAPPERS and not found):
                    has_papers = True
                    yield from found
        if not has_papers:
            yield None, value
