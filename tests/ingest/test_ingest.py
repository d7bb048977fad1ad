import gzip
import json

import pytest

from catalog import DatabaseError, UsageError
from catalog.ingest import reading
from tests.samples import KITES, MOSS, PEBBLES, contents, invented, lines, own_tags, rows, titles


def counts(receipt):
    assert receipt.read == receipt.added + receipt.merged + receipt.updated + receipt.unchanged
    return receipt.added, receipt.merged, receipt.updated, receipt.unchanged


def test_a_file_becomes_papers_with_keys_authors_and_links(catalog, write):
    receipt = catalog.ingest([write("a.jsonl", lines(PEBBLES, KITES))])
    assert counts(receipt) == (2, 0, 0, 0)
    paper = catalog.get("quillon2021tidal")
    assert (paper.title, paper.authors) == (PEBBLES["title"], PEBBLES["authors"])
    assert [record.source for record in paper.records] == ["a.jsonl"]
    assert [link.url for link in catalog.get("vabeno").links] == ["https://example.org/geese"]


def test_the_same_file_changes_not_a_byte_and_a_copy_no_paper(catalog, write):
    first = write("a.jsonl", lines(PEBBLES, MOSS))
    catalog.ingest([first])
    papers = contents(catalog)
    packed = write("other/b.jsonl.gz", gzip.compress(first.read_bytes()))
    copies = [write("copy.txt", first.read_bytes()), packed]
    assert counts(catalog.ingest(copies)) == (0, 0, 0, 4)
    assert contents(catalog) == papers
    catalog.close()
    before = catalog.path.read_bytes()
    for again in (first, *copies):
        assert counts(catalog.ingest([again])) == (0, 0, 0, 2)
    catalog.close()
    assert catalog.path.read_bytes() == before


def test_a_copy_in_the_same_call_is_not_loaded_twice(catalog, write):
    receipt = catalog.ingest([write(name, lines(PEBBLES)) for name in ("a.jsonl", "b.jsonl")])
    assert counts(receipt) == (1, 0, 0, 1)
    assert len(catalog.sources()) == 1


def test_an_edited_file_updates_its_papers_and_keeps_their_keys(catalog, write):
    path = write("a.jsonl", lines(PEBBLES, MOSS))
    catalog.ingest([path])
    catalog.note("quillon", "Check the winter.")
    path.write_text(lines(KITES, MOSS, PEBBLES | {"title": "Tidal Grading of Pebbles"}))
    assert counts(catalog.ingest([path])) == (1, 0, 1, 1)
    paper = catalog.get("quillon2021tidal")
    assert (paper.title, paper.notes) == ("Tidal Grading of Pebbles", ["Check the winter."])
    assert not catalog.search("title:sorting")
    assert catalog.doctor().ok


def test_a_corrected_venue_updates_and_then_holds(catalog, write):
    path = write("list.txt", f"ICML 2025 Papers\n\n{PEBBLES['abstract']}\n\n{MOSS['abstract']}\n")
    catalog.ingest([path])
    assert counts(catalog.ingest([path], venue="nips", year=2024)) == (0, 0, 2, 0)
    assert counts(catalog.ingest([path])) == (0, 0, 0, 2)
    assert {(p.venue, p.year, len(p.appearances)) for p in catalog.search()} == {
        ("NeurIPS", 2024, 1)
    }


def test_a_file_renamed_for_another_venue_updates(catalog, write):
    text = f"{PEBBLES['abstract']}\n\n{MOSS['abstract']}\n"
    catalog.ingest([write("icml2024.txt", text)])
    assert counts(catalog.ingest([write("iclr2025.txt", text)])) == (0, 0, 2, 0)
    assert {(paper.venue, paper.year) for paper in catalog.search()} == {("ICLR", 2025)}


def test_a_vanished_record_is_reported_and_a_marked_paper_is_kept(catalog, write):
    (other,) = invented(1, 1)
    path = write("a.jsonl", lines(PEBBLES, MOSS, KITES, other))
    catalog.ingest([path])
    catalog.set_status("read", "rottgar")
    path.write_text(lines(PEBBLES, other))
    receipt = catalog.ingest([path])
    assert receipt.vanished == 2 and receipt.ok
    assert all(any(p["title"] in str(said) for said in receipt.problems) for p in (MOSS, KITES))
    assert set(titles(catalog)) == {MOSS["title"], PEBBLES["title"], other["title"]}
    path.write_text(lines(PEBBLES, MOSS, other))
    assert counts(catalog.ingest([path])) == (0, 0, 0, 3)
    assert catalog.get("rottgar").status == "read"


def test_a_typo_that_hides_a_record_does_not_drop_its_paper(catalog, write):
    path = write("a.jsonl", lines(PEBBLES, MOSS, KITES))
    catalog.ingest([path])
    path.write_text(lines(PEBBLES) + lines(MOSS).replace('"year"', "year") + lines(KITES))
    assert catalog.ingest([path]).rejected == 1
    assert len(titles(catalog)) == 3


def test_another_download_under_an_old_name_keeps_the_old_papers(catalog, write):
    catalog.ingest([write("export.jsonl", lines(PEBBLES | {"id": 1}))])
    receipt = catalog.ingest([write("export.jsonl", lines(MOSS | {"id": 1}))])
    assert counts(receipt) == (1, 0, 0, 0)
    assert titles(catalog) == [MOSS["title"], PEBBLES["title"]]
    assert "another download" in receipt.problems[0].message


def test_a_moved_file_is_followed(catalog, write, tmp_path):
    catalog.ingest([path := write("a.jsonl", lines(PEBBLES, MOSS))])
    catalog.ingest([moved := path.rename(tmp_path / "b.jsonl")])
    moved.write_text(lines(PEBBLES | {"year": 2022}, MOSS))
    assert counts(catalog.ingest([moved])) == (0, 0, 1, 1)


def test_a_bad_record_is_named_while_the_rest_load(catalog, write):
    path = write("a.jsonl", lines(PEBBLES) + '{"title": oops}\n' + lines(MOSS))
    for _ in range(2):
        receipt = catalog.ingest([path])
        assert (receipt.read, receipt.rejected, receipt.ok) == (2, 1, False)
        assert str(receipt.problems[0]).startswith("a.jsonl: line 2")


def test_a_file_that_turns_out_bad_leaves_nothing_and_stops_no_other(catalog, write, monkeypatch):
    from catalog.errors import InputError
    from catalog.readers import dispatch

    def failing(source, *rest, read=dispatch.read):
        yield from read(source, *rest)
        if source.name == "b.jsonl":
            raise InputError("the disk went away")

    monkeypatch.setattr(dispatch, "read", failing)
    files = {"a.jsonl": [PEBBLES], "b.jsonl": invented(reading.BATCH + 5, 1), "c.jsonl": [MOSS]}
    receipt = catalog.ingest([write(name, lines(*papers)) for name, papers in files.items()])
    assert (receipt.read, receipt.failed_files) == (2, 1)
    assert titles(catalog) == [MOSS["title"], PEBBLES["title"]]
    assert catalog.doctor().ok


@pytest.mark.parametrize("content", ["", "[]", "title,year\n"])
def test_finding_nothing_is_a_failure_and_creates_no_catalog(catalog, write, content):
    path = write("folder/a.csv", content)
    for given in (path, path.parent, path.with_name("missing.bib")):
        assert not catalog.ingest([given]).ok
    assert not catalog.path.exists()


def test_an_emptied_file_drops_nothing(catalog, write):
    catalog.ingest([write("a.jsonl", lines(PEBBLES))])
    assert not catalog.ingest([write("a.jsonl", "")]).ok
    assert titles(catalog) == [PEBBLES["title"]]


def test_placeholder_rows_are_skipped_and_no_failure(catalog, write):
    listed = [{"id": "a", "title": title, "author": "", "status": "Poster", "track": "main"}
              for title in ("Wire Fences", "Poster", "")]  # fmt: skip
    receipt = catalog.ingest([write("icra2001.json", json.dumps(listed))])
    assert (receipt.read, receipt.skipped, receipt.ok) == (1, 2, True)


def test_a_dry_run_gives_the_receipt_and_writes_nothing(catalog, write):
    first, second = write("a.jsonl", lines(PEBBLES)), write("b.jsonl", lines(PEBBLES, MOSS))
    assert counts(catalog.ingest([first], dry_run=True)) == (1, 0, 0, 0)
    assert not catalog.path.exists()
    catalog.ingest([first])
    catalog.close()
    before = catalog.path.read_bytes()
    assert counts(catalog.ingest([second], dry_run=True)) == (1, 1, 0, 0)
    catalog.close()
    assert catalog.path.read_bytes() == before


def test_tags_go_on_every_paper_of_new_and_unchanged_files(catalog, write):
    path = write("a.jsonl", lines(PEBBLES, MOSS))
    catalog.ingest([path], tags=["beach"])
    catalog.ingest([path], tags="thesis")
    assert [own_tags(paper) for paper in catalog.search()] == [["beach", "thesis"]] * 2


def test_quick_leaves_links_pending_for_the_next_full_ingest(catalog, write):
    path = write("a.jsonl", lines(*invented(30, 1)))
    catalog.ingest([path], quick=True)
    assert catalog.doctor().pending == {"mentions": 30, "similar": 30}
    catalog.ingest([path])
    assert catalog.doctor().pending == {}
    assert rows(catalog.path, "SELECT 1 FROM paper_links WHERE kind = 'similar'")


def test_a_biblatex_subtitle_is_kept_and_exported(catalog, write):
    entry = "@book{jam, title = {Jam}, subtitle = {A Sticky History}, author = {Odo Tarvick}}"
    catalog.ingest([write("a.bib", entry), write("b.bib", entry.replace("subtitle", "note"))])
    assert (catalog.get("jam").title, catalog.get("jam").subtitle) == ("Jam", "A Sticky History")
    assert "subtitle = {A Sticky History}" in " ".join(catalog.bibtex("jam").split())


def test_a_hundred_copies_are_one_paper(catalog, write):
    path = write("a.jsonl", lines(*(PEBBLES | {"id": number} for number in range(100))))
    assert counts(catalog.ingest([path], quick=True)) == (1, 99, 0, 0)
    assert len(catalog.provenance("quillon").joins) == 99


def test_papers_that_want_one_key_get_their_own(catalog, write):
    others = [PEBBLES | {"title": t, "abstract": None} for t in ("Tidal Mills", "Tidal Bores")]
    catalog.ingest(
        [write("a.jsonl", lines(PEBBLES, others[0])), write("b.jsonl", lines(others[1]))]
    )
    keys = sorted(paper.key for paper in catalog.search())
    assert keys == ["quillon2021tidal", "quillon2021tidalb", "quillon2021tidalc"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_bare_abstract_joins_its_titled_record_and_keeps_its_key(catalog, write, order):
    bare = write("list.txt", f"ICML 2021\n\n{PEBBLES['abstract']}\n")
    first, second = [bare, write("a.jsonl", lines(PEBBLES))][::order]
    catalog.ingest([first])
    key = catalog.search()[0].key
    assert counts(catalog.ingest([second])) == (0, 1, 0, 0)
    assert catalog.get(key).key == "quillon2021tidal"


@pytest.mark.parametrize("order", [1, -1])
def test_references_become_cites_links_in_either_order(catalog, write, order):
    citing = {"DOI": "10.5555/moss", "title": [MOSS["title"]], "type": "journal-article",
              "reference": [{"DOI": "10.5555/pebbles"}], "reference-count": 1}  # fmt: skip
    paths = [
        write("a.json", json.dumps({"status": "ok", "message-type": "work", "message": citing})),
        write("b.jsonl", lines(PEBBLES | {"doi": "10.5555/pebbles"})),
    ]
    for path in paths[::order]:
        catalog.ingest([path], quick=True)
    found = [(link.kind, link.direction, link.label) for link in catalog.related("quillon")]
    assert found == [("cites", "in", MOSS["title"])]


def test_a_conference_paper_and_its_journal_version_are_linked(catalog, write):
    journal = PEBBLES | {"venue": "JMLR", "year": 2022, "volume": "23", "type": "article-journal"}
    catalog.ingest([write("a.jsonl", lines(journal, PEBBLES))], quick=True)
    later = catalog.search("year:2022")[0]
    assert [(link.kind, link.year) for link in catalog.related(later.key)] == [("version", 2021)]


def test_wrong_options_are_refused_before_anything_is_made(catalog, write):
    path = write("a.jsonl", lines(PEBBLES))
    for options in ({"year": 25}, {"format": "docx"}, {"tags": [" "]}):
        with pytest.raises(UsageError):
            catalog.ingest([path], **options)
    with pytest.raises(DatabaseError, match="no catalog"):
        catalog.search()
    assert not catalog.path.exists()
