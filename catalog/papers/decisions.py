"""Storing a person's decisions, such as merges and removals, which hold against later ingests."""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import sqlalchemy as sa

from catalog.db.clauses import among
from catalog.db.sql import IN_LIST, id_list
from catalog.db.tables import core
from catalog.db.writer import Writer


class Decision(NamedTuple):
    id: int
    kind: str
    #: The ids of the records that it is about, with one list for each side.
    sides: list[list[int]]


def add(
    writer: Writer,
    kind: str,
    summary: str,
    sides: Sequence[Iterable[int]] = (),
    *,
    source_id: int | None = None,
) -> int:
    values = {"kind": kind, "summary": summary, "source_id": source_id}
    decision = int(writer.execute(core.decisions.insert(), values).lastrowid)
    rows = ((decision, record, side) for side, ids in enumerate(sides) for record in ids)
    writer.insert(core.decision_records, ("decision_id", "anchor", "side"), rows)
    return decision


def of_source(writer: Writer, source: int | None) -> int:
    """Return the decision to ingest a source, to which the marks that came with it refer."""
    query = "SELECT id FROM decisions WHERE kind = 'source' AND source_id = ?"
    found = writer.sql.execute(query, (source,)).fetchone()
    return int(found[0]) if found else add(writer, "source", "ingest", source_id=source)


def for_records(sql: sqlite3.Connection, record_ids: Iterable[int]) -> list[Decision]:
    """Return the decisions that name any of these records, oldest first.

    A removal is given with these records only, since it may have taken a great many others.
    """
    ids = id_list(record_ids)
    query = (
        "SELECT id, kind FROM decisions"
        f" WHERE id IN (SELECT decision_id FROM _decision_records WHERE anchor {IN_LIST})"
        " ORDER BY id"
    )
    found = []
    for decision, kind in sql.execute(query, (ids,)).fetchall():
        sides: dict[int, list[int]] = {}
        for record, side in sql.execute(
            "SELECT anchor, side FROM _decision_records JOIN records ON id = anchor"
            " WHERE decision_id = ?" + f" AND anchor {IN_LIST}" * (kind == "remove"),
            (decision, ids) if kind == "remove" else (decision,),
        ):
            sides.setdefault(side, []).append(record)
        found.append(Decision(decision, kind, list(sides.values())))
    return found


def cancel_removals(writer: Writer, record_ids: Iterable[int]) -> None:
    """Take records out of the decisions that removed them."""
    decisions, decided = core.decisions, core.decision_records
    removals = sa.select(decisions.c.id).where(is_removal := decisions.c.kind == "remove")
    writer.delete(decided, among(decided.c.anchor, record_ids), decided.c.decision_id.in_(removals))
    writer.delete(decisions, is_removal, decisions.c.id.not_in(sa.select(decided.c.decision_id)))
