"""Commands of several files' preambles, which must each keep their own text."""

import io
import shutil

import pytest

from catalog import Catalog

ENTRY = r"@book{%s, author = {Quillon, Mara}, title = {%s of \full{%s}}, year = 2021}"
PREAMBLE = r'@preamble{"\newcommand{\sys}{%s} \newcommand{\full}[1]{\sys{} #1}"}'
PEBBLES, MOSS = ENTRY % ("a", "Tides", "Beaches"), ENTRY % ("b", "Growth", "Roofs")
TITLES = ["Tides of PebNet Beaches", "Growth of MossNet Roofs"]


@pytest.fixture
def ingest(catalog, empty_file, tmp_path):
    """Ingest each text as a file in a folder of its own."""

    def ingest(*texts):
        shutil.copy(empty_file, catalog.path)
        paths = [tmp_path / str(at) / "refs.bib" for at in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.parent.mkdir()
            path.write_text(text)
        catalog.ingest(paths, quick=True)

    return ingest


@pytest.mark.parametrize("format", ["bibtex", "biblatex"])
def test_clashing_commands_are_read_back_with_their_own_text(ingest, catalog, tmp_path, format):
    ingest(PREAMBLE % "PebNet" + PEBBLES, PREAMBLE % "MossNet" + MOSS)
    result = catalog.export(output=tmp_path / "out.bib", format=format)
    assert "renamed" in str(result.warnings)
    with Catalog(tmp_path / "theirs.db") as theirs:
        theirs.ingest([tmp_path / "out.bib"], quick=True)
        assert [theirs.get(key).title for key in "ab"] == TITLES


def test_latex_prints_each_clashing_command_with_its_own_text(ingest, catalog, write, run):
    ingest(PREAMBLE % "PebNet" + PEBBLES, PREAMBLE % "MossNet" + MOSS)
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{out}\showoutput"
    doc = write("doc.tex", rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    catalog.export(output=doc.with_name("out.bib"), format="bibtex")
    write("doc.aux", "\\citation{*}\n\\bibstyle{plain}\n\\bibdata{out}\n")
    run("bibtex", "doc")
    run("pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "doc")
    log = doc.with_suffix(".log").read_text(errors="replace").splitlines()
    printed = "".join(line[-1] for line in log if "\\OT1/cmr/m/it/" in line)
    assert all(title.replace(" ", "") in printed for title in TITLES)


def test_equal_definitions_keep_their_name(ingest, catalog):
    ingest(PREAMBLE % "PebNet" + PEBBLES, PREAMBLE % "PebNet" + MOSS)
    assert not catalog.export(output=(out := io.BytesIO()), format="bibtex").warnings
    assert out.getvalue().count(rb"\providecommand") == 2


@pytest.mark.parametrize(
    ("texts", "warning"),
    [
        ((PREAMBLE % "PebNet" + PEBBLES, MOSS), "will print another entry's text"),
        ((PEBBLES, PREAMBLE % "MossNet" + MOSS), "renamed"),
    ],
)
def test_an_undefined_command_does_not_silently_take_anothers_text(ingest, catalog, texts, warning):
    ingest(*texts)
    assert warning in str(catalog.export(output=io.BytesIO(), format="bibtex").warnings)


def test_a_command_comes_from_a_file_beside_one(catalog, write):
    write("defs.bib", PREAMBLE % "PebNet")
    own = write("own.bib", r'@preamble{"\def\full#1{MossNet #1}"}' + MOSS)
    catalog.ingest([own], quick=True)
    assert catalog.get("b").title == TITLES[1]
    own.unlink()
    catalog.ingest([write("refs.bib", PEBBLES)], quick=True)
    assert catalog.get("a").title == TITLES[0]


def test_a_command_that_other_files_contest_is_kept_as_text(catalog, write):
    write("one.bib", r'@preamble{"\def\sys{PebNet}"}')
    write("two.bib", r'@preamble{"\def\sys{MossNet}"}')
    receipt = catalog.ingest([write("refs.bib", r"@book{a, title = {Tides of \sys}}")], quick=True)
    assert "Net" not in catalog.get("a").title
    assert "other files disagree" in receipt.problems[0].message
