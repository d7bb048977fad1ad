"""What was pasted or dropped: held apart until a person keeps it, and then beside the catalog."""

import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from catalog import Catalog, InputError, Paper, Receipt
from catalog.web.recorded_files import folder_name, uploads_folder

_SHOWN = 20
_LONGEST_NAME = 50
_UNSAFE = re.compile(r"[^\w .,()+=@-]+")
#: Windows takes these for devices, whatever their extension.
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|(com|lpt)\d)(\.|$)")


@dataclass
class Upload:
    """Some files on their way in. It is being read while `stage` is set."""

    #: The `venue`, `year` and `tags` for `Catalog.ingest`.
    options: dict[str, Any]
    #: What was typed into the form, which is shown again once the upload `is_dropped`.
    typed: dict[str, str]
    #: By this the browser knows which of its drafts were kept.
    form_id: str = ""
    is_dropped: bool = False
    stage: tuple[str, int, int | None] | None = ("Reading", 0, None)
    failure: str | None = None
    #: Of reading the files alone, or once it `is_kept` of adding them.
    receipt: Receipt | None = None
    first_papers: list[Paper] = field(default_factory=list)
    is_kept: bool = False
    step: int | None = None
    _folder: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)
    _files: dict[Path, None] = field(default_factory=dict)

    def add(self, name: str, content: BinaryIO) -> None:
        """Hold a file. Its folder is named by its content, so that none replaces another."""
        path = Path(self._folder.name, folder_name(content), _safe_name(name))
        path.parent.mkdir(exist_ok=True)
        content.seek(0)
        with content, path.open("wb") as held:
            shutil.copyfileobj(content, held)
        self._files[path] = None

    def preview(self) -> None:
        """Read the files into a catalog of their own."""
        with Catalog(Path(self._folder.name, "preview.db")) as alone:
            receipt = self._ingest(alone, self._files, quick=True)
            if receipt.papers:
                skipped = max(receipt.papers - _SHOWN, 0)
                self.first_papers = alone.search(sort="added", offset=skipped)[::-1]
        self.receipt = receipt

    def keep(self, catalog: Catalog) -> None:
        folder = uploads_folder(catalog.path)
        places = {held: folder / held.parent.name / held.name for held in self._files}
        try:
            for held, place in places.items():
                if not place.exists():
                    place.parent.mkdir(parents=True, exist_ok=True)
                    # It gets its name only when it is whole.
                    Path(shutil.copy(held, place.with_name(".part"))).replace(place)
        except OSError as error:
            raise InputError(f"{folder.name} cannot be written: {error.strerror}.") from None
        self.receipt = self._ingest(catalog, places.values())

    def _ingest(self, catalog: Catalog, paths: Iterable[Path], *, quick: bool = False) -> Receipt:
        # The paths in an uploaded file would be paths on the server.
        return catalog.ingest(
            paths, quick=quick, attachments=False, progress=self._advance, **self.options
        )

    def drop(self) -> None:
        self.is_dropped = True
        self._folder.cleanup()

    def _advance(self, stage: str, done: int, total: int | None) -> None:
        self.stage = stage, done, total


def _safe_name(given: str) -> str:
    """Return the last part of a name, without what could choose a place or hide the file."""
    name = _UNSAFE.sub("_", re.split(r"[/\\]", given)[-1]).strip(". ")
    stem, dot, ending = name.rpartition(".")
    if len(name) > _LONGEST_NAME:
        name = f"{stem[:_LONGEST_NAME]}{dot}{ending[:10]}"
    return f"_{name}" if not name or _DEVICE.match(name) else name
