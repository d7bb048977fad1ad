"""Spells a stranger's text so that Obsidian and its plugins show it and do not act on it."""

import re
import unicodedata

from catalog.display.markdown import escaped
from catalog.display.terminal import printable
from catalog.exports.bib import maths

# Templater runs `<%+ ... %>` and Dataview reads `name:: value` in the rendered page, where a
# backslash is gone, and a property has no backslashes. This invisible character outlasts both.
_JOINER = "\N{WORD JOINER}"
_ACTIVE_IN_PROPERTY = re.compile(r"<(?=[%!?/A-Za-z])|\[(?=\[)|\](?=\()|`")
_ACTIVE_IN_TEXT = re.compile(r"<(?=%)|:(?=:)")
#: What Obsidian adds to Markdown: tags, comments, highlights and the ids of blocks.
_OBSIDIAN_MARKUP = re.compile(r"(\\.)|[#^]|%(?=%)|(?<=%)%|=(?==)|(?<==)=")
_FORMULA = re.compile(r"(?<![\w$\\])\$(?!\s)([^$]+)(?<![\s\\])\$(?![\d$])")
_ACTIVE_IN_FORMULA = re.compile(r"[`#%]|\[\[|\]\(|::|<[!?/A-Za-z]")
#: C++, C# and A* are not C and A.
_SIGNS = {"+": "-plus-", "#": "-sharp-", "*": "-star-"}
_SIGN_OF_A_NAME = re.compile(r"(?<=[\w+])[+#*]")
_NOT_IN_YAML = re.compile("[\ud800-\udfff\ufeff\ufffe\uffff]")
_RESERVED_ON_WINDOWS = re.compile(r"^(?:con|prn|aux|nul|com\d|lpt\d)(?= *(?:\.|$))", re.IGNORECASE)
# Most file systems allow 255 bytes, and Windows 260 characters for the whole path.
_LONGEST_NAME_BYTES = 120


def text(plain: str) -> str:
    """Return one line of Markdown that shows the text, with its harmless formulas typeset."""
    plain = _ACTIVE_IN_TEXT.sub(rf"\g<0>{_JOINER}", _one_line(plain))
    pieces, at = [], 0
    for found in _FORMULA.finditer(plain):
        if maths.is_safe(found[1]) and not _ACTIVE_IN_FORMULA.search(found[1]):
            pieces += [_prose(plain[at : found.start()]), found[0]]
            at = found.end()
    return "".join([*pieces, _prose(plain[at:])])


def value(plain: str) -> str:
    """Return the text as a property's value, which Dataview may render as Markdown."""
    return _ACTIVE_IN_PROPERTY.sub(rf"\g<0>{_JOINER}", _one_line(plain))


def tag(name: str) -> str:
    """Return a name in the characters that a tag may have, or "" if it has none of them."""
    name = _SIGN_OF_A_NAME.sub(lambda found: _SIGNS[found[0]], name)
    parts = (_keeping(part, "_-").strip("-") for part in name.split("/"))
    spelled = "/".join(filter(None, parts))
    return f"_{spelled}" if spelled.isdigit() else spelled


def file_stem(name: str) -> str:
    """Return a name that any system takes for one visible file, and that a wikilink can hold."""
    stem = _keeping(name, " _-.,+&'").encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return _RESERVED_ON_WINDOWS.sub(r"\g<0>_", stem.strip(" .-")) or "untitled"


def _prose(plain: str) -> str:
    if not plain.strip():
        return plain
    markdown = _OBSIDIAN_MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", escaped(plain))
    return " " * plain.startswith(" ") + markdown + " " * plain.endswith(" ")


def _one_line(plain: str) -> str:
    return _NOT_IN_YAML.sub("\ufffd", printable(" ".join(plain.split())))


def _keeping(name: str, punctuation: str) -> str:
    """Put one hyphen for each run of anything but letters, digits and this punctuation."""
    kept = (
        each if each in punctuation or unicodedata.category(each)[0] in "LMN" else "-"
        for each in unicodedata.normalize("NFC", name)
    )
    return re.sub("-+", "-", "".join(kept))
