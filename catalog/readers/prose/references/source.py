"""What follows the title of a typed reference: journal or book, volume, pages and year."""

import re

from catalog.model import Record
from catalog.readers.prose.paragraphs import before_open_bracket
from catalog.readers.prose.references.books import add_series_and_imprint
from catalog.readers.prose.references.words import (
    BRACKETED_IMPRINT,
    CONTRIBUTORS,
    IMPRINT,
    MONTH,
    YEAR,
    is_capitalised,
    listed,
    mentions,
    words,
)
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.names.parsing import parse_names
from catalog.text.venues import read_venue

_PAGE = r"[A-Za-z]{0,3}\d+(?:[A-Z]\d\d|[A-Za-z])?"
_RANGE = rf"{_PAGE}(?: ?[-–—]{{1,2}} ?{_PAGE})?"
_VOLUME = r"(?P<volume>[A-Z]?\d{1,4}[A-Z]?)"
_ISSUE = r"(?P<issue>[^()]{1,20})"
_WHEN = rf"(?:{MONTH} )?(?P<year>{YEAR})[a-z]?"
#: The ways to write volume, issue and pages without labels. Each is matched after the journal.
_LAYOUTS = [
    re.compile(rf"{layout}(?:$|[.,;]| \(| \[)")
    for layout in (
        # 2009 Mar 3;134(9):404-9
        rf"{_WHEN}(?: {MONTH}[\w -]{{0,8}})?(?:; ?|:(?=\d+\())"
        rf"{_VOLUME}(?: Suppl(?: \d+)?)?(?: ?\({_ISSUE}\))?"
        rf"(?:: ?(?P<pages>{_RANGE}))?",
        # 2009, 134 (9), 404-409
        rf"{_WHEN}, {_VOLUME}(?: ?\({_ISSUE}\))?[,:] ?(?P<pages>{_RANGE})",
        # 134, 9 (2009), 404-409
        rf"{_VOLUME}, (?P<issue>[\w–/-]{{1,9}}) \({_WHEN}\), (?P<pages>{_RANGE})",
        # 134, 9, Article 71 (May 2009)
        rf"{_VOLUME}, (?:(?P<issue>[\w–/-]{{1,9}}), )?Article (?P<pages>\d+) \({_WHEN}\)",
        # 134:9, 404-409
        rf"{_VOLUME}:(?P<issue>\d{{1,3}}|\d[-–]\d\d?), (?!{YEAR}[a-z]?\.?$)"
        rf"(?P<pages>{_RANGE})(?=\.?$)",
        # 134, no. 9 (2009): 404-409
        rf"{_VOLUME}(?:(?:,? nos?\. |\.)(?P<issue>\d{{1,4}}(?:[-–/]\d+)?))? \({_WHEN}\)"
        rf"(?:, no\. [\w–-]+)?(?:[,:]? (?:pp?\. )?(?P<pages>{_RANGE}))?",
        # 134, no. 9 (Spring): 404-409
        rf"{_VOLUME}, nos?\. (?P<issue>[\d–/-]{{1,9}})(?: \([^()\d]+\))?: (?P<pages>{_RANGE})",
        # 134(9), 404-409
        rf"{_VOLUME}(?: ?\({_ISSUE}\))?[,:] ?(?:pp?\. ?)?(?P<pages>{_RANGE})",
        rf"{_VOLUME} ?\({_ISSUE}\)",
    )
]
_LABELLED = {
    "volume": re.compile(r"(?:\b[Vv]ol(?:\.|ume)?|\bv\.) ?([A-Z]?\d+)\b"),
    "issue": re.compile(r"\b(?<!Art\. )(?:[Nn]os?\.|n\.|[Ii]ssue) ?(\d+(?:[-–]\d+)?)\b"),
    "pages": re.compile(rf"\b(?:pp?\.? ?|[Pp]ages? )(?=[A-Z]?\d)({_RANGE})\b"),
}
_IN = re.compile(r"[Ii]n(?: ?: ?|[.,]? )(?!press)|(?:Paper p|Poster p|P)resented at:? (?:the )?")
_PAGES_FIRST = re.compile(rf"(?:[Pp]p?\.|Pages) ({_RANGE})[.,]? (?:[Ii]n|of)[:.]? ")
_EDITORS = re.compile(
    r"(.{3,600}?),? (?:\([Ee]ds?\.?(?: (?:&|and) Trans\.)?\)|editors?\b|[Ee]ds?\.)[.,:]? "
)
_GAP = r"(?:[.,;:]? |(?<=[^\d\s])[.,;])"
_NAME_END = re.compile(
    rf"{_GAP}\(?(?:(?:[Vv]ol(?:ume)?|[Pp]p|p|[Pp]ages?|[Nn]o|v|[Cc]h(?:ap(?:ter)?)?)\.? ?[A-Z]?\d"
    r"|edited by|ser\. |\(?(?<!Int\. )[Ee]ds?\b)"
    rf"|{_GAP}\(?(?:{MONTH} (?:\d\d?, )?)?[A-Za-z]?\d+[A-Za-z]?"
    rf"(?=$|[.,;:()/–-]| [(\d;:]| pp?\.| nos?\.| {MONTH}| Suppl)"
    r"|[.,] (?:URL|Available|Retrieved|ISBN|ISSN)\b"
)
_FULL_STOP = re.compile(
    r"(?:(?<=\w{7})|(?<=\b[a-z]{4})|(?<=\b[a-z]{5})|(?<=\b[a-z]{6}))\. |(?<=\))\. "
)
_YEAR = re.compile(
    rf"(?P<before>\(|[.,;] |(?<=[^\d\s])[.,;]|^|{MONTH} |(?<!\d\))(?<![:–-]) )"
    rf"(?P<year>{YEAR})[a-z]?"
    rf"(?=(?P<after>\)| ?[,;:]| ?\.(?!\d)|$| {MONTH}| \[))"
)
_NOT_A_YEAR = re.compile(rf"\b(?:pp?|[Vv]ol|[Nn]o|[Pp]ages?|[Vv]olume|Article)\.? ?{_RANGE}")
_EDITION = re.compile(r"\(?(\d+)(?:st|nd|rd|th) edn?\b\.?\)?[.,]? ?")
#: The edition after a book's title, as in "Shores (2nd ed., pp. 10-30)".
_LATER_EDITION = re.compile(r"(?<=[(,.])( ?)(\d+)(?:st|nd|rd|th) (?:edn?|edition)\b\.?,? ?")
#: A footnote puts the editors after the book's title.
_LATER_EDITORS = re.compile(r", (?:eds?\.|edited by) ((?:(?!, (?:trans|vol)\b)[^()\d])++)")
#: IEEE's name of a series, between the book's title and its editors.
_SERIES = re.compile(r", ser\. [^,\d]{2,150}(?=, )")
_PART_OF_BOOK = re.compile(r"(?:[Cc]h(?:ap(?:ter)?)?|[Vv]ol(?:ume)?|[Ss]ection)\.? ?\d")
#: IEEE puts the editors after the book's title, and their role after them.
_EDITORS_AFTER = re.compile(
    r"(?<=\w\w), ((?:[A-Z]\.[ -]?){1,3} ?[^\d()]{2,300}?), Eds?\.(?!\)|, (?!vol|no\.|ch\.|pp\.|\d))"
)
_PATENT = re.compile(
    r"\(?(?:[\w.]+ ){0,3}Patent(?: App(?:\.|lication))?(?: No\.)? [A-Z]{0,2} ?\d[\d,/]{3,}\d"
)
#: Ovid's "[Review] [12 refs]" after a title, or a footnote's translator before the imprint.
_NOTES = re.compile(r"(?:\[[^\[\]]{1,40}\]\.? )+|(?:trans|ed)\b[^()]{1,100}(?=\()")
#: MLA puts the year of a book's first edition before the publisher and year of the one cited.
_FIRST_PUBLISHED = re.compile(rf"{YEAR}\. (?=[A-Z][^\d.]{{2,60}}, {YEAR}\.?$)")
#: MLA has no "In" before the book that holds an essay.
_BOOK_OF_ESSAY = re.compile(
    r"(?P<book>(?:.{3,200}(?=, edited by ))?[^\d]{3,200})"
    r"(?:, (?P<edition>\d+)(?:st|nd|rd|th) ed\.)?(?:, vol\. (?P<volume>\w{1,4})(?<!\d{3}))?"
    rf", (?P<publisher>[^,\d]{{3,60}}), (?P<year>{YEAR}), pp?\. (?P<pages>{_RANGE})\.?"
)
#: SIAM's "in Shores, A. Loon, ed., Dover, 2000, pp. 1-9", and AMS's "Shores (Ada Loon, ed.), ...".
_EDITED_BOOKS = [
    re.compile(rf"{layout}(?:, (?P<imprint>.+?))??, (?:{MONTH} )?(?P<year>{YEAR})(?P<rest>[.,].*)?")
    for layout in (
        r"in (?P<book>(?:(?!\b[A-Z]\.).){3,300}?), "
        r"(?P<editors>(?:[A-Z]\.[ -]?){1,3}[^\d()]{2,300}?(?:[^\W\dA-Z]|al\.)), eds?\.",
        r"(?![Ii]n\b)(?P<book>.{3,300}?) \((?P<editors>[^\d()]{3,300}), eds?\.\)",
    )
]
#: Springer Link's "In: Loon, A. (eds) Shores. SB 2020. Pond Notes(), vol 12. Springer, Cham".
_SPRINGER_BOOK = re.compile(
    r"In: (?P<editors>[^\d()]{3,600}) \(eds\) (?P<book>.{3,300}?)\."
    rf"(?P<meeting>(?: [^.]{{2,40}} {YEAR}\.)?)"
    r" (?P<series>[^.()]{3,150})(?:\(\))?, vol (?P<volume>\d{1,5})(?: ?\.)"
    r" (?P<publisher>[^,.\d]{3,60}), (?P<address>[^.\d]{2,40})\.?"
)
#: A well-known publisher after the name of a book, with the place before or after it.
_LAST_IMPRINT = re.compile(
    r"(?:\. [A-Z][^.:]{1,30}:|,) (?P<publisher>[A-Z][^,:.]{1,50})(?:, [A-Z][\w ]{1,25}){0,2}$"
)
_DOCTORAL = re.compile(r"\b(?:Ph\.? ?D\.?|[Dd]octoral) (?:[Tt]hesis|[Dd]iss)")


def add_book_of_essay(record: Record, text: str) -> bool:
    """Fill in the book, if the text is such as "Shores, Pond UP, 2000, pp. 1-9"."""
    found = _BOOK_OF_ESSAY.fullmatch(text)
    if not found or _IN.match(text) or mentions(text, "conference") or read_venue(found["book"]):
        return False
    publisher = found["publisher"]
    is_known = mentions(publisher, "publisher") or re.search(r"\bUP\b|^U of .* P$", publisher)
    if not (is_known or _stands_for_publisher(found["book"], publisher)):
        return False
    if found["volume"] and not (found["edition"] or ", edited by " in text):
        return False
    record.edition, record.volume = found["edition"], found["volume"]
    record.container, _, editors = found["book"].partition(", edited by ")
    record.editors, record.publisher, record.type = parse_names(editors), publisher, "chapter"
    record.year, record.pages = record.year or int(found["year"]), found["pages"]
    return True


def add_springer_book(record: Record, text: str) -> bool:
    """Fill in the book and its series, if the text is in the form that Springer Link offers."""
    if not (found := _SPRINGER_BOOK.fullmatch(text)):
        return False
    record.editors, record.container = parse_names(found["editors"]), found["book"]
    record.series, record.volume = found["series"], found["volume"]
    record.publisher, record.address = found["publisher"], found["address"]
    record.type = "paper-conference" if found["meeting"] else "chapter"
    return True


def add_edited_book(record: Record, text: str) -> bool:
    """Fill in the book, if its editors stand between its title and its publisher."""
    if "ed" not in text or not (
        found := next(filter(None, (each.fullmatch(text) for each in _EDITED_BOOKS)), None)
    ):
        return False
    if is_sure_byline(found["book"]):
        return False
    record.editors, record.year = parse_names(found["editors"]), record.year or int(found["year"])
    _add_numbers(record, found["rest"] or "", is_journal=False)
    add_series_and_imprint(record, found["imprint"] or "")
    _add_name(record, found["book"], within=True)
    return True


def _stands_for_publisher(book: str, last: str) -> bool:
    """Tell whether the last name before the year is in MLA's place for a publisher.

    A journal would have a volume, and a title that is a list would end in "and".
    """
    if mentions(f"{book} {last}", "source") and ", edited by " not in book:
        return False
    is_list = " and " in last or " & " in last or "," in book.partition(", edited by ")[0]
    return is_capitalised(last) and not is_list and not re.fullmatch(MONTH, last)


def add_source(record: Record, text: str) -> None:
    """Fill in what the text plainly gives. A year that the record has already stays."""
    if first := _FIRST_PUBLISHED.match(text):
        text = text[first.end() :]
    if contributors := CONTRIBUTORS.match(text):
        text = text[contributors.end() :]
    if edition := _EDITION.match(text):
        record.edition, text = edition[1], text[edition.end() :]
    if notes := _NOTES.match(text):
        text = text[notes.end() :]
    if patent := _PATENT.match(text):
        record.type = "patent"
        record.year = record.year or _year(text[patent.end() :])
        return
    if imprint := BRACKETED_IMPRINT.match(text):
        record.publisher, record.type = imprint["publisher"], "book"
        record.year = record.year or int(imprint["year"])
        return
    if leading := _PAGES_FIRST.match(text):
        text = f"In {text[leading.end() :].rstrip('.')}, pp. {leading[1]}"
    within = _IN.match(text)
    text = text[within.end() :] if within else text
    if within and (edition := _LATER_EDITION.search(text)):
        record.edition = edition[2]
        text = (text[: edition.end(1)] + text[edition.end() :]).replace(" ()", "")
    imprint = BRACKETED_IMPRINT.search(text) if within else None
    if imprint and (editors := _LATER_EDITORS.search(text, 0, imprint.start())):
        record.editors, record.publisher = parse_names(editors[1].strip(" ,")), imprint["publisher"]
        text = f"{text[: editors.start()]}, {imprint['year']}"
    elif imprint:
        text = f"{text[: imprint.start()].rstrip()}, {imprint['year']}{text[imprint.end() :]}"
    is_book = bool(within and _SERIES.search(text))
    text = _SERIES.sub("", text) if within else text
    editors = _EDITORS_AFTER.search(text) if within else None
    book = text[: editors.start()] if editors else ""
    if editors and (is_book or (" " in book and not is_byline(book))):
        record.editors = parse_names(editors[1])
        text = f"{text[: editors.start()]}, {text[editors.end(1) :].lstrip(', ')}"
    editors = _EDITORS.match(text) if within and not record.editors else None
    if editors and not re.search(r"\d|\(", editors[1]):
        record.editors, text = parse_names(editors[1]), text[editors.end() :]
    found = _NAME_END.search(text)
    name = text[: found.start()] if found else text
    numbers = text[len(name) :].lstrip(" .,;:")
    is_unnamed = _LABELLED["pages"].match(text) or _PART_OF_BOOK.match(text)
    if not words(name) or name.startswith("(") or is_unnamed:
        name, numbers = "", text
    year = _add_numbers(record, numbers, is_journal=bool(name) and not within)
    if not (record.year or year) and record.pages == str(_year(text)):
        record.pages = None  # In "9(11), 2008" the pages are left out.
    record.year = record.year or year or _year(text)
    if _DOCTORAL.search(text) and not within:
        record.type = "thesis"
    elif not record.volume and not within and (imprint := IMPRINT.fullmatch(text)):
        record.publisher, record.type = imprint["publisher"], "book"
    elif name:
        is_dated = within and not record.publisher and re.match(_WHEN, numbers)
        if is_dated and (imprint := _publisher_after(name)):
            name, record.publisher = name[: imprint.start()], imprint["publisher"]
        _add_name(record, name, bool(within) or numbers.startswith("edited by"))


def _add_numbers(record: Record, text: str, *, is_journal: bool) -> int | None:
    """Fill in volume, issue and pages, and return the year if it stands among them."""
    parts: dict[str, str] = {}
    if is_journal and (found := next(filter(None, (each.match(text) for each in _LAYOUTS)), None)):
        parts = {part: value for part, value in found.groupdict().items() if value}
        # In "ICLR, 2020, pp. 1-9" the first number is no volume.
        if "year" not in parts and re.fullmatch(YEAR, parts["volume"]):
            del parts["volume"]
        if re.search(YEAR, parts.get("issue", "")):
            del parts["issue"]
    for part, pattern in _LABELLED.items():
        if part not in parts and (labelled := pattern.search(text)):
            parts[part] = labelled[1]
    if "pages" not in parts and (bare := re.search(r"(?:^|, )(\d+[-–]\d+)(?:\.|$| \()", text)):
        parts["pages"] = bare[1]
    record.volume, record.pages = parts.get("volume"), parts.get("pages")
    record.issue = parts.get("issue") if record.volume else None
    return int(parts["year"]) if "year" in parts else None


def _year(text: str) -> int | None:
    """Return the year, if the best-placed numbers that can be one agree."""
    found = list(_YEAR.finditer(_NOT_A_YEAR.sub("", text)))
    bracketed = [each for each in found if each["after"] == ")" and each["before"] != " "]
    set_off = [each for each in found if each["before"] != " "]
    years = {int(each["year"]) for each in bracketed or set_off or found}
    return years.pop() if len(years) == 1 else None


def _publisher_after(name: str) -> re.Match[str] | None:
    """Find the imprint that ends the name of a book, if its publisher is plainly one."""
    for gap in re.finditer("[.,] ", name):
        found = _LAST_IMPRINT.match(name, gap.start())
        last = found["publisher"].split()[-1] if found and " the " not in found[0] else ""
        if mentions(last, "publisher") or (found and ":" in found[0] and last in ("IEEE", "ACM")):
            return found
    return None


def _add_name(record: Record, name: str, within: bool) -> None:
    """Take a name for that of a journal, a book or a publisher, if something shows which."""
    if within:
        name = _FULL_STOP.split(name)[0]
        book, _, last = name.rpartition(". ")
        if book and record.editors and mentions(last, "publisher") and ": " not in last:
            name = book
    name = before_open_bracket(name).removesuffix(".").removesuffix("[Internet]")
    name = name.strip(" ,;:‘’“”\"'")
    if "." in name and name.split()[-1].lower() in listed("journal_abbreviations"):
        name += "."
    if name.lower().startswith(("arxiv", "corr")) and record.arxiv:
        record.type = "article"
        record.volume = record.issue = record.pages = None
    elif mentions(name, "conference") or (within and read_venue(name)):
        record.container, record.type = name, "paper-conference"
    elif within:
        record.container, record.type = name, "chapter" if record.editors else None
    elif mentions(name, "publisher") and not record.volume:
        pieces = re.split(r"(?<!\bUniv)(?<!\bAcad)\. |[:,;] ", name)
        publisher = next(piece for piece in pieces if mentions(piece, "publisher"))
        record.publisher = before_open_bracket(publisher) or None
    elif read_venue(name):
        record.container = name
    elif record.volume or record.pages or name.startswith(("Journal ", "Proceedings ")):
        record.container, record.type = name, "article-journal" if record.volume else None
