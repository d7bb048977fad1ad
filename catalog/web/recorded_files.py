"""Opening a file that a catalog recorded: in its place, in its archive, or beside the catalog."""

import gzip
import hashlib
import lzma
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, BinaryIO, cast

from catalog.web.forms import MAX_UPLOAD_BYTES

_GZIP_MARK = b"\x1f\x8b"
_CHUNK_BYTES = 1 << 20
#: Reading a file that is gone, or an archive that is damaged, encrypted or lacks the member.
_UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


def uploads_folder(catalog: Path) -> Path:
    return catalog.with_name(f"{catalog.stem}-files")


def folder_name(content: BinaryIO) -> str:
    """Return the name of an upload's own folder, which is a checksum of its content."""
    content.seek(0)
    return str(hashlib.file_digest(content, "sha256").hexdigest()[:16])  # type: ignore[call-overload]


def open_recorded(location: str, catalog: Path) -> BinaryIO | None:
    """Open what is at a recorded location, such as "/a.zip!/b.pdf". The caller closes it."""
    try:
        for outer, member in _divisions(location):
            if path := _found(Path(outer), catalog):
                with ExitStack() as stack:
                    opened = stack.enter_context(path.open("rb"))
                    content = _unpacked(opened, member, stack)
                    return path.open("rb") if content is opened else _copied(content)
    except _UNREADABLE:
        pass
    return None


def _divisions(location: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read it as a file and a member, since a folder's name can end in "!"."""
    yield location, ""
    for mark in re.finditer("!/", location):
        yield location[: mark.start()], location[mark.end() :]


def _found(recorded: Path, catalog: Path) -> Path | None:
    """Return where a file is now. An upload moves with its catalog, and is known by its content."""
    if recorded.is_file():
        return recorded
    own, former = recorded.parent.name, recorded.parent.parent.name
    if former.endswith("-files"):
        for folder in (uploads_folder(catalog), catalog.with_name(former)):
            if (moved := folder / own / recorded.name).is_file():
                with moved.open("rb") as content:
                    if folder_name(content) == own:
                        return moved
    return None


def _unpacked(content: IO[bytes], member: str, stack: ExitStack) -> IO[bytes]:
    is_gzip = content.read(len(_GZIP_MARK)) == _GZIP_MARK
    content.seek(0)
    if is_gzip:
        inner = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=content, mode="rb")))
        return _unpacked(inner, member, stack)
    if not member:
        return content
    archive = stack.enter_context(zipfile.ZipFile(content))
    for name, rest in _divisions(member):
        if name in archive.namelist():
            return _unpacked(stack.enter_context(archive.open(name)), rest, stack)
    raise FileNotFoundError(member)


def _copied(content: IO[bytes]) -> BinaryIO | None:
    """Copy to a nameless file, unless it unpacks to more than an upload can have."""
    with ExitStack() as stack:
        copy = stack.enter_context(tempfile.TemporaryFile())
        while chunk := content.read(_CHUNK_BYTES):
            if copy.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                return None
            copy.write(chunk)
        copy.seek(0)
        stack.pop_all()
        return cast(BinaryIO, copy)
