"""Names and links as people type them into a table or a .bib file."""

import pytest

from catalog.identity.identifiers import identify


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("SMITH JA, DOE B, LI X", ["J. A. SMITH", "B. DOE", "X. LI"]),
        ("Wei Zhang1, Li Na3, Jun Ma2", ["Wei Zhang", "Li Na", "Jun Ma"]),
        ("Jane Doe, RN; John Roe, PharmD, BCPS", ["Jane Doe", "John Roe"]),
        ("Jane Doe; John Roe, Research Assistant", ["Jane Doe", "John Roe"]),
    ],
)
def test_a_cell_of_authors(parse, cell, names):
    assert parse(f'title,authors,year\nTides,"{cell}",2020\n').authors == names


@pytest.mark.parametrize(
    ("field", "count"),
    [
        (r"Ann Lee \& Bo Reed", 2),
        (r"Lee, A. \& Reed, B.", 2),
        (r"John Wiley \& Sons", 1),
        (r"{Ann Lee \& Bo Reed}", 1),
    ],
)
def test_an_ampersand_parts_whole_names_in_bibtex(parse, field, count):
    assert len(parse(f"@book{{a, title={{Tides}}, author={{{field}}}}}").authors) == count


@pytest.mark.parametrize("link", ["doi.org/10.1234/abc", "dx.doi.org/10.1234/abc", "10.1234/abc"])
def test_a_link_without_a_scheme_gives_its_doi(parse, link):
    assert identify(parse(f"title,year,Link\nTides,2020,{link}\n").only).doi == "10.1234/abc"
