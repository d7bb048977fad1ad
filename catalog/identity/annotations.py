"""Tells what a source adds to a title from what changes its subject.

No list of the words that matter could be complete, so any word matters unless it is named here.
"""

import re
from enum import Enum

from catalog.identity.similarity import MAX_TITLE, differ_only_in_slips, subject_words
from catalog.identity.words import (
    ITEM_LABELS,
    LEAD_INS,
    MEETING,
    OCCASIONS,
    SEQUELS,
    STUDY_DESIGNS,
)
from catalog.text.tokens import letters, words

#: The fewest words that name a reviewed book. Fewer begin the titles of many books.
_BOOK_WORDS = 3
#: The letters that "PebNet" takes from "pebbles". Fewer are shared by chance.
_SYLLABLE = 3

_YEAR = r"(?:[ -]?(?:['’]\d\d|(?:19|20)\d\d))?"
_NAME = r"([^\W\d_]+[A-Z][^\W\d_]*)"
#: A coined name before a title, or an acronym in brackets: "PebNet: ...", "... (TIDE 2021)".
_NAME_ASIDE = re.compile(rf"^{_NAME}{_YEAR}: |\({_NAME}{_YEAR}\)")
_BREAK = r"[:?!.;,] | -+ |[–—：(\[]"
_LABEL = rf"(?:[^\W\d_][\w'’]* ){{0,12}}?(?:{ITEM_LABELS})"
_LABELLED = re.compile(
    rf"^(?:{LEAD_INS}) |^{_LABEL}: |(?:{_BREAK}){_LABEL}[)\]. ]*$", re.IGNORECASE
)
_OCCASION = re.compile(rf"(?:{_BREAK})\(?(?:[\w-]+,? )?(?:{OCCASIONS}) .*", re.IGNORECASE)
_BOOK_REVIEW = re.compile(rf"^book review: |(?:{_BREAK})book review\W*$", re.IGNORECASE)
_REVIEW_OF = re.compile(r"^review of ", re.IGNORECASE)


class Annotation(Enum):
    """What alone sets two titles apart."""

    #: A coined name or an acronym that the title explains, which any source may drop.
    ASIDE = "aside"
    #: The kind of item, its occasion or any other name. It may tell two items apart.
    LABEL = "label"


def annotation_between(a: str, b: str) -> Annotation | None:
    """Return the kind of annotation without which two titles are one, if there is such a kind."""
    (a, names), (b, other_names) = _without_names(a[:MAX_TITLE]), _without_names(b[:MAX_TITLE])
    if names - other_names and other_names - names:
        return None
    if differ_only_in_slips(a, b):
        # "COVID: ..." may as well name the subject as the work.
        is_explained = all(_is_coined_from(name, a) for name in names ^ other_names)
        return Annotation.ASIDE if is_explained else Annotation.LABEL
    (bare, labels), (other_bare, other_labels) = _without_labels(a), _without_labels(b)
    # A tutorial and a panel on one subject are two items.
    is_labelled = labels <= other_labels or other_labels <= labels
    if is_labelled and differ_only_in_slips(bare, other_bare):
        return Annotation.LABEL
    return Annotation.LABEL if _reviews(a, b) or _reviews(b, a) else None


def _without_names(title: str) -> tuple[str, set[str]]:
    """Return the title without its coined names and acronyms, and those names."""
    names = set()

    def remove(aside: re.Match[str]) -> str:
        name = aside[1] or aside[2]
        is_acronym = aside[2] and name.isupper()
        is_unexplained = is_acronym and not _abbreviates(name, title[: aside.start()])
        if is_unexplained or _marks_another_work(name):
            return aside[0]
        names.add(name.lower())
        return ""

    return (title if title.isupper() else _NAME_ASIDE.sub(remove, title)), names


def _abbreviates(acronym: str, text: str) -> bool:
    """Tell whether the text has the acronym's letters in order, from the start of a word on."""
    parts, acronym = words(text), letters(acronym)
    start = next((at for at, word in enumerate(parts) if word[0] == acronym[:1]), len(parts))
    remaining = iter("".join(parts[start:]))
    return all(letter in remaining for letter in acronym)


def _is_coined_from(name: str, title: str) -> bool:
    """Tell whether a name has a title's initials, or begins as one of its words does."""
    parts = words(title)
    initials = iter(word[0] for word in parts)
    if all(letter in initials for letter in name):
        return True
    return any(word[:_SYLLABLE] == name[:_SYLLABLE] for word in parts)


def _marks_another_work(text: str) -> bool:
    """Tell whether the text has a number, or a word such as "protocol" or "revisited"."""
    parts = subject_words(text.lower().replace("book review", ""))
    return any(word in SEQUELS or word in STUDY_DESIGNS or word.isdigit() for word in parts)


def _without_labels(title: str) -> tuple[str, set[str]]:
    """Return the title without the labels for its kind and its occasion, and their words."""
    names_a_meeting = not MEETING.isdisjoint(words(title)) or " held at " in title
    labels = _OCCASION.findall(title) if names_a_meeting else []
    title = title.removesuffix("".join(labels))
    for label in _LABELLED.findall(title):
        if not _marks_another_work(label):
            labels.append(label)
            title = title.removeprefix(label).removesuffix(label)
    return title, set(subject_words(" ".join(labels)))


def _reviews(labelled: str, other: str) -> bool:
    """Tell whether one title is "X - Book Review", and the other cites the book X at length."""
    if not _BOOK_REVIEW.search(labelled) or _BOOK_REVIEW.search(other):
        return False
    book, cited = subject_words(_BOOK_REVIEW.sub("", labelled)), _REVIEW_OF.sub("", other)
    ends = (found.start() for found in re.finditer(rf"{_BREAK}| by ", cited))
    return len(book) >= _BOOK_WORDS and any(subject_words(cited[:end]) == book for end in ends)
