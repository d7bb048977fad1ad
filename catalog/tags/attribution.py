"""Deciding whether a name in one paper is the thing that another paper introduced."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from catalog.db.sql import IN_LIST, id_list
from catalog.tags.folding import fold_tag
from catalog.tags.found import SURELY_INTRODUCED
from catalog.tags.names import is_distinctive

#: Acronyms this short mean something in every field, so that sharing a field proves nothing.
_SHORT = 3
#: Up to this length, a name in capitals needs a shared topic, and not only a shared field.
_MIDDLING = 4
#: A name that more papers introduce points to none of them, and weighing them all would make each
#: use slower as a catalog grows. Among 89,000 papers the most is 12.
_MOST_INTRODUCERS = 20


class Use(NamedTuple):
    """A paper that has a name."""

    paper: int
    year: int | None
    name: str


class Introduced(NamedTuple):
    """A name, and the paper that introduced it."""

    name: str
    paper: int
    key: str
    year: int | None
    evidence: str | None
    #: What the name stands for in that paper, if it is an acronym.
    long: str | None


class Subject(NamedTuple):
    """The ids of a paper's topics, and of the top-level topics that they are under."""

    topics: set[int]
    families: set[int]


def attribute(sql: sqlite3.Connection, uses: Sequence[Use]) -> Iterator[tuple[Use, Introduced]]:
    """Pair each use with the paper, no later than it, that surely introduced the name, if any."""
    by_name: dict[str, list[Introduced]] = defaultdict(list)
    for introduced in _introducers(sql, {use.name for use in uses}, SURELY_INTRODUCED):
        by_name[introduced.name].append(introduced)
    possible = [
        (use, earlier)
        for use in uses
        if use.name in by_name and (earlier := _no_later(use, by_name[use.name]))
    ]
    if not possible:
        return
    users = {use.paper for use, _ in possible}
    introducers = (other.paper for _, earlier in possible for other in earlier)
    subjects = _subjects(sql, users.union(introducers))
    long_forms = _long_forms(sql, users)
    own = {(paper, fold_tag(name)) for paper, name in introduced_by(sql, users)}
    for use, earlier in possible:
        if (use.paper, fold_tag(use.name)) not in own:
            best = _likeliest(use, long_forms.get((use.paper, use.name)), earlier, subjects)
            if best:
                yield use, best


def introduced_by(sql: sqlite3.Connection, papers: Iterable[int]) -> list[tuple[int, str]]:
    query = (
        "SELECT paper_id, name FROM paper_tags CROSS JOIN tags ON id = tag_id"
        f" WHERE paper_id {IN_LIST} AND kind = 'introduces'"
    )
    return sql.execute(query, (id_list(papers),)).fetchall()


def _no_later(use: Use, candidates: list[Introduced]) -> list[Introduced]:
    if any(other.paper == use.paper for other in candidates):
        return []
    return [
        other
        for other in candidates
        if use.year is None or not isinstance(other.year, int) or other.year <= use.year
    ]


def _likeliest(
    use: Use, long: str | None, candidates: list[Introduced], subjects: dict[int, Subject]
) -> Introduced | None:
    """Return the introducer that a use means. A shorter name needs more shared topics."""
    distinctive = is_distinctive(use.name)
    if long and not distinctive:
        # The paper says what it means by the letters.
        alike = [other for other in candidates if other.long and _same_words(long, other.long)]
        return min(alike, key=_age, default=None)
    mine = subjects[use.paper]

    def shared(other: Introduced) -> tuple[int, int]:
        theirs = subjects[other.paper]
        return len(mine.topics & theirs.topics), len(mine.families & theirs.families)

    best, *others = sorted(sorted(candidates, key=_age), key=shared, reverse=True)
    topics, families = shared(best)
    if distinctive:
        return best if families or not others else None
    if len(use.name) <= _SHORT:
        return best if topics > 1 else None
    if len(use.name) <= _MIDDLING or others:
        return best if topics else None
    is_unplaced = not mine.topics or not subjects[best.paper].topics
    return best if families or is_unplaced else None


def _age(introduced: Introduced) -> tuple[str, str]:
    return str(introduced.year), introduced.key or ""


def _same_words(one: str, other: str) -> bool:
    """Return whether two long forms agree but for endings, as "optimization" and "optimizer" do."""
    stems = [{word[:4] for word in long.replace("-", " ").split()} for long in (one, other)]
    mostly_shared = 3 * len(stems[0] & stems[1]) > 2 * max(map(len, stems))
    return mostly_shared or fold_tag(one) == fold_tag(other)


def _introducers(sql: sqlite3.Connection, names: Iterable[str], strength: int) -> list[Introduced]:
    """Return the papers with one of these `introduces` tags, at this strength or more."""
    rows = sql.execute(
        "SELECT name, p.id, p.key, year, evidence,"
        " (SELECT long FROM acronyms WHERE paper_id = p.id AND short = name)"
        " FROM json_each(?) CROSS JOIN tags t ON name = value AND kind = 'introduces'"
        " CROSS JOIN paper_tags ON tag_id = t.id CROSS JOIN papers p ON p.id = paper_id"
        " WHERE NOT EXISTS (SELECT 1 FROM paper_tags WHERE tag_id = t.id LIMIT 1 OFFSET ?)"
        " AND strength >= ?",
        (id_list(sorted(names)), _MOST_INTRODUCERS, strength),
    )
    return [Introduced(*row) for row in rows]


def _subjects(sql: sqlite3.Connection, papers: Iterable[int]) -> dict[int, Subject]:
    found: dict[int, Subject] = defaultdict(lambda: Subject(set(), set()))
    for paper, topic, family in sql.execute(
        "SELECT paper_id, id, coalesce(parent_id, id) FROM paper_tags"
        f" CROSS JOIN tags ON id = tag_id WHERE paper_id {IN_LIST} AND kind = 'topic'",
        (id_list(papers),),
    ):
        found[paper].topics.add(topic)
        found[paper].families.add(family)
    return found


def _long_forms(sql: sqlite3.Connection, papers: Iterable[int]) -> dict[tuple[int, str], str]:
    query = f"SELECT paper_id, short, long FROM acronyms WHERE paper_id {IN_LIST}"
    return {(paper, short): long for paper, short, long in sql.execute(query, (id_list(papers),))}
