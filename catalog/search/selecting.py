"""The way from a query's text to its papers' ids: parsing, compiling and selecting."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import NamedTuple

from catalog.db.database import Database
from catalog.errors import QueryError, UsageError
from catalog.model import SORTS
from catalog.papers import partial_sources
from catalog.papers.lookup import resolve_keys
from catalog.search import headings, people
from catalog.search.compiled_query import CompiledQuery, papers_titled, sorted_by
from catalog.search.lexicon import CatalogLexicon
from catalog.search.pdf_pages import Pages
from catalog.search.query import parsing, tree
from catalog.search.query.expanding import Expander
from catalog.search.query.tree import Node, Text

_STRATEGY_SIGNS = frozenset("[$?#/")


class ParsedQuery(NamedTuple):
    """A query as it was parsed, the same with other spellings added, and what was added."""

    typed: Node
    expanded: Node
    notes: list[str]
    #: How its answer may differ from what was meant, as with a strategy for another service.
    notices: Sequence[str] = ()


class Ranked(NamedTuple):
    """Papers that have something in common with what was asked for, best first."""

    ids: list[int]
    #: Relative to the best, which has 1.
    scores: list[float]
    notices: list[str]
    #: How many there are without the limit.
    total: int


#: Ranks all papers, or those with the given ids, by closeness to a text, up to a limit.
Ranker = Callable[[str, Sequence[int] | None, int | None], Ranked]


class Wanted(NamedTuple):
    """A selection and its order, as `Catalog.search` describes them."""

    query: str
    about: str | None = None
    closest: int | None = None
    sort: str | None = None


class Found(NamedTuple):
    ids: list[int]
    #: The size of the whole selection, if finding its first papers has told that.
    total: int | None
    notices: list[str]
    #: The PDF pages that the query found.
    pages: list[Pages]
    #: How many more papers the selection would have without `closest`.
    left_out: int = 0


def find(
    sql: sqlite3.Connection, rank: Ranker, wanted: Wanted, parsed: ParsedQuery, limit: int | None
) -> Found:
    """Return the first papers of a selection. A longer list always begins with a shorter one.

    With `about`, a query with words keeps all its matches, since each was asked for by name.
    Any other keeps those that have something in common with the text. So a filter that is added
    to either only ever takes papers away.
    """
    sort, compiled = checked_sort(wanted.sort), compile_query(sql, parsed)
    check_limit(wanted.closest)
    if not wanted.about:
        if wanted.closest is not None:
            raise UsageError("--closest is for --about.")
        ids = compiled.ids(sort, limit)
        total = len(ids) if limit is None or len(ids) < limit else None
        return Found(ids, total, [*parsed.notices, *compiled.notices], compiled.pages)
    within = None if parsed.expanded == tree.EVERYTHING else compiled.unordered()
    bounds = [wanted.closest, limit if sort == "relevance" else None]
    depth = min((each for each in bounds if each is not None), default=None)
    ids, _, notices, size = rank(parsing.storable(wanted.about), within, depth)
    if within and has_words(parsed) and size < len(within):
        is_short = depth is None or size < depth
        ids, size = list(dict.fromkeys([*ids, *(compiled.ids() if is_short else ())])), len(within)
    ids = ids[:depth] if sort == "relevance" else sorted_by(sql, ids[:depth], sort)[:limit]
    total = size if wanted.closest is None else min(size, wanted.closest)
    return Found(ids, total, [*parsed.notices, *notices], compiled.pages, size - total)


def has_words(parsed: ParsedQuery) -> bool:
    return bool(tree.wanted_texts(parsed.expanded))


def select(db: Database, query: str, *, sort: str | None = None) -> list[int]:
    """Return the ids of all matches: by relevance, or newest first if the query has no words."""
    order = checked_sort(sort)
    with db.snapshot() as sql:
        return compile_query(sql, parse_query(sql, query)).ids(order)


def matching_ids(sql: sqlite3.Connection, query: str) -> list[int] | None:
    """Return the ids of all matches in no order, or None if that is the whole catalog."""
    parsed_query = parse_query(sql, query)
    if parsed_query.expanded == tree.EVERYTHING:
        return None
    return compile_query(sql, parsed_query).unordered()


def choose_papers(keys: Sequence[str], where: str | None, sql: sqlite3.Connection) -> list[int]:
    """Return the papers with these keys, or those that match a query. A wrong key stops all."""
    if where is None:
        return resolve_keys(sql, keys)
    if keys:
        raise UsageError("Give either keys or --where, not both.")
    if not where.strip():
        raise UsageError("--where needs a query. An empty one would take every paper.")
    return compile_query(sql, parse_query(sql, where)).ids()


def parse_query(sql: sqlite3.Connection, query: str, *, added_after: int = 0) -> ParsedQuery:
    """Parse and expand a query. With `added_after`, it matches only papers with a higher id."""
    parsed_query = _parse(sql, parsing.storable(query))
    if not added_after:
        return parsed_query
    newer = tree.Range("id", added_after + 1, None)
    return parsed_query._replace(expanded=tree.all_of([parsed_query.expanded, newer]))


def compile_query(sql: sqlite3.Connection, parsed_query: ParsedQuery) -> CompiledQuery:
    parts = tree.conjuncts(parsed_query.typed)
    typed = [p.typed for p in parts if isinstance(p, Text) and p.field in (None, "title")]
    return CompiledQuery(sql, parsed_query.expanded, " ".join(typed))


def checked_sort(sort: str | None) -> str:
    if sort is not None and sort not in SORTS:
        raise UsageError(f"Papers cannot be sorted by '{sort}'. Choose from {', '.join(SORTS)}.")
    return sort or "relevance"


def check_limit(limit: int | None) -> None:
    if limit is not None and limit < 0:
        raise UsageError("A limit cannot be negative.")


def _parse(sql: sqlite3.Connection, query: str) -> ParsedQuery:
    is_strategy = parsing.is_strategy(query)
    titles = (
        [*papers_titled(sql, query).values()] if is_strategy or parsing.has_syntax(query) else []
    )
    # Case counts: `cats NOT dogs` is a query, even if a paper is called "Cats not dogs".
    if any(title.split() == query.split() for title in titles):
        return _as_title(query)
    # "Leg Ulcer/" is a heading, even if a paper is called "Leg ulcer".
    if is_strategy and any(_STRATEGY_SIGNS.intersection(query) <= set(each) for each in titles):
        return _as_title(query)
    try:
        parsed, notes, notices = parsing.read(query)
    except QueryError:
        if titles and " " in query.strip():
            return _as_title(query)
        raise
    expander = Expander(CatalogLexicon(sql))
    expanded = expander.expand(parsed)
    notices += [*headings.notices(sql, parsed), *people.notices(sql, parsed)]
    notices += partial_sources.notices(sql)
    return ParsedQuery(parsed, expanded, notes + expander.notes, notices)


def _as_title(query: str) -> ParsedQuery:
    plain = parsing.parse_plain(query)
    return ParsedQuery(plain, plain, ["This is a paper's title, so nothing in it is an operator."])
