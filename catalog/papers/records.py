"""Storing records as they were read, with their PDF pages."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from catalog.db.clauses import among
from catalog.db.sql import IN_LIST, id_list
from catalog.db.tables import core
from catalog.db.writer import Writer
from catalog.model import Carried, Record
from catalog.papers.anchors import assign_statement
from catalog.text import cited_fields

_RECORD = core.records.c
_decode = msgspec.json.Decoder(Record).decode


class RecordRow(NamedTuple):
    """A row of `records` without its data: the record's source, paper and state."""

    id: int
    source_id: int | None
    paper_id: int | None
    source_key: str | None
    place: str | None
    vanished: bool
    fingerprint: int
    retired: int


_SELECT = f"SELECT {', '.join(RecordRow._fields)} FROM records"


def load_rows(sql: sqlite3.Connection, ids: Iterable[int]) -> list[RecordRow]:
    query = f"{_SELECT} WHERE id {IN_LIST} ORDER BY id"
    return list(map(RecordRow._make, sql.execute(query, (id_list(ids),))))


def rows_of_papers(sql: sqlite3.Connection, paper_ids: Iterable[int]) -> list[RecordRow]:
    query = f"{_SELECT} WHERE paper_id {IN_LIST} ORDER BY id"
    return list(map(RecordRow._make, sql.execute(query, (id_list(paper_ids),))))


def rows_of_source(sql: sqlite3.Connection, source_id: int) -> list[RecordRow]:
    query = f"{_SELECT} WHERE source_id = ? ORDER BY id"
    return list(map(RecordRow._make, sql.execute(query, (source_id,))))


def ids_in_merged_papers(sql: sqlite3.Connection) -> list[int]:
    """Return the ids of the records whose papers have several."""
    query = (
        "SELECT id FROM records WHERE paper_id IN"
        " (SELECT paper_id FROM records GROUP BY paper_id HAVING count(*) > 1) ORDER BY id"
    )
    return [record for (record,) in sql.execute(query)]


def sourceless_rows(sql: sqlite3.Connection, fingerprints: Iterable[int]) -> list[RecordRow]:
    """Return the records with these fingerprints whose source was forgotten or undone."""
    query = f"{_SELECT} WHERE vanished AND fingerprint {IN_LIST} AND +source_id IS NULL ORDER BY id"
    return list(map(RecordRow._make, sql.execute(query, (id_list(fingerprints),))))


def orphaned_ids(sql: sqlite3.Connection) -> list[int]:
    """Return the live records without a paper, apart from those of papers that a person removed."""
    loose = "AND (SELECT paper_id FROM records WHERE id = {}) IS NULL"
    matched = " ".join(
        f"UNION SELECT {far} FROM _matches JOIN removed ON {near} = removed.id"
        f" WHERE relation IN ('same', 'title', 'export') {loose.format(far)}"
        for near, far in (("record_id", "other_id"), ("other_id", "record_id"))
    )
    query = f"""
        WITH RECURSIVE removed(id) AS (
            SELECT anchor FROM _decision_records JOIN decisions d ON d.id = decision_id
            WHERE d.kind = 'remove' {matched}
            UNION SELECT b.anchor FROM removed JOIN _decision_records a ON a.anchor = removed.id
            JOIN decisions d ON d.id = a.decision_id
            JOIN _decision_records b ON b.decision_id = d.id
            WHERE d.kind = 'merge' {loose.format("b.anchor")})
        SELECT id FROM records WHERE paper_id IS NULL AND NOT retired AND id NOT IN removed"""
    return [record for (record,) in sql.execute(query)]


def load(sql: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Record]:
    query = f"SELECT id, data FROM records WHERE id {IN_LIST}"
    return {record: _decode(data) for record, data in sql.execute(query, (id_list(ids),))}


def data_by_paper(sql: sqlite3.Connection, paper_ids: Iterable[int]) -> dict[int, list[str]]:
    """Return the JSON of each of these papers' records."""
    found: dict[int, list[str]] = {}
    query = f"SELECT paper_id, data FROM records WHERE paper_id {IN_LIST} ORDER BY id"
    for paper, data in sql.execute(query, (id_list(paper_ids),)):
        found.setdefault(paper, []).append(data)
    return found


def by_any_fingerprint(sql: sqlite3.Connection) -> dict[int, int]:
    """Return each record by its fingerprint, and by those that the history says it once had."""
    return dict(
        sql.execute(
            "SELECT old_value, row_key FROM _history_changes JOIN records ON id = row_key"
            " WHERE table_name = 'records' AND column_name = 'fingerprint'"
            " UNION ALL SELECT fingerprint, id FROM records WHERE retired"
            " UNION ALL SELECT fingerprint, id FROM records WHERE NOT retired"
        )
    )


def carried_by(sql: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Carried]:
    """Return the keys and marks of those of the records that carry any."""
    query = f"SELECT id, json_extract(data, '$.carried') FROM records WHERE id {IN_LIST}"
    rows = sql.execute(query, (id_list(ids),))
    return {record: msgspec.json.decode(data, type=Carried) for record, data in rows if data}


def cited_extras(record: Record) -> dict[str, Any]:
    """Return the only unknown fields that go to another catalog, since the rest may be private.

    They are the kind of a thesis or a report, and an "in press" that stands for its year.
    """
    kinds = cited_fields.GENRE if record.type in ("thesis", "report") else ()
    names = (*kinds, *cited_fields.unpublished_statuses(record.extra, cited_fields.YEAR))
    return {name: record.extra[name] for name in names if name in record.extra}


def earlier_versions(writer: Writer, record: int) -> dict[int, Record]:
    """Return what a record said before each step in the history that changed it, by step."""
    query = (
        "SELECT step, old_value FROM _history_changes"
        " WHERE step IN (SELECT id FROM history_steps UNION SELECT ?)"
        " AND (table_name, row_key, row_part, column_name) = ('records', ?, '', 'data')"
    )
    return {step: _decode(data) for step, data in writer.sql.execute(query, (writer.step, record))}


def replaced_between(
    sql: sqlite3.Connection, first: int, last: int
) -> Iterator[tuple[int, int, Record]]:
    """Yield (step, record, what it said before) for each edit between two steps, undos aside."""
    query = (
        "SELECT step, row_key, old_value FROM _history_changes WHERE step IN"
        " (SELECT id FROM history_steps WHERE id > ? AND id < ? AND kind != 'undo')"
        " AND table_name = 'records' AND column_name = 'data'"
    )
    return ((step, n, _decode(data)) for step, n, data in sql.execute(query, (first, last)))


def insert(
    writer: Writer, rows: Iterable[tuple[int, int | None, str | None, str, int, str]]
) -> None:
    columns = ("id", "source_id", "source_key", "place", "fingerprint", "data")
    with writer.adding_to(core.records):
        writer.insert(core.records, columns, rows)


def revise(
    writer: Writer, record: int, source_key: str | None, place: str, fingerprint: int, data: str
) -> None:
    writer.execute(
        core.records.update().where(core.records.c.id == record),
        {"source_key": source_key, "place": place, "fingerprint": fingerprint, "data": data},
    )


def confirm(writer: Writer, source: int, places: Iterable[tuple[str, int]]) -> None:
    """Mark records as present in this source, each given as (its place there, its id)."""
    present = core.records.update().values(
        source_id=source, vanished=False, retired=0, place=sa.bindparam("now_at")
    )
    writer.execute_each(
        present.where(_RECORD.id == sa.bindparam("record")),
        ({"record": record, "now_at": place} for place, record in places),
    )


def retire(writer: Writer, ids: Iterable[int]) -> None:
    live = core.records.update().where(among(_RECORD.id, ids), _RECORD.retired == 0)
    writer.execute(live.values(vanished=True, retired=writer.step))


def revive_latest(writer: Writer, ids: Iterable[int]) -> None:
    """Bring back those of a paper's records that it had when it left."""
    listed = among(_RECORD.id, ids)
    latest = writer.execute(sa.select(sa.func.max(_RECORD.retired)).where(listed)).scalar()
    writer.execute(core.records.update().where(listed, _RECORD.retired == latest).values(retired=0))


def assign(writer: Writer, papers: Iterable[tuple[int | None, int]]) -> None:
    """Set the paper of each record, given as (paper, record)."""
    pairs = msgspec.json.encode([(record, paper) for paper, record in papers]).decode()
    writer.execute(assign_statement(core.records, "id"), {"pairs": pairs})


def set_pages(writer: Writer, record: int, texts: Sequence[str]) -> None:
    writer.execute(core.pages.delete().where(core.pages.c.record_id == record))
    rows = ((record, number, text) for number, text in enumerate(texts, 1) if text)
    writer.insert(core.pages, ("record_id", "number", "text"), rows)


def count_outcomes(sql: sqlite3.Connection, new: Iterable[int]) -> tuple[int, int]:
    """Count the papers made only of these new records, and the records of removed papers."""
    new_papers, removed = sql.execute(
        "SELECT total(size = (SELECT count(*) FROM records WHERE paper_id = paper)),"
        " total(iif(paper IS NULL, size, 0)) FROM (SELECT paper_id AS paper, count(*) AS size"
        f" FROM records WHERE id {IN_LIST} GROUP BY +paper_id)",
        (id_list(new),),
    ).fetchone()
    return int(new_papers), int(removed)


def undo_steps(writer: Writer, ids: Iterable[int]) -> set[int]:
    """Return those of the steps that undo another, counting the one that is being made."""
    query = f"SELECT id FROM history_steps WHERE kind = 'undo' AND id {IN_LIST}"
    found = {step for (step,) in writer.sql.execute(query, (id_list(ids),))}
    return found | {writer.step} if writer.is_undoing else found
