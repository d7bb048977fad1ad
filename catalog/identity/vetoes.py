"""The hard facts that keep two records apart, however alike they look, and the exceptions.

Merging, clustering, completing, recognising an export and pairing an edited file all ask here.
"""

import re
from enum import StrEnum

from catalog.identity.evidence import Pair
from catalog.identity.identifiers import own_identifiers
from catalog.identity.publication import (
    FRONT_PAGES,
    Place,
    PublicationLevel,
    first_number,
    is_collection,
    is_online_first,
    numbers,
    publisher_doi,
    same_venue,
    volume_number,
)
from catalog.identity.similarity import Similarity, is_distinctive
from catalog.model import Record

#: The most pages of a magazine in which one person's column may have a fixed place after the front.
_ISSUE_PAGES = 100
#: Preprint servers give each revision a DOI: ".../v2", "....v2" or "..._v2".
_REVISION = re.compile(r"[/._-]v\d{1,3}$")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Fact(StrEnum):
    """What two records can contradict each other in. The values are for people to read."""

    DOI = "DOIs"
    PREPRINT_DOI = "preprint DOIs"
    PMID = "PubMed ids"
    ACL = "ACL Anthology ids"
    ARXIV = "arXiv ids"
    OPENREVIEW = "OpenReview ids"
    VOLUME = "volumes"
    ISSUE = "issues"
    YEAR_AND_TITLE = "years and titles"


_NUMBERING = (Fact.VOLUME, Fact.ISSUE)


def differences(a: Record, b: Record) -> list[Fact]:
    """Return the identifiers and numbers in which two cleaned, identified records differ.

    Only those that both records have count.
    """
    found = []
    if _differ(a.doi, b.doi) and "doi" in own_identifiers(a).keys() & own_identifiers(b).keys():
        published = [doi.replace("//", "/") for r in (a, b) if (doi := publisher_doi(r))]
        # A preprint's DOI gives way to its publication's.
        if not published:
            found.append(Fact.PREPRINT_DOI)
        elif len(set(published)) == 2:
            found.append(Fact.DOI)
    differs = {
        Fact.PMID: _differ(a.pmid, b.pmid),
        Fact.ACL: _differ(a.acl, b.acl),
        Fact.ARXIV: _differ(a.arxiv, b.arxiv),
        Fact.OPENREVIEW: _differ(a.openreview, b.openreview),
        Fact.VOLUME: _differ(volume_number(a), volume_number(b)),
        Fact.ISSUE: _other_issue(a.issue, b.issue) and is_online_first(a) == is_online_first(b),
    }
    return found + [fact for fact in differs if differs[fact]]


def vetoes(a: Record, b: Record, *, as_edit: bool = False) -> list[Fact]:
    """Return the facts that forbid two cleaned, identified records to be one paper.

    With `as_edit`, the question is whether one is a corrected copy of the other. An edit fixes a
    number more readily than two sources disagree on it, but does not become another version.
    """
    facts = differences(a, b)
    if as_edit and _differ(a.year, b.year):
        facts.append(Fact.YEAR_AND_TITLE)
    if not facts:
        return []
    pair = Pair(a, b)
    exceptions = _EXCEPTIONS_FOR_EDITS if as_edit else _EXCEPTIONS
    return [fact for fact in facts if not any(applies(pair, fact) for applies in exceptions)]


def _differ(a: object, b: object) -> bool:
    return bool(a and b and a != b)


def _other_issue(a: str | None, b: str | None) -> bool:
    """Tell whether two issue numbers contradict each other.

    Issue "4 Suppl 1" is also cited as "Suppl 1", and "1-2" as "2".
    """
    first, second = numbers(a), numbers(b)
    return bool(first and second and not (first <= second or second <= first))


def _is_outweighed(pair: Pair, fact: Fact) -> bool:
    """Tell whether a shared identifier outweighs the fact.

    A shared DOI outweighs a database's id, and any shared identifier a volume or an issue. Not so
    for letters that share a DOI, or for a column that carries its journal's.
    """
    if pair.recurs or pair.authors == 0:
        return False
    if fact in _NUMBERING:
        return bool(pair.shared_id)
    return pair.shared_id == "DOI" and bool(publisher_doi(pair.a))


def _is_of_an_early_version(pair: Pair, fact: Fact) -> bool:
    """Tell whether the fact differs only because one record is of an early version.

    A submission, a preprint and a workshop paper have ids and numbers of their own. An arXiv id,
    however, stays with the paper through all its versions.
    """
    if fact is Fact.PREPRINT_DOI:
        first, second = (_REVISION.sub("", record.doi or "") for record in (pair.a, pair.b))
        return first == second or _registrant(first) != _registrant(second)
    if not pair.early or fact is Fact.ARXIV:
        return False
    if fact is Fact.OPENREVIEW:
        return True
    if fact is Fact.DOI and PublicationLevel.WORKSHOP not in pair.levels:
        return False  # The publisher's DOI in a preprint's record names its publication.
    return pair.levels[0] != pair.levels[1] or same_venue(pair.a, pair.b) is False


def _has_a_second_host(pair: Pair, fact: Fact) -> bool:
    """Tell whether the DOIs differ because an archive such as JSTOR gave the article its own."""
    return (
        fact is Fact.DOI
        and _registrant(pair.a.doi) != _registrant(pair.b.doi)
        and pair.place is Place.SAME_PAGES
        and _is_one_text(pair)
    )


def _is_cut_off(pair: Pair, fact: Fact) -> bool:
    """Tell whether one DOI is a damaged copy of the other.

    Exports cut a DOI at a bracket or a semicolon, or leave the end of a URL on it.
    """
    short, long = sorted((pair.a.doi or "", pair.b.doi or ""), key=len)
    is_cut = fact is Fact.DOI and long.startswith(short) and not long[len(short)].isalnum()
    return is_cut and pair.place is Place.SAME_PAGES and _is_one_text(pair)


def _is_misnumbered(pair: Pair, fact: Fact) -> bool:
    """Tell whether so much else agrees that a database mixed up volume, issue or article number.

    A column has one title, author and first page in every issue, so those are not enough.
    """
    a, b = pair.a, pair.b
    if fact not in _NUMBERING or not (_is_one_text(pair) and pair.one_volume):
        return False
    page = first_number(a.pages)
    is_on_one_page = page is not None and page == first_number(b.pages)
    # A meeting is told by its year, and Scopus gives that as a volume: "2016-December".
    is_dated = sum(bool(_YEAR.match(record.volume or "")) for record in (a, b)) == 1
    if is_collection(a) or is_collection(b) or (fact is Fact.VOLUME and is_dated):
        return is_on_one_page or pair.same_abstract
    least = _ISSUE_PAGES if pair.has_one_author else FRONT_PAGES
    is_article = is_on_one_page and int(page or 0) > least
    return is_distinctive(a.title or "") and (pair.same_abstract or is_article)


def _is_one_text(pair: Pair) -> bool:
    return pair.titles_are(Similarity.NEAR) and pair.same_authors and not pair.recurs


def _registrant(doi: str | None) -> str:
    return (doi or "").partition("/")[0]


def _keeps_an_identifier(pair: Pair, fact: Fact) -> bool:
    """Tell whether an entry keeps its publisher's DOI, or any id while its citation changes."""
    if fact in (*_NUMBERING, Fact.YEAR_AND_TITLE):
        return bool(pair.shared_id)
    return pair.shared_id == "DOI" and bool(publisher_doi(pair.a))


def _is_corrected(pair: Pair, fact: Fact) -> bool:
    """Tell whether a year or a number was corrected under one title.

    A column's next issue is no such correction.
    """
    a, b = pair.a, pair.b
    if fact is Fact.YEAR_AND_TITLE:
        return pair.titles is None or pair.titles_are(Similarity.NEAR)
    if fact not in _NUMBERING or not pair.titles_are(Similarity.NEAR) or a.year != b.year:
        return False
    has_same_key = a.citation_key and a.citation_key == b.citation_key
    return bool(
        (a.abstract and a.abstract == b.abstract)
        or (not pair.recurs and (has_same_key or not _differ(a.pages, b.pages)))
    )


_EXCEPTIONS = (
    _is_outweighed,
    _is_of_an_early_version,
    _has_a_second_host,
    _is_cut_off,
    _is_misnumbered,
)
_EXCEPTIONS_FOR_EDITS = (_keeps_an_identifier, _is_corrected)
