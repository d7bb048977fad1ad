"""Takes a person's own tags out of what is exported for others."""

import re
from collections.abc import Collection

from catalog.model import BibEntry, Paper, Record, Tag
from catalog.text.clean import clean_text

#: The fields in which reference managers keep a person's tags and groups, beside `keywords`.
_TAG_FIELDS = ("tags", "groups", "mendeley-tags", "mendeley-groups")
_SEPARATOR = re.compile(r"\s*(?<!\\)[,;]\s*")


def strip_paper(paper: Paper) -> set[str]:
    """Remove a paper's own tags, and return their names without case.

    A keyword of such a name goes too, since ingesting an export makes keywords of them.
    """
    names = {tag.name.casefold() for tag in paper.tags if _is_own(tag)}
    paper.tags = _others(paper.tags, names)
    return names


def strip_record(record: Record, names: Collection[str]) -> None:
    """Remove the tags with these names from a record, and all that it has as a person's own."""
    record.keywords = [word for word in record.keywords if not _is_among(word, names)]
    strip_lost(record, [])
    if record.carried:
        record.carried.tags = _others(record.carried.tags, names)
    record.extra = {n: value for n, value in record.extra.items() if n.lower() not in _TAG_FIELDS}
    if entry := record.written:
        _strip_keywords(entry, names)
        entry.fields = {name: tex for name, tex in entry.fields.items() if name not in _TAG_FIELDS}


def strip_lost(record: Record, kept: Collection[Tag]) -> None:
    """Remove from an entry of Zotero's the tags that it brought and its paper no longer has."""
    if record.written and record.carried:
        brought, own = (
            {tag.name.casefold() for tag in tags} for tags in (record.carried.tags, kept)
        )
        _strip_keywords(record.written, brought - own)


def _strip_keywords(entry: BibEntry, names: Collection[str]) -> None:
    words = _SEPARATOR.split(listed := entry.fields.get("keywords", ""))
    if (kept := [word for word in words if not _is_among(word, names)]) != words:
        entry.fields["keywords"] = ("; " if ";" in listed else ", ").join(kept)
        entry.expressions.pop("keywords", None)
        if not kept:
            del entry.fields["keywords"]


def _is_own(tag: Tag) -> bool:
    return "user" in (tag.kind, tag.origin)


def _others(tags: list[Tag], names: Collection[str]) -> list[Tag]:
    return [
        tag
        for tag in tags
        if not (_is_own(tag) or (tag.kind == "keyword" and tag.name.casefold() in names))
    ]


def _is_among(word: str, names: Collection[str]) -> bool:
    """Tell whether a keyword is one of the names, or a part of one that has a comma."""
    parts = {part for name in names for part in (name, *_SEPARATOR.split(name))}
    return word.casefold() in parts or clean_text(word, "tex").casefold() in parts
