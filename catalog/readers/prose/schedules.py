"""Schedules and reading diaries, whose dates and names are not those of their papers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache

from catalog.model import Problem, Record
from catalog.readers.columns import load_table

#: A year with no venue may be this much later than that of the paper's arXiv id, since a preprint
#: and its conference often fall in neighbouring years.
_MAX_GAP = 1
#: This many different days on one weekday are meetings. Three fall so by chance once in 49 lists,
#: and then only lose their years, with a warning.
_MIN_MEETINGS = 3
_POSTED = re.compile(r"(?:^|arxiv\.org/(?:abs|pdf)/)(\d\d)(?:0[1-9]|1[0-2])\.\d{4,5}")


def is_schedule(text: str, kind: str) -> bool:
    """Tell whether a "heading" or the name of a "column" shows that dates are those of meetings."""
    return bool(_schedule(kind).search(text))


@cache
def _schedule(kind: str) -> re.Pattern[str]:
    words = load_table("markdown.toml")["schedule"][kind].replace("\n", "")
    return re.compile(rf"\b(?:{words})\b", re.I)


def year_posted(record: Record) -> int | None:
    """Return the year in the record's arXiv id."""
    own = (link.url for link in record.links if link.kind not in ("code", "data", "project"))
    found = next(filter(None, map(_POSTED.search, [record.arxiv or "", *own])), None)
    return 2000 + int(found[1]) if found else None


def drop_meeting(record: Record) -> Iterator[Problem]:
    """Take a meeting's date, and a name that may be its presenter's, out of a schedule's record."""
    if record.venue or (record.year and not record.date):
        return
    if record.date and record.year != year_posted(record):
        _drop_year(record)
    if len(record.authors) == 1 and record.authors[0].given and not record.more_authors:
        name = record.extra["name"] = str(record.authors.pop())
        cause = f"{name} is not taken for the author, since a schedule also names presenters"
        yield Problem("warning", record.place, cause)


def drop_foreign_years(records: list[Record]) -> Iterator[Problem]:
    """Drop each year that seems to say when a paper was read, and warn of it.

    That is a year well after that of the paper's arXiv id. If most are, or the dates come weekly,
    the list is a diary, and the years that no id can check go too.
    """
    dated = [(each, year_posted(each)) for each in records if each.year and not _is_placed(each)]
    late = [_is_late(record, posted) for record, posted in dated if posted]
    is_diary = (sum(late) > 1 and sum(late) * 2 > len(late)) or are_weekly(records)
    for record, posted in dated:
        if record.authors and not record.date:
            continue  # It is the year of a citation.
        if posted and _is_late(record, posted):
            why = f"its arXiv id is of {posted}"
        elif is_diary and record.year != posted:
            why = "the dates in this list seem to be those of meetings"
        else:
            continue
        yield Problem("warning", record.place, f"the year {record.year} is left out, since {why}")
        _drop_year(record)


def are_weekly(records: list[Record]) -> bool:
    """Tell whether the records' dates all fall on one day of the week, as meetings do."""
    days = set()
    for record in records:
        with suppress(ValueError):
            days.add(date.fromisoformat(record.date or ""))
    # Lists that know only the month write its first day.
    is_monthly = all(day.day == 1 for day in days)
    is_weekly = len({day.weekday() for day in days}) == 1 and not is_monthly
    return is_weekly and len(days) >= _MIN_MEETINGS


def _is_placed(record: Record) -> bool:
    return bool(record.venue or record.container)


def _is_late(record: Record, posted: int) -> bool:
    return (record.year or posted) - posted > _MAX_GAP


def _drop_year(record: Record) -> None:
    record.extra["date"] = record.date or str(record.year)
    record.year = record.date = None
