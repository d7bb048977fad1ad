"""Books in a series, and the books that hold chapters."""

import pytest

from catalog.identity.comparing import compare

SERIES = "Pond Texts in Geology"


@pytest.fixture
def cited(parse):
    return lambda text: parse(f"\\bibitem{{a}} {text}", format="bbl")


@pytest.mark.parametrize(
    "text",
    [
        r"Ada Loon, \emph{Tidal Flats}, SERIES, vol.~52, Springer, New York, 1977.",
        r"Loon, A.: Tidal Flats, SERIES, vol.~52. Springer, New York (1977)",
        r"A.~Loon, Tidal Flats, Vol.~52 of SERIES, Springer, New York, 1977.",
        r"Ada Loon. \newblock {\em Tidal Flats}, volume~52 of {\em SERIES}. \newblock Springer, "
        "New York, second edition, 1977.",
        r"A. Loon, Tidal Flats, SERIES, vol. 52. New York: Springer, 1977.",
        r"A. Loon, Tidal Flats, 2nd ed., ser. SERIES. New York: Springer, 1977, vol. 52.",
        r"Loon, A. (1977). Tidal Flats. Number 52 in SERIES. Springer, New York.",
    ],
)
def test_a_book_in_a_series_is_no_article(cited, text):
    parsed = cited(text.replace("SERIES", SERIES))
    book = parsed.only
    assert (book.title, book.type, book.year, book.venue) == ("Tidal Flats", "book", 1977, None)
    assert (book.series, book.volume, book.publisher) == (SERIES, "52", "Springer")
    assert (book.address, parsed.told) == ("New York", [])


@pytest.mark.parametrize(
    ("rest", "series"),
    [
        (", Grad. Texts in Math., vol. 5, Springer, 1977.", "Grad. Texts in Math."),
        (", vol. 5 of Lecture Notes in Math. Springer, 1977.", "Lecture Notes in Math"),
        (". Springer Series in Mud. Springer, 1977.", "Springer Series in Mud"),
    ],
)
def test_a_series_may_be_abbreviated_or_unnumbered(cited, rest, series):
    book = cited(f"A. Loon, Mud, Sand and Clay{rest}").only
    assert (book.title, book.series, book.publisher) == ("Mud, Sand and Clay", series, "Springer")


def test_a_series_that_may_be_the_end_of_the_title_gets_a_warning(cited):
    (told,) = cited("A. Loon, Mud, Sand and Clay, vol. 2. Oslo: Dover, 1977.").told
    assert "check the title" in told


def test_the_volumes_of_one_book_stay_apart(cited):
    first, second = (
        cited(f"A. Loon, The Art of Wading, vol. {volume}, 3rd ed. Bath, ME: Dover, 1997.").only
        for volume in ("1, Shallow Water", "2, Deep Water")
    )
    assert (first.title, first.volume, first.edition) == ("The Art of Wading", "1", "3")
    assert (first.type, first.extra["volume title"]) == ("book", "Shallow Water")
    assert compare(first, second).relation != "same"


@pytest.mark.parametrize(
    "source",
    [
        "Journal of Mud, vol. 5, Elsevier, 2019",
        "Marsh Notes, vol. 5, Oslo, Norway, 2019",
        "Marsh Monographs, vol. 5, Wiley, 2019",
        "Marsh Notes, vol. 5, March, 2019",
    ],
)
def test_a_journal_is_no_series(cited, source):
    assert cited(f"A. Loon, Herons at dusk, {source}.").only.type == "article-journal"


def test_the_end_of_a_books_title_is_no_publisher(cited):
    text = "Loon, A. (2019). Herons. In B. Reed (Ed.), Maps, Rare Books (pp. 1-9). Oslo: Fjord."
    assert cited(text).only.container == "Maps, Rare Books"


def test_pages_after_a_bracketed_year_are_kept_outside_footnotes(cited):
    text = r"Ada Loon, \emph{On tides}, Publ. Math. Oslo \textbf{6} (1959), 290--297."
    assert cited(text).only.pages == "290-297"


@pytest.mark.parametrize(
    "text",
    [
        r"A.~Loon, {\em Herons}, in BOOK, B.~Reed and C.~Dunn, eds., Dover, 2012, pp.~4--9.",
        r"A.~Loon, {\em Herons}, in BOOK, B.~Reed and C.~Dunn, eds., vol.~7 of Pond Tracts, "
        r"Dover, Oslo, 2012, pp.~4--9.",
        r"Ada Loon, \emph{Herons}, BOOK (Bo Reed and Cy Dunn, eds.), Pond Tracts, vol.~7, Dover, "
        r"2012, pp.~4--9.",
        r"A.~Loon, Herons, in: B.~Reed, C.~Dunn (Eds.), BOOK, Dover, 2012, pp. 4--9.",
        r"Loon, Ada. ``Herons.'' BOOK, edited by Bo Reed and Cy Dunn, 13th ed., Dover, 2012, "
        r"pp. 4-9.",
        r"Loon, Ada. ``Herons.'' BOOK, edited by Bo Reed and Cy Dunn, vol. 2, Dover, 2012, "
        r"pp. 4-9.",
    ],
)
@pytest.mark.parametrize("book", ["Shore Birds: A Guide", "The Penguin Reader", "Wetlands"])
def test_a_chapter_has_its_book_editors_and_publisher(cited, text, book):
    record = cited(text.replace("BOOK", book)).only
    assert (record.title, record.type, record.container) == ("Herons", "chapter", book)
    assert [name.family for name in record.editors] == ["Reed", "Dunn"]
    assert (record.publisher, record.year, record.pages) == ("Dover", 2012, "4-9")


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("[D]. Wuhan: Lake University, 2020.", ("thesis", None, "Lake University", None)),
        ("[M]. 北京: 池塘出版社, 2020.", ("book", None, "池塘出版社", None)),
        (
            "[C]//Proceedings of PondML. Las Vegas: IEEE, 2020: 7-9.",
            ("paper-conference", "Proceedings of PondML", "IEEE", "7-9"),
        ),
        ("[M]//Shore birds. Oslo: Fjord, 2020: 7-9.", ("chapter", "Shore birds", "Fjord", "7-9")),
    ],
)
def test_a_letter_after_the_title_gives_the_type(parse, rest, expected):
    record = parse(f"[1] WU Y, LI X. Herons at dusk{rest}", format="references").only
    assert (record.type, record.container, record.publisher, record.pages) == expected
