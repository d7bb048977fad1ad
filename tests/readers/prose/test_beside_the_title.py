"""Numbers, names and links that stand beside a title are not taken for what they are not."""

import pytest

from catalog.model import Name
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
    ("start", "end"),
    [
        ("TMI.2014.", "2377694"),
        ("j.pond.2017.07.", "005"),
        ("3DV.20", "16.79"),
        ("CVPR.2016.", "90"),
    ],
)
def test_a_doi_goes_on_in_the_next_line(start, end):
    text = (
        f"1. Loon, A.: Herons at dusk. Notes 3, 1–9 (2015). https://doi.org/10.1109/{start}\n{end}"
    )
    [record], _ = read(text, "references")
    assert record.doi == f"10.1109/{start}{end}"


def test_a_page_number_does_not_join_a_doi():
    [record], _ = read("Loon, A. (2015). Herons. Notes, 3, 1–9. doi:10.1109/a.7\n12", "references")
    assert record.doi == "10.1109/a.7"


@pytest.mark.parametrize(
    ("text", "title", "authors", "container"),
    [
        ("Loon, A. Angew. Chem., Int. Ed. 2000, 39, 3012–3043.", None, ["A. Loon"], "Angew"),
        ("Loon, A. D. J. Chem. Phys. 2000, 98, 5648–5652.", None, ["A. D. Loon"], "J. Chem"),
        ("Ada Loon, Bo Reed (2000) Tides sort pebbles eLife 8:e46331", "Tides sort pebbles",
         ["Ada Loon", "Bo Reed"], "eLife"),
        ("Loon, A. (2000). Peb2. 5 technical report. Notes, 3, 1-9.", "Peb2.5 technical report",
         ["A. Loon"], "Notes"),
        ("Loon, A. (2000). Review of Tides, by B. Reed. Pond Journal, 3, 1-9.",
         "Review of Tides, by B. Reed", ["A. Loon"], "Pond Journal"),
        ("POND Study Group; Loon A, Reed B. Herons at dusk. Notes. 2000;3(1):1-9.",
         "Herons at dusk", ["POND Study Group", "A. Loon", "B. Reed"], "Notes"),
        ("Loon, A. (2000 [1975]) Herons at dusk. Notes, 3, 1-9.", "Herons at dusk", ["A. Loon"],
         "Notes"),
        ("Loon A. Herons. [Updated 1999 Jun 21]. In: Pearls. Oslo: Pond Press; 2000.", "Herons",
         ["A. Loon"], "Pearls"),
        ("Ada Loon and Bo Reed. Herons at dusk, 2000. 2, 5", "Herons at dusk",
         ["Ada Loon", "Bo Reed"], ""),
    ],
)  # fmt: skip
def test_a_reference_is_parted_where_a_reader_would(text, title, authors, container):
    [record], _ = read(text, "references")
    assert (record.title, names(record), record.year) == (title, authors, 2000)
    assert (record.container or "").startswith(container)


def test_a_last_year_is_no_page():
    [record], _ = read("Ada Loon and Bo Reed. Herons at dusk. JMLR, 9(11), 2008.", "references")
    assert (record.volume, record.pages, record.year) == ("9", None, 2008)


def test_each_work_of_one_bibitem_is_read_or_reported():
    text = (
        r"\bibitem{a} A. Loon, Phys. Rev. Lett. {\bf 95}, 226801 (2005); B. Reed, Phys. Rev. B"
        r" {\bf 9}, 10 (2006); C. Marsh, {\it ibid.} {\bf 10}, 11 (2007)."
    )
    records, warnings = read(text, "bbl")
    found = [(each.title, names(each), each.year, each.citation_key) for each in records]
    assert found == [(None, ["A. Loon"], 2005, "a"), (None, ["B. Reed"], 2006, None)]
    assert "C. Marsh" in warnings[-1]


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
    ("text", "fields"),
    [
        (
            r"{Loon}, A., {et~al.} 2009, \apj, 693, 1920, \dodoi{10.1234/a}",
            {"title": None, "container": "Astrophysical Journal", "doi": "10.1234/a"},
        ),
        (
            r"{Loon}, A. 2018, ArXiv e-prints. \newblock \doarXiv{1805.00001}",
            {"title": None, "arxiv": "1805.00001"},
        ),
        (
            r"\abntrefinfo{Loon}{LOON}{1984}{LOON, Ada~B. \emph{Tides}. Oslo: Pond Press, 1984.}",
            {"title": "Tides", "authors": [Name("Ada B.", "LOON")]},
        ),
        (r"Cisco. \newblock Ponds. \newblock \url{https://example.org}.", {"title": "Ponds"}),
        (
            r"Ada Loon. \newblock Ponds. \newblock Technical report, Reedco, 2024.",
            {"publisher": "Reedco"},
        ),
    ],
)
def test_an_entry_as_more_bibtex_styles_write_it(text, fields):
    [record], _ = read(rf"\bibitem{{a}} {text}", "bbl")
    assert {name: getattr(record, name) for name in fields} == fields


def test_small_print_italics_and_others_hide_nothing():
    text = "<sub>Loon A, others. Herons at dusk. *J Pond Sci.* 2005. doi:10.1234/a</sub>"
    [record], _ = read(text, "references")
    assert (record.title, record.container, record.year) == ("Herons at dusk", "J Pond Sci", 2005)


def test_authors_on_one_endnote_line_are_parted():
    [record], _ = read("%0 Journal Article\n%A 王小明 %A 李娜\n%T Herons\n", "endnote")
    assert names(record) == ["王小明", "李娜"]
