"""What the fields of Ovid's databases mean, whichever layout holds them."""

import re
from typing import Any

from catalog.model import Name, Record
from catalog.readers.columns import format_plan
from catalog.readers.fields import apply_plan, make_record
from catalog.readers.people import people
from catalog.readers.remarks import ovid_source, split_ovid_title
from catalog.readers.tagged.lines import Fields, by_tag
from catalog.readers.values import as_list, as_text, first_text

#: This is longer than any name with its degrees.
_LONGEST = 1000
_ROLE = re.compile(r"[\[(]([^\[\]()]*+)[\])]")
_EDITOR = re.compile(r"[\[(]Ed(?:itor)?s?\b")
#: The marks that tie a name to its affiliations, as in "Loon, Ada 1,2,*".
_MARKS = " ,*+#0123456789"
#: Degrees follow a given name that is written out. Initials follow the family name directly.
_DEGREES = re.compile(
    r"(?P<name>[^,]++, \S*[a-z.](?: (?:[A-Z]\.?|[^\W\d_][a-z][^\sA-Z,]*+(?:-\S+)?))*?),? "
    r"(?:[A-Z]{2}|[A-Z][a-z]{1,4}\.?[A-Z](?![a-z])|[BDM]\.(?:D|Sc|P\.H)\.)"
)
_NEXT_NAME = re.compile(r";|  ++")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_SHORT_FIELDS = ("container", "volume", "issue", "pages", "id", "pmid", "publisher")


def to_record(fields: Fields, place: str) -> Record:
    source = by_tag(fields, frozenset({"AU", "FA", "ED", "KW"}))
    if "chapter" in source:
        source.update(JN=source.get("TI"), TI=source.pop("chapter"), DT="chapter")
    values, extra = apply_plan(source, format_plan("ovid"))
    values = {**ovid_source(as_text(source.get("SO"), " ") or ""), **values}
    for field in _SHORT_FIELDS:
        values[field] = (first_text(values.get(field)) or "").removesuffix(".")
    title, notes = split_ovid_title(first_text(values.get("title")) or "")
    extra |= notes
    if not any(map(str.isdigit, values["pages"])):  # "No Pagination Specified"
        del values["pages"]
    if "medline" in str(source.get("DB")).lower() or "MEDLINE" in str(source.get("ST")):
        number = (first_text(source.get("UI")) or "").rstrip(".")
        values["pmid"] = values["pmid"] or (number if number.isdecimal() else "")
    values["pmid"] = values["pmid"].partition(" ")[0]
    doi = _DOI.search(as_text(values.get("doi"), " ") or "")
    creators = _split(values.get("authors"))
    editors = [*_split(values.get("editors")), *filter(_EDITOR.search, creators)]
    values.update(
        title=title,
        doi=doi and doi[0].rstrip(".;"),
        authors=_names([text for text in creators if not _EDITOR.search(text)]),
        editors=_names(editors),
    )
    values["authors"] += [Name(literal=name) for name in as_list(extra.pop("CA", None))]
    return make_record(values, extra, place)


def _split(value: Any) -> list[str]:
    """Split a field into its names.

    Names have a line each, or run on over the lines with semicolons or two spaces between.
    """
    lines = [_ROLE.sub(lambda role: role[0].replace(";", ","), line) for line in as_list(value)]
    if not any(map(_NEXT_NAME.search, lines)):
        return lines
    # A line that ends in initials ends a name.
    text = " ".join(f"{line} " if re.search(r" [A-Z]+\.$", line[-9:]) else line for line in lines)
    return text.split(";") if ";" in text else _NEXT_NAME.split(text)


def _names(texts: list[str]) -> list[Name]:
    names = []
    for text in texts:
        bare = " ".join(_ROLE.sub("", text[:_LONGEST]).split()).removesuffix(" .").rstrip(_MARKS)
        if degrees := _DEGREES.match(bare):
            bare = degrees["name"]
        names += people([re.sub(r"(?<=[a-z]{3})\.$|(?<= [A-Z]{2})\.$", "", bare)]) if bare else []
    return names
