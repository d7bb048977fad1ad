import os
import shutil
import subprocess
import sys

import pytest

from catalog.errors import InputError, NotPaperDataError
from catalog.model import Reference
from catalog.readers.inputs import find_inputs
from catalog.readers.pdf import process
from catalog.readers.pdf.process import WORKER_SCRIPT, worker
from tests.readers.drawn_pdfs import FIRST_PAGE, PROSE, column, drawn, read


def test_the_first_page_gives_title_authors_and_abstract():
    record = read(drawn(FIRST_PAGE, column(700, PROSE)))
    assert record.title == "Tidal Sorting of Pebbles"
    assert list(map(str, record.authors)) == ["Mara Quillon", "Odo Tarvick"]
    assert record.abstract == "We give a learning rule for real-world pebbles."
    assert record.abstract in record.full_text[0]
    assert (record.full_text[1], record.file) == (PROSE, "/papers/paper.pdf")


def test_a_journals_banner_is_not_the_title():
    banner = [(72, 750, 24, "Pond Studies"), (72, 725, 18, "RESEARCH ARTICLE")]
    assert read(drawn(banner + FIRST_PAGE)).title == "Tidal Sorting of Pebbles"


def test_a_cover_sheet_is_passed_over():
    cover = [(72, 700, 20, "Pond Repository Online"), *column(600, PROSE, PROSE)]
    assert read(drawn(cover, FIRST_PAGE)).title == "Tidal Sorting of Pebbles"


def test_its_own_identifiers_are_told_from_those_that_it_cites():
    cited = column(
        400,
        "as in https://doi.org/10.1000/body and arXiv:2001.00002v1, which",
        "References",
        "[1] A. Loon. Lanterns in thick fog. arXiv:1901.00003, 2019.",
        "doi:10.1000/cited",
    )
    record = read(drawn(FIRST_PAGE + cited))
    assert (record.doi, record.arxiv) == (None, None)
    assert (record.references[0].doi, record.references[0].arxiv) == ("10.1000/cited", "1901.00003")
    own = [(72, 40, 8, "DOI: 10.1000/own."), (5, 770, 20, "arXiv:2101.00001v2 [cs.LG] 3 Feb 2022")]
    record = read(drawn(FIRST_PAGE + cited + own))
    assert (record.doi, record.arxiv, record.year) == ("10.1000/own", "2101.00001", 2021)


@pytest.mark.parametrize(
    "entry",
    [
        "[1] Ada Loon and Bo Reed. {}. In Proceedings of Ponds, pages 1-9, 2019.",
        "Loon, A. B. and Reed, B. {}. Pond Studies, 3:1-9, 2019.",
        "Loon, A., & Reed, B. (2019). {}. Pond Studies, 3, 1-9.",
        '[1] A. Loon and B. Reed, "{}," in Proc. Ponds, 2019.',
        "1. Loon, A., Reed, B.: {}. In: Ponds. pp. 1-9 (2019)",
        "[1] A. Loon, B. Reed, {}, Pond Stud. 3 (2019) 1-9.",
        "1. Loon AB, Reed B. {}. Pond Stud. 2019;3:1-9.",
        "Ada Loon and Bo Reed. {}, 2019.",
        "1. Loon A, Reed B. 2019 {}. Pond Stud. 3, 1-9.",
    ],
)
def test_a_cited_title_is_found_in_every_style(entry):
    first, second = entry.format("FogLamp: Seeing lanterns in bad con-|ditions").split("|")
    record = read(drawn(FIRST_PAGE, column(700, "References", first, second)))
    assert Reference(title="FogLamp: Seeing lanterns in bad conditions") in record.references


@pytest.mark.parametrize(
    ("embedded", "title"),
    [("Tidal Sorting", "Tidal Sorting"), ("Microsoft Word - x.doc", "TIDAL SORTING")],
)
def test_embedded_metadata_counts_only_where_the_page_bears_it_out(embedded, title):
    page = [(72, 700, 17, "TIDAL SORTING"), *FIRST_PAGE[1:]]
    record = read(drawn(page, info=f"/Title ({embedded}) /Author (Ann Typist, Bo Reed, Cy Marsh)"))
    assert (record.title, len(record.authors)) == (title, 2)


PASSWORDS = f"/O <{'1' * 64}> /U <{'2' * 64}>"
ENCRYPTED = f"/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {PASSWORDS} >>"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (drawn([], [(300, 40, 10, "2")]), "scanned"),
        (drawn(FIRST_PAGE, trailer=ENCRYPTED), "encrypted"),
        (drawn(FIRST_PAGE)[:40], "damaged"),
    ],
    ids=["scanned", "encrypted", "damaged"],
)
def test_an_unreadable_pdf_says_why_and_the_next_is_read(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)
    assert read(drawn(FIRST_PAGE)).title


def test_in_a_folder_a_pdf_that_is_no_paper_is_skipped():
    with pytest.raises(NotPaperDataError):
        read(drawn([(72, 700, 20, "Invoice"), *column(600, PROSE)]), in_folder=True)


@pytest.mark.parametrize(
    ("program", "seconds", "cause"),
    [
        ("import time; time.sleep(600)", 0.2, "still not read"),
        ("raise SystemExit(11)", 60, "crash"),
    ],
)
def test_a_hang_or_crash_costs_only_that_file(monkeypatch, write, program, seconds, cause):
    worker.stop()
    with monkeypatch.context() as patch:
        patch.setattr(process, "WORKER_SCRIPT", write("stand_in.py", program))
        patch.setattr(process, "MAX_SECONDS", seconds)
        with pytest.raises(InputError, match=cause):
            read(drawn(FIRST_PAGE) + b" " * 200_000)
    assert read(drawn(FIRST_PAGE)).title


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_the_child_ends_when_its_parent_is_killed():
    # The child's input stays open, so only its watch on the parent can end it.
    parent = (
        "import os, subprocess, sys; "
        "subprocess.Popen([sys.executable, '-P', sys.argv[1], str(os.getpid()), str(2**31)]).wait()"
    )
    command = [sys.executable, "-c", parent, str(WORKER_SCRIPT)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"1\nx")
        process.stdin.flush()
        assert b"damaged" in process.stdout.readline()
        process.kill()
        assert process.stdout.read() == b""


ABSTRACT = (
    "Efficient classification of pebbles is a fundamentally difficult problem. We characterize the "
    "representations that tides find, and demonstrate considerable improvements in generalization "
    "over established baselines on three beaches."
)
TITLE = "Efficient Tidal Sorting of Pebbles on Beaches That Nobody Has Visited Before"
FRONTS = {
    "abstract in the column": rf"""
        \title{{{TITLE}\thanks{{Funded by nobody.}}}}\date{{}}
        \author{{Mara Quillon\\Pond University\\mq@example.org
        \and Ines R\"ottgar\\Salt Marsh Works}}
        \maketitle\begin{{abstract}}{ABSTRACT}\end{{abstract}}""",
    "run-in abstract": rf"""
        \twocolumn[\centering{{\Huge {TITLE}\par}}\bigskip
        {{\large Mara Quillon$^{{1,*}}$, \textit{{Member, IEEE}},
        and Ines R\"ottgar$^2$\par}}\bigskip]
        {{\small\bfseries\textit{{Abstract}}---{ABSTRACT}\par
        \textit{{Index Terms}}---tides\par}}""",
    "unlabelled abstract and small capitals": rf"""
        \twocolumn[{{\centering{{\LARGE\scshape {TITLE}\par}}\bigskip
        \textbf{{Mara Quillon}}$^1$\quad\textbf{{Ines R\"ottgar}}$^2$\\
        $^1$Pond University\quad $^2$Salt Marsh Works\par}}
        \bigskip{{\small {ABSTRACT}\par}}\bigskip]""",
}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("front", FRONTS)
def test_typeset_two_column_pages_are_read(tmp_path, front):
    (tmp_path / "paper.tex").write_text(
        rf"""\documentclass[twocolumn]{{article}}\begin{{document}}{FRONTS[front]}
        \section{{Introduction}}{(ABSTRACT + " ") * 25}
        \begin{{thebibliography}}{{9}}\bibitem{{a}} A.~Loon and B.~Reed. Characterization of
        internationally recognizable lanterns in difficult fog. \emph{{Pond Studies}}, 2019.
        \end{{thebibliography}}\end{{document}}"""
    )
    command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    record = read((tmp_path / "paper.pdf").read_bytes())
    assert (record.title, record.abstract) == (TITLE, ABSTRACT)
    assert list(map(str, record.authors)) == ["Mara Quillon", "Ines Röttgar"]
    assert " ".join(record.full_text).count(ABSTRACT) >= 24
    cited = "Characterization of internationally recognizable lanterns in difficult fog"
    assert Reference(title=cited) in record.references


def test_real_pdfs_join_their_bibtex_entries(shared, catalog):
    files = [source.path for source in find_inputs([shared / "pdfs"])]
    catalog.ingest([path for path in files if path.suffix == ".pdf"], quick=True)
    catalog.ingest([path for path in files if path.suffix == ".bib"], quick=True)
    with_files = [paper for paper in catalog.search(limit=100) if paper.files]
    assert [len(paper.records) for paper in with_files] == [2] * 15


def test_a_short_paragraph_under_the_date_is_the_abstract():
    text = (
        "We study how the tides sort the pebbles on a gravel beach, and find",
        "that size is all that counts.",
    )
    page = [
        *FIRST_PAGE[:2],
        (72, 650, 9, "(Dated: March 3, 2021)"),
        *column(630, *text, size=9),
        *column(580, *[PROSE] * 6),
    ]
    assert read(drawn(page)).abstract == " ".join(text)


COVER = [
    (72, 720, 10, "POND WORKING PAPER SERIES"),
    *column(660, "TIDAL SORTING OF PEBBLES:", "EVIDENCE FROM THREE BEACHES"),
    *column(600, "Mara Quillon", "Odo Tarvick"),
    *column(540, "Working Paper 123"),
    *column(300, PROSE, PROSE),
]


def test_a_working_paper_in_one_size_is_read_from_its_cover_and_the_next_page():
    title = "Tidal Sorting of Pebbles: Evidence from Three Beaches"
    top = column(700, title, "Mara Quillon and Odo Tarvick", "Working Paper No. 123", "June 2019")
    record = read(drawn(COVER, top + FIRST_PAGE[3:7]))
    assert (record.title, record.year) == (title, 2019)
    assert list(map(str, record.authors)) == ["Mara Quillon", "Odo Tarvick"]
    assert record.abstract == "We give a learning rule for real-world pebbles."
    assert read(drawn(COVER)).title == title.upper()


def test_capitals_with_no_names_under_them_are_no_title():
    assert read(drawn(COVER[:3] + COVER[5:])).title is None


def test_the_advice_for_a_pdf_with_no_title_can_be_followed(catalog, tmp_path):
    bare, abstract = tmp_path / "bare.pdf", tmp_path / "abstract.pdf"
    bare.write_bytes(drawn(column(600, PROSE, PROSE)))
    abstract.write_bytes(drawn(column(620, "Abstract", "We sort pebbles.") + column(400, PROSE)))
    assert "catalog edit" in catalog.ingest([abstract]).problems[0].message
    assert len(list(catalog.search())) == 1
    advice = " ".join(problem.message for problem in catalog.ingest([bare]).problems)
    assert "`file` field" in advice
    assert "catalog edit" not in advice
    (entry := tmp_path / "bare.bib").write_text("@misc{a, title = {Tides}, file = {bare.pdf}}")
    catalog.ingest([entry])
    assert [paper.title for paper in catalog.search("text:shape") if paper.title] == ["Tides"]
