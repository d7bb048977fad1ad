"""A catalog that is opened read-only, and SQL under limits."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from catalog import Catalog, CatalogError, DatabaseError, UsageError
from tests.samples import KITES, MOSS, PEBBLES, lines, shell

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
KEY = "quillon2021tidal"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A catalog with a saved search that has a new paper, and an edit by another client."""
    folder = tmp_path_factory.mktemp("read_only")
    (folder / "a.jsonl").write_text(lines(PEBBLES, MOSS))
    (folder / "b.jsonl").write_text(lines(KITES))
    with Catalog(folder / "catalog.db") as catalog:
        catalog.ingest(folder / "a.jsonl", quick=True)
        catalog.saved_add("birds", "geese")
        catalog.ingest(folder / "b.jsonl", quick=True)
    shell(catalog.path, "UPDATE papers SET year = 1999 WHERE title LIKE 'Moss%'")
    return catalog.path


@pytest.fixture
def reader(original, tmp_path):
    with Catalog(shutil.copy(original, tmp_path), read_only=True) as catalog:
        yield catalog
    assert catalog.path.read_bytes() == original.read_bytes()


def test_reading_changes_nothing_and_leaves_no_side_file(reader):
    assert len(reader.saved_show("birds")) == len(reader.saved_show("birds")) == 1
    assert len(reader.search("year:1999")) == 1 and len(reader.history()) == 3
    assert reader.doctor().ok and reader.sql("SELECT 1 AS a") == [{"a": 1}]
    reader.close()
    assert list(reader.path.parent.iterdir()) == [reader.path]


@pytest.mark.parametrize(
    "call",
    [
        lambda catalog: catalog.tag_add("mine", KEY),
        lambda catalog: catalog.undo(),
        lambda catalog: catalog.refresh(),
        lambda catalog: catalog.doctor(fix=True),
        lambda catalog: catalog.purge_history(),
        lambda catalog: catalog.db_upgrade(),
        lambda catalog: catalog.db_downgrade("-1", drop_data=True),
    ],
)
def test_a_change_is_refused(reader, call):
    with pytest.raises(DatabaseError, match="opened read-only"):
        call(reader)


def test_a_log_that_a_crash_left_is_read_and_not_moved_into_the_file(original, tmp_path):
    running, crashed = shutil.copy(original, tmp_path / "running.db"), tmp_path / "crashed.db"
    with closing(sqlite3.connect(running, isolation_level=None)) as sql:
        sql.execute("UPDATE papers SET year = 1800 WHERE key = ?", [KEY])
        shutil.copy(running, crashed)
        shutil.copy(f"{running}-wal", f"{crashed}-wal")
    with Catalog(crashed, read_only=True) as catalog:
        assert catalog.get(KEY).year == 1800 and catalog.doctor().ok
    assert crashed.read_bytes() == original.read_bytes()


def test_sql_gives_the_same_rows_with_a_time_limit(reader):
    query = f"{ENDLESS} SELECT i, i, :x AS x FROM n"
    rows = reader.sql(query, {"x": b"\0"}, limit=2, timeout=30)
    assert rows == reader.sql(query, {"x": b"\0"}, limit=2)
    assert rows[1] == {"i": 2, "i_": 2, "x": b"\0"}
    with pytest.raises(UsageError):
        reader.sql(query, timeout=0)


@pytest.mark.parametrize(
    ("query", "timeout", "message"),
    [
        # One call of a function, inside which SQLite cannot be interrupted.
        ("SELECT instr(hex(zeroblob(4e6)), hex(zeroblob(2e6)) || 'y')", 0.1, "time limit"),
        ("SELECT randomblob(900000000)", 30, "memory limit"),
        ("ATTACH ':memory:' AS other", 30, "only reads"),
    ],
)
def test_sql_with_a_time_limit_is_stopped(reader, query, timeout, message):
    with pytest.raises(CatalogError, match=message):
        reader.sql(query, timeout=timeout)
