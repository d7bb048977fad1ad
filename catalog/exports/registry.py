"""The formats that papers can be written in. A format's module is imported only when used."""

import difflib
from collections.abc import Container, Iterable
from importlib import import_module
from pathlib import PurePath
from typing import BinaryIO

from msgspec import Struct

from catalog.errors import UsageError
from catalog.exports.options import ExportOptions, ExportRequest
from catalog.model import Paper


class Format(Struct, frozen=True):
    extension: str
    media_type: str
    #: The writer's module under `catalog.exports`. None for "sqlite", which `subset` writes.
    module: str | None
    #: Whether private notes go in unless the user says. Off in what is usually passed on.
    notes: bool = False
    #: Whether it is a bibliography, whose entries need titles and unique citation keys.
    cites: bool = False
    binary: bool = False
    #: The modules that write it as a table of chosen columns, and as a briefing.
    table: str | None = None
    briefing: str | None = None
    #: Whether `--group-by` divides its table.
    sections: bool = False
    #: The package of an extra that its writer imports.
    needs: str | None = None


_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_CSV, _LATEX, _PANDOC = "tables.comma_separated", "tables.latex", "styled.pandoc"

#: Where two share an extension, the first has it.
FORMATS = {
    "bibtex": Format(".bib", "application/x-bibtex", "bib.bibtex", cites=True),
    "biblatex": Format(".bib", "application/x-bibtex", "bib.biblatex", cites=True),
    "ris": Format(".ris", "application/x-research-info-systems", "ris", cites=True),
    "json": Format(".json", "application/json", "json_array", notes=True),
    "jsonl": Format(".jsonl", "application/jsonl", "json_lines", notes=True),
    "csl-json": Format(".csl.json", "application/vnd.citationstyles.csl+json", "csl", cites=True),
    "csv": Format(".csv", "text/csv", _CSV, notes=True, table=_CSV),
    "xlsx": Format(".xlsx", _XLSX, "tables.xlsx", notes=True, binary=True, table="tables.xlsx"),
    "markdown": Format(
        ".md", "text/markdown", "markdown", notes=True,
        table="tables.markdown", briefing="briefing.markdown", sections=True,
    ),
    "html": Format(
        ".html", "text/html", "handout.page",
        table="tables.html", briefing="briefing.html", sections=True,
    ),
    "latex": Format(".tex", "application/x-tex", _LATEX, table=_LATEX, sections=True),
    "graphml": Format(".graphml", "application/graphml+xml", "graphml"),
    "parquet": Format(
        ".parquet", "application/vnd.apache.parquet", "parquet", True, binary=True, needs="pyarrow",
    ),
    "sqlite": Format(".db", "application/vnd.sqlite3", None, binary=True),
}  # fmt: skip

#: What a list of references in a CSL style can be written as.
STYLED = {
    "text": Format(".txt", "text/plain", _PANDOC, cites=True),
    "markdown": Format(".md", "text/markdown", _PANDOC, cites=True),
    "html": Format(".html", "text/html", _PANDOC, cites=True),
    "docx": Format(".docx", _DOCX, _PANDOC, cites=True, binary=True),
}
#: This format is no file, but notes that are merged into a folder.
VAULT = "obsidian"

#: Other names and extensions that people use.
_ALIASES = {
    "bib": "bibtex",
    "csl": "csl-json",
    "csljson": "csl-json",
    "db": "sqlite",
    "excel": "xlsx",
    "htm": "html",
    "json-lines": "jsonl",
    "md": "markdown",
    "ndjson": "jsonl",
    "sqlite3": "sqlite",
    "tex": "latex",
    "txt": "text",
    "word": "docx",
}


def choose(name: str | None, path: PurePath | None, *, is_styled: bool = False) -> str:
    """Return the format that was named, else the one that the file's extension stands for."""
    known = [*FORMATS, VAULT]
    if is_styled:
        found = _find(name or (path and path.suffix[1:]) or "text", STYLED)
        if not found:
            raise UsageError(f"--style is for --format {', '.join(STYLED)}.")
        return found
    choices = ", ".join(known)
    if name is not None:
        if found := _find(name, known):
            return found
        if _find(name, STYLED):
            raise UsageError(
                f"There is no export format {name!r} without a style. Add --style apa."
            )
        close = difflib.get_close_matches(name.lower(), known, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"The formats are {choices}."
        raise UsageError(f"There is no export format {name!r}. {hint}")
    if path is None:
        raise UsageError(f"Name a format with --format, or a file with -o. Formats: {choices}.")
    if found := _find("".join(path.suffixes[-2:])[1:], FORMATS) or _find(path.suffix[1:], FORMATS):
        return found
    raise UsageError(f"The name {path.name!r} does not tell a format. Add --format: {choices}.")


def format_of(name: str, request: ExportRequest) -> Format:
    if name == VAULT:
        return Format("", "text/markdown", None, notes=True)
    return (FORMATS if request.style is None else STYLED)[name]


def module_for(name: str, request: ExportRequest) -> str | None:
    """Return the module that writes a format as it is asked for. Raise if none does."""
    kind = format_of(name, request)
    if request.style is not None and (request.group_by or request.columns is not None):
        raise UsageError(
            "--style makes one list of references. Leave out --group-by and --columns."
        )
    if request.group_by and not kind.sections:
        hint = " In a spreadsheet, use --columns." if kind.table else ""
        raise UsageError(f"--group-by is for --format {_having('sections')}.{hint}")
    if request.columns is not None:
        if not kind.table:
            raise UsageError(f"--columns is for --format {_having('table')}.")
        return kind.table
    # By tag, venue or year, Markdown is a reading list with headings.
    is_list = name == "markdown" and request.group_by not in ("theme", "area")
    return kind.briefing if kind.briefing and request.group_by and not is_list else kind.module


def write(module: str, papers: Iterable[Paper], out: BinaryIO, options: ExportOptions) -> None:
    import_module(f"catalog.exports.{module}").write(papers, out, options)


def _having(field: str) -> str:
    *others, last = (name for name, kind in FORMATS.items() if getattr(kind, field))
    return f"{', '.join(others)} or {last}"


def _find(name: str, known: Container[str]) -> str | None:
    name = name.lower().replace("_", "-").replace(".", "-")
    name = _ALIASES.get(name, name)
    return name if name in known else None
