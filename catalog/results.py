"""What the methods of `Catalog` return, apart from papers and a search's `Results`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, overload

from msgspec import Struct

from catalog.displayable import Displayable, Tabular
from catalog.model import Origin, Paper, Problem, Role, TagKind

# Loading


class Untitled(Struct, frozen=True):
    """How many papers of one venue and year are still an abstract without a title."""

    venue: str | None
    year: int | None
    papers: int


class Receipt(Struct, Displayable):
    """Counts of records, where `read` = `added` + `merged` + `updated` + `unchanged`."""

    read: int = 0
    #: Began a paper.
    added: int = 0
    #: Joined a paper that another record began.
    merged: int = 0
    updated: int = 0
    unchanged: int = 0
    #: Bad, and not loaded.
    rejected: int = 0
    #: Empty or placeholder rows, which are no failure.
    skipped: int = 0
    #: No longer in their file.
    vanished: int = 0
    #: Of those merged: the records of papers that were removed, and stay so.
    removed: int = 0
    #: Files that were loaded, and files that could not be.
    files: int = 0
    failed_files: int = 0
    #: In the whole catalog afterwards: papers, and doubtful pairs that wait for `review`.
    papers: int = 0
    to_review: int = 0
    untitled: list[Untitled] = []
    problems: list[Problem] = []
    dry_run: bool = False
    #: Left out by `only`, and not counted as read.
    unmatched: int = 0
    #: Of the new ones: those from typed references, Markdown, titled lists or PDFs.
    unlabelled: int = 0
    #: In the whole catalog afterwards: the records of huge files that are only partly in.
    partial: int = 0

    @property
    def ok(self) -> bool:
        """Whether all input was taken."""
        return not self.rejected and not self.failed_files


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during an ingest. The receipt counts the files that were kept."""

    receipt: Receipt

    def __init__(self, receipt: Receipt) -> None:
        super().__init__()
        self.receipt = receipt

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.receipt,)


class Source(Struct, frozen=True):
    """A file, or a service, that records came from."""

    id: int
    name: str
    location: str | None
    format: str | None
    records: int
    papers: int
    added: str
    updated: str | None
    #: Whether only its first records are in, since its ingest is running or was stopped.
    is_partial: bool = False


# Searching

#: A text in order, each piece with whether it matches.
Pieces = list[tuple[str, bool]]


class Snippet(Struct, frozen=True):
    """A passage of the "abstract", the "summary", a "note", or a page of the PDF's "text"."""

    pieces: Pieces
    field: Literal["abstract", "summary", "note", "text"] | None = None
    page: int | None = None

    def __str__(self) -> str:
        return "".join(text for text, _ in self.pieces)


class Passage(Struct, frozen=True):
    """Words from a page of a paper's PDF."""

    key: str
    label: str
    #: The name of the PDF, of which a paper can have several.
    source: str | None
    #: Counts from 1 within the PDF, whatever number is printed on the page.
    page: int
    text: str


class Count(Struct, frozen=True):
    """How many papers have a value, and the filter that selects them."""

    name: str
    papers: int
    query: str


class Facets(Struct, Tabular, frozen=True):
    """Years are newest first and the rest most common first. `tags` are those but topics."""

    venues: list[Count]
    years: list[Count]
    topics: list[Count]
    tags: list[Count]
    with_code: int


class Hints(Struct, frozen=True):
    """`spelling` is a whole query that has matches. `closest` are papers that do not match."""

    spelling: str | None = None
    closest: list[Paper] = []
    advice: list[str] = []


class SavedSearch(Struct, frozen=True):
    """`new` of its `papers` came after `seen`, which is in UTC."""

    name: str
    query: str
    papers: int
    new: int
    seen: str | None


class StoppingAdvice(Struct, frozen=True, kw_only=True):
    """A test of the hypothesis that less than `recall_target` of the wanted matches are kept."""

    #: Whether `p_value` is below `significance`, and no skipped paper waits for a decision.
    can_stop: bool
    p_value: float
    significance: float
    recall_target: float
    #: How many decisions were made in the likely order. The test rests on those alone.
    draws: int


class Screening(Struct, frozen=True):
    """Of `total` matches, `keys` have no status yet. The last `skipped` were passed over before."""

    keys: list[str]
    total: int
    skipped: int
    #: It is None unless the order was learned.
    stopping: StoppingAdvice | None = None


class SourceCount(Struct, frozen=True):
    """How many records a source gave. `name` is None for those that have no source."""

    name: str | None
    records: int


class ExclusionReason(Struct, frozen=True):
    """How many papers were excluded for a reason, or with None for no stated one."""

    reason: str | None
    papers: int


class ScreeningReport(Struct, Displayable, frozen=True, kw_only=True):
    """`records` = `duplicates` + `papers`, and `papers` = `waiting` + `excluded` + `kept`."""

    query: str
    #: The largest first. They add up to `records`.
    sources: list[SourceCount]
    records: int
    duplicates: int
    papers: int
    waiting: int
    #: The sum of `excluded` and `kept`.
    screened: int
    excluded: int
    #: In the order of their first use. They add up to `excluded`.
    reasons: list[ExclusionReason]
    kept: int
    #: It is None until a match is kept and another excluded.
    stopping: StoppingAdvice | None


# One paper


class Sentence(Struct, frozen=True):
    """A sentence of an abstract, as its authors wrote it, and what it seems to do there."""

    text: str
    role: Role


class Related(Struct, frozen=True):
    """A link between two papers, seen from one of them."""

    #: "similar", "mentions", "cites", "version", or a person's own word.
    kind: str
    #: "out" if this paper points at the other, and "in" if the other points at this one.
    direction: Literal["out", "in"]
    key: str
    label: str
    year: int | None
    venue: str | None
    decision: str | None
    score: float | None
    origin: Origin | str
    evidence: str | None


class CitedWork(Struct, frozen=True):
    """One entry of a paper's reference list."""

    #: The entry as it is printed, or else the title or identifier that a source gives.
    text: str
    doi: str | None
    arxiv: str | None
    #: The key and label of the cited paper, if it is in the catalog.
    key: str | None
    label: str | None


class Evidence(Struct, frozen=True):
    """The words that a tag or a URL came from."""

    of: Literal["tag", "link"]
    kind: str
    #: The tag's name, or the URL.
    name: str
    origin: Origin | str
    words: str | None


class SourceRecord(Struct, frozen=True):
    """One of the records that a paper is merged from."""

    #: Counts from 1 within the paper. `split` takes it.
    number: int
    source: str | None
    id: str | None
    place: str | None
    #: Gone from its source, and kept for the paper's marks.
    vanished: bool
    #: The fields whose value the paper takes from it.
    gives: list[str]
    #: As it was read, before cleaning.
    original: dict[str, Any]


class Join(Struct, frozen=True):
    """Why records, named by number, are one paper."""

    records: list[int]
    reason: str


class Provenance(Struct, frozen=True):
    """Where a paper's values came from, and why its records are one paper."""

    records: list[SourceRecord]
    joins: list[Join]
    #: The fields that a person set.
    edited: list[str]


# Ranking


@dataclass(kw_only=True)
class Suggestions(Sequence[Paper], Tabular):
    """A sequence of papers, best first. `scores` and `shared` are by key."""

    papers: list[Paper]
    #: Relative to the best, which has 1.
    scores: dict[str, float]
    #: For the first 200, the words and phrases in common with the examples, the weightiest first.
    shared: dict[str, list[str]]
    #: What limited the ranking, such as papers without vectors.
    notices: list[str]

    def __len__(self) -> int:
        return len(self.papers)

    def __iter__(self) -> Iterator[Paper]:
        return iter(self.papers)

    @overload
    def __getitem__(self, index: int) -> Paper: ...
    @overload
    def __getitem__(self, index: slice) -> list[Paper]: ...
    def __getitem__(self, index: int | slice) -> Paper | list[Paper]:
        return self.papers[index]


class Published(Struct, frozen=True, kw_only=True):
    """A work that a file cites as a preprint, and that has been published."""

    #: The entry's key or id in the file, or else its place there.
    entry: str
    venue: str | None
    year: int | None
    paper: Paper


@dataclass(kw_only=True)
class Recommendations(Suggestions):
    """Recommended papers, best first."""

    #: How many papers the ranking learned from, and how many of those the catalog has.
    examples: int
    examples_in_catalog: int
    published: list[Published]


class MissedTerm(Struct, frozen=True):
    """A word, a phrase, or two of them in brackets, to add to a query with OR."""

    term: str
    #: The listed papers that it finds.
    keys: list[str]
    #: How many matches it adds in all.
    adds: int


@dataclass(kw_only=True)
class MissedPapers(Suggestions):
    """Papers that a query does not match, though they are like its kept matches, best first."""

    terms: list[MissedTerm]


class Embedded(Struct, frozen=True, kw_only=True):
    """What `embed` did, in papers."""

    #: A name on Hugging Face, or a folder.
    model: str
    embedded: int
    #: Those whose vectors were up to date.
    unchanged: int
    #: The model whose vectors were dropped, for another model or another passage prefix.
    replaced: str | None = None


class Theme(Struct, frozen=True):
    """Papers on one subject. The name is in their own words."""

    name: str
    #: The most typical first.
    keys: list[str]


class MapPoint(Struct, frozen=True, gc=False):
    """A paper's place on the map."""

    key: str
    label: str
    #: From 0 to 1. Only nearness means anything; the axes do not.
    x: float
    y: float
    #: The paper's strongest topic.
    topic: str | None
    #: The top-level topic that `topic` is, or is under.
    area: str | None
    #: The name of its `Theme` among the mapped papers.
    theme: str | None = None


class PaperMap(Struct, Tabular, frozen=True):
    """Papers as points on a plane, with similar ones near each other."""

    points: list[MapPoint]
    #: The papers in the selection. Where that is over the limit, `points` is an even sample.
    total: int


# Overviews


class Coverage(Struct, frozen=True):
    """The papers of one venue in one year, and the filters that select them."""

    venue: str
    year: int
    papers: int
    with_abstract: int
    query: str


class Person(Struct, frozen=True):
    """The author whom a query's `person:` names."""

    #: The spellings of the name, the most used first.
    names: list[str]
    orcids: list[Count]
    #: How far these papers are known to be one person's.
    notice: str


class Stats(Struct, Tabular, frozen=True, kw_only=True):
    """A selection in numbers. `areas` are the topics that have others below them."""

    query: str
    papers: int
    with_title: int
    with_abstract: int
    with_code: int
    code_share: float | None
    #: Listed as rejected, withdrawn or only submitted.
    unpublished: int
    first_year: int | None
    last_year: int | None
    years: list[Count]
    venues: list[Count]
    areas: list[Count]
    topics: list[Count]
    datasets: list[Count]
    models: list[Count]
    methods: list[Count]
    authors: list[Count]
    statuses: list[Count]
    #: The years of the largest venues.
    coverage: list[Coverage]
    #: If the query is about one person. `authors` are then the co-authors.
    person: Person | None = None
    #: How the selection may differ from what was meant, as in `Results`.
    notices: list[str] = []


class Point(Struct, frozen=True):
    """`papers` of the `total` of a year match. `share` is from 0 to 1."""

    year: int
    papers: int
    total: int
    share: float


class Series(Struct, frozen=True):
    """`undated` matches have no year, and so are in no point."""

    query: str
    points: list[Point]
    undated: int


class Trends(Struct, Tabular, frozen=True):
    """Each series has a point for every year in which `within` has papers."""

    within: str
    series: list[Series]
    #: How the years differ in their venues or their share of abstracts, where that can mislead.
    notices: list[str] = []
    #: Then a query for `within` under which they are alike, if there is one.
    comparable: str | None = None


class Growth(Struct, frozen=True):
    """A tag's papers and share on each side. `query` selects it."""

    name: str
    query: str
    before: int
    after: int
    before_share: float
    after_share: float


class Rising(Struct, Tabular, frozen=True):
    """The tags whose share grew most from the query `before` to the query `after`."""

    before: str
    after: str
    before_total: int
    after_total: int
    tags: list[Growth]
    #: As in `Trends`, for the two sides.
    notices: list[str] = []
    comparable: str | None = None


class TagCount(Struct):
    """How many `papers` the tag's name finds: with its children, versions and synonyms."""

    name: str
    kind: TagKind
    papers: int
    children: list["TagCount"] = []


class VocabularyFile(Struct):
    """A user's vocabulary, as it is kept in the catalog."""

    name: str
    entries: int
    #: In UTC: "2025-07-13 09:30:00".
    added: str
    text: str


# Corrections and history


class Doubt(Struct, frozen=True):
    """Two papers that may be one, for a person to settle."""

    #: "duplicate", or "title" where `other` may be the title of the bare abstract `paper`.
    kind: Literal["duplicate", "title"]
    score: float
    reason: str
    paper: Paper
    other: Paper


class Forgotten(Struct, frozen=True):
    """What forgetting one source did."""

    source: str
    records: int
    #: Papers that no other source has, and that are gone.
    papers_dropped: int
    #: Papers that no other source has, and that stay because a person marked them.
    papers_kept: int
    #: The paths of the file's ingested copies, which keep its records.
    copies: list[str] = []


class Step(Struct, frozen=True):
    """One command that changed the catalog."""

    id: int
    #: The command, such as "ingest", "merge", "tag" or "undo", or "outside" for another client.
    kind: str
    summary: str
    #: In UTC: "2025-07-13 09:30:00".
    time: str
    #: The step that this one took back, and the one that has taken this one back.
    undoes: int | None
    undone_by: int | None


class Change(Struct, frozen=True):
    """One thing that a step did."""

    #: The paper's key and label as they are now, or None for what is not about one paper.
    key: str | None
    label: str | None
    #: Such as 'tag added: "thesis"'.
    what: str


class Departed(Struct, frozen=True):
    """A paper that left the catalog, and that `restore` brings back."""

    key: str
    label: str
    year: int | None
    #: The step in which it left, with that step's summary and time. None after a purge.
    step: int | None
    summary: str | None
    time: str | None


class Purged(Struct, frozen=True):
    """What a purge deleted, or would delete."""

    steps: int
    #: Those that had left, and can no longer be restored.
    papers: int
    #: Retired records, of those papers and of others.
    records: int


# Exporting and upkeep


class Exported(Struct, frozen=True):
    """What an export wrote."""

    format: str
    count: int
    warnings: list[str]
    #: The keys that the document cites and the export lacks.
    missing: list[str]
    #: The dated copy of the file that was replaced, if that may have held a person's work.
    backup: Path | None = None
    #: A line for each entry or note that changed or would: from `check`, `update_bib` and a vault.
    changes: list[str] = []
    #: From `update_bib`, the changes as a unified diff. Bytes that are not UTF-8 are surrogates.
    diff: str = ""


class ExportFormat(Struct, frozen=True):
    """A format that `export` writes."""

    name: str
    #: With its dot.
    extension: str
    media_type: str
    binary: bool


class Finding(Struct, frozen=True):
    """One fault of a catalog file, and whether `doctor` can repair it or has."""

    problem: str
    fixable: bool
    fixed: bool


class Diagnosis(Struct, frozen=True):
    """What `doctor` found."""

    findings: list[Finding]
    #: How many papers wait for each kind of work. This is no fault.
    pending: dict[str, int]

    @property
    def ok(self) -> bool:
        """Whether no fault is left."""
        return all(finding.fixed for finding in self.findings)
