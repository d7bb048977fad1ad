"""RIS, in the dialects of reference managers, databases and publishers."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from catalog.model import Problem, Record
from catalog.readers import dates
from catalog.readers.columns import format_plan
from catalog.readers.fields import apply_plan, make_record
from catalog.readers.inputs import Input
from catalog.readers.remarks import facts_in_note, ovid_source
from catalog.readers.tagged.lines import Dialect, Fields, by_tag, read_tagged
from catalog.readers.tagged.managers import apply_manager_conventions, pubmed_number
from catalog.readers.values import as_text, first_text
from catalog.text.names.et_al import is_cut

_TYPE_LINE = re.compile(r"^[ \t]*+TY[ \t\xa0]{0,4}-[ \t\xa0]*[A-Za-z]", re.MULTILINE)
_TITLE_LINE = re.compile(r"^(?:TI|T1)  - ", re.MULTILINE)
_AUTHOR_LINE = re.compile(r"^(?:AU|A1|ER)  -", re.MULTILINE)
#: Mail and web pages lose one of the two spaces. That is allowed only in files whose TY line has
#: lost it too, or a wrapped line that starts "IL - 6" would be a field.
_LOOSE_LINE = re.compile(r"[ \t]*+([A-Z][A-Z0-9]|DOI|PMID)[ \t\xa0]{0,4}[-–](?:\s|$)(.*)")
_LOOSE_TYPE_LINE = re.compile(r"^[ \t]*+TY[ \t\xa0]?-", re.MULTILINE)
_INLINE_TAG = re.compile(r"(?<! ) {5}([A-Z][A-Z0-9])  - ")
_LISTS = frozenset({"AU", "A1", "A2", "A3", "ED", "KW", "UR", "L1", "L2", "CR"})
#: MEDLINE's DA is the day on which a record was entered, and its hosts pass that on.
_DATES_ITS_RECORDS = re.compile(r"ovid|medline|pubmed|\bnlm\b|embase|psycinfo", re.IGNORECASE)
_DIALECT = Dialect(
    "RIS",
    re.compile(
        r"[ \t]*+((?:ER|TI|T1|AU|A1|AB|PY|KW|DO|UR)(?= -\s)"
        r"|[A-Z][A-Z0-9]{1,4}(?=[ \xa0]{2,4}[-–]))\s*+[-–](.*)"
    ),
    opener="TY",
    closer="ER",
    listed=_LISTS | {"SN", "DA", "DO", "AN"},
    paragraphs=frozenset({"AB", "N2", "N1"}),
    # Ovid's "Reprint/Medlars" export has no TY or ER, and numbers its records.
    divider=re.compile(r"<\d+\.? ?>\s*$"),
)


def sniff(head: str) -> bool:
    return bool(_TYPE_LINE.search(head) or (_TITLE_LINE.search(head) and _AUTHOR_LINE.search(head)))


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    loose = _LOOSE_TYPE_LINE.search(input.head())
    dialect = replace(_DIALECT, line=_LOOSE_LINE) if loose else _DIALECT
    return read_tagged(input.lines(), dialect, _record)


def _record(fields: Fields, place: str) -> Record:
    fields = [field for tag, value in fields for field in _unpacked(tag, value)]
    # Some publishers tag the first author A1 and the rest AU.
    source = by_tag([("AU" if tag == "A1" else tag, value) for tag, value in fields], _LISTS)
    kind = (as_text(source.get("TY")) or "").upper()
    if kind in ("BOOK", "UNPB") and "BT" in source and not {"TI", "T1"} & source.keys():
        source["TI"] = source.pop("BT")
    values, extra = apply_plan(source, format_plan("ris"))
    _by_type(kind, source, values, extra)
    _choose_date(source, values, extra)
    if "SO" in source and not kind:  # Ovid's own tags, in which IS is the ISSN.
        values["issn"] = values.pop("issue", None)
        values = {**ovid_source(as_text(source["SO"]) or ""), **values}
    found = {**facts_in_note(as_text(source.get("N1"), "\n")), **_identifiers(source)}
    record = make_record(apply_manager_conventions({**found, **values}, extra), extra, place)
    record.more_authors = is_cut(as_text(source.get("AU")) or "")
    if kind == "MANSCPT" and (as_text(source.get("M3")) or "").lower() == "preprint":
        record.type = "article"
    return record


def _by_type(
    kind: str, source: dict[str, Any], values: dict[str, Any], extra: dict[str, Any]
) -> None:
    """Read the tags whose meaning depends on the type of the work, as Zotero does."""
    if kind in ("CONF", "CPAPER") and "C3" in extra and "PUBMED" not in str(extra["C3"]):
        if values.get("container") not in (None, extra["C3"]):
            extra["conference name"] = values["container"]
        values["container"] = extra.pop("C3")
    if kind in ("BOOK", "EBOOK", "EDBOOK") and "A3" in extra and "ED" not in source:
        if "editors" in values:  # Those of the series.
            extra["A2"] = values["editors"]
        values["editors"] = extra.pop("A3")


def _choose_date(source: dict[str, Any], values: dict[str, Any], extra: dict[str, Any]) -> None:
    """Choose the date. Y1 is the older tag for DA, and counts only if DA does not date the work."""
    if "Y1" not in source:
        return
    is_entry_date = _DATES_ITS_RECORDS.search(f"{source.get('DB')} {source.get('DP')}")
    if "date" not in values or (is_entry_date and "PY" not in source):
        values["date"] = source["Y1"]
    elif "PY" not in source and dates.parse_date(first_text(values["date"]) or "")[0]:
        values.pop("year", None)
        extra["Y1"] = source["Y1"]


def _unpacked(tag: str, value: str) -> Fields:
    """Split off the tags that Rayyan does not know, and writes on the line of the one before."""
    first, *rest = _INLINE_TAG.split(value) if "  - " in value else [value]
    # Ovid gives the DOI's address as if it were the PDF's.
    tag = "UR" if tag == "L1" and "doi.org/" in first else tag
    return [(tag, first), *zip(rest[::2], rest[1::2], strict=True)]


def _identifiers(source: dict[str, Any]) -> dict[str, str]:
    """Find the DOI and the PubMed id, which databases keep in whichever tag was free."""
    found = {}
    for tag in ("M3", "L3"):
        if (text := first_text(source.get(tag)) or "").startswith(("10.", "doi:", "https://doi")):
            found["doi"] = text
    provider = f"{source.get('DB')} {source.get('DP')}".lower()
    origin = f"{provider} {source.get('UR')}"
    number = first_text(source.get("C2" if "scopus" in origin else "C5")) or ""
    if number.isdecimal() and ("scopus" in origin or "embase" in origin):
        found["pmid"] = number
    elif cochrane := re.search(r"PUBMED (\d+)", str(source.get("C3"))):
        found["pmid"] = cochrane[1]
    else:
        # Elsewhere an ID only counts the records of a library.
        own = source.get("UI") or (source.get("ID") if "ovid medline(r)" in provider else None)
        if pmid := pubmed_number(source.get("AN") or own, provider):
            found["pmid"] = pmid
    return found
