"""A person's tags, notes and files, in the CSV and BibTeX that Zotero exports."""

import re
from collections.abc import Iterable, Mapping

from catalog.model import Carried, Link, Record, Tag
from catalog.readers.columns import normalize_label
from catalog.readers.fields import urls_in
from catalog.readers.libraries.zotero_notes import note_text
from catalog.readers.values import as_text, without
from catalog.text.cited_fields import unpublished_statuses
from catalog.text.clean import clean_text

_COLUMNS = {"key", "manualtags", "automatictags"}
#: A cell's values are joined by "; ", which a note or a path may also hold.
_NEXT_NOTE = re.compile(r"(?<=>)\s*; (?=<(?:div|p|h\d|ul|ol|blockquote)\b)")
_NEXT_PATH = re.compile(r"(?:; )+(?=/|[A-Za-z]:\\|\\\\)|(?:; ?)+$|^(?:; )+")

_ENTRY_START = re.compile(r"^@(?=[A-Za-z]+\{)", re.MULTILINE)
_ZOTERO = re.compile(
    # Its key, such as loon_tides_2021, and its tab.
    r"\A\w+\{[^\s,]*_[^\s,]*_(?:\d{4}[a-z]?|nodate)(?:-\d+)?,\s*\n\t"
    r"|^\s*file\s*=.*:application/pdf",
    re.MULTILINE,
)
_BETTER_BIBTEX = re.compile(
    # Its key, such as loonTidesSortPebbles2021, and unlike in our own exports no last comma.
    r"\A\w+\{[a-z-]+[A-Z][A-Za-z0-9-]*[a-z][A-Z][A-Za-z0-9-]*\d{4}[a-z]?,(?!(?s:.*),\s*\n\})"
    r"|^\s*file\s*=.*(?:\bfiles/\d+/|\bstorage[/\\]+[A-Z0-9]{8}[/\\])[^:]*$",
    re.MULTILINE,
)
_BETTER_PREAMBLE = r"\ifdefined\DeclarePrefChars"
#: What a `note` says that is meant to be printed.
_PRINTED = re.compile(r"\\url\b|https?://|(?:Accessed|arXiv|DOI|PMID|Submitted to)\b")
#: How Zotero names an arXiv category, which it adds as an automatic tag.
_ARXIV_CATEGORY = re.compile(
    r"(?:Computer Science|Mathematics|Statistics|Physics|Astrophysics|Condensed Matter|Economics"
    r"|Quantitative (?:Biology|Finance)|Electrical Engineering and Systems Science"
    r"|High Energy Physics|Nonlinear Sciences) - |Quantum Physics$"
)

TAGS_WARNING = (
    "Zotero's BibTeX does not say which tags are automatic, so its keywords are taken as your own "
    "tags; its data folder and its CSV do say"
)


def library_marks(tags: Iterable[str], notes: Iterable[str], item: str | None) -> Carried:
    own = [Tag(name, "user", "user") for name in dict.fromkeys(tags) if name.strip()]
    texts = list(dict.fromkeys(filter(None, notes)))
    return Carried(origin="library", item=item, tags=own, notes=texts)


def is_zotero_table(names: Iterable[str]) -> bool:
    return _COLUMNS.issubset(map(normalize_label, names))


def add_row_marks(record: Record, row: Mapping[str, str]) -> list[str]:
    """Give a record the tags and notes in its row, and return the paths of its PDFs."""
    spelled = {normalize_label(name): name for name in row}

    def cell(name: str) -> str:
        return as_text(row.get(spelled.get(normalize_label(name), name))) or ""

    own, automatic = (cell(f"{kind} Tags").split("; ") for kind in ("Manual", "Automatic"))
    record.keywords = [name for name in automatic if name]
    notes = map(note_text, _NEXT_NOTE.split(cell("Notes")))
    record.carried = library_marks(own, notes, cell("Key") or None)
    # The second changes with every edit, also of what the export does not hold.
    dropped = [spelled.get(name, "") for name in ("notes", "datemodified", "automatictags")]
    record.extra = without(record.extra, dropped)
    record.links += [Link("other", url) for url in urls_in(cell("Link Attachments"))]
    paths = _NEXT_PATH.split(cell("File Attachments"))
    return [path for path in paths if path.lower().endswith(".pdf")]


def note_fields(head: str) -> tuple[str, ...]:
    """Return the fields that hold Zotero's notes in a .bib, or none if it is not Zotero's.

    It is if most of its first entries have a key or a `file` as Zotero writes them. Better BibTeX
    has notes in `note`, and Extra in `annotation`.
    """
    entries = _ENTRY_START.split(head)[1:]
    own, better = (sum(bool(sign.search(e)) for e in entries) for sign in (_ZOTERO, _BETTER_BIBTEX))
    if _BETTER_PREAMBLE in head or 2 * better > len(entries) >= 2 * own:
        return ("annote", "note")
    return ("annote", "annotation") if 2 * own > len(entries) else ()


def add_entry_marks(record: Record, notes: Iterable[tuple[str, str]]) -> None:
    """Give a record its entry's tags, and its notes, each given with the name of its field."""
    texts = [tex for name, tex in notes if name != "note" or _make_private(record, tex)]
    own = [word for word in record.keywords if not _ARXIV_CATEGORY.match(word)]
    record.keywords = [word for word in record.keywords if _ARXIV_CATEGORY.match(word)]
    record.carried = library_marks(
        (clean_text(word, "tex") for word in own), map(_paragraphs, texts), None
    )


def _make_private(record: Record, note: str) -> bool:
    """Move a `note` that is no part of the citation to where notes go. Tell whether it was one."""
    if _PRINTED.match(note) or unpublished_statuses({"note": note}, ("note",)):
        return False
    assert record.written
    fields = record.written.fields
    record.extra.pop("note", None)
    fields["annote"] = "\n".join(filter(None, (fields.get("annote"), fields.pop("note", None))))
    return True


def _paragraphs(tex: str) -> str:
    lines = re.split(r"\n|\\par\b", tex)
    return "\n\n".join(filter(None, (clean_text(line, "tex") for line in lines)))
