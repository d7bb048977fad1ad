"""The files of a vault: finding the catalog's notes wherever they are, naming and writing them."""

import itertools
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from catalog.exports.files import destination
from catalog.exports.obsidian.escaping import file_stem
from catalog.exports.obsidian.note import Note, Subject

_THEMES = "Themes"
_SIGNS = ("catalog_key", "catalog_theme", "%% catalog: ")
#: Besides notes, canvases and bases can refer to a note.
_LINKING = (".md", ".canvas", ".base")
_LINK = re.compile(r'\[\[([^\[\]|#\n]+)|\]\(<?([^\n#>]+?\.md)|"([^"\n]+\.md)"')
_NOT_IN_A_TARGET = re.compile(r"[\[\]|#^\n]")


class Vault:
    """The vault that a folder is in, or the folder alone if Obsidian has not opened it yet."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder = Path(os.path.abspath(folder))  # noqa: PTH100 (links stay links)
        roots = (each for each in (folder, *folder.parents) if (each / ".obsidian").is_dir())
        self.root = next(roots, folder)
        self._files = list(dict.fromkeys([*_files(self.root), *_files(folder)]))
        self._paths = {_folded(str(path)) for path in self._files}
        self._stems = Counter(_folded(path.stem) for path in self._files if path.suffix == ".md")

    def notes(self) -> Iterator[tuple[Path, Subject, Note]]:
        """Yield each note that is about a paper or a theme.

        A marker alone is not enough, since a person may paste a part of one note into another.
        """
        for path, text in self._texts(".md"):
            if any(sign in text for sign in _SIGNS):
                note = Note(text)
                subject = note.marked or note.named
                if subject and (note.named or path.stem.startswith(stem_for(subject))):
                    yield path, subject, note

    def claim(self, subject: Subject) -> Path:
        """Return a path for a new note: the usual one, unless something else has it."""
        themes = self._folder / _THEMES
        is_usable = not themes.is_symlink() and (themes.is_dir() or not themes.exists())
        folder = themes if subject.kind == "theme" and is_usable else self._folder
        endings = itertools.chain(
            ["", " (catalog)"], map(" (catalog {})".format, itertools.count(2))
        )
        paths = (folder / f"{stem_for(subject)}{ending}.md" for ending in endings)
        return next(path for path in paths if self.reserve(path))

    def reserve(self, path: Path) -> bool:
        """Take a path if it is free. Obsidian leaves an empty note where a link was followed."""
        if path in self._empty:
            self._empty.remove(path)
            return True
        # The vault may be synced to a system that ignores case.
        if _folded(str(path)) in self._paths or os.path.lexists(path):
            return False
        self._paths.add(_folded(str(path)))
        self._stems[_folded(path.stem)] += 1
        return True

    def target(self, path: Path) -> str | None:
        """Return what a wikilink calls a note, or None if a person gave it a name that none can."""
        is_unique = self._stems[_folded(path.stem)] == 1
        target = path.stem if is_unique else self.name(path).removesuffix(".md")
        return None if _NOT_IN_A_TARGET.search(target) else target

    def name(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def is_linked_by_person(self, path: Path) -> bool:
        return _folded(path.stem) in self._persons_links

    @cached_property
    def _persons_links(self) -> set[str]:
        texts = (text for _, text in self._texts(*_LINKING))
        return {stem for text in texts for stem in linked_stems(Note(text).persons_text())}

    @cached_property
    def _empty(self) -> set[Path]:
        return {path for path in self._files if _is_plain_file(path) and not path.stat().st_size}

    def _texts(self, *suffixes: str) -> Iterator[tuple[Path, str]]:
        for path in self._files:
            if path.suffix in suffixes and _is_plain_file(path):
                yield path, read(path)


def stem_for(subject: Subject) -> str:
    """Return a note's usual name. A theme's must not compete with a person's note on the topic."""
    return file_stem(subject.name) + " (theme)" * (subject.kind == "theme")


def linked_stems(text: str) -> set[str]:
    """Return the names of the notes that a text links to, without case, folder or extension."""
    targets = (
        wiki or unquote(markdown) or quoted for wiki, markdown, quoted in _LINK.findall(text)
    )
    return {_folded(each.strip(" \\").rpartition("/")[2].removesuffix(".md")) for each in targets}


def read(path: Path) -> str:
    """Return a note's text, from which `write` makes the same bytes, or "" if there is no note."""
    try:
        return path.read_bytes().decode(errors="surrogateescape")
    except FileNotFoundError:
        return ""


def write(path: Path, text: str, old: str) -> bool:
    """Put a note in place whole. Return False if it no longer holds `old`, and so was left."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with destination.drafting(path) as draft:
        draft.write_bytes(text.encode(errors="surrogateescape"))
        if read(path) != old:
            return False
        if old:
            destination.put_in_place(draft, path)
        else:  # Nothing can be lost, so thousands of new notes need not each wait for the disk.
            draft.replace(path)
    return True


def _files(folder: Path) -> Iterator[Path]:
    """Yield a folder's files, but for those in hidden folders such as Obsidian's bin."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _is_plain_file(path: Path) -> bool:
    return not path.is_symlink() and path.is_file() and os.access(path, os.R_OK)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
