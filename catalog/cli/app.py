"""The `catalog` command. It imports a subcommand's module only to run it."""

import atexit
import gc
import importlib
import os
import sys
from collections.abc import Iterator, MutableMapping
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from catalog import CatalogError, UsageError, __version__
from catalog.cli import options
from catalog.cli.help import use_plain_help
from catalog.cli.output import showing_logged_warnings, warn

#: The sections of the help. Each names modules of `catalog.cli`, and their commands.
_SECTIONS = {
    "Load papers": {"ingest": "ingest", "fetching": "add pull"},
    "Find and read": {
        "search": "search",
        "show": "show open",
        "ranking": "similar recommend embed",
        "saved": "saved",
    },
    "See the whole": {"stats": "stats trends", "themes": "themes", "inspection": "sources sql"},
    "Tag and annotate": {
        "tags": "tag tags vocabulary",
        "marks": "note status link",
        "screen": "screen",
    },
    "Share": {"export": "export", "serve": "serve", "mcp": "mcp"},
    "Correct and undo": {
        "review": "review",
        "corrections": "merge split edit remove forget",
        "history": "history undo restore",
    },
    "Maintain the file": {"upkeep": "refresh doctor db"},
}


class _LazyCommands(MutableMapping[str, Any]):
    def __init__(self) -> None:
        self._commands: dict[str, Any] = {
            name: module
            for section in _SECTIONS.values()
            for module, names in section.items()
            for name in names.split()
        }

    def __getitem__(self, name: str) -> Any:
        if isinstance(module := self._commands[name], str):
            loaded = typer.main.get_group(importlib.import_module(f"catalog.cli.{module}").app)
            for command in loaded.commands.values():
                for each in (command, *getattr(command, "commands", {}).values()):
                    use_plain_help(each)
            self._commands.update(loaded.commands)
        return self._commands[name]

    def __setitem__(self, name: str, command: Any) -> None:
        self._commands[name] = command

    def __delitem__(self, name: str) -> None:
        del self._commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._commands)

    def __len__(self) -> int:
        return len(self._commands)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _LazyCommands()
        use_plain_help(
            self, {title: " ".join(each.values()).split() for title, each in _SECTIONS.items()}
        )

    def invoke(self, ctx: Any) -> Any:
        try:
            with showing_logged_warnings():
                result = super().invoke(ctx)
            sys.stdout.flush()
        except CatalogError as error:
            warn(str(error))
            raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None
        except BrokenPipeError:
            # The reader has what it wanted, as with `| head`. Python flushes again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit(0) from None
        except OSError as error:
            warn(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
            raise typer.Exit(1) from None
        return result


app = typer.Typer(
    name="catalog",
    cls=_Root,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: catalog ingest --starter && catalog search jailbreak",
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"catalog {__version__}")
        raise typer.Exit


@app.callback()
def _catalog(
    db: options.Db = None,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Keep research papers in one SQLite file: load, search, mark and export them."""
    options.root_db.set(db)


def main() -> None:
    # Bytes that are not UTF-8 arrive as lone surrogates, which SQLite and JSON both refuse.
    sys.argv[1:] = [
        a if os.path.lexists(a) else a.encode(errors="replace").decode() for a in sys.argv[1:]
    ]
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Importing and ingesting make many objects that last and hardly a cycle. With Python's default
    # of 700, and one more collection at exit, seeking cycles takes a tenth of a short command.
    gc.set_threshold(100_000)
    if "serve" not in sys.argv:  # only that last collection closes Datasette's connections
        atexit.register(gc.freeze)
    app(prog_name="catalog")
