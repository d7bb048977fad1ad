"""The steps from a record to a paper's rows that need no database, so that workers can do them."""

import gc
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import repeat

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from catalog.identity.blocking import match_keys, reference_keys
from catalog.identity.identifiers import identify
from catalog.identity.keys import make_key
from catalog.identity.labels import make_label
from catalog.identity.merging import merge
from catalog.model import Appearance, Record
from catalog.papers.columns import (
    FIELDS,
    NUMBERS,
    PaperRows,
    author_text,
    authors_in,
    paper_values,
    people_in,
)
from catalog.papers.full_text import IndexText, index_text
from catalog.tags.analysis import Analysis, analyse_all
from catalog.tags.outlines.outlining import Outline, outline_all
from catalog.tags.urls import FoundLink, find_links
from catalog.tags.vocabulary import Vocabulary, load_vocabulary
from catalog.text.names.orcids import orcids_of_authors
from catalog.text.names.parsing import name_key
from catalog.text.records import clean_record, is_empty

#: A venue and a year.
Edition = tuple[str, int]
#: The values that a person gave to a paper's fields.
Corrections = Mapping[str, str | None]

#: This many records pay for the statements that write a batch, and for starting a worker.
BATCH = 256

_decode = msgspec.json.Decoder(Record).decode


class Draft(Struct, array_like=True, gc=False):
    """A paper, ready to be written."""

    #: The key that it gets, unless that is taken.
    key: str
    titled: bool
    year: int | None
    rows: PaperRows
    analysis: Analysis


class MatchKeys(Struct, array_like=True, gc=False):
    """The keys under which a record is found when others are matched against it."""

    keys: list[int]
    #: The key of its edition, if it is an abstract without a title.
    edition_key: int | None
    #: (key, evidence) for the works that it cites.
    references: list[tuple[int, str]]

    @property
    def stored_keys(self) -> list[int]:
        return self.keys if self.edition_key is None else [*self.keys, self.edition_key]


class Prepared(Struct, array_like=True, gc=False):
    """A record's match keys, and the paper that it becomes if it matches nothing, as most do."""

    match_keys: MatchKeys
    draft: Draft


#: For each record, what was prepared or why it is no paper.
Answer = list[Prepared | str]


class Prepare(Struct, array_like=True):
    """The task of preparing records, given as JSON, with the texts of a person's vocabularies."""

    vocabularies: list[str]
    batch: list[str]

    def run(self) -> Answer:
        return prepare(self.batch, load_vocabulary(self.vocabularies))


class Redraft(Struct, array_like=True):
    """The task of drafting papers again, each from its records' JSON and a person's values."""

    vocabularies: list[str]
    papers: list[tuple[list[str], dict[str, str | None]]]

    def run(self) -> list[Draft]:
        edited = [
            apply_corrections(merge([normalize(_decode(data)) for data in own]).record, values)
            for own, values in self.papers
        ]
        typed = (values for _, values in self.papers)
        return drafts(edited, load_vocabulary(self.vocabularies), typed)


def normalize(record: Record) -> Record:
    """Return the record with clean text and normalized identifiers."""
    return identify(clean_record(record))


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Pause the garbage collector. A batch makes many short-lived objects, and no cycles."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_without_cycle_collection()
def prepare(batch: Sequence[str], vocabulary: Vocabulary) -> Answer:
    """Prepare records from their JSON. For one that is no paper, return the reason instead.

    Each step takes the whole batch, which keeps its code and tables in the processor's cache.
    """
    cleaned = [clean_record(record) for record in map(_decode, batch)]
    records = [identify(record) for record in cleaned]
    reasons = [is_empty(record) for record in records]
    usable = [record for record, why in zip(records, reasons, strict=True) if not why]
    drafted = drafts([merge([record]).record for record in usable], vocabulary, repeat({}))
    prepared = map(Prepared, [match_keys_of(record) for record in usable], drafted)
    return [why or next(prepared) for why in reasons]


def match_keys_of(record: Record) -> MatchKeys:
    references = [
        (key, work.doi or work.arxiv or work.title or "")
        for work in record.references
        for key in reference_keys(work)
    ]
    edition_key = None
    if record.abstract and not record.title and record.venue and record.year:
        edition_key = untitled_key((record.venue, record.year))
    return MatchKeys(match_keys(record), edition_key, references)


def untitled_key(edition: Edition) -> int:
    """Return the match key that lists an edition's untitled abstracts."""
    digest = hashlib.blake2b(repr(edition).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def drafts(
    merged: Sequence[Record], vocabulary: Vocabulary, typed: Iterable[Corrections]
) -> list[Draft]:
    outlines = outline_all([(r.title or "", r.abstract or r.summary or "") for r in merged])
    analyses = analyse_all(merged, vocabulary, outlines)
    links = [find_links(record) for record in merged]
    names = [list(map(str, record.authors)) for record in merged]
    texts = [
        index_text(r.title, r.abstract, r.summary, author_text(authors))
        for r, authors in zip(merged, names, strict=True)
    ]
    return list(map(_draft, merged, names, outlines, analyses, links, texts, typed))


def apply_corrections(merged: Record, values: Corrections) -> Record:
    """Return the merged record with a person's values in place of its own."""
    changes: dict[str, object] = {
        field: _number(value) if field in NUMBERS else value
        for field, value in values.items()
        if field in FIELDS
    }
    if "authors" in values:
        changes["authors"], changes["more_authors"] = authors_in(values["authors"])
    if "editors" in values:
        changes["editors"] = people_in(values["editors"])
    record = replace(merged, **changes)
    before, after = (Appearance(r.venue, r.year, r.decision) for r in (merged, record))
    if before != after:
        others = [a for a in merged.appearances if (a.venue, a.year) != (before.venue, before.year)]
        is_new = after not in others and after != Appearance(None, None)
        record.appearances = [*others, after] if is_new else others
    return record


def _draft(
    merged: Record,
    names: list[str],
    outline: Outline,
    analysis: Analysis,
    links: list[FoundLink],
    text: IndexText,
    typed: Corrections,
) -> Draft:
    gist = typed.get("gist") or outline.gist_of(merged.abstract or merged.summary or "")
    label = typed.get("label") or (
        None if merged.title else make_label(merged, analysis.name, gist)
    )
    gist = gist if merged.abstract else typed.get("gist")
    rows = PaperRows(
        paper_values(merged, names, label, gist, typed),
        list(zip(names, map(name_key, merged.authors), orcids_of_authors(merged), strict=True)),
        [(each.venue, each.year, each.decision) for each in merged.appearances],
        [(link.kind, link.url, link.origin, link.evidence) for link in links],
        _heading_rows(merged),
        text,
    )
    key = (merged.carried and merged.carried.key) or make_key(merged, analysis.name)
    return Draft(key, bool(merged.title), merged.year, rows, analysis)


def _heading_rows(merged: Record) -> list[tuple[str, str, str, bool]]:
    """Return each heading once. It is a major topic if any record says so."""
    ordered = sorted(merged.headings, key=lambda heading: heading.major)
    major = {(each.kind, each.name, each.qualifier): each.major for each in ordered}
    return [(*heading, is_major) for heading, is_major in major.items()]


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 19 else None
