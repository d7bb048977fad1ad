"""Theses, patents, reports and collaborations, and lines that are no part of a reference."""

import pytest

from catalog.identity.comparing import compare

ARTICLE = "Loon, A. (2019). Herons at dusk. Marsh Notes, 12, 45-67."
BOOK = "Reed, B. (2018). Owls at dawn. Pond Press."


@pytest.fixture
def typed(parse):
    return lambda *lines: parse("\n".join(lines), format="references")


@pytest.fixture
def bibitem(parse):
    return lambda text: parse(f"\\bibitem{{a}} {text}", format="bbl").only


@pytest.mark.parametrize(
    ("text", "genre"),
    [
        ("Loon, A. (2011). Tides [Master's thesis, University of Lagos].", "Master's"),
        ("Loon, A. (2011). Tides [Unpublished master's thesis]. University of Lagos.", "Master's"),
        ("Loon, A.: Tides. Master's thesis, University of Lagos (2011)", "Master's"),
        ('Loon, Ada. "Tides." PhD diss., University of Lagos, 2011.', "PhD"),
        ('A. Loon, "Tides," M.S. thesis, Dept. Geol., University of Lagos, 2011.', "Master's"),
    ],
)
def test_a_thesis_has_its_kind_and_school(typed, text, genre):
    record = typed(text).only
    assert (record.title, record.year, record.type) == ("Tides", 2011, "thesis")
    assert (record.publisher, record.extra["genre"]) == ("University of Lagos", f"{genre} thesis")


def test_a_book_about_theses_is_none(typed):
    text = "Loon, A. (2015). Tides. In B. Reed (Ed.), The doctoral thesis (pp. 3-9). Springer."
    assert typed(text).only.type == "chapter"


@pytest.mark.parametrize("kind", ["[Master's thesis, Yale University]", "[Poster presentation]"])
def test_a_thesis_or_poster_is_not_the_article_of_its_title(typed, kind):
    records = typed(f"Loon, A. (2018). Herons at dusk {kind}.", ARTICLE).records
    assert compare(*records).relation != "same"


@pytest.mark.parametrize(
    ("label", "kind", "numbers"),
    [
        ("U.S. Patent", "patent", ["9 123 456", "9 222 777"]),
        ("Pond Labs, Tech. Rep.", "report", ["TS 38.214", "TS 36.213"]),
    ],
)
def test_numbers_keep_patents_and_reports_apart(typed, label, kind, numbers):
    records = typed(
        *(f'A. Loon, "Sorting wet pebbles," {label} {n}, 2015.' for n in numbers)
    ).records
    assert [(each.type, each.issue) for each in records] == [(kind, n) for n in numbers]
    assert compare(*records).relation == "doubtful"


def test_authors_without_initials_open_a_reference(typed):
    parsed = typed(
        ARTICLE,
        "Jones & Patel 2020. Terns at dawn. Bird Study 3:1-9",
        "Lee et al. (2018). Gulls at noon. Nature.",
        BOOK,
    )
    assert parsed.titles == ["Herons at dusk", "Terns at dawn", "Gulls at noon", "Owls at dawn"]


@pytest.mark.parametrize("above", [ARTICLE, BOOK])
@pytest.mark.parametrize("marks", [("", ""), ("[1] ", "[2] ")])
@pytest.mark.parametrize(
    "line",
    ["Jones 2020. Terns at dawn. Ibis 3:1-9", "that paper about gulls", "Birds of Norway, 1999"],
)
def test_a_line_in_no_style_is_reported(typed, above, marks, line):
    parsed = typed(marks[0] + above, line, marks[1] + ARTICLE.replace("Herons", "Gulls"))
    assert [problem.place for problem in parsed.problems] == ["line 2"]


def test_a_wrapped_publisher_or_address_is_not_reported(typed):
    parsed = typed(
        "[1] Ada Loon. 2019. Herons at dusk. In Proceedings of ACL, pages 1-9.",
        "Association for Computational Linguistics.",
        f"[2] {ARTICLE}",
        "Retrieved March 3, 2021, from https://example.org/a",
    )
    assert (len(parsed.records), parsed.told) == (2, [])


def test_a_typed_reference_in_a_bib_file_is_reported(parse):
    parsed = parse(
        f"% {BOOK}\nEXPORT DATE: 12 March 2020\n@book{{a,\n title={{Tides}}}}\n\n{ARTICLE}\n"
        "@book{b, title={Sand}}",
        format="bibtex",
    )
    assert [problem.place for problem in parsed.problems] == ["line 6"]
    assert [record.place for record in parsed.records] == ["line 3", "line 7"]


@pytest.mark.parametrize(
    "authors",
    ["A. Loon et al. (POND Collaboration)", "A. Loon [POND Collaboration]", "POND Collaboration"],
)
def test_a_collaboration_is_an_author(typed, authors):
    record = typed(f"{authors}, Phys. Lett. B 716, 1 (2012).").only
    assert (record.title, record.container) == (None, "Phys. Lett. B")
    assert record.authors[-1].literal == "POND Collaboration"


def test_a_labelled_journal_is_no_author(bibitem):
    record = bibitem(
        r"\bibinfo {author} {A.~Loon} and \bibinfo {author} {L.~van~der Reed},\ "
        r"\bibinfo {journal} {Machine Learning}\ \textbf {12},\ 1999 (\bibinfo {year} {2019})"
    )
    assert (len(record.authors), record.container, record.year) == (2, "Machine Learning", 2019)


def test_a_tie_before_a_page_is_a_space(bibitem):
    record = bibitem(r"Loon, A.: A new particle. Phys. Lett. B  \textbf{716}, ~1 (2012)")
    assert (record.container, record.volume, record.pages) == ("Phys. Lett. B", "716", "1")


@pytest.mark.parametrize(
    ("end", "year"), [(", 2015, accessed: 2021-03-04.", 2015), (" (accessed Mar. 4, 2021).", None)]
)
def test_the_year_is_not_that_of_access(bibitem, end, year):
    assert bibitem(rf"A.~Loon, ``PebNet,'' \url{{https://example.org}}{end}").year == year


@pytest.mark.parametrize("name", ["Hal Daumé III", "John Smith IV"])
def test_a_generation_is_no_initials(typed, name):
    assert typed(f"{name}. 2007. Easy herons. In Proceedings of ACL, pages 1-9.").authors == [name]
