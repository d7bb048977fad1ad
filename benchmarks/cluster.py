"""How much of each job a Dask cluster takes over, and Spark on a partitioned export.

Both run on loopback. The share of the CPU time that stays in the command's own process bounds what
any number of workers can gain.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import venv
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from benchmarks.common import SHARED, scratch, table
from benchmarks.measuring import BIN, catalog, measure
from catalog import Catalog

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_COPIES_OF_A_PDF = 8
_SPARK = """
import json, sys
from pyspark.sql import SparkSession
settings = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
builder = SparkSession.builder.master("local[2]")
for name, value in settings.items():
    builder = builder.config(f"spark.{name}", value)
papers = builder.getOrCreate().read.parquet(sys.argv[1])
papers.where("year >= 2022").write.partitionBy("year").parquet(sys.argv[2])
print(json.dumps({str(year): n for year, n in papers.groupBy("year").count().collect()}))
"""


@contextmanager
def running_cluster(folder: Path) -> Iterator[tuple[str, list[psutil.Process]]]:
    """Yield the address of a scheduler, and its two workers."""
    file = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments: object) -> psutil.Process:
            command = [sys.executable, "-P", "-m", "dask", *map(str, arguments), *_LOOPBACK]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
            process = psutil.Popen(command, env=environment, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.stat().st_size):
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        yield address, [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]


def shares(folder: Path) -> Path:
    """Print each job's shares, and return the catalog that they leave."""
    path, files = folder / "part.db", sorted((SHARED / "corpus").iterdir())[::5]
    (pdfs := folder / "pdfs").mkdir()
    for pdf in (SHARED / "pdfs").glob("*.pdf"):
        for copy in range(_COPIES_OF_A_PDF):  # Equal bytes would be read once.
            (pdfs / f"{copy}-{pdf.name}").write_bytes(pdf.read_bytes() + b"\n" * copy)
    jobs = {
        "`ingest --quick` of a fifth of the corpus": (path, "ingest", "--quick", *files),
        "`refresh` of that": (path, "refresh"),
        "`embed` of 2021's papers": (path, "embed", "year:2021"),
        "`ingest --quick` of 120 PDFs": (folder / "pdfs.db", "ingest", "--quick", "--force", pdfs),
    }
    rows: list[list[object]] = []
    with running_cluster(folder) as (address, workers):

        def seconds() -> tuple[float, float]:
            """The CPU time of the commands that have ended, and of the workers."""
            return sum(os.times()[2:4]), sum(sum(each.cpu_times()[:2]) for each in workers)

        catalog(folder / "warm.db", "ingest", "--quick", files[0], "--cluster", address)
        for name, command in jobs.items():
            before = seconds()
            catalog(*command, "--cluster", address)
            here, there = (now - then for now, then in zip(seconds(), before, strict=True))
            total = here + there
            rows.append([name, f"{total:.0f} s", f"{there / total:.0%}", f"{total / here:.1f}"])
    table("A cluster", ["Job", "CPU time", "On the workers", "At most, times one core"], rows)
    return path


def spark(folder: Path, path: Path) -> None:
    if not shutil.which("java"):
        sys.exit("Spark needs Java 17 or later.")
    environment = Path(os.environ.get("BENCH_PEERS") or folder / "peers") / "spark"
    if not environment.exists():
        venv.create(environment, with_pip=True)
        measure(environment / "bin/pip", "install", "pyspark~=4.0")
    whole, cut = folder / "by-year", folder / "slice"
    catalog(path, "export", "--format", "parquet", "--partition-by", "year", "-o", whole)
    printed = subprocess.check_output(
        [environment / "bin/python", "-c", _SPARK, whole, cut],
        cwd=folder,
        env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PATH": f"{environment}/bin:{os.defpath}"},
        stderr=subprocess.DEVNULL,
    )
    counted = json.loads(printed.splitlines()[-1])
    measure(BIN / "catalog", "--db", folder / "slice.db", "ingest", "--quick", cut)
    with Catalog(path) as ours, Catalog(folder / "slice.db") as back:
        by_year = ours.sql("SELECT year, count(*) AS n FROM papers GROUP BY year")
        query = "SELECT key, title, year, authors, abstract FROM papers WHERE year >= 2022"
        wanted, got = ({tuple(row.values()) for row in each.sql(query)} for each in (ours, back))
    agreeing = sum(counted.get(str(row["year"])) == row["n"] for row in by_year)
    rows: list[list[object]] = [
        ["Years whose papers Spark counts right", agreeing, len(by_year)],
        ["Papers of a slice that Spark wrote which come back", len(wanted & got), len(wanted)],
    ]
    table("Spark on the partitioned export", ["Check", "Right", "Of"], rows)


def main() -> None:
    folder = Path(scratch().name) / "cluster"
    folder.mkdir()
    spark(folder, shares(folder))


if __name__ == "__main__":
    main()
