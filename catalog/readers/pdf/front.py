"""A paper's title, authors and DOI, from the layout of its first page."""

import re
from itertools import pairwise

from msgspec.structs import replace

from catalog.model import Name
from catalog.readers.pdf.citation import DATE, read_citation
from catalog.readers.pdf.layout import (
    FOOT,
    HEAD,
    SAME_SIZE,
    body_size,
    is_next,
    same_size,
    same_style,
)
from catalog.readers.pdf.process import Line
from catalog.text.characters import repair_characters
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.names.parsing import parse_display_name
from catalog.text.tables import table
from catalog.text.tokens import letters
from catalog.text.venues import read_venue

#: In font sizes, the greatest distance between two lines of one title.
_TITLE_LEADING = 2.2
#: In the title's size, the greatest distance to a smaller line that goes on with it unannounced.
#: LaTeX leaves up to 1.3, and a journal leaves more under its name.
_SUBTITLE_LEADING = 1.35
_MAX_TITLE = 300
#: No more lines than this, a running head and a series' name, come before a repeated title.
_TOP_LINES = 4
#: A line with more words in lower case than this is prose, and not affiliations.
_PROSE_WORDS = 7

_GENRE = re.compile(
    r"(?:(?:original|research|review|regular|short|brief|full.length|special|case|clinical"
    r"|invited|technical) )*(?:article|paper|research|review|letter|report|communication|study"
    r"|editorial)s?$",
    re.I,
)
#: A paper's number or an issue's, which a proceedings or a journal may set larger than the title.
_CODE = re.compile(r"^[A-Z]+[\d-]{5}\S*$|(?i:\bvol(?:ume|\.) ?\d+,? (?:no|issue|number)\b)")
_NOTICE = re.compile("|".join(table("imprints")["notices"]), re.I)
_JOINING = frozenset(table("imprints")["joining"].split())
_NOT_A_TITLE = re.compile(
    rf"{_GENRE.pattern}|open access$|(?:accepted |author )+manuscript$|article in press$"
    r"|abstract$|references$|bibliography$|contents$"
    r"|(?:international )?journal of |proceedings of |ieee transactions|arxiv:|https?:|www\."
    r"|contents lists|science ?direct|published as|under review|preprint\b|\d*\W*introduction$",
    re.I,
)
ABSTRACT = re.compile(
    r"(?i:a ?r ?t ?i ?c ?l ?e i ?n ?f ?o |1\.? (?=summary$|abstract$))?"
    r"(?:A ?[Bb] ?[Ss] ?[Tt] ?[Rr] ?[Aa] ?[Cc] ?[Tt]|a b s t r a c t|Summary|SUMMARY|摘 ?要)"
    r"(?:$| ?[.:：—–-]+ ?| (?=[A-Z]\w* [a-z]))"
)
AFTER_ABSTRACT = re.compile(
    r"(?:(?:1|I)\.? ?)?(?:I ?ntroduction|I ?NTRODUCTION)\b|(?:1|I)\.? [A-Z][^.]{2,50}$"
    r"|(?i:key ?words?|index terms|ccs concepts|acm reference|categories and subject|jel |msc\b"
    r"|pacs\b|关键词)|©|DOI\b"
)
INSTITUTION = re.compile(
    r"@|\b(?:box \d|univ|institu|department|dept\b|school|college|facult|laborator"
    r"|labs?\b|cent(?:er|re)\b"
    r"|research|academy|hospital|inc\b|ltd\b|corporation|google|deepmind|microsoft|facebook"
    r"|ai\b|usa\b|china\b|united |anonymous|job market|correspond|equal contrib|received|accepted)",
    re.I,
)
_SERIES = re.compile(r"\b(?:working|discussion) papers?\b|\bseries$", re.I)
_HONOURS = re.compile(
    r"\b(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow),? IEEE"
    r"|\b(?:Prof|Professor|Dr)\b(?!\.[A-Z]\.)\.?"
)
_EXTRAS = {name: frozenset(words.split()) for name, words in table("name_extras").items()}
_DEGREES = _EXTRAS["degrees"] | _EXTRAS["likely_degrees"]
_ANY_DEGREE = _DEGREES | _EXTRAS["possible_degrees"]
_LETTERS = r"(?:Phd|Msc|Esq|(?:[A-Z][a-z]{0,4}\.?){2,7}+(?:-[A-Z]{1,3})?)"
#: What may be degrees: after a comma or a whole name, or opening a line, and with no name after.
_CREDENTIALS = re.compile(
    rf"(?P<lead>^|[,\x04] ?|(?<=[\w.] )[A-Z][a-z][\w'’-]{{0,30}} )"
    rf"(?P<letters>{_LETTERS}(?: {_LETTERS}){{0,5}})(?= ?(?:[,;\t\x03*∗†‡(&]|$)| and\b| AND\b)"
)
_GROUP_WORD = rf"(?i:{'|'.join(sorted(_EXTRAS['groups']))}|trialist)s?\b"
#: The group that a byline ends in, as in "for the WALK Study Group".
_GROUP = re.compile(
    rf"\b(?i:on behalf of(?: the)?|for the|and the) ((?:[^;*]{{1,150}}? )?{_GROUP_WORD}"
    rf"(?: {_GROUP_WORD})*)"
)
#: Its first words, which may be all that a line has room for.
_GROUP_START = re.compile(r"(?:\bon behalf\b|(?<=[,;\x04]) ?(?:(?:for|and) the\b|(?:for|on)$)).*")
_EMAIL_COLUMN = re.compile(r"\t[^\t@]{1,40}@[^\t]*$")
_NAME_BREAK = re.compile(r"\x03[^\x04]*\x04|[\t,;·•|&∗*†‡§¶⋆\d]|\band\b|\bAND\b|\([^()]*\)")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s]*[^\s.,;)\]]")
_DOI_LABEL = re.compile(
    r"(?:doi\b|digital object identifier|(?:https?://)?(?:dx\.)?doi\.org)", re.I
)
_OTHERS_DOI = re.compile(
    r"zenodo|figshare|dryad|nnnn|xxxx|1122445|\b(?:data(?:set)?|code|supplement\w*|see|extend\w*)\b",
    re.I,
)


def is_notice(text: str) -> bool:
    """Tell whether a line is from a licence, a copyright or another notice of the publisher's."""
    return bool(_NOTICE.search(text))


def title_lines(lines: list[Line]) -> range:
    """Find the title's lines: the largest text that can be one, above the abstract or mid-page."""
    if not lines:
        return range(0)
    body = body_size(lines)
    abstract = next((line for line in lines if ABSTRACT.match(line.text)), None)
    limit = max(abstract.depth, 0.25) if abstract else 0.6
    runs = [
        run for run in _runs(lines) if lines[run[0]].depth < limit and _may_be_title(lines, run)
    ]
    larger = [
        _with_subtitle(lines, run, runs, body)
        for run in runs
        if lines[run[0]].size > body + SAME_SIZE
    ]
    # A journal's name may be larger than the title, but no authors follow it.
    with_authors = [run for run in larger if any(map(names_on, lines[run.stop : run.stop + 2]))]
    bold = [run for run in runs if re.search("bold|medi|bx", lines[run[0]].font, re.I)][:1]
    candidates = larger or bold or [run for run in runs if _is_typed_title(lines, run)][:1]
    largest = max(candidates, key=lambda run: lines[run[0]].size, default=range(0))
    if with_authors and largest not in with_authors and len(_joined(lines, largest).split()) < 5:
        others = [
            run
            for run in with_authors
            if len(_joined(lines, run).split()) > 3 and not names_on(lines[run[0]])
        ]
        return max(others, key=lambda run: lines[run[0]].size, default=largest)
    return largest


def _with_subtitle(lines: list[Line], run: range, runs: list[range], body: float) -> range:
    """Extend a title over the smaller lines that go on with it."""
    below = next((each for each in runs if each.start == run.stop), None)
    if not below:
        return run
    last, line, text = lines[run[-1]], lines[below[0]], _joined(lines, below)
    if line.size > last.size - SAME_SIZE or is_sure_byline(text) or "\x03" in line.marked[:-4]:
        return run
    if last.text.endswith(":"):
        is_subtitle = 0 < last.y - line.y < _TITLE_LEADING * last.size
    else:
        is_close = 0 < last.y - line.y < _SUBTITLE_LEADING * last.size
        is_other = names_on(line) or INSTITUTION.search(text) or re.fullmatch(DATE, text)
        is_subtitle = is_close and line.size > body + SAME_SIZE and not is_other
    # Without authors further down, the smaller line may be theirs.
    has_authors = any(map(names_on, lines[below.stop : below.stop + 2]))
    return range(run.start, below.stop) if is_subtitle and has_authors else run


def title_texts(lines: list[Line], title: range) -> list[str]:
    """Return the words of a title's lines, with a colon where only the size parts a subtitle."""
    texts = [without_genre(lines[at]) for at in title]
    for at, (above, line) in enumerate(pairwise(lines[title.start : title.stop])):
        is_smaller = line.size <= above.size - SAME_SIZE and not (above.text + line.text).isupper()
        is_open = re.search(r"\W$", above.text) or above.text.rpartition(" ")[2] in _JOINING
        if is_smaller and not is_open and line.text[:1].isupper():
            texts[at] += ":"
    return texts


def repeated_title(lines: list[Line], title: str) -> range:
    """Find the lines at the top of a page that repeat the title of its cover, in any style."""
    wanted = letters(title)
    for start in range(min(len(lines), _TOP_LINES)):
        text = ""
        for at in range(start, len(lines)):
            text += letters(lines[at].text)
            if not text or not wanted.startswith(text):
                break
            if text == wanted:
                return range(start, at + 1)
    return range(0)


def without_genre(line: Line) -> str:
    """Return a line's text without a small label above it, such as "Research Article"."""
    raised = re.match("\x03([^\x04]+)\x04", line.marked)
    is_label = raised and _GENRE.match(raised[1].strip())
    return line.text.removeprefix(raised[1].strip()).strip() if raised and is_label else line.text


def authors(lines: list[Line], title: range) -> list[Name]:
    """Return the names between title and abstract, told from affiliations by style and place."""
    found: list[str] = []
    first, list_goes_on, last = None, False, 0
    for at, (above, line) in enumerate(pairwise(lines[max(title.stop - 1, 0) :]), title.stop):
        if ABSTRACT.match(line.text) or (AFTER_ABSTRACT.match(line.text) and not names_on(line)):
            break
        names = names_on(line)
        if not names and len(re.findall(r" [a-z]+", line.text)) > _PROSE_WORDS:
            break
        # The last name of a list may be cut in two, with only its degrees after it.
        if list_goes_on and not names and _without_degrees(line.marked) != line.marked:
            joined = names_on(replace(above, marked=f"{above.marked} {line.marked}"))
            if joined and joined[-1].startswith(found[-1]):
                found[-1], last = joined[-1], at
        if first is None and names and line.depth - lines[title.stop - 1].depth < 0.2:
            first = line
        elif first is None or not names or not same_style(first, line):
            list_goes_on = False
            continue
        elif is_next(above, line) and not list_goes_on:
            continue
        # A name that the line's end cut in two.
        if list_goes_on and (" " not in found[-1] or " " not in names[0]) and len(names) > 1:
            found[-1] += f" {names.pop(0)}"
        found, last = found + names, at
        # Side by side, names each have their affiliation below; in a list, more names follow.
        is_row = "\t" in line.marked and not re.search("[,\x03]", line.marked)
        is_listed = line.text.endswith((",", ";", " and")) or _before_address(line) != line.marked
        list_goes_on = is_listed or (len(names) > 1 and not is_row)
    people = [
        parse_display_name(name.title() if name.isupper() else name)
        for name in dict.fromkeys(found)
        if not re.fullmatch(r"(?:[A-Z]\.){2,}", name)
    ]
    return people + _group(lines[last:]) if people else []


def _group(lines: list[Line]) -> list[Name]:
    """Return the group that the authors write for, from their last line and the two under it."""
    byline = lines[:1]
    for above, line in pairwise(lines[:3]):
        if not (same_size(above.size, line.size) and is_next(above, line, _TITLE_LEADING)):
            break
        byline.append(line)
    text = " ".join(re.sub(r"\x03[^\x04]*\x04", " ", line.marked) for line in byline)
    group = _GROUP.search(text := " ".join(repair_characters(text).split()))
    # An affiliation or a sentence under the names may mention a group too.
    is_in_byline = group and names_on(replace(lines[0], marked=text[: group.start()]))
    return [Name(literal=group[1])] if group and is_in_byline else []


def own_doi(lines: list[Line]) -> str | None:
    """Return the DOI that the page gives for itself, and not one in a sentence or a reference."""
    front = next((line.depth for line in lines if ABSTRACT.match(line.text)), HEAD)
    in_references = False
    for at, (above, line) in enumerate(pairwise([lines[0], *lines] if lines else [])):
        in_references = in_references or bool(re.fullmatch(r"(?i)\W*references", line.text))
        match = _DOI.search(line.text)
        if not match or _OTHERS_DOI.search(line.text) or line.marked.startswith("\x03"):
            continue
        is_apart = line.size != above.size or not is_next(above, line)
        is_margin = line.depth < front or (line.depth > FOOT and (is_apart or not in_references))
        is_imprint = is_apart or re.search(r"ISBN|ISSN|©|\$\d|\d pages", above.text + line.text)
        is_announced = _DOI_LABEL.match(line.text) or _is_dated_citation(lines[at : at + 2])
        is_labelled = is_announced and is_imprint and not in_references
        if is_labelled or (
            is_margin and (is_imprint or line.size < body_size(lines) or line.depth < front)
        ):
            return match[0]
    return None


def _is_dated_citation(lines: list[Line]) -> bool:
    """Tell whether a citation line has the date of publication on it or under it, as JAMA's has."""
    is_dated = any("Published online" in line.text for line in lines)
    found = read_citation(lines[0].text) if is_dated else None
    return bool(found and found.venue and "," not in found.venue and lines[0].text[0].isalpha())


def _is_typed_title(lines: list[Line], run: range) -> bool:
    """Tell whether lines of the body's size are a title by their capitals and the names below."""
    text = _joined(lines, run)
    if not text.isupper() or len(text.split()) < 3 or _SERIES.search(text):
        return False
    below = lines[run.stop : run.stop + 1]
    return any(map(names_on, below)) and not re.search(r"(?i)\b(?:universit|institute\b)", text)


def _runs(lines: list[Line]) -> list[range]:
    """Group neighbouring lines of one size."""
    starts = [0]
    for at, (above, line) in enumerate(pairwise(lines), 1):
        # A line of small capitals with no large one is a fifth smaller.
        is_small_capitals = (above.text + line.text).isupper() and same_size(
            line.size, above.size * 0.8
        )
        is_same = (same_size(above.size, line.size) or is_small_capitals) and is_next(
            above, line, _TITLE_LEADING
        )
        is_other_font = above.font != line.font and (names_on(line) or _GENRE.match(above.text))
        if not is_same or (is_other_font and not above.text.endswith(":")):
            starts.append(at)
    return [range(start, stop) for start, stop in pairwise([*starts, len(lines)])]


def _joined(lines: list[Line], run: range) -> str:
    return " ".join(lines[at].text for at in run)


def _may_be_title(lines: list[Line], run: range) -> bool:
    text = _joined(lines, run)
    if sum(map(str.isalpha, text)) < 4 or len(text) > _MAX_TITLE or _NOT_A_TITLE.match(text):
        return False
    if is_notice(text) or _CODE.search(text) or _is_running_text(text):
        return False
    following = _joined(lines, range(run.stop, min(run.stop + 1, len(lines))))
    return not (read_venue(text) and ":" not in text) and "journal homepage" not in following


def _is_running_text(text: str) -> bool:
    """Tell whether it starts or stops in mid-sentence, or is several long sentences."""
    words = text.split()
    if len(words) <= _PROSE_WORDS:
        return False
    is_cut = re.match(r"[a-z]+,? [a-z]", text) or re.search(r"(?:[a-z][,-]| the| and| an?)$", text)
    return bool(is_cut) or len(re.findall(r"[a-z]{3}\. [A-Z][a-z]* [a-z]", text)) > 1


def _before_address(line: Line) -> str:
    """Return a line without an e-mail address at its end, or an affiliation after capitals."""
    names, _, rest = line.marked.partition(", ")
    is_in_capitals = " " in names and names.replace("and ", "").isupper()
    following = rest.split(",")[0]
    if is_in_capitals and not following.isupper() and following.replace(".", "") not in _DEGREES:
        return names
    return _EMAIL_COLUMN.sub("", line.marked)


def _without_degrees(text: str) -> str:
    """Return a byline without the degrees after its names.

    No list has every board's letters, so beside known degrees the unknown ones go too.
    """
    words = [word for match in _CREDENTIALS.finditer(text) for word in match["letters"].split()]
    known = [word for word in words if word.replace(".", "") in _ANY_DEGREE]
    # One "MA" by itself may be a state or a family name.
    if not any(len(words) > 1 or "." in word or word in _DEGREES for word in known):
        return text

    def bare(match: re.Match[str]) -> str:
        # At either end of a line, capitals may be part of a name that goes on in another.
        is_cut = match.end() == len(text) and (
            text.isupper() or re.fullmatch(r"(?:[A-Z]\.){2}", match["letters"])
        )
        is_sure = match["lead"].startswith(",") and " " not in match["letters"] and not is_cut
        is_known = _ANY_DEGREE.issuperset(match["letters"].replace(".", "").split())
        is_country = match["letters"].replace(".", "").lower() in _EXTRAS["countries"]
        return match["lead"] if is_known or (is_sure and not is_country) else match[0]

    return _CREDENTIALS.sub(bare, text)


def names_on(line: Line) -> list[str]:
    """Return the people on a line that holds nothing else, or only their addresses after them."""
    text = _GROUP_START.sub("", _before_address(line))
    if (group := _GROUP.search(text)) and "," in text[: group.start()]:
        text = text[: group.start()]
    text = _HONOURS.sub("", _without_degrees(text))
    parts = [" ".join(repair_characters(part).split()) for part in _NAME_BREAK.split(text)]
    names = [part for part in parts if len(part.strip(". ")) > 1 and part not in _ANY_DEGREE]
    if (line.marked.startswith("\x03") and len(names) < 2) or INSTITUTION.search(text):
        return []
    # Only a name at either end of the line can be cut in two.
    are_whole = any(" " in name for name in names) and all(" " in name for name in names[1:-1])
    return names if are_whole and is_byline(", ".join(names)) else []
