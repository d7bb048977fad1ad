"""Compiling the words of a query into FTS5 expressions over the search index."""

import functools
import re
import sqlite3
from itertools import islice, product
from string import ascii_lowercase, digits
from typing import NamedTuple

from catalog.db.sql import LAST_CHARACTER
from catalog.errors import QueryError
from catalog.papers import full_text
from catalog.search.query.occurrences import fits, is_initial
from catalog.search.query.tree import And, Near, Node, Not, Or, Text, Word, field_of, texts_of
from catalog.text.terms import stem

#: The weights of title, abstract and authors. BM25 saturates, so it takes this much for a word in
#: the title to beat the same word several times in another paper's abstract.
WEIGHTS = (10, 1, 3)
BM25 = f"bm25(_search_index, {', '.join(map(str, WEIGHTS))})"
IN_TITLE = "bm25(_search_index, 1, 0, 0) < 0"

_COLUMNS = {
    **{None: "", "title": "title:", "abstract": "abstract:", "author": "authors:"},
    "subject": "{title abstract}:",
}
_PLAIN_COLUMNS = _COLUMNS | {
    "abstract": "{abstract summary}:",
    "subject": "{title abstract summary}:",
}
# A phrase with several prefixes has one spelling for each combination of their stems.
_MAX_SPELLINGS = 2000
# No text has this term.
_NO_TERM = '"#"'


class Expression(NamedTuple):
    """An FTS5 query. Unless it is `exact`, it finds more than its node does."""

    text: str
    exact: bool


class Matcher:
    """Compiles one query's nodes to FTS5 expressions."""

    def __init__(self, sql: sqlite3.Connection) -> None:
        self._sql = sql
        self._leaves: dict[Text | Near, Expression | None] = {}
        self._stems: dict[Word, list[str]] = {}

    def expression(self, node: Node) -> Expression | None:
        """Return an expression that finds all the node's matches, or None if the index cannot."""
        if isinstance(node, Text | Near):
            if node not in self._leaves:
                self._leaves[node] = self._leaf(node)
            return self._leaves[node]
        if isinstance(node, And):
            return self._all(node)
        if isinstance(node, Or) and node.parts:
            parts = [found for part in node.parts if (found := self.expression(part))]
            if len(parts) == len(node.parts):
                return Expression(any_of([p.text for p in parts]), all(p.exact for p in parts))
        return None

    def is_exact(self, node: Node) -> bool:
        """Return whether the index alone decides this part of an `And`, with no check in SQL."""
        found = self.expression(node.part if isinstance(node, Not) else node)
        return found is not None and found.exact

    def title_matches(self, node: Node) -> tuple[int, str]:
        """Return how many titles have a node's words, and their papers' ids as JSON."""
        if not (expression := self._in_title(node)):
            return 0, "[]"
        select = "SELECT count(*), json_group_array(rowid) FROM _search_index(?)"
        count, ids = self._sql.execute(select, [expression]).fetchone()
        return count, ids

    def _in_title(self, node: Node) -> str | None:
        if isinstance(node, And | Or):
            parts = [found for part in node.parts if (found := self._in_title(part))]
            return (all_of if isinstance(node, And) else any_of)(parts) if parts else None
        if isinstance(node, Text | Near) and field_of(node) in (None, "title", "subject"):
            return "title:" + any_of(self._spellings(node))
        return None

    def _all(self, node: And) -> Expression | None:
        wanted = [found.text for part in node.parts if (found := self.expression(part))]
        if not wanted:
            return None
        negated = [self.expression(part.part) for part in node.parts if isinstance(part, Not)]
        unwanted = [found.text for found in negated if found and found.exact]
        text = f"({all_of(wanted)} NOT {any_of(unwanted)})" if unwanted else all_of(wanted)
        return Expression(text, all(map(self.is_exact, node.parts)))

    def _leaf(self, leaf: Text | Near) -> Expression | None:
        field = field_of(leaf)
        if field not in _COLUMNS:
            return None
        words = [word for text in texts_of(leaf) for word in text.words]
        if field == "author":
            # Which words belong to one name is for `occurrences.has_author` to say.
            whole = [word for word in words if not is_initial(word)] or words
            starts = [quoted_term(word.text, word.prefix or bool(word.rest)) for word in whole]
            return Expression("authors:" + all_of(starts), len(words) == 1 and not words[0].rest)
        spellings = self._spellings(leaf)
        exact = not (len(words) == 1 and len(spellings) > 1 and not words[0].rest)
        if not field and isinstance(leaf, Text):
            as_name = " + ".join(quoted_term(word.text, word.prefix) for word in words)
            spellings += [f"authors:{as_name}"] * (as_name not in spellings)
        return Expression(_COLUMNS[field] + any_of(spellings), exact)

    def _spellings(self, leaf: Text | Near) -> list[str]:
        if isinstance(leaf, Near):
            combinations = product(*map(self._spellings, leaf.parts))
            spelled = (f"NEAR({' '.join(parts)}, {leaf.distance})" for parts in combinations)
        else:
            spelled = (" + ".join(parts) for parts in product(*map(self._terms, leaf.words)))
        found = list(islice(spelled, _MAX_SPELLINGS + 1))
        if len(found) > _MAX_SPELLINGS:
            typed = " ".join(text.typed for text in texts_of(leaf))
            raise QueryError(f"The wildcards in '{typed}' stand for too many phrases.")
        return found

    def _terms(self, word: Word) -> list[str]:
        if not (word.prefix or word.rest):
            return [quoted_term(stem(word.text))]
        if word not in self._stems:
            stems = sorted(set(map(stem, self._words_like(word))))
            if word.rest:
                self._stems[word] = [*map(quoted_term, stems)] or [_NO_TERM]
            else:
                # `optimiz*` has to find "optimization", whose stem is shorter than the prefix.
                shorter = [quoted_term(term) for term in stems if not term.startswith(word.text)]
                self._stems[word] = [quoted_term(word.text, prefix=True), *shorter]
        return self._stems[word]

    def _words_like(self, word: Word) -> list[str]:
        """Return the papers' words that a prefix, or a word with wildcards, stands for."""
        starts = [word.text]
        # Listing every word with a short start is slow, so each letter is tried for a wildcard.
        if found := re.match(r"\.\??(\w+)", word.rest):
            starts = [word.text + each + found[1] for each in ("", *ascii_lowercase, *digits)]
        listed = (words_starting(self._sql, "_papers_fts_words", start) for start in starts)
        return [each for words in listed for each in words if fits(word, each)]

    def whole_prefix(self, text: Text) -> tuple[str, str]:
        """Return a lone prefix's exact expressions, for the search index and for `papers_fts`."""
        quoted = quoted_term(text.words[0].text, prefix=True)
        return _COLUMNS[text.field] + quoted, _PLAIN_COLUMNS[text.field] + quoted

    @functools.cached_property
    def edited_papers(self) -> int:
        return int(self._sql.execute("SELECT count(*) FROM _search_stale").fetchone()[0])

    @functools.cached_property
    def edits(self) -> sqlite3.Connection | None:
        """An index in memory of the papers that other clients changed since our last write.

        A search does not write to the catalog, which may be read-only or locked by an ingest.
        """
        if not self.edited_papers:
            return None
        overlay = sqlite3.connect(":memory:", check_same_thread=False)
        overlay.execute(
            "CREATE VIRTUAL TABLE _search_index USING"
            " fts5(title, abstract, authors, content='', tokenize=\"ascii tokenchars '+#*'\")"
        )
        for rows in full_text.edited_papers(self._sql):
            overlay.executemany(full_text.INSERT, [(paper, *text) for paper, text in rows])
        return overlay

    def edited_matches(self, expression: str) -> list[int]:
        """Return the papers in `edits` that match, best first."""
        select = f"SELECT rowid FROM _search_index(?) ORDER BY {BM25}, rowid"
        rows = self.edits.execute(select, [expression]) if self.edits else ()
        return [paper for (paper,) in rows]


def words_starting(sql: sqlite3.Connection, vocabulary: str, start: str) -> list[str]:
    """Return the words of an `fts5vocab` table that have this start, the most used first."""
    select = f"SELECT term FROM {vocabulary} WHERE term >= ? AND term < ? ORDER BY doc DESC"
    return [term for (term,) in sql.execute(select, [start, start + LAST_CHARACTER])]


def all_of(expressions: list[str]) -> str:
    return f"({' AND '.join(expressions)})" if len(expressions) > 1 else expressions[0]


def any_of(expressions: list[str]) -> str:
    different = list(dict.fromkeys(expressions))
    return f"({' OR '.join(different)})" if len(different) > 1 else different[0]


def quoted_term(term: str, prefix: bool = False) -> str:
    # A term is letters, digits and `+#*`, so there is no quote in it to escape.
    return f'"{term}"*' if prefix else f'"{term}"'
