"""Decides which fields of an entry change, given the paper that it describes. No I/O."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from catalog.exports.bib import biblatex, bibtex, dialects
from catalog.exports.bib.own_entries import ENTRY_FIELDS, is_same_place, was_published_since
from catalog.exports.bib.syntax import Entry, Fields
from catalog.identity.people import author_overlap
from catalog.identity.publication import (
    PublicationLevel,
    appearance_level,
    publication_level,
    publisher_doi,
)
from catalog.identity.similarity import differ_in_genre
from catalog.model import Appearance, Paper, Record
from catalog.text.cited_fields import unpublished_statuses
from catalog.text.preprints import PREPRINT_DOI
from catalog.text.tokens import letters

#: The fields of a paper that say where it appeared.
_PLACE = ("container", "date", "volume", "issue", "pages", "series", "publisher", "doi")
#: The fields that are filled in where an entry of the same publication lacks them.
_FILLED = ("year", "volume", "issue", "pages", "doi")
#: The fields that stand in for pages.
_ARTICLE_NUMBERS = ("eid", "articleno")
#: The other fields in which tools, such as Zotero and NASA ADS, say that a work is a preprint.
_STATUS_FIELDS = ("note", "pubstate", "eid", "type", "institution", "school")
#: A value that says no more than that. Any other is the person's own remark.
_ONLY_A_PREPRINT = re.compile(
    r"(?:(?:submitted|under review|to appear|accepted) (?:to|at|in|for) [\w &'-]{1,60}"
    r"(?:\([a-z ]{1,30}\))?|[\s.,:;{}()]|arxiv"
    r"|e-?prints?|pre-?print|prepublished|submitted|under review|in press"
    r"|to appear|forthcoming|\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+/\d{7}|\[[\w., -]+\])++",
    re.IGNORECASE,
)
#: People cite these on purpose, for the proofs that the publication lacks.
_LONGER_VERSION = re.compile(
    r"\b(?:extended|full|long(?:er)?|complete) version\b|\bwith (?:proofs|appendi)", re.IGNORECASE
)


class Revision(NamedTuple):
    #: What changes, in words.
    summary: str
    type: str
    #: The new values. None removes a field.
    fields: Fields


def has_appeared_since(entry: Record, paper: Paper) -> bool:
    """Tell whether an entry cites a preprint, a submission or an article in press that is out."""
    assert entry.written
    fields = entry.written.fields
    is_in_press = unpublished_statuses(fields, ("year", "note", "pubstate")) and not entry.volume
    if is_in_press and paper.volume and level(paper) is PublicationLevel.PUBLISHED:
        return True
    is_report = entry.type == "report"
    return was_published_since(replace(entry, type="article") if is_report else entry, paper)


def is_upgrade(entry: Record, paper: Paper) -> bool:
    return has_appeared_since(entry, paper) and not reason_to_stay(entry, paper)


def reason_to_stay(entry: Record, paper: Paper) -> str | None:
    """Say why an entry may be meant as it is, although its paper has appeared since."""
    assert entry.written
    if level(paper) is PublicationLevel.WORKSHOP:
        return f"{place(paper)} had it as a workshop paper"
    # Reference managers write a preprint as a report of arXiv.
    if entry.type == "report" and not (entry.arxiv or "arxiv" in letters(entry.publisher or "")):
        return f"it cites a report, and not the paper in {place(paper)}"
    said = f"{_whole_title(entry)} {entry.written.fields.get('note') or ''}"
    is_longer = _LONGER_VERSION.search(said) and not _LONGER_VERSION.search(_whole_title(paper))
    if is_longer or differ_in_genre(entry.title or "", paper.title or ""):
        return f"it may cite a longer or a shorter version than the paper in {place(paper)}"
    if (
        entry.links
        and publication_level(entry) is PublicationLevel.UNKNOWN
        and not entry.openreview
    ):
        return f"it may cite a web page, and not the paper in {place(paper)}"
    return None


def level(paper: Paper) -> PublicationLevel:
    return appearance_level(Appearance(paper.venue, paper.year, paper.decision))


def place(paper: Paper) -> str:
    return " ".join(str(part) for part in (paper.venue, paper.year) if part)


def upgrade(entry: Record, paper: Paper) -> Revision:
    """Cite the publication in place of the preprint, whose arXiv id goes to `eprint`."""
    written, composed = _entries(entry, paper)
    changed = [field for field in _PLACE if field != "doi" or not publisher_doi(entry)]
    if paper.title and letters(_whole_title(entry)) != letters(_whole_title(paper)):
        changed += ["title", "subtitle"]
    if _has_other_authors(entry, paper):
        changed.append("authors")
    fields = _replacing(changed, written, composed)
    if PREPRINT_DOI.match(fields.get("doi") or ""):
        fields["doi"] = None
    if publication_level(entry) is PublicationLevel.UNKNOWN:  # Its numbers may be the right ones.
        fields = {name: tex for name, tex in fields.items() if tex or name in ENTRY_FIELDS["date"]}
    if not paper.year:  # The preprint's date is better than none.
        fields = {name: tex for name, tex in fields.items() if name not in ENTRY_FIELDS["date"]}
    for name in _STATUS_FIELDS:
        if _ONLY_A_PREPRINT.fullmatch(written.fields.get(name) or ""):
            fields.setdefault(name, None)
    if "://" in (written.fields.get("howpublished") or ""):
        fields.pop("howpublished", None)
    if entry.arxiv and not written.fields.get("eprint"):
        fields["eprint"] = entry.arxiv
        if not written.fields.keys() & {"archiveprefix", "eprinttype"}:
            is_biber = dialects.is_biblatex(written)
            fields |= {"eprinttype": "arxiv"} if is_biber else {"archiveprefix": "arXiv"}
    return Revision(f"published in {place(paper)}", composed.type, _new(fields, written))


def complete(entry: Record, paper: Paper, *, is_ingested: bool) -> Revision:
    """Fill an entry's gaps. If it is the paper's own record, also apply what was corrected."""
    written, composed = _entries(entry, paper)
    edited = [field for field in ENTRY_FIELDS if is_ingested and field in paper.edited]
    corrected = [field for field in edited if field != "abstract" and _differs(field, entry, paper)]
    fields = _replacing(corrected, written, composed, keeps_names=True)
    filled = []
    if _is_same_publication(entry, paper):
        for field in _FILLED:
            names = (*ENTRY_FIELDS[field], *_ARTICLE_NUMBERS * (field == "pages"))
            is_missing = not any((written.fields.get(name) or "").strip() for name in names)
            is_known = any(composed.fields.get(name) for name in ENTRY_FIELDS[field])
            if is_missing and is_known and field not in corrected:
                filled.append(field)
    if PREPRINT_DOI.match(paper.doi or "") and level(paper) is not PublicationLevel.PREPRINT:
        filled = [field for field in filled if field != "doi"]
    fields |= {name: tex for name, tex in _replacing(filled, written, composed).items() if tex}
    done = {"corrected": corrected, "added": filled}
    summary = "; ".join(f"{verb} {', '.join(names)}" for verb, names in done.items() if names)
    return Revision(summary, written.type, _new(fields, written))


def _entries(entry: Record, paper: Paper) -> tuple[Entry, Entry]:
    """Return the entry as it is written, and as the catalog would compose it in that dialect."""
    assert entry.written
    written = Entry(entry.written.type, entry.id or "", dict(entry.written.fields))
    dialect = biblatex if dialects.is_biblatex(written) else bibtex
    composed = dialect.compose(paper, ())
    if composed.type == "inproceedings" and paper.volume:  # BibTeX's styles warn if it has both.
        composed.fields["number"] = None
    return written, composed


def _replacing(
    changed: Iterable[str], written: Entry, composed: Entry, *, keeps_names: bool = False
) -> Fields:
    """Return the composed values of these fields of a paper, and None for any other spelling."""
    fields: Fields = {}
    for field in changed:
        values = {name: composed.fields.get(name) or None for name in ENTRY_FIELDS[field]}
        present = [name for name in values if name in written.fields]
        if field == "year" and "year" in present:  # Its month stays.
            values = {"year": values["year"]}
        elif keeps_names and present and field in ("container", "publisher", "address", "issue"):
            values = {present[0]: next(filter(None, values.values()), None)}
        fields |= values
    return fields


def _new(fields: Fields, written: Entry) -> Fields:
    return {name: tex for name, tex in fields.items() if tex != written.fields.get(name)}


def _differs(field: str, entry: Record, paper: Paper) -> bool:
    return bool(getattr(entry, field) != getattr(paper, "names" if field == "authors" else field))


def _whole_title(work: Record | Paper) -> str:
    return f"{work.title or ''} {work.subtitle or ''}"


def _has_other_authors(entry: Record, paper: Paper) -> bool:
    """Tell whether the people or their order differ, and not just the spelling or the cut."""
    own, published = entry.authors, paper.names
    if not published or (paper.more_authors and own):
        return False
    is_as_long = len(own) == len(published) or (entry.more_authors and len(own) < len(published))
    pairs = zip(own, published, strict=False)
    return not (is_as_long and all(author_overlap([one], [other]) for one, other in pairs))


def _is_same_publication(entry: Record, paper: Paper) -> bool:
    """Tell whether the paper's numbers are those of the appearance that the entry cites."""
    if publisher_doi(entry) and entry.doi == paper.doi:
        return True
    pairs = ((entry.volume, paper.volume), (entry.pages, paper.pages))
    if any(a and b and a.partition("-")[0] != b.partition("-")[0] for a, b in pairs):
        return False
    own, now = publication_level(entry), level(paper)
    return (own is now or PublicationLevel.UNKNOWN in (own, now)) and is_same_place(entry, paper)
