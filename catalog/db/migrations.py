"""Running Alembic on a file: upgrading, downgrading and backing up."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from catalog.bundled import bundled
from catalog.db.connections import (
    REVISIONS,
    connect,
    refuse_full_disk,
    revision_of,
    translated_errors,
)
from catalog.db.creating import PAGE_SIZE, create, scratch_beside
from catalog.db.writer import wrap
from catalog.errors import DatabaseError, UsageError
from catalog.paths import dated_copy


def upgrade(path: Path) -> Path | None:
    """Bring a file to the newest revision, or make it. Returns the backup, if one was needed."""
    if not path.exists():
        create(path)
    saved = None
    try:
        with migrating(path) as (connection, revision):
            if revision == REVISIONS[-1]:
                return None
            saved = backup(path) if revision else None
            command.upgrade(_config(connection), "head")
    except DatabaseError:
        # The file is as it was, and each later try would fill the disk with another backup.
        if saved:
            saved.unlink()
        raise
    if saved:
        logging.getLogger("catalog").warning(
            "Upgraded %s. The old file is at %s. "
            "'catalog refresh' derives tags and labels by this release's rules.",
            path,
            saved,
        )
    return saved


def upgrade_copy(sql: sqlite3.Connection, path: Path) -> None:
    """Bring a temporary copy to the newest revision, with no backup and no warning."""
    connection = wrap(sql, path)
    with connection.begin():
        command.upgrade(_config(connection), "head")


def downgrade(path: Path, target: str) -> Path:
    """Take a file back to an earlier revision. Returns the backup made first."""
    with migrating(path) as (connection, revision):
        undone = _undone(revision, target)
        saved = backup(path)
        command.downgrade(_config(connection), f"-{len(undone)}")
    return saved


def lost_by_downgrade(path: Path, target: str) -> list[str]:
    """What a person added that the target revision has no place for, such as "3 notes"."""
    scripts = ScriptDirectory.from_config(_config(None))
    lost = []
    with translated_errors(path), closing(connect(path)) as sql:
        undone = _undone(revision_of(sql, path), target)
        modules = [scripts.get_revision(revision).module for revision in undone]
        renamed = dict(pair for each in modules for pair in getattr(each, "RENAMED", {}).items())
        for module in modules:
            for table, what in getattr(module, "PERSONAL", {}).items():
                name = renamed.get(table, table)
                (count,) = sql.execute(f'SELECT count(*) FROM "{name}"').fetchone()
                if count:
                    lost.append(f"{what} ({count:,})")
    return lost


def backup(path: Path, target: Path | None = None) -> Path:
    """Copy the catalog as it is now, even while others use it."""
    if target is None:
        target = dated_copy(path)
    if target.exists():
        raise DatabaseError(f"{target} exists. Name a new file for the backup.")
    with scratch_beside(target) as scratch:
        with translated_errors(path), closing(connect(path)) as sql:
            try:
                sql.execute("VACUUM INTO ?", (str(scratch.absolute()),))
            except sqlite3.Error as error:
                if error.sqlite_errorname not in ("SQLITE_FULL", "SQLITE_IOERR_WRITE"):
                    raise
                raise DatabaseError(
                    f"There is no room for a backup in {target.parent}: the disk is full. "
                    "Free some space, or back up to another disk."
                ) from error
        with translated_errors(target), closing(connect(scratch)) as sql:
            sql.execute("PRAGMA journal_mode = WAL")
        scratch.replace(target)
    return target


@contextmanager
def migrating(path: Path) -> Iterator[tuple[sa.Connection, str | None]]:
    """One transaction in which to change the schema, and the file's revision under its lock.

    Foreign keys stay off, since rebuilding a table would otherwise delete its children.
    """
    with translated_errors(path), closing(connect(path, create=not path.exists())) as sql:
        refuse_full_disk(sql, path)
        if revision_of(sql, path) is None:
            sql.execute(f"PRAGMA page_size = {PAGE_SIZE}")
            sql.execute("PRAGMA journal_mode = WAL")
        connection = wrap(sql, path)
        with connection.begin():
            yield connection, revision_of(sql, path)


def _undone(revision: str | None, target: str) -> tuple[str, ...]:
    """The revisions that a downgrade would take back."""
    applied = REVISIONS[: REVISIONS.index(revision) + 1] if revision else ()
    earlier = ("base", *applied)[:-1]
    if target == "-1" and earlier:
        target = earlier[-1]
    if target not in earlier:
        raise UsageError(f"'{target}' is no earlier revision. Choose from: {', '.join(earlier)}.")
    return applied[earlier.index(target) :]


def _config(connection: sa.Connection | None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    return config
