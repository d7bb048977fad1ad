"""What a list's headings and file name say about the papers under them."""

import re
from typing import NamedTuple

from catalog.text.decisions import normal_decision
from catalog.text.venues import venue_and_year

_DECISION = (
    r"(?:orals?|spotlights?|posters?|accepted|rejected|withdrawn|findings|submi(?:tted|ssions))"
)
_ONLY_DECISION = re.compile(
    rf"\W*{_DECISION}(?: (?:papers?|presentations?|sessions?))?[\W\d]*", re.I
)
#: Words that make a venue the one that the lister writes for, and not that of the papers below.
_PURPOSE = re.compile(
    r"\b(?:to cite|cited? (?:in|for|by)|related works?|rebuttal|deadline"
    r"|(?:references|refs|citations|background|baselines|bibliography|ideas) for"
    r"|(?:for|in) (?:my|our|the) .{0,40}\b(?:paper|submission|draft|talk|proposal)\W*$)",
    re.I,
)
#: A heading has few words besides its venue. "Lessons from the NeurIPS 2020 Challenge" is a title.
_MAX_WORDS = 5


class Heading(NamedTuple):
    """The venue, year and decision in force at a place in a list."""

    venue: str | None = None
    year: int | None = None
    decision: str | None = None
    #: Whether dates here say when papers were read or discussed.
    of_schedule: bool = False

    @classmethod
    def of_file(cls, name: str) -> "Heading":
        name = name.rpartition("/")[2]
        is_purpose = _PURPOSE.search(re.sub("[-_]", " ", name.rpartition(".")[0]))
        return cls() if is_purpose else cls(*venue_and_year(name))

    def under(self, text: str) -> "Heading":
        """Return the venue, year and decision under one more heading. A topic changes nothing."""
        venue, year = venue_and_year(text.strip("#*_=:： "))
        if (venue or year) and _PURPOSE.search(text):
            return Heading()
        if venue:
            named = {
                word.lower().rstrip("s") for word in re.findall(rf"\b{_DECISION}\b", text, re.I)
            }
            if len(named) > 1:
                named -= {"accepted", "submission"}
            decision = normal_decision(text) if len(named) == 1 else None
            inherited = self.year if self.venue in (None, venue) else None
            return Heading(venue, year or inherited, decision)
        if year:
            return Heading(self.venue, year)
        if _ONLY_DECISION.fullmatch(text):
            return self._replace(decision=normal_decision(text))
        if other_year := re.search(r"\b[A-Z]\w+ ((?:19|20)[0-9]{2})\b(?![-/])", text):
            # A venue that is not known: at least the last one is over.
            is_same_year = int(other_year[1]) == self.year
            is_event = re.search("conference|workshop|symposium|meeting|journal", text, re.I)
            if is_event or not is_same_year:
                return Heading(None, int(other_year[1]) if is_event else None)
        return self


def names_venue(text: str, *, opening: bool = True) -> bool:
    """Tell whether a line is a heading with a venue or year.

    `opening` says that it starts the file.
    """
    venue, year = venue_and_year(text.strip("#*_=:： "))
    if not (venue or year):
        return False
    if len(text.split()) <= _MAX_WORDS and (year or len(text.split()) <= 2):
        return True
    is_list = re.search(r"\b(?:papers|abstracts|proceedings|conference on|list)\b|论文", text, re.I)
    return bool(is_list or (opening and year))
