"""The last stage of an ingest: the attached PDFs and the links that are pending."""

from catalog.db import pending
from catalog.db.database import Database
from catalog.ingest import attached_pdfs
from catalog.model import Problem, Progress
from catalog.papers import marks
from catalog.papers.lookup import all_paper_ids, count_papers
from catalog.tags import mentions
from catalog.tags.mentions import affected_papers, find_mentions
from catalog.workers.tasks import Pool

_WORK = "mentions"
#: A transaction links this many papers, in about half a second, so that others can write between.
_BATCH = 5000
#: When over this share of the papers is new, reading them all beats searching for each new name.
_READ_ALL_SHARE = 0.2
#: Among this many papers, ranking the commonest word's matches takes a tenth of a second.
HUGE = 200_000


def finish_pending(db: Database, pool: Pool, progress: Progress) -> list[Problem]:
    """Do all the work that `--quick` leaves, and return warnings of PDFs that cannot be read."""
    problems = attached_pdfs.read_waiting(db, pool, progress)
    _link(db, progress)
    return problems


def pack_if_huge(db: Database, progress: Progress) -> None:
    """Pack the index of a catalog that would be slow to search without, even after `--quick`."""
    with db.snapshot() as sql:
        if (size := count_papers(sql)) < HUGE:
            return
    from catalog.ranking import packing  # NumPy is slow to import.

    with db.change() as writer:
        if packing.lacks(writer.sql, int(_READ_ALL_SHARE * size)):
            packing.pack(writer, progress)


def _link(db: Database, progress: Progress) -> None:
    """Make the `mentions` and `similar` links of every paper that is waiting for them."""
    with db.snapshot() as sql:
        if not pending.counts(sql):
            return
    from catalog.ranking.neighbours import link_similar  # NumPy is slow to import.

    _link_mentions(db, progress)
    link_similar(db, progress)
    with db.change() as writer:
        marks.apply_link_marks(writer)


def _link_mentions(db: Database, progress: Progress) -> None:
    """Bring the links from and to the waiting papers up to date."""
    with db.snapshot() as sql:
        waiting = pending.paper_ids(sql, _WORK)
        if not waiting:
            return
        is_large = len(waiting) > _READ_ALL_SHARE * count_papers(sql)
        others = set(all_paper_ids(sql)) if is_large else affected_papers(sql, waiting)
    # The waiting papers come last, so that an interrupted run leaves its cause on record.
    due = [*sorted(others.difference(waiting)), *waiting]
    in_use_cache: dict[tuple[str, int], bool] = {}
    for done in range(0, len(due), _BATCH):
        progress("Linking mentions", done, len(due))
        batch = due[done : done + _BATCH]
        with db.change() as writer:
            mentions.replace_mentions(writer, batch, find_mentions(writer.sql, batch, in_use_cache))
            marks.apply_link_marks(writer)
            pending.mark_done(writer, _WORK, batch)
    progress("Linking mentions", len(due), len(due))
