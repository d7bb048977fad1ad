import os
from pathlib import Path

import pytest

PAPERS = (
    {"title": "Tidal sorting of pebbles", "authors": ["Ada Loon"], "year": 2021},
    {"title": "Counting geese", "authors": ["Bo Reed"], "year": 2020},
)


@pytest.fixture
def check(load, write, cli, tmp_path, new_machine):
    """Export for a document, forget that as a fresh checkout has, and return a checker."""
    load(*PAPERS)
    write("paper.tex", r"\cite{loon2021tidal,own}")
    write("refs.bib", "@misc{own, title = {Only here}}")
    command = ("export", "--cited-in", tmp_path / "paper.tex", "-o", tmp_path / "refs.bib")
    assert cli(*command).exit_code == 0
    new_machine()

    def check():
        before = {path: path.read_bytes() for path in tmp_path.glob("refs*")}
        done = cli(*command, "--check")
        assert {path: path.read_bytes() for path in tmp_path.glob("refs*")} == before
        assert not list(Path(os.environ["XDG_STATE_HOME"]).iterdir())
        return done.exit_code, done.stderr

    return check


def test_a_current_file_passes_with_either_line_end(check, tmp_path):
    assert check()[0] == 0
    path = tmp_path / "refs.bib"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert check() == (0, f"{path} is up to date.\n")


def test_a_stale_file_fails_and_its_entries_are_named(check, catalog, write):
    catalog.edit("loon2021tidal", doi="10.1234/x")
    write("paper.tex", r"\cite{loon2021tidal,reed2020counting}")
    code, said = check()
    assert code == 1
    assert said.splitlines()[1:] == [
        "  loon2021tidal: differs from the catalog",
        "  reed2020counting: not in the file",
        "  own: would be dropped",
    ]


def test_a_missing_key_or_file_fails(check, write, tmp_path):
    write("paper.tex", r"\cite{loon2021tidal,own,nowhere}")
    code, said = check()
    assert code == 1 and "not in the catalog: nowhere" in said
    (tmp_path / "refs.bib").unlink()
    assert "does not exist" in check()[1]


@pytest.mark.parametrize("output", [["-f", "bibtex"], ["-o", "papers.xlsx"]])
def test_only_a_text_file_can_be_checked(load, cli, output):
    load(*PAPERS)
    done = cli("export", "--check", *output)
    assert done.exit_code and "--check" in done.stderr
