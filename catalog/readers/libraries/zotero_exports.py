"""A person's tags, notes and files, in the CSV and BibTeX that Zotero exports."""

import re
from collections.abc import Iterable, Mapping

from catalog.model import Carried, Record, Tag
from catalog.readers.libraries.zotero_notes import note_text
from catalog.readers.values import as_text, without
from catalog.text.clean import clean_text

_COLUMNS = {"Key", "Manual Tags", "Automatic Tags"}
#: A cell's values are joined by "; ", which a note or a path may also hold.
_NEXT_NOTE = re.compile(r"(?<=>)\s*; (?=<(?:div|p|h\d|ul|ol|blockquote)\b)")
_NEXT_PATH = re.compile(r"(?:; )+(?=/|[A-Za-z]:\\|\\\\)|(?:; ?)+$|^(?:; )+")

_ENTRY_START = re.compile(r"^@(?=[A-Za-z]+\{)", re.MULTILINE)
_SIGN = re.compile(
    # Zotero's key, such as loon_tides_2021, and its tab.
    r"\A\w+\{[^\s,]*_[^\s,]*_(?:\d{4}[a-z]?|nodate)(?:-\d+)?,\s*\n\t"
    # Better BibTeX's key, such as loonTidesSortPebbles2021.
    r"|\A\w+\{[a-z-]+[A-Z][A-Za-z0-9-]*[a-z][A-Z][A-Za-z0-9-]*\d{4}[a-z]?,"
    r"|^\s*file\s*=.*(?:\bfiles/\d+/|\bstorage[/\\]+[A-Z0-9]{8}[/\\]|:application/pdf)",
    re.MULTILINE,
)
#: How Zotero names an arXiv category, which it adds as an automatic tag.
_ARXIV_CATEGORY = re.compile(
    r"(?:Computer Science|Mathematics|Statistics|Physics|Astrophysics|Condensed Matter|Economics"
    r"|Quantitative (?:Biology|Finance)|Electrical Engineering and Systems Science"
    r"|High Energy Physics|Nonlinear Sciences) - |Quantum Physics$"
)
_NOTE_FIELDS = ("annote", "annotation")

TAGS_WARNING = (
    "Zotero's BibTeX does not say which tags are automatic, so its keywords are taken as your own "
    "tags; its data folder and its CSV do say"
)


def library_marks(tags: Iterable[str], notes: Iterable[str], item: str | None) -> Carried:
    own = [Tag(name, "user", "user") for name in dict.fromkeys(tags) if name.strip()]
    texts = list(dict.fromkeys(filter(None, notes)))
    return Carried(origin="library", item=item, tags=own, notes=texts)


def is_zotero_table(names: Iterable[str]) -> bool:
    return _COLUMNS.issubset(names)


def add_row_marks(record: Record, row: Mapping[str, str]) -> list[str]:
    """Give a record the tags and notes in its row, and return the paths of its PDFs."""

    def cell(name: str) -> str:
        return as_text(row.get(name)) or ""

    own, automatic = (cell(f"{kind} Tags").split("; ") for kind in ("Manual", "Automatic"))
    record.keywords = [name for name in automatic if name]
    notes = map(note_text, _NEXT_NOTE.split(cell("Notes")))
    record.carried = library_marks(own, notes, cell("Key") or None)
    # The second changes with every edit, also of what the export does not hold.
    record.extra = without(record.extra, ("Notes", "Date Modified", "Automatic Tags"))
    paths = _NEXT_PATH.split(cell("File Attachments"))
    return [path for path in paths if path.lower().endswith(".pdf")]


def is_zotero_bib(head: str) -> bool:
    """Tell whether most of a file's first entries have a key or a `file` as Zotero writes them."""
    entries = _ENTRY_START.split(head)[1:]
    return 2 * sum(bool(_SIGN.search(entry)) for entry in entries) > len(entries)


def add_entry_marks(record: Record, fields: Iterable[tuple[str, str]]) -> None:
    """Give a record the tags and notes of its entry. Zotero repeats the field for each note."""
    notes = (_paragraphs(tex) for name, tex in fields if name in _NOTE_FIELDS)
    own = [word for word in record.keywords if not _ARXIV_CATEGORY.match(word)]
    record.keywords = [word for word in record.keywords if _ARXIV_CATEGORY.match(word)]
    record.carried = library_marks((clean_text(word, "tex") for word in own), notes, None)


def _paragraphs(tex: str) -> str:
    return "\n\n".join(filter(None, (clean_text(line, "tex") for line in tex.splitlines())))
