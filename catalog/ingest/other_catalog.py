"""Reading another catalog's papers as records, with its marks and what it merged and split."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing

import msgspec
from msgspec.structs import replace

from catalog.db import migrations
from catalog.db.connections import REVISIONS, revision_of
from catalog.errors import DatabaseError, InputError
from catalog.identity.merging import merge
from catalog.model import Carried, Paper, Record
from catalog.papers import decisions, matches, records
from catalog.papers.assembly import in_slices
from catalog.papers.drafting import normalize
from catalog.papers.lookup import all_paper_ids, keys_of, load_papers
from catalog.readers.database_copy import DatabaseCopy
from catalog.readers.json.own_export import record_of


def read(copy: DatabaseCopy) -> Iterator[Record]:
    """Yield a record for each paper. After one that may not be known by it come its parts."""
    try:
        with closing(copy.connect()) as sql:
            if revision_of(sql, copy.path) != REVISIONS[-1]:
                migrations.upgrade_copy(sql, copy.path)
            for batch in in_slices(sorted(all_paper_ids(sql))):
                yield from _records(sql, batch)
    except DatabaseError as error:
        raise InputError(str(error).replace(str(copy.path), "it")) from None
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise InputError(f"a damaged catalog ({error}); run 'catalog doctor' on it") from None


def _records(sql: sqlite3.Connection, ids: Sequence[int]) -> Iterator[Record]:
    rows = records.rows_of_papers(sql, ids)
    stored = records.load(sql, (row.id for row in rows))
    members = defaultdict(list)
    apart: dict[int, set[str]] = defaultdict(set)
    for row in rows:
        members[row.paper_id].append(row.id)
    merges = (each for each in decisions.for_records(sql, stored) if each.kind == "merge")
    merged_by_hand = {record for each in merges for side in each.sides for record in side}
    for paper_id, other in matches.apart_papers(sql, ids):
        apart[paper_id].update(keys_of(sql, [other]).values() if other != paper_id else ())
    for paper_id, paper in zip(ids, load_papers(sql, ids), strict=True):
        own = [normalize(stored[record]) for record in members[paper_id]]
        record = _whole(paper, own, sorted(apart[paper_id]))
        yield record
        is_unlike = any(_identity(each) != _identity(record) for each in own)
        if paper.key and (is_unlike or not merged_by_hand.isdisjoint(members[paper_id])):
            yield from _parts(paper.key, own)


def _whole(paper: Paper, own: Sequence[Record], apart: list[str]) -> Record:
    record = record_of(paper)
    assert record.carried
    record.place = paper.key
    record.carried.origin, record.carried.apart = "catalog", apart
    if own:
        merged = merge(own).record
        record.references, record.extra = merged.references, records.cited_extras(merged)
        record.headings, record.orcids = merged.headings, merged.orcids
    return record


def _parts(key: str, own: Sequence[Record]) -> Iterator[Record]:
    """Yield one of a paper's records for each title, year and DOI that it is known by."""
    sources_first = sorted(own, key=lambda record: bool(record.carried and record.carried.key))
    distinct = {_identity(record): record for record in reversed(sources_first)}
    for number, identity in enumerate(sorted(distinct, key=str), 1):
        part = distinct[identity]
        yield replace(
            part,
            id=f"{key}/{number}",
            place=key,
            carried=Carried(origin="part", key=key),
            extra=records.cited_extras(part),
            file=None,
            attachments=[],
            citation_key=None,
        )


def _identity(record: Record) -> tuple[object, ...]:
    return record.title or record.abstract, record.year, record.doi
