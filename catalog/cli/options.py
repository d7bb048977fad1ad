"""Arguments and options that several commands take."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Annotated, Literal

import typer

from catalog import Catalog, CatalogError, UsageError
from catalog.cli.output import warn, wrap

Db = Annotated[
    Path | None,
    typer.Option(
        "--db",
        metavar="PATH",
        readable=False,
        help="The catalog. Default: $CATALOG_DB, else ./catalog.db.",
    ),
]
Key = Annotated[str, typer.Argument(metavar="KEY", help="A paper's key, or the start of one.")]
Keys = Annotated[
    list[str] | None,
    typer.Argument(metavar="[KEY]...", help="Keys, or - to read them from standard input."),
]
Where = Annotated[
    str | None, typer.Option("--where", metavar="QUERY", help="Every match, in place of keys.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
# What the commands that load papers have in common.
Tags = Annotated[
    list[str] | None, typer.Option("--tag", metavar="NAME", help="Tag every paper. Repeatable.")
]
Quick = Annotated[
    bool, typer.Option("--quick", help="Leave similar and mentions links to refresh.")
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers help."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the receipt, and write nothing.")]
JsonReceipt = Annotated[bool, typer.Option("--json", help="Print the receipt as JSON.")]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--columns",
        metavar="A,B",
        help="A table of these: any field, gist, problem, method, result, theme, introduces, "
        "datasets, models, code, notes, or your own.",
    ),
]
TableOrJson = Annotated[
    Literal["table", "json"], typer.Option("--format", "-f", help="How to print it.")
]

#: The --db that came before the subcommand.
root_db: ContextVar[Path | None] = ContextVar("root_db", default=None)


def opened(db: Path | None) -> Catalog:
    return Catalog(db or root_db.get())


def confirm(loss: str, *, yes: bool) -> None:
    """Say what would be lost, and stop unless the person agrees or gave --yes."""
    warn(wrap(loss))
    with suppress(typer.Abort):
        if yes or typer.confirm("Go on?", err=True):
            return
    raise CatalogError("Nothing was changed. --yes goes ahead without asking.")


def read_keys(keys: Sequence[str] | None) -> list[str]:
    """Return the keys as given, with those on standard input in place of "-"."""
    return [key for given in keys or () for key in (_piped() if given == "-" else [given])]


def pairs(given: Sequence[str] | None, form: str, *, last: bool = False) -> dict[str, str]:
    """Parse arguments such as "year=2021". With `last`, the name may hold a "="."""
    found = {}
    for pair in given or ():
        name, equals, value = pair.rpartition("=") if last else pair.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"'{pair}' is not of the form {form}.")
        found[name.strip()] = value.strip()
    return found


def selection(keys: Sequence[str] | None, where: str | None) -> list[str]:
    """Return the keys of a command that also takes --where. Raise if it got neither."""
    if not keys and where is None:
        raise UsageError("Name the papers: give keys, - for keys on stdin, or --where QUERY.")
    return read_keys(keys)


def _piped() -> list[str]:
    return sys.stdin.read().lstrip("\ufeff").split()
