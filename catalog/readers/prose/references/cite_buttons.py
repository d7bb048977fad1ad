"""The citations that publishers and repositories offer for copying, where no usual style fits.

They part names, title and journal with the commas that those also hold. But a program wrote them,
so each is known by its fixed end, and is read inwards from there.
"""

import re
from typing import NamedTuple

from catalog.model import Name, Record
from catalog.readers.prose.references.authors import find_byline, is_plainly_person
from catalog.readers.prose.references.kinds import add_kind
from catalog.readers.prose.references.source import add_source
from catalog.readers.prose.references.words import (
    MONTH,
    YEAR,
    EntryText,
    is_capitalised,
    listed,
    mentions,
    words,
)
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline
from catalog.text.names.parsing import OTHERS, parse_display_name, parse_name

_DAY = rf"(?:(?:\d\d? )?(?:{MONTH}|Spring|Summer|Fall|Autumn|Winter)[-–/ ](?:\d\d?, )?){{0,2}}"
_PAGES = r"(?P<pages>[A-Za-z]{0,8}\d[\w.]{0,12}(?:[-–]\w{1,12})?)"
_SUFFIX = r"(?:[JS]r\.?|II|III|IV)"

_SSRN_END = re.compile(r"[.,]? Available at SSRN: ?<?http")
_SSRN_NAME = re.compile(
    rf"(?P<name>[^,\d()]{{2,40}}(?:, {_SUFFIX})?, (?P<given>[^,\d]{{1,40}}?)(?:, {_SUFFIX})?)"
    r"(?: and |(?P<last>, ))"
)
_SSRN_DATE = re.compile(rf" \((?P<day>{_DAY})(?P<year>{YEAR})\)(?:\. |$)")
#: What follows the first author's name in other styles: more names, a year or a quoted title.
_OTHER_STYLE = re.compile(rf"(?:and|&|et al)\W|\(?{YEAR}[a-z]?[).,]|[^,]+, [A-Z]\.|.*[.,][”\"’] ")
_OXFORD_END = re.compile(
    r", (?:Volume (?P<volume>\w{1,6}), (?:Issue (?P<issue>[^,]{1,30}), )?"
    rf"{_DAY}|(?={YEAR};))(?P<year>{YEAR});?(?:, (?:Pages? )?{_PAGES})?, https?://\S+$"
)
_ET_AL = re.compile(r",? (?:and others|et al\.?)(?=, )")
_TAYLOR_START = re.compile(rf" \((?P<year>{YEAR})\):? ")
_TAYLOR_END = re.compile(
    rf"(?:, (?P<volume>\d{{1,4}}):(?P<issue>(?:sup|S)?\d{{1,4}}(?:-\d{{1,4}})?), {_PAGES}"
    r"|(?=, DOI: 10\.1080/)), DOI: 10\.\S+$"
)
_OPENS_JOURNAL = re.compile(r"(?:\w+ ){0,2}(?:Journals?|Annals|Proceedings|Transactions) o[fn] ")
_REPEC = re.compile(
    rf", (?P<year>{YEAR})\. [\"“] ?(?P<title>.{{2,500}}),[\"”] (?:(?P<journal>[^\"]{{3,300}}), "
    rf"vol\. (?P<volume>\d{{1,4}})(?:\((?P<issue>[^()]{{1,20}})\))?, pages {_PAGES}(?:, {MONTH})?"
    r"|(?P<series>[^,]{0,80}Papers?(?: Series)?) (?P<number>[\w./-]*\d[\w./-]*), "
    r"(?P<publisher>[^\d]{2,200}))\.$"
)
#: The spaces and stops that are lost when a citation is copied from Science's or the BMJ's page.
_LOST_IN_COPYING = [
    (re.compile(pattern), mended)
    for pattern, mended in (
        (r"(?<=, et al)(?=[A-Z])", ". "),
        (rf"(?<=[a-z\d)]) ?(?<!The )(?<!Student )(?=BMJ[A-Za-z& ]{{0,50}} {YEAR}; ?\d)", ". "),
        (rf"(?<= )({YEAR}; ?\d+) :(?=[a-z]?\d)", r"\1:"),
        (rf"(?<=[\w)][.?])(?=Science[A-Za-z ]{{0,30}}\d+,[\w-]+\({YEAR}\)\.DOI:)", " "),
        (rf"(?<=[A-Za-z.])(\d+),(\w+(?:-\w+)?)(\({YEAR}\)\.)(?=DOI:)", r" \1, \2 \3 "),
    )
]


class Offered(NamedTuple):
    record: Record
    #: Why the title may begin or end elsewhere, if anything speaks for that.
    doubt: str | None = None


def with_lost_punctuation(entry: EntryText) -> EntryText:
    """Return the entry with the punctuation that a web page drew with its layout alone."""
    if entry.emphasis or entry.blocks:
        return entry
    text = entry.text
    for pattern, mended in _LOST_IN_COPYING:
        text = pattern.sub(mended, text)
    return entry._replace(text=text)


def read_offered(text: str) -> Offered | None:
    """Read all but the identifiers, if the entry is in the form of one of these sites."""
    return _ssrn(text) or _oxford(text) or _taylor_and_francis(text) or _repec(text)


def _ssrn(text: str) -> Offered | None:
    """Read "Loon, Ada and Reed, Bo, Herons (May 1, 2020). Series, Available at SSRN: ..."."""
    if not (end := _SSRN_END.search(text)):
        return None
    record, at, found = Record(), 0, None
    while not (found and found["last"]):
        found = _SSRN_NAME.match(text, at, end.start())
        if not found or re.search(r"\w{3}\. |[“\"&]", found["given"]):
            return None
        record.authors.append(parse_name(found["name"]))
        at = found.end()
    rest = text[at : end.start()]
    date = _SSRN_DATE.search(rest)
    record.title = title = rest[: date.start()] if date else rest
    if not (date and date["day"]):
        # Other styles also go on from "Loon, Ada," with names, and end those with a year or a stop.
        are_names = len(record.authors) == 1 and _is_name(re.split(", | and | & ", title)[0])
        if are_names or re.search(r"\w{3}[.)]\.? ", title):
            return None
    if _OTHER_STYLE.match(title) or not words(title):
        return None
    if date:
        add_source(record, rest[date.end() :])
        add_kind(record, rest[date.end() :])
        # The date is the draft's, and a journal's volume has a year of its own.
        record.year = (record.volume and record.year) or int(date["year"])
    return Offered(record)


def _oxford(text: str) -> Offered | None:
    """Read "Ada Loon, Herons, Notes, Volume 3, Issue 2, May 2018, Pages 1-9, https://..."."""
    if not (end := _OXFORD_END.search(text)):
        return None
    head = text[: end.start()]
    et_al = _ET_AL.search(head)
    pieces = re.split(rf", (?!{_SUFFIX},)", _ET_AL.sub("", head, count=1))
    count = next((at for at, each in enumerate(pieces[:-2]) if not _is_name(each)), len(pieces) - 2)
    if count < 1 or re.match(r"and |& |[“\"‘].*[”\"’]$", pieces[count]):
        return None
    last_two = re.split(" and | & ", pieces[count])
    if len(last_two) == 2 and len(pieces) - count > 2 and all(map(_is_name, last_two)):
        return None  # This site puts no "and" between authors.
    # No title starts with a common word in lower case, though one may with a program's name.
    first = pieces[count].split(" ")[0]
    if count > 1 and not et_al and first.islower() and (is_word(first) or first in listed("minor")):
        count -= 1
    names = [parse_display_name(each.replace(",", "")) for each in pieces[:count]]
    record, doubt = _article(names + [OTHERS] * bool(et_al), pieces[count:], end)
    record.year = int(end["year"])
    if not end["volume"]:
        record.pages = None  # It is the manuscript's number, until the paper is in an issue.
    *phrases, _ = pieces[count:]
    if len(phrases) > 1 and any(_is_name(e) and _is_person(e) for e in phrases[1:]):
        doubt = "it may start with the last of the authors"
    elif count > 1 and not (et_al or names[-1].literal or is_plainly_person(names[-1])):
        is_wordy = any(map(is_word, words(names[-1].given)))
        doubt = "its first words may have been taken for an author" if is_wordy else doubt
    return Offered(record, doubt)


def _is_name(piece: str) -> bool:
    piece = re.sub(rf", {_SUFFIX}$", "", piece)
    if " " not in piece or re.search(r"[:?\d]| and | & ", piece):
        return False
    is_wordy = all(len(word) > 1 and is_word(word) for word in words(piece))
    return is_byline(piece) and (_is_person(piece) or not is_wordy)


def _is_person(piece: str) -> bool:
    return is_plainly_person(parse_display_name(piece))


def _taylor_and_francis(text: str) -> Offered | None:
    """Read "Ada Loon & Bo Reed (2019) Herons, Notes, 71:4, 401-420, DOI: ..."."""
    end = _TAYLOR_END.search(text)
    byline = find_byline(EntryText(text, {}, []), []) if end else None
    date = _TAYLOR_START.match(text, byline.end) if byline else None
    if not (end and byline and date) or text.startswith(("“", '"', "‘"), date.end()):
        return None
    pieces = text[date.end() : end.start()].split(", ")
    if len(pieces) < 2 or not is_capitalised(pieces[-1]) or re.search(r"\d|\. ", pieces[-1]):
        return None
    offered = _article(byline.names, pieces, end)
    offered.record.year = int(date["year"])
    return offered


def _article(authors: list[Name], pieces: list[str], numbers: re.Match[str]) -> Offered:
    """Make an article of the phrases, between commas, of its title and then its journal."""
    cut, is_sure = _journal_start(pieces)
    record = Record(title=", ".join(pieces[:cut]), authors=authors, type="article-journal")
    record.container = ", ".join(pieces[cut:])
    record.volume, record.issue, record.pages = numbers.group("volume", "issue", "pages")
    return Offered(record, None if is_sure else "its end cannot be told from the journal's name")


def _journal_start(pieces: list[str]) -> tuple[int, bool]:
    """Return the first phrase of the journal's name, and whether that is sure."""
    last = len(pieces) - 1
    for at in range(last, 0, -1):
        if not is_capitalised(pieces[at]):
            break
        if _OPENS_JOURNAL.match(pieces[at]):
            return at, True
    # A name may be a list, such as "Work, Aging and Retirement", but so may the end of a title.
    at = last - (last > 1 and pieces[last].startswith(("and ", "& ")))
    if re.search(r"\band |& ", pieces[last]):
        while at > 1 and " " not in pieces[at - 1] and pieces[at - 1].istitle():
            at -= 1
    return at, at == last


def _repec(text: str) -> Offered | None:
    """Read 'Ada Loon, 2001. "Herons," Notes, Publisher, vol. 9(5), pages 1-9, May.'."""
    found = _REPEC.search(text)
    byline = find_byline(EntryText(text, {}, []), []) if found else None
    if not (found and byline) or words(text[byline.end : found.start()]):
        return None
    if words(text[found.start() : byline.end]):
        return None
    record = Record(title=found["title"], authors=byline.names, year=int(found["year"]))
    if found["series"]:
        record.type = "report"
        record.series, record.issue, record.publisher = found.group("series", "number", "publisher")
        return Offered(record)
    pieces = found["journal"].split(", ")
    named = (at for at, each in enumerate(pieces) if at and _is_publisher(each))
    is_one_name = len(pieces) == 1 or re.search(r"\band |& ", pieces[-1])
    cut = next(named, len(pieces) - (not is_one_name))
    record.container, record.publisher = ", ".join(pieces[:cut]), ", ".join(pieces[cut:]) or None
    record.type, record.volume, record.pages = "article-journal", found["volume"], found["pages"]
    # Elsevier gives RePEc "C" for a volume that has no issues.
    record.issue = None if found["issue"] == "C" else found["issue"]
    return Offered(record)


def _is_publisher(name: str) -> bool:
    return (
        mentions(name, "publisher") or name.startswith("Taylor &") or bool(parse_name(name).literal)
    )
