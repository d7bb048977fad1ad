import random
import shutil
from pathlib import Path

import pytest

from catalog import Catalog
from tests.samples import KITES, MOSS, PEBBLES, invented, lines, shell
from tests.zotero import Zotero

KEY, MOSS_KEY, KITES_KEY = "quillon2021tidal", "rottgar2020moss", "vabeno2019counting"
PREPRINT = PEBBLES | {"venue": "arXiv", "year": 2020}


@pytest.fixture
def theirs(tmp_path):
    with Catalog(tmp_path / "theirs.db") as opened:
        yield opened


def fill(catalog, *papers):
    source = catalog.path.with_suffix(".jsonl")
    source.write_text(lines(*papers))
    catalog.ingest(source, quick=True)


def take(catalog, other):
    receipt = catalog.ingest(other.path, quick=True)
    assert receipt.ok, receipt.problems
    return [problem.message for problem in receipt.problems]


def trade(one, other):
    return take(one, other) + take(other, one)


def contents(catalog):
    """What two catalogs with the same papers agree on."""
    return sorted(
        (
            *(str(value) for value in (p.title, p.authors, p.year, p.venue, p.abstract, p.status)),
            sorted(p.notes),
            sorted(tag.name for tag in p.tags if tag.origin == "user"),
            sorted(link.label or link.target for link in p.own_links),
        )
        for p in catalog.search(limit=None)
    )


def test_a_trade_leaves_both_with_all_papers_and_marks(catalog, theirs):
    fill(catalog, PEBBLES, MOSS)
    fill(theirs, PREPRINT, KITES)
    catalog.note(KEY, "Mine")
    catalog.link_add(KEY, MOSS_KEY)
    theirs.note("quillon", "Theirs")
    theirs.tag_add("birds", KITES_KEY)
    theirs.set_status("read", KITES_KEY)
    assert trade(catalog, theirs) == []
    assert contents(catalog) == contents(theirs)
    assert (catalog.search().total, catalog.get(KEY).notes) == (3, ["Mine", "Theirs"])
    assert catalog.search("tag:birds status:read")[0].key == KITES_KEY


def test_trading_again_and_again_adds_nothing(catalog, theirs):
    fill(catalog, PEBBLES, MOSS)
    fill(theirs, PREPRINT, KITES)
    sizes = []
    for _ in range(4):
        trade(catalog, theirs)
        sizes.append([each.sql("SELECT count(*) FROM records") for each in (catalog, theirs)])
    assert sizes[1] == sizes[3]


def test_the_other_file_is_read_with_its_log_and_never_changed(catalog, theirs, tmp_path):
    fill(theirs, PEBBLES)
    theirs.note(KEY, "Still in the log")
    copy = tmp_path / "sent"
    copy.mkdir()
    for name in ("theirs.db", "theirs.db-wal"):
        shutil.copy(tmp_path / name, copy)
    before = {path: path.read_bytes() for path in copy.iterdir()}
    catalog.ingest(copy / "theirs.db")
    assert catalog.get(KEY).notes == ["Still in the log"]
    assert {path: path.read_bytes() for path in copy.iterdir()} == before


def test_a_catalog_of_an_earlier_release_is_read_and_not_upgraded(catalog, theirs):
    fill(theirs, PEBBLES, MOSS)
    theirs.tag_add("thesis", KEY)
    theirs.db_downgrade("0003")
    theirs.close()
    before = theirs.path.read_bytes()
    assert take(catalog, theirs) == []
    assert (catalog.search("tag:thesis")[0].key, theirs.path.read_bytes()) == (KEY, before)


def test_a_catalog_of_a_newer_release_is_refused(catalog, theirs):
    fill(theirs, PEBBLES)
    theirs.close()
    shell(theirs.path, "UPDATE alembic_version SET version_num = '9999'")
    (problem,) = catalog.ingest(theirs.path).problems
    assert (problem.severity, problem.source) == ("rejected", "theirs.db")
    assert "newer release" in problem.message


def test_a_catalog_is_not_taken_from_a_folder_or_into_itself(catalog, theirs, tmp_path):
    fill(catalog, PEBBLES)
    fill(theirs, KITES)
    Path(tmp_path / "theirs.jsonl").unlink()
    assert catalog.ingest(tmp_path).papers == 1
    (problem,) = catalog.ingest(catalog.path).problems
    assert (problem.severity, problem.message) == ("rejected", "the catalog that is being added to")


def test_their_correction_is_taken_where_there_is_none(catalog, theirs):
    for each in (catalog, theirs):
        fill(each, PEBBLES)
    theirs.edit(KEY, title="Shingle in Motion", year=2022, authors="Ada Loon")
    assert take(catalog, theirs) == []
    assert contents(catalog) == contents(theirs)


def test_conflicts_are_reported_and_each_keeps_their_own(catalog, theirs):
    for each, status, year in ((catalog, "read", 2022), (theirs, "excluded", 2023)):
        fill(each, PEBBLES)
        each.set_status(status, KEY)
        each.edit(KEY, year=year)
    assert take(catalog, theirs) == [
        'the file gives the status as "excluded". Yours stays: "read".',
        'the file gives the year as "2023". Yours stays: "2022".',
    ]
    assert [(paper.status, paper.year) for paper in catalog.search()] == [("read", 2022)]


def test_their_source_fills_gaps_but_changes_no_fact_or_citation_key(catalog, theirs, write):
    own = PEBBLES | {"doi": "10.5555/a", "venue": "Tides", "volume": "1"}
    fill(catalog, own)
    fill(theirs, own | {"venue": "Shore Studies", "volume": "2", "pages": "3-4", "cite key": "q"})
    assert take(catalog, theirs) == [
        'the file gives the venue as "Shore Studies". Yours stays: "Tides".',
        'the file gives the volume as "2". Yours stays: "1".',
    ]
    paper = catalog.get(KEY)
    assert (paper.venue, paper.volume, paper.pages, paper.citation_key) == (
        "Tides",
        "1",
        "3-4",
        None,
    )


def test_what_they_brought_follows_their_later_changes(catalog, theirs):
    fill(catalog, MOSS)
    fill(theirs, PEBBLES)
    for number, (status, venue) in enumerate([("to-read", "Tides"), ("read", None)]):
        theirs.note_edit(KEY, 1, "See table 3") if number else theirs.note(KEY, "See table 2")
        theirs.set_status(status, KEY)
        theirs.edit(KEY, venue=venue)
        assert take(catalog, theirs) == []
        take(theirs, catalog)
        assert contents(catalog) == contents(theirs)
    paper = catalog.get(KEY)
    assert (paper.notes, paper.status, paper.venue) == (["See table 3"], "read", None)


def test_a_note_that_they_replaced_by_another_is_quoted(catalog, theirs):
    fill(theirs, PEBBLES)
    theirs.note(KEY, "Ask about the groynes")
    take(catalog, theirs)
    theirs.note_edit(KEY, 1, "See table 3")
    assert take(catalog, theirs) == [
        'the file no longer has the note "Ask about the groynes", so it goes here too.'
    ]


def test_what_one_took_back_does_not_return_through_a_colleague(catalog, theirs):
    fill(catalog, PEBBLES | {"volume": "99"}, MOSS, KITES)
    fill(theirs, *invented(1, 0))
    catalog.edit(MOSS_KEY, title="Wrong")
    step = catalog.history()[0].id
    trade(theirs, catalog)
    catalog.undo(step)
    fill(catalog, PEBBLES | {"year": 2022}, MOSS)
    for _ in range(2):
        trade(catalog, theirs)
    assert contents(catalog) == contents(theirs)
    for each in (catalog, theirs):
        assert (each.get(KEY).year, each.get(KEY).volume) == (2022, None)
        assert (each.get(MOSS_KEY).title, each.search().total) == (MOSS["title"], 3)


def test_what_zotero_has_lost_does_not_return_through_a_colleague(catalog, theirs, tmp_path):
    zotero = Zotero(tmp_path / "Zotero")
    item = zotero.item(title=PEBBLES["title"], authors=PEBBLES["authors"], date="2021-00-00 2021")
    zotero.tag(item, "old")
    note = zotero.note(item, "<p>First</p>")
    catalog.ingest(zotero.folder)
    trade(theirs, catalog)
    zotero.untag(item, "old")
    zotero.note(item, "<p>Second</p>", note)
    catalog.ingest(zotero.folder)
    theirs.note(KEY, "Theirs")
    trade(catalog, theirs)
    assert contents(catalog) == contents(theirs)
    assert (catalog.get(KEY).notes, catalog.search("tag:old").total) == (["Second", "Theirs"], 0)
    zotero.sql.close()


@pytest.mark.parametrize("is_theirs", [False, True])
def test_a_traded_merge_that_is_split_leaves_each_note_on_its_paper(catalog, theirs, is_theirs):
    fill(catalog, PEBBLES, MOSS)
    if is_theirs:
        fill(theirs, PEBBLES, MOSS)
    (theirs if is_theirs else catalog).note(MOSS_KEY, "On moss")
    catalog.merge([KEY, MOSS_KEY])
    trade(theirs, catalog)
    catalog.split(KEY)
    trade(theirs, catalog)
    for each in (catalog, theirs):
        assert {p.key: p.notes for p in each.search()} == {KEY: [], MOSS_KEY: ["On moss"]}


def test_another_colleagues_file_under_the_same_name_takes_nothing_away(catalog, theirs, tmp_path):
    with Catalog(tmp_path / "third.db") as third:
        fill(theirs, PEBBLES, MOSS, KITES)
        fill(third, PEBBLES, MOSS)
        theirs.note(KEY, "Theirs")
        for each in (theirs, third):
            (tmp_path / "sent.db").unlink(missing_ok=True)
            catalog.ingest(each.db_backup(tmp_path / "sent.db"))
    assert (catalog.search().total, catalog.get(KEY).notes) == (3, ["Theirs"])


def test_an_edit_that_they_made_in_another_client_is_taken(catalog, theirs):
    fill(theirs, PEBBLES)
    shell(theirs.path, "UPDATE papers SET year = 1999")
    take(catalog, theirs)
    assert catalog.get(KEY).year == 1999


def test_a_merge_by_hand_is_repeated(catalog, theirs):
    for each in (catalog, theirs):
        fill(each, PEBBLES | {"doi": "10.5555/a"}, MOSS | {"doi": "10.5555/b"}, KITES)
    theirs.merge([KEY, MOSS_KEY])
    assert trade(catalog, theirs) == [
        f"the file has {KEY} and {MOSS_KEY} as one paper, so they are merged here too."
    ]
    assert contents(catalog) == contents(theirs)
    assert catalog.get(MOSS_KEY).key == catalog.get(KEY).key


def test_a_split_is_repeated(catalog, theirs):
    for each in (catalog, theirs):
        fill(each, PEBBLES, PREPRINT)
    theirs.split(KEY)
    assert trade(catalog, theirs) == []
    assert contents(catalog) == contents(theirs)
    assert sorted(paper.year for paper in catalog.search()) == [2020, 2021]


def test_a_merge_and_a_split_of_the_same_pair_are_reported_on_both_sides(catalog, theirs):
    for each in (catalog, theirs):
        fill(each, PEBBLES, MOSS)
    catalog.merge([KEY, MOSS_KEY])
    theirs.split([KEY, MOSS_KEY])
    before = contents(catalog), contents(theirs)
    assert "as one paper, and you keep them apart" in take(theirs, catalog)[0]
    assert "as two papers, which you merged" in take(catalog, theirs)[0]
    assert (contents(catalog), contents(theirs)) == before


def test_one_key_for_two_works_keeps_them_two(catalog, theirs):
    fill(catalog, PEBBLES)
    fill(theirs, PEBBLES | {"title": "Tidal Power in Estuaries", "abstract": None})
    theirs.note(KEY, "On power")
    trade(catalog, theirs)
    assert contents(catalog) == contents(theirs)
    assert (catalog.get(KEY).notes, theirs.get(KEY).notes) == ([], ["On power"])


def test_a_removed_paper_stays_out_and_undo_takes_the_rest_back(catalog, theirs):
    fill(catalog, PEBBLES, MOSS)
    catalog.remove(MOSS_KEY)
    before = contents(catalog)
    fill(theirs, PEBBLES, MOSS, KITES)
    theirs.note([KEY, KITES_KEY], "Theirs")
    theirs.edit(KEY, year=2022)
    receipt = catalog.ingest(theirs.path)
    assert (receipt.removed, receipt.papers) == (1, 2)
    catalog.undo()
    assert contents(catalog) == before


@pytest.mark.parametrize("seed", range(3))
def test_colleagues_who_work_on_different_papers_end_with_the_same(catalog, theirs, seed):
    rng, papers = random.Random(seed), invented(24, seed)
    fill(catalog, *papers[:16])
    fill(theirs, *papers[8:])
    rng.shuffle(papers)
    for turn in range(3):
        for number, each in enumerate((catalog, theirs)):
            titles = {paper["title"] for paper in papers[2 * turn + number :: 6]}
            keys = [paper.key for paper in each.search(limit=None) if paper.title in titles]
            for key in keys:
                each.note(key, f"Note {rng.random()}")
                each.tag_add(rng.choice("abc"), key)
            if keys:
                each.edit(keys[0], title=f"Retitled in turn {turn} by {number}")
                each.set_status("read", keys[0])
            if len(keys) > 2:
                each.merge(keys[1:3])
        trade(catalog, theirs)
        # Where a merged paper's records differ, each side prefers its own source's values.
        mine, others = (sorted(row[5:] for row in contents(each)) for each in (catalog, theirs))
        assert mine == others
        assert len(mine) < 24


def test_a_merge_that_was_undone_does_not_return_through_a_colleague(catalog, theirs):
    fill(catalog, PEBBLES, MOSS)
    take(theirs, catalog)
    catalog.merge([KEY, MOSS_KEY])
    assert ["merged here too" in message for message in take(theirs, catalog)] == [True]
    catalog.undo()
    trade(catalog, theirs)
    assert (catalog.search().total, contents(catalog)) == (2, contents(theirs))


def test_splitting_a_colleagues_merge_keeps_each_papers_records_together(catalog, theirs):
    fill(catalog, PEBBLES, MOSS)
    take(theirs, catalog)
    fill(theirs, MOSS)
    catalog.merge([KEY, MOSS_KEY])
    take(theirs, catalog)
    assert sorted(theirs.split(KEY)) == [KEY, MOSS_KEY]


@pytest.mark.parametrize("by_undo", [False, True])
def test_a_paper_that_returns_gets_the_marks_that_came_meanwhile(catalog, theirs, by_undo):
    fill(catalog, PEBBLES, MOSS)
    take(theirs, catalog)
    theirs.note(KEY, "Precious")
    theirs.set_status("read", KEY)
    catalog.remove(KEY)
    step = catalog.history()[0].id
    take(catalog, theirs)
    catalog.undo(step) if by_undo else catalog.restore(KEY)
    assert contents(catalog) == contents(theirs)


def test_notes_and_a_status_that_a_later_file_lacks_are_named(catalog, theirs, tmp_path):
    fill(theirs, PEBBLES)
    theirs.note(KEY, "Precious")
    theirs.set_status("read", KEY)
    catalog.ingest(sent := theirs.db_backup(tmp_path / "sent.db"))
    sent.unlink()
    theirs.export(output=sent, format="sqlite")
    assert [problem.message for problem in catalog.ingest(sent).problems] == [
        'the file no longer has the note "Precious", so it goes here too.',
        'the file no longer has the status "read", so it goes here too.',
    ]
