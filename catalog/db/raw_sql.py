"""Running a user's own SQL, on a connection that cannot write.

A statement with a time limit runs in a process of its own. SQLite cannot be interrupted inside a
function such as `instr`, and its limit on memory holds for a whole process.
"""

import faulthandler
import pickle
import sqlite3
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from catalog.db.connections import connect, translated_errors
from catalog.db.database import Database
from catalog.db.read_only import ReadOnlyDatabase
from catalog.displayable import Rows
from catalog.errors import CatalogError, UsageError

Params = Sequence[Any] | Mapping[str, Any]
Row = dict[str, Any]

# With a time limit, SQLite may take this much, and the rows as much again. Sorting all columns of
# 100,000 papers fits, and a laptop does not notice it.
_MEMORY_BYTES = 256 * 2**20
# About what Python needs for a small value and its place in a row.
_BYTES_PER_CELL = 100
# The watchdog's clock overflows somewhere above this, which is a month.
_LONGEST_SECONDS = 2_600_000
_WORKER = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from catalog.db.raw_sql import answer_parent; answer_parent()"
)


def run(
    db: Database, query: str, params: Params, limit: int | None, timeout: float | None
) -> Rows[Row]:
    if limit is not None and limit < 0:
        raise UsageError("A limit cannot be negative.")
    if timeout is not None and not timeout > 0:
        raise UsageError("A timeout is a number of seconds above 0.")
    db.read()
    path = db.read_path() if isinstance(db, ReadOnlyDatabase) else db.path
    values = dict(params) if isinstance(params, Mapping) else params
    limit = limit and min(limit, sys.maxsize)
    if timeout is not None:
        return _run_in_worker(path, query, values, limit, min(timeout, _LONGEST_SECONDS))
    import sqlite_utils

    with _connection(path) as sql:
        # Plugins would run other people's code on every query.
        cursor = sqlite_utils.Database(sql, execute_plugins=False).execute(query, values)
        columns, rows = _rows_of(cursor)
        return Rows(islice(rows, limit), columns)


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    """Yield a connection that reads only this file, and raise a statement's faults as ours."""
    with translated_errors(path), closing(connect(path, read_only=True)) as sql:
        # ATTACH and VACUUM INTO could read and write other files.
        sql.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        try:
            yield sql
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith("SQLITE_READONLY") or "attached databases" in str(error):
                raise CatalogError(
                    "'catalog sql' only reads. To write, open the file in any SQLite client."
                ) from error
            if code in ("", "SQLITE_ERROR", "SQLITE_MISMATCH", "SQLITE_TOOBIG"):
                raise CatalogError(f"The SQL failed: {error}") from error
            raise


def _rows_of(cursor: sqlite3.Cursor) -> tuple[list[str], Iterator[Row]]:
    columns = _distinct_names([column[0] for column in cursor.description or ()])
    return columns, (dict(zip(columns, row, strict=True)) for row in cursor)


def _distinct_names(names: list[str]) -> list[str]:
    """Add underscores to repeated column names, which a join may give, so that none is lost."""
    distinct: list[str] = []
    for name in names:
        while name in distinct:
            name += "_"
        distinct.append(name)
    return distinct


def _run_in_worker(
    path: Path, query: str, params: Params, limit: int | None, timeout: float
) -> Rows[Row]:
    request = pickle.dumps(sys.path) + pickle.dumps((path, query, params, limit, timeout))
    command = [sys.executable, "-P", "-c", _WORKER]
    done = subprocess.run(command, input=request, capture_output=True, check=False)
    if done.returncode and b"Timeout (" in done.stderr:
        raise CatalogError(f"The SQL was stopped at its time limit of {timeout:g} s.")
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CatalogError(f"The SQL failed: {cause or 'its process was ended'}")
    answer: Rows[Row] | CatalogError = pickle.loads(done.stdout)
    if isinstance(answer, CatalogError):
        raise answer
    return answer


def answer_parent() -> None:
    """Run the statement on standard input. The worker ends itself, even if its parent has gone.

    It does without sqlite-utils, whose import takes far longer than most statements.
    """
    path, query, params, limit, timeout = pickle.load(sys.stdin.buffer)
    with closing(sqlite3.connect(":memory:")) as any_database:
        any_database.execute(f"PRAGMA hard_heap_limit = {_MEMORY_BYTES}")
    faulthandler.dump_traceback_later(max(timeout, 1e-3), exit=True)
    answer: Rows[Row] | CatalogError
    try:
        with _connection(path) as sql:
            columns, rows = _rows_of(sql.execute(query, params))
            answer = Rows(_within_memory(islice(rows, limit)), columns)
    except MemoryError:
        answer = CatalogError(
            f"The SQL was stopped at its memory limit of {_MEMORY_BYTES // 2**20} MB."
        )
    except CatalogError as error:
        answer = error
    faulthandler.cancel_dump_traceback_later()
    pickle.dump(answer, sys.stdout.buffer)


def _within_memory(rows: Iterable[Row]) -> Iterator[Row]:
    size = 0
    for row in rows:
        size += sum(max(sys.getsizeof(value), _BYTES_PER_CELL) for value in row.values())
        if size > _MEMORY_BYTES:
            raise MemoryError
        yield row
