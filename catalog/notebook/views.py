"""What a notebook shows for each kind of result."""

from collections.abc import Sequence
from datetime import datetime

from catalog.display.naming import headline
from catalog.display.terminal import printable
from catalog.displayable import Rows
from catalog.exports import chart, prisma
from catalog.model import Paper
from catalog.notebook import papers
from catalog.notebook.columns import columns_of, count_groups
from catalog.notebook.markup import code, counted, frame, line, notices, table, text
from catalog.notebook.papers import MOST_ROWS, rest
from catalog.results import (
    Facets,
    PaperMap,
    Receipt,
    Rising,
    ScreeningReport,
    Stats,
    Suggestions,
    Theme,
    Trends,
)
from catalog.search.result_page import Results

# A passage of a PDF fits, and a whole page does not.
_LONGEST_CELL = 700
_TYPICAL_KEYS = 3
_MOST_PROBLEMS = 20
_RECEIPT_COUNTS = (
    *("added", "merged", "updated", "unchanged", "rejected", "skipped", "vanished", "removed"),
)


def mime_bundle(result: object) -> dict[str, str]:
    """Return a result's view. A chart is also HTML, where it takes the theme's colour for text."""
    if svg := _chart(result):
        fitted = svg.replace("<svg ", '<svg style="max-width:100%;height:auto" ', 1)
        return {"image/svg+xml": svg, "text/html": frame(fitted.replace("\n", " "))}
    return {"text/html": frame(_html(result))} | _short_text(result)


def _short_text(result: object) -> dict[str, str]:
    """Stand in for a repr that can be megabytes long, since a notebook stores that too."""
    match result:
        case Suggestions():
            lines = [f"{paper.key}  {headline(paper)}" for paper in result[:MOST_ROWS]]
            heading = f"<{type(result).__name__}: {counted(len(result), 'paper')}>"
            return {"text/plain": printable("\n".join([heading, *lines]))}
        case PaperMap():
            return {"text/plain": f"<PaperMap: {counted(len(result.points), 'point')}>"}
    return {}


def _chart(result: object) -> str | None:
    match result:
        case Trends():
            return chart.trends_chart(result)
        case Rising():
            return rising_chart(result)
        case ScreeningReport():
            return prisma.diagram(result)
    return None


def rising_chart(rising: Rising) -> str:
    rows = [(tag.name, [tag.before_share, tag.after_share]) for tag in rising.tags]
    return chart.bar_chart("Share of papers", [rising.before, rising.after], rows, rising.notices)


def _html(result: object) -> str:
    match result:
        case Paper():
            return papers.card(result)
        case Results():
            return papers.search_results(result)
        case Suggestions():
            return papers.suggestions(result)
        case Receipt():
            return _receipt(result)
        case Stats():
            return _totals(result) + _counts(result)
        case Facets():
            return _counts(result)
        case Rows() if result and isinstance(result[0], Theme):
            return _themes(result)
    return _plain_table(result)


def _receipt(receipt: Receipt) -> str:
    read = f"{counted(receipt.read, 'record')} read from {counted(receipt.files, 'file')}"
    counts = [f"{count:,} {name}" for name in _RECEIPT_COUNTS if (count := getattr(receipt, name))]
    after = [f"{counted(receipt.papers, 'paper')} in the catalog"]
    after += [f"{counted(receipt.to_review, 'pair')} to review"] * bool(receipt.to_review)
    if untitled := sum(each.papers for each in receipt.untitled):
        after.append(f"{untitled:,} without a title")
    gravest = sorted(receipt.problems, key=lambda problem: problem.severity != "rejected")
    problems = [f"{each.severity.capitalize()}: {each}" for each in gravest[:_MOST_PROBLEMS]]
    if more := len(gravest) - len(problems):
        problems.append(f"… and {more:,} more in .problems.")
    parts = (
        line("<b>Dry run: nothing was changed.</b>") * receipt.dry_run,
        line(": ".join(filter(None, (f"<b>{read}</b>", ", ".join(counts))))),
        line(f"<b>{counted(receipt.failed_files, 'file')} failed.</b>")
        * bool(receipt.failed_files),
        line(", ".join(after)),
        notices(problems),
    )
    return "".join(parts)


def _totals(stats: Stats) -> str:
    heading = counted(stats.papers, "paper")
    heading += f" for {code(stats.query)}" if stats.query.strip() else ""
    if stats.first_year is not None:
        heading += ", " + "–".join(map(str, dict.fromkeys((stats.first_year, stats.last_year))))
    parts = f"{stats.with_abstract:,} with an abstract, {stats.with_code:,} with code"
    parts += f", {stats.unpublished:,} unpublished" * bool(stats.unpublished)
    remarks = [*stats.notices, *([stats.person.notice] if stats.person else [])]
    return line(f"<b>{heading}</b>: {parts}") + notices(remarks)


def _counts(result: Stats | Facets) -> str:
    """Set the lists of counts side by side."""
    tables = (
        table(
            (name.capitalize(), "Papers"),
            [(text(count.name), f"{count.papers:,}") for count in counts[:MOST_ROWS]],
            ["Papers"],
        )
        + rest(len(counts), "row")
        for name, counts in count_groups(result).items()
        if counts
    )
    box = '<div style="display:inline-block;vertical-align:top;margin-right:1.5em">'
    return "".join(f"{box}{each}</div>" for each in tables)


def _themes(themes: Sequence[Theme]) -> str:
    rows = [
        (text(each.name), f"{len(each.keys):,}", " ".join(map(code, each.keys[:_TYPICAL_KEYS])))
        for each in themes[:MOST_ROWS]
    ]
    return table(("Theme", "Papers", "Most typical"), rows, ["Papers"]) + rest(len(themes), "theme")


def _plain_table(result: object) -> str:
    columns = columns_of(result)
    count = max((len(column.values) for column in columns.values()), default=0)
    cells = (map(_cell, column.values[:MOST_ROWS]) for column in columns.values())
    numbers = [name for name, column in columns.items() if column.kind in (int, float)]
    body = table([*columns], zip(*cells, strict=True), numbers)
    return body + (rest(count, "row") if count else notices(["No rows."]))


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case float():
            return f"{value:.6g}"
        case bytes():
            return f"<i>{counted(len(value), 'byte')}</i>"
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
    written = str(value)
    return text(written if len(written) <= _LONGEST_CELL else written[:_LONGEST_CELL] + "…")
