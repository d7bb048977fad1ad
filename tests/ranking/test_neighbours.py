import random
from contextlib import closing

import pytest

from catalog import Catalog
from catalog.ranking import nearest as finding
from catalog.ranking import neighbours, term_vectors
from catalog.upkeep.catching_up import open_database
from tests.subjects import ingest, other_client, paper, papers

_LINKS = """
    SELECT a.source_key, b.source_key, score, evidence FROM paper_links l
    JOIN records a ON a.paper_id = l.paper_id JOIN records b ON b.paper_id = l.other_id
    WHERE kind = 'similar' ORDER BY 1, score DESC, 2"""


def links(catalog):
    return other_client(catalog, _LINKS)


def neighbours_of(catalog, id):
    return [link[1] for link in links(catalog) if link[0] == id]


def waiting(catalog):
    return other_client(catalog, "SELECT count(*) FROM _pending WHERE work = 'similar'")[0][0]


@pytest.fixture(params=["small", "large, together", "large, singly"])
def size(request, monkeypatch):
    """Makes a few dozen papers take each of the ways that a catalog's size decides between."""
    if request.param != "small":
        monkeypatch.setattr(neighbours, "EXACT_UP_TO", 0)
        monkeypatch.setattr(neighbours, "SHARE_TO_REDO_ALL", 0.9)
    if request.param == "large, together":
        monkeypatch.setattr(finding, "EXACT_UP_TO", 0)
        monkeypatch.setattr(finding, "PAPERS_PER_TERM", 8)
        monkeypatch.setattr(term_vectors, "ENTRIES_A_PART", 100)
        monkeypatch.setattr(neighbours, "_LINKS_AT_ONCE", 80)
    if request.param == "large, singly":
        monkeypatch.setattr(neighbours, "PAPERS_PER_LOOK_UP", 1)


def test_each_paper_is_linked_to_five_on_its_subject(catalog, size):
    rows = {row["id"]: row for row in papers(10)}
    ingest(catalog, rows.values())
    found = links(catalog)
    assert len(found) == 5 * len(rows)
    for one, other, score, evidence in found:
        assert one != other
        assert one.partition("-")[0] == other.partition("-")[0]
        assert 0 < score < 1
        for word in evidence.split(", "):
            assert all(word in rows[id]["title"] + rows[id]["abstract"] for id in (one, other))
    assert waiting(catalog) == 0


def test_quick_leaves_the_links_to_refresh(catalog):
    ingest(catalog, papers(6), quick=True)
    assert (links(catalog), waiting(catalog)) == ([], 24)
    catalog.refresh()
    assert (len({link[0] for link in links(catalog)}), waiting(catalog)) == (24, 0)


def test_a_new_paper_gets_neighbours_and_becomes_one(catalog, size):
    ingest(catalog, papers(10))
    near = paper("sea", 3)
    near |= {
        "id": "new",
        "title": "Notes from a boat",
        "abstract": near["title"] + near["abstract"],
    }
    ingest(catalog, [near], "new.jsonl")
    assert neighbours_of(catalog, "new")[0] == "sea-3"
    assert neighbours_of(catalog, "sea-3")[0] == "new"
    assert len(links(catalog)) == 5 * 41


def test_a_paper_that_changes_subject_changes_neighbours_both_ways(catalog, size):
    rows = papers(10)
    ingest(catalog, rows)
    moved = next(link[1] for link in links(catalog) if link[0] == "sea-0")
    key = ingest(catalog, rows)[moved]
    catalog.edit(key, title="Fresh", abstract=paper("sky", 77)["abstract"])
    ingest(catalog, [paper("farm", 50)], "new.jsonl")
    assert {id[:3] for id in neighbours_of(catalog, moved)} == {"sky"}
    assert len(neighbours_of(catalog, "sea-0")) == 5
    assert moved not in neighbours_of(catalog, "sea-0")


def test_a_removed_neighbour_is_replaced_at_the_next_ingest(catalog, size):
    keys = ingest(catalog, papers(10))
    catalog.remove(keys[neighbours_of(catalog, "sea-0")[0]])
    ingest(catalog, [paper("farm", 50)], "new.jsonl")
    assert len(neighbours_of(catalog, "sea-0")) == 5


def test_after_refresh_the_order_of_arrival_does_not_show(catalog, tmp_path, size):
    rows = papers(12)
    ingest(catalog, rows)
    random.Random(0).shuffle(rows)
    with Catalog(tmp_path / "other.db") as other:
        ingest(other, rows[:40], "first.jsonl")
        ingest(other, rows[40:], "second.jsonl")
        other.refresh()
        assert links(other) == links(catalog)


def link_similar(catalog, progress):
    with closing(open_database(catalog.path)) as db:
        neighbours.link_similar(db, progress)


@pytest.mark.parametrize("stage", ["Reading the index", "Finding similar", "Saving similar"])
def test_a_run_that_is_stopped_and_repeated_ends_as_an_undisturbed_one(catalog, tmp_path, stage):
    def stop(now, done, total):
        if now.startswith(stage):
            raise KeyboardInterrupt

    ingest(catalog, papers(6), quick=True)
    with pytest.raises(KeyboardInterrupt):
        link_similar(catalog, stop)
    assert (links(catalog), waiting(catalog)) == ([], 24)
    ingest(catalog, papers(6))
    with Catalog(tmp_path / "other.db") as other:
        ingest(other, papers(6))
        assert links(catalog) == links(other)


def test_a_paper_deleted_during_the_search_gets_no_links(catalog):
    keys = ingest(catalog, papers(7), quick=True)
    doomed = [keys["sea-0"]]

    def delete_once(stage, done, total):
        if doomed:
            other_client(catalog, "DELETE FROM papers WHERE key = ?", doomed.pop())

    link_similar(catalog, delete_once)
    assert len({link[0] for link in links(catalog)}) == 27
    assert other_client(catalog, "PRAGMA foreign_key_check") == []


def test_a_persons_own_links_and_unlinks_outlast_refresh(catalog):
    keys = ingest(catalog, papers(7))
    unwanted = neighbours_of(catalog, "sea-0")[0]
    catalog.link_add(keys["sea-0"], keys["sky-0"], kind="similar")
    catalog.link_remove(keys["sea-0"], keys[unwanted], kind="similar")
    catalog.refresh()
    assert "sky-0" in neighbours_of(catalog, "sea-0")
    assert unwanted not in neighbours_of(catalog, "sea-0")


@pytest.mark.parametrize("titles", [["Kelp"], ["Kelp", "Quasars"], ["On the", "Of it"]])
def test_papers_with_nothing_in_common_get_no_links(catalog, size, titles):
    ingest(catalog, [{"id": title, "title": title, "year": 2020} for title in titles])
    assert (links(catalog), waiting(catalog)) == ([], 0)


@pytest.mark.parametrize("later", [False, True])
def test_a_link_that_rests_on_one_word_is_left_out(catalog, size, later):
    rows = [
        {"id": "ads", "title": "Social recommendation", "abstract": "Social graphs rank products."},
        {"id": "law", "title": "Social media law", "abstract": "Courts judge social harm."},
        {"id": "shop", "title": "Recommendation of products", "abstract": "We rank by graphs."},
    ]
    ingest(catalog, papers(10) + rows[later:])
    if later:
        ingest(catalog, rows[:1], "new.jsonl")
    assert [neighbours_of(catalog, row["id"]) for row in rows] == [["shop"], [], ["ads"]]
