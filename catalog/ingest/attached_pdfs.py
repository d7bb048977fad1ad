"""Reading the text and the references of attached PDFs, once their papers are in the catalog."""

import time
from collections.abc import Sequence
from pathlib import Path

from catalog.db.database import Database
from catalog.errors import InputError
from catalog.ingest.record_matching import find_citations
from catalog.model import Problem, Progress, Record
from catalog.papers import attachments, matches
from catalog.papers.assembly import Assembly
from catalog.papers.drafting import match_keys_of, normalize
from catalog.readers.inputs import Input

#: This much reading is kept by one commit, and so is what an interruption may cost.
_SECONDS_A_COMMIT = 2


def read_waiting(db: Database, progress: Progress) -> list[Problem]:
    """Read each PDF that waits, and return warnings of those that have no text to give.

    One that is not on the disk just now goes on waiting.
    """
    with db.snapshot() as sql:
        waiting = attachments.unread(sql)
    problems, done, committed = [], [], time.monotonic()
    for number, (record, path) in enumerate(waiting):
        progress("Reading PDFs", number, len(waiting))
        try:
            done.append((record, path, _content(Path(path))))
        except OSError:
            continue
        except InputError as error:
            done.append((record, path, Record()))
            problems.append(Problem("warning", "", f"attached, but not searchable: {error}", path))
        if time.monotonic() - committed > _SECONDS_A_COMMIT:
            _store(db, done)
            done, committed = [], time.monotonic()
    if done:
        _store(db, done)
    return problems


def _content(path: Path) -> Record:
    from catalog.readers.pdf import document

    read = next(document.read(Input.of_file(path), {}))
    assert isinstance(read, Record)
    # The item says which paper it is. Its PDF may be a supplement, or the whole book.
    return Record(full_text=read.full_text, references=read.references)


def _store(db: Database, done: Sequence[tuple[int, str, Record]]) -> None:
    with db.change() as writer:
        citing = {
            record: match_keys_of(normalize(pdf))
            for record, path, pdf in done
            if attachments.store(writer, record, path, pdf.full_text, pdf.references)
        }
        matches.add(writer, list(find_citations(Assembly(writer), citing)))
        matches.link_papers(writer, citing)
