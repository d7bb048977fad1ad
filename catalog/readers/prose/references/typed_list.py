"""Typed reference lists and footnotes, and lists that give each part of a reference a line."""

import re
from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import chain

from catalog.errors import NotPaperDataError
from catalog.model import Name, Problem, Record
from catalog.readers.inputs import Input
from catalog.readers.prose.recognition import is_unread_export, without_non_papers
from catalog.readers.prose.references import sciencedirect
from catalog.readers.prose.references.appended import Appended, split_appended
from catalog.readers.prose.references.authors import may_be_organisation
from catalog.readers.prose.references.entry import (
    MAX_ENTRY,
    doubtful,
    parse_entry,
    unreadable,
    untitled,
)
from catalog.readers.prose.references.lines import (
    SIGNAL,
    Entry,
    entries,
    entry_text,
    is_labelled,
    starts_with_authors,
)
from catalog.readers.prose.references.multiline import read_multiline
from catalog.readers.prose.references.scholar import has_results, read_results
from catalog.readers.prose.references.strays import stray_lines, without_strays
from catalog.readers.prose.references.vetting import vetted
from catalog.readers.prose.references.words import YEAR
from catalog.text.characters import without_colours

#: The characters and the lines that detection reads: some fifty references.
_SAMPLE, _SAMPLE_LINES = 10_000, 150
#: The share of the text that must be references. Abstracts, each under its citation, stay below.
_MIN_SHARE = 0.6
#: A line of up to this many words, with no number and no full stop, is a heading.
_MAX_HEADING = 6
#: The pages of one reference, and then the authors and year of another.
_RUN_TOGETHER = re.compile(rf"\d\. [A-Z][\w'’-]++, [A-Z]\.[^()]{{0,300}}\({YEAR}[a-z]?\)\. [A-Z]")
#: A title with this markup is left to the readers of Markdown and of plain lists.
_MARKDOWN = re.compile(r"^(?:[-+•#]+ |[*_]|\d+[.)] |\[\d+\] )|\*\*|\]\(")
#: "Ibid., 46." or "Loon and Reed, “Herons,” 46."
_SHORT_NOTE = re.compile(
    r"[*_]?(?:[Ii]bid|Id)\b[^“]{0,30}|[\w'’ -]{2,50}(?:, [\w'’-]+, and [\w'’-]+| et al\.)?, "
    rf"[^.,()]{{2,60}}(?:,[”\"]?|[?!][”\"],?) (?!{YEAR})\d{{1,3}}[\d–, n-]{{0,15}}\."
)
#: The end of a full citation in a footnote: a bracketed year, and perhaps a page and more words.
_NOTE_END = re.compile(
    rf"{YEAR}\)(?P<page>[:,] (?:[a-z]{{1,4}}\. )?(?:\d|[ivxl]+\b|http)[^()“”]{{0,200}})?$"
)
#: A semicolon before a name, and not before more about the same work.
_NEXT_WORK = re.compile(rf"; (?:and )?(?:{SIGNAL})?(?=[^\W\da-z_]|ibid)(?!DOI|PMC?ID|URL|ISBN)")


def sniff(head: str) -> bool:
    """Tell whether most of the text is entries with authors, a year and little besides a title."""
    sample = _sample(head)
    if not re.search(YEAR, sample):
        return False
    if has_results(sample) or _is_multiline(sample):
        return True
    cited, appended = split_appended(without_colours(sample), _opens_entry)
    if sciencedirect.is_export(cited):
        return True
    if appended and is_unread_export(sample):
        return False
    found = _citations(cited)
    if len(head) > len(sample) and len(found) > 1:
        found.pop()
    texts = [entry.text for entry in found if not (_is_heading(entry) or _is_short_note(entry))]
    # The Markdown reader knows what a link's label says, and what a heading says of its papers.
    if sum(map(is_labelled, texts)) * 2 >= len(texts):
        return False
    sure = sum(len(text) for text in texts if _is_sure(text))
    return sure > _MIN_SHARE * sum(map(len, texts))


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    text = without_colours(input.text())
    if has_results(_sample(text)):
        yield from vetted(list(read_results(text)))
        return
    if _is_multiline(_sample(text)):
        yield from vetted(list(read_multiline(text)))
        return
    text, appended = split_appended(text, _opens_entry)
    if sciencedirect.is_export(_sample(text)):
        yield from _with_appended(list(sciencedirect.read_export(text)), appended)
        return
    found = _citations(text)
    first = next((at for at, entry in enumerate(found) if entry.opens_list), 0)
    if first and not any(_is_sure(entry.text) for entry in found[:first]):
        yield Problem("warning", f"line {found[0].line}", "not read: the text above the heading")
        found = found[first:]
    items = list(vetted(without_non_papers(input, _with_appended(list(_records(found)), appended))))
    if not any(isinstance(item, Record) for item in items):
        raise NotPaperDataError("no reference found; each must start with its authors")
    _keep_organisations_whole([item for item in items if isinstance(item, Record)])
    yield from items


def _with_appended(
    items: list[tuple[int, Record | Problem]], appended: list[Appended]
) -> list[Record | Problem]:
    """Give each abstract and list of keywords to the entry above it. Items have their lines."""
    found = [item for _, item in items]
    for each in appended:
        at = bisect(items, each.line, key=lambda item: item[0])
        if at and isinstance(above := items[at - 1][1], Record):
            each.add_to(above)
        else:
            cause = f'not read, since no reference was read above it: "{each.lines[0][:60]}"'
            found.append(Problem("warning", f"line {each.line}", cause))
    return found


def _opens_entry(line: str) -> bool:
    """Tell whether a line under an abstract starts the next reference, with no blank line first."""
    return starts_with_authors(line) and (line[0] == "[" or bool(re.search(YEAR, line)))


def _keep_organisations_whole(records: list[Record]) -> None:
    """Take "World Bank" for an organisation where the list writes its people in another way."""
    people = [each for each in records if each.authors and each.authors[0].given]
    spoken = [each for each in people if _opens_with_given_name(each)]
    lone = [e for e in spoken if len(e.authors) == 1 and may_be_organisation(e.authors[0])]
    if (len(spoken) - len(lone)) * 4 < len(people) - len(lone):
        for record in lone:
            record.authors = [Name(literal=str(record.authors[0]))]


def _opens_with_given_name(record: Record) -> bool:
    given = record.authors[0].given
    return "." not in given[:2] and bool(record.extra["reference"].lstrip("*_").startswith(given))


def _citations(text: str) -> list[Entry]:
    """Return the entries, with one for each work where a note cites several between semicolons."""
    found = []
    for entry in entries(text):
        start = 0
        for gap in _NEXT_WORK.finditer(entry.text, 0, MAX_ENTRY):
            cited = entry.text[start : gap.start()]
            part = Entry(entry.line, f"{cited}.", entry.opens_list and not start)
            end = _NOTE_END.search(cited)
            if _is_short_note(part) or (end and (end["page"] or _is_sure(part.text))):
                found.append(part)
                start = gap.end()
        found.append(Entry(entry.line, entry.text[start:], False) if start else entry)
    return found


def _sample(text: str) -> str:
    return "\n".join(text[:_SAMPLE].split("\n")[:_SAMPLE_LINES])


def _is_multiline(sample: str) -> bool:
    """Tell whether most of the text has a line each for a reference's title, authors and source."""
    records = (each for each in read_multiline(sample) if isinstance(each, Record))
    plain = (each for each in records if not _MARKDOWN.search(each.title or ""))
    return sum(len(each.extra["reference"]) for each in plain) > _MIN_SHARE * len(sample)


def _records(found: list[Entry]) -> Iterator[tuple[int, Record | Problem]]:
    """Yield each record or problem with the first line of its entry. A record follows its own."""
    previous: list[Name] = []
    for entry in chain.from_iterable(map(without_strays, found)):
        place = f"line {entry.line}"
        if _is_short_note(entry):
            cause = f'a note that cites a work again: "{entry.text}"'
            yield entry.line, Problem("skipped", place, cause)
            continue
        parsed = parse_entry(entry_text(entry.text), previous)
        if not isinstance(parsed, str):
            record = parsed.record
            record.place, record.extra["reference"] = place, entry.text
            previous = record.authors or record.editors
            if not record.title:
                yield entry.line, untitled(place)
            if parsed.doubt:
                yield entry.line, doubtful(place, record.title, parsed.doubt)
            if _RUN_TOGETHER.search(entry.text):
                cause = "a second reference runs on here, and was not read"
                yield entry.line, Problem("warning", place, cause)
            yield from ((entry.line, each) for each in stray_lines(entry, record))
            yield entry.line, record
        elif _is_heading(entry):
            yield entry.line, Problem("skipped", place, f'the heading "{entry.text}"')
        else:
            previous = []
            yield entry.line, unreadable(place, entry.text, parsed)


def _is_sure(text: str) -> bool:
    parsed = parse_entry(entry_text(text), [])
    return not isinstance(parsed, str) and parsed.is_sure


def _is_short_note(entry: Entry) -> bool:
    return bool(_SHORT_NOTE.fullmatch(entry.text))


def _is_heading(entry: Entry) -> bool:
    text = entry.text.strip("*_: ")
    return len(text.split()) <= _MAX_HEADING and text.replace(" ", "").isalpha() and len(text) < 80
