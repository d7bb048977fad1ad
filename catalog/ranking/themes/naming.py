"""Names each theme by up to three phrases that its papers are about and the others' are not."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import chain, combinations, count
from typing import NamedTuple

import numpy as np

from catalog.ranking.similarity import STOP_TERMS
from catalog.ranking.term_vectors import Floats, Integers
from catalog.ranking.themes.phrases import Phrase, Phrases, word_key
from catalog.ranking.themes.spelling import Speller, joined
from catalog.text.tables import word_list
from catalog.text.terms import terms

#: The name of the group of papers that have nothing to go by.
OTHER = "Other papers"

# The numbers here were chosen by reading the names of conferences and of medical searches.
# Phrases of a theme that are looked at closely, and those of them that are tried in combination.
_SHORTLIST, _COMBINED = 60, 18
# The power of the share of a phrase's papers that are in the theme. A higher one gives names that
# are more distinct, and true of fewer papers.
_PRECISION_POWER = 1.0
# What a phrase of one, two, three and four words is worth. One word is true of more papers than
# any longer phrase that has it, and says less.
_WORTH_BY_LENGTH = (0.6, 1.0, 1.05, 1.0)
# The name of a topic is a settled term, also where it is one word.
_TOPIC = 1.2
# What any other single word loses where papers have topics, since the vocabulary then has the words
# that are subjects, and leaves those like "weights" and "questions".
_WORD_BESIDE_TOPICS = 0.4
# A word of fewer letters, such as "labels" or "trees", is seldom a subject by itself.
_LONG_WORD, _SHORT_WORD = 7, 0.65
# What is left of that for a phrase of general words only, and one that ends in an empty noun.
_GENERAL_WORD, _GENERAL_PHRASE, _EMPTY_HEAD = 0.3, 0.85, 0.45
# What is left of it for a phrase as broad as "machine learning".
_BROAD = 0.2
# The same for a phrase that one, two or more of a theme's papers have. Two may have it by chance.
_WORTH_BY_PAPERS = (0.1, 0.6, 1)
# A phrase is worth less in proportion where fewer than this share of the theme's papers have it.
_COMMON_SHARE = 0.3
# A topic's name is the authors' own where this share of the papers about it write it.
_WRITTEN_SHARE = 0.25
# How far a paper counts as being about a phrase whose words it has, but apart.
_APART = 0.5
# What is left of a name's score for each further phrase, which must earn its place.
_FURTHER_PHRASE = 0.73
# A phrase joins others only if it is worth this much. "And models" would make any name true.
_MIN_JOINED_WORTH = 0.15
_MAX_PHRASES = 3
_MAX_LENGTH = 58
# Words that start with this many equal letters count as one: recommender and recommendation.
_STEM_LENGTH = 8
# The power of the share of a theme's papers that a name is true of at all.
_COVERAGE_POWER = 0.8
# A phrase is a fragment of a longer one where that has this share of its uses.
_FRAGMENT_SHARE = 0.7


class _Candidate(NamedTuple):
    column: int
    phrase: Phrase
    #: The stems of its words, and of the long forms of its acronyms.
    stems: frozenset[str]
    #: How good a name it is for a paper that is all about it.
    worth: float
    #: How good a name it is for each of the theme's papers.
    scores: Floats


def name_themes(
    phrases: Phrases, sizes: Sequence[tuple[int, int]], taken: Collection[str] = ()
) -> list[str]:
    """Return a name for each theme. No two are alike or `taken`.

    `phrases` are those of a sample of the first theme, then of the second, and so on. `sizes` has
    the size of each sample and that of its theme.
    """
    lengths = [sample for sample, _ in sizes]
    weights = np.repeat([theme / sample for sample, theme in sizes], lengths).astype(np.float32)
    scorer, speller = _Scorer(phrases, weights), Speller(phrases)
    starts = np.cumsum([0, *lengths]).tolist()
    candidates = [scorer.candidates(slice(*starts[n : n + 2])) for n in range(len(sizes))]
    best = [_score(found[:1]) if found else 0 for found in candidates]
    names, used_names, used_phrases = [""] * len(sizes), set(taken), set[frozenset[str]]()
    # The theme that a phrase fits best has the first claim to it.
    for theme in sorted(range(len(sizes)), key=lambda n: -best[n]):
        free = [each for each in candidates[theme] if each.stems not in used_phrases]
        chosen = max(_combinations((free or candidates[theme])[:_COMBINED]), key=_score, default=())
        name = _written(chosen, speller) if chosen else OTHER
        numbered = (f"{name} ({n})" if n > 1 else name for n in count(1))
        names[theme] = next(each for each in numbered if each not in used_names)
        used_names.add(names[theme])
        used_phrases.update(each.stems for each in chosen)
    return names


class _Scorer:
    """Scores phrases as names. `weights` has the number of papers that each row stands for."""

    def __init__(self, phrases: Phrases, weights: Floats) -> None:
        self._phrases, self._weights = phrases, weights
        self._aboutness, self._written = phrases.aboutness.tocsr(), phrases.written.tocsr()
        self._totals = weights @ phrases.aboutness
        lengths = np.fromiter(map(len, phrases.phrases), np.intp, len(phrases.phrases))
        self._worth = np.array(_WORTH_BY_LENGTH)[lengths - 1] * phrases.wholeness
        self._worth[_fragments(phrases, np.flatnonzero((lengths > 1) & (phrases.uses > 1)))] = 0
        self._worth[lengths == 1] *= 1 - _WORD_BESIDE_TOPICS * phrases.tagged_share
        self._worth[phrases.is_topic] = _TOPIC

    def candidates(self, rows: slice) -> list[_Candidate]:
        """Return the best phrases for the theme whose papers are these rows, the best first."""
        own, written = self._aboutness[rows], self._written[rows]
        columns, places, papers = np.unique(own.indices, return_inverse=True, return_counts=True)
        sums = np.bincount(places, own.data)
        # Half a paper is added to the total, so that a rare phrase is not taken as distinct.
        weight = self._weights[rows.start]
        precision = sums * weight / (self._totals[columns] + weight / 2)
        worth = self._worth[columns] * precision**_PRECISION_POWER
        worth *= np.array(_WORTH_BY_PAPERS)[np.minimum(papers, len(_WORTH_BY_PAPERS)) - 1]
        worth *= np.minimum(papers / (_COMMON_SHARE * own.shape[0]), 1)
        worth *= self._contrast(columns, sums * weight, own.shape[0] * weight)
        in_words = np.bincount(columns.searchsorted(written.indices), written.data, len(columns))
        worth *= np.minimum(in_words / np.maximum(_WRITTEN_SHARE * sums, 1e-9), 1)
        found: list[_Candidate] = []
        for at in np.argsort(-sums * worth, kind="stable"):
            if not worth[at] or len(found) == _SHORTLIST:
                break
            phrase = self._phrases.phrases[column := int(columns[at])]
            if factor := _worth_of_words(phrase, is_topic=self._phrases.is_topic[column]):
                full = float(worth[at] * factor)
                scores = self._about(column)[rows] * full
                found.append(_Candidate(column, phrase, self._stems(phrase), full, scores))
        return sorted(found, key=lambda each: -_score([each]))

    def _contrast(self, columns: Integers, inside: Floats, size: float) -> Floats:
        """Return from nearly 0, for phrases as common in the other themes as in this, to 1."""
        outside = (self._totals[columns] - inside) / max(float(self._weights.sum() - size), 1)
        return np.asarray(np.clip(1 - outside * size / np.maximum(inside, 1e-9), 0.01, 1))

    def _about(self, column: int) -> Floats:
        """Return how far each paper is about a phrase, or about all of its words."""
        words = map(self._phrases.about, self._words(self._phrases.phrases[column]))
        apart = _APART * np.minimum.reduce(list(words))
        return np.asarray(np.maximum(self._phrases.about(column), apart))

    def _stems(self, phrase: Phrase) -> frozenset[str]:
        spelled_out = (self._phrases.phrases[column] for column in self._words(phrase))
        return _stems(" ".join(chain(phrase, *spelled_out)))

    def _words(self, phrase: Phrase) -> list[int]:
        """Return the column of each word of a phrase, or of its long form."""
        return [self._phrases.long_forms[self._phrases.columns[(word,)]] for word in phrase]


def _fragments(phrases: Phrases, longer: Integers) -> list[int]:
    """Return the phrases that are nearly always part of one of the `longer`."""
    extended: Counter[tuple[Phrase, str]] = Counter()
    for column, uses in zip(longer.tolist(), phrases.uses[longer].tolist(), strict=True):
        phrase = phrases.phrases[column]
        extended[phrase[1:], phrase[0].rpartition("-")[2]] += uses
        if _worth_of_words(phrase) > _EMPTY_HEAD:
            extended[phrase[:-1], f" {phrase[-1]}"] += uses
    parts = ((phrases.columns[part], uses) for (part, _), uses in extended.items())
    return [part for part, uses in parts if uses >= _FRAGMENT_SHARE * phrases.uses[part]]


def _worth_of_words(phrase: Phrase, *, is_topic: bool = False) -> float:
    """Return what a phrase is worth as a name by its words alone, from 0 to 1."""
    head = phrase[-1].rpartition("-")[2]
    is_letter = phrase == (head,) and len(head) == 1
    follows_adverb = len(phrase) > 1 and phrase[-2].endswith("lly")
    if is_letter or follows_adverb or not _is_noun(head) or len(set(phrase)) < len(phrase):
        return 0
    if " ".join(phrase) in word_list("themes.broad"):
        return _BROAD
    if is_topic:
        return 1
    empty = word_list("themes.empty_heads")
    worth = _EMPTY_HEAD if head in empty else 1
    if all(word in word_list("tags.general_words") or word in empty for word in phrase):
        worth *= _GENERAL_PHRASE if len(phrase) > 1 else _GENERAL_WORD
    return worth * (_SHORT_WORD if len(phrase) == 1 and len(phrase[0]) < _LONG_WORD else 1)


@lru_cache(maxsize=20_000)
def _is_noun(word: str) -> bool:
    if word in word_list("themes.nouns"):
        return True
    endings = tuple(word_list("themes.not_noun_endings"))
    if word in word_list("tags.modifiers") or word in word_list("themes.adjectives"):
        return False
    return len(word) < 4 or not word.endswith(endings)


@lru_cache(maxsize=1000)
def _stems(text: str) -> frozenset[str]:
    return frozenset(term[:_STEM_LENGTH] for term in terms(text) if term not in STOP_TERMS)


def _score(some: Sequence[_Candidate]) -> float:
    """Return how well these phrases name a theme together. Each paper takes its best."""
    best = reduce(np.maximum, [each.scores for each in some])
    coverage = int(np.count_nonzero(best)) / len(best)
    return float(float(best.mean()) * coverage**_COVERAGE_POWER * _FURTHER_PHRASE ** len(some))


def _combinations(candidates: Sequence[_Candidate]) -> Iterator[Sequence[_Candidate]]:
    """Yield the sets of phrases that make a short name with no word in it twice."""
    yield from combinations(candidates, 1)
    telling = [each for each in candidates if each.worth >= _MIN_JOINED_WORTH]
    for size in range(2, _MAX_PHRASES + 1):
        for some in combinations(telling, size):
            words = [word for each in some for word in each.phrase]
            if len(" ".join(words)) + len(" and") > _MAX_LENGTH:
                continue
            place = _shared_place([each.phrase for each in some])
            shared = _stems("" if place is None else some[0].phrase[place])
            if all(a.stems & b.stems <= shared for a, b in combinations(some, 2)):
                yield some


def _shared_place(phrases: Sequence[Phrase]) -> int | None:
    """Return 0 or 1 for phrases of two words that have the same first or the same second.

    Such phrases join as in "causal inference and discovery" and "image and video generation".
    """
    if all(len(phrase) == 2 for phrase in phrases):
        for place in (0, 1):
            others = {phrase[1 - place] for phrase in phrases}
            is_shared = len({phrase[place] for phrase in phrases}) == 1
            if is_shared and others.isdisjoint(word_list("themes.never_joined")):
                return place
    return None


def _written(chosen: Sequence[_Candidate], speller: Speller) -> str:
    """Join phrases into a name, which starts with a capital unless it is like "mRNA"."""
    phrases = [speller.spell(each.column) for each in chosen]
    place = _shared_place([tuple(map(word_key, words)) for words in phrases])
    if place is not None:
        for words in phrases[:-1] if place else phrases[1:]:
            del words[place]
    *first, last = map(joined, phrases)
    name = f"{', '.join(first)} and {last}" if first else last
    return name[0].upper() + name[1:] if re.split("[- ]", name)[0].islower() else name
