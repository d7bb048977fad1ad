import pytest

from catalog.ingest.warming_up import local_workers
from catalog.workers.processes import Processes


@pytest.mark.parametrize(
    ("start", "size", "starts"),
    [(b"@article", 400_000, 1), (b"@article", 1000, 0), (b"%PDF-", 400_000, 0)],
)
def test_only_a_large_list_starts_a_worker_early(write, monkeypatch, start, size, starts):
    submitted = []
    monkeypatch.setattr(Processes, "submit", lambda pool, task: submitted.append(task.run()))
    path = write("papers", start.ljust(size))
    with local_workers([path, path.parent, "-", "no\0file"]):
        assert len(submitted) == starts
