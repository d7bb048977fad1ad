"""Changes some fields in the text of one entry, in the layout that the entry has. No I/O."""

import re
from typing import NamedTuple

from catalog.exports.bib.own_entries import ENTRY_FIELDS
from catalog.exports.bib.syntax import Bare, Fields

_HEAD = re.compile(r"@\s*(\w+)\s*[{(]\s*[^\s,]+")
_NAME = re.compile(r'(?:[\s,]|%.*)*+([^\s=,{}()"#%@][^=,{}"#%\r\n]*?)(\s*=\s*)')
_END = re.compile(r"(?:[\s,]|%.*)*+[})]\Z")
_BARE = re.compile(r'[^\s,#{}()"]+')
_JOIN = re.compile(r"\s*#\s*")
_DELIMITER = re.compile(r'\\"|[{}"]')
_COMMA = re.compile(r"[ \t]*,")
_LINE_END = re.compile(r"[ \t]*(?:%[^\r\n]*)?(?=\r?\n)")
_LINE_START = re.compile(r"\r?\n[ \t]*(?:,[ \t]*)?\Z")


class LayoutError(Exception):
    """An entry's syntax is too irregular for its fields to be told apart with certainty."""


class _Field(NamedTuple):
    name: str
    #: Where its name starts, the text from there to its value, and where that ends.
    start: int
    spelled: str
    equals: str
    end: int

    @property
    def value_start(self) -> int:
        return self.start + len(self.spelled) + len(self.equals)


def edited(text: str, kind: str, changes: Fields) -> str:
    """Return the entry with this type and these values. None removes a field."""
    changes = dict(changes)
    for name in [name for name, tex in changes.items() if tex is not None]:
        fields = _fields(text)
        # `booktitle` takes the place of `journal`.
        twins = next((names for names in ENTRY_FIELDS.values() if name in names), ())
        places = [name, *(twin for twin in twins if changes.get(twin, "") is None)]
        old = next((field for place in places for field in fields if field.name == place), None)
        tex = changes[name] or ""
        text = _replaced(text, fields, old, name, tex) if old else _added(text, fields, name, tex)
    for name in [name for name, tex in changes.items() if tex is None]:
        while old := next((field for field in _fields(text) if field.name == name), None):
            text = _removed(text, old)
    head = _HEAD.match(text)
    assert head
    if head[1].lower() == kind:
        return text
    return text[: head.start(1)] + _in_case_of(head[1], kind) + text[head.end(1) :]


def _fields(text: str) -> list[_Field]:
    if not (head := _HEAD.match(text)):
        raise LayoutError
    fields, at = [], head.end()
    while not _END.match(text, at):
        if not (named := _NAME.match(text, at)):
            raise LayoutError
        at = _value_end(text, named.end())
        while joined := _JOIN.match(text, at):
            at = _value_end(text, joined.end())
        fields.append(_Field(named[1].lower(), named.start(1), named[1], named[2], at))
    if not fields:
        raise LayoutError
    return fields


def _value_end(text: str, start: int) -> int:
    if bare := _BARE.match(text, start):
        return bare.end()
    closer, depth = {"{": "}", '"': '"'}.get(text[start : start + 1]), 0
    for mark in _DELIMITER.finditer(text, start + 1):
        if mark[0] == closer and not depth:
            return mark.end()
        depth += (mark[0] == "{") - (mark[0] == "}")
    raise LayoutError


def _replaced(text: str, fields: list[_Field], old: _Field, name: str, tex: str) -> str:
    opening = old.spelled + old.equals if old.name == name else _opening(fields, old, name)
    is_bare = text[old.value_start : old.end].isdigit() and tex.isdigit()
    return (
        text[: old.start]
        + opening
        + (tex if is_bare else _value(text, fields, tex))
        + text[old.end :]
    )


def _added(text: str, fields: list[_Field], name: str, tex: str) -> str:
    """Add a field after the last, with a comma at its end only if that has one."""
    last = fields[-1]
    new = _opening(fields, last, name) + _value(text, fields, tex)
    line_start = _LINE_START.search(text, 0, last.start)
    comma = _COMMA.match(text, last.end)
    at = comma.end() if comma else last.end
    if not line_start:
        return f"{text[: last.end]}, {new}{text[last.end :]}"
    if comma and "," in line_start[0]:
        return text[: last.end] + line_start[0] + new + text[last.end :]
    # A comment stays on the line that it is about.
    end = line_end.end() if (line_end := _LINE_END.match(text, at)) else at
    joint = "" if comma or "," in line_start[0] else ","
    return text[:at] + joint + text[at:end] + line_start[0] + new + "," * bool(comma) + text[end:]


def _removed(text: str, old: _Field) -> str:
    comma = _COMMA.match(text, old.end)
    before, after = text[: old.start], text[comma.end() if comma else old.end :]
    line_start, line_end = _LINE_START.search(before), _LINE_END.match(after)
    if line_start and "," in line_start[0]:  # Each line starts with its comma.
        return before[: line_start.start()] + text[old.end :]
    if line_start and line_end and "%" not in line_end[0]:
        before, after = before[: line_start.start()], after[line_end.end() :]
    elif comma:
        after = after.lstrip(" \t")
    fields = _fields(before + after)
    if not comma and fields[-1].end <= len(before):  # It was last, so now another has no comma.
        end = fields[-1].end
        spare = _COMMA.match(before, end)
        before = before[:end] + before[spare.end() :].rstrip(" ") if spare else before
    return before + after


def _opening(fields: list[_Field], model: _Field, name: str) -> str:
    """Return a field's name and equals sign, lined up with the others if they are."""
    widths = {len(field.spelled + field.equals) for field in fields}
    name, equals = _in_case_of(model.spelled, name), model.equals
    if len(widths) == 1 and len({len(field.name) for field in fields}) > 1:
        before, _, after = equals.partition("=")
        spare = len(model.name) - len(name)
        if len({field.equals.index("=") for field in fields}) > 1:
            equals = " " * max(len(before) + spare, 1) + "=" + after
        else:
            equals = before + "=" + " " * max(len(after) + spare, 1)
    return name + equals


def _value(text: str, fields: list[_Field], tex: str) -> str:
    if isinstance(tex, Bare):
        return tex
    openers = [text[field.value_start] for field in fields]
    is_quoted = openers.count('"') > openers.count("{") and '"' not in tex
    return f'"{tex}"' if is_quoted else f"{{{tex}}}"


def _in_case_of(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word
