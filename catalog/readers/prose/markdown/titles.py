"""Finds the title of an entry among its bold, linked, quoted and plain phrases."""

import re
from itertools import islice

from catalog.readers.prose.affiliations import is_affiliation
from catalog.readers.prose.headings import names_venue
from catalog.readers.prose.markdown.annotations import (
    MAX_TAGS,
    has_cue,
)
from catalog.readers.prose.markdown.citations import is_detail, may_be_title, sentences, split_title
from catalog.readers.prose.markdown.fields import (
    STAR_IN_BOLD,
)
from catalog.readers.prose.markdown.links import (
    CLOSE,
    GAP,
    OPEN,
)
from catalog.readers.prose.paragraphs import is_title_case
from catalog.readers.prose.references.lines import starts_with_authors
from catalog.readers.prose.references.words import listed, mentions
from catalog.text.hyphenation import is_word
from catalog.text.names.bylines import is_byline, is_sure_byline
from catalog.text.venues import read_venue

MAX_TITLE = 300
#: The title comes among the first marked phrases, even after authors with a link each.
_MAX_PHRASES = 40
#: Such as "2018 White Paper ", before a linked title.
_DATED_KIND = re.compile(r"((?:19|20)\d\d) (?:[A-Z]\w*+ ){1,4}")
_MARKED = re.compile(
    rf"\*\*(?P<bold>(?:[^*\\\n]|\\.|{STAR_IN_BOLD})++)\*\*|(?<!\w)__(?P<strong>[^_\n]++)__"
    rf"|(?<![^\s(])[“\"](?P<quoted>[^\"“”\n]++)[”\"]|{OPEN}(?P<link>[^{OPEN}{CLOSE}]*+){CLOSE}"
    r"|(?<![\w*\\])\*(?P<italic>[^*\s](?:[^*\\\n]|\\.|(?<= )\*\*[^*\n]++\*\*)*+)\*"
    r"|(?<!\w)_(?P<slanted>[^_\n]++)_(?!\w)"
)
#: A short phrase in bold that opens an entry, with or without brackets.
_BOLD_TAG = re.compile(
    r"(?:\*\*[\[(`]([^\[\]()`*\n]{1,40}+)[\])`]\*\*|[\[(]\*\*([^\[\]()`*\n]{1,40}+)\*\*[\])]"
    r"|\*\*(?P<bare>[^\[\]()`*\n]{1,40}+)\*\*):? ++"
)
_BADGE = re.compile(r"(?:new|hot|oral|spotlight|survey|highlight|must[ -]read)!?", re.I)
#: A marked phrase of more words than this is a title, even between other words.
MAX_STRESSED = 3
_LEAD_LABEL = re.compile(r"\A[A-Z][a-z]++(?: [a-z]++)?: ")
#: The escaped asterisk after an equal contributor's name.
_EQUAL_MARK = re.compile(r"(?:(?<=[a-z]{2})|(?<=[a-z]\*\*))\\\*(?=\**(?:[,.;]| and ))")
#: One or two words in bold, a dash, and the words up to the next punctuation or link.
NICKNAME = re.compile(
    r"\A\*\*(?P<name>[^\s*]{1,30}+(?: [^\s*]{1,30}+)?)\*\* [-–—] "
    rf"(?P<title>(?:(?! [-–—|] | by )[^.,*()\[\]\n{OPEN}{GAP}]){{1,{MAX_TITLE}}}+)"
    r"(?!, [a-z])"
)
#: A phrase in bold that a colon, a dash or its own brackets set off from what follows.
BOLD_LABEL = re.compile(r"\*\*(?P<label>[^*\n]{1,60}+)\*\*(?: ?:| [-–—|]|(?<=[:\]]\*\*)) ++(?=\S)")
LEADING_TAGS = re.compile(rf"(?:[\s{GAP}]|\([^()]{{1,40}}\)|\[[^\[\]]{{1,40}}\]|`[^`]{{1,40}}`)+")


def as_typed(line: str) -> str:
    """Return a line up to its first labelled link, without bold or the marks of links."""
    return re.sub(rf"\*\*|__|[{OPEN}{CLOSE}†‡]", "", line.partition(GAP)[0]).strip()


def title_and_rest(text: str) -> tuple[str | None, str]:
    """Return the title, which is the first marked or else plain phrase that fits, and the rest."""
    first, _, rest = text.partition("\n")
    if first.startswith(("\\[", f"{OPEN}\\[")):
        return first.strip(f"{OPEN}{CLOSE}"), rest
    text = re.sub(rf"(?<=[^\s.?!*_{GAP}{CLOSE})\]\"”])\n(?=[a-z])", " ", text)
    text = _with_plain_authors(_with_plain_tags(_LEAD_LABEL.sub(_without_label, text)))
    text = NICKNAME.sub(_with_full_title, text)
    marked = [match for match in _marked_phrases(text) if not _is_within_title(match)]
    for match in marked:
        before, after = text[: match.start()], text[match.end() :]
        is_name = (
            len(_inside(match).partition(" (")[0].split()) < 3
            and "\n" not in after[:1]
            and (
                after.lstrip().startswith(":")
                or _inside(match).endswith(":")
                or match is not marked[-1]
            )
        )
        # A name goes on with a subtitle, but not with authors.
        if is_name and match is marked[-1] and starts_with_authors(as_typed(after.lstrip(": "))):
            is_name = False
        is_name = is_name or bool(match["quoted"] and after.startswith(":"))
        # What follows a whole linked title in lower case is said about it.
        is_linked = len((match["link"] or "").split()) > MAX_STRESSED and after.startswith(" ")
        # A comma before the title must not join the authors to the venue after it.
        before = re.sub(r",? *\n? *$| \.$", " ", _without_short_name(before), count=1)
        if len((match["link"] or "").split()) > MAX_STRESSED and (
            dated := _DATED_KIND.fullmatch(before)
        ):
            before = before if is_detail(before) else dated[1]
        if not is_name and (is_linked or _ends_phrase(after)) and not holds_title(before):
            head, bracket, tail = without_marks(_inside(match)).rpartition(" (")
            if bracket and re.search(r"\d\d", tail) and is_detail(f"({tail}"):
                return head, f"{before}\n({tail}\n{after}"
            return _inside(match), f"{before}\n{after.removeprefix(': ')}"
    tags = LEADING_TAGS.match(text)
    start = tags.end() if tags else 0
    title, rest = split_title(re.sub(r"\*\*|(?<=\w) (?=:)", "", text[start:]).replace(GAP, " | "))
    name, colon, remainder = (title or "").partition(": ")
    if colon and remainder.startswith(name):
        title = remainder
    return title, f"{text[:start]}\n{rest}"


def _without_short_name(before: str) -> str:
    """Drop the method's name from "**Peb Net**: ", which would be taken for an author's."""
    found = BOLD_LABEL.match(f"{before}.")
    if not found or ":" not in found[0]:
        return before
    label = found["label"].strip(": ")
    is_plain_name = is_byline(label) and not is_sure_byline(label)
    is_person = (
        is_plain_name and not label.split()[-1].isupper() and not all(map(is_word, label.split()))
    )
    is_kept = is_person or "(" in label or (is_detail(label) and not is_plain_name)
    return before if is_kept else before[found.end() :]


def _with_full_title(found: re.Match[str]) -> str:
    """Move the bold from a short name to the title after it. An acronym of that title goes."""
    name, title = found["name"], found["title"].strip()
    if not may_follow_nickname(title) or names_venue(name):
        return found[0]
    initials = iter(word[:1].upper() for word in re.split("[ -]+", title))
    acronym = name.split()[-1]
    is_acronym = acronym.isupper() and all(letter in initials for letter in acronym)
    if not (is_title_case(title) or is_acronym):
        return found[0]
    return f"**{title}** " if is_acronym or name in title else f"**{name}: {title}** "


def may_follow_nickname(words: str) -> bool:
    """Tell whether the words after a short name and a dash can be the title."""
    is_phrase = len(words.split()) > 2 and words[0].isupper()
    return is_phrase and not (is_detail(words) or is_affiliation(words))


def _without_label(label: re.Match[str]) -> str:
    """Drop a label such as "Optional:" if authors follow it, and then a marked title."""
    marked = _MARKED.search(label.string, label.end())
    between = label.string[label.end() : marked.start()] if marked else ""
    is_cited = is_sure_byline(between) or re.search(r"\(\d{4}\)", between)
    return "" if is_cited and "\n" not in between and is_detail(between) else label[0]


def _with_plain_authors(text: str) -> str:
    """Take the marks off the authors that open a citation, where people stress their own names.

    "**Swin Transformer**, Ze Liu" looks the same, so a title must follow the names directly.
    """
    text = _EQUAL_MARK.sub("", text)
    first = _MARKED.search(text)
    if not (first and is_byline(_inside(first))):
        return text
    tags = LEADING_TAGS.match(text)
    start = tags.end() if tags else 0
    plain = re.sub(rf"\*\*|__|[{OPEN}{CLOSE}]", "", text[start:])
    title, rest = split_title(plain.replace(GAP, " | "))
    names, found, _ = plain.partition(title or GAP)
    if not (title and found and _inside(first) in names) or is_detail(title):
        return text
    names = re.sub(r"\(?\d{4}\)?\W*$", "", names)
    is_cited = (
        re.search(r"\d\d|(?i:under review|submi|in prep)", rest)
        and not re.search("\n| [-–—|] ", names)
        and title[0].isupper()
    )
    is_byline_only = is_byline(names.strip(" ,.:\n"))
    if not (is_byline_only and (first.start() > start or is_cited)):
        return text
    # The title keeps its own marks, which show where it ends.
    marked = (m for m in _MARKED.finditer(text, start) if without_marks(m[0])[:20] == title[:20])
    end = next((m.start() for m in marked), len(text))
    return text[:start] + re.sub(rf"\*\*|__|[{OPEN}{CLOSE}]", "", text[start:end]) + text[end:]


def _with_plain_tags(text: str) -> str:
    """Turn the bold "[ICML 2021]" or "[Survey]" before a title into a tag like any other."""
    tags, at = "", 0
    for _ in range(MAX_TAGS):
        if not (tag := _BOLD_TAG.match(text, at)):
            break
        words = tag[tag.lastindex or 0]
        is_known = _BADGE.fullmatch(words) or (names_venue(words) and is_detail(words))
        if OPEN in words or not (is_known or (not tag["bare"] and len(words.split()) < 3)):
            break
        tags, at = f"{tags}[{words}] ", tag.end()
    rest = text[at:]
    is_titled = not rest[:1].islower() and holds_title(re.split(f"[\n{GAP}]", rest)[0])
    return tags + rest if at and is_titled else text


def _is_within_title(match: re.Match[str]) -> bool:
    """Tell whether emphasis lies inside a title, as in `Growth of *E. coli* in Ponds`."""
    if match["link"] or match["bold"] or len(_inside(match).split()) > MAX_STRESSED:
        return False
    before, after = match.string[: match.start()], match.string[match.end() :]
    lead = sentences(before)[-1] if re.search(r"[^\W\d] $", before[-2:]) else ""
    tail = sentences(after.partition(GAP)[0])[0] if re.match(r" (?!by )[^\W\d]", after) else ""
    clause = re.split(r",| [(\[]", tail)[0]
    # Words after "in" name the venue, unless another follows them.
    has_other_venue = read_venue(tail[len(clause) :].strip(" ,()[]")) and not read_venue(clause)
    goes_on = _may_be_title_part(clause) or bool(clause.startswith("in ") and has_other_venue)
    if lead and tail:
        return _may_be_title_part(lead) and (goes_on or not is_detail(tail))
    # At a title's edge it takes more, since a marked title may have a remark or a name beside it.
    if lead:
        *others, last = lead.split()
        is_open = last in listed("minor") or (is_title_case(lead) and " " not in _inside(match))
        return bool(others) and is_open and _may_be_title_part(lead) and not has_cue(lead)
    is_continued = clause.partition(" ")[0] in listed("minor") and is_title_case(clause)
    return not before.strip() and is_continued and goes_on


def _may_be_title_part(words: str) -> bool:
    """Tell whether words are no detail, or only look like a name, as "Small Transformers" does."""
    bare = re.sub("^[Ii]n ", "", words)
    if read_venue(bare) or (bare != words and mentions(bare, "source")):
        return False
    is_plain = all(is_word(word) or word in listed("minor") for word in words.lower().split())
    return not is_detail(words) or (is_plain and not is_sure_byline(bare))


def _marked_phrases(text: str) -> list[re.Match[str]]:
    """Return the emphasised, quoted and linked phrases that are not authors, a venue or a date."""
    phrases = islice(_MARKED.finditer(text), _MAX_PHRASES)
    marked = [match for match in phrases if not _is_tag_in_brackets(match)]
    if marked and marked[0]["bold"] and marked[0][0] == text.partition("\n")[0]:
        # On a first line of its own, "Swin Transformer" is not a person.
        marked = marked[:1] if may_be_title(_inside(marked[0])) else marked
    return [match for match in marked if _can_be_title(_inside(match))] or [
        match for match in marked if not match["italic"] and may_be_title(_inside(match))
    ]


def _is_tag_in_brackets(match: re.Match[str]) -> bool:
    """Tell whether a phrase is such as the venue in "(*Pond Systems 2021*) Tidal Sorting"."""
    around = match.string[match.start() - 1 : match.start()] + match.string[match.end() :][:1]
    return around == "()" and bool(re.search(r"\d\d\W*$", match[0]))


def _inside(match: re.Match[str]) -> str:
    return match[match.lastgroup or 0].strip()


def _can_be_title(text: str) -> bool:
    bare = without_marks(text)
    return any(map(str.isalpha, bare)) and not is_detail(bare)


def _ends_phrase(after: str) -> bool:
    """Tell whether emphasis ends where a title can, unlike in `Attention is *all* you need`."""
    return not re.match(r"[^\W\d]|\+| (?!by\b|in\b|et al|arXiv)[a-z]", after)


def holds_title(before: str) -> bool:
    """Tell whether the words outside all marks and tags have a phrase that can be a title."""
    plain = LEADING_TAGS.sub(" ", _MARKED.sub(" ", before))
    return any(len(part.split()) > 2 and not is_detail(part) for part in sentences(plain))


def without_marks(title: str) -> str:
    """Return a title without the marks of its link, or the emphasis or quotes around it."""
    title = re.sub(f"[{OPEN}{CLOSE}{GAP}]", "", title).strip()
    title = re.sub(r"(?<=\*\*)[.,]$", "", title)
    for opener, closer in (("**", "**"), ("*", "*"), ("_", "_"), ('"', '"'), ("“", "”")):
        inner = title[len(opener) : -len(closer)]
        if title.startswith(opener) and title.endswith(closer) and opener not in inner:
            title = inner
    return title.strip().rstrip(",:")
