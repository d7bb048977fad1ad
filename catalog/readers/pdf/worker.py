"""The program that runs PDFium, apart from the catalog, so that a crash or hang ends only itself.

It reads a length and then a PDF's bytes from standard input, answers with one line of JSON, and
waits for the next. It is run by its path and imports nothing of the catalog.
"""

import ctypes
import json
import math
import os
import re
import signal
import sys
import threading
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

#: A cover sheet may come before the page with the title.
_LAID_OUT_PAGES = 2
_MAX_LAID_OUT_CHARACTERS = 30_000
_MAX_LAID_OUT_LINES = 2000
# In font sizes: a step up or down that starts a new line, one that makes a superscript, and a gap
# that parts two columns. A space in justified text stays under 0.8.
_NEW_LINE, _RAISED, _WIDE_GAP = 0.7, 0.2, 0.85
#: A first letter this many times the size of the others is a dropped capital, not a small one.
_DROPPED = 1.6
#: In font sizes, a little less than two spaces.
_DOUBLE_SPACE = 0.45
_BREAK_HYPHENS = "\x02\ufffe"
#: A reference list can begin no sooner than at such a line, or in this many last pages.
_LIST_START = re.compile(
    r"^.{0,12}(?:[eé]f[eé]renc|ibliograph|iteratur|orks cited|参考文献).{0,16}$|^ ?\[1\] ",
    re.I | re.M,
)
_LAST_PAGES = 4
#: The accents that TeX draws as glyphs of their own, with the combining character for each.
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
#: Each accent costs a search of its page, so this bounds the work on a damaged one.
_MAX_ACCENTS = 1000
#: In font sizes, more than a kern and less than a space.
_TOUCHING = 0.15
_ADDRESS = re.compile(r"(?:\b10\.\d{4,9}/|https?://)\S++(?= \S)")
_NEXT_WORD = re.compile(r" \S++")
#: The most objects of a page that are searched, and rules kept. It bounds the work on a dense plot.
_MAX_OBJECTS, _MAX_RULES = 20_000, 1000
#: In points, the most that a rule for an underscore measures. TeX's is 0.4 by 3 in text.
_RULE_HEIGHT, _RULE_WIDTH = 1.5, 10
#: It holds the place of a character that was removed, so that the others keep their indexes.
_GONE = "\0"
# PDFium joins the lines around a hyphen and marks the place.
_ROW = re.compile(rf"[^\s{_GONE}{_BREAK_HYPHENS}][^\r\n{_BREAK_HYPHENS}]*[{_BREAK_HYPHENS}]?")
_OUTER_NUMBER = re.compile(r"^[0-9]{1,5}(?!\d)|(?<!\d)[0-9]{1,5}(?= *$)")
_MID_SENTENCE = re.compile(r"[\d ]*[a-z]+,?(?: \S+){4}")
#: Every line may have a number, or every fifth.
_STEPS = (1, 5)
#: The least share of a page's lines that one margin numbers. With two columns it has half.
_MIN_NUMBERED = 0.3
#: The greatest share of lines that may cross a margin, as running heads do.
_MAX_CROSSING = 0.1
#: So many numbered lines must go on with a sentence, which the entries of a list do not.
_MIN_MID_SENTENCE = 3
#: With fewer numbers than this, a column that is drawn apart from the text may be a list's labels.
_MIN_RULER = 20


class _Glyph(NamedTuple):
    text: str
    x: float
    right: float
    y: float
    size: float
    font: str
    after_space: bool


class _Margin(NamedTuple):
    """Where numbers line up: by their left or right edge, at `x` in whole points, in one size."""

    edge: str
    x: int
    size: int


class _Number(NamedTuple):
    """A number at either end of a line, with its indexes in the page's text."""

    value: int
    indexes: range
    line: str


class _Page:
    """A page's text, which can be corrected by where its characters stand."""

    def __init__(self, text: Any) -> None:
        self.text = text
        # PDFium counts in UTF-16 units.
        self._units: str = re.sub(
            "[\U00010000-\U0010ffff]", lambda match: match[0] + _GONE, text.get_text_range()
        )
        self._edits: dict[int, str] = {}

    def content(self) -> str:
        """Return the corrected text, in which each character has PDFium's text index."""
        if not self._edits:
            return self._units
        return "".join(self._edits.get(at, unit) for at, unit in enumerate(self._units))

    def edits(self) -> dict[int, str]:
        """Return the corrections by PDFium's character index."""
        return {self.character_index(at): unit for at, unit in self._edits.items()}

    def character_index(self, at: int) -> int:
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self.text, at))

    def attach_accents(self) -> None:
        """Put each loose accent on the letter that it is drawn over or under.

        The order of the text does not tell, since PDFium moves a capital's accent past other words.
        """
        x, y = ctypes.c_double(), ctypes.c_double()
        for match in islice(_ACCENT.finditer(self._units), _MAX_ACCENTS):
            at, box = match.start(), self._box(match.start())
            raw.FPDFText_GetCharOrigin(self.text, self.character_index(at), x, y)
            middle, size = (box.left + box.right) / 2, box.top - box.bottom
            near = _TOUCHING * size
            found = raw.FPDFText_GetCharIndexAtPos(
                self.text, middle, y.value + _RAISED * size, 2 * near, 2 * near
            )
            base = raw.FPDFText_GetTextIndexFromCharIndex(self.text, found)
            if not 0 <= base < len(self._units):
                continue
            letter, under = self._edits.get(base, self._units[base]), self._box(base)
            whole = unicodedata.normalize("NFC", letter.replace("ı", "i") + _ACCENTS[match[0]])
            if len(whole) == 1 and letter.isalpha() and under.left < middle < under.right:
                self._edits |= {base: whole, at: _GONE}
                self._close_gap(at, near)

    def _close_gap(self, at: int, near: float) -> None:
        """Remove the spaces that PDFium put around an accent in the middle of a word."""
        spaces = [each for each in (at - 1, at + 1) if self._units[each : each + 1] == " "]
        before, after = min([at, *spaces]) - 1, max([at, *spaces]) + 1
        if spaces and abs(self._box(after).left - self._box(before).right) < near:
            self._edits |= dict.fromkeys(spaces, _GONE)

    def restore_underscores(self, sheet: Any) -> None:
        """Put back the underscores of DOIs and URLs, which TeX draws as rules in a gap."""
        ends = [address.end() for address in _ADDRESS.finditer(self._units)]
        rules = list(islice(_short_rules(sheet), _MAX_RULES)) if ends else []
        for at in ends if rules else ():
            while (word := _NEXT_WORD.match(self._units, at)) and self._has_rule(at, rules):
                self._edits[at] = "_"
                at = word.end()

    def _has_rule(self, at: int, rules: list[tuple[float, float]]) -> bool:
        """Tell whether one of the rules lies at the foot of the space with this index."""
        before, after = self._box(at - 1), self._box(at + 1)
        size = before.top - before.bottom
        return after.left - before.right < size and any(
            before.right < x < after.left and abs(y - before.bottom) < size / 3 for x, y in rules
        )

    def numbered_margins(self) -> set[_Margin]:
        """Return the margins that hold a manuscript's line numbers, and not a list's or table's."""
        lines = [line for line in _ROW.finditer(self._units) if not line[0].strip().isdigit()]
        if _counted(self._numbers()) < _MIN_NUMBERED * len(lines):
            return set()
        found = set()
        for margin, numbers in self._columns().items():
            is_ruler = sum(each.line.strip().isdigit() for each in numbers) >= _MIN_RULER
            beside = (line[0] for line in lines) if is_ruler else (each.line for each in numbers)
            if (
                _counted(numbers) >= _MIN_NUMBERED * len(lines)
                and sum(bool(_MID_SENTENCE.match(line)) for line in beside) >= _MIN_MID_SENTENCE
                and self._crossing(lines, numbers[0]) <= _MAX_CROSSING * len(lines)
            ):
                found.add(margin)
        return found

    def drop_line_numbers(self, margins: set[_Margin]) -> None:
        for margin, numbers in self._columns().items():
            # Rounding may part two edges that are all but equal.
            if any(margin._replace(x=margin.x + shift) in margins for shift in (-1, 0, 1)):
                self._edits |= {at: _GONE for number in numbers for at in number.indexes}

    def _numbers(self) -> list[_Number]:
        return [
            _Number(int(m[0]), range(line.start() + m.start(), line.start() + m.end()), line[0])
            for line in _ROW.finditer(self._units)
            for m in _OUTER_NUMBER.finditer(line[0])
        ]

    def _columns(self) -> dict[_Margin, list[_Number]]:
        columns = defaultdict(list)
        for number in self._numbers():
            first, last = self._box(number.indexes[0]), self._box(number.indexes[-1])
            if math.isfinite((size := first.top - first.bottom) + first.left + last.right):
                columns[_Margin("left", round(first.left), round(size))].append(number)
                columns[_Margin("right", round(last.right), round(size))].append(number)
        return columns

    def _crossing(self, lines: list[re.Match[str]], number: _Number) -> int:
        """Count the lines whose words reach over or under a number."""
        box, count = self._box(number.indexes[-1]), 0
        for line in lines:
            if words := re.search(r"[^\W\d](?:.*[^\W\d])?", line[0]):
                first, last = line.start() + words.start(), line.start() + words.end() - 1
                count += self._box(first).left < box.right and box.left < self._box(last).right
        return count

    def _box(self, at: int) -> Any:
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self.text, self.character_index(at), box)
        return box


def _short_rules(sheet: Any) -> Iterator[tuple[float, float]]:
    """Yield the middle of each short level line. dvips draws them as images."""
    edges = [ctypes.c_float() for _ in range(4)]
    for at in range(min(raw.FPDFPage_CountObjects(sheet), _MAX_OBJECTS)):
        drawn = raw.FPDFPage_GetObject(sheet, at)
        is_shape = raw.FPDFPageObj_GetType(drawn) in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE)
        if is_shape and raw.FPDFPageObj_GetBounds(drawn, *edges):
            left, bottom, right, top = (edge.value for edge in edges)
            if top - bottom < _RULE_HEIGHT < right - left < _RULE_WIDTH:
                yield (left + right) / 2, (bottom + top) / 2


def _counted(numbers: list[_Number]) -> int:
    """Return how many lines the numbers count off, in steps of one or of five."""
    values = {number.value for number in numbers}
    by_one, by_five = (sum(value + step in values for value in values) for step in _STEPS)
    return by_one if by_one >= by_five else _STEPS[1] * by_five


def main() -> None:
    parent, memory = map(int, sys.argv[1:])
    # An interrupt at the terminal is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (memory if hard < 0 else min(memory, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while length := sys.stdin.buffer.readline():
        print(json.dumps(_extract(sys.stdin.buffer.read(int(length)))), flush=True)


def _end_with(parent: int) -> None:
    """Exit when the parent does.

    This runs even while PDFium is stuck, since calls into it release the interpreter's lock.
    """
    # Windows keeps a dead parent's number, and there the end of standard input has to do.
    while sys.platform == "win32" or os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _extract(data: bytes) -> dict[str, Any]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"failure": "encrypted" if is_locked else "damaged"}
    found, margins = _read_pages(document, set())
    # A title page or a list of references does not show by itself that its lines are numbered.
    if margins:
        found, _ = _read_pages(document, margins)
    try:
        found["metadata"] = document.get_metadata_dict(skip_empty=True)
    except UnicodeError:
        found["metadata"] = {}
    document.close()
    return found


def _read_pages(document: Any, margins: set[_Margin]) -> tuple[dict[str, Any], set[_Margin]]:
    """Read the pages less the numbers in these margins. With none given, look for such margins."""
    pages, layouts, rows, unread = [], [], [], []
    may_list, numbered = False, set()
    for number in range(len(document)):
        try:
            sheet = document[number]
            page, height = _Page(sheet.get_textpage()), sheet.get_height()
            if margins:
                page.drop_line_numbers(margins)
            else:
                numbered |= page.numbered_margins()
            page.attach_accents()
            page.restore_underscores(sheet)
            pages.append(page.content().replace(_GONE, ""))
            is_last = number >= len(document) - _LAST_PAGES
            may_list = may_list or is_last or bool(_LIST_START.search(pages[-1]))
            rows.append(list(_rows(page, height, every=may_list)))
            if number < _LAID_OUT_PAGES:
                layouts.append(list(islice(_lines(page, height), _MAX_LAID_OUT_LINES)))
            page.text.close()
            sheet.close()
        except pdfium.PdfiumError:
            pages[number:], rows[number:] = [""], [[]]
            unread.append(number + 1)
    return {"pages": pages, "layouts": layouts, "rows": rows, "unread": unread}, numbered


def _rows(
    page: _Page, height: float, *, every: bool
) -> Iterator[tuple[str, float, float, float, float]]:
    """Yield each upright line's text, x, y, depth and size, from only three of its characters."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    text, lines = page.text, list(_ROW.finditer(page.content()))
    # Of a page before the references, only its running head and foot are of use.
    for match in lines if every else lines[:2] + lines[2:][-2:]:
        start, end = match.span()
        first, *others = (
            page.character_index(at)
            for at in (start, (2 * start + end) // 3, (start + 2 * end) // 3)
        )
        sizes = {}
        for at in (*others, first):
            if raw.FPDFText_GetMatrix(text, at, matrix) and abs(matrix.b) <= abs(matrix.a) / 10:
                sizes[at] = abs(raw.FPDFText_GetFontSize(text, at) * matrix.d)
        if first in sizes and raw.FPDFText_GetCharOrigin(text, first, x, y):
            size = max(sizes.values())
            if math.isfinite(size + x.value + y.value):
                words = re.sub(f"[{_BREAK_HYPHENS}]", "-", match[0].replace(_GONE, ""))
                yield words, x.value, y.value, 1 - y.value / (height or 1), size


def _glyphs(page: _Page) -> Iterator[_Glyph]:
    """Yield the upright characters, in the order that the page draws them."""
    matrix, box, name = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    text, edits, after_space = page.text, page.edits(), False
    glyph = None
    for at in range(min(text.count_chars(), _MAX_LAID_OUT_CHARACTERS)):
        if edits.get(at) == _GONE:
            continue
        if glyph and edits.get(at) == "_":
            # It replaces a space, which has no font or extent of its own.
            raw.FPDFText_GetLooseCharBox(text, at + 1, box)
            yield glyph._replace(text="_", x=glyph.right, right=box.left, after_space=False)
            continue
        character = edits.get(at) or chr(min(raw.FPDFText_GetUnicode(text, at), sys.maxunicode))
        if character.isspace():
            after_space = after_space or character not in "\r\n"
            continue
        raw.FPDFText_GetMatrix(text, at, matrix)
        if abs(matrix.b) > abs(matrix.a) / 10:
            continue
        raw.FPDFText_GetCharOrigin(text, at, x, y)
        raw.FPDFText_GetLooseCharBox(text, at, box)
        raw.FPDFText_GetFontInfo(text, at, name, len(name), None)
        size = abs(raw.FPDFText_GetFontSize(text, at) * matrix.d)
        if size > 0 and math.isfinite(size + x.value + y.value + box.right):
            character = "-" if character in _BREAK_HYPHENS else character
            font = name.value.decode("latin-1")
            glyph = _Glyph(character, x.value, box.right, y.value, size, font, after_space)
            yield glyph
        after_space = False


def _lines(page: _Page, height: float) -> Iterator[dict[str, Any]]:
    line: list[_Glyph] = []
    tallest = None
    for glyph in _glyphs(page):
        if tallest and abs(glyph.y - tallest.y) > _NEW_LINE * max(glyph.size, tallest.size):
            yield _line(line, height)
            line, tallest = [], None
        line.append(glyph)
        if tallest is None or glyph.size > tallest.size:
            tallest = glyph
    if line:
        yield _line(line, height)


def _line(glyphs: list[_Glyph], height: float) -> dict[str, Any]:
    """Describe a line.

    Its text has a tab for each wide gap, and \\x03 and \\x04 around superscripts.
    """
    letters = [glyph for glyph in glyphs if glyph.text.isalpha()] or glyphs
    # A dropped capital would make the body's first line look like a title.
    if len(letters) > 9 and letters[0].size > _DROPPED * max(glyph.size for glyph in letters[1:]):
        letters = letters[1:]
    size = max(glyph.size for glyph in letters)
    y = Counter(round(glyph.y, 1) for glyph in letters if glyph.size == size).most_common(1)[0][0]
    spaces = sorted((b.x - a.right) / size for a, b in pairwise(glyphs) if b.after_space)
    # Names side by side may be parted by little more than a space.
    wide = (
        min(_WIDE_GAP, max(_DOUBLE_SPACE, 1.8 * spaces[len(spaces) // 2])) if spaces else _WIDE_GAP
    )
    text, was_raised, right = "", False, glyphs[0].x
    for glyph in glyphs:
        is_raised = glyph.y - y > _RAISED * size and glyph.size < 0.9 * size
        gap = (glyph.x - right) / size
        is_wide = gap > (wide if text[-1:].isalpha() else _WIDE_GAP)
        text += "\x04" * (was_raised and not is_raised)
        text += "\t" if is_wide else " " * (glyph.after_space or gap > _RAISED * 1.5)
        text += "\x03" * (is_raised and not was_raised) + glyph.text
        was_raised, right = is_raised, glyph.right
    return {
        "marked": (text + "\x04" * was_raised).strip(),
        "size": round(size, 1),
        "font": Counter(glyph.font for glyph in letters).most_common(1)[0][0],
        "y": y,
        "depth": 1 - y / (height or 1),
    }


if __name__ == "__main__":
    main()
