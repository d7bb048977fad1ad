"""Reading a paper's related papers, the evidence for its tags and URLs, and the list of sources."""

import sqlite3

import msgspec

from catalog.results import Evidence, Related, Source


def related(sql: sqlite3.Connection, paper: int) -> list[Related]:
    query = " UNION ALL ".join(
        f"SELECT l.kind, '{direction}', p.key, coalesce(p.title, p.label, ''), p.year, p.venue,"
        " p.decision, l.score, l.origin, l.evidence FROM paper_links l"
        f" JOIN papers p ON p.id = l.{far} WHERE l.{near} = :paper"
        for direction, near, far in (
            ("out", "paper_id", "other_id"),
            ("in", "other_id", "paper_id"),
        )
    )
    rows = sql.execute(f"{query} ORDER BY 1, 2 DESC, 8 DESC, 5 DESC, 3", {"paper": paper})
    return [Related(*row) for row in rows]


def tag_evidence(sql: sqlite3.Connection, paper: int) -> list[Evidence]:
    queries = (
        "SELECT 'tag', kind, name, origin, evidence FROM paper_tags JOIN tags ON id = tag_id"
        " WHERE paper_id = ? ORDER BY strength DESC, name",
        "SELECT 'link', kind, url, origin, evidence FROM links WHERE paper_id = ? ORDER BY id",
    )
    return [Evidence(*row) for query in queries for row in sql.execute(query, (paper,))]


def sources(sql: sqlite3.Connection) -> list[Source]:
    rows = sql.execute(
        "SELECT s.id, name, location, format, count(r.id), count(DISTINCT r.paper_id), added,"
        " updated, s.id IN (SELECT source_id FROM _partial_sources) FROM sources s"
        " LEFT JOIN records r ON r.source_id = s.id AND NOT r.retired"
        " GROUP BY s.id"
    )
    return [msgspec.structs.replace(Source(*row), is_partial=bool(row[-1])) for row in rows]
