"""Parses the fields that tools write into free text, for want of a place of their own."""

import re
from typing import Any

from catalog.model import Name, Record
from catalog.text.decisions import UNPUBLISHED_PHRASES
from catalog.text.hyphenation import is_word
from catalog.text.names.et_al import is_cut

#: Zotero's "Extra". Only at the start of a line, or after another number, is the identifier the
#: paper's own and not that of a work which the note mentions.
_LABELLED = re.compile(
    r"(?:^|(?<=\d) )(DOI|PMID|arXiv|Citation Key): ?(\S*[^\s.,;])", re.IGNORECASE | re.MULTILINE
)
#: What a catalog's own exports say of a paper that its venue has not published.
_SUBMISSION = re.compile(
    rf"^Submitted to (.{{1,200}}?)(?: \d{{4}})? \(({'|'.join(UNPUBLISHED_PHRASES.values())})\)",
    re.MULTILINE,
)
_DECISION_OF = {wording: decision for decision, wording in UNPUBLISHED_PHRASES.items()}
_PUBMED_CITATION = re.compile(
    r"\. (?P<date>\d{4}[^;.:]{0,20});(?P<volume>[^(:.]{1,20})?(?:\((?P<issue>[^)]{1,20})\))?"
    r"(?::(?P<pages>[^ ]{1,30})\.)?"
)
_MONTH = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)[a-z]*"
)
_YEAR = r"(?:1[6-9]|20)\d\d"
FAMILY = r"(?:(?:van|von|de) )?[A-ZÀ-ÖØ-ÞČŁŠŽ][^\W\d_][\w'’-]*+"
#: Authors as a text cites them: "Loon et al.", "Loon & Reed" or "Loon, Reed, and Marsh".
CITED = rf"(?P<names>{FAMILY}(?:, {FAMILY}){{0,9}}(?:,? (?:and|&) {FAMILY}| et al\.?)?)"
SHORT_CITATION = re.compile(rf"{CITED},? \(?(?P<year>{_YEAR})[a-z]?\)?")
#: Ovid follows a title with the kind of article, its language, or "[References]".
_TITLE_NOTES = re.compile(r"(?<=[.?!\]])(?: ++\[[^\[\]]{1,60}+\]\.?)++$")
_PAGES = r"(?P<pages>[A-Za-z]{0,3}\d[\w-]*+)"
_ISSUE = r"(?: ?\((?P<issue>(?!pp |no pagination)[^()]++)\))?"
#: Each of Ovid's databases words a source in its own way. What follows the match holds the date.
_OVID_SOURCES = (
    # Journals@Ovid: "Tide Letters June 2015;58(6):88-96".
    r"(?P<container>.+?)\.? "
    rf"(?P<date>(?:\d\d? )?(?:{_MONTH}(?:[/-]{_MONTH})? (?:\d\d?, )?)?{_YEAR})"
    rf"; ?(?P<volume>\d+){_ISSUE}(?::{_PAGES})?",
    # CAB: "Tide Letters; 2015. 58(6):88-96".
    rf"(?P<container>.+?); (?P<date>{_YEAR})\. (?P<volume>\d+){_ISSUE}(?::{_PAGES})?",
    # PsycINFO's chapters: "Loon, Ada [Ed]. (2015). Shores. (pp. 88-96). ...".
    rf".*?\((?P<date>{_YEAR})\)\. (?:(?P<container>.+?)\.? \(pp\. {_PAGES}\))?",
    # Inspec and ERIC: "Tide Letters, vol. 58, no. 6, ..." and "Tide Letters. v58 n6 p88-96 ...".
    rf"(?P<container>.+?)[.,] (?:vol\. ?|v)(?P<volume>\d+)(?:(?:, no\. ?| n)(?P<issue>[\d-]+))?"
    rf"(?: p{_PAGES})?",
    # MEDLINE, Embase, BIOSIS and PsycINFO: "Tide Letters. 58(6):88-96, ...".
    rf"(?P<container>.+?)\. ++(?:Conference: .*?\. )?(?:Vol\.? ?)?(?P<volume>\d++){_ISSUE}"
    rf"(?:(?::| \(pp ){_PAGES})?(?=[,) ]|\.?$)",
    # An article that is in no issue yet.
    r"(?P<container>.+?)\. ++(?=[(:,\d])",
)
_LATER_PAGES = re.compile(rf"(?:\bpp\.? |(?<=\d{{4}}), (?=\d+-\d)){_PAGES}")
_LATER_DATE = re.compile(
    rf"(?<![\w-])(?:{_MONTH}\.? (?:\d\d?, )?)?{_YEAR}(?: {_MONTH}(?: \d\d?\b)?)?(?![\w-])"
)
#: Only this much of a citation is searched, since its parts are near its start and the search
#: backtracks.
_LONGEST_CITATION = 1000


def facts_in_note(note: Any) -> dict[str, str]:
    """Return the fields that a note gives in lines such as "PMID: 123"."""
    if not isinstance(note, str):
        return {}
    labelled = reversed(_LABELLED.findall(note))
    facts = {label.lower().replace(" ", "_"): value for label, value in labelled}
    if found := _SUBMISSION.search(note):
        facts.update(venue=found[1], decision=_DECISION_OF[found[2]])
    return facts


def pubmed_citation(text: str) -> dict[str, str]:
    """Return the date, volume, issue and pages in "Tide Lett. 2020 Feb;63(2):103-9. doi: ..."."""
    return _parts(_PUBMED_CITATION.search(text[:_LONGEST_CITATION]))


def cited_names(names: str) -> list[Name]:
    """Return the people in a text that `CITED` matches."""
    return [Name(family=name) for name in re.findall(FAMILY, names)]


def take_short_citation(record: Record, text: str) -> bool:
    """Fill in the authors and year, if the text is only such as "Loon et al., 2019".

    One name alone may be a venue's or a model's, and common words are a subject.
    """
    if not (found := SHORT_CITATION.fullmatch(text)):
        return False
    names, is_cut_short = cited_names(found["names"]), is_cut(found["names"])
    is_list = len(names) > 1 and re.search(" (?:&|and) ", text)
    if not (is_cut_short or (is_list and not all(is_word(name.family) for name in names))):
        return False
    if not record.authors:
        record.authors, record.more_authors = names, is_cut_short
        if not (record.venue and record.year):
            record.year, record.date = int(found["year"]), None
    return True


def split_ovid_title(text: str) -> tuple[str, dict[str, str]]:
    """Return a title without Ovid's notes, such as "[Review]", and those as a record's extra."""
    notes = _TITLE_NOTES.search(text[-_LONGEST_CITATION:])
    return (text.removesuffix(notes[0]), {"title notes": notes[0].strip()}) if notes else (text, {})


def ovid_source(text: str) -> dict[str, str]:
    """Return the journal, date and numbers in "Tide Letters. 12(3):45-9, 2018 Mar."."""
    text = text[:_LONGEST_CITATION]
    found = next(filter(None, (re.match(form, text) for form in _OVID_SOURCES)), None)
    parts, rest = _parts(found), text[found.end() if found else 0 :]
    if pages := _LATER_PAGES.search(rest):
        parts.setdefault("pages", pages["pages"])
    if date := _LATER_DATE.search(_LATER_PAGES.sub("", rest)):
        parts.setdefault("date", date[0])
    # "Tide Letters. 2018 Mar 3." is ahead of print, and has no volume.
    if found and "date" not in parts and re.fullmatch(_YEAR, parts.get("volume", "")):
        parts["date"] = parts.pop("volume")
    return parts


def _parts(found: re.Match[str] | None) -> dict[str, str]:
    return {field: part for field, part in found.groupdict().items() if part} if found else {}
