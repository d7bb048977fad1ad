import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.identity.blocking import match_keys, reference_keys
from catalog.identity.comparing import compare
from catalog.model import Reference

TITLE = "Tidal Sorting of Pebbles on Shingle Beaches"
IN_JOURNAL = {"venue": "Journal of Coastal Stones", "type": "article-journal"}
PAGED = {**IN_JOURNAL, "volume": "7", "pages": "112-119"}


def relation(a, b):
    """The verdict, which must not depend on order and which blocking must have allowed."""
    verdict = compare(a, b)
    assert verdict == compare(b, a)
    if verdict and verdict.relation == "same":
        assert set(match_keys(a)) & set(match_keys(b))
    return verdict and verdict.relation


@pytest.mark.parametrize(
    "title",
    [
        "TIDAL SORTING OF PEBBLES ON SHINGLE BEACHES.",
        "Tidal-sorting of pebbles on shingle beaches. [Review] [45 refs]",
        "[From Oral 2A] Tidal Sorting of Pebbles on Shingle Beaches",
        "The tidal sorting of pebles on shingle beaches",
        "PebNet: Tidal Sorting of Pebbles on Shingle Beaches",
        f"{TITLE} (TSP)",
        f"{TITLE} (TSP 2021)",
        "Tidal Sorting of of Pebbles on Shingle Shingle Beaches",
        f"{TITLE}.[Erratum appears in J Coast Stones. 2022;8:3]",
    ],
)
def test_a_title_as_databases_change_it_is_the_same_paper(record, title):
    assert relation(record(venue="ICML"), record(title, venue="ICML")) == "same"


@pytest.mark.parametrize(
    "by", ["Quillon, M. and Müller, O.", "Odo Mueller; Mara Quillon", "Quillon Mara", None]
)
def test_authors_may_be_abbreviated_reordered_or_missing(record, by):
    assert relation(record(by="Mara Quillon; Odo Müller"), record(by=by)) == "same"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (f"{TITLE}: Part I", f"{TITLE}: Part II"),
        (f"{TITLE} [Part A]", f"{TITLE} [Part B]"),
        (TITLE, f"{TITLE} II"),
        (TITLE, f"{TITLE} Revisited"),
        (TITLE, f"Erratum: {TITLE}"),
        (TITLE, f"Correction to: {TITLE}"),
        (TITLE, f"{TITLE} - Reply"),
        (TITLE, f"Comment on “{TITLE}”"),
        ("PebbleNet: Sorting Stones by Sight", "PebbleNet++: Sorting Stones by Sight"),
        ("Sorting Pebbles in 2D by Sight", "Sorting Pebbles in 3D by Sight"),
        ("Microscopic Wear of Beach Pebbles", "Macroscopic Wear of Beach Pebbles"),
        ("Supervised Sorting of Beach Pebbles", "Unsupervised Sorting of Beach Pebbles"),
        ("Grit in the Diet of Mice", "Grit in the Diet of Rats"),
        ("Learning Text to Image Mappings", "Learning Image to Text Mappings"),
    ],
)
def test_parts_sequels_and_notices_stay_apart(record, first, second):
    assert relation(record(first, **IN_JOURNAL), record(second, **IN_JOURNAL)) != "same"


@pytest.mark.parametrize(
    "early",
    [
        {"venue": "ICLR", "year": 2020, "decision": "rejected"},
        {"venue": "ICLR", "year": 2021, "decision": "withdrawn"},
        {"venue": "CVPR Workshops", "year": 2020, "doi": "10.1234/workshop"},
        {"venue": "arXiv", "year": 2018, "doi": "10.48550/arXiv.1801.00001"},
        {"arxiv": "1801.00001", "year": 2018},
    ],
)
def test_an_early_version_joins_its_publication(record, early):
    assert relation(record(**early), record(venue="ICML", doi="10.1234/peb")) == "same"


def test_a_retitled_submission_joins_by_its_abstract(record, abstract):
    rejected = record("Where Stones Go", venue="ICLR", decision="rejected", abstract=abstract)
    verdict = compare(rejected, record(venue="ICML", abstract=abstract))
    assert relation(rejected, record(venue="ICML", abstract=abstract)) == "same"
    assert verdict.reason == (
        "different titles, same authors, abstract and year; one is an unpublished submission"
    )


def test_a_submission_years_after_a_publication_is_only_doubtful(record):
    late = record(venue="ICLR", decision="rejected", year=2025)
    assert relation(record(venue="ICML"), late) == "doubtful"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"venue": "ICRA"}, {"venue": "IROS"}),
        ({"venue": "ICRA"}, {"venue": "ICRA", "year": 2022}),
        ({"venue": "Symposium on Stones"}, IN_JOURNAL),
        ({"venue": "ICML", "arxiv": "2101.00001"}, {"venue": "JMLR", "arxiv": "2101.00001"}),
        ({"doi": "10.1234/a"}, {"doi": "10.1234/b"}),
        ({"type": "book", "edition": "1"}, {"type": "book", "edition": "Third", "year": 2022}),
        ({"type": "thesis"}, IN_JOURNAL),
    ],
)
def test_two_archival_publications_are_versions(record, first, second):
    assert relation(record(**first), record(**second)) == "version"


@pytest.mark.parametrize(
    "other",
    [
        {"venue": "J Coast Stones"},
        {"venue": "JCS"},
        {**IN_JOURNAL, "year": 2020, "volume": "7"},
        {**PAGED, "pages": "112-9"},
        {**PAGED, "pages": "Suppl-19"},
        {**PAGED, "pages": "111-119"},
        {"year": None},
    ],
)
def test_a_citation_may_be_abbreviated_or_garbled(record, other):
    assert relation(record(**PAGED), record(**other)) == "same"


def test_other_pages_of_one_volume_are_for_a_person_to_judge(record):
    assert relation(record(**PAGED), record(**PAGED | {"pages": "1875"})) == "doubtful"


def test_one_title_by_other_people_is_not_joined(record):
    assert relation(record(by="Wei Wang"), record(by="Wen Wang")) == "doubtful"
    assert relation(record(venue="ICML"), record(by="Odo Tarvick", venue="CVPR")) is None


def test_prefaces_join_only_within_one_volume(record):
    def preface(**fields):
        return record("Preface", type="chapter", **{"container": "Stones, Volume 1"} | fields)

    assert relation(preface(), preface(by="M. Quillon")) == "same"
    assert relation(preface(), preface(container="Stones, Volume 2")) != "same"
    assert relation(preface(volume="1"), preface(volume="2")) is None
    assert relation(preface(), preface(year=2022)) is None


def test_two_entries_of_one_database_need_more_than_a_title(record):
    first, second = (record("Trade Winds", id=f"journals/jcs/Q21{x}", **IN_JOURNAL) for x in "ab")
    assert relation(first, second) == "doubtful"
    assert relation(first, record("Trade winds", id="7", **IN_JOURNAL)) == "same"


def test_one_abstract_under_two_titles_does_not_join_them(record, abstract):
    paper = record(venue="ICML", abstract=abstract)
    assert relation(paper, record("Moss", "Odo Tarvick", venue="ICML", abstract=abstract)) is None
    assert relation(paper, record("Moss", venue="ICML", abstract=abstract)) == "doubtful"


def test_wrong_pages_do_not_join_two_papers_of_one_group(record, abstract, other_abstract):
    moss = record("Moss Growth on Slate Roofs", abstract=other_abstract, **PAGED)
    assert relation(record(abstract=abstract, **PAGED), moss) is None


def test_a_translated_title_joins_by_authors_and_pages(record):
    assert relation(record(**PAGED), record("Le tri des galets par la marée", **PAGED)) == "same"


@pytest.mark.parametrize("doi", ["10.1234/supplement", "10.1007/978-3-031-19830-4"])
def test_a_doi_that_a_whole_volume_shares_joins_nothing(record, doi):
    assert relation(record(doi=doi), record("Wire Fences", "Odo Tarvick", doi=doi)) is None


def test_an_identifier_joins_a_retitled_or_untitled_record(record, abstract):
    paper = record(f"PebNet: {TITLE}", arxiv="2101.00001", venue="ICML", abstract=abstract)
    retitled = record("Where Stones Go", arxiv="2101.00001v1", abstract=abstract)
    assert compare(paper, retitled).reason == "same arXiv id"
    assert relation(paper, record("PebNet: Where Stones Go", arxiv="2101.00001")) == "same"
    assert relation(paper, record(None, None, arxiv="2101.00001")) == "same"


def test_an_untitled_abstract_joins_nearly_the_same_abstract(record, abstract, other_abstract):
    pasted = abstract.replace("Waves sort", "Breakers grade") + " Our code is public."
    assert relation(record(abstract=abstract), record(None, None, abstract=pasted)) == "same"
    assert relation(record(abstract=other_abstract), record(None, None, abstract=pasted)) is None


def test_an_abstract_cut_off_early_neither_joins_nor_separates(record, abstract):
    long = " ".join([abstract, *(f"Stone {n} moved." for n in range(200))])
    assert relation(record(abstract=long), record(by=None, abstract=abstract[:70])) == "same"
    assert relation(record(abstract=long), record(None, None, abstract=abstract[:70])) is None


def test_a_video_listed_beside_its_paper_is_only_doubtful(record, abstract):
    fields = {"venue": "ICRA", "abstract": abstract}
    video = record(f"{TITLE} - Video contribution", id="5650001", **fields)
    assert relation(record(id="5650917", **fields), video) == "doubtful"


def test_a_pdf_joins_its_entry_though_a_field_was_misread(record, abstract):
    entry = record(abstract=abstract, **PAGED)
    pdf = {"file": "a.pdf", "year": None}
    assert relation(entry, record(by="Dorset University", **pdf)) == "same"
    assert relation(entry, record("Workshop on Stones", abstract=abstract, **pdf)) == "same"


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Owls", "by": None, "year": None},
        {"title": "Preface", "by": None, "year": None},
        {"title": "Editorial", **IN_JOURNAL},
        {"title": "潮汐分选", "by": None},
        {"title": "???"},
        {"title": None, "pages": "3-9"},
        {"title": None, "by": None, "abstract": "Too short to tell."},
    ],
)
def test_a_sparse_record_is_the_same_as_its_export(record, fields):
    assert relation(record(id="1", **fields), record(id="k", citation_key="k", **fields)) == "same"


def test_a_reference_finds_its_work_by_identifier_or_distinctive_title(record):
    keys = set(match_keys(record(doi="10.1234/peb")))
    for cited in (Reference(title=TITLE.lower()), Reference(doi="https://doi.org/10.1234/PEB")):
        assert len(keys & set(reference_keys(cited))) == 1
    assert reference_keys(Reference(title="Deep Learning")) == []


def test_keys_are_the_same_in_every_process(record):
    assert match_keys(record(None, None, doi="10.1234/peb"))[0] == 52439224755228


TEXTS = st.none() | st.lists(
    st.sampled_from(["Part", "II", "of", "stones", "stone", "[a]", "(demo)", "β", ":", "++", "7"]),
    max_size=6,
).map(" ".join)
FIELDS = st.fixed_dictionaries(
    {
        "title": TEXTS,
        "by": st.sampled_from([None, "M. Quillon", "Anonymous", "Mara Quillon; Odo Tarvick"]),
        "year": st.sampled_from([None, 2020, 2021]),
        "venue": st.sampled_from([None, "ICML", "arXiv", "J Stones", "?"]),
        "pages": st.sampled_from([None, "1-9", "9", "-", "xi", "e4"]),
        "volume": st.sampled_from([None, "1", "2"]),
        "doi": st.sampled_from([None, None, "10.1234/a"]),
    }
)


@given(st.lists(FIELDS, min_size=6, max_size=6))
def test_any_verdict_is_symmetric_and_explains_itself(record, fields):
    records = [record(**each) for each in fields]
    for a in records:
        for b in records:
            verdict = compare(a, b)
            assert verdict == compare(b, a)
            assert verdict is None or (verdict.reason and 0 <= verdict.score <= 1)
        assert compare(a, a).relation == "same"


@pytest.mark.parametrize(
    "design", ["a systematic review", "a protocol", "a meta-analysis", "A Survey", "a pilot study"]
)
def test_a_study_is_not_its_review_or_its_protocol(record, abstract, design):
    titles = TITLE, f"{TITLE}: {design}"
    assert relation(*(record(title, **IN_JOURNAL) for title in titles)) == "doubtful"
    draft = " ".join([*abstract.split()[:40], *(f"will{n}" for n in range(20))])
    planned = record(titles[1], venue="medRxiv", abstract=draft)
    assert relation(planned, record(abstract=abstract, **IN_JOURNAL)) == "doubtful"


@pytest.mark.parametrize("facts", [PAGED, {"doi": "10.1234/a"}])
def test_pages_or_a_doi_show_that_a_database_dropped_the_kind_of_study(record, facts):
    assert relation(record(**facts), record(f"{TITLE}: a systematic review", **facts)) == "same"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("CD4+", "CD4-"),
        ("CD4⁺", "CD4\N{MINUS SIGN}"),
        ("CD4(+)", "CD4(-)"),
        ("CD4+CD8+", "CD4-CD8+"),
        ("CD4+CD25+", "CD4+CD25-"),
        ("Apoe+/-", "Apoe-/-"),
        ("(+)-Catechin", "(-)-Catechin"),
    ],
)
def test_titles_that_differ_in_a_sign_are_two_papers(record, first, second):
    one, other = (record(f"Counts of {x} Cells in Herons", **IN_JOURNAL) for x in (first, second))
    assert relation(one, other) is None


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("CD4+ T Cells", "CD4 T Cells"),
        ("CD4+ T Cells", "CD4(+) T-Cells"),
        ("Apoe(-)/(-) Cells", "Apoe-/- Cells"),
        ("Na+/K+-ATPase", "Na-K-ATPase"),
        ("the Fourth Molt", "the 4th Molt"),
        ("GlOSS", "GIOSS"),
    ],
)
def test_a_sign_a_numeral_or_a_letter_may_be_printed_in_two_ways(record, first, second):
    one, other = (record(f"Counts of {x} in Herons", **IN_JOURNAL) for x in (first, second))
    assert relation(one, other) == "same"


def test_an_arxiv_id_under_a_similar_title_needs_more_to_join(record, abstract, other_abstract):
    def verdict(title, first=None, second=None):
        paper = record(arxiv="2101.00001", abstract=first)
        return relation(paper, record(title, arxiv="2101.00001", abstract=second))

    similar = "Tidal Sorting of Driftwood on Shingle Beaches"
    assert verdict(similar) == verdict(similar, abstract, other_abstract) == "doubtful"
    assert verdict("Tidal Sorting", abstract, other_abstract) == "doubtful"
    assert verdict(similar, abstract, abstract) == verdict("Tidal Sorting") == "same"


@pytest.mark.parametrize("title", [TITLE, f"Stones at sea: {TITLE}"])
@pytest.mark.parametrize(
    "form", ["{}: a follow-up", "{}: dataset", "{} - a decade on", "{} (reprise)", "Dataset: {}"]
)
def test_a_subtitle_is_ignored_only_on_evidence(record, abstract, title, form):
    def judged(**facts):
        return relation(record(title, **facts), record(form.format(title), **facts))

    assert judged(**IN_JOURNAL) == "doubtful"
    assert judged(**PAGED) == judged(doi="10.1234/a") == "same"
    assert judged(abstract=abstract, **IN_JOURNAL) == "same"


def test_a_label_that_one_of_two_databases_adds_is_no_subtitle(record):
    def judged(subtitle, other_id):
        longer = record(f"{TITLE}: {subtitle}", id=other_id, **IN_JOURNAL)
        return relation(record(id="4711", **IN_JOURNAL), longer)

    assert judged("Book Review", "stones/Quillon21") == "same"
    assert judged("Book Review", "4712") == "doubtful"
    assert judged("ten years later", "stones/Quillon21") == "doubtful"
    assert judged("Guest Editor's Foreword", "stones/Quillon21") == "same"
    assert judged("report of the 3rd Shingle Workshop", "stones/Quillon21") == "same"


def test_a_retraction_is_not_the_paper(record):
    assert relation(record(**IN_JOURNAL), record(f"{TITLE}: retraction", **IN_JOURNAL)) is None


def test_british_and_american_spellings_are_one_title(record):
    titles = "Grey mould colour in ageing fibres", "Gray mold color in aging fibers"
    assert relation(*(record(title, **PAGED) for title in titles)) == "same"


def test_one_preprint_with_a_short_title_is_itself(record):
    preprint = record("Ponds", by="M. Quillon", venue="arXiv")
    assert relation(preprint, preprint) == "same"
