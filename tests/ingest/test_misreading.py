import shutil

import pytest

from catalog import Catalog
from catalog.readers import dispatch

OVID = "".join(
    f"<{n}. >\nVN - Ovid Technologies\nTI - {title}\nAU - Loon, Ada\nYR - 2015\n\n"
    for n, title in enumerate(["Yawning among night porters", "Whistling in lighthouses"], 1)
)
DIARY = "It rained all day, so I stayed in and cleaned the oven. Then I slept until the next noon."


@pytest.fixture
def catalog(tmp_path):
    with Catalog(tmp_path / "papers.db") as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    def write(text, name="input.csv"):
        (path := tmp_path / name).write_text(text)
        return path

    return write


def table(titles):
    return "title,year\n" + "".join(f'"{title}",2020\n' for title in titles)


def told(receipt):
    return " ".join(f"{problem.severity} {problem.message}" for problem in receipt.problems)


@pytest.mark.parametrize(
    "title", ["Paper: https://a.org/{}", "\\bibitem{{a{}}}", "TI - Tides {}", "10.5555/{}", "{}"]
)
def test_titles_that_are_none_are_refused_unless_forced(catalog, write, title):
    path = write(table(map(title.format, range(3))))
    refused = catalog.ingest(path)
    assert (refused.ok, refused.papers) == (False, 0)
    assert "3 of 3 titles do not look like titles (line 2" in told(refused)
    forced = catalog.ingest(path, force=True)
    assert (forced.ok, forced.read) == (True, 3)
    assert "warning this may be misread" in told(forced)


def test_a_refusal_after_many_batches_keeps_nothing_and_costs_no_other_file(catalog, write):
    good = write(table(["Tidal sorting of pebbles"]), "a.csv")
    receipt = catalog.ingest([good, write(table(range(1200)))], quick=True)
    assert (receipt.failed_files, receipt.papers) == (1, 1)


def test_one_odd_title_among_real_ones_is_only_pointed_out(catalog, write):
    receipt = catalog.ingest(write(table(["1984", "Code: The Hidden Language", "Abstract Art"])))
    assert (receipt.ok, receipt.papers) == (True, 3)
    assert "1 of 3 titles" in told(receipt)


def test_copies_of_one_entry_load_with_a_warning(catalog, write):
    entry = "@article{a, title={Tidal sorting of pebbles}, author={Ada Loon}, year=2020}\n"
    receipt = catalog.ingest(write(entry * 30, "a.bib"))
    assert (receipt.ok, receipt.read, receipt.papers) == (True, 30, 1)
    assert "30 of 30 titles are the same" in told(receipt)
    assert "30 of its 30 new records became one paper" in told(receipt)


def test_a_search_export_with_many_duplicates_is_not_flagged(catalog, write):
    titles = ["Tidal sorting of pebbles", "Lanterns in thick fog", "Counting geese with kites"]
    rows = "".join(f"{title},10.5555/{n}\n" for n, title in enumerate(titles))
    receipt = catalog.ingest(write("title,doi\n" + rows * 8))
    assert (receipt.papers, receipt.problems) == (3, [])


@pytest.mark.parametrize("override", [{"force": True}, {"format": "list"}])
def test_a_named_text_can_be_vouched_for_but_not_one_in_a_folder(catalog, write, override):
    path = write(DIARY, "a.txt")
    assert not catalog.ingest(path).ok
    assert catalog.ingest(path.parent, **override).papers == 0
    assert catalog.ingest(path, **override).papers == 1


def misread(catalog, path, monkeypatch):
    """Load the file as a version without its reader did."""
    with monkeypatch.context() as patch:
        patch.setattr(dispatch, "detect", lambda input: "list")
        assert catalog.ingest(path, force=True).ok


def test_force_mends_an_unchanged_file_that_was_misread(catalog, write, monkeypatch):
    path = write(OVID.replace("YR", f"AB - {DIARY}\nYR"), "ovid.txt")
    misread(catalog, path, monkeypatch)
    assert catalog.ingest([path, shutil.copy(path, path.with_name("copy.txt"))]).added == 0
    assert catalog.ingest(path, force=True).papers == 2
    assert sorted(paper.title for paper in catalog.search("")) == [
        "Whistling in lighthouses",
        "Yawning among night porters",
    ]
    assert len(catalog.sources()) == 1


def test_a_misread_file_that_is_now_refused_says_how_to_drop_it(catalog, write, monkeypatch):
    path = write(f"<!DOCTYPE book>\n\n{DIARY}", "a.txt")
    misread(catalog, path, monkeypatch)
    assert "'catalog forget 1'" in told(catalog.ingest(path, force=True))


def test_force_changes_nothing_in_a_file_that_was_read_well(catalog, write):
    path = write(OVID, "ovid.txt")
    catalog.ingest(path)
    again = catalog.ingest(path, force=True)
    assert (again.unchanged, again.papers, again.problems) == (2, 2, [])


def test_forcing_an_old_copy_does_not_take_back_edits_to_the_original(catalog, write):
    path, copy = write(OVID, "ovid.txt"), write(OVID, "copy.txt")
    catalog.ingest([path, copy])
    catalog.ingest(write(OVID.replace("2015", "2016"), "ovid.txt"))
    catalog.ingest(copy, force=True)
    assert {paper.year for paper in catalog.search("")} == {2016}


def test_the_receipt_says_how_many_records_had_no_labels(cli, tmp_path):
    typed, labelled = tmp_path / "a.txt", tmp_path / "a.bib"
    typed.write_text("Loon, A., & Reed, B. (2019). Herons at dusk. Notes, 12(3), 45-67.\n")
    labelled.write_text("@article{a, title={Geese at dawn}, year=2020}")
    assert "The fields of 1 record were guessed" in cli("ingest", typed, labelled).stdout
    assert "layout" not in cli("ingest", typed, labelled).stdout


def test_a_plain_list_has_guessed_fields_only_where_it_has_titles(catalog, write):
    abstract = "We count the herons of a pond at dusk, and find that they come in pairs. " * 4
    other = "We sort pebbles by the tide, and show that the small ones travel the farthest. " * 4
    assert catalog.ingest(write(abstract, "bare.txt")).unlabelled == 0
    titled = write(f"Tidal Sorting of Pebbles\n{other}", "titled.txt")
    assert catalog.ingest(titled, format="list").unlabelled == 1
