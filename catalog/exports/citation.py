"""How a paper is cited, whatever the format: as what, in what, and with which caveat."""

import functools
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from catalog.display.links import main_url
from catalog.exports import originals
from catalog.exports.name_case import citable
from catalog.exports.originals import Details, Original
from catalog.identity.venue_names import venue_names_agree
from catalog.identity.words import MEETING
from catalog.model import UNPUBLISHED, Name, Paper
from catalog.text.bib_fields import journal_commands, lone_command
from catalog.text.decisions import UNPUBLISHED_PHRASES
from catalog.text.names.et_al import with_others
from catalog.text.tables import lines
from catalog.text.tokens import words
from catalog.text.venues import known_venue, names_another_volume

_SIDE_TRACKS = {"workshop": "Workshop paper", "findings": "Findings paper"}
_PREPRINT_SERVERS = ("arxiv", "corr", "biorxiv", "medrxiv", "ssrn")


class Citation(NamedTuple):
    key: str
    #: A CSL type. "manuscript" is unpublished, and "document" is of no known kind.
    type: str
    #: The journal or book. It is None for a submission that its venue did not publish.
    container: str | None
    note: str | None
    #: A list that was cut short ends in `OTHERS`.
    authors: list[Name]
    editors: list[Name]
    #: The kind of a thesis or a report.
    genre: str | None
    url: str | None
    #: Words such as "in press".
    status: str | None
    details: Details


def cite(
    paper: Paper, records: Sequence[Original] = (), *, as_spelled: bool = False, notes: bool = False
) -> Citation:
    """Return what a bibliography prints of a paper.

    With `as_spelled`, the names of the people and the venue stay as the source has them. With
    `notes`, the note may hold a path on the person's disk.
    """
    kind, container, caveat = _publication(paper)
    authors, editors = names(paper), paper.editors
    if not as_spelled:
        if container and "container" not in paper.edited:
            container = _usual_name(container, paper.venue)
        authors, editors = (list(map(citable, each)) for each in (authors, editors))
    remark = None if as_spelled else originals.remark(paper, records, notes=notes)
    details = originals.details(paper, records)
    return Citation(
        key=paper.citation_key or paper.key,
        type=kind,
        container=container,
        note=caveat if remark in (None, caveat) else ". ".join(filter(None, (caveat, remark))),
        authors=with_others(authors, paper.more_authors),
        editors=with_others(editors, details.more_editors),
        genre=originals.genre(paper, records),
        url=main_url(paper) or originals.address(records),
        status=originals.status(paper, records),
        details=details,
    )


def has_new_venue(paper: Paper) -> bool:
    """Tell whether a person named another venue than the one that the container spells out."""
    if "venue" not in paper.edited or "container" in paper.edited:
        return False
    return bool(paper.venue) and not venue_names_agree(paper.venue or "", paper.container or "")


def _publication(paper: Paper) -> tuple[str, str | None, str | None]:
    """Return the type, the container and the caveat."""
    container = paper.venue if has_new_venue(paper) else paper.container or paper.venue
    if paper.decision in UNPUBLISHED:
        venue = " ".join(str(part) for part in (paper.venue or container, paper.year) if part)
        submitted = f"Submitted to {venue}" if container else "Submitted"
        return "manuscript", None, f"{submitted} ({UNPUBLISHED_PHRASES[paper.decision]})"
    track = paper.decision or ""
    caveat = None if track in (container or "").lower() else _SIDE_TRACKS.get(track)
    return paper.type or _likely_type(paper, container), container, caveat


@functools.lru_cache(maxsize=4096)
def _usual_name(container: str, venue: str | None) -> str:
    """Return the one name for a venue's main volume, and any other container as it is."""
    if command := lone_command(container):
        return journal_commands().get(command, container)
    if names_another_volume(container) or not venue or known_venue(container) != venue:
        return container
    return str(_venue_names().get(venue, venue if venue in _known("journals.txt") else container))


@functools.cache
def _venue_names() -> dict[str, Any]:
    return tomllib.loads(files("catalog.exports").joinpath("venues.toml").read_text("utf-8"))


def _likely_type(paper: Paper, container: str | None) -> str:
    if paper.decision == "preprint" or (container or "").lower().startswith(_PREPRINT_SERVERS):
        return "article"
    if not container:
        return "article" if paper.arxiv else "document"
    if paper.venue in _known("conferences.txt"):
        return "paper-conference"
    if paper.venue in _known("journals.txt") or paper.issue:
        return "article-journal"
    if paper.decision or MEETING.intersection(words(container)):
        return "paper-conference"
    return "article-journal" if paper.volume else "document"


@functools.cache
def _known(venues: str) -> frozenset[str]:
    return frozenset(line.split(" | ")[0] for line in lines(venues))


def is_only_on_arxiv(paper: Paper, cited: Citation) -> bool:
    return bool(paper.arxiv) and cited.type == "article" and cited.container in (None, "arXiv")


def names(paper: Paper) -> list[Name]:
    """Return the authors with the parts of their names, or whole where those are not known."""
    return paper.names or [Name(literal=author) for author in paper.authors]


def byline(paper: Paper) -> str:
    """Return the authors as a line for people to read."""
    return ", ".join(paper.authors) + " et al." * paper.more_authors


def keywords(paper: Paper) -> list[str]:
    """Return the tags that a person chose, whether an author or the user."""
    return list(dict.fromkeys(tag.name for tag in paper.tags if tag.origin != "derived"))


def date_parts(paper: Paper) -> list[int]:
    """Return year, month and day, as far as they are known. A date of another year is left out."""
    if not isinstance(paper.year, int):
        return []
    parts = (paper.date or "").split("-")
    if len(parts) <= 3 and all(part.isascii() and part.isdigit() for part in parts):
        year, *rest = map(int, parts)
        if year == paper.year and all(0 < n <= top for n, top in zip(rest, (12, 31), strict=False)):
            return [year, *rest]
    return [paper.year]
