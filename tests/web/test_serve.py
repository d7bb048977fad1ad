import asyncio
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import httpx
import pytest


@contextmanager
def served(path, *options):
    """A client of `catalog serve`, and the process. It must end quietly on Ctrl-C."""
    command = [sys.executable, "-m", "catalog", "serve", "--db", path, "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            process.first_line = process.stdout.readline()
            address = "http://127.0.0.1:" + re.search(r":(\d+)/$", process.first_line)[1]
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client, process
            process.send_signal(signal.SIGINT)
            assert not re.search("Traceback|ERROR", process.communicate(timeout=60)[1])
            assert process.returncode == 0
        finally:
            process.kill()


def mark_as_read(client):
    token = re.search(r'name="csrftoken" value="([^"]+)"', client.get("/paper/tidal").text)
    form = {"csrftoken": token and token[1], "action": "status", "status": "read"}
    return client.post("/paper/tidal", data=form).status_code


@pytest.mark.skipif(os.name == "nt", reason="needs signals and symbolic links")
def test_serve_is_local_and_writable_whatever_the_path(original, tmp_path):
    (folder := tmp_path / "C# 100%25?").mkdir()
    path = shutil.copy(original, folder / "papers.db")
    with served(path) as (client, process):
        assert "http://127.0.0.1:" in process.first_line
        assert mark_as_read(client) == 303
        rows = client.get("/papers/reading_list.json?_shape=array").json()
        assert [row["key"] for row in rows] == ["tidal"]
    assert list(folder.iterdir()) == [folder / "papers.db"]


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_on_another_address_writing_needs_a_sign_in(path, write):
    config = write("datasette.yaml", "plugins:\n  catalog:\n    local: true\n")
    with served(path, "--host", "0.0.0.0", "--root", "--config", config) as (client, process):
        assert client.get("/search", headers={"host": "lab.example"}).status_code == 200
        assert mark_as_read(client) == 403
        client.get(re.search(r"/-/auth-token\S+", process.stdout.readline())[0])
        assert mark_as_read(client) == 303


def test_a_taken_port_is_named_with_the_way_out(path, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", "--port", port)
    assert result.exit_code == 1
    assert f"Port {port} is already in use" in result.stderr
    assert "--port" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_without_a_catalog_the_first_page_invites_some_papers(tmp_path):
    with served(tmp_path / "new.db") as (client, process):
        assert "this is a new one" in process.stderr.readline()
        assert "Paste abstracts" in client.get("/").text
        assert {
            client.get(f"/-/{page}").status_code for page in ("themes", "screen", "review")
        } == {200}


@pytest.mark.parametrize(
    "text",
    ["- a list", "a: [", "plugins: 3", "plugins: {catalog: {editor: 1}}", "settings: {speed: 9}"],
)
def test_a_bad_configuration_is_named(path, cli, write, text):
    result = cli("serve", "--port", 0, "--config", write("bad.yaml", text))
    assert (result.exit_code, "bad.yaml" in result.stderr) == (1, True)


def test_without_the_extra_serve_says_how_to_get_it(path, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "datasette", None)
    assert 'pip install ".[web]"' in cli("serve").stderr


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_gives_back_a_note_that_waits_for_another_writer(path):
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(path)) as other:
        with served(path) as (client, process):
            assert "Anyone on this machine can write" in process.stderr.readline()
            token = re.search(r'name="csrftoken" value="([^"]+)"', client.get("/paper/tidal").text)
            other.execute("BEGIN IMMEDIATE")
            form = {"csrftoken": token[1], "action": "note-add", "note": "Not yet saved"}
            address, options = client.base_url.join("/paper/tidal"), {"cookies": client.cookies}
            sent = pool.submit(
                httpx.post, address, data=form, timeout=60, trust_env=False, **options
            )
            assert "aiting" in process.stderr.readline()
        assert (sent.result().status_code, "Not yet saved" in sent.result().text) == (503, True)


def test_with_the_notes_closed_serve_does_not_say_that_anyone_can_write(start, original):
    closed = {"papers": {"tables": {"notes": {"allow": {"id": "ada"}}}}}
    visitor = start([original], {"plugins": {"catalog": {"local": True}}, "databases": closed})
    assert visitor.get("/-/add").status_code == 403
    assert "The pages need a sign-in" in asyncio.run(visitor.datasette._catalog_site.who_writes())
