"""Merging and splitting papers as a library or another catalog has, unless decided here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from catalog.model import Carried, Problem
from catalog.papers import decisions, matches, records
from catalog.papers.assembly import Assembly
from catalog.papers.grouping import regroup
from catalog.papers.lookup import keys_of
from catalog.papers.matches import Match
from catalog.papers.records import RecordRow

ONE_THERE = "one paper in another catalog"


def tie(assembly: Assembly, carried: Mapping[int, Carried]) -> list[Match]:
    """Match each record with those that its source says are the same paper. Return the matches."""
    parts = [
        (n, own.key or "")
        for n, own in carried.items()
        if own.origin == "part" and not own.is_loose
    ]
    replaced = [(n, item) for n, own in carried.items() for item in own.replaces]
    originals = {n: own.copy_of for n, own in carried.items() if own.copy_of not in (None, n)}
    exist = {row.id for row in records.load_rows(assembly.sql, filter(None, originals.values()))}
    pairs = {
        ONE_THERE: ((n, row.id) for n, row in _first_records(assembly, parts)),
        "merged in Zotero": ((n, row.id) for n, row in _items(assembly, replaced)),
        "a copy, by way of another catalog": ((n, o) for n, o in originals.items() if o in exist),
    }
    # Where a person splits the paper, the lower score gives way: a copy stays with its original.
    ties = [
        Match(n, other or 0, "export", 0.9 if why == ONE_THERE else 1.0, why)
        for why, each in pairs.items()
        for n, other in each
    ]
    matches.add(assembly.writer, ties)
    return ties


def papers_to_join(assembly: Assembly, ties: list[Match]) -> dict[int, dict[int, str]]:
    """Return, for each tie that is about to merge papers, a record and the key of each."""
    sql, joined = assembly.sql, {}
    for tie, rows in _merges(assembly, ties):
        names = keys_of(sql, {row.paper_id for row in rows if row.paper_id})
        if len(names) > 1:
            joined[tie.other_id] = {r.id: names[r.paper_id] or "" for r in rows if r.paper_id}
    return joined


def report_merges(assembly: Assembly, joined: dict[int, dict[int, str]]) -> Iterator[Problem]:
    """Name those of `papers_to_join` that are one paper now."""
    for whole, names in joined.items():
        rows = {row.id: row for row in records.load_rows(assembly.sql, [whole, *names])}
        if len({row.paper_id for row in rows.values()}) == 1:
            keys = " and ".join(sorted(set(names.values())))
            message = f"the file has {keys} as one paper, so they are merged here too."
            yield Problem("warning", rows[whole].place or "", message)


def settle(assembly: Assembly, carried: Mapping[int, Carried], ties: list[Match]) -> list[Problem]:
    """Repeat the other catalog's splits, and report what a person decided the other way here.

    Call it once the records are grouped.
    """
    return [*_untie_contested(assembly, ties), *_split(assembly, carried)]


def _merges(assembly: Assembly, ties: list[Match]) -> Iterator[tuple[Match, list[RecordRow]]]:
    """Yield each tie that repeats another catalog's merge, with the records that it would join."""
    for tie in (each for each in ties if each.reason == ONE_THERE):
        found = matches.for_records(assembly.sql, tie[:2], ("same", "export"))
        yield tie, records.load_rows(assembly.sql, {end for match in found for end in match[:2]})


def _untie_contested(assembly: Assembly, ties: list[Match]) -> Iterator[Problem]:
    """Let a part go to the paper that it matches, if a person keeps that apart from its whole."""
    sql = assembly.sql
    for tie, rows in _merges(assembly, ties):
        (whole,) = records.load_rows(sql, [tie.other_id])
        kept_apart = {other for _, other in matches.apart_papers(sql, [whole.paper_id or 0])}
        others = {row.paper_id or 0 for row in rows} & kept_apart
        if others := others - {whole.paper_id or 0}:
            matches.drop(assembly.writer, [tie])
            names = " and ".join(keys_of(sql, [whole.paper_id or 0, *others]).values())
            regroup(assembly, tie[:2])
            yield _conflict(whole, f"has {names} as one paper, and you keep them apart")


def _split(assembly: Assembly, carried: Mapping[int, Carried]) -> Iterator[Problem]:
    sql = assembly.sql
    wanted = [(n, key) for n, own in carried.items() for key in own.apart]
    pairs = {frozenset((n, other.id)) for n, other in _first_records(assembly, wanted)}
    for pair in sorted(map(sorted, pairs)):
        one, *rest = records.load_rows(sql, pair)
        if not rest or not (one.paper_id and rest[0].paper_id):
            continue
        if (one.paper_id, rest[0].paper_id) in matches.apart_papers(sql, [one.paper_id]):
            continue
        members = [row.id for row in records.rows_of_papers(sql, [one.paper_id])]
        is_one = one.paper_id == rest[0].paper_id
        if is_one and any(each.kind == "merge" for each in decisions.for_records(sql, members)):
            name = keys_of(sql, [one.paper_id])[one.paper_id]
            yield _conflict(one, f"has {name} as two papers, which you merged")
        else:
            summary = f"{one.place} and {rest[0].place} are two papers in another catalog"
            decisions.add(assembly.writer, "apart", summary, [[n] for n in pair])
            regroup(assembly, pair)


def _first_records(
    assembly: Assembly, wanted: list[tuple[int, str]]
) -> Iterator[tuple[int, RecordRow]]:
    """Yield each record with the first record of the paper that has a key in the same catalog."""
    for record, rows in _in_same_source(assembly, wanted, "place"):
        carried = records.carried_by(assembly.sql, (row.id for row in rows if not row.vanished))
        firsts = (row for row in rows if row.id in carried and carried[row.id].origin == "catalog")
        yield from ((record, row) for row in firsts)


def _items(assembly: Assembly, wanted: list[tuple[int, str]]) -> Iterator[tuple[int, RecordRow]]:
    """Yield each record with the one that has or had a key in the same library."""
    for record, rows in _in_same_source(assembly, wanted, "source_key"):
        yield from ((record, row) for row in rows if row.id != record)


def _in_same_source(
    assembly: Assembly, wanted: list[tuple[int, str]], column: Literal["place", "source_key"]
) -> Iterator[tuple[int, list[RecordRow]]]:
    """Yield each record with the records of its source that have its wanted value in a column."""
    sql = assembly.sql
    source_of = {row.id: row.source_id for row in records.load_rows(sql, (n for n, _ in wanted))}
    found = defaultdict(list)
    for source in set(filter(None, source_of.values())):
        for row in records.rows_of_source(sql, source):
            found[row.source_id, getattr(row, column)].append(row)
    return ((record, found[source_of[record], value]) for record, value in wanted)


def _conflict(entry: RecordRow, claim: str) -> Problem:
    return Problem("warning", entry.place or "", f"the file {claim}. Yours stays.")
