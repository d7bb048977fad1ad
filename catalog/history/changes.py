"""Reading the changes that triggers record for each step, and writing the old values back.

This knows rows and cells. What they mean for papers is the business of `undo`.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import sqlalchemy as sa

from catalog.db.clauses import among, unindexed
from catalog.db.tables import history as history_tables
from catalog.db.tables import metadata
from catalog.db.writer import Writer

#: The tables whose changes are kept, parents before children, each with its key's columns.
TRACKED = {
    **dict.fromkeys(("sources", "_source_copies", "records", "pages", "paper_keys"), ("id",)),
    **dict.fromkeys(("decisions", "tags", "marks", "notes", "_screen_skips"), ("id",)),
    "_partial_sources": ("source_id",),
    "_decision_records": ("decision_id", "anchor"),
    "_tag_aliases": ("folded", "kind"),
    **dict.fromkeys(("vocabularies", "saved_searches"), ("name",)),
}
#: The tables whose rows `INSERT OR REPLACE` may write again as they were.
_REPLACEABLE = ("notes", "_tag_aliases", "vocabularies", "saved_searches")
#: The step in which other clients' changes wait to be given one of their own.
OUTSIDE = 0

Row = dict[str, Any]
#: A table, and the two parts of a row's key.
Address = tuple[str, Any, Any]

_CHANGES = history_tables.history_changes
_CELLS = "SELECT step, table_name, row_key, row_part, column_name, old_value FROM _history_changes"
_ORDER = "ORDER BY step, table_name, row_key, row_part"


class RowChange(NamedTuple):
    """What one step did to one row."""

    step: int
    address: Address
    #: The old values of the cells that it changed, or None if it made the row.
    old: Row | None
    #: Whether `old` is the whole row, because the step deleted or replaced it.
    is_whole: bool

    @property
    def table(self) -> str:
        return self.address[0]

    @property
    def key(self) -> Any:
        return self.address[1]

    def revert(self, row: Row | None) -> Row | None:
        """Return the row as it was before this change, given the row as it was after."""
        if self.old is None or (row is None and not self.is_whole):
            return None
        key = dict(zip(TRACKED[self.table], self.address[1:], strict=False))
        return key | (row or {}) | self.old


def made_in_step(
    sql: sqlite3.Connection, step: int, tables: Iterable[str] = TRACKED
) -> list[RowChange]:
    """Return the step's changes to these tables, in the order of the tables."""
    query = f"{_CELLS} WHERE step = ? AND table_name = ? {_ORDER}"
    return [each for table in tables for each in _row_changes(sql.execute(query, (step, table)))]


def made_after_step(sql: sqlite3.Connection, step: int) -> dict[Address, list[RowChange]]:
    """Return what later steps did to the rows that this step changed, oldest first."""
    query = (
        f"{_CELLS} c WHERE step > :step AND EXISTS (SELECT 1 FROM _history_changes WHERE"
        " step = :step AND (table_name, row_key, row_part) = (c.table_name, c.row_key, c.row_part))"
        f" {_ORDER}"
    )
    found = defaultdict(list)
    for change in _row_changes(sql.execute(query, {"step": step})):
        found[change.address].append(change)
    return dict(found)


def steps_that_changed(sql: sqlite3.Connection, table: str, key: Any = None) -> list[int]:
    """Return the steps that changed a table, or its row with this key, oldest first."""
    query = (
        "SELECT id FROM history_steps s WHERE EXISTS (SELECT 1 FROM _history_changes"
        f" WHERE step = s.id AND table_name = :table {'' if key is None else 'AND row_key = :key'})"
    )
    return [step for (step,) in sql.execute(query, {"table": table, "key": key})]


def last_value(sql: sqlite3.Connection, table: str, key: Any, column: str) -> Any:
    """Return what a cell held before the latest step that changed it or deleted its row."""
    query = (
        "SELECT old_value FROM history_steps CROSS JOIN _history_changes ON step = id WHERE"
        " (table_name, row_key, row_part, column_name) = (?, ?, '', ?) ORDER BY id DESC"
    )
    return next((value for (value,) in sql.execute(query, (table, key, column)).fetchall()), None)


def referring_ids(sql: sqlite3.Connection, table: str, column: str, key: Any) -> list[int]:
    return [row for (row,) in sql.execute(f"SELECT id FROM {table} WHERE {column} = ?", (key,))]


def current_row(sql: sqlite3.Connection, address: Address) -> Row | None:
    table, *key = address
    where = " AND ".join(f"{name} = ?" for name in TRACKED[table])
    cursor = sql.execute(f"SELECT * FROM {table} WHERE {where}", key[: len(TRACKED[table])])
    names = [column[0] for column in cursor.description]
    return next((dict(zip(names, row, strict=True)) for row in cursor.fetchall()), None)


def row_before(row: Row | None, later: Sequence[RowChange]) -> Row | None:
    """Return a row as it was before the `later` changes, given the row as it is now."""
    for change in reversed(later):
        row = change.revert(row)
    return row


def insert(writer: Writer, table: str, row: Row) -> None:
    writer.execute(_untyped_table(table, row).insert(), row)
    if table == "tags":  # No trigger records a new tag, since most are derived.
        writer.execute(_CHANGES.insert().values((writer.step, table, row["id"], "", "", 0)))


def update(writer: Writer, address: Address, values: Mapping[str, Any]) -> None:
    table = _untyped_table(address[0], values)
    is_row = _has_key(table, TRACKED[table.name], address[1:])
    writer.execute(table.update().where(is_row).values(values))


def delete(writer: Writer, address: Address) -> None:
    table = metadata.tables[address[0]]
    writer.delete(table, _has_key(table, TRACKED[table.name], address[1:]))


def has_any(sql: sqlite3.Connection, step: int) -> bool:
    return bool(sql.execute("SELECT 1 FROM _history_changes WHERE step = ?", (step,)).fetchone())


def claim_outside_changes(writer: Writer, tables: Iterable[str] = TRACKED) -> None:
    """Make what other clients changed in these tables a part of the writer's step."""
    waiting = (_CHANGES.c.step == OUTSIDE) & among(_CHANGES.c.table_name, tables)
    statement = _CHANGES.update().prefix_with("OR REPLACE").where(waiting)
    writer.execute(statement.values(step=writer.step))


def drop_noops(writer: Writer) -> None:
    """Forget the changes of the writer's step that left a cell or a row as it was."""
    sql, step = writer.sql, writer.step
    query = (
        "SELECT DISTINCT table_name, column_name FROM _history_changes WHERE step = ? ORDER BY 1, 2"
    )
    for table, column in sql.execute(query, (step,)).fetchall():
        if column or table not in ("records", "paper_keys"):  # which are many, and never deleted
            cells = _has_key(_CHANGES, ("step", "table_name", "column_name"), (step, table, column))
            writer.delete(_CHANGES, cells, _is_noop(table, column))
    for change in made_in_step(sql, step, _REPLACEABLE):
        now = current_row(sql, change.address) if change.is_whole else None
        if now and change.revert(now) == now:
            writer.delete(_CHANGES, _is_about(_CHANGES, step, change.address))


def _is_noop(name: str, column: str) -> sa.ColumnElement[bool]:
    """Return the condition that a kept cell has its old value again, or that a new row is gone."""
    table, kept = metadata.tables[name], _CHANGES.c
    row = sa.exists().where(_has_key(table, TRACKED[name], (kept.row_key, kept.row_part)))
    if not column:
        return (kept.old_value == sa.literal_column("0")) & ~row
    whole = _CHANGES.alias()
    is_part_of_whole = sa.exists().where(
        _is_about(whole, kept.step, (name, kept.row_key, kept.row_part)), whole.c.column_name == ""
    )
    old_value = sa.type_coerce(kept.old_value, sa.Text).collate("BINARY")
    is_same = unindexed(table.c[column]).is_(old_value)
    return row.where(is_same) & ~is_part_of_whole


def _row_changes(cells: Iterable[Sequence[Any]]) -> Iterator[RowChange]:
    for (step, *address), of_row in groupby(cells, lambda cell: cell[:4]):
        old = {cell[4]: cell[5] for cell in of_row}
        existed = old.pop("", None)
        table, key, part = address
        yield RowChange(step, (table, key, part), None if existed == 0 else old, existed == 1)


def _untyped_table(table: str, columns: Iterable[str]) -> sa.TableClause:
    """Return a table that takes any value in these columns, since another client may have too."""
    return sa.table(table, *map(sa.column, dict.fromkeys((*TRACKED[table], *columns))))


def _has_key(
    table: sa.FromClause, names: Iterable[str], key: Iterable[Any]
) -> sa.ColumnElement[bool]:
    return sa.and_(*(table.c[name] == value for name, value in zip(names, key, strict=False)))


def _is_about(changes: sa.FromClause, step: Any, address: Address) -> sa.ColumnElement[bool]:
    return _has_key(changes, ("step", "table_name", "row_key", "row_part"), (step, *address))
