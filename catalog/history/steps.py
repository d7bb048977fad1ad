"""The steps of the history: recording one, and listing them."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from catalog.db import pending
from catalog.db.database import NewStep
from catalog.db.tables import core
from catalog.db.tables import history as history_tables
from catalog.db.writer import Writer
from catalog.history import changes
from catalog.papers.former_marks import digest, note_digests
from catalog.results import Step

#: The kinds of step that only mark papers or keep a setting, and never move a record.
MARKING = ("tag", "note", "status", "link", "saved", "screen", "vocabulary")


@contextmanager
def recording(writer: Writer, step: NewStep) -> Iterator[None]:
    """Record the block's changes as a part of this step. A step without changes is not listed."""
    sql = writer.sql
    number = step.id if step.id and _can_continue(sql, step.id) else None
    number = number or _next_id(sql)
    writer.is_undoing = step.kind == "undo"
    with writer.in_step(number):
        yield
        changes.drop_noops(writer)
        if step.withdraws_marks:
            _remember_deleted_marks(writer)
    if changes.has_any(sql, number):
        step.id = number
        row = insert(history_tables.history_steps).values(
            id=number, kind=step.kind, summary=step.summary, undoes=step.undoes
        )
        writer.execute(row.on_conflict_do_update(["id"], set_={"summary": step.summary}))


def newest_first(sql: sqlite3.Connection) -> Iterator[Step]:
    undone_by: dict[int, int] = {}
    query = "SELECT id, kind, summary, added, undoes FROM history_steps ORDER BY id DESC"
    for number, kind, summary, time, undoes in sql.execute(query).fetchall():
        if undoes and number not in undone_by:
            undone_by.setdefault(undoes, number)
        yield Step(number, kind, summary, time, undoes, undone_by.get(number))


def has_outside_edits(sql: sqlite3.Connection) -> bool:
    return changes.has_any(sql, changes.OUTSIDE) or bool(pending.paper_ids(sql, "edited"))


def _next_id(sql: sqlite3.Connection) -> int:
    query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'history_steps'"
    return int(sql.execute(query).fetchone()[0])


def _can_continue(sql: sqlite3.Connection, step: int) -> bool:
    """Tell whether a step can go on: since its last commit, others have only marked papers."""
    kinds = dict(sql.execute("SELECT id, kind FROM history_steps WHERE id >= ?", (step,)))
    return kinds.pop(step, None) is not None and set(kinds.values()) <= set(MARKING)


def _remember_deleted_marks(writer: Writer) -> None:
    """Add to `_former_marks` the notes and marks that the writer's step deleted or edited."""
    table = history_tables.former_marks
    anchor = sa.bindparam("record", type_=sa.Integer)
    checksum = sa.bindparam("checksum", type_=sa.Integer)
    paper = sa.func.coalesce(
        sa.select(core.records.c.paper_id).where(core.records.c.id == anchor).scalar_subquery(),
        sa.select(core.paper_keys.c.paper_id)
        .where(core.paper_keys.c.anchor == anchor)
        .scalar_subquery(),
    )
    is_known = sa.exists().where(table.c.anchor == anchor, table.c.digest == checksum)
    new = sa.select(paper, anchor, checksum).where(~is_known)
    writer.execute_each(
        table.insert().from_select(["paper_id", "anchor", "digest"], new),
        ({"record": record, "checksum": value} for record, value in _deleted_marks(writer)),
    )


def _deleted_marks(writer: Writer) -> Iterator[tuple[int, int]]:
    """Yield (anchor, digest) for each note or mark that the writer's step deleted or edited."""
    for change in changes.made_in_step(writer.sql, writer.step, ("marks", "notes")):
        if not change.old or not (change.is_whole or "text" in change.old):
            continue
        match change.revert(changes.current_row(writer.sql, change.address)):
            case {"anchor": int(anchor), "text": text}:
                yield from ((anchor, checksum) for checksum in note_digests(str(text)))
            case {"anchor": int(anchor), "kind": "field", "name": str(name), "value": value}:
                yield anchor, digest(name, value)
            case {"anchor": int(anchor), "kind": "tag", "tag_id": tag}:
                yield anchor, digest("tag", tag)
            case {"anchor": int(anchor), "kind": "url", "value": url}:
                yield anchor, digest("url", url)
            case {"anchor": int(anchor), "kind": "link", "name": name, "value": key}:
                yield anchor, digest("link", name, key)
