"""Cuts a pasted reference list into entries, however it is numbered, spaced and wrapped."""

import re
from dataclasses import dataclass
from html import unescape
from itertools import pairwise
from unicodedata import normalize

from catalog.readers.columns import load_table
from catalog.readers.prose.references.authors import LOWER_CASE_OPENING, find_byline
from catalog.readers.prose.references.entry import MAX_ENTRY, ParsedEntry, parse_entry
from catalog.readers.prose.references.words import (
    BRACKETED_IMPRINT,
    EMPHASIS_END,
    EMPHASIS_START,
    YEAR,
    EntryText,
    words,
)
from catalog.text.hyphenation import LineJoiner
from catalog.text.names.bylines import is_byline, is_sure_byline

#: A line that stops short of this share of the width, with the next word on it, was not wrapped.
#: It is well under 1 because a full line of a PDF has fewer characters where they are wide.
_FULL_LINE = 0.7
#: Where over this share of lines are whole references, the list has one on each line.
_ONE_A_LINE = 0.7
#: Lines that are looked at to tell the layout, and the most that one wrapped entry is given.
_SAMPLE = 40
#: The most names in bold in one entry, as on a group's page.
_MAX_STRESSED = 20

_HEADING = re.compile(
    r"[#*_ ]*+(?:[\dIVX]{1,4}\.? )?(?:"
    + load_table("references.toml")["heading"].replace("\n", "")
    + r")[*_:： ]*+",
    re.I,
)
#: Where a site or a notebook describes the page.
FRONT_MATTER = re.compile(r"\A---\n\n?[a-z_]++:.*+\n(?:(?!---).*+\n){0,50}+---")
_DECORATION = re.compile(r"#{1,6} .*|={3,}|-{3,}|\*{3,}|```\w*")
_MARKER = re.compile(
    r"(?:> ?)?(?P<bullet>[-*+•·▪◦●\uf0b7]\s+)?"
    r"(?:(?P<label>\\?\[(?:\d{1,4}|[A-Z][^\[\]:]{0,60}\d\d[a-z]?\)?)\\?\]\.?|<\d{1,4}\.? ?>)(?!\()"
    r"|\(?(?P<number>\d{1,3}|\d{4}(?=\.\s))"
    r"(?:\\?[.)](?!\d)| \.(?= )|:(?= [A-Z][^\W\d])|(?=\s+\*{0,3}[^\W\d]|[A-Z][a-z.])))?\s*"
)
_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*+\]){0,500}+)\]\(((?:[^\s()]|\([^\s()]*+\))++)\)")
_EMPHASIS = re.compile(
    r"(?<![\w\\*/])(\*{1,3}|_{1,2})(?![\s*_])((?:[^*_\\]|\\.|\b_\B|\B_\B){1,500}+)(?<!\s)\1(?![\w*])"
    r"|<(i|em|b|strong)>([^<>]{1,500}+)</\3>"
)
#: What marks an equal contributor or a corresponding author.
_AUTHOR_MARK = re.compile(r"(?:(?<=\b[A-Z]\.)|(?<=[a-z]{2}))[*†‡]{1,2}(?=[,;]| [(&]| and )")
#: The opening of an entry in APA style, whether with authors or with a title.
_DATED_START = re.compile(rf"[A-Z][^()]{{2,150}}\. \({YEAR}[a-z]?\)\. [A-Z]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\u200b]")
_LABEL = re.compile(r"[*_]*[A-Z][a-z]+[*_]*:")
_RAISED = re.compile(r"^((?:[-*+] )?)(?:([⁰¹²³⁴-⁹]{1,4})|<sup>(\d{1,4})</sup>) ?")
_EMPHASISED_NUMBER = re.compile(r"^((?:[-*+] )?)(\*{1,3})([\\[(]{0,2}\d{1,3}[\\\]).]{0,3})\2")
_SMALL_PRINT = re.compile(r"^<(sub|small)>(.{20,})</\1>$")
#: People stress their own name among the authors.
_OWN_NAME = re.compile(
    r"(?:(?<=, )|(?<= and )|(?<=& ))\*\*(?P<name>[^*\d]{3,40}+)\*\*"
    r"(?=(?P<more>,? (?:and|&|et al)\b|,? & |, [^,.\d]{2,40}+(?:,| and ))|[,.]| \()"
)
_ESCAPE = re.compile(r"\\([\[\]_*.#<>&|-])")
_ET_AL_EMPHASIS = re.compile(r"(?<= )\*(et al\.?)\*")
#: What leads into a citation in a footnote. Elsewhere "See" may be a name.
SIGNAL = r"(?:(?:[Bb]ut )?[Ss]ee(?: also)?(?:, (?:e\.g\.|for example),)?|[Cc]f\.|[Cc]ompare) "
_SIGNAL = re.compile(
    rf"^{SIGNAL}(?=[A-Z]\w+ [A-Z].*{YEAR}\)[:,] [\d–-]+\.$"
    rf"|[A-Z][a-z]+ (?:[A-Z]\. )*[A-Z][a-z].*{YEAR}\)(?:[:,] [\d–, n-]+)?(?:\.$|[.,] http))"
)
#: What a syllabus puts before a reading, and Wikipedia's links back to the text.
_LEAD_IN = re.compile(
    r"^[*_(\[]{0,3}(?i:optional|required|recommended|supplementary|background)(?: readings?)?"
    r"[:)\]][*_]{0,2} |^[\^↑] (?:Jump up(?: to:)? ?)?(?:[a-z] )*+"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_ADDRESS = re.compile(
    r"<?(?:https?://|www\.|(?i:doi)(?::|\.org| 10)|10\.\d{4})|Available[ :]|Retrieved |URL:? |PMID"
)
_OPEN_DOI = re.compile(r"\b10\.\d{4,9}/\S*+$")
_DOI_END = re.compile(r"(?=\D*+\d)[a-z\d][\w./()-]{0,60}")
_UNFINISHED = re.compile(r"(?:[,;:&–-]|\b(?:and|[Ii]n|of|the|on|for)|(?<![\w/.-])[A-Z]\.)$")
#: A comma or colon after the name of a source, where a list of authors would have none.
_DANGLING = re.compile(
    r"(?:[’”]|\)|\b[A-Z]{4,}|\b(?:of|on|in|for) (?:[A-Z]\w+ ){0,4}[A-Z]\w+):$|[’”)],$"
)
_FINISHED = re.compile(r"[.\d)\]]$|://\S+$|\b10\.\d{4}\S+$")


@dataclass
class _Line:
    number: int
    #: Without its indent and its marker, unless that turns out to be none.
    text: str
    marker: re.Match[str]
    indent: int
    after_gap: bool
    after_heading: bool


@dataclass
class Entry:
    """One entry as it was typed, on one line and without its number or bullet."""

    line: int
    text: str
    #: Whether it is the first under a heading such as "References".
    opens_list: bool
    #: The number and text of each line after its first.
    later_lines: tuple[tuple[int, str], ...] = ()


def entries(text: str) -> list[Entry]:
    lines = _lines(FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text))
    joiner = LineJoiner([line.text for line in lines])
    starts = _marked_starts(lines) or _unmarked_starts(lines, joiner)
    return [
        Entry(
            lines[start].number,
            _joined(lines[start:end], joiner),
            lines[start].after_heading,
            tuple((line.number, line.text) for line in lines[start + 1 : end]),
        )
        for start, end in pairwise([*starts, len(lines)])
    ]


def entry_text(text: str) -> EntryText:
    """Return the entry without Markdown. The addresses of its links follow it."""
    if len(text) > MAX_ENTRY:
        return EntryText(text, {}, [])
    addresses = [url for _, url in _LINK.findall(text)]
    if "****" in text:  # Bold within bold sets nothing apart.
        text = text.replace("**", "")
    text = _OWN_NAME.sub(_unstressed, text, count=_MAX_STRESSED)
    text = _LINK.sub(
        lambda link: link[1] if " " in link[1] or _ADDRESS.match(link[1]) else "", text
    )
    plain = re.split(r"(?<![^\s(])\*", text)[0]
    text = _AUTHOR_MARK.sub("", plain) + text[len(plain) :]
    text = _ET_AL_EMPHASIS.sub(r"\1", _SIGNAL.sub("", _LEAD_IN.sub("", text)))
    for _ in range(2):  # Bold may hold italics.
        text = _EMPHASIS.sub(lambda m: EMPHASIS_START + (m[2] or m[4]) + EMPHASIS_END, text)
    text = _ENTITY.sub(lambda found: unescape(found[0]), _ESCAPE.sub(r"\1", text.replace("**", "")))
    return EntryText.of_marked(" ".join([text, *addresses]))


def _unstressed(found: re.Match[str]) -> str:
    """Take the bold off a name among names. A title in bold has no initial and no name after it."""
    name, before = found["name"], found.string[: found.start()].replace("**", "")
    is_among = found["more"] and is_byline(f"{name}{found['more']}".removesuffix(" and "))
    is_name = is_among or (re.search(r"\b[A-Z]{1,2}\.", name) and is_byline(name))
    return name if is_name and is_byline(f"{_AUTHOR_MARK.sub('', before)}{name}") else found[0]


def is_labelled(text: str) -> bool:
    """Tell whether an entry has a link like [pdf](...) or a label like "Code:", as in Markdown."""
    links = _LINK.findall(text[:MAX_ENTRY])
    return bool(_LABEL.match(text)) or any(not _ADDRESS.match(label) for label, _ in links)


def starts_with_authors(line: str) -> bool:
    """Tell whether a line opens with what can only be authors, after any number or bullet."""
    return any(
        each.text[each.marker.end() :] and _has_authors(each) for each in _lines(line[:MAX_ENTRY])
    )


def _lines(text: str) -> list[_Line]:
    lines: list[_Line] = []
    after_gap, after_heading = True, False
    for number, raw in enumerate(text.split("\n"), 1):
        line = " ".join(_INVISIBLE.sub("", raw).split())
        line = _RAISED.sub(
            lambda found: f"{found[1]}[{normalize('NFKC', found[2] or found[3])}] ", line
        )
        line = _EMPHASISED_NUMBER.sub(r"\1\3", _SMALL_PRINT.sub(r"\2", line).strip())
        is_heading = bool(_HEADING.fullmatch(line))
        if not line or is_heading or _DECORATION.fullmatch(line):
            after_gap, after_heading = True, after_heading or is_heading
        elif lines and not after_gap and _is_end_of_doi(line, lines[-1].text):
            lines[-1].text += line
        elif not (lines and _is_page_number(line, lines[-1].text)):
            marker = _MARKER.match(line)
            assert marker
            indent = len(raw) - len(raw.lstrip())
            lines.append(_Line(number, line, marker, indent, after_gap, after_heading))
            after_gap = after_heading = False
    return lines


def _is_end_of_doi(line: str, above: str) -> bool:
    """Tell whether a line is the rest of a DOI, and no page's number, next entry's or year."""
    if not (_DOI_END.fullmatch(line) and _OPEN_DOI.search(above[-200:])) or _ADDRESS.match(line):
        return False
    if re.fullmatch(r"[1-9]\d{0,2}", line):
        return bool(re.search(rf"\.{YEAR}\.$", above))
    return not re.fullmatch(rf"\d{{1,4}}[.)]|{YEAR}|arXiv.*", line) or line[0] == "0"


def _is_page_number(line: str, above: str) -> bool:
    return (
        len(line) < 4
        and line.isdigit()
        and not re.search(r"(?:[:(/–]|\d[,-]|[A-Z]-|\bpp?\.)$", above[-5:])
    )


def _joined(lines: list[_Line], joiner: LineJoiner) -> str:
    # A range of pages or a pair of names that is broken after its dash has no space there.
    texts = [re.sub(r"(?<=\w[–—])$", "\xad", line.text) for line in lines]
    return joiner.join(texts).rstrip("\xad")


def _marked_starts(lines: list[_Line]) -> list[int]:
    """Return where the entries of a numbered or bulleted list start, and take off their markers."""
    kinds = ("bullet", "label", "number")
    opening = (
        kind for line in lines[:_SAMPLE] if _has_authors(line) for kind in [*kinds, None]
        if kind is None or line.marker[kind]
    )  # fmt: skip
    if not (kind := next(opening, None)):
        return []
    starts, last = [], 0
    for at, line in enumerate(lines):
        is_marked = bool(line.marker[kind])
        if is_marked and kind == "number":
            # Wrapping also puts a volume, a page or a year at the start of a line.
            number = int(line.marker[kind])
            rest = line.text[line.marker.end() :]
            is_next = number == last + 1 and not (
                _ADDRESS.match(rest) or rest.startswith((",", "(", ":"))
            )
            is_next = is_next and not (at and lines[at - 1].text.endswith(("–", "-")))
            is_marked = is_next or (number < 1000 and bool(rest) and _has_authors(line))
            last = number if is_marked else last
        if is_marked:
            line.text = line.text[line.marker.end() :]
        if is_marked or not at or (line.after_gap and not _runs_on(lines[at - 1], line)):
            starts.append(at)
    return starts


def _has_authors(line: _Line) -> bool:
    """Tell whether authors follow the line's marker. A number on a line of its own counts too."""
    rest = line.text[line.marker.end() :] if line.marker[0].strip("* ") else line.text
    entry = entry_text(rest)
    byline = find_byline(entry, [])
    return not rest or bool(byline and (byline.is_sure or _is_book_note(entry.text, byline.end)))


def _is_book_note(text: str, end: int) -> bool:
    """Tell whether a comma, a title and a bracketed imprint follow the name that ends at `end`."""
    return text.startswith(", ", end) and bool(BRACKETED_IMPRINT.search(text, end))


def _runs_on(above: _Line, line: _Line) -> bool:
    """Tell whether a line plainly goes on with the entry above, even across a blank line."""
    if line.after_heading:
        return False
    if not above.text or _ADDRESS.match(line.text):
        return True
    if _UNFINISHED.search(above.text[-10:]):
        # Some styles leave the comma or colon that would have led to the pages.
        return not (_DANGLING.search(above.text[-200:]) and _has_authors(line))
    if re.match(YEAR, line.text) and is_byline(above.text):
        return True
    if LOWER_CASE_OPENING.match(line.text):
        return not _FINISHED.search(above.text[-200:])
    return (line.text[0].islower() or not words(line.text)) and not _has_authors(line)


def _parsed(lines: list[_Line], joiner: LineJoiner) -> ParsedEntry | None:
    parsed = parse_entry(entry_text(_joined(lines, joiner)), [])
    return None if isinstance(parsed, str) else parsed


def _unmarked_starts(lines: list[_Line], joiner: LineJoiner) -> list[int]:
    sample = [line for line in lines[:_SAMPLE] if not _ADDRESS.match(line.text)]
    if sum(_parsed([line], joiner) is not None for line in sample) > _ONE_A_LINE * len(sample):
        return [
            at
            for at, line in enumerate(lines)
            if not at
            or (_parsed([line], joiner) and not LOWER_CASE_OPENING.match(line.text))
            or not _ends_long_entry(lines[at - 1], line)
        ]
    lengths = sorted(len(line.text) for line in lines)
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    starts: list[int] = []
    end = len(lines)
    # From the bottom up, so that a line starts an entry only if all of one follows it.
    for at in reversed(range(len(lines))):
        if not at or _starts_entry(
            lines[at - 1], lines[at : min(end, at + _SAMPLE)], width, joiner
        ):
            starts.append(end := at)
    return _without_false_starts(starts[::-1], lines, joiner)


def _ends_long_entry(above: _Line, line: _Line) -> bool:
    """Tell whether a line that is no reference ends one, in a list where few need two lines."""
    is_open = not (line.after_gap or line.after_heading or above.text.endswith("."))
    if not is_open and _is_another_work(above, line):
        return False
    return _runs_on(above, line) or (is_open and not _ADDRESS.match(above.text.split()[-1]))


def _is_another_work(above: _Line, line: _Line) -> bool:
    """Tell whether two lines each have a year and sentences, though the second cannot be read."""
    is_whole = len(re.findall(r"\w\w\. [A-Z]", line.text)) > 1 and not _ADDRESS.match(line.text)
    is_ended = not _UNFINISHED.search(above.text[-10:])
    return is_whole and is_ended and all(re.search(YEAR, each.text) for each in (above, line))


def _starts_entry(above: _Line, lines: list[_Line], width: int, joiner: LineJoiner) -> bool:
    line = lines[0]
    if line.after_heading:
        return True
    if _runs_on(above, line) or (line.indent > above.indent and not line.after_gap):
        return False
    is_short = len(above.text) + len(line.text.partition(" ")[0]) < _FULL_LINE * width
    is_finished = bool(_FINISHED.search(above.text[-200:]))
    if (line.after_gap and (is_finished or is_short)) or line.indent < above.indent:
        return True
    if re.search(r"\d\.$", above.text[-2:]) and _DATED_START.match(line.text):
        return True
    if not (is_finished or is_short) and is_sure_byline(above.text):
        return False
    parsed = _parsed(lines, joiner)
    if is_short:
        return bool(parsed) or (is_finished and len(words(line.text)) > 1)
    return bool(parsed and parsed.is_sure)


def _without_false_starts(starts: list[int], lines: list[_Line], joiner: LineJoiner) -> list[int]:
    """Join the first lines of a long list of authors, which are no entry, to the rest of it."""
    kept = starts[:1]
    for start, end in pairwise([*starts[1:], len(lines)]):
        above = lines[kept[-1] : start]
        is_joined = (
            not lines[start].after_heading
            and len(above) < _SAMPLE
            and _parsed(above, joiner) is None
            and _has_authors(above[0])
            and not (lines[start].after_gap and _FINISHED.search(above[-1].text[-200:]))
            and (whole := _parsed(lines[kept[-1] : end], joiner)) is not None
            and _is_continued(above, whole, _parsed(lines[start:end], joiner), joiner)
        )
        if not is_joined:
            kept.append(start)
    return kept


def _is_continued(
    above: list[_Line], whole: ParsedEntry, below: ParsedEntry | None, joiner: LineJoiner
) -> bool:
    """Tell whether unreadable lines are the start of the entry below them.

    An unreadable entry must not swallow a good one, unless it is nothing but names.
    """
    if not (below and below.is_sure):
        return True
    text = _joined(above, joiner)
    byline = find_byline(entry_text(text), [])
    has_more_authors = len(whole.record.authors) > len(below.record.authors)
    return bool(byline) and (has_more_authors or not words(text[byline.end :] if byline else ""))
