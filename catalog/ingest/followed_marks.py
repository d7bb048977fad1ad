"""Keeping papers' tags and notes in step with those of the library or catalog that they came from.

Only what a source brought is ever taken away again, and what a person took off here stays off.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz

from catalog.db.clauses import among
from catalog.db.sql import IN_LIST, id_list, rows_by_first
from catalog.db.tables import core, history
from catalog.db.writer import Writer
from catalog.errors import UsageError
from catalog.ingest.carried_marks import goes, stays_out
from catalog.model import Carried, Problem
from catalog.papers import marks
from catalog.papers.anchors import IS_LIBRARY_NOTE, LIBRARY
from catalog.papers.former_marks import digest
from catalog.papers.records import RecordRow, load_rows
from catalog.tags import tag_rows
from catalog.tags.folding import fold_tag
from catalog.text.tokens import letters

#: Unrelated sentences score about 40 of 100. A wrong guess only adds or spares a warning.
_REWORDED = 70


class _TagMark(NamedTuple):
    id: int
    kind: str
    tag: int
    #: The record that brought it, if one did, and whether that has left its library.
    record: int | None
    is_retired: bool


class _Former:
    """What was taken off some papers, by a person or by their library."""

    def __init__(self, sql: sqlite3.Connection, papers: list[int]) -> None:
        self._rows = rows_by_first(
            sql, f"SELECT paper_id, digest FROM _former_marks WHERE paper_id {IN_LIST}", papers
        )
        self.new: list[tuple[int | None, int, int]] = []

    def was_deleted(self, paper: int, kind: str, subject: object) -> bool:
        return (digest(kind, subject),) in self._rows[paper]

    def was_withdrawn(self, paper: int, carried: Carried, kind: str, subject: object) -> bool:
        """Tell whether a colleague's mark is one that they had from a library that has lost it."""
        return carried.origin != "library" and self.was_deleted(paper, f"withdrawn {kind}", subject)

    def note_withdrawal(self, by: RecordRow, carried: Carried, kind: str, subject: object) -> None:
        if carried.origin == "library":
            self.new.append((by.paper_id, by.id, digest(f"withdrawn {kind}", subject)))


def brought_notes(sql: sqlite3.Connection, record_ids: Iterable[int]) -> set[int]:
    """Return the notes that these records brought. Call it before the records change."""
    query = f"SELECT id FROM notes n WHERE anchor {IN_LIST} AND {IS_LIBRARY_NOTE}"
    return {note for (note,) in sql.execute(query, (id_list(record_ids),))}


def follow(
    writer: Writer, carried: Mapping[int, Carried], earlier_notes: set[int]
) -> list[Problem]:
    """Give these records' papers their tags and notes, and take away those that they have lost.

    `earlier_notes` are the `brought_notes` of their earlier versions. Return warnings.
    """
    items = {row: carried[row.id] for row in load_rows(writer.sql, carried) if row.paper_id}
    if not items:
        return []
    papers = sorted({entry.paper_id for entry in items if entry.paper_id})
    former = _Former(writer.sql, papers)
    found = [
        *_follow_tags(writer, items, papers, former),
        *_follow_notes(writer, items, papers, former, earlier_notes),
    ]
    writer.insert(history.former_marks, ("paper_id", "anchor", "digest"), former.new)
    marks.clear_applied(writer, papers)
    marks.apply_marks(writer, papers)
    return [Problem("warning", entry.place or "", message) for entry, message in found]


def _follow_tags(
    writer: Writer,
    items: Mapping[RecordRow, Carried],
    papers: list[int],
    former: _Former,
) -> Iterator[tuple[RecordRow, str]]:
    marked = rows_by_first(
        writer.sql,
        f"SELECT m.paper_id, m.id, kind, tag_id, iif(name = '{LIBRARY}', anchor, NULL), retired"
        " FROM marks m LEFT JOIN records r ON r.id = anchor"
        f" WHERE +kind IN ('tag', 'untag') AND m.paper_id {IN_LIST}",
        papers,
    )
    keywords = rows_by_first(
        writer.sql,
        "SELECT paper_id, folded FROM paper_tags JOIN tags ON id = tag_id"
        f" WHERE origin = 'source' AND paper_id {IN_LIST}",
        [entry.paper_id or 0 for entry, carried in items.items() if not carried.item],
    )
    wanted: dict[int, dict[int, str]] = defaultdict(dict)
    ids: dict[str, int] = {}
    for entry, carried in items.items():
        for name in (tag.name for tag in carried.tags):
            # A bibliography lists both kinds together, and another source tells them apart.
            if carried.item or (fold_tag(name),) not in keywords[entry.paper_id or 0]:
                try:
                    ids[name] = ids.get(name) or tag_rows.ensure_tag(writer, name)
                    wanted[entry.id][ids[name]] = name
                except UsageError as error:
                    yield entry, f'the tag "{name[:40]}…" is left out. {error}'
    touched, new, lost = {entry.id: carried for entry, carried in items.items()}, [], set()
    for entry, carried in items.items():
        paper, own = entry.paper_id or 0, list[_TagMark]()
        for mark in sorted(map(_TagMark._make, marked[paper])):
            is_dropped = mark.record in touched and mark.tag not in wanted[mark.record or 0]
            if is_dropped or (mark.record and mark.is_retired):
                lost.add(mark.id)
                former.note_withdrawal(entry, carried, "tag", mark.tag)
            else:
                own.append(mark)
        latest = {mark.tag: mark.kind for mark in own}
        # A library's tag is its own beside a person's. Another catalog's may be theirs come back.
        held = {m.tag for m in own if m.record == entry.id or carried.origin != "library"}
        for tag, name in wanted[entry.id].items():
            is_unknown = tag not in latest
            if latest.get(tag) == "untag" or (is_unknown and former.was_deleted(paper, "tag", tag)):
                yield entry, stays_out("tag", name)
            elif tag not in held and not former.was_withdrawn(paper, carried, "tag", tag):
                new.append((paper, entry.id, "tag", LIBRARY, tag))
    writer.delete(core.marks, among(core.marks.c.id, lost))
    with writer.adding_to(core.marks):
        writer.insert(core.marks, ("paper_id", "anchor", "kind", "name", "tag_id"), new)


def _follow_notes(
    writer: Writer,
    items: Mapping[RecordRow, Carried],
    papers: list[int],
    former: _Former,
    earlier_notes: set[int],
) -> Iterator[tuple[RecordRow, str]]:
    stored = rows_by_first(
        writer.sql,
        "SELECT paper_id, id, CAST(text AS TEXT), anchor,"
        f" (SELECT retired FROM records WHERE id = anchor) AND {IS_LIBRARY_NOTE}"
        f" FROM notes n WHERE paper_id {IN_LIST}",
        papers,
    )
    of_paper: dict[int, list[RecordRow]] = defaultdict(list)
    for entry in items:
        of_paper[entry.paper_id or 0].append(entry)
    new: list[tuple[int, int, str]] = []
    lost = []
    for paper, entries in of_paper.items():
        incoming = [(entry, text) for entry in entries for text in items[entry].notes]
        wanted = {(entry.id, text) for entry, text in incoming}
        kept, withdrawn, known = [], [], len(new)
        for note, text, anchor, has_left in sorted(stored[paper]):
            if has_left or (note in earlier_notes and (anchor, text) not in wanted):
                lost.append(note)
                withdrawn.append(text)
                former.note_withdrawal(entries[0], items[entries[0]], "note", text)
            else:
                kept.append(text)
        # Each of a library's exports spaces a note in its own way, and a bibliography joins them.
        alike = {*map(letters, kept), letters("".join(kept))} - {""}
        for entry, text in incoming:
            if text in kept or (items[entry].origin == "library" and letters(text) in alike):
                continue
            if former.was_deleted(paper, "note", text):
                yield entry, stays_out("note", text)
            elif not former.was_withdrawn(paper, items[entry], "note", text):
                kept.append(text)
                new.append((paper, entry.id, text))
        if items[entries[0]].origin != "library":
            added = [text for *_, text in new[known:]]
            gone = (text for text in withdrawn if text not in kept and not _is_among(text, added))
            yield from ((entries[0], goes("note", text)) for text in gone)
    marks.delete_notes(writer, lost)
    writer.insert(core.notes, ("paper_id", "anchor", "text"), new)


def _is_among(note: str, added: list[str]) -> bool:
    """Tell whether a note has only been reworded, as one of those that were added."""
    return any(fuzz.token_set_ratio(note, other) >= _REWORDED for other in added)
