"""Taking entries out of a .bib file byte for byte, with all that they depend on.

Nothing is interpreted or repaired here, as it is when a file is ingested.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_OPENING = re.compile(rb"^[ \t]*%.*|(?<!\w)@\s*([A-Za-z]\w*)\s*([{(])", re.MULTILINE)
_BRACE = re.compile(rb"[{}]")
_IN_PARENTHESES = re.compile(rb'[{")]')
_GAP = rb"(?:\s|%.*)*+"
_KEY = re.compile(_GAP + rb"([^\s,}]*)")
_STRING_NAME = re.compile(_GAP + rb"([^\s=]*)")
_OPENER = re.compile(rb"[{(]")
_BARE_WORD = re.compile(rb"[^\s\"#%'(),={}]++(?!\s*=)")
_KEY_LIST = rb"\b(?:%b)\s*=\s*[{\"]([^{}\"]*)"
# BibTeX follows `crossref`, and Biber the others too.
_REFERENCES = re.compile(_KEY_LIST % b"crossref|xref|xdata|entryset|related", re.IGNORECASE)
_ALIASES = re.compile(_KEY_LIST % b"ids", re.IGNORECASE)


class Block(NamedTuple):
    """An entry, a @string or a @preamble, as it is written."""

    #: The block's type, in lower case.
    type: str
    #: An entry's key, a string's name in lower case, or "".
    name: str
    text: bytes
    #: Where it starts in the file, or for a file in UTF-16, in that as UTF-8.
    start: int = 0

    @property
    def is_entry(self) -> bool:
        return self.type not in ("string", "preamble")

    @property
    def keys(self) -> list[str]:
        """Return the keys that an entry can be cited by."""
        return [self.name, *_listed(_ALIASES, self.text)] if self.is_entry else []


def blocks(data: bytes) -> Iterator[Block]:
    """Yield the blocks of a file, but for comments and those that are never closed."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()  # No export could stand beside UTF-16.
    if data.startswith(codecs.BOM_UTF8):
        data = data.replace(codecs.BOM_UTF8, b" " * len(codecs.BOM_UTF8), 1)
    closing, at = _closing_braces(data), 0
    while opening := _OPENING.search(data, at):
        at = opening.end()
        if not opening[1]:
            continue
        end = closing.get(at - 1) if opening[2] == b"{" else _closing_parenthesis(data, at, closing)
        if end is None:
            continue
        kind = opening[1].decode().lower()
        named = (_STRING_NAME if kind == "string" else _KEY).match(data, at, end)
        name = _decoded(named[1]) if named and kind != "preamble" else ""
        if kind != "comment":
            name = name.lower() if kind == "string" else name
            yield Block(kind, name, data[opening.start() : end], opening.start())
        at = end


def needed(found: list[Block], keys: Iterable[str]) -> list[Block]:
    """Return the entries with these keys, their parents and the strings that they use.

    The order is the file's. Every @preamble goes along, since a style may use what it defines.
    """
    entries: dict[str, list[int]] = defaultdict(list)
    strings: dict[str, list[int]] = defaultdict(list)
    for number, block in enumerate(found):
        for key in block.keys:
            entries[key.lower()].append(number)
        if block.type == "string":
            strings[block.name].append(number)

    def with_key(key: str) -> list[int]:
        """Find a key as Biber does, or else as BibTeX does, which ignores case."""
        numbers = entries.get(key.lower(), [])
        return [number for number in numbers if key in found[number].keys] or numbers

    waiting = [number for key in keys for number in with_key(key)]
    if waiting:
        waiting += [number for number, block in enumerate(found) if block.type == "preamble"]
    taken: set[int] = set()
    while waiting:
        if (number := waiting.pop()) not in taken:
            taken.add(number)
            text = found[number].text
            waiting += [n for key in _listed(_REFERENCES, text) for n in with_key(key)]
            waiting += [n for name in _macros(text) for n in strings.get(name, ())]
    return [found[number] for number in sorted(taken)]


def _macros(text: bytes) -> set[str]:
    """Return the words that stand outside a block's braced values, in lower case."""
    closing, outside = _closing_braces(text), []
    at = len(_OPENER.split(text, maxsplit=1)[0]) + 1
    for start in sorted(closing):
        if start >= at:
            outside.append(text[at:start])
            at = closing[start]
    return {_decoded(word).lower() for word in _BARE_WORD.findall(b" ".join([*outside, text[at:]]))}


def _closing_braces(data: bytes) -> dict[int, int]:
    """Map the place of each opening brace to the end of its partner."""
    closing, unclosed = {}, []
    for brace in _BRACE.finditer(data):
        if brace[0] == b"{":
            unclosed.append(brace.start())
        elif unclosed:
            closing[unclosed.pop()] = brace.end()
    return closing


def _closing_parenthesis(data: bytes, at: int, closing: dict[int, int]) -> int | None:
    quoted = False
    while mark := _IN_PARENTHESES.search(data, at):
        at = closing.get(mark.start(), mark.end())
        quoted ^= mark[0] == b'"'
        if mark[0] == b")" and not quoted:
            return at
    return None


def _listed(field: re.Pattern[bytes], text: bytes) -> list[str]:
    return [_decoded(key).strip() for keys in field.findall(text) for key in keys.split(b",")]


def _decoded(name: bytes) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("latin-1")
