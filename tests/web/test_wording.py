"""What the library says for a terminal, a page says for a browser."""

import ast
import re
import tomllib
from pathlib import Path

import catalog
from catalog.web.wording import for_page

PACKAGE = Path(catalog.__file__).parent
TERMINAL = re.compile(
    r"(['`>]|: )catalog [a-z]|(?<![\w(-])--[a-z]{2,}(?![\w-]*:)|\ba shell\b|pip install"
)
#: What only a command can do is said to be someone else's to do.
NEEDED = re.compile(r"hoever runs the server can run '[^']+'")
#: No page calls these.
OTHER_CODE = (
    *("cli/", "mcp/", "notebook/", "remote/", "upkeep/", "web/wording", "db/migrations.py"),
    *("db/raw_sql.py", "exports/styled/", "exports/tables/columns.py", "history/forget.py"),
    *("ingest/fetching.py", "ranking/by_part.py", "ranking/embedding.py", "tags/editing.py"),
    *("ingest/selection.py", "workers/cluster.py"),
)
#: Parts of the messages that no page can cause, or that are for whoever starts the server.
OTHER_MESSAGES = (
    # Options and commands that the pages do not have.
    *("--partition-by", "--check", "--no-abstracts", "--style is", "--style makes", "--where"),
    *("--columns is", "--closest", "--like", "--record", "--sources", "--starter", "out --sort"),
    *("--only", "Name a format with", "does not tell a format", "citation_key=", "lists its links"),
    # A file that changed in its place, which an upload cannot, and a catalog inside an archive.
    *("'catalog forget", "'catalog merge'", "only 'catalog ingest' reads"),
    *("See --root", "start it with --host"),
)


def texts_in(node):
    """Yield the strings of some code or data, without docstrings and with 1 for each value."""
    match node:
        case str() | ast.Constant(value=str()):
            yield getattr(node, "value", node)
        case ast.JoinedStr(values=parts):
            yield "".join(part.value if isinstance(part, ast.Constant) else "1" for part in parts)
        case ast.Expr(value=ast.Constant()):
            pass
        case ast.AST():
            yield from texts_in(list(ast.iter_child_nodes(node)))
        case dict() | list():
            for each in node.values() if isinstance(node, dict) else node:
                yield from texts_in(each)


def test_no_message_that_a_page_can_show_names_a_command_needlessly():
    parsers, found = {".py": ast.parse, ".toml": tomllib.loads, ".html": str}, []
    for file in sorted(each for each in PACKAGE.rglob("*") if each.suffix in parsers):
        name, source = file.relative_to(PACKAGE).as_posix(), file.read_text("utf-8")
        if name.startswith(OTHER_CODE) or not TERMINAL.search(source):
            continue
        for text in filter(TERMINAL.search, texts_in(parsers[file.suffix](source))):
            # Templates and descriptions are shown as they are.
            shown = text if name.startswith("web/") else for_page(text)
            is_shown = not any(part in text for part in OTHER_MESSAGES)
            if is_shown and TERMINAL.search(NEEDED.sub("", shown)):
                found.append((name, shown))
    assert not found


def test_the_page_of_a_paper_that_left_offers_to_restore_it(own_site, catalog):
    catalog.remove("tidal")
    page = own_site.get("/paper/tidal")
    assert page.status_code == 404 and 'name="restore" value="tidal"' in page.text
    assert (
        "<h1>TidalGuard" in own_site.submit("/-/history", restore="tidal", back="/paper/tidal").text
    )
