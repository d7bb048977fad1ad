"""Generates papers in the shape of arXiv's snapshot, with the corpus's words, names and lengths."""

import gzip
import json
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.common import SHARED

#: One in this many papers has `RARE` in its title.
ONE_IN, RARE = 1000, "zyzzyva"
# With fewer people than papers, each has about seven.
_PEOPLE_A_PAPER = 0.6
_CATEGORIES = ("cs.LG", "cs.CV", "cs.CL cs.AI", "stat.ML cs.LG", "math.OC", "hep-ph", "quant-ph")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_FIRST_YEAR, _YEARS = 2015, 11
_WORDS_A_LINE = 11


def generate(path: Path, count: int) -> Path:
    """Write one gzipped file of JSON Lines. Each word and name is drawn by its frequency."""
    files = sorted((SHARED / "corpus").iterdir())
    rows = [row for file in files for row in json.loads(gzip.decompress(file.read_bytes()))]
    rows = [row for row in rows if row.get("abstract") and row.get("title") and row.get("author")]
    titles, abstracts = (
        np.array([word for row in rows for word in row[field].split()], object)
        for field in ("title", "abstract")
    )
    rng = np.random.default_rng(0)

    def draw(pool: np.ndarray, size: int) -> list[str]:
        return pool[rng.integers(len(pool), size=size)].tolist()

    names = [name.split() for row in rows for name in row["author"].split(";")]
    ends = (np.array([n[end] for n in names if 1 < len(n) < 4], object) for end in (0, -1))
    given, family = (draw(pool, int(count * _PEOPLE_A_PAPER)) for pool in ends)
    shapes = [
        (len(row["title"].split()), len(row["abstract"].split()), row["author"].count(";") + 1)
        for row in rows
    ]
    a_month = -(-count // (12 * _YEARS))
    with gzip.open(path, "wb", compresslevel=1) as out:
        for n in range(count):
            title_words, abstract_words, authors = shapes[n % len(shapes)]
            year, month = _FIRST_YEAR + n // a_month // 12, n // a_month % 12
            people = rng.integers(len(given), size=authors).tolist()
            words = draw(abstracts, abstract_words)
            lines = range(0, len(words), _WORDS_A_LINE)
            abstract = "\n".join(" ".join(words[at : at + _WORDS_A_LINE]) for at in lines)
            is_published = n % 5 < 2
            created = f"Mon, {n % 28 + 1} {_MONTHS[month]} {year} 19:18:42 GMT"
            paper = {
                "id": f"{year % 100}{month + 1:02}.{n % a_month + 1:05}",
                "submitter": f"{given[people[0]]} {family[people[0]]}",
                "authors": ", ".join(f"{given[p]} {family[p]}" for p in people),
                "title": " ".join(draw(titles, title_words) + [RARE] * (n % ONE_IN == 0)),
                "comments": f"{n % 30 + 4} pages, {n % 9} figures",
                "journal-ref": f"Phys.Rev.D{n % 99}:{n:06},{year}" if is_published else None,
                "doi": f"10.1103/PhysRevD.{n % 99}.{n:06}" if is_published else None,
                "report-no": None,
                "categories": _CATEGORIES[n % len(_CATEGORIES)],
                "license": "http://arxiv.org/licenses/nonexclusive-distrib/1.0/",
                "abstract": f"  {abstract}\n",
                "versions": [{"version": "v1", "created": created}],
                "update_date": f"{year}-{month + 1:02}-28",
                "authors_parsed": [[family[p], given[p], ""] for p in people],
            }
            out.write(msgspec.json.encode(paper) + b"\n")
    return path
