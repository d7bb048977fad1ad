"""A paper's page."""

from collections import defaultdict
from typing import Any
from urllib.parse import unquote

from catalog import Catalog, Name, NotFoundError, Paper, Tag
from catalog.display.html import plain
from catalog.display.naming import family_first
from catalog.display.outline import passages
from catalog.model import UNPUBLISHED
from catalog.web.forms import checksum
from catalog.web.replies import refusal, reply
from catalog.web.site import Site

#: The fields that the page can edit, with their labels.
FIELDS = {
    **{"title": "Title", "authors": "Authors", "year": "Year", "venue": "Venue"},
    **{"container": "Journal or book", "volume": "Volume", "issue": "Issue", "pages": "Pages"},
    **{"publisher": "Publisher", "doi": "DOI", "arxiv": "arXiv id", "abstract": "Abstract"},
}
# As many as ingest links each paper to, so the list is as long before `refresh` as after.
_SIMILAR = 5
_TAG_HEADINGS = {
    "topic": "Topics",
    "introduces": "Introduces",
    "method": "Methods",
    "dataset": "Datasets",
    "model": "Models",
    "keyword": "Keywords",
    "type": "Type",
}
_RELATION_HEADINGS = {
    ("version", "out"): "Other versions",
    ("version", "in"): "Other versions",
    ("mentions", "out"): "Mentions",
    ("mentions", "in"): "Mentioned by",
    ("cites", "out"): "Cites",
    ("cites", "in"): "Cited by",
}


async def page(site: Site, request: Any) -> Any:
    key = unquote(request.url_vars["key"])
    try:
        return await reply(site, "paper.html", lambda catalog: _gather(catalog, catalog.get(key)))
    except NotFoundError:
        departed = await site.threads.read(Catalog.departed) if site.visit.token else []
        if not (left := next((each for each in departed if each.key == key), None)):
            raise
        return refusal(site, 404, f"“{plain(left.label)}” has left the catalog.", restorable=key)


def _gather(catalog: Catalog, paper: Paper) -> dict[str, Any]:
    related = catalog.related(paper.key)
    similar = [link for link in related if (link.kind, link.direction) == ("similar", "out")]
    return {
        "paper": paper,
        "passages": passages(paper.abstract, catalog.outline(paper.key)),
        "tag_groups": _tag_groups(paper.tags),
        "evidence": [each for each in catalog.evidence(paper.key) if each.words],
        "similar": similar or _found_similar(catalog, paper),
        "relations": _relations(related),
        "references": catalog.references(paper.key),
        "bibtex": catalog.bibtex(paper.key),
        "notes": [(note, checksum(note)) for note in paper.notes],
        "fields": [
            (name, label, text := editable(paper, name), checksum(text))
            for name, label in FIELDS.items()
        ],
        "unpublished": UNPUBLISHED,
    }


def editable(paper: Paper, field: str) -> str:
    if field != "authors":
        return str(getattr(paper, field) or "")
    return "; ".join(map(_inverted, paper.names)) + "; et al." * paper.more_authors


def _inverted(name: Name) -> str:
    """Write a name so that it is read back with the same parts."""
    return f"{{{name.literal}}}" if name.literal else family_first(name)


def _found_similar(catalog: Catalog, paper: Paper) -> list[Paper]:
    """After `ingest --quick` no links are stored. As with those, one shared word is not enough."""
    found = catalog.similar(paper.key, limit=_SIMILAR)
    return [other for other in found if " " in " ".join(found.shared[other.key])]


def _tag_groups(tags: list[Tag]) -> dict[str, list[Tag]]:
    """Return the tags that the user did not give, under a heading for each kind."""
    groups: dict[str, list[Tag]] = {heading: [] for heading in _TAG_HEADINGS.values()}
    for tag in tags:
        if tag.origin != "user":
            groups.setdefault(_TAG_HEADINGS.get(tag.kind, "Other"), []).append(tag)
    return {heading: members for heading, members in groups.items() if members}


def _relations(related: list[Any]) -> dict[str, list[Any]]:
    groups: dict[str, dict[str, Any]] = defaultdict(dict)
    for link in related:
        if link.kind != "similar":
            heading = _RELATION_HEADINGS.get((link.kind, link.direction), link.kind.capitalize())
            groups[heading].setdefault(link.key, link)
    return {heading: list(links.values()) for heading, links in groups.items()}
