import json
import sqlite3
from contextlib import closing

import pytest

ORIGIN = {"title": "Origin", "year": 2020, "abstract": "We propose TideNet, a tide solver."}
LATER = {"title": "Later", "year": 2022, "abstract": "Our solver is faster than TideNet."}
# Enough other papers that one more is found by searching, and not by reading them all.
OTHERS = [{"title": f"On {word}", "year": 2000} for word in ("ab", "cd", "ef", "gh", "ij", "kl")]


@pytest.fixture
def load(catalog, write):
    def load(*papers, quick=False):
        catalog.ingest([write(f"{papers[0]['title']}.json", json.dumps(papers))], quick=quick)

    return load


def mentions(catalog):
    with closing(sqlite3.connect(catalog.path)) as sql:
        return sql.execute(
            "SELECT a.title, b.title, evidence FROM paper_links JOIN papers a ON a.id = paper_id"
            " JOIN papers b ON b.id = other_id WHERE kind = 'mentions' ORDER BY 1"
        ).fetchall()


@pytest.mark.parametrize("papers", [(ORIGIN, LATER), (LATER, ORIGIN)])
def test_a_paper_mentions_the_origin_of_a_name_whichever_came_first(catalog, load, papers):
    load(papers[0], *OTHERS)
    load(papers[1])
    assert mentions(catalog) == [("Later", "Origin", "faster than TideNet")]


def test_quick_leaves_mentions_to_refresh(catalog, load):
    load(ORIGIN, LATER, quick=True)
    assert mentions(catalog) == []
    catalog.refresh()
    assert len(mentions(catalog)) == 1


def test_no_paper_mentions_a_later_one(catalog, load):
    load(ORIGIN, {**LATER, "year": 2019})
    assert mentions(catalog) == []


def test_a_link_goes_when_its_origin_no_longer_introduces_the_name(catalog, load):
    load(ORIGIN | {"id": "a"})
    load(LATER, *OTHERS)
    load(ORIGIN | {"id": "a", "abstract": "We propose EbbNet, a tide solver."})
    assert mentions(catalog) == []


def test_a_name_that_is_a_word_counts_only_as_the_name_and_in_its_field(catalog, load):
    load(
        {"title": "Origin", "abstract": "Jailbreaks hurt. We introduce STOAT, a jailbreak tool."},
        {"title": "Same", "abstract": "Jailbreaks hurt. Our jailbreak beats STOAT."},
        {"title": "Word", "abstract": "Jailbreaks hurt. Our jailbreak asks for a stoat."},
        {"title": "Far", "abstract": "Grasping is hard. Our grasping uses the STOAT arm."},
        {"title": "Own", "abstract": "Jailbreaks abound. We propose STOAT, a jailbreak guard."},
    )
    assert [link[0] for link in mentions(catalog)] == ["Same"]


def test_a_name_that_was_already_in_use_has_no_origin(catalog, load):
    old = [
        {"title": f"Old {year}", "year": year, "abstract": f"In {year} all ran TideNet."}
        for year in (2001, 2002)
    ]
    load(ORIGIN, LATER, *old)
    assert mentions(catalog) == []


def test_a_removed_link_stays_removed(catalog, load):
    load(ORIGIN, LATER)
    keys = {paper.title: paper.key for paper in catalog.search()}
    catalog.link_remove(keys["Later"], keys["Origin"], kind="mentions")
    catalog.refresh()
    assert mentions(catalog) == []


@pytest.mark.parametrize(("origins", "links"), [(20, 1), (21, 0)])
def test_a_name_that_very_many_papers_introduce_points_to_none(catalog, load, origins, links):
    subject = "Jailbreaks hurt. We propose TideNet, a jailbreak guard for {} harbours."
    load(
        *(
            {"title": f"Origin {n}", "year": 2020, "abstract": subject.format(n)}
            for n in range(origins)
        ),
        LATER | {"abstract": "Jailbreaks hurt. Our jailbreak guard beats TideNet."},
    )
    assert len(mentions(catalog)) == links
