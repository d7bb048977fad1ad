"""Passages of PDFs with their pages: those that best answer a few words, or whole pages."""

import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence

from catalog.db.database import Database
from catalog.db.sql import IN_LIST, id_list
from catalog.errors import QueryError
from catalog.papers.lookup import Chooser
from catalog.results import Passage
from catalog.search import pdf_pages, selecting
from catalog.search.query import parsing, snippets
from catalog.search.query.occurrences import find
from catalog.search.query.tree import Text, Word
from catalog.text.tokens import search_words

# About a paragraph: enough to hold a claim with its setting, and ten still read quickly.
_LENGTH = 600
# So many of the pages with the rarest words are read, to rank them by their best passage. Each
# takes about 2 ms. The others follow in the order of their words' rarity.
_PAGES_READ = 200
_PAGES = (
    "pages JOIN records ON records.id = record_id JOIN papers ON papers.id = records.paper_id"
    " LEFT JOIN sources ON sources.id = records.source_id"
)


def passages(db: Database, query: str, choose: Chooser | None, limit: int | None) -> list[Passage]:
    selecting.check_limit(limit)
    with db.snapshot() as sql:
        pages = _page_ids(sql, choose(sql) if choose else None)
        if not query.strip():
            return _load(sql, pages[:limit])
        phrases = _phrases(parsing.storable(query))
        weights, ranked = _rank_pages(sql, phrases, set(pages))
        read = _load(sql, ranked[: None if limit is None else max(limit, _PAGES_READ)])
    scored = [_best_passage(page, phrases, weights) for page in read]
    best = sorted(scored[:_PAGES_READ], key=lambda each: -each[0]) + scored[_PAGES_READ:]
    return [passage for _, passage in best[:limit]]


def _page_ids(sql: sqlite3.Connection, papers: Sequence[int] | None) -> list[int]:
    chosen, values = (
        ("", []) if papers is None else (f"WHERE papers.id {IN_LIST}", [id_list(papers)])
    )
    select = f"SELECT pages.id FROM {_PAGES} {chosen} ORDER BY papers.id, records.id, number"
    return [page for (page,) in sql.execute(select, values)]


def _phrases(query: str) -> list[Text]:
    """Return what stands in quotes as phrases, and each other word that is no stop word."""
    parts = query.replace("“", '"').replace("”", '"').split('"')
    quoted = [Text(part, tuple(map(Word, search_words(part)))) for part in parts[1::2]]
    phrases = [each for each in quoted if each.words] + snippets.content_words(" ".join(parts[::2]))
    if not phrases:
        raise QueryError(f"'{query}' has no word to look for. Put common words in double quotes.")
    return phrases


def _rank_pages(
    sql: sqlite3.Connection, phrases: Sequence[Text], allowed: set[int]
) -> tuple[list[float], list[int]]:
    """Return each phrase's inverse document frequency, and the pages by the sum of theirs."""
    weights, sums = [], dict[int, float]()
    for phrase in phrases:
        found = allowed.intersection(pdf_pages.matching_pages(sql, phrase))
        weights.append(math.log(1 + (len(allowed) - len(found) + 0.5) / (len(found) + 0.5)))
        for page in found:
            sums[page] = sums.get(page, 0) + weights[-1]
    return weights, sorted(sums, key=lambda page: (-sums[page], page))


def _load(sql: sqlite3.Connection, pages: Iterable[int]) -> list[Passage]:
    rows = sql.execute(
        "SELECT CAST(coalesce(papers.key, '') AS TEXT),"
        " CAST(coalesce(papers.title, papers.label, '[untitled]') AS TEXT),"
        " sources.name, number, CAST(pages.text AS TEXT)"
        f" FROM json_each(?) AS wanted CROSS JOIN {_PAGES} WHERE pages.id = wanted.value"
        " ORDER BY wanted.key",
        [id_list(pages)],
    )
    return [Passage(*row) for row in rows]


def _best_passage(
    page: Passage, phrases: Sequence[Text], weights: Sequence[float]
) -> tuple[float, Passage]:
    """Cut a page down to its best passage, and score that. Each repeat of a word counts less."""
    text = "".join(piece for piece, _ in snippets.passage(page.text, phrases, _LENGTH))
    counts = Counter(each.phrase for each in find(text, phrases))
    score = sum(weights[phrase] * 2 * count / (count + 1) for phrase, count in counts.items())
    return score, Passage(page.key, page.label, page.source, page.page, text)
