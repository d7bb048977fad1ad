"""What an export is asked for, and the options that a format gets besides the papers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from catalog.exports.bib_blocks import Block
from catalog.exports.originals import Original
from catalog.exports.overview import Overview
from catalog.model import Cell, Paper


@dataclass(frozen=True, kw_only=True)
class ExportRequest:
    """The arguments of `Catalog.export`, which describes them."""

    query: str = ""
    format: str | None = None
    about: str | None = None
    closest: int | None = None
    limit: int | None = None
    sort: str | None = None
    cited_in: Path | None = None
    abstracts: bool = True
    notes: bool | None = None
    title: str | None = None
    group_by: str | None = None
    partition_by: str | None = None
    columns: Sequence[str] | None = None
    theme_count: int | None = None
    tags: bool = True
    style: str | None = None
    check: bool = False


class Section(NamedTuple):
    name: str
    size: int


class PaperLink(NamedTuple):
    """A row of `paper_links`, by the papers' keys."""

    source: str
    target: str
    kind: str
    score: float | None


def _ignore(message: str, key: str) -> None:
    """Ignore a warning. This is the default `warn`."""


def _none(paper: Paper) -> Sequence[Original]:
    """Return no records. This is the default `originals`, for papers without a catalog."""
    return ()


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    #: The format's name, for a module that writes several, and the CSL style of its references.
    format: str = ""
    style: str | None = None
    #: Whether private notes go in. When they do not, the papers arrive without them.
    notes: bool = False
    #: Whether abstracts go in. When they do not, the papers arrive without them.
    abstracts: bool = True
    #: The heading of a page or a reading list.
    title: str | None = None
    #: What the papers are grouped by, and the sections in whose order they then arrive.
    group_by: str | None = None
    sections: Sequence[Section] = ()
    #: The columns of a table, if they are not the format's own.
    columns: Sequence[str] | None = None
    #: For the paper that was last handed over: the cells that it lacks, and its earlier papers.
    cells: Callable[[], Mapping[str, Cell]] = dict
    earlier: Callable[[], Sequence[Paper]] = list
    #: Counts all the papers, for a briefing.
    overview: Callable[[], Overview] = Overview
    #: Each topic's parent, for a hand-out's filters.
    areas: Mapping[str, str] = field(default_factory=dict)
    #: The links among the exported papers, for a graph.
    paper_links: Iterable[PaperLink] = ()
    #: What a .bib file keeps of the one that it replaces.
    carried: Sequence[Block] = ()
    #: Gives the records of the paper that was last handed over, for a bibliography.
    originals: Callable[[Paper], Sequence[Original]] = _none
    #: Where temporary files go, if not to the system's folder, whose disk may be full.
    scratch: Path | None = None
    #: A callback that gets what a format could not do faithfully, and the paper's key.
    warn: Callable[[str, str], None] = _ignore

    def in_sections(self, papers: Iterable[Paper]) -> Iterator[tuple[str | None, Iterable[Paper]]]:
        """Yield each section's name with its papers, or else None with all of them."""
        remaining = iter(papers)
        for name, size in self.sections:
            yield name, islice(remaining, size)
        if not self.sections:
            yield None, remaining
