"""ScienceDirect's "Export citation to text", which gives each part of a reference a line."""

import re
from collections.abc import Iterator

from catalog.model import Problem, Record
from catalog.readers.prose.references.entry import add_identifiers, unreadable
from catalog.readers.prose.references.words import YEAR
from catalog.text.names.bylines import is_byline
from catalog.text.names.parsing import parse_names

_LINK = re.compile(r"^\(https?://www\.sciencedirect\.com/science/article/\S++\s*?$", re.M)
#: The lines that follow the names, in this order. Any but the year may be missing.
_NUMBERS = re.compile(
    r"(?:Volumes? (?P<volume>[^,\n]++)(?:, Issues? (?P<issue>[^,\n]++))?.*\n)?"
    rf"(?P<year>{YEAR}),\n(?:,\n)?(?:(?:Pages? )?(?P<pages>(?!IS[SB]N).+),\n)?"
    r"(?:ISSN (?P<issn>.+),\n)?(?:ISBN (?P<isbn>.+),\n)?(?:https?://\S++\n)?\(http\S++"
)
_EDITORS = "Editor(s): "


def is_export(text: str) -> bool:
    """Tell whether most paragraphs are such references, once abstracts and keywords are out."""
    found = [_record(lines) for _, lines in _paragraphs(text)] if _LINK.search(text) else []
    return sum(map(bool, found)) * 2 >= len(found) > 0


def read_export(text: str) -> Iterator[tuple[int, Record | Problem]]:
    """Yield each reference with the number of its first line."""
    for number, lines in _paragraphs(text):
        place, written = f"line {number}", " ".join(lines)
        if record := _record(lines):
            record.place, record.extra["reference"] = place, written
        yield number, record or unreadable(place, written, "its lines are not ScienceDirect's")


def _paragraphs(text: str) -> Iterator[tuple[int, list[str]]]:
    lines: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if line.strip():
            lines.append(line.strip())
        elif lines:
            yield number - len(lines), lines
            lines = []


def _record(lines: list[str]) -> Record | None:
    # The names are the authors, title, editors, journal or book, and publisher, if there are any.
    ends = ((at, _NUMBERS.fullmatch("\n".join(lines[at:]))) for at in range(2, 6))
    at, numbers = next((each for each in ends if each[1]), (0, None))
    if not numbers:
        return None
    names = [line.removesuffix(",") for line in lines[:at] if not line.startswith(_EDITORS)]
    record = Record(year=int(numbers["year"]), type="article-journal")
    for part in ("volume", "issue", "pages", "issn", "isbn"):
        setattr(record, part, numbers[part])
    if record.isbn:
        record.publisher, record.type = names.pop(), "chapter"
    # Two names are a title and where it appeared, but for a whole book its authors and title.
    if len(names) not in (2, 3) or (len(names) == 2 and record.isbn and is_byline(names[0])):
        return None
    *authors, record.title, record.container = names
    record.authors = parse_names("".join(authors))
    editors = (line.removeprefix(_EDITORS) for line in lines[:at] if line.startswith(_EDITORS))
    record.editors = parse_names(next(editors, "").removesuffix(","))
    add_identifiers(record, " ".join(lines[at:]))
    return record
