import datetime
import gzip

import duckdb
import pyarrow
import pyarrow.parquet
import pytest

from catalog import Catalog
from tests.samples import KITES, MOSS, PEBBLES, lines


def facts(catalog):
    ignored = ("records", "added")
    papers = (paper.to_dict() for paper in catalog.search(sort="title"))
    return [{name: value for name, value in each.items() if name not in ignored} for each in papers]


@pytest.mark.parametrize("partition_by", [None, "year"])
def test_an_export_comes_back_with_its_marks(catalog, write, tmp_path, partition_by):
    catalog.ingest(write("a.jsonl", lines(PEBBLES, MOSS, KITES | {"year": None})))
    catalog.note("quillon", "Mine")
    catalog.export(output=tmp_path / "out.parquet", partition_by=partition_by)
    with Catalog(tmp_path / "other.db") as other:
        assert other.ingest(tmp_path / "out.parquet").problems == []
        assert facts(other) == facts(catalog)


def test_a_slice_that_duckdb_cut_is_read_with_only(catalog, write, tmp_path):
    source = write("a.jsonl", lines(PEBBLES, MOSS, KITES))
    query = f"SELECT title AS name, authors, abstract, year FROM '{source}'"
    duckdb.sql(f"COPY ({query}) TO '{tmp_path / 'cut'}' (FORMAT parquet, PARTITION_BY year)")
    receipt = catalog.ingest(tmp_path / "cut", only="pebbles OR year:2020")
    assert (receipt.added, receipt.unmatched, receipt.problems) == (2, 1, [])
    assert catalog.get("quillon2021tidal").authors == PEBBLES["authors"]


def test_dates_bytes_and_missing_numbers_are_understood_also_when_packed(catalog, write, tmp_path):
    columns = {
        "Study": ["Røde Sten".encode(), b"Slate"],
        "published": [datetime.datetime(2021, 6, 14, 9), None],
        "citations": [12.0, float("nan")],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    packed = write("a.gz", gzip.compress((tmp_path / "a.parquet").read_bytes()))
    catalog.ingest(packed, columns={"Study": "title"})
    assert [(p.title, p.date, p.citations) for p in catalog.search(sort="title")] == [
        ("Røde Sten", "2021-06-14", 12),
        ("Slate", None, None),
    ]


def test_a_file_that_is_cut_short_is_refused(catalog, write, tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"title": ["Slate"]}), tmp_path / "a.parquet")
    receipt = catalog.ingest(write("b.parquet", (tmp_path / "a.parquet").read_bytes()[:-20]))
    assert "a damaged Parquet file" in receipt.problems[0].message
    assert receipt.failed_files == 1


def test_a_date_that_python_lacks_costs_no_paper(catalog, tmp_path):
    rows = "('Crab tides', 'infinity'::date), ('Moss', '2021-03-04'::date)"
    duckdb.sql(f"COPY (FROM (VALUES {rows}) t(title, date)) TO '{tmp_path}/a.parquet'")
    assert catalog.ingest(tmp_path / "a.parquet").ok
    assert {p.title: p.year for p in catalog.search()} == {"Crab tides": None, "Moss": 2021}


def test_the_same_bytes_in_another_partition_have_that_partition_s_values(catalog, tmp_path):
    first, second = (tmp_path / "works" / f"year={year}" for year in (2020, 2021))
    first.mkdir(parents=True)
    pyarrow.parquet.write_table(pyarrow.table({"title": ["Geese in Winter"]}), first / "0.parquet")
    catalog.ingest(first.parent)
    assert catalog.ingest(first.parent).unchanged == 1
    first.rename(second)
    catalog.ingest(first.parent)
    assert [paper.year for paper in catalog.search()] == [2021]
