"""Reads a note's YAML properties, and changes some while all others stay as they are spelled."""

import json
import re
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import yaml

Value = str | int | list[str]

#: Text that every version of YAML reads as text without quotes.
_PLAIN = re.compile(
    r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[^\W\d_][\w ./-]*(?<! )", re.IGNORECASE
)
_COMMENT = re.compile(r"#[^\r\n]*")
_REST_OF_LINE = re.compile(r"[^\n]*\n?")
_NULLS = ("", "~", "null")
# The C parser is ten times as fast, which is most of the time of a second run.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class UneditableError(Exception):
    """The properties are no YAML, or not one property below another."""


class Property(NamedTuple):
    #: Its value as a list of texts, since Obsidian converts between types. None if it is nested.
    items: list[str] | None
    #: Its lines, and the comments on them.
    start: int
    end: int
    comments: list[str]


def parse(source: str) -> dict[str, Property]:
    """Return the properties in the text between a note's two rules of dashes."""
    try:
        events = list(yaml.parse(source, _LOADER))[2:-2]
    except (yaml.YAMLError, UnicodeError) as error:
        raise UneditableError from error
    if not events:
        return {}
    if not isinstance(events[0], yaml.MappingStartEvent) or events[0].flow_style:
        raise UneditableError
    nodes: list[list[yaml.Event]] = []
    depth = 0
    for event in events[1:-1]:
        if not depth:
            nodes.append([])
        nodes[-1].append(event)
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth < 0:  # A second document follows.
            raise UneditableError
    found = {}
    for (name, *_), value in zip(nodes[::2], nodes[1::2], strict=True):
        if not isinstance(name, yaml.ScalarEvent) or name.value in found:
            raise UneditableError
        found[name.value] = _property(source, name, value)
    return found


def as_items(value: Value) -> list[str]:
    """Return a value as `parse` would give it."""
    return value if isinstance(value, list) else [str(value)]


def changed(source: str, changes: Mapping[str, Value | None], newline: str) -> str:
    """Set these properties, and remove those that are None. A new one goes last."""
    before = parse(source)
    result = source + "".join(
        _lines(name, value, newline) for name, value in changes.items() if name not in before
    )
    for name in reversed([name for name in before if name in changes]):
        _, start, end, comments = before[name]
        kept = "".join(comment + newline for comment in comments)
        result = result[:start] + _lines(name, changes[name], newline) + kept + result[end:]
    expected = {name: each.items for name, each in before.items() if name not in changes}
    expected |= {name: as_items(value) for name, value in changes.items() if value is not None}
    if {name: each.items for name, each in parse(result).items()} != expected:
        raise UneditableError
    return result


def _property(source: str, name: yaml.ScalarEvent, value: list[yaml.Event]) -> Property:
    scalars = [event for event in value if isinstance(event, yaml.ScalarEvent)]
    is_list = isinstance(value[0], yaml.SequenceStartEvent)
    is_flat = len(scalars) == len(value) - 2 * is_list
    is_flat = is_flat and not any(getattr(event, "anchor", None) for event in value)
    items = [each.value for each in scalars if each.style or each.value not in _NULLS]
    # A list of lines ends only where the next property starts, past any comments.
    last = value[-1] if getattr(value[0], "flow_style", False) else [name, *scalars][-1]
    rest = _REST_OF_LINE.match(source, _span(last)[1] - 1)
    end = rest.end() if rest else len(source)
    spans = [*map(_span, (name, *scalars)), (end, end)]
    gaps = (source[one[1] : other[0]] for one, other in pairwise(spans))
    comments = [comment for gap in gaps for comment in _COMMENT.findall(gap)]
    start = source.rfind("\n", 0, _span(name)[0]) + 1
    return Property(items if is_flat else None, start, end, comments)


def _span(event: yaml.Event) -> tuple[int, int]:
    assert event.start_mark and event.end_mark
    return event.start_mark.index, event.end_mark.index


def _lines(name: str, value: Value | None, newline: str) -> str:
    if value is None:
        return ""
    if isinstance(value, list):
        return f"{name}:{newline}" + "".join(f"  - {_scalar(item)}{newline}" for item in value)
    return f"{name}: {_scalar(value)}{newline}"


def _scalar(value: str | int) -> str:
    is_plain = isinstance(value, int) or _PLAIN.fullmatch(value)
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)
