"""The `serve` command: Datasette on the catalog, with the plugin switched on."""

import errno
import ipaddress
import logging
import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from catalog import CatalogError, InputError, MissingExtraError
from catalog.cli.options import Db, opened
from catalog.cli.output import echo, warn
from catalog.paths import expanded

app = typer.Typer()

# Datasette's limit of 0.2 s cuts off the facets of the largest tables at 100,000 papers.
_SETTINGS = {"facet_time_limit_ms": 1_000}
_SECONDS_TO_FINISH = 3


@app.command(epilog="Example: catalog serve --port 8080")
def serve(
    port: Annotated[
        int, typer.Option("--port", "-p", metavar="N", min=0, max=65535, help="0 takes a free one.")
    ] = 8001,
    host: Annotated[
        str,
        typer.Option(
            "--host", metavar="HOST", help="On any but a loopback address, visitors only read."
        ),
    ] = "127.0.0.1",
    root: Annotated[
        bool,
        typer.Option("--root", help="Print a link that signs you in, to write from elsewhere."),
    ] = False,
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", readable=False, help="Datasette's configuration, as YAML or JSON."
        ),
    ] = None,
    db: Db = None,
) -> None:
    """Load, search, screen and mark papers in a web browser, through Datasette."""
    if not find_spec("datasette"):
        raise MissingExtraError("'catalog serve'", "web")
    with opened(db) as catalog:
        if not catalog.path.exists():
            catalog.db_upgrade()
            warn(f"There was no catalog at {catalog.path}, so this is a new one.")
        # Says so here if the file is foreign, and upgrades an older one.
        catalog.search(limit=0)
    with _listen(host, port) as listener, _plain_path(catalog.path) as path:
        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        datasette = _datasette(path, config and expanded(config), is_local=is_local)
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        echo(f"Serving {catalog.path} at {url}{datasette.urls.path('/')}")
        if root:
            datasette.root_enabled = True
            sign_in = f"{datasette.urls.path('/-/auth-token')}?token={datasette._root_token}"
            echo(f"Sign in at {url}{sign_in}")
        if not is_local:
            warn("Whoever reaches this address can read the catalog, your notes included.")
        sys.stdout.flush()
        with suppress(KeyboardInterrupt):
            _run(datasette, listener)


def _run(datasette: Any, listener: socket.socket) -> None:
    import uvicorn

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            # The plugin sets it. Permissions can be asked about only once Datasette has started.
            if self.started and (site := getattr(datasette, "_catalog_site", None)):
                warn(await site.who_writes())

    settings = uvicorn.Config(
        datasette.app(),
        log_level="warning",
        lifespan="on",
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    # Ending a form that still waits is what Ctrl-C asks for, and its page says so.
    logging.getLogger("uvicorn.error").addFilter(
        lambda record: not str(record.msg).startswith("Cancel %s running task")
    )
    Server(settings).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # Of a name's addresses, IPv4 is the one that every client tries.
        family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise CatalogError(f"'{host}' is no address. Give --host one of this machine's.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CatalogError(
                f"Port {port} is already in use. Choose another with --port, "
                "or --port 0 for any free one."
            ) from None
        cause = os.strerror(error.errno or 0)
        raise CatalogError(
            f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port."
        ) from None
    # Connections inherit this. Without it, each response waits 40 ms between head and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def _plain_path(path: Path) -> Iterator[Path]:
    """Datasette puts a path into a URI as it is, and so misreads one with ?, # or %."""
    if not set("?#%") & set(str(path)):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="catalog-serve-") as folder:
        link = Path(folder, path.name.translate(str.maketrans("?#%", "___")))
        link.symlink_to(path)
        yield link


def _read_configuration(path: Path) -> dict[str, Any]:
    import msgspec
    from datasette.app import DEFAULT_SETTINGS
    from datasette.utils import BadMetadataError, parse_metadata

    class Merged(msgspec.Struct):
        """The parts that this command adds to."""

        plugins: dict[str, dict[str, Any] | list[Any] | None] = {}
        settings: dict[str, Any] = {}

    try:
        configuration: dict[str, Any] = parse_metadata(path.read_text("utf-8-sig"))
        merged = msgspec.convert(configuration, Merged)
    except (BadMetadataError, UnicodeDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"{path} is not a configuration for Datasette: {error}.") from None
    if unknown := sorted(merged.settings.keys() - DEFAULT_SETTINGS.keys()):
        raise InputError(f"{path}: Datasette has no setting '{unknown[0]}'.")
    return configuration


def _datasette(path: Path, config: Path | None, *, is_local: bool) -> Any:
    from datasette.app import Datasette
    from datasette.utils import StartupError
    from datasette.version import __version__

    configuration = _read_configuration(config) if config else {}
    plugins = configuration.setdefault("plugins", {})
    if isinstance(own := plugins.get("catalog") or {}, dict):
        # A configuration can take the freedom to write away, but not give it to a public address.
        plugins["catalog"] = own | {"local": is_local and own.get("local", True)}
    settings = _SETTINGS | configuration.pop("settings", {})
    real = path.resolve()
    is_writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
    # Where it cannot make its side files, SQLite opens a catalog only as immutable.
    files = "files" if is_writable or Path(f"{real}-wal").exists() else "immutables"
    given = "metadata" if __version__.startswith("0.") else "config"
    try:
        datasette = Datasette(**{files: [str(path)], given: configuration}, settings=settings)
        # This is when the plugin reads its settings.
        datasette.app()
    except StartupError as error:
        raise InputError(f"{config or path}: {error}") from None
    return datasette
