"""The TeX of a .bbl: its groups, and the commands of bibliography styles."""

import re
from functools import cache

from catalog import limits
from catalog.readers.columns import load_table
from catalog.readers.prose.references.words import EMPHASIS_END, EMPHASIS_START
from catalog.text.bib_fields import journal_commands

#: A percent sign in an address starts no comment, unless BibTeX broke the line after it.
_COMMENT = re.compile(r"(\\.|://(?:[^\s{}%]|%(?=\w\w))*+)|%[^\n]*+(?=(\n?))")
_BRACE = re.compile(r"\\.|[{}]", re.S)
_TOKEN = re.compile(
    r"\$[^$]{0,500}+\$|\\url\s*+\{[^{}]*+\}|(?P<emphasis>\{\s*+\\(?:em|it|sl|itshape"
    # Bold is a volume's, unless it has several words.
    r"|bf(?:series)?(?=(?:\s++[^\s\d{}]++){3}))\b\s*+)"
    r"|(?P<spacing>\\penalty\s?-?\d+\s?|\\hskip[^\\]{0,60}\\relax\s?|\\(?:begin|end)\s?\{\w+\})"
    r"|(?P<rule>\\vrule[^\\,.]{0,20}(?:[\w .-]{0,40}?width ?\d+pt))"
    r"|\\(?P<name>href@noop|[A-Za-z]++|.)",
    re.S,
)
_SPACE = re.compile(r"\s*+")
_OPTION = re.compile(r"\s*+\[[^\[\]]{0,100}+\]")
#: Stands for a comment until the lines are counted.
_JOIN = "\0"


def mark_comments(text: str) -> str:
    """Return the text with each comment cut down to a mark, and every line still in its place."""
    return _COMMENT.sub(lambda found: found[1] or _JOIN, text)


class Tex:
    """A piece of text from `mark_comments`, with the end of each of its groups."""

    def __init__(self, text: str) -> None:
        self.text = re.sub(rf"{_JOIN}\n?[ \t]*+", "", text)
        self._ends: dict[int, int] = {}
        opened: list[int] = []
        for found in _BRACE.finditer(self.text):
            if found[0] == "{":
                opened.append(found.start())
            elif found[0] == "}" and opened:
                self._ends[opened.pop()] = found.start()

    def groups(self, at: int, count: int) -> tuple[list[slice], int]:
        """Return the insides of up to `count` groups after a place, and where the last one ends."""
        found: list[slice] = []
        while len(found) < count and (start := self._past_space(at)) in self._ends:
            found.append(slice(start + 1, self._ends[start]))
            at = self._ends[start] + 1
        return found, at

    def past_option(self, at: int) -> int:
        """Return the end of the argument in square brackets that follows a place, if one does."""
        end = self._past_space(at)
        if not self.text.startswith("[", end):
            return at
        while end < len(self.text) and self.text[end] != "]":
            end = self._ends.get(end, end) + 1
        return end + 1

    def _past_space(self, at: int) -> int:
        found = _SPACE.match(self.text, at)
        return found.end() if found else at

    def expanded(self, span: slice, depth: int = 0) -> str:
        """Return a stretch of the text, with the commands of bbl.toml replaced."""
        if depth > limits.MAX_DEPTH:
            return ""
        pieces, at = [], span.start
        while token := _TOKEN.search(self.text, at, span.stop):
            pieces.append(self.text[at : token.start()])
            text, at = self._replaced(token, depth + 1)
            pieces.append(text)
        return "".join([*pieces, self.text[at : span.stop]])

    def _replaced(self, token: re.Match[str], depth: int) -> tuple[str, int]:
        at, name = token.end(), token["name"]
        if token["emphasis"] and (end := self._ends.get(token.start())):
            return EMPHASIS_START + self.expanded(slice(at, end), depth) + EMPHASIS_END, end + 1
        if token["spacing"] or token["rule"]:
            return "———" if token["rule"] else "", at
        commands = load_table("bbl.toml")["commands"]
        if name not in commands and (journal := journal_commands().get(name or "")):
            return EMPHASIS_START + journal + EMPHASIS_END, at
        if name not in commands:
            return "" if name and _wrappers().fullmatch(name) else token[0], at
        template = commands[name]
        count = int(max(re.findall(r"#(\d)", template), default=0))
        if not count:
            return template, self._past_space(at) if name.isalpha() else at
        option = _OPTION.match(self.text, at)
        spans, at = self.groups(option.end() if option else at, count)
        if len(spans) < count:
            return "", token.end()
        if name == "bibinfo":
            template = commands.get(f"{name} {self.text[spans[0]]}", template)
        printed = template.partition("|")[0]
        return re.sub(r"#(\d)", lambda m: self.expanded(spans[int(m[1]) - 1], depth), printed), at


@cache
def _wrappers() -> re.Pattern[str]:
    return re.compile(load_table("bbl.toml")["wrappers"].replace("\n", ""))
