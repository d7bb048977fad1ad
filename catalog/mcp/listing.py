"""Papers as the short entries of a list."""

from collections.abc import Iterable

from catalog import Paper
from catalog.display.html import place
from catalog.display.naming import headline
from catalog.mcp.budget import ANSWER_TOKENS, clip, one_line, page, tokens

DEFAULT_LIMIT = 10
# With these, ten usual entries fit into an answer, and 99% of titles are whole.
_TITLE_TOKENS, _NAME_TOKENS, _PLACE_TOKENS, _REMARK_TOKENS = 55, 16, 24, 70
_AUTHORS = 2


def named(key: str, title: str) -> str:
    return f"[{one_line(key)}] {clip(title, _TITLE_TOKENS)}"


def entry(paper: Paper, remark: str = "") -> str:
    """Return a paper's key, title, authors and venue on one line, and a remark on the next."""
    authors = ", ".join(clip(name, _NAME_TOKENS) for name in paper.authors[:_AUTHORS])
    authors += " et al." * bool(authors and (paper.more_authors or paper.authors[_AUTHORS:]))
    status = paper.status and f"status: {clip(paper.status, _NAME_TOKENS)}"
    facts = (named(paper.key, headline(paper)), authors, clip(place(paper), _PLACE_TOKENS), status)
    return " | ".join(filter(None, facts)) + (remark and f"\n  {clip(remark, _REMARK_TOKENS)}")


def listed(
    heading: list[str], entries: Iterable[str], offset: int, total: int | None, limit: int
) -> str:
    """Return a page of entries. The heading counts against the budget, which grows with `limit`."""
    budget = ANSWER_TOKENS * max(limit, DEFAULT_LIMIT) // DEFAULT_LIMIT - tokens("\n".join(heading))
    return "\n".join([*heading, *page(entries, offset, total, budget)])
