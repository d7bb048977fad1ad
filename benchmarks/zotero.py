"""A Zotero library of 10,000 items with tags, collections and notes, beside the same as JSON."""

import gzip
import json
import random
import shutil
from pathlib import Path

from benchmarks.common import SHARED, scratch, table
from benchmarks.measuring import catalog
from tests.zotero import Zotero

ITEMS, TARGET_SECONDS = 10_000, 15


def papers() -> list[dict[str, object]]:
    found = []
    for file in sorted((SHARED / "corpus").glob("*202?.json.gz")):
        name, listed = file.name.partition(".")[0], json.loads(gzip.decompress(file.read_bytes()))
        found += [
            {
                "title": row["title"],
                "authors": [
                    each.strip() for each in row["author"].split(";") if " " in each.strip()
                ],
                "abstract": row["abstract"],
                "container": name[:-4].upper(),
                "year": name[-4:],
            }
            for row in listed
            if row.get("abstract") and row.get("author")
        ]
    assert len(found) >= ITEMS
    return found[:ITEMS]


def library(folder: Path, listed: list[dict]) -> Zotero:
    """Give each paper a collection and two tags of each kind, and every third a note."""
    folder.mkdir()
    shutil.copyfile(SHARED / "zotero" / "zotero.sqlite", folder / "zotero.sqlite")
    zotero, rng = Zotero(folder), random.Random(0)
    zotero.sql.execute("BEGIN")
    collections = [zotero.collection(f"Project {number}") for number in range(40)]
    for number, paper in enumerate(listed):
        item = zotero.item(
            "conferencePaper",
            paper["authors"],
            title=paper["title"],
            abstractNote=paper["abstract"],
            proceedingsTitle=paper["container"],
            date=f"{paper['year']}-00-00 {paper['year']}",
        )
        zotero.insert("collectionItems", collectionID=rng.choice(collections), itemID=item)
        for place, tag in enumerate(rng.sample(range(300), 4)):
            zotero.tag(item, f"label {tag}", automatic=place > 1)
        if number % 3 == 0:
            zotero.note(item, f"<div><p>Note {number}:</p><p>{paper['abstract'][:200]}</p></div>")
    zotero.sql.execute("COMMIT")
    return zotero


def main() -> None:
    kept, listed = scratch(), papers()
    folder = Path(kept.name)
    zotero = library(folder / "Zotero", listed)
    (plain := folder / "plain.jsonl").write_text("".join(json.dumps(p) + "\n" for p in listed))
    rows = []
    for work, flags in (("`ingest`", ()), ("`ingest --quick`", ("--quick",))):
        path = folder / f"zotero{len(flags)}.db"
        own = catalog(path, "ingest", *flags, zotero.folder).seconds
        peer = catalog(folder / f"plain{len(flags)}.db", "ingest", *flags, plain).seconds
        rows.append([work, f"{own:.1f} s", f"{peer:.1f} s", own / peer, f"{TARGET_SECONDS} s"])
    zotero.tag(7, "changed")
    again = catalog(folder / "zotero0.db", "ingest", zotero.folder).seconds
    rows.append(["Again, after one change", f"{again:.1f} s", "", "", ""])
    header = ["Work", "Zotero", "The same papers as JSON, without marks", "Ratio", "Target"]
    table(f"A Zotero library of {ITEMS:,} items", header, rows)


if __name__ == "__main__":
    main()
