"""The conventions that RIS, EndNote and RefWorks share, whichever syntax holds the fields."""

import re
from typing import Any

from catalog.model import Name
from catalog.readers import numbers
from catalog.readers.fields import csl_type
from catalog.readers.people import people
from catalog.readers.values import as_list, as_text, first_text
from catalog.text.names.extras import is_degree_or_role
from catalog.text.names.parsing import parse_name
from catalog.text.names.words import is_initials, is_organisation

_WHOLE_WORKS = ("book", "report")
_EDITED = ("edbook", "book, edited")
_WITH_INITIALS = re.compile(r"((?:[^\W\d_]{2,30} ){1,3}[^\W\d_]{2,30}), ([A-Z]{2})")
#: A field holds one author, so "Reed & Marsh" in one is a firm.
_FIRM = re.compile(r"[^\W\d_]{2,30} (?:&|and) (?!others)[^\W\d_]{2,30}")
_DOI = re.compile(r"10\.\d{4,9}/\S+")


def apply_manager_conventions(values: dict[str, Any], extra: dict[str, Any]) -> dict[str, Any]:
    """Reassign the fields that these formats use for different things, by the type of the work."""
    kind = csl_type(values.get("type"))
    if kind == "thesis":  # EndNote has its department and its degree in these.
        if "container" in values:
            extra["department"] = values.pop("container")
        if not any(map(str.isdigit, as_text(values.get("volume")) or "0")):
            extra["genre"] = as_text(values.pop("volume"))
    if kind == "webpage" and re.fullmatch(r"(?:19|20)\d\d", as_text(values.get("volume")) or ""):
        # EndNote has the year and the day of access in these.
        extra["accessed"] = " ".join(str(values.pop(f)) for f in ("issue", "volume") if f in values)
    if kind in ("book", "thesis") and "last_page" not in values:  # There, the number of pages.
        for field in ("first_page", "pages"):
            if str(values.get(field)).isdecimal():
                extra["number of pages"] = values.pop(field)
    if kind in _WHOLE_WORKS and "container" in values and "series" not in values:
        values["series"] = values.pop("container")
    if kind == "article-journal" and "edition" in values:
        extra["epub date"] = values.pop("edition")
    if kind == "report" and "isbn" in values:
        listed = as_list(values.pop("isbn"))
        values["isbn"] = [text for text in listed if any(numbers.standard_numbers(text)[:2])]
        if others := [text for text in listed if text not in values["isbn"]]:
            values.setdefault("issue", others[0])
            extra["SN"] = others
    # EndNote has an edited book's editors in the field for authors, and then those of its series.
    said = (first_text(values.get("type")) or "").lower()
    has_editors_first = said == "edited book" or (said in _EDITED and not values.get("editors"))
    if has_editors_first and values.get("authors"):
        if values.get("editors"):
            extra["series editors"] = values["editors"]
        values["editors"] = values.pop("authors")
    if "doi" in values:  # The field is for any "electronic resource number".
        text = as_text(values.pop("doi"), " ") or ""
        if found := _DOI.search(text):
            values["doi"] = found[0]
        else:
            extra["resource number"] = text
    for field in ("date", "year", "title", "container", "first_page", "last_page"):
        if isinstance(given := values.get(field), list):
            values[field], extra[f"other {field}"] = given[0], given[1:]
    for field in ("authors", "editors"):
        values[field] = [name for text in as_list(values.get(field)) for name in _names(text)]
    return values


def _names(text: str) -> list[Name]:
    """Parse one value of a field of names.

    A comma at the end, or two in a row, is EndNote's mark of an organisation.
    """
    if _is_marked_as_organisation(text) or _FIRM.fullmatch(text):
        return [Name(literal=text.removesuffix(",").replace(",,", ","))]
    # A name here is "family, given", so the MD of "Rubio Sanz, MD" is initials and no degree.
    if (found := _WITH_INITIALS.fullmatch(text)) and not is_degree_or_role(found[2]):
        return [parse_name(f"{found[1]}, {' '.join(found[2])}")]
    return people([text])


def _is_marked_as_organisation(text: str) -> bool:
    """Tell whether the commas mark an organisation, unlike the spare one in "Loon, Ada,"."""
    head, _, rest = text.partition(",")
    if rest.startswith(",") and rest.strip(", "):
        return " " in head or not is_initials(rest.strip(", "))
    return text.endswith(",") and (not rest or ",," in text or is_organisation(head))


def pubmed_number(accession: Any, provider: str) -> str | None:
    """Return an accession number as a PubMed id, if the record came from PubMed."""
    number = first_text(accession) or ""
    from_pubmed = re.search(r"\b(?:nlm|pubmed(?! central)|ovid medline)\b", provider.lower())
    return number if from_pubmed and number.isdecimal() else None
