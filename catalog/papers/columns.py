"""Turning a merged record into the rows that store it. It has no SQL, so workers can run it."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

import msgspec

from catalog.model import Name, Record
from catalog.text.names.et_al import is_cut, with_others, without_others

#: The columns of `papers` that are the record's field of the same name.
FIELDS = (
    *("title", "abstract", "summary", "year", "venue", "decision", "type", "container", "date"),
    *("volume", "issue", "pages", "edition", "series", "publisher", "address", "isbn", "issn"),
    *("doi", "arxiv", "openreview", "pmid", "acl", "citation_key", "citations", "subtitle"),
)
NUMBERS = ("year", "citations")
PEOPLE = ("authors", "editors")
#: What a person can set with a command.
EDITABLE = (*FIELDS, *PEOPLE, "status")
COLUMNS = (*EDITABLE, "label", "names", "gist")

_fields_of = attrgetter(*FIELDS)
_decode_people = msgspec.json.Decoder(list[Name | str]).decode


class PaperRows(msgspec.Struct, array_like=True, gc=False):
    #: The row of `papers`, in the order of `COLUMNS`.
    values: tuple[Any, ...]
    #: (name, folded, ORCID)
    authors: list[tuple[str, str, str | None]]
    #: (venue, year, decision)
    appearances: list[tuple[str | None, int | None, str | None]]
    #: (kind, url, origin, evidence)
    links: list[tuple[str, str, str, str | None]]
    #: (kind, name, qualifier, major)
    headings: list[tuple[str, str, str, bool]]
    #: The text for the search index.
    index: tuple[str, str, str]

    @property
    def text(self) -> tuple[str | None, ...]:
        """Return the title, abstract, summary and authors."""
        return (*self.values[:3], self.values[len(FIELDS)])


def author_text(names: list[str]) -> str | None:
    return "; ".join(names) or None


def people_json(people: Sequence[Name | str]) -> str | None:
    return msgspec.json.encode(people).decode() if people else None


def people_in(text: str | None) -> list[Name]:
    """Parse the people in a cell or a mark: our own JSON, a JSON list of names, or typed text."""
    if not text:
        return []
    try:
        listed = _decode_people(text)
    except msgspec.DecodeError:
        from catalog.text.names.parsing import parse_names

        return parse_names(text) or [Name(literal=text)]
    people = [person for person in listed if isinstance(person, Name)]
    if len(people) < len(listed):
        from catalog.text.names.parsing import parse_name

        people = [each if isinstance(each, Name) else parse_name(each) for each in listed]
    return [person for person in people if str(person)]


def authors_in(text: str | None) -> tuple[list[Name], bool]:
    """Return the authors in a cell or a mark, and whether the list says that there are more."""
    people, has_mark = without_others(people_in(text))
    is_typed = not (text or "").endswith("}]")
    return people, bool(people) and (has_mark or (is_typed and is_cut(text or "")))


def paper_values(
    record: Record,
    authors: list[str],
    label: str | None,
    gist: str | None,
    typed: Mapping[str, str | None],
) -> tuple[Any, ...]:
    """Return the row of `papers`, in the order of `COLUMNS`, given the values a person `typed`."""
    fields = _fields_of(record)
    if typed:  # A year such as "in press" is no number, but stays in its cell.
        fields = tuple(
            typed.get(n) if v is None else v for n, v in zip(FIELDS, fields, strict=True)
        )
    people = author_text(authors), people_json(record.editors)
    names = people_json(with_others(record.authors, record.more_authors))
    return (*fields, *people, typed.get("status"), label, names, gist)
