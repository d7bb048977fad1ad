"""What a citation prints survives the way from one format to another."""

import csv
import io
import json
import shutil

import pytest

from catalog import Catalog
from catalog.readers.bibtex.syntax import entries

HEAD = "author = {Quillon, Mara}, title = {Counting Geese with Kites over Marshes}"
RIS = "TY  - {}\nTI  - Counting Geese with Kites\nAU  - Quillon, Mara\n{}\nER  - \n"
ITEM = {
    "type": "article-journal",
    "title": "Counting Geese with Kites over Marshes",
    "author": [{"family": "Quillon", "given": "Mara"}],
    "container-title": "Pond Letters",
}


@pytest.fixture
def ingest(catalog, empty_file, write):
    shutil.copy(empty_file, catalog.path)
    return lambda text, name="own.bib": catalog.ingest([write(name, text)], quick=True)


def text(catalog, format, **options):
    catalog.export(output=(out := io.BytesIO()), format=format, **options)
    return out.getvalue().decode()


def fields(catalog, format="bibtex", **options):
    (entry,) = entries([text(catalog, format, **options)])
    return entry.fields


def item(catalog):
    (found,) = json.loads(text(catalog, "csl-json"))
    return found


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.ris", RIS.format("JOUR", "PY  - in press")),
        ("a.json", json.dumps([ITEM | {"status": "in press"}])),
        ("a.json", json.dumps([ITEM | {"issued": {"literal": "in press"}}])),
        ("a.csv", "Title,Authors,Year\nCounting Geese,Mara Quillon,in press\n"),
        ("a.bib", f"@article{{a, {HEAD}, year = {{in press}}}}"),
    ],
)
def test_in_press_is_said_in_every_format(ingest, catalog, name, source):
    ingest(source, name)
    assert "in press" in fields(catalog).values()
    assert "in press" in fields(catalog, "biblatex").values()
    assert "PY  - in press" in text(catalog, "ris")
    found = item(catalog)
    assert "in press" in (found.get("status"), found.get("issued", {}).get("literal"))


def test_a_screening_status_is_not_cited(ingest, catalog):
    ingest("title,authors,year,status\nCounting Geese,Mara Quillon,2020,accepted\n", "a.csv")
    assert "note" not in fields(catalog)


def test_an_entry_gives_its_details_to_csl_and_ris(ingest, catalog):
    ingest(
        f"@software{{a, {HEAD}, version = {{1.2}}, urldate = {{2021-03-04}}, chapter = 3,"
        " translator = {Tarvick, Odo}, editor = {Brell, Ines and others}}"
    )
    found = item(catalog)
    assert (found["version"], found["chapter-number"]) == ("1.2", "3")
    assert found["accessed"] == {"date-parts": [[2021, 3, 4]]}
    assert found["translator"] == [{"given": "Odo", "family": "Tarvick"}]
    assert found["editor"][-1] == {"literal": "others"}
    lines = {"ET  - 1.2", "Y2  - 2021/03/04", "A4  - Tarvick, Odo", "A2  - et al."}
    assert lines <= {*text(catalog, "ris").splitlines()}


def test_others_is_no_editor(ingest, catalog):
    editors = [{"family": "Brell", "given": "Ines"}, {"literal": "others"}]
    ingest(json.dumps([ITEM | {"editor": editors}]), "a.json")
    assert [str(name) for name in catalog.search("")[0].editors] == ["Ines Brell"]


@pytest.mark.parametrize("kind", ["patent", "standard"])
def test_the_number_of_a_patent_or_standard_is_no_issue(ingest, catalog, kind):
    ingest(json.dumps([ITEM | {"type": kind, "number": "EP 12"}]), "a.json")
    assert fields(catalog)["number"] == item(catalog)["number"] == "EP 12"


@pytest.mark.parametrize(("kind", "name"), [("phdthesis", "school"), ("techreport", "institution")])
def test_a_distributor_does_not_replace_the_institution(ingest, catalog, kind, name):
    ingest(f"@{kind}{{a, {HEAD}, publisher = {{Reprints}}, {name} = {{Pond College}}}}")
    assert item(catalog)["publisher"] == "Pond College"
    catalog.edit("a", publisher="Lake College")
    assert (fields(catalog)[name], fields(catalog)["publisher"]) == ("Lake College", "Reprints")


@pytest.mark.parametrize(("date", "month"), [([2021], None), ([2021, 6], "jun")])
def test_a_preprints_month_is_not_its_publications(ingest, catalog, date, month):
    ingest(f"@article{{a, {HEAD}, journal = {{arXiv:2001.00001}}, year = 2020, month = jan}}")
    ingest(json.dumps([ITEM | {"issued": {"date-parts": [date]}}]), "a.json")
    (entry,) = entries([text(catalog, "bibtex")])
    assert (entry.fields["year"], entry.expressions.get("month")) == ("2021", month)


@pytest.mark.parametrize("mark", [" et al.", ", et al.", " and et al", " and ...", " et~al."])
def test_a_cut_list_is_spelled_as_bibtex_reads_it(ingest, catalog, mark):
    ingest(f"@article{{a, title = {{Geese}}, author = {{Quillon, M. and Tarvick, O.{mark}}}}}")
    assert fields(catalog)["author"] == "Quillon, M. and Tarvick, O. and others"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "dull") for name in ("mynote", "annotate", "remarks", "todo", "private", "file2")),
        ("scan", "/home/mara/a.pdf"),
        ("eprint", "file:///a.pdf"),
    ],
)
def test_notes_and_paths_under_other_names_are_private(ingest, catalog, name, value):
    ingest(f"@article{{a, {HEAD}, {name} = {{{value}}}}}")
    assert name not in fields(catalog)
    assert fields(catalog, notes=True)[name] == value


def test_a_parent_is_found_in_a_file_beside_it(ingest, catalog, write):
    write("strings.bib", '@string{ps = "Pond Symposium"}')
    write("volumes.bib", "@proceedings{PS12, title = ps, year = 2012}")
    ingest(f"@inproceedings{{a, {HEAD}, crossref = {{ps12}}}}")
    found = fields(catalog)
    assert (found["booktitle"], found["year"]) == ("Pond Symposium", "2012")
    assert "crossref" not in found


def test_a_contested_parent_is_not_taken_and_the_export_says_so(ingest, catalog, write):
    write("one.bib", "@proceedings{ps, title = {Pond Symposium}, year = 2012}")
    write("two.bib", "@proceedings{ps, title = {Pond Symposium}, year = 2013}")
    ingest(f"@inproceedings{{a, {HEAD}, crossref = {{ps}}}}")
    assert fields(catalog)["crossref"] == "ps"
    result = catalog.export(output=io.BytesIO(), format="bibtex")
    assert "crossref was not found" in str(result.warnings)


def test_a_colleagues_catalog_cites_a_thesis_alike(ingest, catalog, tmp_path):
    ingest(RIS.format("THES", "M3  - Master's thesis\nPY  - forthcoming\nRN  - dull"), "a.ris")
    catalog.export(output=tmp_path / "theirs.db")
    with Catalog(tmp_path / "theirs.db") as theirs:
        assert text(theirs, "bibtex") == text(catalog, "bibtex")
        assert text(theirs, "bibtex").startswith("@mastersthesis")
    assert b"dull" not in (tmp_path / "theirs.db").read_bytes()


def test_a_cleared_year_is_not_in_a_spreadsheets_date(ingest, catalog):
    ingest(f"@online{{a, {HEAD}, date = {{2020-02}}}}")
    catalog.edit("a", year=None)
    (row,) = csv.DictReader(io.StringIO(text(catalog, "csv")))
    assert row["year"] == row["date"] == ""


def test_an_entry_in_press_that_has_appeared_is_named(ingest, catalog):
    ingest(f"@article{{a, {HEAD}, journal = {{Pond Letters}}, year = {{in press}}}}")
    assert not catalog.export(output=io.BytesIO(), format="bibtex").warnings
    ingest(json.dumps([ITEM | {"issued": {"date-parts": [[2021]]}, "volume": "9"}]), "a.json")
    assert "has it in print" in str(catalog.export(output=io.BytesIO(), format="bibtex").warnings)
