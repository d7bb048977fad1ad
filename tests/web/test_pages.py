import html
import io
import json
import re
import sqlite3
import time
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import Catalog


def search(query="", **more):
    return f"/search?{urlencode({'q': query, **more})}"


def facets(site, query):
    """Each facet's name, with its number and the query that it leads to."""
    pattern = r'class="choice" href="([^"]+)"[^>]*><span>([^<]+)</span><span class="number">([^<]+)'
    return {
        name: (number, parse_qs(urlsplit(html.unescape(href)).query).get("q", [""])[0])
        for href, name, number in re.findall(pattern, site.get(search(query)).text)
    }


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ("jailbreak", {}),
        ("heron OR otter -marshes", {"sort": "title"}),
        ("author:lukasz", {}),
        ("year:2025", {"about": "attacks on language models"}),
    ],
)
def test_search_gives_the_same_papers_in_the_same_order_as_the_api(site, original, query, options):
    with Catalog(original) as catalog:
        expected = [paper.key for paper in catalog.search(query, **options)]
    assert expected
    assert site.keys(search(query, **options)) == expected


def test_a_result_marks_the_matches_and_says_what_was_rejected(site):
    page = site.get(search("defeat")).text
    assert "<mark>defeat</mark>" in page
    assert "ICLR 2025 (rejected)" in page


def test_pages_hold_every_match_once(site):
    first, second = site.keys(search("federated")), site.keys(search("federated", page=2))
    assert (len(first), len(set(first + second))) == (20, 25)
    assert 'rel="next"' in site.get(search("federated")).text
    assert 'rel="next"' not in site.get(search("federated", page=2)).text
    assert "There is no page 9" in site.get(search("federated", page=9)).text


def test_each_facet_leads_to_as_many_papers_as_it_counts(site):
    found = facets(site, "jailbreak OR heron")
    assert {"With code", "ICML", "2025", "jailbreaks", "thesis"} <= found.keys()
    for name in ("With code", "ICML", "2025", "jailbreaks", "thesis"):
        number, query = found[name]
        assert len(site.keys(search(query))) == int(number), name


def test_a_facet_that_is_on_turns_itself_off(site):
    assert facets(site, "heron year:2024 venue:ICML")["2024"] == ("✕", "heron venue:ICML")
    assert facets(site, "heron OR year:2024")["2024"][0] != "✕"


def test_a_query_without_matches_gets_a_suggestion_marked_as_such(site):
    page = site.get(search("jailbraek")).text
    assert "No paper matches" in page
    assert re.search(r"Did you mean <a[^>]*>jailbreak<", page)


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        (search("titel:x"), "title:"),
        (search("x", sort="colour"), "relevance"),
        (search("x", page="-1"), "page is a number"),
        ("/topics?q=year:soon", "cannot be read"),
        ("/trends?q=titel:x", "title:"),
        ("/trends?before=2024", "both sides"),
        ("/trends?" + "q=a&" * 8, "at most 7"),
        ("/map?q=titel:x", "title:"),
        ("/map.json?q=titel:x", "title:"),
        ("/download?format=docx", "no export format"),
    ],
)
def test_a_request_that_cannot_be_right_is_told_why(site, address, reason):
    response = site.get(address)
    assert response.status_code == 400
    assert reason in response.text


@settings(max_examples=25)
@given(
    st.sampled_from(["/search", "/topics", "/trends", "/map"]),
    st.dictionaries(
        st.sampled_from(["q", "about", "page", "within", "before", "after"]),
        st.text(max_size=12) | st.text('()"*:-\0 a1', max_size=8),
    ),
)
def test_no_parameter_breaks_a_page(site, address, parameters):
    assert site.get(address, params=parameters).status_code in (200, 400)


def test_every_export_format_is_offered_and_downloads(site, original):
    links = re.findall(r'href="(/download[^"]+)"', site.get(search("jailbreak")).text)
    with Catalog(original) as catalog:
        formats = catalog.export_formats()
        catalog.export("jailbreak", output=(bibtex := io.BytesIO()), format="bibtex")
    for link, format in zip(links, formats, strict=True):
        response = site.get(html.unescape(link))
        assert response.status_code == 200, format.name
        assert response.headers["content-type"].startswith(format.media_type)
        assert f'"jailbreak{format.extension}"' in response.headers["content-disposition"]
        assert format.binary or "TidalGuard" in response.text
    assert site.get("/download?q=jailbreak&format=bibtex").content == bibtex.getvalue()
    assert len(site.get("/download?q=federated&format=json&page=2").json()) == 25


def test_a_paper_page_has_all_that_is_known(site):
    page = site.get("/paper/tidal").text
    for expected in (
        "<mfrac>",
        "$5 to train and $10 to run",
        "Łukasz Brändt",
        'href="https://github.com/example/tidalguard"',
        "@inproceedings{tidal,",
        "A private thought",
        ">jailbreaks</a>",
    ):
        assert expected in page
    assert re.search(r"Appearances</dt>\s*<dd><ul><li>ICML 2024", page)
    for heading in ("Similar papers", "Mentioned by"):
        assert re.search(rf'{heading}</h2>\s*<ul><li>\s*<a href="/paper/breaking"', page)


def test_a_paper_is_found_by_the_start_of_its_key(site):
    assert "TidalGuard" in site.get("/paper/tid").text
    assert site.get("/paper/absent").status_code == 404
    assert site.get("/paper/%00%ff").status_code == 404


def test_similar_papers_are_shown_before_they_are_stored(start, original, catalog):
    catalog.ingest([original.with_suffix(".json")], quick=True)
    page = start([catalog.path], {"plugins": {"catalog": {}}}).get("/paper/tidal").text
    assert re.search(r'Similar papers</h2>\s*<ul><li>\s*<a href="/paper/breaking"', page)


def test_the_overviews_count_the_selection(site):
    assert "28 papers, from 2024 to 2025" in site.get("/").text
    topics = site.get("/topics?q=heron").text
    assert re.search(r">federated learning</a></h2>.*?<span>5 papers · 100.0%", topics, re.S)
    assert "jailbreaks" not in topics
    trends = site.get("/trends?q=jailbreak&q=heron").text
    assert trends.count("<polyline") == 2
    assert '>3</a> <span class="muted">21.4%' in trends
    assert {point["key"] for point in site.get("/map.json?q=jailbreak").json()["points"]} == {
        "tidal",
        "breaking",
    }


def test_an_empty_catalog_has_every_page(start, catalog):
    catalog.db_upgrade()
    visitor = start([catalog.path], {"plugins": {"catalog": {}}})
    for address in ("/", "/search", "/topics", "/trends", "/map", "/map.json", "/download"):
        assert visitor.get(address).status_code == 200, address
    assert "can add some" in visitor.get("/").text


def test_pages_show_what_another_program_changed(own_site, catalog, write, monkeypatch):
    monkeypatch.setattr("catalog.web.threads.QUIET_SECONDS", 0)
    assert "28 papers" in own_site.get("/").text
    assert facets(own_site, "heron")["ICML"][0] == "5"
    late = [{"title": "A Late Heron", "venue": "ICML", "year": 2025, "authors": ["Io Late"]}]
    catalog.ingest([write("late.json", json.dumps(late))])
    assert "29 papers" in own_site.get("/").text
    assert facets(own_site, "heron")["ICML"][0] == "6"


def test_browsing_goes_on_while_another_program_writes_and_forms_wait(own_site, path, catalog):
    from concurrent.futures import ThreadPoolExecutor

    form = {"csrftoken": own_site.token(), "action": "note-add"}
    ingest = sqlite3.connect(path, isolation_level=None)
    ingest.execute("BEGIN IMMEDIATE")
    ingest.execute("DELETE FROM paper_tags")
    with ThreadPoolExecutor(6) as pool:
        sent = [
            pool.submit(own_site.post, "/paper/tidal", data=form | {"note": f"waited {n}"})
            for n in range(6)
        ]
        time.sleep(0.2)
        try:
            for address in ("/", search("tag:thesis"), "/paper/tidal", "/download?format=json"):
                assert "thesis" in own_site.get(address).text
            assert own_site.get("/catalog/papers").status_code == 200
            assert not any(each.done() for each in sent)
        finally:
            ingest.close()
    assert [each.result().status_code for each in sent] == [303] * 6
    assert len(catalog.get("tidal").notes) == 7
