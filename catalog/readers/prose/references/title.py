"""Where the title of a typed reference ends, and the account of where it appeared begins."""

import re
from itertools import pairwise

from catalog.readers.prose.paragraphs import before_open_bracket
from catalog.readers.prose.references.words import (
    BRACKETED_IMPRINT,
    CONTRIBUTORS,
    IMPRINT,
    KIND_LETTER,
    MONTH,
    THESIS,
    YEAR,
    EntryText,
    is_capitalised,
    listed,
    mentions,
    words,
)
from catalog.text.hyphenation import is_word
from catalog.text.venues import known_venue, read_venue

#: A capitalised phrase of more words than this is a subtitle, and not a piece of "Am. J. Phys.".
_MAX_ABBREVIATED = 3
#: A journal's name has at most this many words where it stands in place of a title.
_MAX_JOURNAL = 10
#: A journal with its volume, page and year is shorter than this many characters.
_MAX_SOURCE = 200

_CLOSERS = {"“": '”"', '"': '"”', "‘": "’'", "'": "'’", "`": "'’", "«": "»", "„": "“”"}
_IN = re.compile(
    r"[.?!,;–] (?:[Ii]n ?:|[Ii]n, (?=[A-Z\d])|In (?![a-z]|Vi(?:tro|vo)|Si(?:tu|lico))"
    r"|in (?=[Pp]roc|[‘“\d]))"
    r"|[\w)\]] In ?: |[A-Za-z]{2}(?=In: )"
    r"|[.?!] in (?=[A-Z])|(?<=[.?!]), in (?=[A-Z\d])|[.,] [Pp]p?\. [\d–-]+\.? [Ii]n "
)
_BEFORE_SOURCE = re.compile(r"[.,?!] (?:[Ii]n ?[:,]? )?$|(?<=\w) in $")
_AFTER_SOURCE = re.compile(r".[.,;]?(?:$| ?(?:\(|[A-Z]?\d)| (?:[Vv]ol|pp?\.|pages))")
_REST_OF_TITLE = re.compile(r"(?:and|or|but) |(?!in )[a-z]+ .{0,200} in [A-Z\d]")
#: After a quoted title with no punctuation: a journal, and numbers that end the entry.
_BARE_SOURCE = r"|[^.:?]{2,150}(?:\d\w?|\d\([^()]{1,15}\) [\w–-]+)\.?$"
_AFTER_COLON = re.compile(
    rf": [^:.?,]{{2,150}}, v\. \d[^:]{{0,60}}$|(?<![\d.]); [A-Z\d][^;.]{{2,200}}; {YEAR}\.$"
)
_PROCEEDINGS = re.compile(r"(?<=\w)(?<!\b[Tt]he)(?<!\bof) (?=Proceedings of the )")
_STOP = re.compile(r"[.?!][”’\"']? |(?<=\S)[–—] (?=[A-Z])|(?<=[a-z]{3})[.?](?=[A-Z][a-z]|J [A-Z])")
#: A book or proceedings after its volume or pages, or proceedings that open with their year.
_SOURCE_AFTER_NUMBERS = re.compile(
    r"\b(?:[Pp]p?|[Vv]ol)\.? [\d, –-]++\. (?:In\b|[A-Z\d]\w+ \w+\W+\w+ \w)"
    rf"|[.,] {YEAR} [A-Z][^.,]{{0,60}}(?:Conference|Symposium|Workshop)"
)
_LAST_NAME = re.compile(
    r"(?<=[ -])([a-z]{3,}+) "
    r"(?P<name>e?[A-Z][\w&-]*+(?: (?:[A-Z&][\w&-]*+|of|and|in|on|for|the))*+)$"
)
_CLOSING = re.compile(r"[^()\[\]]*+[)\]]")
_COMMA = re.compile(r", |[?!] ")
_NUMBERS = re.compile(
    rf"\d ?\([\dA-Z][^()]{{0,15}}\)|\d(?:: ?|, )[A-Za-z]?\d|\({YEAR}\)|\b{YEAR}[;:]|, {YEAR}[.,]?$"
    r"|\b(?:[Vv]ol|pp?|v)\.? ?\d|\d,? nos?\.|, \d+[,.]?$"
)
_OPENS_NUMBERS = re.compile(
    rf"\(?(?:{MONTH} )?(?:[A-Za-z]?\d+[A-Za-z]?(?:[-–]\w+)?(?:$|[.,;:()]| [(\d]| {MONTH}| Suppl)"
    r"|(?:[Vv]ol(?:ume)?|pp?|pages?|no)\b|v\. \d)"
)
_AFTERTHOUGHT = re.compile(
    rf", (?!{YEAR}[-–](?:{YEAR}|\d\d)\b)\d+[-–]\d+[.,]? ?$|\. {YEAR}\.? ?$|"
    r"[,.] (?=(?:[Pp]p?\.|pp?|[Pp]ages) \d)|, vol\. [A-Z]?\d+[.,]? ?$|, (?=pp?\. ?$)|"
    rf"[.,] (?=\S+ (?i:thesis|diss)){THESIS}(?=[.,]| \()| [(\[]{THESIS}[,)\]]|"
    r"[.,] [Tt]ech\. [Rr]ep\b|"
    r", \d{1,4} \([^()]{1,15}\), \w[\w–-]*+\.?$|"
    r", \d{1,4}:(?:pp?\.|$)|, \d+(?:st|nd|rd|th) edn?\b|, (?:trans|ed)\b"
    r"| (?:\((?:\d+(?:st|nd|rd|th) ed|Rev\. ed|Vol\.|pp\.|No\.|arXiv:|Version |Report |Tech)"
    r"|\((?:[\w.]+ )?(?:Patent|Publication|Order|Paper) No\."
    r"|\[(?:(?:Conference|Paper|Poster) (?:presentation|session)|Manuscript (?:submitted|in prep)"
    r"|Video|Blog post|Press release|Letter to the editor|Editorial\]|Audio podcast)"
    r"|[(\[](?:Unpublished |Doctoral |Ph\.?D|Master['’]s |Data ?set\]|Computer software|Preprint\]"
    rf"|Internet\]|Online\]|dissertation\])|\({YEAR}[a-z]?\)(?:[.,]|$)|arXiv(?::| preprint))"
)
_VOLUME_AND_PAGE = re.compile(
    rf"[.,]? \(?(?:{YEAR}\)?[,;] ?)?[A-Z]?\d+(?: ?\([\w-]+\)[,:]?|[,:]) ?[A-Za-z]?\d+"
    r"(?:[A-Z]\d+)?(?:[-–]\w+)?"
    rf"(?:,? \(?{YEAR}[a-z]?\)?)?\.?(?:$| (?:doi|DOI|https?|PMID)\b)"
)


def split_title(entry: EntryText, start: int, *, after_comma: bool) -> tuple[str, str]:
    """Split off the title that begins at `start`. It is empty if the style has none.

    A style that puts a comma before the title also ends it with one.
    """
    text = entry.text[start:]
    if quoted := _quoted(text):
        return quoted
    if (end := entry.emphasis.get(start)) and re.fullmatch(
        r"[.,]? ?\d{1,3}\b[\d\W]*", entry.text[end:]
    ):
        return "", text
    end = _marked_end(entry, start)
    if is_only_source(text) and not (end and words(text[end:]) and entry.blocks):
        return "", text
    if kind := KIND_LETTER.search(text):
        return text[: kind.start()], text[kind.end() :]
    if " // " in text:  # GOST's sign for "in"
        title, _, source = text.partition(" // ")
        source = re.sub(r"\bP\. (?=\d)", "pp. ", re.sub(r"\b[N№] (?=\d)", "no. ", source))
        return _trimmed(title.partition(" / ")[0]), re.sub(r"(?:(?<=\d)\.)? [–—] ", ", ", source)
    if end is None:
        end = _unmarked_end(text, after_comma)
        end = _before_unparted_source(text, end) or _before_joined_source(text, end)
    for bracketed in (CONTRIBUTORS, BRACKETED_IMPRINT):
        if (found := bracketed.search(text)) and 0 < found.start() < end:
            end = found.start()
    if afterthought := _AFTERTHOUGHT.search(text, 0, end + 1):
        end = afterthought.start()
    if end == len(text) and (dated := re.search(rf", (?:{MONTH} )?{YEAR}[a-z]?\.?$", text)):
        end = dated.start()
    if _is_in_brackets(text, end):
        end = len(before_open_bracket(text[:end])) or end
    return _trimmed(text[:end]), text[end:].lstrip(" .,;:–—")


def _trimmed(title: str) -> str:
    title = title.removeprefix("- ").strip(" ,;:–—")
    if title.startswith(('"', "“")) and not re.search('["”]', title[1:]):
        title = title[1:]
    title = re.sub(r"(?<=\w\w)\.(?=[”\"]$)", "", title)
    return title if re.search(r"\.\.\.$|\b[A-Z]\.[A-Z]\.$", title) else title.rstrip(". ")


def _quoted(text: str) -> tuple[str, str] | None:
    closers = _CLOSERS.get(text[:1])
    if not closers:
        return None
    ends = (
        re.search(
            rf"(?<=[.,?!]){mark}[.,]?(?: |$)"
            rf"|{mark}(?:[.,] |\.?$| (?=[(\d]|[Ii]n\b{_BARE_SOURCE})|(?=[A-Z]))",
            text[1:],
        )
        for mark in closers
    )
    if not (found := next(filter(None, ends), None) or _before_named_source(text, closers[0])):
        return None
    title, rest = text[1 : found.start() + 1], text[found.end() + 1 :]
    # “Who goes there?” A study of geese. Pond Letters: only part of this title is a quotation.
    first = rest.partition(". ")[0]
    is_prose = len(first.split()) > _MAX_ABBREVIATED and not (
        is_capitalised(first) or _IN.match(f". {first}")
    )
    if (title.endswith(("?", "!")) and len(found[0]) == 2) or (is_prose and "." in found[0]):
        end = _end(text, _STOP)
        if end and end > found.end() + 1:
            return None
    return _trimmed(title), rest


def _before_named_source(text: str, closer: str) -> re.Match[str] | None:
    """Find the closing quotation mark that only a space parts from a journal or proceedings."""
    found = re.search(rf"{closer} (?=([A-Z\d][^.,:{closer}]*+))", text[1:])
    return found if found and (_is_source(found[1]) or found[1].endswith("(vol")) else None


def _marked_end(entry: EntryText, start: int) -> int | None:
    """Return the title's length if it is emphasised or a block, or its source is emphasised."""
    text = entry.text
    end = entry.emphasis.get(start)
    if end and re.match(r"[.,?!].|.[.,]|. [(\[]|.$", text[end - 1 : end + 2]):
        return end - start
    if end and end + 1 in entry.emphasis and len(text[start:end].split()) > _MAX_ABBREVIATED:
        return end - start
    ends = []
    if any(start - 3 <= at <= start for at in entry.blocks):
        ends = [at for at in entry.blocks if at > start and words(text[at:])][:1]
    for at, end in sorted(entry.emphasis.items()):
        lead = _BEFORE_SOURCE.search(text, max(start + 1, at - 8), at) if at > start else None
        if lead and _AFTER_SOURCE.match(text, end - 1) and words(text[at:end]):
            if lead[0] == " in " and not _is_source(text[at:end]):
                continue  # It is a species, as in "Growth in *E. coli*".
            if not (_IN.search(text, start, lead.start()) or _NUMBERS.search(text, start, at)):
                ends.append(lead.start() + 1)
            break
    return min(ends) - start if ends else None


def is_only_source(text: str) -> bool:
    """Tell whether the text is a journal, volume and page with no title, as physicists cite."""
    numbers = _VOLUME_AND_PAGE.search(text) if len(text) < _MAX_SOURCE else None
    if not numbers:
        return bool(re.match(r"[Aa]rXiv(?::| preprint| e-print)|[Ii]n(?::| Proc)", text))
    name = text[: numbers.start()].replace("., ", ". ")  # "Angew. Chem., Int. Ed."
    if len(name.split()) > _MAX_JOURNAL or not is_capitalised(name) or re.search("[,:?]", name):
        return False
    last = name.partition(". ")[0].split()[-1:]
    return ". " not in name or (bool(last) and _is_journal_abbreviation(last[0]))


def _is_journal_abbreviation(word: str) -> bool:
    return (len(word) == 1 and word.isalpha()) or word.lower() in listed("journal_abbreviations")


def _unmarked_end(text: str, after_comma: bool) -> int:
    """Find the end of a title, at a full stop or a comma, by what each would leave on its sides."""
    if after_comma and (imprint := BRACKETED_IMPRINT.search(text)) and not _IN.search(text):
        return imprint.start()
    at_stop, at_comma = _end(text, _STOP) or len(text), _end(text, _COMMA)
    if not at_comma and after_comma and (dated := re.search(rf", \({YEAR}\)", text[:at_stop])):
        return dated.start() + 1
    if not at_comma or IMPRINT.match(text, at_stop + 1):
        return at_stop
    # "Sparse, Multivariate Ponds. 2017" has a year after it, and no volume that needs a journal.
    is_dated = not after_comma and re.fullmatch(rf" ?{YEAR}[a-z]?\W*", text[at_stop:])
    if is_dated and not any(map(_is_source, text[at_comma:at_stop].strip(" .").split(", "))):
        return at_stop
    if at_comma > at_stop:
        is_named = bool(words(text[at_comma:])) and not re.search(r"\w \d+,$", text[:at_comma][-9:])
        is_named = is_named and not _is_source(text[at_stop:].partition(",")[0])
        is_open = after_comma or text[at_stop - 1] in "?!"
        return at_comma if is_open and is_named else at_stop
    title, rest = text[:at_stop], text[at_stop:].strip()
    # The source is still to come, so the comma is the title's own.
    pieces = title[at_comma:].strip(" .").split(", ")
    is_to_come = not after_comma and _SOURCE_AFTER_NUMBERS.search(text, at_comma)
    if is_to_come and not any(map(_is_named_source, pieces)):
        return at_stop
    if (after_comma and not rest) or _OPENS_NUMBERS.match(rest):
        return at_comma
    is_journal = after_comma and is_capitalised(pieces[-1]) and not _IN.match(text, at_stop - 1)
    if len(pieces[-1].split()) > _MAX_ABBREVIATED and _is_source(re.split("[.,]", rest)[0]):
        is_journal = False  # The journal follows, so these words are the end of the title.
    return at_comma if is_journal or any(map(_is_source, pieces)) else at_stop


def _before_unparted_source(text: str, end: int) -> int | None:
    """Find where a title in sentence case ends, if only a space parts the source's name from it."""
    rest = text[end:].strip(" .,")
    if rest and not _OPENS_NUMBERS.match(rest):
        return None
    numbers = _VOLUME_AND_PAGE.search(text)
    head = text[: numbers.start() if numbers else end].rstrip(" .,")
    found = _LAST_NAME.search(head, max(0, len(head) - _MAX_SOURCE))
    if not found or found[1] in listed("minor") or not is_capitalised(found["name"]):
        return None
    is_known = read_venue(found["name"]) and mentions(found["name"], "source")
    return found.end(1) if numbers or is_known or known_venue(found["name"]) else None


def _before_joined_source(text: str, end: int) -> int:
    """Move a title's end back if only "in", a colon or a semicolon joins the source to it."""
    rest = text[end:].strip()
    if after_colon := _AFTER_COLON.search(text):
        return after_colon.start()
    if not rest or _OPENS_NUMBERS.match(rest):
        for found in re.finditer(r" [Ii]n (?=[A-Z\d])", text[:end]):
            name = text[found.end() : end].partition(",")[0].rstrip(".")
            if name.startswith("Proc") and mentions(name, "source"):
                return found.start()
            if is_capitalised(name) and (mentions(name, "conference") or read_venue(name)):
                return found.start()
        if proceedings := _PROCEEDINGS.search(text, 0, end):
            return proceedings.start()
    return end


def _is_source(phrase: str) -> bool:
    if _NUMBERS.search(phrase) or re.fullmatch(r"[Vv]ol|pp?|[Nn]o|[A-Za-z]?\d+[-–]\d+", phrase):
        return not re.fullmatch(rf"{YEAR}[-–]\d+", phrase)
    return _is_named_source(phrase)


def _is_named_source(phrase: str) -> bool:
    is_named = any(mentions(phrase, name) for name in ("source", "publisher", "conference"))
    return is_capitalised(phrase) and (is_named or read_venue(phrase) is not None)


def _end(text: str, delimiter: re.Pattern[str]) -> int | None:
    """Return the end of the last phrase that belongs to the title, if a source follows it."""
    within = _IN.search(text)
    cuts = [
        found.end()
        for found in delimiter.finditer(text, 0, within.start() if within else len(text))
        if not (_is_abbreviation(text, found.start()) or _is_in_brackets(text, found.start()))
    ]
    stop = within.start() + 2 if within else len(text)
    phrases = [text[start:end].strip() for start, end in pairwise([0, *cuts, stop])]
    for at, cut in enumerate(cuts, 1):
        phrase, following = phrases[at], phrases[at + 1 : at + 2]
        if delimiter is _COMMA and _OPENS_NUMBERS.match(phrase) and not within:
            if following and re.match(YEAR, phrase) and not _OPENS_NUMBERS.match(following[0]):
                continue  # "Geese in Norway, 1990-1995, Pond Letters 3 (1996)"
            return None
        is_last = _OPENS_NUMBERS.match(following[0]) if following else not within
        if is_last or not _continues(text[:cut], phrase, bool(within)):
            if delimiter is _COMMA and _REST_OF_TITLE.match(phrase):
                return None
            return len(text[:cut].rstrip())
    return stop - text.endswith(" ", 0, stop) if within else None


def _is_in_brackets(text: str, at: int) -> bool:
    """Tell whether a bracket opens before a place, and the next one after it closes."""
    return bool(_CLOSING.match(text, at)) and before_open_bracket(text[:at]) != text[:at]


def _is_abbreviation(text: str, at: int) -> bool:
    """Tell whether the full stop is that of "vs.", "U.S." or "E. coli"."""
    if text[at] != ".":
        return False
    word = re.split(r"[ (“\"‘]", text[max(at - 12, 0) : at])[-1]
    following = text[at + 2 : at + 40].partition(" ")[0]
    if word.lower() in listed("abbreviations") and (word.lower() != "no" or following.isdigit()):
        return len(word) > 1 or word.islower()
    if re.search(r" by (?:[A-Z]\. ?)*+$", text[max(at - 12, 0) : at + 1]):
        return True
    is_initial = re.fullmatch(r"(?:[A-Za-z]\.)*[A-Za-z]", word)
    return bool(is_initial) and following.islower() and following not in ("in", "in:")


def _continues(title: str, phrase: str, before_in: bool) -> bool:
    """Tell whether a phrase that is followed by another goes on with the title."""
    if _NUMBERS.search(phrase) or _OPENS_NUMBERS.match(phrase) or mentions(phrase, "publisher"):
        return False
    if before_in:
        return True
    first, *others = words(phrase) or [""]
    if mentions(phrase if is_capitalised(phrase) else " ".join([first, *others[:1]]), "source"):
        return False
    if read_venue(phrase.rstrip(".,")):
        return False
    if not is_capitalised(phrase) or re.match(
        r"\[|An? \w|Part |(?:Study|Experiment) \d|[IVX]{2,4}\.|I\.", phrase
    ):
        return True
    if title.endswith(", "):
        return is_capitalised(title) or not others
    is_abbreviated = _is_journal_abbreviation((others or [first])[-1])
    is_wordy = len(others) >= _MAX_ABBREVIATED or (bool(others) and is_word(others[-1]))
    return is_capitalised(title) and is_wordy and not is_abbreviated and ": " not in phrase
