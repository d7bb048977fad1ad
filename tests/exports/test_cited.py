import re

import pytest

from catalog import InputError
from catalog.exports.bib.cited import citations


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (r"\cite{a, b}\citep[see][p.~3]{c} \Citet*{d} \nocite{a}", "a b c d"),
        ("\\citep{a,% b,\n  c}\n% \\cite{d}\n50\\% \\cite{e}\\\\% \\cite{f}", "a c e"),
        (r"\parencites(x)(y)[1]{a}[2]{b} \autocite[{[x]}]{c}{text} \volcite{3}[4]{d}", "a b c d"),
        (r"\setcitestyle{round}\citetext{x \citealp{a}}\newcommand{\mycite}[1]{\cite{#1}}", "a"),
        (r"\url{http://x.example/a%20b#c} \cite{a} \href{x%7E}{as \cite{b}} % \cite{z}", "a b"),
        (r"\iffalse \cite{y} \ifx\a\b \else \fi $a \iff b$ \cite{z} \else \cite{a} \fi", "a"),
        (r"\let\ifdraft\iffalse \cite{a} \ifdraft x \fi \iffalse \cite{b}", "a b"),
        (r"\newcommand{\as}[2][]{\citep[#1]{#2}}\def\vs#1#2{#1 \as{#2}}\as[p]{a}\vs{X}{b}", "a b"),
        (r"\newcommand{\citeboth}[2]{\cite{#1} and \cite{#2}}\citeboth{a}{b}", "a b"),
        (r"\def\loop#1{\cite{#1}\loop{#1}}\loop{a}\cite{a}\def\ours{b,c}\cite{\ours}", "a b c"),
        (r"\renewcommand{\cite}{\citep} \let\cite\citep \cite{a} {b}", "a"),
        ("\\verb|\\cite{x}| \\begin{comment}\\cite{y}\\end{comment} \\cite{a}", "a"),
        (
            r"\cite{a}" "\n" r"\end{document}\cite{z}",
            "a",
        ),
        (
            r"\citation{a,b}\bibcite{z}{1}\abx@aux@cite{0}{c}\abx@aux@cite{DBLP:conf/d_e}",
            "a b c DBLP:conf/d_e",
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_keys_of_citation_commands_are_found(write, text, keys, encoding):
    path = write("paper.tex", text.replace("\n", "\r\n").encode(encoding))
    assert citations(path) == (keys.split(), [])


def test_included_files_are_read_once_and_a_missing_one_is_named(write):
    write("parts/intro.tex", rb"\cite{b}\input{paper}\input{parts/gone}" + b"caf\xe9")
    path = write("paper.tex", r"\cite{a}\include{parts/intro}\cite{c}")
    keys, unread = citations(path)
    assert keys == ["a", "b", "c"]
    assert ["parts/gone" in each for each in unread] == [True]


@pytest.mark.parametrize(
    "text",
    [
        r"\input parts/one \relax",
        r"\InputIfFileExists{parts/one}{}{} \InputIfFileExists{gone}{}{} \input{glyphtounicode}",
        r"\inputfrom{parts/}{one}",
        r"\def\where{parts}\input{\where/one}",
        r"\newcommand{\chapterfile}[1]{\include{parts/#1}}\chapterfile{one}",
        r"\usepackage{amsmath,mine}\see{a}",
    ],
)
def test_each_way_to_include_a_file_is_followed(write, text):
    write("parts/one.tex", r"\cite{a}")
    write("mine.sty", r"\newcommand{\see}[1]{(see \citep{#1})}\def\citep#1{\cite{wrong#1}}")
    assert citations(write("paper.tex", text)) == (["a"], [])


@pytest.mark.parametrize(
    ("package", "side"), [("natbib", "aux"), ("biblatex", "aux"), ("biblatex", "bcf")]
)
def test_the_files_that_latex_writes_give_the_keys_behind_a_macro(
    run, write, tmp_path, package, side
):
    body = r"\begin{document}\newcommand{\see}[1]{\cite{#1}}\see{a:1,b}\end{document}"
    write("paper.tex", rf"\documentclass{{article}}\usepackage{{{package}}}{body}")
    run("pdflatex", "-no-shell-escape", "-draftmode", "-interaction=nonstopmode", "paper")
    assert citations(tmp_path / f"paper.{side}").keys == ["a:1", "b"]


@pytest.fixture
def library(catalog, write):
    entry = "@article{%s, title={%s}, author={%s}, journal={Tides}, year=2021}\n"
    bats, hum = (
        ("Counting Bats with Cheap Microphones", "Quillon, M."),
        ("Why Bridges Hum", "Tarvick, I."),
    )
    write("bib/1.bib", entry % ("Q:bats", *bats) + entry % ("same", *hum))
    second = write(
        "bib/2.bib", entry % ("bats21", *bats) + entry % ("SAME", "Folding Cranes", "Ott, B.")
    )
    catalog.ingest([second.parent], quick=True)
    return catalog


def keys_in(text):
    return re.findall(r"^@\w+\{(.+),$", text, re.MULTILINE)


def test_the_users_keys_are_kept_and_made_unique(library, cli):
    result = cli("export", "-f", "bibtex")
    keys = set(keys_in(result.stdout))
    assert len(keys & {"Q:bats", "bats21"}) == 1
    assert keys - {"Q:bats", "bats21"} == {"same", library.get("SAME").key}
    assert library.get("SAME").key in result.stderr
    assert keys_in(cli("export", "cranes", "-f", "bibtex").stdout) == [library.get("SAME").key]


def test_cited_in_writes_each_entry_under_the_key_cited_and_names_the_rest(library, cli, write):
    own = library.get("same").key
    path = write("paper.tex", rf"\cite{{{own}, gone, Q:bats, bats21, {own[:-2]}}}")
    result = cli("export", "--cited-in", path, "-f", "bibtex")
    assert keys_in(result.stdout) == [own, "Q:bats", "bats21"]
    assert result.exit_code == 1
    assert f"not in the catalog: gone, {own[:-2]}" in result.stderr


def test_citing_everything_exports_every_match(library, write, tmp_path):
    path = write("paper.tex", r"\cite{q:BATS}\nocite{*}")
    result = library.export(cited_in=path, output=tmp_path / "refs.bib")
    assert (result.count, result.missing) == (3, [])
    assert "q:BATS" in keys_in((tmp_path / "refs.bib").read_text())


def test_a_check_does_not_pass_if_a_part_of_the_document_is_missing(library, write, tmp_path):
    path, refs = write("paper.tex", r"\cite{bats21}\input{gone}"), tmp_path / "refs.bib"
    assert "includes gone" in library.export(cited_in=path, output=refs).warnings[0]
    with pytest.raises(InputError, match=r"includes gone.*cannot be checked"):
        library.export(cited_in=path, output=refs, check=True)
