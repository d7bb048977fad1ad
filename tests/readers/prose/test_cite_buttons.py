"""The citations that the pages of publishers and repositories offer for copying."""

import pytest

SSRN = "Available at SSRN: https://ssrn.com/abstract=123"
OXFORD = "Volume 34, Issue 2, 15 March 2018, Pages 1–9, https://doi.org/10.1093/pond/btx123"
TAYLOR = "DOI: 10.1080/00131911.2019.1000123"


@pytest.fixture
def typed(parse):
    return lambda text: parse(text, format="references")


def place(record):
    pages = record.pages and record.pages.replace("–", "-")
    return record.year, record.container, record.volume, record.issue, pages


@pytest.mark.parametrize(
    "title",
    ["Herons and Mud: Evidence from U.S. Marshes", "Heron Runs, Social Media and Dusk", "A Model"],
)
@pytest.mark.parametrize("series", ["", "Marsh School Working Paper No. 17-04, "])
@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("Loon, Ada", ["Ada Loon"]),
        ("Loon, Ada B. and van der Reed, Bo", ["Ada B. Loon", "Bo van der Reed"]),
    ],
)
def test_ssrn_s_title_lies_between_the_names_and_the_date(parse, byline, authors, title, series):
    parsed = parse(f"{byline}, {title} (March 17, 2017). {series}{SSRN}")
    assert (parsed.titles, parsed.authors, parsed.told) == ([title], authors, [])
    assert place(parsed.only) == (2017, None, None, "17-04" if series else None, None)


def test_a_draft_that_appeared_has_the_year_of_its_volume(typed):
    source = "Journal of Marshes, Vol. 12, No. 3, pp. 45-67, 2014"
    record = typed(f"Loon, Ada and Reed, Bo, Herons, Gulls and Terns (2012). {source}, {SSRN}").only
    assert record.title == "Herons, Gulls and Terns"
    assert place(record) == (2014, "Journal of Marshes", "12", "3", "45-67")


@pytest.mark.parametrize(
    "opening",
    ["Loon, A., Reed, B. (2019).", "Loon, Ada, and Bo Reed. 2019.", "Loon, Ada, Bo Reed (2019)."],
)
def test_another_style_may_point_to_ssrn(typed, opening):
    parsed = typed(f"{opening} Herons at dusk. {SSRN}")
    assert (parsed.titles, len(parsed.authors)) == (["Herons at dusk"], 2)


@pytest.mark.parametrize(
    "title",
    [
        "Marsh Mapper, a fast counter for herons",
        "Marsh Mapper, counting herons at dusk",
        "Herons, Gulls, and Terns at Dusk",
        "pondr: a fast counter",
    ],
)
@pytest.mark.parametrize("journal", ["Limnology", "Journal of Law, Mud, and Birds"])
def test_oxford_s_title_keeps_its_commas(parse, title, journal):
    parsed = parse(f"Ada Loon, Bo G Reed, {title}, {journal}, {OXFORD}")
    assert (parsed.titles, len(parsed.authors), parsed.told) == ([title], 2, [])
    assert place(parsed.only) == (2018, journal, "34", "2", "1-9")
    assert parsed.only.doi == "10.1093/pond/btx123"


def test_a_title_in_any_style_takes_back_its_first_words(typed):
    parsed = typed("Ada Loon, Marsh Mapper, a counter for herons, Marsh Notes 12 (2019) 45-67.")
    assert (parsed.titles, parsed.authors) == (["Marsh Mapper, a counter for herons"], ["Ada Loon"])


@pytest.mark.parametrize(
    "text",
    [
        "Ada Loon, John Tern, a life among herons, Marsh Notes 12 (2019) 45-67.",
        f"Ada Loon (2019) Herons at dusk, Mud, Marshes & Society, 22:1, 4-9, {TAYLOR}",
    ],
)
def test_a_comma_that_may_be_read_two_ways_gets_a_warning(typed, text):
    (told,) = typed(text).told
    assert "check the title" in told


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f"Ada Loon & Bo Reed (2019) Herons at dusk, Marsh Review, 71:4, 401-420, {TAYLOR}",
            (2019, "Marsh Review", "71", "4", "401-420"),
        ),
        (
            "Ada Loon & Bo Reed (2019) Herons at dusk, Marsh Review, 71:3-4, 401-420",
            (2019, "Marsh Review", "71", "3-4", "401-420"),
        ),
        (
            f"Ada Loon & Bo Reed (2019): Herons at dusk, Marsh Review, {TAYLOR}",
            (2019, "Marsh Review", None, None, None),
        ),
        (
            "A. Loon. Herons at dusk. Marsh Review, 71:4, 2019.",
            (2019, "Marsh Review", "71", None, "4"),
        ),
        (
            'Ada Loon & Bo Reed, 2001. "Herons at dusk," Journal of Mud, Sand and Clay, Elsevier, '
            "vol. 91(5), pages 1369-1401, December.",
            (2001, "Journal of Mud, Sand and Clay", "91", "5", "1369-1401"),
        ),
        (
            'Ada Loon & Bo Reed, 2017. "Herons at dusk," Pond Working Papers 23285, Pond Bureau.',
            (2017, None, None, "23285", None),
        ),
        (
            "Ada Loon and Bo Reed. 2020. Herons at dusk. Marsh Notes 39, 4, Article 71 "
            "(August 2020), 15 pages.",
            (2020, "Marsh Notes", "39", "4", "71"),
        ),
        (
            "Loon, A., Reed, B. (2020). Herons at dusk. In: Tern, C. (eds) Shore Birds. SB 2020. "
            "Lecture Notes in Mud(), vol 123. Springer, Cham.",
            (2020, "Shore Birds", "123", None, None),
        ),
        (
            "Loon A, Reed B, et alHerons at duskBMJ Marshes 2020; 368 :m1091 doi:10.1136/bmj.m1",
            (2020, "BMJ Marshes", "368", None, "m1091"),
        ),
        (
            "Ada Loon et al. ,Herons at dusk.Science337,816-821(2012).DOI:10.1126/science.1",
            (2012, "Science", "337", None, "816-821"),
        ),
        (
            "Loon A. 2019. Herons at dusk. Annual Review of Marketing 70:747-770.",
            (2019, "Annual Review of Marketing", "70", None, "747-770"),
        ),
        (
            'A. Loon, "Herons at dusk," Marsh Notes, vol. 876, Art. no. 85, 2019.',
            (2019, "Marsh Notes", "876", None, None),
        ),
        (
            "Loon, A., & Reed, B. (1998–2017). Herons at dusk (8th ed.). Loon & Reed.",
            (1998, None, None, None, None),
        ),
    ],
)
def test_each_number_goes_to_its_field(typed, text, expected):
    parsed = typed(text)
    assert (parsed.titles, place(parsed.only), parsed.told) == (["Herons at dusk"], expected, [])


def test_an_organisation_may_have_its_acronym(typed):
    name = "Centers for Pond Control and Prevention (CPC)"
    parsed = typed(f"{name}. Herons at dusk. Marsh Wkly Rep. 2007;56(3):1045-6.")
    assert (parsed.titles, parsed.authors) == (["Herons at dusk"], [name])


def test_a_short_given_name_in_capitals_is_not_made_initials(typed):
    parsed = typed("LOON, ADA, and BO REED. “Herons.” Marsh Review 113, no. 2 (2019): 353–71.")
    assert [name.lower() for name in parsed.authors] == ["ada loon", "bo reed"]
