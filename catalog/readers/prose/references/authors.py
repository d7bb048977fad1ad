"""The authors that open a typed reference: who they are, and where their list ends.

A style writes all its names in one form, but for the first. So each form is tried from the start
of the entry, and the one that reaches furthest is taken.
"""

import re
from typing import NamedTuple

from catalog.model import Name
from catalog.readers.columns import load_table
from catalog.readers.prose.references.title import is_only_source
from catalog.readers.prose.references.words import (
    BRACKETED_IMPRINT,
    GOES_ON,
    MONTH,
    YEAR,
    EntryText,
    is_capitalised,
    listed,
    mentions,
    words,
)
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline
from catalog.text.names.parsing import OTHERS, parse_display_name, parse_name, parse_names
from catalog.text.names.words import is_common_given_name
from catalog.text.tables import table

#: Characters in an organisation's name that only the date after it shows to be an author.
_MAX_ORGANISATION = 120

# The patterns are matched against `_shape(text)`, so [A-Z] is a capital of any alphabet.
_PARTICLE = "(?:{}|y|e|i)".format("|".join(map(re.escape, table("names")["particles"].split())))
_WORD = r"(?![JS]r\b)(?:[a-z]{1,4}['-])?[A-Z](?:[A-Za-z']|-(?=[A-Za-z]))++"
_FAMILY = rf"(?:{_PARTICLE} |St\. ){{0,3}}{_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,2}}"
_INITIAL = r"(?:[A-Z]-)?[A-Z]\.(?:-[a-z]\.)?"
_INITIALS = rf"{_INITIAL}(?:[ -]?(?:{_INITIAL}|[a-z]\.(?= [A-Za-z]\.| [A-Z][a-z]+,))){{0,5}}"
_CAPITALS = r"[A-Z](?:-?[A-Z]|-[a-z]){0,3}(?![\w'-])"
_AFTER_NAME = r"(?=[,;:/]| [(&/–·\d]| and | et al)"
_SUFFIX = r"(?:,? (?P<suffix>[JS]r\b\.?|(?:II|III|IV|2nd|3rd|4th)(?=[,.;:]| \(| and | &)))?"
_TRAILING = rf"(?P<particle>(?: {_PARTICLE}){{1,2}}(?=[,.;:]| \(| and | &| et al))?"
_GIVEN = rf"(?:{_INITIALS} (?={_WORD}[,.]))?{_WORD}(?: {_WORD}){{0,2}}(?: {_INITIALS}| [A-Z]\b)?"
_INVERTED = re.compile(
    rf"(?P<family>{_FAMILY}(?: [JS]r\.?)?), ?"
    rf"(?P<initials>{_INITIALS}(?:[A-Z](?=[,;]))?|{_CAPITALS}(?: [A-Z]){{0,2}}"
    rf"(?:(?=\.)|{_AFTER_NAME})){_TRAILING}{_SUFFIX}"
)
_VANCOUVER = re.compile(
    rf"(?P<family>{_FAMILY}(?: [JS]r\.?)?) "
    rf"(?P<initials>{_INITIALS}{_AFTER_NAME}|[A-Z]\.(?:[ -]?[A-Z]\.)+"
    rf"|{_CAPITALS}(?:(?: [A-Z]){{1,3}}(?:(?=\.)|{_AFTER_NAME}))?(?:\.(?=[,;]| and | & | et al))?)"
    rf"{_TRAILING}{_SUFFIX}"
)
_INITIALS_FIRST = re.compile(rf"(?P<initials>{_INITIALS}) ?(?P<family>{_FAMILY}){_SUFFIX}")
_UNDOTTED_FIRST = re.compile(rf"(?P<initials>{_CAPITALS}) (?P<family>{_FAMILY}){_SUFFIX}")
#: French styles print "LOON Ada". Only a longer word than initials shows that a list is so.
_CAPITAL_FAMILY = re.compile(
    rf"(?P<family>[A-Z][A-Z'-]++(?: [A-Z][A-Z'-]++){{0,2}}) (?=[A-Z][a-z])(?P<given>{_GIVEN})"
)
_LONG_CAPITAL_FAMILY = re.compile(
    rf"(?=[A-Z'-]{{4}}|[A-Z]++ [^,]++, [A-Z]{{4}}){_CAPITAL_FAMILY.pattern}"
)
_IN_FULL = re.compile(
    rf"(?!(?:[Vv][ao]n|de) )(?P<whole>(?:(?:{_INITIALS} ?|(?:{_WORD}|{_PARTICLE}|[A-Z]|"
    rf"\({_WORD}\)) )){{1,5}}{_WORD}){_SUFFIX}"
)
_INVERTED_IN_FULL = re.compile(rf"(?P<family>{_FAMILY}), (?P<given>{_GIVEN}){_TRAILING}{_SUFFIX}")
#: The form of the first name and of the others. Of two that reach as far, the earlier is taken.
_STYLES = (
    (_INVERTED, _INVERTED),
    (_LONG_CAPITAL_FAMILY, _CAPITAL_FAMILY),
    (_VANCOUVER, _VANCOUVER),
    (_INITIALS_FIRST, _INITIALS_FIRST),
    (_INVERTED, _INITIALS_FIRST),
    (_VANCOUVER, _INITIALS_FIRST),
    (_INVERTED, _UNDOTTED_FIRST),
    (_VANCOUVER, _UNDOTTED_FIRST),
    (_LONG_CAPITAL_FAMILY, _IN_FULL),
    (_IN_FULL, _IN_FULL),
    (_INVERTED_IN_FULL, _IN_FULL),
    (_INVERTED_IN_FULL, _INVERTED_IN_FULL),
)
_SEPARATOR = re.compile(
    r"(?:[,;/]? ?(?P<gap>\.\.\.|\. \. \.|…) ?(?:& )?|[,;]? (?P<last>and|AND|&|und|et) |[,;] ?"
    r"| ?/ ?| [–·•] )"
)
_ET_AL = re.compile(
    r"(?:[,;] ?| )(?:(?:and |& )?(?i:(?:et\.?|&) ?al)\b\.?|[\[(]et al\.?[\])]"
    r"|(?:and|&) (?:\d+ )?(?:others|[Cc]o-?authors|colleagues)|(?<=, )others(?=\.))"
)
_LIST_END = re.compile(
    rf"[.,:;](?: |$|(?=[“‘]))|(?<=\.) |(?= \(| ?{YEAR}(?!\d)| [“\"‘]|$)"
    r"|(?= \[[^\[\]]{1,60} Collaborations?\])"
)
_ROLE = re.compile(r"[,.]? ?(?:\((?:[Ee]ds?|[Ee]ditors?|Hrsg)\.?\)|eds?\.|editors?(?=[.,]))")
_NOBODY = re.compile(
    r"\[No authors? listed\]|(?:Anon(?:ymous|\.)?|ANON(?:YMOUS|\.)?)(?=[.,:]| [(\d])"
)
_REPEAT = re.compile(r"(?:[—–_―-]{3,}|[—―⸻]+)(?=[.,:]| \(| \d)")
_ANCHOR = re.compile(
    rf"[.,]? \((?:(?:(?:\d\d? )?{MONTH} (?:\d\d?, )?)?{YEAR}|n\.d\.)[^()]{{0,25}}\)[.,:]? "
    r"(?![\d(]|no\.|pp?\.)"
    rf"|[.,] {YEAR}[a-z]?\. (?=[^\da-z(])"
    r"|[.,:] (?=[“\"‘])|(?<=\b[A-Z])\.: "
)
#: A person with one name, or with a name in a script that has no capitals and no spaces.
_ONE_WORD = re.compile(rf"(?:{_WORD}|x{{2,4}})(?=[,;] | and | & )")
#: A name that its bearer typed in lower case. It counts only between two others.
_LOWER_CASE = re.compile(r"[a-z]{2,20},? [a-z]{2,20}")
#: Such a name at the start of an entry: "hooks, bell.", "boyd, d." or "danah boyd and Ada Loon".
LOWER_CASE_OPENING = re.compile(
    rf"(?!{_PARTICLE} |in |and |the )"
    rf"(?:[a-z]{{2,20}}, [a-z]{{1,20}}(?=\.,? [A-Z“\"(&\d]|, and [A-Z])"
    rf"|[a-z]{{3,20}} [a-z]{{3,20}}(?=\. {YEAR}\. | and [A-Z]\w+ [A-Z]\w+\. {YEAR}\. ))"
)
_LOWER_CASE_LAST = re.compile(rf"(?<=\., & )[a-z]{{2,20}}, [a-z](?=\. \({YEAR})")
_GROUP = re.compile(
    r"[,;] (?:and |& )?(?:(?:for|on behalf of) )?(?:the )?([^.,;:]{5,150})[.:] (?=\D)"
)
_COLLABORATION = re.compile(
    r",? [(\[](?:[Tt]he )?([A-Z][^()\[\].]{1,80})[)\]]"
    r"(?=[,.:] | \(|(?<=Collaboration\)) [A-Z])"
)
_SOLE_COLLABORATION = re.compile(r"[A-Z][^,.()\[\]]{1,60} (?:Collaborations?|Group)(?=, )")
_LONE_FAMILY = rf"(?:{_PARTICLE} ){{0,2}}{_WORD}"
_FAMILIES = re.compile(
    rf"(?P<names>{_LONE_FAMILY}(?:, {_LONE_FAMILY}){{0,9}}(?P<last>,? (?:and|&) {_LONE_FAMILY})?)"
    rf"(?(last)|(?P<cut>,? et al\b\.?))(?=,? \(?{YEAR}[a-z]?\)?[.,:] [A-Z“\"‘])"
)
_NEXT_NAME = re.compile(rf", ({_WORD}) [A-Z]")
_FULL_STOP = re.compile(r"(?:(?<=\w\w)|(?<=等))(?<!\bJr)(?<!\bSt)(?<!\bal)\. ")
#: The full stop after an organisation's short name, as in "Pond Agency (PA). Herons".
_AFTER_ACRONYM = re.compile(r"(?P<name>[^.()]{5,120}) \([A-Z][A-Za-z]{0,8}[A-Z]\)(?=\. )")
#: Beside a family name in capitals, as in "LOON, ADA", these letters may be a name or initials.
_CAPITAL_GIVEN = re.compile(r"(?=.*[AEIOUY])[A-Z]{3,4}|[B-DF-HJ-NP-TV-Z][AEIOUY]")
_NOT_AN_INITIAL = re.compile(
    r"\. [A-Z]\. (?!and |et |und |eds?\b|in )[a-z]{3,}\b"
    rf"|\. J\. (?:{load_table('references.toml')['after_j']})"
)
#: PubMed and astronomers put a collaboration before its people.
_LEADING_GROUP = re.compile(r"([A-Z][^,;.()]{3,150})[;,] (?=[A-Z][^\s,]+,? [A-Z]{1,3}\b)")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class Byline(NamedTuple):
    names: list[Name]
    #: Where the names end in the entry, before any punctuation.
    end: int
    #: Whether it has what a title's first words lack: initials, an inversion or several names.
    is_sure: bool
    are_editors: bool = False


def find_byline(entry: EntryText, previous: list[Name]) -> Byline | None:
    """Return the names that open an entry. A long dash stands for `previous`, the last entry's."""
    text = entry.text
    if nobody := _NOBODY.match(text):
        return Byline([], nobody.end(), True)
    if repeat := _REPEAT.match(text):
        if et_al := _ET_AL.match(text, repeat.end()):
            return Byline([*previous[:1], OTHERS], et_al.end(), True)
        role = _ROLE.match(text, repeat.end())
        return Byline(previous, (role or repeat).end(), True, are_editors=bool(role))
    if (group := _SOLE_COLLABORATION.match(text)) and is_only_source(text[group.end() + 2 :]):
        return Byline([Name(literal=group[0])], group.end(), True)
    if (group := _LEADING_GROUP.match(text)) and _is_organisation(group[1]):
        people = find_byline(entry.without(0, group.end()), [])
        if people and people.is_sure:
            names = [Name(literal=group[1]), *people.names]
            return people._replace(names=names, end=group.end() + people.end)
    limit = min((at for at in entry.blocks if at), default=len(text))
    # No name runs on into the next block, or from plain type into an emphasised title.
    emphasised = (at for at in entry.emphasis if at and not text.startswith(("et", "and"), at))
    is_names_style = 0 in entry.emphasis
    end = limit if is_names_style else min([limit, *emphasised])
    if (imprint := BRACKETED_IMPRINT.search(text)) and ", " in text[: imprint.start()]:
        # The title before it may look like one more name.
        comma = text.rindex(", ", 0, imprint.start())
        end = end if ". " in text[comma : imprint.start()] else min(end, comma + len(", A"))
    shape = _NOT_ASCII.sub(_shape, text[:end].rstrip())
    if lower := LOWER_CASE_OPENING.match(shape) or _LOWER_CASE_LAST.search(shape):
        shape = shape[: lower.start()] + lower[0].title() + shape[lower.end() :]
    found = _longest_scan(entry, shape)
    if found and (role := _ROLE.match(text, found.end)):
        return found._replace(end=role.end(), is_sure=True, are_editors=True)
    if found and (with_group := _with_collaboration(text, found)):
        return with_group
    anchored = _before_anchor(text, limit, found)
    if anchored and anchored.end > end:
        anchored = None
    return anchored or found or _only_families(text, shape) or _before_full_stop(text)


def without_title_opening(byline: Byline, text: str) -> Byline:
    """Give the last name back to the title, if it is the "Pond Mapper" of "Pond Mapper, a tool"."""
    if len(byline.names) < 2 or not GOES_ON.match(text, byline.end + 2) or text[byline.end] != ",":
        return byline
    *others, last = byline.names
    if is_plainly_person(last) or not text.endswith(f", {last}", 0, byline.end):
        return byline
    return byline._replace(names=others, end=byline.end - len(f", {last}"))


def is_plainly_person(name: Name) -> bool:
    """Tell whether a name has a usual given name or an initial."""
    return any(len(word) == 1 or is_common_given_name(word) for word in words(name.given))


def _only_families(text: str, shape: str) -> Byline | None:
    """Read authors who have no initials, as in "Loon & Reed 2019." or "Loon et al. (2019)."."""
    if not (found := _FAMILIES.match(shape)):
        return None
    families = re.split(r",? (?:and|&) |, ", text[: found.end("names")])
    if not found["cut"] and all(map(is_word, families)):
        return None
    names = [Name(family=family) for family in families]
    return Byline(names + [OTHERS] * bool(found["cut"]), found.end(), True)


def _with_collaboration(text: str, byline: Byline) -> Byline | None:
    """Add the group that physicists put in brackets after the authors, if there is one."""
    found = _COLLABORATION.match(text, byline.end)
    if not found or re.search(YEAR, found[1]) or not is_capitalised(found[1]):
        return None
    if not (_is_organisation(found[1]) or OTHERS in byline.names or found[1].isupper()):
        return None
    people = [name for name in byline.names if name != OTHERS]
    names = [*people, Name(literal=found[1]), *byline.names[len(people) :]]
    return byline._replace(names=names, end=found.end())


def _longest_scan(entry: EntryText, shape: str) -> Byline | None:
    text, scans = entry.text, []
    for first, other in _STYLES:
        if scan := _scan(entry, shape, first, other):
            # "Li WY, Reed B. PebNet: sorting" has no author called Reed B. PebNet.
            if other is _VANCOUVER and len(scan.names) > 1 and text.startswith(". ", scan.end):
                return scan
            scans.append(scan)
    return max(scans, key=lambda each: len(text[: each.end].rstrip(".")), default=None)


def _with_group(text: str, byline: Byline) -> Byline:
    """Add the group that the authors write for, which medical styles put after them."""
    found = _GROUP.match(text, byline.end)
    if not (found and is_capitalised(found[1]) and _is_organisation(found[1])):
        return byline
    people = [name for name in byline.names if name != OTHERS]
    names = [*people, Name(literal=found[1]), *byline.names[len(people) :]]
    return byline._replace(names=names, end=found.end(1))


def _shape(found: re.Match[str]) -> str:
    character = found[0]
    if character.isalpha() or "\u0300" <= character <= "\u036f":
        return "X" if character.isupper() else "x"
    return {"’": "'", "‐": "-", "‑": "-"}.get(character, character)


def _scan(
    entry: EntryText, shape: str, first: re.Pattern[str], other: re.Pattern[str]
) -> Byline | None:
    """Return the longest list in one style that ends as a list of authors does."""
    text = entry.text
    names: list[Name] = []
    best, count = None, 0
    at, form, is_last, is_cut = 0, first, False, False
    while True:
        found = form.match(shape, at)
        group = _braced_name(entry, shape, at, found)
        if not (found or group):
            if names and (odd := _lower_case_name(text, shape, at, form)):
                names.append(odd[0])
                if et_al := _ET_AL.match(shape, odd[1]):
                    best, count, is_cut = et_al.end(), len(names), True
                    break
                separator = _SEPARATOR.match(shape, odd[1])
                assert separator
                at, is_last = separator.end(), bool(separator["last"])
                continue
            single = _ONE_WORD.match(shape, at)
            separator = single and _SEPARATOR.match(shape, single.end())
            if not (single and separator) or is_word(word := text[at : single.end()]):
                break
            if word.lower() != word.upper() and (not names or _INVERTED.match(shape, at)):
                break  # It is a family name, and its given names follow.
            names.append(Name(family=word))
            at, form, is_last = separator.end(), other, bool(separator["last"])
            continue
        if group or not found:
            name, end, found = Name(literal=group), at + len(group.rstrip(".")), None
        elif names and form in (_INITIALS_FIRST, _IN_FULL) and _is_journal(found):
            break
        else:
            found = _without_next_word(found)
            name, end = _name(text, found), found.end()
        names.append(name)
        if et_al := _ET_AL.match(shape, end):
            best, count, is_cut = et_al.end(), len(names), True
            break
        separator = _SEPARATOR.match(shape, end)
        if _LIST_END.match(shape, end) and (not found or _may_end(names, found, is_last)):
            best, count = end, len(names)
        if is_last or not separator:
            break
        if separator["gap"]:
            # The name after an ellipsis is the last author, and would pass for the next one.
            after = other.match(shape, separator.end())
            best, count, is_cut = (after or separator).end(), len(names), True
            break
        at, form, is_last = separator.end(), other, bool(separator["last"])
    if best is None:
        return None
    is_sure = count > 1 or first not in (_IN_FULL, _LONG_CAPITAL_FAMILY) or "." in names[0].given
    if first in (_IN_FULL, _INVERTED_IN_FULL) and _are_common_words(names[:count]):
        is_sure = False
    is_sure = is_sure and not (count == 1 and names[0].literal)
    byline = Byline(names[:count] + [OTHERS] * is_cut, best, is_sure or is_cut)
    return _with_group(text, byline) if other in (_VANCOUVER, _INVERTED) else byline


def _braced_name(entry: EntryText, shape: str, at: int, person: re.Match[str] | None) -> str:
    """Return the name in braces at a place, unless it is only a person's family name."""
    for name in entry.braced:
        end = at + len(name.rstrip("."))
        is_whole = entry.text.startswith(name, at) and end <= len(shape)
        if is_whole and (_LIST_END.match(shape, end) or _SEPARATOR.match(shape, end)):
            is_family = person and person.end() > at + len(name)
            return "" if is_family else name
    return ""


def _lower_case_name(
    text: str, shape: str, at: int, form: re.Pattern[str]
) -> tuple[Name, int] | None:
    """Read the name in lower case that stands at a place, and its end, if more names follow."""
    if not (found := _LOWER_CASE.match(shape, at)):
        return None
    separator = _SEPARATOR.match(shape, found.end())
    following = separator and form.match(shape, separator.end())
    one, other = text[at : found.end()].replace(",", "").split()
    if not (following or _ET_AL.match(shape, found.end())) or (is_word(one) and is_word(other)):
        return None
    is_given_first = form in (_INITIALS_FIRST, _IN_FULL)
    return Name(one, other) if is_given_first else Name(other, one), found.end()


def _is_journal(found: re.Match[str]) -> bool:
    """Tell whether it is the "J. Chem" of "A. Loon, J. Chem. Phys. 12"."""
    is_abbreviated = found[0].split()[-1].lower() in listed("journal_abbreviations")
    return (
        is_abbreviated
        and found[0].startswith(("J. ", "Z. "))
        and "," in found.string[: found.start()][-2:]
    )


def _without_next_word(found: re.Match[str]) -> re.Match[str]:
    """Give the last initial back, as in "Loon, A. E. coli in" or "Loon, A. J. Am. Chem. Soc."."""
    shape, end = found.string, found.end()
    if _NOT_AN_INITIAL.match(shape[end - 4 : end + 20]):
        return found.re.match(shape, found.start(), end - 3) or found
    return found


def _may_end(names: list[Name], found: re.Match[str], is_last: bool) -> bool:
    """Tell whether the last name can be one, and is not a short title between commas."""
    if found.re is _INVERTED_IN_FULL:
        # "Ada Loon, Bo Reed, Cy Ott" does not start with one person whose family is Ada Loon.
        if " " in found["family"] and re.match(r", [A-Z]", found.string[found.end() :][:3]):
            return False
        # "Loon, A. Tidal Sorting." has no author called A. Tidal.
        return not re.match(r"[A-Z]\.", found["given"]) or found.string[found.end() :][:1] == ","
    if found.re is _VANCOUVER and found["initials"] in ("II", "III", "IV"):
        # After a whole name, as in "Ada Loon III", these are no initials.
        first, *others = names[-1].family.split()
        is_given = found["initials"] == "III" or is_common_given_name(first)
        return len(names) > 1 or not (others and is_given)
    if found.re is _UNDOTTED_FIRST:
        # With neither "and" before it nor a year after it, it may be a title such as "DNA Repair".
        return is_last or bool(re.match(rf" {YEAR}[a-z]? [A-Z]", found.string[found.end() :][:8]))
    if found.re in (_LONG_CAPITAL_FAMILY, _CAPITAL_FAMILY):
        return not all(map(is_word, words(names[-1].given))) or len(names) > 1
    if found.re is not _IN_FULL:
        return True
    # In "A. Loon, Tidal Sorting. Pond Lett. 3, 45" no title would be left after a second name.
    is_odd = re.match(r"(?:\w+ )?[A-Z]\. ", found.string) and not re.match(_INITIAL, found[0])
    if is_odd and not is_last and is_only_source(found.string[found.end() + 2 :]):
        return False
    if len(names) == 1:
        # "Loon A. Tidal Sorting." and "Tides Are All You Need" are not one person.
        is_titled = re.fullmatch(r"\w\w+ [A-Z]\.(?: [A-Z]\w+){2,}", found[0])
        return not is_titled and (found[0].count(" ") < 2 or is_byline(str(names[0])))
    # Styles that end their authors with a comma and leave the title unmarked print only initials.
    is_before_comma = found.string.startswith((", ", ": "), found.end())
    if is_before_comma and re.match(_INITIAL, found.string) and not re.match(_INITIAL, found[0]):
        return False
    if is_last:
        return True
    if (following := _NEXT_NAME.match(found.string, found.end())) and not is_word(following[1]):
        return False
    return not (_are_common_words(names[-1:]) or mentions(str(names[-1]), "publisher"))


def _are_common_words(names: list[Name]) -> bool:
    return all(len(word) > 1 and is_word(word) for name in names for word in words(str(name)))


def may_be_organisation(name: Name) -> bool:
    """Tell whether a name such as "World Bank" has a common word and no usual given name."""
    given = words(name.given.lower())
    if not given or len(given[-1]) < 2 or given[0] in table("names")["given_names"].split():
        return False
    return any(len(word) > 3 and is_word(word) for word in words(str(name)))


def _name(text: str, found: re.Match[str]) -> Name:
    part = {key: text[slice(*found.span(key))] for key, value in found.groupdict().items() if value}
    suffix = part.get("suffix", "")
    if "whole" in part:
        return parse_display_name(f"{part['whole']} {suffix}")
    if found.re is _INITIALS_FIRST and parse_name(part["family"]).literal:
        return Name(literal=text[found.start() : found.end()])  # "U.S. Census Bureau"
    given = part.get("given") or _dotted(part["initials"])
    is_in_capitals = found.re is not _VANCOUVER and part["family"].isupper()
    if is_in_capitals and _CAPITAL_GIVEN.fullmatch(part.get("initials", "")):
        given = part["initials"]
    family = f"{part.get('particle', '')} {part['family']}".strip()
    if family.endswith((" Jr", " Jr.", " Sr", " Sr.")):
        family, suffix = family.rsplit(" ", 1)
    return Name(given, family, suffix)


def _dotted(initials: str) -> str:
    letters = re.findall(r"[-‐‑]?[^\W\d_]", initials)
    return re.sub(" [-‐‑]", "-", " ".join(f"{letter}." for letter in letters))


def _before_anchor(text: str, limit: int, scanned: Byline | None) -> Byline | None:
    """Take for authors all before the date, quoted title or next block, if a scan stopped short.

    That is how an organisation is found, or a list with one name in no usual form.
    """
    anchor = _ANCHOR.search(text, 0, limit + 2)
    if not anchor and limit == len(text):
        return None
    head = text[: anchor.start() if anchor else limit].rstrip(" ,:")
    head = re.sub(rf"[.,]? \(?{YEAR}[a-z]?\)?\.?$", "", head)
    if anchor and re.fullmatch(r"\d[A-Z]{2,6}", head):  # 3GPP
        return Byline([Name(literal=head)], len(head), False)
    if (
        not head[:1].isalpha()
        or (scanned and not words(head[scanned.end :]))
        or _FULL_STOP.search(head)
    ):
        return None
    is_dated = bool(anchor and re.search(r"\d|n\.d", anchor[0]))
    end = len(head)
    head += "." * (text.startswith(".", end) and head[-1].isupper() and not head[-2:].isalpha())
    if scanned and not scanned.is_sure and " and " in head and "," not in head:
        scanned = None
    if re.search(r"[,;&]| and ", head) and is_byline(head) and not _is_organisation(head):
        is_cut = bool(_ET_AL.search(head))
        names = [name for name in parse_names(_ET_AL.sub("", head)) if name != OTHERS]
        return Byline(names + [OTHERS] * is_cut, end, True) if names else None
    if scanned and scanned.is_sure:
        # People, and then a group that they write for.
        group = head[scanned.end :]
        separator = _SEPARATOR.match(group)
        is_names = (
            (is_dated or not anchor) and is_capitalised(group) and not re.search(r"\d", group)
        )
        if not (separator and (is_names or (is_capitalised(group) and _is_organisation(group)))):
            return None
        rest = group[separator.end() :].rstrip(".")
        more = [Name(literal=rest)] if "," not in rest and _is_organisation(rest) else [OTHERS]
        return Byline([name for name in scanned.names if name != OTHERS] + more, end, True)
    if len(head) > _MAX_ORGANISATION or not head[0].isupper() or ": " in head:
        return None
    is_set_off = not anchor or (is_dated and (anchor[0].startswith(". (") or " " not in head))
    # In 'OpenAI, "Ponds," 2023' the quotation marks show where the title starts.
    is_set_off = is_set_off or (head.isalpha() and text.startswith((', "', ", “"), end))
    is_group = is_set_off and not scanned and is_capitalised(head) and "," not in head
    if is_group or _is_organisation(head):
        return Byline([Name(literal=head.rstrip("."))], end, False)
    return None


def _is_organisation(text: str) -> bool:
    if text.endswith((" Collaborators", " Collaboration", " Consortium", " Investigators")):
        text = re.sub(r" \d+\b", "", text)
    is_name = is_capitalised(text) and not re.search(r"[“”\"]|\b\d+\b", text)
    return is_name and bool(parse_name(text.replace(",", " ")).literal)


def _before_full_stop(text: str) -> Byline | None:
    """Read the authors before a full stop: an organisation, one word, or names without capitals."""
    if (named := _AFTER_ACRONYM.match(text)) and _is_organisation(named["name"]):
        return Byline([Name(literal=named[0])], named.end(), False)
    stop = _FULL_STOP.search(text, 0, _MAX_ORGANISATION)
    head = text[: stop.start()] if stop else ""
    people = re.sub(r"[,，] ?(?:等|et al)$", "", head)
    if people and not people.isascii() and people.lower() == people.upper() and is_byline(people):
        return Byline(parse_names(people) + [OTHERS] * (people != head), len(head), True)
    if (
        head[:1].isupper()
        and "," not in head
        and (head.replace("-", "").isalpha() or _is_organisation(head))
    ):
        return Byline([Name(literal=head)], len(head), False)
    return None
