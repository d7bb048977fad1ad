"""The HTML that a notebook's views are made of. It has no script, and loads nothing.

Styles are inline and use the surrounding colours, so they suit any theme and reach no other cell.
"""

import re
from collections.abc import Iterable, Sequence
from html import escape

from catalog.display import html
from catalog.display.links import is_web_address

_MATHML = re.compile(r"(<math .*?</math>)", re.DOTALL)
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# MathJax reads the page's text, so an entity alone would not stop it. It does not pair delimiters
# across elements, which also holds where a viewer strips the classes of `frame`.
_DELIMITERS = {ord("$"): "<span>&#36;</span>", ord("\\"): "<span>&#92;</span>"}
_CELL = "vertical-align:top;padding:.25em .6em;text-align:"


def frame(*parts: str) -> str:
    """Wrap a whole view, with the classes that MathJax 2 and 3 leave alone."""
    content = _UNPRINTABLE.sub("\ufffd", "".join(parts))
    return f'<div class="tex2jax_ignore mathjax_ignore" style="text-align:left">{content}</div>'


def text(value: object) -> str:
    """Return a value as HTML that shows it letter for letter."""
    return escape(str(value)).translate(_DELIMITERS)


def prose(pieces: str | Iterable[tuple[str, bool]]) -> str:
    """Return a paper's text with its formulas drawn, and any flagged pieces highlighted."""
    written = html.marked([(pieces, False)] if isinstance(pieces, str) else pieces)
    parts = _MATHML.split(written)
    parts[::2] = [part.translate(_DELIMITERS) for part in parts[::2]]
    return "".join(parts)


def link(content: str, url: str | None) -> str:
    if not url or not is_web_address(url):
        return content
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{content}</a>'


def code(value: str) -> str:
    return f"<code>{text(value)}</code>"


def line(content: str, style: str = "") -> str:
    return content and f'<div style="margin:.2em 0;{style}">{content}</div>'


def aside(content: str) -> str:
    return line(content, "opacity:.75")


def notices(messages: Iterable[str]) -> str:
    return "".join(aside(f"<i>{text(message)}</i>") for message in messages)


def table(header: Sequence[str], rows: Iterable[Sequence[str]], numbers: Iterable[str] = ()) -> str:
    """Return a table of cells that are HTML already. `numbers` names the right-aligned columns."""
    right = set(numbers)
    styles = [f'style="{_CELL}{"right" if name in right else "left"}"' for name in header]

    def row(tag: str, cells: Iterable[str]) -> str:
        pairs = zip(styles, cells, strict=True)
        return f"<tr>{''.join(f'<{tag} {style}>{cell}</{tag}>' for style, cell in pairs)}</tr>"

    head, body = row("th", map(text, header)), "".join(row("td", cells) for cells in rows)
    opening = '<table style="margin:.3em 0;table-layout:auto">'
    return f"{opening}<thead>{head}</thead><tbody>{body}</tbody></table>"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
