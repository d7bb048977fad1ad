"""The sources that are only partly in, since an ingest of a huge file is running or was stopped."""

import sqlite3
from typing import NamedTuple


class Partial(NamedTuple):
    source_id: int
    #: The checksum of the file that is being loaded.
    sha256: str
    #: How many of its records, from the start, have been dealt with.
    records: int


_SELECT = f"SELECT {', '.join(Partial._fields)} FROM _partial_sources"


def of_source(sql: sqlite3.Connection, source: int) -> Partial | None:
    row = sql.execute(f"{_SELECT} WHERE source_id = ?", (source,)).fetchone()
    return Partial._make(row) if row else None


def count_records(sql: sqlite3.Connection) -> int:
    return int(sql.execute("SELECT total(records) FROM _partial_sources").fetchone()[0])


def notices(sql: sqlite3.Connection) -> list[str]:
    rows = sql.execute("SELECT name, records FROM _partial_sources JOIN sources ON id = source_id")
    return [
        f"{name} is only partly in, with its first {count:,} records. Unless an ingest of it is "
        "running, ingest it again to go on."
        for name, count in rows
    ]
