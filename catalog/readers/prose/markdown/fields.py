"""Named fields in Markdown: a line such as "**Authors:** ...", or a table's cell."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from catalog.model import Carried, Link, Record
from catalog.readers.columns import load_table, normalize_label
from catalog.readers.dates import parse_date
from catalog.readers.prose.affiliations import without_affiliations
from catalog.readers.prose.markdown.citations import add_details, take_date
from catalog.readers.prose.markdown.links import (
    CLOSE,
    GAP,
    OPEN,
    is_scholarly,
    kind_announced,
    take_links,
)
from catalog.readers.prose.paragraphs import before_open_bracket, is_title_case
from catalog.text.names.et_al import is_cut
from catalog.text.names.parsing import parse_names
from catalog.text.names.words import is_common_given_name

EMOJI = r"(?<!\w):[a-z][a-z0-9_+-]{1,30}:|[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\ufe0f]\u200d?"
#: A star that does not end bold text. Of three in a row, the first closes italics inside it.
STAR_IN_BOLD = r"\*(?!\*(?!\*))"
BOLD = re.compile(rf"\*\*(?:[^*]|{STAR_IN_BOLD})++\*\*\s*")
_ICONS = re.compile(rf"^(?:{EMOJI}|\s)++")
_ICONS_IN_BOLD = re.compile(rf"^\*\*(?:{EMOJI}|\s)++")
_ESCAPE = re.compile(r"\\([\\`*\[\]<>|~$_&#.)+=-])")
_LINE_START = re.compile(r"\s*+(?:>\s*+)*+(?:[-*+]\s++)?")
_NAME = r"(?P<name>[^\W\d_][^*_:：\[\]<>\n]{0,40}+)"
_LABELS = (
    re.compile(rf"(?P<mark>\*\*|__|[*_]) ?{_NAME}(?:[:：] ?(?P=mark)|(?P=mark) ?[:：])"),
    re.compile(rf"{_NAME}[:：](?!//)"),
    re.compile(r"(?:\*\*)?(?P<name>Abstract|ABSTRACT|Authors|摘要)(?:\.?\*\*|$)"),
    # The whole line is in bold.
    re.compile(r"\*\*(?P<name>Title|Authors?):(?=.*\*\*\s*$)"),
)
#: A longer name before a colon is the first half of a title.
_MAX_NAME_WORDS = 3
#: Text beside a link of more words than this is a title, and not a remark such as "coming soon".
_MAX_REMARK_WORDS = 3
#: The name in a record's `extra` of authors such as "Loon, Tarvick", who may be one person or two.
ONE_OR_TWO = "authors as written"
_TWO_WORDS = re.compile(r"[A-Z][^\W\d]++, ([A-Z][^\W\dA-Z]++)")
#: The end of the italics around a venue, or its pages.
_AFTER_VENUE = re.compile(r"(?:(?<=[a-z])\* |,? pp?\. \d).*")
_ARXIV_ID = re.compile(r"\b\d{4}\.\d{4,5}")
_NOTHING = re.compile(r"(?:n/?a|none|null|unknown|tb[ad]|暂无|无)?[\s*_/–—-]*", re.I)


class Field(NamedTuple):
    """A labelled line."""

    #: A field of tags.toml's `markdown_labels`, "link", "citation", or "" for one that is unknown.
    kind: str
    name: str
    value: str


def unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text)


def bare_line(line: str) -> str:
    """Return the line without the marks of a quotation or a bullet."""
    return _LINE_START.sub("", line, count=1).rstrip()


@lru_cache(maxsize=256)
def labelled(line: str) -> Field | None:
    """Return the field that the line gives, if it starts with a label."""
    line = bare_line(line)
    start = _ICONS_IN_BOLD.sub("**", _ICONS.sub("", line, count=1), count=1)
    found = next(filter(None, (label.match(start) for label in _LABELS)), None)
    if not found:
        return None
    name, value = found["name"].strip(), start[found.end() :].strip()
    core = re.sub(r"[(（].*", "", name).strip()
    if len(core.split()) > _MAX_NAME_WORDS:
        return None
    kind = _kinds().get(normalize_label(core)) or _kind_of_link_line(core, value)
    return Field(kind, name, value.removesuffix("**") if found.re is _LABELS[-1] else value)


@cache
def _kinds() -> dict[str, str]:
    table = load_table("tags.toml")["markdown_labels"]
    return {normalize_label(name): kind for kind, names in table.items() for name in names}


def _kind_of_link_line(name: str, value: str) -> str:
    kind = kind_announced(name)
    if kind is None:
        return ""
    text, links = take_links(value, {})
    text = text.lstrip("*_`[<")
    if kind == "page" and len(re.findall(r"[^\W\d_]{2,}", text)) >= _MAX_REMARK_WORDS:
        return "citation" if (links or is_title_case(text)) and not text.startswith(GAP) else "link"
    is_remark = len(re.findall(r"\w+", text)) <= _MAX_REMARK_WORDS
    return "link" if text.startswith((GAP, OPEN)) or (is_remark and not links) else ""


def take_field(record: Record, field: Field, definitions: Mapping[str, str]) -> None:
    """Put a labelled line's value in its place. An unknown field stays under its own name."""
    kind, name, value = field
    if kind == "note":
        record.carried = record.carried or Carried()
        record.carried.notes.append(unescaped(value))
    elif kind in ("abstract", "summary"):
        setattr(record, kind, getattr(record, kind) or unescaped(value) or None)
    elif kind:
        set_field(record, None if kind == "link" else kind, name, value, definitions)
        if normalize_label(name) == "arxiv" and (found := _ARXIV_ID.search(value)):
            record.arxiv = record.arxiv or found[0]
    else:
        # A link to another paper, under "Builds on" say, must not identify this one.
        links = [link for _, link in take_links(value, definitions)[1]]
        record.links += [
            link for link in links if link.kind != "pdf" and not is_scholarly(link.url)
        ]
        record.extra[name] = unescaped(value)


def set_field(
    record: Record, field: str | None, name: str, markdown: str, definitions: Mapping[str, str]
) -> None:
    """Fill in a field, and take the links in it. `name` is what the file calls the field."""
    text, links = take_links(re.sub(r"</?br ?/?>", " ", markdown), definitions)
    announced = kind_announced(name, loosely=True)
    for _, link in links:
        is_vague = link.kind == "other" or (link.kind == "page" and announced == "code")
        if field != "authors" or is_scholarly(link.url):
            record.links.append(Link(announced or "other", link.url) if is_vague else link)
    text = unescaped(re.sub(f"[{OPEN}{CLOSE}{GAP}]", "", text)).strip()
    if field == "venue" and not text and re.search(r"\[\W*arxiv", markdown, re.I):
        text = "arXiv"
    if field == "arxiv":
        record.arxiv = found[0] if (found := _ARXIV_ID.search(markdown)) else record.arxiv
    elif not _NOTHING.fullmatch(text):
        _set(record, field, name, text)


def _set(record: Record, field: str | None, name: str, text: str) -> None:
    bare = text.strip("*_` ")
    if field == "authors":
        names = re.sub(r"\([^()]*+\)|<sup>[^<>]*+</sup>|[*†‡]", "", bare)
        record.authors = parse_names(without_affiliations(record, re.sub("[·•]", ";", names)))
        record.more_authors = is_cut(names)
        if (pair := _TWO_WORDS.fullmatch(names)) and not is_common_given_name(pair[1]):
            record.extra[ONE_OR_TWO] = names
    elif field in ("date", "venue"):
        _set_when_and_where(record, field, name, bare)
    elif field == "keywords":
        record.keywords = [
            word.strip(" `") for word in re.split("[,;，；]|` `", text) if word.strip()
        ]
    elif field:
        setattr(record, field, bare if field == "doi" else text)
    elif name not in ("#", ""):
        record.extra[name] = text


def _set_when_and_where(record: Record, field: str, name: str, text: str) -> None:
    found = Record()
    if not take_date(found, text):
        add_details(found, text)
    if field == "date" and not found.year:
        # In a citation 1859 may be a page, but not in a field for dates.
        found.year, found.date = parse_date(text)
    if field == "venue" and not (found.venue or found.year):
        found.venue = _AFTER_VENUE.sub("", text) or text
    elif field == "venue" and not found.venue:
        found.venue = (
            before_open_bracket(_AFTER_VENUE.sub("", re.sub(r"\W*\d{4}.*", "", text))) or None
        )
    if found.year and found.year != record.year and (found.venue or not record.year):
        record.year, record.date = found.year, None
    if not record.venue:
        record.venue, record.decision = found.venue, record.decision or found.decision
    if found.date and found.year == record.year:
        record.date = found.date
    if not (found.year or found.venue):
        record.extra[name] = text
