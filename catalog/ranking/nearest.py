"""Finds each paper's nearest neighbours by the cosine of weighted terms, for many at once."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catalog.ranking.term_vectors import Floats, Integers, Parts, Vectors

#: Up to this many papers, one product of dense matrices compares them all, sooner than SciPy is
#: even imported.
EXACT_UP_TO = 1500

# Among more papers, each is compared only with those that share one of its strongest terms, and
# in which that term is strong too. These three numbers trade time against missed neighbours. For
# the same time, few terms with many papers each miss far fewer than the reverse.
_STRONGEST_TERMS, PAPERS_PER_TERM, _CANDIDATES = 7, 600, 60
# Papers at a time: about a tenth of a second, so that Ctrl-C is soon heard.
BATCH_SIZE = 250
# Rows that are made dense at a time, at 4 bytes for each term of the catalog.
_DENSE_ROWS = 25
_MAX_THREADS = 4
# Rows that are copied at a time, at about 1 kB each.
_ROWS_AT_ONCE = 20_000


class Nearest(NamedTuple):
    """For each of `rows`, other rows by falling cosine. A score of 0 stands for no neighbour."""

    rows: Integers
    others: Integers
    scores: Floats
    #: For each pair, the columns that add most to its score. -1 stands for none.
    shared: NDArray[np.int32]
    #: For each pair, what the first of those adds.
    most: Floats


def nearest(
    vectors: Vectors | Parts, rows: Integers, count: int, explain: int = 0
) -> Iterator[Nearest]:
    """Yield, in batches, the `count` nearest to each of `rows` with `explain` shared terms."""
    parts = vectors if isinstance(vectors, Parts) else Parts.of(vectors)
    search = _Exact(*parts.ranges) if len(parts.sizes) <= EXACT_UP_TO else _Pruned(parts)

    def find(start: int) -> Nearest:
        some = rows[start : start + BATCH_SIZE]
        others, scores = search.candidates(some, count)
        scores[others == some[:, None]] = 0
        order = np.lexsort((others, -scores))[:, :count]
        others, scores = np.take_along_axis(others, order, 1), np.take_along_axis(scores, order, 1)
        shared, most = np.empty((others.size, 0), np.intp), np.zeros(others.size, np.float32)
        if explain:
            columns, products = search.products(np.repeat(some, others.shape[1]), others.ravel())
            shared, most = _strongest(columns, products, explain), products.max(axis=1, initial=0)
        terms = shared.reshape(*others.shape, shared.shape[1]).astype(np.int32)
        return Nearest(some, others, scores, terms, most.reshape(others.shape))

    # NumPy and SciPy let go of the interpreter's lock while they work.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        yield from pool.map(find, range(0, len(rows), BATCH_SIZE))
    finally:
        pool.shutdown(cancel_futures=True)


class _Exact:
    """Compares every paper with every other, as dense matrices."""

    def __init__(self, vectors: Vectors) -> None:
        self._matrix, self._columns = vectors.dense()
        self._held, self._values = _padded(*_by_row(self._matrix), 1)

    def candidates(self, rows: Integers, count: int) -> tuple[Integers, Floats]:
        scores = self._matrix[rows] @ self._matrix.T
        others = _largest(scores, count + 1)
        return others, np.take_along_axis(scores, others, 1)

    def products(self, rows: Integers, others: Integers) -> tuple[Integers, Floats]:
        """Return for each pair some columns, and what each adds to its cosine."""
        if not len(self._columns):
            return np.empty((len(rows), 0), np.intp), np.empty((len(rows), 0), np.float32)
        held = self._held[rows]
        return self._columns[held], self._values[rows] * self._matrix[others[:, None], held]


class _Pruned:
    """Compares each paper only with those that share one of its strongest terms."""

    def __init__(self, parts: Parts) -> None:
        from scipy.sparse import csr_array, vstack

        starts = np.concatenate(([0], parts.sizes.cumsum())).astype(np.int32)
        columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
        ends, done, shared, by_term = starts[:-1].copy(), 0, [], []
        for part in parts.ranges:
            own = part.sparse()
            sizes = np.diff(own.indptr)
            places = np.repeat(ends - own.indptr[:-1], sizes) + np.arange(own.nnz, dtype=np.int32)
            columns[places], values[places] = own.indices + done, own.data
            ends += sizes
            done += len(part.terms)
            shared.append(np.diff(part.starts) > 1)
            by_term.append(_kept_per_row(_leads(own, shared[-1]).T.tocsr(), PAPERS_PER_TERM).copy())
        self._matrix = csr_array((values, columns, starts), shape=(len(parts.sizes), done))
        self._by_term = vstack(by_term, "csr")
        is_shared, firsts = np.concatenate(shared), range(0, len(parts.sizes), _ROWS_AT_ONCE)
        blocks = (_leads(self._matrix[at : at + _ROWS_AT_ONCE], is_shared) for at in firsts)
        self._strongest = vstack([_kept_per_row(b, _STRONGEST_TERMS).copy() for b in blocks], "csr")

    def candidates(self, rows: Integers, count: int) -> tuple[Integers, Floats]:
        rough = self._strongest[rows] @ self._by_term
        wanted = max(_CANDIDATES, count + 1)
        others, scores = _padded(*_at_least_largest(rough, wanted), wanted)
        best = _largest(scores, wanted)
        others, found = np.take_along_axis(others, best, 1), np.take_along_axis(scores, best, 1) > 0
        return others.astype(np.intp), self._cosines(rows, others) * found

    def _cosines(self, rows: Integers, others: Integers) -> Floats:
        """Return the cosine of each of `rows` with each of its `others`.

        A few rows are laid end to end as one dense vector, and their others' columns are shifted
        to match. That is faster than multiplying sparse rows.
        """
        from scipy.sparse import csr_array

        width = self._matrix.shape[1]
        dense, cosines = np.zeros(_DENSE_ROWS * width, np.float32), []
        for start in range(0, len(rows), _DENSE_ROWS):
            own = self._matrix[rows[start : start + _DENSE_ROWS]]
            theirs = self._matrix[others[start : start + _DENSE_ROWS].ravel()]
            shifts = np.arange(own.shape[0], dtype=theirs.indices.dtype) * width
            places = own.indices + np.repeat(shifts, np.diff(own.indptr))
            theirs.indices += np.repeat(shifts, np.diff(theirs.indptr[:: others.shape[1]]))
            parts = theirs.data, theirs.indices, theirs.indptr
            dense[places] = own.data
            cosines.append(csr_array(parts, shape=(theirs.shape[0], len(dense))) @ dense)
            dense[places] = 0
        return np.concatenate(cosines).reshape(others.shape)

    def products(self, rows: Integers, others: Integers) -> tuple[Integers, Floats]:
        products = self._matrix[rows].multiply(self._matrix[others])
        return _padded(products.indptr, products.indices, products.data, 1)


def _leads(matrix: Any, is_shared: NDArray[np.bool_]) -> Any:
    """Return a copy without the terms that only one paper has, since they find no neighbour."""
    leads = matrix.copy()
    leads.data *= is_shared[leads.indices]
    return leads


def _by_row(matrix: Floats) -> tuple[Integers, Integers, Floats]:
    rows, columns = np.nonzero(matrix)
    return rows.searchsorted(np.arange(len(matrix) + 1)), columns, matrix[rows, columns]


def _padded(
    starts: Integers, columns: Integers, values: Floats, least: int
) -> tuple[Integers, Floats]:
    """Return a sparse matrix's columns and values as two dense arrays, padded with zeros."""
    sizes = np.diff(starts)
    filled = np.arange(max(int(sizes.max(initial=0)), least)) < sizes[:, None]
    wide_columns, wide = np.zeros(filled.shape, columns.dtype), np.zeros(filled.shape, np.float32)
    wide_columns[filled], wide[filled] = columns, values
    return wide_columns, wide


def _at_least_largest(matrix: Any, count: int) -> tuple[Integers, Integers, Floats]:
    """Return the row starts, columns and values of each row's `count` largest, and any that tie.

    Partitioning values takes a fraction of the time of partitioning their positions.
    """
    starts, values = matrix.indptr, matrix.data
    least = np.zeros(len(starts) - 1, values.dtype)
    for row, (start, end) in enumerate(pairwise(starts.tolist())):
        if end - start > count:
            own = values[start:end].copy()
            own.partition(-count)
            least[row] = own[-count]
    kept = np.flatnonzero(values >= np.repeat(least, np.diff(starts)))
    return kept.searchsorted(starts), matrix.indices[kept], values[kept]


def _largest(values: Floats, count: int) -> Integers:
    """Return the positions of the `count` largest values of each row, in no order."""
    count = min(count, values.shape[1])
    return np.argpartition(-values, count - 1, axis=1)[:, :count]


def _strongest(columns: Integers, products: Floats, count: int) -> Integers:
    best = np.argsort(-products, axis=1, kind="stable")[:, :count]
    found = np.take_along_axis(products, best, 1) > 0
    return np.where(found, np.take_along_axis(columns, best, 1), -1).astype(np.intp)


def _kept_per_row(matrix: Any, count: int) -> Any:
    """Keep only the `count` largest values of each row, in place."""
    starts = matrix.indptr.tolist()
    for row in np.flatnonzero(np.diff(matrix.indptr) > count).tolist():
        values = matrix.data[starts[row] : starts[row + 1]]
        values[values.argpartition(-count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix
