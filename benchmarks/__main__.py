"""`python -m benchmarks [NAME...]` runs the benchmarks, each in a process of its own.

One that fails does not keep the others from running, and is named at the end.
"""

import compileall
import os
import subprocess
import sys
import time
from pathlib import Path

import catalog
from benchmarks.common import SHARED, scratch

# `speed` comes first because it leaves the catalog of the corpus that the next ones read.
NAMES = (
    "speed",
    "release",
    "repeats",
    "zotero",
    "queries",
    "ranking",
    "web",
    "readers",
    "reading",
    "references",
    "pdfs",
    "exports",
    "round_trip",
    "bib_update",
    "duplicates",
    "titles",
    "tags",
    "outlines",
    "themes",
    "recommend",
    "screening",
    "cluster",
    "scale",
)

if not SHARED.is_dir():
    sys.exit(f"The benchmarks read their data from {SHARED}, which is absent.")
if unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(NAMES)}.")
# The peers were compiled when they were installed.
compileall.compile_dir(Path(catalog.__file__).parent, quiet=1)
environment = {"BENCH_CATALOG": f"{scratch().name}/corpus.db", **os.environ}
failed = []
for name in sys.argv[1:] or NAMES:
    flags = ["--embed"] * (name in ("ranking", "themes", "screening"))
    command = [sys.executable, "-m", f"benchmarks.{name}", *flags]
    print(f"\n## {name}", flush=True)
    started = time.monotonic()
    if subprocess.run(command, env=environment, check=False).returncode:
        failed.append(name)
    print(f"\n`{name}` took {time.monotonic() - started:.0f} s.", flush=True)
if failed:
    sys.exit(f"These benchmarks failed: {', '.join(failed)}.")
