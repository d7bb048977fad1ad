"""Telling whether two installations give the same results."""

import zlib
from functools import cache
from pathlib import Path

from catalog.bundled import bundled
from catalog.text import terms
from catalog.version import __version__

_RULES = (".py", ".toml", ".json", ".txt", ".tsv", ".npz")


@cache
def build() -> str:
    """Return the version, with a checksum of the code, its data and the stemmer.

    A version alone would not do, since a checkout keeps its number from change to change.
    """
    checksum, package = zlib.crc32(terms.VERSION.encode()), Path(__file__).parents[1]
    for folder in (package, bundled("seeds")):
        for path in sorted(folder.rglob("*"), key=lambda path: path.parts):
            if path.suffix in _RULES and "_bundled" not in path.relative_to(folder).parts:
                checksum = zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n"), checksum)
    return f"{__version__} (build {checksum:08x})"
