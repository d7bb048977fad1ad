"""Telling an input's format from its content, and handing it to that format's reader."""

import re
from collections.abc import Iterator, Mapping

from catalog import limits
from catalog.errors import InputError, NotPaperDataError
from catalog.model import Problem, Record
from catalog.readers import signatures
from catalog.readers.inputs import Input
from catalog.readers.registry import (
    FORMATS,
    format_named,
    module_of,
)

#: This many characters are enough to hold the start of the first record.
_OPENING = 300
_JSON_START = re.compile(
    r"(?:\s*+(?://|```).*+)*+\s*+"  # A comment, or the fence of a block of code.
    r'(?:\{\s*+(?:"|\}|//|\Z)|\[\s*+(?:\{|\[\s*+\{|null\b|//|"[^"\n]*+"\s*+,|\]\s*+\Z))'
)
#: A pasted Google Scholar profile opens like a table, but has three lines for each paper.
_SCHOLAR_HEADER = re.compile(r"\s*title\s+cited by\s+year\b", re.IGNORECASE)
_XML_START = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--|[A-Za-z][\w:.-]*[\s>])", re.IGNORECASE)


def detect(input: Input) -> str:
    """Detect an input's format by its content. Raise NotPaperDataError if it holds no papers.

    Where a map of columns could make papers of it, that is left for `read` to say.
    """
    if binary := signatures.binary_format(input):
        return binary
    head = input.head()
    if not head.strip():
        raise NotPaperDataError("the file is empty")
    if _JSON_START.match(head):
        from catalog.readers.json.shapes import detect

        signatures.refuse_by_ending(input)
        return detect(input)
    if _XML_START.match(head) and (found := _sniff("xml", head)):
        return found
    # LaTeX is otherwise refused. In a folder, a .tex may be a template with sample references.
    is_searched = not input.in_folder or input.name.lower().endswith(".bbl")
    if is_searched and head.lstrip().startswith(("%", "\\")) and _sniff("tagged", head) == "bbl":
        return "bbl"
    signatures.refuse_other_text(input, head)
    # How a file opens counts first, since a cell or a note may quote another format.
    if module_of(FORMATS["csv"]).opens_with_header(head):
        is_profile = _SCHOLAR_HEADER.match(head) and _sniff("text", head) == "references"
        return "references" if is_profile else "csv"
    if found := _sniff("tagged", head[:_OPENING]):
        return found
    signatures.refuse_by_ending(input)
    return _sniff("tagged", head) or _sniff("text", head) or signatures.fallback_format(input)


def read(input: Input, format: str, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    """Yield an input's records and problems. Raise InputError if the whole input is bad.

    `columns` maps the names of columns, or of the keys of plain JSON objects, to fields.
    """
    if format == "catalog":
        raise InputError("another catalog, which only 'catalog ingest' reads")
    chosen = FORMATS[format_named(format)]
    if chosen.family == "json":
        from catalog.readers.json.shapes import read

        items = read(input, columns, format_named(format))
    else:
        items = module_of(chosen).read(input, columns)
    rejected = 0
    try:
        for item in items:
            checked = _within_limits(item) if isinstance(item, Record) else item
            if isinstance(checked, Problem) and checked.severity == "rejected":
                rejected += 1
                if rejected > limits.MAX_REJECTED:
                    raise InputError(
                        f"more than the limit of {limits.MAX_REJECTED:,} records are bad, so it "
                        f"may not be {chosen.description}; the last was at {checked}"
                    )
            yield checked
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from None
    for warning in sorted(input.warnings):
        yield Problem("warning", "", warning)


def _sniff(family: str, head: str) -> str | None:
    for name, format in FORMATS.items():
        if format.family == family and module_of(format).sniff(head):
            return name
    return None


def _within_limits(record: Record) -> Record | Problem:
    if len(record.authors) > limits.MAX_AUTHORS:
        cause = f"more than the limit of {limits.MAX_AUTHORS:,} authors"
        return Problem("rejected", record.place, cause)
    for text in (record.title, record.abstract, record.summary, record.venue, record.container):
        if text and len(text) > limits.MAX_FIELD:
            cause = f"a field is longer than the limit of {limits.MAX_FIELD:,} characters"
            return Problem("rejected", record.place, cause)
    return record
