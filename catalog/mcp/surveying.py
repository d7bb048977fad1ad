"""The tools that survey many papers. A tool's docstring is what an assistant is told about it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from catalog import Catalog, Count, Rising, Series, TagCount, TagKind, Theme, UsageError, narrow
from catalog.display.coverage import by_venue
from catalog.display.naming import blurb, headline
from catalog.mcp.arguments import Offset, Selection
from catalog.mcp.budget import clip, wrapped
from catalog.mcp.listing import DEFAULT_LIMIT, entry, listed, named
from catalog.mcp.wording import counted, notes

_NAME_TOKENS = 40
_TYPICAL_PAPERS = 3
_PAPERS_OF_A_THEME = 20
_COMMONEST = 10
_MOST_YEARS = 30


def overview(catalog: Catalog, query: Selection = "", offset: Offset = 0) -> str:
    """Count what the catalog, or a selection, holds: years, venues, commonest topics, datasets,
    models and authors, and the user's own tags and statuses.

    Call it first. It shows what the catalog does not cover, and names to use in filters.
    """
    stats = catalog.stats(query, limit=_COMMONEST)
    with_pdf = catalog.search(narrow(query, "has:text"), limit=0).total
    heading = (
        f"{counted(stats.papers, 'paper')}: {stats.with_abstract:,} with an abstract, "
        f"{with_pdf:,} with a stored PDF, {stats.with_code:,} with code, "
        f"{stats.unpublished:,} rejected, withdrawn or only submitted."
    )
    groups: dict[str, Sequence[Count | TagCount]] = {
        "year": sorted(stats.years, key=lambda year: year.name, reverse=True),
        "venue": stats.venues,
        "topic (areas)": stats.areas,
        "topic": stats.topics,
        "method": stats.methods,
        "dataset": stats.datasets,
        "model": stats.models,
        "person": stats.authors,
        "mytag": catalog.tags(query, kind="user", limit=2 * _COMMONEST),
        "status": stats.statuses,
    }
    lines = [f"{name}: {_counts(counts)}" for name, counts in groups.items() if counts]
    if coverage := by_venue(stats.coverage):
        lines.append("Years held: " + "; ".join(f"{each.venue} {each.years}" for each in coverage))
    if not query.strip() and (saved := catalog.saved_list()):
        lines += [f"Saved search {each.name}: {each.query}" for each in saved]
    remarks = notes([*stats.notices, *([stats.person.notice] if stats.person else [])])
    key = ["Only the commonest follow, by the filter that selects them."] * bool(lines)
    entries = wrapped(lines)
    return listed([heading, *remarks, *key], entries[offset:], offset, len(entries), DEFAULT_LIMIT)


def themes(
    catalog: Catalog,
    query: Selection = "",
    count: Annotated[
        int | None, Field(ge=1, le=50, description="How many themes. By default it is chosen.")
    ] = None,
    theme: Annotated[
        int | None,
        Field(ge=1, description="List the papers of this theme. Repeat `query` and `count`."),
    ] = None,
    offset: Offset = 0,
) -> str:
    """Group a selection by subject, as for the sections of a review. Each paper is in one theme.

    Lists each theme's number, automatic name, size and most typical papers, the largest first.
    """
    found = catalog.themes(query, count=count)
    if not found:
        return "No paper matches."
    if theme is None:
        papers = counted(sum(len(each.keys) for each in found), "paper")
        heading = f"{papers} in {counted(len(found), 'theme')}. `theme` lists all papers of one."
        entries = (_theme(catalog, at + 1, found[at]) for at in range(offset, len(found)))
        return listed([heading], entries, offset, len(found), 2 * DEFAULT_LIMIT)
    if theme > len(found):
        raise UsageError(f"`theme` is a number from 1 to {len(found)}.")
    keys = found[theme - 1].keys
    shown = map(catalog.get, keys[offset : offset + _PAPERS_OF_A_THEME])
    entries = (entry(paper, blurb(paper) or "") for paper in shown)
    heading = f"{_theme_name(theme, found[theme - 1])}, the most typical first."
    return listed([heading], entries, offset, len(keys), _PAPERS_OF_A_THEME)


def trends(
    catalog: Catalog,
    queries: Annotated[
        list[str], Field(max_length=8, description="`search` queries to follow over the years.")
    ] = [],  # noqa: B006 (never changed, and the schema shows it)
    within: Selection = "",
    before: Annotated[
        str | int | None, Field(description="A year, a range such as 2019..2021, or a venue.")
    ] = None,
    after: Annotated[str | int | None, Field(description="The other side, as `before`.")] = None,
    kind: Annotated[TagKind, Field(description="The tags to compare.")] = "topic",
    offset: Offset = 0,
) -> str:
    """Give each query's papers by year, and their share of that year's papers.

    Without `queries`, list the tags whose share grew most from `before` to `after` (by default the
    last two years). Shares describe this catalog, not the field: heed the notes on its coverage.
    """
    if not queries:
        return _rising(catalog.rising(before, after, within=within, kind=kind), offset)
    if before is not None or after is not None:
        raise UsageError("Give `queries`, or `before` and `after`. `within` can limit the years.")
    found = catalog.trends(queries, within=within)
    heading = ["Year: matches/all papers (share)", *_caveats(found.notices, found.comparable)]
    lines = [line for series in found.series for line in _series(series)]
    return listed(heading, lines[offset:], offset, len(lines), 2 * DEFAULT_LIMIT)


def _counts(counts: Sequence[Count | TagCount]) -> str:
    return "; ".join(f"{clip(each.name, _NAME_TOKENS)} ({each.papers})" for each in counts)


def _theme_name(number: int, theme: Theme) -> str:
    return f"Theme {number}: {clip(theme.name, _NAME_TOKENS)} ({counted(len(theme.keys), 'paper')})"


def _theme(catalog: Catalog, number: int, theme: Theme) -> str:
    typical = (named(key, headline(catalog.get(key))) for key in theme.keys[:_TYPICAL_PAPERS])
    return "\n  ".join([_theme_name(number, theme), *typical])


def _series(series: Series) -> Iterator[str]:
    """Yield a query's years from its first match on, in lines that a page can hold."""
    name = clip(series.query, _NAME_TOKENS) or "all papers"
    first = next((at for at, point in enumerate(series.points) if point.papers), None)
    if first is None:
        yield f"{name}: no match in any year."
    points = [] if first is None else series.points[first:]
    for start in range(0, len(points), _MOST_YEARS):
        years = points[start : start + _MOST_YEARS]
        cells = [f"{p.year}: {p.papers}/{p.total} ({p.share:.1%})" for p in years]
        yield f"{name}\n  " + "; ".join(["none before"] * bool(first and not start) + cells)
    if series.undated:
        yield f"{name}: {series.undated:,} more without a year."


def _rising(rising: Rising, offset: int) -> str:
    sides = (
        f"from {clip(rising.before, _NAME_TOKENS)} ({counted(rising.before_total, 'paper')}) "
        f"to {clip(rising.after, _NAME_TOKENS)} ({counted(rising.after_total, 'paper')})"
    )
    heading = f"The shares that grew most {sides}:" if rising.tags else f"No share grew {sides}."
    lines = [
        f"{clip(tag.query, _NAME_TOKENS)}: {tag.before} ({tag.before_share:.1%}) "
        f"to {tag.after} ({tag.after_share:.1%})"
        for tag in rising.tags
    ]
    caveats = _caveats(rising.notices, rising.comparable)
    return listed([*caveats, heading], lines[offset:], offset, len(lines), DEFAULT_LIMIT)


def _caveats(notices: list[str], comparable: str | None) -> list[str]:
    advice = [f"For a like-for-like comparison, set `within` to: {comparable}"] * bool(comparable)
    return notes(notices) + notes(advice)
