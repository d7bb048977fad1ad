"""Text that can be read in two ways is read rightly, or with a warning."""

import pytest

from catalog.exports.name_case import ordinary_case
from catalog.model import Name, Problem, Record
from catalog.readers import dispatch
from catalog.readers.inputs import Input
from catalog.readers.people import parted_at_capitals
from catalog.readers.plausibility import Plausibility
from catalog.text.hyphenation import LineJoiner
from catalog.text.names.parsing import parse_names

LINK = "https://arxiv.org/abs/2101.00001"


def read(text, format):
    items = list(dispatch.read(Input.of_bytes("pasted", text.encode()), format, {}))
    records, guard = [item for item in items if isinstance(item, Record)], Plausibility(format)
    for record in records:
        guard.add(record)
    problems = [item for item in items if isinstance(item, Problem)]
    return records, list(map(str, [*problems, *guard.verdict(force=False)]))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Quillon, Mara and Odo", [("Mara", "Quillon"), ("Odo", "Quillon")]),
        ("Quillon, M. & O.", [("M.", "Quillon"), ("O.", "Quillon")]),
        ("Mara Quillon - Odo Tarvick", [("Mara", "Quillon"), ("Odo", "Tarvick")]),
        ("Quillon, M. – Tarvick, O.", [("M.", "Quillon"), ("O.", "Tarvick")]),
        ("Mara Quillon - Pond University", [("Mara", "Quillon")]),
        ("Melnyk Igor V., Garcia Lopez V.", [("Igor V.", "Melnyk"), ("V.", "Garcia Lopez")]),
        ("Mohammed Al Fund", [("Mohammed Al", "Fund")]),
    ],
)
def test_people_are_parted_and_ordered_as_they_were_meant(text, names):
    assert parse_names(text) == [Name(*name) for name in names]


@pytest.mark.parametrize(
    ("family", "expected"),
    [
        ("McDONALD", "McDonald"),
        ("MacLEOD", "MacLeod"),
        ("van der BERG", "van der Berg"),
        ("d'ARCY", "d'Arcy"),
        ("DeWitt", "DeWitt"),
    ],
)
def test_capitals_after_a_prefix_become_ordinary(family, expected):
    assert ordinary_case(Name("Ann", family)).family == expected


@pytest.mark.parametrize("name", ["Hugging Face", "Ernst & Young"])
def test_a_firm_that_is_read_as_people_gets_a_warning(name):
    table = "title,author\nHerons,{}\nGeese,Xiaoling Long\n"
    _, [warning] = read(table.format(name), "csv")
    assert "line 2" in warning and f'"{name}" is read as' in warning
    [record, _], warnings = read(table.format(f"{{{name}}}"), "csv")
    assert (record.authors, warnings) == ([Name(literal=name)], [])


def test_a_table_of_family_names_gets_no_warning():
    assert read("title,author\nHerons,Loon & Reed\nGeese,Marsh & Young\n", "csv")[1] == []


def test_bare_names_that_may_be_pairs_get_a_warning():
    table = 'title,author\nHerons,"Okafor, Ngozi, Berg, Nils"\nGeese,"{}"\n'
    _, [warning] = read(table.format("Ada Loon"), "csv")
    assert "line 2" in warning and '"Okafor, Ngozi, Berg, Nils" is read as family names' in warning
    assert read(table.format("Loon, Reed, Marsh"), "csv")[1] == []


@pytest.mark.parametrize(
    ("authors", "people", "warning"),
    [
        ("Anna Loon, Peter Reed", 2, "is read as several people"),
        ("Ada Loon, Bo Reed, Cy Marsh and Di Young", 4, "is read as several people"),
        ("Ngozi Okafor, Nils Berg", 1, '"Ngozi Okafor, Nils Berg" is read as one person'),
        ("Ngozi Okafor, Nils Berg and Cy Marsh", 2, '"Ngozi Okafor, Nils Berg" is read as one'),
        ("Garcia Lopez, Ana Belen", 1, None),
        ("van der Ploeg, Sanne Marijke", 1, None),
        ("Lloyd Tarvick, Odo J.", 1, None),
        ("Quillon Brell, Ines Mirelle and Loon, Ada", 2, None),
        ("{Pond Trust, Marsh Office}", 1, None),
    ],
)
def test_a_comma_between_people_in_bibtex_gets_a_warning(authors, people, warning):
    [record], warnings = read(f"@article{{a, title={{Herons}}, author={{{authors}}}}}", "bibtex")
    assert len(record.authors) == people
    assert [warning in text for text in warnings] == [True] * bool(warning)


def test_warnings_on_names_count_those_that_they_leave_out():
    entry = "@article{{a{0}, title={{Herons {0}}}, author={{Anna Loon, Peter Reed}}}}\n"
    _, warnings = read("".join(map(entry.format, range(8))), "bibtex")
    assert len(warnings) == 5 and warnings[-1].endswith("(and 3 more)")


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("IEEE Spectrum", ["IEEE Spectrum"]),
        ("Garcia Lopez, Ana Belen", ["Ana Belen Garcia Lopez"]),
        ("Johnson Tarvick, Ana Reed", ["Johnson Tarvick", "Ana Reed"]),
    ],
)
def test_words_of_a_name_are_turned_round_only_on_a_sign(cell, names):
    [record], _ = read(f'title,author\nHerons,"{cell}"\n', "csv")
    assert list(map(str, record.authors)) == names


def test_a_year_is_a_title_only_beside_another_year():
    table = "title,author,year\n1984,George Orwell,{}\n"
    assert read(table.format(1949), "csv")[1] == []
    assert "do not look like titles" in read(table.format(1984), "csv")[1][0]


@pytest.mark.parametrize(
    ("end", "is_doubtful"),
    [
        (" (gorgeous figures)", True),
        (", utterly bonkers", True),
        (" -- borrowed from Jo", True),
        (" (in vivo)", False),
        (", with Applications to Owls", False),
    ],
)
def test_what_may_be_a_remark_in_a_title_gets_a_warning(end, is_doubtful):
    _, warnings = read(f"- Eels in Deep Wells{end} [paper]({LINK})\n", "markdown")
    assert ["may be a remark" in each for each in warnings] == [True] * is_doubtful


def test_names_that_open_a_sentence_are_no_authors():
    entry = f"- [Eels in Deep Wells]({LINK}) - Ann Lee, Bo Reed"
    assert read(f"{entry} should read it\n", "markdown")[0][0].authors == []
    assert len(read(f"{entry} et al.\n", "markdown")[0][0].authors) == 2


def test_a_year_that_only_a_heading_gives_gets_one_warning():
    text = "## 2021\n\n- [Eels in Deep Wells]({})\n- [Owls in Lit Towns](https://a.org/o.pdf)\n"
    records, [warning] = read(text.format("https://a.org/e.pdf"), "markdown")
    assert [record.year for record in records] == [2021, 2021]
    assert "line 1" in warning and "years of publication" in warning
    assert read(text.format(LINK), "markdown")[1] == []


@pytest.mark.parametrize(
    ("lines", "joined"),
    [(["our under-", "standing"], "our understanding"), (["a multi-", "modal"], "a multi-modal")],
)
def test_a_lone_hyphen_goes_from_a_word_that_never_has_one(lines, joined):
    assert LineJoiner(lines).join(lines) == joined


def test_an_unknown_publisher_is_no_part_of_an_essays_book():
    entry = 'Loon, Ada. "Geese at Dawn." Birds of the Shore, Graywolf, 2000, pp. 31-40.'
    [record], _ = read(entry, "references")
    assert (record.container, record.publisher) == ("Birds of the Shore", "Graywolf")


@pytest.mark.parametrize(
    "source",
    [
        ". pp. 25-31. In: Advances in Pond Research.",
        ", p 25-31. Advances in Pond Research.",
        ". 2019 IEEE Conference on Ponds, vol. 20.",
    ],
)
def test_a_comma_does_not_end_a_title_whose_source_is_still_to_come(source):
    [record], _ = read(
        f"Loon AB (2019) Counting Shy, Nocturnal Herons in the Dark{source}", "references"
    )
    assert record.title == "Counting Shy, Nocturnal Herons in the Dark"


def test_a_journal_that_only_a_space_parts_from_the_title_is_read_with_a_warning():
    entry = "Loon AB, Reed C: Counting herons in tidal ponds Marsh Notes 2013; 56:258-259."
    [record], [warning] = read(entry, "references")
    assert (record.title, record.container) == ("Counting herons in tidal ponds", "Marsh Notes")
    assert "only a space" in warning


def test_a_markdown_title_with_a_volume_and_pages_gets_a_warning():
    _, [warning] = read(f"- [Herons in Tidal Ponds 35(3):277-97]({LINK})\n", "markdown")
    assert "the rest of a citation" in warning


@pytest.mark.parametrize(
    ("text", "families"),
    [
        ("M. Di Renzo; Flora Da Silva; Wen Di Zhang", ["Di Renzo", "Da Silva", "Zhang"]),
        ("Ada Loon, PhD1; Bo Reed, MD, MPH1,2", ["Loon", "Reed"]),
    ],
)
def test_a_family_name_has_its_particle_and_no_degree(text, families):
    names = parse_names(text)
    assert [name.family for name in names] == families
    assert not any(map(str.isdigit, "".join(map(str, names))))


@pytest.mark.parametrize(
    "names",
    ["Ann LeBlanc; Bo Reed", "Ada LeCun; Bo DiMaggio", "Quoc Le; Bo Reed", "Cy Ott Jr.; Bo Reed"],
)
def test_names_that_run_together_are_parted_between_people(names):
    assert parted_at_capitals(names.replace("; ", "")) == names


def test_initials_after_a_name_in_bibtex_get_a_warning():
    _, [warning] = read("@article{a, title={Herons}, author={Loon AB and Reed B}}", "bibtex")
    assert '"Loon AB" is read with its initials as the family name' in warning


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("PT J\nAU Loon, A\nCA POND Study Grp\nTI Herons\nER\n", "wos"),
        ("PT\tAU\tCA\tTI\tUT\nJ\tLoon, A\tPOND Study Grp\tHerons\tWOS:1\n", "csv"),
        ("TY  - JOUR\nAU  - Loon, A\nA1  - POND Study Grp\nTI  - Herons\nER  - \n", "ris"),
    ],
)
def test_a_group_follows_the_people_who_write_for_it(text, format):
    [record], _ = read(text, format)
    assert record.authors == [Name("A", "Loon"), Name(literal="POND Study Grp")]


@pytest.mark.parametrize(
    "fields", ["ELEC\nVL  - 2022\nIS  - 14 March", "BOOK\nSP  - 738"], ids=["access", "extent"]
)
def test_a_day_of_access_and_a_number_of_pages_are_not_cited(fields):
    [record], _ = read(f"TY  - {fields}\nTI  - Herons\nPY  - 2019\nER  - \n", "ris")
    assert (record.volume, record.issue, record.pages) == (None, None, None)


def test_authors_on_one_endnote_line_are_parted():
    [record], _ = read("%0 Journal Article\n%A 王小明 %A 李娜\n%T Herons\n", "endnote")
    assert list(map(str, record.authors)) == ["王小明", "李娜"]


def test_a_column_of_first_authors_gives_a_list_that_is_cut():
    [record], _ = read("title,first_author,year\nHerons,Ada Loon,2021\n", "csv")
    assert record.more_authors


def test_a_stray_semicolon_joins_no_names():
    cell = "Loon, A., Reed, B., Ott, C.; Marsh, D., Young, E."
    [record], _ = read(f'title,authors\nHerons,"{cell}"\n', "csv")
    assert [name.family for name in record.authors] == ["Loon", "Reed", "Ott", "Marsh", "Young"]
