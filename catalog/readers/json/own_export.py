"""A catalog's own JSON and JSON Lines, which carry everything about a paper."""

from typing import Any

import msgspec

from catalog.model import Appearance, Carried, Paper, Problem, Record, Work
from catalog.readers.values import as_list, without
from catalog.text.names.parsing import parse_name

_PAPER_KEYS = frozenset(Paper.__struct_fields__)


def matches(obj: dict[str, Any]) -> bool:
    return "key" in obj and "appearances" in obj and "tags" in obj


def to_record(obj: dict[str, Any], input_name: str) -> Record | Problem:
    try:
        known = _without_nulls(obj)
        # In Parquet, a name has all its parts, with null for those that JSON leaves out.
        for people in known.keys() & {"names", "editors"}:
            known[people] = [_without_nulls(name) for name in as_list(known[people])]
        paper = msgspec.convert(known, Paper, strict=False)
    except msgspec.ValidationError as error:
        return Problem("rejected", "", f"not as a catalog exports it: {error}")
    record = Record(**{field: getattr(paper, field) for field in Work.__struct_fields__})
    record.markup = "plain"
    record.id = paper.key
    # Someone who edits the file changes `authors`, and leaves `names` behind.
    parts = {str(name): name for name in paper.names}
    record.authors = [parts.get(author) or parse_name(author) for author in paper.authors]
    record.appearances = _other_appearances(paper, record)
    record.keywords = [tag.name for tag in paper.tags if tag.origin == "source"]
    record.carried = Carried(
        key=paper.key,
        aliases=paper.aliases,
        tags=[tag for tag in paper.tags if tag.origin == "user"],
        notes=paper.notes,
        status=paper.status,
        edited=paper.edited,
        links=paper.own_links,
        gist=paper.gist if "gist" in paper.edited else None,
    )
    # They come back as marks, which the person can take off again.
    own = {link.target for link in paper.own_links}
    record.links = [link for link in paper.links if link.url not in own]
    record.extra = without(obj, _PAPER_KEYS)
    return record


def _other_appearances(paper: Paper, record: Record) -> list[Appearance]:
    """Return the appearances besides the record's own.

    Also give the record its decision, where only the list of appearances has it.
    """
    same = [
        seen for seen in paper.appearances if (seen.venue, seen.year) == (paper.venue, paper.year)
    ]
    if same and record.decision is None and all(seen.decision for seen in same):
        record.decision = same[0].decision
    own = Appearance(record.venue, record.year, record.decision)
    return [seen for seen in paper.appearances if seen != own]


def _without_nulls(value: Any) -> Any:
    return {k: v for k, v in value.items() if v is not None} if isinstance(value, dict) else value
