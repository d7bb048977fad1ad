import json
import shutil
import subprocess
import sys

import pytest

from catalog import Catalog, InputError, Name, NotFoundError
from tests.readers.drawn_pdfs import column, drawn
from tests.samples import KITES, MOSS, PEBBLES, lines
from tests.zotero import Zotero

KEY = "quillon2021tidal"


def pdf(*sentences):
    """A paper about moss, with these lines on its second page."""
    front = [
        (72, 740, 20, MOSS["title"]),
        (72, 710, 12, "Ines Rottgar"),
        (72, 680, 12, "*Abstract"),
    ]
    return drawn([*front, *column(660, MOSS["abstract"][:90])], column(700, *sentences))


@pytest.fixture
def zotero(tmp_path):
    library = Zotero(tmp_path / "Zotero")
    library.pebbles = library.item(
        title=PEBBLES["title"],
        authors=PEBBLES["authors"],
        date="2021-06-00 June 2021",
        publicationTitle="Tide Letters",
        DOI="10.5555/tide.1",
    )
    library.kites = library.item(title=KITES["title"], authors=KITES["authors"])
    yield library
    library.sql.close()


def own_tags(paper):
    return sorted(tag.name for tag in paper.tags if tag.origin == "user")


def warnings(receipt):
    return [problem.message for problem in receipt.problems]


def test_items_come_with_their_fields_and_creators(zotero, catalog):
    zotero.creator(zotero.pebbles, 2, "", "Shore Study Group")
    zotero.creator(zotero.pebbles, 3, "Ada", "Loon", "editor")
    zotero.creator(zotero.pebbles, 4, "Bo", "Reed", "translator")
    receipt = catalog.ingest(zotero.folder)
    paper = catalog.get(KEY)
    assert (receipt.added, receipt.problems) == (2, [])
    assert (paper.year, paper.date, paper.container) == (2021, "2021-06", "Tide Letters")
    assert (paper.type, paper.doi) == ("article-journal", "10.5555/tide.1")
    assert paper.names[1:] == [Name("Odo", "Tarvick"), Name(literal="Shore Study Group")]
    assert paper.editors == [Name("Ada", "Loon")]


def test_a_date_that_zotero_did_not_understand_gives_no_year(zotero, catalog):
    zotero.set(zotero.kites, date="0000-00-00 in press")
    catalog.ingest(zotero.folder)
    assert catalog.search("geese")[0].year is None
    assert "in press" in catalog.bibtex(catalog.search("geese")[0].key)


def test_hand_made_tags_and_collections_are_own_tags_and_automatic_ones_keywords(zotero, catalog):
    zotero.tag(zotero.pebbles, "must read")
    zotero.tag(zotero.pebbles, "Sediment, Coastal", automatic=True)
    thesis, grant = zotero.collection("Thesis"), zotero.collection("Grant")
    zotero.collection("Methods", zotero.pebbles, parent=thesis)
    zotero.collection("Methods", zotero.kites, parent=grant)
    zotero.collection("Beaches", zotero.pebbles, parent=thesis)
    zotero.insert("deletedCollections", collectionID=zotero.collection("Old", zotero.pebbles))
    catalog.ingest(zotero.folder)
    paper = catalog.get(KEY)
    assert own_tags(paper) == ["Beaches", "Thesis", "Thesis/Methods", "must read"]
    assert [t.name.lower() for t in paper.tags if t.origin == "source"] == ["sediment, coastal"]


def test_notes_and_highlights_are_notes_in_reading_order(zotero, catalog):
    zotero.note(zotero.pebbles, '<div class="zotero-note znv1"><p>Is x &lt; y?</p></div>')
    zotero.bin(zotero.note(zotero.pebbles, "<p>Thrown away</p>"))
    file = zotero.pdf(zotero.pebbles)
    zotero.tag(zotero.highlight(file, "rest <i>here</i>", "Why?", page=7), "doubt")
    zotero.highlight(file, None, "A sticky note", page=2)
    zotero.highlight(file, None, page=3)
    zotero.bin(thrown := zotero.pdf(zotero.pebbles))
    zotero.highlight(thrown, "on a PDF in the bin")
    catalog.ingest(zotero.folder)
    assert catalog.get(KEY).notes == [
        "Is x < y?",
        "A sticky note (p. 2)",
        "“rest here” (p. 7)\nWhy?\nTags: doubt",
    ]
    assert catalog.search("note:sticky").total == 1


def test_the_native_citation_key_beats_the_one_in_extra(zotero, catalog):
    zotero.set(zotero.pebbles, citationKey="native", extra="Citation Key: pinned")
    zotero.set(zotero.kites, extra="Read twice\nCitation Key: Vab:kites\narXiv: 1901.00001")
    catalog.ingest(zotero.folder)
    assert catalog.get(KEY).citation_key == "native"
    assert catalog.get("Vab:kites").arxiv == "1901.00001"


def test_the_bin_and_feeds_stay_out_and_a_group_is_a_tag(zotero, catalog):
    zotero.bin(zotero.kites)
    zotero.note(zotero.kites, "<p>Of an item in the bin</p>")
    zotero.sql.execute("INSERT INTO libraries VALUES (2, 'feed'), (3, 'group')")
    zotero.insert("groups", groupID=77, libraryID=3, name="Roof Lab")
    zotero.item(title="Headlines of the Day", library=2)
    zotero.item(title=MOSS["title"], library=3)
    zotero.note(None, "<p>A shopping list</p>")
    receipt = catalog.ingest(zotero.folder)
    assert {paper.title: own_tags(paper) for paper in catalog.search()} == {
        PEBBLES["title"]: [],
        MOSS["title"]: ["Roof Lab"],
    }
    assert warnings(receipt) == ["notes and files that belong to no item are left out: 1"]


def test_an_attachment_is_the_papers_pdf_whatever_its_first_page_says(zotero, catalog):
    cited = "[1] A. Vabeno. Counting geese with kites. In CVPR, 2019."
    more = "[2] B. Reed. Dunes at dusk and dawn. Tide Letters, 2018."
    first = zotero.pdf(zotero.pebbles, pdf("The marram holds.", "*References", cited, more))
    second = zotero.pdf(zotero.pebbles, pdf("A supplement."))
    assert catalog.ingest(zotero.folder, quick=True).added == 2
    assert catalog.get(KEY).files == [str(zotero.stored(first)), str(zotero.stored(second))]
    assert catalog.doctor().pending["attachments"] == 1
    catalog.ingest(zotero.folder)
    (found,) = results = catalog.search("text:marram")
    assert (found.title, found.abstract, results.snippet(found).page) == (PEBBLES["title"], None, 2)
    assert [work.label for work in catalog.references(KEY)] == [KITES["title"], None]
    assert catalog.doctor().ok
    assert not catalog.doctor().pending


def test_a_replaced_pdf_is_read_again_and_a_removed_one_leaves_no_text(zotero, catalog):
    file = zotero.pdf(zotero.pebbles, pdf("The marram holds."))
    catalog.ingest(zotero.folder)
    zotero.stored(file).write_bytes(pdf("The samphire spreads widely."))
    catalog.ingest(zotero.folder, force=True)
    assert [catalog.search(f"text:{word}").total for word in ("marram", "samphire")] == [0, 1]
    zotero.bin(file)
    catalog.ingest(zotero.folder)
    assert (catalog.search("has:text").total, catalog.get(KEY).files) == (0, [])
    catalog.undo()
    catalog.refresh()
    assert catalog.search("text:samphire").total == 1


def test_missing_and_unreadable_pdfs_are_warnings(zotero, catalog):
    zotero.pdf(zotero.pebbles)
    zotero.pdf(zotero.kites, b"%PDF-1.4 cut short")
    receipt = catalog.ingest(zotero.folder)
    missing, unreadable = warnings(receipt)
    assert receipt.ok
    assert "is not on this disk" in missing
    assert "not searchable: a damaged PDF" in unreadable


def test_linked_files_are_found_under_the_base_folder(zotero, catalog, write, monkeypatch):
    linked = write("Papers/2021/tides.pdf", pdf("The marram holds."))
    setting = json.dumps(str(linked.parents[1]))
    prefs = f'user_pref("extensions.zotero.baseAttachmentPath", {setting});'
    monkeypatch.setenv("HOME", str(write(".zotero/zotero/x.default/prefs.js", prefs).parents[3]))
    zotero.pdf(zotero.pebbles, path="attachments:2021/tides.pdf")
    catalog.ingest(zotero.folder, quick=True)
    assert catalog.get(KEY).files == [str(linked)]


def test_a_pdf_without_an_item_is_read_for_itself(zotero, catalog):
    file = zotero.pdf(None, pdf("The marram holds."))
    zotero.highlight(file, "northern pitch")
    catalog.ingest(zotero.folder)
    (paper,) = catalog.search("text:marram")
    assert (paper.title, paper.notes) == (MOSS["title"], ["“northern pitch” (p. 1)"])
    assert paper.files == [str(zotero.stored(file))]


def test_no_attachments_holds_until_it_is_taken_back(zotero, catalog):
    zotero.pdf(zotero.pebbles, pdf("The marram holds."))
    catalog.ingest(zotero.folder, attachments=False)
    zotero.tag(zotero.pebbles, "new")
    catalog.ingest(zotero.folder)
    assert catalog.get(KEY).files == []
    catalog.ingest(zotero.folder, attachments=True)
    assert len(catalog.get(KEY).files) == 1


def test_a_moved_folder_takes_its_pdfs_along(zotero, catalog, tmp_path):
    zotero.pdf(zotero.pebbles, pdf("The marram holds."))
    catalog.ingest(zotero.folder, quick=True)
    catalog.ingest(moved := zotero.folder.rename(tmp_path / "Elsewhere"), quick=True)
    assert [file.startswith(str(moved)) for file in catalog.get(KEY).files] == [True]
    assert len(catalog.sources()) == 1


def test_an_item_is_followed_by_its_key_whatever_was_changed(zotero, catalog):
    catalog.ingest(zotero.folder)
    catalog.note(KEY, "Mine")
    zotero.set(zotero.pebbles, title="Shingle in Motion", DOI="10.5555/x", date="2023-00-00 2023")
    receipt = catalog.ingest(zotero.folder)
    assert (receipt.updated, receipt.unchanged, receipt.papers, receipt.problems) == (1, 1, 2, [])
    assert (catalog.get(KEY).title, catalog.get(KEY).notes) == ("Shingle in Motion", ["Mine"])


def test_tags_and_notes_follow_the_library_and_ones_own_stay(zotero, catalog):
    for name in ("dropped", "kept"):
        zotero.tag(zotero.pebbles, name)
    note = zotero.note(zotero.pebbles, "<p>First draft</p>")
    catalog.ingest(zotero.folder)
    catalog.tag_add("mine", KEY)
    catalog.note(KEY, "Mine")
    zotero.untag(zotero.pebbles, "dropped")
    zotero.note(zotero.pebbles, "<p>Second draft</p>", note)
    catalog.ingest(zotero.folder)
    paper = catalog.get(KEY)
    assert (own_tags(paper), paper.notes) == (["kept", "mine"], ["Mine", "Second draft"])
    catalog.undo()
    paper = catalog.get(KEY)
    assert (own_tags(paper), paper.notes) == (["dropped", "kept", "mine"], ["First draft", "Mine"])
    zotero.tag(zotero.pebbles, "dropped")
    catalog.ingest(zotero.folder)
    assert catalog.get(KEY).notes == ["Mine", "Second draft"]


def test_a_tag_that_one_gave_here_first_outlasts_the_librarys(zotero, catalog):
    catalog.ingest(zotero.folder)
    catalog.tag_add("thesis", KEY)
    for change in (zotero.tag, zotero.untag):
        change(zotero.pebbles, "thesis")
        catalog.ingest(zotero.folder)
    assert own_tags(catalog.get(KEY)) == ["thesis"]


def test_what_one_removed_or_rewrote_here_stays_so(zotero, catalog):
    zotero.tag(zotero.pebbles, "unwanted")
    zotero.note(zotero.pebbles, "<p>Unwanted</p>")
    reworded = zotero.note(zotero.pebbles, "<p>Roughly put</p>")
    catalog.ingest(zotero.folder)
    catalog.tag_remove("unwanted", KEY)
    catalog.note_edit(KEY, 2, "Well put")
    catalog.note_remove(KEY, 1)
    zotero.bin(reworded)
    receipt = catalog.ingest(zotero.folder)
    assert (own_tags(catalog.get(KEY)), catalog.get(KEY).notes) == ([], ["Well put"])
    assert warnings(receipt) == [
        'the file has the tag "unwanted", which you removed. It stays out.',
        'the file has the note "Unwanted", which you deleted. It stays out.',
    ]


def test_a_binned_item_leaves_and_comes_back_with_what_it_brought(zotero, catalog):
    zotero.tag(zotero.pebbles, "thesis")
    note = zotero.note(zotero.pebbles, "<p>First draft</p>")
    zotero.bin(zotero.item(title=MOSS["title"]))
    catalog.ingest(zotero.folder)
    zotero.bin(zotero.pebbles)
    assert catalog.ingest(zotero.folder).vanished == 1
    with pytest.raises(NotFoundError):
        catalog.get(KEY)
    zotero.sql.execute("DELETE FROM deletedItems")
    zotero.note(zotero.pebbles, "<p>Second draft</p>", note)
    catalog.ingest(zotero.folder)
    assert (own_tags(catalog.get(KEY)), catalog.get(KEY).notes) == (["thesis"], ["Second draft"])


def test_binning_most_of_a_library_is_followed_but_a_paper_marked_here_stays(zotero, catalog):
    moss = zotero.item(title=MOSS["title"])
    catalog.ingest(zotero.folder)
    catalog.set_status("read", KEY)
    zotero.bin(zotero.pebbles)
    zotero.bin(moss)
    catalog.ingest(zotero.folder)
    assert {paper.title for paper in catalog.search()} == {PEBBLES["title"], KITES["title"]}
    assert len(catalog.sources()) == 1


def test_a_forgotten_library_takes_its_papers_and_returns_as_it_is_now(zotero, catalog):
    zotero.tag(zotero.pebbles, "old")
    note = zotero.note(zotero.pebbles, "<p>First draft</p>")
    catalog.ingest(zotero.folder)
    catalog.forget(zotero.folder)
    assert catalog.search().total == 0
    zotero.untag(zotero.pebbles, "old")
    zotero.note(zotero.pebbles, "<p>Second draft</p>", note)
    catalog.ingest(zotero.folder)
    assert (own_tags(catalog.get(KEY)), catalog.get(KEY).notes) == ([], ["Second draft"])


def test_duplicates_that_were_merged_in_zotero_become_one_with_their_marks(zotero, catalog):
    note = zotero.note(zotero.kites, "<p>From Zotero</p>")
    catalog.ingest(zotero.folder)
    catalog.set_status("read", "vabeno")
    zotero.note(zotero.pebbles, "<p>From Zotero</p>", note)
    zotero.bin(zotero.kites)
    replaces = zotero.id_of("relationPredicates", predicate="dc:replaces")
    address = f"http://zotero.org/users/1/items/{zotero.key(zotero.kites)}"
    zotero.insert("itemRelations", itemID=zotero.pebbles, predicateID=replaces, object=address)
    catalog.ingest(zotero.folder)
    papers = [(paper.title, paper.status, paper.notes) for paper in catalog.search()]
    assert papers == [(PEBBLES["title"], "read", ["From Zotero"])]


def test_a_lone_pdf_that_is_given_an_item_stays_one_paper(zotero, catalog):
    file = zotero.pdf(None, pdf("The marram holds."))
    catalog.ingest(zotero.folder)
    catalog.note("rottgar", "Mine")
    zotero.sql.execute("UPDATE itemAttachments SET parentItemID = ?", (zotero.pebbles,))
    assert catalog.ingest(zotero.folder).papers == 2
    (paper,) = catalog.search("note:mine text:marram")
    assert (paper.title, paper.files) == (PEBBLES["title"], [str(zotero.stored(file))])


def test_an_item_without_a_title_is_reported_with_its_notes(zotero, catalog):
    zotero.note(zotero.item("letter", authors=["Ada Loon"]), "<p>Transcript</p>")
    receipt = catalog.ingest(zotero.folder)
    assert warnings(receipt) == ["it has no title, so it is left out, with its notes (1)"]


def test_an_item_joins_the_paper_that_another_source_gave(zotero, catalog, write):
    catalog.ingest(write("a.jsonl", lines(KITES)))
    zotero.tag(zotero.kites, "birds")
    assert catalog.ingest(zotero.folder).merged == 1
    assert catalog.search("tag:birds")[0].abstract == KITES["abstract"]


_RUNNING = """
import sqlite3, sys
sql = sqlite3.connect(sys.argv[1], isolation_level=None)
sql.executescript(f'''PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = {sys.argv[2]};
    PRAGMA cache_size = 1; INSERT INTO tags VALUES (9, 'just now');
    INSERT INTO itemTags VALUES (1, 9, 0);
    BEGIN; DELETE FROM itemTags; INSERT INTO itemNotes VALUES (99, 99, zeroblob(300000));''')
print(flush=True)
sys.stdin.read()
"""


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_running_zotero_is_read_as_of_its_last_commit_and_left_alone(zotero, catalog, journal):
    def files():
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}

    folder = zotero.folder
    zotero.sql.close()
    command = [sys.executable, "-c", _RUNNING, folder / "zotero.sqlite", journal]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        before = files()
        assert catalog.ingest(folder).ok
        assert files() == before
        assert len(before) == 2
    assert own_tags(catalog.get(KEY)) == ["just now"]


def test_a_tag_that_is_too_long_is_reported_and_costs_nothing_else(zotero, catalog):
    zotero.tag(zotero.pebbles, "long " * 50)
    zotero.tag(zotero.pebbles, "short")
    assert "at most 200 characters" in warnings(catalog.ingest(zotero.folder))[0]
    assert own_tags(catalog.get(KEY)) == ["short"]


def test_a_damaged_library_is_refused_with_the_cause(zotero, catalog):
    zotero.sql.execute("DROP TABLE itemCreators")
    assert "a Zotero library that cannot be read" in warnings(catalog.ingest(zotero.folder))[0]
    database = zotero.folder / "zotero.sqlite"
    database.write_bytes(database.read_bytes()[:5000])
    assert "a damaged SQLite database" in warnings(catalog.ingest(zotero.folder))[0]


def test_recommend_takes_a_library_but_no_catalog(zotero, catalog, write):
    catalog.ingest(write("a.jsonl", lines(MOSS, KITES | {"title": "Geese Seen from Balloons"})))
    assert catalog.recommend(like=zotero.folder)[0].title == "Geese Seen from Balloons"
    with pytest.raises(InputError, match="only 'catalog ingest' reads"):
        catalog.recommend(like=catalog.db_backup())


def test_attachments_survive_a_downgrade_and_an_upgrade(zotero, catalog):
    zotero.pdf(zotero.pebbles, pdf("The marram holds."))
    catalog.ingest(zotero.folder)
    files = catalog.get(KEY).files
    catalog.db_downgrade("0007")
    with Catalog(catalog.path) as again:
        assert again.get(KEY).files == files != []


def test_a_real_data_folder_with_marks_added(shared, catalog, tmp_path):
    folder = shutil.copytree(shared / "zotero", tmp_path / "Zotero", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    zotero = Zotero(folder)
    thesis = zotero.item("thesis", title=MOSS["title"], university="Pond", thesisType="MSc thesis")
    program = zotero.item("computerProgram", title="Pebble Counter")
    zotero.creator(program, 0, "Ada", "Loon", "programmer")
    zotero.item("preprint", title=KITES["title"], repository="arXiv", archiveID="arXiv:1901.00001")
    zotero.collection("Roofs", thesis)
    zotero.highlight(8, "spherical")
    zotero.sql.close()
    assert catalog.ingest(folder).added == 8
    paper = catalog.get("schaeffer2013efficient")
    assert (paper.doi, paper.pages, paper.date) == ("10.1002/ggge.20071", "751-758", "2013-03")
    assert (paper.notes, len(paper.files)) == (["“spherical” (p. 1)"], 1)
    entry = catalog.bibtex(catalog.search("tag:Roofs")[0].key)
    assert entry.startswith("@mastersthesis")
    assert "Pond" in entry
    assert catalog.get("loon").type == "software"
    assert catalog.search("geese")[0].arxiv == "1901.00001"
