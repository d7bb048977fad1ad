"""Tells binary formats apart, and recognises files that are plainly not paper data."""

import re
import sqlite3
from contextlib import closing
from pathlib import PurePath

from catalog.errors import InputError, NotPaperDataError
from catalog.readers.database_copy import MAGIC, DatabaseCopy
from catalog.readers.decoding import wide_encoding
from catalog.readers.inputs import Input

_MAGIC = {
    rb"SQLite format 3\x00|\x37\x7f\x06[\x82\x83]|\xd9\xd5\x05\xf9": "a SQLite database",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP": "an image",
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[ \x00]": (
        "an archive other than .zip or .gz; unpack it first"
    ),
    rb"PAR1\x15": "a Parquet file; export it as JSON Lines or CSV",
    rb"\{\\rtf": "an RTF document; save it as plain text",
    rb"%!PS": "a PostScript file",
}
_LIBRARY_TABLES = {
    "zotero": {"items", "itemData", "itemDataValues"},
    "catalog": {"papers", "records", "alembic_version"},
}
_PDF = re.compile(rb"(?:\A|[\r\n\xbf ])%PDF-\d\.\d[\r\n %]")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
#: Control characters in text that came out of a PDF stay far below this share; in binary data
#: they are a tenth or more.
_MAX_CONTROL_SHARE = 0.03
_OTHER_TEXT = {
    r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html)": "a web page; use the site's export",
    # Markdown may open with a comment or with a few of HTML's elements, but with no other.
    r"(?:\s*+<!--(?s:.*?)-->)*+\s*+<(?:\?xml|!doctype\s|(?!(?:a|b|br|center|details|div|dl|em|font"
    r"|h\d|hr|i|img|link|meta|ol|p|picture|script|span|strong|style|su[bp]|table|ul)[\s/>])"
    r"[a-z][\w:.-]*+(?:\s[^<>]*+)?>\s*+<)": "XML of no known kind; export as RIS or BibTeX",
    r"#!\s?/": "a script",
    r"# [^\n]*\s+[\d,]+ papers?\b[^\n]*, in [\d,]+ (?:theme|area)s?\.[^\n]*\s+1\. ": (
        "a briefing, which quotes only a sentence of each paper; export the papers as JSON"
    ),
    r"(?:[ \t]*(?:%[^\n]*)?\n)*+\\(?:documentclass|relax|ProvidesPackage)": "a LaTeX file",
    r"version https://git-lfs": "a Git LFS pointer; run `git lfs pull` for the file itself",
}
#: In a folder, a file with one of these endings is not searched for papers.
_NOT_PROSE = frozenset(
    """.aux .bbl .bcf .blg .bst .c .cff .cfg .cls .conf .cpp .csl .css .go .h .htm .html .ini .ipynb
    .java .js .lock .log .m .out .py .r .rb .rs .sh .sql .sty .svg .tex .toc .toml .ts .xml
    .yaml .yml""".split()  # noqa: SIM905
)
#: A file with one of these endings that no reader recognises is damaged, and not a list. Its own
#: reader says best what is wrong with it.
_EXPECTED = {
    **{".bib": "bibtex", ".ris": "ris", ".nbib": "medline", ".enw": "endnote", ".csv": "csv"},
    **{".tsv": "csv", ".json": "json", ".jsonl": "json"},
}


def binary_format(input: Input) -> str | None:
    """Return a binary input's format, or None for text. Any other content is refused."""
    if input.in_folder and input.name.startswith((".", "~$")):
        raise NotPaperDataError("a hidden file")
    start = input.start(4096)
    if start.startswith(b"%PDF-") or _PDF.search(start[:1024]):
        return "pdf"
    if start.startswith((b"PK\x03\x04", _OLD_OFFICE)):
        return "xlsx"
    if start.startswith(MAGIC) and (database := input.buffered().database):
        return _library_format(database)
    for magic, what in _MAGIC.items():
        if re.match(magic, start, re.DOTALL):
            raise NotPaperDataError(what)
    text = start.decode(wide_encoding(start) or "latin-1", "replace")
    if len(_CONTROL.findall(text)) > max(1, len(text) * _MAX_CONTROL_SHARE):
        raise NotPaperDataError("binary data of no known format")
    return None


def _library_format(database: DatabaseCopy) -> str:
    try:
        with closing(database.connect()) as sql:
            tables = {name for (name,) in sql.execute("SELECT name FROM sqlite_master")}
    except sqlite3.Error as error:
        raise InputError(f"a damaged SQLite database: {error}") from None
    for format, signs in _LIBRARY_TABLES.items():
        if tables >= signs:
            return format
    raise NotPaperDataError("a SQLite database that is neither Zotero's nor a catalog")


def refuse_other_text(input: Input, head: str) -> None:
    for pattern, what in _OTHER_TEXT.items():
        if re.match(pattern, head, re.IGNORECASE):
            # A failed download often leaves an error page under the wanted name.
            failed = _ending(input) in _EXPECTED
            raise InputError(what) if failed else NotPaperDataError(what)


def refuse_by_ending(input: Input) -> None:
    if input.in_folder and _ending(input) in _NOT_PROSE:
        raise NotPaperDataError(f"a {_ending(input)} file")


def fallback_format(input: Input) -> str:
    """Return the format of text that no reader recognised."""
    return _EXPECTED.get(_ending(input), "list")


def _ending(input: Input) -> str:
    return PurePath(input.name.lower().removesuffix(".gz")).suffix
