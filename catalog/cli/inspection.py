"""The `sources` and `sql` commands."""

import csv
import sys
from typing import Annotated, Literal

import typer

from catalog.cli.options import Db, TableOrJson, opened, pairs
from catalog.cli.output import print_json, print_table, warn
from catalog.display.terminal import printable

app = typer.Typer()


@app.command(epilog="Example: catalog sources --format json")
def sources(format: TableOrJson = "table", db: Db = None) -> None:
    """List what has been ingested."""
    with opened(db) as catalog:
        found = catalog.sources()
    if format == "json":
        print_json(found)
    else:
        rows = (
            (
                s.id,
                s.name + " (partly in)" * s.is_partial,
                s.format,
                s.records,
                s.papers,
                s.added[:10],
            )
            for s in found
        )
        print_table(("No.", "Source", "Format", "Records", "Papers", "Added"), rows)


@app.command(epilog='Example: catalog sql "SELECT venue, count(*) FROM papers GROUP BY 1"')
def sql(
    query: Annotated[str, typer.Argument(metavar="SQL", help="One statement.")],
    param: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="NAME=VALUE", help="The value of :NAME. Repeatable."),
    ] = None,
    format: Annotated[
        Literal["table", "json", "csv"], typer.Option("--format", "-f", help="How to print it.")
    ] = "table",
    db: Db = None,
) -> None:
    """Run SQL, which can only read."""
    with opened(db) as catalog:
        rows = catalog.sql(query, pairs(param, "NAME=VALUE"))
    if format == "json":
        print_json(rows)
    elif not rows:
        warn("No rows.")
    elif format == "csv":
        from catalog.display.spreadsheet import as_text_cell

        lines = (rows[0], *(row.values() for row in rows))
        csv.writer(sys.stdout).writerows(
            [printable(cell) if isinstance(cell, str) else cell for cell in map(as_text_cell, line)]
            for line in lines
        )
    else:
        print_table(list(rows[0]), (list(row.values()) for row in rows))
