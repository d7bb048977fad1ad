"""Where and when a paper was published, from what its publisher printed around its text.

A page holds many years: in its history, its footnotes and a library's stamp. So only a few kinds
of statement count, the surest first, and statements of one kind that disagree give no year.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from catalog.readers.pdf.citation import (
    DATE,
    Imprint,
    is_sentence,
    only_year,
    read_citation,
    venue_in,
    venue_name,
)
from catalog.readers.pdf.front import is_notice
from catalog.readers.pdf.layout import FOOT, HEAD, SAME_SIZE, blocks, body_size, is_next, same_size
from catalog.readers.pdf.process import Line
from catalog.text.tables import table
from catalog.text.tokens import letters
from catalog.text.venues import read_venue

#: The most lines in a publisher's notice. A longer block is a paragraph.
_NOTICE_LINES = 6
#: The most characters of a line that are read. It bounds the work on a damaged page.
_MAX_LINE = 400
#: How far down the page a first page's notices may begin, when they are in small print.
_SMALL_PRINT = 0.7
#: Lines further apart than this, in font sizes, are not neighbours in the body.
_APART = 1.7
#: A line with fewer characters may be a page number or a short running head.
_MIN_BODY_LINE = 30
#: The most wide gaps in a running head. A line with more, and no other space, was stretched.
_MAX_GAPS = 3

_ELSEWHERE = re.compile(rf"\b(?:{'|'.join(table('imprints')['elsewhere'])})\b", re.I)
_PLACEHOLDER = re.compile("|".join(table("imprints")["placeholders"]), re.I)
_NOTE = re.compile(r"[\x03∗*†‡§¶⋆]|\[\d+\]|\d\d?\.? ?[A-Z][a-z.]|(?i:references$)")
_CITE_AS = re.compile(
    r"(?:(?:please |how to |to )?cite (?:this(?: article| paper)?(?: as)?|as)\b:?|how to cite:"
    r"|(?:recommended |suggested )?citation:|ACM reference format:?|source:(?=.*, Vol\.)"
    r"|published in final edited form as:)",
    re.I,
)
_ACCEPTED_AT = re.compile(
    r"(?:Published (?:as a conference paper at|in)|To appear in|Accepted (?:at|to)) "
)
_PUBLISHED = re.compile(
    rf"(?:^|[;/,.\t] ?)(?:first )?(?:published(?: online| on)?|(?:date of publication)"
    rf"|publication date):? {DATE}",
    re.I,
)
_COPYRIGHT = re.compile(
    r"(?:[©Ⓒⓒ]|\bCopyright\b|(?:^|[.0] )c(?= ?\d{4} [A-Z]))[ :©c()]{0,6}"
    r"(?:(?:The )?Author(?:\(s\)|s)?[ ,.]{0,2}|[A-Z][^\d;]{0,100} )?"
    r"((?:1[89]|20)\d\d)\b(?![–-]\d)"
)
_DATE_OR_DOI = re.compile(r"(?:first )?published|epub\b|doi\b|https?:|10\.\d{4}", re.I)
_WORKING_PAPER = re.compile(r"(?:\S+ ){0,5}(?:Working|Discussion) Paper (?:No\. ?)?[\d/-]+", re.I)
#: The title of a piece about another paper, whose citation it may print under itself.
_RESPONSE = re.compile(
    r"\b(?:errat(?:um|a)|corrigend(?:um|a)|addendum|retraction|(?:correction|reply|response) to"
    r"|comment(?:ary)? on)\b|^(?:\w+ )?correction:|^re:",
    re.I,
)
#: Words that can start a journal's name.
_OPEN_NAME = re.compile(r"[A-Z][^\s\d]*(?: (?:[A-Z][^\s\d]*|of|the|and|on|for|&)){0,8}")
#: A line's end beside a word that only the middle of a name can have.
_NAME_JOINT = re.compile(r"\b(?:of|the|and|on|for)\n|&\n|\n(?:of|and|on|for|&) \D", re.I)
_REVIEWED = re.compile(rf"\b(?:received|revised|accepted):? (?:on )?{DATE}", re.I)


def imprint(
    lines: list[Line], title: range, following: list[Line], doi: str | None, *, is_cover: bool
) -> Imprint:
    """Find venue and year on a paper's first page, or else in the next page's head and foot.

    The copyright notice of a cover sheet may be the repository's own, and does not count.
    """
    if not lines:
        return Imprint()
    margins = list(_margins(lines, title))
    running = [
        [line]
        for line in following
        if not HEAD < line.depth < 1 - HEAD and _is_outside_text([line], following)
    ]
    if any(_PLACEHOLDER.search(line.text) for block in margins for line in block):
        return Imprint()
    dated = [_text(line) for block in _notices(lines, title) for line in block]
    dated = [text for text in dated if not _ELSEWHERE.search(text)]
    rights = [] if is_cover else dated
    online = [int(year) for text in dated for year in _PUBLISHED.findall(text)]
    # No issue comes out before its papers are online, so such a line cites some other work.
    cited = _citation_lines(lines, title, doi, margins)
    statements = [
        list(_requested_citations(lines, title)),
        [each for block in margins for each in _citations(block)],
        [each for block in running for each in _citations(block) if each.venue],
        [each for each in cited if (each.year or 0) >= min(online, default=0)],
        [Imprint(None, year) for year in (*online, *_working_paper_years(lines))],
        [Imprint(None, int(year)) for text in rights for year in _COPYRIGHT.findall(text)],
    ]
    # Nothing is published before it is accepted. Such a year is left over from a template.
    earliest = max((int(year) for text in dated for year in _REVIEWED.findall(text)), default=0)
    statements = [
        [each for each in kind if (each.year or earliest) >= earliest] for kind in statements
    ]
    named = next((each for kind in statements for each in kind if each.venue), Imprint())
    year = _agreed_year(statements)
    return named if named.year == year else Imprint(named.venue, year)


def _agreed_year(statements: list[list[Imprint]]) -> int | None:
    """Return the year of the surest kind of statement.

    If it gives several, the next kinds choose.
    """
    possible: set[int] = set()
    for kind in statements:
        years = {each.year for each in kind if each.year}
        possible = (possible & years or possible) if possible else years
        if len(possible) == 1:
            return possible.pop()
    return None


def _text(line: Line) -> str:
    """Return the line's words, with a tab for each wide gap."""
    parts = line.marked[:_MAX_LINE].split("\t")
    gap = " " if len(parts) > _MAX_GAPS + 1 and " " not in line.marked else "\t"
    return gap.join(Line(part, line.size, line.font, line.y, line.depth).text for part in parts)


def _notices(lines: list[Line], title: range) -> Iterator[list[Line]]:
    """Yield the blocks that may be the publisher's: short ones, and those in small print."""
    body = body_size(lines)
    for run in blocks(lines):
        is_small = lines[run[0]].size < body - SAME_SIZE
        if run[0] not in title and (is_small or len(run) <= _NOTICE_LINES):
            yield [lines[at] for at in run]
        elif run[0] not in title:
            yield [lines[at] for at in run if "©" in lines[at].text]


def _margins(lines: list[Line], title: range) -> Iterator[list[Line]]:
    """Yield the notices above the title and at the foot, less footnotes and references."""
    top = lines[title[0]].depth if title else HEAD
    body = body_size(lines)
    for block in filter(None, _notices(lines, title)):
        is_foot = block[0].depth > (
            _SMALL_PRINT if block[0].size < body - SAME_SIZE else FOOT - HEAD
        )
        if same_size(block[0].size, body) and not _is_outside_text(block, lines):
            continue
        if block[0].depth < top:
            yield block
        elif is_foot:
            notes = (at for at, line in enumerate(block) if _is_note(line))
            yield block[: next(notes, None)]


def _is_outside_text(block: list[Line], lines: list[Line]) -> bool:
    """Tell whether a block is above or below all other text of its size, and not close to it."""
    top, bottom = (block[0].y + _APART * block[0].size, block[-1].y - _APART * block[0].size)
    others = [
        line.y
        for line in lines
        if same_size(line.size, block[0].size)
        and len(line.text) > _MIN_BODY_LINE
        and line not in block
    ]
    is_few = len(others) < _NOTICE_LINES
    return is_few or all(y > top for y in others) or all(y < bottom for y in others)


def _is_note(line: Line) -> bool:
    return bool(_NOTE.match(line.marked)) and "\t" not in line.marked[:4]


def _citations(block: list[Line]) -> Iterator[Imprint]:
    texts = _with_whole_names([_text(line) for line in block])
    for at, text in enumerate(texts):
        if _ELSEWHERE.search(text) or _PLACEHOLDER.search(text):
            return
        # A line that goes on with a sentence cites some other work.
        if at and is_sentence(texts[at - 1]) and re.search(r"(?: [a-z]+|,)$", texts[at - 1]):
            continue
        if lead := _ACCEPTED_AT.match(text):
            venue = read_venue(text[lead.end() :])
            if venue and not venue.decision:
                yield Imprint(venue.name, venue.year)
        elif text.startswith(("Proceedings of", "Findings of")) and not only_year(text):
            yield from filter(None, [read_citation(" ".join(texts[at : at + 3]))])
            return
        elif found := read_citation(text):
            # A journal's name may have the line above to itself.
            is_name_above = at and not found.venue and not re.search(r"\d", texts[at - 1])
            yield found._replace(venue=venue_name(texts[at - 1])) if is_name_above else found
            if text.startswith(("Proceedings of", "Findings of")):
                return


def _with_whole_names(texts: list[str]) -> list[str]:
    """Join the lines of a journal's name, such as "JOURNAL OF THE" and "POND SOCIETY"."""
    joined = texts[:1]
    for text in texts[1:]:
        above = joined[-1]
        is_name = _OPEN_NAME.fullmatch(above) and venue_name(f"{above} X")
        if is_name and _NAME_JOINT.search(f"{above}\n{text}"):
            joined[-1] += f" {text}"
        else:
            joined.append(text)
    return joined


def _citation_lines(
    lines: list[Line], title: range, doi: str | None, margins: list[list[Line]]
) -> Iterator[Imprint]:
    """Yield the citations that bear the paper's own DOI, or stand alone between the margins."""
    is_response = _RESPONSE.search(" ".join(lines[at].text for at in title))
    for run in blocks(lines):
        texts = [_text(lines[at]) for at in run]
        if any(re.fullmatch(r"(?i)\W*(?:references?|bibliography)\W*", text) for text in texts):
            return
        # An abstract's last line may go on with the citation, in brackets.
        own = [re.split(r"(?:^|\. )\((?=[A-Z])", text)[-1] for text in texts if doi and doi in text]
        is_alone = all(_DATE_OR_DOI.match(text) or is_notice(text) for text in texts[1:])
        is_read = run[0] in title or any(lines[run[0]] in block for block in margins)
        is_other = is_response or _is_note(lines[run[0]]) or _is_introduced(lines, run[0])
        for text in own or (texts[:1] if is_alone and not (is_read or is_other) else []):
            found = None if _ELSEWHERE.search(text) else read_citation(text)
            if found and found.volume and _opens_with_journal(text, found):
                yield found


def _is_introduced(lines: list[Line], at: int) -> bool:
    """Tell whether the line above leads up to this one, as "This is a comment on" does."""
    above = lines[at - 1].text if at else ""
    is_open = re.search(r" [a-z]+,?$", above) and is_next(lines[at - 1], lines[at], 2 * _APART)
    return above.endswith(":") or bool(is_open)


def _opens_with_journal(text: str, found: Imprint) -> bool:
    """Tell whether a citation has no authors, title or label before the journal's name."""
    venue = found.venue or ""
    is_name = venue and not re.search(r"[,:]|[a-z]{6}\. [A-Z]\w+ [A-Z]", venue)
    return bool(is_name) and text.lower().startswith(venue.lower())


def _working_paper_years(lines: list[Line]) -> Iterator[int]:
    """Yield the year of the date that stands under a working paper's number."""
    for above, line in pairwise(lines):
        if _WORKING_PAPER.fullmatch(above.text) and (date := re.fullmatch(DATE, line.text)):
            yield int(date[1])


def cited_subtitle(lines: list[Line], title: range) -> str | None:
    """Return the words under a title, if the citation that the page asks for has them after it."""
    return next(filter(None, (request.subtitle for request in _requests(lines, title))), None)


class _Request(NamedTuple):
    """The words after "Cite this article", parted at the title. Without one, all are `after`."""

    before: str | None
    subtitle: str | None
    after: str


def _requests(lines: list[Line], title: range) -> Iterator[_Request]:
    own = re.findall(r"[^\W_]", " ".join(lines[at].text for at in title))
    own_title = re.compile(r"\W{0,3}".join(own[:_MAX_LINE]) + r"\W{0,3}", re.I)
    under = letters(" ".join(line.text for line in lines[title.stop : title.stop + 3]))
    for at, line in enumerate(lines):
        if not (label := _CITE_AS.match(line.text)):
            continue
        text = line.text[label.end() :]
        for above, below in zip(lines[at:], lines[at + 1 : at + 2 * _NOTICE_LINES], strict=False):
            is_ended = re.search(r"doi\.org|\bdoi\b|\bDOI\b|Stable URL", text)
            if is_ended or not 0 < above.y - below.y < 2 * below.size:
                break
            text += f" {below.text[:_MAX_LINE]}"
        if _PLACEHOLDER.search(text):
            continue
        if not (own and (found := own_title.search(text))):
            yield _Request(None, None, text)
            continue
        before, after = text[: found.start()], text[found.end() :]
        subtitle, _, rest = after.partition(". ")
        is_subtitle = (
            ":" in found[0][-3:] and letters(subtitle) and under.startswith(letters(subtitle))
        )
        yield _Request(before, subtitle, rest) if is_subtitle else _Request(before, None, after)


def _requested_citations(lines: list[Line], title: range) -> Iterator[Imprint]:
    """Yield what follows "Cite this article", less the authors and the title."""
    for before, _, after in _requests(lines, title):
        # Styles that give the year after the authors do not repeat it.
        cited = read_citation(after)
        if not cited and (year := only_year(before or "")):
            cited = Imprint(venue_in(after) if re.search(r"\d", after) else None, year)
        if cited and before is None and re.search(r"\b[A-Z]\.?,", cited.venue or ""):
            cited = cited._replace(venue=None)
        yield cited or Imprint()
