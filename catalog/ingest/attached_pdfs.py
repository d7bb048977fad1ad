"""Reading the text and the references of attached PDFs, once their papers are in the catalog."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.db.database import Database
from catalog.errors import InputError
from catalog.ingest.record_matching import find_citations
from catalog.model import Problem, Progress, Record
from catalog.papers import attachments, matches
from catalog.papers.assembly import Assembly
from catalog.papers.drafting import match_keys_of, normalize
from catalog.readers.inputs import Input
from catalog.workers.tasks import Pool, in_order

if TYPE_CHECKING:
    from catalog.readers.pdf.document import ReadPdf

#: This much reading is kept by one commit, and so is what an interruption may cost.
_SECONDS_A_COMMIT = 2


def read_waiting(db: Database, pool: Pool, progress: Progress) -> list[Problem]:
    """Read each PDF that waits, and return warnings of those that have no text to give.

    One that cannot be opened just now goes on waiting.
    """
    with db.snapshot() as sql:
        waiting = attachments.unread(sql)
    problems: list[Problem] = []
    done: list[tuple[int, str, Record]] = []
    committed = time.monotonic()
    for number, ((record, path), wait) in enumerate(in_order(pool, _tasks(waiting))):
        progress("Reading PDFs", number, len(waiting))
        try:
            pdf, _ = wait()
        except InputError as error:
            pdf = Record()
            problems.append(Problem("warning", "", f"attached, but not searchable: {error}", path))
        # The item says which paper it is. Its PDF may be a supplement, or the whole book.
        done.append((record, path, Record(full_text=pdf.full_text, references=pdf.references)))
        if time.monotonic() - committed > _SECONDS_A_COMMIT:
            _store(db, done)
            done, committed = [], time.monotonic()
    if done:
        _store(db, done)
    return problems


def _tasks(waiting: Sequence[tuple[int, str]]) -> Iterator[tuple[tuple[int, str], "ReadPdf"]]:
    for record, path in waiting:
        from catalog.readers.pdf.document import ReadPdf

        with suppress(OSError, InputError):
            yield (record, path), ReadPdf.of(Input.of_file(Path(path)))


def _store(db: Database, done: Sequence[tuple[int, str, Record]]) -> None:
    with db.change() as writer:
        citing = {
            record: match_keys_of(normalize(pdf))
            for record, path, pdf in done
            if attachments.store(writer, record, path, pdf.full_text, pdf.references)
        }
        matches.add(writer, list(find_citations(Assembly(writer), citing)))
        matches.link_papers(writer, citing)
