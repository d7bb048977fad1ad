import ipaddress
import os
import pkgutil
import socket
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import catalog as package
from catalog.db import creating

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
# `make stress` tries other examples, and many more.
settings.register_profile(
    "random", settings.get_profile("seeded"), derandomize=False, max_examples=1000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))
# Hypothesis also draws on the constants of whichever modules are imported. With all of ours
# imported from the start, its examples do not depend on the tests that ran before.
for module in pkgutil.walk_packages(package.__path__, "catalog."):
    if not module.name.endswith("__main__"):
        import_module(module.name)


@pytest.fixture(autouse=True)
def _only_loopback(monkeypatch):
    """No test may look up or reach another host."""
    look_up = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "localhost", "0.0.0.0"):
            try:
                assert ipaddress.ip_address(name).is_loopback
            except (ValueError, AssertionError):
                pytest.fail(f"a test tried to reach {name}")
        return look_up(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(autouse=True, scope="session")
def _own_state_folder(tmp_path_factory):
    """No test may leave the checksums of its exports in the real home folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    """A catalog with no papers."""
    creating.create(path := tmp_path_factory.mktemp("empty") / "empty.db")
    return path


@pytest.fixture(autouse=True)
def _copy_new_catalogs(request, monkeypatch, empty_file):
    """Making a catalog takes longer than most tests, so a new one is a copy.

    The tests of the database and of whole processes make theirs for real.
    """
    create = creating.create

    def copied(path):
        try:
            with path.open("xb") as file:
                file.write(empty_file.read_bytes())
        except OSError:
            create(path)

    if request.path.parent.name not in ("db", "processes"):
        monkeypatch.setattr(creating, "create", copied)


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        reason = "the real data in ../shared is absent"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return folder


@pytest.fixture
def catalog(tmp_path):
    """A catalog that does not exist until something is ingested."""
    from catalog import Catalog

    with Catalog(tmp_path / "catalog.db") as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    """Write a file of text or bytes under the test's folder, and return its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in this process, on the same file as the `catalog` fixture."""
    from typer.testing import CliRunner

    from catalog.cli.app import app

    monkeypatch.setenv("CATALOG_DB", str(tmp_path / "catalog.db"))
    monkeypatch.setenv("COLUMNS", "80")

    def run(*args, input=None):
        return CliRunner().invoke(app, list(map(str, args)), input=input, catch_exceptions=False)

    return run
