"""The `show` and `open` commands, which are about one paper."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import typer

from catalog import Appearance, CatalogError, Paper, UsageError
from catalog.cli.options import Db, Key, TableOrJson, opened
from catalog.cli.output import echo, print_json, shorten, style, width, wrap
from catalog.display.naming import headline
from catalog.display.outline import passages
from catalog.model import TAG_KINDS, UNPUBLISHED

if TYPE_CHECKING:
    from catalog import CitedWork, Evidence, Provenance, Related, Sentence

app = typer.Typer()

_INDENT = " " * 12
_LINKS_SHOWN = 5
_REFERENCES_SHOWN = 10
_IDENTIFIERS = {
    "doi": ("DOI", "https://doi.org/{}"),
    "arxiv": ("arXiv", "https://arxiv.org/abs/{}"),
    "openreview": ("OpenReview", "https://openreview.net/forum?id={}"),
    "pmid": ("PubMed", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    "acl": ("ACL", "https://aclanthology.org/{}/"),
}
_INCOMING = {
    "mentions": "Mentioned by",
    "cites": "Cited by",
    "similar": "Similar",
    "version": "Version",
}


@app.command(epilog="Example: catalog show zhu2025melon --why")
def show(
    key: Key,
    sources: Annotated[
        bool, typer.Option("--sources", help="Say where each value came from.")
    ] = False,
    why: Annotated[
        bool, typer.Option("--why", help="Give the grounds for tags and links.")
    ] = False,
    references: Annotated[
        bool, typer.Option("--references", help="List all of its references.")
    ] = False,
    csl_style: Annotated[
        str | None,
        typer.Option(
            "--style", metavar="STYLE", help="Print its reference: apa, ieee, a .csl file."
        ),
    ] = None,
    format: TableOrJson = "table",
    db: Db = None,
) -> None:
    """Show one paper."""
    is_reference = csl_style is not None and format != "json"
    if is_reference and (sources or why or references):
        raise UsageError("--style prints only the reference. Leave out the other options.")
    with opened(db) as catalog:
        formatted = None if csl_style is None else catalog.cite(key, csl_style)
        if is_reference:
            echo(formatted or "")
            return
        paper = catalog.get(key)
        parts: dict[str, Any] = {"related": catalog.related(key)}
        parts["references"] = catalog.references(key)
        parts["outline"] = catalog.outline(key)
        if formatted is not None:
            parts["formatted"] = formatted
        if why:
            parts["evidence"] = catalog.evidence(key)
        if sources:
            parts["provenance"] = catalog.provenance(key)
    if format == "json":
        print_json(paper.to_dict() | parts)
        return
    _print_paper(paper, parts["outline"])
    _print_related(parts["related"], why)
    _print_references(parts["references"], references)
    if why:
        _print_evidence(parts["evidence"])
    if sources:
        _print_provenance(parts["provenance"])


@app.command("open", epilog="Example: catalog open zhu2025melon --code")
def open_link(
    key: Key,
    code: Annotated[bool, typer.Option("--code", help="Open its code.")] = False,
    pdf: Annotated[
        bool, typer.Option("--pdf", help="Open its PDF, your own if you have one.")
    ] = False,
    db: Db = None,
) -> None:
    """Open a paper's page in the browser."""
    import webbrowser

    if code and pdf:
        raise UsageError("Choose one of --code and --pdf.")
    with opened(db) as catalog:
        paper = catalog.get(key)
    kind = "code" if code else "pdf" if pdf else "page"
    if not (address := _address(paper, kind)):
        raise CatalogError(f"{paper.key} has no {kind} link. 'catalog link add' can give it one.")
    echo(address)
    if not webbrowser.open(address):
        raise CatalogError("No browser could be started. Set BROWSER, or use the address above.")


def appearance_text(appearance: Appearance) -> str:
    where = " ".join(str(part) for part in (appearance.venue, appearance.year) if part)
    if not appearance.decision:
        return where
    tone = "red" if appearance.decision in UNPUBLISHED else "dim"
    return f"{where} {style(f'({appearance.decision})', tone)}".strip()


def citation_text(paper: Paper) -> str:
    """Return the container, volume, pages and edition, as far as they add to the venue."""
    issue = f"({paper.issue})" if paper.issue else ""
    parts = (
        paper.container if paper.container != paper.venue else None,
        paper.volume and f"vol. {paper.volume}{issue}",
        paper.pages and f"pp. {paper.pages}",
        paper.edition and f"edition {paper.edition}",
    )
    return ", ".join(filter(None, parts))


def _print_field(name: str, text: str | None) -> None:
    if text:
        echo(wrap(text, _INDENT, first=style(f"{name:<{len(_INDENT) - 1}} ", "dim")))


def _print_paper(paper: Paper, outline: list["Sentence"]) -> None:
    echo(style(wrap(paper.label), "bold") + ("" if paper.title else "\n(no title is known)"))
    if paper.likely_title:
        echo(wrap(f"{headline(paper)} 'catalog review' settles it."))
    if paper.subtitle:
        echo(wrap(paper.subtitle))
    if paper.authors:
        echo(wrap(", ".join(paper.authors) + " et al." * paper.more_authors))
    if paper.appearances:
        echo(wrap("; ".join(map(appearance_text, paper.appearances))))
    if parts := passages(paper.abstract, outline):
        echo()
        for heading, text in parts:
            _print_field(heading, text)
    elif paper.abstract:
        echo(f"\n{wrap(paper.abstract)}")
    echo()
    _print_field("Summary", paper.summary)
    aliases = f" (also {', '.join(paper.aliases)})" if paper.aliases else ""
    _print_field("Key", paper.key + aliases)
    _print_field("Cited as", paper.citation_key if paper.citation_key != paper.key else None)
    _print_field("In", citation_text(paper))
    for field, (name, _) in _IDENTIFIERS.items():
        _print_field(name, getattr(paper, field))
    _print_field("Citations", f"{paper.citations:,}" if paper.citations else None)
    for kind in dict.fromkeys((*TAG_KINDS, *(tag.kind for tag in paper.tags))):
        names = ", ".join(tag.name for tag in paper.tags if tag.kind == kind)
        _print_field("Your tags" if kind == "user" else kind.capitalize(), names)
    for link in paper.links:
        _print_field("PDF" if link.kind == "pdf" else link.kind.capitalize(), link.url)
    for file in paper.files:
        _print_field("File", file)
    _print_field("Status", paper.status)
    for number, note in enumerate(paper.notes, 1):
        _print_field(f"Note {number}", note)
    _print_field("From", ", ".join(dict.fromkeys(r.source for r in paper.records if r.source)))


def _print_related(links: list["Related"], why: bool) -> None:
    groups: dict[str, dict[str, Related]] = defaultdict(dict)
    for link in links:
        incoming = _INCOMING.get(link.kind, f"Linked from ({link.kind})")
        name = link.kind.capitalize() if link.direction == "out" else incoming
        groups[name].setdefault(link.key, link)
    for name, group in groups.items():
        echo(f"\n{style(name, 'bold')}")
        shown = list(group.values())[: None if why else _LINKS_SHOWN]
        for link in shown:
            echo(f"  {style(link.key, 'cyan')}  {shorten(link.label, width() - len(link.key) - 4)}")
            if why and (evidence := link.evidence or (link.score and f"score {link.score:.2f}")):
                echo(style(wrap(evidence, "    "), "dim"))
        if len(group) > len(shown):
            echo(style(f"  and {len(group) - len(shown):,} more; --why lists all", "dim"))


def _print_references(works: list["CitedWork"], every: bool) -> None:
    if not works:
        return
    known = sum(bool(work.key) for work in works)
    counts = style(f"({len(works):,}, with {known:,} in the catalog)", "dim")
    echo(f"\n{style('References', 'bold')} {counts}")
    shown = [
        (number, work)
        for number, work in enumerate(works, 1)
        if every or work.key or number <= _REFERENCES_SHOWN
    ]
    for number, work in shown:
        echo(wrap(work.text, "      ", first=f"{number:>4}. "))
        if work.key:
            echo(f"      {style(work.key, 'cyan')}")
    if len(works) > len(shown):
        echo(style(f"  and {len(works) - len(shown):,} more; --references lists all", "dim"))


def _print_evidence(evidence: list["Evidence"]) -> None:
    echo(f"\n{style('Why', 'bold')}")
    for each in evidence:
        fallback = {"user": "added by you", "source": "given by a source"}.get(each.origin, "")
        words = f'"{each.words}"' if each.words else fallback or "named in the text"
        echo(wrap(f"{each.kind} {style(each.name, 'cyan')}: {words}", "    ", first="  "))


def _print_provenance(provenance: "Provenance") -> None:
    echo(f"\n{style('Records', 'bold')}")
    for record in provenance.records:
        name = record.source or ("a forgotten source" if record.vanished else "typed in")
        gone = "no longer there" if record.vanished and record.source else None
        where = filter(None, (name, record.place, record.id and f"id {record.id}", gone))
        echo(wrap(", ".join(where), "     ", first=f"{record.number:>3}. "))
        if title := record.original.get("title"):
            echo(wrap(f'"{title}"', "     "))
        echo(style(wrap(f"gives {', '.join(record.gives) or 'no field'}", "     "), "dim"))
    if provenance.edited:
        echo(wrap(f"You set {', '.join(provenance.edited)}.", "  "))
    for join in provenance.joins:
        numbers = " and ".join(map(str, join.records))
        echo(wrap(f"{numbers} are one paper: {join.reason}", "    ", first="  "))


def _address(paper: Paper, kind: str) -> str | None:
    def linked(*kinds: str) -> list[str]:
        # Another client can put any text in `links`.
        web = [link for link in paper.links if link.url.lower().startswith(("http://", "https://"))]
        return [link.url for each in kinds for link in web if link.kind == each]

    own = [Path(file).as_uri() for file in paper.files if Path(file).is_file()]
    found = linked(kind)
    if kind == "pdf":
        found = [*own, *found, *([f"https://arxiv.org/pdf/{paper.arxiv}"] if paper.arxiv else [])]
    elif kind == "page":
        values = ((url, getattr(paper, field)) for field, (_, url) in _IDENTIFIERS.items())
        found += [url.format(quote(value)) for url, value in values if value]
        found += [*linked("project", "pdf", "other"), *own]
    return next(iter(found), None)
