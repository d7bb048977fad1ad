import csv
import io

import pytest

from catalog.readers.libraries.attachments import pdfs_in_file_field
from catalog.readers.libraries.zotero_notes import note_text
from tests.ingest.test_zotero import KEY, own_tags, pdf, warnings
from tests.samples import KITES, PEBBLES, lines

BIB = """
@article{quillon_tidal_2021,
\ttitle = {Tidal Sorting of Pebbles},
\tauthor = {Quillon, Mara and Tarvick, Odo},
\tyear = {2021},
\tkeywords = {Computer Science - Machine Learning, must read, thesis},
\tannote = {Is 5\\% enough?
See table 2.},
\tannote = {Ask Odo},
\tfile = {Snapshot:files/3/page.html:text/html;Full Text:files/4/a\\; b.pdf:application/pdf},
}
"""


def table(**cells):
    row = {
        **{"Key": "ABCD2345", "Item Type": "journalArticle", "Publication Year": "2021"},
        **{"Author": "Quillon, Mara; Tarvick, Odo", "Title": PEBBLES["title"], "Notes": ""},
        **{"File Attachments": "", "Manual Tags": "", "Automatic Tags": ""},
        **{name.replace("_", " "): value for name, value in cells.items()},
    }
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows([row, row.values()])
    return out.getvalue()


def keywords(paper):
    return [tag.name.lower() for tag in paper.tags if tag.origin == "source"]


def test_csv_brings_tags_notes_and_files(catalog, write):
    file = write("storage/Tides; a survey.pdf", pdf("The marram holds."))
    export = table(
        Notes="<div><p>One; <b>two</b></p></div>; <p>Ask Odo</p>",
        File_Attachments=f"/snap/page.html; ; {file}; ",
        Manual_Tags="must read; tides, spring",
        Automatic_Tags="Sediment",
    )
    assert catalog.ingest(write("My Library.csv", export)).problems == []
    paper = catalog.get(KEY)
    assert (own_tags(paper), keywords(paper)) == (["must read", "tides, spring"], ["sediment"])
    assert (paper.notes, paper.files) == (["One; two", "Ask Odo"], [str(file)])
    assert catalog.search("text:marram").total == 1


def test_a_csv_is_known_whatever_the_case_of_its_header(catalog, write):
    header, row = table(Manual_Tags="mine").split("\n", 1)
    catalog.ingest(write("a.csv", f"{header.upper()}\n{row}"))
    assert own_tags(catalog.get(KEY)) == ["mine"]


def test_a_later_csv_is_followed_by_item_key(catalog, write):
    catalog.ingest(write("a.csv", table(Manual_Tags="old", DOI="10.5555/a")))
    catalog.ingest(write("a.csv", table(Manual_Tags="new", DOI="10.5555/b", Title="Shingle")))
    assert [(paper.key, own_tags(paper)) for paper in catalog.search()] == [(KEY, ["new"])]


def test_bibtex_brings_tags_notes_and_files(catalog, write):
    file = write("export/files/4/a; b.pdf", pdf("The marram holds."))
    receipt = catalog.ingest(write("export/export.bib", BIB))
    paper = catalog.get(KEY)
    assert own_tags(paper) == ["must read", "thesis"]
    assert keywords(paper) == ["computer science - machine learning"]
    assert (paper.notes, paper.files) == (["Is 5% enough?\n\nSee table 2.", "Ask Odo"], [str(file)])
    assert ["which tags are automatic" in text for text in warnings(receipt)] == [True]


def test_better_bibtex_has_its_notes_where_others_have_a_printed_remark(catalog, write, tmp_path):
    entry = (
        "@article{quillonTidalSortingPebbles2021,\n  title = {Tides},\n  annotation = {12 cites},"
    )
    catalog.ingest(write("a.bib", entry + "\n  note = {Secret\\par Second}\n}"))
    assert catalog.search()[0].notes == ["Secret\n\nSecond"]
    for name, notes in (("a.db", None), ("b.bib", None), ("c.bib", True)):
        catalog.export(output=tmp_path / name, notes=notes)
        assert (b"Secret" in (tmp_path / name).read_bytes()) == bool(notes)


def test_two_exports_of_one_library_give_each_note_once_and_agree_on_tags(catalog, write):
    notes = "<p>Is 5% enough?<br>See table 2.</p>; <p>Ask Odo</p>"
    catalog.ingest(write("a.csv", table(Notes=notes, Automatic_Tags="thesis")))
    catalog.ingest(write("a.bib", BIB))
    assert (len(catalog.get(KEY).notes), own_tags(catalog.get(KEY))) == (2, ["must read"])


def test_the_catalogs_own_bibliography_of_such_entries_adds_nothing(catalog, write, tmp_path):
    catalog.ingest(write("a.bib", BIB))
    catalog.note(KEY, "Mine")
    before = catalog.get(KEY)
    catalog.export(output=tmp_path / "out.bib", notes=True)
    catalog.ingest(tmp_path / "out.bib")
    assert (catalog.get(KEY).notes, own_tags(catalog.get(KEY))) == (before.notes, own_tags(before))


def test_a_tag_that_was_removed_leaves_the_entrys_keywords(catalog, write):
    catalog.ingest(write("a.bib", BIB))
    catalog.tag_remove("thesis", KEY)
    assert "keywords = {Computer Science - Machine Learning, must read}," in catalog.bibtex(KEY)


def test_another_bibliographys_keywords_stay_the_authors_but_its_pdf_is_attached(catalog, write):
    file = write("pdfs/tides.pdf", pdf("The marram holds."))
    entry = "@article{q21, title={Tides}, keywords={sand}, file={:pdfs/tides.pdf:PDF}}"
    catalog.ingest(write("jabref.bib", entry), quick=True)
    paper = catalog.get("q21")
    assert (own_tags(paper), keywords(paper), paper.files) == ([], ["sand"], [str(file)])


def test_a_shared_catalog_names_no_attachment(catalog, write, tmp_path):
    write("files/4/a; b.pdf", pdf("The marram holds."))
    catalog.ingest([write("a.bib", BIB), write("b.jsonl", lines(KITES))])
    catalog.export(output=tmp_path / "shared.db", format="sqlite")
    shared = (tmp_path / "shared.db").read_bytes()
    assert PEBBLES["title"].encode() in shared
    assert b"b.pdf" not in shared
    assert b"Ask Odo" not in shared


@pytest.mark.parametrize(
    ("field", "paths"),
    [
        (r"Text:C\:\\Users\\ada\\a.pdf:application/pdf", [r"C:\Users\ada\a.pdf"]),
        (r":C$\backslash$:/Users/ada/a.pdf:pdf", ["C:/Users/ada/a.pdf"]),
        (r"C:\Users\ada\a.pdf", [r"C:\Users\ada\a.pdf"]),
        ("/home/ada/a.pdf;/home/ada/b.html;b: c.PDF", ["/home/ada/a.pdf", "b: c.PDF"]),
        (r":home/ada/a{\_}b.pdf:pdf", ["home/ada/a_b.pdf"]),
        ("https://example.org/a.pdf", []),
        ("", []),
    ],
)
def test_each_tools_way_to_name_files_is_read(field, paths):
    assert pdfs_in_file_field(field) == paths


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<h1>Tides</h1>\n<p>A <em>b</em>c&nbsp;d<br>e</p>", "Tides\n\nA bc d\ne"),
        (
            "<p>So:</p><ol><li><p>a</p><ul><li>b</li></ul></li><li>c</li></ol>d",
            "So:\n\n1. a\n  - b\n2. c\n\nd",
        ),
        (
            '<p><a href="https://example.org/x">this</a>, <img alt=""></p>',
            "this (https://example.org/x), [image]",
        ),
        (
            "<table><tr><th>a</th><th><p>b</p></th></tr><tr><td>1</td><td>2</td></tr></table>",
            "a | b\n1 | 2",
        ),
        ("<pre>if x:\n    y</pre><script>z</script>", "if x:\n    y"),
        ("<p>10<sup>-3</sup> of H<sub>2</sub>O, <s>not</s></p>", "10⁻³ of H₂O, ~~not~~"),
        ("<table><tr><td>a</td><td></td><td>c</td></tr></table>", "a | | c"),
        ("plain, with x < y", "plain, with x < y"),
    ],
)
def test_a_note_keeps_its_shape_as_text(html, text):
    assert note_text(html) == text
