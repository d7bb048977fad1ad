"""Turns papers into the vectors by which themes compare them: of words, and of embeddings."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from catalog.ranking import vectors
from catalog.ranking.encoder import from_bytes, unit
from catalog.ranking.similarity import BagOfWords, Statistics, is_informative
from catalog.ranking.term_vectors import Floats, Vectors, weigh_bags
from catalog.ranking.texts import Text
from catalog.ranking.themes.noise import foreign_terms, without_label
from catalog.ranking.themes.topics import Topics, topics_of
from catalog.ranking.themes.word_vectors import mean_word_vectors

# A paper has nothing to go by where the terms that others have too make less than this much of the
# length of its vector. A bare title with one shared word of six has about 0.25, and an abstract in
# another language than the rest about 0.1.
_MIN_SHARED = 0.15
# It can still be placed if its centred embedding has this cosine with another. Unrelated papers
# have about 0, and a paper's nearest in a conference about 0.5.
_MIN_COSINE = 0.35
# The length of a paper's vector of topics, where that of its words is 1. Topics matter most in a
# small selection, which cannot show by itself that jailbreaks and red teaming belong together.
_TOPIC_WEIGHT = 0.45
# More papers than this show by themselves what words go together, so word vectors only cost time.
_MOST_FOR_WORD_VECTORS = 1500
# A paper outside the sample is assigned by this many characters of its abstract, which saves time.
_OPENING = 800


class Features(NamedTuple):
    """One row for each of some papers, in each matrix."""

    #: A sparse matrix over the terms, and then the topics, that several papers have.
    words: Any
    #: Centred unit rows, or zeros for a paper with no embedding.
    embeddings: Floats
    #: Centred unit rows, with no columns where word vectors are not used.
    word_vectors: Floats
    #: Whether the paper has enough in common with others to be given a theme.
    placeable: NDArray[np.bool_]

    def rows(self, rows: NDArray[np.intp]) -> "Features":
        words, embeddings, word_vectors, placeable = self
        return Features(words[rows], embeddings[rows], word_vectors[rows], placeable[rows])


class FeatureSpace:
    """The terms and mean embedding of a sample of papers, by which any paper gets its features.

    Rarity is judged within the sample: what all of it is about tells nothing apart.
    """

    def __init__(self, sql: sqlite3.Connection, sample: Sequence[Text]) -> None:
        self._sql = sql
        bags = list(map(_bag, sample))
        weighed = weigh_bags(bags)
        frequencies = dict(zip(weighed.terms, np.diff(weighed.starts).tolist(), strict=True))
        lengths = np.array([bag.length for bag in bags], np.int32)
        self._statistics = Statistics.of(lengths, lambda _: frequencies)
        shared = (term for term, papers in frequencies.items() if papers > 1)
        self._columns = {term: n for n, term in enumerate(filter(is_informative, shared))}
        topics = topics_of(sql, sample)
        tagged = Counter(name for each in topics for name in each)
        self._topic_columns = {name: n for n, name in enumerate(sorted(tagged))}
        self._topic_weights = {
            name: self._statistics.idf("", papers) for name, papers in tagged.items() if papers > 1
        }
        stored = _stored_embeddings(sql, sample)
        present = stored.any(axis=1)
        # What the embeddings of one selection have in common would swamp their differences.
        self._mean = stored[present].sum(axis=0) / max(int(present.sum()), 1)
        self._embeddings = self._centred(stored)
        #: The features of the sample itself.
        self.sample = self._features(weighed, topics, self._embeddings, in_sample=True)

    def features(self, papers: Sequence[Text]) -> Features:
        """Return the features of papers that are not in the sample."""
        weighed = weigh_bags((_bag(paper, _OPENING) for paper in papers), self._statistics)
        embeddings = self._centred(_stored_embeddings(self._sql, papers))
        return self._features(weighed, topics_of(self._sql, papers), embeddings, in_sample=False)

    def _centred(self, stored: Floats) -> Floats:
        if stored.shape[1] != len(self._mean):
            return np.zeros((len(stored), len(self._mean)), np.float32)
        return unit((stored - self._mean) * stored.any(axis=1, keepdims=True))

    def _features(
        self, weighed: Vectors, topics: list[Topics], embeddings: Floats, *, in_sample: bool
    ) -> Features:
        own = np.array([self._columns.get(term, -1) for term in weighed.terms], np.intp)
        columns = np.repeat(own, np.diff(weighed.starts))
        kept = columns >= 0
        rows, values = weighed.rows[kept], weighed.values[kept]
        lengths = np.sqrt(np.bincount(rows, values**2, weighed.size)).astype(np.float32)
        shape = weighed.size, len(self._columns)
        words = csr_array((values / lengths[rows], (rows, columns[kept])), shape=shape)
        placeable = lengths >= _MIN_SHARED
        doubtful = np.flatnonzero(~placeable)
        cosines = embeddings[doubtful] @ self._embeddings.T
        if in_sample:
            cosines[np.arange(len(doubtful)), doubtful] = 0
        placeable[doubtful] = cosines.max(axis=1) >= _MIN_COSINE
        words = hstack((words, self._topic_matrix(topics)), "csr")
        is_small = in_sample and weighed.size <= _MOST_FOR_WORD_VECTORS
        means = mean_word_vectors(weighed) if is_small else embeddings[:, :0]
        return Features(words, embeddings, means, placeable)

    def _topic_matrix(self, topics: list[Topics]) -> Any:
        matrix = np.zeros((len(topics), len(self._topic_columns)), np.float32)
        for row, strengths in enumerate(topics):
            for name in strengths.keys() & self._topic_weights.keys():
                matrix[row, self._topic_columns[name]] = strengths[name] * self._topic_weights[name]
        return csr_array(_TOPIC_WEIGHT * unit(matrix))


def _bag(paper: Text, length: int | None = None) -> BagOfWords:
    bag = BagOfWords(without_label(paper[1]), paper[2][:length])
    for term in foreign_terms(bag.counts):
        del bag.counts[term]
    return bag


def _stored_embeddings(sql: sqlite3.Connection, papers: Sequence[Text]) -> Floats:
    """Return a row for each paper, of zeros where it has no embedding."""
    rows = {paper[0]: row for row, paper in enumerate(papers)}
    matrix = np.zeros((len(papers), 0), np.float32)
    for ids, stored in vectors.batches(sql, rows):
        found = from_bytes(stored)
        if not matrix.size:
            matrix = np.zeros((len(papers), found.shape[1]), np.float32)
        matrix[[rows[paper] for paper in ids]] = found
    return matrix
