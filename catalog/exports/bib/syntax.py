"""What BibTeX and BibLaTeX share: the syntax of an entry, of names and of URLs."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping
from typing import BinaryIO, NamedTuple
from urllib.parse import quote

from catalog.exports.bib.command_names import CommandNames
from catalog.exports.bib.latex import (
    definitions,
    escape,
    is_definition,
    prints_faithfully,
    to_latex,
)
from catalog.exports.bib_blocks import Block
from catalog.exports.options import ExportOptions
from catalog.model import Name, Paper
from catalog.text.bib_fields import field_role
from catalog.text.macros import commands_used, rename_commands
from catalog.text.names.parsing import OTHERS

Fields = dict[str, str | None]

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

#: Styles print none of these fields, so they need no definitions.
_NOT_TYPESET = ("abstract", "keywords")
_UNSAFE_IN_URL = re.compile(r"[{}\\^\s\x00-\x1f\x7f]")
_SPLITS_A_NAME = re.compile(r"(?:^|\s)and(?:\s|$)|^[-\s]*$", re.IGNORECASE)
_ASCII = re.compile(r"[\x00-\x7f]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_INITIAL_COMMAND = re.compile(r"(?<![^-])(?=[{\\])")
_LINE_BREAK = re.compile(r"(?<!\s)[^\S\n]*+\n\s*+")
_PAGE_RANGE = re.compile(r"(?<=\w)-(?=\w)")


class Bare(str):
    """A value that is written without braces, since it uses a macro such as `jun`."""

    __slots__ = ()


class Entry(NamedTuple):
    type: str
    key: str
    #: A field whose value is None is not written.
    fields: Fields
    #: The person's own commands that it uses, each with what follows its name in `\newcommand`.
    commands: Mapping[str, str] = {}


def write_entries(
    papers: Iterable[Paper], out: BinaryIO, entry: Callable[[Paper], Entry], options: ExportOptions
) -> None:
    """Write the entries, and each definition once, before the first entry that needs it.

    What is carried over goes first, since BibTeX wants an entry before the one that it refers to,
    and a person's own definition must come before a stand-in.
    """
    theirs = [block for block in options.carried if not is_own_preamble(block)]
    out.writelines(block.text + b"\n\n" for block in theirs)
    taken = {block.name.lower() for block in theirs if block.is_entry}
    defined: set[str] = set()
    kept = {block.text for block in theirs}
    names = CommandNames()
    names.reserve(
        b" ".join(b.text for b in theirs if b.type == "preamble").decode(errors="replace")
    )
    for paper in papers:
        kind, key, fields, commands = entry(paper)
        if key.lower() in taken:  # A carried entry inherits from this one as it is written.
            continue
        # The definition of a command that only a field left out uses may be as private as that.
        commands = commands_used(filter(None, fields.values()), commands)
        if commands and (renamed := names.claim(commands)):
            options.warn("A command is renamed, since another entry defines it differently", key)
            fields, commands = _renamed(fields, commands, renamed)
        typeset = " ".join(v for name, v in fields.items() if v and _is_typeset(name))
        if "\\" in typeset and not names.leave_undefined(typeset, commands):
            options.warn("It does not define a command, and will print another entry's text", key)
        if not prints_faithfully(typeset):
            options.warn("pdfLaTeX may print some of its characters bare or as [?]", key)
        own = [rf"\providecommand{{\{name}}}{tex}" for name, tex in commands.items()]
        for definition in (*own, *definitions(" ".join([typeset, *commands.values()]))):
            if definition not in defined and preamble(definition) not in kept:
                defined.add(definition)
                names.reserve(definition)
                out.write(preamble(definition) + b"\n\n")
        lines = "".join(f"  {n} = {_value(v)},\n" for n, v in fields.items() if v is not None)
        out.write(f"@{kind}{{{key},\n{lines}}}\n\n".encode())
    carried = {block.text for block in options.carried}
    for definition in definitions(b" ".join(b.text for b in theirs).decode(errors="replace")):
        if definition not in defined and preamble(definition) in carried:
            out.write(preamble(definition) + b"\n\n")


def _renamed(
    fields: Fields, commands: Mapping[str, str], names: Mapping[str, str]
) -> tuple[Fields, dict[str, str]]:
    """Return an entry's fields and definitions with these commands under their new names."""
    changed = {
        field: type(tex)(rename_commands(tex, names))
        for field, tex in fields.items()
        if tex and field_role(field) != "paths"
    }
    defined = {names.get(n, n): rename_commands(tex, names) for n, tex in commands.items()}
    return fields | changed, defined


def is_own_preamble(block: Block) -> bool:
    """Tell whether a block is one of the definitions that an export writes as it needs them."""
    inside = block.text.removeprefix(b"@preamble{{").removesuffix(b"}}")
    return block.type == "preamble" and is_definition(inside.decode(errors="replace"))


def preamble(definition: str) -> bytes:
    return f"@preamble{{{{{definition}}}}}".encode()


def _is_typeset(name: str) -> bool:
    return name not in _NOT_TYPESET and field_role(name) not in ("notes", "paths")


def _value(value: str) -> str:
    """Return a field's value on one line, in braces unless it is bare.

    A blank line would end a paragraph, and a line that starts with @ looks like an entry.
    """
    text = _LINE_BREAK.sub(" ", value) if "\n" in value else value
    return text if isinstance(value, Bare) else f"{{{text}}}"


def verbatim(url: str | None) -> str | None:
    """Percent-encode what would end the field or start a command in a URL or an identifier."""
    return url and _UNSAFE_IN_URL.sub(lambda found: quote(found[0]), url)


def page_range(pages: str | None) -> str | None:
    return pages and _PAGE_RANGE.sub("--", to_latex(pages))


def identifiers_and_links(paper: Paper, url: str | None) -> Fields:
    pdf = paper.url("pdf")
    return {
        "isbn": paper.isbn and to_latex(paper.isbn),
        "issn": paper.issn and to_latex(paper.issn),
        "doi": verbatim(paper.doi),
        "pmid": verbatim(paper.pmid),
        "openreview": None if "openreview.net" in (url or "") else verbatim(paper.openreview),
        "url": verbatim(url),
        "pdf": verbatim(pdf if pdf != url else None),
        "code": verbatim(paper.url("code")),
    }


def name_list(names: Iterable[Name], *, unicode_letters: bool) -> str:
    return " and ".join(_name(name, unicode_letters) for name in names if str(name).strip())


@functools.lru_cache(maxsize=20_000)
def _name(name: Name, unicode_letters: bool) -> str:
    if name == OTHERS:
        return "others"

    def part(text: str) -> str:
        latex = " ".join(
            map(_word_for_biber if unicode_letters else _word_for_bibtex, text.split())
        )
        return f"{{{latex}}}" if _SPLITS_A_NAME.search(text) else latex

    if name.literal or not (name.given and name.family):
        whole = part(str(name))
        plain_word = not name.literal and whole.isalpha()
        return whole if plain_word else f"{{{whole}}}"
    # Biber counts the commas of a name even inside braces.
    parts = (text.replace(",", " ") for text in (name.family, name.suffix, name.given) if text)
    return ", ".join(map(part, parts))


def _word_for_bibtex(word: str) -> str:
    """Spell a word of a name for BibTeX.

    BibTeX abbreviates by the byte, which would cut a character of UTF-8 in two.
    """
    return _NOT_ASCII.sub(lambda found: f"{{\\relax {found[0]}}}", to_latex(word))


def _word_for_biber(word: str) -> str:
    """Spell a word of a name for Biber.

    Biber would take the backslash of a command for an initial, so a blank is put before it.
    """
    latex = _ASCII.sub(lambda found: escape(found[0]), word)
    return _INITIAL_COMMAND.sub("\N{ZERO WIDTH NON-JOINER}", latex)
