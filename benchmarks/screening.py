"""Screening the candidates of seven systematic reviews: how early the included papers come.

A run starts from one included and one other paper, and decides on ten at a time. Its loss is the
share of (included, other) pairs that were met in the wrong order. The catalog gets titles and
abstracts only.

ASReview, which is in the `bench` extra, runs beside it. `ASREVIEW_PYTHON` can name another Python
that has it. `--embed` adds a column with embeddings, which downloads the default model.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from benchmarks.common import SHARED, corpus_catalog, scratch, table
from benchmarks.ranking import catalog_of
from catalog import Catalog

TUNING = ("adhd", "estrogens", "kitchenham", "nsaids")
HELD_OUT = ("atypicalantipsychotics", "bannach-brown", "triptans")
_BATCH = 10
_MATCHES = 10_000
_PEER = os.environ.get("ASREVIEW_PYTHON") or (find_spec("asreview") and sys.executable)

# Its default model, on rows from standard input. It opens no project and no connection.
# One of its imports leaves a cache file in the working folder.
_ASREVIEW = """
import json, os, sys
os.chdir(sys.argv[1])
import pandas
from asreview import ActiveLearningCycle, Simulate
from asreview.models.models import get_ai_config

job, orders = json.load(sys.stdin), []
for start in job["starts"]:
    cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
    cycle.n_query = job["batch"]
    texts = pandas.DataFrame(job["texts"], columns=["title", "abstract"])
    run = Simulate(texts, job["labels"], cycle, print_progress=False)
    run.label(start)
    run.review()
    orders.append([int(row) for row in run._results["record_id"]][len(start):])
json.dump(orders, sys.stdout)
"""


class Review:
    """A review's candidates as a catalog. A paper is included if any of its records was."""

    def __init__(self, name: str) -> None:
        lines = (SHARED / "labelled/screening" / f"{name}.jsonl").read_bytes().splitlines()
        rows = {row["id"]: row for row in map(json.loads, lines)}
        documents = {id: (row["title"], row["abstract"]) for id, row in rows.items()}
        with catalog_of(name, documents) as catalog:
            self.path, papers = catalog.path, catalog.search(limit=None, sort="added")
            self.included = {p.key: any(rows[r.id]["included"] for r in p.records) for p in papers}
            self.texts = [documents[paper.records[0].id] for paper in papers]

    def start(self, seed: int) -> list[str]:
        rng, labels = random.Random(seed), self.included.items()
        return [rng.choice([key for key, label in labels if label == kind]) for kind in (1, 0)]

    @contextmanager
    def started(self, seed: int) -> Iterator[Catalog]:
        with Catalog(shutil.copy(self.path, Path(scratch().name, "run.db"))) as catalog:
            self.decide(catalog, self.start(seed))
            yield catalog

    def decide(self, catalog: Catalog, keys: list[str]) -> None:
        if kept := [key for key in keys if self.included[key]]:
            catalog.set_status("to-read", kept)
            catalog.tag_add("kept", kept)
        if others := [key for key in keys if not self.included[key]]:
            catalog.set_status("excluded", others)

    def loss(self, order: list[str]) -> float:
        """The papers that `order` lacks, apart from the start, count as met after it."""
        wanted = sum(self.included.values()) - 1
        others = len(self.included) - wanted - 2
        met = wrong = 0
        for key in order:
            met += not self.included[key]
            wrong += met * self.included[key]
        unmet = wanted - sum(map(self.included.__getitem__, order))
        return (wrong + unmet * (met + others) / 2) / (wanted * others)

    def embed(self) -> None:
        with Catalog(self.path) as catalog:
            catalog.embed()


def likely(catalog: Catalog) -> list[str]:
    return catalog.screen(sort="likely").keys[:_BATCH]


def recommended(catalog: Catalog) -> list[str]:
    return [paper.key for paper in catalog.recommend(tag="kept", limit=_BATCH)]


def mean_loss(review: Review, offer: Callable[[Catalog], list[str]], starts: int) -> float:
    losses = []
    for seed in range(starts):
        order: list[str] = []
        left = sum(review.included.values()) - 1
        with review.started(seed) as catalog:
            while left and (keys := offer(catalog)):
                review.decide(catalog, keys)
                order += keys
                left -= sum(review.included[key] for key in keys)
        losses.append(review.loss(order))
    return statistics.mean(losses)


def asreview_loss(review: Review, python: str, starts: int) -> float:
    keys = list(review.included)
    job = {
        "texts": review.texts,
        "labels": [int(label) for label in review.included.values()],
        "starts": [[keys.index(key) for key in review.start(seed)] for seed in range(starts)],
        "batch": _BATCH,
    }
    ran = subprocess.run(
        [python, "-c", _ASREVIEW, scratch().name],
        input=json.dumps(job).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    orders = json.loads(ran.stdout)
    return statistics.mean(review.loss([keys[row] for row in order]) for order in orders)


def quality(title: str, reviews: dict[str, Review], starts: int, *, embed: bool) -> None:
    rows = []
    for name, review in reviews.items():
        losses = [asreview_loss(review, _PEER, starts)] if _PEER else []
        losses += [mean_loss(review, likely, starts), mean_loss(review, recommended, 1)]
        if embed:
            review.embed()
            losses.append(mean_loss(review, likely, starts))
        rows.append([name, len(review.included), sum(review.included.values()), *losses])
    means = [statistics.mean(column) for column in list(zip(*rows, strict=True))[3:]]
    header = ["Review", "Papers", "Included", *["ASReview"] * bool(_PEER), "Likely"]
    header += ["`recommend`, one start", *["Likely, with embeddings"] * embed]
    table(title, header, [*rows, ["Mean", "", "", *means]])


def stopped(review: Review, seed: int) -> tuple[float, float]:
    """The recall and the share of papers left unread, where the advice first says to stop."""
    with review.started(seed) as catalog:
        while not (screening := catalog.screen(sort="likely")).stopping.can_stop:
            for key in screening.keys[:_BATCH]:
                catalog.screen_decide("", key, "to-read" if review.included[key] else "excluded")
    missed = sum(review.included[key] for key in screening.keys)
    return 1 - missed / sum(review.included.values()), len(screening.keys) / screening.total


def stopping(reviews: dict[str, Review], starts: int) -> None:
    runs = {name: [stopped(each, seed) for seed in range(starts)] for name, each in reviews.items()}
    runs["All"] = [run for each in runs.values() for run in each]
    rows = []
    for name, each in runs.items():
        recalls, unread = zip(*each, strict=True)
        enough = f"{sum(recall >= 0.95 for recall in recalls)} of {len(each)}"
        rows.append([name, enough, min(recalls), f"{statistics.mean(unread):.0%}"])
    header = ["Review", "Runs with 95% recall", "Lowest recall", "Reading saved"]
    table("Stopping on the advice", header, rows)


def speed() -> None:
    """Screen 10,000 papers of the corpus for those with a word, after some decisions in bulk."""
    with Catalog(shutil.copy(corpus_catalog(), Path(scratch().name, "speed.db"))) as catalog:
        found = catalog.sql(
            "SELECT key, abstract LIKE '%reinforcement%' AS wanted FROM papers"
            " WHERE abstract IS NOT NULL ORDER BY id * 7919 % 10007 LIMIT ?",
            [_MATCHES],
        )
        states = {row["key"]: "to-read" if row["wanted"] else "excluded" for row in found}
        catalog.tag_add("pool", states)
        rows = []
        for decided in (100, 1000, 5000):
            for state in ("to-read", "excluded"):
                catalog.set_status(state, [k for k in list(states)[:decided] if states[k] == state])
            catalog.close()
            times, key = [], None
            for _ in range(21):
                began = time.process_time()
                if key:
                    catalog.screen_decide("mytag:pool", key, states[key])
                key = catalog.get(catalog.screen("mytag:pool", sort="likely").keys[0]).key
                times.append(time.process_time() - began)
            rows.append([decided, times[0], statistics.median(times[1:]), max(times[1:])])
    header = ["Decided", "First paper", "A decision and the next paper, median", "Slowest of 20"]
    table(f"Seconds of CPU at {_MATCHES:,} matches", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--embed", action="store_true")
    parser.add_argument("--starts", type=int, default=3, help="Runs for each review.")
    options = parser.parse_args()
    if not _PEER:
        print("ASReview is left out. Install the 'bench' extra to compare with it.")
    reviews = {name: Review(name) for name in (*TUNING, *HELD_OUT)}
    stopping(reviews, options.starts)
    for title, names in (("tuned on", TUNING), ("held out", HELD_OUT)):
        half = {name: reviews[name] for name in names}
        quality(f"Screening, mean loss: {title}", half, options.starts, embed=options.embed)
    speed()


if __name__ == "__main__":
    main()
