"""Numbers, names and links that stand beside a title are not taken for what they are not."""

import pytest

from tests.readers.test_ambiguities import LINK, read

TITLE = "Tidal Sorting of Beach Pebbles"
ITEM = f"- [{TITLE}]({LINK})"
DOI = "https://doi.org/10.1234/pond.1"


def names(record):
    return [str(name) for name in record.authors]


@pytest.mark.parametrize(
    ("source", "year"),
    [
        ("CACM 17(7), July 2021.", 2021),
        ("CACM 13(6): 377-387 (2021)", 2021),
        ("JMLR 15, 1929-1958, 2021.", 2021),
        ("VLDB 13(12), 2021.", 2021),
        ("ICML 21", 2021),
        ("JMLR 15", None),
    ],
)
def test_a_volume_is_no_year(source, year):
    [record], _ = read(f"{ITEM}, Ada Loon and Bo Reed. {source}", "markdown")
    assert record.year == year


@pytest.mark.parametrize(
    ("details", "authors", "venue"),
    [
        (", A. Loon et al., NIPS Workshop, 2021.", ["A. Loon"], "NIPS Workshop"),
        (", Ada Loon, Bo Reed, OpenAI, 2021.", ["Ada Loon", "Bo Reed"], None),
        (" - Ada Loon, Stanford, 2021", ["Ada Loon"], None),
        (" (Loon et al., 2021)", ["Loon"], None),
        (" (Quillon, Wu, Ho, Sil, & Brell, 2021)", ["Quillon", "Wu", "Ho", "Sil", "Brell"], None),
        (" [2021 Nature Methods]", [], "Nature Methods"),
    ],
)
def test_authors_end_before_an_employer_or_a_venue(details, authors, venue):
    [record], _ = read(ITEM + details, "markdown")
    assert (record.title, names(record), record.year) == (TITLE, authors, 2021)
    assert record.venue == venue


@pytest.mark.parametrize("link", [f"[News & Views]({DOI})", f"Commentary by [Bo Reed]({DOI})"])
def test_a_piece_about_the_paper_gives_it_no_link(link):
    [record], _ = read(f"- **{TITLE}**. Ada Loon. Nature 2021. {link}", "markdown")
    assert (record.links, record.extra["comment"]) == ([], link)


def test_a_tool_that_opens_an_entry_is_no_title():
    tool = "https://github.com/pond/pebnet"
    text = f"- **[PebNet]({tool})** (from Pond Lab) with the paper [{TITLE}]({LINK}) by Ada Loon."
    [record], _ = read(text, "markdown")
    assert (record.title, names(record)) == (TITLE, ["Ada Loon"])
    assert {link.url for link in record.links} == {LINK, tool}


def test_a_pdf_on_the_same_site_is_a_paper_and_the_rest_is_reported():
    text = f"## Week 1\n* [{TITLE}](papers/tides.pdf)\n* Herons at Dusk\n* Geese at Dawn\n"
    [record], warnings = read(text, "markdown")
    assert (record.title, len(warnings)) == (TITLE, 2)


@pytest.mark.parametrize(
    "other",
    [
        "## Workshops\n- [4th Workshop on Ponds and Marshes](https://example.org) (CVPR 2023)",
        "## Courses\n- [Ponds for the Curious](https://example.org) - Ada Loon, 2021",
    ],
)
def test_an_event_or_a_course_is_reported_and_no_paper(other):
    [record], [warning] = read(f"{ITEM}\n{other}", "markdown")
    assert record.title == TITLE and "not read" in warning


def test_a_sentence_that_cites_a_paper_is_no_title():
    [record], [warning] = read(f"- Uses the grid of Loon et al. 2021 ({LINK})", "markdown")
    assert record.title is None and "it is no title" in warning


def test_a_line_over_a_title_is_reported():
    abstract = "We study how tides sort pebbles, and we show that size matters most. " * 3
    text = "".join(f"{title}\nAda Loon, Bo Reed\n{abstract}\n\n" for title in (
        "Herons at Dusk", f"{TITLE}\nA Field Trial", "Geese at Dawn"
    ))  # fmt: skip
    _, [warning] = read(text, "list")
    assert f'may begin the title below: "{TITLE}"' in warning


@pytest.mark.parametrize(
    ("text", "authors", "year"),
    [
        (
            f"- **Loon, A. B. (2021).** [{TITLE}]({LINK}). *Pond Notes*, 3(1), 1-9.",
            ["A. B. Loon"],
            2021,
        ),
        (f"- **Peb TTS**: [{TITLE}]({LINK}) (ICML 2021)", [], 2021),
        (
            f"- **PebNet:** Ada Loon, Bo Reed.\n  “{TITLE}.” ICML 2021",
            ["Ada Loon", "Bo Reed"],
            2021,
        ),
        (f"- **PebNet (Loon et al., 2021)**: “{TITLE}”, ICML.", ["Loon"], 2021),
        (f"- **Tidal Sorting of\n  Beach Pebbles** [[paper]({LINK})]", [], None),
        (f"- [Tidal Sorting of\n  Beach Pebbles]({LINK})", [], None),
        (f"- 2021 Pond White Paper [{TITLE}]({LINK})", [], 2021),
        (f"* <[{TITLE}]({LINK})> by\tAda Loon, Bo Reed, 2021.", ["Ada Loon", "Bo Reed"], 2021),
        (f"*2. (CVPR 2021) {TITLE}\n[[paper]]({LINK})", [], 2021),
        (f"OSDI 2021, [{TITLE}]({LINK})", [], 2021),
        (
            f"--- Older ---\n**{TITLE}**  \nAda Loon, Bo Reed  \n[ACL 2021 Best paper]({LINK})",
            ["Ada Loon", "Bo Reed"],
            2021,
        ),
        (f"{ITEM} (2021-01, Microsoft)", [], 2021),
        (f"{ITEM} (USENIX Security 21)", [], 2021),
        (f"| Title | Link |\n|---|---|\n| {TITLE} | [ICLR 2021]({LINK}) |", [], 2021),
        (f"{ITEM}\n  - 简介：本文研究潮汐。[![图](https://example.org/a.png)]({DOI})", [], None),
    ],
)
def test_an_entry_as_public_lists_write_it(text, authors, year):
    [record], _ = read(text, "markdown")
    assert (record.title.rstrip("."), names(record), record.year) == (TITLE, authors, year)


def test_a_link_to_a_paper_outside_every_entry_is_reported():
    _, [warning] = read(f"{ITEM}\n\nHerons at dusk, by Loon: {DOI}\n", "markdown")
    assert "line 3" in warning and "though it links to a paper" in warning


@pytest.mark.parametrize(
    ("text", "authors", "venue"),
    [
        (
            f"- **A. Loon**, B. Reed, [{TITLE}]({LINK}), Physics of Ponds, 2021.",
            2,
            "Physics of Ponds",
        ),
        (f"- A. Loon, B. Reed, [{TITLE}]({LINK}), AIAA SCITECH, 2021.", 2, None),
        (
            f'- A. Loon, B. Reed, "{TITLE}," _Pond Access_, vol. 12, pp. 1-9, 2021.',
            2,
            "Pond Access",
        ),
        (
            '- Ada Loon, Bo Reed. "Tidal Sorting of\nBeach Pebbles." '
            "In Pond Symposium, pp. 1-9. IEEE, 2021.",
            2,
            "Pond Symposium",
        ),
        (f"- Ada Loon, Bo Reed .[{TITLE}]({LINK}) ICML 2021", 2, "ICML"),
        (
            f"- Ines Quillon, {TITLE}, Proceedings of the IRE, 2021. [[Paper]]({LINK})",
            1,
            "Proceedings of the IRE",
        ),
        (f"- (*IEEE Pond Systems 2021*) {TITLE} [[paper]({LINK})]", 0, "IEEE Pond Systems"),
        (f"{ITEM} (Ada Loon et al., IEEE Network 2021)", 1, "IEEE Network"),
        (f"-[{TITLE}]({LINK}) - in EMNLP 2021", 0, "EMNLP"),
        (f"- [**2101.00001** {TITLE}]({LINK}) *L. Loon and A. d. A. Reed.* ICML 2021", 2, "ICML"),
        (
            f"# Ponds and Their Shores\n   **{TITLE}** ICML 2021\n"
            f"*Ada Loon, Bo Reed*\n[[PDF]({LINK})]",
            2,
            "ICML",
        ),
        (
            f"1. **{TITLE}**\n*{', '.join(['Adalbert Quillon'] * 20)}.* ICML 2021. [paper]({LINK})",
            20,
            "ICML",
        ),
        (
            f"> ### 1. {TITLE}\n> | 属性 | 内容 |\n> |---|---|\n"
            f"> | 作者 | Ada Loon |\n> | Venue | ICML 2021 |\n>\n> [阅读论文]({LINK})",
            1,
            "ICML",
        ),
        (
            f"| Title | Authors | Venue |\n|--|--|--|\n"
            f"| [{TITLE}]({LINK}) | UC Berkeley, JHU, Amazon | ICML 2021 |",
            3,
            "ICML",
        ),
    ],
)
def test_the_words_around_a_title_go_to_their_fields(text, authors, venue):
    [record], _ = read(text, "markdown")
    assert (record.title.rstrip("."), len(record.authors), record.year) == (TITLE, authors, 2021)
    assert (record.venue or record.container) == venue
    assert all(name.family.isalpha() or name.literal for name in record.authors)


def test_a_title_with_a_colon_gives_no_author():
    text = f"- Ada Loon, Bo Reed, Deep Learning: A Survey, JAIR, 2021. [[Paper]]({LINK})"
    [record], _ = read(text, "markdown")
    assert (record.title, names(record)) == ("Deep Learning: A Survey", ["Ada Loon", "Bo Reed"])


def test_a_link_to_arxiv_is_the_paper_whatever_its_label():
    [record], _ = read(f"**{TITLE}**\n[[Website]]({LINK})", "markdown")
    assert [link.kind for link in record.links] == ["page"]


def test_a_list_that_is_read_as_abstracts_is_reported():
    text = f"[{TITLE}]({LINK}) We study how tides sort pebbles, and we show that size matters."
    assert "opens with a linked title" in read(text, "list")[1][0]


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


@pytest.mark.parametrize(
    "entry",
    [
        f'Loon, Ada, **Bo C. Reed**, and Mara Quillon. "{TITLE}." Ponds 4 (2021): 11-19.',
        f'Loon, Ada, **Bo Reed**, and Mara Quillon. "{TITLE}." Ponds 4 (2021): 11-19.',
        f"Loon, A., **Reed, B.C.**, Quillon, M. (2021). {TITLE}. Ponds, 4(2), 11-19.",
        f"Loon, A., Reed, B., & **Quillon, M.** (2021). {TITLE}. Ponds, 4(2), 11-19.",
    ],
)
def test_ones_own_name_in_bold_is_no_title(entry):
    [record], problems = read(entry, "references")
    assert (record.title, problems) == (TITLE, [])
    assert [name.family for name in record.authors] == ["Loon", "Reed", "Quillon"]


def test_a_title_in_bold_after_the_authors_stays_the_title():
    [record], _ = read("A. Loon, B. Reed, **Swin Pebble**, Pond Letters, 2021.", "references")
    assert record.title == "Swin Pebble"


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
        f"Loon A, Reed Jr B, Ott C. {TITLE}. Pond Letters. 2021; 56: 70–1.",
        f"Loon, A./Reed, B./… Ott, C. (2021). {TITLE}. Pond Letters, 38(1), 89.",
        f"LOON AB.; REED B.; and co-authors 2021. {TITLE}. Pond Letters, 61(2):11.",
        f"Loon et al. 2021: A. Loon/B. Reed/C. Ott, {TITLE}. Pond Letters 3, 2, 2021, 112.",
        f"7 . Loon A, Reed B: {TITLE}; Pond Letters 116:741; 2021.",
        f"Loon A, Reed B, 2021, “{TITLE}” Ponds 56(SUPPL. 1) S70–S71",
        f"Loon, A.B. & al. 2021. {TITLE}. Pond Letters 38: 893.",
    ],
)
def test_rarer_styles(entry):
    [record], _ = read(entry, "references")
    assert (record.title, record.authors[0].family.title(), record.year) == (TITLE, "Loon", 2021)


@pytest.mark.parametrize("nobody", ["Anonymous", "ANONYMOUS"])
def test_anonymous_is_nobody(nobody):
    [record], _ = read(f"{nobody} (2021). {TITLE}. Pond Letters, 6(2), 11.", "references")
    assert (record.title, record.authors) == (TITLE, [])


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
