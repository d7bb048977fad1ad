"""What publishers and databases export as plain text, and texts that only look like abstracts."""

import pytest

from catalog.errors import NotPaperDataError

ABSTRACT = "We show that herons hunt at dusk. Our results hold in 2019 for twelve ponds."
LONG = " ".join([ABSTRACT] * 20)
IEEE = 'A. Loon and B. Reed, "{}," in IEEE Transactions on Mud, vol. 6, pp. 1-9, April 2020.'
LINK = "(https://www.sciencedirect.com/science/article/pii/S1)"


@pytest.mark.parametrize("abstract", [ABSTRACT, LONG])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_labelled_lines_belong_to_the_reference_above(parse, abstract, gap):
    first = f"{IEEE.format('Herons')}\nAbstract: {abstract}\nkeywords: {{Wading birds;Dusk}},"
    second = f"{IEEE.format('Owls')}\nAbstract: Owls\nhunt too.\nURL: https://example.org/2"
    parsed = parse(gap.join([first, second, IEEE.format("Gulls")]))
    assert (parsed.titles, parsed.told) == (["Herons", "Owls", "Gulls"], [])
    assert [each.abstract for each in parsed.records] == [abstract, "Owls hunt too.", None]
    assert [each.keywords for each in parsed.records] == [["Wading birds", "Dusk"], [], []]
    assert parsed.records[1].links[0].url == "https://example.org/2"


def test_the_abstract_of_an_unreadable_entry_goes_to_no_other(parse):
    text = f"{IEEE.format('Herons')}\n\nAsk Bo about that 1998 one.\nAbstract: {ABSTRACT}"
    parsed = parse(text, format="references")
    assert parsed.only.abstract is None
    assert "no reference was read above it" in parsed.told[-1]


def test_sciencedirect_gives_each_part_a_line(parse):
    article, chapter = parse(
        "Ada Loon, Bo Reed,\nMud, Sand, Clay,\nMarsh Notes,\nVolume 15, Issue 2, Part A,\n2020,\n"
        f"107999,\nISSN 0038-0717,\nhttps://doi.org/10.1016/j.mud.1.\n{LINK}\n"
        f"Abstract: Background\n{LONG}\nKeywords: Mud; Sand\n\n"
        "Cy Dunn,\nOwls,\nEditor(s): Bo Reed,\nShore Birds,\nPond Press,\n2018,\nPages 1-33,\n"
        f"ISBN 9780128000002,\n{LINK}\n"
    ).records
    assert (article.title, article.container) == ("Mud, Sand, Clay", "Marsh Notes")
    assert (article.volume, article.issue, article.doi) == ("15", "2", "10.1016/j.mud.1")
    assert (article.abstract, article.keywords) == (f"Background {LONG}", ["Mud", "Sand"])
    assert (chapter.title, chapter.container, chapter.pages) == ("Owls", "Shore Birds", "1-33")
    assert (chapter.publisher, str(*chapter.editors)) == ("Pond Press", "Bo Reed")


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ("Herons|Author: Loon, Ada|Publication info: Marsh Notes 7 (2020): 5-8.", "ProQuest"),
        ("Record: 1|Title: Herons|Authors: Loon, Ada|Source: Marsh Notes. 2020.", "EBSCO"),
        ("Loon A., Reed B.|Herons|(2020) Marsh Notes, 7, pp. 5-8.|SOURCE: Scopus", "Scopus"),
        ("Title: Herons|Author: Loon, Ada|Accession Number: 12|Database: Ponds", "a label on"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_database_export_is_refused_by_name(parse, lines, name, gap):
    record = gap.join([*lines.split("|"), f"Abstract: {LONG}"])
    with pytest.raises(NotPaperDataError, match=name):
        parse(f"{record}\n\n{record}")


@pytest.mark.parametrize("heading", ["Reviewer #1", "Pond Letters, round two"])
def test_referee_reports_are_refused(parse, heading):
    with pytest.raises(NotPaperDataError, match="referees' reports"):
        parse(
            f"{heading}\n\nThis paper proposes a model of tides. The authors should test it.\n\n"
            "The manuscript presents results on mud. I recommend minor revision."
        )


def test_abstracts_about_peer_review_are_read(parse):
    text = f"We study why reviewers ask for a major revision of the manuscript.\n\n{ABSTRACT}"
    assert len(parse(text).records) == 2
