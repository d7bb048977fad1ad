import pytest

from catalog.errors import InputError
from catalog.readers.plausibility import Plausibility


def verdict(parsed, *, force=False):
    plausibility = Plausibility(parsed.format)
    for record in parsed.records:
        plausibility.add(record)
    return [str(problem) for problem in plausibility.verdict(force=force)]


@pytest.mark.parametrize(
    "table",
    [
        "Name,Title,Department,Email\nAda Loon,Professor,Physics,a@a.org\n"
        "Bo Reed,Registrar,Law,b@a.org",
        "Name,Title\nAda Loon,Senior Lecturer in Physics\nBo Reed,Lab Manager",
        "Title,First Name,Last Name\nDr.,Ada,Loon\nMr,Bo,Reed",
        '[{"title": "Chef", "phone": "1"}, {"title": "Head of Sales", "phone": "2"}]',
    ],
)
def test_a_table_of_staff_is_refused_unless_forced(parse, table):
    with pytest.raises(InputError, match=r"2 of 2 rows look like people.*--force"):
        verdict(parse(table))
    (warning,) = verdict(parse(table), force=True)
    assert "people with job titles" in warning


@pytest.mark.parametrize(
    "table",
    [
        "Title,Authors,Email\nThe Tide Manager,Ada Loon,a@a.org\nFog Lamps,Bo Reed,b@a.org",
        "Name,Title,Department\nAda Loon,How the tides sort the pebbles of beaches,Physics\n"
        "Bo Reed,Lanterns are hard to see in fog,Law",
        "Title,Year\nThe Reflective Engineer,2001\nFog Lamps,2002",
    ],
)
def test_papers_beside_a_department_or_an_address_are_not_staff(parse, table):
    assert not any("job titles" in told for told in verdict(parse(table)))


@pytest.mark.parametrize(
    ("table", "unused"),
    [
        ("title,owner,state\nFix the door,al,open\nPaint the shed,bo,done", "'owner', 'state'"),
        (
            "title,author,state,url\nIt hangs,al,open,https://example.org/1\n"
            "It leaks,bo,open,https://example.org/2",
            "'state'",
        ),
        ("- title: Getting started\n  url: /start/\n- title: Help\n  url: /help/", "'url'"),
    ],
)
def test_a_table_with_nothing_bibliographic_gets_one_warning(parse, table, unused):
    (told,) = verdict(parse(table))
    assert f"({unused})" in told
    assert "--map" in told


@pytest.mark.parametrize(
    "table",
    [
        "title,mood\nHerons at dusk,good\nOwls at dawn,bad",
        "title,year,mood,shelf\nHerons at dusk,2019,good,1\nOwls at dawn,2020,bad,2",
        "title,url,mood,shelf\nHerons,https://arxiv.org/abs/2101.00001,good,1\nOwls,,bad,2",
    ],
)
def test_a_sparse_reading_list_gets_no_warning(parse, table):
    assert verdict(parse(table)) == []
