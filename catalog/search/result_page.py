"""One page of a search. All but the papers themselves is worked out when it is first asked for."""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Final, overload

from catalog.db.database import Database
from catalog.displayable import Tabular
from catalog.errors import UsageError
from catalog.model import Paper
from catalog.papers.lookup import departures, keys_of, load_papers, resolve_key
from catalog.results import Facets, Hints, Pieces, Snippet
from catalog.search import pdf_pages, selecting
from catalog.search.hints import explain_filters, find_hints, with_filters
from catalog.search.query import parsing, snippets, tree
from catalog.search.query.explaining import describe
from catalog.search.query.fields import SUBJECT_FIELDS
from catalog.search.selecting import Ranker, Wanted

# SQLite's integers end somewhere, and no catalog comes near this.
_MAX_PAPERS = 2**40
# This many papers take about 10 MB. A longer result reads them from the file on demand.
_MAX_HELD = 1000
_BODY_FIELDS: Final = ("abstract", "summary")


class Results(Sequence[Paper], Tabular):
    """The papers of a search, best first. Only `Catalog` makes one.

    More than 1,000 papers are read from the file as they are asked for. They then show later
    changes, and one that leaves the catalog leaves the sequence.
    """

    query: str
    #: How many matches come before the first of these.
    offset: int
    #: What the person should know about the answer, such as that the index is out of date.
    notices: list[str]

    def __init__(
        self,
        db: Database,
        rank: Ranker,
        wanted: Wanted,
        *,
        limit: int | None = None,
        offset: int = 0,
        added_after: int = 0,
    ) -> None:
        selecting.check_limit(limit)
        if offset < 0:
            raise UsageError("An offset cannot be negative.")
        self._db, self._rank = db, rank
        self._wants = (
            wanted if wanted.about and wanted.about.strip() else wanted._replace(about=None)
        )
        #: In a pickled result, each paper's best page, by its key.
        self._best_pages: dict[str, tuple[int, str] | None] = {}
        self.query, self.offset = wanted.query, offset
        end = None if limit is None else min(offset + limit, _MAX_PAPERS)
        with db.snapshot() as sql:
            self._parsed = selecting.parse_query(sql, self.query, added_after=added_after)
            found = selecting.find(sql, rank, self._wants, self._parsed, end)
            self._ids, self._total, self._pages = found.ids[offset:], found.total, found.pages
            self.notices = found.notices
            self._present: tuple[object, list[int]] = (departures(sql), self._ids)
            self._held = load_papers(sql, self._ids) if len(self._ids) <= _MAX_HELD else None

    def _present_ids(self) -> list[int]:
        """Return the ids without those of papers that have left since the search."""
        with self._db.snapshot() as sql:
            if (now := departures(sql)) != self._present[0]:
                present = keys_of(sql, self._ids)
                self._present = now, [paper for paper in self._ids if paper in present]
        return self._present[1]

    def __len__(self) -> int:
        return len(self._present_ids() if self._held is None else self._held)

    @overload
    def __getitem__(self, index: int) -> Paper: ...
    @overload
    def __getitem__(self, index: slice) -> list[Paper]: ...
    def __getitem__(self, index: int | slice) -> Paper | list[Paper]:
        if self._held is not None:
            return self._held[index]
        with self._db.snapshot() as sql:
            ids = self._present_ids()
            if isinstance(index, slice):
                return load_papers(sql, ids[index])
            return load_papers(sql, [ids[index]])[0]

    def __iter__(self) -> Iterator[Paper]:
        if self._held is not None:
            yield from self._held
            return
        for start in range(0, len(self._ids), _MAX_HELD):
            with self._db.snapshot() as sql:
                papers = load_papers(sql, self._ids[start : start + _MAX_HELD])
            yield from papers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results | list) and list(self) == list(other)

    def __getstate__(self) -> dict[str, Any]:
        """Work out all that needs the catalog, so that a pickled result stands alone."""
        papers = list(self)
        return {
            **{name: getattr(self, name) for name in ("facets", "hints", "explanation")},
            **{name: value for name, value in vars(self).items() if name not in ("_db", "_rank")},
            "_total": self.total,
            "_held": papers,
            "_best_pages": {paper.key: self._page_of(paper) for paper in papers},
            "_pages": [],
        }

    def __repr__(self) -> str:
        return f"<Results of {self.query!r}: {len(self)} papers>"

    @property
    def total(self) -> int:
        """How many papers match, on all pages."""
        if self._total is None:
            with self._db.snapshot() as sql:
                self._total = selecting.compile_query(sql, self._parsed).count()
        return self._total

    @cached_property
    def facets(self) -> Facets:
        """All matches, counted by venue, year and tag."""
        from catalog.search.counting import Selection
        from catalog.search.facets import count_facets

        with self._db.snapshot() as sql:
            return count_facets(sql, Selection(sql, self._parsed.expanded, self._close(sql)))

    def _close(self, sql: sqlite3.Connection) -> list[int] | None:
        """Return the papers that `about` lets into the selection, or None if it lets in any."""
        _, about, closest, _ = self._wants
        if closest is not None:
            return selecting.find(sql, self._rank, self._wants, self._parsed, None).ids
        if not about or selecting.has_words(self._parsed):
            return None
        return self._rank(parsing.storable(about), None, None).ids

    @cached_property
    def hints(self) -> Hints:
        """What to try when nothing matches. They are for the eye, and are never matches."""
        if self.total or self._wants.closest == 0:
            return Hints()
        with self._db.snapshot() as sql:
            count = selecting.compile_query(sql, self._parsed).count() if self._wants.about else 0
        if count:
            among = f"the {count:,} that match the query" if self.query.strip() else "the catalog"
            return Hints(advice=[f"No paper of {among} has anything in common with that text."])
        return find_hints(self._db, self._rank, self.query, self._parsed)

    @cached_property
    def explanation(self) -> list[str]:
        """How the query was read, and then notes on that."""
        with self._db.snapshot() as sql:
            notes = [*self._parsed.notes, *explain_filters(sql, self._parsed.typed)]
        return [describe(self._parsed.expanded), *dict.fromkeys(notes)]

    def narrowed(self, condition: str) -> str:
        """The query with one more condition, such as the `query` of a facet's count."""
        return parsing.narrow(self.query, condition)

    def _filters(self) -> list[tuple[str, str]]:
        """Each filter that all matches meet, as it was typed, and the query without it."""
        from catalog.search.query.rewriting import removable_filters

        return removable_filters(self.query, self._parsed.typed)

    def _with_filters(self) -> str | None:
        """The query with the venues and years among its words as filters, if that has matches."""
        with self._db.snapshot() as sql:
            return with_filters(sql, self.query, self._parsed.typed)

    def highlight(self, text: str, field: str = "title") -> Pieces:
        """A "title", "abstract" or "author" list, with the query's words marked."""
        return snippets.highlight(text, self._wanted(field))

    def snippet(self, paper: Paper, length: int = 220) -> Snippet:
        """The passage that best shows why a paper matches, else its summary or its gist."""
        if page := self._page_of(paper):
            return Snippet(snippets.passage(page[1], self._wanted("text"), length), "text", page[0])
        if wanted := self._wanted("note"):
            for note in paper.notes:
                if _is_marked(pieces := snippets.passage(note, wanted, length)):
                    return Snippet(pieces, "note")
        wanted = self._wanted("abstract")
        for field in _BODY_FIELDS:
            if _is_marked(pieces := snippets.passage(getattr(paper, field) or "", wanted, length)):
                return Snippet(pieces, field)
        if text := paper.summary or paper.gist or paper.abstract:
            opening = snippets.passage(text, [], length)
            return Snippet(opening, "summary" if paper.summary else "abstract")
        return Snippet([])

    def _page_of(self, paper: Paper) -> tuple[int, str] | None:
        if not self._pages or not paper.key:
            return self._best_pages.get(paper.key)
        with self._db.snapshot() as sql:
            return pdf_pages.best_page(sql, self._pages, resolve_key(sql, paper.key))

    def _wanted(self, field: str) -> list[tree.Text]:
        fields: list[str | None] = [field] if field in ("note", "text") else [field, None]
        fields += ["subject"] * (field in SUBJECT_FIELDS)
        return [text for text in self._phrases if text.field in fields]

    @cached_property
    def _phrases(self) -> list[tree.Text]:
        about = snippets.content_words(parsing.storable(self._wants.about or ""))
        return tree.wanted_texts(self._parsed.expanded) + about


def _is_marked(pieces: Pieces) -> bool:
    return any(marked for _, marked in pieces)
