"""Merges what the catalog has to say into a note that a person also writes in. No I/O.

The catalog's paragraphs stand between two comments. The second holds a digest of each paragraph,
property and tag as the catalog wrote it. Only what still has its digest is ever changed, so the
note itself tells whose each piece is, on any computer.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from catalog.exports.obsidian import properties
from catalog.exports.obsidian.properties import Property, UneditableError, Value, as_items

Kind = Literal["paper", "theme"]
#: The digests of what the catalog wrote, by a property's name or by "." and a paragraph's.
_Digests = dict[str, list[str]]

#: The property that says what a note is about.
NAMING: dict[Kind, str] = {"paper": "catalog_key", "theme": "catalog_theme"}
#: The lists that a person adds to, and which are merged item by item.
_SHARED = ("tags", "aliases")

_START = "%% catalog: start %%"
_STARTS = re.compile(r"^%% catalog: start %%[ \t]*\r?\n", re.MULTILINE)
_ENDS = re.compile(r"^%% catalog: end of (paper|theme) (\S+)((?: \S+=\S+)*) %%", re.MULTILINE)
_ANY_MARKER = re.compile(r"%% catalog: (?:start|end of)")
_FRONT = re.compile(r"(\ufeff?\s*---[ \t]*\r?\n)(.*?)(^---[ \t]*(?:\r?\n|\Z))", re.DOTALL | re.M)
_NAMED = re.compile(r"^[\"']?catalog_(key|theme)[\"']?:[ \t]*[\"']?([^\r\n\"']+)", re.MULTILINE)
_PARAGRAPH = re.compile(r"^(?:## [^\r\n]*\s*?\n)?[ \t]*\S[^\r\n]*(?:\r?\n[ \t]*\S[^\r\n]*)*", re.M)
#: Obsidian rewrites the target of each link to a note that is renamed. The words beside it stay.
_LINK_TARGET = re.compile(r"(?<=\[\[)[^\]|#]*(?=\||\]\] )")


class Subject(NamedTuple):
    """What a note is about: a paper by its key, or a theme by its name."""

    kind: Kind
    name: str


class Content(NamedTuple):
    """What the catalog has to say in a note. Each paragraph has a name, and no blank line."""

    subject: Subject
    properties: Mapping[str, Value]
    paragraphs: Mapping[str, str]


class Merged(NamedTuple):
    text: str
    #: What stays as the person has it, although the catalog has something new for it.
    kept: list[str]


class DamagedError(Exception):
    """A note has a marker without its partner, so the catalog's part of it cannot be told."""


class Note:
    """The text of a note, which may be empty or all a person's."""

    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        mark = "\ufeff" * text.startswith("\ufeff")
        rule = f"---{self._newline}"
        front = _FRONT.match(text)
        self._opening, self._yaml, self._closing = (
            front.groups() if front else (mark + rule, "", rule)
        )
        self._body = text[front.end() if front else len(mark) :]
        self._properties: dict[str, Property] | None = None
        with suppress(UneditableError):
            self._properties = properties.parse(self._yaml)
        #: What its properties say that it is about, and what its marker says.
        self.named = self._named()
        self.marked: Subject | None = None
        ends = list(_ENDS.finditer(self._body))
        self._end = next((e for e in ends if _subject(e) == self.named), ends[0] if ends else None)
        self._start: re.Match[str] | None = None
        self._digests: _Digests = {}
        if self._end:
            self.marked = _subject(self._end)
            self._start = [None, *_STARTS.finditer(self._body, 0, self._end.start())][-1]
            pairs = (each.partition("=") for each in self._end[3].split())
            self._digests = {name: digests.split(",") for name, _, digests in pairs}

    def items(self, name: str) -> list[str]:
        """Return the value of a property as a list of texts."""
        found = (self._properties or {}).get(name)
        return (found and found.items) or []

    def own_content(self, subject: Subject) -> Content:
        """Return what the catalog wrote here, as far as nobody has changed it."""
        values: dict[str, Value] = {}
        for name, digests in self._digests.items():
            if name in _SHARED:
                values[name] = [each for each in self.items(name) if _tag_digest(each) in digests]
            elif digests == [_digest(self.items(name))]:
                values[name] = self.items(name)
        inside = self._inside()
        spans = self._own_paragraphs(inside).items()
        paragraphs = {name: inside[a:b].replace("\r\n", "\n") for name, (a, b) in spans}
        return Content(subject, values, paragraphs)

    def persons_text(self) -> str:
        """Return all that is not the catalog's, which is "" for a note that nobody wrote in."""
        if not (self._start and self._end):
            return self._yaml + self._body
        nothing = Content(Subject("paper", ""), {}, {})
        front = self._merged_yaml(nothing, {}, [])
        outside = self._body[: self._start.start()], self._body[self._end.end() :]
        return "\n".join([front, self._merged_inside(nothing, {}, []), *outside]).strip()

    def merged(self, content: Content) -> Merged:
        """Return the note with this content in place of what the catalog wrote before."""
        newline, body = self._newline, self._body
        digests: _Digests = {}
        kept: list[str] = []
        if self._start and self._end:
            before, after = body[: self._start.end()], body[self._end.end() :]
        elif _ANY_MARKER.search(body):
            raise DamagedError
        else:
            gap = newline * (1 if body.endswith("\n") else 2) if body.strip() else ""
            before, after = body + gap + _START + newline, newline * 2
        front = self._merged_yaml(content, digests, kept)
        inside = self._merged_inside(content, digests, kept)
        listed = "".join(
            f" {name}={','.join(each)}" for name, each in sorted(digests.items()) if each
        )
        kind, name = content.subject
        end = f"%% catalog: end of {kind} {quote(name, safe='', errors='replace')}{listed} %%"
        closing = self._closing if self._closing.endswith("\n") else self._closing + newline
        return Merged(self._opening + front + closing + before + inside + end + after, kept)

    def _named(self) -> Subject | None:
        for kind, name in NAMING.items():
            if len(items := self.items(name)) == 1:
                return Subject(kind, items[0])
        if self._properties is None and (found := _NAMED.search(self._yaml)):
            return Subject("paper" if found[1] == "key" else "theme", found[2].strip())
        return None

    def _merged_yaml(self, content: Content, digests: _Digests, kept: list[str]) -> str:
        """Return the properties, and add to `digests` and `kept` as it goes."""
        last = {name: each for name, each in self._digests.items() if name[:1] != "."}
        changes: dict[str, Value | None] = {}
        for name in dict.fromkeys([*content.properties, *last]):
            wanted = content.properties.get(name)
            items = [] if wanted is None else as_items(wanted)
            present = (self._properties or {}).get(name)
            current = present.items if present else []
            if current is not None and name in _SHARED:
                if name == "tags" and len(current) == 1:  # An older Obsidian took "a, b".
                    current = current[0].replace(",", " ").split()
                items, digests[name] = _merged_items(current, items, last.get(name, []))
                wanted = items
            elif current is not None and self._is_own(name, current, items):
                digests[name] = [_digest(items)] if items else []
            else:
                digests[name] = last.get(name, [])
                if (
                    current != []
                    and items not in ([], current)
                    and digests[name] != [_digest(items)]
                ):
                    kept.append(name)
                continue
            if items != current:
                changes[name] = wanted if items else None
        try:
            return properties.changed(self._yaml, changes, self._newline) if changes else self._yaml
        except UneditableError:
            digests.clear()
            digests.update(last)
            kept[:] = ["properties that are not plain YAML"]
            return self._yaml

    def _is_own(self, name: str, current: list[str], wanted: list[str]) -> bool:
        """Tell whether the catalog may set a property, which is not so once a person has."""
        if name in NAMING.values() and not current:  # Without it, a renamed note would be lost.
            return True
        if name in self._digests:
            return self._digests[name] == [_digest(current)]
        return not current or (current == wanted and not self._end)

    def _inside(self) -> str:
        return (
            self._body[self._start.end() : self._end.start()] if self._start and self._end else ""
        )

    def _own_paragraphs(self, inside: str) -> dict[str, tuple[int, int]]:
        """Return the place of each paragraph that is as the catalog wrote it."""
        names = {each[0]: name[1:] for name, each in self._digests.items() if name[:1] == "."}
        return {
            name: found.span()
            for found in _PARAGRAPH.finditer(inside)
            if (name := names.pop(_digest([found[0]]), None))
        }

    def _merged_inside(self, content: Content, digests: _Digests, kept: list[str]) -> str:
        """Return what goes between the markers, and add to `digests` and `kept` as it goes."""
        inside, gap = self._inside() or self._newline, self._newline * 2
        own = self._own_paragraphs(inside)
        edits = []
        for name, (start, end) in own.items():
            if name not in content.paragraphs:
                edits.append((start, end + len(gap) * inside.startswith(gap, end), ""))
        digests |= {
            n: each for n, each in self._digests.items() if n[:1] == "." and n[1:] not in own
        }
        at = None
        for name, markdown in content.paragraphs.items():
            digest, markdown = [_digest([markdown])], markdown.replace("\n", self._newline)
            if name in own:
                start, at = own[name]
                edits.append((start, at, markdown))
            elif f".{name}" in digests:
                kept += [name] * (digests[f".{name}"] != digest)
                continue
            elif at is None:
                is_tight = inside[0] not in "\r\n"
                edits.append(
                    (0, 0, self._newline + markdown + (gap if is_tight else self._newline))
                )
            else:
                edits.append((at, at, gap + markdown))
            digests[f".{name}"] = digest
        pieces, at = [], 0
        for start, end, markdown in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [inside[at:start], markdown]
            at = end
        return "".join([*pieces, inside[at:]])


def _merged_items(
    current: list[str], wanted: list[str], last: list[str]
) -> tuple[list[str], list[str]]:
    """Return a shared list's items, and the digests of those that are the catalog's.

    An item that the person took out stays out, and one that they had first stays theirs.
    """
    present = set(map(_tag_digest, current))
    new = {_tag_digest(item): item for item in wanted}
    dropped = set(last) - new.keys()
    items = [item for item in current if _tag_digest(item) not in dropped]
    items += [item for digest, item in new.items() if digest not in (*present, *last)]
    return items, sorted(digest for digest in new if digest in last or digest not in present)


def _subject(end: re.Match[str]) -> Subject:
    return Subject("paper" if end[1] == "paper" else "theme", unquote(end[2]))


def _tag_digest(item: str) -> str:
    return _digest([item.removeprefix("#").casefold()])


def _digest(texts: Iterable[str]) -> str:
    """Return a digest that spacing and the renaming of a linked note leave as it is.

    It is short, since a person sees it. One edit in 4,000 million goes unnoticed.
    """
    words = "\n".join(" ".join(_LINK_TARGET.sub("", text).split()) for text in texts)
    return hashlib.blake2s(words.encode(errors="replace"), digest_size=4).hexdigest()
