import pickle
import sys

import pytest

from catalog import CatalogError

KEY = "quillon2021tidal"
#: Each gives a result with rows for the query "pebbles", and one without for "absent".
RESULTS = {
    "search": lambda catalog, query: catalog.search(query),
    "similar": lambda catalog, query: catalog.similar(KEY, where=query),
    "facets": lambda catalog, query: catalog.search(query).facets,
    "stats": lambda catalog, query: catalog.stats(query),
    "themes": lambda catalog, query: catalog.themes(query),
    "tags": lambda catalog, query: catalog.tags(query),
    "map": lambda catalog, query: catalog.map(query),
    "trends": lambda catalog, query: catalog.trends("tides", within=query),
    "table": lambda catalog, query: catalog.table(query, columns="key, Year"),
    "sql": lambda catalog, query: catalog.sql(
        "SELECT key, year FROM papers WHERE instr(lower(title), ?)", [query]
    ),
}


@pytest.mark.parametrize("name", RESULTS)
def test_an_empty_result_has_the_columns_and_types_of_a_full_one(papers, name):
    full, empty = RESULTS[name](papers, "pebbles"), RESULTS[name](papers, "absent")
    assert len(full.to_pandas()) == len(full.to_polars()) > 0 == len(empty.to_pandas())
    assert empty.to_pandas().dtypes.to_dict() == full.to_pandas().dtypes.to_dict()
    assert empty.to_polars().schema == full.to_polars().schema
    assert pickle.loads(pickle.dumps(empty)).to_polars().schema == empty.to_polars().schema


def test_a_missing_year_leaves_the_others_whole_numbers(papers):
    found = papers.search(sort="year")
    pandas, polars = found.to_pandas(), found.to_polars()
    assert str(pandas.year.dtype) == "Int64" and pandas.year.isna().sum() == 1
    assert polars["year"].to_list() == [2021, 2020, 2019, None]
    assert polars["authors"].to_list() == list(pandas.authors) == [each.authors for each in found]
    assert f"{pandas.added[0]:%Y-%m-%d %H:%M:%S %Z}" == f"{found[0].added} UTC"


def test_scores_and_themes_go_with_their_papers(papers):
    similar = papers.similar(KEY)
    assert dict(similar.to_polars()["key", "score"].rows()) == similar.scores
    themes = papers.themes(count=2)
    assert themes.to_polars().rows() == [(t.name, key) for t in themes for key in t.keys]


def test_a_column_of_mixed_types_keeps_its_values(papers):
    rows = papers.sql("SELECT 1 AS a, 1 AS b, x'00' AS c UNION ALL SELECT 'x', 2.5, NULL")
    expected = {"a": [1, "x"], "b": [1.0, 2.5], "c": [b"\0", None]}
    assert rows.to_polars().to_dict(as_series=False) == rows.to_pandas().to_dict("list") == expected


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_missing_library_is_named(papers, monkeypatch, library):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(CatalogError, match=f"pip install {library}"):
        getattr(papers.search(), f"to_{library}")()
