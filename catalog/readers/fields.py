"""Makes a Record of the values that any reader found, whichever way its source spells them."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, Literal

from catalog.model import Link, Name, Record, Reference
from catalog.readers import dates, numbers
from catalog.readers.columns import GATHERED, Plan, load_table, normalize_label
from catalog.readers.people import people
from catalog.readers.values import as_list, as_text, split_list
from catalog.text.names.et_al import is_cut

_TEXT_FIELDS = frozenset(
    """title abstract summary venue decision container volume issue pages edition series publisher
    address isbn issn doi arxiv openreview pmid acl citation_key id track""".split()  # noqa: SIM905
)
_LINK_FIELDS = {
    **{"page_url": "page", "url": "other", "pdf_url": "pdf"},
    **{"code_url": "code", "project_url": "project", "data_url": "data"},
}
_URL = re.compile(r"(?:https?://|ftp://|www\.|github\.com/)\S+", re.IGNORECASE)
#: A DOI, or an address that identifies a paper, which people also type without "https://".
_BARE_ADDRESS = re.compile(
    r"(?<![^\s;,|(])(?:(?=(?:(?:dx\.)?doi\.org|arxiv\.org|openreview\.net|aclanthology\.org"
    r"|pubmed\.ncbi\.nlm\.nih\.gov)/)|(?P<doi>^(?:doi: ?)?)(?=10\.\d{4,9}/\S+$))",
    re.IGNORECASE,
)
_NEXT_URL = re.compile(r"[;,|](?=https?://)")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s,\]]+")
_ARXIV = re.compile(r"arxiv[:./ ]{1,2}(?:org/abs/)?(\d{4}\.\d{4,5})", re.IGNORECASE)
#: Google Scholar's "arXiv preprint arXiv:1503.02531", and DBLP's "CoRR" with "abs/1503.02531".
_PREPRINT = re.compile(r"(?:^arXiv[^\d]{0,25}?|^CoRR abs/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})", re.I)
_PAGE_FIELDS = frozenset(("first_page", "last_page", "article_number"))
_NUMBERED = ("volume", "issue", "pages", "edition", "pmid")


def apply_plan(source: Mapping[str, Any], plan: Plan) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split a source's values into those of fields, and all others under their own names."""
    extra = {name: value for name, value in source.items() if value or value == 0}
    values: dict[str, Any] = {}
    for name, field in plan:
        if name not in extra:
            continue
        if field in GATHERED:
            found = _keywords(extra[name]) if field == "keywords" else urls_in(extra[name])
            if found:
                values.setdefault(field, []).extend(found)
                del extra[name]
        elif field not in values and _fits(field, extra[name]):
            values[field] = extra[name]
            # The source's own words for these say more than the field can hold.
            if field not in ("type", "date"):
                del extra[name]
    return values, extra


def _fits(field: str, value: Any) -> bool:
    if field in ("authors", "editors", "references"):
        return isinstance(value, str | list | dict)
    if field == "type":
        return csl_type(value) is not None
    if field == "year":
        return dates.parse_date(as_text(value) or "")[0] is not None
    if field == "citations":
        return _count(value) is not None
    if field in ("pmid", "isbn", "issn") and numbers.is_rounded(as_text(value) or ""):
        return False
    return as_text(value) is not None


def make_record(
    values: Mapping[str, Any],
    extra: dict[str, Any],
    place: str = "",
    markup: Literal["prose", "tex", "plain"] = "prose",
) -> Record:
    """Build a Record from values, of any JSON type, under the field names of columns.toml."""
    record = Record(place=place, markup=markup, extra=extra)
    for field, value in values.items():
        if field in _TEXT_FIELDS:
            setattr(record, field, as_text(value, " " if field == "abstract" else "; "))
        elif field in _LINK_FIELDS:
            record.links += [Link(_LINK_FIELDS[field], url) for url in urls_in(value)]
    get = values.get
    record.links = list(dict.fromkeys(record.links))
    record.title = _with_subtitle(record.title, as_text(get("subtitle")))
    record.authors = people(get("authors"), markup)
    last = [item for item in as_list(get("authors"))[-1:] if not isinstance(item, Name)]
    record.more_authors = bool(last) and is_cut(as_text(last) or "")
    record.orcids = get("orcids") or []
    record.editors = people(get("editors"), markup)
    record.year, record.date = _when(values)
    record.type = csl_type(get("type"))
    # Most records lack these, and a huge file has millions.
    if not (record.pages or _PAGE_FIELDS.isdisjoint(values)):
        record.pages = _page_range(values)
    if "citations" in values:
        record.citations = _count(values["citations"])
    if keywords := as_list(get("keywords")):
        record.keywords = list(dict.fromkeys(filter(None, map(_keyword, keywords))))
        if major := [text for text in keywords if _is_major(as_text(text) or "")]:
            extra["major keywords"] = list(map(_keyword, major))
    if "references" in values:
        record.references = _references(values["references"])
    if record.container and (found := _PREPRINT.search(f"{record.container} {record.volume}")):
        record.arxiv, record.type = record.arxiv or found[1], "article"
    _tidy_numbers(record)
    return record


def _tidy_numbers(record: Record) -> None:
    for field in _NUMBERED:
        if text := getattr(record, field):
            setattr(record, field, numbers.plain_number(text, grouped=field == "pmid"))
    if record.arxiv:
        record.arxiv = numbers.arxiv_with_zeros(record.arxiv)
    if record.issue and not record.issn and numbers.is_issn(record.issue):  # Ovid's IS.
        record.issue, record.issn = None, record.issue
    if record.isbn or record.issn:
        # RIS and EndNote have one field for both, and many tools list several of each.
        given = "; ".join(filter(None, (record.issn, record.isbn)))
        isbn, issn, more = numbers.standard_numbers(given)
        if isbn or issn:
            record.isbn, record.issn = isbn, issn
            if more:
                record.extra["standard numbers"] = given


def _with_subtitle(title: str | None, subtitle: str | None) -> str | None:
    if not title or not subtitle or title.lower().endswith(subtitle.lower()):
        return title or subtitle
    return f"{title} {subtitle}" if title[-1] in ":?!." else f"{title}: {subtitle}"


def csl_type(value: Any) -> str | None:
    """Return the CSL type that a source's word means. In "Article; Book Chapter" the last wins."""
    if isinstance(value, str) and ";" not in value:
        return _type_named(value.strip())
    words = [word for item in as_list(value) for word in (as_text(item) or "").split(";")]
    return next(filter(None, map(_type_named, reversed(words))), None)


@lru_cache(maxsize=256)
def _type_named(word: str) -> str | None:
    return _types().get(normalize_label(word[:100]))


@cache
def _types() -> dict[str, str]:
    table = load_table("types.toml")
    own_names = {normalize_label(csl): csl for csl in table}
    return own_names | {
        normalize_label(name): csl for csl, names in table.items() for name in names
    }


def urls_in(value: Any) -> list[str]:
    """Return the web addresses in a text or a list. "yes" in a column called "code" is none."""
    urls: list[str] = []
    for item in as_list(value):
        text = as_text(item.get("url") or item.get("href") if isinstance(item, dict) else item)
        if not text or not ("." in text or "/" in text):
            continue
        if "://" not in text:
            text = _BARE_ADDRESS.sub(_scheme, text)
        found = [url for run in _URL.findall(text) for url in _NEXT_URL.split(run)]
        urls += found if found == [text] else [url.rstrip(";,|'\"]") for url in found]
    return urls


def _scheme(found: re.Match[str]) -> str:
    return "https://" if found["doi"] is None else "https://doi.org/"


def _keywords(value: Any) -> list[str]:
    # One item with a comma is "Models, Biological"; with more, it is a whole list.
    if isinstance(value, list) and (len(value) > 1 or str(value[0]).count(",") < 2):
        texts = [text for item in value if (text := as_text(item))]
        return [word.strip() for text in texts for word in re.split("[;\n]", text) if word.strip()]
    return split_list(as_text(value) or "")


def _keyword(value: Any) -> str:
    """Return a keyword without the star that MEDLINE and Embase put on a main subject."""
    text = as_text(value) or ""
    return text[1:] if _is_major(text) else text


def _is_major(keyword: str) -> bool:
    return keyword.count("*") == 1 and keyword[0] == "*" and keyword[1:2].isalpha()


def _when(values: Mapping[str, Any]) -> tuple[int | None, str | None]:
    given = as_text(values.get("year"))
    year, in_year = dates.parse_date(given) if given else (None, None)
    text = as_text(values.get("date")) or ""
    if text:
        dated_year, date = dates.parse_date(text)
        if year is None or (year == dated_year and date):
            return dated_year, date
        if dated_year is None:  # Web of Science dates an issue "JAN 15".
            return year, dates.parse_date(f"{year} {text}")[1] or in_year
    if year and (month := as_text(values.get("month"))):
        return dates.from_parts(year, month, as_text(values.get("day")))
    return year, in_year


def _page_range(values: Mapping[str, Any]) -> str | None:
    first, last, number = (
        numbers.plain_number(as_text(values.get(field)) or "")
        for field in ("first_page", "last_page", "article_number")
    )
    if first and last and last not in (first, "+") and "-" not in first:
        return f"{first}-{last}"
    return first or number or None


def _count(value: Any) -> int | None:
    text = numbers.plain_number(as_text(value) or "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _references(value: Any) -> list[Reference]:
    items = re.split(r";\s|\n", value) if isinstance(value, str) else as_list(value)
    return list(dict.fromkeys(filter(None, map(_reference, items))))


def _reference(item: Any) -> Reference | None:
    """Return a cited work. Of a citation in free text only an identifier is sure enough to keep."""
    if isinstance(item, Reference):
        return item if item != Reference() else None
    if isinstance(item, dict):
        return _reference(Reference(*(as_text(item.get(key)) for key in ("title", "doi", "arxiv"))))
    text = as_text(item) or ""
    doi, arxiv = _DOI.search(text), _ARXIV.search(text)
    return _reference(Reference(None, doi[0].rstrip(".;") if doi else None, arxiv and arxiv[1]))
