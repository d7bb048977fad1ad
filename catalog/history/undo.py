"""Taking a step back: its rows get their old values, and their papers are derived again.

An undo is itself a step, recorded like any other, so it can be undone too.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from catalog.db import pending, user_rows
from catalog.db.database import Database, NewStep
from catalog.db.tables import core, metadata
from catalog.db.writer import Writer
from catalog.errors import CatalogError, NotFoundError
from catalog.history import changes, steps
from catalog.history.changes import Address, Row, RowChange
from catalog.ingest import sources
from catalog.ingest.intake import Intake
from catalog.ingest.record_matching import matches_made_since, matches_while_retired
from catalog.papers import anchors, decisions, marks, matches, records
from catalog.papers.assembly import Assembly, in_slices
from catalog.results import Step
from catalog.tags import tag_rows
from catalog.tags.lookup import load_tags, papers_with_tags

#: What `undo` takes back unless it is given a step.
_CORRECTIONS = ("ingest", "merge", "split", "edit", "remove", "forget")
#: Rows of these tables are never in a later step's way. They are only ever added and dropped.
_INDEPENDENT = ("marks", "paper_keys", "decisions", "_decision_records", "pages", "_source_copies")
#: These cells never block an undo, since they follow from others or change outside any step.
_NO_OBSTACLE = {
    "retired",
    "paper_id",
    "place",
    "anchor",
    "seen",
    "seen_up_to",
    "folded",
    "problems",
}
#: The cells of a source that every later version of its file changes.
_VERSION = ("sha256", "updated", "problems")
#: Rows of these tables go last, since others refer to them.
_PARENTS = ("decisions", "tags", "sources")
_CHILDREN = {"sources": ("records", "source_id"), "tags": ("marks", "tag_id")}


class _Reversal(NamedTuple):
    """A row as it is, and as it must become. None stands for a row that does not exist."""

    address: Address
    now: Row | None
    wanted: Row | None

    @property
    def table(self) -> str:
        return self.address[0]

    def values(self, column: str) -> set[Any]:
        return {row.get(column) for row in (self.now, self.wanted) if row} - {None}


def undo(db: Database, number: int | None) -> str:
    """Undo a step, by default the last correction or ingest, and return a summary of it."""
    with db.change(new := NewStep("undo")) as writer:
        history = {step.id: step for step in steps.newest_first(writer.sql)}
        for step in _candidates(history, number):
            undoing = _Undo(writer, step, history)
            if (kept := undoing.run()) is not None:
                origin, is_redone = _origin(step, history)
                verb = "redo" if is_redone else "undo"
                new.summary = f"{verb} step {origin.id}: {origin.summary}"
                new.undoes, new.withdraws_marks = step.id, origin.kind != "ingest"
                but = f" (but for the papers that you marked: {kept:,})" if kept else ""
                return step.summary + but
        if number is None:
            raise CatalogError("There is nothing to undo.")
        raise CatalogError(f"Later steps have already taken back all that step {number} did.")


def _candidates(history: dict[int, Step], number: int | None) -> Iterable[Step]:
    if number is None:
        return (s for s in history.values() if s.kind in _CORRECTIONS and s.undone_by is None)
    if number not in history:
        raise NotFoundError(f"There is no step {number}. 'catalog history' lists them.")
    if by := history[number].undone_by:
        raise CatalogError(
            f"Step {by} has already taken step {number} back. 'catalog undo {by}' does it again."
        )
    return [history[number]]


def _origin(step: Step, history: dict[int, Step]) -> tuple[Step, bool]:
    """Return the step that began a chain of undos, and whether one more undo redoes it."""
    is_redone = False
    while step.undoes in history:
        step, is_redone = history[step.undoes or 0], not is_redone
    return step, is_redone


class _Undo:
    def __init__(self, writer: Writer, step: Step, history: dict[int, Step]) -> None:
        self._writer, self._sql = writer, writer.sql
        self._step, self._history = step, history
        self._assembly = Assembly(writer)
        self._intake = Intake(self._assembly)

    def run(self) -> int | None:
        """Undo the step. Return how many papers stay for their marks, or None if it is a no-op."""
        later = changes.made_after_step(self._sql, self._step.id)
        step_changes = changes.made_in_step(self._sql, self._step.id)
        reversals = (self._reversal(c, later.get(c.address, [])) for c in step_changes)
        plan = [each for each in reversals if each]
        if not plan:
            return None
        of_records = [each for each in plan if each.table == "records"]
        retiring = [each.address[1] for each in of_records if (each.wanted or {}).get("retired")]
        revised = [each.address[1] for each in of_records if "data" in (each.wanted or {})]
        self._check_merges(retiring)
        for batch in in_slices(revised):
            self._intake.unmatch(batch)
        self._intake.retire(retiring)
        retagged = papers_with_tags(self._sql, _renamed_tags(plan))
        self._write(plan)
        for record in revised:  # `unmatch` has left its matches with retired records
            newer = list(matches_made_since(self._assembly, record, self._step.id))
            matches.drop(self._writer, newer)
        self._tie_again(of_records)
        tag_rows.refold(self._writer, _renamed_tags(plan))
        self._intake.queue_regroup(row.id for row in records.rows_of_papers(self._sql, retagged))
        self._intake.recognise_exports(revised)
        self._intake.rematch(sorted({each.address[1] for each in of_records}.difference(retiring)))
        self._derive(plan)
        return len({row.paper_id for row in records.load_rows(self._sql, retiring)} - {None})

    def _tie_again(self, of_records: Sequence[_Reversal]) -> None:
        """Give the records that the step had brought back the matches that they had while away."""
        retired = {each.address[1]: (each.wanted or {}).get("retired") for each in of_records}
        earlier = {n: step for n, step in retired.items() if step and step != self._writer.step}
        ties = list(matches_while_retired(self._assembly, earlier, self._step.id))
        matches.add(self._writer, ties)
        self._intake.queue_regroup(end for tie in ties for end in tie[:2])

    def _reversal(self, change: RowChange, later: Sequence[RowChange]) -> _Reversal | None:
        """Return what undoing a change does to its row, if anything. Raise if it is blocked."""
        table = change.table
        if change.old is None and table in ("records", "paper_keys"):
            return self._retirement(change, later)
        now = changes.current_row(self._sql, change.address)
        if now is None and not change.is_whole:
            if change.old is not None and later and table not in _INDEPENDENT:
                raise self._blocked(each.step for each in later)
            return None
        is_superseded = False
        if table == "sources" and now and change.old and not change.is_whole:
            is_superseded = (changes.row_before(now, later) or now)["sha256"] != now["sha256"]
            if is_superseded:
                old = {name: value for name, value in change.old.items() if name not in _VERSION}
                change = change._replace(old=old)
        self._check_cells(change, now, later)
        if change.old is None:
            return _Reversal(change.address, now, None)
        if now is None:
            return _Reversal(change.address, None, change.revert(None))
        wanted = {name: value for name, value in change.old.items() if now[name] != value}
        if is_superseded and now["sha256"]:  # The catalog then holds no one version of the file.
            wanted["sha256"] = None
        if table == "records":
            if not wanted.get("vanished", now["vanished"]):
                wanted.pop("retired", None)
                wanted |= {"retired": 0} if now["retired"] else {}
            elif "vanished" in wanted and not (now["retired"] or "retired" in wanted):
                wanted["retired"] = 0  # It stays for its marks, as it did before.
            now = {name: value for name, value in now.items() if name != "data"}
        return _Reversal(change.address, now, wanted) if wanted else None

    def _retirement(self, change: RowChange, later: Sequence[RowChange]) -> _Reversal | None:
        """Return the reversal that retires a new record or key, since those are never deleted."""
        if change.table == "paper_keys":
            return _Reversal(change.address, {}, {"retired": 1})
        if later:
            self._check_cells(change, changes.current_row(self._sql, change.address), later)
        wanted = {"source_id": None, "vanished": 1, "retired": self._writer.step}
        return _Reversal(change.address, {}, wanted)

    def _check_cells(self, change: RowChange, now: Row | None, later: Sequence[RowChange]) -> None:
        """Raise if a later step has given one of the cells a value that would be lost."""
        if not later or now is None or change.table in _INDEPENDENT:
            return
        left = changes.row_before(now, later) or {}
        before = change.old or {}
        cells = (now if change.old is None else before).keys() - _NO_OBSTACLE
        changed = {name for name in cells if now[name] != left.get(name)}
        lost = {name for name in changed if name not in before or now[name] != before[name]}
        if lost:
            raise self._blocked(c.step for c in later if c.old is None or lost & c.old.keys())

    def _check_merges(self, retiring: Sequence[int]) -> None:
        """Raise if a later merge would hide a paper that goes inside one that stays."""
        going = set(retiring)
        for decision in decisions.for_records(self._sql, going):
            merged = {record for side in decision.sides for record in side}
            if decision.kind == "merge" and not merged <= going:
                merge_steps = changes.steps_that_changed(self._sql, "decisions", decision.id)
                if merge_steps and merge_steps[0] > self._step.id and self._step.kind == "ingest":
                    raise self._blocked(merge_steps)

    def _blocked(self, numbers: Iterable[int]) -> CatalogError:
        """Return an error naming the latest of these steps that holds and is not a mere undo."""
        found = [self._history[n] for n in sorted(set(numbers)) if n in self._history]
        found = [step for step in found if step.id > self._step.id]
        in_force = [
            step
            for step in found
            if step.undone_by is None and (step.undoes is None or step.undoes <= self._step.id)
        ]
        what = f"Step {self._step.id} ({self._step.summary}) cannot be taken back"
        if not (in_force := in_force or [step for step in found if step.undone_by is None]):
            return CatalogError(f"{what}, since what it changed has been changed again.")
        step = in_force[-1]
        return CatalogError(
            f"{what}: step {step.id} ({step.summary}) is in the way. "
            f"Take that back first, with 'catalog undo {step.id}'."
        )

    def _write(self, plan: Sequence[_Reversal]) -> None:
        writer = self._writer
        going = [each for each in reversed(plan) if each.wanted is None]
        coming = [each for each in plan if each.now is None]
        self._delete([each for each in going if each.table not in _PARENTS])
        self._sql.execute("PRAGMA defer_foreign_keys = ON")
        for each in plan:
            if each.wanted is None:
                continue
            try:
                if each.now is None:
                    changes.insert(writer, each.table, each.wanted)
                else:
                    changes.update(writer, each.address, each.wanted)
            except sqlite3.IntegrityError:
                if blocking := changes.steps_that_changed(self._sql, each.table):
                    raise self._blocked(blocking) from None
                raise
        self._check_parents(plan)
        self._check_children(going)
        self._delete([each for each in going if each.table in _PARENTS])
        for table, ids in _ids_by_table(coming).items():
            user_rows.put_back(writer, table, ids)
        for each in plan:
            if each.table == "sources" and each.wanted and each.wanted.get("location"):
                sources.yield_place(writer, each.address[1])

    def _delete(self, going: Sequence[_Reversal]) -> None:
        for table, ids in _ids_by_table(going).items():
            user_rows.set_aside(self._writer, table, ids)
        for each in going:
            changes.delete(self._writer, each.address)

    def _check_parents(self, plan: Sequence[_Reversal]) -> None:
        """Raise if a row would refer to a source or a tag that a later step has deleted."""
        wanted = {
            (key.column.table.name, each.wanted[key.parent.name], "")
            for each in plan
            if each.wanted
            for key in metadata.tables[each.table].foreign_keys
            if each.wanted.get(key.parent.name)
        }
        for table, key, part in sorted(wanted):
            if changes.current_row(self._sql, (table, key, part)) is None:
                raise self._blocked(changes.steps_that_changed(self._sql, table, key))

    def _check_children(self, going: Sequence[_Reversal]) -> None:
        """Raise if a later step has used a source or a tag that would go."""
        for each in going:
            if each.table in _CHILDREN:
                table, column = _CHILDREN[each.table]
                for row in changes.referring_ids(self._sql, table, column, each.address[1]):
                    raise self._blocked(changes.steps_that_changed(self._sql, table, row))

    def _derive(self, plan: Sequence[_Reversal]) -> None:
        """Update the affected papers. A person's tags, links, notes and status need no rebuild."""
        writer, sql = self._writer, self._sql
        reapply: set[int] = set()
        rebuild: set[int] = set()
        for each in plan:
            if each.table in ("marks", "notes"):
                affected = reapply if self._needs_no_rebuild(each) else rebuild
                affected.update(each.values("anchor"))
            elif each.table == "_decision_records":
                rebuild.add(each.address[2])
        key_ids = (each.address[1] for each in plan if each.table == "paper_keys")
        rebuild.update(anchors.of_keys(sql, key_ids))
        paper_of = {row.id: row.paper_id for row in records.load_rows(sql, reapply) if row.paper_id}
        rebuild |= reapply - paper_of.keys()
        anchors.move(writer, paper_of, (core.marks, core.notes))
        rebuilt = anchors.owning_papers(sql, rebuild)
        rebuilt |= {row.paper_id for row in records.load_rows(sql, rebuild) if row.paper_id}
        marks.clear_applied(writer, rebuilt | set(paper_of.values()))
        marks.apply_marks(writer, set(paper_of.values()))
        marks.apply_status(writer, set(paper_of.values()))
        if any("unlink" in each.values("kind") for each in plan if each.table == "marks"):
            pending.add(writer, "similar", rebuilt)
        self._intake.queue_regroup(rebuild)
        self._intake.finish()
        if self._step.kind == "remove":
            back = {row.paper_id for row in records.load_rows(sql, rebuild) if row.paper_id}
            self._intake.catch_up(row.id for row in records.rows_of_papers(sql, back))
        marks.apply_link_marks(writer)

    def _needs_no_rebuild(self, each: _Reversal) -> bool:
        """Tell whether a note or a mark hides nothing that is derived, and needs no other paper."""
        if each.table == "notes" or each.values("kind") == {"screened"}:
            return True
        if each.values("kind") <= {"tag", "untag"}:
            return all(tag.kind == "user" for tag in load_tags(self._sql, each.values("tag_id")))
        return each.values("name") == {"status"} and each.values("kind") == {"field"}


def _renamed_tags(plan: Sequence[_Reversal]) -> set[int]:
    """Return the tags that were renamed or merged, and those that they were merged into."""
    aliased = (each.values("tag_id") for each in plan if each.table == "_tag_aliases")
    return {each.address[1] for each in plan if each.table == "tags"}.union(*aliased)


def _ids_by_table(reversals: Iterable[_Reversal]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for each in reversals:
        if each.table in user_rows.STABLE:
            found[each.table].append(each.address[1])
    return found
