"""The history keeps how much of a file was in, so that an undo leaves it marked as partly in."""

from alembic import op

revision = "0010"
down_revision = "0009"

PERSONAL: dict[str, str] = {}

_TABLE, _COLUMNS = "_partial_sources", ("sha256", "records")
_STEP = "coalesce((SELECT max(id) FROM _own_write), 0)"


def upgrade() -> None:
    old = [f"SELECT '{name}' AS cell, +old.{name} AS was" for name in _COLUMNS]
    changed = [
        f"{cell} WHERE old.{name} IS NOT new.{name}"
        for name, cell in zip(_COLUMNS, old, strict=True)
    ]
    _keep("updated", f"UPDATE OF {', '.join(_COLUMNS)}", "old", changed)
    _keep("deleted", "DELETE", "old", [*old, "SELECT '' AS cell, 1 AS was"])
    _keep("inserted", "INSERT", "new", ["SELECT '' AS cell, 0 AS was"])


def downgrade() -> None:
    for name in ("updated", "deleted", "inserted"):
        op.execute(f"DROP TRIGGER IF EXISTS history{_TABLE}_{name}")
    op.execute(f"DELETE FROM _history_changes WHERE table_name = '{_TABLE}'")


def _keep(name: str, event: str, row: str, cells: list[str]) -> None:
    """Make a trigger that keeps the cells' first old values in a step, as those of 0004 do."""
    key = f"+{row}.source_id"
    op.execute(
        f"CREATE TRIGGER history{_TABLE}_{name} AFTER {event} ON {_TABLE} WHEN {_STEP} >= 0 BEGIN\n"
        f"    INSERT INTO _history_changes SELECT {_STEP}, '{_TABLE}', {key}, '', cell, was"
        f" FROM ({' UNION ALL '.join(cells)}) WHERE NOT EXISTS (SELECT 1 FROM _history_changes"
        f" WHERE step = {_STEP} AND table_name = '{_TABLE}' AND row_key = {key}"
        " AND row_part = '' AND column_name IN ('', cell));\nEND"
    )
