import pytest

from tests.readers.drawn_pdfs import FIRST_PAGE, column, drawn, read

PEOPLE = ["Mara A. Quillon", "Odo Tarvick", "Ines Rottgar"]


def authors(lines):
    record = read(drawn([FIRST_PAGE[0], *column(675, *lines, size=9), *FIRST_PAGE[3:]]))
    assert record.title == "Tidal Sorting of Pebbles"
    return list(map(str, record.authors))


@pytest.mark.parametrize(
    "byline",
    [
        "Mara A. Quillon, MD, MPH; Odo Tarvick, PhD; Ines Rottgar, MBBS",
        "Mara A. Quillon, MD, FMedSci; Odo Tarvick, MS;|Ines Rottgar, BA, FRCPCH",
        "Mara A. Quillon, MD; Odo Tarvick, PhD;|Ines Rottgar, MS",
        "Mara A. Quillon, MD; Odo Tarvick, PhD; Ines Rottgar, MS|Quarvik Tolm, Bethesda, MD, USA",
        "Mara A. Quillon, MD; Odo Tarvick, PhD; Ines|Rottgar, MBBS",
        "Mara A. Quillon, M.D., Ph.D., Odo Tarvick, M.B., B.S., and Ines Rottgar, M.Stat.",
        "Mara A. Quillon, M.D., Odo Tarvick, M.D.,|Dr.P.H., and Ines Rottgar, Ph.D.",
        "Mara A. Quillon MD PhD, Odo Tarvick MSc, Ines Rottgar RN",
        "MARA A. QUILLON, M.D., ODO TARVICK, PHD, AND INES ROTTGAR, M.D.",
    ],
)
def test_degrees_are_not_authors_and_hide_none(byline):
    assert authors(byline.split("|")) == PEOPLE


def test_initials_that_spell_a_degree_stay():
    assert authors(["M.D. Quillon, R.N. Tarvick"]) == ["M.D. Quillon", "R.N. Tarvick"]


@pytest.mark.parametrize(
    ("ending", "group"),
    [
        ("; for the TIDE Study Group", "TIDE Study Group"),
        (" on behalf of the TIDE investigators", "TIDE investigators"),
        (", on behalf of the TIDE Collaborators†", "TIDE Collaborators"),
        (", M.D., for the TIDE|Research Group*", "TIDE Research Group"),
        (", M.D.,|for the TIDE Investigators*", "TIDE Investigators"),
        (", on|behalf of the TIDE Trial Team", "TIDE Trial Team"),
        (", and the Tide Mapping Consortium", "Tide Mapping Consortium"),
        (", for the Tide Mapping|Initiative Study Group", "Tide Mapping Initiative Study Group"),
    ],
)
def test_the_group_that_ends_a_byline_is_its_last_author(ending, group):
    assert authors((", ".join(PEOPLE) + ending).split("|")) == [*PEOPLE, group]


def test_a_group_in_an_affiliation_is_no_author():
    lines = [", ".join(PEOPLE), "Pond University and the Marsh Research Group"]
    assert authors(lines) == PEOPLE
