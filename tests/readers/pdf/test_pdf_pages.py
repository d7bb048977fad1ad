import shutil
import subprocess

import pytest

from tests.readers.drawn_pdfs import FIRST_PAGE, PROSE, column, drawn, read

ENTRIES = [
    "A. Loon, Herons at dusk, Marsh Notes 12 (2009) 45.",
    "C. Gull, Waves and Beaches, Reed Press, 2001.",
    "D. Tern, Gravel in storms, Pond Stud. 33 (2011) 1.",
]
MANUSCRIPT = [
    FIRST_PAGE,
    column(700, *[PROSE] * 30),
    column(700, "References", *(f"[{n}] {entry}" for n, entry in enumerate(ENTRIES, 1))),
]


def numbered(x, step, order):
    pages, count = [], 0
    for page in MANUSCRIPT:
        labels = [
            [(x, y, 7, str(n))] * (n % step == 0) for n, (_, y, *_) in enumerate(page, count + 1)
        ]
        count += len(page)
        if order == "apart":
            pages.append([*page, *(each for label in labels for each in label)])
        else:
            pairs = (
                [*a, b] if order == "before" else [b, *a] for a, b in zip(labels, page, strict=True)
            )
            pages.append([each for pair in pairs for each in pair])
    return pages


@pytest.mark.parametrize(
    ("x", "step", "order"),
    [(30, 1, "before"), (30, 1, "after"), (30, 1, "apart"), (560, 1, "after"), (30, 5, "before")],
)
def test_line_numbers_change_nothing_that_is_read(x, step, order):
    record = read(drawn(*numbered(x, step, order)))
    assert record == read(drawn(*MANUSCRIPT))
    assert [each.text for each in record.references if each.text] == ENTRIES


def test_the_numbers_of_a_list_that_fills_a_page_are_not_line_numbers():
    page = [(72, 720, 10, "References")]
    for n in range(24):
        y = 700 - 24 * n
        page += [(50, y, 10, str(n + 1)), *column(y, ENTRIES[n % 3][3:], PROSE)]
    record = read(drawn(FIRST_PAGE, page))
    assert sum(bool(each.text) for each in record.references) == 24
    assert "24 Tern" in record.full_text[1]


def test_the_numbered_steps_of_an_algorithm_stay():
    steps = column(700, *(f"{n} {PROSE}" for n in range(1, 11)))
    record = read(drawn(FIRST_PAGE, steps + column(560, *[PROSE] * 10)))
    assert f"7 {PROSE}" in record.full_text[1]


def test_an_accent_goes_to_the_letter_that_it_is_drawn_over():
    byline = [
        (72, 670, 11, "Odo Tarvick, Emile Pena"),
        (134.5, 672.5, 11, "´"),
        (176, 670, 11, "˜"),
    ]
    record = read(drawn([FIRST_PAGE[0], *byline, *FIRST_PAGE[3:]]))
    assert list(map(str, record.authors)) == ["Odo Tarvick", "Émile Peña"]


def test_an_accent_beside_a_letter_stays():
    text = "call `echo` with x^a or ~ann"
    assert read(drawn(FIRST_PAGE, column(700, text))).full_text[1] == text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_accent_of_latexs_default_fonts_is_attached(tmp_path):
    names = "Šimon Núñez, Joël Côté, Çelik Lefèvre, Håkan Erdős, Żaneta Erdoğan, Kōji Kovačević"
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}\title{{Tidal Sorting}}\author{{\small {names}}}\date{{}}"
        rf"\begin{{document}}\maketitle {PROSE} Jean-Émile Martínez {PROSE}\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "paper.tex"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    record = read((tmp_path / "paper.pdf").read_bytes())
    assert ", ".join(map(str, record.authors)) == names
    assert f"{names} {PROSE} Jean-Émile Martínez {PROSE}" in record.full_text[0]
