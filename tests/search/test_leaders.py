import random

import pytest

from catalog.ingest import linking
from catalog.ranking import packing
from catalog.search import leaders
from tests.subjects import ingest, other_client

QUERIES = (
    "tides",
    "kelp",
    "tides year:2020",
    "tides OR rare",
    "tides -kelp",
    "title:tides",
    "tid*",
)


def paper(chance, number):
    def text(least, most, tides):
        words = ["tides", "kelp", "rare", "sand", "foam"]
        return chance.choices(words, [tides, 2, 0.05, 9, 9], k=chance.randint(least, most))

    title = [f"shore{number}", *(word for word in text(0, 5, 6) if word != "kelp")]
    return {
        "id": f"p{number}",
        "title": " ".join(title),
        "abstract": " ".join([*text(0, 25, 4), f"bay{number}"]),
        "authors": [f"Al {chance.choice(['Tides', 'Kelp', *['Loon'] * 20])}"],
        "year": chance.choice([2020, 2021]),
    }


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(linking, "HUGE", 0)
    monkeypatch.setattr(packing, "COMMON", 50)
    monkeypatch.setattr(leaders, "DEPTH", 6)


def assert_first_pages_start_the_whole_order(catalog):
    for query in QUERIES:
        whole = [found.key for found in catalog.search(query, limit=None)]
        for limit in (1, 3, 6):
            assert [found.key for found in catalog.search(query, limit=limit)] == whole[:limit]


@pytest.mark.parametrize("seed", range(3))
def test_skipping_changes_no_result_whatever_has_changed_since(catalog, seed):
    chance = random.Random(seed)
    ingest(catalog, [paper(chance, number) for number in range(200)], quick=True)
    kept = dict(
        other_client(catalog, "SELECT term, json_array_length(papers) FROM _packed_leaders")
    )
    assert 6 <= kept["tide"] < catalog.search("tides").total / 2
    assert_first_pages_start_the_whole_order(catalog)

    ingest(catalog, [paper(chance, number) for number in range(200, 220)], "b.jsonl", quick=True)
    first, second, third, *_, late, last = (p.key for p in catalog.search("tides", limit=None))
    catalog.remove(first)
    catalog.edit(second, title="Foam")
    catalog.edit(last, title="Tides tides tides")
    catalog.edit(late, authors="; ".join(f"{name} Kelp" for name in "ABCDEFGH"))
    assert_first_pages_start_the_whole_order(catalog)
    other_client(catalog, "UPDATE papers SET title = 'Sand', abstract = NULL WHERE key = ?", third)
    assert_first_pages_start_the_whole_order(catalog)


def test_only_the_leaders_are_scored(catalog):
    chance = random.Random(0)
    ingest(catalog, [paper(chance, number) for number in range(200)], quick=True)
    (best,) = catalog.search("foam", limit=1)
    others = "SELECT json_group_array(id) FROM papers WHERE key != ?"
    other_client(catalog, f"UPDATE _packed_leaders SET papers = ({others})", best.key)
    assert catalog.search("foam", limit=1)[0] != best
