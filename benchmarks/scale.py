"""One gzipped file in the shape of arXiv's snapshot, with ten times the corpus's papers.

`--papers 3000000` is all of arXiv, which takes an hour and 32 GB. Past a million
papers, it leaves out neighbours, themes and the other search engines.
"""

import argparse
import signal
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import psutil

from benchmarks import queries, snapshot
from benchmarks.common import SHARED, scratch, table
from benchmarks.measuring import BIN, Cost, catalog, measure, megabytes
from catalog import Catalog
from catalog.upkeep.catching_up import open_database

PAPERS, _MOST_FOR_ALL = 890_000, 1_000_000
COMMON_WORDS = ("learning", "model", "data")
_ABOUT = "learning dense rewards for robot manipulation from a few demonstrations"
QUERIES = (
    "jailbreak",
    "diffusion",
    "learning",
    "learning year:2025",
    '"graph neural" year:2020..2025',
    "tag:fairness has:code",
    "venue:arxiv year:2020",
    "author:hinton",
)


def milliseconds(ask: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        ask()
        times.append(time.perf_counter() - started)
    return min(times) * 1000


def in_two_runs(
    path: Path, file: Path, count: int, between: Callable[[], None]
) -> tuple[Cost, Cost, int]:
    """Ingest a file, with Ctrl-C once half is in. Also return how many papers were in then."""
    command = BIN / "catalog", "--db", path, "ingest", "--quick", file

    def papers() -> int:
        uri = f"{path.as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as sql:
            return int(sql.execute("SELECT coalesce(max(id), 0) FROM papers").fetchone()[0])
        return 0

    def stop_halfway(process: psutil.Popen) -> bool:
        if is_due := papers() >= count / 2:
            process.send_signal(signal.SIGINT)
        return is_due

    first = measure(*command, stop=stop_halfway)
    with Catalog(path) as opened:
        found = opened.search(snapshot.RARE)
        assert any("partly" in notice for notice in found.notices), found.notices
    halfway = papers()
    between()
    return first, measure(*command), halfway


def ingests(folder: Path, small: Path, large: Path, count: int) -> None:
    file = snapshot.generate(folder / "snapshot.json.gz", count)
    corpus_runs: list[Cost] = []

    def ingest_corpus() -> None:
        """The machine's speed drifts, so this is done before, between and after the two runs."""
        small.unlink(missing_ok=True)
        corpus_runs.append(catalog(small, "ingest", "--quick", SHARED / "corpus"))

    ingest_corpus()
    first, second, halfway = in_two_runs(large, file, count, ingest_corpus)
    ingest_corpus()
    once = Cost(mean(run.seconds for run in corpus_runs), max(run.megabytes for run in corpus_runs))
    only = catalog(folder / "only.db", "ingest", "--quick", file, "--only", snapshot.RARE)
    counts = []
    for path in (small, large, folder / "only.db"):
        with Catalog(path) as opened:
            counts.append(opened.search().total)
    whole = first.seconds + second.seconds
    each = 1000 * once.seconds / counts[0], 1000 * whole / counts[1]
    runs = f"{first.seconds:.0f} s for {halfway:,}, then {second.seconds:.0f} s"
    rows: list[list[object]] = [
        ["Papers", f"{counts[0]:,}", f"{counts[1]:,}", ""],
        [
            "`ingest --quick`, stopped halfway",
            ", ".join(f"{r.seconds:.0f} s" for r in corpus_runs),
            runs,
            "",
        ],
        ["A paper", f"{each[0]:.2f} ms", f"{each[1]:.2f} ms, {each[1] / each[0]:.2f} times", 1.3],
        ["Peak memory", f"{once.megabytes:,.0f} MB", f"{max(first[1], second[1]):,.0f} MB", "2 GB"],
        ["The file", *(f"{megabytes(path):,.0f} MB" for path in (small, large)), ""],
        [
            f"`--only`, for {counts[2]:,}",
            "",
            f"{only.seconds:.0f} s, 1/{whole / only[0]:.1f}",
            "1/5",
        ],
    ]
    table("One large file", ["Measure", "The corpus", "Generated", "At most"], rows)


def searches(*paths: Path) -> None:
    rows: list[list[object]] = [[f"`{query}`"] for query in (*QUERIES, "--about")]
    for path in paths:
        with Catalog(path) as opened:
            asked = [partial(opened.search, query) for query in QUERIES]
            for row, ask in zip(rows, [*asked, partial(opened.search, about=_ABOUT)], strict=True):
                row.append(f"{milliseconds(ask):.1f} ms")
    rows.append(["Whole scans", *(", ".join(whole_scans(p)) or "none" for p in paths)])
    table("The top 20", ["Query", "The corpus", "Generated"], rows)


def common_words(path: Path) -> None:
    """Compare with the other engines, and then with the catalog itself without its packed index."""
    with closing(sqlite3.connect(path)) as sql, Catalog(path) as opened:
        sql.execute(f"PRAGMA cache_size = -{queries.PEER_CACHE_KIB}")
        engines = [
            opened.search,
            lambda word: sql.execute(queries.BARE, [word]).fetchall(),
            queries.tantivy_search(sql),
        ]
        times = [[milliseconds(partial(ask, word)) for ask in engines] for word in COMMON_WORDS]
        about = [milliseconds(lambda: about_afresh(path))]
        with sql:
            for name in ("_packed_papers", "_packed_leaders"):
                sql.execute(f"DELETE FROM {name}")
        unpacked = [milliseconds(partial(opened.search, word)) for word in COMMON_WORDS]
        about.append(milliseconds(lambda: about_afresh(path)))
    rows: list[list[object]] = [
        [f"`{word}`", *(f"{ms:.0f}" for ms in (own[0], without, *own[1:])), own[0] / own[1], 0.2]
        for word, own, without in zip(COMMON_WORDS, times, unpacked, strict=True)
    ]
    rows.append(["A first `--about`", *(f"{ms:.0f}" for ms in about), "", "", "", ""])
    header = ["Query", "catalog", "Not packed", "FTS5, ids only", "Tantivy", "× FTS5", "At most"]
    table("The top 20 for a common word, in ms", header, rows)


def about_afresh(path: Path) -> None:
    with Catalog(path) as opened:
        opened.search(about=_ABOUT)


def whole_scans(path: Path) -> list[str]:
    """The steps in the plans of these queries, and of `show`, that scan a large table or index."""
    statements: list[str] = []
    db = open_database(path)
    db.read().set_trace_callback(statements.append)
    with patch("catalog.library.open_database", return_value=db):
        opened = Catalog(path)
    with opened, closing(sqlite3.connect(path)) as sql:
        for query in QUERIES:
            for paper in opened.search(query, limit=1):
                opened.related(opened.get(paper.key).key)
        large = {
            "papers",
            "p",
            "records",
            "r",
            "paper_tags",
            "paper_authors",
            "links",
            "appearances",
        }
        return sorted(
            {
                step
                for statement in set(statements)
                if statement.lstrip().startswith(("SELECT", "WITH")) and "'main'." not in statement
                for *_, step in sql.execute(f"EXPLAIN QUERY PLAN {statement}")
                if step.startswith("SCAN") and step.split()[1] in large and "VIRTUAL" not in step
            }
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=PAPERS)
    count = parser.parse_args().papers
    # A shell's background job ignores Ctrl-C, and the ingest that is to be stopped would too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    folder = Path(scratch().name)
    small, large = folder / "corpus.db", folder / "large.db"
    ingests(folder, small, large, count)
    searches(small, large)
    if count <= _MOST_FOR_ALL:
        costs = {
            "Mentions and neighbours": catalog(large, "ingest", folder / "snapshot.json.gz"),
            "`themes`": catalog(large, "themes"),
        }
        rows = [[name, f"{c.seconds:.0f} s", f"{c.megabytes:,.0f} MB"] for name, c in costs.items()]
        table("For all its papers", ["Work", "Time", "Peak memory"], rows)
        common_words(large)


if __name__ == "__main__":
    main()
