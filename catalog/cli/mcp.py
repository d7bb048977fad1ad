"""The `mcp` command: the catalog as a server for AI assistants."""

import signal
import sys
from contextlib import closing
from importlib import metadata
from typing import Annotated

import typer

from catalog import Catalog, MissingExtraError
from catalog.cli.options import Db, opened
from catalog.cli.output import warn

app = typer.Typer()


@app.command(epilog="Example: catalog mcp --db /home/ada/papers/catalog.db")
def mcp(
    allow_writes: Annotated[
        bool,
        typer.Option(
            "--allow-writes", help="Let it add tags, notes and statuses. Each can be undone."
        ),
    ] = False,
    db: Db = None,
) -> None:
    """Let an AI assistant search and read the catalog. Its MCP client starts this."""
    if not _has_sdk():
        raise MissingExtraError("'catalog mcp'", "mcp")
    path = opened(db).path
    with Catalog(path, read_only=True) as catalog:
        catalog.db_current()  # Says so here if the file is missing or foreign.
    from catalog.mcp.access import Access
    from catalog.mcp.server import Server

    if sys.stdin.isatty():
        warn(f"Serving {path} to an MCP client on standard input and output. Ctrl-D stops it.")
    with closing(Access(path)) as access:

        def stop(number: int, frame: object) -> None:
            """Leave no temporary copy behind. The SDK would go on waiting for its input."""
            signal.signal(number, signal.SIG_DFL)
            access.close()
            signal.raise_signal(number)

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        Server(access, allow_writes=allow_writes).run("stdio")


def _has_sdk() -> bool:
    """Tell whether the SDK is installed, and not in version 1, which has another interface."""
    try:
        return not metadata.version("mcp").startswith(("0.", "1."))
    except metadata.PackageNotFoundError:
        return False
