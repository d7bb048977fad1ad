"""Record, Paper and their parts. Values only: no parsing, no I/O."""

from collections.abc import Callable
from typing import Any, Literal, get_args

import msgspec
from msgspec import Struct

from catalog.displayable import Displayable

TagKind = Literal["topic", "keyword", "introduces", "method", "dataset", "model", "type", "user"]
LinkKind = Literal["code", "project", "data", "pdf", "page", "other"]
Status = Literal["to-read", "reading", "read", "excluded"]
#: Whether a source gave a tag or a link, the catalog derived it, or a person added it.
Origin = Literal["source", "derived", "user"]
Sort = Literal["relevance", "year", "title", "added", "citations"]
#: What a sentence does in its abstract.
Role = Literal["background", "objective", "method", "result", "other"]
Part = Literal["problem", "method", "result"]
Grouping = Literal["theme", "area", "tag", "venue", "year"]
#: A value in a table of papers.
Cell = str | int | float | None

GROUPINGS: tuple[Grouping, ...] = get_args(Grouping)
ROLES: tuple[Role, ...] = get_args(Role)
#: The roles of the sentences that make up each part of an abstract.
PARTS: dict[Part, tuple[Role, ...]] = {
    "problem": ("background", "objective"),
    "method": ("method",),
    "result": ("result",),
}
TAG_KINDS: tuple[TagKind, ...] = get_args(TagKind)
LINK_KINDS: tuple[LinkKind, ...] = get_args(LinkKind)
STATUSES: tuple[Status, ...] = get_args(Status)
SORTS: tuple[Sort, ...] = get_args(Sort)
#: How the note that gives the reason for an exclusion starts.
REASON_PREFIX = "Reason for exclusion: "
#: Decisions which say that a venue did not publish the paper, or has not yet.
UNPUBLISHED = ("rejected", "withdrawn", "submitted")

#: A callback that gets the stage of a long job, how much is done, and the total if it is known.
Progress = Callable[[str, int, int | None], None]


def no_progress(stage: str, done: int, total: int | None) -> None:
    """Ignore progress. This is the default `Progress` callback."""


def is_east_asian_name(family: str, given: str) -> bool:
    """Tell whether a name is in Han or Hangul script, in which the family name is written first.

    A given name may be in kana. A family name in kana is a foreigner's, and comes last.
    """
    is_native = "\u3400" <= family[0] <= "\ud7af" or "\uf900" <= family[0] <= "\ufaff"
    return is_native and min(given) >= "\u3005"


class Name(Struct, frozen=True, omit_defaults=True, gc=False):
    """A person, or with `literal` an organisation. `family` includes particles ("van der")."""

    given: str = ""
    family: str = ""
    suffix: str = ""
    literal: str = ""

    def __str__(self) -> str:
        if self.given and self.family and not (self.suffix or self.literal):
            if not self.family.isascii() and is_east_asian_name(self.family, self.given):
                return f"{self.family} {self.given}"
            return f"{self.given} {self.family}"
        return self.literal or " ".join(filter(None, (self.given, self.family, self.suffix)))


class Link(Struct, frozen=True, gc=False):
    """A URL of a paper. Only another SQLite client can give it a `kind` that is no `LinkKind`."""

    kind: LinkKind | str
    url: str


class OwnLink(Struct, frozen=True, gc=False):
    """A link that a person made. `target` is a URL, or the key of a paper with this `label`."""

    kind: str
    target: str
    label: str | None = None


class Tag(Struct, frozen=True, gc=False):
    """A tag of a paper. Only another SQLite client can give it an unlisted `kind` or `origin`."""

    name: str
    kind: TagKind | str
    origin: Origin | str


class Appearance(Struct, frozen=True, gc=False):
    """A paper's publication at a venue, or its submission to one.

    `decision` is lower case: "oral", "spotlight", "poster", "accepted", "findings", "workshop",
    "preprint", "rejected", "withdrawn", "submitted", or None where the source does not say.
    """

    venue: str | None
    year: int | None
    decision: str | None = None


class Reference(Struct, frozen=True, omit_defaults=True, gc=False):
    """A work that a record cites, by whatever the source gives."""

    title: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    #: The whole entry as a reference list prints it, less its number.
    text: str | None = None


class Heading(Struct, frozen=True, omit_defaults=True, gc=False):
    """A term that a database's indexers gave to a paper, by its `text.headings.heading_key`."""

    #: "mesh", "pubtype", "substance", "language", or "abbreviation" for that of the journal.
    kind: str
    name: str
    #: A MeSH subheading.
    qualifier: str = ""
    #: Whether it is a major topic of the paper.
    major: bool = False


class Orcid(Struct, frozen=True, omit_defaults=True, gc=False):
    """An ORCID, with the name that a source gives beside it."""

    id: str
    name: Name
    #: The author's place in the source's list, from 1, or 0 if the source does not say.
    position: int = 0


class Carried(Struct, omit_defaults=True, gc=False):
    """The keys and marks that a source holds besides bibliographic facts."""

    #: A catalog's "export", a reference manager's "library", or another "catalog", where a paper's
    #: first record has its values and links, and each other is a "part".
    origin: Literal["export", "library", "catalog", "part"] = "export"
    #: The library's or the catalog's name for the record, which no edit changes.
    item: str | None = None
    key: str | None = None
    aliases: list[str] = []
    tags: list[Tag] = []
    notes: list[str] = []
    status: str | None = None
    edited: list[str] = []
    links: list[OwnLink] = []
    #: Only one that a person wrote.
    gist: str | None = None
    #: The library's items that it has taken the place of.
    replaces: list[str] = []
    #: The rest is from another catalog: its status and corrections, by field, as marks hold them.
    values: dict[str, str | None] = {}
    #: The keys of the papers that a person keeps apart from this one.
    apart: list[str] = []
    #: The fingerprint of the record in the catalog that first read it from a file.
    lineage: int | None = None
    #: The record here that has or had that fingerprint.
    copy_of: int | None = None
    #: Whether it came from here in the first place. It then brings marks, but no facts.
    is_echo: bool = False
    #: Whether it is a part there only because it was one here, which it may no longer be.
    is_loose: bool = False


class Attachment(Struct, frozen=True, gc=False):
    """A PDF that a library keeps with an item. Its size shows when it has been replaced."""

    path: str
    size: int


class BibEntry(Struct, omit_defaults=True, gc=False):
    """An entry as a .bib file has it, with @string macros expanded and inherited fields added."""

    #: The entry type. It is in lower case, as are the names of the fields.
    type: str
    #: The TeX of each field, in the file's order. The record has the abstract.
    fields: dict[str, str]
    #: For a field that uses a macro which no file defined, all that follows its equals sign.
    expressions: dict[str, str] = {}
    #: The definitions in the file's @preamble that it uses, such as "[1]{}" for "noopsort".
    commands: dict[str, str] = {}


class Work(Struct, kw_only=True, gc=False):
    """The bibliographic facts that a record and a paper have in common. Unknown is None."""

    title: str | None = None
    #: It is set only if a BibLaTeX entry keeps it apart. Other formats make it part of the title.
    subtitle: str | None = None
    abstract: str | None = None
    summary: str | None = None
    year: int | None = None
    #: The short name to browse by: "NeurIPS", or a journal's name.
    venue: str | None = None
    #: One of the decisions that `Appearance` lists.
    decision: str | None = None
    #: A CSL type: "article-journal", "paper-conference", "article" (a preprint), "book",
    #: "chapter", "thesis", "report", "software", "dataset", "webpage" and so on.
    type: str | None = None
    #: The journal, proceedings or book that holds the work, as a citation spells it.
    container: str | None = None
    #: "2021-06" or "2021-06-14", where more than the year is known.
    date: str | None = None
    volume: str | None = None
    issue: str | None = None
    #: "12-19" or "e1004", with a plain hyphen.
    pages: str | None = None
    edition: str | None = None
    series: str | None = None
    #: Also a thesis's school and a report's institution.
    publisher: str | None = None
    address: str | None = None
    isbn: str | None = None
    issn: str | None = None
    doi: str | None = None
    arxiv: str | None = None
    openreview: str | None = None
    pmid: str | None = None
    acl: str | None = None
    #: The key in the user's own .bib file.
    citation_key: str | None = None
    #: How often the work is cited, as a source counted.
    citations: int | None = None
    editors: list[Name] = []
    links: list[Link] = []
    #: On a record, any appearances besides its own venue, year and decision. On a paper, all.
    appearances: list[Appearance] = []
    #: Whether the source cut the list of authors short, as with "et al." or "and others".
    more_authors: bool = False


class Record(Work, kw_only=True, omit_defaults=True, gc=False):
    """What one source says about one paper.

    A reader leaves text as the file has it, and that is what is stored. Cleaning gives a copy
    whose `markup` is "plain".
    """

    #: Its id or citation key in the source.
    id: str | None = None
    #: Where in the source it starts, such as "line 12". Not part of what the record says.
    place: str = ""
    #: "tex" for BibTeX fields, "prose" for text that may hold any markup, "plain" for none.
    markup: Literal["prose", "tex", "plain"] = "prose"
    authors: list[Name] = []
    #: The authors' own keywords.
    keywords: list[str] = []
    track: str | None = None
    references: list[Reference] = []
    carried: Carried | None = None
    #: The path of the PDF that it was read from, and the text of each page.
    file: str | None = None
    full_text: list[str] = []
    attachments: list[Attachment] = []
    #: Every other field of the source, by the source's name for it, as JSON values.
    extra: dict[str, Any] = {}
    #: The entry that it was read from, so that an export can give that back.
    written: BibEntry | None = None
    #: Cleaning finds these two in `extra`, unless the reader has set them.
    headings: list[Heading] = []
    orcids: list[Orcid] = []


class Problem(Struct, frozen=True, gc=False):
    """An error or a warning about an input, to be shown to the user.

    A "rejected" record is bad, a "skipped" one is empty or a placeholder, and one with a
    "warning" is still read.
    """

    severity: Literal["rejected", "skipped", "warning"]
    place: str
    message: str
    source: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.source, self.place, self.message)))


class RecordRef(Struct, frozen=True, gc=False):
    """Which source holds a record of a paper, and its id there."""

    source: str | None
    id: str | None


class Paper(Work, Displayable, kw_only=True, gc=False):
    """One work, merged from its records, with what a person added."""

    key: str
    #: The title, or for a paper without one a stand-in in square brackets.
    label: str = ""
    authors: list[str] = []
    #: The authors again, with the parts of each name.
    names: list[Name] = []
    #: The tags, strongest first.
    tags: list[Tag] = []
    records: list[RecordRef] = []
    notes: list[str] = []
    #: Only another SQLite client can set one that is no `Status`.
    status: Status | str | None = None
    #: Earlier keys, which still work.
    aliases: list[str] = []
    #: The paths of its PDFs.
    files: list[str] = []
    #: When it entered the catalog, in UTC: "2025-07-13 09:30:00".
    added: str | None = None
    #: The fields that a person corrected, and the links that they made.
    edited: list[str] = []
    own_links: list[OwnLink] = []
    #: The sentence of its abstract that best says what it does.
    gist: str | None = None
    #: For a paper without a title, the catalog's guess at it, which `review` settles.
    likely_title: str | None = None

    def url(self, kind: str) -> str | None:
        """Return the first link of a kind, such as "code" or "pdf"."""
        return next((link.url for link in self.links if link.kind == kind), None)

    def to_dict(self) -> dict[str, Any]:
        """Return the paper as `--format json` prints it."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return {"key": self.key, "title": self.title, "authors": self.authors, **fields}
