"""`export` on a real catalog: what is chosen, what stays private, and where it goes."""

import io
import json
import os
import pty
import re
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing, suppress

import pytest

from catalog import Catalog
from catalog.db import creating
from catalog.errors import CatalogError, UsageError
from catalog.exports import registry, subset

BATS = {"title": "Counting Bats", "abstract": "Bats call at dusk, and microphones hear them."}
HUM = {"title": "Why Bridges Hum", "abstract": "Cold wind makes the railings of bridges ring."}
CRANES = {"title": "Xylophone Cranes", "abstract": "Origami obeys two theorems."}


@pytest.fixture
def library(load):
    return load(
        {**BATS, "year": 2021, "authors": ["Mara Quillon"], "my rating": "SECRET-COLUMN"},
        {**HUM, "year": 2024, "authors": ["Ivo Tarvick"]},
        {**CRANES, "authors": ["Zed Zorblatt"]},
        name="SECRET-FOLDER/papers.jsonl",
    )


def key(catalog, word):
    return catalog.search(word)[0].key


def titles(result):
    return [paper["title"] for paper in json.loads(result.stdout)]


def test_a_query_sort_and_limit_choose_the_papers(library, cli):
    assert titles(cli("export", "-cranes", "--sort", "title", "-f", "json")) == [
        BATS["title"],
        HUM["title"],
    ]
    assert titles(cli("export", "--sort", "year", "-n", "1", "-f", "json")) == [HUM["title"]]
    assert titles(cli("export", "--about", "wind on railings", "-n", "1", "-f", "json")) == [
        HUM["title"]
    ]
    assert titles(cli("export", "birdges", "-f", "json")) == []


@pytest.mark.parametrize("name", registry.FORMATS)
def test_notes_go_only_where_they_are_wanted(library, name):
    def has_note(**options):
        out = io.BytesIO()
        assert library.export("bats", output=out, format=name, **options).count == 1
        if name == "parquet":
            from pyarrow import parquet

            return "Confidential" in str(parquet.read_table(out).to_pylist())
        if name == "xlsx":
            return b"Confidential" in zipfile.ZipFile(out).read("xl/worksheets/sheet1.xml")
        return b"Confidential" in out.getvalue()

    library.note([key(library, "bats")], "Confidential")
    private = name in ("json", "jsonl", "csv", "xlsx", "markdown", "parquet")
    can_have = name not in ("graphml", "latex")
    assert (has_note(), has_note(notes=not private)) == (private, not private and can_have)
    assert library.export("nothing", output=io.BytesIO(), format=name).count == 0


def test_abstracts_are_included_unless_turned_off(library, cli):
    assert cli("export", "-f", "bibtex").stdout.count("abstract = ") == 3
    assert "abstract" not in cli("export", "-f", "bibtex", "--no-abstracts").stdout
    assert library.bibtex(key(library, "bats")).startswith("@misc{quillon2021")


def test_a_paper_without_a_title_gets_a_warning_and_no_title(load, cli):
    catalog = load({"abstract": BATS["abstract"] * 4, "year": 2025})
    result = cli("export", "-f", "bibtex")
    assert (result.exit_code, "title" in result.stdout) == (0, False)
    assert f"without a title: {key(catalog, 'bats')}" in result.stderr


@pytest.mark.parametrize("file", ["a.bib", "a.xlsx", "a.parquet", "a.db"])
@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_export_leaves_the_old_file_and_nothing_else(library, write, file, failure):
    def fail(*progress):
        raise failure

    old = write(f"out/{file}", "old")
    with pytest.raises(CatalogError if isinstance(failure, OSError) else KeyboardInterrupt):
        library.export(output=old, progress=fail)
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])


def test_a_replaced_file_keeps_its_permissions_and_its_symbolic_link(library, write, tmp_path):
    (old := write("refs.bib", "old")).chmod(0o640)
    (link := tmp_path / "link.bib").symlink_to(old)
    library.export(output=link)
    assert link.is_symlink()
    assert (old.read_text().count("@misc"), old.stat().st_mode & 0o777) == (3, 0o640)


def test_the_catalog_is_never_overwritten_under_any_name(library, tmp_path):
    (tmp_path / "soft.db").symlink_to(library.path)
    os.link(library.path, tmp_path / "hard.db")
    for name in (
        "catalog.db",
        "soft.db",
        "hard.db",
        "catalog.db-wal",
        "SECRET-FOLDER/../catalog.db",
    ):
        with pytest.raises(UsageError, match="the catalog itself"):
            library.export("bats", output=tmp_path / name, format="json")
    assert len(library.search()) == 3


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "--format"),
        ("-o a.xyz", 2, "does not tell a format"),
        ("-f csv --group-by tag", 2, "for --format markdown"),
        ("-f bibtex --columns title", 2, "for --format csv"),
        ("-f csv --columns titel", 2, "Did you mean title?"),
        ("-f csv --columns ,", 2, "at least one name"),
        ("-f html --themes 3", 2, "for --group-by theme"),
        ("-f csv -o .", 2, "is a folder"),
        ("-f parquet --partition-by year", 2, "Name it with -o"),
        ("-o gone/a.csv", 1, "folder does not exist"),
        ("-f bibtex --cited-in gone.tex", 1, "gone.tex cannot be read"),
    ],
)
def test_a_mistake_gets_a_message(library, cli, monkeypatch, tmp_path, words, status, message):
    monkeypatch.chdir(tmp_path)
    result = cli("export", *words.split())
    assert (result.exit_code, message in result.stderr) == (status, True)


@pytest.mark.parametrize("name", ["csv", "markdown"])
def test_a_note_cannot_command_a_terminal(library, name):
    library.note([key(library, "bats")], "x")
    with closing(sqlite3.connect(library.path)) as sql, sql:
        sql.execute("UPDATE notes SET text = ?", ["before\x1b[2Jafter"])
    screen, terminal = pty.openpty()
    command = ["-m", "catalog", "export", "bats", "-f", name, "--db", library.path]
    subprocess.run([sys.executable, *command], stdout=terminal, check=True, timeout=60)
    os.close(terminal)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as stream, suppress(OSError):
        while chunk := stream.read(4096):
            shown += chunk
    assert (b"2Jafter" in shown, b"\x1b" in shown) == (True, False)


def test_duckdb_reads_a_folder_partitioned_by_year(library, tmp_path):
    duckdb = pytest.importorskip("duckdb")

    def exported(query):
        library.export(query, output=folder, format="parquet", partition_by="year")
        select = "SELECT year, title FROM read_parquet(?, hive_partitioning = true) ORDER BY year"
        return duckdb.execute(select, [f"{folder}/*/*.parquet"]).fetchall()

    folder = tmp_path / "parts"
    assert exported("") == [(2021, BATS["title"]), (2024, HUM["title"]), (None, CRANES["title"])]
    assert exported("bats") == [(2021, BATS["title"])]
    (folder / "mine.txt").write_text("mine")
    with pytest.raises(UsageError, match="other than an export"):
        exported("")
    assert (folder / "mine.txt").exists()


def test_networkx_reads_the_papers_and_the_links_among_them(library, tmp_path):
    networkx = pytest.importorskip("networkx")
    bats, hum, cranes = (key(library, word) for word in ("bats", "hum", "cranes"))
    library.link_add(bats, hum, kind="cites")
    library.link_add(bats, cranes, kind="cites")
    library.tag_add('<a> & "b"', [bats])
    library.export("-cranes", output=tmp_path / "papers.graphml")
    graph = networkx.read_graphml(tmp_path / "papers.graphml")
    assert dict(graph.nodes(data="year")) == {bats: 2021, hum: 2024}
    assert '<a> & "b"' in graph.nodes[bats]["tags"]
    assert (bats, hum, "cites") in list(graph.edges(data="kind"))


def test_a_smaller_catalog_is_sound_and_holds_nothing_private_or_of_other_papers(library, tmp_path):
    bats, hum, cranes = (key(library, word) for word in ("bats", "hum", "cranes"))
    library.tag_add("thesis", [bats])
    library.tag_add("secret-tag", [cranes, bats])
    library.tag_remove("secret-tag", [bats])
    library.note([bats], "SECRET-NOTE")
    library.set_status("excluded", [hum])
    library.link_add(bats, cranes, kind="cites")
    library.link_add(bats, hum, kind="cites")
    library.edit(hum, title="Why Bridges Sing")
    library.export("bats", output=tmp_path / "own.jsonl")
    library.ingest([tmp_path / "own.jsonl"])

    path = tmp_path / "out" / "part.db"
    path.parent.mkdir()
    assert library.export("-cranes", output=path).count == 2
    assert list(path.parent.iterdir()) == [path]
    private = re.escape(str(tmp_path)) + "|secret|xylophon|zorblatt|origami"
    assert re.findall(private.encode(), path.read_bytes(), re.IGNORECASE) == []
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("SELECT count(*) FROM papers_fts('railings')").fetchone() == (1,)
    with Catalog(path) as part:
        assert part.doctor().ok
        part.refresh()
        assert [paper.key for paper in part.search("tag:thesis dusk")] == [bats]
        assert (part.get(hum).title, part.get(hum).status) == ("Why Bridges Sing", None)
        again = part.ingest([tmp_path / "SECRET-FOLDER"])
        assert (again.added, again.merged, again.papers) == (1, 2, 3)


def test_every_table_is_either_copied_or_left_out_on_purpose():
    made_again = "^_$|_fts|search_|packed_|text_changes|alembic_version|sqlite_sequence"
    left_out = "saved_searches|screen_skips|own_write|replaced_"
    left_out += "|history_|former_|user_|source_copies|attachments|partial_sources"
    tables = creating.pristine().execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    rest = {name for (name,) in tables if not re.search(f"{made_again}|{left_out}", name)}
    assert rest == set(subset.COPIED)


def test_the_bibtex_of_real_files_passes_bibtex(catalog, shared, run, write, tmp_path):
    catalog.ingest([shared / "formats" / "biblatex", shared / "lists"], quick=True)
    count = catalog.export(output=tmp_path / "refs.bib").count
    write("doc.aux", "\\citation{*}\n\\bibstyle{alpha}\n\\bibdata{refs}\n")
    run("bibtex", "doc")
    assert (tmp_path / "doc.bbl").read_text(encoding="utf-8").count("\\bibitem") == count > 100
