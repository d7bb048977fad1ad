"""Finding the keys that a LaTeX document cites, from its .tex, .aux or .bcf file."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from catalog.text.macros import commands_defined, expand_commands

#: What `\nocite{*}` cites.
EVERYTHING = "*"

_UNREAD = re.compile(
    r"\\begin\{(verbatim\*?|Verbatim|lstlisting|minted|comment)\}.*?(?:\\end\{\1\}|\Z)"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?)([^A-Za-z\s{\[])[^\n]*?(?:\2|$)"
    r"|(\\[\\%]|\\(?:url|href|path|nolinkurl|lstinline)\s*\{[^{}#\n]*(?:#[^{}\d][^{}\n]*)?\})"
    r"|%[^\n]*\n?[ \t]*"
    r"|^[ \t]*\\end\{document\}.*",
    re.DOTALL | re.MULTILINE,
)
#: A package's tests, such as `\ifthenelse`, take arguments in braces and have no `\fi`.
_CONDITIONAL = re.compile(
    r"\\(?:newif\s*\\[A-Za-z@]+|let\s*\\[A-Za-z@]+\s*=?\s*\\[A-Za-z@]+"
    r"|(iffalse|else|fi|if(?!f\b)[A-Za-z@]*+(?!\s*\{))(?![A-Za-z@]))"
)
_COMMAND = re.compile(r"\\([A-Za-z@]+)\*?")
_NESTED = r"(?:[^{}]|\{[^{}]*+\})*+"
_ARGUMENT = re.compile(
    rf"[ \t]*+\n?[ \t]*+(?:\{{({_NESTED})\}}"
    rf"|\[(?:[^\[\]{{}}]|\{{{_NESTED}\}})*+\]|\([^()]*+\)|<[^<>]*+>)"
)
_BARE_NAME = re.compile(r'\s*+("[^"\n]+"|[^\s{}\\]+)')
_BCF_KEY = re.compile(r"<bcf:citekey[^<>]*>([^<]+)<")

_OPTIONAL_INCLUDES = ("InputIfFileExists",)
_INCLUDES = ("input", "include", "@input", "subfile", "subfileinclude", "includestandalone")
_IMPORTS = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
#: Files that come with TeX or that a program draws, and so cite nothing.
_NO_PROSE = re.compile(
    r"(?:glyphtounicode|epsf|xy|pdfcolor|supp-pdf|insbox|ulem)(?:\.tex)?"
    r"|.*\.(?:sty|def|cfg|clo|fd|bbl|pgf|pdf_tex|pdf_t|eps_tex)"
)
_CITES_TOO = ("citation", "bibentry", "textcquote", "blockcquote")
_NO_CITATION = re.compile(r"style|citetext|font|color|indextrue|indexfalse|^Declare|^At|^bibcite")


class Citations(NamedTuple):
    """What a document and the files that it includes cite."""

    #: In order of first use.
    keys: list[str]
    #: A sentence on each included file that was not found, and may cite more.
    unread: list[str]


def citations(path: Path) -> Citations:
    document = _Document(path.parent)
    if path.suffix.lower() == ".bcf":
        keys: Iterator[str] = map(html.unescape, _BCF_KEY.findall(_read(path)))
    else:
        keys = document.keys(path)
    # "#1" is a parameter in the definition of a macro. The others are written by styles.
    own = ("biblatex-control", "REVTEX41Control", "REVTEX42Control")
    cited = [key for key in dict.fromkeys(keys) if key and "#" not in key and key not in own]
    return Citations(cited, document.unread)


class _Document:
    """A walk through a document's files, which learns its macros on the way."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen: set[Path] = set()
        self._macros: dict[str, str] = {}
        self.unread: list[str] = []

    def keys(self, path: Path) -> Iterator[str]:
        self._seen.add(path.resolve())
        text = _typeset(_read(path))
        self._macros.update(commands_defined(text))
        yield from self._keys_in(text, path, frozenset())

    def _keys_in(self, text: str, path: Path, expanding: frozenset[str]) -> Iterator[str]:
        for command in _COMMAND.finditer(text):
            name = command[1]
            if name in ("usepackage", "RequirePackage"):
                self._learn_packages(_arguments(text, command.end())[0][:1])
            elif name in (*_INCLUDES, *_OPTIONAL_INCLUDES, *_IMPORTS):
                yield from self._included(name, text, command.end(), path)
            elif name not in expanding and (body := self._expansion(text, command)):
                yield from self._keys_in(body, path, expanding | {name})
            elif _cites(name):
                for keys in _key_lists(name, _arguments(text, command.end())[0]):
                    yield from map(str.strip, expand_commands(keys, self._macros).split(","))

    def _expansion(self, text: str, command: re.Match[str]) -> str | None:
        """Return what a use of the document's own macro stands for, if that may cite."""
        name = command[1]
        if name not in self._macros or not self._may_cite(name, set()):
            return None
        use = text[command.start() : _arguments(text, command.end())[1]]
        expanded = expand_commands(use, {name: self._macros[name]})
        return None if expanded == use else expanded

    def _may_cite(self, macro: str, asked: set[str]) -> bool:
        """Tell whether a macro hands an argument on to a citation or to the name of a file."""
        asked.add(macro)
        return "#" in self._macros[macro] and any(
            _cites(name)
            or name in (*_INCLUDES, *_OPTIONAL_INCLUDES, *_IMPORTS)
            or (name in self._macros and name not in asked and self._may_cite(name, asked))
            for name in _COMMAND.findall(self._macros[macro])
        )

    def _learn_packages(self, lists: list[str]) -> None:
        """Take the macros of packages beside the document, but not a copy of natbib's own."""
        for name in (name.strip() for names in lists for name in names.split(",")):
            if path := _find(f"{name}.sty", (self._root,)):
                defined = commands_defined(_typeset(_read(path)))
                self._macros = {n: body for n, body in defined if not _cites(n)} | self._macros

    def _included(self, command: str, text: str, at: int, path: Path) -> Iterator[str]:
        parts = _arguments(text, at)[0][: 2 if command in _IMPORTS else 1]
        if not parts and command == "input" and (bare := _BARE_NAME.match(text, at)):
            parts = [bare[1]]
        wanted = expand_commands("/".join(map(str.strip, parts)), self._macros)
        if included := _find(wanted, (self._root, path.parent)):
            if included.resolve() not in self._seen:
                yield from self.keys(included)
        elif wanted and not (
            "#" in wanted or command in _OPTIONAL_INCLUDES or _NO_PROSE.fullmatch(wanted)
        ):
            self.unread.append(f"{path} includes {wanted}, which was not found")


def _cites(command: str) -> bool:
    return command in _CITES_TOO or ("cite" in command.lower() and not _NO_CITATION.search(command))


def _typeset(text: str) -> str:
    """Return the text without comments, verbatim text and what `\\iffalse` switches off."""
    text = _UNREAD.sub(lambda found: " " if found[3] else "", text)
    pieces, at, start, depth = [], 0, 0, 0
    for found in _CONDITIONAL.finditer(text):
        word = found[1] or ""
        if not depth:
            start, depth = found.start(), int(word == "iffalse")
        elif depth == 1 and word in ("else", "fi"):
            pieces.append(text[at:start])
            at, depth = found.end(), 0
        else:
            depth += word.startswith("if") - (word == "fi")
    return " ".join([*pieces, text[at:]])


def _key_lists(command: str, arguments: list[str]) -> list[str]:
    if command == "abx@aux@cite":  # Newer releases put the number of a section first.
        return arguments[-1:]
    if "volcite" in command.lower():  # A volume comes before each key.
        return arguments[1::2]
    return arguments if command.endswith("cites") else arguments[:1]


def _arguments(text: str, at: int) -> tuple[list[str], int]:
    """Return the arguments in braces that follow, past those in other brackets, and their end."""
    braced = []
    while found := _ARGUMENT.match(text, at):
        at = found.end()
        if found[1] is not None:
            braced.append(found[1])
    return braced, at


def _find(name: str, folders: tuple[Path, ...]) -> Path | None:
    name = name.strip('"')
    candidates = (folder / f"{name}{suffix}" for folder in folders for suffix in (".tex", ""))
    return next((path for path in candidates if name and path.is_file()), None)


def _read(path: Path) -> str:
    data = path.read_bytes()
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    return re.sub(r"\r\n?", "\n", text)
