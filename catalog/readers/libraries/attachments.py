"""Finding on disk the PDFs that a library or its export names."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from catalog.model import Attachment, Problem
from catalog.readers.inputs import Input

#: One piece of a .bib's `file`, up to a separator that no backslash protects.
_FILE = re.compile(r"(?:\\.|[^;])+", re.DOTALL)
_PART = re.compile(r"(?:^|(?<=:))(?:\\.|[^:])*", re.DOTALL)
_ESCAPE = re.compile(r"\{?\\([\\:;$_&%#~])\}?")
_MENDELEY_DRIVE = re.compile(r"([A-Za-z])\$\\backslash\$:")
_DRIVE = re.compile(r"[A-Za-z]:[\\/]")


class AttachedFiles:
    """The PDFs of one input's entries. A relative path starts at the input's folder."""

    def __init__(self, input: Input) -> None:
        self._is_wanted = input.attachments
        self._folder = input.path.parent if input.path else None
        self._missing: list[tuple[str, str]] = []

    def find(self, paths: Iterable[str], place: str) -> list[Attachment]:
        """Return those of the paths that are PDFs on this disk, and note the ones that are not."""
        found = []
        for path in dict.fromkeys(paths) if self._is_wanted else ():
            if attachment := self._on_disk(path):
                found.append(attachment)
            else:
                self._missing.append((place, path))
        return found

    def warnings(self) -> Iterator[Problem]:
        if self._missing:
            (place, path), more = self._missing[0], len(self._missing) - 1
            others = f", nor are {more:,} more" if more else ""
            yield Problem("warning", place, f"its PDF {path[:300]} is not on this disk{others}")

    def _on_disk(self, named: str) -> Attachment | None:
        # To look at a path on a server would contact it.
        if named.replace("\\", "/").startswith("//"):
            return None
        # Mendeley leaves out an absolute path's first slash.
        for path in (Path(self._folder or "", named), Path("/", named)):
            try:
                if path.is_absolute() and path.is_file():
                    return Attachment(str(path.resolve()).encode().decode(), path.stat().st_size)
            except (OSError, ValueError):
                continue
        return None


def pdfs_in_file_field(field: str) -> list[str]:
    """Return the PDFs in a .bib's `file`: paths, or "title:path:type", between semicolons."""
    paths = []
    for item in _FILE.findall(_MENDELEY_DRIVE.sub(r"\1\\:", field)):
        item = item.strip()
        parts = [item] if _DRIVE.match(item) else _PART.findall(item)
        path = _ESCAPE.sub(r"\1", ":".join(parts[1:-1]) if len(parts) > 2 else item)
        if path.lower().endswith(".pdf") and "://" not in item:
            paths.append(path)
    return paths
