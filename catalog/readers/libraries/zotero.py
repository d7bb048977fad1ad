"""A Zotero data folder: what its items mean, and where their PDFs are."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from catalog.errors import InputError
from catalog.model import Attachment, Name, Problem, Record
from catalog.readers.columns import plan_of
from catalog.readers.fields import apply_plan, csl_type, make_record
from catalog.readers.inputs import Input
from catalog.readers.libraries.attachments import AttachedFiles
from catalog.readers.libraries.zotero_exports import library_marks
from catalog.readers.libraries.zotero_items import Item, top_items
from catalog.readers.remarks import facts_in_note
from catalog.text.cited_fields import NUMBERED_TYPES
from catalog.text.records import is_empty

_PLAN = plan_of(
    {
        "title": ["title"],
        "abstract": ["abstractNote"],
        "container": ["publicationTitle", "conferenceName", "meetingName", "journalAbbreviation"],
        "volume": ["volume"],
        "issue": ["issue"],
        "pages": ["pages"],
        "edition": ["edition"],
        "series": ["series", "seriesTitle"],
        "publisher": ["publisher"],
        "address": ["place"],
        "isbn": ["ISBN"],
        "issn": ["ISSN"],
        "doi": ["DOI"],
        "pmid": ["PMID"],
        "citation_key": ["citationKey"],
        "url": ["url"],
    }
)
#: The types whose names mean something else elsewhere, where a "letter" is a journal's.
_TYPES = {"letter": "personal_communication", "instantMessage": "personal_communication"}
#: A stored date is what Zotero made of it, with zeros for unknown parts, and then what was typed.
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d) (.*)", re.DOTALL)
_ARXIV_NUMBER = re.compile(r"arXiv:\s?(\S+)", re.IGNORECASE)
#: Where Zotero keeps its settings on Linux, macOS and Windows, from the home folder.
_SETTINGS = (
    ".zotero/zotero/*/prefs.js",
    "Library/Application Support/Zotero/Profiles/*/prefs.js",
    "AppData/Roaming/Zotero/Zotero/Profiles/*/prefs.js",
)
_BASE_FOLDER = re.compile(r'^user_pref\("extensions\.zotero\.baseAttachmentPath", (".*")\);', re.M)


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    database = input.buffered().database
    if database is None:
        raise InputError("not Zotero's database; name its data folder, which has zotero.sqlite")
    try:
        with closing(database.connect()) as sql:
            items = top_items(sql)
    except sqlite3.Error as error:
        cause = "damaged, or of a Zotero before 5, or of one that is too new"
        raise InputError(f"a Zotero library that cannot be read ({error}): it is {cause}") from None
    files, base = AttachedFiles(input), _base_folder()
    loose = []
    for item in items:
        place = f"item {item.key}"
        pdfs = files.find((_path(key, stored, base) for key, stored in item.pdfs), place)
        if item.type == "attachment" and pdfs:
            record = _from_pdf(pdfs[0], place)
        elif item.type in ("attachment", "note"):
            loose.append(item.key)
            continue
        else:
            record = _from_fields(item, place)
        if isinstance(record, Record) and is_empty(record):
            notes = f", with its notes ({len(item.notes)})" if item.notes else ""
            record = Problem("warning", place, f"it has no title, so it is left out{notes}")
        if isinstance(record, Record):
            record.id, record.place, record.attachments = item.key, place, pdfs
            record.carried = library_marks(item.own_tags, item.notes, item.key)
            record.carried.replaces = item.replaces
        yield record
    yield from files.warnings()
    if loose:
        cause = f"notes and files that belong to no item are left out: {len(loose):,}"
        yield Problem("warning", f"item {loose[0]}", cause)


def _from_fields(item: Item, place: str) -> Record:
    values, extra = apply_plan(item.fields, _PLAN)
    values = {**facts_in_note(extra.get("extra")), **values, "keywords": item.automatic_tags}
    if date := _DATE.fullmatch(extra.get("date", "")):
        extra["date"] = date[4]
        values |= zip(("year", "month", "day"), (int(n) or None for n in date.groups()[:3]))  # noqa: B905
    else:
        values["date"] = extra.get("date")
    type = _TYPES.get(item.type) or csl_type(item.type)
    if type in NUMBERED_TYPES and "number" in extra:
        values.setdefault("issue", extra.pop("number"))
    if arxiv := _ARXIV_NUMBER.fullmatch(extra.get("number", "")):
        values.setdefault("arxiv", arxiv[1])
    values["url"] = [*values.get("url", ()), *item.urls]
    record = make_record(values, extra | {"itemType": item.type}, place)
    record.type = record.type or type
    record.keywords = item.automatic_tags
    for role, given, family, is_one_field in item.creators:
        name = Name(literal=family) if is_one_field else Name(given * bool(family), family or given)
        if role in ("author", "editor"):
            (record.authors if role == "author" else record.editors).append(name)
        else:
            record.extra.setdefault(role, []).append(str(name))
    return record


def _from_pdf(pdf: Attachment, place: str) -> Record | Problem:
    """Read a PDF that was dropped into Zotero and has no item to describe it."""
    from catalog.readers.pdf import document

    path = Path(pdf.path)
    try:
        return next(document.read(Input.of_file(path, in_folder=True), {}))
    except (InputError, OSError) as error:
        return Problem(
            "warning", place, f"{path.name} belongs to no item, and is left out: {error}"
        )


def _path(key: str, stored: str, base: str | None) -> str:
    """Return the path of a file in the data folder, in the folder for linked files, or anywhere."""
    where, _, name = stored.partition(":")
    if where == "storage":
        return f"storage/{key}/{name}"
    return f"{base}/{name}" if where == "attachments" and base else stored


def _base_folder() -> str | None:
    """Return the "Linked Attachment Base Directory", which the database does not hold."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    for settings in (path for pattern in _SETTINGS for path in sorted(home.glob(pattern))):
        with suppress(OSError, ValueError):
            if found := _BASE_FOLDER.search(settings.read_text("utf-8")):
                return str(json.loads(found[1]))
    return None
