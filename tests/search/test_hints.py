import pytest

from tests.samples import lines


@pytest.fixture
def shore(catalog, write):
    papers = [{"title": f"Herring Migration in Bay {n}x", "year": 2024} for n in range(20)]
    papers += [
        {"title": "Herrnig Prices", "year": 2020},
        {"title": "Earring Fashions", "venue": "ICML", "year": 2025},
        {"title": "Limpet Attention", "venue": "NeurIPS", "year": 2017},
        {"title": "Science of Kelp", "venue": "Science", "year": 2021},
    ]
    catalog.ingest([write("a.jsonl", lines(*papers))], quick=True)
    return catalog


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("hering migraton", "herring migration"),
        ("herrnig migraton", "herring migration"),  # One paper has the first typo too.
        ("aerring fashoins", "earring fashions"),  # The commoner "herring" finds nothing.
        ("ICML 2025", "venue:ICML year:2025"),
        ("earring icml2025", "earring venue:ICML year:2025"),
        ("2021 science", "year:2021 venue:Science"),
        ("NIPS 2017", "venue:NeurIPS year:2017"),
        ("nips2017 limpet", "venue:NeurIPS year:2017 limpet"),
        ("NIPS 2018", None),
        ("ICML 2024", None),
        ('"ICML 2025"', None),
    ],
)
def test_a_query_without_matches_is_offered_one_that_has_some(shore, query, meant):
    assert shore.search(query).hints.spelling == meant


def test_corrected_words_that_no_paper_shares_lead_to_the_closest(shore):
    hints = shore.search("fashoins pirces").hints
    assert hints.spelling is None
    assert "'fashions prices'" in hints.advice[0]
    assert {paper.title for paper in hints.closest} == {"Herrnig Prices", "Earring Fashions"}
