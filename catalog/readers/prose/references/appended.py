"""The labelled abstract and keywords that publishers' exports put under a typed reference."""

import re
from collections.abc import Callable
from typing import NamedTuple

from catalog.model import Record
from catalog.readers.values import split_list

_LABEL = re.compile(
    r"\s*+(?:(?P<abstract>abstract)|(?:author )?key ?words|index terms) ?[:—]\s*+", re.I
)
_ADDRESS = re.compile(r"\s*+(?:(?i:URL|DOI): |\(?https?://\S++\s*+$)")


class Appended(NamedTuple):
    """One labelled value, with the number of the line that it starts on."""

    line: int
    is_abstract: bool
    lines: list[str]

    def add_to(self, record: Record) -> None:
        text = " ".join(" ".join(self.lines).split())
        if self.is_abstract:
            record.abstract = " ".join(filter(None, (record.abstract, text))) or None
        else:
            # IEEE Xplore writes "{Radar;Beams},".
            record.keywords += split_list(text.rstrip(",.").removeprefix("{").removesuffix("}"))


def split_appended(text: str, opens_entry: Callable[[str], bool]) -> tuple[str, list[Appended]]:
    """Return the text with blank lines in place of the labelled values, and those values.

    A value runs to a blank line, a label, an address or a line that `opens_entry`.
    """
    kept: list[str] = []
    found: list[Appended] = []
    is_open = False
    for number, line in enumerate(text.split("\n"), 1):
        if label := _LABEL.match(line):
            found.append(Appended(number, bool(label["abstract"]), [line[label.end() :]]))
            is_open = True
        elif is_open and not line.strip():
            is_open = not any(found[-1].lines)
        elif is_open := is_open and not (_ADDRESS.match(line) or opens_entry(line)):
            found[-1].lines.append(line)
        kept.append("" if is_open else line)
    return "\n".join(kept), found
