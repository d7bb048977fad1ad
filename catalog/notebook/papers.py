"""A paper as a card, and lists of papers as tables."""

from collections.abc import Iterator

from catalog.display.html import place
from catalog.display.links import link_name, web_links
from catalog.display.naming import blurb, headline
from catalog.model import Paper
from catalog.notebook.markup import aside, code, counted, line, link, notices, prose, table, text
from catalog.results import MissedPapers, Recommendations, Suggestions
from catalog.search.result_page import Results

#: A view is stored in the notebook's file, and more rows than this are read in a data frame.
MOST_ROWS = 50
_AUTHORS_IN_A_ROW, _AUTHORS_ON_A_CARD = 3, 30
_TAGS_ON_A_CARD = 15
_SHARED_TERMS = 5
_TAG_LINES = {
    "user": "Your tags",
    "topic": "Topics",
    "keyword": "Keywords",
    "introduces": "Introduces",
    "method": "Methods",
    "dataset": "Datasets",
    "model": "Models",
}
_CARD = "border:1px solid #8886;border-radius:6px;padding:.6em 1em;max-width:55em"


def card(paper: Paper) -> str:
    links = " · ".join(link(text(link_name(each)), each.url) for each in web_links(paper))
    parts = (
        line(f"<b>{prose(headline(paper))}</b>", "font-size:1.15em"),
        line(text(_authors(paper, _AUTHORS_ON_A_CARD))),
        line(" · ".join(filter(None, (text(place(paper)), code(paper.key), links)))),
        line(prose(paper.abstract or paper.summary or ""), "margin:.6em 0"),
        *(line(f"<b>{name}:</b> {value}", "white-space:pre-wrap") for name, value in _facts(paper)),
    )
    return f'<div style="{_CARD}">{"".join(parts)}</div>'


def search_results(results: Results) -> str:
    shown = results[:MOST_ROWS]
    heading = counted(results.total, "paper")
    if shown and len(shown) < results.total:
        heading = f"{results.offset + 1:,}–{results.offset + len(shown):,} of {heading}"
    heading += f" for {code(results.query)}" if results.query.strip() else ""
    rows = [
        _row(paper, prose(results.highlight(headline(paper))), _snippet(results, paper))
        for paper in shown
    ]
    body = table(("Paper", "Venue and key"), rows) if rows else _hints(results)
    return line(heading) + notices(results.notices) + body + rest(len(results), "paper")


def suggestions(found: Suggestions) -> str:
    heading = counted(len(found), "paper")
    rows = [
        [
            *_row(paper, prose(headline(paper)), prose(blurb(paper) or "")),
            text(", ".join(found.shared.get(paper.key, [])[:_SHARED_TERMS])),
            f"{found.scores[paper.key]:.2f}",
        ]
        for paper in found[:MOST_ROWS]
    ]
    remarks = list(found.notices)
    if isinstance(found, Recommendations):
        heading += f", from {counted(found.examples, 'example')}"
        remarks += [
            f"{each.entry} is published: {place(each.paper)}, as {each.paper.key}."
            for each in found.published
        ]
    if isinstance(found, MissedPapers):
        remarks += [f"OR {each.term} adds {counted(each.adds, 'paper')}." for each in found.terms]
    header = ("Paper", "Venue and key", "In common", "Score")
    body = table(header, rows, ["Score"]) if rows else ""
    return line(heading) + notices(remarks) + body + rest(len(found), "paper")


def rest(count: int, noun: str) -> str:
    """Say how many rows a table leaves out, if it does."""
    if count <= MOST_ROWS:
        return ""
    more = counted(count - MOST_ROWS, f"more {noun}")
    return aside(f"… and {more}. {code('to_pandas()')} and {code('to_polars()')} give all.")


def _row(paper: Paper, title: str, passage: str) -> list[str]:
    links = web_links(paper)
    url = next((each.url for each in links if each.kind == "page"), paper.url("pdf"))
    authors = aside(text(_authors(paper, _AUTHORS_IN_A_ROW)))
    about = f"<b>{link(title, url)}</b>{authors}{line(passage)}"
    return [about, text(place(paper)) + line(code(paper.key)) + aside(text(paper.status or ""))]


def _snippet(results: Results, paper: Paper) -> str:
    snippet = results.snippet(paper)
    source = {"text": f"Page {snippet.page}: ", "note": "Your note: "}.get(snippet.field or "", "")
    return source + prose(snippet.pieces)


def _hints(results: Results) -> str:
    hints = results.hints
    spelling = line(f"Did you mean {code(hints.spelling)}?") if hints.spelling else ""
    return spelling + notices(hints.advice)


def _authors(paper: Paper, most: int) -> str:
    is_cut = paper.more_authors or len(paper.authors) > most
    return ", ".join(paper.authors[:most]) + " et al." * (is_cut and bool(paper.authors))


def _facts(paper: Paper) -> Iterator[tuple[str, str]]:
    for kind, name in _TAG_LINES.items():
        if tags := [tag.name for tag in paper.tags if tag.kind == kind]:
            yield (
                name,
                text(", ".join(tags[:_TAGS_ON_A_CARD] + ["…"] * (len(tags) > _TAGS_ON_A_CARD))),
            )
    if paper.status:
        yield "Status", text(paper.status)
    for note in paper.notes:
        yield "Note", text(note)
