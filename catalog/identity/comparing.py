"""Decides whether two records are one paper, two versions, or a case for a person to judge."""

import re
from typing import Literal

from msgspec import Struct

from catalog.identity.annotations import Annotation, annotation_between
from catalog.identity.contrasts import may_differ_in_subject
from catalog.identity.evidence import OTHER_PAGES, Pair
from catalog.identity.people import rests_on_an_initial
from catalog.identity.publication import (
    FRONT_PAGES,
    Place,
    PublicationLevel,
    is_collection,
    is_issued_alone,
    is_online_first,
    may_be_another_kind_of_work,
    may_be_two_releases,
    numbers,
    page_range,
    page_span,
    publisher_doi,
    same_venue,
    venue_of,
)
from catalog.identity.similarity import (
    DISTINCTIVE_WORDS,
    Similarity,
    differ_at_an_end,
    differ_in_figures,
    differ_in_follow_up,
    differ_in_response,
    differ_in_study_design,
    has_own_subject,
    is_distinctive,
    is_notice,
    is_renumbered,
    may_be_translated,
    share_coined_name,
    title_words,
)
from catalog.identity.statements import contradiction
from catalog.identity.vetoes import Fact, vetoes
from catalog.identity.words import SMALL
from catalog.model import Record
from catalog.text.fold import fold
from catalog.text.tokens import letters
from catalog.text.venues import is_known_conference

#: The fewest pages that belong to one article alone. One page may hold several abstracts.
_OWN_PAGES = 3
#: A title with this many telling words is no two teams' choice, as "Graph neural networks: a
#: review of methods" may be. With more, a preprint whose authors changed would wait for review.
_UNIQUE_WORDS = 6
#: Ids that begin alike for this long, such as "journals/sigmod/", come from one database.
_ID_PREFIX = 8
#: An id such as "id_0000094" counts the rows of a file, which may list one article many times.
_ROW_NUMBER = re.compile(r"[A-Za-z_-]*0\d+")

Relation = Literal["same", "version", "doubtful"]


class Verdict(Struct, frozen=True, gc=False):
    """The result of a comparison. `score`, from 0 to 1, is its strength; `reason` is for people."""

    relation: Relation
    score: float
    reason: str


def compare(a: Record, b: Record) -> Verdict | None:
    """Compare two cleaned, identified records. Return None if they are simply two papers."""
    pair = Pair(a, b)
    verdict = _by_similarity(pair)
    if verdict and verdict.relation != "version" and (facts := vetoes(a, b)):
        return _despite_veto(pair, facts)
    if verdict and verdict.relation == "same" and (stated := contradiction(pair)):
        return _verdict(pair, "doubtful", stated)
    if verdict and verdict.relation == "same" and _may_be_two_letters(pair):
        return _verdict(pair, "doubtful", "perhaps two letters on one article")
    return verdict


def _may_be_two_letters(pair: Pair) -> bool:
    """Tell whether other people wrote each of two short items.

    Journals print the letters on an article under its title, on one page and with one DOI.
    """
    a, b = pair.a, pair.b
    if pair.authors != 0 or pair.related_abstracts or pair.shared_id == "PubMed id":
        return False
    are_short = 0 < max(page_span(a.pages), page_span(b.pages)) < _OWN_PAGES
    firsts = a.authors[0], b.authors[0]
    # An organisation may stand for its people, and a name in another script for its transcription.
    return are_short and all(name.given and fold(name.family).isascii() for name in firsts)


def _despite_veto(pair: Pair, facts: list[Fact]) -> Verdict | None:
    """Judge two similar records that a veto keeps apart.

    One contradiction may be an error, which a person can judge. Two make two papers.
    """
    is_one_text = pair.titles_are(Similarity.NEAR) or pair.same_abstract
    if not pair.shared_id and (pair.recurs or len(facts) > 1 or not is_one_text):
        return None
    return _verdict(pair, "doubtful", f"different {' and '.join(facts)}")


def _by_similarity(pair: Pair) -> Verdict | None:
    if pair.shared_id:
        return _by_identifier(pair)
    if pair.titles is None:
        return _without_title(pair)
    if pair.titles is Similarity.SIBLING:
        return None
    if pair.titles < Similarity.NEAR:
        return _despite_title(pair)
    return _by_recurring_title(pair) if pair.recurs else _by_title(pair)


def cannot_be_one(a: Record, b: Record) -> bool:
    """Tell whether a third record that matches both must not be allowed to join them."""
    if vetoes(a, b):
        return True
    pair = Pair(a, b)
    if pair.titles is Similarity.SIBLING or pair.two_publications or contradiction(pair):
        return True
    if pair.place is Place.SAME_PAGES and pair.titles_are(Similarity.SIMILAR):
        return False
    if pair.authors == 0 and not pair.from_pdf:
        return True
    if pair.titles is None:
        return False
    if _are_two_entries(pair):
        return True
    if pair.titles >= Similarity.NEAR and pair.recurs:
        return _are_listed_apart(a, b) or a.year != b.year
    is_retitled = pair.from_pdf or (pair.early and pair.same_authors and pair.related_abstracts)
    return pair.titles < Similarity.EXTENDED and not is_retitled


def is_bare(record: Record) -> bool:
    """Tell whether a record has no pages, volume or abstract to tell it from one of its title."""
    return not (record.pages or record.volume or record.abstract)


def may_be_two_printings(a: Record, b: Record) -> bool:
    """Tell whether a database lists one title twice in a journal's year, and names no issues."""
    if not _are_listed_apart(a, b) or not _is_in_periodical(a):
        return False
    pair = Pair(a, b)
    return pair.titles_are(Similarity.NEAR) and pair.authors == 1 and _are_two_entries(pair)


def _verdict(pair: Pair, relation: Relation, *remarks: str | None) -> Verdict:
    """Build a verdict whose reason lists what the records agree on, and then the remarks.

    Any "same" outscores any doubt.
    """
    shared = f"same {pair.shared_id}" if pair.shared_id else None
    agreement = None if shared and relation == "same" else pair.agreement()
    score = 0.8 + 0.2 * pair.strength() if relation == "same" else 0.8 * pair.strength()
    reason = "; ".join(filter(None, (shared, agreement, *remarks)))
    return Verdict(relation, round(score, 3), reason)


def _stages(pair: Pair) -> str | None:
    """Explain why two appearances are one paper ("one is a preprint"), if there are two."""
    are_two = len(set(pair.levels) - {PublicationLevel.UNKNOWN}) == 2
    return f"one is {pair.early}" if are_two else None


def _by_identifier(pair: Pair) -> Verdict | None:
    """Judge two records that share an identifier.

    An identifier can be wrong, or be that of a whole supplement, so more must agree.
    """
    if pair.titles is Similarity.SIBLING and not (pair.early and pair.same_authors):
        return None
    is_doi = pair.shared_id == "DOI"
    if is_doi and pair.recurs and pair.authors == 0 and not pair.from_pdf:
        return None
    if not pair.from_pdf and pair.titles is not None and pair.titles < Similarity.EXTENDED:
        if is_doi and _are_in_one_supplement(pair):
            return None
        if not _is_retitled(pair, is_doi):
            return _verdict(pair, "doubtful")
    if _may_be_a_copied_id(pair):
        return _verdict(pair, "doubtful")
    if _may_be_a_sequel(pair):
        return _verdict(pair, "doubtful", "one title has another number")
    if pair.from_pdf and pair.titles is Similarity.DIFFERENT and _is_cited_work(pair):
        return _verdict(pair, "doubtful")
    if pair.two_publications:
        return _verdict(pair, "version", pair.two_publications)
    return _verdict(pair, "same")


def _are_in_one_supplement(pair: Pair) -> bool:
    """Tell whether two titles under one DOI look like two items of the volume that has the DOI."""
    is_elsewhere = pair.place in (Place.DIFFERS, Place.UNCLEAR)
    return pair.place is Place.OTHER_PAGES or (pair.authors == 0 and not is_elsewhere)


def _is_retitled(pair: Pair, is_doi: bool) -> bool:
    """Tell whether two titles under one identifier are those of one paper that was renamed.

    The authors prove little, since a group pastes the identifier of its own other paper.
    """
    a, b = pair.a, pair.b
    if pair.authors == 0 or (is_doi and pair.unrelated_abstracts):
        return False
    is_supported = pair.related_abstracts or _has_own_pages(pair)
    if pair.titles is Similarity.SIMILAR:
        if pair.place is Place.DIFFERS and not pair.early:
            return is_supported
        # A group's abstracts for one meeting have similar titles, and their supplement's DOI.
        if pair.place is Place.SAME_PAGES and _is_from_one_template(pair):
            return False
        return is_supported or not (is_doi and (_is_in_supplement(a) or _is_in_supplement(b)))
    return pair.same_authors and (is_supported or share_coined_name(a.title or "", b.title or ""))


def _is_from_one_template(pair: Pair) -> bool:
    """Tell whether like abstracts on a page that may hold both seem to report two studies."""
    return pair.related_abstracts and not _has_own_pages(pair) and _may_be_another_study(pair)


def _may_be_a_copied_id(pair: Pair) -> bool:
    """Tell whether an arXiv id may have been copied from the entry of a work with a like title.

    People type these ids themselves, and a group's titles resemble each other.
    """
    if pair.shared_id != "arXiv id" or pair.from_pdf or pair.titles is None:
        return False
    if pair.titles >= Similarity.NEAR or pair.related_abstracts or _has_own_pages(pair):
        return False
    a, b = pair.a.title or "", pair.b.title or ""
    if pair.same_authors and share_coined_name(a, b):
        return False
    return pair.titles is Similarity.SIMILAR or pair.unrelated_abstracts


def _may_be_a_sequel(pair: Pair) -> bool:
    """Tell whether the entry for "PebNet 2" may be a copy of that for "PebNet", with its id."""
    if pair.from_pdf or pair.related_abstracts or pair.place is Place.SAME_PAGES:
        return False
    return is_renumbered(pair.a.title or "", pair.b.title or "")


def _is_in_supplement(record: Record) -> bool:
    return _names_a_supplement(record) or page_span(record.pages) == 1


def _names_a_supplement(record: Record) -> bool:
    is_lettered = any((text or "").startswith("S") for text in (record.issue, record.pages))
    return is_lettered or "sup" in f"{record.volume} {record.issue}".lower()


def _is_cited_work(pair: Pair) -> bool:
    """Tell whether the identifier on a PDF's page looks like that of some other paper."""
    return pair.authors == 0 and pair.unrelated_abstracts


def _without_title(pair: Pair) -> Verdict | None:
    a, b = pair.a, pair.b
    if pair.authors == 0 and not pair.from_pdf:
        return None
    if pair.same_abstract:
        # The heading of a pasted list is no proof of a second publication.
        if pair.authors is not None and pair.two_publications:
            return _verdict(pair, "version", pair.two_publications)
        return _verdict(pair, "same")
    if not a.title and not b.title and _facts(a) == _facts(b):
        return Verdict("same", 0.8, "identical records")
    if pair.related_abstracts or (pair.authors == 1 and _has_own_pages(pair)):
        return _verdict(pair, "doubtful", "one has no title")
    return None


def _by_recurring_title(pair: Pair) -> Verdict | None:
    """Judge two records whose title recurs in a journal.

    An editor writes an "Editorial" for each issue, so title, author and year are too little.
    """
    a, b = pair.a, pair.b
    if pair.two_publications or pair.authors == 0 or a.year != b.year:
        return None
    if pair.place is Place.SAME_PAGES or pair.same_abstract:
        if _may_be_two_issues(a, b):
            return _verdict(pair, "doubtful", "a title that recurs")
        return _verdict(pair, "same")
    if pair.place is not Place.AGREES or _are_listed_apart(a, b):
        return None
    if _have_two_dates(a, b) and not (a.issue and b.issue):
        return _verdict(pair, "doubtful", "a title that recurs")
    first, second = (letters(record.container or record.venue or "") for record in (a, b))
    is_one_place = first == second and (a.volume, a.issue) == (b.volume, b.issue)
    if _facts(a) == _facts(b) and (is_one_place or not (a.container and b.container)):
        return _verdict(pair, "same")
    if pair.authors != 1 or pair.abstracts is not None:
        return None
    is_at_a_meeting = not (pair.early or _is_in_periodical(a) or _is_in_periodical(b))
    if is_one_place and (a.issue or is_at_a_meeting or is_collection(a) or is_collection(b)):
        return _verdict(pair, "same")
    return _verdict(pair, "doubtful", "a title that recurs")


def _may_be_two_issues(a: Record, b: Record) -> bool:
    """Tell whether the last pages or the months differ, and no issue number shows it an error."""
    if a.issue and b.issue:
        return False
    last_pages = {page_range(record.pages)[1] for record in (a, b)} - {None}
    return len(last_pages) > 1 or _have_two_months(a, b)


def _have_two_months(a: Record, b: Record) -> bool:
    return len({(record.date or "")[5:7] for record in (a, b)} - {""}) > 1


def _have_two_dates(a: Record, b: Record) -> bool:
    """Tell whether the years, the months or the days differ, as far as both records give them."""
    first, second = (record.date or str(record.year or "") for record in (a, b))
    return not (first.startswith(second) or second.startswith(first))


def _may_be_a_column(pair: Pair) -> bool:
    """Tell whether a journal's records may be two issues of a column with a name of its own."""
    a, b = pair.a, pair.b
    if _is_one_edition(pair) or (a.issue and b.issue) or is_collection(a) or is_collection(b):
        return False
    if pair.place is not Place.SAME_PAGES:
        if _are_dated_apart(pair):
            return not (is_online_first(a) or is_online_first(b))
        # One database names only the column's editor, and another each issue's guests too.
        fewer, more = sorted((a, b), key=lambda record: len(record.authors))
        is_editor = len(fewer.authors) == 1 < len(more.authors) and not fewer.more_authors
        are_bare = is_bare(a) and is_bare(b)
        is_periodical = pair.one_volume and _is_in_periodical(a)
        return is_editor and are_bare and is_periodical and not is_distinctive(a.title or "")
    # Further into a volume, two dates are rather those of an article online and in print.
    keeps_its_page = (page_range(a.pages)[0] or 0) <= FRONT_PAGES or not (a.volume or b.volume)
    has_two_years = bool(a.year and b.year and a.year != b.year) and not (a.volume and b.volume)
    return keeps_its_page and (has_two_years or _have_two_months(a, b))


def _is_one_edition(pair: Pair) -> bool:
    """Tell whether the abstracts are one text with the same figures, unlike two yearly reports'."""
    a, b = pair.a.abstract or "", pair.b.abstract or ""
    return pair.same_abstract and not differ_in_figures(a, b)


def _are_dated_apart(pair: Pair) -> bool:
    """Tell whether a journal's records have two dates, which no shared volume explains."""
    a, b = pair.a, pair.b
    if not _have_two_dates(a, b) or (a.volume and b.volume and a.year != b.year) or pair.from_pdf:
        return False
    return bool(same_venue(a, b)) and _is_in_periodical(a) and _is_in_periodical(b)


def _is_in_periodical(record: Record) -> bool:
    return not is_collection(record) and not is_known_conference(venue_of(record) or "")


def _by_title(pair: Pair) -> Verdict | None:
    """Judge two records whose titles are the same, or nearly."""
    if not pair.same_authors and not _matches_without_authors(pair):
        is_suspect = pair.authors or not (pair.place is Place.DIFFERS or pair.unrelated_abstracts)
        if pair.two_publications or not is_suspect:
            return None
        remark = "no authors to compare" if pair.authors is None else "authors differ"
        return _verdict(pair, "doubtful", remark)
    if why := pair.two_publications:
        return _verdict(pair, "doubtful" if why == OTHER_PAGES else "version", why)
    if not pair.is_timely:
        return _verdict(pair, "doubtful", "years far apart")
    if _may_be_a_counterpart(pair):
        return _verdict(pair, "doubtful", "a small difference that may matter")
    if _may_be_a_yearly_report(pair):
        return _verdict(pair, "doubtful", "perhaps a title that recurs each year")
    if doubt := _doubt_about_title(pair):
        return _verdict(pair, "doubtful", doubt)
    if pair.early:
        return _verdict(pair, "same", _stages(pair))
    if pair.place is Place.UNCLEAR and not pair.same_abstract:
        return _verdict(pair, "doubtful", "venues named differently")
    if _are_two_entries(pair):
        return _verdict(pair, "doubtful", "one database lists both")
    if _may_be_a_column(pair):
        return _verdict(pair, "doubtful", "perhaps two issues of a column")
    return _verdict(pair, "same")


def _doubt_about_title(pair: Pair) -> str | None:
    """Say why one title may be two works', if no pages, issue or abstract show it to be one's."""
    a, b = pair.a, pair.b
    if pair.from_pdf or pair.place is Place.SAME_PAGES or _name_one_issue(a, b):
        return None
    if may_be_another_kind_of_work(a, b):
        return "perhaps another kind of work"
    if any(
        _names_a_supplement(x) and publisher_doi(y) and not y.pages for x, y in ((a, b), (b, a))
    ):
        return "perhaps a meeting abstract and its paper"
    is_dated_apart = _have_two_dates(a, b) and not _is_one_edition(pair)
    if is_issued_alone(a) and a.type == b.type and (is_dated_apart or may_be_two_releases(a, b)):
        return "perhaps another edition"
    if pair.unrelated_abstracts:
        return "unrelated abstracts"
    if not (pair.related_abstracts or pair.one_volume) and _may_be_namesakes(pair):
        return "only a name with an initial in common"
    if not (pair.related_abstracts or pair.one_volume) and _may_be_another_team(pair):
        return "a short title, and other authors"
    return None


def _may_be_namesakes(pair: Pair) -> bool:
    """Tell whether a name such as "Wang, Y." and a title that others may choose are all."""
    a, b = pair.a, pair.b
    if not rests_on_an_initial(a.authors, b.authors):
        return False
    is_one_list = pair.authors == 1 and (pair.has_one_author or a.more_authors or b.more_authors)
    if is_one_list and a.year == b.year and (not pair.early or _facts(a) == _facts(b)):
        return False
    return not is_distinctive(a.title or "", DISTINCTIVE_WORDS if is_one_list else _UNIQUE_WORDS)


def _may_be_another_team(pair: Pair) -> bool:
    """Tell whether a title such as "Deep learning" is one author's, and again a team's."""
    fewer, more = sorted((pair.a, pair.b), key=lambda record: len(record.authors))
    is_alone = len(fewer.authors) == 1 < len(more.authors) and not fewer.more_authors
    return is_alone and bool(pair.early) and not is_distinctive(fewer.title or "")


def _may_be_a_counterpart(pair: Pair) -> bool:
    """Tell whether what looks like a slip in a title may name another study of one group."""
    a, b = pair.a, pair.b
    if not may_differ_in_subject(a.title or "", b.title or ""):
        return False
    if pair.related_abstracts:
        return _may_be_another_study(pair)
    return pair.place is not Place.SAME_PAGES and not _name_one_issue(a, b)


def _may_be_a_yearly_report(pair: Pair) -> bool:
    """Tell whether two years may be those of two reports, or of two meetings of one workshop."""
    a, b = pair.a, pair.b
    if not (a.year and b.year) or a.year == b.year or pair.from_pdf:
        return False
    if _is_one_edition(pair):
        return False
    if set(pair.levels) == {PublicationLevel.WORKSHOP}:
        return bool(same_venue(a, b))
    return not (venue_of(a) or venue_of(b) or a.arxiv or b.arxiv or a.doi or b.doi)


def _matches_without_authors(pair: Pair) -> bool:
    """Tell whether a shared title is enough, though the authors are missing or do not agree."""
    a, b = pair.a, pair.b
    if pair.place is Place.SAME_PAGES or pair.related_abstracts:
        return True
    if (pair.authors is not None and not pair.from_pdf) or pair.unrelated_abstracts:
        return False
    if min(len(title_words(record.title or "")) for record in (a, b)) >= DISTINCTIVE_WORDS:
        return True
    if pair.authors is not None or pair.titles is not Similarity.EQUAL:
        return False
    return pair.one_volume or (a.year == b.year and venue_of(a) == venue_of(b))


def _despite_title(pair: Pair) -> Verdict | None:
    """Judge two records whose titles differ by more than typos, by their other fields."""
    if (
        pair.from_pdf
        and pair.same_abstract
        and (pair.authors or pair.titles_are(Similarity.SIMILAR))
    ):
        return _verdict(pair, "same")
    if not pair.same_authors or _is_notice_of_other(pair):
        return None
    is_alike = pair.titles_are(Similarity.SIMILAR)
    if why := pair.two_publications:
        is_version = pair.place is Place.DIFFERS and is_alike and pair.same_abstract
        return _verdict(pair, "version", why) if is_version else None
    if pair.place is Place.SAME_PAGES:
        return _on_the_same_pages(pair)
    if not pair.is_timely:
        return None
    a, b = pair.a.title or "", pair.b.title or ""
    is_other_study = differ_in_study_design(a, b)
    is_revised = pair.related_abstracts and is_alike and not is_other_study
    is_contained = pair.titles_are(Similarity.EXTENDED)
    is_one_text = is_contained and pair.same_abstract and pair.one_volume
    if pair.early and (pair.same_abstract or is_revised):
        if _may_be_another_study(pair):
            return _verdict(pair, "doubtful", "perhaps another study")
        return _verdict(pair, "same", _stages(pair))
    if is_one_text:
        # IEEE lists a paper's video beside it, with its abstract and much of its title.
        is_sure = not (_are_listed_apart(pair.a, pair.b) or _may_be_another_study(pair))
        return _verdict(pair, "same" if is_sure else "doubtful")
    is_unopposed = pair.authors == 1 and (pair.abstracts is None or pair.same_abstract)
    is_annotated = is_unopposed and _is_annotated(pair)
    is_opposed = is_annotated and (_are_two_entries(pair) or _may_be_a_counterpart(pair))
    if is_annotated and not (is_opposed or _doubt_about_title(pair)):
        return _verdict(pair, "same")
    is_draft = pair.early and (is_contained or pair.related_abstracts)
    if is_draft or pair.same_abstract or (is_alike and is_unopposed):
        return _verdict(pair, "doubtful")
    return None


def _may_be_another_study(pair: Pair) -> bool:
    """Tell whether like abstracts may be one group's wording for two studies.

    They may if they give other figures, or if one title calls itself a follow-up or has a word
    that only its own abstract has.
    """
    a, b = ((record.title or "", record.abstract or "") for record in (pair.a, pair.b))
    if pair.abstracts == 1:
        return False
    if differ_in_follow_up(a[0], b[0]):
        return True
    if not pair.titles_are(Similarity.NEAR) and annotation_between(a[0], b[0]):
        return False
    is_narrower = has_own_subject(*a, *b) or has_own_subject(*b, *a)
    return differ_in_figures(a[1], b[1]) or (is_narrower and pair.titles_are(Similarity.SIMILAR))


def _is_annotated(pair: Pair) -> bool:
    """Tell whether the titles differ only by what a source adds or loses, and not in subject.

    An end of a PDF's title is easily missed on its page.
    """
    a, b = pair.a.title or "", pair.b.title or ""
    if not (pair.one_volume or pair.from_pdf) or differ_in_follow_up(a, b):
        return False
    if pair.from_pdf and pair.titles is Similarity.SHORTENED and differ_at_an_end(a, b):
        return not differ_in_study_design(a, b)
    found = annotation_between(a, b)
    if found is Annotation.LABEL:
        return _are_from_two_databases(pair.a, pair.b)
    return found is Annotation.ASIDE


def _on_the_same_pages(pair: Pair) -> Verdict | None:
    """Judge two records that have different titles but the same pages.

    One title is a translation or is garbled, unless the pages are wrong.
    """
    if pair.titles_are(Similarity.EXTENDED):
        is_opposed = pair.unrelated_abstracts or _may_share_a_page(pair)
        return _verdict(pair, "doubtful" if is_opposed else "same")
    if pair.unrelated_abstracts:
        return None
    a, b = pair.a, pair.b
    has_own_pages = _has_own_pages(pair)
    if pair.titles is Similarity.SIMILAR:
        is_one_text = pair.same_abstract and not _is_from_one_template(pair)
        is_sure = has_own_pages or is_one_text or is_notice(a.title or "")
        return _verdict(pair, "same" if is_sure else "doubtful")
    if not has_own_pages:
        return None
    is_one_team = pair.authors == 1 and len(a.authors) == len(b.authors)
    is_one_range = page_range(a.pages) == page_range(b.pages)
    # Many journals number each issue's pages afresh.
    is_translated = may_be_translated(a.title or "", b.title or "")
    is_one_item = _name_one_issue(a, b) or is_translated or pair.related_abstracts
    is_sure = is_one_team and is_one_range and pair.one_volume and is_one_item
    return _verdict(pair, "same" if is_sure else "doubtful")


def _may_share_a_page(pair: Pair) -> bool:
    """Tell whether a page may hold both: two of a group's abstracts, or a letter and its answer."""
    a, b = pair.a.title or "", pair.b.title or ""
    if _has_own_pages(pair) or pair.abstracts == 1:
        return False
    if differ_in_response(a, b) or _may_be_another_study(pair):
        return True
    return not (pair.same_abstract or differ_at_an_end(a, b) or annotation_between(a, b))


def _name_one_issue(a: Record, b: Record) -> bool:
    is_one_number = bool(numbers(a.issue) & numbers(b.issue))
    return is_one_number and _names_a_supplement(a) == _names_a_supplement(b)


def _has_own_pages(pair: Pair) -> bool:
    """Tell whether both cite one article's pages. Many venues start every article on page 1."""
    a, b = pair.a, pair.b
    is_long = max(page_span(a.pages), page_span(b.pages)) >= _OWN_PAGES
    is_first = 1 in (page_range(a.pages)[0], page_range(b.pages)[0])
    return pair.place is Place.SAME_PAGES and is_long and not is_first


def _is_notice_of_other(pair: Pair) -> bool:
    return is_notice(pair.a.title or "") != is_notice(pair.b.title or "")


def _are_two_entries(pair: Pair) -> bool:
    """Tell whether one database lists both, and they hold too little to show that it erred.

    Such are a paper and its demonstration, or one title in two issues of a journal.
    """
    a, b = pair.a, pair.b
    has_more = not (is_bare(a) and is_bare(b)) or pair.shared_id
    if has_more or pair.early or not pair.one_volume or not _are_listed_apart(a, b):
        return False
    if letters(a.title or "") != letters(b.title or "") or len(a.authors) != len(b.authors):
        return True
    subject = [word for word in title_words(a.title or "") if word not in SMALL]
    is_column = len(a.authors) <= 1 and len(subject) < DISTINCTIVE_WORDS and not is_collection(a)
    may_be_reprinted = _is_in_periodical(a) and not _ROW_NUMBER.fullmatch(a.id or "")
    return is_column or pair.authors not in (None, 1) or may_be_reprinted


def _are_listed_apart(a: Record, b: Record) -> bool:
    """Tell whether one database gave the two records different ids."""
    if not a.id or not b.id or a.id == b.id or a.citation_key or b.citation_key:
        return False
    is_serial = a.id.isdigit() and b.id.isdigit() and len(a.id) == len(b.id) > 4
    return is_serial or a.id[:_ID_PREFIX] == b.id[:_ID_PREFIX]


def _are_from_two_databases(a: Record, b: Record) -> bool:
    """Tell whether the records have ids of two kinds, one a number and the other not."""
    if not a.id or not b.id or a.citation_key or b.citation_key:
        return False
    return a.id.isdigit() != b.id.isdigit()


def _facts(record: Record) -> tuple[object, ...]:
    names = [letters(str(name)) for name in record.authors]
    return names, letters(record.abstract or ""), record.year, venue_of(record), record.pages
