"""Finds the paper that an entry describes, as an ingest would, but without storing anything."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from catalog.identity.blocking import MAX_BLOCK, match_keys
from catalog.identity.comparing import Verdict, cannot_be_one, compare
from catalog.identity.identifiers import KINDS
from catalog.identity.vetoes import vetoes
from catalog.model import Paper, Record
from catalog.papers import matches, records
from catalog.papers.drafting import normalize
from catalog.papers.lookup import load_papers


class Found(NamedTuple):
    """What the catalog has for an entry."""

    paper: Paper | None
    #: Whether the entry, just as it is, is one of that paper's records.
    is_ingested: bool
    #: The other papers that it may be, each with the reason.
    doubts: list[tuple[Paper, str]]


def normalized(record: Record) -> Record:
    """Return a record as it is compared, but still with the entry that it was read from."""
    return replace(normalize(record), place=record.place, written=record.written)


def find_paper(sql: sqlite3.Connection, entry: Record) -> Found:
    """Match a normalized entry. An ingested one is where the catalog, or the person, put it."""
    own: set[int] = set()
    best: dict[int, Verdict] = {}
    for paper, record in _candidates(sql, entry):
        if record.written and (record.id, record.written) == (entry.id, entry.written):
            own.add(paper)
        elif verdict := compare(entry, record):
            best[paper] = max(best.get(paper, verdict), verdict, key=_strength)
    if len(own) == 1:
        settled = own | {other for _, other in matches.apart_papers(sql, own)}
        others = {paper: verdict for paper, verdict in best.items() if paper not in settled}
        return Found(load_papers(sql, own)[0], True, _doubts(sql, others))
    same = [paper for paper, verdict in best.items() if verdict.relation == "same"]
    if len(same) == 1:
        (found,) = load_papers(sql, same)
        if not _is_contradicted(sql, entry, same[0], found):
            del best[same[0]]
            return Found(found, False, _doubts(sql, best))
        best[same[0]] = Verdict("doubtful", 0, "one of its records or corrections disagrees")
    return Found(None, False, _doubts(sql, best))


def duplicates(entries: Sequence[Record], found: Sequence[Found]) -> list[list[int]]:
    """Return the positions of the entries that are one paper, whether or not the catalog has it."""
    by_paper: dict[str, list[int]] = defaultdict(list)
    by_key: dict[int, list[int]] = defaultdict(list)
    for number, (entry, (paper, *_)) in enumerate(zip(entries, found, strict=True)):
        if paper:
            by_paper[paper.key].append(number)
        for key in match_keys(entry):
            by_key[key].append(number)
    pairs = {pair for block in by_key.values() for pair in combinations(block[:MAX_BLOCK], 2)}
    unknown = [
        [one, other]
        for one, other in pairs
        if not (found[one].paper and found[other].paper)
        and (verdict := compare(entries[one], entries[other]))
        and verdict.relation == "same"
    ]
    return sorted([*(group for group in by_paper.values() if len(group) > 1), *unknown])


def _candidates(sql: sqlite3.Connection, entry: Record) -> Iterator[tuple[int, Record]]:
    """Yield each live record that shares a match key with the entry, after its paper's id."""
    keys = set(match_keys(entry))
    blocks = matches.records_by_key(sql, keys - matches.oversized_keys(sql, keys, MAX_BLOCK))
    yield from _live(sql, records.load_rows(sql, {n for block in blocks.values() for n in block}))


def _live(sql: sqlite3.Connection, rows: list[records.RecordRow]) -> Iterator[tuple[int, Record]]:
    papers = {row.id: row.paper_id for row in rows if row.paper_id and not row.retired}
    for number, record in records.load(sql, papers).items():
        yield papers[number], normalized(record)


def _is_contradicted(sql: sqlite3.Connection, entry: Record, paper_id: int, paper: Paper) -> bool:
    """Tell whether a paper cannot take in an entry that matches one of its records."""
    corrected = {kind: getattr(paper, kind) for kind in KINDS if kind in paper.edited}
    members = [record for _, record in _live(sql, records.rows_of_papers(sql, [paper_id]))]
    if any(vetoes(entry, replace(record, **corrected)) for record in members):
        return True
    # An entry has no abstract to show that a title was changed, as two of the records may have.
    return all(cannot_be_one(entry, replace(record, **corrected)) for record in members)


def _strength(verdict: Verdict) -> tuple[bool, float]:
    return verdict.relation == "same", verdict.score


def _doubts(sql: sqlite3.Connection, verdicts: dict[int, Verdict]) -> list[tuple[Paper, str]]:
    """Return the papers that may be the entry's, likeliest first. Another version is not."""
    ranked = sorted(verdicts.items(), key=lambda each: _strength(each[1]), reverse=True)
    return [
        (load_papers(sql, [paper])[0], verdict.reason)
        for paper, verdict in ranked
        if verdict.relation != "version"
    ]
