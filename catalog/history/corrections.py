"""The commands that correct papers: merge, split, edit, remove and restore, and listing doubts.

Each correction is a decision, which holds against later ingests until it is undone.
"""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence

from catalog.db.database import Database, NewStep
from catalog.db.writer import Writer
from catalog.errors import CatalogError, NotFoundError, UsageError
from catalog.identity.clustering import Ruling, cluster
from catalog.identity.identifiers import parse_identifier
from catalog.ingest.carried_decisions import ONE_THERE
from catalog.ingest.intake import Intake
from catalog.model import Name
from catalog.papers import decisions, keys, marks, matches, paper_rows, records
from catalog.papers.assembly import Assembly
from catalog.papers.columns import EDITABLE, NUMBERS, PEOPLE, people_in, people_json
from catalog.papers.grouping import JOINING, groups_of, regroup
from catalog.papers.lookup import Chooser, keys_of, load_papers, resolve_key, resolve_keys
from catalog.papers.mark_commands import summarize_papers
from catalog.results import Doubt
from catalog.search.query.parsing import storable
from catalog.text.decisions import normal_decision
from catalog.text.venues import canonical_venue

_FIELDS = tuple(field for field in EDITABLE if field != "status")

Value = str | int | Iterable[str | Name] | None


def merge(db: Database, given: Sequence[str]) -> str:
    """Merge the papers with these keys, and return the key of the result."""
    with db.change(step := NewStep("merge")) as writer:
        ids = resolve_keys(writer.sql, given)
        if len(ids) < 2:
            raise UsageError("Merging takes the keys of at least two different papers.")
        sides, rows = _records_of(writer.sql, ids), paper_rows.load(writer.sql, ids)
        step.summary = f"merge {' '.join(rows[paper]['key'] for paper in ids)}"
        decision = decisions.add(writer, "merge", step.summary, sides)
        if titled := [paper for paper in ids if rows[paper]["title"]]:
            key = rows[titled[0]]["key"]
            marks.add(writer, titled[:1], "field", name="key", value=key, decision=decision)
        return _regroup(writer, sides)[0]


def split(db: Database, given: Sequence[str], numbers: Sequence[int]) -> list[str]:
    """Split one paper, or keep several apart, and return the keys of the resulting papers."""
    with db.change(step := NewStep("split")) as writer:
        ids = resolve_keys(writer.sql, given)
        if not ids or (numbers and len(ids) > 1):
            raise UsageError("Splitting takes one key, or without --record the keys to keep apart.")
        sides = _records_of(writer.sql, ids)
        if len(ids) == 1:
            sides = _split_sides(Assembly(writer), given[0], sides[0], numbers)
        step.summary = f"split {' '.join(keys_of(writer.sql, ids).values())}"
        decisions.add(writer, "apart", step.summary, sides)
        return _regroup(writer, sides)


def edit(db: Database, key: str, values: Mapping[str, Value]) -> str:
    """Set a paper's fields, and return its key, which is new if it has gained a title."""
    if not values:
        raise UsageError(f"Say what to change, as in year=2021. Fields: {', '.join(_FIELDS)}.")
    checked = {field: _checked_value(field, value) for field, value in values.items()}
    with db.change(step := NewStep("edit")) as writer:
        paper = resolve_key(writer.sql, key)
        step.summary = f"edit {', '.join(checked)} of {keys_of(writer.sql, [paper])[paper]}"
        decision = decisions.add(writer, "edit", step.summary)
        for field, value in checked.items():
            marks.add(writer, [paper], "field", name=field, value=value, decision=decision)
        Assembly(writer).rebuild([paper])
        return keys_of(writer.sql, [paper])[paper]


def remove(db: Database, choose: Chooser) -> int:
    with db.change(step := NewStep("remove")) as writer:
        if ids := choose(writer.sql):
            step.summary = f"remove {summarize_papers(writer.sql, ids)}"
            record_ids = [row.id for row in records.rows_of_papers(writer.sql, ids)]
            decisions.add(writer, "remove", step.summary, [record_ids])
            _regroup(writer, [record_ids])
        return len(ids)


def restore(db: Database, key: str) -> str:
    """Bring back a paper that has left, and return its key."""
    with db.change(NewStep("restore", f"restore {storable(key)}")) as writer:
        assembly = Assembly(writer)
        departed = keys.departed_records(writer.sql, storable(key).strip())
        groups = groups_of(assembly, departed)
        if len(groups) != 1:
            raise _not_restorable(writer.sql, storable(key), several=bool(groups))
        (group,), touched = groups, []
        # A record that comes back may join a copy of its paper that was removed.
        while not group.is_paper:
            touched += group.records
            decisions.cancel_removals(writer, group.records)
            if not group.live:
                records.revive_latest(writer, group.records)
            (group,) = groups_of(assembly, departed[:1])
        regroup(Assembly(writer), [*group.live, *touched])
        Intake(Assembly(writer)).catch_up(group.live)
        return _keys_of_records(writer, group.live)[0]


def doubts(db: Database, limit: int | None) -> list[Doubt]:
    """Return the pairs to review, surest first, keeping one abstract's suggestions together."""
    with db.snapshot() as sql:
        groups: dict[tuple[int, bool], list[tuple[int, int, str, float, str]]] = {}
        for pair in matches.undecided_pairs(sql):
            groups.setdefault((pair[0], pair[2] == "suggested"), []).append(pair)
        found = [pair for group in groups.values() for pair in group][:limit]
        ids = sorted({paper for pair in found for paper in pair[:2]})
        papers = dict(zip(ids, load_papers(sql, ids), strict=True))
    return [
        Doubt(
            "title" if relation == "suggested" else "duplicate",
            round(score, 3),
            reason,
            papers[paper],
            papers[other],
        )
        for paper, other, relation, score, reason in found
    ]


def _split_sides(
    assembly: Assembly, key: str, ids: list[int], numbers: Sequence[int]
) -> list[list[int]]:
    """Return the groups of records that a paper is split into.

    They are the numbered records and the rest; else the sides of its last merge, here or in a
    colleague's catalog; else each record alone.
    """
    if not numbers:
        (whole,) = groups_of(assembly, ids[:1])
        for decision in reversed(decisions.for_records(assembly.sql, whole.records)):
            in_group = (sorted({*side} & {*whole.records}) for side in decision.sides)
            sides = [side for side in in_group if side]
            if decision.kind == "merge" and len(sides) > 1:
                return sides
        found = matches.for_records(assembly.sql, ids, JOINING)
        own = [m[:2] for m in found if m.reason != ONE_THERE and {*m[:2]} <= {*ids}]
        if any(match.reason == ONE_THERE for match in found):
            rulings = [Ruling("merge", [list(pair)]) for pair in own]
            if len(sides := cluster(assembly.records(ids), [], rulings)) > 1:
                return sides
    if len(ids) < 2:
        raise CatalogError(f"'{key}' has only one record, so there is nothing to split.")
    if numbers:
        if not set(numbers) < set(range(1, len(ids) + 1)):
            raise UsageError(
                f"Name some, but not all, of the records 1 to {len(ids)}. "
                f"'catalog show {key} --sources' lists them."
            )
        taken = sorted({ids[number - 1] for number in numbers})
        return [[record for record in ids if record not in taken], taken]
    return [[record] for record in ids]


def _checked_value(field: str, value: Value) -> str | None:
    if field not in _FIELDS:
        raise UsageError(f"'{field}' is no field. Choose from: {', '.join(_FIELDS)}.")
    if isinstance(value, Iterable) and not isinstance(value, str):
        people = list(value)
        if field not in PEOPLE or not all(isinstance(each, str | Name) for each in people):
            raise UsageError(f"Only {' and '.join(PEOPLE)} take a list, of names.")
        return people_json(people_in(people_json(people)))
    if not (text := "" if value is None else str(value).strip()):
        return None
    if field in NUMBERS and not (text.isdecimal() and len(text) <= (4 if field == "year" else 9)):
        raise UsageError(f"'{text}' is not a value for {field}, which is a whole number.")
    if field in ("doi", "arxiv"):
        kind, identifier = parse_identifier(text) or ("", "")
        if kind != field:
            raise UsageError(f"'{text}' is not {'a DOI' if field == 'doi' else 'an arXiv id'}.")
        return identifier
    if field == "decision":
        return normal_decision(text) or text.lower()
    return canonical_venue(text) if field == "venue" else text


def _not_restorable(sql: sqlite3.Connection, key: str, *, several: bool) -> NotFoundError:
    if several:
        why = f"Several papers that left had the citation key '{key}'."
    elif present := keys.papers_by_name(sql, [key]).get(key):
        current = keys_of(sql, [present[0][0]])[present[0][0]]
        return NotFoundError(f"'{key}' has not left: it is in the catalog as {current}.")
    elif keys.is_given(sql, key):
        return NotFoundError(f"The paper '{key}' was purged, and cannot be restored.")
    else:
        why = f"No removed paper has the key '{key}'."
    return NotFoundError(f"{why} 'catalog restore --list' gives the keys.")


def _records_of(sql: sqlite3.Connection, paper_ids: Sequence[int]) -> list[list[int]]:
    return [[row.id for row in records.rows_of_papers(sql, [paper])] for paper in paper_ids]


def _regroup(writer: Writer, sides: list[list[int]]) -> list[str]:
    """Regroup the records, and return the keys of their papers."""
    ids = [record for side in sides for record in side]
    regroup(Assembly(writer), ids)
    return _keys_of_records(writer, ids)


def _keys_of_records(writer: Writer, ids: Sequence[int]) -> list[str]:
    paper_of = {row.id: row.paper_id for row in records.load_rows(writer.sql, ids)}
    found = keys_of(writer.sql, {paper for paper in paper_of.values() if paper})
    return list(dict.fromkeys(found[paper] for record in ids if (paper := paper_of[record])))
