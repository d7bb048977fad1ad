"""Checking and repairing a catalog. Each check carries its own fix."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cached_property, partial

from catalog.db import creating, pending, user_rows, user_schema
from catalog.db.connections import is_writable
from catalog.db.database import Database
from catalog.db.tables import metadata
from catalog.db.writer import Writer
from catalog.errors import DatabaseError
from catalog.history.outside_edits import import_outside_edits
from catalog.papers import attachments, full_text, records
from catalog.papers.assembly import Assembly
from catalog.papers.grouping import regroup
from catalog.papers.lookup import all_paper_ids
from catalog.ranking import packing
from catalog.results import Diagnosis, Finding
from catalog.upkeep import health

#: What is wrong, and what repairs it, if anything can.
_Fault = tuple[str, Callable[[], object] | None]


def doctor(db: Database, *, fix: bool) -> Diagnosis:
    db.read()
    # SQLite checks a full-text index only under the write lock.
    in_place = fix or is_writable(db.path)
    # Later checks need what earlier ones repair, so without `fix` the repairs are rolled back.
    with nullcontext(db) if in_place else db.scratch_copy() as file, file.write(keep=fix) as writer:
        faults = _Checks(writer).run(import_edits=fix)
        findings = [Finding(problem, can, can and fix) for problem, can in faults]
        findings += [Finding(problem, False, False) for problem in _fragile_references(writer.sql)]
        return Diagnosis(findings, _pending_work(writer.sql) if all(c for _, c in faults) else {})


def _pending_work(sql: sqlite3.Connection) -> dict[str, int]:
    unread = len(attachments.unread(sql))
    return pending.counts(sql) | ({"attachments": unread} if unread else {})


def repair_before_write(writer: Writer) -> None:
    """Restore dropped triggers, without which a write would lose edits and damage the index."""
    logging.getLogger("catalog").warning("Another program dropped triggers. Mending that first.")
    for problem, fixable in _Checks(writer).run(import_edits=True):
        if not fixable:
            raise DatabaseError(f"The catalog cannot be written: {problem}")


class _Checks:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._sql = writer.sql
        #: Whether `papers` may hold edits that no trigger saw.
        self._unseen_edits = not health.has_triggers(writer.sql)

    @cached_property
    def _pristine(self) -> sqlite3.Connection:
        return creating.pristine()

    def run(self, *, import_edits: bool) -> list[tuple[str, bool]]:
        """Repair each fault in turn, and return each with whether it could be repaired."""
        found = []
        checks = (self._file, self._columns, self._schema, self._writability)
        for check in (*checks, self._dangling_rows, self._indexes, self._unassigned):
            for problem, repair in check():
                found.append((problem, repair is not None))
                if repair is None:
                    return found
                repair()
        if import_edits:
            sql = self._sql
            edited = all_paper_ids(sql) if self._unseen_edits else pending.paper_ids(sql, "edited")
            import_outside_edits(self._writer, edited)
        return found

    def _file(self) -> Iterator[_Fault]:
        advice = "Go back to a backup, or try '.recover' in the sqlite3 shell."
        if damage := health.damage(self._sql):
            if all(" index " in line for line in damage):
                yield f"An index is damaged: {damage[0]}", lambda: health.reindex(self._sql)
            else:
                yield f"The file is damaged: {' '.join(damage[0].split())}. {advice}", None

    def _schema(self) -> Iterator[_Fault]:
        for part in health.missing_parts(self._sql, self._pristine):
            problem = f"The {part.type} {part.name} is missing."
            if part.sql.startswith("CREATE TABLE"):
                yield f"{problem} Go back to a backup.", None
            else:
                yield problem, partial(health.restore, self._sql, part)

    def _columns(self) -> Iterator[_Fault]:
        if lost := health.missing_columns(self._sql, self._pristine):
            advice = "Rename or add it again in another client, or go back to a backup."
            yield f"The column {lost[0]} is missing. {advice}", None

    def _writability(self) -> Iterator[_Fault]:
        for table, why in health.unwritable_tables(self._sql, self._pristine):
            advice = "Mend or drop the trigger or foreign key of yours that causes this."
            yield f"The table {table} cannot be written: {why}. {advice}", None

    def _dangling_rows(self) -> Iterator[_Fault]:
        if found := health.count_orphans(self._sql, self._pristine):
            counts = ", ".join(f"{count:,} in {table}" for table, count in found.items())
            repair = partial(health.drop_orphans, self._sql, self._pristine)
            yield f"Orphan rows point at rows that are gone: {counts}.", repair

    def _indexes(self) -> Iterator[_Fault]:
        for table in full_text.INDEXED_TABLES:
            if health.is_stale(self._sql, table):
                self._unseen_edits |= table == "papers"
                rebuild = user_schema.inspect_table(self._sql, table).rebuild_fts
                yield f"The full-text index {table}_fts is stale.", rebuild
        if not full_text.is_sound(self._writer):
            yield "The search index is stale.", self._rebuild_search

    def _rebuild_search(self) -> None:
        full_text.rebuild(self._writer)
        packing.drop_pack(self._writer)
        pending.add(self._writer, "similar", all_paper_ids(self._sql))

    def _unassigned(self) -> Iterator[_Fault]:
        if unknown := health.unknown_papers(self._sql):
            repair = partial(import_outside_edits, self._writer, unknown)
            yield f"Papers lack a record or a key: {len(unknown):,}.", repair
        if orphaned := records.orphaned_ids(self._sql):
            yield (
                f"Records belong to no paper: {len(orphaned):,}.",
                lambda: regroup(Assembly(self._writer), orphaned),
            )


def _fragile_references(sql: sqlite3.Connection) -> Iterator[str]:
    for reference in user_schema.references(sql):
        if reference.parent in metadata.tables and reference.parent not in user_rows.STABLE:
            yield (
                f"Your table {reference.table} refers to {reference.parent}, whose rows are "
                "derived and written anew. Refer to papers (id) instead."
            )
    for table in metadata.tables:
        for reference in user_schema.added_references(sql, table):
            if reference.parent in metadata.tables and {table, reference.parent} != {"papers"}:
                yield (
                    f"Your column {table}.{reference.columns[0]} refers to {reference.parent}, and "
                    "can keep its rows from being deleted. Put it in a table of your own instead."
                )
