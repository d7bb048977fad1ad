"""Lays papers out on a plane, by attraction within themes and between neighbours, and repulsion."""

import numpy as np
from numpy.typing import NDArray

from catalog.ranking.nearest import nearest
from catalog.ranking.term_vectors import Integers, Vectors

#: x is the real part and y the imaginary one, which halves the number of passes over the arrays.
_Points = NDArray[np.complex64]

# Fewer neighbours break a field into fragments, and more blur its parts together.
_NEIGHBOURS = 10
# Each step pushes a paper away from this many others, drawn at random.
_NEGATIVE_SAMPLES = 8
# A push fades only as 1/distance, which is what opens gaps between clusters.
_REPULSION = 0.125
# At 10,000 papers a step takes about 6 ms, and the picture has settled well before the last.
_STEPS = 300
# In these first steps distant neighbours attract strongly, so that clusters form early.
_EARLY_STEPS = 120
# In these last ones attraction is weaker, so that the papers of a cluster can be told apart.
_LATE_STEPS, _LATE_ATTRACTION = 70, 0.3
# Added to the number of neighbours that two papers share, so that no edge has a weight of 0.
_SMOOTHING = 0.5
_LEARNING_RATE, _MAX_MOVE = 0.7, 1.5
# Pulls towards the middle, so that a paper with no neighbours does not drift off the page.
_GRAVITY = 0.008
# Pulls towards the middle of a paper's theme. Less leaves a theme in islands, and more makes each a
# round blob that shows nothing of what is inside.
_COHESION = 0.09
# Each step also pushes a paper away from this many of its own theme, so that a theme fills a region
# and does not hide under its label.
_OWN_SAMPLES, _OWN_REPULSION = 2, 0.35
# Two themes are moved apart while they overlap, as discs of this many times their papers' mean
# distance from the middle. Evenly filled discs touch at 1.5.
_THEME_RADIUS = 1.75
# What is left of the pull between neighbours in different themes, which sets related themes side
# by side.
_ACROSS_THEMES = 0.15
# Keeps the push between two papers in one spot finite.
_SOFTENING = 0.1
_START_SPREAD = 3.0
# A paper starts this far on the way to the middle of its theme, so that no other theme cuts it off.
_START_IN_THEME = 0.8
_POWER_ITERATIONS = 12


def lay_out(vectors: Vectors, themes: Integers) -> NDArray[np.float64]:
    """Return an (x, y) from 0 to 1 for each row, given the number of its theme.

    The same vectors and themes give the same picture.
    """
    if vectors.size < 2:
        return np.full((vectors.size, 2), 0.5)
    random = np.random.default_rng(0)
    points = _principal_plane(vectors, random)
    points += _START_IN_THEME * (_middles(points, themes)[themes] - points)
    rows, others, weights = _edges(vectors)
    weights[themes[rows] != themes[others]] *= _ACROSS_THEMES
    by_theme = np.argsort(themes, kind="stable")
    firsts, sizes = themes[by_theme].searchsorted(themes), np.bincount(themes)[themes]
    for step in range(_STEPS):
        moves = _attraction(points, rows, others, weights, early=step < _EARLY_STEPS)
        if step >= _STEPS - _LATE_STEPS:
            moves *= _LATE_ATTRACTION
        moves += _theme_moves(points, themes)
        anyone = random.integers(len(points), size=(_NEGATIVE_SAMPLES, len(points)))
        own = by_theme[firsts + (random.random((_OWN_SAMPLES, len(points))) * sizes).astype(int)]
        moves += _REPULSION * _pushes(points, anyone) + _OWN_REPULSION * _pushes(points, own)
        moves -= _GRAVITY * points
        moves /= np.maximum(np.abs(moves) / _MAX_MOVE, 1)
        points += _LEARNING_RATE * (1 - step / _STEPS) * moves
    return _scale_to_square(points)


def _principal_plane(vectors: Vectors, random: np.random.Generator) -> _Points:
    """Return the first two principal components, a start that keeps related clusters close."""
    matrix = vectors.sparse()
    plane = random.standard_normal((vectors.size, 2)).astype(np.float32)
    for _ in range(_POWER_ITERATIONS):
        plane = matrix @ (matrix.T @ (plane - plane.mean(axis=0)))
        plane = np.linalg.qr(plane - plane.mean(axis=0)).Q
    plane = plane * _START_SPREAD * np.sqrt(vectors.size) + random.normal(0, 0.01, plane.shape)
    return np.asarray(plane[:, 0] + 1j * plane[:, 1], np.complex64)


def _middles(points: _Points, themes: Integers) -> _Points:
    """Return the mean place of each theme."""
    sums = np.bincount(themes, points.real) + 1j * np.bincount(themes, points.imag)
    return np.asarray(sums / np.bincount(themes), np.complex64)


def _theme_moves(points: _Points, themes: Integers) -> _Points:
    """Return the moves that hold each theme together, and clear of the others."""
    middles = _middles(points, themes)
    inwards = middles[themes] - points
    radii = _THEME_RADIUS * np.bincount(themes, np.abs(inwards)) / np.bincount(themes)
    gaps = middles[:, None] - middles
    overlaps = np.maximum(radii[:, None] + radii - np.abs(gaps), 0)
    apart = (gaps / np.maximum(np.abs(gaps), 1e-9) * overlaps / 2).sum(axis=1)
    return np.asarray(_COHESION * inwards + apart[themes], np.complex64)


def _edges(vectors: Vectors) -> tuple[Integers, Integers, NDArray[np.float32]]:
    """Return the two ends and the weight of an edge from each paper to each of its neighbours."""
    count = min(_NEIGHBOURS, max(2, vectors.size // 8))
    parts = list(nearest(vectors, np.arange(vectors.size), count))
    others = np.concatenate([part.others for part in parts])
    scores = np.concatenate([part.scores for part in parts])
    # Two papers with no neighbour in common are often a chance match, and blur two clusters.
    theirs = others[others]
    common = (theirs[..., None] == others[:, None, None, :]).sum(axis=(2, 3))
    common += (theirs == np.arange(vectors.size)[:, None, None]).sum(axis=2)
    weights = (scores * (common + _SMOOTHING).astype(np.float32)) ** 2
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    return np.repeat(np.arange(vectors.size), others.shape[1]), others.ravel(), weights.ravel()


def _attraction(
    points: _Points,
    rows: Integers,
    others: Integers,
    weights: NDArray[np.float32],
    *,
    early: bool,
) -> _Points:
    gaps = points[others] - points[rows]
    fading = 1 + gaps.real**2 + gaps.imag**2
    pulls = gaps * (weights / (np.sqrt(np.sqrt(fading)) if early else fading))
    moves = np.zeros_like(points)
    np.add.at(moves, rows, pulls)
    np.subtract.at(moves, others, pulls)
    return moves


def _pushes(points: _Points, others: Integers) -> _Points:
    """Return the sum of the pushes on each paper from those in its column of `others`."""
    gaps = points - points[others]
    squares = gaps.real**2 + gaps.imag**2
    pushes = gaps * (1 / (_SOFTENING + squares))
    return np.asarray(pushes.sum(axis=0), np.complex64)


def _scale_to_square(points: _Points) -> NDArray[np.float64]:
    """Centre the points in the unit square, with both axes at one scale."""
    plane = np.column_stack((points.real, points.imag)).astype(np.float64)
    low, high = plane.min(axis=0), plane.max(axis=0)
    fitted = (plane - (low + high) / 2) / max((high - low).max(), 1e-9) + 0.5
    return np.asarray(fitted.clip(0, 1))
