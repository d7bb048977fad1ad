"""The commands that change a person's tags, notes, reading status and links, each as a step."""

import json
import re
import sqlite3
from collections.abc import Sequence

from catalog.db.database import Database, NewStep, summarize
from catalog.db.writer import Writer
from catalog.errors import NotFoundError, UsageError
from catalog.model import LINK_KINDS, STATUSES
from catalog.papers import exclusions, marks
from catalog.papers.lookup import Chooser, keys_of, load_papers, resolve_key
from catalog.tags import tag_rows
from catalog.tags.lookup import check_tag_kind, checked_tag_name, find_tags, load_tags

_WEB_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)


def summarize_papers(sql: sqlite3.Connection, ids: Sequence[int]) -> str:
    """Return the keys of a few papers, or their number, for a step's summary."""
    return summarize([str(key) for key in keys_of(sql, ids).values()], "paper")


def add_tag(db: Database, name: str, choose: Chooser) -> int:
    name = checked_tag_name(name)
    with db.change(step := NewStep("tag")) as writer:
        if ids := choose(writer.sql):
            step.summary = f"tag add {name} {summarize_papers(writer.sql, ids)}"
            marks.tag(writer, ids, tag_rows.ensure_tag(writer, name))
        return len(ids)


def remove_tag(db: Database, name: str, choose: Chooser, kind: str | None) -> int:
    """Remove a tag from the chosen papers, and return how many had it.

    If a person's own tag has the name of a derived one, theirs goes unless `kind` is given.
    """
    name = checked_tag_name(name)
    check_tag_kind(kind)
    with db.change(step := NewStep("tag")) as writer:
        sql = writer.sql
        ids = choose(sql)
        found = load_tags(sql, find_tags(sql, name, kind=kind))
        if not found:
            of_kind = f"{kind} " if kind else ""
            raise NotFoundError(f"There is no {of_kind}tag '{name}'. 'catalog tags' lists them.")
        exact = marks.user_tag_ids(sql, ids, (tag.id for tag in found if tag.name == name))
        removing = exact or marks.user_tag_ids(sql, ids, (tag.id for tag in found))
        removing = removing or [tag.id for tag in found]
        untagged = {p for tag in removing for p in marks.untag(writer, ids, tag)}
        step.summary = f"tag remove {name} {summarize_papers(sql, sorted(untagged))}"
        return len(untagged)


def add_note(db: Database, text: str, choose: Chooser) -> int:
    text = _checked_note(text)
    with db.change(step := NewStep("note")) as writer:
        ids = choose(writer.sql)
        step.summary = f"note {summarize_papers(writer.sql, ids)}"
        marks.add_note(writer, ids, text)
        return len(ids)


def remove_note(db: Database, key: str, number: int) -> None:
    with db.change(step := NewStep("note")) as writer:
        paper = resolve_key(writer.sql, key)
        step.summary = f"delete note {number} of {summarize_papers(writer.sql, [paper])}"
        if not marks.delete_note(writer, paper, number):
            raise _no_note(key, number)


def edit_note(db: Database, key: str, number: int, text: str) -> None:
    text = _checked_note(text)
    with db.change(step := NewStep("note")) as writer:
        paper = resolve_key(writer.sql, key)
        step.summary = f"edit note {number} of {summarize_papers(writer.sql, [paper])}"
        if not marks.rewrite_note(writer, paper, number, text):
            raise _no_note(key, number)


def _checked_note(text: str) -> str:
    if not text.strip():
        raise UsageError("The note is empty.")
    return text.replace("\r\n", "\n").strip()


def _no_note(key: str, number: int) -> NotFoundError:
    return NotFoundError(f"'{key}' has no note {number}. 'catalog show' numbers them.")


def set_status(db: Database, state: str | None, choose: Chooser, reason: str | None) -> int:
    _check_status(state, reason)
    with db.change(step := NewStep("status")) as writer:
        ids = choose(writer.sql)
        write_status(writer, step, ids, state, reason)
        return len(ids)


def write_status(
    writer: Writer, step: NewStep, ids: Sequence[int], state: str | None, reason: str | None
) -> None:
    """Set a status. An exclusion's reason stays until it is replaced, or the exclusion ends."""
    _check_status(state, reason)
    step.summary = f"status {state or 'none'} {summarize_papers(writer.sql, ids)}"
    if len(ids) > 1 and (replaced := _other_statuses(writer.sql, ids, state)):
        step.summary += f", replacing an earlier decision on {replaced:,}"
    marks.set_status(writer, ids, state)
    if reason or state != "excluded":
        exclusions.set_reason(writer, ids, reason and " ".join(reason.split()))


def _other_statuses(sql: sqlite3.Connection, ids: Sequence[int], state: str | None) -> int:
    query = (
        "SELECT count(status) FROM papers"
        " WHERE status IS NOT ? AND id IN (SELECT value FROM json_each(?))"
    )
    return int(sql.execute(query, (state, json.dumps(list(ids)))).fetchone()[0])


def _check_status(state: str | None, reason: str | None) -> None:
    if state is not None and state not in STATUSES:
        raise UsageError(f"'{state}' is no status. Choose from: {', '.join(STATUSES)}.")
    if reason is not None and state != "excluded":
        raise UsageError("Only the status 'excluded' takes a reason.")
    if reason is not None and not reason.strip():
        raise UsageError("The reason is empty.")


def add_link(db: Database, key: str, target: str, kind: str | None) -> None:
    with db.change(step := NewStep("link")) as writer:
        paper = resolve_key(writer.sql, key)
        step.summary = f"link add {summarize_papers(writer.sql, [paper])} {target}"
        if _WEB_ADDRESS.fullmatch(target):
            if kind not in (None, *LINK_KINDS):
                raise UsageError(f"A URL's kind is one of: {', '.join(LINK_KINDS)}.")
            marks.add(writer, [paper], "url", name=kind or "other", value=target)
            marks.apply_marks(writer, [paper])
            return
        other = resolve_key(writer.sql, target)
        if other == paper:
            raise UsageError("A paper cannot be linked to itself.")
        other_key = keys_of(writer.sql, [other])[other]
        marks.add(writer, [paper], "link", name=kind or "related", value=other_key)
        marks.apply_link_marks(writer)


def remove_link(db: Database, key: str, target: str, kind: str | None) -> None:
    with db.change(step := NewStep("link")) as writer:
        sql = writer.sql
        paper = resolve_key(sql, key)
        step.summary = f"link remove {summarize_papers(sql, [paper])} {target}"
        if any(link.url == target for link in load_papers(sql, [paper])[0].links):
            marks.add(writer, [paper], "unurl", name=kind, value=target)
            marks.apply_marks(writer, [paper])
            return
        other = None if "://" in target else resolve_key(sql, target)
        found = marks.links_between(sql, paper, other) if other else []
        if not (found := [link for link in found if kind in (None, link[1])]):
            raise NotFoundError(f"'{key}' has no such link. 'catalog show {key}' lists its links.")
        for start, relation, end_key in found:
            marks.add(writer, [start], "unlink", name=relation, value=end_key)
        marks.apply_link_marks(writer)
