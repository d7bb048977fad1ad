import io
import json
import shutil
import subprocess

import pytest

from catalog.exports import registry
from catalog.exports.options import ExportOptions


@pytest.fixture(autouse=True)
def new_machine(tmp_path_factory, monkeypatch):
    """Start each test with no record of earlier exports. Calling this drops the record again."""

    def forget():
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))

    forget()
    return forget


@pytest.fixture
def render():
    """Write papers in a format, with no catalog behind them."""

    def render(name, papers, **options):
        out = io.BytesIO()
        registry.write(registry.FORMATS[name].module, iter(papers), out, ExportOptions(**options))
        return out.getvalue()

    return render


@pytest.fixture
def run(tmp_path):
    """Run a real program in the test's folder, and fail with its output if it fails."""

    def run(program, *args):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        done = subprocess.run(
            [program, *args],
            cwd=tmp_path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=300,
        )
        assert done.returncode == 0, (done.stdout + done.stderr)[-2500:]
        return done.stdout

    return run


@pytest.fixture
def load(catalog, empty_file, write):
    """Ingest plain objects, and return the catalog."""

    def load(*objects, name="papers.jsonl"):
        path = write(name, "".join(json.dumps(each) + "\n" for each in objects))
        shutil.copy(empty_file, catalog.path)
        receipt = catalog.ingest([path], quick=True)
        assert (receipt.read, receipt.rejected) == (len(objects), 0)
        return catalog

    return load
