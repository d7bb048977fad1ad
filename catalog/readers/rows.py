"""A row of a table, or a plain object, as a Record: the habits of the tools that write them."""

import re
from collections.abc import Mapping
from typing import Any

from catalog.model import STATUSES, Carried, Record, Tag
from catalog.readers.columns import Plan, holds_short_citations, normalize_label
from catalog.readers.fields import apply_plan, make_record
from catalog.readers.people import add_groups, parted_at_capitals
from catalog.readers.remarks import (
    SHORT_CITATION,
    cited_names,
    facts_in_note,
    ovid_source,
    pubmed_citation,
    split_ovid_title,
)
from catalog.readers.values import as_dict, as_text, first_text, objects, without
from catalog.text.names.et_al import is_cut
from catalog.text.names.parsing import OTHERS

#: Columns that together only a catalog's own CSV and XLSX have.
_OWN_COLUMNS = {"key", "decision", "status", "tags", "topics", "citation_key"}
#: Springer Link's export has these, and puts nothing between its authors.
_SPRINGER_COLUMNS = {"Item Title", "Item DOI"}
#: Columns of free text that hold fields, and how to get them out.
_DETAILS = {"citation": pubmed_citation, "extra": facts_in_note}
#: The downloads of icml.cc, iclr.cc and neurips.cc name the conference only in their links.
_VIRTUAL_SITE = re.compile(r"https?://(icml|iclr|neurips|nips|mlsys)\.cc/virtual/(\d{4})/")
_PRESENTATIONS = ("poster", "oral", "spotlight")


def row_to_record(row: Mapping[str, Any], plan: Plan, place: str = "") -> Record:
    values, extra = apply_plan(row, plan)
    _choose_among_typed(values, extra)
    for name, value in extra.items():
        if name.lower() in _DETAILS and isinstance(value, str):
            values = {**_DETAILS[name.lower()](value), **values}
        elif isinstance(value, str) and holds_short_citations(name):
            values = {**_authors_and_year(value), **values}
    if "TI" in row and ("YR" in row or "ORN" in row):
        values["title"], notes = split_ovid_title(as_text(values.get("title")) or "")
        extra |= notes
    if "SO" in row and "YR" in row and not row.get("JN"):
        values |= ovid_source(as_text(row["SO"]) or "")
        extra["SO"] = row["SO"]
    if row.keys() >= _SPRINGER_COLUMNS and isinstance(values.get("authors"), str):
        values["authors"] = parted_at_capitals(values["authors"])
    for url in values.get("page_url") or values.get("url") or ():
        if found := _VIRTUAL_SITE.match(url):
            shown = str(extra.get("type", "")).lower()
            decision = shown if shown in _PRESENTATIONS else None
            values = {"venue": found[1], "year": found[2], "decision": decision, **values}
    is_own = row.keys() >= _OWN_COLUMNS
    if is_own:
        values["page_url"] = values.pop("url", None)
        values["keywords"] = _items(row.get("keywords"))
        if groups := as_text(row.get("group_authors")):
            values |= {f: _braced(values[f], groups) for f in ("authors", "editors") if f in values}
    record = make_record(values, extra, place)
    if len(record.authors) == 1 and _gives_first_author(row, plan):
        record.more_authors = True
    if "UT" in row or "UT (Unique WOS ID)" in row:
        add_groups(record)
    return _with_marks(record, row) if is_own else record


def _gives_first_author(row: Mapping[str, Any], plan: Plan) -> bool:
    """Tell whether the authors come from a column that names only the first."""
    used = next((name for name, field in plan if field == "authors" and row.get(name)), "")
    return normalize_label(used) == "firstauthor"


def _authors_and_year(cell: str) -> dict[str, Any]:
    """Return the fields in a cell such as "Loon et al. (2019)", or none if it is anything else."""
    if not (found := SHORT_CITATION.fullmatch(cell)):
        return {}
    others = [OTHERS] if is_cut(found["names"]) else []
    return {"authors": [*cited_names(found["names"]), *others], "year": found["year"]}


def _choose_among_typed(values: dict[str, Any], extra: dict[str, Any]) -> None:
    """Pick the main title and the abstract from lists of typed texts.

    DataCite and others list a title beside its translations, and an abstract beside notes.
    """
    if isinstance(titles := values.get("title"), list) and len(titles) > 1:
        extra["titles"] = titles
        values["title"] = _of_type(titles, "titleType", None) or first_text(titles)
        values.setdefault("subtitle", _of_type(titles, "titleType", "Subtitle"))
    texts = objects(values.get("abstract"))
    if any("descriptionType" in text for text in texts):
        values["abstract"] = _of_type(texts, "descriptionType", "Abstract")
        if len(texts) > 1 or not values["abstract"]:
            extra["descriptions"] = texts


def _of_type(items: list[Any], key: str, kind: str | None) -> str | None:
    return first_text([item for item in items if (as_dict(item).get(key) or None) == kind])


def _braced(names: Any, groups: str) -> str:
    """Put braces around those of the names that `groups` lists, one a line, as organisations."""
    listed = "|".join(map(re.escape, sorted(groups.splitlines(), key=len, reverse=True)))
    return re.sub(rf"(?:^|(?<=; ))(?:{listed})(?=;|$)", r"{\g<0>}", as_text(names) or "")


def _with_marks(record: Record, row: Mapping[str, Any]) -> Record:
    """Complete a record from a catalog's own table, which has clean text, CSL types and marks."""
    record.markup = "plain"
    record.type = as_text(row.get("type"))
    notes = as_text(row.get("notes")) or ""
    status = (as_text(row.get("status")) or "").lower()
    record.carried = Carried(
        key=record.id,
        tags=[Tag(name, "user", "user") for name in _items(row.get("tags"))],
        notes=[note for note in notes.split("\n\n") if note.strip()],
        status=status if status in STATUSES else None,
    )
    used = ("type", "date", "notes", "topics", "group_authors")
    record.extra = without(record.extra, (*used, "status") if record.carried.status else used)
    return record


def _items(cell: Any) -> list[str]:
    return [item.strip() for item in (as_text(cell) or "").split(";") if item.strip()]
