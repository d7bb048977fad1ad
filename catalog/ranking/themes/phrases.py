"""Finds the noun phrases of some papers, with how far each paper is about each phrase.

There is no part-of-speech tagger. A phrase is a run of words between function words and
punctuation, and how its papers use it tells whether it can stand alone as a name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, count
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from catalog.ranking.term_vectors import Floats, Integers
from catalog.ranking.texts import Text
from catalog.ranking.themes.noise import foreign_terms, without_label
from catalog.ranking.themes.topics import Topics
from catalog.tags.acronyms import find_definitions
from catalog.tags.folding import singular
from catalog.text.tables import word_list
from catalog.text.terms import terms
from catalog.text.tokens import is_unspaced, letters

#: Words in lower case and in the singular.
Phrase = tuple[str, ...]

_TOKEN = re.compile(r"\$[^$]{1,80}\$|[^\W_]+(?:[-‐/'’][^\W_]+)*\+*|\S")
# An acronym where it is defined, which would cut "out-of-distribution (OOD) detection" in two.
_BRACKETED_ACRONYM = re.compile(r" \([A-Z][a-z]?[A-Z][\w-]{0,8}\)")
_BRITISH = re.compile(r"(?<=...)is(?=ed$|ation$)")
_NUMBERS = frozenset(("1", "2", "3", "4", "I", "II", "III", "IV"))
_MAX_WORDS = 4
_MAX_WORD_LENGTH = 30
# Past this many characters a text adds nothing that its opening lacks.
_MAX_TEXT_LENGTH = 3000
# How far a paper is about a phrase that it has never, once, twice and more often. Being in the
# title counts as the most.
_ABOUTNESS = np.array([0, 0.4, 0.7, 0.85, 1], np.float32)
_IN_TITLE = len(_ABOUTNESS) - 1
# A phrase is whole if at least this share of its uses neither go on nor stand where a verb does.
_WHOLE_SHARE = 0.35
# An acronym is spelled out in a name if this share of the papers that use it do so.
_SPELLED_OUT_SHARE = 0.3


class Phrases:
    """The phrases of some papers, each with a column. An acronym counts as its long form."""

    def __init__(self, papers: Sequence[Text], topics: Sequence[Topics]) -> None:
        #: Each paper's title and body, as written and split into words and signs.
        self.tokens = [(_split(without_label(title)), _split(body)) for _, title, body in papers]
        self.columns, used, whole, lengths = _read(chain.from_iterable(self.tokens))
        self.phrases = list(self.columns)
        size = len(self.phrases)
        #: For each column, that of its long form if it is an acronym, and else its own.
        self.long_forms = self._long_forms(papers)
        texts = np.repeat(np.arange(len(lengths)), lengths)
        cells = np.where(texts % 2, 1, _IN_TITLE), (texts // 2, used)
        self._counts = csc_array(cells, (len(papers), size))
        #: How often each phrase is used, as it is written.
        self.uses = np.bincount(used, minlength=size)
        #: How far each paper is about each phrase by its words alone, as a sparse matrix.
        self.written = csc_array(
            (cells[0], (texts // 2, self.long_forms[used])), self._counts.shape
        )
        self.written.data = _ABOUTNESS[np.minimum(self.written.data, _IN_TITLE)]
        tagged = self._tagged(topics)
        #: The share of the papers that have a topic.
        self.tagged_share = sum(map(bool, topics)) / len(papers)
        #: The same, by its words or its topics.
        self.aboutness = self.written.maximum(tagged)
        #: Whether each phrase is a topic's name, and so a settled term.
        self.is_topic = np.diff(tagged.indptr) > 0
        shares = np.bincount(whole, minlength=size) / np.maximum(self.uses, 1)
        #: From 0 for a phrase that is only ever the start of a longer one, or a verb, to 1.
        self.wholeness: Floats = np.minimum(shares / _WHOLE_SHARE, 1).astype(np.float32)

    def about(self, column: int) -> Floats:
        """Return how far each paper is about a phrase, from 0 to 1."""
        matrix = self.aboutness
        span = slice(matrix.indptr[column], matrix.indptr[column + 1])
        found = np.zeros(matrix.shape[0], np.float32)
        found[matrix.indices[span]] = matrix.data[span]
        return found

    def written_in(self, column: int) -> Integers:
        """Return the rows of the papers that have a phrase in these very words."""
        starts = self._counts.indptr
        return np.asarray(self._counts.indices[starts[column] : starts[column + 1]])

    def usual_form(self, column: int) -> int:
        """Return a phrase's column, or its acronym's if few papers spell that out, as with DNA."""
        forms = np.flatnonzero(self.long_forms == column)
        papers = np.diff(self._counts.indptr)
        commonest = int(forms[papers[forms].argmax()])
        return commonest if papers[column] < _SPELLED_OUT_SHARE * papers[commonest] else column

    def _tagged(self, topics: Sequence[Topics]) -> Any:
        """Return how far each paper is about those of its topics whose names are phrases."""
        cells = {
            (row, self.long_forms[self.columns[phrase]]): strength
            for row, strengths in enumerate(topics)
            for name, strength in strengths.items()
            if (phrase := _phrase(name)) in self.columns
        }
        places = np.array(list(cells), np.intp).reshape(-1, 2).T
        return csc_array((list(cells.values()), places), self._counts.shape, np.float32)

    def _long_forms(self, papers: Sequence[Text]) -> Integers:
        """Point each acronym to the long form that most of its definitions give.

        The other ways to hyphenate that form point to it too.
        """
        defined: dict[Phrase, Counter[Phrase]] = defaultdict(Counter)
        for _, _, body in papers:
            for found in find_definitions(body[:_MAX_TEXT_LENGTH]):
                defined[(word_key(found.short),)][_phrase(found.long)] += 1
        forms = np.arange(len(self.phrases))
        for short, longs in defined.items():
            ((long, _),) = longs.most_common(1)
            alike = [each for each in longs if letters("".join(each)) == letters("".join(long))]
            agreed = 2 * sum(longs[each] for each in alike) > longs.total()
            if agreed and long in self.columns:
                same = [self.columns[each] for each in (short, *alike) if each in self.columns]
                forms[same] = self.columns[long]
        return forms


def _read(texts: Iterable[list[str]]) -> tuple[dict[Phrase, int], Integers, Integers, list[int]]:
    """Return the columns, that of each use and of each whole use, and the uses in each text."""
    columns: dict[Phrase, int] = defaultdict(count().__next__)
    used: list[int] = []
    whole, lengths = [], []
    for tokens in texts:
        before = len(used)
        for run, starts_with_verb, ends_with_verb in _runs(tokens):
            size = len(run)
            for start in range(size):
                for end in range(start + 1, min(start + _MAX_WORDS, size) + 1):
                    used.append(columns[run[start:end]])
                has_verb = ends_with_verb or (starts_with_verb and not start)
                if size - start <= _MAX_WORDS and not has_verb:
                    whole.append(used[-1])
        lengths.append(len(used) - before)
    return dict(columns), np.array(used, np.intp), np.array(whole, np.intp), lengths


@lru_cache(maxsize=100_000)
def word_key(token: str) -> str:
    """Return a word in lower case and in the singular, or "" if no phrase can have it."""
    lower = token.lower().replace("’", "'").replace("‐", "-")
    if token[-1] == "s" and token[:-1].isupper():
        key = lower[:-1]
    else:
        # Robotics is a subject, and robotic is not its singular.
        key = _BRITISH.sub("iz", lower if lower.endswith("ics") else singular(lower))
    is_word = token[0].isalnum() and any(map(str.isalpha, token)) and len(token) <= _MAX_WORD_LENGTH
    if not is_word:
        return ""
    if len(token) == 1 and not is_unspaced(token):
        # A capital is part of a name such as "T cells" or "vitamin D".
        return lower if token.isupper() and token not in "AI" else ""
    return key if _breaks().isdisjoint((key, *lower.split("/"))) else ""


@lru_cache(maxsize=10_000)
def _phrase(text: str) -> Phrase:
    return tuple(map(word_key, _split(text)))


def _split(text: str) -> list[str]:
    """Split a text into words and signs. In a script without spaces, each character is a word."""
    text = _BRACKETED_ACRONYM.sub("", text[:_MAX_TEXT_LENGTH])
    if not text.isascii():
        text = "".join(f" {c} " if c >= "\u0e00" and is_unspaced(c) else c for c in text)
    tokens = _TOKEN.findall(text)
    for at in reversed([at for at, token in enumerate(tokens) if token in _NUMBERS and at]):
        if tokens[at - 1].lower() in word_list("themes.numbered"):
            tokens[at - 1 : at + 1] = [f"{tokens[at - 1].lower()} {tokens[at]}"]
    return tokens


def _runs(tokens: list[str]) -> Iterator[tuple[Phrase, bool, bool]]:
    """Yield each run of words, with whether its first and its last word look like verbs."""
    keys = list(map(word_key, tokens))
    if not word_list("themes.foreign_stop_words").isdisjoint(map(str.lower, tokens)):
        foreign = foreign_terms(Counter(terms(" ".join(tokens))))
        if foreign:
            keys = ["" if foreign.intersection(terms(t)[:1]) else word_key(t) for t in tokens]
    before, after = word_list("themes.before_verbs"), word_list("themes.after_verbs")
    padded, start = [*tokens, ""], 0
    for end, key in enumerate([*keys, ""]):
        if not key:
            if start < end:
                # "Identifying options" at the start of a title is a verb and its object.
                is_gerund = not start and end > 1 and keys[0].endswith("ing")
                is_verb = is_gerund or padded[start - 1].lower() in before
                yield tuple(keys[start:end]), is_verb, padded[end].lower() in after
            start = end + 1


@cache
def _breaks() -> frozenset[str]:
    return word_list("english.stop_words") | word_list("themes.breaks")
