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


def refresh(db: Database, progress: Progress) -> int:
    """Clean, tag and link every paper again, and return how many there are.

    Merged records are compared again too, since an earlier release's rules may have joined them.
    """
    with db.change() as writer:
        intake = Intake(assembly := Assembly(writer))
        intake.rematch(records.ids_in_merged_papers(writer.sql))
        intake.finish()
        ids = all_paper_ids(writer.sql)
        assembly.tagger.prepare_refresh(writer)
        done = 0
        for batch in in_slices(ids):
            progress("Tagging", done, len(ids))
            assembly.rebuild(batch)
            done += len(batch)
        assembly.tagger.finish_refresh(writer)
        for batch in in_slices(ids):
            marks.apply_marks(writer, batch)
        pending.add(writer, "similar", ids)
    for problem in finish_pending(db, progress):
        logging.getLogger("catalog").warning("%s", problem)
    return len(ids)
