"""A huge file is committed in parts. Here a part is two batches of four records."""

import gzip
import json

import pytest

from catalog import Catalog, Interrupted
from catalog.ingest import loading, preparing, reading
from tests.samples import contents, invented, lines

PAPERS = invented(30, 5)
# The last is a copy of the first, so that a merge spans the parts.
DUMP = lines(*PAPERS, PAPERS[0] | {"venue": "arXiv"})


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr(reading, "BATCH", 4)
    monkeypatch.setattr(preparing, "_BATCHES_AHEAD", 1)
    monkeypatch.setattr(loading, "RECORDS_A_PART", 8)
    monkeypatch.setattr("catalog.workers.processes.MOST_WORKERS", 0)


def stop_at(records):
    def progress(stage, done, total):
        if stage.startswith(f"{records} records"):
            raise KeyboardInterrupt

    return progress


def stop_before_the_end(writer, source, part, set_partial=loading.sources.set_partial):
    if part is None:
        raise KeyboardInterrupt
    set_partial(writer, source, part)


@pytest.fixture
def stopped(catalog, write):
    dump = write("dump.jsonl.gz", gzip.compress(DUMP.encode()))
    with pytest.raises(Interrupted):
        catalog.ingest(dump, progress=stop_at(28))
    return dump


def test_readers_are_told_that_a_stopped_file_is_partly_in(catalog, stopped):
    results = catalog.search()
    assert results.total == 16
    assert "dump.jsonl.gz is only partly in, with its first 16 records" in results.notices[0]
    assert results.notices[0] in catalog.stats().notices
    assert [source.is_partial for source in catalog.sources()] == [True]
    assert catalog.doctor().ok


def test_it_goes_on_where_it_stopped_and_ends_as_one_run_would(catalog, stopped, tmp_path):
    receipt = catalog.ingest(stopped.rename(tmp_path / "moved.gz"), tags="dump", quick=True)
    assert (receipt.unchanged, receipt.added, receipt.merged) == (16, 14, 1)
    with pytest.MonkeyPatch.context() as patch, Catalog(tmp_path / "once.db") as once:
        patch.setattr(loading, "RECORDS_A_PART", 100)
        once.ingest(tmp_path / "moved.gz", tags="dump", quick=True)
        assert contents(catalog) == contents(once)
    assert (catalog.search().notices, len(catalog.sources())) == ([], 1)
    assert catalog.ingest(tmp_path / "moved.gz", quick=True).unchanged == 31


def test_a_file_that_changed_meanwhile_is_taken_as_an_edit(catalog, stopped):
    stopped.write_bytes(gzip.compress(lines(*reversed(PAPERS)).encode()))
    receipt = catalog.ingest(stopped, quick=True)
    assert (receipt.unchanged, receipt.added, catalog.search().notices) == (16, 14, [])


def test_one_undo_takes_back_all_parts(catalog, stopped):
    catalog.undo()
    assert (catalog.search().total, catalog.search().notices, catalog.sources()) == (0, [], [])


def test_a_file_that_breaks_late_says_what_is_in(catalog, write):
    receipt = catalog.ingest(write("dump.json", json.dumps(PAPERS)[:-900]))
    assert not receipt.ok
    assert f"its first {receipt.papers} records are in" in receipt.problems[0].message


def test_progress_through_one_file_follows_its_bytes(catalog, write):
    long = [paper | {"abstract": paper["abstract"] + " " * 300_000} for paper in PAPERS]
    shares = []

    def progress(stage, done, total):
        if "records" in stage:
            shares.append((int(stage.split()[0]) / len(long), done / total))

    catalog.ingest(write("a.gz", gzip.compress(lines(*long).encode())), progress=progress)
    assert len(shares) == 8
    assert all(abs(records - read) < 0.15 for records, read in shares)


def test_the_indexes_of_a_huge_file_merge_gradually(catalog, stopped):
    for index in ("papers_fts", "_search_index"):
        [row] = catalog.sql(f"SELECT v FROM {index}_config WHERE k = 'crisismerge'")
        assert row["v"] > 16


def is_partly_in(catalog):
    results = catalog.search()
    return results.total == 16 and "with its first 16 records" in "".join(results.notices)


@pytest.mark.parametrize("later", ["finished", "edited", "forgotten", "undone"])
def test_an_undo_that_leaves_a_file_partly_in_says_so(catalog, stopped, later):
    original = stopped.read_bytes()
    if later == "edited":
        stopped.write_bytes(gzip.compress(lines(*PAPERS).encode()))
    if later == "forgotten":
        catalog.forget(stopped)
    elif later == "undone":
        catalog.undo()
    else:
        catalog.ingest(stopped, quick=True)
    assert catalog.search().notices == []
    catalog.undo(catalog.history()[0].id)
    assert is_partly_in(catalog)
    stopped.write_bytes(original)
    assert catalog.ingest(stopped, quick=True).papers == 30
    assert (catalog.search().notices, catalog.doctor().ok) == ([], True)


def test_undoing_a_second_stop_goes_back_to_the_first(catalog, stopped, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(Interrupted) as stop_at_end:
        patch.setattr(loading.sources, "set_partial", stop_before_the_end)
        catalog.ingest(stopped)
    assert stop_at_end.value.receipt.partial == catalog.search().total == 24
    catalog.undo()
    assert is_partly_in(catalog)


def test_redoing_the_last_run_makes_the_file_whole_again(catalog, stopped):
    catalog.ingest(stopped, quick=True)
    catalog.undo()
    catalog.undo(catalog.history()[0].id)
    assert (catalog.search().total, catalog.search().notices) == (30, [])


@pytest.mark.parametrize("is_edited", [False, True])
def test_the_tag_of_an_ingest_that_goes_on_keeps_no_paper_from_going(catalog, stopped, is_edited):
    if is_edited:
        stopped.write_bytes(gzip.compress(lines(*PAPERS).encode()))
    catalog.ingest(stopped, tags="dump", quick=True)
    assert catalog.search("mytag:dump").total == 30
    catalog.forget(stopped)
    assert catalog.search().total == 0


def test_only_is_refused_for_a_file_that_is_partly_in_without_it(catalog, stopped):
    receipt = catalog.ingest(stopped, only="year:2020")
    [problem] = receipt.problems
    assert (problem.severity, "catalog forget 1" in problem.message) == ("rejected", True)
    assert is_partly_in(catalog)


def test_the_command_says_how_much_of_a_stopped_file_is_kept(cli, write, monkeypatch):
    monkeypatch.setattr(loading.sources, "set_partial", stop_before_the_end)
    result = cli("ingest", write("dump.jsonl", DUMP))
    assert (result.exit_code, "and 24 of what is partly in" in result.output) == (130, True)
