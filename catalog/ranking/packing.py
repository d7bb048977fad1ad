"""Writing the packed copy of the search index, which `postings` and `search.leaders` read."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

import numpy as np

from catalog.db.sql import id_list
from catalog.db.tables.ranking import packed_leaders, packed_papers, packed_postings, text_changes
from catalog.db.writer import Writer
from catalog.model import Progress
from catalog.ranking import postings
from catalog.ranking.similarity import STOP_TERMS, TITLE_WEIGHT
from catalog.ranking.word_index import PACK_VERSION
from catalog.search import leaders
from catalog.search.expressions import WEIGHTS
from catalog.workers.tasks import in_order
from catalog.workers.threads import Threads

#: A term with this many uses has leaders. Scoring all its papers would take 10 ms or more.
COMMON = 10_000


def pack(writer: Writer, progress: Progress) -> None:
    """Replace the packed copy with one of the papers as they are now."""
    sql = writer.sql
    drop_pack(writer)
    rows, whole = postings.indexed_rows(sql), postings.indexed_rows(sql, with_names=True)
    ids, lengths = rows.ids.astype("<i8").tobytes(), rows.lengths.astype("<i4").tobytes()
    last_id, _ = postings.stamp(sql)
    writer.execute(packed_papers.insert().values((PACK_VERSION, last_id, ids, lengths)))
    done, batches = 0, postings.all_instances(sql, STOP_TERMS)
    # One batch is summed up while SQLite reads the next.
    with closing(Threads(1)) as pool:
        for count, wait in in_order(pool, ((len(b), _Pack(b, rows.ids, whole)) for b in batches)):
            progress("Packing the index", done, None)
            done += count
            packed, best = wait()
            writer.insert(packed_postings, ("term", "postings"), packed)
            writer.insert(packed_leaders, ("term", "papers"), best)


class _Pack(NamedTuple):
    """The task of making some terms' rows of postings and of leaders."""

    batch: list[postings.Instances]
    ids: postings.Ids
    with_names: postings.Rows

    def run(self) -> tuple[list[tuple[str, bytes]], list[tuple[str, str]]]:
        packed = [
            (term, each.astype(postings.POSTING_TYPE, copy=False).tobytes())
            for term, each in postings.to_postings(self.batch, self.ids, TITLE_WEIGHT)
        ]
        common = ((term, uses) for term, uses in self.batch if uses.count(",") >= COMMON)
        return packed, [(term, id_list(_leaders(uses, self.with_names))) for term, uses in common]


def lacks(sql: sqlite3.Connection, most: int) -> bool:
    """Tell whether there is no packed copy, or more papers than `most` have changed since."""
    is_missing = postings.packed_rows(sql, PACK_VERSION) is None
    return is_missing or len(postings.unpacked(sql, most + 1)) > most


def drop_pack(writer: Writer) -> None:
    """Delete the packed copy. Ranking reads the search index until it is made again."""
    for table in (packed_papers, packed_postings, packed_leaders, text_changes):
        writer.delete(table)


def _leaders(instances: str, rows: postings.Rows) -> list[int]:
    """Return the papers that can be among a term's first matches, where titles come first."""
    numbers = postings.numbers_in(instances)
    papers, columns = numbers >> 2, numbers & 3
    firsts = np.flatnonzero(np.diff(papers, prepend=-1))
    counts = np.add.reduceat(np.array(WEIGHTS[::-1])[columns], firsts)
    in_title = np.maximum.reduceat(columns, firsts) == 2
    found: list[int] = []
    for tier in (in_title, ~in_title):
        if len(found) < leaders.DEPTH:
            places = rows.ids.searchsorted(papers[firsts[tier]])
            # Among equals the lower id comes first.
            sizes = rows.lengths[places].astype(np.int64) << 32 | places
            found += rows.ids[places[_undominated(counts[tier], sizes)]].tolist()
    return found


def _undominated(counts: postings.Ids, sizes: postings.Ids) -> postings.Ids:
    """Return the positions that fewer than `DEPTH` others beat in size with as high a count."""
    order = np.argsort(-counts)
    smallest, kept = sizes[:0], [order[:0]]
    for group in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1) if len(order) else ():
        smallest = np.sort(np.concatenate((smallest, sizes[group])))[: leaders.DEPTH]
        kept.append(group[sizes[group] <= smallest[-1]])
    return np.concatenate(kept)
