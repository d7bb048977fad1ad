"""The one way in which a command writes a file: whatever of a person's was there is kept."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from catalog.db import connections
from catalog.errors import CatalogError, UsageError
from catalog.exports.files import destination, ledger, streams

_SQLITE_HEADER = b"SQLite format 3\0"


@dataclass
class Replacement:
    """A file or folder on its way to the place of another."""

    #: Where to write it. Its folder is temporary, and on the disk that it goes to.
    draft: Path
    #: The blocks of the old file that the new one has as they were.
    carried: Sequence[bytes] = ()
    #: A function that tells from a checksum whether a file was ingested.
    is_source: Callable[[str], bool] = lambda sha256: False
    #: A function that tells from its content whether a file that the ledger lacks is an export.
    is_export: Callable[[Path], bool] = lambda path: False
    #: Whether the new file is a person's own, edited, and so must never pass for an export.
    is_persons: bool = False
    #: The dated copy of the old file. It is set at the end, if one was made.
    copy: Path | None = None


def refuse_catalog(path: Path, catalog: Path) -> None:
    """Raise if `path` is the catalog or one of SQLite's files beside it, under any name."""
    catalog = _real(catalog)
    for own in (catalog, *connections.side_files(catalog)):
        if _real(path) == own or (path.exists() and own.exists() and path.samefile(own)):
            raise UsageError(f"{path} is the catalog itself. Name another file.")


@contextmanager
def write_errors(path: Path | None) -> Iterator[None]:
    """Raise a failure to write to `path` as a `CatalogError`."""
    try:
        yield
    except OSError as error:
        if path is None or isinstance(error, BrokenPipeError):
            raise
        cause = "its folder does not exist" if not path.parent.is_dir() else error.strerror or error
        raise CatalogError(f"{path} cannot be written: {cause}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Replacement]:
    """Give a draft to write, and on success put it at `path`, after a dated copy if one is due."""
    real = _real(path)  # A symbolic link keeps pointing at the export.
    with destination.drafting(real) as draft:
        yield (new := Replacement(draft))
        if _is_database(real) or _is_database(draft):
            connections.checkpoint(real)
            if any(side.exists() for side in connections.side_files(real)):
                raise CatalogError(f"{path} is open in another program. Name another file.")
        sha256 = ledger.checksum(draft)
        if _would_lose(real, new, sha256):
            new.copy = destination.keep_copy(real, draft.parent)
        destination.put_in_place(draft, real)
        if not new.is_persons:
            ledger.record(real, sha256, new.carried)


def write_file(path: Path, data: bytes, *, catalog: Path, is_persons: bool = False) -> Path | None:
    """Write a small output that is no export. Returns the dated copy, if one was made."""
    with write_errors(path):
        refuse_catalog(path, catalog)
        if destination.is_stream(path):
            with path.open("ab") as out:
                streams.guarded(out).write(data)
            return None
        if path.is_dir():
            raise UsageError(f"{path} is a folder. Give -o the name of a file.")
        with replacing(path) as new:
            new.draft.write_bytes(data)
            new.is_persons = is_persons
            new.is_source = partial(_is_source, catalog)
    return new.copy


def _is_source(catalog: Path, sha256: str) -> bool:
    with (
        connections.translated_errors(catalog),
        closing(connections.connect(catalog, read_only=True)) as sql,
    ):
        return is_ingested(sql, sha256)


def _would_lose(path: Path, new: Replacement, new_sha256: str) -> bool:
    """Tell whether replacing `path` may destroy something of a person's."""
    if not path.exists() or not (any(path.iterdir()) if path.is_dir() else path.stat().st_size):
        return False
    sha256 = ledger.checksum(path)
    if sha256 == new_sha256:
        return False
    if new.is_source(sha256):
        return True
    if (carried := ledger.carried_in(sha256)) is not None:
        return not carried <= ledger.digests(new.carried)
    # An export to this path that has changed since was edited, even if only by deleting.
    return ledger.has_written_to(path) or not new.is_export(path)


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike Path.resolve, this takes a loop of links.


def is_ingested(sql: sqlite3.Connection, sha256: str) -> bool:
    """Tell whether a source had exactly these bytes when it was last read."""
    return bool(sql.execute("SELECT 1 FROM sources WHERE sha256 = ?", (sha256,)).fetchone())
