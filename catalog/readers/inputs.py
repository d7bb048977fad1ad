"""Turns paths into Inputs: the files themselves, and those in folders, archives and stdin."""

import hashlib
import io
import os
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from catalog import limits
from catalog.errors import InputError
from catalog.model import Problem
from catalog.paths import expanded, is_dated_copy
from catalog.readers import unpacking
from catalog.readers.database_copy import MAGIC, DatabaseCopy
from catalog.readers.decoding import decode

#: The number of characters that detection sees: room for a long licence comment above the first
#: entry.
HEAD = 100_000
_BLOCK = 1 << 20
_MAX_BUFFERED = 16 * _BLOCK
#: Members which show that a .zip is an office document, and so one file.
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "META-INF/manifest.xml", "META-INF/container.xml"}
_ZOTERO = "zotero.sqlite"
_TOOL_FOLDERS = {"__MACOSX", "__pycache__", "node_modules"}


@dataclass(frozen=True)
class Input:
    """One file's unpacked bytes, which can be read any number of times."""

    name: str
    #: An absolute path, "a.zip!/member" inside an archive, or None for standard input.
    location: str | None
    open: Callable[[], BinaryIO]
    #: Unpacked bytes, where that is known without reading.
    size: int | None = None
    #: Whether it was found in a folder or an archive, and not named by the user.
    in_folder: bool = False
    #: Whether it is one page of a larger source.
    partial: bool = False
    #: The file itself, when it is on disk and not packed.
    path: Path | None = None
    #: Whether the user says that it holds papers, so that a reader need not check for its format.
    trusted: bool = False
    #: Whether the PDFs that it names are to be looked for on this disk.
    attachments: bool = True
    #: For a SQLite file, once it is `buffered`, the copy that is read in its place.
    database: DatabaseCopy | None = None
    #: Doubts about the encoding, found while it was read.
    warnings: set[str] = field(default_factory=set, compare=False, repr=False)

    @classmethod
    def of_bytes(
        cls, name: str, data: bytes, location: str | None = None, partial: bool = False
    ) -> "Input":
        return cls(name, location, lambda: io.BytesIO(data), len(data), partial=partial)

    @classmethod
    def of_file(cls, path: Path, in_folder: bool = False) -> "Input":
        """Return a file as it is, with no unpacking."""
        real = path.resolve()
        name, location, opener = (
            _printable(path.name),
            _printable(str(real)),
            partial(_open_file, real),
        )
        return cls(name, location, opener, real.stat().st_size, in_folder, path=real)

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def chunks(self) -> Iterator[str]:
        """Yield the text in pieces of no set length, with "\\n" for every line end."""
        with self.open() as stream:
            yield from decode(stream, self.warnings.add)

    def head(self) -> str:
        """Return the first `HEAD` characters."""
        text = ""
        for chunk in self.chunks():
            text += chunk
            if len(text) >= HEAD:
                break
        return text[:HEAD]

    def lines(self) -> Iterator[str]:
        """Yield each line with its "\\n", as a text file gives them."""
        rest, count = "", 0
        for chunk in self.chunks():
            *lines, rest = (rest + chunk).split("\n")
            count += len(lines)
            for line in lines:
                yield line + "\n"
            if len(rest) > limits.MAX_RECORD:
                raise InputError(
                    f"line {count + 1}: longer than the limit of {limits.MAX_RECORD:,} characters"
                )
        if rest:
            yield rest

    def text(self) -> str:
        """Return the whole text, for formats that cannot be streamed."""
        pieces, length = [], 0
        for chunk in self.chunks():
            pieces.append(chunk)
            length += len(chunk)
            if length > limits.MAX_WHOLE_TEXT:
                raise InputError(
                    f"longer than the limit of {limits.MAX_WHOLE_TEXT:,} characters for this "
                    "format; split the file"
                )
        return "".join(pieces)

    def buffered(self) -> "Input":
        """Hold a database as a copy, and a small packed input in memory to unpack it only once."""
        may_be_library = not self.in_folder or self.name == _ZOTERO
        if may_be_library and not self.database and self.start(len(MAGIC)) == MAGIC:
            copy = DatabaseCopy(self.open, self.path)
            return replace(self, open=copy.open, database=copy)
        if self.path or len(data := self.start(_MAX_BUFFERED + 1)) > _MAX_BUFFERED:
            return self
        return replace(self, open=partial(io.BytesIO, data), size=len(data))

    def as_trusted(self) -> "Input":
        return replace(self, trusted=True)

    def without_attachments(self) -> "Input":
        return replace(self, attachments=False)

    def sha256(self) -> str:
        digest = hashlib.sha256()
        with self.open() as stream:
            while block := stream.read(_BLOCK):
                digest.update(block)
        return digest.hexdigest()


def find_inputs(paths: Iterable[str | Path]) -> Iterator[Input | Problem]:
    """Yield every file under the paths, each folder in order of name. "-" is standard input."""
    for given in paths:
        if given == "-":
            yield from _guarded("stdin", _standard_input())
        else:
            yield from _guarded(str(given), _at_path(expanded(given), False, set()))


def _guarded(name: str, found: Iterator[Input | Problem]) -> Iterator[Input | Problem]:
    """Turn the failure of one file into a Problem, so that the others are still read."""
    try:
        yield from found
    except InputError as error:
        yield Problem("rejected", "", str(error), _printable(name))
    except FileNotFoundError:
        yield Problem("rejected", "", "no such file or folder", _printable(name))
    except OSError as error:
        yield Problem("rejected", "", f"cannot be read: {error.strerror}", _printable(name))


def _printable(name: str) -> str:
    """Escape a file name's invalid bytes.

    A file name that is not valid Unicode would not go into SQLite or JSON.
    """
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def _standard_input() -> Iterator[Input | Problem]:
    if sys.stdin is None:
        raise InputError("standard input is closed")
    yield from _unpack(_spooled(Input("stdin", None, lambda: sys.stdin.buffer), sys.stdin.buffer))


def _at_path(path: Path, in_folder: bool, visited: set[Path]) -> Iterator[Input | Problem]:
    path.stat()  # This raises if it is missing.
    name = _printable(path.name)
    if path.is_dir():
        yield from _in_folder(path, in_folder, visited)
    elif path.is_file():
        yield from _unpack(Input.of_file(path, in_folder))
    elif in_folder:
        yield Problem("skipped", "", "not a regular file", name)
    else:  # A pipe, as from the shell's <(...).
        with path.open("rb") as stream:
            yield from _unpack(_spooled(Input(name, None, lambda: stream), stream))


def _open_file(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _in_folder(folder: Path, nested: bool, visited: set[Path]) -> Iterator[Input | Problem]:
    if (real := folder.resolve()) in visited:  # A link that leads back up.
        return
    visited.add(real)
    # Zotero's database says which of the folder's other files matter.
    children = [folder / _ZOTERO] if (folder / _ZOTERO).is_file() else sorted(folder.iterdir())
    if not children and not nested:
        raise InputError("the folder is empty")
    for child in children:
        if _is_hidden(child.name) and not child.is_file():
            yield Problem("skipped", "", "a hidden folder", _printable(child.name))
        elif is_dated_copy(child.name):
            yield Problem("skipped", "", "a dated copy of another file", _printable(child.name))
        else:
            yield from _guarded(child.name, _at_path(child, True, visited))


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or name in _TOOL_FOLDERS


def _spooled(source: Input, stream: BinaryIO) -> Input:
    """Copy a stream so that it can be read again and sought in, for as long as the Input lasts."""
    block = stream.read(_BLOCK)
    if len(block) < _BLOCK:
        return replace(source, open=partial(io.BytesIO, block), size=len(block))
    folder = tempfile.TemporaryDirectory(prefix="catalog-")
    size = 0
    with Path(folder.name, "input").open("wb") as copy:
        while block:
            size += copy.write(block)
            if size > limits.MAX_UNPACKED:
                raise InputError(f"larger than the limit of {limits.MAX_UNPACKED:,} bytes")
            block = stream.read(_BLOCK)
    return replace(source, open=lambda: Path(folder.name, "input").open("rb"), size=size)


def _unpack(source: Input, depth: int = 0, allowed: int = 0) -> Iterator[Input | Problem]:
    """Yield the input itself, or what it holds. The outermost archive sets the `allowed` bytes."""
    magic = source.start(4)
    hidden = source.in_folder and _is_hidden(source.name)
    if hidden or not magic.startswith((b"\x1f\x8b", b"PK\x03\x04", b"PK\x05\x06")):
        yield source
        return
    if depth >= limits.MAX_ARCHIVE_DEPTH:
        raise InputError(f"archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep")
    allowed = allowed or unpacking.allowance(source.size or 0)
    if magic.startswith(b"PK"):
        if depth:
            with source.open() as stream:
                source = _spooled(source, stream)
        yield from _in_zip(source, depth, allowed)
    else:
        opener = unpacking.gunzipping(source.open, allowed)
        yield from _unpack(replace(source, open=opener, size=None, path=None), depth + 1, allowed)


def _in_zip(source: Input, depth: int, allowed: int) -> Iterator[Input | Problem]:
    try:
        # The members' openers keep the archive open for as long as any of them is in use.
        archive = zipfile.ZipFile(source.path or source.open())
    except unpacking.DAMAGE as error:
        raise unpacking.damaged(error) from None
    if _DOCUMENT_MEMBERS.intersection(archive.namelist()):
        archive.close()
        yield source
        return
    members = [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename)
        if not member.filename.endswith("/")
        and not any(map(_is_hidden, PurePosixPath(member.filename).parent.parts))
        and not any(map(is_dated_copy, PurePosixPath(member.filename).parts))
    ]
    if not members:
        raise InputError("the archive is empty")
    if len(members) > limits.MAX_MEMBERS:
        raise InputError(f"it holds more than the limit of {limits.MAX_MEMBERS:,} files")
    total = sum(member.file_size for member in members)
    if total > allowed:
        raise unpacking.too_large(allowed)
    for member in members:
        inner = Input(
            name=PurePosixPath(member.filename).name,
            location=source.location and f"{source.location}!/{member.filename}",
            open=unpacking.unzipping(archive, member),
            size=member.file_size,
            in_folder=True,
        )
        # Archives inside share what the outer one may unpack to, by their sizes.
        share = max(1, allowed * member.file_size // max(1, total))
        yield from _guarded(f"{source.name}!/{member.filename}", _unpack(inner, depth + 1, share))
