"""Explaining what a query's filters stand for, and suggesting what to try if it finds nothing."""

import re
import sqlite3
import string
from collections.abc import Iterator
from itertools import islice, product

from catalog.db.database import Database
from catalog.model import Paper
from catalog.papers.lookup import load_papers
from catalog.results import Hints
from catalog.search import filters, headings, lexicon, people, venue_filters
from catalog.search.query import tree
from catalog.search.query.explaining import describe
from catalog.search.query.fields import FIELDS, SUBJECT_FIELDS, TAG_FIELDS, field_filter, likely
from catalog.search.query.parsing import is_strategy
from catalog.search.query.tree import Filter, Node, Text
from catalog.search.selecting import ParsedQuery, Ranker, compile_query, parse_query
from catalog.text.terms import stem

_CLOSEST = 5
_NAMES_LISTED = 6
# A shorter word is one typo away from too many others, and one up to twice as long two typos.
_SHORTEST_CORRECTED = 4
_LONGEST_CORRECTED = 30
# Papers have typos too. A word of this few papers may be one, if a word like it is this many times
# as common. Both are judged by eye; looser ones "correct" rare words that were meant.
_RARE_PAPERS, _TIMES_AS_COMMON = 3, 20
# The corrections tried for a word, and the queries tried in all. Each query is a search.
_CORRECTIONS, _RESPELLINGS = 3, 12
_YEAR = re.compile("(?:19|20)[0-9]{2}")


def find_hints(db: Database, rank: Ranker, query: str, parsed_query: ParsedQuery) -> Hints:
    with db.snapshot() as sql:
        advice = [*_unknown_names(sql, query, parsed_query.typed), *_spaced_fields(query)]
        advice += _unread_syntax(query)
        typed = parsed_query.typed
        if filtered := with_filters(sql, query, typed):
            return Hints(filtered, advice=advice)
        respellings = _respellings(sql, query, typed)
        if meant := next((each for each in respellings if _has_matches(sql, each)), None):
            return Hints(meant, advice=advice)
        advice += [] if advice else _filter_advice(sql, parsed_query)
        if respellings and not all(_is_known(sql, word) for word in _checked_words(typed)):
            advice.append(f"Spelled as '{respellings[0]}', it matches no paper either.")
            typed = parse_query(sql, respellings[0]).typed
        return Hints(closest=_closest(sql, rank, typed), advice=advice)


def with_filters(sql: sqlite3.Connection, query: str, node: Node) -> str | None:
    """Return a query like "ICML 2025" with its venue and year as filters, if that has matches."""
    words = [
        part.typed
        for part in tree.conjuncts(node)
        if isinstance(part, Text) and not (part.field or part.quoted)
    ]
    if not words or is_strategy(query):
        return None
    year = next(filter(_YEAR.fullmatch, words), None)
    for spelling, name in _venue_spellings(sql, words, has_year=bool(year)):
        # Without a year, Nature and Science are more likely words.
        is_acronym = " " not in spelling and sum(map(str.isupper, spelling)) > 1
        if not spelling.strip() or spelling.lower() not in query.lower():
            continue
        found = re.search(
            rf"(?i)(?<!\S)({re.escape(spelling)})(?:[-']?({_YEAR.pattern}))?(?!\S)", query
        )
        if found and set(found[0].split()) <= set(words) and (year or found[2] or is_acronym):
            filters = field_filter("venue", name) + f" year:{found[2]}" * bool(found[2])
            meant = query[: found.start()] + filters + query[found.end() :]
            if year and not found[2]:
                meant = re.sub(rf"(?<!\S){year}(?!\S)", f"year:{year}", meant, count=1)
            if _has_matches(sql, meant):
                return meant
    return None


def _venue_spellings(
    sql: sqlite3.Connection, words: list[str], *, has_year: bool
) -> Iterator[tuple[str, str]]:
    """Yield each venue by its own name, and then by a word that is its alias, such as NIPS."""
    from catalog.text.venues import known_venue

    names = sorted(venue_filters.venue_names(sql), key=len, reverse=True)
    yield from zip(names, names, strict=True)
    for word in words:
        alias = re.sub(rf"[-']?{_YEAR.pattern}$", "", word)
        if (has_year or alias != word or alias.isupper()) and (name := known_venue(alias)) in names:
            yield alias, str(name)


def _has_matches(sql: sqlite3.Connection, query: str) -> bool:
    return bool(compile_query(sql, parse_query(sql, query)).count())


def explain_filters(sql: sqlite3.Connection, node: Node) -> Iterator[str]:
    """Say what each venue, tag and source in a query stands for in this catalog."""
    for leaf in (*tree.leaves(node), *tree.leaves(node, wanted=False)):
        if isinstance(leaf, Filter) and (names := _resolved_names(sql, leaf)) is not None:
            more = len(names) - _NAMES_LISTED
            listed = ", ".join(names[:_NAMES_LISTED]) + f" and {more} more" * (more > 0)
            yield f"{describe(leaf)} stands for {listed or 'nothing in this catalog'}."


def _resolved_names(sql: sqlite3.Connection, leaf: Filter) -> list[str] | None:
    if leaf.field == "venue":
        return venue_filters.named_venues(sql, leaf)
    if leaf.field == "person":
        return people.names(sql, leaf)
    if leaf.field == "source":
        return lexicon.names(sql, "sources", filters.source_ids(sql, leaf))
    if leaf.field in ("tag", *TAG_FIELDS):
        return lexicon.names(sql, "tags", filters.tag_ids(sql, leaf))
    return None


def _unknown_names(sql: sqlite3.Connection, query: str, node: Node) -> Iterator[str]:
    for leaf in tree.leaves(node):
        if isinstance(leaf, Filter) and leaf.field in ("person", "mesh", "pubtype"):
            yield from _unknown_whole_name(sql, query, leaf)
            continue
        if not isinstance(leaf, Filter) or (found := _resolved_names(sql, leaf)) is None:
            continue
        names = _names_of(sql, leaf.field)
        # A shell takes the quotes out of tag:"red teaming".
        if spaced := [n for n in names if " " in n and f":{n.lower()}" in query.lower()]:
            quoted = field_filter(leaf.field, max(spaced, key=len))
            yield f"A value with spaces needs quotes, which a shell must not take: '{quoted}'"
        elif not found:
            meant = _closest_name(leaf.value, names)
            yield f"This catalog has no {leaf.field} '{leaf.value}'." + (
                f" Did you mean {field_filter(leaf.field, meant)}?" if meant else ""
            )


def _unknown_whole_name(sql: sqlite3.Connection, query: str, leaf: Filter) -> Iterator[str]:
    if leaf.field == "person":
        if not people.names(sql, leaf) and "person:" in query:
            loose = field_filter("author", leaf.value)
            yield (
                f"This catalog has no person '{leaf.value}'. person: takes an ORCID, or a whole "
                f"name in quotes that a shell must not take. {loose} matches parts of names."
            )
    elif not headings.is_used(sql, leaf):
        names = headings.names(sql, leaf.field)
        name = leaf.value.strip("*").partition("/")[0].lower()
        spaced = [each for each in names if " " in each and f":{each}" in query.lower()]
        if meant := max(spaced, key=len, default=None) or _closest_name(name, names):
            yield f"Did you mean '{field_filter(leaf.field, meant)}'?"


def _unread_syntax(query: str) -> Iterator[str]:
    """Name what looks like a database's syntax, but not plainly enough to be read as that."""
    form = re.search(
        r"(?<=[\w*\"]) ?\[[A-Za-z][^\[\]]{1,30}\]| adj |\b\w++\.(?:pt|sh|au)(?!\S)", query
    )
    if form and not is_strategy(query):
        yield (
            f"'{form[0].strip()}' was read as words. To have a query read as a strategy, write "
            'pubmed:"..." or ovid:"...".'
        )


def _names_of(sql: sqlite3.Connection, field: str) -> list[str]:
    if field == "venue":
        return venue_filters.venue_names(sql)
    if field == "source":
        return lexicon.names(sql, "sources", None)
    return lexicon.tag_names(sql, None if field == "tag" else field)


def _closest_name(typed: str, names: list[str]) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typos = 1 if len(typed) < 2 * _SHORTEST_CORRECTED else 2
    best = process.extractOne(
        typed, names, scorer=OSA.distance, processor=str.lower, score_cutoff=typos
    )
    return best[0] if best else None


def _spaced_fields(query: str) -> Iterator[str]:
    for name in re.findall(r"(?<![^\s(-])([a-z]+):\s", query):
        if meant := likely(name, FIELDS):
            yield f"'{name}:' was read as a word. The field is {meant}:, with no space after it."


def _respellings(sql: sqlite3.Connection, query: str, node: Node) -> list[str]:
    """Return the query with its doubtful words corrected in several ways, the likeliest first."""
    words = _checked_words(node)
    found = []
    for chosen in islice(product(*(_spellings(sql, word) for word in words)), _RESPELLINGS):
        respelled = query
        for word, meant in zip(words, chosen, strict=True):
            if meant != word:
                respelled = re.sub(rf"(?i)\b{word}\b(?!:\S)", meant, respelled)
        found += [respelled] * (respelled != query)
    return found


def _checked_words(node: Node) -> list[str]:
    texts = [text for text in tree.wanted_texts(node) if text.field not in ("note", "text")]
    words = (w.text for text in texts for w in text.words if not (w.prefix or w.rest))
    return [
        word
        for word in dict.fromkeys(words)
        if _SHORTEST_CORRECTED <= len(word) <= _LONGEST_CORRECTED and word.isalpha()
    ]


def _is_known(sql: sqlite3.Connection, word: str) -> bool:
    known = lexicon.CatalogLexicon(sql).has_phrase
    return known([stem(word)]) or known([word])


def _spellings(sql: sqlite3.Connection, word: str) -> list[str]:
    """Return what a word may stand for, the likeliest first."""
    counts = lexicon.paper_counts(sql, sorted(_one_typo_from(word)))
    own = counts.pop(word, 0)
    alike = sorted(counts, key=lambda each: -counts[each])[:_CORRECTIONS]
    if not _is_known(sql, word):
        return alike or [_closest_name(word, lexicon.paper_words(sql, start=word[:2])) or word]
    least = _TIMES_AS_COMMON * max(own, 1)
    return [*(each for each in alike if own <= _RARE_PAPERS and counts[each] >= least), word]


def _one_typo_from(word: str) -> set[str]:
    found = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        found |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        found |= {head + new + rest for new in string.ascii_lowercase for rest in (tail, tail[1:])}
    return found


def _filter_advice(sql: sqlite3.Connection, parsed_query: ParsedQuery) -> Iterator[str]:
    """Say how many papers the words alone would find, if it is the filters that leave none."""
    parts = tree.conjuncts(parsed_query.expanded)
    words = [part for part in parts if tree.wanted_texts(part)]
    if words and len(words) < len(parts):
        alone = parsed_query._replace(expanded=tree.all_of(words))
        if count := compile_query(sql, alone).count():
            yield f"Without its filters, the query finds {count:,}."


def _closest(sql: sqlite3.Connection, rank: Ranker, node: Node) -> list[Paper]:
    wanted: list[Text] = tree.wanted_texts(node)
    text = " ".join(
        each.typed for each in wanted if (each.field or "title").split(",")[0] in SUBJECT_FIELDS
    )
    if not text:
        return []
    return load_papers(sql, rank(text, None, _CLOSEST).ids)
