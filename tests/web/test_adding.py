import gzip
import io
import re
import shutil
import time
import zipfile

import pytest
from playwright.sync_api import expect

from catalog.web import forms, recorded_files
from tests.samples import KITES, MOSS, PEBBLES, lines

PASTED = f"ICML 2021\n\n{PEBBLES['abstract']}\n\n{MOSS['abstract']}\n"


def finished(visitor, response):
    while "<progress" in response.text:
        time.sleep(0.2)
        response = visitor.get(response.url)
    return response


def upload(visitor, *files, **form):
    sent = visitor.submit("/-/add", files=[("files", each) for each in files] or None, **form)
    return finished(visitor, sent)


def keep(visitor, preview):
    return finished(visitor, visitor.submit(preview.url, action="keep"))


def test_pasted_abstracts_are_shown_then_kept_then_undone(own_site, catalog, open_page):
    page = open_page(own_site.base_url.join("/-/add"))
    page.fill("textarea", PASTED)
    page.get_by_role("button", name="See what is there").click()
    expect(page.locator("h1")).to_have_text("2 papers understood")
    expect(page.locator(".result .place")).to_have_text(["ICML 2021"] * 2)
    assert catalog.stats().papers == 28
    page.get_by_role("button", name="Keep them").click()
    expect(page.locator("h1")).to_have_text("2 papers added")
    assert catalog.search("pebbles")[0].abstract == PEBBLES["abstract"]
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_contain_text("28 papers")
    page.get_by_role("link", name="Add", exact=True).click()
    expect(page.locator("textarea")).to_have_value("")


def test_a_dropped_file_is_taken_as_a_chosen_one(own_site, open_page):
    page = open_page(own_site.base_url.join("/-/add"))
    script = """text => {
        const dragged = new DataTransfer();
        dragged.items.add(new File([text], "a.jsonl"));
        return dragged;
    }"""
    page.dispatch_event("h1", "drop", {"dataTransfer": page.evaluate_handle(script, lines(KITES))})
    page.get_by_role("button", name="See what is there").click()
    expect(page.locator(".result h2")).to_have_text([KITES["title"]])


@pytest.mark.parametrize(
    "name", ["../../x.jsonl", "/tmp/x.jsonl", "..\\..\\x.jsonl", "..", ".x", "é" * 200]
)
def test_an_upload_never_chooses_its_place(own_site, catalog, tmp_path, name):
    assert "1 paper added" in keep(own_site, upload(own_site, (name, lines(MOSS)))).text
    (kept,) = (path for path in (tmp_path / "catalog-files").rglob("*") if path.is_file())
    assert kept.parent.parent.name == "catalog-files" and kept.read_text() == lines(MOSS)
    assert catalog.sources()[-1].location == str(kept)


def test_an_uploaded_bibliography_cannot_name_a_pdf_on_the_server(own_site, catalog, write):
    entry = f"@book{{jam, title = {{Jam}}, file = {{{write('private.pdf', b'%PDF-1.4')}}}}}"
    keep(own_site, upload(own_site, ("a.bib", entry)))
    assert catalog.get("jam").files == []


def test_another_file_of_the_same_name_is_no_edit_and_the_same_file_no_copy(own_site, catalog):
    for paper in (MOSS, KITES, MOSS):
        keep(own_site, upload(own_site, ("a.jsonl", lines(paper)), tag="mine"))
    assert catalog.search("mytag:mine").total == 2 and len(catalog.sources()) == 3


def test_what_is_not_understood_cannot_be_kept_and_says_why(own_site, tmp_path):
    preview = upload(own_site, ("<b>photo.png", b"\x89PNG\r\n\x1a\n" + bytes(64)))
    assert "an image" in preview.text and 'value="keep"' not in preview.text
    assert own_site.submit(preview.url, action="discard").status_code == 200
    assert "<h1>Add papers" in own_site.submit(preview.url, action="keep").text
    assert not (tmp_path / "catalog-files").exists()


def test_discarding_gives_back_the_form_as_it_was_typed(own_site):
    preview = upload(own_site, text=PASTED, venue="CoRL", year="2019", tag="mine")
    form = own_site.submit(preview.url, action="discard").text
    assert re.findall(r'name="(?:venue|year|tag)" value="(\w*)"', form) == ["CoRL", "2019", "mine"]
    assert ">ICML 2021\n" in form


def test_undoing_an_upload_lists_what_stayed_and_shows_on_its_receipt(own_site, catalog):
    receipt = keep(own_site, upload(own_site, ("a.jsonl", lines(MOSS, KITES)))).url
    step = catalog.history()[0].id
    catalog.note("rottgar2020moss", "Mine")
    page = own_site.submit("/-/history", undo=step, back="/").text
    listed = re.search(r'(?s)notice stayed">(.*?)</div>', page)[1]
    assert re.findall(r'/paper/(\w+)"', listed) == ["rottgar2020moss"]
    undone = own_site.get(receipt).text
    assert "was undone" in undone and "papers added" not in undone and 'name="undo"' not in undone
    catalog.undo(catalog.history()[0].id)
    assert "2 papers added" in own_site.get(receipt).text


def test_a_bad_form_comes_back_with_its_text(own_site):
    response = upload(own_site, text="My abstract", year="last")
    assert response.status_code == 400 and ">My abstract</textarea>" in response.text


def test_an_upload_has_a_limit_and_needs_the_right_to_write(own_site, start, path, monkeypatch):
    public = start([path], {"plugins": {"catalog": {}}})
    assert (
        public.get("/-/add").status_code == public.submit("/-/add", text=PASTED).status_code == 403
    )
    assert own_site.post("/-/add", data={"text": PASTED}).status_code == 403
    monkeypatch.setattr(forms, "MAX_UPLOAD_BYTES", 2_000_000)
    assert "at most 2 MB" in upload(own_site, ("a.txt", bytes(2_000_001))).text
    assert ">An upload can have at most 2 MB" in upload(own_site, ("a.txt", bytes(3_000_001))).text
    assert "0 papers understood" in upload(own_site, ("a.txt", bytes(2_000_000))).text


def test_a_pdf_is_kept_beside_the_catalog_and_opens_at_the_page_of_a_hit(own_site, catalog, shared):
    content = min(
        (shared / "pdfs").rglob("*.pdf"), key=lambda file: file.stat().st_size
    ).read_bytes()
    keep(own_site, upload(own_site, ("paper.pdf", content)))
    (paper,) = catalog.search("has:text")
    link = re.search(
        r'href="(/-/pdf/[^"]+)#page=\d+"', own_site.get("/search?q=text:references").text
    )
    assert f'href="{link[1]}"' in own_site.get(f"/paper/{paper.key}").text
    served = own_site.get(link[1])
    assert (served.content, served.headers["content-type"]) == (content, "application/pdf")
    for other in (f"{paper.key}/2", "tidal/1", "tidal/0", "..%2Fcatalog.db/1"):
        assert own_site.get(f"/-/pdf/{other}").status_code == 404
    catalog.path.with_name("catalog-files").joinpath(paper.files[0]).write_text("A secret")
    assert own_site.get(link[1]).status_code == 404


def zipped(name, content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def test_a_zipped_pdf_opens_also_once_the_catalogs_folder_is_renamed(start, path, shared):
    content = min((shared / "pdfs").rglob("*.pdf"), key=lambda f: f.stat().st_size).read_bytes()
    (old := path.with_name("old")).mkdir()
    asked = {"plugins": {"catalog": {"local": True}}}
    visitor = start([shutil.copy(path, old)], asked)
    keep(visitor, upload(visitor, ("a.zip", zipped("pdfs/paper.pdf", content))))
    address = f"/-/pdf/{visitor.keys('/search?q=has:text')[0]}/1"
    assert visitor.get(address).content == content
    new = old.rename(old.with_name("new"))
    visitor = start([new / "catalog.db"], asked)
    assert visitor.get(address).content == content
    next(new.rglob("a.zip")).write_bytes(zipped("pdfs/paper.pdf", b"%PDF-1.4 Another"))
    assert visitor.get(address).status_code == 404


def test_only_the_recorded_member_is_unpacked_and_within_a_limit(tmp_path, monkeypatch):
    (folder := tmp_path / "read!").mkdir()
    (folder / "a.zip").write_bytes(zipped("b.zip", zipped("c.pdf.gz", gzip.compress(b"Four"))))

    def opened(member):
        return recorded_files.open_recorded(f"{folder}/a.zip!/{member}", tmp_path / "catalog.db")

    with opened("b.zip!/c.pdf.gz") as content:
        assert content.read() == b"Four"
    assert opened("other.pdf") is opened("b.zip!/c.pdf.gz!/d") is None
    monkeypatch.setattr(recorded_files, "MAX_UPLOAD_BYTES", 3)
    assert opened("b.zip!/c.pdf.gz") is None
