"""Comparing stored records with those that share a match key, and storing what is found."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from msgspec.structs import replace

from catalog.identity.blocking import MAX_BLOCK
from catalog.identity.comparing import compare
from catalog.identity.identifiers import KINDS
from catalog.identity.vetoes import vetoes
from catalog.model import Paper, Record
from catalog.papers import anchors, keys, matches, records
from catalog.papers.assembly import Assembly
from catalog.papers.drafting import MatchKeys, match_keys_of, normalize
from catalog.papers.lookup import load_papers
from catalog.papers.matches import Match

# A record that names a paper's key is that paper only if none of these says otherwise: two
# people can well choose one citation key for a conference paper and for its journal version.
_MUST_NOT_DIFFER = ("year", "venue", "volume", "pages", "edition", "doi")
# Where too many records share a key to compare them all, each is compared with this many. That
# keeps the cost linear, and still chains a hundred copies of one paper together.
_IN_A_LARGE_BLOCK = 3


def find_matches(
    assembly: Assembly, new: Mapping[int, MatchKeys], also: Iterable[tuple[int, int]] = ()
) -> list[Match]:
    """Store these records' match keys, and find and store their matches.

    Each is compared with the records that share a key. The pairs in `also` are compared too.
    """
    writer = assembly.writer
    matches.add_keys(writer, ((key, n) for n, own in new.items() for key in own.stored_keys))
    found = [
        *_compared(assembly, chain(_candidates(assembly.sql, new), also)),
        *find_citations(assembly, new),
    ]
    matches.add(writer, found)
    return found


def matches_made_since(assembly: Assembly, record: int, step: int) -> Iterator[Match]:
    """Yield a record's `same` matches that only its versions from `step` on support."""
    joins = matches.for_records(assembly.sql, [record], ("same",))
    wordings = records.earlier_versions(assembly.writer, record) if joins else {}
    for join in joins:
        for other in assembly.records(set(join[:2]) - {record}).values():
            ended = [
                until
                for until, wording in wordings.items()
                if (verdict := compare(normalize(wording), other)) and verdict.relation == "same"
            ]
            if ended and min(ended) > step:
                yield join


def matches_while_retired(
    assembly: Assembly, retired_in: Mapping[int, int], until: int
) -> Iterator[Match]:
    """Yield the `same` matches of retired records with what others said then, but no longer do.

    A record keeps those until it returns, so undoing the step `until` that brought it back needs
    them again. `retired_in` has the step that retired each.
    """
    cleaned = assembly.records(retired_in)
    by_key = defaultdict(set)
    for record, own in cleaned.items():
        for key in match_keys_of(own).keys:
            by_key[key].add(record)
    first = min(retired_in.values(), default=until)
    for step, other, wording in records.replaced_between(assembly.sql, first, until):
        earlier = normalize(wording)
        for record in {n for key in match_keys_of(earlier).keys for n in by_key.get(key, ())}:
            is_in_time = record != other and retired_in[record] < step
            verdict = compare(cleaned[record], earlier) if is_in_time else None
            if verdict and verdict.relation == "same":
                ends = max(record, other), min(record, other)
                yield Match(*ends, "same", verdict.score, verdict.reason)


def find_exports(assembly: Assembly, names: Mapping[int, str]) -> list[Match]:
    """Recognise records that this catalog exported, by the key that each names.

    Comparing cannot: the paper may have been corrected, or say too little to be told from others.
    """
    sql = assembly.sql
    named = keys.papers_by_name(sql, names.values())
    cleaned = assembly.records(record for record, name in names.items() if name in named)
    found = []
    copies: dict[int, dict[tuple[object, ...], Record]] = {}
    for record, export in cleaned.items():
        by_key = bool(export.carried and export.carried.key)
        ids = [n for n, title in named[names[record]] if by_key or title == export.title]
        candidates = {n: paper for n in ids for paper in load_papers(sql, [n])}
        fitting = [n for n, paper in candidates.items() if _describes(export, paper)]
        relation, reason = "export", "the same key, title and authors"
        if not fitting:
            undated = replace(export, year=None)
            fitting = [n for n, paper in candidates.items() if _describes(undated, paper)]
            relation, reason = "doubtful", f"{reason}, but another year"
        lead = _original(assembly, export, fitting[0]) if len(fitting) == 1 else None
        if not lead or lead == record:
            continue
        # Two entries may each fit a paper that says little, and contradict each other.
        earlier = copies.setdefault(lead, {})
        if not any(vetoes(export, copy) for copy in earlier.values()):
            earlier[tuple(getattr(export, field) for field in (*KINDS, "volume", "issue"))] = export
            score = 1.0 if relation == "export" else 0.8
            found.append(Match(record, lead, relation, score, reason))
    matches.add(assembly.writer, found)
    return found


def _candidates(sql: sqlite3.Connection, new: Mapping[int, MatchKeys]) -> Iterator[tuple[int, int]]:
    shared = matches.oversized_keys(sql, (key for own in new.values() for key in own.keys), 1)
    large = matches.oversized_keys(sql, shared, MAX_BLOCK)
    blocks = matches.records_by_key(sql, shared - large)
    for record, own in new.items():
        for key in shared.intersection(own.keys):
            others = blocks.get(key) or matches.ids_before(sql, key, record, _IN_A_LARGE_BLOCK)
            yield from ((record, other) for other in others if other != record)


def _compared(assembly: Assembly, candidates: Iterable[tuple[int, int]]) -> Iterator[Match]:
    pairs = {(max(pair), min(pair)) for pair in candidates}
    cleaned = assembly.records(record for pair in pairs for record in pair)
    for one, other in sorted(pairs):
        if one not in cleaned or other not in cleaned:
            continue
        if verdict := compare(cleaned[one], cleaned[other]):
            is_same = verdict.relation == "same"
            if not (is_same and _exported_apart(assembly, cleaned, one, other)):
                yield Match(one, other, verdict.relation, verdict.score, verdict.reason)


def _exported_apart(assembly: Assembly, cleaned: Mapping[int, Record], *pair: int) -> bool:
    """Return whether one catalog exported these as two papers, as it does after a split."""
    one, other = (cleaned[record].carried for record in pair)
    if not (one and other and one.key and other.key and one.key != other.key):
        return False
    return len({entry.source_id for entry in records.load_rows(assembly.sql, pair)}) == 1


def find_citations(assembly: Assembly, new: Mapping[int, MatchKeys]) -> Iterator[Match]:
    """Store these records' references, and yield the `cites` matches from and to them."""
    sql = assembly.sql
    references = [(n, key, words) for n, own in new.items() for key, words in own.references]
    waiting = matches.references_by_keys(sql, (key for own in new.values() for key in own.keys))
    matches.add_references(assembly.writer, references)
    wanted = {key for _, key, _ in references + waiting}
    cited = matches.records_by_key(sql, wanted - matches.oversized_keys(sql, wanted, MAX_BLOCK))
    exist = {e.id for e in records.load_rows(sql, (n for block in cited.values() for n in block))}
    for record, key, words in references + waiting:
        for other in exist.intersection(cited.get(key, ())) - {record}:
            yield Match(record, other, "cites", 1.0, words)


def _original(assembly: Assembly, export: Record, paper: int) -> int | None:
    """Return the record that an export stays with in a split: one with its title, or the lead."""
    lead = anchors.lead_records(assembly.sql, [paper])[paper]
    if not lead or assembly.records([lead])[lead].title == export.title:
        return lead
    own = assembly.records(entry.id for entry in records.rows_of_papers(assembly.sql, [paper]))
    return next((n for n, record in own.items() if record.title == export.title), lead)


def _corrected(record: Record, paper: Paper) -> list[str]:
    """Return the fields that an export says were corrected, or else the one that plainly was."""
    if not (record.carried and record.carried.key):
        return []
    if record.carried.edited:
        return record.carried.edited
    if record.title == paper.title:
        return ["year"] if record.venue == paper.venue else []
    has_own_text = record.abstract and record.abstract == paper.abstract
    return ["title"] if has_own_text or (record.doi and record.doi == paper.doi) else []


def _describes(record: Record, paper: Paper) -> bool:
    """Return whether an exported record agrees with a paper, in the fields not corrected there."""
    corrected = _corrected(record, paper)
    same = {
        "title": record.title == paper.title,
        "authors": [str(name) for name in record.authors] == paper.authors,
    }
    fields = _MUST_NOT_DIFFER if record.title and same["title"] else (*_MUST_NOT_DIFFER, "abstract")
    same |= {field: getattr(record, field) in (None, getattr(paper, field)) for field in fields}
    # A corrected container is what a bibliography gives as the venue.
    same["venue"] |= bool(record.container and record.container == paper.container)
    # A key is made of an author and a title's first word, so it takes more than a key to agree.
    has_support = same["title"] or (same["authors"] and bool(record.authors or record.abstract))
    if not has_support or not all(agrees or field in corrected for field, agrees in same.items()):
        return False
    facts = {field: getattr(paper, field) for field in (*KINDS, "issue") if field not in corrected}
    return not vetoes(record, replace(record, **facts))
