"""Keeping a paper's status and corrections in step with another catalog's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from catalog.db.clauses import among
from catalog.db.sql import IN_LIST, id_list
from catalog.db.tables import core
from catalog.identity.publication import publication_level
from catalog.identity.venue_names import venue_names_agree
from catalog.ingest.carried_marks import conflict, goes
from catalog.model import Carried, Problem, Record
from catalog.papers import decisions, former_marks, marks, records
from catalog.papers.assembly import Assembly, in_slices
from catalog.papers.columns import PEOPLE, people_in
from catalog.papers.records import RecordRow
from catalog.text.tokens import letters

#: Where two sources disagree on one of these, one of them cites the paper wrongly.
_CITED = ("title", "year", "venue", "volume", "issue", "pages", "doi")


def follow(assembly: Assembly, carried: Mapping[int, Carried]) -> list[Problem]:
    """Apply the values that these records carry in place of those that they brought before.

    Return a warning for each that a person's own value, or their own source's, keeps out.
    """
    entries = [row for row in records.load_rows(assembly.sql, carried) if row.paper_id]
    if not entries:
        return []
    papers = {entry.paper_id or 0: entry for entry in entries}
    before = marks.field_values(assembly.sql, papers)
    changed = _withdraw(assembly, entries, carried)
    found = []
    for entry in (entry for entry in entries if carried[entry.id].values):
        found += [(entry, text) for text in _apply(assembly, entry, carried[entry.id], changed)]
    after = marks.field_values(assembly.sql, changed)
    for paper in sorted(changed):
        if (status := before[paper].get("status")) and "status" not in after[paper]:
            found.append((papers[paper], goes("status", status)))
    assembly.rebuild(changed)
    found += _disagreements(assembly, entries, carried)
    return [Problem("warning", entry.place or "", text) for entry, text in found]


def _withdraw(
    assembly: Assembly, entries: list[RecordRow], carried: Mapping[int, Carried]
) -> set[int]:
    """Delete the marks that the records no longer carry, and return their papers."""
    rows = assembly.sql.execute(
        "SELECT m.id, m.paper_id, anchor, name, value, retired FROM marks m"
        " JOIN decisions d ON d.id = decision_id JOIN records r ON r.id = anchor"
        f" WHERE +m.kind = 'field' AND d.kind = 'source' AND m.paper_id {IN_LIST}",
        (id_list({entry.paper_id or 0 for entry in entries}),),
    )
    lost = {
        mark: paper
        for mark, paper, anchor, name, value, is_retired in rows
        if is_retired or (anchor in carried and (name, value) not in carried[anchor].values.items())
    }
    assembly.writer.delete(core.marks, among(core.marks.c.id, lost))
    return set(lost.values())


def _apply(
    assembly: Assembly, entry: RecordRow, carried: Carried, changed: set[int]
) -> Iterator[str]:
    sql, paper = assembly.sql, entry.paper_id or 0
    mine = marks.field_values(sql, [paper])[paper]
    taken_back = former_marks.digests_of_paper(sql, paper)
    new = []
    for name, value in carried.values.items():
        if name in mine and mine[name] != value:
            yield conflict(name, _shown(name, value), _shown(name, mine[name]))
        elif name not in mine and former_marks.digest(name, value) in taken_back:
            yield f'the file gives the {name} as "{_shown(name, value)}", which you took back.'
        elif name not in mine:
            new.append((paper, entry.id, "field", name, value))
    if new:
        decision = decisions.of_source(assembly.writer, entry.source_id)
        columns = ("paper_id", "anchor", "kind", "name", "value", "decision_id")
        assembly.writer.insert(core.marks, columns, ((*row, decision) for row in new))
        changed.add(paper)


def _disagreements(
    assembly: Assembly, entries: list[RecordRow], carried: Mapping[int, Carried]
) -> Iterator[tuple[RecordRow, str]]:
    """Yield where their source and one's own give one publication other facts."""
    of_paper = defaultdict(list)
    for entry in (entry for entry in entries if not carried[entry.id].is_echo):
        of_paper[entry.paper_id or 0].append(entry)
    rows = records.rows_of_papers(assembly.sql, of_paper)
    sources = {entry.source_id for entry in entries}
    shared = sorted({row.paper_id or 0 for row in rows if row.source_id not in sources})
    for batch in in_slices(shared):
        corrected = marks.field_values(assembly.sql, batch)
        for paper, mine in assembly.merged(batch).items():
            given = assembly.records(entry.id for entry in of_paper[paper]).values()
            theirs = [r for r in given if publication_level(r) is publication_level(mine)]
            for name in (name for name in _CITED if theirs and name not in corrected[paper]):
                if all(_differ(name, record, mine) for record in theirs):
                    values = (str(getattr(record, name)) for record in (theirs[0], mine))
                    yield of_paper[paper][0], conflict(name, *values)


def _differ(name: str, theirs: Record, mine: Record) -> bool:
    one, other = (letters(str(getattr(record, name) or "")) for record in (theirs, mine))
    if name == "venue" and theirs.venue and mine.venue:
        return not venue_names_agree(theirs.venue, mine.venue)
    return bool(one and other) and one != other


def _shown(name: str, value: str | None) -> str | None:
    return "; ".join(map(str, people_in(value))) if name in PEOPLE else value
