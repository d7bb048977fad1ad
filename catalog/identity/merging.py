"""Merges a paper's records: which value wins each field, whatever the order of arrival."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from catalog.identity.people import named
from catalog.identity.publication import (
    Place,
    PublicationLevel,
    appearance_level,
    compare_places,
    is_online_first,
    page_span,
    publication_level,
    publisher_doi,
)
from catalog.identity.similarity import is_recurring, title_words
from catalog.identity.venue_names import venue_names_agree
from catalog.model import UNPUBLISHED, Appearance, Link, Name, Record
from catalog.text.tokens import letters

#: These fields make up a citation, so they come only from records of one appearance.
_CITATION = (
    *("venue", "year", "type", "container", "date", "volume", "issue", "pages", "edition"),
    *("series", "publisher", "address", "isbn", "issn", "doi", "editors"),
)
#: These fields are true of the paper wherever it appeared.
_ANY_RECORD = ("summary", "arxiv", "openreview", "pmid", "acl", "citation_key")
_FIELDS = (
    "title",
    "subtitle",
    "authors",
    "abstract",
    "decision",
    "citations",
    *_CITATION,
    *_ANY_RECORD,
)
_values = attrgetter(*_FIELDS)
#: A venue's decisions, from the most informative to the least.
_DECISIONS = (
    "oral",
    "spotlight",
    "poster",
    "findings",
    "accepted",
    "workshop",
    "preprint",
    *UNPUBLISHED,
)


class Merged(Struct, gc=False):
    """A merged record. `origins` gives the index of the record that each value came from."""

    record: Record
    origins: dict[str, int]


def merge(records: Sequence[Record]) -> Merged:
    """Return the best value of each field, by the rules of docs/merging.md."""
    if len(records) == 1:
        return _from_one_record(records[0])
    facts = [i for i, each in enumerate(records) if not (each.carried and each.carried.is_echo)]
    if 0 < len(facts) < len(records):
        merged = merge([records[i] for i in facts])
        return Merged(merged.record, {field: facts[i] for field, i in merged.origins.items()})
    appearances = _appearances(_all_appearances(records))
    ranked = sorted(range(len(records)), key=lambda i: _rank(records[i], appearances))
    lead = records[ranked[0]]
    cited = [
        i for i in ranked if records[i] is lead or _cites_the_same(records[i], lead, appearances)
    ]
    origins = _choose(records, ranked, cited)
    values = {field: getattr(records[origins[field]], field) for field in origins}
    ordered = [records[i] for i in ranked]
    record = replace(
        lead,
        **(dict.fromkeys((*_CITATION, "subtitle", "citation_key")) | {"editors": []} | values),
        place="",
        links=_unique((link for r in ordered for link in r.links), _address),
        keywords=_unique((word for r in ordered for word in r.keywords), str.casefold),
        headings=list(dict.fromkeys(heading for r in ordered for heading in r.headings)),
        orcids=[orcid for r in ordered for orcid in r.orcids],
        references=_unique((work for r in ordered for work in r.references), lambda work: work),
    )
    record.more_authors = any(
        each.more_authors and len(each.authors) >= len(record.authors) for each in records
    )
    # The records of the lead appearance may spell or date it differently: it is listed as merged.
    others = [records[i] for i in ranked if i not in cited]
    listed = (appearance for each in records for appearance in each.appearances)
    record.appearances = _appearances([*_all_appearances([record, *others]), *listed])
    return Merged(record, origins)


def content_order(record: Record) -> bytes:
    """Return a sort key for the last tie-break, which does not depend on the order of arrival.

    Only records that say exactly the same get equal keys.
    """
    return msgspec.json.encode(replace(record, place="", full_text=[]), order="sorted")


def _from_one_record(record: Record) -> Merged:
    origins = {field: 0 for field, value in zip(_FIELDS, _values(record), strict=True) if value}
    if record.citations == 0:
        origins["citations"] = 0
    appearances = _own_appearance(record)
    if record.appearances:
        appearances = _appearances(appearances + record.appearances)
    return Merged(replace(record, appearances=appearances), origins)


def _own_appearance(record: Record) -> list[Appearance]:
    is_placed = record.venue or record.year or record.decision
    return [Appearance(record.venue, record.year, record.decision)] if is_placed else []


def _all_appearances(records: Sequence[Record]) -> list[Appearance]:
    return [a for record in records for a in (*_own_appearance(record), *record.appearances)]


def _appearances(found: list[Appearance]) -> list[Appearance]:
    """Return each appearance once, oldest first, in its most informative form."""
    kept: list[Appearance] = []
    for appearance in sorted(set(found), key=_most_informative_first):
        if not any(_covers(other, appearance) for other in kept):
            kept.append(appearance)
    return sorted(
        kept, key=lambda a: (a.year or 0, -appearance_level(a), _most_informative_first(a))
    )


def _most_informative_first(a: Appearance) -> tuple[object, ...]:
    decision = _DECISIONS.index(a.decision) if a.decision in _DECISIONS else len(_DECISIONS)
    return not a.venue, not a.decision, decision, not a.year, a.year, -len(a.venue or ""), str(a)


def _covers(kept: Appearance, other: Appearance) -> bool:
    """Tell whether `other` adds nothing to `kept`."""
    if not other.venue:
        return other.decision is None or (other.decision == kept.decision)
    if not kept.venue or not venue_names_agree(kept.venue, other.venue):
        return False
    if other.year and kept.year != other.year:
        return False
    if other.decision in (None, "submitted"):
        return True
    return appearance_level(kept) == appearance_level(other)


def _settled_level(record: Record, appearances: list[Appearance]) -> PublicationLevel:
    """Return a record's level. Without a decision, it takes a rejection from another record."""
    own = publication_level(record)
    if record.venue and not record.decision and not publisher_doi(record):
        mine = Appearance(record.venue, record.year)
        levels = [appearance_level(a) for a in appearances if _covers(a, mine)]
        return max(own, min(levels, default=own))
    return own


def _rank(record: Record, appearances: list[Appearance]) -> tuple[object, ...]:
    settled = _settled_level(record, appearances)
    details = sum(bool(getattr(record, field)) for field in _CITATION)
    # Of several submissions or preprints, the latest says where the paper stands.
    latest = 0 if settled is PublicationLevel.PUBLISHED else -(record.year or 0)
    # A catalog's export repeats its sources, and goes stale when one of them is corrected.
    is_export = bool(record.carried and record.carried.key)
    if is_export and settled is PublicationLevel.UNKNOWN:
        latest = 0
    rank = bool(record.file), settled, not record.title, latest, is_export, is_online_first(record)
    return *rank, -details, content_order(record)


def _cites_the_same(record: Record, lead: Record, appearances: list[Appearance]) -> bool:
    own, leading = (_settled_level(r, appearances) for r in (record, lead))
    if own is not leading and PublicationLevel.UNKNOWN not in (own, leading):
        return bool(record.file) and own is PublicationLevel.PUBLISHED is leading
    if publisher_doi(record) and record.doi == lead.doi:
        return True
    return compare_places(record, lead) in (Place.SAME_PAGES, Place.AGREES)


def _choose(records: Sequence[Record], ranked: list[int], cited: list[int]) -> dict[str, int]:
    """Return the index of the record that wins each field.

    `cited` are the records of the lead appearance.
    """
    origins: dict[str, int] = {}

    def pick(field: str, among: list[int], quality: Callable[[Any], Any] = bool) -> None:
        having = [i for i in among if getattr(records[i], field) not in (None, "", [])]
        curated = [i for i in having if not records[i].file] or having
        curated = [i for i in curated if not _is_colleagues(records[i])] or curated
        if curated and field not in origins:
            origins[field] = max(curated, key=lambda i: quality(getattr(records[i], field)))

    pick("venue", cited, _venue_quality)
    pick("container", cited, _venue_quality)
    in_issue = [i for i in cited if not is_online_first(records[i])]
    numbered = in_issue if any(records[i].volume for i in in_issue) else cited
    pick("pages", numbered, lambda pages: page_span(pages) > 0)
    for field in _CITATION:
        pick(field, numbered if field in ("volume", "issue", "pages", "date") else cited)
    pick("decision", cited, lambda d: -_DECISIONS.index(d) if d in _DECISIONS else -len(_DECISIONS))
    for field in _ANY_RECORD:
        # A colleague's citation key is not for a paper that one's own documents may cite.
        own = [i for i in ranked if field != "citation_key" or not _is_colleagues(records[i])]
        pick(field, own or ranked)
    pick("citations", ranked, int)
    curated = [i for i in ranked if not records[i].file]
    for among in ([i for i in cited if i in curated], curated, ranked):
        titles = {" ".join(title_words(t)) for t in {records[i].title or "" for i in among}}
        abstracts = {records[i].abstract or "" for i in among}
        pick("title", among, cache(partial(_title_quality, rivals=_by_letters(titles))))
        pick("abstract", among, cache(partial(_is_whole, rivals=_by_letters(abstracts))))
        pick("authors", [i for i in among if named(records[i].authors)], _authors_quality)
    pick("authors", ranked)
    if "title" in origins:  # a longer title has the subtitle in it
        title = letters(records[origins["title"]].title or "")
        pick("subtitle", [i for i in ranked if letters(records[i].title or "") == title])
    return origins


def _is_colleagues(record: Record) -> bool:
    """Tell whether a record is from another catalog, and so only fills the gaps of one's own."""
    return bool(record.carried and record.carried.lineage)


def _venue_quality(venue: str) -> tuple[bool, int]:
    """Rank a venue's name: the best is written out, but has no gloss from a database."""
    return not any(mark in venue for mark in ":[=/"), len(letters(venue))


def _title_quality(title: str, rivals: list[str]) -> tuple[bool, ...]:
    """Rank a title: the best is whole, specific, not in capitals, and free of annotations."""
    own = "".join(title_words(title))
    is_whole = _is_whole(own, rivals) and not is_recurring(title_words(title))
    return is_whole, not title.isupper(), own == letters(title), title[-1] != "."


def _by_letters(texts: Iterable[str]) -> list[str]:
    return sorted(map(letters, texts))


def _is_whole(text: str, rivals: list[str]) -> bool:
    """Tell whether no rival is a longer form of the text. `rivals` come from `_by_letters`."""
    own = letters(text)
    after = bisect_right(rivals, own)
    return after == len(rivals) or not rivals[after].startswith(own)


def _authors_quality(authors: list[Name]) -> tuple[int, ...]:
    """Rank a list of authors by length, then by full given names, ordinary case and accents."""
    people = set(named(authors))
    return (
        len(people),
        sum(len(name.given.split(".")[0].split(" ")[0]) > 2 for name in people),
        sum(not name.family.isupper() for name in people),
        sum(not str(name).isascii() for name in people),
    )


def _address(link: Link) -> str:
    return link.url.partition("://")[2].rstrip("/") or link.url


def _unique(items: Iterable[Any], key: Callable[[Any], object]) -> list[Any]:
    kept: dict[object, Any] = {}
    for item in items:
        kept.setdefault(key(item), item)
    return list(kept.values())
