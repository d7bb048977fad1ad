"""Titles that come with a site's name, or with the authors and year before them."""

import pytest

TITLE = "Tidal sorting of pebbles"


@pytest.mark.parametrize(
    ("label", "host", "venue"),
    [
        ("[2101.00001v2] {}", "arxiv.org", None),
        ("{} - arXiv.org", "arxiv.org", None),
        ("{} - PubMed", "pubmed.ncbi.nlm.nih.gov", None),
        ("{} | Nature", "www.nature.com", "Nature"),
        ("{} | IEEE Conference Publication | IEEE Xplore", "ieeexplore.ieee.org", None),
        ("[PDF] {} | Semantic Scholar", "www.semanticscholar.org", None),
        ("{} – Pond Base", "pondbase.org", None),
    ],
)
def test_a_page_title_loses_its_site(parse, label, host, venue):
    text = f"- [{label.format(TITLE)}](https://{host}/1.pdf) ✅ 2024-03-02"
    record = parse(text, format="markdown").only
    assert (record.title, record.venue, record.year) == (TITLE, venue, None)


@pytest.mark.parametrize("title", [f"{TITLE} - Nature or Nurture", f"{TITLE} given P(x | y)"])
def test_a_titles_own_dash_or_bar_stays(parse, title):
    assert parse(f"- [{title}](https://www.nature.com/articles/1)").titles == [title]


@pytest.mark.parametrize(
    ("names", "families"),
    [
        ("Okafor & Tarvick", ["Okafor", "Tarvick"]),
        ("Okafor, Quillon & Tarvick", ["Okafor", "Quillon", "Tarvick"]),
        ("Okafor et al.", ["Okafor"]),
        ("Okafor", ["Okafor"]),
    ],
)
def test_a_heading_may_open_with_authors_and_year(parse, names, families):
    record = parse(
        f"# Notes\n\n## {names} (1994): {TITLE}\n- **Journal:** Marsh Notes\n- **Data:** Mud, 1992"
    ).only
    assert (record.title, record.year, record.venue) == (TITLE, 1994, "Marsh Notes")
    assert [name.family for name in record.authors] == families
    assert record.more_authors == names.endswith("al.")


def test_a_models_name_is_no_author(parse):
    record = parse(
        f"## Pebbler (2021): {TITLE}\n- **Paper:** https://arxiv.org/abs/2101.00001"
    ).only
    assert record.authors == []
