"""Reading another catalog: its records, with its marks and what it merged and split.

Its papers are not read as wholes. When files are traded, a paper's merged values would come back
as the colleague's, and outlive every correction of the source that they were first in.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from catalog.db import migrations
from catalog.db.connections import REVISIONS, connect, revision_of, translated_errors
from catalog.db.database import Database
from catalog.db.sql import IN_LIST, rows_by_first
from catalog.errors import DatabaseError, InputError
from catalog.model import Carried, Record, Tag
from catalog.papers import anchors, decisions, keys, marks, matches, records
from catalog.papers.assembly import in_slices
from catalog.papers.columns import COLUMNS
from catalog.papers.drafting import normalize
from catalog.papers.former_marks import digest
from catalog.papers.lookup import all_paper_ids, keys_of, load_papers
from catalog.papers.records import RecordRow

_NOTES = (
    f"SELECT paper_id, anchor, CAST(text AS TEXT) FROM notes WHERE paper_id {IN_LIST} ORDER BY id"
)
_SOURCE_TIMES = "SELECT id, name || added FROM sources"
_TAGS = (
    "SELECT t.paper_id, (SELECT anchor FROM marks m WHERE m.paper_id = t.paper_id"
    " AND +m.tag_id = t.tag_id ORDER BY m.id DESC), CAST(name AS TEXT), kind FROM paper_tags t"
    f" JOIN tags ON id = tag_id WHERE +origin = 'user' AND t.paper_id {IN_LIST} ORDER BY name"
)


def read(copy: Path, own: Database) -> Iterator[Record]:
    """Yield the records of a private copy of a catalog. A paper's first has its values."""
    try:
        with translated_errors(copy), closing(connect(copy)) as sql:
            if revision_of(sql, copy) != REVISIONS[-1]:
                migrations.upgrade_copy(sql, copy)
        with closing(own.another(copy)) as other:
            with other.change():  # This takes up what other clients edited.
                pass
            with other.snapshot() as sql:
                reader = _Reader(sql, own)
                for batch in in_slices(sorted(all_paper_ids(sql))):
                    yield from reader.records(batch)
    except DatabaseError as error:
        raise InputError(str(error).replace(str(copy), "it")) from None
    except msgspec.DecodeError as error:
        raise InputError(f"a damaged catalog ({error}); run 'catalog doctor' on it") from None


class _Reader:
    def __init__(self, sql: sqlite3.Connection, own: Database) -> None:
        self._sql = sql
        self._source_times = dict(sql.execute(_SOURCE_TIMES))
        self._own: dict[int, int] = {}
        self._own_items: set[str] = set()
        if own.revision():
            with own.snapshot() as mine:
                self._own = records.by_any_fingerprint(mine)
                times = dict(mine.execute(_SOURCE_TIMES))
                own_rows = mine.execute("SELECT id, source_id FROM records")
                self._own_items = {_item(record, times.get(source)) for record, source in own_rows}

    def records(self, ids: Sequence[int]) -> Iterator[Record]:
        rows = records.rows_of_papers(self._sql, ids)
        stored = records.load(self._sql, (row.id for row in rows))
        members = defaultdict(list)
        for row in rows:
            members[row.paper_id].append(row)
        leads, key_rows = anchors.lead_records(self._sql, ids), keys.keys_by_paper(self._sql, ids)
        notes, tags = (rows_by_first(self._sql, query, ids) for query in (_NOTES, _TAGS))
        lineages = {row.id: _lineage(row, stored[row.id]) for row in rows}
        for paper, first in self._marks(ids).items():
            chosen = _distinct(members[paper], stored, leads[paper])
            is_loose = self._repeats_own_merge(members[paper], stored)
            parts = (Carried("part", key=first.key, is_loose=is_loose) for _ in chosen[1:])
            carried = [first, *parts]
            by_lineage = {
                lineages[row.id]: each for row, each in zip(chosen, carried, strict=False)
            }
            # Each mark goes with the record that it follows when the paper is split.
            holder = {n: by_lineage.get(lineages[n], first) for n in (r.id for r in members[paper])}
            for anchor, text in notes[paper]:
                holder.get(anchor, first).notes.append(text)
            for anchor, name, kind in tags[paper]:
                holder.get(anchor, first).tags.append(Tag(name, kind, "user"))
            for key in (key for key in key_rows[paper] if not key.retired):
                holder.get(key.anchor or 0, first).aliases.append(key.key)
            for row, each in zip(chosen, carried, strict=False):
                yield self._record(row, stored[row.id], each)

    def _repeats_own_merge(self, rows: list[RecordRow], stored: dict[int, Record]) -> bool:
        """Tell whether all that holds a paper together, besides likeness, came from here."""
        carried = (stored[row.id].carried for row in rows)
        items = {each.item for each in carried if each and each.origin == "part"}
        if not items or not items <= self._own_items:
            return False
        decided = decisions.for_records(self._sql, [row.id for row in rows])
        return not any(each.kind == "merge" for each in decided)

    def _marks(self, ids: Sequence[int]) -> dict[int, Carried]:
        sql, found = self._sql, {}
        values, apart = marks.field_values(sql, ids), defaultdict[int, set[str]](set)
        for paper_id, other in matches.apart_papers(sql, ids):
            apart[paper_id].update(keys_of(sql, [other]).values() if other != paper_id else ())
        for paper_id, paper in zip(ids, load_papers(sql, ids), strict=True):
            found[paper_id] = Carried(
                "catalog",
                key=paper.key,
                links=paper.own_links,
                values={name: v for name, v in values[paper_id].items() if name in COLUMNS},
                apart=sorted(apart[paper_id]),
            )
        return found

    def _record(self, row: RecordRow, stored: Record, carried: Carried) -> Record:
        """Return a record without what is private to its owner, or is of their disk."""
        carried.lineage = _lineage(row, stored)
        carried.copy_of = self._own.get(carried.lineage)
        carried.is_echo = bool(carried.copy_of and stored.carried and stored.carried.lineage)
        carried.item = _item(row.id, self._source_times.get(row.source_id))
        record = normalize(stored)
        return replace(
            record,
            id=carried.item,
            place=carried.key or "",
            carried=carried,
            extra=records.cited_extras(record),
            file=None,
            attachments=[],
        )


def _item(record: int, source_time: str | None) -> str:
    """Name a record. Two catalogs number theirs alike, but load no file in the same second."""
    return f"{digest('record', record, source_time) % 2**48:x}"


def _lineage(row: RecordRow, record: Record) -> int:
    return (record.carried and record.carried.lineage) or row.fingerprint


def _distinct(
    rows: list[RecordRow], stored: dict[int, Record], lead: int | None
) -> list[RecordRow]:
    """Return a paper's records with the lead first, and without echoes and second copies."""
    found: dict[int, RecordRow] = {}
    for row in sorted(rows, key=lambda row: row.id != lead):
        record = stored[row.id]
        if not (record.carried and record.carried.is_echo):
            found.setdefault(_lineage(row, record), row)
    return list(found.values())
