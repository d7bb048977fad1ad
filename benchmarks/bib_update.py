"""`export --update` on papers of the corpus, written as Google Scholar writes an arXiv entry.

The papers are halved by a hash of their keys. `python -m benchmarks.bib_update tuning` shows the
half that the rules were tried on, and lists its faults. The other half is the one to report.
"""

import random
import re
import shutil
import sqlite3
import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import corpus_catalog, scratch, table
from catalog import Catalog, Paper
from catalog.exports.bib.latex import to_latex
from catalog.model import UNPUBLISHED, Name, Record
from catalog.papers.drafting import normalize
from catalog.readers.bibtex.entries import read
from catalog.readers.inputs import Input

_PUBLISHED, _DECOYS = 2000, 400
_TARGET = 0.95
#: Google Scholar lists this many authors, and then "others".
_AUTHORS_LISTED = 10
_LONG_WORD = re.compile(r"\b[A-Za-z]{6,}\b")


class Case(NamedTuple):
    kind: str
    title: str
    names: list[Name]
    year: int
    arxiv: str | None = None
    #: The paper that the entry must come to cite, or None if it must stay a preprint.
    right: Paper | None = None


def scholar_entry(number: int, case: Case, rng: random.Random) -> str:
    """Write a case in sentence case, with TeX accents, a cut list of authors and no abstract."""
    title = case.title if rng.random() < 0.3 else case.title.capitalize()
    names = [n.literal or ", ".join(filter(None, (n.family, n.given))) for n in case.names]
    names = [name.replace(".", "") for name in names[:_AUTHORS_LISTED]]
    names += ["others"] * (len(case.names) > _AUTHORS_LISTED)
    year = case.year - rng.choice((0, 0, 1, 1, 2))
    arxiv = case.arxiv or f"{year % 100:02}{rng.randint(1, 12):02}.{90000 + number}"
    return (
        f"@article{{entry{number},\n  title={{{to_latex(title)}}},\n"
        f"  author={{{to_latex(' and '.join(names))}}},\n"
        f"  journal={{arXiv preprint arXiv:{arxiv}}},\n  year={{{year}}}\n}}\n\n"
    )


def cases(catalog: Catalog, half: int, rng: random.Random) -> Iterator[Case]:
    with closing(sqlite3.connect(catalog.path)) as sql:
        rows = sql.execute(
            "SELECT key, decision FROM papers"
            " WHERE title NOTNULL AND authors != '' AND year >= 2010 ORDER BY key"
        ).fetchall()
    rows = [row for row in rows if zlib.crc32(row[0].encode()) % 2 == half]
    rng.shuffle(rows)
    early = (*UNPUBLISHED, "workshop", "preprint")
    published = (catalog.get(key) for key, decision in rows if decision not in early)
    refused = (catalog.get(key) for key, decision in rows if decision in UNPUBLISHED)

    def case(kind: str, paper: Paper) -> Case:
        return Case(kind, paper.title, paper.names, paper.year, paper.arxiv)

    for _ in range(_PUBLISHED):
        yield case("Published", paper := next(published))._replace(right=paper)
    yield from (case("Rejected or withdrawn", paper) for paper in refused)
    absent = []
    for _ in range(_DECOYS):
        absent.append(paper := next(published))
        yield case("Not in the catalog, unlike its authors' others", paper)
        one, other = next(published), next(published)
        yield case("Its title, by other authors", one)._replace(names=other.names, arxiv=None)
        words, others = (_LONG_WORD.findall(each.title.lower()) for each in (other, one))
        if words and (new := sorted(set(others) - set(words))):
            title = other.title.lower().replace(rng.choice(words), rng.choice(new), 1)
            yield case("Its authors, one word changed", other)._replace(title=title, arxiv=None)
        paper = next(published)
        form = rng.choice(("{} II", "{}, Part 2", "{}: A Survey", "Revisiting {}", "Beyond {}"))
        yield case("Its authors, a sequel", paper)._replace(
            title=form.format(paper.title), arxiv=None
        )
    catalog.remove([paper.key for paper in absent])


def outcome(case: Case, entry: Record, is_changed: bool, is_reported: bool) -> str:
    if not is_changed:
        return "reported" if is_reported else "left"
    paper = case.right
    if not paper:
        return "wrong"
    # A volume's name is the catalog's usual one, so the venue is told by reading it back.
    facts = ("venue", "year", "pages", "doi")
    return "right" if all(getattr(entry, f) == getattr(paper, f) for f in facts) else "wrong"


def main() -> None:
    is_tuning = sys.argv[1:] == ["tuning"]
    rng, folder = random.Random(int(is_tuning)), Path(scratch().name)
    with Catalog(shutil.copy(corpus_catalog(), folder / "update.db")) as catalog:
        chosen = list(cases(catalog, int(is_tuning), rng))
        old, new = folder / "old.bib", folder / "new.bib"
        old.write_text(
            "".join(scholar_entry(n, case, rng) for n, case in enumerate(chosen)), "utf-8"
        )
        start = time.process_time()
        with new.open("wb") as out:
            result = catalog.update_bib(old, output=out)
        seconds = time.process_time() - start
        again = catalog.update_bib(new).changes
    changed = {line.partition(":")[0] for line in result.changes}
    reported = {line.partition(" ")[0]: line for line in result.warnings}
    entries = read(Input.of_bytes("new.bib", new.read_bytes()), {})
    counts: dict[str, Counter[str]] = {case.kind: Counter() for case in chosen}
    for case, entry in zip(chosen, (e for e in entries if isinstance(e, Record)), strict=True):
        found = outcome(case, normalize(entry), entry.id in changed, entry.id in reported)
        counts[case.kind][found] += 1
        if found == "wrong" or (is_tuning and case.right and found != "right"):
            right = case.right and (case.right.key, case.right.venue, case.right.year)
            print(found, case.kind, case.title, right, entry.written.fields, reported.get(entry.id))
    columns = ("right", "wrong", "reported", "left")
    table(
        "Updating arXiv entries from the corpus",
        ["The entry's paper", "Entries", "Upgraded", "Wrongly", "Reported", "Left"],
        [[kind, each.total(), *(each[name] for name in columns)] for kind, each in counts.items()],
    )
    share = counts["Published"]["right"] / _PUBLISHED
    wrong = sum(each["wrong"] for each in counts.values())
    rows = [
        ["Share of the published upgraded", f"{share:.2%}", f"{_TARGET:.0%}"],
        ["Wrongly upgraded", wrong, 0],
        ["Changed by a second run", len(again), 0],
        ["CPU ms an entry", f"{1000 * seconds / len(chosen):.1f}", ""],
    ]
    table("Updating a .bib file", ["Measure", "Result", "Target"], rows)


if __name__ == "__main__":
    main()
