"""Deriving every paper again from its records, by today's rules."""

import logging

from catalog.db import pending
from catalog.db.database import Database
from catalog.ingest.intake import Intake
from catalog.ingest.linking import finish_pending
from catalog.model import Progress
from catalog.papers import marks, records
from catalog.papers.assembly import Assembly, in_slices
from catalog.papers.lookup import all_paper_ids
from catalog.workers.pools import open_pool
from catalog.workers.tasks import Pool


def refresh(db: Database, cluster: str | None, progress: Progress) -> int:
    """Clean, tag and link every paper again, and return how many there are.

    Merged records are compared again too, since an earlier release's rules may have joined them.
    """
    with open_pool(cluster) as pool:
        count = _derive(db, pool, progress)
        for problem in finish_pending(db, pool, progress):
            logging.getLogger("catalog").warning("%s", problem)
    return count


def _derive(db: Database, pool: Pool, progress: Progress) -> int:
    with db.change() as writer:
        intake = Intake(assembly := Assembly(writer))
        intake.rematch(records.ids_in_merged_papers(writer.sql))
        intake.finish()
        ids = all_paper_ids(writer.sql)
        assembly.tagger.prepare_refresh(writer)
        for done in assembly.rebuild_in(pool, sorted(ids)):
            progress("Tagging", done, len(ids))
        assembly.tagger.finish_refresh(writer)
        for batch in in_slices(ids):
            marks.apply_marks(writer, batch)
        pending.add(writer, "similar", ids)
    return len(ids)
