"""One entry of a Markdown list as a record: its title, then what the rest of it says."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from catalog.model import Link, Name, Record
from catalog.readers.prose.affiliations import is_affiliation
from catalog.readers.prose.headings import names_venue
from catalog.readers.prose.markdown.annotations import (
    MAX_TAGS,
    has_cue,
    split_prefix,
    take_decision,
    take_details,
    take_leading_citation,
    take_title_tags,
    take_venue,
)
from catalog.readers.prose.markdown.citations import is_detail, may_be_title, sentences, split_title
from catalog.readers.prose.markdown.fields import (
    BOLD,
    EMOJI,
    STAR_IN_BOLD,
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
from catalog.readers.prose.markdown.versions import plain_details, take_published
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.references.entry import parse_entry
from catalog.readers.prose.references.lines import entry_text, starts_with_authors
from catalog.readers.prose.references.words import listed, mentions
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.venues import read_venue, venue_and_year

#: The most characters in one entry: room for a thousand authors and an abstract.
MAX_ENTRY = 30_000
_MAX_TITLE = 300
#: The title comes among the first marked phrases, even after authors with a link each.
_MAX_PHRASES = 40
#: A shorter quotation or paragraph under an entry is its lister's remark, not the abstract.
MIN_ABSTRACT = 300

#: The name in a record's `extra` of the words after a one-word title, which may be the real one.
DESCRIPTION = "after the name"
#: The name there of a link to a PDF on the lister's own site, which is no whole address.
_PDF_PATH = "pdf path"

_IN_ANGLES = re.compile(r"<(\[[^\[\]\n]++\]\([^\s()]++\))>")
#: Such as "2018 White Paper ", before a linked title.
_DATED_KIND = re.compile(r"((?:19|20)\d\d) (?:[A-Z]\w*+ ){1,4}")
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
_MARKED = re.compile(
    rf"\*\*(?P<bold>(?:[^*\\\n]|\\.|{STAR_IN_BOLD})++)\*\*|(?<!\w)__(?P<strong>[^_\n]++)__"
    rf"|(?<![^\s(])[“\"](?P<quoted>[^\"“”\n]++)[”\"]|{OPEN}(?P<link>[^{OPEN}{CLOSE}]*+){CLOSE}"
    r"|(?<![\w*\\])\*(?P<italic>[^*\s](?:[^*\\\n]|\\.|(?<= )\*\*[^*\n]++\*\*)*+)\*"
    r"|(?<!\w)_(?P<slanted>[^_\n]++)_(?!\w)"
)
#: A first line in bold that ends in a hard break.
_TITLE_LINE = re.compile(
    r"\*\*(?:\[(?P<linked>(?:[^\[\]*\\\n]|\\.)++)\]\((?P<url>[^\s()]++)\)"
    r"|(?P<plain>(?:[^\[\]*\\\n]|\\.)++))\*\*  (?:\n|\Z)"
)
#: Italics in HTML that are a phrase of their own, unlike those of "<i>p</i>-values".
_HTML_ITALIC = re.compile(r"(?<!\w)<(i|em)> ?([^<>\n]*[^<>\s]) ?</\1>(?![\w-])")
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
_REFERENCE_PARTS = (
    "title", "authors", "editors", "year", "type", "container", "publisher", "volume", "issue",
    "pages", "doi", "arxiv", "pmid",
)  # fmt: skip
_DETAILS = frozenset({"authors", "link", "abstract"})
#: How the parts of a structured abstract begin.
_PART = re.compile(
    r"\**+(?:background|objective|aim|purpose|method|design|result|finding|conclusion)s?\b", re.I
)
#: A short phrase in bold that opens an entry, with or without brackets.
_BOLD_TAG = re.compile(
    r"(?:\*\*[\[(`]([^\[\]()`*\n]{1,40}+)[\])`]\*\*|[\[(]\*\*([^\[\]()`*\n]{1,40}+)\*\*[\])]"
    r"|\*\*(?P<bare>[^\[\]()`*\n]{1,40}+)\*\*):? ++"
)
_BADGE = re.compile(r"(?:new|hot|oral|spotlight|survey|highlight|must[ -]read)!?", re.I)
#: A marked phrase of more words than this is a title, even between other words.
_MAX_STRESSED = 3
#: The "Code:" of "Ada Loon, Code: [here](...)".
_LINK_LABEL = re.compile(rf"(?<=[,.;]) (?:paper|pdf|code|project|arxiv): ?(?=\**+{GAP})", re.I)
_LEAD_LABEL = re.compile(r"\A[A-Z][a-z]++(?: [a-z]++)?: ")
#: The escaped asterisk after an equal contributor's name.
_EQUAL_MARK = re.compile(r"(?:(?<=[a-z]{2})|(?<=[a-z]\*\*))\\\*(?=\**(?:[,.;]| and ))")
#: A family name and a year before a title. With a colon after them, it may be a model's name.
_SOLE_AUTHOR = re.compile(rf"([A-Z][^\W\dA-Z_]++) \(\d{{4}}\)[,.] (?=[{OPEN}*_“\"])")
#: One or two words in bold, a dash, and the words up to the next punctuation or link.
_NICKNAME = re.compile(
    r"\A\*\*(?P<name>[^\s*]{1,30}+(?: [^\s*]{1,30}+)?)\*\* [-–—] "
    rf"(?P<title>(?:(?! [-–—|] | by )[^.,*()\[\]\n{OPEN}{GAP}]){{1,{_MAX_TITLE}}}+)"
    r"(?!, [a-z])"
)
#: A phrase in bold that a colon, a dash or its own brackets set off from what follows.
_BOLD_LABEL = re.compile(r"\*\*(?P<label>[^*\n]{1,60}+)\*\*(?: ?:| [-–—|]|(?<=[:\]]\*\*)) ++(?=\S)")
_LEADING_TAGS = re.compile(rf"(?:[\s{GAP}]|\([^()]{{1,40}}\)|\[[^\[\]]{{1,40}}\]|`[^`]{{1,40}}`)+")


def read_entry(text: str, definitions: Mapping[str, str], *, headed: bool = False) -> Record:
    """Return the record of an entry. `is_paper` then tells whether it is a paper.

    `headed` says that the first line is a heading, and so holds the title.
    """
    record = Record()
    if dates := _TASK_DATE.findall(text):
        text, record.extra["task dates"] = _TASK_DATE.sub("", text), " ".join(dates)
    text = _IN_ANGLES.sub(r"\1", _PHRASE.sub(_unwrapped, text.replace("\t", " ")))
    text, prefix = split_prefix(_HTML_ITALIC.sub(r"*\2*", text))
    first, _, below = text.partition("\n")
    # A catalog's own export labels neither of these, and its titles are taken as they stand.
    is_labelled = any(f and f.kind in ("authors", "link") for f in map(labelled, below.split("\n")))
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
        text = _take_labelled_reference(record, text)
    title, rest = (None, text) if record.title else _title_and_rest(text)
    named = _NICKNAME.match(text)
    is_one_word = named and title == named["name"] and " " not in named["name"]
    if named and is_one_word and _may_follow_nickname(named["title"].strip()):
        record.extra[DESCRIPTION] = named["title"].strip()
    if title and _take_reference(record, text, title):
        title, rest = None, text.partition("\n")[2]
    # A catalog's own export gives a paper without a title a label in square brackets.
    if title and not (title.startswith("\\[") and title.endswith("\\]") and record.abstract):
        record.title = unescaped(_without_marks(title))
    # Under a heading, its repetition in bold is no author.
    rest = "\n".join(line for line in rest.split("\n") if line.strip("* ") != record.title)
    take_venue(record, prefix)
    take_details(record, plain_details(rest))
    take_published(record, links)
    if title:
        _take_typed_source(record, text, title)
    sole = _SOLE_AUTHOR.match(text)
    if sole and not (record.authors or record.venue or is_word(sole[1])):
        record.authors = [Name(family=sole[1])]
    take_leading_citation(record, in_journal=any(f.name.lower() == "journal" for f in fields))
    take_title_tags(record)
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


def _take_reference(record: Record, text: str, title: str) -> bool:
    """Read the first line as a typed reference, if what seemed its title starts among its authors.

    People stress their own names, and "Loon A, Reed B. Herons" has no full stop that parts them.
    """
    line = text.partition("\n")[0]
    if not re.search(r"\b[A-Z]{1,2}\. ", title) and not is_byline(_without_marks(title)):
        return False
    tags = _LEADING_TAGS.match(line)
    line = _as_typed(line[tags.end() if tags else 0 :])
    parsed = parse_entry(entry_text(line), [])
    if isinstance(parsed, str) or parsed.doubt or not parsed.is_sure:
        return False
    work = parsed.record
    names, found, _ = line.partition((work.title or GAP)[:20])
    if not found or len(work.authors) < 2 or is_detail(work.title or ""):
        return False
    if _without_marks(title).partition(".")[0] not in names:
        return False
    _fill_in(record, work)
    return True


def _take_typed_source(record: Record, text: str, title: str) -> None:
    """Read what follows the title as a typed reference's source, if no known venue was found."""
    if (record.venue and (record.decision or read_venue(record.venue))) or not record.authors:
        return
    names, _, after = text.partition(title)
    if record.authors[0].family not in names:
        return
    source = _as_typed(" ".join(after.split())).lstrip('*_"”.,:').lstrip(" .,")
    source = re.split(r"[,.] (?:Accepted|DOI)\b", source)[0]
    parsed = parse_entry(entry_text(f"A. Loon, “Tides,” {source[:_MAX_TITLE]}"), [])
    if isinstance(parsed, str) or not (work := parsed.record).container:
        return
    if work.container != record.venue:
        record.venue, record.container = None, work.container
    for part in ("year", "type", "volume", "issue", "pages"):
        setattr(record, part, getattr(record, part) or getattr(work, part))


def _take_labelled_reference(record: Record, text: str) -> str:
    """Read a typed reference that follows a label in bold, and return the text that is left.

    In "**Mask R-CNN**: He, K. (2017). ICCV." the bold words are the title, and nothing is taken.
    """
    line, _, below = text.partition("\n")
    found = _BOLD_LABEL.match(line)
    if not found or not starts_with_authors(cited := _as_typed(line[found.end() :])):
        return text
    label = re.sub(f"[{OPEN}{CLOSE}]", "", found["label"]).strip("[]: ")
    parsed = parse_entry(entry_text(cited), [])
    if isinstance(parsed, str) or not (title := parsed.record.title) or read_venue(title):
        return text
    work = parsed.record
    is_placed = work.container or work.publisher
    # With no source after it, what seems the title may be the journal of the words in bold.
    if not is_placed and (work.volume or is_detail(title) or mentions(title, "source")):
        return text
    if parsed.doubt or not (is_placed or len(label.split()) <= _MAX_STRESSED < len(title.split())):
        record.extra[DESCRIPTION] = title
        return text
    _fill_in(record, work)
    if not (take_venue(record, label) or take_decision(record, label)):
        record.extra["label"] = label
    # After the reference's links there may be a venue or a decision.
    return f"{line.partition(GAP)[2]}\n{below}"


def _as_typed(line: str) -> str:
    """Return a line up to its first labelled link, without bold or the marks of links."""
    return re.sub(rf"\*\*|__|[{OPEN}{CLOSE}†‡]", "", line.partition(GAP)[0]).strip()


def _fill_in(record: Record, work: Record) -> None:
    for part in _REFERENCE_PARTS:
        setattr(record, part, getattr(record, part) or getattr(work, part))
    record.more_authors = record.more_authors or work.more_authors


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
        if len(linked[1].split()) > 2 and not is_detail(linked[1]) and not _holds_title(around):
            line, tags = linked[1], [around]
        else:
            line, tags = re.sub(f"[{OPEN}{CLOSE}]", "", line), []
    else:
        tags = []
    line = line.strip(f" |{GAP}")
    for edge in (_FIRST_TAG, _LAST_TAG):
        while (
            len(tags) < MAX_TAGS
            and (tag := edge.search(line[: 2 * _MAX_TITLE]))
            and _is_tag(tag[1] or tag[2])
        ):
            tags.append(_ARXIV_TAG.sub(r"arXiv:\1", tag[1] or tag[2]))
            line = (line[: tag.start()] + line[tag.end() :]).strip(f" |{GAP}")
    is_bracketed = re.fullmatch(r"\[[^\[\]]++\]", line)
    record.title = unescaped(_without_marks(line[1:-1] if is_bracketed else line)) or None
    return "\n".join(tags)


def _is_tag(text: str) -> bool:
    """Tell whether words at a title's edge are a venue, date, decision, arXiv id or authors."""
    if _ARXIV_TAG.fullmatch(text) or is_sure_byline(text) or take_decision(Record(), text):
        return True
    return bool(re.search(r"\d\d", text)) and is_detail(text)


def is_paper(record: Record, *, under_venue: bool) -> bool:
    """Tell whether an entry has more than the name and the link that a list of tools gives."""
    if not (record.title or record.abstract) or len(record.title or "") > _MAX_TITLE:
        return False
    if record.title and not any(map(str.isalpha, record.title)):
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


def _title_and_rest(text: str) -> tuple[str | None, str]:
    """Return the title, which is the first marked or else plain phrase that fits, and the rest."""
    first, _, rest = text.partition("\n")
    if first.startswith(("\\[", f"{OPEN}\\[")):
        return first.strip(f"{OPEN}{CLOSE}"), rest
    text = re.sub(rf"(?<=[^\s.?!*_{GAP}{CLOSE})\]\"”])\n(?=[a-z])", " ", text)
    text = _with_plain_authors(_with_plain_tags(_LEAD_LABEL.sub(_without_label, text)))
    text = _NICKNAME.sub(_with_full_title, text)
    marked = [match for match in _marked_phrases(text) if not _is_within_title(match)]
    for match in marked:
        before, after = text[: match.start()], text[match.end() :]
        is_name = (
            len(_inside(match).partition(" (")[0].split()) < 3
            and "\n" not in after[:1]
            and (
                after.lstrip().startswith(":")
                or _inside(match).endswith(":")
                or match is not marked[-1]
            )
        )
        # A name goes on with a subtitle, but not with authors.
        if is_name and match is marked[-1] and starts_with_authors(_as_typed(after.lstrip(": "))):
            is_name = False
        is_name = is_name or bool(match["quoted"] and after.startswith(":"))
        # What follows a whole linked title in lower case is said about it.
        is_linked = len((match["link"] or "").split()) > _MAX_STRESSED and after.startswith(" ")
        # A comma before the title must not join the authors to the venue after it.
        before = re.sub(r",? *\n? *$| \.$", " ", _without_short_name(before), count=1)
        if len((match["link"] or "").split()) > _MAX_STRESSED and (
            dated := _DATED_KIND.fullmatch(before)
        ):
            before = before if is_detail(before) else dated[1]
        if not is_name and (is_linked or _ends_phrase(after)) and not _holds_title(before):
            head, bracket, tail = _without_marks(_inside(match)).rpartition(" (")
            if bracket and re.search(r"\d\d", tail) and is_detail(f"({tail}"):
                return head, f"{before}\n({tail}\n{after}"
            return _inside(match), f"{before}\n{after.removeprefix(': ')}"
    tags = _LEADING_TAGS.match(text)
    start = tags.end() if tags else 0
    title, rest = split_title(re.sub(r"\*\*|(?<=\w) (?=:)", "", text[start:]).replace(GAP, " | "))
    name, colon, remainder = (title or "").partition(": ")
    if colon and remainder.startswith(name):
        title = remainder
    return title, f"{text[:start]}\n{rest}"


def _without_short_name(before: str) -> str:
    """Drop the method's name from "**Peb Net**: ", which would be taken for an author's."""
    found = _BOLD_LABEL.match(f"{before}.")
    if not found or ":" not in found[0]:
        return before
    label = found["label"].strip(": ")
    is_plain_name = is_byline(label) and not is_sure_byline(label)
    is_person = (
        is_plain_name and not label.split()[-1].isupper() and not all(map(is_word, label.split()))
    )
    is_kept = is_person or "(" in label or (is_detail(label) and not is_plain_name)
    return before if is_kept else before[found.end() :]


def _with_full_title(found: re.Match[str]) -> str:
    """Move the bold from a short name to the title after it. An acronym of that title goes."""
    name, title = found["name"], found["title"].strip()
    if not _may_follow_nickname(title) or names_venue(name):
        return found[0]
    initials = iter(word[:1].upper() for word in re.split("[ -]+", title))
    acronym = name.split()[-1]
    is_acronym = acronym.isupper() and all(letter in initials for letter in acronym)
    if not (is_title_case(title) or is_acronym):
        return found[0]
    return f"**{title}** " if is_acronym or name in title else f"**{name}: {title}** "


def _may_follow_nickname(words: str) -> bool:
    is_phrase = len(words.split()) > 2 and words[0].isupper()
    return is_phrase and not (is_detail(words) or is_affiliation(words))


def _without_label(label: re.Match[str]) -> str:
    """Drop a label such as "Optional:" if authors follow it, and then a marked title."""
    marked = _MARKED.search(label.string, label.end())
    between = label.string[label.end() : marked.start()] if marked else ""
    is_cited = is_sure_byline(between) or re.search(r"\(\d{4}\)", between)
    return "" if is_cited and "\n" not in between and is_detail(between) else label[0]


def _with_plain_authors(text: str) -> str:
    """Take the marks off the authors that open a citation, where people stress their own names.

    "**Swin Transformer**, Ze Liu" looks the same, so a title must follow the names directly.
    """
    text = _EQUAL_MARK.sub("", text)
    first = _MARKED.search(text)
    if not (first and is_byline(_inside(first))):
        return text
    tags = _LEADING_TAGS.match(text)
    start = tags.end() if tags else 0
    plain = re.sub(rf"\*\*|__|[{OPEN}{CLOSE}]", "", text[start:])
    title, rest = split_title(plain.replace(GAP, " | "))
    names, found, _ = plain.partition(title or GAP)
    if not (title and found and _inside(first) in names) or is_detail(title):
        return text
    names = re.sub(r"\(?\d{4}\)?\W*$", "", names)
    is_cited = (
        re.search(r"\d\d|(?i:under review|submi|in prep)", rest)
        and not re.search("\n| [-–—|] ", names)
        and title[0].isupper()
    )
    is_byline_only = is_byline(names.strip(" ,.:\n"))
    if not (is_byline_only and (first.start() > start or is_cited)):
        return text
    # The title keeps its own marks, which show where it ends.
    marked = (m for m in _MARKED.finditer(text, start) if _without_marks(m[0])[:20] == title[:20])
    end = next((m.start() for m in marked), len(text))
    return text[:start] + re.sub(rf"\*\*|__|[{OPEN}{CLOSE}]", "", text[start:end]) + text[end:]


def _with_plain_tags(text: str) -> str:
    """Turn the bold "[ICML 2021]" or "[Survey]" before a title into a tag like any other."""
    tags, at = "", 0
    for _ in range(MAX_TAGS):
        if not (tag := _BOLD_TAG.match(text, at)):
            break
        words = tag[tag.lastindex or 0]
        is_known = _BADGE.fullmatch(words) or (names_venue(words) and is_detail(words))
        if OPEN in words or not (is_known or (not tag["bare"] and len(words.split()) < 3)):
            break
        tags, at = f"{tags}[{words}] ", tag.end()
    rest = text[at:]
    is_titled = not rest[:1].islower() and _holds_title(re.split(f"[\n{GAP}]", rest)[0])
    return tags + rest if at and is_titled else text


def _is_within_title(match: re.Match[str]) -> bool:
    """Tell whether emphasis lies inside a title, as in `Growth of *E. coli* in Ponds`."""
    if match["link"] or match["bold"] or len(_inside(match).split()) > _MAX_STRESSED:
        return False
    before, after = match.string[: match.start()], match.string[match.end() :]
    lead = sentences(before)[-1] if re.search(r"[^\W\d] $", before[-2:]) else ""
    tail = sentences(after.partition(GAP)[0])[0] if re.match(r" (?!by )[^\W\d]", after) else ""
    clause = re.split(r",| [(\[]", tail)[0]
    # Words after "in" name the venue, unless another follows them.
    has_other_venue = read_venue(tail[len(clause) :].strip(" ,()[]")) and not read_venue(clause)
    goes_on = _may_be_title_part(clause) or bool(clause.startswith("in ") and has_other_venue)
    if lead and tail:
        return _may_be_title_part(lead) and (goes_on or not is_detail(tail))
    # At a title's edge it takes more, since a marked title may have a remark or a name beside it.
    if lead:
        *others, last = lead.split()
        is_open = last in listed("minor") or (is_title_case(lead) and " " not in _inside(match))
        return bool(others) and is_open and _may_be_title_part(lead) and not has_cue(lead)
    is_continued = clause.partition(" ")[0] in listed("minor") and is_title_case(clause)
    return not before.strip() and is_continued and goes_on


def _may_be_title_part(words: str) -> bool:
    """Tell whether words are no detail, or only look like a name, as "Small Transformers" does."""
    bare = re.sub("^[Ii]n ", "", words)
    if read_venue(bare) or (bare != words and mentions(bare, "source")):
        return False
    is_plain = all(is_word(word) or word in listed("minor") for word in words.lower().split())
    return not is_detail(words) or (is_plain and not is_sure_byline(bare))


def _marked_phrases(text: str) -> list[re.Match[str]]:
    """Return the emphasised, quoted and linked phrases that are not authors, a venue or a date."""
    phrases = islice(_MARKED.finditer(text), _MAX_PHRASES)
    marked = [match for match in phrases if not _is_tag_in_brackets(match)]
    if marked and marked[0]["bold"] and marked[0][0] == text.partition("\n")[0]:
        # On a first line of its own, "Swin Transformer" is not a person.
        marked = marked[:1] if may_be_title(_inside(marked[0])) else marked
    return [match for match in marked if _can_be_title(_inside(match))] or [
        match for match in marked if not match["italic"] and may_be_title(_inside(match))
    ]


def _is_tag_in_brackets(match: re.Match[str]) -> bool:
    """Tell whether a phrase is such as the venue in "(*Pond Systems 2021*) Tidal Sorting"."""
    around = match.string[match.start() - 1 : match.start()] + match.string[match.end() :][:1]
    return around == "()" and bool(re.search(r"\d\d\W*$", match[0]))


def _inside(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0].strip()


def _can_be_title(text: str) -> bool:
    bare = _without_marks(text)
    return any(map(str.isalpha, bare)) and not is_detail(bare)


def _ends_phrase(after: str) -> bool:
    """Tell whether emphasis ends where a title can, unlike in `Attention is *all* you need`."""
    return not re.match(r"[^\W\d]|\+| (?!by\b|in\b|et al|arXiv)[a-z]", after)


def _holds_title(before: str) -> bool:
    plain = _LEADING_TAGS.sub(" ", _MARKED.sub(" ", before))
    return any(len(part.split()) > 2 and not is_detail(part) for part in sentences(plain))


def _without_marks(title: str) -> str:
    title = re.sub(f"[{OPEN}{CLOSE}{GAP}]", "", title).strip()
    title = re.sub(r"(?<=\*\*)[.,]$", "", title)
    for opener, closer in (("**", "**"), ("*", "*"), ("_", "_"), ('"', '"'), ("“", "”")):
        inner = title[len(opener) : -len(closer)]
        if title.startswith(opener) and title.endswith(closer) and opener not in inner:
            title = inner
    return title.strip().rstrip(",:")


def _of_the_paper(links: list[tuple[str, Link]]) -> list[Link]:
    """Return the links, less those on authors' names, which lead to their home pages."""
    return [link for label, link in links if is_scholarly(link.url) or not is_byline(label)]
