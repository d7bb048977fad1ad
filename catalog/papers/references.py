"""Reading a paper's reference list, and finding the papers of the catalog that it cites."""

import sqlite3

import msgspec

from catalog.model import Record, Reference
from catalog.results import CitedWork
from catalog.text.cited_titles import possible_titles
from catalog.text.clean import clean_text
from catalog.text.tokens import letters


def reference_list(sql: sqlite3.Connection, paper: int) -> list[CitedWork]:
    """Return the references of one of a paper's records: a printed list first, then the longest."""
    query = (
        "SELECT data FROM records WHERE paper_id = ? AND instr(data, '\"references\"') ORDER BY id"
    )
    records = (msgspec.json.decode(data, type=Record) for (data,) in sql.execute(query, (paper,)))
    lists = [_shown_references(record) for record in records]
    attached = (
        "SELECT cited FROM records JOIN _attachments ON record_id = id"
        " WHERE paper_id = ? AND cited IS NOT NULL ORDER BY id"
    )
    for (listed,) in sql.execute(attached, (paper,)):
        printed = (each for each in msgspec.json.decode(listed, type=list[Reference]) if each.text)
        lists.append(_shown_references(Record(references=list(printed))))
    works = max(lists, key=lambda each: (any(one.text for one in each), len(each)), default=[])
    cited = _cited_papers(sql, paper) if works else {}
    found = []
    for work in works:
        titles = possible_titles(work.text) if work.text and cited else []
        names = (work.doi, work.arxiv, work.title, *sorted(titles, key=len, reverse=True))
        known = (cited.get(letters(name)) for name in names if name)
        key, label = next(filter(None, known), (None, None))
        text = work.text or work.title or work.doi or f"arXiv:{work.arxiv}"
        found.append(CitedWork(text, work.doi, work.arxiv, key, label))
    return found


def _shown_references(record: Record) -> list[Reference]:
    """Return a record's references to show. A PDF's that have no text serve only for linking."""
    if record.file or any(each.text for each in record.references):
        works = [each for each in record.references if each.text]
    else:
        works = [each for each in record.references if each != Reference()]
    return [
        Reference(
            title=each.title and clean_text(each.title, record.markup),
            doi=each.doi,
            arxiv=each.arxiv,
            text=each.text and clean_text(each.text, "plain"),
        )
        for each in works
    ]


def _cited_papers(sql: sqlite3.Connection, paper: int) -> dict[str, tuple[str, str]]:
    """Return the key and label of each paper that this one cites, by whatever may name it."""
    rows = sql.execute(
        "SELECT p.key, coalesce(p.title, p.label, ''), l.evidence, p.doi, p.arxiv, p.title"
        " FROM paper_links l JOIN papers p ON p.id = l.other_id"
        " WHERE l.paper_id = ? AND l.kind = 'cites' ORDER BY p.year, p.key",
        (paper,),
    )
    return {
        name: (key, label)
        for key, label, *names in rows
        for each in names
        if each and (name := letters(str(each)))
    }
