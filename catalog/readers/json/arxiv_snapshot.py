"""arXiv's metadata snapshot, one paper a line."""

from typing import Any

from catalog.model import Name, Record
from catalog.readers.fields import make_record
from catalog.readers.values import as_list, as_text, objects, without

_USED = frozenset({"id", "title", "abstract", "authors", "authors_parsed", "doi"})


def matches(obj: dict[str, Any]) -> bool:
    return "authors_parsed" in obj or ("journal-ref" in obj and "categories" in obj)


def to_record(obj: dict[str, Any], input_name: str) -> Record:
    identifier = as_text(obj.get("id"))
    first_version = next(iter(objects(obj.get("versions"))), {})
    values = {
        **{key: obj.get(key) for key in ("id", "title", "abstract")},
        "authors": [_name(parts) for parts in as_list(obj.get("authors_parsed"))]
        or obj.get("authors"),
        # "update_date" is when the metadata was last touched, often years later.
        "date": first_version.get("created"),
        "venue": "arXiv",
        "type": "preprint",
        "decision": "preprint",
        "arxiv": identifier,
        # An erratum's DOI follows the paper's, after a space.
        "doi": (as_text(obj.get("doi")) or "").split()[:1],
        "page_url": identifier and f"https://arxiv.org/abs/{identifier}",
        "url": obj.get("comments"),
    }
    return make_record(values, without(obj, _USED))


def _name(parts: Any) -> Name:
    """Read a name from its parts: family name, given names, suffix, and then any affiliations."""
    family, given, suffix, *_ = *as_list(parts), "", "", ""
    family, given, suffix = as_text(family) or "", as_text(given) or "", as_text(suffix) or ""
    if "collaboration" in f"{given} {family}".lower():
        return Name(literal=f"{given} {family}".strip())
    return Name(given, family, suffix)
