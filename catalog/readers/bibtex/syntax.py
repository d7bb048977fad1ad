"""BibTeX's syntax: entries, fields, macros and comments. What the fields mean is in `entries`.

The text is cut into blocks at each line that looks like the start of an entry. A broken entry
then costs only its own block, and no text is scanned more than a fixed number of times.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

from catalog import limits
from catalog.errors import InputError
from catalog.model import Problem

#: Blocks that an open brace may run across, for an abstract whose lines start with "@name{".
#: More would let a missing brace pair up with a spare one far below, and swallow what is between.
_REACH = 12

#: A line with no more characters than this cannot hold an author, a title and a year.
_MIN_CITATION = 25

_YEAR_OR_DOI = re.compile(r"\b(?:(?:1[6-9]|20)\d\d[a-z]?\b|10\.\d{4,9}/)")
_PHRASE_END = re.compile(r"[.,][”\"]?(?:\s|$)")
_BLOCK_START = re.compile(r"\n(?=[ \t]*+@[ \t]*+[A-Za-z]\w{0,40}+\s{0,40}+[{(])")
_OPENING = re.compile(
    r"^[ \t]*+%.*"  # A comment.
    r"|(?<!\w)@[ \t]*+([A-Za-z]\w{0,40}+)\s*+([{(])"
    r"|^[ \t]*+@[A-Za-z]++[ \t]++[^\s,]++,$",  # An entry that lacks its brace.
    re.MULTILINE,
)
_KEY = re.compile(r"\s*+((?:[^,={}\n]|\{[^{}\n]*+\})*+)(?!=)|\s*+([^,\s{}\"]++)(?=,)")
_GAP = re.compile(r"(?:[\s,\0]++|%.*+)*+")
#: Scopus and Web of Science put spaces in the names of fields.
_NAME = re.compile(r'([^\s=,{}()"#%@][^=,{}"#%\n]{0,60}+)\s*+=\s*+(?:%.*+\s*+)*+')
_NAME_AND_VALUE = re.compile(r'[A-Za-z][\w-]{0,40}+\s*+=\s*+[{"\w]')
_SHALLOW = r"\{((?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+)\}"
#: Nearly every field: one name, one braced value with little nesting, and a comma.
_SIMPLE_FIELD = re.compile(rf"[\s,]*+([\w-]++)\s*+=\s*+{_SHALLOW}(?=\s*+[,}}])")
_BARE = re.compile(r'[^\s,#{}()"]*+')
_JOIN = re.compile(r"\s*+#\s*+")
_DELIMITER = re.compile(r'\\[\\"]|[{}"]')
_DELIMITER_OR_ESCAPE = re.compile(r'\\.|[{}"]')
_AFTER_QUOTE = re.compile(r"\s*+(?:[,#})%]|[\w-]++\s*+=|\Z)")
_FIELD_LIKE = re.compile(r'[,\n]\s{0,40}+[A-Za-z][\w-]{0,40}+[ \t]*+=[ \t]*+[{"\d]')
_MACRO_NAME = re.compile(r"[A-Za-z][\w.:+-]*")
_STRING = re.compile(r"@[ \t]*+string", re.IGNORECASE)
_PREAMBLE = re.compile(r"@[ \t]*+preamble", re.IGNORECASE)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass
class Entry:
    kind: str
    key: str = ""
    line: int = 0
    #: Names are in lower case, and macros are expanded.
    fields: dict[str, str] = field(default_factory=dict)
    #: The later values of fields that are given more than once.
    repeated: list[tuple[str, str]] = field(default_factory=list)
    #: For a field with a month's macro or an undefined one, its pieces joined by # signs.
    expressions: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Definitions:
    """What a file has defined so far, which grows as it is read."""

    #: Gives the macros of other files, with None for one that they define differently.
    elsewhere: Callable[[], Mapping[str, str | None]] = dict
    strings: dict[str, str] = field(default_factory=dict)
    preambles: list[str] = field(default_factory=list)


class _BrokenError(Exception):
    def __init__(self, cause: str, at: int) -> None:
        super().__init__(cause)
        self.at = at


class _UnclosedError(_BrokenError):
    """The text ended inside a value."""


def entries(chunks: Iterable[str], defined: Definitions | None = None) -> Iterator[Entry | Problem]:
    """Yield each entry but @string, @comment and @preamble, or why it cannot be read."""
    return _entries(_blocks(chunks), _Parser(defined or Definitions()))


def strings(chunks: Iterable[str], defined: Definitions) -> dict[str, str]:
    """Return the macros of a file, without the cost of parsing its entries."""
    deque(_entries(filter(_STRING.search, _blocks(chunks)), _Parser(defined)), maxlen=0)
    return defined.strings


def preambles(chunks: Iterable[str]) -> list[str]:
    """Return the preambles of a file, without the cost of parsing its entries."""
    defined = Definitions()
    deque(_entries(filter(_PREAMBLE.search, _blocks(chunks)), _Parser(defined)), maxlen=0)
    return defined.preambles


def _entries(blocks: Iterator[str], parser: "_Parser") -> Iterator[Entry | Problem]:
    ahead: deque[str] = deque()
    line = 1
    while True:
        ahead.extend(islice(blocks, _REACH + 1 - len(ahead)))
        if not ahead:
            return
        text, at, counted = ahead.popleft(), 0, 0
        parser.budget += len(text) * limits.MAX_EXPANSION
        is_broken = False
        while True:
            opening = _OPENING.search(text, at)
            end = opening.start() if opening else len(text)
            if end - at > _MIN_CITATION and not is_broken:
                line += text.count("\n", counted, at)
                counted = at
                yield from _citations_outside(text[at:end], line)
            if not opening:
                break
            at = opening.end()
            if opening[0].lstrip().startswith("%"):
                continue
            line += text.count("\n", counted, opening.start())
            counted = opening.start()
            try:
                entry, text, at = _entry(parser, text, opening, ahead)
            except _BrokenError as error:
                at, is_broken = error.at, True
                if (opening[1] or "").lower() != "comment":
                    yield Problem("rejected", f"line {line}", _describe(error, text, opening))
            else:
                entry.line, is_broken = line, False
                if entry.kind not in ("string", "comment", "preamble"):
                    yield entry
        line += text.count("\n", counted)


def _citations_outside(text: str, first_line: int) -> Iterator[Problem]:
    """Warn of each line between entries that may cite a work. BibTeX takes it for a comment."""
    for number, line in enumerate(text.split("\n"), first_line):
        is_dated = len(line) > _MIN_CITATION and _YEAR_OR_DOI.search(line)
        if is_dated and len(_PHRASE_END.findall(line)) > 1 and not _FIELD_LIKE.search(f",{line}"):
            cause = f'not read, since it is outside any BibTeX entry: "{line.strip()[:60]}"'
            yield Problem("warning", f"line {number}", cause)


def _describe(error: _BrokenError, text: str, opening: re.Match[str]) -> str:
    key = _KEY.match(text, opening.end(), opening.end() + 100)
    name = (key[1] or "").strip() if key and opening[1] else ""
    return f"in the entry '{name}', {error}" if name else str(error)


def _blocks(chunks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for chunk in chunks:
        # An opening may have been cut in two where the last chunk ended.
        text, start = rest + chunk, 0
        for found in _BLOCK_START.finditer(text, max(0, len(rest) - 200)):
            yield text[start : found.end()]
            start = found.end()
        rest = text[start:]
        if len(rest) > limits.MAX_RECORD:
            raise InputError(
                f"an entry is longer than the limit of {limits.MAX_RECORD:,} characters"
            )
    yield rest


def _entry(
    parser: "_Parser", text: str, opening: re.Match[str], ahead: deque[str]
) -> tuple[Entry, str, int]:
    """Parse an entry. Return it, its block with any others that it ran into, and where it ends."""
    if not opening[1]:
        raise _BrokenError("an entry has no opening brace", opening.end())
    try:
        entry, end = parser.entry(text, opening)
    except _BrokenError as error:
        if retried := _retry(parser, text, opening, ahead, error):
            return retried
        raise
    return entry, text, end


def _retry(
    parser: "_Parser", text: str, opening: re.Match[str], ahead: deque[str], error: _BrokenError
) -> tuple[Entry, str, int] | None:
    """Parse a broken entry in two other ways, and accept one that needs no warning about braces."""
    readings = []
    if re.search(r"\\[{}]", text[opening.end() : error.at]):
        # BibTeX counts "\{" as a brace, but some tools write it as if it were escaped.
        readings.append((text, _DELIMITER_OR_ESCAPE))
    if isinstance(error, _UnclosedError) and len(text) < limits.MAX_FIELD:
        readings.append(("".join([text, *ahead]), _DELIMITER))
    for longer, delimiter in readings:
        try:
            entry, end = parser.entry(longer, opening, delimiter, strict=True)
        except _BrokenError:
            continue
        while len(text) < end:
            text += ahead.popleft()
        return entry, text, end
    return None


class _Parser:
    """Holds the macros of one file."""

    def __init__(self, defined: Definitions) -> None:
        self._defined = defined
        self._undefined: set[str] = set()
        self._delimiter = _DELIMITER
        #: Characters that macros may still expand to, since each can double the one before.
        self.budget = limits.EXPANSION_ALLOWANCE

    def entry(
        self,
        text: str,
        opening: re.Match[str],
        delimiter: re.Pattern[str] = _DELIMITER,
        strict: bool = False,
    ) -> tuple[Entry, int]:
        self._delimiter = delimiter
        entry, at = Entry(opening[1].lower()), opening.end()
        closer = "}" if opening[2] == "{" else ")"
        if entry.kind in ("comment", "preamble"):
            inside, end = self._delimited(text, at - 1) if closer == "}" else (text[at:], at)
            if entry.kind == "preamble":
                self._defined.preambles.append(inside[: limits.MAX_FIELD])
            return entry, end
        if entry.kind != "string" and (key := _KEY.match(text, at)):
            entry.key, at = (key[1] or key[2] or "").strip(), key.end()
        at = self._fields(entry, text, at, closer, strict)
        if entry.kind == "string":
            self._defined.strings.update(entry.fields)
        return entry, at

    def _fields(self, entry: Entry, text: str, at: int, closer: str, strict: bool) -> int:
        name = value = ""
        while True:
            if self._delimiter is _DELIMITER and (simple := _SIMPLE_FIELD.match(text, at)):
                name, value, at = simple[1].lower(), simple[2], simple.end()
            elif (at := _skip_gap(text, at)) == len(text):
                if strict or not name or _FIELD_LIKE.search(value):
                    raise _UnclosedError(f"a brace in '{name or 'it'}' is never closed", at)
                entry.warnings.append("its closing brace is missing")
                return at
            elif text[at] == closer:
                if entry.kind == "string" or not _NAME_AND_VALUE.match(
                    text, _skip_gap(text, at + 1)
                ):
                    return at + 1
                if strict:
                    raise _BrokenError("a closing brace too many", at)
                entry.warnings.append(f"there is a closing brace too many after '{name}'")
                at += 1
                continue
            elif named := _NAME.match(text, at):
                name = named[1].strip().lower()
                value, at = self._value(entry, name, text, named.end())
            else:
                found = text[at : at + 30].partition("\n")[0]
                where = f" after '{name}'" if name else ""
                raise _BrokenError(f"expected a field{where} but found {found!r}", at)
            _keep(entry, name, value, at)

    def _value(self, entry: Entry, name: str, text: str, at: int) -> tuple[str, int]:
        """Parse a value, joining the pieces between # signs. Return it and where it ends."""
        pieces: list[str] = []
        left_bare = set()
        while True:
            if text.startswith(("{", '"'), at):
                try:
                    piece, at = self._delimited(text, at)
                except _UnclosedError as error:
                    raise _UnclosedError(f"{error} in '{name}' is never closed", error.at) from None
            else:
                bare = _BARE.match(text, at)
                assert bare
                expanded, at = self._expanded(entry, name, bare[0]), bare.end()
                piece = bare[0] if expanded is None else expanded
                if expanded is None and _MACRO_NAME.fullmatch(piece):
                    left_bare.add(len(pieces))
            pieces.append(piece)
            if not (joined := _JOIN.match(text, at)):
                if left_bare and not entry.fields.get(name):
                    entry.expressions[name] = " # ".join(
                        each if n in left_bare else f"{{{each}}}" for n, each in enumerate(pieces)
                    )
                return "".join(pieces), at
            at = joined.end()

    def _delimited(self, text: str, start: int) -> tuple[str, int]:
        """Return what is inside the braces or quotes that open at `start`, and where they end."""
        quoted = text[start] == '"'
        depth = 0
        for found in self._delimiter.finditer(text, start + 1):
            mark = found[0]
            depth += (mark == "{") - (mark == "}")
            if depth < 0 and quoted:
                raise _BrokenError("a quotation mark is never closed", found.end())
            # A quotation mark that more text follows is part of that text.
            if depth < 0 or (
                quoted and mark == '"' and not depth and _AFTER_QUOTE.match(text, found.end())
            ):
                return text[start + 1 : found.start()], found.end()
        raise _UnclosedError("a quotation mark" if quoted else "a brace", len(text))

    def _expanded(self, entry: Entry, name: str, word: str) -> str | None:
        """Return a macro's text, or None for a number, a month or a macro that is not defined."""
        macro = word.lower()
        text = self._defined.strings.get(macro)
        if text is None and word[:1].isalpha() and macro not in _MONTHS and name != "month":
            elsewhere = self._defined.elsewhere()
            text = elsewhere.get(macro)
            if text is None and macro not in self._undefined and entry.kind != "string":
                self._undefined.add(macro)
                cause = "other files disagree on" if macro in elsewhere else "no @string defines"
                entry.warnings.append(f"{cause} '{word[:40]}', so it is kept as text")
        self.budget -= len(text or "")
        if self.budget < 0:
            raise InputError(f"its macros expand more than {limits.MAX_EXPANSION}-fold")
        return text


def _skip_gap(text: str, at: int) -> int:
    """Skip space, comments and commas. No comma is required, since people often forget one."""
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _keep(entry: Entry, name: str, value: str, at: int) -> None:
    if len(value) > limits.MAX_FIELD:
        raise _BrokenError(
            f"'{name}' is longer than the limit of {limits.MAX_FIELD:,} characters", at
        )
    if not entry.fields.get(name):
        entry.fields[name] = value
    elif value != entry.fields[name]:
        entry.repeated.append((name, value))
