"""Any tabular result as named, typed columns, from which data frames and plain tables are made."""

import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple

from catalog.display.links import main_url
from catalog.display.naming import headline
from catalog.displayable import Rows
from catalog.model import Paper
from catalog.results import (
    Count,
    Facets,
    Growth,
    MapPoint,
    PaperMap,
    Point,
    Rising,
    Stats,
    Suggestions,
    TagCount,
    Theme,
    Trends,
)
from catalog.search.result_page import Results


class Column(NamedTuple):
    #: str, int, float, bool, bytes, datetime, `list` for lists of text, or `object` for a mixture.
    kind: type
    values: list[Any]


Columns = dict[str, Column]

#: The attributes that hold a time in UTC.
_TIMES = frozenset(("added", "updated", "seen", "time"))
#: The columns of a frame of papers. A name means what it does in a CSV export.
_PAPER_COLUMNS = (
    *("key", "title", "authors", "year", "venue", "decision", "status", "tags", "notes", "gist"),
    *("abstract", "summary", "topics", "keywords", "introduces", "methods", "datasets", "models"),
    *("url", "pdf", "code", "doi", "arxiv", "openreview", "pmid", "acl", "type", "container"),
    *("date", "volume", "issue", "pages", "publisher", "citation_key", "citations"),
    *("label", "more_authors", "added"),
)


def _tags(field: str, value: str) -> tuple[type, Callable[[Paper], list[str]]]:
    return list, lambda paper: [tag.name for tag in paper.tags if getattr(tag, field) == value]


#: The columns that are not simply the paper's attribute of the same name.
_COMPOSED: dict[str, tuple[type, Callable[[Paper], Any]]] = {
    "tags": _tags("origin", "user"),
    "keywords": _tags("origin", "source"),
    "introduces": _tags("kind", "introduces"),
    **{f"{kind}s": _tags("kind", kind) for kind in ("topic", "method", "dataset", "model")},
    "url": (str, main_url),
    "pdf": (str, lambda paper: paper.url("pdf")),
    "code": (str, lambda paper: paper.url("code")),
    "label": (str, headline),
}


def columns_of(result: object) -> Columns:
    match result:
        case Suggestions(papers=papers):
            return _of_papers(papers) | {
                "score": Column(float, [result.scores.get(paper.key) for paper in papers]),
                "shared": Column(list, [result.shared.get(paper.key) for paper in papers]),
            }
        case Results():
            return _of_papers(list(result))
        case Trends(series=series):
            queries = [each.query for each in series for _ in each.points]
            points = [point for each in series for point in each.points]
            return {"query": Column(str, queries)} | _of_values(Point, points)
        case Rising():
            return _of_values(Growth, result.tags)
        case PaperMap():
            return _of_values(MapPoint, result.points)
        case Stats() | Facets():
            groups = count_groups(result)
            names = [name for name, counts in groups.items() for _ in counts]
            counts = [count for each in groups.values() for count in each]
            return {"group": Column(str, names)} | _of_values(Count, counts)
        case Rows():
            return _of_rows(result, result._shape)  # noqa: SLF001
    raise TypeError(f"{type(result).__name__} has no columns.")


def count_groups(result: Stats | Facets) -> dict[str, list[Count]]:
    """Return each list of counts, by the name of its attribute."""
    hints = typing.get_type_hints(type(result))
    return {name: getattr(result, name) for name, hint in hints.items() if hint == list[Count]}


def _of_rows(rows: Sequence[Any], shape: type | Sequence[str]) -> Columns:
    if shape is Theme:
        return {
            "theme": Column(str, [theme.name for theme in rows for _ in theme.keys]),
            "key": Column(str, [key for theme in rows for key in theme.keys]),
        }
    if shape is TagCount:
        tree = list(_with_parents(rows, None))
        counts = _of_values(TagCount, [tag for tag, _ in tree], without="children")
        return counts | {"parent": Column(str, [parent for _, parent in tree])}
    return _of_values(shape, rows) if isinstance(shape, type) else _of_dicts(shape, rows)


def _with_parents(
    tags: Iterable[TagCount], parent: str | None
) -> Iterator[tuple[TagCount, str | None]]:
    for tag in tags:
        yield tag, parent
        yield from _with_parents(tag.children, tag.name)


def _of_papers(papers: Sequence[Paper]) -> Columns:
    hints = typing.get_type_hints(Paper)
    return {
        name: Column(_COMPOSED[name][0], list(map(_COMPOSED[name][1], papers)))
        if name in _COMPOSED
        else _attribute(name, hints[name], papers)
        for name in _PAPER_COLUMNS
    }


def _of_values(kind: type, values: Sequence[object], without: str = "") -> Columns:
    hints = typing.get_type_hints(kind)
    return {name: _attribute(name, hint, values) for name, hint in hints.items() if name != without}


def _of_dicts(names: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> Columns:
    """Type each column by its values. One without any is typed as a paper's attribute would be."""
    numbers = {name for name, hint in typing.get_type_hints(Paper).items() if _kind(hint) is int}
    return {
        name: _typed([row.get(name) for row in rows], int if name in numbers else str)
        for name in names
    }


def _attribute(name: str, hint: object, owners: Sequence[object]) -> Column:
    values = [getattr(owner, name) for owner in owners]
    if name in _TIMES:
        try:
            return Column(datetime, [text and _time(text) for text in values])
        except (TypeError, ValueError):
            pass  # Another client wrote something else there, which is kept as it is.
    return _typed(values, _kind(hint))


def _time(text: str) -> datetime:
    time = datetime.fromisoformat(text)
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _kind(hint: object) -> type:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, UnionType):
        return _kind(parts[0])
    return str if origin is Literal else typing.cast(type, origin or hint)


def _typed(values: list[Any], if_empty: type) -> Column:
    kinds: set[type] = set(map(type, values)) - {NoneType}
    if kinds == {int, float} and all(v is None or float(v) == v for v in values):
        return Column(float, [None if value is None else float(value) for value in values])
    return Column(object if len(kinds) > 1 else next(iter(kinds), if_empty), values)
