"""Merging and splitting papers as another catalog has, unless a person decided otherwise here."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from catalog.model import Carried, Problem
from catalog.papers import decisions, matches, records
from catalog.papers.assembly import Assembly
from catalog.papers.grouping import regroup
from catalog.papers.lookup import keys_of
from catalog.papers.matches import Match
from catalog.papers.records import RecordRow

_REASON = "one paper in the other catalog"


def tie_parts(assembly: Assembly, carried: Mapping[int, Carried]) -> list[Match]:
    """Match each part among these records with the record of its whole paper."""
    parts = {n: own.key or "" for n, own in carried.items() if own.origin == "part"}
    ties = [
        Match(part, whole.id, "export", 1.0, _REASON)
        for part, whole in _in_same_source(assembly, list(parts.items()))
    ]
    matches.add(assembly.writer, ties)
    return ties


def settle(assembly: Assembly, carried: Mapping[int, Carried], ties: list[Match]) -> list[Problem]:
    """Repeat the other catalog's splits, and report what a person decided the other way here.

    Call it once the records are grouped.
    """
    return [*_untie_contested(assembly, ties), *_split(assembly, carried)]


def _untie_contested(assembly: Assembly, ties: list[Match]) -> Iterator[Problem]:
    """Let a part go to the paper that it matches, if a person keeps that apart from its whole."""
    sql = assembly.sql
    for tie in ties:
        found = matches.for_records(sql, [tie.record_id], ("same",))
        ends = {end for match in found for end in match[:2]}
        (whole,) = records.load_rows(sql, [tie.other_id])
        kept_apart = {other for _, other in matches.apart_papers(sql, [whole.paper_id or 0])}
        others = {row.paper_id or 0 for row in records.load_rows(sql, ends)} & kept_apart
        if others := others - {whole.paper_id or 0}:
            matches.drop(assembly.writer, [tie])
            names = " and ".join(keys_of(sql, [whole.paper_id or 0, *others]).values())
            regroup(assembly, tie[:2])
            yield _conflict(whole, f"has {names} as one paper, and you keep them apart")


def _split(assembly: Assembly, carried: Mapping[int, Carried]) -> Iterator[Problem]:
    sql = assembly.sql
    wanted = [(n, key) for n, own in carried.items() for key in own.apart]
    pairs = {frozenset((n, other.id)) for n, other in _in_same_source(assembly, wanted)}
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


def _in_same_source(
    assembly: Assembly, wanted: list[tuple[int, str]]
) -> Iterator[tuple[int, RecordRow]]:
    """For each record and key, yield the record with the one that has this key in its source."""
    sql = assembly.sql
    source_of = {row.id: row.source_id for row in records.load_rows(sql, (n for n, _ in wanted))}
    by_key: dict[int, dict[str | None, RecordRow]] = defaultdict(dict)
    for source in set(filter(None, source_of.values())):
        rows = records.rows_of_source(sql, source)
        by_key[source] = {row.source_key: row for row in rows if not row.retired}
    for record, key in wanted:
        if other := by_key[source_of[record] or 0].get(key):
            yield record, other


def _conflict(entry: RecordRow, claim: str) -> Problem:
    return Problem("warning", entry.place or "", f"the file {claim}. Yours stays.")
