"""What a person wrote in a bibliography comes back, and composed entries are fit to cite."""

import io
import json
import shutil
import sqlite3
import tomllib
import zipfile
from contextlib import closing
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.exports import citation
from catalog.exports.bib import own_tex
from catalog.exports.bib.capitals import protect
from catalog.exports.name_case import citable, ordinary_case
from catalog.model import Name, Paper
from catalog.readers.bibtex.syntax import entries
from catalog.text.venues import known_venue

OWN = r"""
@preamble{"\newcommand{\pond}[1]{Pond~#1} \def\unused{x}"}
@string{tl = "Tide Letters"}
@mastersthesis{jam, author = {Tarvick, Odo}, title = {Classical {M}armalade},
  school = {\pond{College}},
  year = {{\noopsort{1973c}}2012}, month = jun # "~4", mood = {calm}, annote = {dull},
  file = {:C\:\\input\\jam.pdf:pdf}, pdf = {papers/jam.pdf}}
@misc{duck, author = {Ploeg, Sanne and others}, title = {Duck Tracker}, year = {in press},
  howpublished = {\url{https://example.org/a_b}}, note = {Accessed in May}}
@article{dust, author = {QUILLON, MARA}, title = {Dust near $\beta$ Teapot}, journal = {\mnras},
  year = 2019, month = {March}, doi = {10.5555/1(2)3{\textless}4:AB{\textgreater}2.0.CO;2}}
@article{fog, author = {Brell, Ines}, title = {Fog on Moors}, journal = cacm, series = tl,
  year = 2001}
"""
PREPRINT = """@article{mine, author = {Mara Quillon and Odo Tarvick}, year = 2020, mood = {calm},
  title = {Counting {Geese} with Kites over Marshes},
  journal = {arXiv preprint arXiv:2001.00001}}"""
PUBLISHED = {
    "title": "Counting Geese with Kites over Marshes",
    "authors": ["Mara Quillon", "Odo Tarvick"],
    "venue": "ICML",
    "year": 2021,
    "pages": "1-9",
}


@pytest.fixture
def ingest(catalog, empty_file, write):
    shutil.copy(empty_file, catalog.path)

    def ingest(text, name="own.bib", **options):
        return catalog.ingest([write(name, text)], quick=True, **options)

    return ingest


@pytest.fixture
def text(catalog):
    def text(format="bibtex", **options):
        catalog.export(output=(out := io.BytesIO()), format=format, **options)
        return out.getvalue().decode()

    return text


def read(bib):
    return {e.key: (e.kind, e.fields, e.expressions) for e in entries([bib])}


def test_an_entry_keeps_its_type_and_every_field(ingest, text):
    ingest(OWN)
    assert read(text(notes=True)) == read(OWN)


def test_private_fields_go_only_where_notes_go(ingest, text, catalog, tmp_path):
    ingest(OWN)
    assert read(OWN)["jam"][1].keys() - read(text())["jam"][1].keys() == {"annote", "file", "pdf"}
    catalog.export(output=tmp_path / "shared.db")
    shared = (tmp_path / "shared.db").read_bytes()
    assert [w for w in (b"dull", b"jam.pdf", b"mood", b"mastersthesis") if w in shared] == [
        b"mastersthesis"
    ]


TEXT_FORMATS = (
    "bibtex",
    "biblatex",
    "ris",
    "csl-json",
    "json",
    "csv",
    "markdown",
    "html",
    "graphml",
)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, "hush") for name in ("owner", "groups", "mendeley-tags", "summary", "review")),
        ("comment-mara", "hush"),
        ("note", "My copy: /home/hush/tides.pdf"),
        ("note", r"See C:\Users\hush\tides.pdf"),
        ("addendum", r"\url{file:///srv/hush.pdf}"),
        ("mood", "filed in ~/hush"),
    ],
)
def test_a_managers_private_field_or_a_path_needs_notes(
    ingest, text, catalog, tmp_path, name, value
):
    ingest(f"@book{{k, title = {{Tides}}, year = 2001, {name} = {{{value}}}}}")
    assert [each for each in TEXT_FORMATS if "hush" in text(each, notes=False)] == []
    catalog.export(output=tmp_path / "shared.db")
    assert b"hush" not in (tmp_path / "shared.db").read_bytes()
    assert "hush" in read(text(notes=True))["k"][1][name]
    assert ("hush" in text("ris", notes=True)) == (name in ("note", "addendum"))


@pytest.mark.parametrize(
    "note", [r"At \url{https://example.org/home/~/a}", r"Part A:\emph{Sand}. And/or B:\ Silt."]
)
def test_a_note_that_only_resembles_a_path_is_exported(ingest, text, note):
    ingest(f"@book{{k, title = {{Tides}}, note = {{{note}}}}}")
    assert read(text())["k"][1]["note"] == note


DEFINING = r"""
@preamble{"\newcommand{\sys}{\textsc{PebNet}\xspace} \newcommand{\pond}[1]{Pond~#1}
  \def\swap#1#2{#2 #1} \newcommand{\me}{Vane, Ulf} \newcommand{\both}{\sys{} 2}
  \providecommand{\url}[1]{\texttt{#1}} \providecommand{\mathbb}[1]{\mathbf{#1}}"}
@book{k, author = {\me and Brell, Ines}, title = {\sys for \swap{Stones}{Wet} in $\mathbb{R}$},
  publisher = {\pond{Press}}, note = {Uses \both}, abstract = {We built \sys.}, year = 2001,
  howpublished = {\url{https://example.org/a}}}
"""


def test_commands_of_a_preamble_are_expanded_everywhere_but_in_the_entry(ingest, text):
    ingest(DEFINING)
    (item,) = json.loads(text("csl-json"))
    assert (item["title"], item["publisher"]) == ("PebNet for Wet Stones in ℝ", "Pond Press")
    assert (item["note"], item["abstract"]) == ("Uses PebNet 2", "We built PebNet.")
    assert (item["author"][0]["family"], item["URL"]) == ("Vane", "https://example.org/a")
    assert read(text()) == read(DEFINING)


def test_a_command_may_have_an_optional_argument(ingest, text, catalog):
    ingest(r"""@preamble{"\newcommand{\wet}[2][Damp]{#1 #2} \newcommand\sea[1][North]{#1 Sea}"}
        @book{k, title = {\wet{Sand} and \wet[Soaked]{Clay} of the \sea Coast}}""")
    assert catalog.get("k").title == "Damp Sand and Soaked Clay of the North Sea Coast"
    assert r"\providecommand{\wet}[2][Damp]{#1 #2}" in text()


@pytest.mark.parametrize("format", ["bibtex", "biblatex", "sqlite"])
@pytest.mark.parametrize("notes", [False, True])
def test_a_command_of_a_private_field_goes_only_with_it(ingest, catalog, tmp_path, format, notes):
    ingest(r"""@preamble{"\def\who{Grumbler} \def\aside{by \who} \def\sea{Baltic}"}
        @book{k, title = {Tides of the \sea}, annote = {Refereed \aside}}""")
    catalog.export(output=tmp_path / "exported", format=format, notes=notes)
    exported = (tmp_path / "exported").read_bytes()
    assert b"{Baltic}" in exported
    assert (b"Grumbler" in exported) == notes


def test_a_definition_that_is_left_out_is_warned_of(ingest, catalog):
    ingest(r'@preamble{"\def\sea{\input{sea}}"} @book{k, title = {Tides of the \sea}}')
    assert "definition" in str(catalog.export(output=io.BytesIO(), format="bibtex").warnings)


@pytest.mark.parametrize("body", [r"\again", r"x\again", r"\again" * 70, r"\ifx a b\fi"], ids=len)
def test_a_command_that_is_recursive_or_a_program_stays(ingest, catalog, body):
    ingest(rf'@preamble{{"\def\again{{{body}}}"}} @book{{k, title = {{Tides \again}}}}')
    assert catalog.get("k").title == r"Tides \again"


def test_commands_do_not_hide_a_year_a_journal_or_a_doi(ingest, catalog):
    ingest(OWN)
    assert catalog.get("jam").year == 2012
    assert catalog.get("dust").venue == "Monthly Notices of the Royal Astronomical Society"
    assert catalog.get("dust").doi == "10.5555/1(2)3<4:ab>2.0.co;2"


def test_corrections_tags_and_notes_are_laid_over_an_entry(ingest, text, catalog):
    ingest(OWN)
    catalog.edit("dust", year=2020, container="Dust & Gas", doi=None, authors="Ulf Vane; et al.")
    catalog.tag_add("thesis", "dust")
    catalog.note("dust", "Reread")
    assert read(text(notes=True))["dust"][1] == {
        "author": "Vane, Ulf and others",
        "title": r"Dust near $\beta$ Teapot",
        "journal": r"Dust \& Gas",
        "year": "2020",
        "month": "March",
        "keywords": "thesis",
        "annote": "Reread",
    }


def test_a_year_given_at_ingest_is_a_correction(ingest, text):
    ingest(PREPRINT, year=1999)
    assert read(text())["mine"][1] == read(PREPRINT)["mine"][1] | {"year": "1999"}


def test_a_preprint_gives_way_to_its_publication_with_a_warning(ingest, catalog):
    ingest(PREPRINT)
    ingest(json.dumps([PUBLISHED]), "icml.json")
    result = catalog.export(output=(out := io.BytesIO()), format="bibtex")
    kind, fields, _ = read(out.getvalue().decode())["mine"]
    assert (kind, fields["year"], fields["pages"]) == ("inproceedings", "2021", "1--9")
    assert (fields["mood"], fields["eprint"], fields.get("journal")) == ("calm", "2001.00001", None)
    assert fields["title"] == "Counting {Geese} with Kites over Marshes"
    assert result.warnings == ["Your entry is a preprint, and its publication is cited: mine"]


def test_another_record_of_the_same_publication_only_fills_gaps(ingest, text):
    own = PREPRINT.replace("arXiv preprint arXiv:2001.00001", "Proc. ICML").replace("2020", "2021")
    ingest(own)
    ingest(json.dumps([PUBLISHED]), "icml.json")
    assert read(text())["mine"][:2] == ("article", read(own)["mine"][1] | {"pages": "1--9"})


def test_each_of_two_merged_entries_comes_back_under_its_own_key(ingest, text, write, catalog):
    both = PREPRINT + PREPRINT.replace("mine", "final").replace("arXiv preprint", "ICML}, x = {")
    ingest(both)
    assert "mine = final" in catalog.export(output=io.BytesIO(), format="bibtex").warnings[0]
    back = read(text(cited_in=write("doc.tex", r"\cite{mine,final}")))
    assert back["mine"] == read(both)["mine"]
    assert back["final"][1]["journal"] == "ICML"


def test_a_record_stored_without_its_entry_still_comes_back(ingest, text, catalog, tmp_path):
    ingest(OWN)
    with closing(sqlite3.connect(catalog.path)) as sql, sql:
        sql.execute("UPDATE records SET data = json_remove(data, '$.written')")
    assert read(text(notes=True)) == read(OWN)
    (tmp_path / "own.bib").unlink()
    back = read(text())
    assert (back["jam"][1]["mood"], back["jam"][1]["type"]) == ("calm", "Thesis")
    assert "annote" not in back["jam"][1]
    assert (back["duck"][1]["year"], back["duck"][1]["url"]) == (
        "in press",
        "https://example.org/a_b",
    )


def test_each_dialect_gets_what_it_needs_of_the_other(ingest, text):
    ingest(
        OWN + "@thesis{bats, author = {Ulf Vane}, title = {Bats}, type = {mathesis},"
        " institution = {Lake}, date = {2020-06}, location = {Oslo}}"
        "@techreport{tr, author = {Ulf Vane}, title = {Owls}, number = {TR-7}, year = 1999}"
    )
    kind, fields, _ = read(text())["bats"]
    assert (kind, fields["school"], fields["address"]) == ("mastersthesis", "Lake", "Oslo")
    assert (fields["year"], fields["month"], fields["date"]) == ("2020", "jun", "2020-06")
    for_biber = read(text("biblatex"))
    assert [(for_biber[key][0], for_biber[key][1]["type"]) for key in ("jam", "bats", "tr")] == [
        *[("thesis", "mathesis")] * 2,
        ("report", "techreport"),
    ]
    items = {item["id"]: item for item in json.loads(text("csl-json"))}
    assert (items["jam"]["genre"], items["tr"]["number"]) == ("Master's thesis", "TR-7")
    assert items["duck"]["note"] == "Accessed in May. in press"
    assert items["duck"]["URL"] == "https://example.org/a_b"


def test_own_entries_compile_and_run_nothing(ingest, text, write, run, tmp_path):
    write("trap.tex", r"\errmessage{a field was executed}")
    ingest(
        OWN
        + r"""@preamble{"\newcommand{\hide}{\input{trap}}"}
        @book{odd, author = {Élodie Żółć}, title = {100% of R&D in snake_case, β and ℝ for $5},
          publisher = {\input{trap}}, note = {\begin{input}{trap} ^^5cinput trap}, year = 2000,
          series = {<i>Tides</i> \&amp; Sand}, funding text 1 = {x}}"""
    )
    write("refs.bib", text())
    body = r"\nocite{*}\bibliographystyle{abbrv}\bibliography{refs}"
    write("doc.tex", rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    write("doc.aux", "\\citation{*}\n\\bibstyle{abbrv}\n\\bibdata{refs}\n")
    run("bibtex", "doc")
    run("pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "doc")
    listed = (tmp_path / "doc.bbl").read_text(encoding="utf-8")
    assert (listed.count(r"\bibitem"), "Commun. ACM" in listed) == (5, True)


def test_a_definition_that_does_more_than_print_is_left_out(ingest, text):
    ingest(r'@preamble{"\def\hide{\input{x}}"} @misc{a, title = {Tides \hide}, year = 2000}')
    assert r"\input" not in text()


@pytest.mark.parametrize(
    "tex", [r"\InputIfFileExists{x}", r"\csname x", "a}{b", "\\" + "new" * 30_000], ids=len
)
def test_what_could_do_more_than_print_is_not_harmless(tex):
    assert not own_tex.is_harmless(tex)


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*"{}\\%&#_$^ a", r"\url", r"\emph"]), max_size=12).map("".join))
def test_escaping_a_field_twice_changes_nothing_more(tex):
    if own_tex.is_harmless(tex):
        once = own_tex.with_escapes(tex)
        assert own_tex.is_balanced(once)
        assert own_tex.with_escapes(once) == once


@pytest.mark.parametrize("packed", [False, True])
def test_macros_come_from_the_files_beside_one(catalog, empty_file, write, tmp_path, packed):
    shutil.copy(empty_file, catalog.path)
    texts = {
        "a.bib": "@article{k, title = {Reeds}, journal = long, series = own, publisher = unsure}"
        '@string{later = "x"}',
        "b.bib": '@string{long = short # " Letters"} @string{unsure = "One"}',
        "c.bib": '@string{short = "Pond"} @string{unsure = "Two"} @string{own = "Theirs"}',
    }
    texts["a.bib"] = '@string{own = "Mine"}\n' + texts["a.bib"]
    (folder := tmp_path / "refs").mkdir()
    with zipfile.ZipFile(tmp_path / "refs.zip", "w") as archive:
        for name, content in texts.items():
            archive.writestr(f"refs/{name}", content)
            (folder / name).write_text(content)
    receipt = catalog.ingest([tmp_path / "refs.zip" if packed else folder], quick=True)
    paper = catalog.get("k")
    assert (paper.venue, paper.series, paper.publisher) == ("Pond Letters", "Mine", "unsure")
    assert [p.message for p in receipt.problems if p.severity != "skipped"] == [
        "other files disagree on 'unsure', so it is kept as text"
    ]


CUT = {
    "bibtex": "Ploeg, Sanne and others",
    "biblatex": "Ploeg, Sanne and others",
    "ris": "AU  - Ploeg, Sanne\r\nAU  - et al.",
    "csl-json": '{"literal":"others"}',
    "json": '"more_authors":true',
    "csv": "Ploeg, Sanne; et al.",
    "markdown": "Sanne Ploeg et al.",
    "html": "Sanne Ploeg et al.",
    "graphml": "Sanne Ploeg; et al.",
}


def test_a_cut_list_of_authors_says_so_in_every_format(ingest, text, catalog):
    ingest("title,authors,year\nDuck Tracker,Sanne Ploeg et al.,2019\n", "list.csv")
    (paper,) = catalog.search()
    assert (paper.authors, paper.more_authors) == (["Sanne Ploeg"], True)
    assert [name for name, mark in CUT.items() if mark not in text(name)] == []


@pytest.mark.parametrize("name", ["bibtex", "ris", "csl-json", "json", "csv"])
def test_a_cut_list_is_read_back_as_one(ingest, render, catalog, name):
    cut = Paper(key="k", title="Ducks", authors=["Sanne Ploeg"], names=[Name("Sanne", "Ploeg")])
    cut.more_authors, cut.year = True, 2019
    ingest(render(name, [cut]), "exported")
    assert [(p.authors, p.more_authors) for p in catalog.search()] == [(["Sanne Ploeg"], True)]


def test_a_cut_list_is_no_edit_and_a_whole_one_ends_it(ingest, catalog):
    ingest(PREPRINT.replace("Odo Tarvick", "others"))
    with closing(sqlite3.connect(catalog.path)) as sql, sql:
        sql.execute("UPDATE papers SET volume = '3'")
    catalog.refresh()
    assert (catalog.get("mine").edited, catalog.get("mine").more_authors) == (["volume"], True)
    ingest(json.dumps([PUBLISHED | {"arxiv": "2001.00001"}]), "icml.json")
    assert (len(catalog.get("mine").authors), catalog.get("mine").more_authors) == (2, False)


@pytest.mark.parametrize(
    ("fields", "lines"),
    [
        ({"type": "book", "editors": [Name("Ulf", "Vane")]}, ["TY  - BOOK", "A3  - Vane, Ulf"]),
        ({"type": "paper-conference", "container": "Pond Days"}, ["C3  - Pond Days"]),
        ({"type": "report", "issue": "TR-7"}, ["TY  - RPRT", "SN  - TR-7"]),
        ({"type": "article", "arxiv": "2001.00001"}, ["TY  - MANSCPT", "M3  - Preprint"]),
    ],
)
def test_ris_has_the_tags_that_zotero_reads(ingest, render, catalog, fields, lines):
    written = render("ris", [Paper(key="k", title="Tides", year=2021, **fields)])
    assert set(lines) <= set(written.decode().splitlines())
    ingest(written, "exported.ris")
    (paper,) = catalog.search()
    assert {name: getattr(paper, name) for name in fields} == fields


@pytest.mark.parametrize(
    ("more", "year"), [("", 1950), ("DB  - Ovid MEDLINE(R)\n", 1900), ("PY  - 1925\n", 1925)]
)
def test_da_dates_a_ris_record_unless_it_is_the_day_of_entry(ingest, catalog, more, year):
    ingest(
        f"TY  - JOUR\nTI  - Kettles\nY1  - 1900/01/01\nDA  - 1950/01/01\n{more}ER  - \n", "a.ris"
    )
    assert [paper.year for paper in catalog.search()] == [year]


def test_ris_and_csl_keep_what_the_catalog_has_no_field_for(ingest, text):
    ingest("TY  - EJOUR\nTI  - Kettles\nLA  - Dutch\nN1  - dull\nER  - \n", "a.ris")
    item = {"id": "b", "type": "book", "title": "Owls", "issued": {"literal": "in press"}}
    ingest(json.dumps([item | {"language": "nl", "note": "dull"}]), "b.json")
    assert {"TY  - EJOUR", "LA  - Dutch"} <= set(text("ris").splitlines())
    back = json.loads(text("csl-json", query="owls"))[0]
    assert (back["issued"], back["language"]) == (item["issued"], "nl")
    for name in ("ris", "csl-json"):
        assert (text(name).count("dull"), text(name, notes=True).count("dull")) == (0, 1)


def test_a_venue_has_one_name_but_its_other_volumes_keep_theirs():
    def cited(container):
        return citation.cite(Paper(key="k", venue="ACL", container=container)).container

    main = "Proceedings of the 58th Annual Meeting of the Association for Computational Linguistics"
    assert len({cited(None), cited("Proc. ACL"), cited(main)}) == 1
    assert cited(demos := f"{main}: System Demonstrations") == demos
    table = files("catalog.exports").joinpath("venues.toml").read_text("utf-8")
    names = tomllib.loads(table)
    assert [short for short, name in names.items() if known_venue(name) != short] == []


@pytest.mark.parametrize(
    ("written", "cited"),
    [
        ("RUOFAN|WANG", "Ruofan Wang"),
        ("Bo|MA", "Bo Ma"),
        ("WEI|LI", "Wei Li"),
        ("JEAN-LUC R.|O'NEIL", "Jean-Luc R. O'Neil"),
        ("JAB|MCDONALD", "JAB McDonald"),
        ("sanne|van der ploeg", "Sanne van der Ploeg"),
        ("JI|McVane", "JI McVane"),
    ],
)
def test_a_name_in_one_case_gets_ordinary_capitals(written, cited):
    assert str(ordinary_case(Name(*written.split("|")))) == cited


@pytest.mark.parametrize(
    ("title", "protected"),
    [
        ("What Makes A Good Tide", "What Makes A Good Tide"),
        ("Tides - A Survey", "Tides - A Survey"),
        ("Vitamin A Deficiency", "Vitamin {A} Deficiency"),
        ("From A to Zero With A* Search", "From {A} to Zero With {A}* Search"),
        ("COUNTING GEESE WITH LIDAR", "COUNTING GEESE WITH {LIDAR}"),
    ],
)
def test_an_article_or_a_shouted_word_is_not_protected(title, protected):
    abstract = "We are counting geese with LIDAR."
    assert protect(title, abstract, unicode_letters=False) == protected


@pytest.mark.parametrize(
    ("given", "cited"),
    [
        *(("JH", "J. H."), ("J.M.", "J. M."), ("J-P", "J.-P."), ("John RR", "John R. R.")),
        *(("Ada B", "Ada B"), ("IAN", "Ian"), ("Yu", "Yu")),
    ],
)
def test_a_composed_entry_has_its_initials_apart(given, cited):
    assert citable(Name(given, "Loon")).given == cited


def test_a_composed_entry_names_its_track_and_an_unknown_conference(catalog, write, cli):
    track = "Annual Meeting of the Association for Computational Linguistics: System Demonstrations"
    rows = f"title,year,venue\nPebbles,2020,{track}\nMoss,2021,Conference on Roofs\n"
    catalog.ingest(write("a.csv", rows))
    text = cli("export", "--format", "bibtex").stdout
    assert f"booktitle = {{{track}}}" in text
    assert text.count("@inproceedings") == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.enw", "%0 Web Page\n%D 2021\n%T Herons\n%U https://example.org/herons\n"),
        ("a.txt", "Loon, A., & Reed, B. (2021). Herons at dusk. https://example.org/herons\n"),
        ("a.csv", "title,year,type,url\nHerons,2021,webpage,https://example.org/herons\n"),
    ],
)
def test_a_web_page_is_cited_with_its_address(cli, write, name, text):
    cli("ingest", write(name, text))
    assert "url = {https://example.org/herons}" in cli("export", "--format", "bibtex").stdout
