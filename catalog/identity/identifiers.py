"""Normalizes DOI, arXiv, OpenReview, PubMed and ACL identifiers, from any spelling or URL."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from msgspec.structs import replace

from catalog.identity.words import PLACEHOLDER_DOI
from catalog.model import Link, Record

KINDS = ("doi", "arxiv", "openreview", "pmid", "acl")

#: Longer text is no identifier or link, and is not searched for one.
_MAX_LENGTH = 600

_ARXIV_ID = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z-]+)?/\d{7})(?:v\d+)?"
_ACL_ID = r"(\d{4}\.[a-z0-9]+-[a-z0-9]+\.\d+|[a-z]\d\d-\d{4})(?:v\d+)?"
_HOST = r"(?:https?://)?(?:[\w-]+\.){0,3}"
_URL_END = r"(?:\.pdf|\.bib)?/?(?:[?#].*)?"

#: The spellings that say by themselves which kind they are, each matched against the whole text.
_SPELLINGS = tuple(
    (kind, re.compile(pattern, re.IGNORECASE | re.ASCII))
    for kind, pattern in (
        ("arxiv", rf"(?:arxiv(?: preprint)?[:/. ]*|abs/){{0,2}}{_ARXIV_ID}(?: ?\[[\w.-]+\])?"),
        ("arxiv", rf"oai:arxiv\.org:{_ARXIV_ID}"),
        ("arxiv", rf"{_HOST}(?:arxiv|alphaxiv|ar5iv)\.org/(?:[a-z-]+/){_ARXIV_ID}{_URL_END}"),
        ("arxiv", rf"{_HOST}huggingface\.co/papers/{_ARXIV_ID}{_URL_END}"),
        ("openreview", rf"{_HOST}openreview\.net/(?:forum|pdf|attachment)\?(?:.*&)?id=([\w-]+).*"),
        ("openreview", r"openreview: ?([\w-]+)"),
        ("pmid", r"(?:pmid|pubmed|medline)[: ]+0*(\d{1,9})"),
        ("pmid", rf"{_HOST}pubmed(?:\.ncbi\.nlm\.nih)?\.gov/(\d{{1,9}}){_URL_END}"),
        ("pmid", rf"{_HOST}ncbi\.nlm\.nih\.gov/(?:m/)?pubmed/(?:\?term=)?(\d{{1,9}}){_URL_END}"),
        ("pmid", rf"{_HOST}europepmc\.org/(?:abstract|article)/med/(\d{{1,9}}){_URL_END}"),
        ("acl", rf"(?:acl: ?)?{_ACL_ID}"),
        (
            "acl",
            rf"{_HOST}(?:aclanthology\.(?:org|info)|aclweb\.org/anthology)/"
            rf"(?:papers/|[a-z]/[a-z]\d\d/)?{_ACL_ID}{_URL_END}",
        ),
    )
)
#: The bare forms that are accepted in a field whose name gives the kind.
_BARE = {"pmid": re.compile(r"0*([1-9]\d{0,8})(?:\.0)?"), "openreview": re.compile(r"([\w-]{5,})")}

_DOI = re.compile(r"(?:^|[/:= ]|doi)(10\.\d{4,9}(?:\.\d+)*/\S+)", re.IGNORECASE)
_DOI_LABEL = re.compile(r"(?:(?:urn:|info:)?doi[:/ ]*)?", re.IGNORECASE)
_URL = re.compile(r"(?:doi:? ?)?(?:https?://|(?:[\w-]+\.)+[a-z]{2,}/)", re.IGNORECASE)
#: What publishers' pages put after the DOI in their addresses.
_PAGE_SUFFIX = re.compile(r"(?:/(?:full|abstract|e?pdf|meta|html|summary)|\.pdf|/)$")
_RXIV_SUFFIX = re.compile(r"(?<=\d)v\d+(?:\.[a-z.+-]+)?$")
_BOOK_DOI = re.compile(r"10\.\d+/(?:cbo)?97[89][\d-]{10,14}")
_ARXIV_DOI = re.compile(rf"10\.48550/arxiv\.{_ARXIV_ID}")
_ACL_DOI = re.compile(rf"10\.(?:18653|3115)/v1/{_ACL_ID}")
#: The kinds of link that give no id. Code and data have DOIs of their own, and some lists scrape
#: "project" links from the references.
_NOT_ITS_OWN = ("code", "data", "project")
#: A link with none of these substrings holds no id, so the patterns above are not tried.
_HINTS = ("/10.", "=10.", "arxiv", "alphaxiv", "openreview", "pubmed", "pmc", "acl", "huggingface")


def parse_identifier(text: str) -> tuple[str, str] | None:
    """Return the kind and the normal form of an identifier or its URL, or None if it is neither."""
    text = _trimmed(text)
    found = _parse_spelling(text)
    if found:
        return found
    label = _DOI_LABEL.match(text)
    is_alone = _URL.match(text) or (label and text.startswith("10.", label.end()))
    doi = _doi_in(text) if is_alone else None
    if doi is None:
        return None
    arxiv = _ARXIV_DOI.fullmatch(doi)
    return ("arxiv", _normalize("arxiv", arxiv[1])) if arxiv else ("doi", doi)


def identify(record: Record) -> Record:
    """Return the record with its identifiers in normal form, and with those that its links hold.

    A value that is no identifier, such as "NA", becomes None: it must not join two records.
    """
    given = (record.doi, record.arxiv, record.openreview, record.pmid, record.acl)
    links = [link for link in record.links if _may_identify(link)]
    cited = _arxiv_as_journal(record)
    if not links and not cited and given.count(None) == len(given):
        return record
    found: dict[str, str] = {}
    misplaced: list[tuple[str, str]] = []
    for kind, text in zip(KINDS, given, strict=True):
        if text and (parsed := _parse_field(kind, text)):
            if parsed[0] == kind:
                found[kind] = parsed[1]
            else:
                misplaced.append(parsed)
    for kind, value in (*misplaced, *_linked(links, record.abstract or "")):
        found.setdefault(kind, value)
    for kind, pattern in (("arxiv", _ARXIV_DOI), ("acl", _ACL_DOI)):
        if "doi" in found and (inner := pattern.fullmatch(found["doi"])):
            found.setdefault(kind, _normalize(kind, inner[1]))
    if cited:
        found.setdefault("arxiv", cited)
    normal = tuple(map(found.get, KINDS))
    return record if normal == given else replace(record, **dict(zip(KINDS, normal, strict=True)))


def own_identifiers(record: Record) -> dict[str, str]:
    """Return an identified record's identifiers, except the DOI of a book that it is a part of."""
    values = (record.doi, record.arxiv, record.openreview, record.pmid, record.acl)
    if not any(values):
        return {}
    found = {kind: value for kind, value in zip(KINDS, values, strict=True) if value}
    if record.doi and record.type != "book" and _BOOK_DOI.fullmatch(record.doi):
        del found["doi"]
    return found


def _trimmed(text: str) -> str:
    return text.strip().strip("<>{}\"'").rstrip(".,; ") if len(text) <= _MAX_LENGTH else ""


def _parse_spelling(text: str) -> tuple[str, str] | None:
    for kind, pattern in _SPELLINGS:
        if match := pattern.fullmatch(text):
            return kind, _normalize(kind, match[1])
    return None


def _normalize(kind: str, value: str) -> str:
    if kind == "arxiv":
        # The subject class in "math.GT/0309136" is not part of the identifier.
        return re.sub(r"\.[a-z-]+/", "/", value.lower())
    if kind == "acl":
        return value.lower() if value[0].isdigit() else value.upper()
    return value


def _parse_field(kind: str, text: str) -> tuple[str, str] | None:
    text = _trimmed(text)
    if kind == "doi" and (doi := _doi_in(text)):
        return kind, doi
    if kind in _BARE and (bare := _BARE[kind].fullmatch(text)):
        return kind, bare[1]
    return parse_identifier(text)


def _unescaped(text: str) -> str:
    """Remove the backslashes and braces that BibTeX puts in."""
    return text.replace("\\", "").replace("{", "").replace("}", "")


def _doi_in(text: str) -> str | None:
    is_url = bool(_URL.match(text))
    match = _DOI.search(_unescaped(unquote(_unescaped(text))))
    if match is None:
        return None
    doi = match[1].lower().rstrip(".,;")
    if is_url:
        # Only the DOIs that are written with "<" and ">" may themselves end in "#".
        doi = _PAGE_SUFFIX.sub("", re.split(r"[?&]" if "<" in doi else r"[?&#]", doi)[0])
        if "rxiv.org" in text:
            doi = _RXIV_SUFFIX.sub("", doi)
        doi = doi.rstrip(".,;")
    while (last := doi[-1]) in ")]" and doi.count(last) > doi.count("(" if last == ")" else "["):
        doi = doi[:-1].rstrip(".,;")
    return doi if doi.partition("/")[2] and not PLACEHOLDER_DOI.fullmatch(doi) else None


def _may_identify(link: Link) -> bool:
    url = link.url.lower()
    return link.kind not in _NOT_ITS_OWN and any(map(url.__contains__, _HINTS))


def _linked(links: list[Link], abstract: str) -> Iterator[tuple[str, str]]:
    """Return the identifiers that the record's links agree on.

    A link in the abstract may be to another paper.
    """
    found: dict[str, set[str]] = {}
    for link in links:
        parsed = parse_identifier(link.url)
        if parsed and parsed[1].lower() not in abstract.lower():
            found.setdefault(parsed[0], set()).add(parsed[1])
    return ((kind, values.pop()) for kind, values in found.items() if len(values) == 1)


def _arxiv_as_journal(record: Record) -> str | None:
    """Find the id in `journal = {arXiv preprint arXiv:1706.03762}` or `volume = {abs/...}`."""
    for text in (record.container, record.venue, record.volume, record.pages):
        if text and text[:4].lower() in ("arxi", "abs/"):
            found = _parse_spelling(_trimmed(text))
            if found and found[0] == "arxiv":
                return found[1]
    return None
