"""Two works under one title, with no identifier, pages or issue to tell them apart."""

import pytest

from catalog.identity.blocking import match_keys
from catalog.identity.comparing import compare
from catalog.model import Link

TITLE = "Tidal sorting of pebbles on shingle beaches"
TEAM = "Mara Quillon; Odo Tarvick"
JOURNAL = {"venue": "Journal of Coastal Stones", "type": "article-journal"}
PREPRINT = {"arxiv": "2101.00001"}
EARLIER = {"year": 2020}


@pytest.fixture
def relation(record):
    def judged(first, second, **both):
        a, b = (record(**{"title": TITLE, "by": TEAM, **both, **own}) for own in (first, second))
        verdict = compare(a, b)
        assert verdict == compare(b, a)
        return verdict and verdict.relation

    return judged


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        (EARLIER, {}, JOURNAL),
        ({"date": "2021-03"}, {"date": "2021-06"}, JOURNAL),
        (EARLIER, {}, {**JOURNAL, "pages": "3-4"}),
        (EARLIER, {}, {}),
        ({**EARLIER, **PREPRINT}, {}, {"type": "report"}),
        ({"date": "2021-03"}, {"date": "2021-09"}, {"type": "report"}),
        ({"publisher": "Pond University"}, {"publisher": "Marsh College"}, {"type": "thesis"}),
        ({"extra": {"version": "1.0"}}, {"extra": {"version": "2.0"}}, {"type": "software"}),
        *[(EARLIER, {}, {"type": kind}) for kind in ("book", "patent", "software", "speech")],
        ({"type": "thesis"}, PREPRINT, {}),
        ({"type": "dataset"}, PREPRINT, {}),
        ({"type": "software"}, {"venue": "ICML"}, {}),
    ],
)
def test_another_issue_edition_or_kind_of_work_waits_for_review(relation, first, second, both):
    assert relation(first, second, **both) == "doubtful"
    assert relation(first, first, **both) == "same"


def test_abstracts_settle_it_only_if_they_are_one_with_the_same_figures(
    relation, abstract, other_abstract
):
    last_year = {**EARLIER, "abstract": f"{abstract} We saw 40 storms."}
    assert relation(last_year, {"abstract": last_year["abstract"]}, **JOURNAL) == "same"
    assert relation(last_year, {"abstract": f"{abstract} We saw 52 storms."}, **JOURNAL) != "same"
    assert relation({"abstract": abstract}, {"abstract": other_abstract}, **JOURNAL) == "doubtful"


@pytest.mark.parametrize(
    ("title", "first", "second", "expected"),
    [
        ("A survey of deep learning", "Wang, Y.; Li, X.", "Wang, Y.; Smith, J.", "doubtful"),
        ("Graph neural networks: a review of methods", "Wang, Y.", "Yan Wang; Bo Reed", "doubtful"),
        ("Deep learning", "Wang, Y.", "Yan Wang", "doubtful"),
        ("Deep learning", "Yan Wang", "Yan Wang", "same"),
        ("Deep learning", "Wang, Y.; Li, X.", "Yan Wang; Xin Li", "same"),
        (f"{TITLE} in winter storms", "Wang, Y.", "Yan Wang; Bo Reed", "same"),
    ],
)
def test_one_initial_does_not_join_a_preprint_under_a_brief_title(
    relation, title, first, second, expected
):
    assert relation({"by": first, **PREPRINT}, {"by": second, **JOURNAL}, title=title) == expected


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Smith, J. A.", "Smith, J. R.", "doubtful"),
        ("Smith, J. A.", "John Alan Smith", "same"),
        ("John Smith Jr.", "John Smith Sr.", "doubtful"),
        ("{American Heart Association}", "{American Diabetes Association}", "doubtful"),
        ("{Ministry of Health of Kenya}", "{Central Bank of Kenya}", "doubtful"),
        ("{The PondNet Team}", "{Pond-Net Team}", "same"),
    ],
)
def test_authors_that_share_only_a_last_word_are_others(relation, first, second, expected):
    assert relation({"by": first}, {"by": second}, **JOURNAL) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The immune response of herons", "The immune system response of herons"),
        ("A* search for tidal routes", "A search for tidal routes"),
        (f"PebNet+: {TITLE}", f"PebNet: {TITLE}"),
        (f"COVID: {TITLE}", TITLE),
        (f"mRNA: {TITLE}", TITLE),
        ("Notes on marsh birds XXVIII", "Notes on marsh birds XXVII"),
        ("Marsh bird survey (a)", "Marsh bird survey"),
        ("Language models for planning", "Language models with planning"),
        ("A typical pebble on a beach", "Atypical pebble on a beach"),
    ],
)
def test_a_word_or_sign_that_may_matter_waits_for_review(relation, first, second):
    assert relation({"title": first}, {"title": second}, **JOURNAL) == "doubtful"
    assert relation({"title": first}, {"title": second}, doi="10.1234/a") == "same"


def test_a_slip_in_both_the_first_word_and_a_name_does_not_hide_a_copy(record):
    first = record(TITLE, "Odo Müller; Mara Quillon")
    second = record(TITLE.replace("Tidal", "Tidla"), "Odo Mueller; Mara Quillon")
    assert set(match_keys(first)) & set(match_keys(second))


@pytest.mark.parametrize("type", ["speech", "post-weblog"])
def test_a_talk_or_a_post_does_not_publish_its_preprint(relation, type):
    assert relation(PREPRINT, {"type": type, "container": "Pond Seminar"}) == "doubtful"


def test_web_pages_are_one_only_on_one_site(relation):
    first = {"links": [Link("other", "https://www.a.example/start")]}
    for url, expected in (("http://a.example/start/", "same"), ("https://b.example/", "doubtful")):
        assert relation(first, {"links": [Link("other", url)]}, type="webpage") == expected


def test_two_versions_of_a_program_in_zotero_wait_for_review(relation):
    one, other = ({"extra": {"versionNumber": number}} for number in ("1.0", "2.0"))
    assert relation(one, other, type="software") == "doubtful"


@pytest.mark.parametrize("doi", [None, "10.1234/suppl.7"])
def test_two_abstracts_from_one_template_on_one_page_stay_apart(relation, doi):
    text = (
        "We assess how the tides sort pebbles on the shingle beaches of {}. A model followed "
        "each stone over a lifetime, and the moves were counted by size. They moved {} metres."
    )
    first, second = (
        {"title": f"{TITLE} in {land}", "abstract": text.format(land, metres)}
        for land, metres in (("Spain", 21), ("Greece", 18))
    )
    assert relation(first, second, **JOURNAL, volume="16", pages="A527", doi=doi) == "doubtful"


@pytest.mark.parametrize("doi", [None, "10.1234/letters.7"])
def test_two_letters_under_one_title_stay_apart(relation, doi):
    both = {**JOURNAL, "volume": "384", "doi": doi}
    assert (
        relation({"pages": "389-390"}, {"pages": "389", "by": "Ines Brell"}, **both) == "doubtful"
    )
    assert relation({"pages": "389-390"}, {"pages": "389"}, **both) == "same"
