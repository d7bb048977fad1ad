import re
import shutil
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from importlib.resources import files

import pytest
from datasette.utils import StartupError

from tests.samples import rows, shell

ASKED = {"plugins": {"catalog": {}}}
DESCRIBED = tomllib.loads(files("catalog.web").joinpath("descriptions.toml").read_text("utf-8"))


@pytest.fixture
def foreign(tmp_path):
    with closing(sqlite3.connect(tmp_path / "birds.db")) as sql:
        sql.execute("CREATE TABLE papers (key TEXT, title TEXT)")
    return tmp_path / "birds.db"


def test_a_datasette_that_does_not_ask_imports_next_to_nothing(original):
    code = (
        "import sys; from datasette.app import Datasette; Datasette([sys.argv[1]]).app();"
        "print(*sorted(name for name in sys.modules if name.startswith('catalog')))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, original], text=True).split()
    assert loaded == [
        "catalog",
        "catalog.displayable",
        "catalog.errors",
        "catalog.model",
        "catalog.version",
        "catalog.web",
    ]


def test_another_programs_database_is_left_alone(start, foreign):
    before = foreign.read_bytes()
    visitor = start([foreign], ASKED)
    assert 'href="/birds"' in visitor.get("/").text
    assert visitor.get("/search").status_code == 404
    assert foreign.read_bytes() == before


def test_plain_datasette_has_labels_search_and_views(start, original):
    visitor = start([original], {})
    assert "Powered by" in visitor.get("/").text
    assert visitor.get("/search").status_code == 404
    found = visitor.get("/papers/papers?_search=defeat").text
    assert 'name="_search"' in found
    assert "Adaptive Jailbreak" in found
    assert "Federated" not in found
    assert "/paper/breaking" not in found
    tagged = visitor.get("/papers/paper_tags?origin=user").text
    assert ">thesis</a>" in tagged
    # Datasette 0.65 labels a paper by its title, and 1.0 by a unique column where there is one.
    assert re.search(r">(Adaptive Jailbreak Attacks[^<]*|breaking)</a>", tagged)
    assert "tidalguard" in visitor.get("/papers/paper_overview?key=tidal").text


def test_the_catalog_is_found_among_other_databases_and_under_a_prefix(start, foreign, original):
    visitor = start([foreign, original], ASKED, settings={"base_url": "/lab/"})
    page = visitor.get("/lab/search?q=jailbreak").text
    addresses = re.findall(r'(?:href|src|action)="(/[^"]*)"', page)
    assert "/lab/paper/tidal" in addresses
    assert all(address.startswith("/lab/") for address in addresses)
    assert "my_notes" not in visitor.get("/lab/birds").text


def test_a_catalog_named_like_a_page_keeps_its_tables(start, original, tmp_path):
    visitor = start([shutil.copy(original, tmp_path / "paper.db")], ASKED)
    assert 'href="/paper-tables"' in visitor.get("/paper/tidal").text
    assert visitor.get("/paper-tables/tags").status_code == 200


def test_a_mistyped_setting_is_named(start, original):
    with pytest.raises(StartupError, match="editor"):
        start([original], {"plugins": {"catalog": {"editor": {"id": "ada"}}}})


def test_every_table_is_described_or_hidden_and_nothing_else_is(original):
    with closing(sqlite3.connect(original)) as sql:
        listed = sql.execute("SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view')")
        tables = dict(listed)
        indexes = "|".join(name for name, made in tables.items() if "USING fts5(" in made)
        shadow = re.compile(f"({indexes})(_data|_idx|_docsize|_config|_content)?|sqlite_stat.")
        names = {name for name in tables if not shadow.fullmatch(name) and name[0] != "_"}
        assert names == {*DESCRIBED["tables"], *DESCRIBED["hidden"]}
        for name, table in DESCRIBED["tables"].items():
            columns = {row[1] for row in sql.execute(f"PRAGMA table_info({name})")}
            assert {*table.get("columns", ()), *table.get("facets", ())} <= columns, name


def test_datasettes_own_pages_get_descriptions_facets_and_links(site):
    database = site.get("/papers").text
    assert 'href="/papers/paper_tags"' in database
    assert "My notes" in database
    assert ">Mara Quillon</a>" in site.get("/papers/paper_authors").text
    table = site.get("/papers/papers").text
    assert "One row a paper" in table
    assert "How often it is cited" in table
    assert 'href="/paper/tidal"' in table
    assert re.search(r'venue=NeurIPS"[^>]*>NeurIPS</a>\s*(<span[^>]*>)?20', table)


def test_the_users_own_configuration_comes_first(start, original):
    own = {
        "tables": {"alembic_version": {"hidden": False}},
        "queries": {"my_notes": "SELECT 7 * 11 AS n"},
    }
    visitor = start([original], ASKED | {"databases": {"papers": own}})
    assert 'href="/papers/alembic_version"' in visitor.get("/papers").text
    assert visitor.get("/papers/my_notes.json?_shape=array").json() == [{"n": 77}]


def test_every_canned_query_finds_its_papers(own_site, catalog, write):
    catalog.set_status("read", "tidal")
    abstract = "Nobody has named this study of tides. " + "It measures the water by night. " * 9
    more = f"title,authors,venue,year,decision,abstract\n,,COLM,2025,,{abstract}\n"
    more += (
        "Adaptive Jailbreak Attacks Break Language Model Defenses,Mara Quillon,ICML,2025,oral,\n"
    )
    catalog.ingest([write("more.csv", more)])
    expected = {
        "reading_list": {"tidal"},
        "my_notes": {"tidal", "hostile"},
        "papers_with_tag?tag=THESIS": {"tidal", "breaking"},
        "papers_by_author?name=ukasz": {"tidal"},
        "papers_with_code": {"tidal", "hostile"},
        "accepted_after_rejection": {"breaking"},
        "untitled_papers": {catalog.search("venue:COLM")[0].key},
    }
    assert {address.partition("?")[0] for address in expected} == DESCRIBED["queries"].keys()
    for address, keys in expected.items():
        name, _, parameters = address.partition("?")
        found = own_site.get(f"/catalog/{name}.json?_shape=array&{parameters}").json()
        assert {row["key"] for row in found} == keys, name
        assert all(row["paper"] == catalog.get(row["key"]).label for row in found), name


@pytest.mark.parametrize("configuration", [{}, ASKED])
def test_working_state_is_not_listed(start, original, configuration):
    listed = re.findall(
        r'href="/papers/(\w+)"', start([original], configuration).get("/papers").text
    )
    assert {"papers", "paper_tags", "saved_searches", "tag_stats"} <= set(listed)
    assert [name for name in listed if name.startswith("_")] == []


@pytest.fixture
def untitled(catalog, path, write):
    """A paper by one author, whose title is unknown."""
    abstract = "Nobody has named this study of tides. " + "It measures the water by night. " * 9
    catalog.ingest(
        [write("bare.csv", f"title,authors,venue,abstract\n,Ada Nocturne,COLM,{abstract}")]
    )
    (paper,) = catalog.search("venue:COLM")
    assert paper.title is None
    return paper


def paper_labels(visitor):
    address = "/catalog/paper_authors.json?_labels=on&_shape=array"
    return {row["paper_id"]["label"] for row in visitor.get(address).json()}


def test_titled_and_untitled_papers_are_named_as_foreign_keys(own_site, catalog, untitled):
    assert {untitled.label, catalog.get("tidal").title} <= paper_labels(own_site)
    page = own_site.get("/catalog/paper_authors?_facet=paper_id").text
    assert page.count(f">{untitled.label}</a>") == 2  # in its row, and in the facet
    assert ">None<" not in page
    assert untitled.label in own_site.get("/catalog/paper_authors.csv?_labels=on").text


def test_every_paper_is_named_though_the_configuration_asks_for_nothing(start, path, untitled):
    labels = paper_labels(start([path], {}))
    assert all(labels)
    assert labels & {untitled.label, untitled.key}


def test_a_papers_name_follows_another_clients_edits(own_site, catalog, path, untitled):
    shell(
        path,
        f"""UPDATE papers SET title = 'Tides by Night' WHERE key = '{untitled.key}';
        UPDATE papers SET title = NULL WHERE key = 'breaking'""",
    )
    assert {"Tides by Night", "breaking"} <= paper_labels(own_site)
    catalog.refresh()
    assert {"Tides by Night", catalog.get("breaking").label} <= paper_labels(own_site)
    marked = "SELECT name FROM marks JOIN papers p ON p.id = paper_id WHERE p.venue = 'COLM'"
    assert rows(path, marked) == [("title",)]
