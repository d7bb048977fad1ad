"""LaTeX's bibliographies: the .bbl of BibTeX or Biber, and a `thebibliography` in a document."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec.structs import replace

from catalog.errors import InputError
from catalog.model import Name, Problem, Record
from catalog.readers.inputs import Input
from catalog.readers.prose.references.bbl_biber import biber_record
from catalog.readers.prose.references.bbl_markup import Tex, mark_comments
from catalog.readers.prose.references.entry import (
    MAX_ENTRY,
    ParsedEntry,
    doubtful,
    parse_authorless,
    parse_entry,
    unreadable,
    untitled,
)
from catalog.readers.prose.references.words import YEAR, EntryText
from catalog.text.clean import clean_text

_SIGNATURE = re.compile(
    r"^[ \t]*+\\(?:begin ?\{thebibliography\}|bibitem\s*+[\[{]|entry\{[^{}\n]*+\}\{[a-z]+\}\{)",
    re.M,
)
_BOUNDARY = re.compile(
    r"(?P<definition>\\(?:def|let|ifx|(?:re)?newcommand|providecommand) ?\{?)?"
    r"\\(?:(?P<item>bibitem|harvarditem|entry(?=\{))(?![A-Za-z])"
    r"|end ?\{(?:(?:mcite)?thebibliography|document)\}|endentry\b)"
)
#: The arguments of each command that opens an entry. The last is the citation key.
_ARGUMENTS = {"bibitem": 1, "harvarditem": 3}
#: A phrase in braces. After a command or another group it is an argument, and holds no name whole.
_BRACED = re.compile(
    r"(\\(?!(?:sc|em|it|bf|newblock)\b)[A-Za-z]++\s*+|(?<=[}\]]))?"
    r"\{((?=[A-Z\d])(?:[^{}]|\{[^{}]{1,9}+\}){2,150}+)\}"
)
#: The most such phrases that are tried as names. It bounds the work on an entry full of braces.
_MAX_BRACED = 50
_NEXT_WORK = re.compile(rf"(?<=\d{{4}}\)); (?=.{{10,500}}\({YEAR}\))")
#: The most works that are told apart in one entry.
_MAX_WORKS = 50
_LINK = re.compile(r"\\(?:href|Eprint)\s*+\{(?:\\doibase\s*+|(?=http))([^{}\s]++)\}")


def sniff(head: str) -> bool:
    """Tell whether the text is a bibliography, and not a README that shows one as code."""
    found = _SIGNATURE.search(head)
    return found is not None and "```" not in head[: found.start()].lstrip().removeprefix("```")


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    previous: list[Name] = []
    biber_keys: set[str | None] = set()
    found = False
    for line, command, tex in _items(mark_comments(input.text())):
        found, place = True, f"line {line}"
        works = [biber_record(tex, place)] if command == "entry" else _works(tex, command, previous)
        for read in works:
            item, doubt = (
                (read.record, read.doubt) if isinstance(read, ParsedEntry) else (read, None)
            )
            if isinstance(item, Problem):
                yield replace(item, place=place)
            elif isinstance(item, str):
                previous = []
                yield unreadable(place, " ".join(f"\\{command}{tex.text}".split()), item)
            elif item.id not in biber_keys:
                if command == "entry":  # Biber writes an entry once for each order of sorting.
                    biber_keys.add(item.id)
                item.place, previous = place, item.authors or item.editors
                if not item.title:
                    yield untitled(place)
                if doubt:
                    yield doubtful(place, item.title, doubt)
                yield item
    if not found:
        raise InputError(r"the bibliography has no entry; one starts with \bibitem or \entry")


def _items(text: str) -> Iterator[tuple[int, str, Tex]]:
    """Yield the line of each entry, the command that opens it, and all that follows the command."""
    boundaries = [found for found in _BOUNDARY.finditer(text) if not found["definition"]]
    ends = [found.start() for found in boundaries[1:]]
    line, counted = 1, 0
    for found, end in zip(boundaries, [*ends, len(text)], strict=False):
        if found["item"]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            yield line, found["item"], Tex(text[found.end() : end])


def _works(tex: Tex, command: str, previous: list[Name]) -> Sequence[ParsedEntry | Problem | str]:
    """Return the entry's record or why it has none, and then the other works that it cites."""
    arguments, start = tex.groups(tex.past_option(0), _ARGUMENTS[command])
    if len(arguments) < _ARGUMENTS[command]:
        return ["it has no citation key"]
    marked = tex.expanded(slice(start, len(tex.text)))
    if len(marked) > 2 * MAX_ENTRY:
        return ["it is too long for a reference"]
    marked = " ".join(marked.split()).replace("``", "“").replace("''", "”")
    marked = marked.replace(" ~", " ")  # Cleaning would take this tie for "about".
    plain = clean_text(marked, "tex").replace("\\_", "_")
    # A style prints the brackets and commas of a field that an entry lacks.
    plain = re.sub(r"\(\)| (?=[,.](?: |$))", "", plain)
    links = (url if "://" in url else f"doi:{url}" for url in _LINK.findall(tex.text))
    braced = (found[2] for found in _BRACED.finditer(tex.text, start) if found[1] is None)
    entry = EntryText.of_marked(" ".join([plain, *links]))._replace(
        braced=tuple(clean_text(each, "tex") for each in islice(braced, _MAX_BRACED))
    )
    entry, *others = _between_semicolons(entry, len(plain))
    record = parse_authorless(entry)
    parsed = ParsedEntry(record, True) if record else parse_entry(entry, previous)
    if isinstance(parsed, str):
        return [parsed]
    record = parsed.record
    record.id = record.citation_key = tex.text[arguments[-1]].strip()
    record.markup, record.extra["reference"] = "plain", " ".join(tex.text[start:].split())
    return [parsed, *map(_further_work, others)]


def _between_semicolons(entry: EntryText, length: int) -> list[EntryText]:
    """Part the works that physicists cite as one entry. The links after `length` may be any's."""
    gaps = list(islice(_NEXT_WORK.finditer(entry.text, 0, length), _MAX_WORKS))
    if not gaps:
        return [entry]
    starts, ends = [0, *(gap.end() for gap in gaps)], [*(gap.start() for gap in gaps), length]
    return [
        entry.without(end, len(entry.text)).without(0, start)
        for start, end in zip(starts, ends, strict=True)
    ]


def _further_work(entry: EntryText) -> ParsedEntry | Problem:
    parsed = parse_entry(entry, [])
    if isinstance(parsed, str) or not parsed.is_sure or "ibid" in entry.text:
        cause = f'not read, since it is a further work that is cited in short: "{entry.text:.80}"'
        return Problem("warning", "", cause)
    parsed.record.markup, parsed.record.extra["reference"] = "plain", entry.text
    return parsed
