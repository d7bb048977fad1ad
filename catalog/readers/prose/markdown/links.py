"""The links in an entry of a Markdown list, and what each leads to."""

import re
from collections.abc import Mapping

from catalog.model import Link
from catalog.text.venues import known_venue

#: These marks stand around the words of a link that stays in the text, as a title's or an author's
#: does.
OPEN, CLOSE = "\x03", "\x04"
#: This mark replaces a link that only says what it leads to, such as "[code]".
GAP = "\x05"

_LABEL = r"((?:[^\[\]\\\n]|\\.|\[(?:[^\[\]\\\n]|\\.)*+\])*+)"
_TARGET = r"""\(\s?<?((?:[^\s()<>]|\([^\s()]*+\))*+)>?(?:\s"[^"\n]*+")?\s?\)"""
_IMAGE = re.compile(rf"!\[([^\[\]\n]*+)\](?:{_TARGET}|\[[^\[\]\n]*+\])|<img\b[^<>]*+>")
_ALT = re.compile(r"""\balt=["']([^"']*+)""")
_LINK = re.compile(
    rf"(?<!\\)\[{_LABEL}(?:\]{_TARGET}|\]\[([^\[\]\n]*+)\])"
    r"|<?(https?://(?:[^\s<>()\[\]|*]|\([^\s()]*+\))++)>?"
)
_BRACKETED_GAP = re.compile(rf"\\?[\[(][*_ ]*+{GAP}[{GAP} ,|/*_]*+\\?[\])]")
_KINDS = {
    "code": r"codes?|github|gitlab|repo(?:sitory)?|implementation|pytorch|tensorflow|jax|star|代码",
    "project": r"project|website|homepage|web ?page|demo|site|blog|项目",
    "data": r"data|datasets?|benchmark|数据集?",
    "pdf": r"pdf",
    "page": r"paper|arxiv|abs|abstract|doi|openreview|forum|link|html|article|preprint|url|page"
    r"|(?:阅读|查看|下载)?论文",
    "other": r"slides?|video|talk|poster|bib(?:tex)?|cite|models?|weights|checkpoints?|supp\w*"
    r"|colab|notes?|reviews?|hugging ?face|here|tweet|summary|full text",
}
_KIND = re.compile(
    "|".join(rf"(?P<{kind}>\b(?:{words})\b)" for kind, words in _KINDS.items()), re.I
)
#: Chinese has no spaces between words, so a label counts by how it starts.
_KIND_IN_CHINESE = re.compile(
    r"(?P<page>论文|原文)|(?P<code>代码)|(?P<project>项目|主页)|(?P<data>数据)|(?P<other>解读|视频)"
)
#: Words that say only that a link follows.
_ANY_LINK = re.compile(r"(?:\b(?:links?|urls?)|链接|地址)$", re.I)
_FILLER = re.compile(
    r"\b(?:(?:un)?official|source|original|the|and|to|on|stars|v\d|view|read|download)\b|[\W\d_]+",
    re.I,
)
_SCHOLARLY = re.compile(
    r"https?://(?:[\w-]+\.)*(?:(?:arxiv|doi|aclanthology|aclweb|jmlr|biorxiv|medrxiv|ijcai|aaai|pnas"
    r"|alphaxiv|semanticscholar|usenix|iacr|science|plos|cv-foundation|roboticsproceedings|acm|ieee)\.org"
    r"|openreview\.net|ecva\.net|mlr\.press|(?:nips|neurips|icml|iclr)\.cc|ncbi\.nlm\.nih\.gov"
    r"|(?:thecvf|springer|nature|sciencedirect|wiley|ssrn|mdpi|oup|tandfonline|cell)\.com"
    r"|huggingface\.co/papers)/(?!a/|search)\S"
)


def take_links(text: str, definitions: Mapping[str, str]) -> tuple[str, list[tuple[str, Link]]]:
    """Return the text without its URLs and images, and each link with any words of its own.

    `definitions` holds the file's `[id]: URL` lines.
    """
    links: list[tuple[str, Link]] = []

    def take(match: re.Match[str]) -> str:
        label, url = match[1] or "", match[2] or (match[4] or "").rstrip(".,;:")
        if match[3] is not None:
            url = definitions.get((match[3] or label).lower(), "")
            if not url:
                return match[0]
        kind = _kind_of_label(label)
        if url.startswith(("http://", "https://")):
            kind = "page" if kind == "project" and "//arxiv.org/" in url else kind
            guess = "pdf" if url.endswith(".pdf") else "other"
            links.append((label if kind is None else "", Link(kind or guess, url)))
        if kind is None:
            return f"{OPEN}{label}{CLOSE}"
        return GAP + match[0][len(match[0].rstrip(".,;:")) :]

    text = _IMAGE.sub(_badge, text)
    return _BRACKETED_GAP.sub(GAP, _LINK.sub(take, text)), links


def only_links(text: str, definitions: Mapping[str, str]) -> bool:
    """Tell whether the text has links that say what they lead to, and no other words."""
    rest, links = take_links(text, definitions)
    return bool(links) and not any(map(str.isalpha, rest))


def kind_announced(name: str, *, loosely: bool = False) -> str | None:
    """Return the kind of link that a field's name announces, or None if it names something else.

    With `loosely` the name may have other words too, as that of a table's column often does.
    """
    specific = _ANY_LINK.sub("", re.sub(r"[(（].*", "", name))
    if chinese := _KIND_IN_CHINESE.match(specific):
        return chinese.lastgroup
    if loosely:
        return _kind_named(name)
    return _kind_of_label(specific) or ("other" if _ANY_LINK.search(name) else None)


def _kind_named(words: str) -> str | None:
    """Return the kind of link that a label or a column's name announces."""
    match = _KIND.search(words)
    return match.lastgroup if match else None


def is_scholarly(url: str) -> bool:
    """Tell whether an address is on a site that holds papers and little else."""
    return bool(_SCHOLARLY.match(url))


def _badge(match: re.Match[str]) -> str:
    """Return a linked badge's word for what it leads to, and nothing for any other image."""
    is_label = match.string[max(match.start() - 1, 0) : match.start()] == "["
    named = _KIND.search(match[1] or "".join(_ALT.findall(match[0]))) if is_label else None
    return named[0] if named else ""


def _kind_of_label(label: str) -> str | None:
    """Return the kind of link that a label names: "" if it is vague, None if it is prose."""
    if len(label) > 200 or label.strip("[]").startswith(("http://", "https://", "10.", "@")):
        return None if len(label) > 200 else ""
    if _FILLER.sub("", _KIND.sub("", label)):
        return None
    if re.search(r"(?:19|20)\d\d\b(?!\.)", label) and known_venue(label.strip("[]*")):
        return None
    return _kind_named(label) or ""
