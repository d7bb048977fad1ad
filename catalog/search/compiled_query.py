"""A query compiled to SQL, which says which papers match, how many, and in what order."""

import re
import sqlite3
from collections.abc import Collection, Iterator, Sequence

from catalog.db.sql import IN_LIST, id_list
from catalog.papers import full_text
from catalog.papers.full_text import title_hash
from catalog.search import leaders, pdf_pages
from catalog.search.conditions import NOT_EDITED, Conditions
from catalog.search.expressions import BM25, IN_TITLE, Matcher, any_of
from catalog.search.filters import Statement
from catalog.search.query import tree
from catalog.search.query.tree import Node
from catalog.text.terms import spaced_terms
from catalog.text.tokens import search_words

#: The ORDER BY of each sort but relevance. Papers without the value come last.
ORDERS = {
    "year": "p.year DESC, p.id",
    "title": "p.title IS NULL, ltrim(p.title, '\"''“‘([¿¡ ') COLLATE NOCASE, p.id",
    "added": "p.id DESC",
    "citations": "p.citations DESC, p.year DESC, p.id",
}
# Indexing this many in memory adds about a fifth of a second to a search.
_MANY_EDITS = 1000


class CompiledQuery:
    """A query compiled for one catalog. `typed` is its words, which may be a paper's title.

    Where every match must have certain words, the index leads and the other conditions are
    checked on what it finds. Otherwise SQLite picks the index of one of the filters.
    """

    def __init__(self, sql: sqlite3.Connection, node: Node, typed: str = "") -> None:
        self._sql, self._node, self._typed = sql, node, typed
        self._matcher = Matcher(sql)
        parts = tree.conjuncts(node)
        leading = self._matcher.expression(tree.And(parts))
        self._leading = leading.text if leading else None
        self._statement = Statement(sql, probing=leading is not None)
        self._conditions = Conditions(self._statement, self._matcher)
        rest = [part for part in parts if not (leading and self._matcher.is_exact(part))]
        self._condition = self._conditions.all_of(rest)

    @property
    def pages(self) -> list[pdf_pages.Pages]:
        """The PDF pages that each `text:` found, unless it is negated."""
        wanted = set(tree.leaves(self._node))
        return [pages for leaf, pages in self._conditions.pages.items() if leaf in wanted]

    @property
    def notices(self) -> list[str]:
        if not self._leading:
            return []
        if (edited := self._matcher.edited_papers) >= _MANY_EDITS:
            cause = f"{edited:,} papers were edited in another program, which slows every search."
        elif full_text.is_outdated(self._sql):
            cause = "Another version built the search index, so some words may be missed."
        else:
            return []
        return [f"{cause} 'catalog refresh' mends that."]

    def count(self) -> int:
        return sum(self._column(f"SELECT count(*) {self._from_where()}"))

    def unordered(self) -> list[int]:
        return self._column(f"SELECT {'m.rowid' if self._leading else 'p.id'} {self._from_where()}")

    def ids(self, sort: str = "relevance", limit: int | None = None) -> list[int]:
        if sort != "relevance":
            select = f"SELECT p.id {self._from_where(with_rows=True)} ORDER BY {ORDERS[sort]}"
            return self._column(select, limit)
        found: dict[int, None] = {}
        for tier in self._tiers(limit):
            found.update(dict.fromkeys(tier))
            if limit is not None and len(found) >= limit:
                break
        return list(found)[:limit]

    def _tiers(self, limit: int | None) -> Iterator[list[int]]:
        """Yield the matches in tiers of relevance. Each runs only if needed, and may repeat ids."""
        if expression := self._leading or self._any_word():
            yield self._with_whole_title()
            yield from self._ranked(expression, limit)
        if not self._leading:
            yield self._filtered(pdf_pages.by_pages(self.pages))
            yield self.ids("year", limit)

    def _any_word(self) -> str | None:
        found = [self._matcher.expression(leaf) for leaf in tree.leaves(self._node)]
        return any_of([each.text for each in found if each]) if any(found) else None

    def _with_whole_title(self) -> list[int]:
        """Return the matches whose title was typed, first those with the same word endings."""
        titles = papers_titled(self._sql, self._typed) if self._typed else {}
        ordered = sorted(
            titles, key=lambda paper: search_words(titles[paper]) != search_words(self._typed)
        )
        return self._filtered([paper for paper in ordered if self._has_leading_words(paper)])

    def _has_leading_words(self, paper: int) -> bool:
        if not self._leading or paper in self._matcher.edited_matches(self._leading):
            return True
        select = f"SELECT 1 FROM _search_index(?) m WHERE rowid = ?{self._unedited}"
        return bool(self._sql.execute(select, [self._leading, paper]).fetchall())

    def _ranked(self, expression: str, limit: int | None) -> Iterator[list[int]]:
        """Yield the matches by BM25. For a lone word, the titles that have it come first."""
        # Scores from the index of outside edits cannot be compared with the others.
        yield self._filtered(self._matcher.edited_matches(expression))
        if limit is not None and limit <= leaders.DEPTH:
            first = self._first_of_a_common_word(expression)
            yield self._filtered(first[:limit])
            yield self._filtered(first[limit:])
        tables = f"_search_index({self._statement.bind(expression)}) m{self._join()}"
        select = f"SELECT m.rowid FROM {tables} WHERE "
        condition = self._condition + self._unedited
        count, titles = self._matcher.title_matches(self._node) if self._is_lone_word() else (0, "")
        order = f"{BM25}, 1"
        if count:
            listed = self._statement.bind(titles)
            in_title = f"+m.rowid IN (SELECT value FROM json_each({listed}))"
            if limit is not None and count >= limit:
                # Scoring is most of the cost, and this spares it every abstract with the word.
                yield self._column(f"{select}{in_title} AND {condition} ORDER BY {order}", limit)
            order = f"{in_title} DESC, {order}"
        yield self._column(f"{select}{condition} ORDER BY {order}", limit)

    def _first_of_a_common_word(self, expression: str) -> list[int]:
        """Return the start of the order that `_ranked` gives without filters, if that is cheap."""
        parts = tree.conjuncts(self._node) if self._is_lone_word() else ()
        whole = [
            p for p in parts if (own := self._matcher.expression(p)) and own.text == expression
        ]
        if not (whole and (found := leaders.candidates(self._sql, self._matcher, whole[0]))):
            return []
        select = (
            f"SELECT rowid FROM _search_index(?) m WHERE (+rowid {IN_LIST} OR +rowid > ?)"
            f"{self._unedited} ORDER BY {IN_TITLE} DESC, {BM25}, 1 LIMIT ?"
        )
        return [paper for (paper,) in self._sql.execute(select, [expression, *found])]

    def _is_lone_word(self) -> bool:
        """Return whether the query wants one word, or any of several, like an acronym's forms.

        Several words or a phrase seldom fill a page with titles, so looking would only cost time.
        """
        wanted = [part for part in tree.conjuncts(self._node) if tree.wanted_texts(part)]
        return len(wanted) == 1 and any(len(t.words) == 1 for t in tree.wanted_texts(wanted[0]))

    @property
    def _unedited(self) -> str:
        return f" AND {NOT_EDITED}" if self._matcher.edits else ""

    def _join(self, *, needed: bool = False) -> str:
        """Return the join to `papers` only if a column is needed, since its rows are large."""
        needed = needed or re.search(r"\bp\.", self._condition) is not None
        return " CROSS JOIN papers p ON p.id = +m.rowid" if needed else ""

    def _from_where(self, *, with_rows: bool = False) -> str:
        """Return FROM and WHERE for every match. `m` is what the index finds, if it leads."""
        if not self._leading:
            return f"FROM papers p WHERE {self._condition}"
        found = self._conditions.matching(self._leading)
        return f"FROM ({found}) m{self._join(needed=with_rows)} WHERE {self._condition}"

    def _filtered(self, ids: list[int]) -> list[int]:
        """Return those of these papers that pass the condition, in the same order."""
        if not ids:
            return []
        listed = f"SELECT key, value AS rowid FROM json_each({self._statement.bind(id_list(ids))})"
        return self._column(
            f"SELECT p.id FROM ({listed}) m{self._join(needed=True)}"
            f" WHERE {self._condition} ORDER BY m.key"
        )

    def _column(self, select: str, limit: int | None = None) -> list[int]:
        if limit is not None:
            select += f" LIMIT {self._statement.bind(limit)}"
        return [value for (value,) in self._sql.execute(select, self._statement.values)]


def matching_among(
    sql: sqlite3.Connection, parts: Sequence[Node], ids: Collection[int]
) -> list[int]:
    """Return those of a few papers that meet all the conditions, by looking at each."""
    if not (ids and parts):
        return list(ids)
    statement = Statement(sql, probing=True)
    condition = Conditions(statement, Matcher(sql)).all_of(parts)
    listed = f"SELECT value AS rowid FROM json_each({statement.bind(id_list(ids))})"
    select = (
        f"SELECT p.id FROM ({listed}) m CROSS JOIN papers p ON p.id = m.rowid WHERE {condition}"
    )
    return [paper for (paper,) in sql.execute(select, statement.values)]


def papers_titled(sql: sqlite3.Connection, text: str) -> dict[int, str]:
    """Return the id and title of each paper whose title has exactly the text's terms."""
    wanted = title_hash(spaced_terms(text))
    rows = sql.execute(
        "SELECT id, CAST(title AS TEXT) FROM papers WHERE title IS NOT NULL AND id IN (SELECT"
        " paper FROM _search_titles WHERE hash = ? UNION ALL SELECT paper FROM _search_stale)",
        [wanted],
    )
    return {paper: title for paper, title in rows if title_hash(spaced_terms(title)) == wanted}


def sorted_by(sql: sqlite3.Connection, ids: list[int], by: str) -> list[int]:
    select = f"SELECT id FROM papers p WHERE id {IN_LIST} ORDER BY {ORDERS[by]}"
    return [paper for (paper,) in sql.execute(select, [id_list(ids)])]
