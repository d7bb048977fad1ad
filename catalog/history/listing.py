"""Listing the steps of the history, and saying in a person's words what one of them changed."""

import sqlite3
from collections.abc import Iterator
from itertools import islice

import msgspec

from catalog.db.connections import is_writable
from catalog.db.database import Database
from catalog.db.read_only import ReadOnlyDatabase
from catalog.errors import NotFoundError, UsageError
from catalog.history import changes, steps
from catalog.history.changes import Row, RowChange
from catalog.history.steps import has_outside_edits
from catalog.papers import former_papers
from catalog.results import Change, Departed, Step
from catalog.tags.lookup import load_tags

_DECISIONS = {"merge": "merge", "apart": "split", "remove": "removal"}
_NOUNS = {
    "sources": "source",
    "_source_copies": "copy of a source",
    "tags": "tag",
    "vocabularies": "vocabulary",
    "saved_searches": "saved search",
}


def list_steps(db: Database, limit: int | None) -> list[Step]:
    if limit is not None and limit < 1:
        raise UsageError("The limit must be 1 or more.")
    _import_outside_edits(db)
    with db.snapshot() as sql:
        return list(islice(steps.newest_first(sql), limit and min(limit, 2**62)))


def departed(db: Database) -> list[Departed]:
    with db.snapshot() as sql:
        return former_papers.departed(sql)


def changes_of(db: Database, number: int) -> list[Change]:
    with db.snapshot() as sql:
        if all(step.id != number for step in steps.newest_first(sql)):
            raise NotFoundError(f"There is no step {number}. 'catalog history' lists them.")
        later = changes.made_after_step(sql, number)
        found = []
        for change in changes.made_in_step(sql, number):
            now = changes.current_row(sql, change.address)
            after = changes.row_before(now, later.get(change.address, []))
            before = change.revert(after)
            row = after or before or {}
            anchor = change.key if change.table == "records" else row.get("anchor")
            for what in _describe(sql, change, before, after):
                key, label = former_papers.name_of_record(sql, anchor) if anchor else (None, None)
                found.append(Change(key, label, what))
        return list(dict.fromkeys(found))


def _describe(
    sql: sqlite3.Connection, change: RowChange, before: Row | None, after: Row | None
) -> Iterator[str]:
    row = after or before
    if row is None:
        return
    verb = "added" if before is None else "deleted" if after is None else "changed"
    match change.table:
        case "records":
            yield from _describe_record(before, row)
        case "marks" if verb != "changed":
            yield _describe_mark(sql, row) + " (taken back)" * (after is None)
        case "notes" if before and after and before["text"] != after["text"]:
            yield f'note changed from "{before["text"]}" to "{after["text"]}"'
        case "notes":
            yield f'note {"moved here" if verb == "changed" else verb}: "{row["text"]}"'
        case "_decision_records":
            decision = changes.current_row(sql, ("decisions", change.key, "")) or {}
            earlier_kind = changes.last_value(sql, "decisions", change.key, "kind")
            decided = earlier_kind or decision.get("kind")
            yield f"{_DECISIONS.get(str(decided), 'decision')} {'made' if after else 'taken back'}"
        case "_screen_skips" if after:
            yield f'a paper was skipped in the screening of "{row["query"]}"'
        case table if table in _NOUNS and verb != "changed":
            query = f": {row['query']}" if "query" in row else ""
            yield f'{_NOUNS[table]} "{row["name"]}" {verb}{query}'
        case table if table in _NOUNS and before:
            for name in ("name", "location", "query"):
                if before.get(name) != row.get(name):
                    yield f'{_NOUNS[table]} "{before["name"]}": {_from_to(name, before, row)}'
            if before.get("content") != row.get("content"):
                yield f'vocabulary "{row["name"]}" replaced'


def _describe_record(before: Row | None, after: Row) -> Iterator[str]:
    if before is None:
        yield "record added"
        return
    if bool(before["retired"]) != bool(after["retired"]):
        yield "record retired" if after["retired"] else "record brought back"
    elif before["vanished"] != after["vanished"] and not after["retired"]:
        yield "record kept without its source" if after["vanished"] else "record back in its source"
    elif before["source_id"] != after["source_id"] and after["source_id"]:
        yield "record handed to another source"
    old, new = (msgspec.json.decode(row["data"]) for row in (before, after))
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            yield f"record edited: {_from_to(name, old, new)}"


def _from_to(name: str, before: Row, after: Row) -> str:
    old, new = (
        "none" if row.get(name) is None else msgspec.json.encode(row[name]).decode()
        for row in (before, after)
    )
    return f"{name} from {old} to {new}"


def _describe_mark(sql: sqlite3.Connection, mark: Row) -> str:
    kind, name, value = mark["kind"], mark["name"], mark["value"]
    if kind == "field":
        return f"{name} cleared" if value is None else f'{name} set to "{value}"'
    if kind == "screened":
        return f'offered as the likeliest in the screening of "{name}"'
    verb = "removed" if kind.startswith("un") else "added"
    if kind in ("tag", "untag"):
        names = (tag.name for tag in load_tags(sql, [mark["tag_id"]]))
        name = next(names, None) or changes.last_value(sql, "tags", mark["tag_id"], "name")
        return f'tag {verb}: "{name}"'
    return f"link {verb}: {' '.join(filter(None, (name, value)))}"


def _import_outside_edits(db: Database) -> None:
    """Turn other clients' edits into steps, so that they are listed and can be undone."""
    with db.snapshot() as sql:
        is_due = has_outside_edits(sql)
    if is_due and is_writable(db.path) and not isinstance(db, ReadOnlyDatabase):
        with db.change():
            pass
