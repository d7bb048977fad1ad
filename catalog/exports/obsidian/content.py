"""What the catalog says in the note of a paper or a theme."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import quote

from catalog.display.links import host, link_name, web_links
from catalog.display.markdown import link
from catalog.display.naming import headline
from catalog.exports import citation
from catalog.exports.obsidian.escaping import file_stem, tag, text, value
from catalog.exports.obsidian.note import NAMING, Content, Subject
from catalog.exports.obsidian.properties import Value, as_items
from catalog.exports.overview import counted
from catalog.model import UNPUBLISHED, Link, Paper
from catalog.results import Related

_TAG_LISTS = {"keyword": "keywords", "method": "methods", "dataset": "datasets", "model": "models"}
_INCOMING = {"mentions": "Mentioned by", "cites": "Cited by", "similar": "Similar"}
# A well-known paper is mentioned by thousands, which Obsidian's backlinks list anyway.
_LINKS_SHOWN = 10
_GONE = {
    "paper": "> [!warning] This paper has left the catalog.",
    "theme": "> [!warning] The papers no longer fall into this theme. It is kept as it was.",
}


class Shown(NamedTuple):
    """Whether a vault is to hold the person's notes, the abstracts and the person's tags."""

    notes: bool
    abstracts: bool
    tags: bool


def of_paper(
    paper: Paper, theme: tuple[str, str] | None, related: Iterable[tuple[str, Related]]
) -> Content:
    """Return a paper's content. Its theme's name and each related paper follow a link's target."""
    links = web_links(paper)
    values: dict[str, Value | None] = {
        NAMING["paper"]: paper.key,
        "title": paper.title,
        "aliases": [paper.title] if paper.title else [],
        "authors": paper.authors + ["et al."] * paper.more_authors,
        "year": paper.year,
        "venue": paper.venue or paper.container,
        "decision": paper.decision,
        "citekey": paper.citation_key,
        "doi": paper.doi,
        "arxiv": paper.arxiv,
        "url": next((each.url for each in links if each.kind == "page"), None),
        "code": next((each.url for each in links if each.kind == "code"), None),
        "status": paper.status,
        "tags": _tags(paper),
    }
    for kind, name in _TAG_LISTS.items():
        values[name] = [each.name for each in paper.tags if each.kind == kind]
    shown = {name: _inert(each) for name, each in values.items() if each}
    if theme:
        shown["theme"] = f"[[{theme[0]}|{file_stem(theme[1])}]]"
    addresses = (link(_link_text(each), quote(each.url, safe=":/?&=#%+,;@~")) for each in links)
    about = (text(citation.byline(paper)), text(_where(paper)))
    paragraphs = {
        "title": f"# {text(headline(paper))}",
        "byline": " · ".join(filter(None, about)),
        "links": " · ".join(addresses).replace("%%", "%25%").replace("::", ":%3A"),
        "summary": _section("Summary", [text(paper.summary or "")]),
        "abstract": _section("Abstract", [text(paper.abstract or "")]),
        "notes": _section("Notes in the catalog", [f"- {text(note)}" for note in paper.notes]),
        "related": _section("Related papers", _related(related)),
    }
    subject = Subject("paper", paper.key)
    return Content(subject, shown, {name: each for name, each in paragraphs.items() if each})


def of_theme(name: str, papers: Iterable[tuple[str, Paper]]) -> Content:
    """Return a theme's content. Each of its papers follows a link's target."""
    lines = [_item(target, headline(paper), _where(paper)) for target, paper in papers]
    return Content(
        Subject("theme", name),
        {NAMING["theme"]: value(name), "papers": len(lines)},
        {"title": f"# {text(name)}", "papers": _section(counted(len(lines), "paper"), lines)},
    )


def of_departed(last: Content, shown: Shown) -> Content:
    """Return what a note last said, under a notice that its paper or theme is no more."""
    values = {name: each for name, each in last.properties.items() if name != "theme"}
    if not shown.tags:
        values["tags"] = [t for t in as_items(values.get("tags", [])) if t.startswith("topic/")]
    hidden = ["notes"] * (not shown.notes) + ["abstract"] * (not shown.abstracts)
    paragraphs = {name: each for name, each in last.paragraphs.items() if name not in hidden}
    return Content(last.subject, values, {"gone": _GONE[last.subject.kind], **paragraphs})


def _link_text(address: Link) -> str:
    return text((address.kind == "page" and host(address.url)) or link_name(address))


def _inert(plain: Value) -> Value:
    if isinstance(plain, list):
        return list(map(value, plain))
    return value(plain) if isinstance(plain, str) else plain


def _tags(paper: Paper) -> list[str]:
    own = [tag(each.name) for each in paper.tags if each.kind == "user"]
    topics = [tag(each.name.replace("/", " ")) for each in paper.tags if each.kind == "topic"]
    return [*filter(None, own), *(f"topic/{name}" for name in topics if name)]


def _where(paper: Paper) -> str:
    if paper.decision in UNPUBLISHED:
        return citation.cite(paper).note or ""
    return " ".join(str(part) for part in (paper.venue or paper.container, paper.year) if part)


def _related(related: Iterable[tuple[str, Related]]) -> list[str]:
    groups: Mapping[str, dict[str, str]] = defaultdict(dict)
    for target, each in related:
        incoming = _INCOMING.get(each.kind, f"Linked from, as {each.kind}")
        how = each.kind if each.direction == "out" else incoming
        groups[how.lower()].setdefault(target, each.label)
    return [
        _item(target, label, how)
        for how, group in groups.items()
        for target, label in list(group.items())[:_LINKS_SHOWN]
    ]


def _item(target: str, label: str, remark: str) -> str:
    return f"- [[{target}]] {text(f'{label} ({remark})' if remark else label or target)}"


def _section(heading: str, lines: list[str]) -> str:
    return "\n".join([f"## {heading}", *lines]) if any(lines) else ""
