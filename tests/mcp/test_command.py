"""`catalog mcp` as a client starts it."""

import gzip
import json
import re
import signal
import sys
from importlib import metadata
from pathlib import Path

from mcp import Client, StdioServerParameters

from catalog.mcp.server import Server
from tests.samples import MOSS, lines

ROOT = Path(__file__).resolve().parents[2]
KEY = "rottgar2020moss"


def test_a_review_over_stdio_sees_an_ingest_and_its_write_is_undone(connect, copy, cli, write):
    arguments = ["-m", "catalog", "mcp", "--db", str(copy.path), "--allow-writes"]
    assistant = connect(StdioServerParameters(command=sys.executable, args=arguments, cwd=ROOT))
    assert assistant.tools()["set_status"].annotations.destructive_hint
    assert "No paper matches" in assistant.ask("search", query="mortar")
    copy.ingest(write("new.jsonl", lines(MOSS)), quick=True)
    assert f"[{KEY}]" in assistant.ask("search", query="mortar")
    done = assistant.call("set_status", keys=[KEY], status="read").structured_content
    assert (
        assistant.ask("sql", query="SELECT key FROM papers WHERE status = 'read'").count(KEY) == 1
    )
    assert cli("undo", done["step"]).exit_code == 0
    assert "status" not in assistant.ask("get_paper", key=KEY)


def test_without_the_flag_it_cannot_write_and_leaves_an_older_file_alone(cli, write, monkeypatch):
    released = gzip.decompress((ROOT / "tests/promises/ae2cab8/catalog.db.gz").read_bytes())
    path, answers = write("catalog.db", released), []

    async def converse(server):
        async with Client(server) as client:
            for tool, arguments in (
                ("search", {"query": "note:groynes"}),
                ("sql", {"query": "SELECT count(gist) > 0 FROM papers"}),
                ("add_note", {"keys": ["quillon2021tidal"], "text": "Mine."}),
            ):
                answers.append((await client.call_tool(tool, arguments)).content[0].text)

    monkeypatch.setattr(Server, "run_stdio_async", converse)
    monkeypatch.setattr(signal, "signal", lambda number, handler: None)
    assert cli("mcp").exit_code == 0
    found, counted, refused = answers
    assert "[quillon2021tidal]" in found and counted.endswith("[1]") and "not allowed" in refused
    assert path.read_bytes() == released and list(path.parent.iterdir()) == [path]


def test_a_missing_catalog_is_named_and_not_made(cli, catalog):
    result = cli("mcp", "--allow-writes")
    assert (result.exit_code, result.stdout) == (1, "") and not catalog.path.exists()
    assert f"There is no catalog at {catalog.path}" in result.stderr


def test_the_first_version_of_the_sdk_is_not_the_extra(cli, monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "1.9.0")
    result = cli("mcp")
    assert (result.exit_code, result.stdout) == (1, "") and "the 'mcp' extra" in result.stderr


def test_the_docs_name_every_tool_and_their_configuration_has_absolute_paths(connect, library):
    page = (ROOT / "docs/assistants.md").read_text()
    tools = connect(library, allow_writes=True).tools()
    assert set(re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)) == set(tools)
    server = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])["mcpServers"][
        "catalog"
    ]
    assert server["command"][0] == server["args"][2][0] == "/"
    assert server["args"][:2] == ["mcp", "--db"]
