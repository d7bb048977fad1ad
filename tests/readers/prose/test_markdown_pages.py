"""People's own pages and lists: typed references among other things, and what is warned of."""

import pytest

from tests.readers.prose.test_beside_the_title import DOI, ITEM, TITLE, names
from tests.readers.test_ambiguities import LINK, read

APA = f"Loon, A., Reed, B., & Quillon, M. (2021). {TITLE}. Pond Letters, 4(2), 11-19."
OTHER = "- [Herons of the Northern Ponds](https://arxiv.org/abs/2101.00002), ICML 2021"


@pytest.mark.parametrize(
    "entry",
    [
        f"+ PebNet: [Loon, A., Reed, B., & Quillon, M. (2021). {TITLE}.]({LINK})",
        f"1. [{APA}]({LINK})",
        f"**Loon, AB.**, Reed, BC., Quillon, MM. (2021) {TITLE}. Ponds, 4(2), 19. [Link]({DOI})",
        APA.replace("Reed, B.", "**Reed, B.**").replace(" (2021).", "\n(2021).\n"),
        f"Ada Loon, Bo Reed, Mara Quillon. [{TITLE}](/pubs/a.pdf). Pond Letters 4.2 (2021)",
    ],
)
@pytest.mark.parametrize("heading", ["Articles (Peer Reviewed)", "Selected Publications"])
def test_a_typed_reference_in_a_page_is_read_as_one(heading, entry):
    records, _ = read(f"# Home\n\n## {heading}\n{entry}\n\n## More\n\n{OTHER}", "markdown")
    assert len(records) == 2
    assert (records[0].title, records[0].year) == (TITLE, 2021)
    assert [name.family for name in records[0].authors] == ["Loon", "Reed", "Quillon"]


def test_a_title_that_cites_a_work_is_kept_whole_if_the_entry_has_authors():
    title = "E. Tarvick and J.L. Brell (1951): An Early Account of Pond Life"
    [record], _ = read(f"- **{title}**, Ada Loon and Bo Reed, 1989. [pdf]({LINK})", "markdown")
    assert (record.title, names(record)) == (title, ["Ada Loon", "Bo Reed"])


@pytest.mark.parametrize("names_first", ["Loon 2021 :", "Loon, Reed 2021 :", "Loon et al."])
def test_names_left_in_a_title_are_warned_of(names_first):
    _, problems = read(f"1. [{names_first} Tidal sorting?]({LINK})", "markdown")
    assert "start with its authors" in str(problems)


def test_a_dated_bullet_that_is_not_read_is_warned_of_in_any_section():
    text = f"## Papers\n\n{ITEM}\n\n## Thesis\n\n* Counting what lives in ponds, with a net, 2021"
    records, problems = read(text, "markdown")
    assert len(records) == 1
    assert "Counting what lives" in str(problems)


def test_paragraphs_that_end_in_a_year_and_a_link_are_entries():
    text = f"{TITLE}, ICLR 2015 [paper]({LINK})\n\nHerons of the Pond, CVPR 2016 [paper]({DOI})"
    records, _ = read(text, "markdown")
    assert [(r.title, r.year) for r in records] == [(TITLE, 2015), ("Herons of the Pond", 2016)]


@pytest.mark.parametrize(
    ("details", "venue"),
    [
        (" IEEE Network, 2021.\n\n    *A. Loon, B. Reed*", "IEEE Network"),
        (" IEEE SPM, 2021.\n\n    *A. Loon, B. Reed*", "IEEE SPM"),
        ("\n  A. Loon, B. Reed\n  Cognitive Science 2021", "Cognitive Science"),
        ("\n  A. Loon, B. Reed\n  *Used in the training of a large model.*", None),
        (", A. Loon, B. Reed, [@CiteSeerX](https://example.org/1)", None),
    ],
)
def test_a_venue_an_author_and_a_remark_are_told_apart(details, venue):
    [record], _ = read(f"1. **{TITLE}**{details} [pdf]({LINK})", "markdown")
    assert (names(record), record.venue) == (["A. Loon", "B. Reed"], venue)


def test_a_bullet_that_announces_a_list_is_no_paper():
    records, _ = read(f"## CCS\n* 2020年收录情况：\n\n  * {TITLE}. {LINK}", "markdown")
    assert [record.title for record in records] == [TITLE]


def test_a_table_of_one_row_with_a_pdf_is_read():
    text = "| Status | Paper |\n|-|-|\n| Core | [Tidy Ponds](https://example.org/a.pdf) |"
    assert [record.title for record in read(text, "markdown")[0]] == ["Tidy Ponds"]


@pytest.mark.parametrize("title", [TITLE, "Tarvick Exponent, Brell Dimension and Effectivization"])
@pytest.mark.parametrize("people", ["(with Ada Loon, Bo Reed, and Cy Ott)", "*with Ada Loon*"])
def test_the_people_that_an_owner_wrote_with_are_not_the_whole_list(title, people):
    text = f"- __{title}__  [[pdf]]({LINK})\n{people}\n*Journal of Ponds, 59 (2024), 35-40*"
    [record], problems = read(text, "markdown")
    assert (record.title, record.authors, record.year, problems) == (title, [], 2024, [])
    assert record.extra["with"].startswith("Ada Loon")
    assert (record.container, record.volume) == ("Journal of Ponds", "59")


def test_the_year_beside_the_authors_outranks_the_day_of_reading():
    text = f"- [2023-03-09](a.md):\n  [“{TITLE}”]({LINK})\n  (Ada Loon and Bo C.\n  Reed, 2021)"
    [record], _ = read(text, "markdown")
    assert (names(record), record.year) == (["Ada Loon", "Bo C. Reed"], 2021)


def test_a_linked_title_alone_in_its_section_is_warned_of():
    text = f"## A\n{OTHER}\n\n## B\n- [{TITLE}](https://example.org/1)"
    assert TITLE in str(read(text, "markdown")[1])


@pytest.mark.parametrize(("cell", "is_warned"), [("Loon, Tarvick", True), ("Loon, Anna", False)])
def test_two_words_that_may_be_two_people_are_warned_of(cell, is_warned):
    text = f"| Paper | Authors | Year |\n|-|-|-|\n| {TITLE} | {cell} | 2021 |"
    assert ("one person" in str(read(text, "markdown")[1])) == is_warned


@pytest.mark.parametrize("rest", ["pp. 2–4, 2021", "pp. 2–4, 2021 [book chapter]"])
def test_a_venue_in_a_cell_ends_before_its_pages(rest):
    text = f"| Title | Authors | Venue |\n|-|-|-|\n| {TITLE} | A. Loon | *Pond Life* {rest} |"
    assert read(text, "markdown")[0][0].venue == "Pond Life"


@pytest.mark.parametrize(
    "entry",
    [
        f"LOON A. B., REED B., 2021.- {TITLE}.- *Pond Lett*, 4: 14.",
        f"Loon, A., and Reed, B. (2021). {TITLE}: *Pond Lett*, Vol. 61, No. 10, p. 20.",
        f"**Loon, A.* – *Reed, B.* – *Ott, C.*: {TITLE}*. Pond Lett. 61, 2021.",
    ],
)
def test_a_bullet_in_an_unknown_style_is_right_or_warned_of(entry):
    records, problems = read(f"- {entry}\n{OTHER}", "markdown")
    assert records[0].title == TITLE or "line 1" in str(problems)
