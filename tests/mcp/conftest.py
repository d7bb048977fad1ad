import shutil
from contextlib import ExitStack, closing

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client

from catalog import Catalog
from catalog.mcp.access import Access
from catalog.mcp.server import Server
from tests.readers.drawn_pdfs import FIRST_PAGE, PROSE, column, drawn


class Assistant:
    """The SDK's client, called without `await`."""

    def __init__(self, portal, client):
        self._portal, self.client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self.client.list_tools).tools}

    def call(self, tool, /, **arguments):
        return self._portal.call(self.client.call_tool, tool, arguments)

    def ask(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def fail(self, tool, /, **arguments):
        result = self.call(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@pytest.fixture
def connect():
    """Connect to a process, given its parameters, or to a server in this one, given a path."""
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def connect(target, **options):
            if not hasattr(target, "command"):
                target = Server(stack.enter_context(closing(Access(target))), **options)
            client = stack.enter_context(portal.wrap_async_context_manager(Client(target)))
            return Assistant(portal, client)

        yield connect


@pytest.fixture(scope="session")
def library(tmp_path_factory, empty_file):
    """The starter papers and one PDF. Tests that write take `copy`."""
    folder = tmp_path_factory.mktemp("mcp")
    second = column(700, PROSE, "Groynes halt the longshore drift of shingle.", PROSE)
    (folder / "tidal.pdf").write_bytes(drawn(FIRST_PAGE, second))
    with Catalog(shutil.copy(empty_file, folder / "library.db")) as catalog:
        catalog.ingest(folder / "tidal.pdf", starter=True)
        return catalog.path


@pytest.fixture
def copy(library, catalog):
    shutil.copy(library, catalog.path)
    return catalog


@pytest.fixture
def assistant(connect, library):
    return connect(library)
