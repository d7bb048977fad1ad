"""Papers as unit vectors of weighted terms, whole or a range of terms at a time."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from catalog.ranking.postings import Postings
from catalog.ranking.similarity import EXAMPLE, MAX_COUNT, STOP_TERMS, BagOfWords, Statistics

Integers = NDArray[np.intp]
Floats = NDArray[np.float32]

# The power of a term's IDF in each of the two vectors.
_IDF_POWER = 0.75
#: A part has about this many entries. Working on one takes some 50 bytes for each.
ENTRIES_A_PART = 2_000_000


@dataclass(frozen=True)
class Vectors:
    """A sparse matrix of unit rows, one for each paper, stored by term."""

    size: int
    terms: Sequence[str]
    #: Where each term's entries start in `rows` and `values`, and where the last ends.
    starts: Integers
    rows: NDArray[np.int32]
    values: Floats

    def dense(self) -> tuple[Floats, Integers]:
        """Return a dense matrix of the columns that several rows have, and their indexes."""
        sizes = np.diff(self.starts)
        shared = np.flatnonzero(sizes > 1)
        kept = np.repeat(sizes > 1, sizes)
        matrix = np.zeros((self.size, len(shared)), np.float32)
        matrix[self.rows[kept], np.repeat(np.arange(len(shared)), sizes[shared])] = self.values[
            kept
        ]
        return matrix, shared

    def sparse(self) -> Any:
        from scipy.sparse import csc_array

        parts = self.values, self.rows, self.starts.astype(self.rows.dtype)
        return csc_array(parts, shape=(self.size, len(self.terms))).tocsr()


class Parts(NamedTuple):
    """Vectors that are never all in memory by term."""

    terms: Sequence[str]
    #: How many terms each row has.
    sizes: Integers
    #: The vectors for consecutive ranges of the terms. There is at least one, and only one pass.
    ranges: Iterable[Vectors]

    @classmethod
    def of(cls, whole: Vectors) -> "Parts":
        return cls(whole.terms, np.bincount(whole.rows, minlength=whole.size), [whole])


def weigh_in_parts(
    read: Callable[[], Iterable[tuple[str, Postings]]], lengths: NDArray[np.int32], ties: Integers
) -> tuple[Parts, Integers]:
    """Build unit vectors in two passes over each term's postings. Also return their rows' order.

    That order depends only on the texts, and among equal texts on `ties`.
    """
    size = len(lengths)
    terms: list[str] = []
    squares, marks = np.zeros((2, size), np.float32)
    sizes = np.zeros(size, np.intp)
    for part in (_weighted(by_term, lengths) for by_term in _in_ranges(read())):
        roots = np.sqrt(np.arange(1, len(part.terms) + 1, dtype=np.float32) + len(terms))
        squares += _sums(part.rows, part.values * part.values, size)
        marks += _sums(part.rows, part.values * np.repeat(roots, np.diff(part.starts)), size)
        sizes += np.bincount(part.rows, minlength=size)
        terms += part.terms
    order = np.lexsort((ties, marks))
    places = np.argsort(order).astype(np.int32)
    parts = (_unit(_weighted(by_term, lengths), squares) for by_term in _in_ranges(read()))
    return Parts(terms, sizes[order], (replace(p, rows=places[p.rows]) for p in parts)), order


def weigh_bags(bags: Iterable[BagOfWords], catalog: Statistics | None = None) -> Vectors:
    """Build unit vectors from texts, by a catalog's statistics or else by their own."""
    postings: dict[str, array[int]] = defaultdict(lambda: array("I"))
    lengths = []
    for row, bag in enumerate(bags):
        lengths.append(bag.length)
        for term, count in bag.counts.items():
            postings[term].append(row << 8 | (count if count < MAX_COUNT else MAX_COUNT))
    terms = sorted(postings.keys() - STOP_TERMS)
    by_term = {term: np.array(postings[term], np.uint32) for term in terms}
    vectors = _weighted(by_term, np.array(lengths, np.int32), catalog)
    return _unit(vectors, _sums(vectors.rows, vectors.values * vectors.values, vectors.size))


def _in_ranges(by_term: Iterable[tuple[str, Postings]]) -> Iterator[dict[str, Postings]]:
    part: dict[str, Postings] = {}
    size = 0
    for term, entries in by_term:
        if size >= ENTRIES_A_PART:
            yield part
            part, size = {}, 0
        part[term] = entries
        size += len(entries)
    yield part


def _weighted(
    by_term: Mapping[str, Postings], lengths: NDArray[np.int32], catalog: Statistics | None = None
) -> Vectors:
    """Weigh each term's postings. Without a `catalog`, IDF and mean length are these papers'."""
    terms, postings = list(by_term), by_term.values()
    catalog = catalog or Statistics.of(lengths, lambda some: {t: len(by_term[t]) for t in some})
    frequencies = catalog.frequencies(terms)
    idf = np.array([catalog.idf(t, frequencies.get(t, 1)) for t in terms], np.float32)
    sizes = np.array([len(entries) for entries in postings], np.intp)
    entries = np.concatenate([np.empty(0, np.uint32), *postings])
    rows, values = (entries >> 8).view(np.int32), entries.astype(np.uint8).astype(np.float32)
    values /= values + (EXAMPLE.saturation * catalog.length_norms(lengths))[rows]
    values *= np.repeat(idf**_IDF_POWER, sizes)
    return Vectors(len(lengths), terms, np.concatenate(([0], sizes.cumsum())), rows, values)


def _unit(vectors: Vectors, squares: Floats) -> Vectors:
    norms: Floats = np.maximum(np.sqrt(squares), 1e-9)
    return replace(vectors, values=vectors.values / norms[vectors.rows])


def _sums(rows: NDArray[np.int32], values: Floats, size: int) -> Floats:
    """Sum the values by row. `np.bincount` would first copy both arrays at twice the size."""
    sums = np.zeros(size, np.float32)
    np.add.at(sums, rows, values)
    return sums
