"""Finds the lines that were joined to a reference as if wrapped, but are no part of it."""

import re
from collections.abc import Iterator

from catalog.model import Problem, Record
from catalog.readers.prose.references.entry import MAX_ENTRY, parse_entry, says_where_found
from catalog.readers.prose.references.lines import Entry, entry_text
from catalog.readers.prose.references.words import MONTH, YEAR, listed, mentions, words

#: The most lines that are tried as the end of one reference. It bounds the work on a long entry.
_MAX_ENDS = 8
_ENDED = re.compile(r"[\d.)\]] $")
_ENDED_IN_NUMBERS = re.compile(r"\d\)?\.? $")
#: What styles and exports add after a reference's pages.
_APPENDIX = re.compile(
    rf"In[ :]|[(\[]|[A-Z][a-z]+:|(?i:arxiv|is[bs]n|doi|url|pmc|e?print|pubmed)"
    rf"|{MONTH} |Art(?:icle|\.)"
)
_OWN_DATE = re.compile(rf"[A-Z][^\d]{{1,80}}\b{YEAR}[a-z]?\)?[.,:]? [A-Z“\"]\w* [a-z]")


def without_strays(entry: Entry) -> Iterator[Entry]:
    """Cut an entry at each line that follows the year, volume and pages of a journal's article."""
    while cut := next((end for end in _ends(entry) if _is_whole_article(end[1])), None):
        at, above = cut
        yield Entry(entry.line, above.rstrip(), entry.opens_list, entry.later_lines[:at])
        number, later = entry.later_lines[at][0], entry.later_lines[at + 1 :]
        entry = Entry(number, entry.text[len(above) :], False, later)
    yield entry


def stray_lines(entry: Entry, record: Record) -> Iterator[Problem]:
    """Warn of the lines after a reference's end, if they say more than a publisher or a place."""
    for at, above in _ends(entry):
        number, line = entry.later_lines[at]
        is_prose = _is_prose(line)
        if not (is_prose or re.search(YEAR, line)) or not (own := _dated_record(above)):
            continue
        has_other_year = re.search(rf"\b(?!{own.year}){YEAR}\b(?![-–:(])", line)
        is_unused = _facts(own) == _facts(record) and (is_prose or has_other_year)
        if is_unused or _OWN_DATE.match(line) or own.year != record.year:
            last = entry.later_lines[-1][0]
            more = f", like the lines down to {last}" if last != number else ""
            cause = f'taken for the end of the reference above{more}: "{line[:60]}"'
            yield Problem("warning", f"line {number}", cause)
            return


def _ends(entry: Entry) -> Iterator[tuple[int, str]]:
    """Yield the index of each later line before which the entry may end, and the text above it."""
    start, tried = 1, 0
    for at, (_, line) in enumerate(entry.later_lines):
        found = entry.text.find(line[:20].rstrip("-‐\xad"), start, MAX_ENTRY)
        if found < 0 or tried == _MAX_ENDS:
            continue
        above, start = entry.text[:found], found + 1
        is_appendix = _APPENDIX.match(line) or says_where_found(line) or mentions(line, "publisher")
        if line[:1].isalpha() and _ENDED.search(above[-2:]) and re.search(YEAR, above):
            tried += 1
            if not is_appendix or _OWN_DATE.match(line):
                yield at, above


def _dated_record(text: str) -> Record | None:
    parsed = parse_entry(entry_text(text), [])
    return None if isinstance(parsed, str) or not parsed.record.year else parsed.record


def _is_whole_article(text: str) -> bool:
    record = _dated_record(text) if _ENDED_IN_NUMBERS.search(text[-4:]) else None
    return bool(record and record.type == "article-journal" and record.volume and record.pages)


def _is_prose(line: str) -> bool:
    plain = re.sub(r"\S+://\S+", "", line)
    return sum(word.islower() and word not in listed("minor") for word in words(plain)) > 1


def _facts(record: Record) -> tuple[object, ...]:
    return record.title, record.year, record.container, record.publisher, record.pages, record.type
