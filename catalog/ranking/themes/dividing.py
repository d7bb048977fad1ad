"""Divides any number of papers into themes, by clustering a sample and assigning the rest."""

import sqlite3
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from catalog.db.sql import IN_LIST, id_list
from catalog.ranking import texts
from catalog.ranking.encoder import unit
from catalog.ranking.term_vectors import Floats, Integers
from catalog.ranking.themes.clustering import cluster, membership
from catalog.ranking.themes.features import Features, FeatureSpace

# Unless told, there are no more groups than this, which is what a reader or a legend takes in.
_MOST_THEMES = 12
# Clustering takes time with the square of this number. It leaves 200 papers for each theme.
_SAMPLE_SIZE = 2400
# Papers outside the sample that are held at a time.
_BATCH_SIZE = 4000
# More themes than this are made in two rounds, since k-means takes time with their square.
_MOST_AT_ONCE = 100
# The weight of the cosine with a theme's mean embedding, where that with its mean words weighs 1.
# It is about twice as large to begin with.
_EMBEDDING_WEIGHT = 0.5
_UNPLACED = -1


class Division(NamedTuple):
    #: The ids of each theme's papers, the most typical first.
    themes: list[list[int]]
    #: The papers that have nothing to go by.
    unplaced: list[int]


def divide(sql: sqlite3.Connection, ids: Iterable[int], count: int | None) -> Division:
    """Divide papers into `count` groups, of which the unplaced, if there are any, are one."""
    papers = _in_fixed_order(sql, ids)
    if not papers:
        return Division([], [])
    count = count and min(count, len(papers))
    if count and count > _MOST_AT_ONCE:
        return _divide_twice(sql, papers, count)
    space = FeatureSpace(sql, list(texts.of(sql, papers[:_SAMPLE_SIZE])))
    rest = [papers[at : at + _BATCH_SIZE] for at in range(_SAMPLE_SIZE, len(papers), _BATCH_SIZE)]
    labels, fits = _label(sql, space, rest, count)
    order = np.argsort(-fits, kind="stable")
    ordered, labels = np.array(papers)[order], labels[order]
    themes = [ordered[labels == label].tolist() for label in range(labels.max() + 1)]
    division = Division(themes, ordered[labels == _UNPLACED].tolist())
    return _with_count(division, count) if count else division


def _in_fixed_order(sql: sqlite3.Connection, ids: Iterable[int]) -> list[int]:
    """Shuffle papers by their texts, so that neither sample nor themes depend on their ids."""
    query = f"SELECT id FROM papers WHERE id {IN_LIST} ORDER BY key"
    by_key = [paper for (paper,) in sql.execute(query, (id_list(ids),))]
    digests = {
        paper: (not (title or body), zlib.crc32(f"{title}\n{body}".encode()))
        for paper, title, body in texts.of(sql, by_key)
    }
    return sorted(by_key, key=digests.__getitem__)


def _label(
    sql: sqlite3.Connection, space: FeatureSpace, rest: Sequence[list[int]], count: int | None
) -> tuple[Integers, Floats]:
    """Return each paper's theme and how well it fits there, for the sample and then the rest."""
    placeable = space.sample.placeable
    rows = np.flatnonzero(placeable)
    size = len(placeable) + sum(map(len, rest))
    labels, fits = np.full(size, _UNPLACED), np.zeros(size, np.float32)
    if not len(rows):
        return labels, fits
    placed = space.sample.rows(rows)
    # The unplaced are one of the groups that were asked for.
    wanted = count and min(max(count - (not placeable.all()), 1), len(rows))
    labels[rows] = cluster(placed, wanted, _MOST_THEMES - (not placeable.all()))
    centres = _Centres(placed, labels[rows])
    fits[rows] = centres.cosines(placed)[np.arange(len(rows)), labels[rows]]
    done = len(placeable)
    for batch in rest:
        features = space.features(list(texts.of(sql, batch)))
        cosines, here = centres.cosines(features), slice(done, done + len(batch))
        labels[here] = np.where(features.placeable, cosines.argmax(axis=1), _UNPLACED)
        fits[here] = cosines.max(axis=1) * features.placeable
        done += len(batch)
    is_full = labels.max() + 1 == (count or _MOST_THEMES) > 1
    if is_full and (labels == _UNPLACED).any():
        labels = centres.without_smallest(labels)
    return labels, fits


class _Centres:
    """The mean words and the mean embedding of each theme."""

    def __init__(self, features: Features, labels: Integers) -> None:
        members = membership(labels)
        self._words = unit((members @ features.words).toarray())
        self._embeddings = unit(members @ features.embeddings)

    def cosines(self, features: Features) -> Floats:
        """Return how like each theme each paper is."""
        by_embedding = features.embeddings @ self._embeddings.T
        return np.asarray(features.words @ self._words.T + _EMBEDDING_WEIGHT * by_embedding)

    def without_smallest(self, labels: Integers) -> Integers:
        """Merge the smallest theme into its closest, to make room for a group of unplaced."""
        smallest = np.bincount(labels[labels != _UNPLACED]).argmin()
        closeness = self._words @ self._words[smallest]
        closeness[smallest] = -1
        labels = np.where(labels == smallest, closeness.argmax(), labels)
        return np.asarray(labels - (labels > smallest))


def _with_count(division: Division, count: int) -> Division:
    """Make the number of groups exact, where the unplaced are one too many or themes too few."""
    themes, unplaced = division
    if count == 1:
        return Division([themes[0] + unplaced], []) if themes else division
    while len(themes) + bool(unplaced) < count:
        spare = unplaced if len(unplaced) > 1 else max(themes, key=len)
        themes.append([spare.pop(0 if spare is unplaced else -1)])
    return Division(themes, unplaced)


def _divide_twice(sql: sqlite3.Connection, papers: list[int], count: int) -> Division:
    """Divide papers into broad themes, and each of those into its share of `count`."""
    broad, unplaced = divide(sql, papers, 2 * _MOST_THEMES)
    sizes, shares = np.array([len(theme) for theme in broad]), np.ones(len(broad), np.intp)
    for _ in range(min(count - bool(unplaced), sizes.sum()) - len(broad)):
        shares[(sizes / shares).argmax()] += 1
    themes = []
    for theme, share in zip(broad, shares.tolist(), strict=True):
        narrow, left = divide(sql, theme, share)
        themes += [*narrow, left] if left else narrow
    return _with_count(Division(themes, unplaced), count)
