"""Where one part of a Markdown entry ends and its neighbour begins."""

import pytest

from catalog.identity.identifiers import identify

TITLE = "Tidal Sorting of Pebbles"
OWN, OTHER = "https://arxiv.org/abs/2101.00001", "https://arxiv.org/abs/2001.00002"
HEADER = "| Title | Authors | Venue | Year |\n|---|---|---|---|\n"


@pytest.mark.parametrize("end", ["Nature 2002", "Nature. 2002"])
def test_the_last_initial_ends_the_authors(parse, end):
    parsed = parse(f"- The origin of ponds. Loon G, Reed AM, Ni L. {end}. [pdf]({OWN})")
    assert (parsed.authors, parsed.only.venue) == (["G. Loon", "A. M. Reed", "L. Ni"], "Nature")


@pytest.mark.parametrize(
    ("entry", "warnings"),
    [
        (f"[{TITLE}]({OWN}); follow-up: [Tidal Sorting of Mud]({OTHER}) (ICML 2021)", 1),
        (f"[{TITLE}]({OWN}) and [Tidal Sorting of Mud]({OTHER}) (ICML 2021)", 1),
        (f"**{TITLE}** [paper]({OWN}); **Tidal Sorting of Mud** (ICML 2021) [paper]({OTHER})", 1),
        (f"[{TITLE}]({OWN}) (extends [PebNet]({OTHER}), ICML 2020)", 0),
        (f"**{TITLE}**\n  Builds on [PebNet]({OTHER}).\n  [[Paper]({OWN})]", 0),
    ],
)
def test_another_paper_gives_an_entry_nothing(parse, entry, warnings):
    parsed = parse(f"- {entry}")
    record = identify(parsed.only)
    assert (record.title, record.arxiv, record.venue) == (TITLE, "2101.00001", None)
    assert len(parsed.told) == warnings


def test_two_unexplained_arxiv_links_are_reported(parse):
    assert "several arXiv" in parse(f"- **{TITLE}** [paper]({OWN}) [paper]({OTHER})").told[0]


@pytest.mark.parametrize(
    ("heading", "venue"),
    [
        ("To cite in my ICML 2025 paper", None),
        ("Related work for our ICML 2025 submission", None),
        ("My ICML 2025 papers", "ICML"),
    ],
)
def test_the_venue_that_a_lister_writes_for_is_not_the_papers(parse, heading, venue):
    assert parse(f"## {heading}\n- [{TITLE}]({OWN})").only.venue == venue


def test_a_short_citation_before_a_title(parse):
    parsed = parse(f"- Angrist & Krueger (QJE 1991): Do Tides Sort Pebbles? [pdf]({OWN})")
    record = parsed.only
    assert (record.title, record.venue, record.year) == ("Do Tides Sort Pebbles?", "QJE", 1991)
    assert parsed.authors == ["Angrist", "Krueger"]


def test_family_names_before_a_venue(parse):
    parsed = parse(f"- [{TITLE}]({OWN}) — Huang, Liu, van der Maaten & Weinberger, CVPR 2017")
    assert parsed.authors == ["Huang", "Liu", "van der Maaten", "Weinberger"]
    assert parsed.only.venue == "CVPR"


@pytest.mark.parametrize(
    ("text", "title", "warnings"),
    [
        (f"**TSP** - {TITLE}", TITLE, 0),
        (f"**PebNet** - {TITLE}", f"PebNet: {TITLE}", 0),
        ("**PebNet** - Sorting pebbles with the tide", "PebNet", 1),
        ("**Segment Anything** - Ada Loon, Bo Reed", "Segment Anything", 0),
    ],
)
def test_a_short_name_before_a_title(parse, text, title, warnings):
    parsed = parse(f"- {text} (ICLR 2021) [[Paper]({OWN})]")
    assert (parsed.only.title, parsed.only.venue, len(parsed.told)) == (title, "ICLR", warnings)


def test_ditto_marks_and_bars_in_a_table(parse):
    parsed = parse(
        f"{HEADER}| [Bounds on I(X;Y|Z) for Ponds]({OWN}) | Ada Loon, Bo Reed | ICML | 2020 |\n"
        f'| [{TITLE}]({OTHER}) | same as above | " | 2021 |\n'
    )
    assert (parsed.titles, parsed.told) == (["Bounds on I(X;Y|Z) for Ponds", TITLE], [])
    assert [(len(each.authors), each.venue) for each in parsed.records] == [(2, "ICML")] * 2


def test_a_row_with_too_many_cells_is_reported(parse):
    rows = f"| [{TITLE}]({OWN}) | Ada Loon | Bo Reed | ICML | 2020 |\n"
    assert "more cells than the header" in parse(HEADER + rows).told[0]
