"""Which field each column of a table, or key of a plain object, holds. The names are data."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from catalog.errors import UsageError
from catalog.text.fold import fold

#: Pairs of a name in the source and the field that it holds, the best name for a field first.
Plan = list[tuple[str, str]]

#: Fields that are taken from all their columns, and not only from the best.
GATHERED = frozenset(
    {"keywords", "url", "page_url", "pdf_url", "code_url", "project_url", "data_url"}
)
#: Any of these is enough to tell which paper a row is about.
IDENTIFYING = frozenset({"title", "abstract", "doi", "arxiv", "pmid"})
_DESCRIBING = {"abstract", "authors", "year", "date", "venue", "container", "doi", "arxiv", "pmid"}
#: What `--map COLUMN=...` takes besides the fields' own names and aliases.
_IGNORE = "ignore"


@lru_cache(maxsize=4096)
def normalize_label(name: str) -> str:
    """Return a name without case, accents, spaces or punctuation, for comparing spellings."""
    return "".join(filter(str.isalnum, fold(name)))


@cache
def load_table(name: str) -> dict[str, Any]:
    return tomllib.loads(
        files("catalog.readers").joinpath("data", name).read_text(encoding="utf-8")
    )


@cache
def _aliases(section: str) -> dict[str, tuple[int, str]]:
    return {
        normalize_label(alias): (rank, field)
        for field, aliases in load_table("columns.toml")[section].items()
        for rank, alias in enumerate(aliases)
    }


@lru_cache(maxsize=4096)
def holds_short_citations(name: str) -> bool:
    """Tell whether a column is named for cells such as "Loon et al. (2019)"."""
    names = load_table("columns.toml")["short_citations"]["columns"]
    return normalize_label(name) in map(normalize_label, names)


def plan_of(table: Mapping[str, Iterable[str]]) -> Plan:
    """Return the plan of a format whose names are fixed, given each field's names."""
    return [(name, field) for field, names in table.items() for name in names]


@cache
def format_plan(format: str) -> Plan:
    return plan_of(load_table("tags.toml")[format])


def sure_fields(names: Iterable[str], mapped: Mapping[str, str]) -> set[str]:
    """Return the fields for which one of the names is mapped or is an unambiguous alias."""
    keys = [normalize_label(name) for name in names if len(name) < 100]
    known = _aliases("tags" if _are_tags(keys) else "fields")
    chosen = _chosen(mapped)
    return {chosen.get(key) or known[key][1] for key in keys if key in chosen or key in known}


def plan_columns(names: Sequence[str], mapped: Mapping[str, str]) -> Plan:
    """Pair each known name with its field. The user's `mapped` overrides columns.toml."""
    keys = {name: normalize_label(name) for name in names}
    chosen = _chosen(mapped)
    known = _aliases("tags" if _are_tags(list(keys.values())) else "fields")
    ranked = [
        ((-1, chosen[key]) if key in chosen else known[key], name)
        for name, key in keys.items()
        if key in chosen or key in known
    ]
    plan = [(name, field) for (_, field), name in sorted(ranked, key=lambda pair: pair[0][0])]
    taken = {field for _, field in plan}
    for key, (_, field) in _aliases("loose").items():
        if field not in taken and key not in chosen and not _ruled_out(field, taken, keys):
            plan += [(name, field) for name in names if keys[name] == key]
    if "abstract" not in {field for _, field in plan} and "entryid" in keys.values():
        # The `arxiv` package, like arXiv's feed, calls the abstract a summary.
        plan = [(name, "abstract" if field == "summary" else field) for name, field in plan]
    return [(name, field) for name, field in plan if field != _IGNORE]


def _ruled_out(field: str, taken: set[str], keys: Mapping[str, str]) -> bool:
    """Tell whether the other columns show that a loose name does not mean its field."""
    if (
        field == "title"
    ):  # A "name" with nothing bibliographic beside it is a person's or a thing's.
        return not taken & (_DESCRIBING - {"date", "year"} | {"page_url", "pdf_url"})
    if field == "issue":  # Without a volume, "number" counts rows or submissions.
        return "volume" not in taken
    if field == "address":
        return "publisher" not in taken
    if field == "container":  # Mostly "source" names the database that was searched.
        return not ("volume" in taken or "cites" in keys.values()) or "venue" in taken
    return False


def is_about_papers(plan: Plan, names: Sequence[str], in_folder: bool) -> bool:
    """Tell whether rows with these columns are papers.

    A file that the user did not name needs more proof, as folders also hold notes and results
    that mention titles: a second bibliographic field, or at least no more unknown columns than
    known ones.
    """
    fields = {field for _, field in plan}
    if not in_folder:
        return bool(fields & IDENTIFYING)
    # A "name" with an author is as likely a program's, unless it was published somewhere.
    identified = sure_fields(names, {}) & IDENTIFYING or (
        "title" in fields and fields & {"year", "venue", "container"}
    )
    return bool(identified) and (
        len(fields & (_DESCRIBING | {"title"})) > 1 or 2 * len(plan) >= len(names)
    )


def _are_tags(keys: Sequence[str]) -> bool:
    return "ti" in keys and "title" not in keys and len(_aliases("tags").keys() & keys) > 1


def _chosen(mapped: Mapping[str, str]) -> dict[str, str]:
    if not mapped:
        return {}
    fields = {alias: field for alias, (_, field) in _aliases("fields").items()}
    fields |= {normalize_label(field): field for field in (*fields.values(), _IGNORE)}
    chosen = {}
    for column, field in mapped.items():
        key = normalize_label(field)
        if key not in fields:
            names = ", ".join(load_table("columns.toml")["fields"])
            raise UsageError(f"There is no field {field!r} to map to. Use {_IGNORE} or: {names}.")
        chosen[normalize_label(column)] = fields[key]
    return chosen
