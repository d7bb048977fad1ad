import io
import json
import os
import shutil
import zipfile

import pytest

from catalog import CatalogError, MissingExtraError
from catalog.exports.styled import styles

KEY = "loon2021tidal"
PAPER = {
    "title": "Tidal sorting with BERT", "authors": ["Ada Loon", "Bo van Reed"], "year": 2021,
    "journal": "Journal of Shores", "type": "article-journal", "volume": "3", "issue": "2",
    "pages": "10-19", "doi": "10.1234/tidal",
}  # fmt: skip
STYLE = '<style xmlns="http://purl.org/net/xbiblio/csl" version="1.0" class="in-text">{}</style>'
DEPENDENT = '<info><link rel="independent-parent" href="http://127.0.0.1:9/{}"/></info>'
TITLES = (
    '<info/><citation><layout><text variable="title"/></layout></citation>'
    '<bibliography><layout><text variable="title"/></layout></bibliography>'
)


@pytest.fixture
def pandoc():
    if not shutil.which("pandoc"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("pandoc is not installed")


@pytest.mark.parametrize(
    ("style", "start"),
    [
        ("APA", "Loon, A., & van Reed, B. (2021). Tidal sorting with BERT. Journal of Shores, 3"),
        ("ieee", "[1] A. Loon and B. van Reed, “Tidal sorting with BERT,” Journal of Shores"),
        ("vancouver", "1. Loon A, van Reed B. Tidal sorting with BERT. Journal of Shores. 2021;3"),
        ("4or", "Loon A, van Reed B (2021) Tidal sorting with BERT. Journal of Shores 3:10–19."),
    ],
)  # fmt: skip
def test_show_prints_a_reference_in_a_style(load, cli, pandoc, style, start):
    load(PAPER)
    assert cli("show", KEY, "--style", style).stdout.startswith(start)


def test_a_numbered_list_follows_the_document_and_names_arxiv(load, cli, write, pandoc, tmp_path):
    load(PAPER, {"title": "Geese", "authors": ["Al Zed"], "year": 2020, "arxiv": "2001.01234"})
    document = write("paper.tex", rf"\cite{{zed2020geese}} \cite{{{KEY}}}")
    first, second = cli("export", "--cited-in", document, "--style", "ieee").stdout.split("\n\n")
    assert first.startswith("[1] A. Zed") and "2001.01234" in first and second.startswith("[2]")
    cli("export", "--style", "ieee", "-o", tmp_path / "list.docx")
    with zipfile.ZipFile(tmp_path / "list.docx") as word:
        assert b"Shores" in word.read("word/document.xml")
    assert json.loads(cli("show", KEY, "--style", "ieee", "--format", "json").stdout)["formatted"]


def test_text_stays_text(load, write, pandoc):
    catalog = load(PAPER)
    title = r"A *b* [c](d) @e `f` x<y \input{g} ![h](i.png) <script>"
    with catalog._db.write() as writer:  # noqa: SLF001
        writer.sql.execute("UPDATE papers SET title = ?", (title,))
    style = str(write("titles.csl", STYLE.format(TITLES)))
    assert catalog.cite(KEY, style) == title
    for format, escaped in (("html", b"&lt;script&gt;"), ("markdown", rb"\*b\* \[c\](d)")):
        catalog.export(output=(out := io.BytesIO()), format=format, style=style)
        assert escaped in out.getvalue() and b"<script" not in out.getvalue().replace(b"\\<", b"")


def test_pandoc_is_never_given_an_address_to_fetch(write):
    write("parent.csl", STYLE.format(DEPENDENT.format("further") + TITLES))
    xml = styles.load(str(write("child.csl", STYLE.format(DEPENDENT.format("parent"))))).xml
    assert b"bibliography" in xml and b"127.0.0.1" not in xml


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("http://127.0.0.1:9/apa.csl", "never downloaded"),
        ("ieeee", "Did you mean ieee"),
        ("absent.csl", "cannot be read"),
        ("<style", "not a CSL style"),
        (STYLE.format("<citation/>"), "no list of references"),
        (STYLE.format(DEPENDENT.format("unheard-of")), "Put unheard-of.csl beside it"),
    ],
)
def test_a_style_that_cannot_be_used_is_explained(write, style, message):
    with pytest.raises(CatalogError, match=message):
        styles.load(str(write("own.csl", style)) if style[0] == "<" else style)


def test_a_missing_program_or_extra_is_named(load, monkeypatch, tmp_path):
    catalog = load(PAPER)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CatalogError, match="needs the program pandoc"):
        catalog.cite(KEY)
    monkeypatch.setattr(styles, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match="'styles' extra"):
        catalog.cite(KEY)


@pytest.mark.parametrize(
    "options",
    [["--style", "apa", "-f", "ris"], ["-f", "docx"], ["--style", "apa", "--group-by", "tag"]],
)
def test_a_style_goes_only_with_a_list_of_references(load, cli, options):
    load(PAPER)
    done = cli("export", *options)
    assert done.exit_code and "--style" in done.stderr


def test_a_preprint_that_is_cited_as_its_publication_is_reported(load, write, pandoc):
    catalog = load(PAPER)
    names = " and ".join(PAPER["authors"])
    fields = f"title={{{PAPER['title']}}}, author={{{names}}}, year={PAPER['year']}"
    catalog.ingest([write("a.bib", f"@misc{{early, {fields}, eprint={{2001.01234}}}}")])
    result = catalog.export(output=io.BytesIO(), style="apa", format="text")
    assert "is a preprint, and its publication is cited" in result.warnings[0]
