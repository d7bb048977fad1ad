import gzip
import json

import pytest

from catalog import Catalog, UsageError
from catalog.model import Record
from catalog.search.query.tree import Text, Word
from catalog.search.sieve import Texts, sieve_of
from catalog.text.clean import clean_text
from catalog.text.terms import stem
from catalog.text.tokens import search_words
from tests.samples import KITES, MOSS, PEBBLES, lines

PAPERS = [
    PEBBLES,
    MOSS,
    KITES,
    {"title": r"Schr\"{o}dinger's <i>Pol</i>icies", "authors": ["Ada Loon"], "venue": "NIPS 2017"},
    {"title": "Randomised Pre-training in C++", "year": 2022, "container": "Tide Letters"},
    {"title": "Dying Stars &amp; TNF-α", "year": 2022, "doi": "10.5555/star", "citations": 9},
    {
        "title": "Graph Neural Networks for Ponds",
        "year": 2023,
        "venue": "ICML",
        "authors": ["Bo Moss"],
    },
]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    source = tmp_path_factory.mktemp("only") / "dump.jsonl"
    source.write_text(lines(*PAPERS))
    with Catalog(source.with_name("whole.db")) as catalog:
        catalog.ingest(source, quick=True)
        yield catalog


def titles(catalog, query=""):
    return {paper.title for paper in catalog.search(query, limit=None)}


@pytest.mark.parametrize(
    "query",
    [
        "moss",
        "subject:moss OR author:vabeno",
        "schrodinger policy",
        'randomized pretraining "C++"',
        "die TNF-alpha",
        "-pebble* year:..2020",
        "venue:neurips,tide",
        "venue:icml year:2023 OR citations:>5",
        '"graph neural" NEAR/2 ponds',
        'tag:"graph neural networks" OR has:code OR doi:10.5555/STAR',
    ],
)
def test_only_keeps_what_a_search_of_the_whole_would_find(catalog, whole, query):
    receipt = catalog.ingest(whole.path.with_name("dump.jsonl"), only=query, quick=True)
    assert titles(catalog) == titles(whole, query) != set()
    assert (receipt.ok, receipt.read + receipt.unmatched) == (True, len(PAPERS))


def test_the_sieve_passes_every_form_of_a_word_in_real_text(shared):
    listed = json.loads(gzip.decompress((shared / "corpus" / "aaai2022.json.gz").read_bytes()))
    words = {word for row in listed for word in (row.get("abstract") or "").lower().split()}
    by_stem = {}
    for word in sorted(word for word in words if word.isascii() and word.isalpha()):
        by_stem.setdefault(stem(word), []).append(word)
    lost = [
        (typed, written)
        for forms in by_stem.values()
        for typed in forms
        for written in forms
        if not sieve_of(Text(typed, (Word(typed),)), None)(Texts(Record(title=written)))
    ]
    assert lost == []


@pytest.mark.parametrize("name", ["nips1996", "icra2003", "aaai2022"])
def test_the_sieve_sees_every_word_that_cleaning_reveals(shared, name):
    listed = json.loads(gzip.decompress((shared / "corpus" / f"{name}.json.gz").read_bytes()))
    for text in filter(None, (row.get("abstract") for row in listed)):
        words = (w for w in search_words(clean_text(text)) if w.isascii() and w.isalnum())
        both = [Texts(Record(abstract=text), cleans=cleans) for cleans in (True, False)]
        assert [w for w in words for t in both if not t.may_have("abstract", w.encode())] == []


def test_another_query_adds_to_the_first_and_both_hold_for_a_later_dump(catalog, write):
    dump = write("dump.jsonl", lines(PEBBLES, MOSS, KITES))
    catalog.ingest(dump, only="pebbles")
    assert catalog.ingest(dump, only="geese").added == 1
    more = {"title": "Geese in Winter"}, {"title": "Slate"}
    catalog.ingest(write("dump.jsonl", lines(PEBBLES, MOSS, KITES, *more)))
    assert titles(catalog) == {PEBBLES["title"], KITES["title"], "Geese in Winter"}
    assert catalog.ingest(dump, only="").papers == 5


def test_only_takes_nothing_from_a_source_that_is_in_whole(catalog, write):
    catalog.ingest(dump := write("dump.jsonl", lines(PEBBLES, MOSS)))
    receipt = catalog.ingest(dump, only="moss")
    assert receipt.papers == 2
    assert "--only changes nothing" in receipt.problems[0].message


def test_no_match_is_no_failure(cli, write):
    result = cli("ingest", write("dump.jsonl", lines(PEBBLES, MOSS)), "--only", "walrus")
    assert (result.exit_code, "2 that --only does not match" in result.output) == (0, True)


@pytest.mark.parametrize("query", ["status:read", "moss -has:note", "note:moss", "titel:moss"])
def test_a_query_that_no_record_can_answer_is_refused_first(catalog, write, query):
    with pytest.raises(UsageError):
        catalog.ingest(write("dump.jsonl", lines(MOSS)), only=query)
    assert not catalog.path.exists()


def messages(receipt):
    return [problem.message for problem in receipt.problems]


def test_a_query_that_matched_nothing_holds_for_a_later_dump(catalog, write):
    assert catalog.ingest(dump := write("dump.jsonl", lines(PEBBLES)), only="geese").ok
    assert catalog.ingest(dump).ok
    assert catalog.ingest(write("dump.jsonl", lines(PEBBLES, MOSS))).unmatched == 2
    catalog.ingest(write("dump.jsonl", lines(PEBBLES, MOSS, KITES)))
    assert (titles(catalog), len(catalog.sources())) == ({KITES["title"]}, 1)
    assert catalog.ingest(dump, only="").papers == 3


def test_a_folder_keeps_its_query_in_every_file_and_names_it_once(catalog, write):
    files = [write(f"{n}.jsonl", lines(paper)) for n, paper in enumerate((PEBBLES, MOSS, KITES))]
    assert messages(catalog.ingest(files, only="geese")) == []
    again = catalog.ingest(files)
    assert titles(catalog) == {KITES["title"]}
    assert ["--only 'geese', from an earlier ingest" in text for text in messages(again)] == [True]


def test_undo_takes_back_a_query_that_matched_nothing(catalog, write):
    catalog.ingest(dump := write("dump.jsonl", lines(PEBBLES, MOSS)), only="geese")
    catalog.undo()
    assert catalog.ingest(dump).papers == 2


def test_a_dump_that_no_longer_matches_keeps_its_papers_with_a_warning(catalog, write):
    catalog.ingest(write("dump.jsonl", lines(PEBBLES, KITES)), only="geese")
    receipt = catalog.ingest(write("dump.jsonl", lines(PEBBLES, MOSS)))
    assert titles(catalog) == {KITES["title"]}
    assert "none of it matches --only any more" in messages(receipt)[0]


def test_a_record_that_stops_matching_is_not_said_to_have_left_the_file(catalog, write):
    winter = {"title": "Geese in Winter"}
    catalog.ingest(write("dump.jsonl", lines(KITES, winter)), only="geese")
    receipt = catalog.ingest(write("dump.jsonl", lines(KITES, {"title": "Swans in Winter"})))
    assert "is no longer in the file, or matched by --only: dropped" in messages(receipt)[0]


def test_the_query_holds_though_all_its_matches_are_new(catalog, write):
    catalog.ingest(write("dump.jsonl", lines(KITES, MOSS)), only="geese")
    receipt = catalog.ingest(write("dump.jsonl", lines({"title": "Geese in Winter"}, MOSS)))
    assert titles(catalog) == {KITES["title"], "Geese in Winter"}
    assert "--only 'geese', from an earlier ingest" in messages(receipt)[-1]


def test_another_download_with_a_query_of_its_own_says_that_the_old_one_ends(catalog, write):
    catalog.ingest(write("dump.jsonl", lines(KITES, MOSS)), only="geese")
    dump = write("dump.jsonl", lines({"title": "Geese in Winter"}, PEBBLES))
    receipt = catalog.ingest(dump, only="pebbles")
    assert titles(catalog) == {KITES["title"], PEBBLES["title"]}
    assert "the earlier file's --only does not hold for this one." in messages(receipt)


def test_a_file_without_matches_passes_no_venue_or_year_on_to_another(catalog, write):
    catalog.ingest(write("dump.jsonl", lines(MOSS)), only="geese", venue="ICML", year=1999)
    receipt = catalog.ingest(write("dump.jsonl", lines({"title": "Geese", "year": 2020}, PEBBLES)))
    assert [(paper.venue, paper.year) for paper in catalog.search()] == [(None, 2020)]
    assert "If its --venue or --year holds" in messages(receipt)[0]


@pytest.mark.parametrize("widened", ["a.jsonl", "b.jsonl"])
@pytest.mark.parametrize("loss", ["forgotten", "edited"])
def test_a_copy_keeps_what_a_wider_query_brought(catalog, write, widened, loss):
    files = {name: write(name, lines(PEBBLES, MOSS, KITES)) for name in ("a.jsonl", "b.jsonl")}
    catalog.ingest(list(files.values()) if widened == "a.jsonl" else files["a.jsonl"], only="geese")
    catalog.ingest(files[widened], only="pebbles")
    if loss == "forgotten":
        catalog.forget(files["a.jsonl"])
    else:
        catalog.ingest(write("a.jsonl", lines(MOSS, KITES)))
    assert titles(catalog) == {KITES["title"], PEBBLES["title"]}


def test_the_original_keeps_its_papers_when_a_copy_was_read_with_a_year(catalog, write):
    catalog.ingest(write("a.jsonl", lines(PEBBLES, MOSS)))
    catalog.ingest(copy := write("b.jsonl", lines(PEBBLES, MOSS)), year=1999)
    catalog.forget(copy)
    assert catalog.search().total == 2
