"""EndNote's tagged format (.enw), and the Refer format that it extends."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from catalog.model import Problem, Record
from catalog.readers.columns import format_plan
from catalog.readers.fields import apply_plan, make_record
from catalog.readers.inputs import Input
from catalog.readers.tagged.lines import Dialect, Fields, by_tag, read_tagged
from catalog.readers.tagged.managers import apply_manager_conventions, pubmed_number

_LISTS = frozenset({"%A", "%E", "%K", "%U"})
_DIALECT = Dialect(
    "EndNote",
    re.compile(r"[ \t]*+(%[^\s%])(?:[ \t\xa0]|$)(.*)"),
    opener="%0",
    title="%T",
    listed=_LISTS | {"%@", "%R"},
    paragraphs=frozenset({"%X", "%Z"}),
)
_REFER = replace(_DIALECT, opener="%T", divider=re.compile(r"\s*$"))
_TYPE_LINE = re.compile(r"^[ \t]*+%0[ \t\xa0]+\w", re.MULTILINE)
_TITLE_LINE = re.compile(r"^[ \t]*+%T[ \t\xa0]", re.MULTILINE)
_FIRST_LINE = re.compile(r"\s*+%[A-Z] .*+\n%[A-Z] ")


def sniff(head: str) -> bool:
    return bool(_TITLE_LINE.search(head) and (_TYPE_LINE.search(head) or _FIRST_LINE.match(head)))


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    dialect = _DIALECT if _TYPE_LINE.search(input.head()) else _REFER
    return read_tagged(input.lines(), dialect, _record)


def _record(fields: Fields, place: str) -> Record:
    # CNKI has written all the authors on one line.
    fields = [
        (tag, part)
        for tag, text in fields
        for part in (text.split(" %A ") if tag == "%A" else [text])
    ]
    source = by_tag(fields, _LISTS)
    values, extra = apply_plan(source, format_plan("endnote"))
    values["id"] = values.get("citation_key")
    values["pmid"] = pubmed_number(source.get("%M"), f"{source.get('%W')} {source.get('%~')}")
    return make_record(apply_manager_conventions(values, extra), extra, place)
