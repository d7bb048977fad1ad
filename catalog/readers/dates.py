"""Years and dates as sources spell them. Only what is unambiguous is kept."""

import re
from datetime import UTC, date, datetime, timedelta

from catalog.readers.numbers import plain_number

#: The plausible years, from the first printed books to a little past any paper in press.
YEARS = range(1450, 2100)
_YEAR = re.compile(r"(?<![\d.])(1[4-9]\d\d|20\d\d)(?!\d)|(?<=\.)(19\d\d|20\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)(?!\d)(?:\s*[-/.月]\s*(\d\d?)(?!\d))?")
_COMPACT = re.compile(r"(19\d\d|20\d\d)(0[1-9]|1[012])([0-3]\d)(?!\d)")
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-/.] ?)?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:end]: n for n, name in enumerate(_MONTHS, 1) for end in range(3, 10)}
_WORD = re.compile(r"[A-Za-z]{3,9}")
_DAY = re.compile(r"(?<![\d:+])(\d\d?)(?:st|nd|rd|th)?(?![\d:])")
#: The years 1968 to 2036 as a spreadsheet counts days, which a cell shows when it loses its format.
_SERIAL_DAYS = range(25_000, 50_000)
#: Longer text is a note or a citation, not a date.
_LONGEST = 80


def parse_date(text: str) -> tuple[int | None, str | None]:
    """Return the year, and "2021-06" or "2021-06-14" where more is known.

    "01/02/2024" gives the year alone, since the day and the month cannot be told apart.
    """
    text = plain_number(text.strip()[:_LONGEST])
    if len(text) == 4 and text.isdecimal():
        return (int(text) if int(text) in YEARS else None), None
    if len(text) == 5 and text.isdecimal() and int(text) in _SERIAL_DAYS:
        return parse_date((date(1899, 12, 30) + timedelta(days=int(text))).isoformat())
    if found := _YEAR_FIRST.match(text) or _COMPACT.match(text):
        return from_parts(*found.groups())
    if found := _YEAR_LAST.match(text):
        first, second, year = found.groups()
        # Only those who put the day first write dots.
        if first is None or int(first) > 12 or int(first) == int(second) or "." in found[0]:
            return from_parts(year, second, first)
        return from_parts(year, first, second) if int(second) > 12 else from_parts(year)
    if not (found := _YEAR.search(text)):
        return None, None
    month = month_number(text)
    days = _DAY.findall(text)
    return from_parts(found[0], month, days[0] if len(days) == 1 else None)


def is_ambiguous(text: str) -> bool:
    """Tell whether the day and the month could be either way round."""
    return bool(_YEAR_LAST.match(text)) and parse_date(text)[1] is None


def from_parts(
    year: object, month: object = None, day: object = None
) -> tuple[int | None, str | None]:
    """Return what `parse_date` does, from numbers or text. An invalid month or day is left out."""
    whole_year, whole_month = _whole(year), _whole(month) or month_number(str(month or ""))
    if whole_year not in YEARS:
        return None, None
    if not whole_month or whole_month > 12:
        return whole_year, None
    try:
        return whole_year, date(whole_year, whole_month, _whole(day)).isoformat()
    except ValueError:
        return whole_year, f"{whole_year}-{whole_month:02}"


def from_timestamp(milliseconds: object) -> str | None:
    """Return the date, in UTC, of a time as JavaScript counts it."""
    if not isinstance(milliseconds, int | float) or not 0 < milliseconds < 4e12:
        return None
    return datetime.fromtimestamp(milliseconds / 1000, UTC).date().isoformat()


def month_number(text: str) -> int | None:
    """Return the first English month that the text names, in full or cut short."""
    return next(filter(None, map(_MONTH_NUMBERS.get, _WORD.findall(text[:_LONGEST].lower()))), None)


def _whole(value: object) -> int:
    text = str(value)
    text = text if text.isdecimal() else plain_number(text.strip())
    return int(text) if text.isdecimal() and len(text) <= 4 else 0
