"""Filters, the chart and the map in real Chromium."""

import pytest
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 340, "height": 700}, "has_touch": True}
PICTURE = "canvas => canvas.toDataURL()"
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

expect.set_options(timeout=30_000)


def test_every_filter_is_in_view_on_a_phone_and_a_tap_removes_it(site, open_page):
    address = site.base_url.join("/search?q=heron+Venue:icml+-has:code+year:1990..1999")
    page = open_page(address, **PHONE)
    filters = page.get_by_role("list", name="Active filters").get_by_role("link")
    expect(filters).to_have_text(["Venue:icml ✕", "-has:code ✕", "year:1990..1999 ✕"])
    expect(filters.last).to_be_in_viewport(ratio=1)
    filters.last.tap()
    expect(page.locator("#total")).to_have_text("5 papers")
    expect(page.locator("#filters [aria-current]")).to_have_text("ICML✕")


def test_without_its_script_the_map_says_so_and_draws_nothing(site, open_page):
    page = open_page(site.base_url.join("/map"), java_script_enabled=False)
    assert "needs JavaScript" in page.inner_text("main") and not page.is_visible("canvas")


def test_the_first_facet_is_a_few_keys_from_the_search_box(site, open_page):
    page = open_page(site.base_url.join("/search"))
    page.focus("input[name=q]")
    for key in ["Tab"] * 6 + ["Enter", "Tab"]:
        page.keyboard.press(key)
    expect(page.locator("#filters a").first).to_be_focused()


@pytest.mark.parametrize(("options", "point"), [({}, ".lines a"), (PHONE, ".years a")])
def test_a_point_of_the_chart_opens_its_papers(site, open_page, options, point):
    page = open_page(site.base_url.join("/trends?q=heron"), **options)
    page.locator(point).first.click()
    expect(page.locator("#total")).to_have_text("3 papers")


@pytest.fixture
def crowded_map(site, open_page):
    """A map on a phone, with one paper in the middle and another 12 pixels to its right."""
    points = [
        {"key": "tidal", "label": "Middle", "x": 0.5, "y": 0.5, "theme": "Federated learning"},
        {"key": "breaking", "label": "Beside", "x": 0.548, "y": 0.5, "theme": "Jailbreaks"},
    ]
    page = open_page(site.base_url.join("/"), **PHONE)
    page.route("**/map.json", lambda asked: asked.fulfill(json={"points": points, "total": 2}))
    page.goto(str(site.base_url.join("/map")))
    expect(page.locator("#state")).to_have_text("2 papers")
    return page


def tap(page, right=0):
    box = page.locator("canvas").bounding_box()
    page.tap("canvas", position={"x": box["width"] / 2 + right, "y": box["height"] / 2})


def test_a_second_tap_opens_the_named_paper_though_a_neighbour_is_nearer(crowded_map):
    tap(crowded_map)
    expect(crowded_map.locator("#tip a")).to_have_text("Middle")
    tap(crowded_map, right=9)
    crowded_map.wait_for_url("**/paper/tidal")


@pytest.mark.parametrize("leave", [tap, lambda page: page.tap("#tip a")], ids=["dot", "name"])
def test_back_from_a_paper_gives_the_same_view_of_the_map(crowded_map, leave):
    page = crowded_map
    page.get_by_role("button", name="Zoom in").tap()
    page.get_by_role("button", name="Federated learning").tap()
    tap(page)
    page.evaluate(NEXT_FRAME)
    before = page.locator("canvas").evaluate(PICTURE)
    leave(page)
    page.wait_for_url("**/paper/tidal")
    page.go_back()
    expect(page.locator("#tip a")).to_have_text("Middle")
    page.evaluate(NEXT_FRAME)
    assert page.locator("canvas").evaluate(PICTURE) == before


def test_the_legend_gives_no_second_count_to_a_topics_name(crowded_map):
    expect(crowded_map.locator("#legend button")).to_have_text(["Federated learning", "Jailbreaks"])
    crowded_map.locator("#legend button").first.tap()
    expect(crowded_map.locator("#state")).to_have_text("2 papers, 1 in this colour")
