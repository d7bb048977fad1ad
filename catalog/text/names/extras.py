"""Removes what stands beside authors' names: "et al.", degrees, roles and addresses."""

import re
from itertools import pairwise

from catalog.text.fold import fold
from catalog.text.names import east_asian
from catalog.text.names.words import (
    PARTICLES,
    has_capital_family,
    has_rare_family,
    is_initials,
    is_organisation,
)
from catalog.text.tables import table

_WORDS = {name: frozenset(words.split()) for name, words in table("name_extras").items()}
_DEGREES, _LIKELY = _WORDS["degrees"], _WORDS["likely_degrees"]
_ANY_DEGREE = _DEGREES | _LIKELY | _WORDS["possible_degrees"]
#: A text with none of these words or characters has nothing to remove, as most have not.
_TRIGGER_WORDS = frozenset(
    word.lower()
    for name in (
        "degrees",
        "likely_degrees",
        "honorifics",
        "roles",
        "affiliations",
        "institutions",
        "countries",
    )
    for word in _WORDS[name]
) | {"by", "ed", "eds", "trans", "comp", "united", "zealand", "kong", "for", "behalf"}
_TRIGGER_CHARACTERS = re.compile(r"[\d(\[@:]")
#: Longer text is no name, and is not looked into, which keeps the cost linear.
_MAX_NAME = 200

_COUNT = rf"(?:\d{{1,4}}|{'|'.join(sorted(_WORDS['counts']))})"
_MORE = r"(?:(?:others?|more|additional)(?: (?:co-?)?authors?)?|(?:co-?)?authors?)"
_CUT_WORDS = "|".join(re.escape(mark.replace("_", " ")) for mark in sorted(_WORDS["cut_marks"]))
_ET_AL = re.compile(
    r"(?<![^\s,;，])(?:\\(?:emph|textit)(?=\{)|\{\\(?:em|it|itshape) |\\(?=etal))?[*_(\[{]{0,2}"
    r"(?:(?:and |& )?(?:(?i:et[.~ ]{1,2}al(?:ii|ia)?)|etal)\.?[*_)\]}]{0,2}\.?"
    r"(?=\s{0,3}(?:[,;(]|$))"
    rf"|(?:(?:and |& )?(?:others|{_COUNT} {_MORE}(?: not shown)?|\+ ?\d{{1,4}})"
    rf"|(?i:show|see|view) (?:all|more)(?: \d{{1,4}})?(?: authors)?"
    rf"|{_CUT_WORDS})[.)\]}}]{{0,2}}$"
    r"|\.\.\.|…|\. \. \.)"
)
#: Web pages fold the middle of a list as well as its end, and may set this close to a name.
_FOLDED = re.compile(rf"[,;]? ?[(\[]?\+ ?\d{{1,4}} {_MORE}\b[.)\]]{{0,2}}[,;]?")
_CONTACT = re.compile(
    r"(?<![^\s,;(<\[])[(<\[]?(?:(?i:e-?mail|orcid(?: id)?):? ?)?"
    r"(?:[\w.+-]{1,64}@[\w-]{1,63}\.[\w.-]{1,190}|https?://[^\s,;)>\]]+|(?:\d{4}-){3}\d{3}[\dX])"
    r"[)>\]]?"
)
_LEAD_IN = re.compile(
    r"^(?:(?:edited|translated|compiled|written) by|(?:corresponding )?(?:authors?|editors?):) "
    r"|^by (?=[^\s,;]{2,40} [^\s,;]{3})"
    r"|(?:^|(?<=[,;] ))(?:for the|on behalf of(?: the)?) ",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r"(?<=\S) ?[(\[]([^()\[\]]{1,200})[)\]]\.?(?=\s{0,3}(?:[,;&]|and |$))")
_ENTITY = re.compile(r"(&#?\w{1,10});")
_BETWEEN_PEOPLE = re.compile(r"([;；|\n、]|(?<=[\s,])(?:and|&)(?=\s))")
#: A footnote's number or sign, or the years of a life, which library catalogues add.
_MARK = re.compile(r"\d{1,2}[*†‡]{0,3}|[*†‡]{1,3}|\d{4}[-–](?:\d{4})?\.?")
_ATTACHED_MARK = re.compile(r"(?<=[^\W\d_]{2})\d{1,2}[*†‡]{1,3}")
#: The numbers of affiliations, which copied text joins to the last degree: "PhD1,2".
_NUMBERED_DEGREE = re.compile(r"\b([A-Z][A-Za-z.]{1,6})\d{1,2}(?:,\d{1,2})*+(?=[,;]| and |$)")
_MORE_LETTERS = r"(?: ?, ?(?:[a-z](?![\w'’.-]| [^\Wa-z])|[*∗⁎†‡\d]{1,2}))"
#: The letters that point from a name to its affiliations, as in "Ada Loon a,b,*". After a single
#: word, one letter alone may be an initial.
_AFFILIATION_LETTERS = re.compile(
    rf"(?:(?P<name>[^\s,;]{{1,40}}+ [A-ZÀ-Þ][^\s,;]{{1,40}}+) [a-z]{_MORE_LETTERS}*+"
    rf"|(?<=\w\w) [a-z]{_MORE_LETTERS}++| [a-z](?: [a-z])++)"
    r"[*∗⁎†‡]{0,2}(?= ?[,;]| and | & |$)"
)
#: Copied text joins them to the name, "Ada Loona,b", where only a second letter gives them away.
_JOINED_LETTERS = re.compile(r"(?<=[^\W\d_]{2})[a-h](?:,[a-h*∗](?!\w))*+(?=[,;] | and | & |$)")
_SECOND_LETTER = re.compile(r",(?<=[a-g],)[b-h](?![^,; ])")
_LONE_LETTER = re.compile(r" [a-z](?:[,;*∗⁎†‡]| and | & |$)")
_RAISED_LETTERS = re.compile(r" ?[ᵃᵇᶜᵈᵉᶠᵍʰ](?:[,˒]?[ᵃᵇᶜᵈᵉᶠᵍʰ])*+(?![^\W\d])")
_SHORT_ROLE = re.compile(r"(?:ed|trans|comp)\.")
#: Someone who is no author: "trans. Bo Reed".
_CONTRIBUTOR = re.compile(r"(?:(?:eds?|trans|comp)\.(?: by)?|(?:edited|translated) by) \S+ \S")
_LIFE = re.compile(r"^\d{4}[-–](?:\d{4})? ")
_CREDENTIAL = re.compile(r"[A-Z]{2,6}(?:-[A-Z]{1,3})?\.?")
_STATE = re.compile(r"[A-Z]{2}\.?")


def without_et_al(text: str) -> str:
    """Return the text without "et al.", "and others" and the like."""
    text = text.strip()
    if east_asian.has_script(text):
        text = east_asian.without_et_al(text)
    if "+" in text:
        separator = ";" if ";" in text else ","
        text = separator.join(filter(None, _FOLDED.split(text)))
    # Google Scholar sets its ellipsis close to the last name.
    return _ET_AL.sub("", text).removesuffix("…").strip()


def without_affiliation_letters(text: str) -> str:
    """Return a list of names without the letters that refer to affiliations."""
    if not text.isascii():
        text = _RAISED_LETTERS.sub("", text)
    if _SECOND_LETTER.search(text):
        bare, marked = _JOINED_LETTERS.subn("", text)
        if marked == len(re.split(r",? (?:and|&) |[,;] ", text)):
            return bare
    return _AFFILIATION_LETTERS.sub(r"\g<name>", text) if _LONE_LETTER.search(text) else text


def without_extras(text: str, *, has_initials: bool | None = None) -> str:
    """Return one name or a list of them without degrees, roles, addresses and footnote numbers.

    `has_initials` says whether the source writes initials after a name, so that "MD" may be
    those. By default the other names in the text tell.
    """
    if east_asian.has_script(text):
        text = east_asian.without_roles(text)
    text = without_affiliation_letters(text)
    if not _TRIGGER_CHARACTERS.search(text) and _TRIGGER_WORDS.isdisjoint(_plain(text)):
        return text
    text = _NUMBERED_DEGREE.sub(_without_numbers, _ATTACHED_MARK.sub("", text))
    text = _BRACKETS.sub(_bracket, _LEAD_IN.sub("", _CONTACT.sub("", text).strip()))
    words = text.replace(".", "").replace(",", " ").replace(";", " ").split()
    degrees = _DEGREES
    if not _DEGREES.isdisjoint(words) or _has_two_degrees(words):
        degrees = _ANY_DEGREE
    elif not (_ends_names_in_initials(text) if has_initials is None else has_initials):
        degrees = _DEGREES | _LIKELY
    # The semicolon that ends an HTML entity separates nobody.
    pieces = _BETWEEN_PEOPLE.split(_ENTITY.sub("\\1\0", text))
    for at in range(0, len(pieces), 2):
        follows_affiliation = at > 0 and _is_affiliation(pieces[at - 2])
        if follows_affiliation and _is_country(pieces[at].rpartition(",")[2]):
            pieces[at] = " "
        elif not _is_protected(pieces[at]):
            pieces[at] = _cleaned(pieces[at], degrees)
    return "".join(pieces).replace("\0", ";").strip()


def _without_numbers(found: re.Match[str]) -> str:
    return found[1] if found[1].replace(".", "") in _ANY_DEGREE else found[0]


def _is_protected(piece: str) -> bool:
    """Tell whether braces hold the piece together, or one of its commas."""
    is_braced = piece.strip()[:1] + piece.strip()[-1:] == "{}"
    return is_braced or any(part.count("{") != part.count("}") for part in piece.split(","))


def _plain(text: str) -> list[str]:
    return text.lower().replace(".", "").replace(",", " ").replace(";", " ").split()


def _has_two_degrees(words: list[str]) -> bool:
    """Tell whether two such as "MD, MS" follow each other, which initials do not."""
    return any(
        a in _ANY_DEGREE and b in _ANY_DEGREE and not _LIKELY.isdisjoint((a, b))
        for a, b in pairwise(words)
    )


def _ends_names_in_initials(text: str) -> bool:
    """Tell whether the list is such as "Loon AB, Garcia Lopez MD", or is that last name alone."""
    parts = [part.strip() for part in re.split("[,;]| and ", text) if part.strip()]
    if len(parts) == 1 or (len(parts) == 2 and is_initials(parts[1]) and "." in parts[1]):
        return True
    if parts and all(map(is_double_family, parts[::2])) and all(map(is_initials, parts[1::2])):
        return True
    for at, part in enumerate(parts):
        head, _, last = part.rpartition(" ")
        before = [*parts[max(0, at - 2) : at], head] if head else parts[max(0, at - 3) : at]
        is_degree = last.replace(".", "") in _LIKELY and _is_whole_name(before)
        is_other = is_degree or last in _WORDS["institutions"] or has_capital_family(part.split())
        if is_initials(last) and not is_other:
            return True
    return False


def is_double_family(text: str) -> bool:
    """Tell whether the words start with a common family name, as "Garcia Lopez" does."""
    words = fold(text).split()
    return len(words) > 1 and words[0] in _WORDS["families"] and "." not in text


def are_common_families(text: str) -> bool:
    """Tell whether each of the words is a common family name, so that none is a given one."""
    return _WORDS["families"].issuperset(fold(text).split())


def is_degree_or_role(text: str) -> bool:
    """Tell whether what was listed as an author is such as "MD, PhD" or "Member, Senior"."""
    words = text.replace(".", "").replace(",", " ").split()
    is_degree = _ANY_DEGREE.issuperset(words) and not _DEGREES.isdisjoint(words)
    return is_degree or ("Member" in words[:-1] and _is_role(text))


def _bracket(match: re.Match[str]) -> str:
    """Drop the brackets that end a person's name, unless they hold a nickname."""
    before = match.string[max(0, match.start() - _MAX_NAME) : match.start()]
    parts = re.split("[;)]", before)[-1].split(",")
    inside = match[1]
    if _is_role(inside) or _SHORT_ROLE.fullmatch(inside.lower()):
        return ""
    is_nickname = len(parts) == 2 and len(parts[0].split()) == 1 and inside.istitle()
    if (
        is_organisation(" ".join(parts[-1 - (len(parts) == 2) :]))
        or (is_nickname and inside.isalpha())
        or "{" in before
    ):
        return match[0]
    return "" if len(before.split()) > 1 else match[0]


def _cleaned(piece: str, degrees: frozenset[str]) -> str:
    """Clean what stands between two semicolons or "and"s: a name, or several with commas."""
    parts = [part.strip() for part in piece.split(",")]
    if max(map(len, parts)) > _MAX_NAME:
        return piece
    kept: list[str] = []
    is_in_address = follows_degree = False
    for part, following in zip(parts, [*parts[1:], ""], strict=True):
        # No list has every board's letters, but after a degree they can be nothing else.
        if follows_degree and _CREDENTIAL.fullmatch(part) and not _is_family(kept, following):
            continue
        follows_degree = False
        if not kept and not is_in_address and is_organisation(part):
            return piece
        is_after_name = _is_whole_name(kept)
        if is_after_name and (_SHORT_ROLE.fullmatch(part.lower()) or _CONTRIBUTOR.match(part)):
            continue
        if _starts_an_address(part, following, kept):
            is_in_address = True
        elif not part or (is_in_address and not _starts_a_name(part, following)):
            continue
        elif not _is_role(part) or (" " not in part and _is_family(kept, following)):
            is_in_address = False
            name = _bare_name(part, kept, degrees)
            last = part.split()[-1]
            follows_degree = last.replace(".", "") in _ANY_DEGREE and not name.endswith(last)
            kept += filter(None, [name])
    return piece if kept == list(filter(None, parts)) else f" {', '.join(kept)} "


def _starts_an_address(part: str, following: str, kept: list[str]) -> bool:
    # "Garcia Lopez, MIT" has initials, where "Odo Tarvick, MIT" has an employer.
    if kept and is_initials(part) and is_double_family(kept[-1]):
        return False
    if _is_street(part) or (_is_affiliation(part) and _is_whole_name(kept)):
        return True
    # "Ada Loon, Leiden, Netherlands", but not "Loon, A., France, B.".
    is_place = _is_country(part) or (" " not in part and _is_country(following))
    is_after_names = bool(kept) and _is_whole_name(kept[:1]) and _is_whole_name(kept[-1:])
    return is_place and is_after_names and (_is_country(following) or not is_initials(following))


def _is_family(kept: list[str], following: str) -> bool:
    """Tell whether a word such as "Fellow" is a family name, which given names follow."""
    return is_initials(following) and "." in following if kept else bool(following)


def _bare_name(part: str, kept: list[str], degrees: frozenset[str]) -> str:
    """Return a part without the honorifics before it, and the degrees and marks after it."""
    if is_organisation(part):
        return part
    words = part.split()
    start = 0
    while start < len(words) - 1 and words[start].replace(".", "") in _WORDS["honorifics"]:
        start += 1
        while start < len(words) - 1 and words[start].removesuffix(".") in _WORDS["faculties"]:
            start += 1
    words, tail = words[start:], []
    while words and (_MARK.fullmatch(words[-1]) or words[-1].replace(".", "") in _ANY_DEGREE):
        tail.append(words.pop())
    for word in reversed(tail):
        bare, name = word.replace(".", ""), [*kept[-3:], " ".join(words)] if words else kept
        # Initials come once, so "MD" after "Mara Y. Quillon" or "Quillon MY" is a degree.
        has_initials = bool(name) and any(map(is_initials, name[-1].split()))
        is_spare = has_initials and (word in _LIKELY or (bare in _LIKELY and not words))
        is_degree = bare in _DEGREES or ((bare in degrees or is_spare) and _is_whole_name(name))
        if not is_degree and not _MARK.fullmatch(word):
            words.append(word)
    return " ".join(words)


def _is_whole_name(parts: list[str]) -> bool:
    """Tell whether the parts end in a person who has both a given and a family name."""
    if not parts or is_organisation(parts[-1]) or _is_country(parts[-1]):
        return False
    words = [word for word in parts[-1].split() if word.lower() not in PARTICLES]
    if len(words) > 1 or (len(parts) > 1 and is_initials(parts[-1])):
        return True
    family = [word for word in parts[0].split() if word.lower() not in PARTICLES] or parts[:1]
    return len(parts) == 2 and len(family) == 1 and not is_initials(parts[0])


def _is_role(text: str) -> bool:
    """Tell whether the text is such as "eds.", "Senior Member" or "Professor of Biology"."""
    words = set(_plain(_LIFE.sub("", text).partition(" of ")[0].replace("-", " ")))
    is_long = bool(words & _WORDS["roles"]) and words <= _WORDS["roles"] | _WORDS["role_words"]
    return is_long or bool(_SHORT_ROLE.fullmatch(text))


def _is_affiliation(text: str) -> bool:
    words = _plain(text)
    is_place = len(words) > 1 and not _WORDS["affiliations"].isdisjoint(words)
    is_institution = text.strip(" .").partition(" ")[0] in _WORDS["institutions"]
    is_employer = is_institution or (is_place and not has_rare_family(text))
    return is_employer and _WORDS["groups"].isdisjoint(words)


def _is_street(text: str) -> bool:
    words = _plain(text)
    has_number = len(words) > 2 and (words[0][0].isdigit() or words[-1].isdigit())
    return has_number and not _WORDS["streets"].isdisjoint(words[1:]) and "." not in text[:2]


def _is_country(text: str) -> bool:
    return "".join(_plain(text)) in _WORDS["countries"]


def _starts_a_name(part: str, following: str) -> bool:
    """Tell whether a part after an address is the next author, and not a town or a country."""
    if _is_country(part) or _is_affiliation(part) or re.search(r"\d{3}", part):
        return False
    if " " not in part:
        return is_initials(following) and "." in following
    is_state = _STATE.fullmatch(following) and following not in _LIKELY
    return not (is_state or _is_country(following) or re.search(r"\d{4}", following))
