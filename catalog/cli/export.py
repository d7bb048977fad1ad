"""The `export` command."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from catalog import Catalog, Exported, Grouping, Sort, UsageError
from catalog.cli.options import Columns, Db, opened
from catalog.cli.output import echo, plural, progress_bar, warn, wrap
from catalog.cli.queries import Query, QueryCommand, joined
from catalog.model import no_progress

_FORMATS = ", ".join(each.name for each in Catalog().export_formats())

app = typer.Typer()


@app.command(
    cls=QueryCommand, epilog="Example: catalog export tag:jailbreak year:2025 -o jailbreaks.bib"
)
def export(
    context: typer.Context,
    query: Query = None,
    format: Annotated[
        str | None,
        typer.Option("--format", "-f", metavar="FORMAT", help=f"{_FORMATS}, obsidian."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            readable=False,
            help="Its extension picks the format. Default: standard output.",
        ),
    ] = None,
    about: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The papers closest to this prose (- reads stdin)."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option("--limit", "-n", metavar="N", help="Default: all, or 100 with --about."),
    ] = None,
    sort: Annotated[
        str | None,
        typer.Option(metavar="ORDER", help="relevance, year, title, added or citations."),
    ] = None,
    cited_in: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Only what a .tex or .aux file cites."),
    ] = None,
    abstracts: Annotated[bool, typer.Option(help="Include abstracts.")] = True,
    notes: Annotated[
        bool | None,
        typer.Option(
            "--notes/--no-notes",
            show_default=False,
            help="Include your notes. Default: not in bibliographies, html or sqlite.",
        ),
    ] = None,
    tags: Annotated[bool, typer.Option(help="Include your own tags.")] = True,
    style: Annotated[
        str | None,
        typer.Option(
            "--style", metavar="STYLE", help="Formatted references: apa, ieee, a .csl file."
        ),
    ] = None,
    update: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            readable=False,
            help="Update your .bib file: a diff, or with -o the file.",
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if the file is out of date.")
    ] = False,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The heading, for markdown, html and latex.")
    ] = None,
    group_by: Annotated[
        Grouping | None, typer.Option(help="Sections. By theme or area, it is a briefing.")
    ] = None,
    themes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many themes. Default: as they come.")
    ] = None,
    columns: Columns = None,
    partition_by: Annotated[
        Literal["year"] | None, typer.Option(help="Write parquet as a folder of parts.")
    ] = None,
    db: Db = None,
) -> None:
    """Write every match as a bibliography, table, briefing, page or catalog."""
    path = None if output == Path("-") else output
    if update:
        _refuse_others(context)
        _update(db, update, output, check)
        return
    with opened(db) as catalog, progress_bar() if path else nullcontext(no_progress) as progress:
        result = catalog.export(
            joined(query),
            output=path or sys.stdout.buffer,
            format=format,
            about=sys.stdin.read() if about == "-" else about,
            limit=limit,
            sort=cast(Sort | None, sort),
            cited_in=cited_in,
            abstracts=abstracts,
            notes=notes,
            title=title,
            group_by=group_by,
            columns=columns,
            theme_count=themes,
            partition_by=partition_by,
            tags=tags,
            style=style,
            check=check,
            progress=progress,
        )
    _print_warnings(result)
    if check:
        warn(f"{path} is {'out of date:' if result.changes else 'up to date.'}")
        _print_changes(result)
    elif result.format == "obsidian":
        changed = plural(len(result.changes), "note")
        warn(f"The vault has {plural(result.count, 'paper')}. {changed} changed in {path}.")
    elif path:
        warn(f"Wrote {plural(result.count, 'paper')} to {path}.")
    elif not result.count:
        warn("No paper matches.")
    if result.missing:
        among = "among the matches" if query or about or limit else "in the catalog"
        warn(wrap(f"Cited, but not {among}: {', '.join(result.missing)}", "  ", first=""))
    if result.missing or (check and result.changes):
        raise typer.Exit(1)


def _refuse_others(context: typer.Context) -> None:
    for each in context.command.params:
        is_given = context.params[each.name or ""] not in (each.default, None, ())
        if is_given and each.name not in ("update", "output", "check", "db"):
            name = "a query" if each.name == "query" else (each.secondary_opts or each.opts)[0]
            raise UsageError(f"--update keeps the file's entries and format. Leave out {name}.")


def _update(db: Path | None, bib: Path, output: Path | None, check: bool) -> None:
    if check and output:
        raise UsageError("--check writes nothing. Leave out -o.")
    with opened(db) as catalog:
        result = catalog.update_bib(
            bib, output=sys.stdout.buffer if output == Path("-") else output
        )
    if not output and sys.stdout.isatty():
        echo(result.diff.encode(errors="replace").decode().removesuffix("\n"))
    elif not output:
        sys.stdout.buffer.write(result.diff.encode(errors="surrogateescape"))
    entries = f"{result.count:,} {'entry' if result.count == 1 else 'entries'}"
    if not result.changes:
        warn(f"The catalog has nothing new for {bib}.")
    elif output:
        warn(f"Updated {entries}{'' if output == Path('-') else f' in {output}'}:")
    else:
        warn(f"Nothing was written. -o {bib} updates {entries}:")
    _print_changes(result)
    _print_warnings(result)
    if check and result.changes:
        raise typer.Exit(1)


def _print_changes(result: Exported) -> None:
    for change in result.changes:
        warn(f"  {change}")


def _print_warnings(result: Exported) -> None:
    for warning in result.warnings:
        # A path is of no use once it is broken across lines.
        names_copy = result.backup and str(result.backup) in warning
        warn(warning if names_copy else wrap(warning, "  ", first=""))
