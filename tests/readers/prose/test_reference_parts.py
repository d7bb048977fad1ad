"""A typed reference or a bibitem is parted where its reader would part it."""

import pytest

from catalog.model import Name
from tests.readers.test_ambiguities import read

TITLE = "Tidal Sorting of Beach Pebbles"


def names(record):
    return [str(name) for name in record.authors]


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


@pytest.mark.parametrize(
    ("text", "format"),
    [
        (
            rf"\bibitem{{a}} \textit{{Loon A.B.}} {TITLE} // Inf. Syst. – 2021. "
            "– Vol. 28, N 5. – P. 1–9.",
            "bbl",
        ),
        (
            rf"\bibitem{{a}} A. Loon, {{\bfseries {TITLE}}}, Springer-Verlag, Universitext, 2021.",
            "bbl",
        ),
        (f"---\nlayout: page\n---\nLoon, A. (2021). {TITLE}. figshare. Preprint.", "references"),
        (f"A. Loon, **B. Reed**, C. Ott et al. {TITLE}. Pond Phys 96, 1–9 (2021).", "references"),
        (f"A. Loon et al. (Pond Collaboration) {TITLE}. Phys. Rev. D 96, 1 (2021).", "references"),
    ],
)
def test_a_title_ends_where_its_style_says(text, format):
    [record], warnings = read(text, format)
    assert (record.title, record.year) == (TITLE, 2021)
    assert not any("cannot read" in warning for warning in warnings)
