"""The tools that read papers. A tool's docstring is what an assistant is told about it."""

from collections.abc import Iterable, Iterator
from typing import Annotated

from pydantic import Field

from catalog import Catalog, Paper, Passage, UsageError
from catalog.display import outline
from catalog.display.html import place
from catalog.display.links import web_links
from catalog.display.naming import headline
from catalog.mcp import budget
from catalog.mcp.arguments import Keys, Limit, Offset
from catalog.mcp.budget import clip, one_line, pieces, visible
from catalog.mcp.listing import listed, named
from catalog.mcp.wording import counted

# Enough for 99% of abstracts with all that is said about them, and for a dense page of a PDF.
_READING_TOKENS = 3000
_MOST_AUTHORS = 20
_SOURCE_TOKENS = 30
_CITATION = ("container", "volume", "issue", "pages", "publisher", "doi", "arxiv", "pmid")
_TAG_LINES = {
    "topic": "Topics",
    "keyword": "Keywords",
    "introduces": "Introduces",
    "method": "Methods",
    "dataset": "Datasets",
    "model": "Models",
    "user": "The user's tags",
}
_RELATIONS = {
    ("cites", "out"): "Cites",
    ("cites", "in"): "Cited by",
    ("mentions", "out"): "Mentions",
    ("mentions", "in"): "Mentioned by",
}


def get_paper(
    catalog: Catalog,
    key: Annotated[str, Field(description="The paper's key, which lists show in brackets.")],
    references: Annotated[
        bool, Field(description="Give its reference list instead, where one is stored.")
    ] = False,
    offset: Offset = 0,
) -> str:
    """Get one paper: authors, venue, identifiers, links, tags, the user's notes and status, the
    papers it is linked with, and its whole abstract, outlined as problem, aim, method and result.

    The outline's headings and the topics are automatic, and can be wrong.
    """
    paper = catalog.get(key)
    lines = _references(catalog, paper) if references else _description(catalog, paper)
    text = _paged(lines, offset)
    return f"{named(paper.key, headline(paper))}\n{text}"


def passages(
    catalog: Catalog,
    query: Annotated[
        str, Field(description='Words and "exact phrases" to look for. Not all need occur.')
    ] = "",
    keys: Annotated[
        list[str], Field(max_length=100, description="Only these papers. Empty means all PDFs.")
    ] = [],  # noqa: B006 (never changed, and the schema shows it)
    page: Annotated[
        int | None, Field(ge=1, description="Read this whole page of the one paper in `keys`.")
    ] = None,
    limit: Limit = 5,
    offset: Offset = 0,
) -> str:
    """Find passages in the full text of the user's PDFs, with key and page number, or read a page.

    Only papers that match has:text have a PDF. Pages count from 1 in the file, whatever is printed
    on them. Use it to check a claim, or to quote with a page.
    """
    if page is not None:
        return _whole_page(catalog, keys, page, offset)
    if not query.strip():
        raise UsageError("Give words to look for in `query`, or one key and a `page` to read.")
    if not catalog.passages("", keys, limit=1):
        return f"No PDF is stored{' for these papers' * bool(keys)}. get_paper has the abstracts."
    found = catalog.passages(query, keys, limit=offset + limit + 1)
    if not found:
        return "No page has any of these words. Try other words for the same thing."
    entries = (
        f"{named(each.key, each.label)} | {_page_name(each)}\n  {one_line(each.text)}"
        for each in found[offset : offset + limit]
    )
    heading = ["The best passage of each page, best first. `page` reads a whole one."]
    total = None if len(found) > offset + limit else len(found)
    return listed(heading, entries, offset, total, 2 * limit)


def bibtex(catalog: Catalog, keys: Keys, offset: Offset = 0) -> str:
    """Get papers' BibTeX entries, without abstracts. Use these rather than writing entries.

    Cite by the key inside an entry, which is the user's own where they have one.
    """
    papers = dict.fromkeys(catalog.get(key).key for key in keys)
    entries = (f"% [{one_line(key)}]\n{visible(catalog.bibtex(key))}" for key in papers)
    whole = [
        part
        for entry in entries
        for part in ([entry] if budget.tokens(entry) <= _READING_TOKENS else pieces(entry))
    ]
    return "\n".join(budget.page(whole[offset:], offset, len(whole), _READING_TOKENS))


def _paged(lines: Iterable[str], offset: int) -> str:
    parts = budget.wrapped(lines)
    return "\n".join(budget.page(parts[offset:], offset, len(parts), _READING_TOKENS))


def _description(catalog: Catalog, paper: Paper) -> Iterator[str]:
    """Yield what is known of a paper, with what can be long and is seldom needed last."""
    if not named(paper.key, title := headline(paper)).endswith(one_line(title)):
        yield f"Full title: {title}"
    first, others = paper.authors[:_MOST_AUTHORS], paper.authors[_MOST_AUTHORS:]
    if first:
        more = f", and {len(others):,} more, listed at the end" * bool(others)
        yield f"Authors: {', '.join(first)}{more}{' et al.' * (paper.more_authors and not others)}"
    yield from _publication(paper)
    sections = outline.passages(paper.abstract, catalog.outline(paper.key))
    yield from (f"Abstract{name and f' ({name.lower()})'}: {text}" for name, text in sections)
    if not sections:
        yield f"Abstract: {paper.abstract}" if paper.abstract else "No abstract is stored."
    if paper.summary:
        yield f"Summary: {paper.summary}"
    for kind, name in _TAG_LINES.items():
        if tags := [tag.name for tag in paper.tags if tag.kind == kind]:
            yield f"{name}: {'; '.join(tags)}"
    if paper.status:
        yield f"The user's status: {paper.status}"
    yield from (f"The user's note: {note}" for note in paper.notes)
    yield from _holdings(catalog, paper)
    if others:
        yield f"Further authors: {', '.join(others)}{' et al.' * paper.more_authors}"


def _publication(paper: Paper) -> Iterator[str]:
    if where := place(paper):
        yield f"Venue: {where}"
    if len(paper.appearances) > 1:
        each = ((one.venue, one.year, one.decision) for one in paper.appearances)
        yield "Appearances: " + "; ".join(" ".join(map(str, filter(None, a))) for a in each)
    if facts := [f"{name}: {value}" for name in _CITATION if (value := getattr(paper, name))]:
        yield f"Citation: {'; '.join(facts)}"
    if paper.citations is not None:
        yield f"Times cited, as a source counted: {paper.citations:,}"
    if links := web_links(paper):
        yield "Links: " + " ".join(f"{link.url} ({link.kind})" for link in links)


def _holdings(catalog: Catalog, paper: Paper) -> Iterator[str]:
    """Yield what else the catalog has about a paper, and which call gives it."""
    if pages := catalog.passages("", paper.key, limit=None):
        yield f"PDF: {counted(max(each.page for each in pages), 'page')}, which passages reads."
    if cited := catalog.references(paper.key):
        yield f"References: {len(cited):,}, which references=true lists."
    for link in catalog.related(paper.key):
        if link.kind != "similar":
            relation = _RELATIONS.get((link.kind, link.direction), f"Linked ({link.kind})")
            yield f"{relation}: {named(link.key, link.label)}"


def _references(catalog: Catalog, paper: Paper) -> list[str]:
    return [
        f"{number}. {work.text}" + f" In the catalog: [{work.key}]" * bool(work.key)
        for number, work in enumerate(catalog.references(paper.key), 1)
    ] or ["No reference list is stored."]


def _whole_page(catalog: Catalog, keys: list[str], number: int, offset: int) -> str:
    if len(keys) != 1:
        raise UsageError("To read a `page`, give exactly one key in `keys`.")
    pages = catalog.passages("", keys, limit=None)
    if not pages:
        raise UsageError("No PDF is stored for this paper. get_paper has its abstract.")
    last = max(each.page for each in pages)
    lines = [f"{_page_name(each)}: {each.text}" for each in pages if each.page == number]
    if not lines:
        raise UsageError(f"Page {number} has no text. The last page with text is {last}.")
    heading = f"{named(pages[0].key, pages[0].label)} | {counted(last, 'page')}"
    return f"{heading}\n{_paged(lines, offset)}"


def _page_name(passage: Passage) -> str:
    source = f" of {clip(passage.source, _SOURCE_TOKENS)}" if passage.source else ""
    return f"page {passage.page}{source}"
