"""The `ingest` command, and the receipt that it shares with `add` and `pull`."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from catalog import Catalog, Interrupted
from catalog.cli.options import Cluster, Db, DryRun, JsonReceipt, Quick, Tags, opened, pairs
from catalog.cli.output import echo, plural, print_json, progress_bar, style, warn, wrap
from catalog.cli.stopping import INTERRUPTED, stopping_promptly
from catalog.deciding.review import Question, questions_in

if TYPE_CHECKING:
    from catalog import Receipt, Untitled

app = typer.Typer()

# Nobody reads more than this many problems of one severity. --json has them all.
_PROBLEMS_SHOWN = 50


@app.command(epilog="Example: catalog ingest abstracts.txt library.bib papers/ --tag thesis")
def ingest(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Files, folders, .gz or .zip; - is standard input."
        ),
    ] = None,
    venue: Annotated[str | None, typer.Option(help="The venue of every record.")] = None,
    year: Annotated[int | None, typer.Option(help="The year of every record.")] = None,
    tag: Tags = None,
    format: Annotated[
        str | None, typer.Option("--format", "-f", help="Read as this. Default: by content.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="COLUMN=FIELD", help="What a column holds. Repeatable."),
    ] = None,
    starter: Annotated[bool, typer.Option("--starter", help="Add the starter list.")] = False,
    force: Annotated[
        bool,
        typer.Option("--force", help="Read unchanged files again, and load what looks misread."),
    ] = False,
    only: Annotated[
        str | None, typer.Option(metavar="QUERY", help="Keep only the records that match.")
    ] = None,
    cluster: Cluster = None,
    attachments: Annotated[
        bool | None,
        typer.Option(
            "--attachments/--no-attachments",
            help="Take the PDFs that a library or bibliography names. Default: yes.",
            show_default=False,
        ),
    ] = None,
    quick: Quick = False,
    dry_run: DryRun = False,
    as_json: JsonReceipt = False,
    db: Db = None,
) -> None:
    """Load papers from files, folders, Zotero or another catalog."""
    load = partial(
        Catalog.ingest,
        paths=paths or (),
        venue=venue,
        year=year,
        tags=tag or (),
        format=format,
        columns=pairs(columns, "COLUMN=FIELD", last=True),
        quick=quick,
        dry_run=dry_run,
        starter=starter,
        force=force,
        attachments=attachments,
        only=only,
        cluster=cluster,
    )
    load_and_report(load, db, as_json, "file")


def load_and_report(
    load: Callable[..., "Receipt"], db: Path | None, as_json: bool, noun: str
) -> None:
    """Run a method of Catalog that loads papers, from things called `noun`, and print its receipt.

    Exits with 1 if some input was rejected.
    """
    promise = f"Each {noun} that 'catalog sources' lists is kept whole, unless it says otherwise."
    with stopping_promptly(promise) as report, opened(db) as catalog:
        try:
            with progress_bar() as progress:
                receipt = load(catalog, progress=progress)
        except Interrupted as stop:
            so_far = stop.receipt
            kept = f"{plural(so_far.read, 'record')} from {plural(so_far.files, f'whole {noun}')}"
            if so_far.partial:
                kept += f", and {so_far.partial:,} of what is partly in"
            report(f"Kept {'nothing' if so_far.dry_run else kept}. Run it again to go on.")
            raise typer.Exit(INTERRUPTED) from None
        has_questions = receipt.to_review and not (receipt.dry_run or as_json)
        to_settle = _count_text(questions_in(catalog.review())) if has_questions else ""
    _print_problems(receipt)
    if as_json:
        print_json(receipt)
    else:
        for line in _summary(receipt, noun, to_settle):
            echo(wrap(line, "  ", first=""))
    if not receipt.ok:
        raise typer.Exit(1)


def _print_problems(receipt: "Receipt") -> None:
    """Print the problems to stderr, except skipped rows, which are many and harmless."""
    seen: Counter[str] = Counter()
    for problem in receipt.problems:
        if problem.severity != "skipped" or not problem.place:
            seen[problem.severity] += 1
            if seen[problem.severity] <= _PROBLEMS_SHOWN:
                warn(f"{problem.severity}: {problem}")
    for severity, count in seen.items():
        if count > _PROBLEMS_SHOWN:
            warn(f"{severity}: {count - _PROBLEMS_SHOWN:,} more; --json lists them all")


def _summary(receipt: "Receipt", noun: str, to_settle: str) -> list[str]:
    counts = {name: getattr(receipt, name) for name in ("added", "merged", "updated", "unchanged")}
    lines = [
        style(f"Read {plural(receipt.read, 'record')} from {plural(receipt.files, noun)}:", "bold")
        + f" {', '.join(f'{count:,} {name}' for name, count in counts.items() if count) or 'none'}."
    ]
    others = {
        f"{receipt.rejected:,} rejected": receipt.rejected,
        f"{receipt.skipped:,} skipped (--json says why)": receipt.skipped,
        f"{receipt.unmatched:,} that --only does not match": receipt.unmatched,
        f"{receipt.vanished:,} gone from their file": receipt.vanished,
        f"{receipt.removed:,} of papers that you removed": receipt.removed,
        f"{plural(receipt.failed_files, noun)} not loaded": receipt.failed_files,
    }
    if any(others.values()):
        lines.append(f"Also: {', '.join(text for text, count in others.items() if count)}.")
    if receipt.dry_run:
        lines.append(f"Nothing was written. It would have {plural(receipt.papers, 'paper')}.")
    elif receipt.papers:
        lines.append(f"The catalog has {plural(receipt.papers, 'paper')}.")
    if receipt.unlabelled and not receipt.dry_run:
        lines.append(
            f"The fields of {plural(receipt.unlabelled, 'record')} were guessed from the layout. "
            "To check:\ncatalog search --sort added"
        )
    if receipt.untitled:
        lines.append(_title_advice(receipt.untitled))
    if to_settle:
        lines.append(f"To settle {to_settle}: catalog review")
    return lines


def _title_advice(untitled: list["Untitled"]) -> str:
    count = plural(sum(group.papers for group in untitled), "abstract")
    most = untitled[0]
    if most.venue and most.year:
        venue = f'"{most.venue}"' if " " in most.venue else most.venue.lower()
        way = f"get the venue's list:\ncatalog pull {venue} {most.year}"
    else:
        way = "ingest with --venue and --year, then:\ncatalog pull VENUE YEAR"
    return f"{count} without a title. For titles, {way}"


def _count_text(questions: list[Question]) -> str:
    """Return how many questions there are of each kind, in words."""
    pairs = sum(question.duplicate is not None for question in questions)
    counts = {"untitled abstract": len(questions) - pairs, "doubtful pair": pairs}
    return " and ".join(plural(count, noun) for noun, count in counts.items() if count)
