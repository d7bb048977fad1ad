"""Measures the similarity of two titles, or of two abstracts."""

import functools
import re
from collections import defaultdict
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from catalog.identity.words import (
    COMPANIONS,
    FOLLOW_UP,
    FOREIGN,
    GENRES,
    NUMERALS,
    RECURRING,
    RESPONSES,
    SEQUELS,
    SMALL,
    STUDY_DESIGNS,
)
from catalog.text.spellings import americanize
from catalog.text.tokens import letters, words

#: Two abstracts are one above this share of common word pairs. Most revisions of an abstract in
#: the corpus pass it. So do a few papers whose authors reused their text, so it is never enough to
#: join two titles that were both published.
SAME_ABSTRACT = 0.7
#: Below this many words a text is a note ("No abstract."), which different papers may share.
_MIN_ABSTRACT_WORDS = 12
#: The share of common words above which two titles may be rewordings of each other.
_SIMILAR_TITLE = 0.6
#: The most words that a source drops from a title by mistake. With more it is often a companion
#: video's or a sequel's.
_DROPPED_WORDS = 2
#: A title of this many words is unlikely to be chosen twice.
DISTINCTIVE_WORDS = 4
#: Words that begin with so many equal letters count as forms of one.
_STEM = 6
#: Only so much of a text is compared, which bounds the cost of a huge field.
MAX_TITLE, _MAX_ABSTRACT = 600, 6000

# What databases and programmes add: "[Review] [45 refs]", "[From Oral 2A]", "(Extended Abstract)".
_AT_AN_END = re.compile(r"^\[[^\[\]]{1,30}\](?= \w\S* \S)|(?<=.)\[[^\[\]]*\][. ]*$")
_GENRES = rf"(?:(?:{'|'.join(sorted(GENRES))}) ?){{1,3}}"
_GENRE = re.compile(rf"\({_GENRES}\)|^{_GENRES}: ", re.IGNORECASE)
_APPENDED_NOTICE = re.compile(r"\[(?:published )?(?:erratum|correction)s? appears? in.*", re.I)
_REPLY = r"(?:authors?\W*s? )?(?:reply|response|rejoinder)"
_NOTICE = re.compile(
    "|".join(
        (
            r"\b(?:errat(?:um|a)|corrigend(?:um|a)|addendum)\b|\(vol\.? \d+, pg",
            r"^\W*(?:(?:author|publisher) )?corrections?(?: to\b| ?[:.]| for:| (?:for|of|on) ?\W)",
            r"^\W*retraction(?: not(?:e|ice))?(?: to\b| ?[:.]| (?:for|of) ?\W)",
            rf"^\W*(?:{_REPLY}(?: to\b| ?:)|re ?:|comment(?:s|ary)? on\b|discussion o[fn] ?\W)",
            r"^\W*supplement(?:a(?:ry|l))?(?: materials?)? ?(?:to\b|for\b|:)",
            rf"^\W*(?:{COMPANIONS})",
            rf"[-:.(\[] ?(?:{_REPLY}|correction|retraction|supplementa(?:ry|l) materials?)\W*$",
            # Web of Science appends the word with no punctuation.
            r" (?<! to )(?<! of )(?<! a )(?:repl(?:y|ies)|rejoinder)\W*$",
        )
    ),
    re.IGNORECASE,
)
_PART = re.compile(r"(?:part|volume|vol|book|chapter)([ivx]+|\d+|one|two|three|four|[a-d])$")
_NUMBERS = {
    word: str(value)
    for spellings in ("i ii iii iv v vi vii viii ix x", "one two three four five six seven eight")
    for value, word in enumerate(spellings.split(), 1)
}
#: Words that begin so are a letter apart by design: microscopic, macroscopic; absorb, adsorb.
_OPPOSITES = ({"mi", "ma"}, {"ab", "ad"})
_COINED = re.compile(r"(\S{2,30}): ")
_DIGITS = re.compile(r"\d+")
_ROMAN = re.compile(r"(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})")
_LAST_LATIN = "\u024f"
_VERSION = re.compile(r"v?\d")
_PLUS = re.compile(r"(?<=\w)(?:\+\+|#)")
_AS_ASCII_SIGNS = str.maketrans("⁺₊＋⁻₋−–‐", "+++-----")
#: A word and its sign: "CD4+", "CD4(-)", "Apoe+/-", or the "of (-)" before a compound's name. A
#: hyphen that leads on to another word is no sign, unless that word has one too: "CD4-CD8+".
_SIGNED = re.compile(
    r"(?<!\w)(\w*+)(?: ?\(|(?<=\w)\^?)([+-]\)?/\(?[+-]|\+|-(?!\w)|-(?=[A-Z]\w*+[+-](?!\w)))"
)
_SUBTITLE = re.compile(r"[:?.] | [-–—] |—")


class Similarity(IntEnum):
    """How similar two titles are, from those that rule out one paper to those that are equal."""

    #: Alike but for a number, a sign or a word such as "Erratum": a sequel, a part or a notice.
    SIBLING = 0
    DIFFERENT = 1
    SIMILAR = 2
    #: One is the other with much more at one end, as when a field's limit cut it off.
    EXTENDED = 3
    #: One is the other without its subtitle, or without a word or two.
    SHORTENED = 4
    #: They are equal apart from typos and small words.
    NEAR = 5
    EQUAL = 6


class _Title(NamedTuple):
    """A parsed title. `whole` has every letter, `bare` no annotations, `words` no small words."""

    whole: str
    bare: str
    words: list[str]
    #: Its `words` before and after the first colon, run together.
    halves: list[str]
    is_notice: bool


def title_words(title: str) -> list[str]:
    """Return the words of a title, less what databases add to it."""
    title = title[:MAX_TITLE]
    if "[" in title or "(" in title or (":" in title and _GENRE.match(title)):
        bare = _GENRE.sub(" ", _APPENDED_NOTICE.sub("", title)).strip()
        while (note := _AT_AN_END.search(bare)) and not _names_a_part(note[0]):
            bare = (bare[: note.start()] + bare[note.end() :]).strip(". ")
        title = bare if len(words(bare)) > 1 else title
    if "+" in title or "#" in title:
        title = _PLUS.sub(lambda sign: " plusplus " if sign[0] == "++" else " sharp ", title)
    return words(title) or title.split()


def end_notes(title: str) -> list[str]:
    """Return what stands in square brackets after a title, last first."""
    notes = []
    title = _APPENDED_NOTICE.sub("", title[:MAX_TITLE])
    while (note := _AT_AN_END.search(title, 1)) is not None:
        notes.append(note[0])
        title = title[: note.start()]
    return notes


def is_recurring(title: list[str]) -> bool:
    """Tell whether any volume may have this title, as with "Preface" or "Editor's Notes"."""
    return all(word in RECURRING or word.isdigit() for word in title)


def is_distinctive(title: str, least: int = DISTINCTIVE_WORDS) -> bool:
    """Tell whether a title says so much that it is an article's, and not the name of a column."""
    subject = [word for word in title_words(title) if word not in RECURRING]
    return len(subject) >= least


def share_coined_name(a: str, b: str) -> bool:
    """Tell whether both titles open with one coined name and a colon, as "PebNet: ..." does."""
    first, second = _COINED.match(a), _COINED.match(b)
    return bool(first and second and first[1] == second[1] and not is_recurring(words(first[1])))


def is_renumbered(a: str, b: str) -> bool:
    """Tell whether one title is the other with a number added, as "PebNet 2.5" is "PebNet 2"."""
    short, long = sorted((_parse(a).words, _parse(b).words), key=len)
    added = _added_words(short, long) if short else None
    return (
        added is not None and any(map(_VERSION.fullmatch, added)) and len(added) <= _DROPPED_WORDS
    )


def subject_words(title: str) -> list[str]:
    """Return the words of a title that are not small, with numbers in digits."""
    return _parse(title).words


def differ_only_in_slips(a: str, b: str) -> bool:
    """Tell whether two titles are one but for typos or a doubled word."""
    # A title that was cut out of a citation may keep the "pp" of its pages.
    first, second = (
        [word for word, _ in groupby(_parse(title.removesuffix(" pp")).words)] for title in (a, b)
    )
    # A typo may have turned a small word or a numeral into another word.
    readings = (first, second), (title_words(a), title_words(b))
    return bool(first and second) and any(
        _added_words(*sorted(each, key=lambda title: (len(title), title))) == []
        for each in readings
    )


def differ_at_an_end(a: str, b: str) -> bool:
    """Tell whether one title is the other with more before or after it."""
    short, long = sorted(("".join(_parse(title).words) for title in (a, b)), key=len)
    return long.startswith(short) or long.endswith(short)


def differ_in_follow_up(a: str, b: str) -> bool:
    """Tell whether only one title says that it is a later report, as "ten years later" does."""
    return bool(FOLLOW_UP.search(a[:MAX_TITLE])) != bool(FOLLOW_UP.search(b[:MAX_TITLE]))


def differ_in_response(a: str, b: str) -> bool:
    """Tell whether only one title has a word such as "Response", which may mark a reply."""
    return RESPONSES.isdisjoint(_parse(a).words) != RESPONSES.isdisjoint(_parse(b).words)


def differ_in_figures(a: str, b: str) -> bool:
    """Tell whether each abstract has a number that the other lacks."""
    first, second = (set(_DIGITS.findall(text[:_MAX_ABSTRACT])) for text in (a, b))
    return bool(first - second and second - first)


def has_own_subject(title: str, abstract: str, other_title: str, other_abstract: str) -> bool:
    """Tell whether one record has a word in both title and abstract that the other lacks."""
    own = set(_parse(title).words).difference(_parse(other_title).words)
    own.intersection_update(_significant(words(abstract[:_MAX_ABSTRACT])))
    other = {word[:_STEM] for word in _significant(words(other_abstract[:_MAX_ABSTRACT]))}
    return any(word[:_STEM] not in other for word in own)


def differ_in_study_design(a: str, b: str) -> bool:
    """Tell whether only one title says that it is a systematic review, a protocol or the like."""
    return _study_designs(a) != _study_designs(b)


def _study_designs(title: str) -> set[str]:
    """Return the title's words for a kind of study. A book review is none."""
    pairs = pairwise(["", *_parse(title).words])
    return {word for before, word in pairs if word in STUDY_DESIGNS and before != "book"}


def differ_in_genre(a: str, b: str) -> bool:
    """Tell whether two titles have different notes such as "(Demo Abstract)", or only one has."""
    first, second = (letters("".join(_GENRE.findall(title[:MAX_TITLE]))) for title in (a, b))
    return first != second


def may_be_translated(a: str, b: str) -> bool:
    """Tell whether only one title is English, or has PubMed's brackets for a translation."""
    return a.startswith("[") != b.startswith("[") or _is_foreign(a) != _is_foreign(b)


def _is_foreign(title: str) -> bool:
    title = title[:MAX_TITLE]
    is_other_script = sum(letter > _LAST_LATIN for letter in title) > len(title) / 2
    return is_other_script or not FOREIGN.isdisjoint(words(title))


def is_notice(title: str) -> bool:
    """Tell whether a title is that of an erratum, a reply or the like."""
    return _parse(title).is_notice


def compare_titles(a: str, b: str) -> Similarity:
    if a == b:
        return Similarity.EQUAL
    first, second = _parse(min(a, b)), _parse(max(a, b))
    if first.whole == second.whole:
        return Similarity.SIBLING if _have_opposite_signs(a, b) else Similarity.EQUAL
    similarity = Similarity.EQUAL if first.bare == second.bare else _compare_words(first, second)
    if similarity is Similarity.DIFFERENT:
        return similarity
    is_sibling = first.is_notice != second.is_notice or (
        similarity is not Similarity.EQUAL and _numbered_apart(first.words, second.words)
    )
    return Similarity.SIBLING if is_sibling or _have_opposite_signs(a, b) else similarity


@functools.lru_cache(maxsize=64)
def abstract_overlap(a: str | None, b: str | None) -> float | None:
    """Return the share of word pairs that two abstracts have in common, or None without two.

    One that was cut short, as search results are, counts as the whole, or if little is left
    of it as none.
    """
    if not a or not b:
        return None
    first = words(a[:_MAX_ABSTRACT])
    first, second = sorted((first, first if a == b else words(b[:_MAX_ABSTRACT])), key=len)
    if len(first) < _MIN_ABSTRACT_WORDS:
        return None
    if first[:-1] == second[: len(first) - 1]:
        return 1.0 if first == second or len(first) >= 3 * _MIN_ABSTRACT_WORDS else None
    pairs, others = set(pairwise(first)), set(pairwise(second))
    return 2 * len(pairs & others) / (len(pairs) + len(others))


@functools.lru_cache(maxsize=1024)
def _parse(title: str) -> _Title:
    title = title[:MAX_TITLE]
    parts = title_words(title)
    return _Title(
        whole=letters(_PLUS.sub(lambda sign: "plus" if sign[0] == "++" else "sharp", title))
        or title,
        bare="".join(parts),
        words=_significant(parts),
        halves=["".join(_significant(words(half))) for half in _SUBTITLE.split(title, maxsplit=1)],
        is_notice=bool(_NOTICE.search(_APPENDED_NOTICE.sub("", title))),
    )


def _names_a_part(note: str) -> bool:
    text = letters(note)
    return bool(_PART.match(text)) or text in _NUMBERS


def _significant(title: list[str]) -> list[str]:
    """Return the words less small ones, with numbers in digits. The letter of "Part A" stays."""
    return [
        _NUMBERS.get(word) or NUMERALS.get(word, word)
        for before, word in pairwise(["", *title])
        if word not in SMALL or before == "part"
    ]


def _compare_words(a: _Title, b: _Title) -> Similarity:
    short, long = sorted((a, b), key=lambda title: sum(map(len, title.words)))
    short_text, long_text = "".join(short.words), "".join(long.words)
    if not short_text:
        return Similarity.DIFFERENT
    if short_text == long_text:
        return Similarity.NEAR
    added = _added_words(short.words, long.words) if len(short.words) > 2 else None
    if added == []:
        return Similarity.NEAR
    is_half = short_text in long.halves
    if added and (len(added) <= _DROPPED_WORDS or is_half) and not any(map(_is_sequel, added)):
        return Similarity.SHORTENED
    if long_text.startswith(short_text) or long_text.endswith(short_text):
        return Similarity.EXTENDED
    stems, others = ({word[:_STEM] for word in title.words} for title in (a, b))
    shared = 2 * len(stems & others) / (len(stems) + len(others))
    return Similarity.SIMILAR if shared >= _SIMILAR_TITLE else Similarity.DIFFERENT


def _added_words(short: list[str], long: list[str]) -> list[str] | None:
    """Return the words that `long` adds to `short`, or None if more than a few typos differ too."""
    from rapidfuzz.distance import Levenshtein

    added: list[str] = []
    typos = 1 + len(short) // 6
    blocks = [op for op in Levenshtein.opcodes(short, long) if op.tag == "equal"]
    starts = [(0, 0), *((op.src_end, op.dest_end) for op in blocks)]
    ends = [*((op.src_start, op.dest_start) for op in blocks), (len(short), len(long))]
    for (i, j), (i_end, j_end) in zip(starts, ends, strict=True):
        before, after = "".join(short[i:i_end]), "".join(long[j:j_end])
        if not before:
            added += long[j:j_end]
        elif before != after and not _are_spelling_variants(short[i:i_end], long[j:j_end]):
            typos -= 1
            if typos < 0 or not _is_typo(before, after):
                return None
    return added


def _are_spelling_variants(a: list[str], b: list[str]) -> bool:
    """Tell whether two runs of words differ only as British and American spellings do."""
    return len(a) == len(b) and all(map(str.__eq__, map(americanize, a), map(americanize, b)))


def _is_typo(a: str, b: str) -> bool:
    """Tell whether two words differ by an ending, a British spelling or one wrong letter.

    Opposites such as "micro" and "macro" do not count.
    """
    from rapidfuzz.distance import OSA

    a, b = sorted((re.sub("[ao]e", "e", word) for word in (a, b)), key=len)
    if a == b or (len(a) > 2 and b.removeprefix(a) in ("s", "es", "d", "ed")):
        return True
    if a[:1] != b[:1] or {a[:2], b[:2]} in _OPPOSITES or not (a + b).isalpha():
        return False
    if _ROMAN.fullmatch(a) and _ROMAN.fullmatch(b):
        return False
    is_swap = sorted(a) == sorted(b)
    is_misscanned = a.replace("l", "i") == b.replace("l", "i")  # OCR takes an l for a capital I.
    return (len(b) >= 6 or (len(a) > 3 and (is_swap or is_misscanned))) and OSA.distance(a, b) == 1


def _is_sequel(word: str) -> bool:
    return word in SEQUELS or len(word) == 1 or not word.isalpha()


def _numbered_apart(first: list[str], second: list[str]) -> bool:
    """Tell whether each title has a number, or a part's letter, that the other lacks."""
    numbers, others = _numbering(first), _numbering(second)
    return bool(numbers - others and others - numbers)


def _have_opposite_signs(a: str, b: str) -> bool:
    """Tell whether a word has a plus in one title and a minus in the other, as CD4 may.

    A sign that only one title has does not count, since databases drop them.
    """
    first, second = _signs(a), _signs(b)
    return any(
        len(signs) == len(second[word]) and signs != second[word] for word, signs in first.items()
    )


def _signs(title: str) -> defaultdict[str, list[str]]:
    signs = defaultdict(list)
    for word, sign in _SIGNED.findall(title[:MAX_TITLE].translate(_AS_ASCII_SIGNS)):
        signs[letters(word)].append(re.sub("[()]", "", sign))
    return signs


def _numbering(title: list[str]) -> set[str]:
    parts = (word for before, word in pairwise(title) if before == "part" and len(word) == 1)
    return {*_DIGITS.findall(" ".join(title)), *parts}
