"""Warns of lists of authors that can be read in two ways, judged by the habits of their file."""

import re
from collections import defaultdict
from collections.abc import Iterator

from catalog.model import Name, Problem, Record
from catalog.text.names.extras import is_double_family
from catalog.text.names.words import (
    is_common_given_name,
    is_initials,
    is_particle,
    may_be_a_firm,
)

#: The most lists of one kind that a file's warnings name.
_NAMED = 5
#: This many characters of a list are enough to find it by.
_QUOTED = 80
_AND = re.compile(r"\sand\s", re.IGNORECASE)
_CAUSES = {
    "firm": "is read as a person; if it is an organisation, put it in braces",
    "partners": "is read as two people; if it is an organisation, put it in braces",
    "families": "is read as family names alone; if every second is a given name, "
    "put semicolons between the people",
    "parted": "is read as several people, but BibTeX needs 'and' between them",
    "initials": "is read with its initials as the family name, as BibTeX does; "
    "put a comma before them",
    "joined": "is read as one person, as BibTeX does; if it is two, put 'and' between them",
}


class DoubtfulNames:
    """Collects the doubtful lists of authors in one file while it is read."""

    def __init__(self, *, cites_families: bool) -> None:
        """`cites_families` says that the format often gives family names alone, as prose does."""
        self._lists = 0
        self._lacks_given_names = cites_families
        #: For each of `_CAUSES`, the place and the text of each list.
        self._found: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, record: Record) -> None:
        names = record.authors
        self._lists += bool(names)
        are_bare = not any(name.given or name.literal for name in names)
        if len(names) == 1 and may_be_a_firm(names[0]):
            self._found["firm"].append((record.place, str(names[0])))
        elif are_bare and len(names) == 2:
            self._found["partners"].append((record.place, " & ".join(map(str, names))))
        elif record.written:
            if doubt := _misplaced_commas(record.written.fields.get("author", ""), names):
                self._found[doubt[0]].append((record.place, doubt[1]))
        elif are_bare and len(names) > 2 and names[0].family.isascii():
            if len(names) % 2:
                self._lacks_given_names = True
            else:
                self._found["families"].append((record.place, ", ".join(map(str, names))))

    def warnings(self) -> Iterator[Problem]:
        # Where family names alone are the file's habit, they are people's.
        usual = {
            "partners": self._lacks_given_names
            or len(self._found["partners"]) * 2 > self._lists > 1,
            "families": self._lacks_given_names,
        }
        for kind, cause in _CAUSES.items():
            found = [] if usual.get(kind) else self._found[kind]
            for at, (place, text) in enumerate(found[:_NAMED], 1):
                more = f" (and {len(found) - at:,} more)" if at == _NAMED < len(found) else ""
                yield Problem("warning", place, f'"{text[:_QUOTED]}" {cause}{more}')


def _misplaced_commas(tex: str, names: list[Name]) -> tuple[str, str] | None:
    """Return the doubt about a BibTeX list whose commas are spare or missing, and its text."""
    if "," not in tex:
        turned = (name for name in names if is_initials(name.family) and len(name.given) > 2)
        return next((("initials", str(name)) for name in turned if "." not in name.given), None)
    pieces = _AND.split(" ".join(tex.split()))
    with_commas = [piece for piece in pieces if "," in piece]
    if len(names) > len(pieces) and not re.search("[;&]", tex):
        return "parted", max(with_commas, key=lambda piece: piece.count(","))
    # In a list whose other names are inverted too, the comma means what BibTeX takes it to.
    if len(with_commas) == 1 and len(names) == len(pieces) and "{" not in with_commas[0][:1]:
        name = names[pieces.index(with_commas[0])]
        return ("joined", with_commas[0]) if _may_be_two(name) else None
    return None


def _may_be_two(name: Name) -> bool:
    """Tell whether what was read as a family name and as given names may each be a whole name."""
    family, given = name.family.split(), name.given.split()
    if min(len(family), len(given)) < 2 or is_particle(family[0]) or family[0].islower():
        return False
    ends_as_given = is_initials(given[-1]) or is_common_given_name(given[-1])
    return not (ends_as_given or is_double_family(name.family))
