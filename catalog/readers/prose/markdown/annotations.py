"""What listers write beside a title that is no part of it: a venue, a decision, an affiliation."""

import re
from functools import cache

from catalog.model import Record
from catalog.readers.columns import load_table
from catalog.readers.prose.affiliations import add_affiliation, is_affiliation
from catalog.readers.prose.markdown.citations import add_details, is_detail, with_workshop
from catalog.readers.prose.markdown.page_titles import take_site
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.references.words import listed, mentions
from catalog.readers.remarks import CITED, cited_names, take_short_citation
from catalog.text.decisions import normal_decision
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.names.et_al import is_cut
from catalog.text.names.words import PARTICLES
from catalog.text.venues import known_venue, read_venue, venue_and_year

#: The most tags around a title. It bounds the work on a line of nothing but brackets.
MAX_TAGS = 6
#: The name in a record's `extra` of the people with whom a page's owner wrote it.
CO_AUTHORS = "with"

#: The words before a venue in a line that says where a paper came out.
VENUE_LEAD_IN = re.compile(
    r"^(?:To appear in|Appeared in|Presented at|Published in|In) (?:the )?(?=[A-Z])", re.M
)

_YEAR = r"(?:19|20)\d\d"
_DASH = r"(?: ?[-–—_] ?)"
#: "2018-ICLR-", "ICLR-2018-" or "ICLR'18: ", after any marks that open the title.
_PREFIX = re.compile(
    rf"(?P<marks>[*\[]{{0,3}})(?P<tag>{_YEAR}(?:{_DASH}| )[A-Za-z]{{2,12}}"
    rf"|[A-Za-z]{{2,12}}(?:[-_ ]?{_YEAR}| ?['’]\d\d)(?: (?i:oral|spotlight|poster))?)"
    rf"(?:{_DASH}|: )(?P<title>[^\[\]*\n]++)"
)
_IN_BRACKETS = r"[\[(`【]([^\[\]()`【】\n]{1,60}+)[\])`】]"
_AT_EDGES = (
    re.compile(rf"^{_IN_BRACKETS}[:-]? ++"),
    re.compile(rf" [*_]{{0,2}}{_IN_BRACKETS}[*_]{{0,2}}$"),
    re.compile(r" [-–—|] ([^-–—|]{1,60}+)$"),
)
#: "Loon & Reed (2019): ", before a title.
CITED_TITLE = re.compile(rf"{CITED},? \((?P<year>{_YEAR})[a-z]?\)(?:[:.,]| [-–—]) (?=\S)")
_CLAUSE_BREAK = re.compile(r"(\n| [-–—|] |(?<!\bal)(?<!\b[A-Z])(?<!\b[Cc]f)(?<!\.[eg])\.[*_]* )")
_SET_OFF = re.compile(
    r"(?: [(\[]|, | [-–—|]{1,2} )"
    r"([a-z]{3,}(?:[ ,-][^()\[\]]{1,80})?|an? [a-z][^()\[\]]{1,80})[)\]]?$"
)
_NAME_AND_PREDICATE = re.compile(
    r"((?:and )?[A-Z][\w.'’-]*+(?: (?:and )?[A-Z][\w.'’-]*+){1,5}) ([a-z]{2,}+) ([a-z]++)\b.*"
)
_WITH = re.compile(
    r"\n *+[(*_]{1,2}(?:[Jj]oint )?[Ww]ith (?P<names>[^()*_]{3,400}+)[)*_]{1,2} *+$", re.M
)
_NAMES_AND_YEAR = re.compile(
    rf"\n *+\((?P<names>[^()\d]{{3,400}}),\s+(?P<year>{_YEAR})\) *+$", re.M
)
_ITALIC = re.compile(r"(?<![\w*])([*_])([^*_\n]{2,300}+)\1(?![\w*])")


def split_prefix(line: str) -> tuple[str, str]:
    """Return a line without a dated venue such as "2018-ICLR-" at its start, and that venue."""
    found = _PREFIX.match(line)
    if not found or len(found["title"].split()) < 2 or is_detail(found["title"]):
        return line, ""
    tag = re.sub(r"[-–—_ ]+", " ", found["tag"])
    if not known_venue(tag):
        return line, ""
    return found["marks"] + line[found.start("title") :], tag


def take_bracketed_people(record: Record, text: str) -> str:
    """Return an entry less its lines such as "(with Bo Reed)" and "(Ada Loon, Bo Reed, 2019)".

    The first leaves out the page's owner, whose place among the authors is unknown.
    """
    if (found := _WITH.search(text)) and is_byline(names := " ".join(found["names"].split())):
        record.extra[CO_AUTHORS] = names
        return text.replace(found[0], "")
    found = _NAMES_AND_YEAR.search(text)
    if not (found and is_byline(names := " ".join(found["names"].split()))):
        return text
    record.year = int(found["year"])
    # One name alone may be a journal's or an employer's.
    return text.replace(found[0], f"\n{names}") if is_sure_byline(names) else text


def take_title_tags(record: Record) -> None:
    """Move a decision, venue, citation, site or remark from the title's edges to its field."""
    take_site(record)
    takers = (take_decision, take_venue, take_short_citation)
    for _ in range(MAX_TAGS):
        title = record.title or ""
        edges = filter(None, (edge.search(title) for edge in _AT_EDGES))
        found = next((tag for tag in edges if any(take(record, tag[1]) for take in takers)), None)
        if not found and (found := _aside().search(title)):
            comments = (record.extra.get("comment"), found[0].strip(" ,:()[]<←–—-"))
            record.extra["comment"] = "\n".join(filter(None, comments))
        if not found:
            return
        record.title = (title[: found.start()] + title[found.end() :]).strip()


@cache
def _aside() -> re.Pattern[str]:
    """Compile the pattern of a remark that punctuation sets off at either end of a title."""
    words = load_table("markdown.toml")["asides"].replace("\n", "")
    remark = rf"(?:{words})(?:,? (?:but |and )?(?:{words})){{0,3}}[.!?]*+"
    return re.compile(
        rf"(?<=\S)(?: [(\[]{remark}[)\]]|(?:,| [-–—|]{{1,2}}) {remark}| (?:<-+|←) .*"
        rf"| +{_YEAR}-\d\d-\d\d)$"
        rf"|^(?:[(\[]{remark}[)\]]|(?-i:TODO|To read|Read|Optional|Required):) ",
        re.I,
    )


def remark_in(title: str) -> str | None:
    """Return the words that end a title in title case, if they are set off and in lower case."""
    found = _SET_OFF.search(title)
    if not found or not is_title_case(head := title[: found.start()]) or " " not in head:
        return None
    first, *others = found[1].split()
    # A title may go on so: ", with Applications", "(and Back)", "(in vivo)".
    is_title_s = first in listed("minor") and (len(others) < 2 or is_title_case(found[1]))
    return None if is_title_s or (not others and found[0][0] == ",") else found[1]


def take_leading_citation(record: Record, *, in_journal: bool) -> None:
    """Move the authors and year that open a title, as in "Loon & Reed (2019): Tides", to theirs.

    One name alone may be a model's, so it counts only for a paper that is said to be `in_journal`.
    """
    title = record.title or ""
    if not (found := CITED_TITLE.match(title)):
        return
    names, is_cut_short = cited_names(found["names"]), is_cut(found["names"])
    is_plain = len(names) > 1 and not all(is_word(name.family) for name in names)
    if not (is_cut_short or is_plain or (in_journal and found["names"].istitle())):
        return
    record.title, record.year = title[found.end() :], record.year or int(found["year"])
    if not record.authors:
        record.authors, record.more_authors = names, is_cut_short


def take_venue(record: Record, text: str) -> bool:
    """Fill in the known venue and the year that the text gives, unless the record has others."""
    text = with_workshop(text)
    venue, year = read_venue(text), venue_and_year(text)[1]
    if not (venue and year):
        return False
    given = record.venue and (known_venue(record.venue) or record.venue)
    if given and (given != venue.name or record.year not in (None, year)):
        return False
    if year != record.year:
        record.year, record.date = year, None
    record.venue = record.venue or (text if venue.decision else venue.name)
    return True


def take_decision(record: Record, text: str) -> bool:
    """Fill in the decision, if the text is nothing but one, as "(Oral)" is."""
    if not _decision().fullmatch(text):
        return False
    if record.decision in (None, "accepted"):
        record.decision = normal_decision(text) or "accepted"
    return True


@cache
def _decision() -> re.Pattern[str]:
    words = load_table("markdown.toml")
    decisions, endings = ("|".join(words[key]) for key in ("decisions", "decision_endings"))
    return re.compile(rf"[\W_]*+(?:{decisions})(?: (?:{endings}))?[\W_]*+", re.I)


def take_details(record: Record, text: str) -> None:
    """Fill in the decision, affiliation, authors, venue and date that stand around a title."""

    def take_affiliation(italic: re.Match[str]) -> str:
        if not is_affiliation(italic[2]):
            return italic[0]
        add_affiliation(record, italic[2])
        return ""

    text = _without_remarks(text)
    rest = re.sub(_IN_BRACKETS, lambda tag: "" if _decision().fullmatch(tag[1]) else tag[0], text)
    rest = re.sub(r" \*$", "*", _ITALIC.sub(take_affiliation, rest), flags=re.M)
    add_details(record, VENUE_LEAD_IN.sub("", rest))
    for phrase in re.split(r"[\n|,.()\[\]`]|\*\*| [-–—] ", text):
        take_decision(record, phrase)


def _without_remarks(text: str) -> str:
    """Return the text less the lister's remarks, whose names and years are not the paper's."""
    text = re.sub(_IN_BRACKETS, lambda found: "" if _is_remark(found[1]) else found[0], text)
    pieces = _CLAUSE_BREAK.split(text)
    for at in range(0, len(pieces), 2):
        # A remark runs from the comma before it to the end of its sentence.
        clauses = pieces[at].split(", ")
        start = next((n for n, each in enumerate(clauses) if _is_remark(each)), None)
        if _speaks_of_people(clauses):
            pieces[at] = ""
        elif start is not None and not is_byline(pieces[at]):
            # One that stands among names may be a name, so the list must be seen to be cut there.
            is_among_names = start and is_byline(clauses[start - 1]) and is_byline(clauses[-1])
            if not (is_among_names and clauses[start][0].islower() and not has_cue(clauses[start])):
                pieces[at] = ", ".join(clauses[:start])
    return "".join(pieces)


def _speaks_of_people(clauses: list[str]) -> bool:
    """Tell whether names are the subject of a sentence, as in "Ann Lee, Bo Reed should read it"."""
    found = _NAME_AND_PREDICATE.fullmatch(clauses[-1].strip("*_. "))
    if not found or found[2] in load_table("markdown.toml")["citing"].split():
        return False
    is_prose = all(is_word(word) or len(word) < 4 for word in (found[2], found[3]))
    return (
        is_prose and found[2] not in PARTICLES and is_byline(", ".join([*clauses[:-1], found[1]]))
    )


def _words(clause: str) -> list[str]:
    return re.findall(r"[^\W\d_][\w'’-]*", re.split(r"[(\[]", clause)[0])


def has_cue(clause: str) -> bool:
    if re.match(rf"[*_]*(?:{load_table('markdown.toml')['remark_labels']})[*_]*:", clause, re.I):
        return True
    cues = (word.lower() for at, word in enumerate(_words(clause)) if word.islower() or not at)
    return not set(load_table("markdown.toml")["remarking"].split()).isdisjoint(cues)


def _is_remark(clause: str) -> bool:
    found = _words(clause)
    words = load_table("markdown.toml")
    if not found or read_venue(clause.strip("*_. ")) or is_byline(clause):
        return False
    if has_cue(clause):
        return True
    is_citing = found[0] in words["citing"].split() or mentions(" ".join(found[:2]), "source")
    is_prose = sum(map(str.islower, found)) > 1 and clause.lstrip("*_: ").startswith(found[0])
    return found[0].islower() and is_prose and not is_citing
