"""One entry of a Markdown list as a record: its title, then what the rest of it says."""

import re
from collections.abc import Iterator, Mapping

from catalog.model import Link, Name, Record
from catalog.readers.prose.affiliations import is_affiliation
from catalog.readers.prose.markdown.annotations import (
    CO_AUTHORS,
    MAX_TAGS,
    split_prefix,
    take_bracketed_people,
    take_decision,
    take_details,
    take_leading_citation,
    take_title_tags,
    take_venue,
)
from catalog.readers.prose.markdown.citations import is_detail
from catalog.readers.prose.markdown.fields import (
    BOLD,
    EMOJI,
    Field,
    bare_line,
    labelled,
    take_field,
    unescaped,
)
from catalog.readers.prose.markdown.links import (
    CLOSE,
    GAP,
    OPEN,
    is_scholarly,
    only_links,
    take_links,
)
from catalog.readers.prose.markdown.titles import (
    MAX_TITLE,
    NICKNAME,
    holds_title,
    may_follow_nickname,
    title_and_rest,
    without_marks,
)
from catalog.readers.prose.markdown.typed import (
    DESCRIPTION,
    take_cited_title,
    take_labelled_reference,
    take_reference,
    take_typed_source,
)
from catalog.readers.prose.markdown.versions import plain_details, take_published
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.venues import venue_and_year

#: The most characters in one entry: room for a thousand authors and an abstract.
MAX_ENTRY = 30_000
#: A shorter quotation or paragraph under an entry is its lister's remark, not the abstract.
MIN_ABSTRACT = 300
#: The name in a record's `extra` of a PDF on the lister's own site, which has no whole address.
_PDF_PATH = "pdf path"
_IN_ANGLES = re.compile(r"<(\[[^\[\]\n]++\]\([^\s()]++\))>")
_PHRASE = re.compile(r'\[[^\[\]]{1,400}+\]\(|\*\*[^*]{1,400}+\*\*|(?<!\S)["“][^"“”]{1,400}+["”]')
#: The most line ends within a title that an editor wrapped.
_MAX_WRAPS = 3
_LOCAL_PDF = re.compile(r"\]\(([^\s():]{1,300}\.pdf)\)")
_DECORATION = re.compile(
    rf"{EMOJI}|[\x03-\x05]"
    r"|</?(?:sub|sup|div|span|p|font|small|details|summary)\b[^<>]*+>(?=\s|$)|&nbsp;|~~|</?(?:u|ins)>"
)
#: Obsidian's Tasks marks so when an item was added, begun or done.
_TASK_DATE = re.compile(r"(?<=\S )[✅⏳🛫➕❌] \d{4}-\d\d-\d\d")
_LINE_BREAK = re.compile(r"</?br ?/?>|\\$", re.M)
#: A first line in bold that ends in a hard break.
_TITLE_LINE = re.compile(
    r"\*\*(?:\[(?P<linked>(?:[^\[\]*\\\n]|\\.)++)\]\((?P<url>[^\s()]++)\)"
    r"|(?P<plain>(?:[^\[\]*\\\n]|\\.)++))\*\*  (?:\n|\Z)"
)
#: Italics in HTML that are a phrase of their own, unlike those of "<i>p</i>-values".
_HTML_ITALIC = re.compile(r"(?<!\w)<(i|em)> ?([^<>\n]*[^<>\s]) ?</\1>(?![\w-])")
_STRONG = re.compile(r"\A__([^_*\n]++)__")
_ANCHOR = re.compile(r"""<a (?:name|id)=[^<>]*+>|\{#[\w-]++\}""")
_NUMBER = re.compile(
    r"^(?:(?:Paper |#)\d{1,4}[.:)]?|\d{1,4}\\?[.)]|\\?\[\d{1,4}\\?\](?!\()|\d{1,4} [-–—|]) ++"
)
_FIRST_TAG = re.compile(
    r"^(?:\\?[\[(`【]([^\[\]()`\\】]{1,60}+)\\?[\])`】]|([\w .'-]{1,30}+)\|)[ :-]*+"
)
_LAST_TAG = re.compile(
    r" (?:\\?[\[(`]([^\[\]()`\\]{1,200}+)\\?[\])`]|[-–—|] ((?:(?! [-–—|] ).){1,200}+))$"
)
_ARXIV_TAG = re.compile(r"^(?i:arxiv:? ?)?(\d{4}\.\d{4,5})(?:v\d+)?$")
_DETAILS = frozenset({"authors", "link", "abstract"})
#: How the parts of a structured abstract begin.
_PART = re.compile(
    r"\**+(?:background|objective|aim|purpose|method|design|result|finding|conclusion)s?\b", re.I
)
#: The "Code:" of "Ada Loon, Code: [here](...)".
_LINK_LABEL = re.compile(rf"(?<=[,.;]) (?:paper|pdf|code|project|arxiv): ?(?=\**+{GAP})", re.I)
#: A family name and a year before a title. With a colon after them, it may be a model's name.
_SOLE_AUTHOR = re.compile(rf"([A-Z][^\W\dA-Z_]++) \(\d{{4}}\)[,.] (?=[{OPEN}*_“\"])")


def read_entry(text: str, definitions: Mapping[str, str], *, headed: bool = False) -> Record:
    """Return the record of an entry. `is_paper` then tells whether it is a paper.

    `headed` says that the first line is a heading, and so holds the title.
    """
    record = Record()
    if dates := _TASK_DATE.findall(text):
        text, record.extra["task dates"] = _TASK_DATE.sub("", text), " ".join(dates)
    text = _IN_ANGLES.sub(r"\1", _PHRASE.sub(_unwrapped, text.replace("\t", " ")))
    text = take_bracketed_people(record, _STRONG.sub(r"**\1**", text))
    text, prefix = split_prefix(_HTML_ITALIC.sub(r"*\2*", text))
    first, _, below = text.partition("\n")
    # The titles of a catalog's own export are taken as they stand. It labels neither of these, but
    # for a list of authors with an organisation.
    others = below.split("\n")[below.startswith("  Authors: ") and first.endswith("**  ") :]
    is_labelled = any(f and f.kind in ("authors", "link") for f in map(labelled, others))
    headed = headed or (is_labelled and _stands_over_fields(first, below))
    if not headed and (bold := _TITLE_LINE.match(text)) and _is_only_title(bold):
        record.title = unescaped(bold["linked"] or bold["plain"])
        text = f"[]({bold['url'] or ''})\n{text[bold.end() :]}"
    elif headed or _stands_over_fields(first, below):
        text = f"{_take_title_line(record, first, definitions)}\n{below}"
    fields: list[Field] = []
    text = "\n".join(_citation_lines(_LINE_BREAK.sub("\n", text), record, fields))
    for field in fields:
        if field.kind == "title":
            text = f"{_take_title_line(record, field.value, definitions)}\n{text}"
    text = re.sub(r"</?(?:b|strong)>", "**", _DECORATION.sub("", text)).strip()
    if local := _LOCAL_PDF.search(text):
        record.extra[_PDF_PATH] = local[1]
    text, links = take_links(text, definitions)
    text = _LINK_LABEL.sub(" ", text)
    record.links += _of_the_paper(links)
    for field in fields:
        if field.kind != "title":
            take_field(record, field, definitions)
    if not record.title:
        text = take_labelled_reference(record, text)
    title, rest = (None, text) if record.title else title_and_rest(text)
    if title and CO_AUTHORS in record.extra and (phrase := BOLD.match(text)):
        # The people are known to be elsewhere, so "**Mud, Clay and Sand**" names none.
        title, rest = without_marks(phrase[0]), text[phrase.end() :]
    named = NICKNAME.match(text)
    is_one_word = named and title == named["name"] and " " not in named["name"]
    if named and is_one_word and may_follow_nickname(named["title"].strip()):
        record.extra[DESCRIPTION] = named["title"].strip()
    if title and take_reference(record, text, title):
        title, rest = None, text.partition("\n")[2]
    # A catalog's own export gives a paper without a title a label in square brackets.
    if title and not (title.startswith("\\[") and title.endswith("\\]") and record.abstract):
        record.title = unescaped(without_marks(title))
    # Under a heading, its repetition in bold is no author.
    rest = "\n".join(line for line in rest.split("\n") if line.strip("* ") != record.title)
    take_venue(record, prefix)
    take_details(record, plain_details(rest))
    take_published(record, links)
    if title:
        take_typed_source(record, text, title)
    if title and not record.authors:
        take_cited_title(record, title)
    sole = _SOLE_AUTHOR.match(text)
    if sole and not (record.authors or record.venue or is_word(sole[1])):
        record.authors = [Name(family=sole[1])]
    take_leading_citation(record, in_journal=any(f.name.lower() == "journal" for f in fields))
    take_title_tags(record)
    # A title such as "Tidy Ponds" reads as a name, but its PDF is no home page.
    record.links += (x for label, x in links if label == record.title and x.url.endswith(".pdf"))
    record.links = list(dict.fromkeys(record.links))
    return record


def _unwrapped(marked: re.Match[str]) -> str:
    """Put a phrase in bold, in quotes or in a link on one line, unless a field starts within it."""
    first, *others = marked[0].split("\n")
    if not 0 < len(others) <= _MAX_WRAPS or marked[0].endswith(("\n**", " **")):
        return marked[0]
    if any(not line.strip() or ((label := labelled(line)) and label.kind) for line in others):
        return marked[0]
    return " ".join(line.strip() for line in (first, *others))


def _stands_over_fields(first: str, below: str) -> bool:
    """Tell whether the first line is all bold or all plain, and the lines below give the rest."""
    bare, own = _DECORATION.sub("", first).strip(), labelled(first)
    if (own and own.kind) or re.search(r", [A-Z]\.|et al\.|^\\\[", bare):
        return False
    kinds = [label and label.kind for label in map(labelled, below.strip().split("\n"))]
    if BOLD.fullmatch(bare):
        is_tagged = _NUMBER.match(bare[2:]) or (bare[2] == "[" and "](" not in bare and below)
        is_known = is_tagged or not _DETAILS.isdisjoint(kinds)
        return bool(is_known) and "title" not in kinds and not is_sure_byline(bare.strip("*"))
    return kinds[0] in _DETAILS and not re.search(r"\*|\]\(|[\"“]|\. [^.]{0,200}\d{4}", bare)


def _take_title_line(record: Record, line: str, definitions: Mapping[str, str]) -> str:
    """Take the title and the links from a line, and return the tags around it, such as a venue."""
    line = _ANCHOR.sub("", _DECORATION.sub("", re.sub(r"</?(?:b|strong)>|\*\*", "", line)))
    line, prefix = split_prefix(_NUMBER.sub("", line.strip()))
    take_venue(record, prefix)
    line, links = take_links(line, definitions)
    record.links += [link for _, link in links]
    line = re.sub(r"(?i)^(?:paper )?title ?[:：] *", "", line.strip())
    if linked := re.search(rf"{OPEN}([^{OPEN}{CLOSE}]++){CLOSE}", line):
        around = f"{line[: linked.start()]}\n{line[linked.end() :]}"
        if len(linked[1].split()) > 2 and not is_detail(linked[1]) and not holds_title(around):
            line, tags = linked[1], [around]
        else:
            line, tags = re.sub(f"[{OPEN}{CLOSE}]", "", line), []
    else:
        tags = []
    line = line.strip(f" |{GAP}")
    for edge in (_FIRST_TAG, _LAST_TAG):
        while (
            len(tags) < MAX_TAGS
            and (tag := edge.search(line[: 2 * MAX_TITLE]))
            and _is_tag(tag[1] or tag[2])
        ):
            tags.append(_ARXIV_TAG.sub(r"arXiv:\1", tag[1] or tag[2]))
            line = (line[: tag.start()] + line[tag.end() :]).strip(f" |{GAP}")
    is_bracketed = re.fullmatch(r"\[[^\[\]]++\]", line)
    record.title = unescaped(without_marks(line[1:-1] if is_bracketed else line)) or None
    return "\n".join(tags)


def _is_tag(text: str) -> bool:
    """Tell whether words at a title's edge are a venue, date, decision, arXiv id or authors."""
    if _ARXIV_TAG.fullmatch(text) or is_sure_byline(text) or take_decision(Record(), text):
        return True
    return bool(re.search(r"\d\d", text)) and is_detail(text)


def is_paper(record: Record, *, under_venue: bool) -> bool:
    """Tell whether an entry has more than the name and the link that a list of tools gives."""
    if not (record.title or record.abstract) or len(record.title or "") > MAX_TITLE:
        return False
    if record.title and (record.title[-1] == "：" or not any(map(str.isalpha, record.title))):
        return False
    is_phrase = len((record.title or "").split()) > 2 or not (record.title or "").isascii()
    if any(link.kind == "pdf" or is_scholarly(link.url) for link in record.links):
        return True
    has_pdf = _PDF_PATH in record.extra or any(
        link.url.endswith(".pdf") for link in record.links if link.kind == "page"
    )
    if is_phrase and has_pdf:
        return True
    if record.doi or record.arxiv or (record.venue and record.year):
        return is_phrase or bool(record.authors or record.abstract)
    if record.authors:
        are_people = len(record.authors) > 1 and all(name.given for name in record.authors)
        return bool(record.year or record.venue or (is_phrase and are_people))
    has_page = any(link.kind == "page" for link in record.links)
    return (is_phrase and under_venue) or (has_page and is_phrase and record.year is not None)


def _is_only_title(bold: re.Match[str]) -> bool:
    """Tell whether a bold first line is just the title, and not authors or a whole citation."""
    if re.search(r", [A-Z]\.|et al\.", bold[0]):
        return False
    if bold[0].endswith("\n"):
        return True
    # With no line below, it may also be a link such as "[paper]", or hold its own venue.
    is_label = bool(bold["linked"]) and OPEN not in take_links(bold[0], {})[0]
    return not is_label and not venue_and_year(bold["linked"] or bold["plain"])[0]


def _citation_lines(text: str, record: Record, fields: list[Field]) -> Iterator[str]:
    """Yield the lines that cite the paper. Labelled ones go to `fields`, remarks to the record."""
    quoted: list[str] = []
    open_field = False
    has_title = bool(record.title)
    for at, raw in enumerate(filter(None, map(str.strip, text.split("\n"))), bool(record.title)):
        line = bare_line(raw)
        label = labelled(line)
        if open_field and _continues(fields[-1], raw, label):
            between = ", " if fields[-1].kind == "authors" else " "
            value = fields[-1].value.removesuffix(",") if between == ", " else fields[-1].value
            fields[-1] = fields[-1]._replace(value=f"{value}{between}{line}" if value else line)
            continue
        is_prose = len(line) > MIN_ABSTRACT and "](" not in line[:200]
        is_prose = is_prose and not is_byline(line[:MIN_ABSTRACT].rpartition(",")[0] or line)
        is_prose = is_prose and not is_byline(line)
        # Until there is a title, "BERT: Pre-training of ..." is no field.
        is_unknown = label and not label.kind and has_title and not _is_section(label, is_prose)
        open_field = bool(is_unknown or (label and label.kind not in ("", "citation")))
        if label and open_field:
            fields.append(label)
        elif at and (is_prose or (raw[0] == ">" and "](" not in line and not is_detail(line))):
            quoted.append(line)
        else:
            yield label.value if label and label.kind else line
        has_title = (
            has_title
            or bool(label and label.kind == "title")
            or bool(re.match(r"\*\*[^* ]++ [^* ]++ ", line))
        )
    remark = unescaped(" ".join(quoted)).strip()
    if (
        remark
        and not record.abstract
        and (len(remark) >= MIN_ABSTRACT or text.startswith(("\\[", "[\\[")))
    ):
        record.abstract = remark
    elif remark:
        record.extra["comment"] = remark


def _is_section(label: Field, is_prose: bool) -> bool:
    """Tell whether a label is an abstract's own first words, as "Background:" or a name may be."""
    return is_prose and label.name.lower() not in (
        "comment",
        "comments",
        "subjects",
        "affiliations",
    )


def _continues(field: Field, line: str, label: Field | None) -> bool:
    """Tell whether a line is more of the labelled value above it."""
    if (
        label
        and field.kind == "abstract"
        and _PART.match(line)
        and _PART.match(field.value or line)
    ):
        return True
    if label and (label.kind or (field.value and line.startswith(("*", "-")))):
        return False
    if field.value in ("", f"{field.name}:"):
        return field.kind != "link" or "://" in line
    if field.kind == "authors":
        is_place = venue_and_year(line)[0] or (line[0] in "*_" and is_affiliation(line))
        return is_byline(bare_line(line)) and not is_place
    return (
        field.kind == "abstract"
        and not only_links(line, {})
        and not line.startswith(("![", "<img"))
    )


def _of_the_paper(links: list[tuple[str, Link]]) -> list[Link]:
    """Return the links, less those on authors' names, which lead to their home pages."""
    return [link for label, link in links if is_scholarly(link.url) or not is_byline(label)]
