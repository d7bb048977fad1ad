"""Recognises a plain list of papers, and says what any other text seems to be."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from catalog.errors import NotPaperDataError
from catalog.model import Problem, Record
from catalog.readers.columns import load_table
from catalog.readers.inputs import Input
from catalog.readers.prose.paragraphs import ends_sentence

#: A file's kind and its share of letters are judged by this many characters.
_SAMPLE = 20_000
#: Abstracts are over nine tenths letters and spaces; tables, logs and code fall below this.
_MIN_LETTERS = 0.75
#: A diary may speak of a "result" or a "model", but an abstract has several such words.
_MIN_TERMS = 2
#: An abstract may use one or two phrases of minutes or of a call for papers, but hardly more.
_MIN_CUES = 3
#: A document needs one such phrase in this many characters. A long list of abstracts gathers a few
#: by chance.
_CUE_SPACING = 1500

#: The line over each title in arXiv's listings.
ARXIV_LISTING = re.compile(r"arXiv:(\d{4}\.\d{4,5})\S*+(?: \([^()]*+\))? \[[a-z, ]++\]")
_OTHER_DOCUMENT = re.compile(
    r"(?:read.?me|licen[cs]e|copying|notice|changelog|changes|contributing|authors|install|todo"
    r"|requirements|code.of.conduct|manifest|metadata$|pkg-info)(?![a-z])",
    re.I,
)
_NOT_ABSTRACTS = re.compile(
    r"^[ \t]*+(?:```|\$ \w|pip3? install|import \w+$|def \w+\(|#include|\\documentclass|<html)"
    r"|Permission is hereby granted|WITHOUT (?:ANY )?WARRANT|^(?:Dear|Hi|Hello) [^.\n]{1,30},$",
    re.M,
)
_ABSTRACT_LABEL = re.compile(r"^\W{0,4}(?:abstract|摘要)\W*?(?:[:：]|$)", re.I | re.M)
_SECTION = re.compile(
    r"^[#* ]*+(?:[\dIVX]{1,3}\.? ++)?(?:(?P<first>introduction)|references|bibliography)[* ]*+$",
    re.I | re.M,
)


def why_not_papers(input: Input, text: str, records: list[Record]) -> str | None:
    """Return why the records that were read from a text should not be believed, or None."""
    if input.trusted and records:
        return None
    kinds = _kinds(text[:_SAMPLE])
    if sure := next((name for name, is_sure in kinds if is_sure), None):
        return f"it seems to be {sure}"
    if genre := _genre(text[:_SAMPLE]):
        reason: str | None = f"it seems to be {genre}"
    elif (reason := _why_not_a_list(input, text, records)) and kinds:
        reason = f"it seems to be {kinds[0][0]}"
    if reason and records and not input.in_folder:
        return f"{reason}; to read it as a list anyway, use --format list"
    return reason


def without_non_papers(input: Input, items: Iterable[Record | Problem]) -> list[Record | Problem]:
    """Put a warning in place of each legend and line of a CV. Refuse a text of nothing else."""
    if input.trusted:
        return list(items)
    kept: list[Record | Problem] = []
    named = None
    for item in items:
        if isinstance(item, Record) and (what := _non_paper(item)):
            named = f'{what}: "{item.title or item.abstract:.60}"'
            kept.append(Problem("warning", item.place, f"not read, since it seems to be {named}"))
        else:
            kept.append(item)
    if named and not any(isinstance(each, Record) for each in kept):
        raise NotPaperDataError(f"not a list of papers: each entry seems to be {named}")
    return kept


def _non_paper(record: Record) -> str | None:
    """Name what an entry is, if it only has the shape of a paper."""
    if record.doi or record.arxiv or record.volume or record.pages:
        return None
    if wording("legend").match(record.title or record.abstract or "") and not record.authors:
        return "the legend of a figure or table"
    is_bare = not (record.abstract or record.links) and len(record.authors) < 2
    if is_bare and wording("career").fullmatch(record.title or ""):
        return "a post, degree or award in a CV"
    return None


def _kinds(sample: str) -> list[tuple[str, bool]]:
    """Name the other kinds of text that it looks like, each with whether that rules a list out."""
    kinds = load_table("other_text.toml")["kind"]
    return [(kind["name"], kind.get("sure", False)) for kind in kinds if _is_of(kind, sample)]


def is_unread_export(sample: str) -> bool:
    """Tell whether the text is a database's export of a kind that is refused by name."""
    kinds = load_table("other_text.toml")["kind"]
    return any(_is_of(kind, sample) for kind in kinds if kind.get("export"))


def _is_of(kind: dict[str, Any], sample: str) -> bool:
    lines = [line for line in map(str.strip, sample.split("\n")) if line]
    count = sum(map(bool, map(re.compile(kind["line"]).match, lines)))
    return bool(count and count >= kind.get("share", 0) * len(lines))


def _genre(sample: str) -> str | None:
    """Name the document that uses the words of research without being a list of papers."""
    fitting = []
    for genre in load_table("other_text.toml")["genre"]:
        if "heading" in genre and re.match(genre["heading"], sample.lstrip(), re.I | re.M):
            return str(genre["name"])
        found = [each for cue in genre["cues"] for each in re.finditer(cue, sample, re.I | re.M)]
        distinct = len({each.re for each in found})
        # One abstract about meetings has all its cues on one line.
        is_spread = len({sample.rfind("\n", 0, each.end()) for each in found}) > 1
        if distinct >= _MIN_CUES and is_spread and len(found) * _CUE_SPACING >= len(sample):
            fitting.append((distinct, genre["name"]))
    return max(fitting)[1] if fitting else None


@cache
def wording(name: str) -> re.Pattern[str]:
    """Compile one pattern of other_text.toml's "wording", in which a space stands for any gap."""
    pattern = load_table("other_text.toml")["wording"][name]
    return re.compile(pattern.replace("\n", "").replace(" ", r"\s+"), re.I)


def _why_not_a_list(input: Input, text: str, records: list[Record]) -> str | None:
    """Return why a text does not look like a list of papers, or None if it does.

    A list has bylines, or a venue, or labelled abstracts, or paragraphs that read as abstracts. A
    file that was found in a folder needs stronger evidence than one that the user named.
    """
    abstracts = [record.abstract for record in records if record.abstract]
    is_cited = _most(
        [
            bool(((each.venue or each.container) and each.year) or len(each.authors) > 1)
            for each in records
        ]
    )
    is_other = _OTHER_DOCUMENT.match(input.name.rpartition("/")[2]) or _NOT_ABSTRACTS.search(text)
    if not abstracts:
        return None if len(records) > 1 and is_cited and not is_other else "it has no abstracts"
    research = [bool(wording("research").search(abstract)) for abstract in abstracts]
    if is_other:
        is_list = sum(research) > 1 and sum(research) * 4 >= len(abstracts) * 3
        return None if is_list else "it reads like a README, a licence, a letter or code"
    if [bool(found["first"]) for found in _SECTION.finditer(text)] == [True, False]:
        return "it seems to be the full text of one paper"
    are_sentences = _most(list(map(ends_sentence, abstracts)))
    if is_cited and (are_sentences or _most(research)):
        return None
    sample = text[:_SAMPLE]
    letters = sum(character.isalpha() or character.isspace() for character in sample)
    labelled = sum(len(record.title or "") for record in records)
    is_mostly_read = (sum(map(len, abstracts)) + labelled + 100) * 2 > len(text)
    if letters < _MIN_LETTERS * len(sample) or not (is_mostly_read or is_cited):
        return "most of it is not prose"
    if input.in_folder:
        if _most(research) and are_sentences:
            return None
        return "it names no venue and does not read like abstracts; name the file if it is a list"
    if is_cited or len(_ABSTRACT_LABEL.findall(text)) * 2 >= len(abstracts):
        return None
    scholarly = [sure or _has_terms(each) for sure, each in zip(research, abstracts, strict=True)]
    return None if _most(scholarly) else "it seems to be prose of another kind than abstracts"


def _has_terms(abstract: str) -> bool:
    return len({term.lower() for term in wording("terms").findall(abstract)}) >= _MIN_TERMS


def _most(verdicts: list[bool]) -> bool:
    return sum(verdicts) * 2 >= len(verdicts)
