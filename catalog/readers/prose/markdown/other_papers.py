"""Takes out of an entry what it says of other papers, whose ids and venues are not its own."""

import re
from itertools import islice

from catalog.readers.columns import load_table
from catalog.readers.prose.markdown.annotations import has_cue
from catalog.readers.prose.markdown.citations import is_detail
from catalog.readers.prose.markdown.fields import labelled
from catalog.readers.prose.markdown.links import OPEN, is_scholarly, take_links

#: The name in a record's `extra` of the words that cite a second paper by its title.
SECOND_PAPER = "also cites"
#: A link with fewer words names a model, as in "Builds on [PebNet](...)".
_MIN_TITLE_WORDS = 3
#: The most links that are looked at. It bounds the work on an entry that is nothing but links.
_MAX_LINKS = 20

_LINK = re.compile(r"\[([^\[\]\n]{2,300}+)\]\((https?://(?:[^\s()]|\([^\s()]*+\))++)\)")
#: The few words between a link and the punctuation before them.
_LEAD_IN = re.compile(
    r"(?:^|[;,(]|(?<=[.)\]*]) |(?= [-–—|] ))"
    r"(?P<words>(?:[^;,.()\[\]\n]|(?<=\b[Cc]f)\.|(?<=\bvs)\.){0,60})$",
    re.M,
)
_ABOUT = load_table("markdown.toml")["about_the_paper"].replace("\n", "")
_ABOUT_THE_PAPER = re.compile(
    rf"(?<![^\s|(\[])(?:\[(?:{_ABOUT})(?: (?:by|in) [^\[\]\n]{{1,80}}+)?\]"
    rf"|(?:{_ABOUT})(?: by| in|:) \[[^\[\]\n]{{1,200}}+\])\(https?://(?:[^\s()]|\([^\s()]*+\))++\)",
    re.I,
)
_JOINER = re.compile(r"and|or|vs\.?|then|[&+/→]|->|")
_SECOND_BOLD_TITLE = re.compile(
    r"\*\*[^*\n]++\*\*[^*\n]*?(?P<rest>(?:;|,? and) \*\*(?P<title>(?:[^\s*]++ ){2,}[^\s*]++)\*\*.*)"
)
_SENTENCE_END = re.compile(r"(?<!\bal)(?<!\b[A-Z])\.(?= |$)|$|(?= \[\[)", re.M)
_BRACKET_END = re.compile(r"(?:[^()\n]|\([^()\n]*+\))*+\)?")


def without_other_papers(text: str) -> tuple[str, dict[str, str]]:
    """Return an entry without its clauses on other papers, and those as fields for `extra`."""
    fields: dict[str, str] = {}
    if "](" in text and (about := _ABOUT_THE_PAPER.findall(text)):
        text, fields["comment"] = _ABOUT_THE_PAPER.sub("", text), "\n".join(about)
    links = list(_LINK.finditer(text))[:_MAX_LINKS] if text.count("://") > 1 else []
    for link in reversed(links):
        if span := _clause(text, link, [each for each in links if each.start() < link.start()]):
            name = SECOND_PAPER if _is_title(link) else "comment"
            fields[name] = f"{text[span].strip(' ;,')}\n{fields.get(name, '')}".strip()
            text = text[: span.start] + text[span.stop :]
    return (text, fields) if fields or not links else _without_second_bold_title(text)


def without_tool(text: str) -> tuple[str, dict[str, str]]:
    """Return an entry from its paper's linked title on, if a tool's linked name opens it.

    In "[PebNet](github...), from the paper [Tidal Sorting](arxiv...)" the name is no title.
    """
    links = list(islice(_LINK.finditer(text.partition("\n")[0]), _MAX_LINKS))
    paper = next((link for link in links if is_scholarly(link[2])), None)
    if not paper or paper is links[0] or text[: links[0].start()].strip("*_ "):
        return text, {}
    name = re.sub(r" \(.*", "", links[0][1]).split()
    if not _is_title(paper) or not len(name) <= _MIN_TITLE_WORDS < len(paper[1].split()):
        return text, {}
    return f"{text[paper.start() :]}\n[]({links[0][2]})", {"label": text[: paper.start()].strip()}


def _without_second_bold_title(text: str) -> tuple[str, dict[str, str]]:
    """Cut a first line that has two titles in bold, each followed by its own link."""
    second = _SECOND_BOLD_TITLE.match(text)
    if not second or is_detail(second["title"]):
        return text, {}
    parts = (text[: second.start("rest")], second["rest"])
    if not all(any(is_scholarly(link[2]) for link in _LINK.finditer(part)) for part in parts):
        return text, {}
    return parts[0] + text[second.end() :], {SECOND_PAPER: second["rest"].lstrip(";, ")}


def _clause(text: str, link: re.Match[str], earlier: list[re.Match[str]]) -> slice | None:
    """Return the clause in which a link cites another paper, if it does."""
    start = text.rfind("\n", 0, link.start()) + 1
    lead = _LEAD_IN.search(text, max(start, link.start() - 70), link.start())
    if not (lead and lead.start() and is_scholarly(link[2])):
        return None
    words = lead["words"].strip(" *_:-–—|")
    is_remark = has_cue(words) and not (lead.start() == start and labelled(text[start:]))
    is_next = _JOINER.fullmatch(words) or lead["words"].rstrip(" *_").endswith(":")
    if not (is_remark or (is_next and earlier)) or not _has_own_words(link):
        return None
    titles = [each for each in earlier if _is_title(each)]
    if any(each[2] == link[2] or each[1] == link[1] for each in earlier):
        return None
    if is_remark:
        if not (titles or start or "**" in text[: lead.start()]):
            return None
    elif not (_is_title(link) and any(title.start() >= start for title in titles)):
        return None
    if lead[0].startswith("("):
        end = _BRACKET_END.match(text, link.end())
    else:
        end = (re.compile("$", re.M) if _is_title(link) else _SENTENCE_END).search(text, link.end())
    return slice(lead.start(), end.end()) if end else None


def _has_own_words(link: re.Match[str]) -> bool:
    """Tell whether a link's words are more than "paper", a venue or a person."""
    is_named = OPEN in take_links(link[0], {})[0]
    return is_named and not is_detail(link[1])


def _is_title(link: re.Match[str]) -> bool:
    words = link[1].strip("*_").split()
    is_long = len(words) >= _MIN_TITLE_WORDS and not words[0].islower()
    return is_long and is_scholarly(link[2]) and _has_own_words(link)
