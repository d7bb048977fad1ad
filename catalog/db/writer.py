"""Write transactions: taking the lock, and writing many rows fast. No business logic."""

import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar, cast

import sqlalchemy as sa
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.util import LRUCache

from catalog.db.connections import impatient
from catalog.db.tables import core
from catalog.db.tables.core import own_write
from catalog.db.tables.history import history_changes

# This is longer than any one transaction of ours at a million papers.
_LONGEST_WAIT_SECONDS = 1800
# The cache should hold the indexes that an ingest writes all over, which are up to a twentieth of
# the file, and the new pages that stream past them. The upper bound keeps an ingest of three
# million papers within 2 GB.
_CACHE_KIB, _MOST_CACHE_KIB, _CACHE_SHARE = 200_000, 700_000, 1 / 4
# Successive commits rewrite the same index pages, and a checkpoint copies only the last of each.
_PAGES_A_CHECKPOINT = 25_000
# A statement that may fire a trigger journals each page that it touches, so inserting one row at
# a time is about three times slower. Having few sizes keeps the statement cache small.
_ROWS_PER_INSERT = (256, 64, 16, 4, 1)
# One row at a time needs no such journal in these, whose indexes are written all over.
_WITHOUT_TRIGGERS = (core.authors, core.paper_authors, core.tags, core.acronyms)
#: The step number for changes that the history does not keep, because they are derived.
NO_STEP = -1
_SHARED_OPTIONS: dict[str, Any] = {"compiled_cache": LRUCache(1000)}
_SET_STEP = own_write.update()


class Deferred(Protocol):
    """Work that a transaction gathers, and does at once before it commits."""

    def __init__(self, writer: "Writer") -> None: ...
    def flush(self) -> None: ...


_D = TypeVar("_D", bound=Deferred)


def begin(sql: sqlite3.Connection, path: Path) -> None:
    """Take the write lock, and log a warning if that means waiting."""
    deadline = None
    with impatient(sql):
        while True:
            try:
                sql.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
                if deadline is None:
                    logging.getLogger("catalog").warning(
                        "Waiting for another program that is writing to %s ...", path
                    )
                    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
                elif time.monotonic() > deadline:
                    raise


def wrap(sql: sqlite3.Connection, path: Path) -> sa.Connection:
    """Wrap our connection for SQLAlchemy. It locks on `begin`, and raises SQLite's own errors."""
    shared = _shared_engine()
    pool = sa.StaticPool(lambda: sql, reset_on_return=None)  # type: ignore[arg-type]
    engine = sa.Engine(pool, shared.dialect, shared.url, execution_options=_SHARED_OPTIONS)
    sa.event.listen(engine, "begin", lambda _: begin(sql, path))
    return engine.connect()


@cache
def _shared_engine() -> sa.Engine:
    """Return the engine whose dialect all others use, so that a statement is compiled only once."""
    engine = sa.create_engine("sqlite://", poolclass=sa.NullPool)
    engine.connect().close()  # This sets the dialect up.

    @sa.event.listens_for(engine, "handle_error")
    def unwrap(context: ExceptionContext) -> BaseException:
        # SQLAlchemy would close the connection on Ctrl-C, and the receipt still needs it.
        context.is_disconnect = False
        return context.original_exception

    return engine


@cache
def _keep_new_rows(table: sa.Table) -> sa.Insert:
    """Return the statement that notes that a table's rows from the id "first" on did not exist."""
    step, first = (sa.bindparam(name, type_=sa.Integer) for name in ("number", "first"))
    rows = sa.select(step, sa.literal(table.name), table.c.id, *map(sa.literal, ("", "", 0)))
    return history_changes.insert().from_select(
        list(history_changes.c), rows.where(table.c.id >= first)
    )


class Writer:
    """Writes through SQLAlchemy Core. `sql` is the same connection, for reading and FTS5."""

    def __init__(self, sql: sqlite3.Connection, path: Path) -> None:
        self.sql = sql
        for pragma in (
            "foreign_keys = ON",
            "synchronous = NORMAL",
            "temp_store = MEMORY",
            f"wal_autocheckpoint = {_PAGES_A_CHECKPOINT}",
            f"cache_size = -{_CACHE_KIB}",
        ):
            sql.execute(f"PRAGMA {pragma}")
        self._connection = wrap(sql, path)
        self._deferred: dict[type[Deferred], Deferred] = {}
        #: The step of the history under which triggers record changes.
        self.step = NO_STEP
        #: Whether that step undoes another.
        self.is_undoing = False

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """Open a transaction, or join the one that is open. Without `keep`, it is rolled back."""
        if self._connection.in_transaction():
            yield
            return
        with self._connection.begin() as transaction:
            self.execute(own_write.insert().prefix_with("OR IGNORE"), {"id": NO_STEP})
            self.step = NO_STEP
            self._deferred.clear()
            yield
            if keep:
                self.flush()
                self.execute(own_write.delete())
            else:
                transaction.rollback()

    def deferred(self, kind: type[_D]) -> _D:
        """Return this transaction's deferred work of one kind."""
        if kind not in self._deferred:
            self._deferred[kind] = kind(self)
        return cast(_D, self._deferred[kind])

    def flush(self) -> None:
        """Do the deferred work now."""
        for work in self._deferred.values():
            work.flush()

    @contextmanager
    def in_step(self, step: int) -> Iterator[None]:
        """Record the block's changes under this step. An error must end the transaction."""
        earlier = self.step
        self._set_step(step)
        yield
        self._set_step(earlier)

    @contextmanager
    def adding_to(self, table: sa.Table) -> Iterator[None]:
        """Keep the rows that are inserted meanwhile in the history, with one statement for all.

        The table's trigger does that for each row, which is three times the cost of the insert.
        """
        first = self.next_id(table)
        with self.in_step(NO_STEP):
            yield
        if self.step != NO_STEP:
            self.execute(_keep_new_rows(table), {"number": self.step, "first": first})

    def _set_step(self, step: int) -> None:
        self.step = step
        self.execute(_SET_STEP, {"id": step})

    def fit_cache(self, *, to_indexes: bool) -> None:
        """Let the cache grow with the file, for loading many papers, or give that memory back."""
        query = "SELECT page_count * page_size / 1024 FROM pragma_page_count, pragma_page_size"
        share = int(self.sql.execute(query).fetchone()[0] * _CACHE_SHARE) if to_indexes else 0
        self.sql.execute(f"PRAGMA cache_size = -{min(max(share, _CACHE_KIB), _MOST_CACHE_KIB)}")

    def data_version(self) -> int:
        """Return a number that changes when another connection commits."""
        return int(self.sql.execute("PRAGMA data_version").fetchone()[0])

    def execute(self, statement: sa.Executable, params: Any = None) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, params)

    def execute_each(self, statement: sa.Executable, rows: Iterable[Mapping[str, Any]]) -> None:
        """Run a statement once for each set of parameters, and not at all if there is none."""
        if listed := list(rows):
            self._connection.execute(statement, listed)

    def delete(self, table: sa.Table, *conditions: sa.ColumnElement[bool]) -> int:
        """Delete the rows that meet all the conditions, and return how many there were."""
        return self.execute(table.delete().where(*conditions)).rowcount

    def insert(
        self,
        table: sa.TableClause,
        columns: Sequence[str],
        rows: Iterable[Sequence[Any]],
        *,
        conflict: Literal["ignore", "replace"] | None = None,
    ) -> None:
        """Insert many rows, given as tuples.

        This goes straight to `sqlite3`, since an ingest writes some thirty rows a paper, and Core
        would make a dictionary and run a statement for each.
        """
        verb = f"INSERT OR {conflict.upper()}" if conflict else "INSERT"
        names = ", ".join(f'"{table.c[name].name}"' for name in columns)
        head = f'{verb} INTO "{table.name}" ({names}) VALUES '
        placeholders = f"({','.join('?' * len(columns))})"
        if table in _WITHOUT_TRIGGERS:
            self.sql.executemany(head + placeholders, rows)
            return
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_PER_INSERT[0])):
            for size in _ROWS_PER_INSERT:
                while len(batch) >= size:
                    values = tuple(chain.from_iterable(batch[:size]))
                    self.sql.execute(head + ",".join([placeholders] * size), values)
                    del batch[:size]

    def next_id(self, table: sa.Table) -> int:
        """Return the id of the table's next row, so that rows can be linked before writing."""
        (last,) = self.sql.execute(
            f'SELECT max(coalesce((SELECT max(id) FROM "{table.name}"), 0),'
            " coalesce((SELECT max(seq) FROM sqlite_sequence WHERE name = ?), 0))",
            (table.name,),
        ).fetchone()
        return int(last) + 1
