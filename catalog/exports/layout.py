"""Working out, before a format writes, the order of its papers and what it shows beside each."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from catalog.db.database import Database
from catalog.exports import own_tags, sections, stored
from catalog.exports.options import ExportRequest, Section
from catalog.exports.overview import Overview, summarize
from catalog.exports.tables import columns, lookups
from catalog.model import Cell, Paper
from catalog.papers.lookup import all_paper_ids, load_papers, stream_papers
from catalog.search import selecting

if TYPE_CHECKING:
    from catalog.ranking.earlier import EarlierPapers

_PAPERS_AT_ONCE = 200
_EARLIER_SHOWN = 2


class Layout:
    """The sections and columns of one export, from the snapshot that `sql` has open."""

    def __init__(
        self, db: Database, sql: sqlite3.Connection, request: ExportRequest, ids: list[int]
    ) -> None:
        self._db, self._sql, self._request, self._chosen = db, sql, request, ids
        #: The id of the paper that is being written now, and the cells of its batch.
        self._current = 0
        self._cells: dict[int, dict[str, Cell]] = {}
        self._own = lookups.own_columns(sql) if request.columns is not None else []
        self.columns = (
            None if request.columns is None else columns.chosen(request.columns, self._own)
        )
        groups = self._groups()
        self.sections = [Section(name, len(members)) for name, members in groups]
        #: The papers in the order of their sections. One with two tags comes twice.
        self.ids = list(chain.from_iterable(each for _, each in groups)) if groups else ids

    def papers(self) -> Iterator[Paper]:
        """Yield the papers in order. `cells` and `earlier` answer for the last one yielded."""
        for start in range(0, len(self.ids), _PAPERS_AT_ONCE):
            batch = self.ids[start : start + _PAPERS_AT_ONCE]
            self._cells = lookups.cells(self._sql, batch, self.columns or (), self._own)
            for paper_id, paper in zip(batch, load_papers(self._sql, batch), strict=True):
                self._current = paper_id
                yield paper

    def cells(self) -> dict[str, Cell]:
        """Return its cells in those of the columns that are no part of a `Paper`."""
        found = self._cells[self._current]
        if "theme" in (self.columns or ()) and "theme" not in found:
            found["theme"] = self._theme_names.get(self._current)
        return found

    def earlier(self) -> list[Paper]:
        return load_papers(self._sql, self._earlier.closest(self._current, _EARLIER_SHOWN))

    def overview(self) -> Overview:
        return summarize(self._sql, self._chosen)

    def _groups(self) -> list[tuple[str, list[int]]]:
        group_by, ids = self._request.group_by, self._chosen
        if group_by is None:
            return []
        if group_by != "theme":
            found = sections.divide(self._shown(ids), group_by, stored.areas(self._sql))
            return [(name, [ids[number] for number in members]) for name, members in found]
        if self._request.sort is None:
            return self._themes
        places = {paper: place for place, paper in enumerate(ids)}
        return [(name, sorted(members, key=places.__getitem__)) for name, members in self._themes]

    def _shown(self, ids: list[int]) -> Iterator[Paper]:
        """Yield the papers with the tags that may become headings."""
        for paper in stream_papers(self._sql, ids):
            if not self._request.tags:
                own_tags.strip_paper(paper)
            yield paper

    @cached_property
    def _themes(self) -> list[tuple[str, list[int]]]:
        from catalog.ranking.themes.grouping import group_papers

        return list(group_papers(self._sql, self._themed(), self._request.theme_count))

    def _themed(self) -> Iterable[int]:
        """Return the papers to find themes among. A column agrees with `themes QUERY`."""
        request = self._request
        if request.group_by == "theme" or request.about is not None or request.cited_in:
            return self._chosen
        matches: Sequence[int] | None = selecting.matching_ids(self._sql, request.query)
        return all_paper_ids(self._sql) if matches is None else matches

    @cached_property
    def _theme_names(self) -> dict[int, str]:
        return {paper: name for name, members in self._themes for paper in members}

    @cached_property
    def _earlier(self) -> "EarlierPapers":
        from catalog.ranking.earlier import EarlierPapers

        return EarlierPapers(self._db, self._sql)
