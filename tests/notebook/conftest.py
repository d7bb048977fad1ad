import pytest

from catalog import Catalog
from tests.samples import KITES, MOSS, PEBBLES, lines, shell

MARKUP = "<script>alert(1)</script> costs $5 or $10 \\(x"


@pytest.fixture(scope="package")
def papers(tmp_path_factory):
    """Four papers. One has no year, and one has markup wherever a person can put it."""
    folder = tmp_path_factory.mktemp("notebook")
    undated = {"title": "Pebbles in $\\frac{n^2 + 1}{\\sum_i x_i}$ Steps", "authors": ["Ulf Brume"]}
    (folder / "a.jsonl").write_text(lines(PEBBLES, MOSS, KITES, undated))
    with Catalog(folder / "catalog.db") as catalog:
        catalog.ingest(folder / "a.jsonl")
        catalog.tag_add(MARKUP, "quillon2021tidal")
        catalog.note("quillon2021tidal", MARKUP)
        catalog.set_status("excluded", "rottgar2020moss", reason=MARKUP)
        shell(
            catalog.path,
            f"UPDATE papers SET title = title || ' {MARKUP}', venue = '{MARKUP}',"
            f" abstract = '{MARKUP} ' || abstract, authors = '{MARKUP}' WHERE year = 2021;"
            "INSERT INTO links (paper_id, kind, url, origin)"
            " SELECT id, 'pdf', 'javascript:alert(1)', 'user' FROM papers",
        )
        yield catalog
