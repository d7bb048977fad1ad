"""Local workers and a real Dask cluster, as separate processes on loopback."""

import json
import logging
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from catalog import Catalog, ServiceError, UsageError
from catalog.papers.drafting import BATCH
from catalog.workers import cluster, processes
from tests.ingest.test_zotero import pdf
from tests.samples import contents, invented, lines, rows
from tests.subjects import tiny_model
from tests.zotero import Zotero

PAPERS = lines(*invented(BATCH * 2 + 7, 2))
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@contextmanager
def dask(folder, *arguments, pythonpath=None):
    command = [sys.executable, "-P", "-m", "dask", *arguments, *_LOOPBACK]
    env = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    env |= {"PYTHONPATH": str(pythonpath)} if pythonpath else {}
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder):
    file = folder / "scheduler.json"
    with dask(folder, "scheduler", "--port", "0", "--scheduler-file", file) as process:
        while not (file.exists() and file.stat().st_size):
            assert process.poll() is None
            time.sleep(0.05)
        process.address = json.loads(file.read_text())["address"]
        yield process


def worker(folder, address, **options):
    return dask(folder, "worker", address, "--nthreads", "1", "--no-nanny", **options)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """A scheduler with two workers, of which a test may kill the first."""
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:
        started = stack.enter_context(scheduler(folder))
        started.workers = [stack.enter_context(worker(folder, started.address)) for _ in range(2)]
        yield started


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    """The papers as one process gives them."""
    folder = tmp_path_factory.mktemp("alone")
    (folder / "a.jsonl").write_text(PAPERS)
    with pytest.MonkeyPatch.context() as patch, Catalog(folder / "alone.db") as catalog:
        patch.setattr(processes, "MOST_WORKERS", 0)
        catalog.ingest(folder / "a.jsonl", quick=True)
        assert len(contents(catalog)) == BATCH * 2 + 7
        return contents(catalog)


@pytest.mark.parametrize("program", [sys.executable, "false"], ids=["working", "dying"])
def test_local_workers_give_the_same_catalog(catalog, write, alone, monkeypatch, program):
    monkeypatch.setattr(processes.sys, "executable", program)
    catalog.ingest(write("a.jsonl", PAPERS), quick=True)
    assert contents(catalog) == alone


def test_a_cluster_gives_the_same_catalog_though_a_worker_is_killed(catalog, write, alone, running):
    def kill(stage, done, total):
        if stage.startswith(f"{BATCH * 2} records"):
            running.workers[0].kill()

    catalog.ingest(write("a.jsonl", PAPERS), quick=True, cluster=running.address, progress=kill)
    assert running.workers[0].wait(10) != 0
    assert contents(catalog) == alone
    catalog.edit(key := catalog.search()[0].key, title="Edited")
    before = contents(catalog)
    assert catalog.refresh(cluster=running.address) == len(alone)
    assert (catalog.get(key).title, len(contents(catalog))) == ("Edited", len(before))


def test_a_cluster_reads_pdfs_and_reports_bad_ones(catalog, write, running, tmp_path, monkeypatch):
    monkeypatch.setattr("catalog.readers.pdf.document.extract", None)  # None is read here.
    zotero = Zotero(tmp_path / "Zotero")
    zotero.pdf(zotero.item(title="Dunes at Dusk"), pdf("The samphire spreads."))
    files = write("a.pdf", pdf("The marram holds.")), write("b.pdf", b"%PDF-1.4 cut short")
    receipt = catalog.ingest([*files, zotero.folder], cluster=running.address)
    assert [(p.source, p.message[:13]) for p in receipt.problems] == [("b.pdf", "a damaged PDF")]
    assert catalog.search("text:marram OR text:samphire").total == 2
    zotero.sql.close()


def test_a_cluster_gives_the_same_vectors(catalog, write, running, tmp_path):
    catalog.ingest(write("a.jsonl", lines(*invented(60, 1))), quick=True)
    model, vectors = tiny_model(tmp_path / "model"), []
    for address in (None, running.address):
        assert catalog.embed(model=model, cluster=address).embedded == 60
        vectors.append(rows(catalog.path, "SELECT * FROM _embeddings"))
        catalog.drop_embeddings()
    assert vectors[0] == vectors[1]


def test_a_worker_with_another_build_is_named(catalog, write, running, monkeypatch):
    monkeypatch.setattr(cluster, "build", lambda: "0.9 (build 0)")
    with pytest.raises(ServiceError, match=r"has catalog .* and this is catalog 0\.9 \(build 0\)"):
        catalog.ingest(write("a.jsonl", PAPERS), cluster=running.address)


def test_no_worker_an_old_one_and_a_lost_scheduler_are_named(
    catalog, write, alone, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [caplog.handler])

    def ingest(**options):
        return catalog.ingest(write("a.jsonl", PAPERS), quick=True, **options)

    with scheduler(tmp_path) as lonely:
        with monkeypatch.context() as patch, pytest.raises(ServiceError, match="has had no worker"):
            patch.setattr(cluster, "IDLE_SECONDS", 0)
            ingest(cluster=lonely.address)
        old = write("old/catalog/__init__.py", "").parents[1]
        with (
            worker(tmp_path, lonely.address, pythonpath=old),
            pytest.raises(ServiceError, match="has no catalog, or an older one"),
        ):
            ingest(cluster=lonely.address)
        monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
        with pytest.raises(ServiceError, match=r"was lost\. What was finished is kept"):
            ingest(cluster=lonely.address, progress=lambda *_: lonely.kill())
        with pytest.raises(ServiceError, match="No Dask scheduler answers at"):
            ingest(cluster=lonely.address)
    assert "Traceback" not in caplog.text
    ingest()
    assert contents(catalog) == alone


def test_an_empty_address_starts_no_cluster(catalog, write):
    with pytest.raises(UsageError, match="needs a scheduler's address"):
        catalog.ingest(write("a.jsonl", PAPERS), cluster=" ")
