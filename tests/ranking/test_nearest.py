import numpy as np
import pytest

from catalog.ranking import nearest
from catalog.ranking.similarity import BagOfWords
from catalog.ranking.term_vectors import weigh_bags
from tests.subjects import papers


@pytest.mark.parametrize("exact_up_to", [0, 1500])
def test_neighbours_are_those_that_comparing_every_pair_gives(monkeypatch, exact_up_to):
    monkeypatch.setattr(nearest, "EXACT_UP_TO", exact_up_to)
    monkeypatch.setattr(nearest, "BATCH_SIZE", 32)
    vectors = weigh_bags(BagOfWords(row["title"], row["abstract"]) for row in papers(30))
    matrix = vectors.sparse().toarray()
    cosines = matrix @ matrix.T
    assert np.diag(cosines) == pytest.approx(1, abs=1e-5)
    np.fill_diagonal(cosines, 0)

    parts = list(nearest.nearest(vectors, np.arange(120), 5, explain=1))
    rows, others, scores, shared, most = map(np.concatenate, zip(*parts, strict=True))
    assert rows.tolist() == list(range(120))
    assert scores == pytest.approx(-np.sort(-cosines)[:, :5], abs=1e-5)
    assert scores == pytest.approx(np.take_along_axis(cosines, others, 1), abs=1e-5)
    products = matrix[:, None] * matrix[others]
    assert np.take_along_axis(products, shared, 2)[..., 0] == pytest.approx(products.max(axis=2))
    assert most == pytest.approx(products.max(axis=2))
