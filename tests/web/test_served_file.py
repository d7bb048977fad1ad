"""Another catalog takes the place of the one that is served."""

import os
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from catalog import Catalog, DatabaseError
from catalog.web import served_file
from tests.samples import MOSS, lines

KEY = "rottgar2020moss"
PAGES = ("/", "/search", "/map.json", "/download", "/catalog", "/catalog/papers")
PAGES += ("/catalog/my_notes", "/catalog/papers.csv?_stream=on", "/catalog?sql=select+1")


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    folder = tmp_path_factory.mktemp("other")
    (folder / "a.jsonl").write_text(lines(MOSS), "utf-8")
    with Catalog(folder / "other.db") as catalog:
        catalog.ingest([folder / "a.jsonl"], quick=True)
    return folder / "other.db"


@pytest.fixture(autouse=True)
def _hurried(monkeypatch):
    monkeypatch.setattr(served_file, "STILL_SECONDS", 0.05)
    monkeypatch.setattr(served_file, "PATIENCE_SECONDS", 0.1)


def moved(other, path):
    shutil.copy(other, path.with_name("new.db")).replace(path)


def made_anew(other, path):
    path.unlink()
    with Catalog(path) as catalog:
        catalog.ingest([other.with_name("a.jsonl")], quick=True)


def test_no_page_leaves_the_file_open(own_site, path):
    for address in PAGES:
        assert own_site.get(address, follow_redirects=True).status_code == 200
        assert list(path.parent.iterdir()) == [path], address


@pytest.mark.parametrize("replace", [moved, shutil.copyfile, made_anew])
def test_the_pages_follow_a_file_that_is_replaced(own_site, path, other, replace):
    assert "<h1>28 papers" in own_site.get("/").text
    assert own_site.send_form(action="note-add", note="On the old one").status_code == 303
    assert "On the old one" in own_site.get("/catalog/notes.json").text
    replace(other, path)
    content = path.read_bytes()
    assert own_site.keys("/search") == [KEY] and "<h1>1 paper" in own_site.get("/").text
    assert own_site.get("/catalog/notes.json?_shape=array").json() == []
    assert path.read_bytes() == content
    assert own_site.send_form(KEY, action="note-add", note="On the new one").status_code == 303
    with closing(sqlite3.connect(path)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert sql.execute("SELECT text FROM notes").fetchall() == [("On the new one",)]


def test_in_the_middle_of_a_copy_every_page_says_so_and_none_writes(own_site, path, other):
    form = {"csrftoken": own_site.token(), "action": "note-add", "note": "Too early"}
    content = other.read_bytes()
    for length in (0, 50, len(content) // 2, len(content) - 100):
        path.write_bytes(content[:length])
        for answer in (own_site.get("/catalog/papers"), own_site.post("/paper/tidal", data=form)):
            assert (answer.status_code, "is being replaced" in answer.text) == (503, True)
        assert (path.read_bytes(), list(path.parent.iterdir())) == (content[:length], [path])
    assert own_site.get("/-/catalog/pages.css").status_code == 200
    path.unlink()
    assert "There is no catalog.db" in own_site.post("/-/add", data=form).text
    path.write_bytes(content)
    assert own_site.keys("/search") == [KEY]


@pytest.mark.parametrize("address", ["/search", "/catalog/papers"])
def test_a_copy_that_begins_during_a_request_is_named(own_site, path, monkeypatch, capfd, address):
    own_site.get(address)
    hold = served_file.ServedFile.hold

    def hold_and_cut(self, *, check=True):
        hold(self, check=check)
        os.truncate(path, 8192)

    monkeypatch.setattr(served_file.ServedFile, "hold", hold_and_cut)
    answer = own_site.get(address)
    assert (answer.status_code, "is being replaced" in answer.text) == (503, True)
    assert "Traceback" not in "".join(capfd.readouterr())


def test_a_file_that_keeps_its_length_but_goes_on_changing_is_not_opened(path, monkeypatch):
    monkeypatch.setattr(served_file, "STILL_SECONDS", 30)
    file = served_file.ServedFile(path)
    os.utime(path, (0, path.stat().st_mtime + 1))
    with pytest.raises(DatabaseError, match="being replaced"):
        file.hold()


def test_a_new_file_is_opened_only_once_the_old_one_is_closed(path, other, monkeypatch):
    (file := served_file.ServedFile(path)).hold()
    moved(other, path)
    with pytest.raises(DatabaseError, match="being replaced"):
        file.hold()
    monkeypatch.setattr(served_file, "PATIENCE_SECONDS", 30)
    threading.Timer(0.05, file.release).start()
    with file.held(to_write=True), Catalog(path) as catalog:
        assert catalog.search().total == 1


def test_a_file_that_is_moved_under_a_log_of_changes_is_not_opened(path, other):
    file = served_file.ServedFile(path)
    (log := path.with_name("catalog.db-wal")).write_bytes(b"changes")
    os.utime(log, (0, 0))
    moved(other, path)
    with pytest.raises(DatabaseError, match="held changes to the old one"):
        file.hold()
    log.unlink()
    with file.held(to_write=True):
        assert path.read_bytes() == other.read_bytes()
