"""Divides papers into clusters, by k-means on their coordinates in the graph of neighbours."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from catalog.ranking.encoder import unit
from catalog.ranking.term_vectors import Floats, Integers
from catalog.ranking.themes.features import Features
from catalog.ranking.themes.graph import coordinates, neighbour_graph

# Unless told, clustering starts from this factor times this power of the number of papers: 9
# themes for 60 papers, and 12 for 160.
_COUNT_FACTOR, _COUNT_POWER = 2.8, 0.29
# Two clusters are one subject where the links between them are this dense, as a share of the links
# within them. Halves of one subject have 0.45 to 1, and neighbouring subjects 0.1 to 0.3.
_SAME_SUBJECT = 0.42
# A cluster is too small for a theme with one paper, and below this power of the number of papers: 4
# of 60, and 9 of 700. Fewer are mostly left over from other themes, and have no name in common.
_SMALLEST_POWER = 0.33
# From 1 to 3 does about as well.
_DIMENSIONS_PER_CLUSTER = 2
# Runs of k-means whose agreement decides, and runs on that agreement. More only cost time.
_RUNS, _CONSENSUS_RUNS = 12, 3
_MAX_ITERATIONS = 20
# Each first centre is the best of this many drawn, as in greedy k-means++.
_SEED_DRAWS = 3


def cluster(features: Features, count: int | None, most: int) -> Integers:
    """Return each paper's cluster, from 0 up: one of `count`, or else of up to `most`.

    A `count` is at most the number of papers.
    """
    size = len(features.placeable)
    wanted = count or min(round(_COUNT_FACTOR * size**_COUNT_POWER), size // 2, most)
    if wanted <= 1:
        return np.zeros(size, np.intp)
    graph = neighbour_graph(features)
    labels = _consensus(coordinates(graph, _DIMENSIONS_PER_CLUSTER * wanted), wanted)
    return labels if count else _merge_indistinct(graph, labels)


def membership(labels: Integers) -> Any:
    """Return a sparse matrix with a row for each cluster, and a 1 for each of its papers."""
    return csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def _consensus(points: Floats, count: int) -> Integers:
    """Cluster many times, and then cluster the papers by where those runs put them."""
    random = np.random.default_rng(0)
    runs = [_k_means(points, count, random)[1] for _ in range(_RUNS)]
    votes = np.hstack([membership(labels).T.toarray() for labels in runs])
    votes = unit(votes / np.sqrt(votes.sum(axis=0)))
    tries = (_k_means(votes, count, random) for _ in range(_CONSENSUS_RUNS))
    return max(tries, key=lambda found: found[0])[1]


def _k_means(points: Floats, count: int, random: np.random.Generator) -> tuple[float, Integers]:
    """Return the sum of cosines to the centres, and the labels. No cluster is empty."""
    centres = _seeds(points, count, random)
    labels = np.full(len(points), -1)
    for _ in range(_MAX_ITERATIONS):
        cosines = points @ centres.T
        previous, labels = labels, cosines.argmax(axis=1)
        fits = cosines[np.arange(len(points)), labels]
        for empty in np.flatnonzero(np.bincount(labels, minlength=count) == 0):
            spare = np.bincount(labels)[labels] > 1
            labels[np.where(spare, fits, np.inf).argmin()] = empty
        if (labels == previous).all():
            break
        centres = unit(membership(labels) @ points)
    return float(fits.sum()), labels


def _seeds(points: Floats, count: int, random: np.random.Generator) -> Floats:
    chosen = [int(random.integers(len(points)))]
    distances = 1 - points @ points[chosen[0]]
    while len(chosen) < count:
        odds = np.maximum(distances, 1e-9).astype(np.float64)
        drawn = random.choice(len(points), _SEED_DRAWS, p=odds / odds.sum())
        after = np.minimum(distances, 1 - points[drawn] @ points.T)
        best = after.sum(axis=1).argmin()
        chosen.append(int(drawn[best]))
        distances = after[best]
    return points[chosen]


def _merge_indistinct(graph: Any, labels: Integers) -> Integers:
    """Merge clusters that are one subject, and each that is too small into its closest."""
    smallest = max(2, len(labels) ** _SMALLEST_POWER)
    while labels.any():
        members, sizes = membership(labels), np.bincount(labels)
        pairs = np.outer(sizes, sizes) - np.diag(sizes)
        density = (members @ graph @ members.T).toarray() / np.maximum(pairs, 1)
        within = np.sqrt(np.maximum(density.diagonal(), 1e-9))
        closeness = density / np.outer(within, within)
        np.fill_diagonal(closeness, -1)
        if sizes.min() < smallest:
            merged = sizes.argmin()
        elif closeness.max() >= _SAME_SUBJECT:
            merged = closeness.max(axis=1).argmax()
        else:
            break
        labels = np.where(labels == merged, closeness[merged].argmax(), labels)
        labels -= labels > merged
    return labels
