import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from catalog import DatabaseError
from catalog.db import creating, migrations
from catalog.db.connections import REVISIONS
from catalog.db.tables import metadata
from catalog.history.changes import TRACKED
from tests.samples import KITES, MOSS, PEBBLES, contents, lines, rows, shell

ROOT = Path(__file__).resolve().parents[2]
# FTS5 quotes the names of its own tables otherwise once they have been renamed.
SCHEMA = "SELECT type, name, replace(sql, char(34), char(39)) FROM sqlite_master ORDER BY name"
USERS_OWN = """
    ALTER TABLE papers ADD COLUMN rating INTEGER;
    CREATE TABLE shelf (paper_id REFERENCES papers (id), place TEXT);
    CREATE INDEX shelf_place ON papers (rating);
    CREATE VIEW best AS SELECT key, place FROM papers JOIN shelf ON paper_id = id WHERE rating = 5;
    UPDATE papers SET rating = 5 WHERE id = 1;
    INSERT INTO shelf VALUES (1, 'top');
"""


@pytest.fixture
def filled(catalog, write):
    catalog.ingest([write("a.jsonl", lines(PEBBLES, MOSS, KITES))])
    shell(catalog.path, USERS_OWN)
    catalog.tag_add("beach", "quillon")
    catalog.note("quillon", "Groynes matter.")
    catalog.edit("rottgar", title="Moss on Roofs")
    return catalog


def alembic(path, *args):
    environment = os.environ | {"CATALOG_DB": str(path)}
    command = [sys.executable, "-m", "alembic", *args]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_list_of_revisions_is_alembics():
    scripts = ScriptDirectory(str(ROOT / "alembic")).walk_revisions()
    assert tuple(reversed([script.revision for script in scripts])) == REVISIONS


def test_a_new_catalog_is_what_the_revisions_make(tmp_path):
    alembic(migrated := tmp_path / "migrated.db", "upgrade", "head")
    creating.create(created := tmp_path / "created.db")
    settings = [f"PRAGMA {name}" for name in ("application_id", "page_size", "journal_mode")]
    tables = rows(migrated, "SELECT name FROM sqlite_master WHERE type = 'table'")
    # These two record that the revisions emptied tables, which changes nothing.
    kept = [name for (name,) in tables if not name.endswith(("_data", "sqlite_sequence"))]
    for query in (SCHEMA, *settings, *(f'SELECT * FROM "{name}"' for name in kept)):
        assert rows(created, query) == rows(migrated, query), query


def test_the_alembic_command_works_in_the_checkout(tmp_path):
    path = tmp_path / "100% new.db"
    alembic(path, "upgrade", "head")
    shell(path, USERS_OWN)
    alembic(path, "check")
    shell(path, "DROP VIEW best; DROP TABLE shelf")
    alembic(path, "downgrade", "base")
    tables = rows(path, "SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
    assert tables == [("alembic_version",)]


@pytest.mark.parametrize("revision", REVISIONS[:-1])
def test_a_filled_file_of_each_revision_opens_whole(filled, revision):
    def schema():
        """A column that is added again comes after the person's own."""
        return [
            (*part, sorted(re.findall(r"\w+|\S", sql or "")))
            for *part, sql in rows(filled.path, SCHEMA)
        ]

    papers, before = contents(filled), schema()
    filled.db_downgrade(revision).unlink()
    assert filled.db_current() == revision
    assert [paper.key for paper in filled.search("pebble note:groynes")] == ["quillon2021tidal"]
    assert contents(filled) == papers
    assert schema() == before
    assert rows(filled.path, "SELECT * FROM best") == [("quillon2021tidal", "top")]
    assert filled.doctor().findings == []
    (backup,) = filled.path.parent.glob("*.bak")
    assert rows(backup, "SELECT * FROM alembic_version") == [(revision,)]


def test_a_failed_upgrade_changes_nothing(filled):
    filled.db_downgrade(REVISIONS[0])
    shell(filled.path, "CREATE TABLE embeddings (mine)")  # in the way of the last revision
    schema = rows(filled.path, SCHEMA)
    with pytest.raises(DatabaseError, match="embeddings"):
        migrations.upgrade(filled.path)
    assert (rows(filled.path, SCHEMA), filled.db_current()) == (schema, REVISIONS[0])
    assert len(list(filled.path.parent.glob("*.bak"))) == 1  # that of the downgrade


def test_a_downgrade_that_drops_a_persons_data_asks_first(filled, cli):
    filled.saved_add("stones", "pebbles")
    filled.close()
    for answer in ("n\n", ""):
        result = cli("db", "downgrade", REVISIONS[0], input=answer)
        assert result.exit_code == 1 and "saved searches (1)" in result.stderr
    with pytest.raises(DatabaseError, match="saved searches"):
        filled.db_downgrade(REVISIONS[0])
    assert cli("db", "current").stdout == f"{REVISIONS[-1]}\n"
    assert cli("db", "downgrade", REVISIONS[0], input="y\n").exit_code == 0
    assert cli("db", "downgrade", "9999").exit_code == 2
    assert cli("db", "current").stdout == f"{REVISIONS[0]}\n"


def test_a_backup_never_overwrites(filled, write):
    with pytest.raises(DatabaseError, match="exists"):
        filled.db_backup(write("precious.db", "precious"))


def test_the_history_keeps_every_column_of_the_tables_that_it_tracks(filled):
    # These follow from other cells, or are always empty.
    derived = {"paper_id", "place", "deleted_rows"}
    for table, key in TRACKED.items():
        query = "SELECT sql FROM sqlite_master WHERE name LIKE 'history_%_deleted' AND tbl_name"
        ((trigger,),) = rows(filled.path, f"{query} = '{table}'")
        columns = set(metadata.tables[table].c.keys()) - derived - set(key)
        assert {name for name in columns if f"'{name}' AS cell" not in trigger} == set(), table


def test_a_broken_view_that_stops_a_downgrade_is_named(filled):
    shell(filled.path, "CREATE VIEW odd AS SELECT nope FROM papers")
    with pytest.raises(DatabaseError, match=r"view odd.*Repair or drop it"):
        filled.db_downgrade("0003", drop_data=True)
    assert filled.db_current() == REVISIONS[-1]


def test_a_persons_own_orcid_column_keeps_its_values_under_another_name(filled):
    filled.close()
    alembic(filled.path, "downgrade", "0006")
    shell(filled.path, "ALTER TABLE paper_authors ADD ORCID; UPDATE paper_authors SET ORCID = 'x'")
    alembic(filled.path, "upgrade", "head")
    assert rows(filled.path, "SELECT DISTINCT my_orcid, orcid FROM paper_authors") == [("x", None)]
