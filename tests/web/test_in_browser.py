"""The served pages and the hand-out in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

from catalog import Catalog, Paper, Tag
from catalog.exports.handout import page as handout_page
from catalog.exports.options import ExportOptions
from tests.samples import lines

PAGES = ("/", "/search?q=wombats+OR+jailbreak", "/paper/hostile", "/topics", "/trends", "/map")
PAGES += (
    "/-/themes",
    "/-/add",
    "/-/review",
    "/-/screen?q=wombats",
    "/-/history",
    "/-/history?step=4",
)
PHONE = {"viewport": {"width": 340, "height": 700}, "has_touch": True}
GROUND = "getComputedStyle(document.body).backgroundColor"
INJECTED = "body script, main img, [href^='javascript' i]"

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def handout(original, tmp_path_factory):
    path = tmp_path_factory.mktemp("handout") / "papers.html"
    with Catalog(original) as catalog:
        catalog.export(output=path, notes=True, title="</title><script>window.ran = 1</script>")
    return path.as_uri()


def test_every_page_fits_a_phone_in_light_and_dark_and_text_stays_text(site, handout, open_page):
    # Without the policy, so that the escaping alone is what is tested.
    served = open_page(site.base_url.join("/"), **PHONE, bypass_csp=True)
    for address in (*PAGES, handout):
        if address == handout:
            page = open_page(handout, **PHONE, bypass_csp=True)
        else:
            (page := served).goto(str(site.base_url.join(address)))
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, address
        assert page.locator(INJECTED).count() == 0, address
        assert page.evaluate("window.ran") is None
        if address not in ("/topics", "/trends", "/map", "/-/add", "/-/review"):
            assert "<script>window.ran = 1</script>" in page.inner_text("main"), address
        page.emulate_media(color_scheme="light")
        light = page.evaluate(GROUND)
        page.emulate_media(color_scheme="dark")
        assert page.evaluate(GROUND) != light


def test_a_paper_is_found_and_marked_by_keyboard(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/"), permissions=["clipboard-read", "clipboard-write"])

    def tab_to(name, role):
        target = page.get_by_role(role, name=name).first
        page.wait_for_load_state()
        for _ in range(60):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reaches {name}")

    page.keyboard.press("/")
    page.keyboard.type("regret\n")
    page.wait_for_url("**/search?q=regret")
    tab_to("TidalGuard", "link")
    page.keyboard.press("Enter")
    page.wait_for_url("**/paper/tidal")
    above, below = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]

    tab_to("To read", "button")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="To read", pressed=True)).to_be_visible()
    tab_to("A new tag", "textbox")
    page.keyboard.type("chapter 2\n")
    expect(page.get_by_role("link", name="chapter 2")).to_be_visible()
    tab_to("A new note", "textbox")
    page.keyboard.type("a/b")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".note")).to_have_text(["A private thought", "a/b"])
    tab_to("Copy", "button")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == catalog.bibtex("tidal")
    assert catalog.get("tidal").status == "to-read"


def test_the_map_names_a_paper_on_hover_and_opens_it_on_click(site, open_page):
    points = {point["key"]: point for point in site.get("/map.json").json()["points"]}
    page = open_page(site.base_url.join("/map"))
    expect(page.locator("#state")).to_have_text("28 papers")
    box = page.locator("canvas").bounding_box()

    def place(key):
        x, y = (
            points[key]["x"] * (box["width"] - 48) + 24,
            points[key]["y"] * (box["height"] - 48) + 24,
        )
        return box["x"] + x, box["y"] + y

    def colour(key):
        x, y = place(key)
        script = "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]"
        return page.locator("canvas").evaluate(script, [x - box["x"], y - box["y"]])

    page.mouse.move(*place("hostile"))
    expect(page.locator("#tip a")).to_have_text(points["hostile"]["label"])
    assert [255] * 4 not in (colour("tidal"), colour("heron-marshes"))
    assert colour("tidal")[:3] != colour("heron-marshes")[:3]
    x, y = place("tidal")
    page.mouse.move(x, y)
    page.mouse.wheel(0, -600)
    page.mouse.move(x + 1, y)
    expect(page.locator("#tip a")).to_contain_text("TidalGuard")
    page.mouse.click(x, y)
    page.wait_for_url("**/paper/tidal")


def test_the_map_labels_its_themes_and_the_legend_singles_one_out(site, open_page):
    names = ["Reefs", "<b>Comets</b>", "Other papers"]
    points = [
        {"key": "tidal", "label": "A paper", "x": x / 2, "y": y / 30, "theme": name}
        for x, name in enumerate(names)
        for y in range(30 - x)
    ]
    page = open_page(site.base_url.join("/"))
    page.route("**/map.json", lambda asked: asked.fulfill(json={"points": points, "total": 87}))
    page.goto(str(site.base_url.join("/map")))
    expect(page.locator("#legend .key")).to_have_text(names)
    expect(page.locator("#labels span:visible")).to_have_text(names[:2])
    page.locator("#legend button").nth(1).click()
    expect(page.locator("#labels span:visible")).to_have_text(names[1:2])


def test_a_map_of_ten_thousand_papers_works_by_keyboard(site, open_page):
    grid = [
        {
            "key": "tidal",
            "label": f"{x} {y}",
            "x": x / 100,
            "y": y / 100,
            "topic": "t",
            "area": "a",
            "theme": f"Theme {x // 5}",
        }
        for x in range(100)
        for y in range(100)
    ]
    page = open_page(site.base_url.join("/"))
    page.route("**/map.json", lambda asked: asked.fulfill(json={"points": grid, "total": 12_000}))
    page.goto(str(site.base_url.join("/map")))
    expect(page.locator("#state")).to_have_text("A sample of 10,000 of 12,000 papers")
    page.focus("canvas")
    for key in ("ArrowUp", "+", "ArrowRight", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#tip a")).to_have_text("52 49")
    page.keyboard.press("Enter")
    page.wait_for_url("**/paper/tidal")


def test_the_handout_searches_and_filters_from_disk(handout, open_page):
    page = open_page(handout, offline=True)
    count = page.locator("#count")
    expect(count).to_have_text("28 papers")
    for query, found in [
        ("lukasz brandt", 1),
        ("heron -marshes", 4),
        ('"count otter"', 5),
        ("eron", 0),
        ("c++ (", 0),
        ("JAILBR", 2),
        ("heron OR otter", 10),
        ("(heron OR otter) AND NOT (marshes OR deserts)", 6),
        ("herons, colony", 5),
    ]:
        page.fill("#search", query)
        expect(count).to_have_text(f"{found} of 28 papers")
        assert page.locator("article:visible").count() == found
    page.click("#clear")
    page.locator("article .tag", has_text="thesis").first.click()
    expect(count).to_have_text("2 of 28 papers")
    page.locator("#groups").get_by_role("button", name="2024").click()
    page.reload()
    expect(page.locator("article h2")).to_contain_text(["TidalGuard"])
    expect(count).to_have_text("1 of 28 papers")
    page.check("#abstracts")
    expect(page.locator("mfrac")).to_be_visible()


def test_the_handout_reads_without_its_script(handout, open_page):
    assert open_page(handout, java_script_enabled=False).locator("article:visible").count() == 28


def test_a_handout_of_five_thousand_papers_lays_out_few_and_finds_all(tmp_path, open_page):
    papers = (
        Paper(
            key=f"p{n}",
            title=f"Study number{n}x </noscript></article><img> & 'co'",
            abstract=json.dumps(list(range(n, n + 150))),
            year=2000 + n // 200,
            tags=[Tag(f'R&D\'s "<{n % 7}>"', "user", "user")],
        )
        for n in range(5000)
    )
    with (tmp_path / "many.html").open("wb") as out:
        handout_page.write(papers, out, ExportOptions())
    page = open_page((tmp_path / "many.html").as_uri())
    expect(page.locator("#count")).to_have_text("5,000 papers")
    assert page.locator("article").count() == 30
    page.click("#more")
    assert page.locator("article").count() == 90
    page.select_option("#order", "year")
    expect(page.locator("article h2").first).to_contain_text("Study number4800x")
    page.locator("article .tag").first.click()
    expect(page.locator("#count")).to_have_text("714 of 5,000 papers")
    page.click("#clear")
    title = "Study number4999x </noscript></article><img> & 'co'"
    page.fill("#search", title)
    expect(page.locator("article h2")).to_have_text([title])


def test_the_handout_finds_other_spellings_unless_they_are_quoted(catalog, write, open_page):
    titles = [
        *("A Defence of Kelp", "Defenses of Crabs", "Randomized Eels", "TNF-α in Gulls"),
        *("TNFalpha in Seals", "The Alphabet of Tides", "Sand of Düsseldorf", "Duesseldorf Silt"),
        *("A Blur of Waves", "Valuation of Shells"),
    ]
    catalog.ingest([write("a.jsonl", lines(*({"title": title} for title in titles)))], quick=True)
    catalog.export(output=(path := catalog.path.with_name("papers.html")))
    page = open_page(path.as_uri(), offline=True)
    expected = {
        **{"defence": 2, "defense": 2, '"defence"': 1, "-defense": 8, "randomised": 1},
        **{"TNF-alpha": 2, "TNFα": 2, "Duesseldorf": 2, "Düsseldorf": 2, "blue": 0, "value": 0},
    }
    found = {}
    for query in expected:
        page.fill("#search", query)
        found[query] = page.locator("#papers article").count()
    assert found == expected


def test_a_typed_note_outlasts_another_form_and_goes_once_it_is_saved(own_site, open_page):
    page = open_page(own_site.base_url.join("/paper/tidal"))
    page.fill("textarea[data-adopts]", "Half a thought")
    page.get_by_role("button", name="Reading").click()
    expect(page.locator("[aria-pressed=true]")).to_have_text("Reading")
    expect(page.locator("textarea[data-adopts]")).to_have_value("Half a thought")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator(".note").last).to_have_text("Half a thought")
    page.reload()
    expect(page.locator("textarea[data-adopts]")).to_have_value("")


def test_back_shows_the_query_of_the_results(site, open_page):
    page = open_page(site.base_url.join("/search?q=heron"))
    page.fill("input[name=q]", "wombats")
    page.press("input[name=q]", "Enter")
    expect(page.locator("#total")).to_have_text("1 paper")
    page.go_back()
    expect(page.locator("#total")).to_have_text("5 papers")
    expect(page.locator("input[name=q]")).to_have_value("heron")


def test_the_handouts_filters_count_what_the_catalog_counts(original, handout, open_page):
    page = open_page(handout, offline=True)
    with Catalog(original) as catalog:
        area = catalog.stats().areas[0]
        assert (
            area.papers
            > catalog.sql("SELECT count(*) n FROM paper_tag_names WHERE tag = ?", [area.name])[0][
                "n"
            ]
        )
    page.locator(f'#groups [value="topic:{area.name}"]').click()
    expect(page.locator("#count")).to_have_text(f"{area.papers} of 28 papers")
    page.click("#clear")
    for year in (2024, 2025):
        page.locator(f'#groups [value="year:{year}"]').click()
    expect(page.locator("#count")).to_have_text("28 of 28 papers")
    page.emulate_media(media="print")
    expect(page.get_by_text("for 2024 · 2025")).to_be_visible()
