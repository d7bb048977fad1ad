"""How the lines of a page belong together: by their size, their font and the space between them."""

from collections import Counter
from itertools import pairwise

from catalog.readers.pdf.process import Line

#: Points by which two sizes may differ and be the same style.
SAME_SIZE = 0.6
#: In font sizes, the greatest distance between two lines of one paragraph.
LEADING = 1.5
#: The same distance for a notice, whose small print may keep the spacing of the body.
_LOOSE_LEADING = 1.7
#: The shares of a page's height that hold running heads and feet.
HEAD, FOOT = 0.1, 0.86


def body_size(lines: list[Line]) -> float:
    """Return the size that most of the text is set in."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.marked)
    return sizes.most_common(1)[0][0]


def same_size(size: float, other: float) -> bool:
    return abs(size - other) < SAME_SIZE


def same_style(one: Line, other: Line) -> bool:
    return one.font == other.font and same_size(one.size, other.size)


def is_next(above: Line, line: Line, leading: float = LEADING) -> bool:
    """Tell whether a line stands right under another."""
    return 0 < above.y - line.y < leading * line.size


def blocks(lines: list[Line]) -> list[range]:
    """Return the runs of lines of one size with no space between them, such as paragraphs."""
    starts = [
        at
        for at, line in enumerate(lines)
        if not (
            at
            and same_size(lines[at - 1].size, line.size)
            and is_next(lines[at - 1], line, _LOOSE_LEADING)
        )
    ]
    return [range(start, stop) for start, stop in pairwise([*starts, len(lines)])]
