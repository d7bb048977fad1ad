import html
import os
import re
from pathlib import Path

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from nbclient import NotebookClient

from catalog import Problem, Receipt
from tests.notebook.conftest import MARKUP

ROOT = Path(__file__).resolve().parents[2]
KEY = "quillon2021tidal"
TABLES = {
    "paper": lambda catalog: catalog.get(KEY),
    "search": lambda catalog: catalog.search("tidal"),
    "similar": lambda catalog: catalog.similar(catalog.search("-has:year")[0].key),
    "stats": lambda catalog: catalog.stats(),
    "tags": lambda catalog: catalog.tags(),
    "history": lambda catalog: catalog.history(),
    "sql": lambda catalog: catalog.sql(f'SELECT 1 AS "{MARKUP}"'),
    "receipt": lambda catalog: Receipt(problems=[Problem("rejected", "line 1", MARKUP)]),
}


def shown(result):
    return DisplayFormatter().format(result)[0]


def words(view):
    return html.unescape(re.sub("<[^>]*>", "", view))


@pytest.mark.parametrize("name", TABLES)
def test_a_persons_text_is_shown_as_written_and_is_neither_html_nor_mathjax(papers, name):
    view = shown(TABLES[name](papers))["text/html"]
    assert MARKUP in words(view) and view.startswith('<div class="tex2jax_ignore mathjax_ignore"')
    assert not any(sign in view for sign in ("<script", "$", "\\(", "javascript:"))


def test_a_search_marks_its_words_and_draws_a_real_formula(papers):
    view = shown(papers.search("pebbles steps"))["text/html"]
    assert "<mark>Pebbles</mark>" in view and "<mfrac>" in view


def test_a_search_says_what_it_does_not_show(papers):
    assert "2–3 of 4 papers" in words(shown(papers.search(limit=2, offset=1))["text/html"])
    assert "Did you mean pebbles?" in words(shown(papers.search("pebles"))["text/html"])
    rows = papers.sql("SELECT value FROM json_each(?)", [str(list(range(70)))])
    view = shown(rows)["text/html"]
    assert view.count("<tr>") == 51 and "20 more rows" in view


def test_the_plain_text_of_suggestions_is_a_line_a_paper(papers):
    similar = papers.similar(KEY)
    listed = shown(similar)["text/plain"].split("\n")[1:]
    assert [line.split()[0] for line in listed] == [paper.key for paper in similar] != []


def test_charts_draw_themselves_as_their_svg(papers):
    charts = {
        papers.trends_svg: papers.trends("tides"),
        papers.rising_svg: papers.rising(2019, 2021),
        papers.screen_report_svg: papers.screen_report(),
    }
    for draw, result in charts.items():
        view = shown(result)
        assert view["image/svg+xml"] == draw(result) and "<svg " in view["text/html"]
        assert "<script" not in view["text/html"]


def test_the_example_notebook_runs_and_every_cell_shows_something(tmp_path):
    notebook = nbformat.read(ROOT / "docs/example.ipynb", as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    own = {name: str(tmp_path) for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "TMPDIR")}
    environment = os.environ | own | {"PYTHONPATH": str(ROOT)}
    NotebookClient(notebook, timeout=300).execute(cwd=str(tmp_path), env=environment)
    results = [[out for out in cell.outputs if "data" in out][-1].data for cell in cells]
    assert all("text/html" in result for result in results)
    assert sum("image/svg+xml" in result for result in results) == 3
