"""Places papers by bundled word vectors, which tell what terms go together in computer science.

A small selection cannot show by itself that circuits and probing are one subject.
`benchmarks/fitting/word_vectors.py` fits the vectors to Paper Copilot's conference lists.
"""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array

from catalog.ranking.encoder import unit
from catalog.ranking.term_vectors import Floats, Vectors

PATH = Path(__file__).with_name("word_vectors.npz")

# The vectors are used where their terms have this share of the papers' squared weights. Conferences
# on computing have 0.75 to 0.85, and medical searches, whose words mean other things, about 0.5.
_MIN_KNOWN = 0.72


def mean_word_vectors(papers: Vectors) -> Floats:
    """Return a centred unit row for each paper, with no columns if they are of another field."""
    rows, vectors = _load()
    own = np.array([rows.get(term, -1) for term in papers.terms], np.intp)
    matrix = csc_array((papers.values, papers.rows, papers.starts), (papers.size, len(own)))
    known = matrix[:, np.flatnonzero(own >= 0)]
    if float((known.data**2).sum()) < _MIN_KNOWN * papers.size:
        return np.zeros((papers.size, 0), np.float32)
    means = unit(known @ vectors[own[own >= 0]])
    return unit((means - means.mean(axis=0)) * means.any(axis=1, keepdims=True))


@cache
def _load() -> tuple[dict[str, int], Floats]:
    """Return the row of each term, and the vectors."""
    with np.load(PATH) as stored:
        rows = {term: row for row, term in enumerate(stored["terms"].tolist())}
        return rows, stored["vectors"].astype(np.float32)
