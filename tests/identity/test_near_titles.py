"""Records that differ in a word or a date, and have no identifier or pages in common."""

import pytest

from catalog.identity.comparing import compare

TITLE = "Tidal sorting of pebbles on shingle beaches"
TEAM = "Mara Quillon; Odo Tarvick"
IN_JOURNAL = {"venue": "Journal of Coastal Stones", "type": "article-journal"}
PAGED = {**IN_JOURNAL, "volume": "7", "issue": "2", "pages": "112-119"}


def relation(a, b):
    verdict = compare(a, b)
    assert verdict == compare(b, a)
    return verdict and verdict.relation


@pytest.fixture
def in_two_databases(record):
    def judged(first, second, **facts):
        facts = facts or IN_JOURNAL
        return relation(
            record(first, TEAM, id="20123456", **facts), record(second, TEAM, id="WOS:1", **facts)
        )

    return judged


@pytest.mark.parametrize(
    "title",
    [
        "Tidal sorting of young pebbles on shingle beaches",
        "Tidal sorting of pebbles on shingle beaches in Ghana",
        f"Nocturnal {TITLE}",
        "Tidal sorting systems of pebbles on shingle beaches",
        f"{TITLE} Response",
        f"{TITLE} (UK)",
        f"PROTOCOL: {TITLE}",
        f"{TITLE}: a ten-year follow-up study of the same cohort",
        f"{TITLE}: a critical assessment of coastal standardization",
        f"{TITLE}: introduction of groynes in Ghana",
        f"{TITLE}: a follow-up paper",
        f"{TITLE}: a protocol paper",
        f"{TITLE}: report of two cases",
    ],
)
def test_words_that_may_matter_are_ignored_only_on_hard_evidence(in_two_databases, title):
    assert in_two_databases(TITLE, title) == "doubtful"
    assert in_two_databases(TITLE, title, venue="ICML") == "doubtful"
    assert in_two_databases(TITLE, title, **PAGED) == "same"
    assert in_two_databases(TITLE, title, doi="10.1234/a") == "same"


@pytest.mark.parametrize("word", ["Reply", "REPLY", "In Reply", "Rejoinder", "Authors' reply."])
def test_a_reply_needs_no_punctuation_to_be_another_paper(record, word):
    paper = record(TITLE, doi="10.1234/a", **PAGED)
    reply = record(f"{TITLE} {word}", **IN_JOURNAL)
    assert relation(paper, reply) is None
    assert relation(reply, record(f"{TITLE} - {word}", **IN_JOURNAL)) == "same"


def test_a_title_may_end_in_reply_as_its_subject(in_two_databases):
    title = "Teaching parrots to reply"
    assert in_two_databases(title, f"{title}: a field study", doi="10.1234/a") == "same"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (TITLE, f"Panel on {TITLE}", "same"),
        (f"{TITLE} - Book Review", f"Review of {TITLE} by Ines Brell", "same"),
        (f"{TITLE} - Book Review", f"{TITLE}: theory and practice", "same"),
        (f"{TITLE} - Book Review", f"{TITLE} of Wales by Ines Brell", "doubtful"),
        (f"{TITLE}: a tutorial", f"{TITLE}: a panel", "doubtful"),
        (f"PebNet: {TITLE}", f"RockNet: {TITLE}", "doubtful"),
        ("The fourth sorting of pebbles", "The foruth sorting of pebbles", "same"),
    ],
)
def test_labels_and_names_must_not_contradict_each_other(in_two_databases, first, second, expected):
    assert in_two_databases(first, second) == expected


def test_equal_pages_do_not_outweigh_unrelated_abstracts(record, abstract, other_abstract):
    other = record(f"{TITLE} in winter", abstract=other_abstract, **PAGED)
    assert relation(record(TITLE, abstract=abstract, **PAGED), other) == "doubtful"


@pytest.mark.parametrize("first", [{"venue": "medRxiv", "year": 2018}, IN_JOURNAL])
@pytest.mark.parametrize(
    ("title", "old", "new", "expected"),
    [
        (f"{TITLE}: a follow-up study", "two winters", "nine winters", "doubtful"),
        (TITLE.replace("pebbles", "young pebbles"), "the pebbles", "the young pebbles", "doubtful"),
        (TITLE.replace("pebbles", "cobbles"), "the pebbles", "the cobbles", "doubtful"),
        (f"{TITLE} by storms", "two winters", "nine winters", "same"),
        (f"PebNet: {TITLE}", "A model", "PebNet, a model", "same"),
    ],
)
def test_a_reused_abstract_does_not_join_two_studies(
    record, abstract, first, title, old, new, expected
):
    later = record(title, abstract=abstract.replace(old, new), **IN_JOURNAL)
    assert relation(record(TITLE, abstract=abstract, **first), later) == expected


def test_a_pdf_may_lose_an_end_of_its_title_but_no_word_inside(record):
    pdf = record(TITLE, file="a.pdf")
    assert relation(pdf, record(f"{TITLE}: a field study", **PAGED)) == "same"
    assert relation(pdf, record(f"{TITLE}: ten years later", **PAGED)) == "doubtful"
    assert relation(pdf, record(TITLE.replace("of", "of young"), **PAGED)) == "doubtful"


@pytest.mark.parametrize(
    "title", ["Notes from the editor", "What is new in coastal stone research"]
)
@pytest.mark.parametrize("date", ["2021-06-15", "2021-01-22", "2022"])
def test_two_dates_of_one_authors_column_are_not_joined(record, title, date):
    first = record(title, date="2021-01-15", **IN_JOURNAL)
    assert relation(first, record(title, date=date, year=int(date[:4]), **IN_JOURNAL)) != "same"
    assert relation(first, record(title, date="2021-01", **IN_JOURNAL)) == "same"


def test_an_article_may_be_dated_online_and_in_print(record):
    online = {**IN_JOURNAL, "year": 2020}
    assert relation(record(by=TEAM, **online), record(by=TEAM, **PAGED)) == "doubtful"
    assert relation(record(by=TEAM, volume="0", **online), record(by=TEAM, **PAGED)) == "same"
    assert relation(record(**online), record(**PAGED)) == "doubtful"
    assert relation(record(**PAGED | online), record(**PAGED)) == "same"
    assert relation(record(doi="10.1234/a", **online), record(doi="10.1234/a", **PAGED)) == "same"


def test_a_meeting_has_no_issues_for_a_title_to_recur_in(record):
    def judged(title, **facts):
        return relation(record(title, **facts), record(title, "M. J. Quillon", **facts))

    assert judged("Keynote Address", venue="ICML") == "same"
    assert judged("Keynote Address", **IN_JOURNAL) == "doubtful"
    assert judged("Withdrawn", venue="ICLR", decision="withdrawn") == "doubtful"


def test_a_nickname_is_the_same_person(record):
    assert relation(record(by="Bob Quillon"), record(by="Robert H. Quillon")) == "same"
    assert relation(record(by="Bob Quillon"), record(by="William Quillon")) == "doubtful"


COUNTERPARTS = [
    ("Dietary nitrate and the growth of pond snails", "nitrate", "nitrite"),
    ("Sorting of pebbles on the beaches of Iceland", "Iceland", "Ireland"),
    ("Drift of pebbles from beaches to dunes", "from beaches to", "to beaches from"),
    ("Groynes and sea walls against the drift of pebbles", "and", "or"),
    ("Aggression by gulls on shingle beaches", "by", "toward"),
    ("Hepatitis A among the gulls of shingle beaches", " A ", " "),
    ("Drift of pebbles of <65 grams on beaches", "<", "≥"),
    ("Imaging of wet pebbles at 1.5 T", "1.5", "15"),
    (f"{TITLE} [Kenya]", "Kenya", "Uganda"),
    (f"{TITLE} [2019]", "2019", "2020"),
    (f"{TITLE} [Data set]", " [Data set]", ""),
]


@pytest.mark.parametrize(("title", "old", "new"), COUNTERPARTS)
def test_a_slip_that_changes_the_sense_needs_hard_evidence(in_two_databases, title, old, new):
    other = title.replace(old, new)
    assert in_two_databases(title, other) == "doubtful"
    assert in_two_databases(title, other, venue="arXiv") == "doubtful"
    assert in_two_databases(title, other, **PAGED) == "same"
    assert in_two_databases(title, other, doi="10.1234/a") == "same"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("An experiment with pebbles on beaches", "An emperiment with pebbles on beaches"),
        ("Characterising the pebbles of beaches", "Characterizing the pebbles of beaches"),
        ("Sorting 10,000 pebbles on a beach", "Sorting 10000 pebbles on a beach"),
        ("Building A Wall of Beach Pebbles", "Building Wall of Beach Pebbles"),
        (TITLE, f"{TITLE}. [Review] [45 refs] [Dutch]"),
        (f"{TITLE} [Kenya]", f"{TITLE}: Kenya"),
    ],
)
def test_a_slip_that_changes_no_sense_is_ignored(in_two_databases, first, second):
    assert in_two_databases(first, second) == "same"


@pytest.mark.parametrize(
    "title",
    [
        f"{TITLE} Response",
        f"{TITLE}: the authors respond",
        f"{TITLE} - Comment",
        TITLE.replace("of", "of young"),
    ],
)
def test_one_page_may_hold_two_items_with_near_titles(in_two_databases, title):
    assert in_two_databases(TITLE, title, **PAGED | {"pages": "112"}) == "doubtful"


@pytest.mark.parametrize(
    "start",
    [
        "Expression of Concern:",
        "Faculty Opinions recommendation of",
        "Data from:",
        "Replication Data for:",
        "Decision letter:",
        "Additional file 1 of",
    ],
)
def test_an_item_about_a_paper_is_not_the_paper(record, abstract, start):
    paper = record(TITLE, abstract=abstract, **IN_JOURNAL)
    assert relation(paper, record(f"{start} {TITLE}", abstract=abstract, **IN_JOURNAL)) is None


@pytest.mark.parametrize("title", [TITLE.replace("of", "of young"), "How long groynes last"])
def test_a_retitled_preprint_must_report_the_same_figures(record, abstract, title):
    def judged(count):
        preprint = record(TITLE, abstract=f"We lost 412. {abstract}", venue="medRxiv", year=2019)
        return relation(preprint, record(title, abstract=f"We lost {count}. {abstract}", **PAGED))

    assert (judged(412), judged(97)) == ("same", "doubtful")


@pytest.mark.parametrize(
    ("title", "facts"),
    [
        ("Notes from the shore", {}),
        (TITLE, {"by": "World Pebble Organization"}),
        (TITLE, {"by": TEAM, "type": "report"}),
        (TITLE, {"by": TEAM, "venue": "Workshop on Pebbles"}),
    ],
)
def test_a_title_may_recur_each_year_outside_journals(record, title, facts):
    assert relation(record(title, **facts), record(title, year=2022, **facts)) == "doubtful"
    assert relation(record(title, **facts), record(title, **facts)) == "same"


def test_a_journals_review_is_not_the_book_whose_author_it_lists(record):
    review = record(by=TEAM, venue="Journal of Coastal Stones")
    assert relation(record(type="book"), review) == "version"


@pytest.mark.parametrize(
    "names",
    ["Xiaoming/Xiaoli", "Xiao-Ming/Xiao-Li", "Li/Lin", "Daniel/David", "Hiroshi/Hiroaki"],
)
def test_given_names_that_only_begin_alike_are_two_people(record, names):
    first, second = (record(by=f"{given} Wang") for given in names.split("/"))
    assert relation(first, second) == "doubtful"


@pytest.mark.parametrize(
    "names",
    [
        "Xiaoming/Xiao-Ming",
        "Xiaoming/Xiao M.",
        "Xiaoming/X. M.",
        "Xiaoming/Xiao",
        "Mike/Michael",
        "Dave/David",
        "Kathy/Katherine",
        "Aleksandr/Alexander",
        "Mohamed/Mohammad",
    ],
)
def test_forms_of_one_given_name_are_one_person(record, names):
    first, second = (record(by=f"{given} Wang") for given in names.split("/"))
    assert relation(first, second) == "same"
