"""Authors and editors from whatever a source holds them in: one text, a list, or objects."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from catalog.model import Name, Record
from catalog.readers.columns import normalize_label
from catalog.readers.values import as_list, as_text, split_list
from catalog.text.names.extras import without_et_al
from catalog.text.names.parsing import OTHERS, parse_name, parse_names

#: Scopus follows a name with the author's number, and DBLP numbers people who share a name.
_NUMBER = re.compile(r" \(\d{6,}\)| 0\d{3}\b")
_NOBODY = re.compile(
    r"\[(?:no author[^\]]*|anonymous)\]\.?|\?+"
    r"|no authors?(?: listed| given)?|unknown authors?|authors? unknown|not available",
    re.IGNORECASE,
)
#: EndNote puts a line break between authors, which tools drop: "Adeli K.Lewis G. F.".
_RUN_TOGETHER = re.compile(r"(?<=[ .-][^\W\d_]\.)(?=[^\W\d_](?:[^\W\d_]|['’]))")
_FAMILY_THEN_INITIAL = re.compile(r"[^\s.,;]{2,}(?: [^\s.,;]{2,}){0,3},? [^\W\d_]\.")
_FAMILY_PREFIX = re.compile(r"[ -](?:Ma?c|De|Di|Du|La|Le|Van|Fitz)$")
_WHOLE_NAME = re.compile(r"[^\W\d_][^\sA-Z]*+(?:-\w++)? [^\W\d_]")
#: Zotero lists these among the creators of an item.
_OTHER_ROLES = ("editor", "seriesEditor", "translator", "contributor", "bookAuthor")


def people(value: Any, markup: str = "prose") -> list[Name]:
    if not value:
        return []
    if isinstance(value, dict) and "author" in value:  # As JSON that was made from XML has it.
        value = value["author"]
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], str):
        value = value[0] if _is_a_list(value[0]) else value
    if isinstance(value, str):
        if markup == "tex":
            return parse_names(_NUMBER.sub("", value), markup)
        if not value.startswith(("['", '["')):
            return [] if _NOBODY.fullmatch(value) else parse_names(_separated(value))
        value = split_list(value)
    items = as_list(value)
    names = [name for name in map(_person, items) if name and _has_letters(name)]
    last = items[-1].strip() if names and isinstance(items[-1], str) else ""
    # The mark in "Ada Loon et al." stays as an item, from which cleaning learns of the cut.
    return [*names, OTHERS] if last and without_et_al(last) not in (last, "") else names


def _has_letters(name: Name) -> bool:
    return (not name.literal and name.family.isalpha()) or any(map(str.isalpha, str(name)))


def add_groups(record: Record) -> Record:
    """Put after a Web of Science record's people the groups that they write for."""
    listed = as_list(record.extra.get("CA") or record.extra.get("Group Authors"))
    names = (name.strip() for text in listed for name in (as_text(text) or "").split(";"))
    record.authors += [Name(literal=name) for name in names if name]
    return record


def parted_at_capitals(text: str) -> str:
    """Put semicolons between names that run together, as in "Ada McLoonBo Reed"."""
    cuts = [
        at
        for at in range(1, len(text))
        if text[at].isupper() and (text[at - 1].islower() or text.endswith((" Jr.", " Sr."), 0, at))
        if not _FAMILY_PREFIX.search(text, max(at - 5, 0), at) or _starts_whole_name(text, at)
    ]
    names: list[str] = []
    for piece in (text[start:end] for start, end in pairwise([0, *cuts, len(text)])):
        # A word alone is half of a name such as "XiaoLi", or of a last one such as "LeLoon".
        if names and (" " not in names[-1] or (" " not in piece and text.endswith(piece))):
            names[-1] += piece
        else:
            names.append(piece)
    return "; ".join(names)


def _starts_whole_name(text: str, at: int) -> bool:
    """Tell the "Bo Reed" of "Quoc LeBo Reed" from the "Blanc" of "Ann LeBlancBo Reed"."""
    return text.endswith((" Le", " Du", " Di"), 0, at) and bool(_WHOLE_NAME.match(text, at))


def _is_a_list(text: str) -> bool:
    return ";" in text or text.count(",") > 2 or " and " in text or bool(_NOBODY.fullmatch(text))


def _separated(text: str) -> str:
    text = _NUMBER.sub("", text)
    if ";" not in text and " and " not in text and _FAMILY_THEN_INITIAL.match(text):
        pieces = _RUN_TOGETHER.split(text)
        # "John A.Smith" is one person, whose last piece has no initials.
        if sum(bool(_FAMILY_THEN_INITIAL.match(piece)) for piece in pieces) > 1:
            return "; ".join(pieces)
    return text


def _person(value: Any) -> Name | None:
    if isinstance(value, Name):
        return value
    if isinstance(value, dict):
        if value.get("creatorType") in _OTHER_ROLES:
            return None
        parts = {normalize_label(key): as_text(part) or "" for key, part in value.items()}
        if family := _first(parts, ("family", "familyname", "last", "lastname", "surname")):
            given = _first(parts, ("given", "givenname", "first", "firstname", "forename"))
            given = f"{given} {_first(parts, ('middle', 'middlename'))}".strip()
            return Name(given, family, parts.get("suffix", ""))
        value = _first(parts, ("fullname", "name", "displayname", "text", "literal", "author"))
    text = as_text(value, ", ")
    return parse_name(_NUMBER.sub("", text)) if text else None


def _first(parts: Mapping[str, str], keys: Iterable[str]) -> str:
    return next((parts[key] for key in keys if parts.get(key)), "")
