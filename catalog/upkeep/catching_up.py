"""Opening a catalog so that every change first catches up with what other clients have done."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.db.database import Database, NewStep
from catalog.db.read_only import ReadOnlyDatabase

if TYPE_CHECKING:
    from catalog.db.writer import Writer


class LastStep:
    """The step that a catalog's latest command began, which no other program's can be taken for."""

    step: NewStep | None = None


def open_database(path: Path, *, read_only: bool = False, last: LastStep | None = None) -> Database:
    """Return the catalog at `path`, whose changes catch up first and are kept in its history."""
    around_change = partial(_catch_up_and_record, last or LastStep())
    return (ReadOnlyDatabase if read_only else Database)(path, around_change)


@contextmanager
def _catch_up_and_record(last: LastStep, writer: "Writer", step: NewStep | None) -> Iterator[None]:
    # A search needs none of these, and the repairs are rare.
    from catalog.db import pending
    from catalog.history.steps import has_outside_edits, recording
    from catalog.papers import full_text
    from catalog.upkeep import health

    if not health.has_triggers(writer.sql):
        from catalog.upkeep.doctor import repair_before_write

        repair_before_write(writer)
    full_text.catch_up(writer)
    if has_outside_edits(writer.sql):
        from catalog.history.outside_edits import import_outside_edits

        import_outside_edits(writer, pending.paper_ids(writer.sql, "edited"))
    if without_gist := pending.paper_ids(writer.sql, "gist"):
        from catalog.upkeep import gists

        gists.fill_in(writer, without_gist)
    last.step = step or last.step
    with recording(writer, step) if step else nullcontext():
        yield
