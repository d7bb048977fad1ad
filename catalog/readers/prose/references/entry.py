"""One typed reference as a record: its authors, then perhaps a year, its title and its source."""

import re
from itertools import islice
from typing import NamedTuple

from catalog.model import Link, Name, Problem, Record
from catalog.readers.columns import load_table
from catalog.readers.prose.references.authors import Byline, find_byline, without_title_opening
from catalog.readers.prose.references.books import add_book_in_series
from catalog.readers.prose.references.cite_buttons import read_offered, with_lost_punctuation
from catalog.readers.prose.references.doubts import doubt_about
from catalog.readers.prose.references.kinds import add_kind, add_lettered_kind
from catalog.readers.prose.references.source import (
    add_book_of_essay,
    add_edited_book,
    add_source,
    add_springer_book,
)
from catalog.readers.prose.references.title import is_only_source, split_title
from catalog.readers.prose.references.words import (
    MONTH,
    YEAR,
    EntryText,
    is_capitalised,
    listed,
    mentions,
    words,
)
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_sure_byline
from catalog.text.venues import known_venue

#: The most characters in an entry: room for some five hundred authors.
MAX_ENTRY = 10_000
#: The most characters of title and source. With more, an abstract or a remark has run into the
#: entry.
_MAX_AFTER_AUTHORS = 900
#: The most words in lower case after a title. A journal's name has a few, and a remark or abstract
#: more.
_MAX_SOURCE_WORDS = 20
#: A message quotes this many characters of an unreadable entry.
_QUOTED = 60

_UNDATED = (
    r"n\. ?d\.(?:-[a-z])?|no date|[Ii]n press|[Ff]orthcoming|[Ss]ubmitted|[Aa]ccepted"
    r"|[Uu]nder review|[Ii]n (?:prep(?:aration|\.)?|review|revision)"
)
_DATE = re.compile(
    # Chicago puts the year of a first edition before that of the one cited.
    rf"[.,:;]? ?(?:\({YEAR}\) (?={YEAR}\.))?(?:\((?:(?:\d\d? )?{MONTH} (?:\d\d?, )?)?"
    rf"(?:(?P<bracketed>{YEAR})[a-z]?(?:[-–,/ ][^()]{{1,25}})?|{_UNDATED})\)"
    rf"(?: \({YEAR}\))?"
    rf"|(?:(?P<bare>{YEAR})[a-z]?|{_UNDATED})(?:(?= ?[.,:][ “‘])|(?<=\.)|(?= [A-Z“‘\"«]|[A-Z‘“])))"
)
#: A volume and a page that end an entry in which no journal was found.
_RUN_ON = re.compile(
    r"[^\W\d]\.? \d{1,4}(?: ?\(\d+\))?[:,]? ?(?<=\D)\d{1,6}(?:[-–]\d+)?(?: \(\d{4}\))?$"
)
#: What shows that a title starts with the rest of a list of authors.
_MORE_NAMES = re.compile(
    r"^(?:and|&) |^(?:[A-Z]\.? ){2}|(?:^|[,;] )(?:\w+ )?[A-Z]\.(?: ?[A-Z]\.)*(?:[,;]| [A-Z][a-z]+,)"
)
#: What a list of people has, and "Pathogenesis, Diagnosis and Treatment" has not.
_LIKE_NAMES = re.compile(r"\b[A-Z]\.(?:,| [A-Z])|\bet al\b|^\w+ [\w-]+, [\w-]+ [A-Z]\w+(?:,|$)")
_NUMBER_TITLE = re.compile(
    rf"\. (?P<number>{YEAR})(?::? [^.]{{1,150}})?\. "
    rf"(?P<imprint>[^.\d]{{2,60}}), (?P<year>{YEAR})\.?$"
)
_FOOTNOTE_END = re.compile(
    rf"(?:\(|, |{MONTH} ){YEAR}\)(?:[:,] (?:[a-z]{{1,4}}\. )?[\divxl–, n-]+)?"
    r"(?:\.?$|[.,] (?:http|doi))"
)
_PUBLICATION = re.compile(
    r"In [A-Z\d]|Tech(?:nical|\.) [Rr]ep|(?:PhD|Master['’]s) thesis|Accessed\b"
)
_SQUARE_YEAR = re.compile(rf"(?<= )\[({YEAR}[a-z]?)\]")
#: A volume or pages, or an imprint and a page, which no title has.
_LOCATION = re.compile(
    r"\b(?:[Vv]ol|pp)\.? \d+(?:[-–]| pp)| \d+\([^()]{1,15}$"
    r"|(?:\d ?\([^()]{1,15}\)|, \d+): ?[A-Z]?\d+(?:[-–]\w+)?$"
    rf"|, {YEAR}\), \d"
)
_PUNCTUATION = re.compile(r"[ .,:;]*")
_DOI = re.compile(
    r"\b10\.\d{4,9}/(?:[^\s\"“”]|(?<=[/_-]) (?=[\w.-]{0,30}\d)|(?<=\.) (?=\d\S*[./]\w))+"
)
_URL = re.compile(r"(?:https?://|www\.)[^\s<>\"“”]+")
_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf)/|[:. ] ?)|\babs/)(\d{4}\.\d{4,5}|[a-z-]{2,20}/\d{7})", re.I
)
_PMID = re.compile(r"\bPMID:? ?(\d{1,9})\b")
#: Where an entry stops describing the work, and says where and when it was found.
_LOCATOR = re.compile(
    r"[ ,;](?:[(\[<]?(?:https?://|www\.|(?i:doi):? ?(?=10\.|http)|10\.\d{4,9}/|URL:? (?=http)"
    r"|PMID|Epub \d|Retrieved (?:from|on|\d|[A-Z])|Available(?: (?:at|from|online)|:)"
    rf"|(?:[Ll]ast )?(?:[Aa]ccessed|[Vv]iewed|[Vv]isited|cited):? (?:on )?(?:\d|{MONTH}))"
    r"|\[Online\])"
)
#: A date after these words is that of a visit, and not the work's.
_ACCESS = re.compile(
    r"(?i:\b(?:online; )?(?:last )?(?:accessed|retrieved|viewed|visited|cited|Epub)\b)"
)
_OTHER = load_table("references.toml")["other_work"].replace("\n", "")
#: Where an entry may go on to another work, whose DOI and year are not its own.
_OTHER_WORK = re.compile(
    rf"(?:(?<=[.;]) [(\[]?|(?<=[\w)]) [(\[])(?i:{_OTHER})(?!\w)"
    rf"|(?<=\d\.) (?=(?:[A-Za-z]+ ){{1,6}}[A-Z][a-z]+(?: et al\.)? \({YEAR}\))"
)
#: What stands within a reference, and says nothing of the work's title, year or source.
_ASIDE = re.compile(
    r" \[(?:published (?:correction|erratum)s?|retract\w+|Updated) [^\[\]]{1,400}\](?:(?<=\d\])\.)?"
    rf"|(?<=\(\d{{4}}) \[{YEAR}\](?=\))"  # The year of the first edition
    r"|(?<=[\"”]) \(PDF\)"
    r"|(?<=[A-Za-z]\d\.) (?=\d\d?(?:[-:][ A-Za-z]| [a-z]{2}))"  # Google Scholar's "Qwen2. 5"
    rf"|(?<=, \d{{4}}\.) \d\d?(?:, \d\d?)*+$"  # The pages that cite it
    r"|(?<= )\((?=\(in press\)\))|(?<= \(in press\))\)"
    # The short form by which it is cited, as in "Loon et al. 2019: A. Loon/B. Reed".
    rf"|^(?P<cited>[^\d:/]{{2,40}}?)(?:/[^\d:]{{2,60}}| et al\.)? {YEAR}[a-z]?: "
    r"(?=(?:\w\.[ -]?){1,4}(?P=cited)\b)"
)
#: The most places that are tried as the start of another work. It bounds the work on one entry.
_MAX_OTHER_WORKS = 3
_CONSULTED = re.compile(
    rf" ?[\[(](?:cited|[Aa]ccessed):? [^\[\]()]{{0,30}}{YEAR}[^\[\]()]{{0,9}}[\])]"
)


class ParsedEntry(NamedTuple):
    record: Record
    #: Whether only a reference looks so: names, a year or a source, and no prose after the title.
    is_sure: bool
    #: Why the title may begin or end elsewhere, if anything speaks for that.
    doubt: str | None = None


def parse_entry(entry: EntryText, previous: list[Name]) -> ParsedEntry | str:
    """Parse an entry, or return why that fails. `previous` are the authors of the entry above."""
    if len(entry.text) > MAX_ENTRY:
        return "it is too long for a reference"
    while aside := _ASIDE.search(entry.text):
        entry = entry.without(*aside.span())
    for other in islice(_OTHER_WORK.finditer(entry.text), _MAX_OTHER_WORKS):
        own = _parse_work(entry._replace(text=entry.text[: other.start()]), previous)
        # "Comment on: Herons" may also be the title, and then the source is still to come.
        if isinstance(own, str) or not own.record.title:
            continue
        if own.record.container or own.record.publisher or own.record.pages or own.record.doi:
            # PubMed ends with the paper's own PMID, and gives an erratum none.
            if "Erratum in" in other[0] and (pmid := _PMID.search(entry.text)):
                own.record.pmid = pmid[1]
            return own
    return _parse_work(entry, previous)


def _parse_work(entry: EntryText, previous: list[Name]) -> ParsedEntry | str:
    if offered := read_offered(entry.text):
        add_identifiers(offered.record, entry.text)
        return ParsedEntry(offered.record, True, offered.doubt)
    entry = with_lost_punctuation(entry._replace(text=_SQUARE_YEAR.sub(r"(\1)", entry.text)))
    byline = find_byline(entry, previous)
    if byline is None:
        return "it does not start with its authors"
    byline = without_title_opening(byline, entry.text)
    record = Record()
    record.editors, record.authors = (
        (byline.names, []) if byline.are_editors else ([], byline.names)
    )
    add_identifiers(record, entry.text)
    date = None if _is_number_title(entry.text, byline) else _DATE.match(entry.text, byline.end)
    if date and (year := date["bracketed"] or date["bare"]):
        record.year = int(year)
    gap = _PUNCTUATION.match(entry.text, date.end() if date else byline.end)
    assert gap
    described = entry._replace(text=_without_locators(entry.text, gap.start()))
    if len(described.text) - gap.end() > _MAX_AFTER_AUTHORS:
        return "it is too long for a reference"
    title, source, is_title_sure = _add_work(record, described, gap)
    if date and not (date["bracketed"] or date["bare"]):
        record.year = None
    record.title = title or None
    is_footnote = _is_footnote(entry.text, byline)
    if is_footnote and (entry.text.startswith(("“", '"'), gap.end()) or not record.volume):
        record.pages = None  # A footnote gives the page that it quotes, not those of the work.
    if is_footnote and (record.type == "book" or entry.text.startswith(("“", '"'), gap.end())):
        # Quotation marks or an imprint show that "Mud and Clay" is a title, and not two people.
        byline = byline._replace(is_sure=True)
    if entry.blocks and record.links:
        # BibTeX has set the authors apart, so an address alone makes a reference.
        byline = byline._replace(is_sure=True)
    if reason := _why_unreliable(record, byline, gap[0], source, is_dated=bool(date)):
        return reason
    is_brief = sum(map(str.islower, words(source))) <= _MAX_SOURCE_WORDS
    # "Ada Loon" and "PebNet" could also start a title, so the rest must speak for them.
    is_person = _are_people(byline)
    is_set_off = "." in gap[0] and len(title.split()) > 2
    is_published = date and (record.publisher or record.container or record.links)
    is_set_off = is_set_off or bool(is_published and any(name.literal for name in byline.names))
    is_cited = (
        byline.is_sure or is_footnote or (is_set_off and bool(date or is_person or record.pages))
    )
    is_sure = is_brief and is_cited and bool(record.year or date or record.container)
    doubt = doubt_about(record, described, gap.end(), source)
    return ParsedEntry(record, is_sure, doubt if is_title_sure else "it may go on after this")


def _add_work(record: Record, entry: EntryText, gap: re.Match[str]) -> tuple[str, str, bool]:
    """Fill in what follows the authors and the `gap` after them.

    Return the title, the text after it, and False if what was taken for a series may be its end.
    """
    start = gap.end()
    if (is_sure := add_book_in_series(record, entry, start)) is not None:
        title = record.title or ""
        return title, entry.text[start + len(title) :].lstrip(" .,"), is_sure
    title, source = split_title(entry, start, after_comma=bool(re.search("[,:]", gap[0])))
    is_quoted = re.search(r'[.?!][”"] $', entry.text.removesuffix(source)[-3:])
    is_in_book = add_springer_book(record, source) or add_edited_book(record, source)
    if not (is_in_book or (is_quoted and add_book_of_essay(record, source))):
        add_source(record, source)
        add_kind(record, source)
        add_lettered_kind(record, entry.text)
    end = entry.emphasis.get(len(entry.text) - len(source))
    if end and title and record.doi and not (record.container or record.publisher or record.type):
        record.container = entry.text[len(entry.text) - len(source) : end].removesuffix(".")
    return title, source, True


def parse_authorless(entry: EntryText) -> Record | None:
    """Read an entry that opens with a title set off by markup, if only a source follows."""
    text = entry.text
    byline = find_byline(entry, [])
    date = _DATE.match(text)
    if byline and (byline.is_sure or _are_people(byline)):
        return None
    gap = _PUNCTUATION.match(text, date.end() if date else 0)
    assert gap
    start = gap.end()
    if not (entry.blocks or start in entry.emphasis or text.startswith("“", start)):
        return None
    described = entry._replace(text=_without_locators(text, start), blocks=[start, *entry.blocks])
    title, source = split_title(described, start, after_comma=False)
    is_source = not words(source) or _is_publication(source) or text.startswith("“", start)
    if not words(title) or is_sure_byline(title) or not (date or is_source):
        return None
    record = Record(
        title=title, year=int(date["bracketed"]) if date and date["bracketed"] else None
    )
    add_identifiers(record, text)
    add_source(record, source)
    add_kind(record, source)
    return record if record.year or record.links or record.doi else None


def _are_people(byline: Byline) -> bool:
    return not any(name.literal or any(map(is_word, words(str(name)))) for name in byline.names)


def _is_publication(text: str) -> bool:
    """Tell whether the text says where a work appeared, with no title before that."""
    phrase = re.split(r"[.,] ", text)[0]
    is_publisher = is_capitalised(phrase) and mentions(phrase, "publisher") and ". " not in text
    return is_publisher or is_only_source(text) or bool(_PUBLICATION.match(text))


def _is_number_title(text: str, byline: Byline) -> bool:
    """Tell whether the "1984" after the authors is a title, in a style that ends with the year."""
    found = _NUMBER_TITLE.match(text, byline.end - text.endswith(".", 0, byline.end))
    if not found or found["number"] == found["year"] or not is_capitalised(found["imprint"]):
        return False
    return _has_full_given_name(byline) and not mentions(found["imprint"], "conference")


def _is_footnote(text: str, byline: Byline) -> bool:
    """Tell whether an entry is a Chicago note: given names first, a comma, a year in brackets."""
    is_spoken = _has_full_given_name(byline) and text.startswith(byline.names[0].given)
    is_dated = _FOOTNOTE_END.search(text, byline.end)
    return is_spoken and text.startswith(", ", byline.end) and bool(is_dated)


def _has_full_given_name(byline: Byline) -> bool:
    return bool(byline.names) and any(len(word) > 1 for word in words(byline.names[0].given))


def _without_locators(text: str, start: int) -> str:
    text = text[:start] + _CONSULTED.sub("", text[start:])
    if not (found := _LOCATOR.search(text, start)):
        return text
    # Some styles put the year after the address.
    located = _ACCESS.split(text[found.start() :])[0].rstrip(" ,;([")
    year = re.search(rf"(?:, (?:{MONTH} )?{YEAR}| \((?:{MONTH} )?{YEAR}\))\.?$", located[-24:])
    kept = text[: found.start()].rstrip(" ,;")
    return kept + year[0] if year else kept


def says_where_found(line: str) -> bool:
    """Tell whether a line opens with an address or a date of access, or leads to another work."""
    return bool(_LOCATOR.match(f" {line}") or _OTHER_WORK.match(f". {line}", 1))


def _why_unreliable(
    record: Record, byline: Byline, gap: str, source: str, *, is_dated: bool
) -> str | None:
    """Return why the record that was read cannot be trusted, or None."""
    title = record.title or ""
    is_number = title.isdigit() and "." in gap and record.year and not record.volume
    if not (words(title) or (is_number and words(source))):
        record.title = None
        is_located = (record.container and record.pages) or record.doi or record.arxiv
        return None if is_located and byline.is_sure else "no title was found after its authors"
    if not (is_dated or record.year or record.doi or record.arxiv or record.container):
        is_placed = record.links or re.search(rf"(?i:{_UNDATED})\.?$", source)
        return None if is_placed and byline.is_sure else "it has no year and no source"
    if not (byline.is_sure or record.container or record.publisher) and _is_publication(title):
        return "it does not start with its authors"
    # "Loon and Reed (2019) showed that" is a sentence.
    if gap == " " and title.split()[0].isalpha() and title.split()[0].islower():
        return "it reads like a sentence"
    is_cut_at_label = re.search(r"[,.] [Nn]o$|[ (](?:[Vv]ol|pp?)$", title[-6:])
    if (is_cut_at_label and source[:1].isdigit()) or _LOCATION.search(title):
        return "its title cannot be told from its journal"
    if title.lower() in listed("journal_abbreviations") and not is_word(title):
        return "its title cannot be told from its journal"
    if not (record.container or words(source)) and _RUN_ON.search(
        f"{title}. {source}".rstrip(". ")[-40:]
    ):
        return "its title cannot be told from its journal"
    if not is_dated and gap.lstrip(".").startswith((",", ";")) and _MORE_NAMES.search(title):
        return "its authors cannot be told from its title"
    if (_LIKE_NAMES.search(title) or not byline.is_sure) and is_sure_byline(title):
        return "its authors cannot be told from its title"
    if not (record.container or record.publisher) and title.isupper() and known_venue(title):
        return "no title was found after its authors"
    return None


def add_identifiers(record: Record, text: str) -> None:
    """Fill in the DOI, arXiv id, PMID and links that the text holds."""
    if doi := _DOI.search(text):
        record.doi = _unpunctuated(doi[0].replace(" ", ""))
    if arxiv := _ARXIV.search(text):
        record.arxiv = arxiv[1]
    if pmid := _PMID.search(text):
        record.pmid = pmid[1]
    urls = dict.fromkeys(map(_unpunctuated, _URL.findall(text)))
    record.links = [Link("other", url) for url in urls if "doi.org" not in url]


def _unpunctuated(address: str) -> str:
    """Return an address without the sentence's punctuation, or a bracket that it did not open."""
    address = address.rstrip(".,;")
    for opener, closer in ("()", "[]", "<>", "{}"):
        if address.endswith(closer) and address.count(closer) > address.count(opener):
            address = address[:-1].rstrip(".,;")
    return address


def unreadable(place: str, text: str, reason: str) -> Problem:
    shown = text if len(text) <= _QUOTED else text[:_QUOTED].rstrip() + "…"
    return Problem("rejected", place, f'cannot read the reference "{shown}": {reason}')


def untitled(place: str) -> Problem:
    return Problem("warning", place, "the reference gives no title")


def doubtful(place: str, title: str | None, doubt: str) -> Problem:
    return Problem("warning", place, f'check the title, since {doubt}: "{title}"')
