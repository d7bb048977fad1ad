"""Markdown's emphasis and links inside a line of text."""

import re

from catalog.text.placeholders import Placeholders

_LINK = re.compile(
    r"!?\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\]"
    r"\(<?(\x01\d+\x02(?:[^\s()<>]|\([^\s()]*+\))*+|[\w.-]++/[^\s()]*+)>?(?: \"[^\"]*+\")?\)"
)
_AUTOLINK = re.compile(r"<(\x01\d+\x02)>")
# Two stars may stand inside a word, as in `**S**afe**T**y`, but `2**8` and `a**b` are powers.
_BOLD = re.compile(r"(?<!\\)(\*\*\*?)(?![\s*])((?:[^*]|\*(?!\*))++)(?<![\s\\])\1(?!\*)")
# One star must open a word, since `a*b*c`, `A*` and `RRT*-Connect` are not emphasis.
_ITALIC = re.compile(r"(?<![\w*\\^)\]}\x02])\*(?![\s*.,;:)/])([^*]++)(?<![\s\\(^])\*(?!\*)")
# Three stars may close or open two kinds of emphasis at once, as in `**Sleep in *Apis***`.
_INNER_LAST = re.compile(r"(?<=[\s(-])(\*\*?)(?![\s*.,;:)/])([^*]++)(?<![\s\\])\*\*\*(?!\*)")
_INNER_FIRST = re.compile(r"(?<![\w*\\])\*\*\*(?![\s*])([^*]++)(?<![\s\\])(\*\*?)(?![\w*])")
_UNDERSCORES = re.compile(r"(?<![\w\\}\x02/])(__?)(?![\s_{])([^_]++)(?<![\s\\])\1(?!\w)")
_ESCAPED_STAR = re.compile(r"\\\*")


def resolve_markdown(text: str, placeholders: Placeholders) -> str:
    """Drop emphasis marks, and write a link as its text with the URL in brackets."""
    if "](" in text:
        text = _LINK.sub(lambda match: _link(match, placeholders), text)
    if "<\x01" in text:
        text = _AUTOLINK.sub(
            lambda match: match[1] if _is_url(match[1], placeholders) else match[0], text
        )
    if "***" in text:
        text = _INNER_LAST.sub(lambda match: match[2] + "***".removeprefix(match[1]), text)
        text = _INNER_FIRST.sub(lambda match: "***".removeprefix(match[2]) + match[1], text)
    if "*" in text:
        text = _ITALIC.sub(r"\1", _BOLD.sub(_bold, text))
        text = _ESCAPED_STAR.sub("*", text)
    if "_" in text:
        text = _UNDERSCORES.sub(_underscored, text)
    return text


def _is_url(placeholder: str, placeholders: Placeholders) -> bool:
    return placeholders.restore(placeholder).startswith(("http", "ftp", "www."))


def _link(match: re.Match[str], placeholders: Placeholders) -> str:
    label, url = match[1], placeholders.restore(match[2])
    if not re.match(r"https?:|ftp:|www\.|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/", url):
        return match[0]
    shown = placeholders.restore(label).strip()
    return placeholders.keep(url) if shown in ("", url) else f"{label} ({placeholders.keep(url)})"


def _bold(match: re.Match[str]) -> str:
    before = match.string[max(match.start() - 1, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    is_power = before.isalnum() and (match[2][0].isdigit() or (after.isalnum() and " " in match[2]))
    return match[0] if is_power else match[2]


def _underscored(match: re.Match[str]) -> str:
    is_python_name = match[1] == "__" and match[2] in ("init", "main", "name", "call", "all")
    return match[0] if is_python_name else match[2]
