"""The library's errors and notices, in words that an assistant can act on."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from catalog.mcp.budget import clip

# A message may quote an argument of any length. The longest of the library's own has about 150.
_MESSAGE_TOKENS = 200
_MOST_NOTES = 4


def reworded(message: str) -> str:
    message = clip(message, _MESSAGE_TOKENS)
    for pattern, replacement in _rewrites():
        message = re.sub(pattern, replacement, message)
    return message


def notes(messages: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(messages))
    lines = [f"Note: {reworded(message)}" for message in distinct[:_MOST_NOTES]]
    if more := len(distinct) - len(lines):
        lines.append(f"[{more} more notes not shown. A simpler query has fewer.]")
    return lines


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@cache
def _rewrites() -> list[list[str]]:
    text = files(__package__).joinpath("wording.toml").read_text("utf-8")
    return list(tomllib.loads(text)["rewrites"])
