"""The tools that find papers. A tool's docstring is what an assistant is told about it."""

from typing import Annotated

from pydantic import Field

from catalog import Catalog, Paper, Part, Results, Sort
from catalog.display.naming import blurb, headline
from catalog.mcp.arguments import Keys, Limit, Offset, Selection
from catalog.mcp.budget import clip
from catalog.mcp.listing import DEFAULT_LIMIT, entry, listed, named
from catalog.mcp.wording import counted, notes

_SNIPPET_CHARACTERS = 180
_CLOSEST_MISSES = 3
_SPELLING_TOKENS = 100
_CUT = "Text is cut at …: get_paper and passages have the rest."


def search(
    catalog: Catalog,
    query: Annotated[str, Field(description="Words and filters. Empty matches every paper.")] = "",
    about: Annotated[
        str | None,
        Field(description="A question or description in plain words, to rank the matches by."),
    ] = None,
    sort: Annotated[Sort, Field(description="The order.")] = "relevance",
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> str:
    """Find papers in the user's catalog by words (`query`), by meaning (`about`), or both.

    Lists each as `[key] title | authors | venue year`, with the passage that matches.
    In `query` every word must occur in the title, abstract or authors, so put a whole question in
    `about`, and keep `query` for filters and exact terms.
    Syntax: "a phrase", prefix*, a OR b, -unwanted, (groups), title:word, author:"Levine, S",
    year:2023..2025, venue:icml,iclr, decision:accepted, tag:"prompt injection", dataset:cifar*,
    has:code, has:text (a PDF is stored), text:word (in the PDF), doi:, arxiv:, and the user's own
    mytag:, note:word and status:to-read|reading|read|excluded|none.
    """
    results = catalog.search(query, about=about, sort=sort, limit=limit, offset=offset)
    if not results.total:
        return "\n".join(["No paper matches.", *notes(results.notices), *_hints(results)])
    is_ranking = bool(about and about.strip()) and sort == "relevance"
    found = "ranked by closeness, so the later ones may be unrelated" if is_ranking else "found"
    heading = [f"{counted(results.total, 'paper')} {found}. {_CUT}", *notes(results.notices)]
    entries = (entry(paper, _why(results, paper)) for paper in results)
    return listed(heading, entries, offset, results.total, limit)


def similar(
    catalog: Catalog,
    keys: Keys,
    query: Selection = "",
    by: Annotated[
        Part | None, Field(description="Compare only this part of the abstracts.")
    ] = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
) -> str:
    """List the papers most like one paper, or like what several have in common, best first.

    Use it to widen a review from a few good papers to those that use other words.
    """
    found = catalog.similar(keys, where=query or None, by=by, limit=offset + limit + 1)
    heading = [f"The most similar papers. {_CUT}" if found else "No paper is similar."]
    entries = (entry(paper, blurb(paper) or "") for paper in found[offset : offset + limit])
    total = None if len(found) > offset + limit else len(found)
    return listed([*heading, *notes(found.notices)], entries, offset, total, limit)


def _why(results: Results, paper: Paper) -> str:
    snippet = results.snippet(paper, _SNIPPET_CHARACTERS)
    source = {"text": f"PDF page {snippet.page}: ", "note": "The user's note: "}
    return source.get(snippet.field or "", "") + str(snippet)


def _hints(results: Results) -> list[str]:
    hints = results.hints
    lines = notes(hints.advice)
    if hints.spelling:
        lines.append(f"This query has matches: {clip(hints.spelling, _SPELLING_TOKENS)}")
    if hints.closest:
        lines.append("These do not match, but come closest. `about` finds more such:")
        lines += [named(paper.key, headline(paper)) for paper in hints.closest[:_CLOSEST_MISSES]]
    return lines or ["Try fewer words or filters, or describe the subject in `about`."]
