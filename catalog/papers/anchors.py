"""Anchors: the records that keys, marks and notes follow from paper to paper.

An anchor may be retired. What it holds is then with the paper that the record would belong to.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from functools import cache

import msgspec
import sqlalchemy as sa

from catalog.db.clauses import each_of, unindexed
from catalog.db.sql import IN_LIST, id_list
from catalog.db.tables import core
from catalog.db.tables import history as history_tables
from catalog.db.writer import Writer

#: The tables whose rows have an `anchor` and a `paper_id`.
ANCHORED = (
    core.paper_keys,
    core.marks,
    core.notes,
    history_tables.paper_citation_keys,
    history_tables.former_marks,
    history_tables.user_values,
)
#: The `name` of a tag's mark that its anchor brought from a library or another catalog.
LIBRARY = "library"
#: Whether the note `n` is as its anchor brought it from one.
IS_LIBRARY_NOTE = (
    "EXISTS (SELECT 1 FROM records r, json_each(r.data, '$.carried.notes') brought"
    " WHERE r.id = n.anchor AND brought.value = n.text"
    " AND json_extract(r.data, '$.carried.origin') IN ('library', 'catalog', 'part'))"
)


def lead_record(paper: str) -> str:
    """Return SQL for a paper's lead record, which is the one that holds its key.

    When the paper is split, that record keeps the other marks and notes too.
    """
    return (
        "coalesce((SELECT r.id FROM papers p JOIN paper_keys k ON k.key = p.key JOIN records r"
        f" ON r.id = k.anchor AND r.paper_id = p.id WHERE p.id = {paper}),"
        f" (SELECT min(id) FROM records WHERE paper_id = {paper}))"
    )


def lead_records(sql: sqlite3.Connection, paper_ids: Iterable[int]) -> dict[int, int | None]:
    query = f"SELECT value, {lead_record('wanted.value')} FROM json_each(?) wanted"
    return dict(sql.execute(query, (id_list(paper_ids),)))


def first_key_anchors(sql: sqlite3.Connection, paper_ids: Iterable[int]) -> dict[int, int]:
    """Return the record that each paper's id follows, which is the anchor of its first key."""
    query = (
        "SELECT value, coalesce((SELECT anchor FROM paper_keys WHERE paper_id = value ORDER BY id),"
        " (SELECT min(id) FROM records WHERE paper_id = value)) FROM json_each(?)"
    )
    return dict(sql.execute(query, (id_list(paper_ids),)))


def of_keys(sql: sqlite3.Connection, key_ids: Iterable[int]) -> list[int]:
    query = f"SELECT anchor FROM paper_keys WHERE id {IN_LIST} AND anchor IS NOT NULL"
    return [anchor for (anchor,) in sql.execute(query, (id_list(key_ids),))]


def all_of_papers(sql: sqlite3.Connection, paper_ids: Iterable[int]) -> set[int]:
    """Return the anchors of all keys, marks and notes of these papers, retired anchors too."""
    query = " UNION ".join(
        f"SELECT anchor FROM {table.name} WHERE paper_id IN (SELECT value FROM json_each(:ids))"
        for table in ANCHORED
    )
    return {anchor for (anchor,) in sql.execute(query, {"ids": id_list(paper_ids)}) if anchor}


def owning_papers(sql: sqlite3.Connection, record_ids: Iterable[int]) -> set[int]:
    """Return the papers whose keys, marks or notes are anchored at these records."""
    query = " UNION ".join(
        f"SELECT paper_id FROM {table.name} WHERE anchor IN (SELECT value FROM json_each(:ids))"
        for table in ANCHORED
    )
    return {paper for (paper,) in sql.execute(query, {"ids": id_list(record_ids)}) if paper}


def attach(writer: Writer, *, include_orphaned: bool = False) -> None:
    """Anchor the rows that another client added, and optionally those whose record is gone."""
    for table in ANCHORED:
        needs_anchor: sa.ColumnElement[bool] = table.c.anchor.is_(None)
        if include_orphaned:
            needs_anchor |= table.c.anchor.not_in(sa.select(core.records.c.id))
        update = table.update().where(unindexed(table.c.paper_id).is_not(None), needs_anchor)
        writer.execute(update.values(anchor=sa.text(lead_record(f"{table.name}.paper_id"))))


def move(
    writer: Writer, papers: Mapping[int, int | None], tables: Iterable[sa.Table] = ANCHORED
) -> None:
    """Move what is anchored at each of these records to the paper that is given for it."""
    pairs = {"pairs": msgspec.json.encode(list(papers.items())).decode()}
    for table in tables:
        writer.execute(assign_statement(table, "anchor"), pairs)


@cache
def assign_statement(table: sa.Table, column: str) -> sa.Update:
    """Return the statement that sets `paper_id` from "pairs", a JSON list of [record, paper].

    `column` holds the record. An ingest runs this for every batch, so it is built once.
    """
    pair = each_of(sa.bindparam("pairs")).c.value
    record, paper = (sa.func.json_extract(pair, f"$[{place}]") for place in (0, 1))
    return (
        table.update()
        .where(table.c[column] == record, table.c.paper_id.is_not(paper))
        .values(paper_id=paper)
    )


def marked_records(sql: sqlite3.Connection, record_ids: Iterable[int]) -> set[int]:
    """Return those of the records that anchor a note, a mark, or a key that a person linked to.

    A tag that came with the ingest of a source counts only as long as that source is there, and
    what a library or another catalog brought does not count.
    """
    rows = sql.execute(
        f"SELECT anchor FROM marks m WHERE anchor {IN_LIST} AND NOT EXISTS (SELECT 1 FROM decisions"
        " WHERE id = m.decision_id AND kind = 'source' AND (source_id IS NULL OR m.kind = 'field'))"
        f" AND (+kind, name) IS NOT ('tag', '{LIBRARY}')"
        f" UNION SELECT anchor FROM notes n WHERE anchor {IN_LIST} AND NOT {IS_LIBRARY_NOTE}"
        " UNION SELECT k.anchor FROM marks m CROSS JOIN paper_keys k ON k.key = m.value"
        f" WHERE m.kind = 'link' AND +k.anchor {IN_LIST}",
        [id_list(record_ids)] * 3,
    )
    return {record for (record,) in rows}
