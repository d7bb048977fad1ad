"""Plain lists: abstracts under optional headings, perhaps each with a title and authors."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from catalog.errors import NotPaperDataError
from catalog.model import Link, Problem, Record
from catalog.readers.dates import parse_date
from catalog.readers.inputs import Input
from catalog.readers.prose.affiliations import is_address
from catalog.readers.prose.headings import Heading, names_venue
from catalog.readers.prose.paragraphs import (
    Paragraph,
    ends_sentence,
    is_title_case,
    paragraphs,
    size,
)
from catalog.readers.prose.recognition import (
    ARXIV_LISTING,
    why_not_papers,
    without_non_papers,
    wording,
)
from catalog.readers.prose.references.entry import parse_entry
from catalog.readers.prose.references.lines import entry_text
from catalog.readers.prose.references.vetting import vetted
from catalog.readers.prose.references.words import YEAR
from catalog.readers.prose.schedules import drop_foreign_years, is_schedule, year_posted
from catalog.text.characters import without_colours
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.names.et_al import is_cut
from catalog.text.names.extras import without_extras
from catalog.text.names.parsing import parse_names

#: The longest title, in Latin characters.
_MAX_TITLE = 250
#: A line this short is more often a topic, such as "Safety", than a title.
_MAX_TOPIC, _MAX_TOPIC_WORDS = 12, 3
#: A first line of more words than this is an abstract or a title, and names no diary.
_MAX_HEADING = 6
#: A shorter sentence that stands alone is a remark, not an abstract.
_MIN_ABSTRACT = 40
#: The longest abstract. Few are longer, so a longer block holds several.
_MAX_ABSTRACT = 2600
#: A citation that stands over an abstract is shorter than this.
_MAX_CITATION = 700
#: The fewest words in lower case that an abstract has. Few references have as many.
_MIN_ANNOTATION = 25
#: No journal's structured abstract has more parts.
_MAX_PARTS = 15
#: Journals that number an abstract's points ask for three or more. Two may be two abstracts.
_MIN_POINTS = 3

#: How the parts of a structured abstract begin.
_FIRST_PART = re.compile(r"[A-Z]{3,}[ :./]|[A-Z][A-Za-z ]{2,25}:")
_ANY_PART = re.compile(r"[A-Z]{4,20}(?:[ /,&]{1,3}[A-Z]{2,20}){0,5}:? [A-Z\d]")
_CONCLUSION = re.compile(r"CONCLUSION|INTERPRETATION|Conclusions?:|Interpretation:")
_AFTERWORD = re.compile(r"[A-Z ]{0,30}(?:FUNDING|REGISTRATION)")
_LATER_PART = re.compile(
    r"(?:(?:Materials and |Patients and )?[Mm]ethods?|Results?|Findings|Conclusions?"
    r"|Interpretation): |(?:[A-Z,/]{2,20} ){0,4}"
    r"(?:METHODS?|DESIGN|SETTING|PARTICIPANTS|PATIENTS|SUBJECTS|INTERVENTIONS?|MEASURES?|RESULTS?"
    r"|FINDINGS|CONCLUSIONS?|INTERPRETATION|DISCUSSION|SIGNIFICANCE|FUNDING|REGISTRATION)[:./ ]"
)
_OWN_VOICE = re.compile(r"\bI(?:['’](?:m|d|ll|ve)| (?:think|like|want|wonder|should|need|do|did))")
_OWN_YEAR = re.compile(rf"(?:, |\()({YEAR})(?=$|[). ])")
_URL_LINE = re.compile(r"<?(https?://\S+?)>?")


@dataclass
class _Entry:
    """The paragraphs of one paper, by what each is."""

    first: Paragraph
    fields: dict[str, str] = field(default_factory=dict)
    urls: list[Link] = field(default_factory=list)
    #: Whether a blank line parts the title from the rest, so that it may be a heading instead.
    loose_title: bool = False


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    text = without_colours(input.text())
    numbered = _with_own_numbers(_with_points(paragraphs(text)))
    runs = _abstract_runs(_with_citations(_with_parts(numbered)))
    parts = list(_entries(list(map(_joined, runs))))
    found = [*_records(parts, Heading.of_file(input.name)), *_doubtful_ending(runs)]
    if reason := why_not_papers(input, text, [each for each in found if isinstance(each, Record)]):
        raise NotPaperDataError(f"not a list of papers: {reason}")
    found = without_non_papers(input, found)
    records = [each for each in found if isinstance(each, Record)]
    top = text.lstrip().partition("\n")[0]
    if len(top.split()) <= _MAX_HEADING and is_schedule(top, "heading"):
        yield from _without_diary(records)
    yield from drop_foreign_years(records)
    kept = list(vetted(found))
    if not any(isinstance(each, Record) for each in kept):
        raise NotPaperDataError(f"not a list of papers: {kept[0]}")
    yield from kept


def _without_diary(records: list[Record]) -> Iterator[Problem]:
    """Take back the years and abstracts in a diary that are only its dates and its notes."""
    for record in records:
        if record.venue or record.authors or record.doi or not record.title:
            continue
        if record.year and record.year != year_posted(record):
            record.extra["date"], record.year = str(record.year), None
        text = record.abstract or ""
        if text and (_OWN_VOICE.search(text) or not wording("research").search(text)):
            record.extra["comment"], record.abstract = record.abstract, None
            yield Problem("warning", record.place, "the text is kept as a comment, not an abstract")


def _is_short(paragraph: Paragraph) -> bool:
    """Tell whether it can be a title or heading."""
    text = paragraph.text
    if size(text) > _MAX_TITLE or paragraph.label == "abstract":
        return False
    if paragraph.level or not ends_sentence(text):
        return size(text) < _MAX_TITLE / 2 or _sentences(text) < 2 or is_title_case(text)
    return is_title_case(text) or (text[-1] in "?!？" and _sentences(text) < 2)


def _sentences(text: str) -> int:
    return 1 + len(re.findall(r"[a-z)\d]{2}[.?!]\s[A-Z]|。.", text))


def _with_points(found: list[Paragraph]) -> list[Paragraph]:
    """Join the numbered points of each abstract, as journals of ecology print them."""
    series: list[list[Paragraph]] = []
    for paragraph in found:
        if series and _is_successor(series[-1][-1], paragraph):
            series[-1].append(paragraph)
        else:
            series.append([paragraph])
    joined = []
    for each in series:
        text = " ".join(point.marker + point.text for point in each)
        is_one = len(each) >= _MIN_POINTS and size(text) <= _MAX_ABSTRACT and _are_points(each)
        joined += [each[0]._replace(text=text, marker="", label="abstract")] if is_one else each
    return joined


def _are_points(items: list[Paragraph]) -> bool:
    """Tell whether the items are prose from number 1, and one opens as no abstract can."""
    is_later = any(wording("later_point").match(item.text) for item in items[1:])
    return _number(items[0]) == 1 and is_later and all(map(_is_prose, items))


def _with_own_numbers(found: list[Paragraph]) -> list[Paragraph]:
    """Put back the "[1]" or "1." that an abstract itself opens with, in a list without numbers.

    Such a number has no successor, or has them on the next lines as the points of one abstract.
    """
    series: list[list[Paragraph]] = []
    for paragraph in found:
        last = series[-1][-1] if series else None
        if last and not paragraph.after_blank and _is_successor(last, paragraph):
            series[-1].append(paragraph)
        else:
            series.append([paragraph])
    items = [each for each in series if each[0].is_item]
    is_counted = any(_is_successor(one[-1], other[0]) for one, other in pairwise(items))
    if is_counted or not any(_is_prose(each[0]) and not each[0].is_item for each in series):
        return found
    restored = []
    for each in series:
        first, text = each[0], " ".join(part.marker + part.text for part in each)
        is_own = _number(first) and not first.label and _is_prose(first)
        if is_own and (len(each) == 1 or size(text) <= _MAX_ABSTRACT):
            restored.append(first._replace(text=text, marker=""))
        else:
            restored += each
    return restored


def _number(paragraph: Paragraph) -> int:
    return int(re.sub(r"\D", "", paragraph.marker) or 0)


def _is_successor(item: Paragraph, paragraph: Paragraph) -> bool:
    is_same_form = re.sub(r"[\d\s]", "", item.marker) == re.sub(r"[\d\s]", "", paragraph.marker)
    return is_same_form and item.is_item and _number(paragraph) == _number(item) + 1


def _with_parts(found: list[Paragraph]) -> list[Paragraph]:
    """Join "METHODS" and the later parts of a structured abstract to its first."""
    runs: list[list[Paragraph]] = []
    for paragraph in found:
        if runs and _is_next_part(runs[-1], paragraph):
            runs[-1].append(paragraph)
        else:
            runs.append([paragraph])
    return list(map(_joined, runs))


def _is_next_part(run: list[Paragraph], paragraph: Paragraph) -> bool:
    text = paragraph.text
    if paragraph.is_item or paragraph.label or len(run) >= _MAX_PARTS or text.isupper():
        return False
    is_part = _LATER_PART.match(text) or (not paragraph.after_blank and _ANY_PART.match(text))
    if not (is_part and ends_sentence(text) and _FIRST_PART.match(run[0].text)):
        return False
    # After a conclusion, "STUDY DESIGN" opens the next abstract.
    is_over = any(_CONCLUSION.search(part.text) for part in run)
    return _is_prose(run[0]) and (not is_over or bool(_AFTERWORD.match(text)))


def _with_citations(found: list[Paragraph]) -> list[Paragraph]:
    """Label the lines that identify the paper below them."""
    labelled = []
    for paragraph, following in pairwise(found):
        if listed := ARXIV_LISTING.fullmatch(paragraph.text):
            paragraph = paragraph._replace(text=listed[1], label="arxiv")
        elif _is_citation(paragraph) and _is_annotation(following):
            paragraph = paragraph._replace(label="citation")
        labelled.append(paragraph)
    return labelled + found[-1:]


def _is_citation(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if paragraph.label or len(text) > _MAX_CITATION or not re.search(YEAR, text):
        return False
    return (paragraph.after_blank or paragraph.is_item) and _cited(text) is not None


def _is_annotation(paragraph: Paragraph) -> bool:
    """Tell whether it is an abstract, and not the next reference, which may be unreadable."""
    is_wordy = sum(map(str.islower, paragraph.text.split())) >= _MIN_ANNOTATION
    is_abstract = paragraph.label == "abstract" or (is_wordy and _is_prose(paragraph))
    return is_abstract and not _is_citation(paragraph)


def _cited(text: str) -> Record | None:
    """Return the work that a text cites in full, with its title and where it appeared."""
    parsed = parse_entry(entry_text(" ".join(text.split())), [])
    if isinstance(parsed, str) or not (parsed.is_sure and parsed.record.title):
        return None
    work = parsed.record
    return work if work.container or work.publisher or work.doi or work.arxiv else None


def _abstract_runs(found: list[Paragraph]) -> list[list[Paragraph]]:
    """Group the paragraphs of each abstract. Every other paragraph is a group of its own.

    A blank line ends an abstract, except in a numbered list. A line's end does so if the file
    has one abstract a line.
    """
    first_prose = next((at for at, each in enumerate(found) if _is_prose(each)), 0)
    items = [at for at, each in enumerate(found) if each.is_item]
    is_numbered = len(items) > 1 and items[0] <= first_prose
    runs: list[list[Paragraph]] = []
    for paragraph in found:
        is_open = not (paragraph.is_item or paragraph.label)
        is_open = is_open and (is_numbered or not paragraph.after_blank)
        if runs and is_open and _is_prose(runs[-1][-1]) and _is_prose(paragraph):
            runs[-1].append(paragraph)
        else:
            runs.append([paragraph])
    prose = [run for run in runs if _is_prose(run[0])]
    mostly_single = sum(len(run) == 1 for run in prose) * 2 >= len(prose)
    whole = []
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        is_enclosed = bool(is_numbered and following and following[0].is_item)
        is_several = _holds_several(run, mostly_single or is_numbered, is_enclosed)
        whole += [[paragraph] for paragraph in run] if is_several else [run]
    return whole


def _doubtful_ending(runs: list[list[Paragraph]]) -> Iterator[Problem]:
    """Warn of each paragraph that was joined across a blank line with no next number to end it."""
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        for paragraph in run[1:]:
            if paragraph.after_blank and not (following and following[0].is_item):
                cause = "this paragraph has no number, and was read as part of the abstract above"
                yield Problem("warning", f"line {paragraph.line}", cause)


def _is_prose(paragraph: Paragraph) -> bool:
    if paragraph.label not in (None, "abstract") or _is_short(paragraph):
        return False
    text = paragraph.text
    return not (is_byline(text) or is_address(text) or _URL_LINE.fullmatch(text))


def _holds_several(run: list[Paragraph], mostly_single: bool, is_enclosed: bool) -> bool:
    """Tell whether the paragraphs are several abstracts.

    `is_enclosed` says that an item follows.
    """
    if len(run) == 1 or (run[0].label and not any(each.after_blank for each in run[1:])):
        return False
    sizes = [size(paragraph.text) for paragraph in run]
    are_long = (sum(sizes) > _MAX_ABSTRACT, min(sizes) > _MAX_ABSTRACT / 4)
    if all(are_long) or sum(sizes) > 2 * _MAX_ABSTRACT or (any(are_long) and not is_enclosed):
        return True
    if any(wording("continuation").match(paragraph.text) for paragraph in run[1:]):
        return False
    is_structured = sum(bool(re.match(r"[A-Z][A-Za-z ]{2,25}:", p.text)) for p in run) > 1
    complete = sum(_sentences(p.text) > 1 or size(p.text) > 300 for p in run)
    return not mostly_single and not is_structured and complete * 3 >= len(run) * 2


def _joined(run: list[Paragraph]) -> Paragraph:
    return run[0]._replace(text=" ".join(paragraph.text for paragraph in run))


def _entries(found: list[Paragraph]) -> Iterator[_Entry | Paragraph]:
    """Group paragraphs into papers. A Paragraph that is yielded is a venue's heading."""
    entry: _Entry | None = None
    for at, paragraph in enumerate(found):
        following = found[at + 1] if at + 1 < len(found) else None
        kind = _kind(paragraph, following, entry)
        if entry and (kind == "heading" or _starts_another(entry, kind, paragraph)):
            yield entry
            entry = None
        if kind == "heading":
            yield paragraph
            continue
        entry = entry or _Entry(paragraph)
        if kind in ("url", "pdf", "code"):
            entry.urls.append(Link("other" if kind == "url" else kind, paragraph.text.strip("<>")))
            continue
        entry.fields[kind] = f"{entry.fields.get(kind, '')} {paragraph.text}".strip()
        if kind == "title" and not (paragraph.label or paragraph.is_item):
            entry.loose_title = following is None or following.after_blank or following.is_item
    if entry:
        yield entry


def _kind(paragraph: Paragraph, following: Paragraph | None, entry: _Entry | None) -> str:
    """Return the field that a paragraph fills, or "heading"."""
    if paragraph.label:
        return paragraph.label
    if _URL_LINE.fullmatch(paragraph.text):
        return "url"
    so_far = entry.fields.keys() - {"arxiv"} if entry and not paragraph.is_item else set()
    if entry and so_far == {"title"} and _is_authors(paragraph, entry):
        return "authors"
    next_line = (
        following.text if following and not (following.after_blank or following.is_item) else ""
    )
    is_titled = is_byline(next_line) and not is_address(next_line)
    if "authors" in so_far and "abstract" not in so_far and is_address(paragraph.text):
        return "title" if is_titled else "affiliation"
    is_one_sentence = size(paragraph.text) <= _MAX_TITLE and _sentences(paragraph.text) < 2
    under_authors = "authors" in so_far and "abstract" not in so_far and not paragraph.after_blank
    if is_one_sentence and _is_heading(paragraph, next_line):
        return "venue" if under_authors else "heading"
    if is_one_sentence and is_byline(next_line):
        return "title"
    if _is_short(paragraph):
        return "affiliation" if under_authors else "title"
    return "abstract"


def _is_authors(paragraph: Paragraph, entry: _Entry) -> bool:
    if paragraph.level:
        return False
    if not is_byline(paragraph.text):
        # "Ada Loon, University of Leeds"
        people = without_extras(paragraph.text) if "," in paragraph.text else ""
        return _is_short(paragraph) and is_byline(people)
    # Under a file's first line, "Swin Transformer" is the first title and not one person.
    return is_sure_byline(paragraph.text) or not (paragraph.after_blank and entry.first.line == 1)


def _is_heading(paragraph: Paragraph, next_line: str) -> bool:
    text = paragraph.text
    if paragraph.is_item or (len(text.split()) > 3 and is_sure_byline(next_line)):
        return False
    is_brief = _is_short(paragraph) or size(text) < _MIN_ABSTRACT
    return is_brief and names_venue(text, opening=paragraph.line == 1 and not next_line)


def _starts_another(entry: _Entry, kind: str, paragraph: Paragraph) -> bool:
    if kind in ("citation", "arxiv"):
        return True
    if paragraph.is_item and not (paragraph.label and kind not in entry.fields):
        return True
    if kind == "title":
        return bool(entry.fields.keys() - {"arxiv"})
    return kind in entry.fields and kind != "affiliation"


def _records(parts: list[_Entry | Paragraph], heading: Heading) -> Iterator[Record | Problem]:
    entries = [part for part in parts if isinstance(part, _Entry)]
    abstracts = [entry for entry in entries if "abstract" in entry.fields]
    titled = sum(size(entry.fields.get("title", "")) > _MAX_TOPIC for entry in abstracts)
    mostly_titled = titled * 3 > len(abstracts) * 2 and titled > 1
    for at, part in enumerate(parts):
        if isinstance(part, Paragraph):
            heading = heading.under(part.text)
            continue
        if (
            "title" in part.fields
            and abstracts
            and _is_section(part, at == 0, mostly_titled, len(abstracts))
        ):
            heading = heading.under(text := part.fields.pop("title"))
            if not part.fields:
                if at and (part.first.is_item or at == len(parts) - 1):
                    yield _too_short(part, text)
                elif at and _may_open_title(text, parts[at + 1]):
                    cause = f'taken for a heading, but it may begin the title below: "{text}"'
                    yield Problem("warning", f"line {part.first.line}", cause)
                continue
        yield _record(part, heading)


def _is_section(entry: _Entry, is_first: bool, mostly_titled: bool, abstracts: int) -> bool:
    """Tell whether a short line heads a part of the list, and so must not be taken for a title."""
    if entry.first.label or "authors" in entry.fields:
        return False
    title = entry.fields["title"]
    if "abstract" not in entry.fields:
        return not (entry.urls or (entry.first.is_item and mostly_titled))
    if title.endswith((":", "：")) or re.search(
        r"\b(?:papers|abstracts|reading list)$|列表", title, re.I
    ):
        return not mostly_titled
    if mostly_titled or entry.first.is_item:
        return False
    return entry.loose_title or (is_first and abstracts > 1)


def _may_open_title(line: str, below: _Entry | Paragraph) -> bool:
    is_joined = isinstance(below, _Entry) and not (below.first.after_blank or below.first.is_item)
    return is_joined and len(line.split()) > _MAX_TOPIC_WORDS


def _too_short(entry: _Entry, text: str) -> Problem:
    cause = f'not read, since it is too short for an abstract: "{text}"'
    return Problem("warning", f"line {entry.first.line}", cause)


def _record(entry: _Entry, heading: Heading) -> Record | Problem:
    fields = entry.fields
    abstract = fields.get("abstract")
    keywords = [
        word.strip(" {}") for word in re.split("[;,；，]", fields.get("keywords", "")) if word
    ]
    if "citation" in fields and (work := _cited(fields["citation"])):
        work.place, work.extra = f"line {entry.first.line}", {"reference": fields["citation"]}
        work.abstract, work.summary, work.keywords = abstract, fields.get("summary"), keywords
        work.doi, work.links = work.doi or fields.get("doi"), work.links + entry.urls
        return work
    if "title" not in fields and size(abstract or "") < _MIN_ABSTRACT:
        return _too_short(entry, abstract or " ".join(link.url for link in entry.urls))
    if "venue" in fields:
        heading = heading.under(fields["venue"])
    year = parse_date(fields["year"])[0] if "year" in fields else None
    # A line under the authors may name a journal that is not known, and overrules a heading.
    if not (year or "venue" in fields) and (own := _OWN_YEAR.search(fields.get("affiliation", ""))):
        year = int(own[1])
        heading = heading if year == heading.year else Heading()
    return Record(
        place=f"line {entry.first.line}",
        title=fields.get("title"),
        abstract=abstract,
        summary=fields.get("summary"),
        authors=parse_names(re.sub(r"^[Bb]y ", "", fields.get("authors", "")).strip("*_")),
        more_authors=is_cut(fields.get("authors", "")),
        venue=heading.venue
        if names_venue(fields.get("venue", ""))
        else fields.get("venue", heading.venue),
        year=year or heading.year,
        decision=heading.decision,
        doi=fields.get("doi"),
        arxiv=fields.get("arxiv"),
        keywords=keywords,
        links=entry.urls,
        extra={"affiliation": fields["affiliation"]} if "affiliation" in fields else {},
    )
