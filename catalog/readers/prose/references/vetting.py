"""The last check of the readers that guess at titles: a host, date or byline is no title."""

import re
from collections.abc import Iterator, Sequence

from catalog.model import Problem, Record
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.recognition import wording
from catalog.readers.prose.references.entry import doubtful
from catalog.readers.prose.references.lines import starts_with_authors
from catalog.readers.prose.references.words import MONTH, YEAR
from catalog.readers.remarks import CITED, FAMILY, take_short_citation
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline

_HOST = re.compile(r"(?:\[\w+\] )?(?:[a-z\d-]++\.)+(?:com|org|net|edu|gov|cc|press|ac\.[a-z]{2})")
_DATE = re.compile(
    rf"(?:\d\d? )?{MONTH} (?:\d\d?(?:, {YEAR})?|{YEAR})|{YEAR}-\d\d-\d\d|\d\d?/\d\d?(?:/\d+)?"
)
#: The date or week that opens a line of a schedule, and perhaps a presenter.
_WHEN = re.compile(rf"^(?:{_DATE.pattern}|Week \d+)(?: \([^()]{{1,40}}\))?(?::| [-–—]) ")
#: "Loon A, Reed B: " or "Loon 2019: A. Loon", left in a title by a style that was not understood.
_OPENS_WITH_NAMES = re.compile(
    rf"\*?[A-Z][\w'’-]++, [A-Z]\.[ *]|[A-Z]\., |{YEAR}[a-z]?\.[ -]|"
    rf"[A-Z][a-z]++ et al(?:\.?,|\.) |[A-Z][a-z]++(?:, [A-Z][a-z]++)* {YEAR} : |"
    rf"[A-Z][a-z]++ [A-Z]{{1,3}}, (?:[A-Z][a-z]++ [A-Z]{{1,3}}[,:.]|et al)|(?:\w+ )?{YEAR}: [A-Z]\."
)
#: A journal in italics, a BibTeX field, a volume, issue and page, or a last sentence that ends in
#: a comma and a year.
_CITATION_PART = re.compile(
    r"[.:,-] \*[^*]{2,200}+\*, (?:Vol\b|\d)|\btitle ?= ?\{|"
    rf"\d ?\([^()]{{1,15}}\): ?[A-Z]?\d|[a-z]{{3}}\. [A-Z\d][^.]{{2,200}}, {YEAR}$"
)
_PART = (
    r"(?i:(?:chapters?|chap\.?|chs?\.?|sections?|secs?\.?|§§?|pp?\.|pages) ?\d[\d.]*+"
    r"(?:(?: ?[-–,&] ?| and )\d[\d.]*+)*+)"
)
#: What a syllabus sets to be read. It names a book by its authors, and gives no title.
_ASSIGNMENTS = [
    re.compile(rf"(?:Read(?:ing)?:? )?{layout}")
    for layout in (
        rf"{CITED}(?:,? \(?{YEAR}\)?)?[,:]? \(?{_PART}(?:, {_PART})?\)?(?P<topic>: .*)?",
        rf"{_PART} (?:of|in|from) {CITED}(?:,? \(?{YEAR}\)?)?",
        _PART,
    )
]
_LISTED = re.compile(r"\W{0,9}\[(?:[^\s\[\]]++ ){3}[^\[\]]++\]\(http")
_BETWEEN_NAMES = re.compile(r",? (?:and|&) |[,;] ")
_ET_AL = re.compile(r",? et al\.?$|,? ?(?:…|\.\.\.)$")
#: Fewer people than this may be "Monte Carlo and Las Vegas", unless they have dotted initials.
_MIN_PEOPLE = 3


def vetted(items: Sequence[Record | Problem]) -> Iterator[Record | Problem]:
    """Yield the items, with a problem in place of each record whose title cannot be one."""
    records = (item for item in items if isinstance(item, Record))
    people = {str(name) for record in records for name in record.authors if name.given}
    for item in items:
        if isinstance(item, Record) and (what := _instead_of_title(item, people)):
            cause = f'not read, since what stands for its title is {what}: "{item.title:.60}"'
            yield Problem("warning", item.place, cause)
            continue
        if isinstance(item, Record) and (_is_mention(item) or _take_short_citation(item)):
            cause = f'kept as a comment, since it is no title: "{item.title:.60}"'
            yield Problem("warning", item.place, cause)
            item.extra["comment"], item.title = item.title, None
        elif isinstance(item, Record) and _opens_with_names(item):
            yield doubtful(item.place, item.title, "it seems to start with its authors")
        elif isinstance(item, Record) and not item.authors and _LISTED.match(item.abstract or ""):
            cause = "its abstract opens with a linked title, so this may be a list of papers"
            yield Problem("warning", item.place, f"this may be misread: {cause}")
        elif isinstance(item, Record) and _holds_citation(item):
            yield doubtful(item.place, item.title, "it seems to hold the rest of a citation")
        yield item


def _opens_with_names(record: Record) -> bool:
    title = record.title or ""
    is_cited = not record.authors and re.search(r"\b[A-Z]\.", title) and starts_with_authors(title)
    return bool(is_cited or _OPENS_WITH_NAMES.match(title))


def _holds_citation(record: Record) -> bool:
    """Tell whether a title has a citation's numbers. A typed reference has checks of its own."""
    return "reference" not in record.extra and bool(_CITATION_PART.search(record.title or ""))


def _is_mention(record: Record) -> bool:
    """Tell whether the words beside a link only speak of the paper, as "see this one" does."""
    title = record.title or ""
    is_bare = record.links and not (record.authors or record.venue)
    is_sentence = not is_title_case(title) or title.endswith(" see")
    return bool(is_bare and is_sentence and wording("mention").match(title))


def _take_short_citation(record: Record) -> bool:
    """Fill in the authors and year, if the title is only such as "Loon et al., 2019"."""
    is_bare = record.links and not (record.authors or record.abstract)
    return bool(is_bare) and take_short_citation(record, record.title or "")


def _is_assignment(title: str) -> bool:
    """Tell whether it is such as "Loon & Reed, Chapter 3", unlike "Surviving Chapter 11"."""
    found = next(filter(None, (layout.fullmatch(title) for layout in _ASSIGNMENTS)), None)
    if not found:
        return False
    names = found.groupdict().get("names") or ""
    if found.groupdict().get("topic"):
        return not all(map(is_word, re.findall(FAMILY, names)))
    return not is_word(names) or bool(re.search("[,(§.]", title))


def _instead_of_title(record: Record, people: set[str]) -> str | None:
    """Say what the record's title really is, if it is no title. `people` are the file's authors."""
    title = re.sub(r"[*†‡]", "", record.title or "").strip()
    if _HOST.fullmatch(title):
        return "the name of a web site"
    if wording("no_paper").fullmatch(_WHEN.sub("", title)) and not (record.authors or record.links):
        return "a heading or a note in a schedule"
    if wording("handout").fullmatch(title) and not record.authors:
        return "the name of a handout"
    if not (record.abstract or record.venue or record.container) and _is_assignment(title):
        return "a part of a book that is not named"
    is_cited = record.authors or record.abstract or record.doi or record.arxiv
    if wording("event").fullmatch(title) and not is_cited:
        return "the name of an event"
    if _DATE.fullmatch(title):
        return "a date"
    # An obituary has a person's name for its title, and then its own authors and pages.
    if title and not record.pages and (title.rstrip(".") in people or _are_names(title)):
        return "a name or a list of names"
    return None


def _are_names(title: str) -> bool:
    names = _ET_AL.sub("", title.partition(" - ")[0])
    people = [person.split() for person in _BETWEEN_NAMES.split(names)]
    if not is_byline(names) or any(len(w) < 2 and "." not in "".join(w) for w in people):
        return False
    if sum(is_word(word) for words in people for word in words if len(word) > 1) * 2 > len(people):
        return False
    has_initials = len(people) > 1 and re.search(r"\b[A-Z]\.", names)
    return bool(len(people) >= _MIN_PEOPLE or has_initials or title.endswith((" al", " al.")))
