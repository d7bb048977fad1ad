"""Checks a title that was cut out of a reference, by what is left on either side of the cut.

The checks know nothing of citation styles, so they also hold where a style was misunderstood.
"""

import re

from catalog.model import Record
from catalog.readers.prose.references.words import (
    GOES_ON,
    YEAR,
    EntryText,
    is_capitalised,
    listed,
    mentions,
    words,
)
from catalog.text.venues import known_venue

#: Names, a year or a role at the start of a title.
_HEAD = re.compile(
    rf"^(?:\(?{YEAR}[a-z]?[).,:]* [A-Z“\"‘]|(?:and|&|et al|[Ee]ds?)\b|[^\w\s“\"‘'(\[$#¿¡]"
    rf"|[^.:?]{{0,200}}\b[A-Z]{{1,2}} [A-Z][\w-]+ {YEAR} [A-Z]|[\w'’-]+ (?:[A-Z]\.?){{1,2}}$"
    r"|[^.:?]{0,40}\b[A-Z]{1,2}\.?(?:[,;] (?:[A-Z]\b|\w+,? [A-Z]{1,2}\b|et al)|(?<=\.) [A-Z\d]))"
)
#: A volume, pages, a date or an address in a title.
_NUMBERS = re.compile(
    r"\b(?:[Vv]ol(?:ume)?|pp?|[Nn]o|v|[Pp]ages)\.? ?\d|\d (?:[Nn]o|pp?)$|, \d+[,:(]|\d ?\(\d+\)"
    rf"|[.,;] \(?{YEAR}\)?(?:$|[.,;:])|[.,:] \d{{1,3}}$|\d:[A-Z]?\d+(?:[-–]\d+)?$"
    r"|\d\([^()]{1,15}\):|\) vol$|https?:|\[Internet|\b[Ii]n:"
    rf"|{YEAR}; ?\d+ ?[:(]"
)
_BREAK = re.compile(r"[.?!,;:/|][”’\"']? | [-–—/] | [Ii]n (?=[A-Z\d])")
_STOP = re.compile(r"(?<=[a-z]{3})[.?!] ")


def doubt_about(record: Record, entry: EntryText, start: int, source: str) -> str | None:
    """Return why the title that begins at `start` may be wrong, or None if nothing suggests so."""
    title = record.title
    if not title:
        return None
    is_quoted = not entry.text.startswith(title, start)
    is_marked = is_quoted or start in entry.emphasis or bool(entry.blocks)
    if not is_marked and (_HEAD.match(title) or len(title) == 1):
        return "it may start with the last of the authors or with the year"
    if not is_marked and GOES_ON.match(title) and entry.text.endswith(", ", 0, start):
        return "its first words may have been taken for an author"
    if _NUMBERS.search(title) or (not is_marked and _holds_source(record, source)):
        return "it may run on into the journal"
    if not is_marked and re.match(r"\w (?!In\b)[A-Z]", entry.text[start + len(title) - 1 :]):
        return "only a space parts it from what follows"
    if not is_marked and _ends_inside_name(title):
        return "it may run on into the journal"
    if not is_marked and re.match("In [A-Z]", title) and not (record.container or record.publisher):
        return "it may be that of the book or the proceedings"
    if (
        not (is_marked or source)
        and entry.text[-1:].isalpha()
        and entry.text[start - 2 : start] == ". "
    ):
        return "the reference seems to break off"
    if (title.count('"') + title.count("“") + title.count("”")) % 2:
        return "it holds half a quotation"
    if not entry.blocks and _holds_rest(record, source, entry.text[start + len(title) :]):
        return "it may go on after this"
    return None


def _ends_inside_name(title: str) -> bool:
    """Tell whether the cut falls after initials or a comma, where a name goes on."""
    return (
        bool(re.search(r"[a-z][.,]? [A-Z].* (?:[A-Z]\.){2}$|,$", title))
        and "U.S." not in title[-7:]
    )


def _holds_source(record: Record, source: str) -> bool:
    """Tell whether the title's last phrases are like the name of a journal or a conference."""
    first, *others = _BREAK.split(record.title or "")
    named = [each for each in others if is_capitalised(each)]
    if any(mentions(each, "conference") or _opens_source(each) for each in named):
        return True
    if re.search(r"\b(?:Proceedings|Conference|Journal) o[fn] [A-Zt]", first):
        return True
    if not (record.container or record.publisher) and known_venue(first.rpartition(" ")[2]):
        return True
    is_located = record.volume or re.match(r"\W*\d+[,:( ]+\d", source)
    if is_located and not (record.container or record.publisher):
        return True
    last = _STOP.split(record.title or "")[1:][-1:]
    return (
        bool(last) and is_capitalised(last[0]) and last[0][:1] != "[" and not is_capitalised(first)
    )


def _opens_source(phrase: str) -> bool:
    return mentions(" ".join(words(phrase)[:2]), "source")


def _holds_rest(record: Record, source: str, after: str) -> bool:
    """Tell whether words that name no journal or publisher follow the title."""
    if record.container:
        sentence, *others = _STOP.split(record.container)
        return bool(others) and _is_prose(sentence)
    phrase = re.split(r"[.(\[\d]", source)[0]
    is_known = any(mentions(phrase, name) for name in ("source", "publisher")) or record.publisher
    if is_known or record.type:
        return False
    return _is_prose(phrase) or (
        after.startswith(",") and len(words(phrase)) > 1 and ":" not in source
    )


def _is_prose(phrase: str) -> bool:
    return sum(word.islower() and word not in listed("minor") for word in words(phrase)) > 1
