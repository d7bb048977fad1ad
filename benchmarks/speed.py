"""Ingest beside sqlite-utils, papis, pubs and cobib: time, memory and disk, as whole processes."""

import gzip
import json
import os
import random
import sys
import venv
from pathlib import Path
from statistics import mean, median

from benchmarks.common import SHARED, scratch, table
from benchmarks.measuring import catalog, measure, megabytes

CORPUS = SHARED / "corpus"
ROUNDS = 3
# These three were read, at these versions, for what they would fetch. pubs and papis follow
# `pdf` and `file` fields, so the BibTeX below has no address of any kind.
PEERS = {
    "papis": ["papis==0.16.1", "bibtexparser<2"],
    "pubs": ["pubs==0.9.0", "bibtexparser<2"],
    "cobib": ["cobib==6.0.3"],
}
SQLITE_UTILS = """
import gzip, json, pathlib, sys, sqlite_utils
papers = sqlite_utils.Database(sys.argv[1])["papers"]
files = sorted(pathlib.Path(sys.argv[2]).iterdir())
papers.insert_all((row for file in files for row in json.load(gzip.open(file))), alter=True)
papers.enable_fts(["title", "abstract", "author"])
"""


def sample(count: int, seed: int) -> list[dict[str, object]]:
    papers = [
        row | {"year": year}
        for year in range(2016, 2020)
        for row in json.loads(gzip.decompress((CORPUS / f"icml{year}.json.gz").read_bytes()))
        if row.get("abstract") and row["abstract"].count("{") == row["abstract"].count("}")
    ]
    return random.Random(seed).sample(papers, count)


def bibtex(path: Path, count: int) -> Path:
    with path.open("w") as out:
        for number, row in enumerate(sample(count, 0)):
            authors = " and ".join(name.strip() for name in str(row["author"]).split(";"))
            out.write(
                f"@inproceedings{{paper{number},\n  title = {{{row['title']}}},\n"
                f"  author = {{{authors}}},\n  booktitle = {{ICML}},\n  year = {{{row['year']}}},\n"
                f"  abstract = {{{row['abstract']}}}\n}}\n"
            )
    return path


def one_new_paper(folder: Path, number: int) -> Path:
    """A real abstract that the corpus lacks."""
    abstract = sorted((SHARED / "lists").iterdir())[0].read_text().split("\n\n")[number + 1]
    paper = {"title": " ".join(abstract.split()[:9]), "abstract": abstract, "year": 2025}
    path = folder / f"one{number}.json"
    path.write_text(json.dumps(paper))
    return path


def corpus(folder: Path) -> None:
    theirs, quick = folder / "sqlite-utils.db", folder / "quick.db"
    full = Path(os.environ.get("BENCH_CATALOG") or folder / "full.db")
    full.unlink(missing_ok=True)
    costs, peer_times = {}, []
    for work, (path, *flags) in {
        ("`ingest --quick` of the corpus", 3): (quick, "--quick"),
        ("The same with neighbours", 4.5): (full,),
        ("The same files again", 0.2): (full,),
    }.items():
        theirs.unlink(missing_ok=True)
        peer_times.append(measure(sys.executable, "-c", SQLITE_UTILS, theirs, CORPUS).seconds)
        costs[work] = catalog(path, "ingest", *flags, CORPUS)
    peer = mean(peer_times)  # The machine's speed drifts.
    rows: list[list[object]] = [
        [work, f"{cost.seconds:.1f} s", f"{peer:.1f} s", cost.seconds / peer, most]
        for (work, most), cost in costs.items()
    ]
    sizes = megabytes(full), megabytes(theirs)
    rows.append(["The file", *(f"{size:.0f} MB" for size in sizes), sizes[0] / sizes[1], 2.5])
    table("Ingest", ["Work", "catalog", "sqlite-utils", "Ratio", "At most"], rows)

    ingest = max(cost.megabytes for cost in costs.values())
    export = catalog(full, "export", "--format", "json").megabytes
    rows = [
        ["Ingest", f"{ingest:.0f} MB", "1,000 MB"],
        ["Export of all", f"{export:.0f} MB", "150 MB"],
    ]
    table("Peak memory, all processes together", ["Work", "catalog", "At most"], rows)

    grown = folder / "grown.db"
    catalog(full, "db", "backup", grown)
    papers = [one_new_paper(folder, number) for number in range(ROUNDS)]
    large = median(catalog(grown, "ingest", paper).seconds for paper in papers)
    empty = median(catalog(paper.with_suffix(".db"), "ingest", paper).seconds for paper in papers)
    table(
        "One new paper",
        ["Into the corpus", "Into a new catalog", "Ratio", "At most"],
        [[f"{large:.2f} s", f"{empty:.2f} s", large / empty, 3]],
    )


def reference_managers(folder: Path) -> None:
    """Each in an environment and a home of its own."""
    environments = Path(os.environ.get("BENCH_PEERS") or folder / "peers")
    for name, requirements in PEERS.items():
        if not (environments / name).exists():
            venv.create(environments / name, with_pip=True)
            measure(environments / name / "bin/pip", "install", *requirements)
    source = bibtex(folder / "thousand.bib", 1000)

    def at_home(name: str, *commands: list[object]) -> float:
        """The time of the last command. The others set up an empty library."""
        home = folder / f"home-{len(list(folder.iterdir()))}"
        (home / ".local/share/cobib").mkdir(parents=True)
        env = {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}
        program = environments / name / "bin" / name
        return [measure(program, *args, env=env).seconds for args in commands][-1]

    library = folder / "papis"
    library.mkdir()
    in_turns = [
        (
            catalog(folder / f"bib{n}.db", "ingest", source).seconds,
            at_home("pubs", ["init"], ["import", "-i", source]),
        )
        for n in range(ROUNDS)
    ]
    ours, pubs = map(median, zip(*in_turns, strict=True))
    times = {
        "pubs": pubs,
        "cobib": at_home("cobib", ["init"], ["import", "--skip-download", "--bibtex", source]),
        "papis": at_home("papis", ["-l", library, "bibtex", "read", source, "import", "-ab"]),
    }
    table(
        "1,000 papers as BibTeX",
        ["catalog", *times, "Times as fast as the fastest", "At least"],
        [[*(f"{t:.2f} s" for t in (ours, *times.values())), min(times.values()) / ours, 2]],
    )


def main() -> None:
    folder = Path(scratch().name) / "speed"
    folder.mkdir()
    corpus(folder)
    reference_managers(folder)


if __name__ == "__main__":
    main()
