"""What is exported comes back through a real ingest: the same papers, and never a second copy."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from catalog import Catalog
from catalog.exports.bib.latex import to_latex
from catalog.exports.bib.maths import tex_data
from catalog.model import Appearance, Link, Name, Paper, Tag
from catalog.text.clean import clean_text

WORDS = (
    *("tidal", "Memory", "BERT", "GPT-4o", "C++", "C#", "Q&A", "100%", "$5", "snake_case", "a * b"),
    *("naïve", "Straße", "Łódź", "Nguyễn", "β-VAE", "ε ≤ 1", "ℓ₂", "x²", "ℝ", "中文", "Кириллица"),
    *("it's", "it’s", "“quoted”", '"plain"', "A–B", "so—then", "a, b;", "(x)", "[y]", "{z}", "a|b"),
    *("<text>", "x < y", "~", "^", "@home", "=1+1", "\\input", r"$\frac{a^b}{c_d+\hat{e}}$", "🙂"),
)
NAMES = (
    *(Name("Mara", "Quillon"), Name("Élodie", "van der Waals"), Name("J. R.", "O'Neil", "Jr.")),
    *(Name("Łukasz", "Żółć"), Name("Ana María", "García López"), Name("Đức", "Nguyễn")),
    *(Name("伟", "张"), Name("Jean-Luc", "d'Arc"), Name(literal="Tides and Currents Consortium")),
)
# Papers that differ only by a word or two might rightly merge.
SUBJECTS = (
    (
        "Counting Bats with Cheap Microphones",
        "Bats call loudly at dusk, so we record and count them.",
    ),
    ("Why Bridges Hum at Night", "Cold wind makes the railings of long bridges ring for hours."),
    ("Proofs about Folding Paper Cranes", "Every flat fold of a square obeys two simple theorems."),
)

words = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)
some_names = st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True)


@st.composite
def papers(draw, number):
    title, abstract = SUBJECTS[number]
    names = draw(some_names)
    kind, venue = draw(
        st.sampled_from([("paper-conference", "ICML"), ("article-journal", "Tides & Us")])
    )
    year = draw(st.integers(1990, 2025))
    return Paper(
        key=f"paper{number}",
        title=clean_text(f"{draw(words)} {title} {draw(words)}"),
        abstract=clean_text(f"{draw(words)} {abstract} {draw(words)}"),
        names=names,
        authors=list(map(str, names)),
        type=kind,
        venue=venue,
        year=year,
        appearances=[Appearance(venue, year)],
        volume=draw(st.sampled_from([None, "7"])),
        issue=draw(st.sampled_from([None, "2"])),
        pages=draw(st.sampled_from([None, "12-19", "e1004"])),
        publisher=draw(st.sampled_from([None, "Simon and Schuster"])),
        doi=draw(st.sampled_from([None, f"10.5555/a_b({number})c"])),
        arxiv=draw(st.sampled_from([None, f"2101.0000{number}"])),
        links=[Link("page", f"https://example.org/~a_b/c%20d?e={number}&f=g")],
        tags=[
            Tag(name, "user", "user") for name in draw(st.sets(st.sampled_from(["thesis", "=x"])))
        ],
        notes=draw(st.lists(words.map(lambda text: f"-{text}."), max_size=2, unique=True)),
        status=draw(st.sampled_from([None, "read", "to-read"])),
    )


CITED = "title abstract names type venue year volume issue pages publisher doi arxiv"
EVERYTHING = " ".join(set(Paper.__struct_fields__) - {"records", "added"})
HELD = {
    **dict.fromkeys(("bibtex", "biblatex", "ris", "csl-json"), CITED),
    **dict.fromkeys(("csv", "xlsx"), CITED.replace("names", "authors links")),
    **dict.fromkeys(("json", "jsonl"), EVERYTHING),
    "markdown": "title abstract year",
}


def differences(first, second, fields):
    before, after = (
        sorted(catalog.search(limit=None), key=lambda paper: paper.abstract or "")
        for catalog in (first, second)
    )
    return [
        (name, getattr(old, name), getattr(new, name))
        for old, new in zip(before, after, strict=True)
        for name in fields.split()
        if getattr(old, name) != getattr(new, name)
    ]


@pytest.mark.parametrize("name", HELD)
@settings(max_examples=5, phases=[Phase.generate])
@given(originals=st.tuples(*map(papers, range(len(SUBJECTS)))))
def test_an_export_gives_the_same_papers_again(empty_file, name, originals):
    with tempfile.TemporaryDirectory() as folder:
        source, exported = Path(folder, "in.json"), Path(folder, "exported")
        source.write_text(json.dumps([paper.to_dict() for paper in originals]))
        first, second = (
            Catalog(shutil.copy(empty_file, Path(folder, db))) for db in ("1.db", "2.db")
        )
        with first, second:
            assert first.ingest([source], quick=True).added == len(originals)
            first.export(output=exported, format=name)
            assert second.ingest([exported], quick=True).ok
            assert differences(first, second, HELD[name]) == []
            again = first.ingest([exported], quick=True)
            assert (again.added, again.papers) == (0, len(originals))


@pytest.mark.parametrize("name", HELD)
def test_a_paper_without_a_title_comes_back_without_one(load, empty_file, tmp_path, name):
    abstract = " ".join(text for _, text in SUBJECTS) * 2
    catalog = load({"abstract": abstract, "venue": "ICML", "year": 2025})
    catalog.export(output=tmp_path / "exported", format=name)
    with Catalog(shutil.copy(empty_file, tmp_path / "2.db")) as second:
        second.ingest([tmp_path / "exported"], quick=True)
        assert differences(catalog, second, "title abstract year") == []
    assert catalog.ingest([tmp_path / "exported"], quick=True).added == 0


def test_a_reading_list_gives_back_titles_that_have_nothing_below_them(load, empty_file, tmp_path):
    titles = ['"On Tides" (1952), by Ada Loon', "🙂 Bats 🙂", "Knots & Bridges", "A* search [*]"]
    catalog = load(*({"title": title} for title in titles))
    catalog.export(output=tmp_path / "list.md")
    with Catalog(shutil.copy(empty_file, tmp_path / "2.db")) as second:
        second.ingest([tmp_path / "list.md"], quick=True, format="markdown")
        assert {paper.title for paper in second.search(limit=None)} == set(titles)
    assert catalog.ingest([tmp_path / "list.md"], quick=True, format="markdown").added == 0


def test_only_the_documented_signs_change_on_their_way_through_latex():
    signs = [*tex_data()["symbols"], *tex_data()["letters"]]
    back = {sign: clean_text(to_latex(f"a {sign} b"), "tex") for sign in signs}
    changed = {sign: text[2:-2] for sign, text in back.items() if text != clean_text(f"a {sign} b")}
    assert changed == dict(zip("ϵϕ∗⋅−", "εφ*·-", strict=True))


@pytest.mark.parametrize("name", HELD)
@pytest.mark.parametrize(
    "authors",
    [
        "{Pond AI}",
        "{Reed and Reed}",
        "{Fish and Waterways Organization} and {Reed and Reed} and {Pond AI} and {Tide, Inc.}",
        "García López, Ana María and {Pond AI} and others",
        "{Marsh Trust (MT)} and Loon, Ada and {Ponds; Lakes}",
        "Loon, Ada and {Tide Consortium}",
    ],
)
@pytest.mark.parametrize("place", ["journal = {Tide Letters}, year = 2020", "journal = {Tides}"])
def test_organisations_come_back_whole(empty_file, tmp_path, write, name, authors, place):
    source = write(
        "own.bib", f"@article{{k, title = {{Counting Bats}}, author = {{{authors}}}, {place}}}"
    )
    first, second = (Catalog(shutil.copy(empty_file, tmp_path / db)) for db in ("1.db", "2.db"))
    with first, second:
        first.ingest([source], quick=True)
        first.export(output=tmp_path / "exported", format=name)
        second.ingest([tmp_path / "exported"], quick=True)
        assert differences(first, second, "title authors more_authors venue year") == []
        assert second.search()[0].names[-1] == first.search()[0].names[-1]


@pytest.mark.parametrize("format", ["ris", "bibtex", "biblatex"])
def test_an_organisation_is_read_back_whole(load, tmp_path, format):
    bodies = ["Ministry of Health, Labour and Welfare", "Reed, Marsh", "Reed & Loon", "Pond Face"]
    item = {"id": "a", "type": "report", "title": "A census of ponds"}
    catalog = load(item | {"author": [{"literal": body} for body in bodies]})
    path = tmp_path / ("out.ris" if format == "ris" else "out.bib")
    catalog.export(output=path, format=format)
    with Catalog(tmp_path / "theirs.db") as theirs:
        theirs.ingest([path], quick=True)
        (paper,) = theirs.search()
        assert [name.literal for name in paper.names] == bodies


@pytest.mark.parametrize("title", ["Counting 🙂 Bats", "🙂 Counting Bats", "3. Counting Bats"])
def test_markdown_keeps_the_title_of_an_organisations_paper(tmp_path, title):
    source, exported = tmp_path / "in.json", tmp_path / "out.md"
    paper = {"title": title, "author": [{"literal": "Tides Consortium"}], "DOI": "10.1234/a"}
    source.write_text(json.dumps([{**paper, "id": "a", "type": "report"}]))
    with Catalog(tmp_path / "1.db") as first, Catalog(tmp_path / "2.db") as second:
        first.ingest([source], quick=True)
        first.export(output=exported)
        second.ingest([exported], quick=True)
        assert [(p.title, p.authors) for p in second.search()] == [(title, ["Tides Consortium"])]
