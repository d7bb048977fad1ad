"""Rewrites the HTML in a Markdown file as Markdown, so that the reader knows only one syntax."""

import re
from collections.abc import Iterator

from catalog.readers.prose.headings import names_venue
from catalog.readers.prose.markdown.citations import is_detail

#: Stands for a line end inside an element that was put on one line, so that lines keep their count.
_JOINED = "\x06"
#: A longer caption of a fold is a title, even if it has the word "abstract" in it.
_MAX_LABEL_WORDS = 5
#: Columns in which cells may span, and levels that lists may nest. It bounds how much the text can
#: grow, and no list of papers is wider or deeper.
_MAX_WIDTH = 20
#: Characters of a cell that are repeated in the rows that it spans: room for a venue or a topic.
_MAX_REPEATED = 100


def _element(names: str) -> re.Pattern[str]:
    """Return a pattern for a closed element. Its groups are the name, attributes and content."""
    return re.compile(rf"(?<!\\)<({names})(\s[^<>]*+)?>((?:[^<]|<(?!/?\1\b))*+)</\1>", re.I)


_ONE_LINE = (_element("tr"), _element("summary|h[1-6]"), _element("a|b|strong|i|em"))
_OPENING_TAG = re.compile(r"<(?:a|img|div|p|table|td)\s[^<>]*+>")
_MARKDOWN_BLOCK = re.compile(r"\n *+(?:[-*+] |#|\d{1,4}\. |```|\|)")
_LINK, _BOLD, _CODE, _CELL = map(_element, ("a", "b|strong", "code|kbd", "t[dh]"))
_STYLE = re.compile(r"(?<!\\)</?(?:font|span)(?:\s[^<>]*+)?>")
#: Home pages put a paper's venue on its picture, above its title.
_VENUE_BADGE = re.compile(r"""<div class=["']badge["']>([^<>]{1,60}+)</div>""")
_HREF = re.compile(r"""href ?= ?(?:"([^"]*+)"|'([^']*+)'|(\S++))""", re.I)
_LAYOUT = re.compile(
    r"(?<!\\)<(?:(?P<whole>tr|summary|h[1-6])(?:\s[^<>]*+)?>"
    r"(?P<content>(?:[^<]|<(?!/?(?P=whole)\b))*+)</(?P=whole)"
    r"|(?P<tag>/?(?:details|blockquote|center|d[dlt]|div|hr|li|ol|p|table|tbody|t[dhr]|thead|ul))"
    r"(?:\s[^<>]*+)?/?)>",
    re.I,
)
_ONLY_TAGS = re.compile(r"(?:\s*+</?[a-z]++(?:\s[^<>]*+)?/?>)*+\s*+")
_BULLET = re.compile(r"\s*+(?:[-*+•]|\d{1,4}[.)])\s")
_FENCE = ("```", "~~~")


def markdown_lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Yield each line's number in the file, its text as Markdown, and whether it is code."""
    text = text.replace(_JOINED, " ")
    for element in (*_ONE_LINE, _OPENING_TAG):
        text = element.sub(_on_one_line, text)
    layout, number, in_code = _Layout(), 1, False
    for raw in text.split("\n"):
        if raw.lstrip().startswith(_FENCE):
            in_code = not in_code
        elif in_code:
            yield number, raw, True
        else:
            line = raw.replace(_JOINED, " ").replace("&bull;", "•").expandtabs(4)
            yield from ((number, each, False) for each in layout.rewrite(line))
        number += 1 + raw.count(_JOINED)


def _on_one_line(element: re.Match[str]) -> str:
    return element[0] if _MARKDOWN_BLOCK.search(element[0]) else element[0].replace("\n", _JOINED)


def _inline(line: str) -> str:
    """Return the line with its links, bold text and code in Markdown, and without styling."""
    line = _CODE.sub(r"`\3`", _LINK.sub(_link, _STYLE.sub("", line)))
    return _BOLD.sub(_bold, line)


def _link(element: re.Match[str]) -> str:
    target = _HREF.search(element[2] or "")
    if not target:
        return element[3] if element[2] else element[0]
    url = target[target.lastindex or 0].strip().replace(" ", "%20").replace("&amp;", "&")
    return f"[{element[3].strip()}]({url})"


def _bold(element: re.Match[str]) -> str:
    words = element[3].replace("**", "")
    return words.replace(words.strip(), f"**{words.strip()}**", 1) if words.strip() else words


class _Layout:
    """Follows the lists, tables and folds that are open, from one line to the next."""

    def __init__(self) -> None:
        self._in_markdown_item = False
        self._lists = 0
        self._bullet_is_due = False
        self._in_venue_fold = False
        self._badge = ""
        #: None above a table's first row, and then whether that row was a header.
        self._has_header: bool | None = None
        #: For each column, the cell that spans rows and how many more it covers.
        self._spanning: dict[int, tuple[str, int]] = {}

    def rewrite(self, line: str) -> Iterator[str]:
        """Yield the lines of Markdown that one line of the file stands for."""
        bare = line.strip()
        if not bare:
            yield from [] if self._has_header or self._lists else [""]
            return
        if badge := _VENUE_BADGE.search(line):
            line, self._badge = line.replace(badge[0], ""), badge[1]
        elif self._badge and not _ONLY_TAGS.fullmatch(line):
            line, self._badge = f"{line.rstrip()} ({self._badge})", ""
        is_bullet = bool(_BULLET.match(line))
        self._in_markdown_item = is_bullet or (self._in_markdown_item and line[0] == " ")
        is_row = line.count("|") > 1 and bare[0] != "<"
        line = _inline(line) if "<" in line else line
        if is_bullet and not is_row:
            # The bullet stays with its text, so a fold that opens beside it is only decoration.
            line = re.sub(
                r"^(\s*+\S++ )\s*+(?:<(?:details|summary|p|div)\b[^<>]*+>\s*+)++", r"\1", line
            )
            line = line if "<summary" in line else line.replace("</summary>", "<p>")
        if is_row or not (bare[0] == "<" or self._lists or _LAYOUT.search(line)):
            yield line
            return
        # HTML is indented for looks, and only under a bullet does an indent say where it belongs.
        indent = line[: len(line) - len(line.lstrip())] if self._in_markdown_item else ""
        at = 0
        for found in _LAYOUT.finditer(line):
            yield from self._text(indent, line[at : found.start()])
            indent = indent or ("  " if is_bullet else "")
            if found["whole"]:
                yield from self._whole(indent, found["whole"].lower(), found["content"].strip())
            else:
                yield from self._tag(found["tag"].lower())
            at = found.end()
        yield from self._text(indent, line[at:])

    def _text(self, indent: str, text: str) -> Iterator[str]:
        if _ONLY_TAGS.fullmatch(text):
            return
        if self._bullet_is_due:
            indent += "  " * (min(self._lists, _MAX_WIDTH) - 1) + "- "
        elif self._lists and not self._in_markdown_item:
            indent += "  "
        self._bullet_is_due = False
        yield indent + text.lstrip()

    def _tag(self, tag: str) -> Iterator[str]:
        if tag in ("ul", "ol", "dl", "/ul", "/ol", "/dl"):
            self._lists = max(self._lists + (-1 if tag[0] == "/" else 1), 0)
        elif tag in ("li", "dt", "/li", "/dt"):
            self._bullet_is_due = tag[0] != "/"
        elif tag in ("table", "/table"):
            self._has_header, self._spanning = None, {}
            yield ""
        elif tag == "/details" and self._in_venue_fold:
            self._in_venue_fold = False
            yield "###### -"
        elif tag in ("/details", "/p", "hr") and not self._lists:
            yield ""

    def _whole(self, indent: str, name: str, content: str) -> Iterator[str]:
        if name == "tr":
            yield from self._row(content)
        elif name != "summary" and not self._bullet_is_due:
            yield f"{'#' * int(name[1])} {content}"
        elif (heading := _LAYOUT.fullmatch(content)) and (heading["whole"] or "").startswith("h"):
            yield f"{'#' * int(heading['whole'][1])} {heading['content']}"
        else:
            yield from self._caption(indent, content)

    def _caption(self, indent: str, content: str) -> Iterator[str]:
        """Yield a fold's caption as the label of an abstract, a venue's heading or a title."""
        words = re.sub(r"</?(?:em|i)>|\*\*", "", content).strip()
        if len(words.split()) <= _MAX_LABEL_WORDS and re.search(r"\babstract\b|摘要", words, re.I):
            yield from self._text(indent, "Abstract:")
        elif not indent and names_venue(words, opening=False) and is_detail(words):
            self._in_venue_fold = True
            yield f"###### {words}"
        else:
            if not (indent or self._lists):
                yield ""
            title, *links = re.split(r"(?= \[)", words, maxsplit=1)
            is_marked = "**" in content or title.startswith("[")
            yield from self._text(indent, content if is_marked else f"**{title}**{''.join(links)}")

    def _row(self, content: str) -> Iterator[str]:
        """Yield a row of a table with a header, or else an item with a line for each cell."""
        cells = list(_CELL.finditer(content))
        texts = ["<br>".join(_cell_lines(cell[3])) for cell in cells]
        is_first = self._has_header is None
        if is_first and len(cells) > 1:
            self._has_header = sum(map(bool, texts)) > 1 and all(map(_is_column_name, texts))
        if not self._has_header:
            lines = [line for text in texts if text for line in text.split("<br>")]
            yield from (f"{'  ' if at else '- '}{line}" for at, line in enumerate(lines))
            return
        row: list[str] = []
        for cell, text in zip(cells, texts, strict=True):
            self._fill_spanned(row)
            row.append(text.replace("|", "\\|"))
            if (rows := _span("rowspan", cell)) > 1 and len(row) <= _MAX_WIDTH:
                self._spanning[len(row) - 1] = (
                    row[-1] if len(text) <= _MAX_REPEATED else "",
                    rows - 1,
                )
            row += [""] * (min(_span("colspan", cell), _MAX_WIDTH) - 1)
        self._fill_spanned(row)
        yield f"|{'|'.join(row)}|"
        if is_first:
            yield "|-|"

    def _fill_spanned(self, row: list[str]) -> None:
        """Add the cells that reach down into the row's next columns from a row above."""
        while len(row) in self._spanning:
            text, rows = self._spanning.pop(len(row))
            if rows > 1:
                self._spanning[len(row)] = text, rows - 1
            row.append(text)


def _cell_lines(cell: str) -> list[str]:
    """Return a cell's lines and paragraphs, less those that have only a picture."""
    cell = re.sub(r"</h[1-6]>", "**<br>", re.sub(r"<h[1-6]\b[^<>]*+>", "**", cell))
    lines = re.split(r"</?(?:br|div|p|li|ul|ol)\b[^<>]*+>", cell)
    return [" ".join(line.split()) for line in lines if not _ONLY_TAGS.fullmatch(line)]


def _is_column_name(text: str) -> bool:
    return len(text.split()) <= _MAX_LABEL_WORDS and not re.search(r"\]\(|<br>", text)


def _span(attribute: str, cell: re.Match[str]) -> int:
    found = re.search(rf"""{attribute} ?= ?["']?(\d{{1,4}})""", cell[2] or "", re.I)
    return max(int(found[1]), 1) if found else 1
