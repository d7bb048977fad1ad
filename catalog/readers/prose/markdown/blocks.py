"""Cuts Markdown into headings, items, tables and paragraphs."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from catalog.readers.prose.headings import names_venue
from catalog.readers.prose.markdown.citations import is_detail, sentences
from catalog.readers.prose.markdown.fields import BOLD, Field, labelled
from catalog.readers.prose.markdown.html import markdown_lines
from catalog.readers.prose.markdown.links import (
    CLOSE,
    GAP,
    OPEN,
    is_scholarly,
    only_links,
    take_links,
)
from catalog.readers.prose.markdown.typed import reference_in
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.references.lines import FRONT_MATTER

DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]++)\]: +<?(https?://[^\s>]+)", re.M)
#: The indent of an entry that has no bullet, so that any bullet is deeper.
NO_BULLET = -1

_UNSEEN = re.compile(rf"<!--(?s:.*?)(?:-->|\Z)|{FRONT_MATTER.pattern}")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_BULLET = re.compile(
    r"(\s*+)(?:[-*+•]|\*?\d{1,4}[.)]|\[\d{1,4}\])(?:\s+|(?<=[-•])(?=\[[^\[\]]{9}|\*\*\w))"
    r"(?:\[(?:[ xX]|\d{1,4})\]\s+)?"
)
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_RULE = re.compile(r"\s*(?:={3,}|-{3,}|\*{3,}|_{3,})\s*")
#: A line may open with emoji before its title, or with a venue and its year before a link.
_MARKED_START = re.compile(
    r"[^\x00-\x7f\w]{0,3}+\s*+(?::\w++: )?(?:\*\*|\[|<b>|<strong>)"
    r"|[A-Z][A-Za-z-]{2,15}(?: ?(?:19|20)|['’])\d\d[,:]? \["
)
_SHORT_FIELDS = ("authors", "venue", "date", "link", "arxiv", "doi")
_BETWEEN_FIELDS = re.compile(r"( [|·•] |<br ?/?> ?| (?=\*\*[A-Z][\w ]{1,20}+(?::\*\*|\*\*:)))")
#: Lists put a link in brackets, as in "[[paper](...)]", and sentences do not.
_BRACKETED_LINK = re.compile(r"[\[(]\[(?i:paper|pdf|arxiv)\]{1,2}\(")
#: A link that stands after a full stop or a year is no part of a sentence either.
_TRAILING_LINK = re.compile(r"(?:[.?]|(?<= )(?:19|20)\d\d) \[(?i:paper|pdf|arxiv)\]\(")
#: Digests put each paper, from its numbered heading on, in a quotation.
_QUOTED_SECTION = re.compile(r"^> ?#{2,6} \d.*+(?:\n>.*+)++", re.M)
_UNQUOTED_LINE = re.compile(r"^[^>#\n]", re.M)
#: This many characters of a line hold its title and its first links.
_MAX_LINE = 2000
#: A heading with no "#" is a short line without links, perhaps in bold.
_UNMARKED_HEADING = re.compile(r"(?!.*://)[^\n\[\]]{1,80}")
#: Fields that may have a heading of their own under a paper's.
_SUBHEADINGS = ("abstract", "authors", "summary", "keywords")


@dataclass
class Block:
    #: "heading", "item", "table", "text", "code", "subheading" for a heading that is a label, or
    #: "remark" for a bullet in which the lister comments on the paper above.
    kind: str
    #: A heading's level, or a bullet's indent.
    depth: int
    lines: list[tuple[int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(line for _, line in self.lines)

    @property
    def place(self) -> str:
        return f"line {self.lines[0][0]}"

    @property
    def label(self) -> Field | None:
        """Return the labelled field that the block opens with, if any."""
        return None if self.kind in ("table", "code", "remark") else labelled(self.lines[0][1])


def blocks_of(text: str) -> list[Block]:
    """Return the blocks of a file in order, each with its line numbers."""
    text = _UNSEEN.sub(lambda match: "\n" * match[0].count("\n"), text)
    if not _UNQUOTED_LINE.search(text):
        text = _unquoted(text)
    text = _QUOTED_SECTION.sub(lambda found: _unquoted(found[0]), text)
    blocks: list[Block] = []
    after_blank = True
    for number, line, is_code in markdown_lines(text):
        if is_code:
            blocks.append(Block("code", 0, [(number, line)]))
        elif line and not DEFINITION.match(line):
            for at, each in enumerate(_fields(line)):
                _add_line(blocks, number, each, after_blank and not at)
        after_blank = not line
    blocks = [each for block in blocks for each in _as_fields(block)]
    for block in blocks:
        if block.kind == "text" and reference_in(block.text):
            block.kind, block.depth = "item", NO_BULLET
    _find_subheadings(blocks)
    _find_unmarked_headings(blocks)
    return blocks


def _unquoted(text: str) -> str:
    return re.sub(r"(?m)^> ?", "", text)


def _fields(line: str) -> list[str]:
    """Part the short fields that share a line, as "Authors: ... | Year: ..." do."""
    first = labelled(line)
    if not first or first.kind not in _SHORT_FIELDS:
        return [line]
    start, *rest = _BETWEEN_FIELDS.split(line)
    fields = [start]
    for between, piece in zip(rest[::2], rest[1::2], strict=True):
        if labelled(piece) and labelled(fields[-1]):
            fields.append(f" {piece}")
        else:
            fields[-1] += between + piece
    return fields


def _add_line(blocks: list[Block], number: int, line: str, after_blank: bool) -> None:
    last = blocks[-1] if blocks else Block("heading", 0, [(0, "")])
    above = last.lines[-1][1]
    if not after_blank and "|" in above and last.kind != "table" and _TABLE_RULE.fullmatch(line):
        header = last.lines.pop()
        if not last.lines:
            blocks.pop()
        blocks.append(Block("table", 0, [header]))
    elif _RULE.fullmatch(line):
        is_underlined = not after_blank and last.kind == "text" and len(last.lines) == 1
        if (
            is_underlined
            and not (last.label and last.label.kind)
            and not above.rstrip().endswith(".")
        ):
            last.kind, last.depth = "heading", 1 if "=" in line else 2
    elif heading := _HEADING.match(line):
        blocks.append(Block("heading", len(heading[1]), [(number, heading[2].rstrip("# "))]))
    elif last.kind == "heading" and above.lower() == "title:":
        last.lines = [(number, line.strip())]
    elif last.kind == "table" and "|" in line and not after_blank:
        last.lines.append((number, line))
    elif bullet := _BULLET.match(line):
        blocks.append(Block("item", len(bullet[1]), [(number, line[bullet.end() :])]))
    elif _opens_entry(line, last) or _is_next_entry(line, last, after_blank):
        blocks.append(Block("item", NO_BULLET, [(number, line)]))
    elif last.kind in ("item", "text") and (
        not after_blank or (last.kind == "item" and line[0] in " >")
    ):
        last.lines.append((number, line))
    elif _MARKED_START.match(line):
        blocks.append(Block("item", NO_BULLET, [(number, line)]))
    else:
        blocks.append(Block("text", 0, [(number, line)]))


def _opens_entry(line: str, last: Block) -> bool:
    """Tell whether a line is a title even with no empty line above it."""
    if line[0] in " >":
        return False
    if label := labelled(line):
        return label.kind == "title"
    if not BOLD.fullmatch(line):
        return False
    ended = labelled(above := last.lines[-1][1])
    # A title in bold does not go on with a line of plain text, such as a note on the papers below.
    is_under_text = last.kind == "text" and len(last.lines) == 1 and len(line.split()) > 3
    is_free = ended.value if ended else "://" in above or is_under_text
    return bool(is_free) and not is_detail(line.strip("* "))


def _is_next_entry(line: str, last: Block, after_blank: bool) -> bool:
    """Tell whether a line without a bullet is a whole entry, with a title and a paper's link."""
    if line[0] in " >" or not _is_whole_entry(line):
        return False
    if after_blank or last.kind == "heading":
        return _has_list_link(line)
    return last.depth == NO_BULLET and _is_whole_entry(last.lines[0][1])


def _has_list_link(line: str) -> bool:
    trailing = _TRAILING_LINK.search(line)
    is_titled = trailing and is_title_case(line[: trailing.start()])
    return bool(is_titled or _BRACKETED_LINK.search(line))


def _is_whole_entry(line: str) -> bool:
    line = line[:_MAX_LINE]
    if "](" not in line or not (_MARKED_START.match(line) or _has_list_link(line)):
        return False
    text, links = take_links(line, {})
    words = text.partition(GAP)[0].strip(f"*_ {OPEN}{CLOSE}")
    is_linked = any(link.kind in ("page", "pdf") or is_scholarly(link.url) for _, link in links)
    label = labelled(line)
    if not is_linked or len(words.split()) < 3 or (label and label.kind):
        return False
    return not is_detail(words) or any(
        len(phrase.split()) > 3 and not is_detail(phrase) for phrase in sentences(words)[1:-1]
    )


def _as_fields(block: Block) -> list[Block]:
    """Turn a table with a field's name and its value in each row into labelled lines."""
    if block.kind != "table":
        return [block]
    rows = [(n, line.strip(" |").split("|")) for n, line in block.lines[1:]]
    if any(len(cells) != 2 for _, cells in rows):
        return [block]
    lines = [(n, f"{name.strip(' *')}: {value.strip()}") for n, (name, value) in rows]
    kinds = [label and label.kind for label in (labelled(line) for _, line in lines)]
    if "authors" not in kinds:
        return [block]
    return [Block("text", 0, [line]) for line in lines]


def _find_subheadings(blocks: list[Block]) -> None:
    level = 7
    for block, below in pairwise([*blocks, Block("text", 0)]):
        if block.kind == "heading":
            name = block.text.strip("*:： ")
            label = labelled(f"{name}:")
            kind = label.kind if label and not label.value else None
            is_link = kind == "link" and below.kind == "text" and only_links(below.text, {})
            if block.depth > level and (kind in _SUBHEADINGS or is_link):
                block.kind, block.lines = "subheading", [(block.lines[0][0], f"{name}:")]
            else:
                level = block.depth


def _find_unmarked_headings(blocks: list[Block]) -> None:
    """Make headings of the lines between lists, if the file opens with one such as "ICML 2024".

    Any other text between the bullets might end that venue, and then nothing is changed.
    """
    loose = [at for at, block in enumerate(blocks) if block.kind != "item" or block.depth < 0]
    if loose[:1] != [0] or not names_venue(blocks[0].text, opening=False):
        return
    for at in loose:
        is_line = blocks[at].kind in ("text", "item") and _UNMARKED_HEADING.fullmatch(
            blocks[at].text
        )
        below = blocks[at + 1] if at + 1 < len(blocks) else blocks[at]
        if (
            not is_line
            or below.kind != "item"
            or below.depth < 0
            or (below.label and below.label.kind)
        ):
            return
    unindented = (line for block in blocks for _, line in block.lines[1:] if line[0] != " ")
    if not any(line.endswith((":", "**")) or names_venue(line) for line in unindented):
        for at in loose:
            blocks[at].kind, blocks[at].depth = "heading", 2
