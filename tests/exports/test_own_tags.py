import zipfile

import pytest

from catalog import Catalog
from catalog.exports import registry

ENTRY = "@article{a, title={Counting geese}, year=2020, keywords={birds, Hushed}, groups={hushed}}"


def content(path):
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as workbook:
            return b"".join(map(workbook.read, workbook.namelist())).lower()
    if path.suffix == ".parquet":
        return str(pytest.importorskip("pyarrow.parquet").read_table(path).to_pylist()).encode()
    files = sorted(path.rglob("*.md")) if path.is_dir() else [path]
    return b"".join(each.read_bytes() for each in files).lower()


def test_no_format_carries_own_tags_when_told_not_to(load, write, tmp_path):
    catalog = load({"title": "Tidal sorting", "year": 2021, "keywords": ["pebbles"]})
    catalog.ingest([write("own.bib", ENTRY)], quick=True)
    catalog.tag_add("hushed", where="year:2020..2021")
    catalog.export("tidal", output=tmp_path / "again.json")
    catalog.ingest([tmp_path / "again.json"], quick=True)
    requests = [(name, kind.extension, {}) for name, kind in registry.FORMATS.items()]
    requests += [("obsidian", "", {}), ("latex", ".tex", {"columns": "title,tags,keywords"})]
    requests += [(name, ".x", {"group_by": "tag"}) for name in ("markdown", "html")]
    leaking = []
    for number, (name, extension, options) in enumerate(requests):
        path = tmp_path / f"out{number}{extension}"
        catalog.export(output=path, format=name, tags=False, notes=True, **options)
        leaking += [name] * (b"hushed" in content(path))
        if name in ("bibtex", "ris", "sqlite", "obsidian"):
            assert b"birds" in content(path) and b"pebbles" in content(path)
    assert leaking == []
    with Catalog(next(tmp_path.glob("out*.db"))) as smaller:
        assert smaller.doctor().ok


def test_own_tags_go_along_unless_the_flag_is_given(load, cli):
    load({"title": "Tidal sorting"}).tag_add("hushed", where="tidal")
    assert "hushed" in cli("export", "-f", "bibtex").stdout
    assert "keywords" not in cli("export", "-f", "bibtex", "--no-tags").stdout
