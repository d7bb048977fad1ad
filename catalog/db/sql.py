"""Fragments of plain SQL that all packages use."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec

#: This follows a column's name, and takes `id_list(...)` as its parameter.
IN_LIST = "IN (SELECT value FROM json_each(?))"
#: Append this to a prefix to get an upper bound for all strings with that prefix.
LAST_CHARACTER = "\U0010ffff"


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def id_list(ids: Iterable[int] | Iterable[str]) -> str:
    """Encode any number of ids or names as one parameter, for `IN_LIST`."""
    return msgspec.json.encode(list(ids)).decode()


def rows_by_first(sql: sqlite3.Connection, query: str, ids: Iterable[int]) -> dict[int, list[Any]]:
    """Run a query with one `IN_LIST`, and group the rest of each row by its first column."""
    found = defaultdict(list)
    for row in sql.execute(query, (id_list(ids),)):
        found[row[0]].append(row[1:])
    return found
