"""The last guard for every reader: whether a file's records, taken together, can be right."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from catalog.errors import InputError
from catalog.model import Problem, Record
from catalog.readers.columns import load_table, normalize_label
from catalog.readers.doubtful_names import DoubtfulNames
from catalog.readers.prose.markdown.links import is_scholarly

#: Fewer records than this may share a title or a paper by chance, as a journal's editorials do.
_MANY = 5
#: A warning needs one odd title in this many. Search exports hold a stray "Abstract" or "Contents",
#: but fewer.
_STRAY = 20
#: This many characters of a title are enough to show what it is.
_START = 200
#: The most words in a job title. Posters that are listed by name and e-mail mostly have more.
_MAX_JOB_WORDS = 5
#: The most unused columns that a warning names.
_NAMED = 5
#: The formats whose columns or keys may hold anything, and which `--map` can name.
_TABLES = frozenset({"csv", "xlsx", "parquet", "json", "yaml"})
#: A list of titles to read may have one column of its own, such as "Notes", without a warning.
_MANY_UNUSED = 2
_NO_TITLE = re.compile(
    r"(?P<label>[*_#\s]*+(?i:title|authors?|abstract|keywords|paper|code|pdf|link|url|doi|arxiv"
    r"|year|venue|source|论文|代码|标题|作者|摘要)[*_\s]*+(?:[:：][*_\s]*+(?:https?://.*)?)?$"
    r"|(?:TY|TI|T1|AU|A1|AB|PY|SO|VN|DB|ER|PMID) {0,2}- |(?:title|author|year) *= *[{\"])"
    r"|(?P<markup>\\(?:bibitem|begin|end|newblock|item|section|documentclass|usepackage)\b"
    r"|<[?!][A-Za-z-]|</[\w:-]+>|<(?:div|table|t[rd]|li|a|img|record|article)\b[^<>]*>"
    r"|@[A-Za-z]+\{[^\s,]+,|\{\s*+[\"'][\w-]+[\"']\s*+:|\[object Object\]|```)"
    r"|(?P<address>(?:https?://|10\.\d{4,9}/)\S++$)"
    r"|(?P<number>[\d\s.,:/-]++$)"
)
_WORDS = {
    "label": "a field's label",
    "markup": "markup",
    "address": "a web address or DOI",
    "number": "a number",
}


class _BareTable:
    """Watches for a table in which nothing but the name of a column speaks for papers."""

    def __init__(self) -> None:
        self._has_papers = self._has_credits = False
        self._rows = self._linked = 0
        self._unused: dict[str, None] = {}

    def add(self, record: Record) -> None:
        self._has_papers = self._has_papers or _is_bibliographic(record)
        if self._has_papers:
            return
        self._rows += 1
        self._has_credits = self._has_credits or bool(record.authors or record.year)
        self._linked += bool(record.links or record.extra.keys() & {"url", "link", "href"})
        if len(self._unused) < _NAMED:
            self._unused |= dict.fromkeys(record.extra)

    def doubt(self) -> str | None:
        """Say why the rows may be no papers. Issues have authors too, but link to other sites."""
        is_bare = not self._has_credits and len(self._unused) >= _MANY_UNUSED
        if self._has_papers or self._rows < 2 or not self._unused:
            return None
        if not (is_bare or self._linked == self._rows):
            return None
        names = ", ".join(repr(name[:30]) for name in list(self._unused)[:_NAMED])
        return (
            "these rows may not be papers, since none has a venue, an abstract, an identifier, or "
            f"both authors and a year; if an unused column ({names}) holds one, name it with "
            "--map COLUMN=FIELD"
        )


def _is_bibliographic(record: Record) -> bool:
    """Tell whether a record has something that a row about anything else would not."""
    if record.abstract or record.venue or record.container or (record.authors and record.year):
        return True
    if record.doi or record.arxiv or record.pmid or record.isbn or record.carried:
        return True
    return any(link.kind == "pdf" or is_scholarly(link.url) for link in record.links)


class Plausibility:
    """Counts what is odd about the titles of one file while it is read."""

    def __init__(self, format: str) -> None:
        self._format = format
        self._titles: Counter[str] = Counter()
        self._odd = 0
        self._first_odd = ""
        self._staff = 0
        self._first_staff = ""
        self._names = DoubtfulNames(cites_families=format in ("markdown", "references"))
        self._table = _BareTable()

    def add(self, record: Record) -> None:
        self._names.add(record)
        if self._format in _TABLES:
            self._table.add(record)
        if not (title := (record.title or "")[:_START].strip()):
            return
        self._titles[title] += 1
        if _is_staff(record, title):
            self._staff += 1
            self._first_staff = self._first_staff or f'{record.place or "one"} has "{title[:60]}"'
        if (found := _NO_TITLE.match(title)) and not _is_named_for_a_year(record, title):
            self._odd += 1
            example = f'{record.place or "one"} has {_WORDS[found.lastgroup or ""]}, "{title[:60]}"'
            self._first_odd = self._first_odd or example

    def verdict(self, *, force: bool) -> Iterator[Problem]:
        """Yield the warnings. Raise InputError if the records cannot be right, unless forced."""
        doubts = list(self._doubts())
        if not doubts and (bare := self._table.doubt()):
            yield Problem("warning", "", bare)
        for cause, is_impossible in doubts:
            if is_impossible and not force:
                raise InputError(
                    f"read as {self._format}, {cause}. Nothing was loaded; "
                    "try --format or --map, or load it as it is with --force"
                )
            yield Problem("warning", "", f"this may be misread: {cause}")
        yield from self._names.warnings()

    def _doubts(self) -> Iterator[tuple[str, bool]]:
        total = self._titles.total()
        if self._odd * _STRAY >= total > 0:
            cause = f"{self._odd:,} of {total:,} titles do not look like titles ({self._first_odd})"
            yield cause, self._odd > 1 and self._odd * 2 > total
        if self._staff * 2 > total:
            cause = (
                f"{self._staff:,} of {total:,} rows look like people with job titles, not papers"
            )
            yield f"{cause} ({self._first_staff})", self._staff > 1
        for title, count in self._titles.most_common(1):
            if count >= _MANY and count * 2 > total:
                yield f'{count:,} of {total:,} titles are the same, "{title[:60]}"', False


def _is_named_for_a_year(record: Record, title: str) -> bool:
    """Tell whether the title is such as "1984", beside authors and another year of publication."""
    is_year = len(title) == 4 and title.isdecimal()
    return is_year and bool(record.authors) and record.year not in (None, int(title))


def _is_staff(record: Record, title: str) -> bool:
    """Tell whether a record has nothing that a paper has, and a job title or an employee's data."""
    if record.authors or record.abstract or record.venue or record.container:
        return False
    if record.doi or record.arxiv or record.pmid or len(title.split()) > _MAX_JOB_WORDS:
        return False
    columns = {normalize_label(name) for name in record.extra}
    # The job is the last word before any "of" or comma: "Senior Lecturer in Physics".
    job = normalize_label(re.split(r",| (?:of|in|for) ", title)[0].rpartition(" ")[2])
    is_job = job in _staff_words("jobs") and not columns.isdisjoint(_staff_words("names"))
    return is_job or not columns.isdisjoint(_staff_words("columns"))


@cache
def _staff_words(name: str) -> frozenset[str]:
    return frozenset(map(normalize_label, load_table("columns.toml")["staff"][name]))


def collapse(papers: Sequence[int | None]) -> Iterator[Problem]:
    """Warn if most of a file's records became one paper. `papers` has each record's paper."""
    for _, count in Counter(filter(None, papers)).most_common(1):
        if count >= _MANY and count * 2 > len(papers):
            cause = f"{count:,} of its {len(papers):,} new records became one paper"
            advice = "unless they are copies, take it back with 'catalog undo'"
            yield Problem("warning", "", f"this may be misread: {cause}; {advice}")
