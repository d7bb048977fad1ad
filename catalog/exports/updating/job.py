"""Runs an update: reads the file, revises the entries that have news, and shows or writes it."""

import difflib
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from catalog.db.database import Database
from catalog.errors import InputError
from catalog.exports import bib_blocks
from catalog.exports.bib import syntax
from catalog.exports.bib.latex import definitions
from catalog.exports.files import replacing, streams
from catalog.exports.updating import editing, matching, revising
from catalog.exports.updating.revising import Revision
from catalog.identity.publication import PublicationLevel, publication_level
from catalog.model import Problem, Record
from catalog.readers.bibtex import entries
from catalog.readers.bibtex import syntax as reading
from catalog.readers.decoding import wide_encoding
from catalog.readers.inputs import Input
from catalog.results import Exported

_LINE_END = re.compile(rb"\r\n?|\n")
_DOUBTS_NAMED = 2


def update(db: Database, path: Path, output: Path | BinaryIO | None) -> Exported:
    """Return what an update changes in a .bib file, and write the new file to `output` if given."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    with db.snapshot() as sql:
        file = _File(path, data)
        file.revise(sql)
    backup = None
    if isinstance(output, Path):
        if file.changes or not (output.exists() and output.samefile(path)):
            backup = replacing.write_file(output, file.data(), catalog=db.path, is_persons=True)
    elif output:
        streams.guarded(output).write(file.data())
    if backup:
        file.warnings.append(f"The old file is kept at {backup}")
    return Exported(
        "bibtex", len(file.changes), file.warnings, [], backup, file.changes, file.diff()
    )


class _File:
    """A .bib file, and the entries of it that are to be replaced."""

    def __init__(self, path: Path, data: bytes) -> None:
        self._path = path
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self._entries = list(self._read(data))
        # Any other encoding has ASCII's bytes for BibTeX's syntax, and is edited as it is.
        self._wide = wide_encoding(data)
        try:
            self._old = data.decode(self._wide, "surrogatepass").encode() if self._wide else data
        except UnicodeError as error:
            raise InputError(f"{path} is damaged {self._wide}. Save it as UTF-8.") from error
        self._is_unicode = self._old.decode(errors="ignore").encode() == self._old
        self._blocks = dict(_entry_blocks(self._old))
        self._edits: list[tuple[int, int, bytes]] = []
        self._defined: set[bytes] = set()

    def revise(self, sql: sqlite3.Connection) -> None:
        found = [matching.find_paper(sql, entry) for entry in self._entries]
        held_back = self._report_duplicates(found)
        for number, (entry, (paper, is_ingested, doubts)) in enumerate(
            zip(self._entries, found, strict=True)
        ):
            if paper and revising.is_upgrade(entry, paper):
                if number not in held_back:
                    self._apply(entry, revising.upgrade(entry, paper))
                continue
            if paper:
                self._apply(entry, revising.complete(entry, paper, is_ingested=is_ingested))
            if paper and revising.has_appeared_since(entry, paper):
                self._warn(
                    entry, f"is not upgraded, since {revising.reason_to_stay(entry, paper)}."
                )
            for other, reason in doubts[:_DOUBTS_NAMED]:
                if not paper or revising.is_upgrade(entry, other):
                    named = ", ".join(filter(None, (f'"{other.label}"', revising.place(other))))
                    self._warn(
                        entry, f"may be {other.key} ({named}), which is not applied: {reason}."
                    )

    def data(self) -> bytes:
        return self._new().decode().encode(self._wide) if self._wide else self._new()

    def diff(self) -> str:
        """Return a unified diff, which `patch` can apply unless the file is in UTF-16."""
        old, new = (BytesIO(each).readlines() for each in (self._old, self._new()))
        name = str(self._path).encode(errors="surrogateescape")
        name += b"\t" * (b" " in name)  # `patch` ends a name at a space, unless a tab follows.
        lines = (
            difflib.diff_bytes(difflib.unified_diff, old, new, name, name) if self._edits else ()
        )
        ended = (s if s.endswith(b"\n") else s + b"\n\\ No newline at end of file\n" for s in lines)
        return b"".join(ended).decode(errors="surrogateescape")

    def _new(self) -> bytes:
        pieces, at = [], 0
        for start, end, text in sorted(self._edits):
            pieces += [self._old[at:start], text]
            at = end
        return b"".join([*pieces, self._old[at:]])

    def _read(self, data: bytes) -> Iterator[Record]:
        source = Input.of_bytes(self._path.name, data, str(self._path.absolute()))
        try:
            for item in entries.read(source, {}) if data.strip() else ():
                if not isinstance(item, Problem):
                    yield matching.normalized(item)
                elif item.severity == "rejected":
                    self.warnings.append(f"{self._path}: {item}, so it is left as it is.")
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from error

    def _report_duplicates(self, found: list[matching.Found]) -> set[int]:
        """Warn of entries that are one paper, and return those that must stay preprints.

        Someone who keeps an entry for each version means the one whose key they cite.
        """
        held_back: set[int] = set()
        for group in matching.duplicates(self._entries, found):
            same = [self._entries[number] for number in group]
            keys = " = ".join(f"{entry.id} ({entry.place})" for entry in same)
            self.warnings.append(f"One paper has several entries: {keys}")
            if any(publication_level(entry) is PublicationLevel.PUBLISHED for entry in same):
                held_back.update(group)
        counts = Counter((entry.id or "").lower() for entry in self._entries)
        if repeated := [key for key, count in counts.items() if count > 1]:
            self.warnings.append(f"Several entries have one key: {', '.join(repeated)}")
        return held_back

    def _apply(self, entry: Record, revision: Revision) -> None:
        if not revision.fields:
            return
        assert entry.written
        block = self._blocks.get((entry.place, _ascii(entry.id or "")))
        values = " ".join(filter(None, revision.fields.values()))
        new = block and _edited(block.text, revision)
        if not (block and new):
            obstacle = "its syntax is irregular"
        elif not (values.isascii() or self._is_unicode):
            obstacle = "the file is not in UTF-8"
        elif revision.type != entry.written.type and "crossref" in entry.written.fields:
            obstacle = "it inherits from another entry"
        else:
            self.changes.append(f"{entry.id}: {revision.summary}")
            end = block.start + len(block.text)
            self._edits.append((block.start, end, self._preambles(values) + new))
            return
        self._warn(entry, f"is left as it is, since {obstacle} ({revision.summary}).")

    def _preambles(self, tex: str) -> bytes:
        """Return the stand-ins that new values need, and that the file does not have yet."""
        needed = map(syntax.preamble, definitions(tex))
        lacking = [each for each in needed if each not in self._defined and each not in self._old]
        self._defined.update(lacking)
        return b"".join(each + (b"\r\n" if b"\r\n" in self._old else b"\n") * 2 for each in lacking)

    def _warn(self, entry: Record, message: str) -> None:
        self.warnings.append(f"{entry.id} ({entry.place}) {message}")


def _entry_blocks(data: bytes) -> Iterator[tuple[tuple[str, str], bib_blocks.Block]]:
    """Yield each entry after its place and key, as the reader gives them."""
    line, at = 1, 0
    for block in bib_blocks.blocks(data):
        line += len(_LINE_END.findall(data, at, block.start))
        at = block.start
        if block.is_entry:
            yield (f"line {line}", _ascii(block.name)), block


def _ascii(key: str) -> str:
    return key.encode("ascii", "ignore").decode()


def _edited(old: bytes, revision: Revision) -> bytes | None:
    """Return the revised entry, or None unless the reader finds just the intended changes in it."""
    text = old.decode(errors="surrogateescape")
    try:
        new = editing.edited(text, revision.type, revision.fields)
    except editing.LayoutError:
        return None
    before, after = (list(reading.entries([each])) for each in (text, new))
    match before, after:
        case [reading.Entry() as one], [reading.Entry() as other]:
            wanted = {
                n: tex for n, tex in (one.fields | revision.fields).items() if tex is not None
            }
            if (other.kind, other.key, other.fields) == (revision.type, one.key, wanted):
                return new.encode(errors="surrogateescape")
    return None
