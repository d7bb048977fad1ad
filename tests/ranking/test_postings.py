import sqlite3
from contextlib import closing

import pytest

from catalog.ranking import postings
from catalog.text.terms import terms
from tests.subjects import ingest


@pytest.fixture
def sql(catalog):
    catalog.db_upgrade()
    with closing(sqlite3.connect(catalog.path)) as connection:
        yield connection


def test_lengths_are_kept_and_an_upgrade_counts_them(catalog, sql):
    sizes = [0, 127, 20_000]
    rows = [{"title": f"t{size}", "abstract": "ab " * size, "authors": ["Al Ab"]} for size in sizes]
    ingest(catalog, rows, quick=True)
    for _ in range(2):
        assert postings.indexed_rows(sql).lengths.tolist() == [size + 1 for size in sizes]
        whole = postings.indexed_rows(sql, with_names=True)
        assert whole.lengths.tolist() == [size + 3 for size in sizes]
        catalog.db_downgrade("0008")
        catalog.db_upgrade()


def test_terms_next_to_those_left_out_are_all_read(catalog, sql):
    title = "a a1 ab an ana and andy anc 海 z"
    ingest(catalog, [{"title": title, "abstract": "Ab ab.", "authors": ["Al Ab"]}], quick=True)
    (batch,) = postings.all_instances(sql, {"a", "an", "and"})
    found = postings.to_postings(batch, postings.indexed_rows(sql).ids, 3)
    expected = dict.fromkeys(set(terms(title)) - {"a", "an", "and"}, 3) | {"ab": 5}
    assert [(term, *entries) for term, entries in found] == sorted(expected.items())
