"""Titles as LaTeX, with braces around the words that a bibliography style must not lower."""

import re

from catalog.exports.bib import maths
from catalog.exports.bib.latex import escape, split_formulas

_WORD = re.compile(r"([^\W_]+)")
_SENTENCE_ENDS = tuple(".:?!")
#: After these a subtitle or a quotation starts, whose first word may be "A".
_PHRASE_STARTS = (*_SENTENCE_ENDS, *'-–—(“‘"')
# Shorter words are small in either style of title, and so say nothing about the style.
_MIN_WORD_LENGTH = 5


def protect(title: str, abstract: str | None, *, unicode_letters: bool) -> str:
    """Return a title as LaTeX, with braces around the words that must keep their capitals.

    Those are such as BERT, ImageNet, 3D and "Part I", and a name such as Bayesian where it can be
    told.
    """
    sentence_case = _is_sentence_case(title)
    # In a title that is all capitals, only the abstract can tell an acronym from a word.
    plain_words = set(_WORD.findall(abstract or "")) if title.isupper() else set()
    out = []
    before = ""
    for stretch, is_formula in split_formulas(title):
        if is_formula:
            out.append(stretch)
            before = stretch
            continue
        pieces = _WORD.split(stretch)
        for at, piece in enumerate(pieces):
            latex = escape(piece, unicode_letters=unicode_letters)
            opens = not before or before.endswith(_SENTENCE_ENDS)
            if piece == "A":
                keeps = not _is_article(before, pieces[at - 1 : at + 3], sentence_case)
            elif piece.lower() == piece or (
                piece.lower() in plain_words and piece not in plain_words
            ):
                keeps = False
            else:
                keeps = _is_name(piece, opens, sentence_case, abstract or "")
            out.append(f"{{{latex}}}" if keeps else latex)
            before = piece.strip() or before
    return "".join(out)


def _is_sentence_case(title: str) -> bool:
    words = [word for word in title.split()[1:] if len(word) >= _MIN_WORD_LENGTH and word.isalpha()]
    # Title case leaves some long words small too, but only such as "between" and "using".
    small = [word for word in words if word.islower()]
    is_telling = any(word not in maths.tex_data()["capitals"]["small"].split() for word in small)
    return 2 * len(small) >= len(words) > 0 or (is_telling and 4 * len(small) >= len(words))


def _is_article(before: str, around: list[str], sentence_case: bool) -> bool:
    """Tell the A of "What Makes A Good Tide" from that of "Vitamin A", "A*" and "Q&A".

    `around` has the gap before it, the letter, the gap after it and the next word.
    """
    gap, _, after, following = (*around, "")[:4]
    words = maths.tex_data()["capitals"]
    if not before:
        return after[:1] in (" ", "")
    if not after.startswith(" ") or following.lower() in words["followers"].split():
        return False
    if before.endswith(_PHRASE_STARTS):
        return gap != "-"
    return not sentence_case and gap.endswith(" ") and before.lower() not in words["labels"].split()


def _is_name(word: str, opens: bool, sentence_case: bool, abstract: str) -> bool:
    if word[1:].lower() != word[1:] or not word.isalpha():
        return True
    if len(word) == 1 or (sentence_case and not opens):
        return True
    return _capitalised_mid_sentence(word, abstract)


def _capitalised_mid_sentence(word: str, abstract: str) -> bool:
    """Tell whether the abstract always capitalises the word, and once between lower-case words."""
    at = abstract.find(f" {word} ")
    if at < 0 or word.lower() in abstract:
        return False
    while at >= 0:
        earlier = abstract[max(0, at - 30) : at].rpartition(" ")[2]
        after = at + len(word) + 2
        if earlier.isalpha() and earlier.islower() and abstract[after : after + 1].islower():
            return True
        at = abstract.find(f" {word} ", at + 1)
    return False
