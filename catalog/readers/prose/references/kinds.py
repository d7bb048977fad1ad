"""What kind of work a typed reference says it is: a thesis, a patent, a report, a talk."""

import re

from catalog.model import Record
from catalog.readers.columns import load_table
from catalog.readers.prose.references.words import KIND_LETTER, MONTH, THESIS, YEAR

_THESIS = re.compile(rf"(?:^|(?<=[(\[])|(?<=[.,)\]] ))(?:{THESIS})(?=$|[.,;:)\]]| \()")
_DOCTORAL = re.compile(r"ph\.? ?d|d\.?phil|doctor", re.I)
_MASTERS = re.compile(r"(?:unpublished )?m", re.I)
_NUMBER = (
    rf"(?!{MONTH} |{YEAR}\)?\.?$)(?P<number>(?:[A-Z]{{1,6}} )?"
    r"(?:\d{1,3}(?:[, ]\d{3}\b)++|(?=[\w./-]*\d)\w++(?:[./–-]\w++)*+)(?: [AB]\d\b)?)"
)
_PATENT = re.compile(rf"\bPatent(?: App(?:\.|lication))?(?: No\.)? {_NUMBER}")
_REPORT = re.compile(
    r"\b(?:(?:[Tt]ech(?:nical|\.)|Research|Res\.) [Rr]ep(?:ort\b|\.)"
    r"|Report(?= No\.)|(?<=, )Rep\.(?= )"
    rf"|(?:Working|Discussion) [Pp]aper\b|Research Paper(?= No\.))(?:,? [Nn]o\.)?(?: {_NUMBER})?"
)
#: GB/T 7714's "Proceedings of PondML. Oslo: Pond Press, 2016: 770-778".
_LETTERED_IMPRINT = re.compile(
    r"(?:(?P<book>.{3,300})\. )?(?P<address>[^.:：\d]{2,40})[:：] ?(?P<publisher>[^,，:\d]{2,80})"
    rf"[,，] ?(?P<year>{YEAR})(?:[:：] ?(?P<pages>\d+(?:[-–]\d+)?))?\.?"
)
#: BibTeX's "Technical report, Pond Institute, 2016".
_INSTITUTION = re.compile(rf", (?!{MONTH})([A-Z][^,\d]{{1,80}}), (?:{MONTH} )?{YEAR}\.?$")
_BRACKETED = re.compile(r"\[([^\[\]]{3,40})\]")
#: A name that ends at punctuation, other than the full stop of a short word such as "Univ.".
_NAME = re.compile(r"(?:[^.,;:()\[\]\d]|(?<=\b[A-Z])\.|(?<=\b(?:Univ|Inst|Dept))\.|(?<=\bSt)\.)+")
_SCHOOL = re.compile(r"Univ|Institut|Inst\.|College|School|Hochschule|[ÉE]cole|Polit?y?tec|Academy")


def add_kind(record: Record, source: str) -> None:
    """Set the type that the words after a title state, with a thesis's school or a number."""
    if record.type in ("chapter", "paper-conference") and source.startswith(("In", "in")):
        return
    if thesis := _THESIS.search(source):
        record.type, record.container = "thesis", None
        record.publisher = _school(source[thesis.end() :]) or record.publisher
        record.extra["genre"] = _genre(thesis[0])
    elif record.volume and record.container:
        return
    elif patent := _PATENT.search(source):
        record.type, record.issue, record.container = "patent", patent["number"], None
    elif (report := _REPORT.search(source)) and record.type in (None, "book"):
        record.type, record.issue = "report", report["number"]
        if institution := _INSTITUTION.match(source, report.end()):
            record.publisher = record.publisher or institution[1]
    elif source.startswith("Poster presented"):
        record.type = "speech"
    else:
        kinds = load_table("references.toml")["kinds"]
        for label in _BRACKETED.findall(source):
            named = (kind for kind, labels in kinds.items() if re.fullmatch(labels, label, re.I))
            record.type = next(named, record.type)


def add_lettered_kind(record: Record, text: str) -> None:
    """Set the type that a letter such as "[D]" states, and the parts of the imprint after it."""
    found = KIND_LETTER.search(text)
    if not found or not (kind := load_table("references.toml")["letters"].get(found["letter"])):
        return
    record.type = "chapter" if kind == "book" and found["within"] else kind
    imprint = _LETTERED_IMPRINT.fullmatch(text, found.end())
    if imprint and kind not in ("article-journal", "patent"):
        record.address, record.publisher = imprint["address"], imprint["publisher"]
        record.year, record.pages = record.year or int(imprint["year"]), imprint["pages"]
        is_part = record.type in ("chapter", "paper-conference")
        record.container = imprint["book"] if is_part else None


def _genre(words: str) -> str:
    if _DOCTORAL.search(words):
        return "PhD thesis"
    if _MASTERS.match(words):
        return "Master's thesis"
    words = words.removeprefix("Unpublished ").replace("’", "'")
    return words[0].upper() + words[1:]


def _school(text: str) -> str | None:
    """Return the first name that is plainly a school's, or else the only name there is."""
    names = [name for each in _NAME.findall(text) if (name := each.strip())[:1].isupper()]
    names = [name for name in names if not re.fullmatch(MONTH, name)]
    return next(filter(_SCHOOL.search, names), names[0] if len(names) == 1 else None)
