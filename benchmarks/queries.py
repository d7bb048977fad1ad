"""Keyword queries on the corpus, beside bare FTS5 and Tantivy, and a whole `catalog search`."""

import os
import random
import re
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.common import corpus_catalog, scratch, table
from catalog import Catalog

QUERIES_OF_A_KIND = 60
ROUNDS = 3
# No less than the catalog gives its own connection.
PEER_CACHE_KIB = 32_000
COMMAND_WORDS = ("jailbreak", "diffusion", "learning")
# The least that FTS5 can do: ids, from the index that does not stem and so has fewer matches.
BARE = "SELECT rowid FROM papers_fts WHERE papers_fts MATCH ? ORDER BY rank LIMIT 20"
# About the same matches as ours, with each paper's row but none of its tags or links.
STEMMED = (
    "SELECT papers.* FROM (SELECT rowid FROM stemmed WHERE stemmed MATCH ? ORDER BY rank LIMIT 20)"
    " AS found CROSS JOIN papers ON papers.id = found.rowid"
)
# sqlite-utils imports pandas if it is there, as it is for the tests. That would double its time.
PEER = "import sys; sys.modules['pandas'] = None; from sqlite_utils.cli import cli; cli()"
# Prints the CPU seconds and peak kilobytes of a command. A child starts with its parent's peak,
# so the command has to be the child of a small process.
MEASURE = (
    "import resource, subprocess, sys\n"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)\n"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


def sample_queries(sql: sqlite3.Connection, seed: int) -> dict[str, list[str]]:
    """Words that follow each other in random titles, so that common words are drawn more often."""
    chance = random.Random(seed)
    titles = [title for (title,) in sql.execute("SELECT title FROM papers WHERE title != ''")]

    def draw(count: int) -> str:
        while True:
            words = re.findall(r"[a-z0-9]+", chance.choice(titles).lower())
            start = chance.randrange(len(words) + 1)
            run = words[start : start + count]
            if len(run) == count and all(len(word) > len("with") for word in run):
                return " ".join(run)

    kinds = {"one word": (1, "{}"), "two words": (2, "{}"), "three words": (3, "{}")}
    kinds["a phrase"] = (2, '"{}"')
    return {
        kind: [form.format(draw(count)) for _ in range(QUERIES_OF_A_KIND)]
        for kind, (count, form) in kinds.items()
    }


def stemmed_search(sql: sqlite3.Connection) -> Callable[[str], object]:
    sql.execute("ATTACH ? AS peer", [str(Path(scratch().name) / "stemmed.db")])
    sql.execute(f"PRAGMA peer.cache_size = -{PEER_CACHE_KIB}")
    columns = "title, abstract, authors"
    with sql:
        sql.execute(
            f"CREATE VIRTUAL TABLE peer.stemmed USING fts5({columns}, content='', tokenize=porter)"
        )
        sql.execute(f"INSERT INTO stemmed (rowid, {columns}) SELECT id, {columns} FROM papers")
    return lambda query: sql.execute(STEMMED, [query]).fetchall()


def tantivy_search(sql: sqlite3.Connection) -> Callable[[str], object]:
    import tantivy

    fields = ["title", "abstract", "authors"]
    builder = tantivy.SchemaBuilder()
    for field in fields:
        builder.add_text_field(field, stored=True, tokenizer_name="en_stem")
    folder = Path(scratch().name) / "tantivy"
    folder.mkdir()
    index = tantivy.Index(builder.build(), str(folder))
    writer = index.writer(num_threads=1)
    for row in sql.execute("SELECT title, abstract, authors FROM papers"):
        writer.add_document(
            tantivy.Document(**{f: v for f, v in zip(fields, row, strict=True) if v})
        )
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> object:
        parsed = index.parse_query(query, fields, conjunction_by_default=True)
        return [searcher.doc(found) for _, found in searcher.search(parsed, 20, count=False).hits]

    return search


def milliseconds(engines: list[Callable[[str], object]], query: str) -> list[float]:
    """Each engine's best time. They take turns, so that a busy moment slows all of them."""
    best = [float("inf")] * len(engines)
    for _ in range(ROUNDS):
        for number, engine in enumerate(engines):
            start = time.process_time()
            engine(query)
            best[number] = min(best[number], 1000 * (time.process_time() - start))
    return best


def summary(kind: str, times: list[list[float]]) -> list[object]:
    """The times of each query are ours, those of the two FTS5 peers, and Tantivy's."""
    columns = list(zip(*times, strict=True))
    medians = [statistics.median(column) for column in columns]
    slow = [statistics.quantiles(column, n=20)[-1] for column in columns]
    cells = [f"{median:.1f} ({p95:.1f})" for median, p95 in zip(medians, slow, strict=True)]
    ratios = [
        f"{medians[0] / medians[peer]:.2f}, {sum(columns[0]) / sum(columns[peer]):.2f}"
        for peer in (1, 2)
    ]
    return [kind, *cells, *ratios, "1.5"]


def in_one_process(path: Path) -> None:
    sql = sqlite3.connect(path)
    sql.execute(f"PRAGMA cache_size = -{PEER_CACHE_KIB}")
    with Catalog(path) as catalog:
        engines = [
            catalog.search,
            stemmed_search(sql),
            lambda query: sql.execute(BARE, [query]).fetchall(),
            tantivy_search(sql),
        ]
        times = {
            kind: [milliseconds(engines, query) for query in queries]
            for kind, queries in sample_queries(sql, seed=2).items()
        }
    peers = ["FTS5 stemmed rows", "FTS5 plain ids"]
    times["all"] = [each for some in times.values() for each in some]
    table(
        "Top 20 of a keyword query: median (95th percentile) in ms of CPU",
        [
            "query",
            "catalog",
            *peers,
            "Tantivy",
            *(f"× {peer}: medians, sums" for peer in peers),
            "target",
        ],
        [summary(kind, some) for kind, some in times.items()],
    )


def whole_process(path: Path) -> None:
    programs = Path(sys.executable).parent
    rows: list[list[object]] = []
    for word in COMMAND_WORDS:
        ours = [programs / "catalog", "search", word, "--db", path]
        peer = [sys.executable, "-c", PEER, "search", path, "papers", word, "--limit", "20"]
        runs = [(measure(ours), measure(peer)) for _ in range(2 * ROUNDS)]
        (seconds, megabytes), (peer_seconds, _) = map(min, zip(*runs, strict=True))
        rows.append([word, seconds, peer_seconds, seconds / peer_seconds, "1", f"{megabytes:.0f}"])
    table(
        "A whole search command, in seconds of CPU",
        ["word", "catalog", "sqlite-utils", "ratio", "target", "peak MB (target 150)"],
        rows,
    )


def measure(command: list[object]) -> tuple[float, float]:
    # An installed package has its bytecode, which a checkout may not be allowed to write.
    environment = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": scratch().name}
    printed = subprocess.check_output(
        [sys.executable, "-c", MEASURE, *map(str, command)], env=os.environ | environment
    )
    seconds, kilobytes = map(float, printed.split())
    return seconds, kilobytes / 1024


def main() -> None:
    path = corpus_catalog()
    in_one_process(path)
    whole_process(path)


if __name__ == "__main__":
    main()
