"""Writes commands.md from the help, api.md from the public names, schema.sql from the revisions.

Run it with `make docs`.
"""

import ast
import inspect
import re
import sqlite3
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

import catalog
from catalog.cli.app import app
from catalog.db import creating, migrations

COMMANDS_OPENING = """\
# Commands

This page is generated from `catalog --help` by `make docs`.

The catalog is `--db PATH` (before or after the subcommand), else `CATALOG_DB`, else `./catalog.db`.
Results go to stdout, and progress and warnings to stderr. Colour and progress bars appear only on a
terminal. The exit status is 0 when done, 1 when it failed or some input was rejected, 2 for wrong
usage, and 130 after Ctrl-C. `catalog --install-completion` sets up shell completion.
"""
API_OPENING = """\
# Python reference

This page is generated from `catalog.__all__` by `make docs`. [python.md](python.md) is the
introduction.
"""
_UNNAMED = ("object", "Struct", "Work", "Displayable", "Exception")


def helps(
    command: Any = None, name: str = "catalog", parent: Any = None
) -> Iterator[tuple[str, str]]:
    """Each command's full name and its help."""
    command = command or typer.main.get_command(app)
    settings = {"terminal_width": 80, **command.context_settings}
    context = typer.Context(command, info_name=name.split()[-1], parent=parent, **settings)
    yield name, command.get_help(context)
    for child, subcommand in list(getattr(command, "commands", {}).items()):
        yield from helps(subcommand, f"{name} {child}", context)


def commands_page() -> str:
    sections = (f"\n## {name}\n\n```text\n{text}\n```\n" for name, text in helps())
    return COMMANDS_OPENING + "".join(sections)


def api_page() -> str:
    sections: dict[str, list[str]] = {
        title: [] for title in ("The catalog", "Functions", "Values", "Errors", "Type aliases")
    }
    for name in catalog.__all__:
        value = getattr(catalog, name)
        if inspect.isfunction(value):
            sections["Functions"].append(_function(value, f"### {name}"))
        elif not inspect.isclass(value):
            sections["Type aliases"].append(f"- `{name}`: `{_spelled(value)}`")
        elif value is catalog.Catalog:
            sections["The catalog"].append(_class(value))
        else:
            sections["Errors" if issubclass(value, BaseException) else "Values"].append(
                _class(value)
            )
    return API_OPENING + "".join(
        f"\n## {title}\n\n" + "\n\n".join(parts) + "\n" for title, parts in sections.items()
    )


def _spelled(alias: object) -> str:
    return re.sub(r"\b(typing|collections\.abc)\.", "", repr(alias))


def _source(value: Any) -> tuple[Any, list[str]]:
    """Return the definition of a class or a function, and its lines."""
    text = inspect.getsource(value)
    return ast.parse(f"if True:\n{textwrap.indent(text, ' ')}").body[0].body[0], [
        "",
        "",
        *text.splitlines(),
    ]


def _function(function: Any, heading: str) -> str:
    """Return its signature as the source spells it, and its docstring."""
    node, lines = _source(function)
    head = textwrap.dedent("\n".join(lines[node.lineno : node.body[0].lineno])).removesuffix(":")
    return f"{heading}\n\n```python\n{head}\n```\n\n{inspect.getdoc(function)}"


def _class(kind: type) -> str:
    ours = [base for base in kind.__mro__ if base.__module__.startswith("catalog.")]
    public = [f"`{base.__name__}`" for base in kind.__bases__ if base.__name__ not in _UNNAMED]
    parts = [f"### {kind.__name__}", inspect.cleandoc(kind.__doc__ or "")]
    parts += [f"It is also {' and '.join(public)}."] * bool(public)
    if fields := [line for base in reversed(ours) for line in _fields(base)]:
        parts.append("```python\n" + "\n".join(fields) + "\n```")
    for name, member in vars(kind).items():
        function = getattr(member, "fget", None) or getattr(member, "func", member)
        is_shown = not name.startswith("_") or (name == "__init__" and kind is catalog.Catalog)
        if is_shown and inspect.isfunction(function):
            note = "" if function is member else " (property)"
            parts.append(_function(function, f"#### `{kind.__name__}.{name}`{note}"))
    return "\n\n".join(parts)


def _fields(kind: type) -> Iterator[str]:
    """Yield each attribute with its type, after the `#:` comments that describe it."""
    node, lines = _source(kind)
    for field in node.body:
        if isinstance(field, ast.AnnAssign) and not field.target.id.startswith("_"):
            first = field.lineno
            while lines[first - 1].lstrip().startswith("#:"):
                first -= 1
            yield from (line.strip().replace("#:", "#", 1) for line in lines[first : field.lineno])
            annotation = ast.unparse(field.annotation).replace("'", '"')
            yield f"{field.target.id}: {annotation}"


def schema_script() -> str:
    """The SQL that makes what all the revisions make."""
    sql = sqlite3.connect(":memory:", isolation_level=None)
    migrations.upgrade_copy(sql, Path(":memory:"))
    kinds = {name: kind for _, name, kind, *_ in sql.execute("PRAGMA table_list")}
    (application,) = sql.execute("PRAGMA application_id").fetchone()
    statements = ["BEGIN", f"PRAGMA application_id = {application}"]
    query = "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY rowid"
    for name, statement in sql.execute(query).fetchall():
        if kinds.get(name) != "shadow":
            statements.append(statement)
        if kinds.get(name) == "table":
            rows = sql.execute(f'SELECT * FROM "{name}"')
            statements += [f"INSERT INTO {name} VALUES ({repr(list(r))[1:-1]})" for r in rows]
        elif kinds.get(name) == "shadow" and (index := name.removesuffix("_config")) != name:
            rows = sql.execute(f"SELECT k, v FROM \"{name}\" WHERE k != 'version'")
            statements += [f"INSERT INTO {index} ({index}, rank) VALUES {row}" for row in rows]
    opening = "-- Generated from alembic/versions by `make docs`. To change it, add a revision.\n"
    return opening + "".join(f"{statement};\n" for statement in [*statements, "COMMIT"])


def pages() -> dict[Path, str]:
    folder = Path(__file__).parent
    return {
        folder / "commands.md": commands_page(),
        folder / "api.md": api_page(),
        creating.SCHEMA: schema_script(),
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
