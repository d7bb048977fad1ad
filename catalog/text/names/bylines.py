"""Tells a line of authors' names from a title or a sentence."""

import re

from catalog.text.hyphenation import is_chinese_or_japanese, is_word
from catalog.text.names.extras import without_affiliation_letters
from catalog.text.names.words import PARTICLES

#: The longest byline, in characters, which leaves room for some two hundred names.
_MAX_LENGTH = 4000
_MAX_NAME_WORDS = 5
_ET_AL = r"\bet[. ]{1,2}al\b"
_BREAK = re.compile(rf"[,;，；、·•&]|\band\b|{_ET_AL}\.?")
_MARKS = re.compile(r"^\[\d{1,4}\] |(?<![\d'’])\d\d?(?!\d)|[*∗†‡§¹²³⁴_]+|\([^()]*\)|^[Bb]y ")
_NAME_WORD = re.compile(r"(?:[^\W\d_]|[-‐'’.\u0300-\u036f])+")


def is_byline(text: str) -> bool:
    """Tell whether the text is nothing but one or more people's names."""
    if len(text) > _MAX_LENGTH or ": " in text:
        return False
    bare = _MARKS.sub(" ", without_affiliation_letters(text))
    people = [part.split() for part in _BREAK.split(bare) if part.strip(" .")]
    words = [word for person in people for word in person]
    has_number = any(word.rstrip(".").isdigit() for word in words)
    if not words or has_number or max(map(len, people)) > _MAX_NAME_WORDS:
        return False
    if all(is_chinese_or_japanese(word[0]) for word in words):
        return all(2 <= len(word) <= 4 and word.isalpha() for word in words) and (
            len(words) > 1 or len(words[0]) < 4
        )
    odd = sum(not _is_name_word(word) for word in words)
    # A long list may hold a name that its bearer typed in lower case.
    if odd > (len(words) // 4 if len(people) > 2 else 0) or (
        len(words) < 2 and not re.search(_ET_AL, text)
    ):
        return False
    # People are called Young and Field, but a title is made of little else.
    common = sum(_is_common(word) for word in words)
    return common * 2 <= len(words) if len(people) < 3 else common * 3 <= len(words) * 2


def is_sure_byline(text: str) -> bool:
    """Tell whether the text is names with initials or in a list, unlike "Swin Transformer"."""
    return bool(re.search(rf"[,;，、·]|\b[A-Z]\.|{_ET_AL}| (?:and|&) ", text)) and is_byline(text)


def _is_name_word(word: str) -> bool:
    is_capital = (
        word[0].isupper() or word in PARTICLES or word[:2] in ("d'", "d’", "d.", "al", "el")
    )
    return is_capital and bool(_NAME_WORD.fullmatch(word))


def _is_common(word: str) -> bool:
    return word not in PARTICLES and all(map(is_word, word.rstrip(".").split("-")))
