import json
import re
import sqlite3
from contextlib import closing

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from catalog import UsageError
from catalog.exports.obsidian import content, escaping, vault
from catalog.exports.obsidian.note import Content, Note, Subject
from catalog.model import Link, Paper, Tag

TIDAL, GEESE = "loon2021tidal", "reed2020counting"
PAPERS = (
    {"title": "Tidal sorting of pebbles", "authors": ["Ada Loon"], "year": 2021, "venue": "ICML"}
    | {"abstract": "Tides sort pebbles on beaches."},
    {"title": "Counting geese from the air", "authors": ["Bo Reed"], "year": 2020}
    | {"abstract": "We count flocks of geese with drones."},
)
NASTY = (
    "../../up: \"q\" 'r' [[link]] ![[embed]] ![i](http://x.example/i.png) #tag <b>bold</b> ==hi==",
    "---\nevil: true\n---\n%% catalog: end of paper x %%\n%% catalog: start %%",
    "<%* tR += 1 %> <%+ tp.date.now() %> `$= dv.el()` `= this.x` (a:: b) ^block",
    "```dataviewjs\nx\n``` \\[[x]] \\#y $<%+ x %>$ $[[x]]$ \x85\u2028\x1b[2J &lt;%+",
    "[[Whole]]",
    "null",
    "2021-01-01",
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "vault/.obsidian").mkdir(parents=True)
    return tmp_path / "vault/Papers"


@pytest.fixture
def sync(load, folder):
    """Export two papers once, and return a function that exports again."""
    catalog = load(*PAPERS)
    catalog.tag_add("my thesis", TIDAL)
    catalog.link_add(GEESE, TIDAL)

    def sync(query="", **options):
        return catalog.export(query, output=folder, format="obsidian", **options)

    sync()
    return sync


def properties(path):
    return yaml.safe_load(re.split(r"(?m)^---$", path.read_text("utf-8-sig"))[1])


def change(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new, 1).encode())


def rename(catalog, key):
    with closing(sqlite3.connect(catalog.path)) as sql, sql:
        sql.execute("UPDATE papers SET key = ? WHERE key = ?", (key, TIDAL))


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in found}


def test_each_paper_and_theme_has_a_note_and_every_link_leads_to_one(sync, folder, catalog):
    found = properties(folder / f"{TIDAL}.md")
    assert (found["title"], found["authors"]) == (PAPERS[0]["title"], ["Ada Loon"])
    assert (found["year"], found["tags"]) == (2021, ["my-thesis"])
    assert f"[[{TIDAL}]] Tidal sorting" in (folder / f"{GEESE}.md").read_text()
    themes = {properties(path)["catalog_theme"] for path in (folder / "Themes").iterdir()}
    assert themes == {theme.name for theme in catalog.themes()}
    notes = list(folder.rglob("*.md"))
    links = {each for path in notes for each in re.findall(r"\[\[([^]|]+)", path.read_text())}
    assert links == {path.stem for path in notes}


def test_a_second_run_rewrites_nothing(sync, folder):
    before = files(folder)
    result = sync()
    assert (result.changes, result.warnings, files(folder)) == ([], [], before)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_update_keeps_a_persons_text_properties_and_tags(sync, folder, catalog, newline):
    path = folder / f"{TIDAL}.md"
    own = "rating:   5  # of five\nseen: {at: [a, b]}\n"
    change(path, "title:", "mood: déjà vu 🌊\ntitle:")
    change(path, "year: 2021\n", f"year: 2021 # check\n{own}")
    change(path, "  - my-thesis\n", "  - my-thesis\n  - mine\n")
    change(path, "%% catalog: start", "Above.\n\n%% catalog: start")
    change(path, "## Abstract", "Inside, café.\n\n## Abstract")
    append(path, "Below, with no line end")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", newline.encode()))
    assert sync().changes == []
    catalog.edit(TIDAL, year=2022, abstract="Waves do it.")
    catalog.tag_remove("my thesis", TIDAL)
    catalog.tag_add("new", TIDAL)
    catalog.note(TIDAL, "Ask Ada.")
    assert sync().warnings == []
    (path,) = folder.glob("loon*")
    text = path.read_bytes().decode()
    for kept in (own, "# check\n", "Above.\n\n%%", "\n\nInside, café.\n\n"):
        assert kept.replace("\n", newline) in text
    assert text.startswith("\ufeff---") and text.endswith("Below, with no line end")
    assert text.count("\n") == text.count(newline)
    assert "Waves do it." in text and "Ask Ada." in text and "Tides sort" not in text
    assert (properties(path)["year"], properties(path)["tags"]) == (2022, ["mine", "new"])


@pytest.mark.parametrize("style", [{}, {"default_style": "'"}, {"default_flow_style": None}])
def test_properties_in_another_style_are_still_known(sync, folder, catalog, style):
    path = folder / f"{TIDAL}.md"
    rewritten = yaml.safe_dump(properties(path) | {"venue": ["ICML"]}, width=20, **style)
    path.write_text(f"---\n{rewritten}---{path.read_text().split('---', 2)[2]}")
    assert sync().changes == []
    catalog.edit(TIDAL, title="Tidal sorting of stones", venue="ICLR")
    assert sync().warnings == []
    found = properties(path)
    assert (found["aliases"], found["venue"]) == (["Tidal sorting of stones"], "ICLR")


def test_what_a_person_changed_in_our_part_stays_and_the_rest_moves_on(sync, folder, catalog):
    path = folder / f"{TIDAL}.md"
    change(path, "Tides sort", "==Tides== sort")
    change(path, "venue: ICML", "venue: my guess\nstatus: skimmed")
    change(path, "  - my-thesis\n", "  - later\n")
    assert sync().warnings == []
    catalog.edit(TIDAL, abstract="Waves do it.", venue="ICLR", doi="10.1234/x")
    catalog.set_status("read", TIDAL)
    catalog.tag_add("later", TIDAL)
    (warning,) = sync().warnings
    assert f"{TIDAL}.md (venue, status, abstract)" in warning
    catalog.tag_remove("later", TIDAL)
    sync()
    found = properties(path)
    assert (found["venue"], found["status"], found["tags"]) == ("my guess", "skimmed", ["later"])
    assert found["doi"] == "10.1234/x"
    assert "==Tides== sort" in path.read_text() and "Waves" not in path.read_text()


def test_a_moved_note_is_updated_where_it_is(sync, folder, catalog):
    (folder.parent / "Read").mkdir()
    moved = (folder / f"{TIDAL}.md").rename(folder.parent / "Read/Pebbles.md")
    change(folder / f"{GEESE}.md", f"[[{TIDAL}]]", "[[Pebbles]]")  # As Obsidian does.
    catalog.edit(TIDAL, title="Tidal sorting of stones")
    assert sync().warnings == []
    assert properties(moved)["title"] == "Tidal sorting of stones"
    assert not (folder / f"{TIDAL}.md").exists()
    assert "[[Pebbles]] Tidal sorting of stones" in (folder / f"{GEESE}.md").read_text()


@pytest.mark.parametrize(("link", "name"), [("", "pebbles"), (f"See [[{TIDAL}#Abstract]].", TIDAL)])
def test_a_note_follows_its_key_unless_that_breaks_a_persons_link(
    sync, folder, catalog, link, name
):
    (folder.parent / "Diary.md").write_text(link)
    append(folder / f"{TIDAL}.md", "Mine.")
    rename(catalog, "pebbles")
    sync()
    assert {path.stem for path in folder.glob("*.md")} == {name, GEESE}
    assert properties(folder / f"{name}.md")["catalog_key"] == "pebbles"
    assert (folder / f"{name}.md").read_text().endswith("Mine.")
    assert f"[[{name}]]" in (folder / f"{GEESE}.md").read_text()
    assert sync().changes == []


def test_the_note_of_a_paper_that_left_stays_and_says_so(sync, folder, catalog):
    append(path := folder / f"{TIDAL}.md", "Mine.")
    before = path.read_text()
    catalog.remove(TIDAL)
    assert "is gone" in sync().warnings[0]
    for kept in ("has left the catalog", "Tides sort", "Mine.", "year: 2021"):
        assert kept in path.read_text()
    assert sync().changes == []
    catalog.restore(TIDAL)
    sync()
    assert path.read_text().partition("%%")[2] == before.partition("%%")[2]


def test_the_notes_of_merged_papers_both_stay(sync, folder, catalog):
    append(folder / f"{GEESE}.md", "Mine.")
    catalog.merge([TIDAL, GEESE])
    assert "several notes" in sync().warnings[0]
    assert (folder / f"{GEESE}.md").read_text().endswith("Mine.")
    assert len({properties(path)["catalog_key"] for path in folder.glob("*.md")}) == 1


def test_a_former_theme_goes_unless_a_person_used_it(sync, folder):
    for name in ("Used", "Linked", "Unused"):
        path = folder / f"Themes/{name} (theme).md"
        path.write_text(Note("").merged(content.of_theme(name, [(TIDAL, Paper(key=TIDAL))])).text)
    append(folder / "Themes/Used (theme).md", "Mine.")
    (folder.parent / "Map.canvas").write_text('{"file": "Papers/Themes/Linked (theme).md"}')
    sync()
    assert not (folder / "Themes/Unused (theme).md").exists()
    assert "no longer" in (folder / "Themes/Linked (theme).md").read_text()
    assert (folder / "Themes/Used (theme).md").read_text().endswith("Mine.")
    assert sync().changes == []


@pytest.mark.parametrize("kind", ["own", "other case", "link", "another catalog's"])
def test_a_file_that_is_not_ours_keeps_its_name_and_bytes(load, folder, tmp_path, kind):
    folder.mkdir()
    path = folder / f"{TIDAL.upper() if kind == 'other case' else TIDAL}.md"
    if kind == "link":
        path.symlink_to(tmp_path / "outside.md")
    other = Paper(key=TIDAL, title="Moon maps", label="Moon maps", authors=["Zed Quill"])
    theirs = Note("").merged(content.of_paper(other, None, [])).text
    path.write_text(text := theirs if kind == "another catalog's" else "My own note.")
    catalog = load(*PAPERS)
    assert "usual name" in catalog.export(output=folder, format="obsidian").warnings[0]
    assert properties(folder / f"{TIDAL} (catalog).md")["title"] == PAPERS[0]["title"]
    assert catalog.export(output=folder, format="obsidian").changes == []
    assert path.read_text() == text


def test_a_link_names_the_folder_where_a_name_is_ambiguous(sync, folder):
    (folder.parent / f"{TIDAL}.md").write_text("My own note.")
    sync()
    assert f"[[Papers/{TIDAL}]]" in (folder / f"{GEESE}.md").read_text()


def test_a_person_can_make_their_own_note_a_papers(sync, folder):
    (folder / f"{TIDAL}.md").unlink()
    (own := folder / "Mine.md").write_text(f"---\ncatalog_key: {TIDAL}\ntitle: Mine\n---\nText.")
    sync()
    assert (properties(own)["title"], properties(own)["year"]) == ("Mine", 2021)
    assert "---\nText.\n\n%% catalog: start" in own.read_text()


def test_a_narrower_export_keeps_and_updates_the_other_notes(sync, folder, catalog):
    catalog.edit(TIDAL, doi="10.1234/x")
    assert sync("geese").count == 2
    assert properties(folder / f"{TIDAL}.md")["doi"] == "10.1234/x"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("%% catalog: start %%\n", "", "damaged"), ("year: 2021", "year: [", "not plain YAML")],
)
def test_what_cannot_be_understood_is_left_with_a_warning(sync, folder, catalog, old, new, cause):
    change(path := folder / f"{TIDAL}.md", old, new)
    front = path.read_text().partition("%%")[0]
    catalog.edit(TIDAL, doi="10.1234/x")
    assert cause in sync().warnings[0]
    assert path.read_text().startswith(front)
    assert len(list(folder.glob("*.md"))) == 2


def test_a_note_that_is_saved_meanwhile_is_not_replaced(tmp_path):
    (path := tmp_path / "a.md").write_text("newer")
    assert not vault.write(path, "ours", old="older")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("newer", [path])


def test_check_lists_the_changes_and_makes_none(sync, folder, catalog):
    rename(catalog, "pebbles")
    before = files(folder)
    assert "renamed to pebbles.md" in sync(check=True).changes[0]
    assert files(folder) == before


def test_the_command_needs_a_folder(load, cli, folder, write):
    catalog = load(*PAPERS)
    assert "has 2 papers" in cli("export", "-f", "obsidian", "-o", folder).stderr
    with pytest.raises(UsageError, match="folder"):
        catalog.export(format="obsidian", output=write("file.md", "Mine."))


def assert_is_inert(text):
    tags = [Tag(text, kind, "user") for kind in ("user", "topic", "keyword")]
    paper = Paper(
        key="k", title=text, label=text, abstract=text, authors=[text], venue=text, notes=[text],
        tags=tags, links=[Link("code", "http://x.example/<%+a%>[[b]]`c`%%")],
    )  # fmt: skip
    wanted = content.of_paper(paper, None, [])
    note = Note("").merged(wanted).text
    _, front, body = re.split(r"(?m)^---$", note)
    found = yaml.safe_load(front)
    assert found == wanted.properties
    assert not re.search(
        r"<%|\[\[|<[A-Za-z]|\]\(|`(?!\u2060)", json.dumps(found, ensure_ascii=False), re.A
    )
    assert all(re.fullmatch(r"[^\s#,\[\]<>%`:.]+", tag) for tag in found.get("tags", []))
    assert body.count("%%") == 4 and "[[" not in body
    tokens = MarkdownIt().parse(re.sub(r"(?m)^%%.*", "", body))
    assert not {"fence", "html_block", "code_block", "hr"} & {token.type for token in tokens}
    inline = [child for token in tokens for child in token.children or ()]
    assert [each.type for each in inline if each.type != "text"] == ["link_open", "link_close"]
    assert not re.search("<%|::", "\n".join(each.content for each in inline))
    assert not re.search(r"(?<![\\#])#[^\s#]", body)
    assert Note(note).merged(wanted).text == note


@pytest.mark.parametrize("text", NASTY)
def test_no_text_becomes_markup_or_code(text):
    assert_is_inert(text)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*"[]<>%#`:\\!()-=\"'\n a1&;|*_", "---", "\u2028", "é"]), max_size=12)
)
def test_no_mix_of_punctuation_becomes_markup(pieces):
    assert_is_inert("".join(pieces) + "x")


def test_a_harmless_formula_is_typeset_and_a_price_is_not():
    assert escaping.text(r"In $O(\sqrt{T})$ for $5 or $6") == r"In $O(\sqrt{T})$ for \$5 or \$6"


@pytest.mark.parametrize("name", [*NASTY, "..", ".obsidian", "CON", "a/b\\c", "é" * 300])
def test_no_name_leaves_the_folder(name):
    stem = escaping.file_stem(name)
    assert re.fullmatch(r"[^./\\\s][^/\\:*?\"<>|#^\[\]%`]*", stem)
    assert stem != "CON" and len(stem.encode()) < 130


_TEXTS = st.sampled_from(["one", "two words", "a: b", "é"])
_CONTENTS = st.builds(
    lambda values, tags, paragraphs: Content(
        Subject("paper", "k"),
        {"catalog_key": "k", "tags": tags, **values},
        {name: f"## {name}\n{text}" for name, text in sorted(paragraphs.items())},
    ),
    st.dictionaries(st.sampled_from("xyz"), _TEXTS | st.lists(_TEXTS, min_size=1, max_size=2)),
    st.lists(st.sampled_from("abc"), unique=True),
    st.dictionaries(st.sampled_from("pqr"), _TEXTS),
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.tuples(_CONTENTS, st.integers(0, 40)), min_size=2, max_size=4))
def test_a_line_written_anywhere_in_the_text_outlasts_every_update(rounds):
    text, written = "", []
    for number, (wanted, place) in enumerate(rounds):
        text = Note(text).merged(wanted).text
        assert Note(text).merged(wanted).text == text
        assert re.findall("^Mine.*", text, re.MULTILINE) == written
        lines = text.split("\n")
        first = lines.index("---", 1) + 1
        lines.insert(first + place % (len(lines) - first), f"Mine {number}")
        text = "\n".join(lines)
        written = re.findall("^Mine.*", text, re.MULTILINE)


def test_what_is_left_out_also_goes_from_the_note_of_a_paper_that_left(sync, folder, catalog):
    catalog.note(TIDAL, "Reviewer two was right")
    sync()
    catalog.remove(TIDAL)
    sync()
    sync(notes=False, tags=False, abstracts=False)
    text = (folder / f"{TIDAL}.md").read_text()
    assert "has left the catalog" in text
    assert not re.search("Reviewer two|my-thesis|Tides sort", text)


def test_tags_that_differ_in_a_sign_stay_apart():
    spelled = list(map(escaping.tag, ("c", "c++", "c#", "#c", "A* search")))
    assert spelled == ["c", "c-plus-plus", "c-sharp", "c", "A-star-search"]


def test_a_name_that_no_link_can_hold_is_reported(sync, folder):
    (folder / f"{TIDAL}.md").rename(folder / "C# [x].md")
    assert "C# [x].md" in sync().warnings[0]
