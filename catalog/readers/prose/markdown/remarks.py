"""Tells a lister's remarks, in bullets under a paper, from its details and from further papers."""

import re
from collections.abc import Mapping

from catalog.model import Record
from catalog.readers.prose.headings import Heading
from catalog.readers.prose.markdown.annotations import VENUE_LEAD_IN
from catalog.readers.prose.markdown.blocks import NO_BULLET, Block
from catalog.readers.prose.markdown.citations import is_detail, sentences
from catalog.readers.prose.markdown.entries import MAX_ENTRY, MIN_ABSTRACT
from catalog.readers.prose.markdown.grouping import is_field_block, labelled_kinds, paper_of
from catalog.readers.prose.markdown.links import CLOSE, GAP, OPEN, take_links
from catalog.readers.prose.paragraphs import is_title_case

#: A marked phrase with fewer words is a lead-in such as "**Key idea**", unless in title case.
_MIN_TITLE_WORDS = 3
_PAPER_LINK = re.compile(r"\[(?:paper|pdf|arxiv)\]{1,2}\(", re.I)


def mark_remarks(blocks: list[Block], definitions: Mapping[str, str]) -> None:
    """Change to "remark" the kind of each bullet that only comments on the paper above it."""
    # The depth of the paper whose bullets follow, and the line above that may be its title.
    paper: int | None = None
    head: Block | None = None
    for at, block in enumerate(blocks):
        if block.kind in ("heading", "table"):
            paper, head = None, None
        elif is_field_block(block):
            if paper is None and "paper" in labelled_kinds([block]):
                paper = head.depth if head else NO_BULLET
        elif block.kind == "item":
            is_first_inner = head and paper is None and block.depth > head.depth
            if head and is_first_inner and paper_of([head], definitions, Heading()):
                paper = head.depth
            if paper is None or block.depth <= paper:
                paper, head = None, block
            elif _is_remark(block, blocks[at + 1 : at + 2], definitions):
                block.kind = "remark"


def _is_remark(block: Block, following: list[Block], definitions: Mapping[str, str]) -> bool:
    """Tell whether a bullet under a paper is neither one of its details nor another paper."""
    has_fields = any(is_field_block(each) and each.depth > block.depth for each in following)
    if has_fields or len(block.text) > MAX_ENTRY or "title" in labelled_kinds([block]):
        return False
    if record := paper_of([block], definitions, Heading()):
        return not _is_citation(block, record, definitions)
    # The entry itself knows what to do with a labelled line, a venue and an abstract.
    if block.label or VENUE_LEAD_IN.match(block.text) or len(block.text) > MIN_ABSTRACT:
        return False
    text = take_links(block.text, definitions)[0].partition(GAP)[0]
    phrases = sentences(re.sub(f"[{OPEN}{CLOSE}]", "", text))
    is_sentence = bool(phrases) and len(re.findall(r"\b[a-z]{2,}\b", phrases[0])) > 1
    return is_sentence and not is_title_case(phrases[0]) and not is_detail(phrases[0])


def _is_citation(block: Block, record: Record, definitions: Mapping[str, str]) -> bool:
    """Tell whether a bullet cites a paper, and does not just mention one in a sentence."""
    title = record.title or ""
    text = take_links(block.text, definitions)[0]
    # In "Extends [Tidal Sorting](...) to rivers" the link's words are the title that is mentioned.
    linked = text.partition(OPEN)[2].partition(CLOSE)[0].strip("*_")
    before, found, _ = text.partition(linked if linked and linked in title else title[:20] or GAP)
    lead_in = re.sub(rf"\([^()]*+\)|\[[^\[\]]*+\]|[{OPEN}{CLOSE}{GAP}*_\"“]", "", before).strip()
    if found and any(map(str.isalpha, lead_in)) and not is_detail(lead_in):
        return False
    if record.authors or is_title_case(title) or not (title.isascii() or "。" in text):
        return True
    is_marked = before.endswith((OPEN, "*", '"', "“"))
    is_set_off = (
        is_marked
        or (record.venue and record.links)
        or (_PAPER_LINK.search(block.text) and not block.label)
    )
    return bool(is_set_off) and len(title.split()) >= _MIN_TITLE_WORDS
