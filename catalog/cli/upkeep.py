"""The `refresh`, `doctor` and `db` commands."""

from pathlib import Path
from typing import Annotated

import typer

from catalog.cli.options import Db, TableOrJson, Yes, confirm, opened
from catalog.cli.output import echo, plural, print_json, progress_bar, wrap
from catalog.cli.stopping import stopping_promptly

app = typer.Typer()
database = typer.Typer(
    help="Upgrade, downgrade and back up the file.",
    no_args_is_help=True,
    epilog="Example: catalog db backup",
)
app.add_typer(database, name="db")

_PENDING = {
    "similar": "neighbours of {}",
    "mentions": "mentions of {}",
    "attachments": "reading the attached PDFs of {}",
    "gist": "gists of {}",
    "titles": "suggested titles for {}",
    "edited": "taking up {} edited in another client",
}


@app.command(epilog="Example: catalog refresh")
def refresh(db: Db = None) -> None:
    """Derive text, tags and links again, keeping your marks."""
    kept = "Your papers and marks are kept."
    with stopping_promptly(kept), opened(db) as catalog, progress_bar() as progress:
        count = catalog.refresh(progress=progress)
    echo(f"Refreshed {plural(count, 'paper')}.")


@app.command(epilog="Example: catalog doctor --fix")
def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Mend what it finds.")] = False,
    format: TableOrJson = "table",
    db: Db = None,
) -> None:
    """Check the catalog, and list pending work."""
    with opened(db) as catalog:
        diagnosis = catalog.doctor(fix=fix)
    if format == "json":
        print_json(diagnosis)
    else:
        for finding in diagnosis.findings:
            label = "Fixed" if finding.fixed else "Problem"
            echo(wrap(f"{label}: {finding.problem}", "  ", first=""))
        if diagnosis.ok:
            echo("The catalog is sound.")
        elif not fix and all(finding.fixable for finding in diagnosis.findings):
            echo("'catalog doctor --fix' mends this.")
        for work, count in diagnosis.pending.items():
            echo(f"Pending: {_PENDING.get(work, work).format(plural(count, 'paper'))}.")
        if diagnosis.pending:
            echo("'catalog refresh', or the next ingest without --quick, finishes it.")
    if not diagnosis.ok:
        raise typer.Exit(1)


@database.command(epilog="Example: catalog db upgrade")
def upgrade(db: Db = None) -> None:
    """Create the file, or back it up and bring it to the newest revision."""
    with opened(db) as catalog:
        echo(f"The catalog is at revision {catalog.db_upgrade()}.")


@database.command(
    epilog="Example: catalog db downgrade 0002", context_settings={"ignore_unknown_options": True}
)
def downgrade(
    revision: Annotated[
        str,
        typer.Argument(metavar="[REVISION]", help="A revision, -1 for the one before, or base."),
    ] = "-1",
    yes: Yes = False,
    db: Db = None,
) -> None:
    """Back the file up and take it to an earlier revision."""
    with opened(db) as catalog:
        if lost := catalog.db_losses(revision):
            confirm(f"This would drop {', '.join(lost)}.", yes=yes)
        saved = catalog.db_downgrade(revision, drop_data=True)
    echo(f"Downgraded. The old file is at {saved}")


@database.command(epilog="Example: catalog db current")
def current(db: Db = None) -> None:
    """Print the file's revision."""
    with opened(db) as catalog:
        echo(catalog.db_current())


@database.command(epilog="Example: catalog db backup before-the-review.db")
def backup(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A new file. Default: beside the catalog."),
    ] = None,
    db: Db = None,
) -> None:
    """Copy the catalog whole, even while it is in use."""
    with opened(db) as catalog:
        echo(str(catalog.db_backup(path)))
