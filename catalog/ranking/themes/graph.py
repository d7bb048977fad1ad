"""Links each paper to those most like it, and gives it coordinates from these links."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from catalog.ranking.encoder import unit
from catalog.ranking.term_vectors import Floats
from catalog.ranking.themes.features import Features

# The numbers here were chosen by agreement with the programmes that benchmarks/themes.py tunes on.
# A paper has this many neighbours for each square root of the number of papers. From 1 to 2.5 does
# about as well, and a fixed dozen splits a large field into its small topics.
_NEIGHBOURS_PER_ROOT = 1.75
# No link weighs more than a paper's third best, or copies of one paper would make a theme.
_CAPPED_LINKS = 3
# The weights of a paper's links by embedding and by word vectors, where those by words weigh 1.
# Each is lowered where only some papers have one, or those would draw together for that reason.
_EMBEDDING_WEIGHT, _WORD_VECTOR_WEIGHT = 1.5, 0.5
# Coordinates are those of a random walk of this many steps. More steps favour broad themes.
_WALK_STEPS = 3
_POWER_ITERATIONS = 16
# Rows that are compared with all others at a time, at 4 bytes for each term and each paper.
_BLOCK = 128


def neighbour_graph(features: Features) -> Any:
    """Return the sparse, symmetric weights of the links between papers.

    Each kind of vector chooses its own neighbours, so that no cosine of one kind is ever
    compared with one of another, and a paper with no embedding just has fewer links.
    """
    words = features.words
    blocks = [slice(start, start + _BLOCK) for start in range(0, words.shape[0], _BLOCK)]
    links = _links((words @ words[block].T.toarray("C")).T for block in blocks)
    dense = (features.embeddings, _EMBEDDING_WEIGHT), (features.word_vectors, _WORD_VECTOR_WEIGHT)
    for rows, weight in dense:
        if share := float(rows.any(axis=1).mean()):
            links += weight * share * _links(rows[block] @ rows.T for block in blocks)
    return links + links.T


def coordinates(graph: Any, dimensions: int) -> Floats:
    """Return a unit row for each paper: its diffusion coordinates, from the top eigenvectors."""
    roots = np.sqrt(np.maximum(graph.sum(axis=1), 1e-9)).astype(np.float32)[:, None]
    # The first eigenvector only tells how many links a paper has.
    trivial = roots / np.linalg.norm(roots)

    def walk(basis: Floats) -> Floats:
        return np.asarray(graph @ (basis / roots) / roots - trivial @ (trivial.T @ basis))

    shape = len(roots), min(dimensions, len(roots))
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(_POWER_ITERATIONS):
        # Staying put now and then keeps negative eigenvalues from crowding out positive ones.
        moved = np.asarray(walk(basis) + basis / 4, np.float32)
        basis = np.linalg.qr(np.asarray(walk(moved) + moved / 4, np.float32)).Q
    values, rotation = np.linalg.eigh(basis.T @ walk(basis))
    return unit(basis @ rotation * np.maximum(values, 0.01) ** _WALK_STEPS)


def _links(blocks: Iterable[Floats]) -> Any:
    """Return each row's weights for its nearest others, which add up to 1, from their cosines."""
    others, weights, done = [], [], 0
    for block in blocks:
        cosines = np.ascontiguousarray(block)
        rows, size = np.arange(len(cosines)), cosines.shape[1]
        cosines[rows, done + rows] = 0
        done += len(rows)
        count = min(round(_NEIGHBOURS_PER_ROOT * size**0.5), size)
        nearest = np.argpartition(-cosines, count - 1)[:, :count]
        best = np.maximum(np.take_along_axis(cosines, nearest, 1), 0)
        cap = np.sort(best)[:, -min(_CAPPED_LINKS, count), None]
        best = np.where(cap > 0, np.minimum(best, cap), best) ** 2
        others.append(nearest)
        weights.append(best / np.maximum(best.sum(axis=1, keepdims=True), 1e-12))
    starts = np.arange(done + 1) * count
    parts = np.concatenate(weights).ravel(), np.concatenate(others).ravel(), starts
    return csr_array(parts, shape=(done, done))
