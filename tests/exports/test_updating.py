import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog import InputError
from catalog.exports.updating.editing import edited
from catalog.readers.bibtex.syntax import entries

TITLE = "Tidal sorting of pebbles on shingle beaches"
PUBLISHED = {
    "title": TITLE.title(), "authors": ["Ada Loon", "Bo Reed"], "year": 2021, "venue": "ICML",
    "type": "paper-conference", "pages": "10-19", "doi": "10.1234/tidal",
}  # fmt: skip
ICML = "International Conference on Machine Learning (ICML)"
PREPRINT = f"""@article{{mine,
  title={{{TITLE}}},
  author={{Loon, Ada and Reed, B.}},
  journal={{arXiv preprint arXiv:2001.01234}},
  year={{2020}}
}}"""
UPGRADED = f"""@inproceedings{{mine,
  title={{{TITLE}}},
  author={{Loon, Ada and Reed, B.}},
  booktitle={{{ICML}}},
  year={{2021}},
  pages={{10--19}},
  doi={{10.1234/tidal}},
  eprint={{2001.01234}},
  archiveprefix={{arXiv}}
}}"""
AROUND = """% Café's list
@String{ pub = "Gull" }
@comment{ keep @article{x, y} }
ENTRY  stray text
@Book( other,  Title = "Über " # pub, Year = 1999 )
@article{broken, title = {Never closed
"""


@pytest.fixture
def update(load, write):
    """Return the new text of a .bib file, and the result."""

    def update(text, *papers):
        path = write("refs.bib", text)
        catalog = load(*papers or [PUBLISHED])
        result = catalog.update_bib(path, output=path)
        assert catalog.update_bib(path).diff == ""
        return path.read_bytes() if isinstance(text, bytes) else path.read_text(), result

    return update


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\r\n"), ("utf-16", "\r\n")],
)
def test_a_preprint_is_upgraded_and_all_else_stays_byte_for_byte(update, encoding, newline):
    old, new = (
        AROUND.replace("ENTRY", entry).replace("\n", newline).encode(encoding)
        for entry in (PREPRINT, UPGRADED)
    )
    data, result = update(old)
    assert data == new
    assert result.changes == ["mine: published in ICML 2021"]
    assert result.backup.read_bytes() == old
    assert "'broken'" in result.warnings[0]


def test_the_command_shows_a_diff_that_patch_applies_and_changes_nothing(load, write, cli, run):
    catalog, path = load(PUBLISHED), write("refs.bib", PREPRINT)
    history = catalog.history()
    done = cli("export", "--update", path)
    assert (done.exit_code, path.read_text(), catalog.history()) == (0, PREPRINT, history)
    assert cli("export", "--update", path, "--check").exit_code == 1
    assert cli("export", "--update", path, "-o", "-").stdout == UPGRADED
    run("patch", "refs.bib", write("changes.diff", done.stdout))
    assert path.read_text() == UPGRADED
    assert cli("export", "--update", path, "--check").exit_code == 0


@pytest.mark.parametrize("extra", [["geese"], ["--no-tags"], ["-f", "ris"], ["--check", "-o", "x"]])
def test_options_that_an_update_would_ignore_are_refused(load, write, cli, extra):
    load(PUBLISHED)
    done = cli("export", "--update", write("refs.bib", PREPRINT), *extra)
    assert done.exit_code and "Leave out" in done.stderr


def test_an_updated_file_is_still_a_persons_and_is_copied_before_an_export(
    update, catalog, tmp_path
):
    update(PREPRINT)
    assert catalog.export(output=tmp_path / "refs.bib").backup.read_text() == UPGRADED


def test_a_touched_entry_keeps_its_layout_and_own_fields(update):
    old = f"""@ARTICLE{{mine,
\tTITLE     = "{TITLE}",
\tAUTHOR    = "Loon, Ada and others",
\tJOURNAL   = "CoRR",
\tVOLUME    = "abs/2001.01234",
\tYEAR      = 2020,
\tMONTH     = jan,
\tDOI       = "10.48550/arXiv.2001.01234",
\tPUBLISHER = "arXiv",
\tNOTE      = "A good review of " # topic, % why I cite it
}}"""
    assert update(old)[0] == f"""@INPROCEEDINGS{{mine,
\tTITLE     = "{TITLE}",
\tAUTHOR    = "Loon, Ada and others",
\tBOOKTITLE = "{ICML}",
\tYEAR      = 2021,
\tDOI       = "10.1234/tidal",
\tNOTE      = "A good review of " # topic, % why I cite it
\tPAGES     = "10--19",
\tEPRINT    = "2001.01234",
\tARCHIVEPREFIX = "arXiv",
}}"""  # fmt: skip


def test_an_entry_for_biber_stays_one_and_gets_the_published_authors(update):
    old = f"@online{{mine, title={{{TITLE}}}, author={{Loon, Ada}}, date={{2020-01-05}},"
    old += " eprint={2001.01234}, eprinttype={arxiv}, pubstate={prepublished}}"
    new = f"@inproceedings{{mine, title={{{TITLE}}},"
    new += " author={Loon, Ada and Reed, Bo}, date={2021},"
    new += f" eprint={{2001.01234}}, eprinttype={{arxiv}}, booktitle={{{ICML}}}, pages={{10--19}},"
    assert update(old)[0] == new + " doi={10.1234/tidal}}"


def test_gaps_are_filled_only_from_the_same_publication(update):
    entry = f"@inproceedings{{a, title={{{TITLE}}}, author={{Loon, Ada and Reed, Bo}}, "
    text, result = update(entry + "booktitle={Proc. ICML}, pages={}, year=2021}")
    assert text == entry + "booktitle={Proc. ICML}, pages={10--19}, year=2021, doi={10.1234/tidal}}"
    assert result.changes == ["a: added pages, doi"]
    for place in (
        "booktitle={NeurIPS}, year=2021}",
        "booktitle={ICML Workshop on Tides}, year=2021}",
    ):
        assert update(entry + place)[0] == entry + place


@pytest.mark.parametrize(
    ("papers", "warning"),
    [
        ([PUBLISHED | {"decision": "rejected", "doi": None}], None),
        ([PUBLISHED | {"decision": "workshop"}], "workshop paper"),
        ([PUBLISHED | {"arxiv": "2001.09999"}], "different arXiv ids"),
        ([PUBLISHED | {"title": TITLE.replace("pebbles", "shells")}], None),
        ([PUBLISHED | {"title": f"{TITLE}: a survey"}], "may be"),
        ([PUBLISHED | {"authors": ["Zed Quill"]}], None),
        ([PUBLISHED, PUBLISHED | {"venue": "JMLR", "year": 2023, "doi": "10.1234/j"}], "may be"),
    ],
)
def test_what_is_not_surely_its_publication_is_not_applied(update, papers, warning):
    text, result = update(PREPRINT, *papers)
    assert (text, result.backup) == (PREPRINT, None)
    assert warning in result.warnings[0] if warning else not result.warnings


def test_one_paper_under_two_keys_is_reported_also_if_the_catalog_lacks_it(update):
    both = f"{PREPRINT}\n{UPGRADED.replace('mine', 'theirs')}\n"
    for paper in (PUBLISHED, {"title": "Counting geese"}):
        text, result = update(both, paper)
        assert text == both
        assert result.warnings == ["One paper has several entries: mine (line 1) = theirs (line 7)"]


def test_an_ingested_file_follows_the_persons_merges_splits_and_corrections(load, write):
    catalog, path = load(PUBLISHED), write("refs.bib", PREPRINT)
    catalog.ingest([path], quick=True)
    assert catalog.update_bib(path).changes == ["mine: published in ICML 2021"]
    catalog.split("mine")
    result = catalog.update_bib(path)
    assert (result.changes, result.warnings) == ([], [])
    catalog.edit("mine", title="Tidal sorting of stones")
    assert "+  title={Tidal sorting of stones}," in catalog.update_bib(path).diff


def test_a_file_that_cannot_hold_a_new_value_is_left_with_a_warning(update):
    old = f"% Café\n{PREPRINT}".encode("latin-1")
    data, result = update(old, PUBLISHED | {"authors": ["Ada Loon", "Bo Reed", "王 明"]})
    assert data == old and "not in UTF-8" in result.warnings[0]


def test_a_file_that_is_missing_or_no_bibliography_is_named(load, write, tmp_path):
    catalog = load(PUBLISHED)
    for path in (tmp_path / "absent.bib", write("paper.tex", "Hello")):
        with pytest.raises(InputError, match=path.name):
            catalog.update_bib(path)


_NAMES = st.sampled_from(["title", "journal", "booktitle", "year", "note", "pages"])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.dictionaries(
        _NAMES, st.sampled_from(["{a, b = {c}}", '"d {"} e"', "12", 'jan # "x"']), min_size=1
    ),
    st.sampled_from([", ", ",\n  ", "\n  , ", ", % why\n\t", ",\r\n "]),
    st.sampled_from(["}", ",}", "\n}", ",\n}"]),
    st.dictionaries(_NAMES, st.sampled_from([None, "new", 'a "b"'])),
)
def test_editing_changes_just_the_named_fields_in_any_layout(fields, between, end, changes):
    listed = between.join(["key", "own = {x}", *(f"{n} = {v}" for n, v in fields.items())])
    old = f"@misc{{{listed}{end}".replace("key\n  ,", "key,")
    new = edited(old, "book", changes)
    (before,), (after,) = entries([old]), entries([new])
    assert after.fields == {n: v for n, v in (before.fields | changes).items() if v is not None}
    assert new.count("% why") == old.count("% why")
    uncommented = new.replace("% why", "").replace("a, b = ", "")
    assert uncommented.count(",") - end.count(",") == len(after.fields)


def test_a_submission_loses_its_outdated_note_and_a_web_page_stays_one(update):
    start = f"{{mine, title={{{TITLE}}}, author={{Loon, Ada and Reed, Bo}}, year=2020, "
    text, _ = update(f"@unpublished{start}note={{Submitted to ICLR 2020 (not accepted)}}}}")
    assert text.startswith("@inproceedings") and "Submitted" not in text
    text, result = update(page := f"@misc{start}url={{https://blog.example/tides}}}}")
    assert text == page and "web page" in result.warnings[0]


def test_an_entry_without_a_venue_keeps_numbers_that_the_catalog_lacks(update):
    entry = f"@inproceedings{{a, title={{{TITLE}}}, author={{Loon, Ada}}, year=2021, volume=139}}"
    text, _ = update(entry)
    assert "volume=139" in text and ICML in text


def test_proceedings_get_a_volume_but_no_number_beside_it(update):
    text, _ = update(PREPRINT, PUBLISHED | {"volume": "32", "issue": "1"})
    assert "volume={32}" in text and "number" not in text


ARTICLE = PUBLISHED | {"venue": "Tide Letters", "type": "article-journal", "volume": "3"}


def entry(kind, fields, title=TITLE, authors="Loon, Ada and Reed, Bo"):
    return f"@{kind}{{a, title={{{title}}}, author={{{authors}}}, {fields}}}"


@pytest.mark.parametrize(
    ("kind", "fields", "gone"),
    [
        ("techreport", "institution={arXiv}, number={arXiv:2001.00002}, year=2020", "institution"),
        ("article", "journal={Submitted to Tide Letters}, year=2020", "Submitted"),
        ("article", "journal={Under review}, year=2020", "review"),
        ("article", "journal={Tide Letters}, note={In press}, year=2021", "press"),
        ("article", "journal={Tide Letters}, note={In press}, year=2020", "press"),
        ("article", "journal={Tide Letters}, year={in press}", "press"),
    ],
)
def test_each_way_to_cite_what_is_not_out_yet_is_upgraded(update, kind, fields, gone):
    text, _ = update(entry(kind, fields), ARTICLE)
    assert text.startswith("@article") and gone not in text
    assert all(part in text for part in ("2021", "volume={3}", "journal={Tide Letters}"))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (entry("unpublished", "note={Invited talk at the Coast Seminar}, year=2020"), TITLE),
        (entry("misc", "eprint={2001.01234}, year=2021", f"{TITLE} (Extended Abstract)"), TITLE),
        (entry("techreport", "institution={Coast Lab}, number={7}, year=2020"), TITLE),
        (entry("misc", "eprint={2001.01234}, year=2021", f"{TITLE} (Extended Version)"), TITLE),
        (entry("misc", "eprint={2001.01234}, year=2020", "Deep tides", "Reed, Bo"), "Deep tides"),
    ],
)
def test_a_talk_a_longer_version_and_a_namesake_stay_with_a_warning(update, text, title):
    new, result = update(text, ARTICLE | {"title": title})
    assert new == text and "Tide Letters 2021" in result.warnings[0]


def test_patch_finds_a_file_with_a_space_in_its_name(load, write, run, tmp_path, monkeypatch):
    catalog, path = load(PUBLISHED), write("my refs.bib", PREPRINT)
    monkeypatch.chdir(tmp_path)
    run("patch", "-t", "-p0", "-i", write("changes.diff", catalog.update_bib(path.name).diff))
    assert path.read_text() == UPGRADED
