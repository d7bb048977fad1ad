"""Web of Science's "plain text file" export (savedrecs.txt, .ciw)."""

import re
from collections.abc import Iterator, Mapping

from catalog.model import Problem, Record
from catalog.readers.columns import load_table, plan_of
from catalog.readers.fields import apply_plan, make_record
from catalog.readers.inputs import Input
from catalog.readers.people import add_groups
from catalog.readers.tagged.lines import Dialect, Fields, by_tag, read_tagged

_LISTS = frozenset({"AU", "AF", "BA", "BF", "BE", "CA", "GP", "CR", "C1"})
_DIALECT = Dialect(
    "Web of Science",
    re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)"),
    opener="PT",
    closer="ER",
    listed=_LISTS,
    preamble=frozenset({"FN", "VR", "EF"}),
)
_RECORD_START = re.compile(r"^PT [A-Z] *\n\s*(?:[A-Z][A-Z0-9]) \S", re.MULTILINE)


def sniff(head: str) -> bool:
    return bool(_RECORD_START.search(head))


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    return read_tagged(input.lines(), _DIALECT, _record)


def _record(fields: Fields, place: str) -> Record:
    plan = plan_of(load_table("columns.toml")["tags"])
    return add_groups(make_record(*apply_plan(by_tag(fields, _LISTS), plan), place))
