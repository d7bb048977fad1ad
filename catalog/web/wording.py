"""The catalog's messages as a page says them, where there are no options and no shell."""

import re
import tomllib
from functools import cache
from importlib.resources import files


def for_page(message: str) -> str:
    for in_terminal, on_page in _rewrites():
        message = re.sub(in_terminal, on_page, message)
    return message


@cache
def _rewrites() -> list[list[str]]:
    text = files("catalog.web").joinpath("wording.toml").read_text("utf-8")
    return list(tomllib.loads(text)["rewrites"])
