"""A paper's abstract, told from the body and from the publisher's notices around it."""

import re
from itertools import pairwise

from catalog.readers.pdf.front import ABSTRACT, AFTER_ABSTRACT, INSTITUTION, is_notice, names_on
from catalog.readers.pdf.layout import LEADING, body_size, is_next, same_size, same_style
from catalog.readers.pdf.process import Line
from catalog.text.hyphenation import LineJoiner

#: With no label, a shorter paragraph is more likely a note or a dedication.
_MIN_UNLABELLED = 200
#: Under the date, where REVTeX sets the abstract, only less than a sentence is in doubt.
_MIN_UNDER_DATE = 80
#: A line with more words in lower case than this is prose, and not a heading or keywords.
_PROSE_WORDS = 5

_PART = re.compile(
    r"(?:backgrounds?|objectives?|purposes?|aims?|context|introduction|importance|motivation"
    r"|rationale)\b",
    re.I,
)
_DATE_LINE = re.compile(r"\((?:Dated:|Received) |.*\bpublished \d.*\d{4}\)$")
_TRAILING_NOTICE = re.compile(r" (?:Copyright )?(?:[©Ⓒⓒ]|\([Cc]\)) ?(?:\d{4}|The Author)")


def abstract(
    lines: list[Line], title: range, following: list[Line], joiner: LineJoiner
) -> str | None:
    """Return the text under "Abstract", or else the paragraph between the authors and the body."""
    texts = _labelled(lines, title, following) or _unlabelled(lines, title, following)
    return _TRAILING_NOTICE.split(joiner.join(texts))[0] or None


def _labelled(lines: list[Line], title: range, following: list[Line]) -> list[str]:
    is_in_body = False
    for at, line in enumerate(lines):
        is_in_body = is_in_body or bool(re.fullmatch(r"(?i)[\dI. ]*introduction", line.text))
        label = ABSTRACT.match(line.text)
        if not label or at in title or (is_in_body and "summary" in label[0].lower()):
            continue
        rest = line.text[label.end() :]
        start = at if rest else at + 1
        # The column beside it, with the history and the keywords, may be drawn first.
        if not rest and start < len(lines) and _is_aside(lines[start]):
            start = next((n for n in range(start, len(lines)) if _is_prose(lines[n])), len(lines))
        found = _paragraph(lines[start:])
        if not found or (not rest and _is_aside(found[0])):
            return []
        texts = [each.text for each in (*found, *_rest_on_next_page(found[-1], following))]
        return [rest, *texts[1:]] if rest else texts
    return []


def _unlabelled(lines: list[Line], title: range, following: list[Line]) -> list[str]:
    at = title.stop if title else len(lines)
    while at < len(lines):
        line = lines[at]
        if is_notice(line.text):
            at += _notice_length(lines[at:])
            continue
        if AFTER_ABSTRACT.match(line.text) and not INSTITUTION.search(line.text):
            break
        is_address = INSTITUTION.search(line.text) and line.text.count(",") > 1
        if _is_prose(line) and not is_address and not line.marked.startswith(("\x03", "*", "∗")):
            start = _paragraph_start(lines, at, title.stop)
            found = _paragraph(lines[start:])
            rest = lines[start + len(found) :]
            if continuation := _rest_on_next_page(found[-1], following):
                rest = following[following.index(continuation[-1]) + 1 :]
            texts = [each.text for each in found + continuation]
            is_whole = texts[0][0] == texts[0][0].upper() and re.search(r"[.?!]\W?\d*$", texts[-1])
            is_under_date = _DATE_LINE.match(lines[start - 1].text)
            if sum(map(len, texts)) > (_MIN_UNDER_DATE if is_under_date else _MIN_UNLABELLED):
                return texts if is_whole and _stands_apart(found, rest, following) else []
            at = max(at, start + len(found) - 1)
        at += 1
    return []


def _paragraph_start(lines: list[Line], at: int, first: int) -> int:
    """Go up to the first line of a paragraph.

    In a narrow column, a paragraph's first lines may have too few words to look like prose.
    """
    while at > first and same_style(lines[at - 1], lines[at]) and is_next(lines[at - 1], lines[at]):
        above = lines[at - 1]
        is_short = len(above.text) < 0.6 * len(lines[at].text)
        if is_short or names_on(above) or INSTITUTION.search(above.text) or is_notice(above.text):
            break
        at -= 1
    return at


def _stands_apart(found: list[Line], rest: list[Line], following: list[Line]) -> bool:
    """Tell whether a paragraph has its own style or a heading after it, unlike the body's first."""
    if any(AFTER_ABSTRACT.match(line.text) for line in rest[:3]):
        return True
    body = [line for line in (following or rest) if _is_prose(line)]
    if len(body) < 3:
        return False
    size = body_size(body)
    fonts = [line.font for line in body if line.size == size]
    middle = found[len(found) // 2]
    return middle.size != size or middle.font != max(fonts, key=fonts.count)


def _is_aside(line: Line) -> bool:
    return is_notice(line.text) or bool(re.match(r"(?i)key ?words|article history", line.text))


def _is_prose(line: Line) -> bool:
    is_wordy = len(re.findall(r" [a-z]+", line.text)) > _PROSE_WORDS
    return is_wordy and not names_on(line) and not is_notice(line.text)


def _notice_length(lines: list[Line]) -> int:
    """Count the lines of the notice that starts at the first line."""
    ends = (at for at, pair in enumerate(pairwise(lines), 1) if not _is_one_block(*pair))
    return next(ends, len(lines))


def _is_one_block(above: Line, line: Line) -> bool:
    return same_size(above.size, line.size) and is_next(above, line)


def _rest_on_next_page(last: Line, following: list[Line]) -> list[Line]:
    """Return the rest of an abstract that the foot of the page cut in mid-sentence."""
    if last.depth < 0.75 or not re.search(r"[a-z,-]$", last.text) or "://" in last.text:
        return []
    for at, line in enumerate(following[:4]):
        if line.font == last.font and _is_prose(line) and not re.match(r"\d+\t", line.marked):
            return _paragraph(following[at:]) if same_size(line.size, last.size) else []
    return []


def _paragraph(lines: list[Line]) -> list[Line]:
    """Return the first lines, up to a heading, a notice or a change of style."""
    has_parts = bool(lines and _PART.match(ABSTRACT.sub("", lines[0].text)))
    for at, (above, line) in enumerate(pairwise(lines), 1):
        is_ended = above.text.endswith((".", "?", "!", "。")) or "://" in above.text
        is_far = not is_next(above, line, 2 * LEADING)
        # A formula's limits are lines of their own, short and small.
        is_resized = (
            not same_size(line.size, lines[has_parts].size)
            and len(line.text) > 3
            and (at > 1 or is_ended)
        )
        is_heading = AFTER_ABSTRACT.match(line.text) and (is_ended or len(line.text) < 30)
        if is_heading or (is_notice(line.text) and (is_ended or is_far)):
            return lines[:at]
        if has_parts and len(line.text.split()) < 4 and _goes_on_in_style(lines, at):
            continue
        is_restyled = not has_parts and not is_next(above, line) and not same_style(above, line)
        if (is_ended and (is_far or is_restyled)) or (is_resized and (is_ended or is_far)):
            return lines[:at]
    return lines


def _goes_on_in_style(lines: list[Line], at: int) -> bool:
    """Tell whether a line heads one part of a structured abstract, as "Methods" does."""
    is_part = re.match(r"(?i)method|result|conclusion|finding|design|interpret", lines[at].text)
    return bool(is_part) and at + 1 < len(lines) and same_style(lines[at - 1], lines[at + 1])
