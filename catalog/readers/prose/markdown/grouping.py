"""Groups the blocks of a Markdown list into entries: each title with the details below it."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from catalog.model import Record
from catalog.readers.prose.headings import Heading
from catalog.readers.prose.markdown.blocks import NO_BULLET, Block
from catalog.readers.prose.markdown.citations import is_detail, may_be_title
from catalog.readers.prose.markdown.entries import MAX_ENTRY, is_paper, read_entry
from catalog.readers.prose.markdown.fields import Field, bare_line, labelled, take_field
from catalog.readers.prose.markdown.links import is_scholarly, kind_announced, only_links
from catalog.readers.prose.markdown.other_papers import without_other_papers, without_tool
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.references.lines import starts_with_authors
from catalog.readers.prose.references.words import YEAR
from catalog.text.names.bylines import is_byline, is_sure_byline

#: A text with more words in lower case than this is prose, and not a citation.
_PROSE_WORDS = 40
#: More blocks than this under a bullet are a list of their own, and not one paper's details.
_MAX_DETAILS = 20
#: A citation has at least this many words.
_CITATION_WORDS = 8
#: An entry may link to an earlier version and a sequel. With more, it is a topic.
MAX_PREPRINTS = 3
#: Matches a bold title, but not a label ("**Note:**") or a term that is then explained ("**Tides**
#: - how to sort them").
BOLD_TITLE = re.compile(
    r"(?:[(\[][^()\[\]]*[)\]] )?\*\*(?:[^*\\]|\\.){2,}+(?<!:)\*\*(?!:| [-–—] [A-Z]?[a-z]* [a-z])"
)
PREPRINT = re.compile(r"arxiv\.org/(?:abs|pdf)/(\d{4}\.\d{4,5})")


class Entry(NamedTuple):
    """A table, or a title with its details, and the paper that they are, if any."""

    blocks: list[Block]
    record: Record | None

    @property
    def size(self) -> int:
        return sum(len(block.text) for block in self.blocks)


def is_prose(text: str) -> bool:
    """Tell whether the text is running prose, unlike a citation, which has one sentence at most."""
    sentences = re.split(r"(?<=[a-z)]{2}[.?!])\s|。", text)
    long = sum(len(re.findall(r"[a-z] (?=[a-z])|，", each)) > 3 for each in sentences)
    return long > 1 or len(re.findall(r"[a-z] [a-z]|[，。]", text)) > _PROSE_WORDS


def labelled_kinds(blocks: list[Block]) -> set[str]:
    """Name the kinds of field that are labelled. "paper" is a link to the paper itself."""
    found = [label for block in blocks for _, line in block.lines if (label := labelled(line))]
    links = {kind_announced(label.name) for label in found if label.kind in ("link", "citation")}
    kinds = {label.kind for label in found}
    is_linked = bool(links & {"page", "pdf"} or kinds & {"doi", "arxiv"})
    is_linked = is_linked or any(f.kind == "link" and links_paper(f.value) for f in found)
    return kinds | {"paper"} if is_linked else kinds


def links_paper(text: str) -> bool:
    """Tell whether the text has an address on a site that holds papers."""
    return any(map(is_scholarly, re.findall(r"https?://\S++", text)))


def find_entries(
    blocks: list[Block], definitions: Mapping[str, str], heading: Heading
) -> Iterator[Entry]:
    """Yield each table, and each line that may be a title, with its details."""
    at = 0
    while at < len(blocks):
        block, end = blocks[at], at + 1
        if block.kind == "table":
            yield Entry([block], None)
        elif _may_open_entry(blocks, at):
            end = _end_of_details(blocks, at, definitions)
            entry = Entry(blocks[at:end], paper_of(blocks[at:end], definitions, heading))
            is_topic = at + 1 < len(blocks) and blocks[at + 1].depth > block.depth
            if entry.record or "link" in labelled_kinds(entry.blocks[1:]):
                yield entry
            else:
                end = at + 1
                if not is_topic:
                    yield Entry([block], None)
        elif (block.kind == "item" and links_paper(block.text)) or is_cited(block):
            yield Entry([block], None)
        at = end


def is_cited(block: Block) -> bool:
    """Tell whether a block may cite a work: a bullet or authors, then several words and a year."""
    if len(block.text.split()) < _CITATION_WORDS or not re.search(YEAR, block.text):
        return False
    if block.kind == "item" and block.depth >= 0:
        return not is_field_block(block)
    return block.kind in ("item", "text") and starts_with_authors(block.text)


def is_field_block(block: Block) -> bool:
    """Tell whether the block gives a field of the entry above it."""
    return bool(block.label and block.label.kind not in ("", "title", "citation"))


def _may_open_entry(blocks: list[Block], at: int) -> bool:
    """Tell whether a block is an item, or plain text with a labelled link to a paper below it."""
    block = blocks[at]
    if is_field_block(block):
        return block.kind == "item" and "title" in labelled_kinds([block])
    if block.kind != "text":
        return block.kind == "item"
    first = block.lines[0][1].strip()
    below = list(takewhile(is_field_block, blocks[at + 1 : at + 1 + _MAX_DETAILS]))
    if first.endswith((".", ":", "。")) or first[0] in "<>!*_" or is_prose(first):
        return False
    is_named = is_detail(first) and not may_be_title(first)
    return not is_named and "paper" in labelled_kinds([block, *below])


def _end_of_details(blocks: list[Block], start: int, definitions: Mapping[str, str]) -> int:
    end, details = start + 1, 0
    while end < len(blocks) and _is_detail(blocks, start, end, definitions):
        details += blocks[end].kind != "remark"
        if details > _MAX_DETAILS:
            return start + 1
        end += 1
    return end


def _is_detail(blocks: list[Block], start: int, at: int, definitions: Mapping[str, str]) -> bool:
    """Tell whether a block says more about the entry that opens at `start`."""
    head, block = blocks[start], blocks[at]
    if block.kind not in ("item", "text"):
        return block.kind == "remark"
    if block.label and block.label.kind == "citation":
        return _repeats(head, block, definitions)
    if block.label and block.label.kind:
        # Beside a bullet, "Summary: A New Way to Count [paper](...)" is the next title.
        is_beside = block.kind == "item" and 0 <= block.depth <= head.depth
        is_next = is_beside and block.label.kind in ("summary", "note") and links_paper(block.text)
        return "title" not in labelled_kinds([block]) and not is_next
    above = labelled(blocks[at - 1].lines[-1][1])
    is_awaited = bool(above and above.kind in ("abstract", "authors") and not above.value)
    is_followed = at + 1 < len(blocks) and is_field_block(blocks[at + 1])
    first = bare_line(block.lines[0][1])
    depth = NO_BULLET if head.kind == "text" else head.depth
    if block.kind == "item" and block.depth != NO_BULLET:
        return _is_inner_bullet(blocks, start, at) and not paper_of([block], definitions, Heading())
    if only_links(first, definitions):
        return depth == NO_BULLET or block.kind == "item"
    if block.kind == "item":
        # In bold, "Mask R-CNN" and "ICML 2021" are the next title or heading, and no details.
        is_named = (
            block.label
            or is_sure_byline(first.strip("*_"))
            or (above and is_awaited and above.kind == "authors")
        )
        return bool(is_named) and not paper_of([block], definitions, Heading())
    if is_awaited or depth != NO_BULLET:
        return is_awaited
    if _may_open_entry(blocks, at):
        return (
            at == start + 1
            and head.kind == "item"
            and (is_byline(first) or not is_title_case(first))
        )
    return is_followed or is_prose(block.text) or is_detail(first.strip("*_"))


def _is_inner_bullet(blocks: list[Block], start: int, at: int) -> bool:
    """Tell whether a bullet with no known label lies within an entry, and has no fields itself."""
    head, above, block = blocks[start], blocks[at - 1], blocks[at]
    first = block.lines[0][1]
    if at + 1 < len(blocks) and is_field_block(blocks[at + 1]):
        is_bold = BOLD_TITLE.match(first) and len(first.split()) > 2
        if blocks[at + 1].depth > block.depth or (is_bold and not is_detail(first.strip("*"))):
            return False
    # "**Subjects:** ..." may stand beside the other fields, but "PebNet: ..." is the next title.
    is_field = block.label and (first.startswith("**") or "title" in labelled_kinds([head]))
    is_beside = above.label and above.label.kind and above.depth == block.depth
    return head.kind == "text" or block.depth > head.depth or bool(is_field and is_beside)


def _repeats(head: Block, block: Block, definitions: Mapping[str, str]) -> bool:
    """Tell whether the words on a link are the title that stands above it."""
    record = record_of([block], definitions)
    return bool(record and record.title and record.title.lower() in head.text.lower())


def paper_of(
    blocks: list[Block], definitions: Mapping[str, str], heading: Heading
) -> Record | None:
    """Return the record of an entry, if it shows itself to be a paper."""
    record = record_of(blocks, definitions)
    if record is None:
        return None
    labels = labelled_kinds(blocks)
    is_labelled = "paper" in labels or (
        "authors" in labels and not labels.isdisjoint(("abstract", "title"))
    )
    under_venue = heading.venue is not None and blocks[0].depth >= 0
    return (
        record
        if (is_labelled and record.title) or is_paper(record, under_venue=under_venue)
        else None
    )


def record_of(
    blocks: list[Block], definitions: Mapping[str, str], *, headed: bool = False
) -> Record | None:
    """Return what the blocks say, unless they are too much for a paper or only a cross-link."""
    text = "\n".join(block.text for block in blocks if block.kind not in ("code", "remark"))
    if len(text) > MAX_ENTRY or re.fullmatch(r"\[[^\[\]]*\]\(#[^()]*\)", text.strip()):
        return None
    text, others = without_other_papers(text)
    text, tool = without_tool(text)
    record = read_entry(text, definitions, headed=headed)
    for name, words in (others | tool).items():
        record.extra[name] = f"{record.extra.get(name, '')}\n{words}".strip()
    record.place = blocks[0].place
    _keep_remarks(record, blocks, definitions)
    return None if len(blocks) > 1 and len(preprints_of(record)) > MAX_PREPRINTS else record


def _keep_remarks(record: Record, blocks: list[Block], definitions: Mapping[str, str]) -> None:
    """Keep the remarks in the record, each under its label or else as the comment."""
    remarks: dict[str, list[str]] = {}
    for text in (block.text for block in blocks if block.kind == "remark"):
        _, name, value = ("\n" not in text and labelled(text)) or ("", "comment", text)
        remarks.setdefault(name, [record.extra.get(name, "")]).append(value)
    for name, values in remarks.items():
        take_field(record, Field("", name, "\n".join(filter(None, values))), definitions)


def preprints_of(record: Record) -> set[str]:
    """Return the arXiv ids that a record links to."""
    return {number for link in record.links for number in PREPRINT.findall(link.url)}
