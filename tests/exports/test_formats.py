"""What each format writes, read by the programs that it is for."""

import csv
import io
import json
import zipfile

import pytest

from catalog.errors import UsageError
from catalog.exports import registry
from catalog.exports.bib.capitals import protect
from catalog.exports.bib.latex import to_latex
from catalog.exports.sections import divide
from catalog.model import Link, Name, Paper, Tag

FORMULAS = ("=1+1", "+cmd", "-2", "@SUM(A1)")


def paper(key="k", **fields):
    return Paper(key=key, **{"title": "Tides", "year": 2021, **fields})


@pytest.mark.parametrize(
    ("title", "abstract", "protected"),
    [
        ("BERT and ImageNet in 3D", "", "{BERT} and {ImageNet} in {3D}"),
        ("A Study: A Part of Part I", "", "A Study: A Part of Part {I}"),
        ("Inference for Markov chains", "", "Inference for {Markov} chains"),
        ("Herons visiting England and Wales", "", "Herons visiting {England} and {Wales}"),
        ("Sorting Pebbles using Tides", "", "Sorting Pebbles using Tides"),
        ("Fast Bayesian Trees", "We grow fast Bayesian trees.", "Fast {Bayesian} Trees"),
        ("Étude of ÉCOLE", "", r"{\'E}tude of {{\'E}COLE}"),
        (r"An $O(n^2)$ Bound", "", r"An {$O(n^2)$} Bound"),
    ],
)
def test_capitals_that_belong_to_a_name_are_protected(title, abstract, protected):
    assert protect(title, abstract, unicode_letters=False) == protected


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("from $5 to $10_000", r"from \$5 to \$10\_000"),
        (r"$\tilde{O}(\sqrt{T})$", r"{$\tilde{O}(\sqrt{T})$}"),
        (r"$\input{x}$", r"\${\textbackslash}input{\textbraceleft}x{\textbraceright}\$"),
        ("β-VAE, x⁻¹", r"{$\beta$}-VAE, x{$^{- 1}$}"),
        ("Ελλάδα", "Ελλάδα"),
        ("1–2 --flag", "1--2 -{}-flag"),
    ],
)
def test_text_is_spelled_for_latex(text, latex):
    assert to_latex(text) == latex


@pytest.mark.parametrize("run", ["$", "\\", "{", "$\\", "$a^", "-", "A "])
def test_long_runs_of_markup_are_written_whole(render, run):
    written = render("bibtex", [paper(title=run * 20_000, abstract=run * 20_000)])
    assert written.count(b"{") == written.count(b"}")
    assert len(written) >= 40_000


@pytest.mark.parametrize("decision", ["rejected", "withdrawn", "submitted"])
@pytest.mark.parametrize(
    ("name", "unpublished"),
    [
        ("bibtex", "@unpublished"),
        ("biblatex", "@unpublished"),
        ("ris", "TY  - MANSCPT"),
        ("csl-json", '"type":"manuscript"'),
        ("markdown", "*Submitted"),
    ],
)
def test_a_submission_is_not_cited_as_published_there(render, name, unpublished, decision):
    submission = paper(venue="ICLR", type="paper-conference", decision=decision)
    text = render(name, [submission]).decode()
    assert unpublished in text
    assert text.count("ICLR") == text.count("Submitted to ICLR 2021 (") == 1


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"venue": "ICML"},
            ["@inproceedings", "{International Conference on Machine Learning (ICML)}"],
        ),
        ({"venue": "TMLR", "decision": "accepted"}, ["@article", "journal = {Transactions on"]),
        ({"venue": "ICLR", "decision": "workshop"}, ["note = {Workshop paper}"]),
        ({"venue": "arXiv", "arxiv": "2101.00001"}, ["@misc", "preprint arXiv:2101.00001}"]),
        ({"venue": "Somewhere"}, ["@misc", "howpublished = {Somewhere}"]),
        ({"type": "thesis", "publisher": "MIT"}, ["school = {MIT}"]),
    ],
)
def test_the_entry_type_follows_what_is_known(render, fields, expected):
    text = render("bibtex", [paper(**fields)]).decode()
    assert [part for part in expected if part in text] == expected


def test_text_cannot_pass_for_a_ris_tag(render):
    lines = render("ris", [paper(abstract="One.\nER  - \nTY  - JOUR")]).decode().splitlines()
    assert [line[:2] for line in lines if line] == ["TY", "ID", "TI", "PY", "AB", "ER"]


def test_json_lines_has_one_line_a_paper_however_lines_are_split(render):
    (line,) = render("jsonl", [paper(notes=["a\u2028b\x85c\nd"])]).decode().splitlines()
    assert json.loads(line)["notes"] == ["a\u2028b\x85c\nd"]


def test_a_csv_cell_never_starts_like_a_formula(render):
    titles = [*FORMULAS, "'=already", "'tis plain"]
    text = render("csv", [paper(title=title) for title in titles]).decode()
    cells = [row["title"] for row in csv.DictReader(io.StringIO(text))]
    assert cells == [*(f"'{title}" for title in titles[:-1]), "'tis plain"]


def sheet(data):
    from python_calamine import CalamineWorkbook

    header, *rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()
    )
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_workbook_holds_text_as_text(render):
    titles = [*FORMULAS, "{=A1}", "007", "https://example.org", "<r>a & <b></r>", "a_x000D_b"]
    data = render("xlsx", [paper(title=title) for title in titles])
    assert [(row["title"], row["year"]) for row in sheet(data)] == [(t, 2021) for t in titles]
    assert b"</f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")


def test_a_cell_too_long_for_excel_is_cut_with_a_warning(render):
    warned = []
    data = render("xlsx", [paper(abstract="🙂" * 20_000)], warn=lambda _, key: warned.append(key))
    assert (sheet(data)[0]["abstract"], warned) == ("🙂" * 16_383, ["k"])


def test_text_stays_text_in_markdown(render, run, write):
    hostile = "1. <script>x</script> [a](javascript:b) *c* _d_ `e` $f$ &amp; ![g](h) ~~i~~ \\"
    links = [Link("page", "javascript:alert(1)"), Link("code", "https://example.org/a_(b) c")]
    one = paper(title=hostile, abstract=hostile, notes=[f"x\n# {hostile}"], links=links)
    write("list.md", render("markdown", [one, paper(authors=["- # Z"])], title=hostile))
    page = run("pandoc", "-f", "gfm", "-t", "html", "--wrap=none", "list.md")
    shown = hostile.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert page.count(shown) == 4
    assert (page.count("<a "), page.count("<li>")) == (1, 2)
    assert '<a href="https://example.org/a_%28b%29%20c">code</a>' in page


def outline(papers, group_by):
    sections = divide(papers, group_by, {})
    return " ".join(f"## {name} {' '.join(papers[n].title for n in at)}" for name, at in sections)


def test_a_reading_list_is_grouped_by_the_tags_that_tell_papers_apart():
    def tagged(title, own, topics):
        tags = [Tag(name, "user", "user") for name in ("review", *own)]
        return paper(title=title, tags=tags + [Tag(name, "topic", "derived") for name in topics])

    papers = [tagged("A", ["x", "y"], ["t"]), tagged("B", [], ["t", "u"]), tagged("C", [], [])]
    assert outline(papers, "tag") == "## review C ## t B ## x A ## y A"


def test_a_reading_list_by_year_starts_with_the_newest():
    papers = [paper(title=t, year=y) for t, y in zip("ABCD", (2020, None, 2024, 2020), strict=True)]
    assert outline(papers, "year") == "## 2024 C ## 2020 A D ## No year B"


def test_duckdb_queries_the_parquet_file(render, write):
    duckdb = pytest.importorskip("duckdb")
    tags = [Tag("tides", "topic", "derived")]
    papers = [paper(f"k{n}", tags=tags * (n % 2), names=[Name("A", "B")]) for n in range(2300)]
    path = write("papers.parquet", render("parquet", papers))
    query = (
        "SELECT count(*), max(year), max(names[1].family) FROM read_parquet(?), unnest(tags) t(t)"
    )
    assert duckdb.execute(f"{query} WHERE t.name = 'tides'", [str(path)]).fetchall() == [
        (1150, 2021, "B")
    ]


@pytest.mark.parametrize(
    ("file", "name"),
    [("a.b.BIB", "bibtex"), ("a.json", "json"), ("a.csl.json", "csl-json"), ("a.sqlite", "sqlite")],
)
def test_the_extension_picks_the_format(tmp_path, file, name):
    assert registry.choose(None, tmp_path / file) == name


def test_a_mistyped_format_gets_the_likely_one():
    with pytest.raises(UsageError, match="Did you mean bibtex"):
        registry.choose("bibtx", None)
