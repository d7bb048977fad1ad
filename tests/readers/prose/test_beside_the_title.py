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
