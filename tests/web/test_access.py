import asyncio
import re

import pytest

from tests.samples import rows

READ = {"action": "status", "status": "read"}
PAGES = ("/", "/search?q=jailbreak", "/download", "/paper/tidal", "/topics", "/trends", "/map")
PAGES += ("/map.json", "/-/themes", "/-/person/Mara%20Quillon")
PAGES += ("/-/add", "/-/review", "/-/screen", "/-/history")


def test_the_forms_change_tags_notes_and_status(own_site, catalog):
    assert own_site.send_form(**READ).status_code == 303
    own_site.send_form(action="tag-add", tag="chapter 2 & 3")
    own_site.send_form(action="tag-remove", tag="thesis")
    own_site.send_form(action="note-add", note="Two\r\nlines ✓")
    paper = catalog.get("tidal")
    assert paper.status == "read"
    assert [tag.name for tag in paper.tags if tag.kind == "user"] == ["chapter 2 & 3"]
    assert paper.notes == ["A private thought", "Two\nlines ✓"]
    own_site.send_form(action="status", status="")
    assert catalog.get("tidal").status is None


def test_deleting_a_note_twice_leaves_the_next_one(own_site, catalog):
    catalog.note("tidal", "Keep this")
    first = re.search(r'name="checksum" value="(\w+)"', own_site.get("/paper/tidal").text)[1]
    sent = [own_site.send_form(action="note-remove", checksum=first) for _ in range(2)]
    assert [response.status_code for response in sent] == [303, 404]
    assert catalog.get("tidal").notes == ["Keep this"]


def test_a_form_that_cannot_be_right_is_told_why(own_site, catalog):
    before = catalog.get("tidal")
    for form, reason in [
        ({"action": "status", "status": "skimmed"}, "is no status"),
        ({"action": "tag-add", "tag": " "}, "needs a name"),
        ({"action": "note-add"}, "does not say what to change"),
        ({"action": "note-add", "note": "x" * 1_000_001}, "at most 1,000,000 bytes"),
    ]:
        response = own_site.send_form(**form)
        assert (response.status_code, reason in response.text) == (400, True)
    assert own_site.get("/paper/tidal", params=READ).status_code == 200
    assert own_site.post("/search").status_code in (403, 405)
    assert catalog.get("tidal") == before


def test_a_write_needs_the_token_that_this_browser_was_given(own_site, catalog):
    token = own_site.token()
    for form in ({}, {"csrftoken": ""}, {"csrftoken": "é"}, {"csrftoken": token[:-1]}):
        assert own_site.post("/paper/tidal", data=READ | form).status_code == 403
    own_site.cookies.clear()
    assert own_site.post("/paper/tidal", data=READ).status_code == 403
    assert own_site.post("/paper/tidal", data=READ | {"csrftoken": token}).status_code == 403
    assert own_site.send_form(**READ, csrftoken=token).status_code == 403
    assert catalog.get("tidal").status is None


def test_a_write_must_come_from_this_machine_and_this_site(own_site, catalog):
    for headers in [
        {"host": "other.example"},
        {"host": "localhost.other.example"},
        {"host": "127.0.0.1.other.example"},
        {"host": "localhost@other.example"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "same-site"},
        {"x-forwarded-for": "192.0.2.1"},
        {"forwarded": "for=192.0.2.1"},
    ]:
        assert own_site.send_form(**READ, headers=headers).status_code == 403, headers
    assert catalog.get("tidal").status is None
    for host in ("localhost:8001", "LOCALHOST", "[::1]:8001", "127.0.0.1"):
        assert own_site.send_form(**READ, headers={"host": host}).status_code == 303, host


def test_another_programs_odd_cookie_does_not_stop_a_write(own_site):
    token = own_site.token()
    cookie = f'other={{"a": [1]}}; catalog_csrf={own_site.cookies["catalog_csrf"]}'
    response = own_site.post(
        "/paper/tidal", data=READ | {"csrftoken": token}, headers={"cookie": cookie}
    )
    assert response.status_code == 303


def test_a_local_server_shows_nothing_under_another_name(site):
    for address in ("/paper/tidal", "/papers/notes.json"):
        assert "private thought" in site.get(address).text
        assert site.get(address, headers={"host": "other.example"}).status_code == 403


@pytest.mark.parametrize(
    ("settings", "editor", "other"),
    [({}, "root", "ada"), ({"editors": {"id": "ada"}}, "ada", "bo")],
)
def test_elsewhere_only_an_editor_writes(start, path, catalog, settings, editor, other):
    from catalog.web.access import COOKIE, csrf_token
    from catalog.web.site import find_site

    visitor = start([path], {"plugins": {"catalog": settings}})
    visitor.cookies.set(COOKIE, secret := "s" * 20)
    site = find_site(visitor.datasette, settings)
    for name, status in [(None, 403), (other, 403), (editor, 303)]:
        assert catalog.get("tidal").status is None
        if name:
            visitor.sign_in(name)
        assert bool(visitor.token()) == (name == editor)
        # A valid token, so that only the permission can be what refuses.
        request = type("Request", (), {"actor": name and {"id": name}})
        form = READ | {"csrftoken": csrf_token(site, request, secret)}
        response = visitor.post("/paper/tidal", data=form, headers={"host": "lab.example"})
        assert response.status_code == status
    assert catalog.get("tidal").status == "read"
    assert visitor.post("/paper/tidal", data=READ).status_code == 403


def test_an_immutable_database_is_not_written(start, path):
    visitor = start([], {"plugins": {"catalog": {"local": True}}}, immutables=[str(path)])
    assert "read-only" in visitor.get("/paper/tidal").text
    assert "read-only" in visitor.send_form(**READ).text


ONLY_ADA = {"allow": {"id": "ada"}}


@pytest.mark.parametrize(
    "rule",
    [
        ONLY_ADA,
        {"databases": {"catalog": ONLY_ADA}},
        {"databases": {"catalog": {"tables": {"papers": ONLY_ADA}}}},
        {"databases": {"catalog": {"tables": {"notes": ONLY_ADA}}}},
    ],
    ids=["instance", "database", "papers", "notes"],
)
def test_the_pages_honour_datasettes_permissions(start, path, catalog, rule):
    visitor = start([path], rule | {"plugins": {"catalog": {"local": True}}})
    assert [visitor.get(address).status_code for address in PAGES] == [403] * len(PAGES)
    assert visitor.send_form(**READ).status_code == 403
    assert catalog.get("tidal").status is None
    visitor.sign_in("ada")
    assert [visitor.get(address).status_code for address in PAGES] == [200] * len(PAGES)


TOKENS = {"tokens": [{"token": name, "actor": {"id": name}} for name in ("ada", "bo")]}
ADA_EDITS = {"editors": {"id": "ada"}}


@pytest.mark.parametrize("is_under_database", [False, True])
def test_editors_hold_on_a_loopback_address_too(start, path, catalog, is_under_database):
    settings = {"local": True} | ({} if is_under_database else ADA_EDITS)
    databases = {"catalog": {"plugins": {"catalog": ADA_EDITS}}} if is_under_database else {}
    plugins = {"catalog": settings, "datasette-auth-tokens": TOKENS}
    visitor = start([path], {"plugins": plugins, "databases": databases})
    assert '"ada"' in asyncio.run(visitor.datasette._catalog_site.who_writes())
    assert all("until you sign in" in visitor.get(to).text for to in ("/paper/tidal", "/-/add"))
    for name, status in [(None, 403), ("bo", 403), ("ada", 303)]:
        assert catalog.get("tidal").status is None
        visitor.headers.update({"authorization": f"Bearer {name}"} if name else {})
        assert visitor.send_form(**READ).status_code == status


def test_whoever_may_not_see_the_notes_finds_no_copy_of_them(start, path, catalog):
    catalog.note("breaking", "A private doubt")
    catalog.note_remove("breaking", 1)
    tables = [
        name
        for (name,) in rows(path, "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    ]
    catalog.close()
    rule = {"databases": {"catalog": {"tables": {"notes": ONLY_ADA}}}}
    visitor = start([path], rule | {"plugins": {"catalog": {"local": True}}})

    def get(address):
        return visitor.get(f"/catalog{address}", follow_redirects=True)

    ways = [
        *("/notes_fts.json", "/_history_changes.json?_size=max", "/my_notes.json"),
        ".json?sql=select+text+from+notes",
    ]
    probes = [
        "/papers.json?_where=id+in+(select+paper_id+from+notes)",
        "/papers.json?_fts_table=notes_fts&_fts_pk=id&_search=private",
    ]
    assert [get(address).status_code for address in ways] == [403] * len(ways)
    assert all(get(address).is_client_error for address in probes)
    assert [name for name in tables if "A private" in get(f"/{name}.json?_size=max").text] == []
    assert [get(each).status_code for each in ("/papers", "")] == [200] * 2
    assert "which you may not see" in visitor.get("/search").text
    visitor.sign_in("ada")
    assert all("A private" in get(address).text for address in ways)


def test_a_form_from_before_a_restart_comes_back_with_its_text(own_site, catalog):
    typed = {"action": "note-add", "note": r"Keep \(a|b\) and $x % y$"}
    response = own_site.send_form(**typed, csrftoken="of the last start")
    assert response.status_code == 403 and f">{typed['note']}</textarea>" in response.text
    assert catalog.get("tidal").notes == ["A private thought"]
    own_site.send_form(**typed)
    assert f'<p class="note">{typed["note"]}</p>' in own_site.get("/paper/tidal").text
