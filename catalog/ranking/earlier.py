"""Finds the papers of earlier years that are closest to a paper, by their words."""

import sqlite3

import numpy as np

from catalog.db.database import Database
from catalog.ranking.nearest import nearest
from catalog.ranking.similarity import is_informative, query_from_papers
from catalog.ranking.term_vectors import weigh_bags
from catalog.ranking.word_index import best_rows, word_index

_CANDIDATES = 12
#: Of 50 pairs from the corpus, those below this cosine mostly shared no more than a field.
_MIN_COSINE = 0.25
#: Of the terms that add most to the cosine, two must say something, or one word is all they share.
_TERMS_READ, _MIN_TERMS = 4, 2


class EarlierPapers:
    """Answers for one snapshot of the catalog."""

    def __init__(self, db: Database, sql: sqlite3.Connection) -> None:
        self._index = word_index(db, sql)
        years = dict(sql.execute("SELECT id, year FROM papers WHERE typeof(year) = 'integer'"))
        self._years = np.array([years.get(paper, np.nan) for paper in self._index.ids.tolist()])

    def closest(self, paper: int, count: int) -> list[int]:
        """Return up to `count` ids, the closest first. A paper without a year has none."""
        index = self._index
        own = np.flatnonzero((index.ids == paper) & index.alive)[:1]
        if not len(own) or not (is_earlier := self._years < self._years[own]).any():
            return []
        query = query_from_papers(index.bags(own), [], index.statistics)
        scores = index.scores(query, thorough=False) * is_earlier
        rows = np.concatenate((own, best_rows(scores, _CANDIDATES)))
        vectors = weigh_bags(index.bags(rows), index.statistics)
        (found,) = nearest(vectors, np.array([0]), _CANDIDATES, _TERMS_READ)
        return [
            int(index.ids[rows[other]])
            for other, cosine, shared in zip(
                found.others[0], found.scores[0], found.shared[0], strict=True
            )
            if cosine >= _MIN_COSINE
            and sum(is_informative(vectors.terms[n]) for n in shared if n >= 0) >= _MIN_TERMS
        ][:count]
