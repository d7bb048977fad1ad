"""Reviewing, screening, marking, editing and undoing on the pages."""

import re
from html import unescape

import pytest
from playwright.sync_api import expect

from tests.samples import MOSS, PEBBLES, lines

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True}


def test_screening_goes_by_keyboard_with_a_reason_and_an_undo(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/-/screen?q=heron"))
    for keys, left in ((["y"], 4), (["x", *"no sea", "Enter"], 3), (["r"], 2), (["u"], 3)):
        page.wait_for_load_state()
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#left")).to_have_text(f"{left} of 5 left")
    report = catalog.screen_report("heron")
    assert (report.kept, [each.reason for each in report.reasons]) == (1, ["no sea"])


def test_screening_goes_by_touch_and_a_skipped_paper_comes_last(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/-/screen?q=jailbreak"), **PHONE)
    first = page.locator(".screened h2").inner_text()
    page.get_by_role("button", name="Skip").tap()
    expect(page.locator(".screened h2")).not_to_have_text(first)
    page.get_by_role("button", name="Keep").tap()
    expect(page.locator(".screened h2")).to_have_text(first)
    assert catalog.search("status:to-read").total == 1


@pytest.mark.parametrize(("key", "papers"), [("y", 1), ("n", 2)])
def test_a_doubtful_pair_is_settled(own_site, catalog, write, open_page, key, papers):
    pair = [
        {**MOSS, "abstract": None, "title": f"{MOSS['title']} in {who} Adults"}
        for who in ("", "Young")
    ]
    catalog.ingest([write("a.jsonl", lines(*pair))], quick=True)
    page = open_page(own_site.base_url.join("/-/review"))
    expect(page.locator(".pair h2")).to_have_count(2)
    page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("Nothing to review")
    expect(page.locator(".done")).to_contain_text(f"Done: “{MOSS['title'][:20]}")
    assert catalog.search("moss").total == papers


def test_an_abstract_gets_a_title_that_a_search_finds(own_site, catalog, write, open_page):
    rows = [
        {"abstract": PEBBLES["abstract"]},
        {"title": "Of Other Matters", "authors": ["Odo Loon"]},
    ]
    catalog.ingest([write("a.jsonl", lines(*rows))], quick=True)
    page = open_page(own_site.base_url.join("/-/review"))
    page.fill("[name=words]", "matters")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="This one").click()
    expect(page.locator("h1")).to_have_text("Nothing to review")
    assert catalog.search("pebbles")[0].title == "Of Other Matters"


def test_ticked_results_or_all_are_marked_in_one_step(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/search?q=federated"))
    for box in page.locator(".tick").all()[:2]:
        box.check()
    page.get_by_label("The tag to add").fill("two")
    page.keyboard.press("Enter")
    expect(page.locator(".done")).to_contain_text("two")
    page.click(".marking summary")
    expect(page.get_by_label("The tag to add")).to_have_value("")
    page.get_by_label("The tag to add").fill("later")
    page.select_option("[name=which]", "all")
    page.get_by_role("button", name="Set status").click()
    expect(page.locator(".done")).to_contain_text("status to-read")
    expect(page.get_by_label("The tag to add")).to_have_value("later")
    assert [catalog.search(query).total for query in ("mytag:two", "status:to-read")] == [2, 25]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Redo")).to_be_visible()
    assert "q=federated" in page.url and not catalog.search("has:status")


def test_all_results_are_not_marked_if_they_have_changed(own_site, catalog):
    response = own_site.submit("/search?q=heron", action="tag", tag="x", which="all", total="4")
    assert (response.status_code, catalog.search("mytag:x").total) == (400, 0)


def test_a_saved_searchs_new_papers_open_and_then_are_not_new(own_site, catalog, write):
    own_site.submit("/search?q=heron+OR+moss", action="save", name="birds & moss")
    catalog.ingest([write("a.jsonl", lines(MOSS))], quick=True)
    assert ">1 new<" in own_site.get("/").text
    assert own_site.keys(own_site.submit("/", saved="birds & moss").url) == ["rottgar2020moss"]
    assert " new<" not in own_site.get("/").text


def test_only_the_fields_that_were_changed_are_edited(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/paper/tidal"))
    page.get_by_text("Edit its fields").click()
    catalog.edit("tidal", venue="ICLR")
    page.get_by_label("Year").fill("soon")
    page.get_by_label("Authors").fill("Brändt, Łukasz; {Reed and Reed}")
    form = dict(page.evaluate("[...new FormData(document.querySelector('.fields'))]"))
    refused = own_site.submit("/paper/tidal", **{n: v for n, v in form.items() if n != "csrftoken"})
    assert refused.status_code == 400 and "{Reed and Reed}" in refused.text
    page.get_by_label("Year").fill("2023")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".done")).to_contain_text("edit authors, year of")
    paper = catalog.get("tidal")
    assert (paper.venue, paper.year, paper.authors) == (
        "ICLR",
        2023,
        ["Łukasz Brändt", "Reed and Reed"],
    )


def test_a_note_is_edited_in_its_place_and_the_history_takes_that_back(own_site, catalog):
    catalog.note("tidal", "Second")
    first = re.search(r'name="checksum" value="(\w+)"', own_site.get("/paper/tidal").text)[1]
    own_site.send_form(action="note-edit", checksum=first, note="A wiser thought")
    assert catalog.get("tidal").notes == ["A wiser thought", "Second"]
    assert catalog.search("note:wiser")
    late = own_site.send_form(action="note-edit", checksum=first, note="Too late")
    assert late.status_code == 404 and ">Too late</textarea>" in late.text
    step = catalog.history(limit=1)[0].id
    assert "A private thought" in own_site.get(f"/-/history?step={step}").text
    own_site.submit("/-/history", undo=str(step))
    assert catalog.get("tidal").notes == ["A private thought", "Second"]


def test_a_paper_that_left_is_restored_from_the_history(own_site, catalog):
    catalog.remove("tidal")
    assert 'name="restore" value="tidal"' in own_site.get("/-/history").text
    own_site.submit("/-/history", restore="tidal")
    assert catalog.get("tidal").notes


@pytest.mark.parametrize(
    "back", ["//other.example/", "https://other.example", "/\\other.example", "\r\nx: y"]
)
def test_an_undo_leads_back_only_to_this_site(own_site, catalog, back):
    form = {"csrftoken": own_site.token(), "undo": str(catalog.history()[0].id), "back": back}
    assert re.fullmatch(
        r"/[\w%][^\\\s]*", own_site.post("/-/history", data=form).headers["location"]
    )


def test_the_themes_page_is_the_briefing_with_links_to_the_papers(site, original):
    page = site.get("/-/themes?q=federated&count=5").text
    assert len(re.findall("<h2>", page)) == 5
    assert len(set(re.findall(r'href="/paper/([^"]+)"', page))) == 25
    address = unescape(re.search(r'href="(/download[^"]*markdown[^"]*)"', page)[1])
    assert "25 papers" in site.get(address).text and "in 5 themes" in site.get(address).text


def test_an_authors_page_has_only_that_persons_papers(site):
    address = re.findall(r'href="(/-/person/[^"]+)"', site.get("/paper/tidal").text)[1]
    assert site.keys(address) == ["breaking", "hostile", "tidal"]
    assert "Łukasz Brändt" in site.get(address).text and "amesakes" in site.get(address).text
    assert site.get("/-/person/Quillon%20Mara%20Lei").status_code == 404


def test_an_edit_outlasts_another_form_and_a_double_click_is_one_step(own_site, catalog, open_page):
    page, steps = open_page(own_site.base_url.join("/paper/tidal")), len(catalog.history())
    page.get_by_text("Edit", exact=True).click()
    page.get_by_label("Note 1", exact=True).fill("Half rewritten")
    page.get_by_role("button", name="Reading").evaluate(
        "b => { b.click(); b.form.requestSubmit(b) }"
    )
    expect(page.locator("[aria-pressed=true]")).to_have_text("Reading")
    expect(page.get_by_label("Note 1", exact=True)).to_have_value("Half rewritten")
    assert len(catalog.history()) == steps + 1


def test_a_field_that_was_changed_meanwhile_is_not_overwritten_unasked(own_site, catalog):
    def was(page):
        return {"was-year": re.search(r'name="was-year" value="(\w+)"', page.text)[1]}

    stale = was(own_site.get("/paper/tidal"))
    catalog.edit("tidal", year=2001)
    refused = own_site.submit("/paper/tidal", action="edit", year="2002", **stale)
    assert "Year: 2001" in refused.text and 'value="2002"' in refused.text
    own_site.submit("/paper/tidal", action="edit", year="2002", **was(refused))
    assert catalog.get("tidal").year == 2002


def test_ticks_survive_a_refusal_and_a_saved_search_can_be_removed(own_site, catalog):
    refused = own_site.submit("/search?q=jailbreak", action="tag", tag="", key="tidal")
    assert re.findall(r'"Tick (\w+)" checked', refused.text) == ["tidal"]
    catalog.saved_add("birds", "heron")
    assert (
        "--"
        not in re.search(
            'role="alert">([^<]*)', own_site.submit("/search?q=a", action="save", name="birds").text
        )[1]
    )
    own_site.submit("/", remove="birds")
    assert catalog.saved_list() == []


def test_a_status_for_many_says_how_many_decisions_it_replaced(own_site, catalog):
    catalog.set_status("excluded", "tidal")
    form = {"action": "status", "status": "read", "which": "all", "total": "2"}
    assert "an earlier decision on 1<" in own_site.submit("/search?q=jailbreak", **form).text


def test_ticks_outlast_paging_until_they_are_used(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/search?q=federated"))
    keys = [page.locator(".tick").first.get_attribute("value")]
    page.locator(".tick").first.check()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("option[value=ticked]")).to_have_text("The 1 ticked paper")
    keys.append(page.locator(".tick").last.get_attribute("value"))
    page.locator(".tick").last.check()
    page.get_by_label("The tag to add").fill("both")
    page.get_by_role("button", name="Add tag").click()
    expect(page.locator(".done")).to_be_visible()
    assert {paper.key for paper in catalog.search("mytag:both")} == set(keys)
    expect(page.locator(".tick:checked, #marking [name=key]")).to_have_count(0)


def test_a_draft_outlasts_its_tab_and_what_another_tab_saves(own_site, catalog, open_page):
    mine = open_page(own_site.base_url.join("/paper/tidal"))
    other = mine.context.new_page()
    other.goto(mine.url)
    rewrite = """(boxes, text) => boxes.forEach((box) => {
        box.closest("details").open = true;
        box.value = text;
        box.dispatchEvent(new Event("input"));
    })"""
    for page, text in ((mine, "Mine"), (other, "Theirs")):
        page.locator("[name=publisher], .noted textarea").evaluate_all(rewrite, text)
    catalog.edit("tidal", publisher="Theirs")
    with other.expect_navigation():
        other.get_by_role("button", name="Save note").click()
    mine.reload()
    expect(mine.locator(".conflict")).to_contain_text(["to “Theirs”", "you were rewriting"])
    expect(mine.locator("[name=publisher]")).to_have_value("Mine")
    mine.close()
    other.reload()
    expect(other.locator("[data-adopts]")).to_have_value("Mine")
    assert catalog.get("tidal").notes == ["Theirs"]


def test_every_box_of_a_form_keeps_a_draft(site):
    for address in ("/paper/tidal", "/search?q=heron", "/-/screen?q=heron", "/-/add"):
        forms = "".join(re.findall(r'(?s)<form method="post".*?</form>', site.get(address).text))
        boxes = re.findall(r"<(?:textarea|input(?![^>]* type=))[^>]*>", forms)
        assert boxes and all('data-draft="' in box for box in boxes), address


def test_a_reason_for_a_paper_that_is_kept_becomes_its_note(own_site, catalog):
    own_site.submit("/-/screen", paper="breaking", status="to-read", reason="A good baseline")
    paper = catalog.get("breaking")
    assert (paper.status, paper.notes) == ("to-read", ["A good baseline"])


@pytest.mark.parametrize("address", ["/-/screen?q=tidalguard", "/paper/tidal"])
def test_a_decision_that_was_made_meanwhile_is_not_replaced_unasked(own_site, catalog, address):
    def exclude(page):
        was = re.search(r'name="was" value="([^"]*)"', page.text)[1]
        return own_site.submit(address, action="status", paper="tidal", status="excluded", was=was)

    stale = own_site.get(address)
    catalog.set_status("read", "tidal")
    refused = exclude(stale)
    assert "“read” meanwhile" in refused.text and catalog.get("tidal").status == "read"
    exclude(refused)
    assert catalog.get("tidal").status == "excluded"


def test_a_pair_that_was_settled_meanwhile_stays_so(own_site, catalog):
    catalog.split(["tidal", "breaking"])
    refused = own_site.submit("/-/review", paper="tidal", other="breaking", answer="same")
    assert "settled meanwhile" in refused.text and catalog.stats().papers == 28
