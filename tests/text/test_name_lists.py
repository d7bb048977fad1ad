"""Organisations, marks of a cut list and separators, none of which may become a person."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.model import Name
from catalog.readers.people import people
from catalog.text.names.et_al import is_cut
from catalog.text.names.parsing import parse_name, parse_names

ADA, BO = Name("Ada", "Loon"), Name("Bo", "Reed")
BODIES = [
    "United Nations",
    "World Bank",
    "U.S. Census Bureau",
    "U.S. Army",
    "Asian Development Bank",
    "Human Rights Watch",
    "British Council",
    "Save the Children",
    "Mistral AI",
    "Banco de España",
    "Ministerio de Ciencia y Tecnología y Medio Ambiente",
    "Robert Koch-Institut",
    "Ministry of Health, Labour and Welfare",
    "Department for Environment, Food & Rural Affairs",
    "United Nations Educational, Scientific and Cultural Organization",
    "United Nations, Department of Economic and Social Affairs, Population Division",
]
PEOPLE = [
    Name("Steven", "Bank"),
    Name("Randolph E.", "Bank"),
    Name("Mary Ann", "Council"),
    Name("Charity", "Ngilu"),
    Name("Joan", "Company"),
    Name("J. A.", "Nations"),
    Name("Long", "Ai"),
    Name("José", "Ortega y Gasset"),
    Name("Maria", "Costa e Silva"),
]


@pytest.mark.parametrize("body", BODIES)
def test_an_organisation_is_one_author(body):
    assert parse_names(body) == [parse_name(body)] == [Name(literal=body)]


@pytest.mark.parametrize("markup", ["prose", "tex"])
@pytest.mark.parametrize("name", PEOPLE, ids=str)
def test_a_person_may_have_a_word_of_an_organisation_or_a_conjunction(name, markup):
    assert parse_names(str(name), markup) == [name]
    assert parse_names(f"{name.family}, {name.given}", markup) == [name]


@pytest.mark.parametrize(
    ("text", "bodies"),
    [
        ("Bank, World", ["World Bank"]),
        ("Group, Pond Cohort Study", ["Pond Cohort Study Group"]),
        ("World Bank, United Nations", ["World Bank", "United Nations"]),
    ],
)
def test_a_comma_may_invert_an_organisation_or_part_two(text, bodies):
    assert parse_names(f"{text} and Loon, Ada") == [*(Name(literal=b) for b in bodies), ADA]


@pytest.mark.parametrize(
    "text",
    [
        "Ada Loon, Bo Reed +3 more",
        "Ada Loon, Bo Reed+3 more",
        "Ada Loon; Bo Reed; + 3 more",
        "Ada Loon, +3 authors, Bo Reed",
        "Ada Loon; +3 authors Bo Reed",
        "Ada Loon, Bo Reed (+3)",
        "Ada Loon, Bo Reed, and three others",
        "Ada Loon, Bo Reed, Show all 12 authors",
        "Ada Loon, Bo Reed, et al. (12 additional authors not shown)",
        "Ada Loon, Bo Reed and co-workers",
        "Ada Loon, Bo Reed y otros",
        "Ada Loon, Bo Reed et coll.",
    ],
)
def test_a_mark_of_more_authors_is_no_person(text):
    assert (parse_names(text), is_cut(text)) == ([ADA, BO], True)


@pytest.mark.parametrize("text", ["Unknown Author", "No authors listed", "Not available"])
def test_a_note_that_authors_are_missing_is_no_person(text):
    assert people(text) == []


@pytest.mark.parametrize(
    ("text", "families"),
    [
        ("García, M., López, A. y Pérez, J.", "García|López|Pérez"),
        ("García M, López A y Pérez J", "García|López|Pérez"),
        ("García López, María y Pérez Ruiz, Juan", "García López|Pérez Ruiz"),
        ("Santiago Ramón y Cajal y Juan Pérez", "Ramón y Cajal|Pérez"),
        ("Ramón y Cajal, S. y Ortega y Gasset, J.", "Ramón y Cajal|Ortega y Gasset"),
        ("María García e Isabel Pérez", "García|Pérez"),
        ("Loon, Ada / Reed, Bo", "Loon|Reed"),
        ("Loon, Reed & Marsh", "Loon|Reed|Marsh"),
        ("约翰•史密斯", "约翰•史密斯"),
    ],
)
def test_a_conjunction_parts_only_whole_names(text, families):
    assert "|".join(name.family for name in parse_names(text)) == families


@given(
    st.lists(st.sampled_from([ADA, BO, *PEOPLE[:5]]), min_size=1, max_size=5),
    st.sampled_from([" y ", " und ", " And ", " / ", " · ", " • ", "; ", " and "]),
)
def test_any_separator_gives_back_the_people(names, separator):
    assert parse_names(separator.join(map(str, names))) == names


@pytest.mark.parametrize(
    "text",
    [
        "Ada Loon a,b, Bo Reed b",
        "Ada Loon a, b, *, Bo Reed c",
        "Ada Loon a b, Bo Reed b",
        "Ada Loon a,* and Bo Reed b,1",
        "Ada Loon a; Bo Reed b*",
        "Ada Loonᵃ,ᵇ, Bo Reed ᵇ",
        "Ada Loona,b, Bo Reedb,*",
    ],
)
def test_the_letters_of_affiliations_are_no_part_of_a_name(text):
    assert parse_names(text) == [ADA, BO]


@pytest.mark.parametrize(
    ("text", "families"),
    [
        ("Loon a,b", ["Loon"]),
        ("Ana Sousa e Silva, Bo Reed", ["Sousa e Silva", "Reed"]),
        ("Ada Loon a, d'Arcy Reed b", ["Loon", "Reed"]),
        ("Ada Costa,b, Bo Marsh, Cy Ott", ["Costa", "Marsh", "Ott"]),
    ],
)
def test_a_names_own_letters_stay(text, families):
    assert [name.family for name in parse_names(text) if len(name.family) > 1] == families


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada and Bo Loon", ["Ada Loon", "Bo Loon"]),
        ("Ada M. & Bo van Loon", ["Ada M. van Loon", "Bo van Loon"]),
        ("A. and B. Loon", ["A. Loon", "B. Loon"]),
        ("Mausam and Bo Loon", ["Mausam", "Bo Loon"]),
        ("Thomas A. and Reed B.", ["A. Thomas", "B. Reed"]),
        ("James and Reed", ["James", "Reed"]),
    ],
)
def test_a_family_name_that_is_written_once_belongs_to_both(text, names):
    assert list(map(str, parse_names(text))) == names


@pytest.mark.parametrize(
    ("text", "markup", "names"),
    [
        ("Quillon, Rottgar, Tarvick, Ho", "prose", ",Quillon|,Rottgar|,Tarvick|,Ho"),
        ("Wang, Wei, Li, Xiaoming", "prose", "Wei,Wang|Xiaoming,Li"),
        ("Loon, Ada, Reed, Bo", "prose", "Ada,Loon|Bo,Reed"),
        ("QUILLON Jean-Luc, LE TARVIC Mara", "prose", "Jean-Luc,QUILLON|Mara,LE TARVIC"),
        ("WANG Wei and JRR Loon", "tex", "Wei,WANG|JRR,Loon"),
        ("Loon, Ada, Ed.", "prose", "Ada,Loon"),
        ("St. Loon, Ada, DNP, APRN, FNP-BC", "prose", "Ada,St. Loon"),
        ("Ada Loon and : and Bo Reed", "tex", "Ada,Loon|Bo,Reed"),
        ("Loon, Ed", "prose", "Ed,Loon"),
        ("Loon, Ada, 1938- editor.", "prose", "Ada,Loon"),
        ("Loon, Ada, trans. Bo Reed", "prose", "Ada,Loon"),
        ("Ada Loon, Bo Reed", "tex", "Ada,Loon|Bo,Reed"),
        ("A. Loon, B. Reed", "tex", "A.,Loon|B.,Reed"),
        ("Garcia Lopez, Ana Belen", "tex", "Ana Belen,Garcia Lopez"),
        ("Simon Lopez, Maria Jose", "tex", "Maria Jose,Simon Lopez"),
        ("A. Loon \\emph{et al.}", "tex", "A.,Loon"),
        ("A. Loon {\\em et~al.}", "tex", "A.,Loon"),
        ("Ada Loon 0001 and Bo Reed", "tex", "Ada,Loon|Bo,Reed"),
        ("Team, Pebnet and Collaboration, CMX", "tex", "Pebnet Team|CMX Collaboration"),
        ("Team, Victoria", "tex", "Victoria,Team"),
    ],
)
def test_names_as_catalogues_and_bibliographies_have_them(text, markup, names):
    found = people(text, markup)
    assert "|".join(n.literal or f"{n.given},{n.family}" for n in found) == names
