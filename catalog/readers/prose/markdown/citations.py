"""Free-form citations: which phrase is the title, and which are authors, venue and date."""

import re

from catalog.model import Record
from catalog.readers.columns import load_table
from catalog.readers.prose.affiliations import (
    add_affiliation,
    is_affiliation,
    without_affiliations,
)
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.references.words import mentions
from catalog.readers.remarks import take_short_citation
from catalog.text.decisions import normal_decision
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.names.et_al import is_cut
from catalog.text.names.parsing import between_commas, parse_display_name, parse_names
from catalog.text.names.words import is_common_given_name
from catalog.text.tables import word_list
from catalog.text.venues import is_known_conference, known_venue, read_venue, venue_and_year

# A full stop ends a phrase unless it follows an initial or a usual abbreviation.
_BREAK = re.compile(
    r"(?<![\s.(-][A-Z])(?<!^[A-Z])(?<!\bvs)(?<!\bJr)(?<!\bSt)(?<!\.[a-z])"
    r"(?<![A-Z]\. [a-z])\.[*_]*\s"
    r"|(?<=[?!])\.\s|\s[-–—|]\s|\n"
)
_LAST_INITIAL = re.compile(
    r"(?<= )(?P<name>[A-Z][\w'’-]{1,30}+ [A-Z])\. (?=(?P<next>[A-Z][\w ]{1,80}+))"
)
#: "Loon & Reed (ICML 2019): ", before a title.
_CITED_FIRST = re.compile(
    r"(?P<names>[^()\n:]{3,200}) \((?P<where>[^()\n]{0,60}(?:19|20)\d\d)[a-z]?\)[:,] (?=[A-Z])"
)
_DATE = re.compile(r"((?:19|20)[0-9]{2})(?:[-./](0?[1-9]|1[0-2])(?:[-./]([0-3]?[0-9]))?)?[a-z]?")
_MONTH_AND_YEAR = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<day>\d{1,2}(?:st|nd|rd|th)? )?"
    r"(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? "
    r"(?P<later_day>\d{1,2}(?:st|nd|rd|th)?,? )?(?P<year>\d{4})",
    re.I | re.A,
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_BRACKETS = re.compile(r"\(([^()\n]{1,80}+)\)|\[([^\[\]\n]{1,80}+)\]|`([^`\n]{1,80}+)`")
#: The asterisk after an equal contributor's name opens no emphasis.
_EMPHASIS = re.compile(
    r"(?<![\w*])\*(?![\s,;])([^*\n]{1,120}+)\*(?![\w*])|(?<!\w)_([^_\n]{1,120}+)_(?!\w)"
)
_BETWEEN_NAMES = re.compile(r"([,;]? (?:and|&) |[,;] )")
#: What follows a journal's name: its year, or its volume.
_NUMBER_NEXT = re.compile(r"[,.]? \(?\d")
#: A volume and a page, which show even one word before them to be a journal's name.
_VOLUME_NEXT = re.compile(r",? \d{1,4}(?: ?\(\d+\))?(?:: ?[A-Za-z]?\d|, (?:e\d|\d+[-–]\d))")
#: Raised marks after a name, and the underlining of the lister's own.
_NAME_MARKUP = re.compile(
    r"<sup>[\d,*†‡]*+(?:</sup>)?|\$?\^(?:\{[\d,*†‡]++\}|[\d*†‡]++)\$?|</?(?:u|ins)>"
    r"|(?<=[a-z>])[#+](?=[,;]| and |$)",
    re.M,
)
_UNPUBLISHED = {
    decision: re.compile(
        rf"(?:^|(?<=[(\[*_])|(?<=[.,;|–—-] ))(?i:(?:currently )?(?:{words})) "
        r"(?:at|to|by|from|for|in|@) (?:the )?[*_]?(?P<venue>[A-Z][^*_.,;|()\[\]\n]*+)[*_]?",
        re.M,
    )
    for decision, words in load_table("markdown.toml")["unpublished"].items()
}
_ARXIV = re.compile(r"arxiv:\s?(\d{4}\.\d{4,5})", re.I)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s|*]+[^\s|*.,;)]")
_LEAD_IN = re.compile(r"^(?:[Ii]n|[Bb]y|[Aa]ccepted (?:at|by|to)|[Pp]ublished (?:at|in)):? ")
_INITIALS_END = re.compile(r", (?:[A-Z]\.[ -]?)*[A-Z]\. (?=[A-Z][^.])")
_UNKNOWN_VENUE = re.compile(
    r"(?:[Ii]n )?((?:[A-Z][\w&.-]* (?:(?:and|of|on|in|for|the) )*){0,9}[A-Z][\w&.-]*)"
    r",? ((?:19|20)[0-9]{2})"
)
_SOCIETY_JOURNAL = re.compile(r"(?:IEEE|ACM|SIAM) (?!Press|Fellow|Member)[A-Z][A-Za-z-]++\.?")
_HONOUR = re.compile(r"(?<=\d),? (?:best|outstanding|distinguished) [\w ]{0,20}paper.{0,30}$", re.I)
_YEAR_AND_NAME = re.compile(r"(?P<year>(?:19|20)[0-9]{2}),? (?P<name>[A-Z][^\d,:]{3,60})")
_JOURNAL_FAMILIES = load_table("markdown.toml")["journal_families"].split()
_ITALIC_VENUE = re.compile(
    r"\*([^*]{0,300}?) ?((?:19|20)[0-9]{2}|\b(?:14[5-9]|1[5-8][0-9])[0-9])?(?: \(([a-z]+)\))?\*"
)
_EDGE = " \t*_,.;:|/-–—"


def sentences(text: str) -> list[str]:
    """Return the phrases between full stops, dashes and line ends."""
    text = _LAST_INITIAL.sub(_ended_byline, text) if ". " in text else text
    return [part.strip() for part in _BREAK.split(text) if part.strip(_EDGE)]


def _ended_byline(found: re.Match[str]) -> str:
    """End the line after an initial, if it is the last of "Loon AB, Reed B" or a venue follows."""
    before = found.string[max(0, found.start() - 40) : found.start()]
    is_listed = re.search(r"[a-zß-ÿ] [A-Z]{1,3}(?:,|,? and|,? &) (?:[a-z]{2,3} ){0,2}$", before)
    is_alone = before.endswith(". ") and known_venue(found["next"])
    return f"{found['name']}\n" if is_listed or is_alone else found[0]


def is_detail(text: str) -> bool:
    """Tell whether a phrase is only authors, a venue or a date."""
    probe = Record()
    rest = _BRACKETS.sub(lambda match: "" if _take(probe, match[0][1:-1]) else match[0], text)
    rest = rest.removesuffix(" .")
    return not rest.strip(_EDGE) or _take(probe, rest) or _take_list(probe, rest, whole=True)


def may_be_title(text: str) -> bool:
    """Tell whether a phrase like "Mask R-CNN", which reads as a name, can be a title."""
    is_dated = re.search(r"\d{4}|['’]\d\d", text)
    return not is_dated and len(text.split()) > 1 and not is_sure_byline(text)


def split_title(text: str) -> tuple[str | None, str]:
    """Return the title of a citation that marks none, and all the rest."""
    cited = _CITED_FIRST.match(text)
    if cited and is_sure_byline(cited["names"]):
        own, rest = _split_phrases(text[cited.end() :])
        if own and not is_detail(own):
            return own, f"{cited['names']}\n{cited['where']}\n{rest}"
    return _split_phrases(text)


def _split_phrases(text: str) -> tuple[str | None, str]:
    phrases = sentences(text)
    found = [at for at, phrase in enumerate(phrases) if not is_detail(phrase)]
    found += [at for at, phrase in enumerate(phrases) if may_be_title(phrase)]
    if not found:
        return None, text
    at = found[0]
    _join_subtitle(phrases, at, text)
    title, details = phrases[at], []
    # "Loon, A. B. Tidal sorting" and "A. Loon, B. Reed, Tidal sorting" start with their authors.
    cuts = [match.end() for match in _INITIALS_END.finditer(title)]
    cuts += [match.end() for match in re.finditer(r"\(\d{4}\w?\),? |[,:] ", title)]
    for cut in sorted(cuts, reverse=True)[:40]:
        if at == 0 and _are_leading_names(title[:cut], title[cut:]):
            title, details = title[cut:], [title[:cut]]
            break
    for match in list(re.finditer(r", |(?<=[?!]) | (?=[(\[])| (?=by )", title))[:40]:
        tail = title[match.end() :]
        if is_detail(tail) or (match[0] == ", " and _UNKNOWN_VENUE.fullmatch(tail)):
            title, details = title[: match.start()], [*details, title[match.end() :]]
            break
    return title.strip(" ,."), "\n".join([*phrases[:at], *details, *phrases[at + 1 :]])


def _are_leading_names(head: str, rest: str) -> bool:
    """Tell whether the words before a comma or a colon are authors, and do not open the title."""
    last = re.split(r", | and ", head.strip(" ,:"))[-1].split()
    is_subject = all(is_word(word) and not is_common_given_name(word) for word in last)
    if head.endswith(": ") and "," in head and is_subject:
        return False  # "Ada Loon, Deep Learning: A Survey"
    is_sole = head.endswith(", ") and head.istitle() and not any(map(is_word, last))
    is_sole = is_sole and rest[:1].isupper() and rest.count(", ") > 1 and not is_detail(rest)
    return bool(is_sole or re.search(r"\b[A-Z]\.|,.*,| and ", head)) and is_detail(head)


def _join_subtitle(phrases: list[str], at: int, text: str) -> None:
    """Join a subtitle to its title. After a dash, words not in title case are a remark instead."""
    subtitle = phrases[at + 1] if at + 1 < len(phrases) else ""
    if is_title_case(subtitle) and not is_detail(subtitle):
        joined = (f"{phrases[at]} {dash} {subtitle}" for dash in "-–—")
        if whole := next((each for each in joined if each in text), None):
            phrases[at : at + 2] = [whole]


def add_details(record: Record, text: str) -> None:
    """Fill in the authors, venue, date and identifiers that the text around a title gives."""
    if arxiv := _ARXIV.search(text):
        record.arxiv = arxiv[1]
    if doi := _DOI.search(text):
        record.doi = doi[0]
    text = _NAME_MARKUP.sub("", text).replace("**", "")
    unpublished = [(name, m["venue"]) for name, p in _UNPUBLISHED.items() for m in p.finditer(text)]
    for pattern in _UNPUBLISHED.values():
        text = pattern.sub("", text)
    _take_lines(record, _joined_names(text))
    if unpublished and record.venue is None:
        record.decision, venue = unpublished[0]
        if not (_take_venue(record, venue) or _take_unknown_venue(record, venue)):
            record.venue = venue.strip()


def _joined_names(text: str) -> str:
    """Return the text without the emphasis, asterisks and line ends that part a list of authors."""
    parts = _BETWEEN_NAMES.split(re.sub(r"(,|,? and) *\n\s*", "\\1 \n", text))
    for at in range(1, len(parts), 2):
        left, gap, right = parts[at - 1 : at + 2]
        if not (left.endswith(("*", "_")) or right.startswith(("*", "_", "\n"))):
            continue
        before, name = (sentences(left) or [""])[-1], (sentences(right) or [""])[0]
        name = re.split(r" [(\[]|(?<=[*_]) ", name)[0]
        is_opened = name.startswith(("*", "_"))
        is_marked = name.endswith("*") and not is_opened
        after = "".join(parts[at + 1 : at + 4]).partition(name or "\n")[2]
        # Before a number, what the emphasis sets apart from several names is a journal.
        is_apart = is_opened or (left.endswith(("*", "_")) and not left.startswith(("*", "_")))
        is_named = is_byline(name) or is_sure_byline(name + after.partition("\n")[0])
        is_named = is_named and not (is_apart and _NUMBER_NEXT.match(after))
        is_named = is_named or is_marked or bool(gap.strip(",; "))
        if is_named and not _is_place(name) and is_byline(f"{before}, {name}"):
            parts[at - 1], parts[at + 1] = left.rstrip("*_"), right.lstrip("*_\n")
    return "".join(parts)


def _is_place(name: str) -> bool:
    return bool(read_venue(name)) or is_affiliation(name)


def _take_lines(record: Record, text: str) -> None:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if _take_italic_venue(record, line):
            continue
        if _ITALIC_VENUE.fullmatch(following) and not record.authors and _is_loose_byline(line):
            for part in between_commas(line):
                record.authors += (
                    parse_names(part) if "and " in part else [parse_display_name(part)]
                )
            continue
        line = _BRACKETS.sub(lambda m: "\n" if _take_bracketed(record, m[0][1:-1]) else m[0], line)
        for phrase in sentences(_EMPHASIS.sub(lambda m: f"\n{m[1] or m[2]}\n", line)):
            if _take(record, phrase):
                continue
            if record.authors and _is_dated_venue(phrase, f"{line}. {following}"):
                record.venue = record.venue or phrase
            else:
                _take_list(record, phrase, whole=False)
        _take_italic_journal(record, line)


def _take_bracketed(record: Record, text: str) -> bool:
    """Fill in what brackets hold. Only "et al." or a year shows a name there to be the paper's."""
    if _take(record, text, people=False):
        return True
    text = text.strip(_EDGE)
    if not record.authors and re.search(r" et al\.?, .*\d{4}$", text):
        return _take_list(record, text, whole=False)
    found = _UNKNOWN_VENUE.fullmatch(text)
    is_named = found and (mentions(found[1], "source") or re.match(r"(?:IEEE|ACM) ", text))
    return bool(is_named) and _take_unknown_venue(record, text)


def _is_dated_venue(phrase: str, line: str) -> bool:
    """Tell whether a known venue has a full stop before its year, as in "Nature. 1988"."""
    return line.partition(f"{phrase}. ")[2][:4].isdigit() and bool(known_venue(phrase))


def _take_italic_journal(record: Record, line: str) -> None:
    """Take the venue from italics within a line, if it is known or a year or volume follows."""
    for italic in _EMPHASIS.finditer(line):
        name = (italic[1] or italic[2]).strip(_EDGE)
        is_numbered = _NUMBER_NEXT.match(line, italic.end()) and not re.search(r"[\d,]", name)
        is_source = read_venue(name) or mentions(name, "source")
        is_person = not is_source and _is_person(name)
        is_decision = not is_source and normal_decision(name)
        if is_decision or (is_person and parse_names(name)[:1] == record.authors[:1]):
            continue
        if is_person and line.endswith(", ", 0, italic.start()):
            # It is a journal or the last author, so the list cannot be called whole.
            record.more_authors = bool(record.authors)
        elif (
            read_venue(name)
            or (is_numbered and is_title_case(name))
            or (" " not in name and not name.islower() and _VOLUME_NEXT.match(line, italic.end()))
        ):
            record.venue = record.venue or name


def _take_italic_venue(record: Record, line: str) -> bool:
    """Take the venue from a line in italics.

    Many lists, and a catalog's own export, give "Venue Year (decision)" a line in italics.
    """
    match = _ITALIC_VENUE.fullmatch(line)
    if not match or not (
        record.authors or (match[2] and not is_sure_byline(match[1].strip(_EDGE)))
    ):
        return False
    if not match[2] and (len(match[1].split()) > 12 or is_sure_byline(match[1])):
        return False
    if not match[2] and match[1].endswith(".") and not is_title_case(match[1]):
        return False  # A sentence about the paper.
    record.venue = record.venue or with_workshop(match[1].strip(_EDGE)) or None
    record.year, record.decision = int(match[2]) if match[2] else record.year, match[3]
    return True


def _is_loose_byline(line: str) -> bool:
    """Tell whether a line between title and venue can be authors, which may be organisations."""
    is_plain = not re.search(r"[\d*;|:\[]|\.,|et al|\b[A-Z]{1,2}(?:,|$)", line)
    return is_plain and all(len(name.split()) < 8 for name in line.split(", "))


def take_date(record: Record, text: str) -> bool:
    """Fill in the year and date, if the text is only a date."""
    if match := _DATE.fullmatch(text):
        if record.year is None:
            record.year = int(match[1])
            if match[2]:
                record.date = "-".join(f"{int(part):02}" for part in match.groups() if part)
        return True
    if match := _MONTH_AND_YEAR.fullmatch(text):
        day = re.sub(r"\D", "", match["day"] or match["later_day"] or "")
        month = _MONTHS.index(match["month"].casefold()[:3]) + 1
        if day and take_date(record, f"{match['year']}-{month}-{day}"):
            return True
        record.year = record.year or int(match["year"])
        return True
    if match := re.fullmatch(r"['’]([0-2][0-9])", text):
        record.year = record.year or int(match[1]) + 2000
    return match is not None


def _take(record: Record, phrase: str, *, people: bool = True) -> bool:
    """Fill in the one thing that a phrase is, unless an earlier phrase gave it."""
    phrase = _LEAD_IN.sub("", phrase.strip().lstrip(_EDGE).rstrip(_EDGE.replace(".", "")))
    if take_date(record, phrase.rstrip(".")) or _take_venue(record, phrase.rstrip(".")):
        return True
    if take_short_citation(record, phrase) or _take_dated_journal(record, phrase):
        return True
    if (honour := _HONOUR.search(phrase)) and _take_venue(record, phrase[: honour.start()]):
        return True
    date, _, employer = phrase.partition(", ")
    if _DATE.fullmatch(date) and is_affiliation(employer):
        add_affiliation(record, employer)
        return take_date(record, date)
    if _SOCIETY_JOURNAL.fullmatch(phrase):
        record.venue = record.venue or phrase.rstrip(".")
        return True
    if not (people and is_byline(phrase)) or _ends_in_source(phrase):
        return False
    names = (
        re.sub(r"\([^()]*\)|[*†‡]|^\[\d+\] |(?<=\w\w)\.$", "", phrase)
        .replace("·", ";")
        .replace("•", ";")
    )
    if not record.authors:
        record.authors = parse_names(without_affiliations(record, names))
        record.more_authors = is_cut(names)
    return True


def _ends_in_source(names: str) -> bool:
    """Tell whether the last of what look like names is a venue, as in "Ada Loon, ICML Workshop"."""
    _, comma, last = names.rpartition(", ")
    return bool(comma and (read_venue(last) or mentions(last, "conference")))


def _take_dated_journal(record: Record, phrase: str) -> bool:
    """Fill in a journal that is not listed but is plainly one, as in "2019 Nature Methods"."""
    found = _YEAR_AND_NAME.fullmatch(phrase)
    if not (found and is_title_case(name := found["name"])):
        return False
    if not (mentions(name, "source") or name.split()[0] in _JOURNAL_FAMILIES):
        return False
    record.venue = record.venue or name
    return take_date(record, found["year"])


def with_workshop(text: str) -> str:
    """Spell out the workshop that "PondML @ NeurIPS 2023" means. Any other text stays as it is."""
    event, at, host = (part.strip() for part in text.partition("@"))
    if not (at and is_known_conference(host)) or normal_decision(text):
        return text
    words = set(event.lower().split())
    is_track = words <= word_list("venues.parts") | word_list("venues.noise")
    is_lead_in = words.intersection(load_table("markdown.toml")["not_workshops"].split())
    return text if is_track or is_lead_in else f"{event} Workshop @ {host}"


def _take_venue(record: Record, phrase: str) -> bool:
    first = phrase.partition(",")[0]
    if "," in phrase and not read_venue(first) and (is_byline(first) or len(first.split()) > 2):
        return False
    names = phrase.rpartition(",")[0]
    if "," in names and not read_venue(names) and is_sure_byline(names):
        return False
    phrase = with_workshop(phrase)
    known = read_venue(phrase)
    if known and not read_venue(re.split(r"[:(\[]", phrase)[0]) and len(phrase.split()) > 4:
        # A title that ends in "(CVPR 2020)".
        return False
    venue, year = venue_and_year(phrase) if known or len(phrase.split()) < 4 else (None, None)
    if not (venue and (known or year)):
        return False
    if record.venue is None:
        record.venue = phrase if known and known.decision else venue
        # The venue's year is the paper's, even where the list dates its preprint.
        if year and year != record.year:
            record.year, record.date = year, None
        elif month := re.search(r" (20\d\d[./]\d\d?)$", phrase):  # "arXiv 2021.03"
            take_date(record, month[1])
        elif last := re.search(r"\d, ((?:19|20)\d\d)$", phrase):  # Its pages may be like years.
            take_date(record, last[1])
    return True


def _take_list(record: Record, phrase: str, *, whole: bool) -> bool:
    """Fill in authors, and then a venue or date, as in "Ada Loon, Bo Reed, ICML 2020"."""
    parts = phrase.split(", ")
    if len(parts) < 2:
        dated = re.fullmatch(r"(.{3,200}) ((?:19|20)[0-9]{2})", phrase.strip(_EDGE))
        if dated and is_sure_byline(dated[1]):
            return _take(record, dated[1]) and take_date(record, dated[2])
        return not whole and _take_unknown_venue(record, phrase)
    for end in range(len(parts) - 1, max(len(parts) - 5, 0), -1):
        had_authors = bool(record.authors)
        if _take(record, ", ".join(parts[:end])):
            taken = [
                _take(record, part, people=False) or _take_unknown_venue(record, part)
                for part in parts[end:]
            ]
            left = [part for part, is_taken in zip(parts[end:], taken, strict=True) if not is_taken]
            if record.authors and not had_authors and not taken[0] and any(map(_is_person, left)):
                record.more_authors = True  # A name in no usual form has cut the list short.
            return all(taken)
    if whole:
        return False
    taken = [_take(record, part, people=False) for part in parts[-4:]]
    return _take_unknown_venue(record, phrase) or any(taken)


def _is_person(text: str) -> bool:
    return is_byline(text.removeprefix("and ")) and not _is_place(text)


def _take_unknown_venue(record: Record, phrase: str) -> bool:
    if match := _UNKNOWN_VENUE.fullmatch(phrase.strip(_EDGE)):
        name = match[1]
        # With no authors before it, the "Kaplan" of "Kaplan 2020" is as likely one of them.
        is_named = mentions(name, "source") or re.search("[A-Z]{2}|[a-z][A-Z]", name)
        is_personal = not is_named and (is_byline(name) or " " not in name)
        if is_affiliation(name) and not mentions(name, "conference"):
            add_affiliation(record, name)
        elif name.lower() in word_list("venues.topics"):  # "Fall 2020"
            return False
        elif record.authors or not is_personal or read_venue(name):
            record.venue = record.venue or name
        return take_date(record, match[2])
    return False
