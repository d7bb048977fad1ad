"""Keeping papers' tags and notes in step with those of the library that their records came from.

Only what a library brought is ever taken away again, and what a person took off here stays off.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from catalog.db.clauses import among
from catalog.db.sql import IN_LIST, id_list
from catalog.db.tables import core
from catalog.db.writer import Writer
from catalog.errors import UsageError
from catalog.ingest.carried_marks import stays_out
from catalog.model import Carried, Problem
from catalog.papers import marks
from catalog.papers.anchors import IS_LIBRARY_NOTE, LIBRARY
from catalog.papers.former_marks import digest
from catalog.papers.records import RecordRow, load_rows
from catalog.tags import tag_rows
from catalog.tags.folding import fold_tag
from catalog.text.tokens import letters


class _TagMark(NamedTuple):
    id: int
    kind: str
    tag: int
    #: The record that brought it, if one did, and whether that has left its library.
    record: int | None
    is_retired: bool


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
    removed = _grouped(writer.sql, "SELECT paper_id, digest FROM _former_marks WHERE", papers)
    former = {(paper, checksum) for paper, rows in removed.items() for (checksum,) in rows}
    found = [
        *_follow_tags(writer, items, papers, former),
        *_follow_notes(writer, items, papers, former, earlier_notes),
    ]
    marks.clear_applied(writer, papers)
    marks.apply_marks(writer, papers)
    return [Problem("warning", entry.place or "", message) for entry, message in found]


def _follow_tags(
    writer: Writer,
    items: Mapping[RecordRow, Carried],
    papers: list[int],
    former: set[tuple[int, int]],
) -> Iterator[tuple[RecordRow, str]]:
    marked = _grouped(
        writer.sql,
        f"SELECT m.paper_id, m.id, kind, tag_id, iif(name = '{LIBRARY}', anchor, NULL), retired"
        " FROM marks m LEFT JOIN records r ON r.id = anchor"
        " WHERE +kind IN ('tag', 'untag') AND m.",
        papers,
    )
    keywords = _grouped(
        writer.sql,
        "SELECT paper_id, folded FROM paper_tags JOIN tags ON id = tag_id"
        " WHERE origin = 'source' AND",
        [entry.paper_id or 0 for entry, carried in items.items() if not carried.item],
    )
    ids: dict[str, int] = {}
    new, lost = [], []
    for entry, carried in items.items():
        paper = entry.paper_id or 0
        own = sorted(map(_TagMark._make, marked[paper]))
        latest = {mark.tag: mark.kind for mark in own}
        held = {mark.tag for mark in own if mark.record == entry.id}
        wanted = set()
        for name in (tag.name for tag in carried.tags):
            # A bibliography lists both kinds together, and another source tells them apart.
            if not carried.item and (fold_tag(name),) in keywords[paper]:
                continue
            try:
                tag = ids[name] = ids.get(name) or tag_rows.ensure_tag(writer, name)
            except UsageError as error:
                yield entry, f'the tag "{name[:40]}…" is left out. {error}'
                continue
            is_new = tag not in held and tag not in wanted
            wanted.add(tag)
            was_taken_back = tag not in latest and (paper, digest("tag", tag)) in former
            if is_new and (latest.get(tag) == "untag" or was_taken_back):
                yield entry, stays_out("tag", name)
            elif is_new:
                new.append((paper, entry.id, "tag", LIBRARY, tag))
        lost += [
            mark.id
            for mark in own
            if (mark.record == entry.id and mark.tag not in wanted)
            or (mark.record and mark.is_retired)
        ]
    writer.delete(core.marks, among(core.marks.c.id, lost))
    writer.insert(core.marks, ("paper_id", "anchor", "kind", "name", "tag_id"), new)


def _follow_notes(
    writer: Writer,
    items: Mapping[RecordRow, Carried],
    papers: list[int],
    former: set[tuple[int, int]],
    earlier_notes: set[int],
) -> Iterator[tuple[RecordRow, str]]:
    stored = _grouped(
        writer.sql,
        "SELECT paper_id, id, CAST(text AS TEXT), anchor,"
        f" (SELECT retired FROM records WHERE id = anchor) AND {IS_LIBRARY_NOTE}"
        " FROM notes n WHERE",
        papers,
    )
    of_paper: dict[int, list[tuple[RecordRow, str]]] = defaultdict(list)
    for entry, carried in items.items():
        of_paper[entry.paper_id or 0] += [(entry, text) for text in carried.notes]
    new, lost = [], []
    for paper, incoming in of_paper.items():
        wanted = {(entry.id, text) for entry, text in incoming}
        kept = []
        for note, text, anchor, has_left in sorted(stored[paper]):
            if has_left or (note in earlier_notes and (anchor, text) not in wanted):
                lost.append(note)
            else:
                kept.append(text)
        # Each of a library's exports spaces a note in its own way, and a bibliography joins them.
        known = {*kept, *map(letters, kept), letters("".join(kept))} - {""}
        for entry, text in incoming:
            if text in known or letters(text) in known:
                continue
            if (paper, digest("note", text)) in former:
                yield entry, stays_out("note", text)
            else:
                known.add(text)
                new.append((paper, entry.id, text))
    marks.delete_notes(writer, lost)
    writer.insert(core.notes, ("paper_id", "anchor", "text"), new)


def _grouped(sql: sqlite3.Connection, select: str, papers: list[int]) -> dict[int, list[Any]]:
    """Finish a query whose first column is a paper, and return the rest of its rows by paper."""
    found = defaultdict(list)
    for row in sql.execute(f"{select} paper_id {IN_LIST}", (id_list(papers),)):
        found[row[0]].append(row[1:])
    return found
