"""Brings a vault up to date: a note for each paper chosen now or before, and for their themes."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from catalog.db.sql import IN_LIST, id_list
from catalog.exports.obsidian import content
from catalog.exports.obsidian.note import Content, DamagedError, Note, Subject
from catalog.exports.obsidian.vault import Vault, linked_stems, read, stem_for, write
from catalog.identity.people import author_overlap
from catalog.identity.similarity import Similarity, compare_titles
from catalog.model import Paper
from catalog.papers.evidence import related
from catalog.papers.lookup import keys_of, load_papers, stream_papers
from catalog.ranking.themes.grouping import Group, group_papers
from catalog.text.names.parsing import parse_names


class Sync:
    """One run over a vault. With `dry_run` it only lists its changes."""

    def __init__(
        self,
        sql: sqlite3.Connection,
        folder: Path,
        warn: Callable[[str, str], None],
        shown: content.Shown,
        *,
        dry_run: bool,
    ) -> None:
        self._sql, self._warn, self._shown, self._dry_run = sql, warn, shown, dry_run
        self._vault = Vault(folder)
        #: The notes of each paper and theme. Links lead to the first.
        self._papers: dict[int, list[Path]] = defaultdict(list)
        self._themes: dict[str, list[Path]] = defaultdict(list)
        self._departed: list[tuple[Path, Subject]] = []
        #: The names of the notes about another catalog's papers.
        self._foreign: set[str] = set()
        self.changes: list[str] = []

    def find_notes(self, chosen: Iterable[int]) -> list[int]:
        """Give each chosen paper a note's path. Return all the papers that then have one."""
        found = []
        for path, subject, note in self._vault.notes():
            if subject.kind == "theme":
                self._themes[subject.name].append(path)
            else:
                found.append((path, subject, note.items("title"), note.items("authors")))
        owners = _owners(self._sql, [subject.name for _, subject, *_ in found])
        for path, subject, title, authors in found:
            owner = owners.get(subject.name.lower(), 0)
            papers = load_papers(self._sql, [owner or 0])
            if owner is None:
                self._departed.append((path, subject))
            elif not papers or _is_another_work(subject.name, title, authors, papers[0]):
                self._foreign |= linked_stems(f"[[{path.stem}]]")
            else:
                self._papers[owner].append(self._following_key(path, subject, papers[0].key))
        for paper, key in sorted(keys_of(self._sql, {*chosen, *self._papers}).items()):
            self._place(self._papers[paper], Subject("paper", key or ""))
        return sorted(self._papers)

    def write_notes(self, papers: Iterable[Paper], theme_count: int | None) -> None:
        """Write the notes of the papers that `find_notes` returned, given in that order."""
        ids = sorted(self._papers)
        groups = group_papers(self._sql, ids, theme_count) if ids else []
        for name, _ in groups:
            self._place(self._themes[name], Subject("theme", name))
        keys = keys_of(self._sql, ids)
        targets = {keys[paper]: self._vault.target(self._papers[paper][0]) for paper in ids}
        for paper_id in ids:
            if not targets[keys[paper_id]]:
                self._warn(
                    "No link can lead to a name with # ^ [ ] or |, so lists leave out",
                    self._vault.name(self._papers[paper_id][0]),
                )
        themes = {
            paper: (target, name)
            for name, members in groups
            if (target := self._vault.target(self._themes[name][0]))
            for paper in members
        }
        for paper_id, paper in zip(ids, papers, strict=True):
            links = [(t, r) for r in related(self._sql, paper_id) if (t := targets.get(r.key))]
            self._update(
                self._papers[paper_id], content.of_paper(paper, themes.get(paper_id), links)
            )
        for name, members in groups:
            listed = (
                (t, p) for p in stream_papers(self._sql, members) if (t := targets.get(p.key))
            )
            self._update(self._themes[name], content.of_theme(name, listed))
        for path, subject in (*self._departed, *self._former_themes(groups)):
            self._retire(path, subject)

    def _following_key(self, path: Path, subject: Subject, key: str) -> Path:
        """Rename a note after its paper's new key, unless a person named it or links to it."""
        new = path.with_name(f"{stem_for(Subject('paper', key))}.md")
        if new == path or path.stem != stem_for(subject):
            return path
        if self._vault.is_linked_by_person(path):
            self._warn("Its key changed, and its note keeps the name that you link to", key)
        elif self._vault.reserve(new):
            self.changes.append(f"{self._vault.name(path)}: renamed to {new.name}")
            return path if self._dry_run else path.replace(new)
        return path

    def _place(self, paths: list[Path], subject: Subject) -> None:
        """Add a path if there is none, and put the one with the usual name first."""
        paths.sort(key=lambda path: path.stem != stem_for(subject))
        if len(paths) > 1:
            names = " = ".join(map(self._vault.name, paths))
            self._warn(f"One {subject.kind} has several notes, and each is kept up to date", names)
        if not paths:
            paths.append(path := self._vault.claim(subject))
            if path.stem != stem_for(subject):
                self._warn("Another file has the usual name, so the note is", path.name)

    def _former_themes(self, groups: Sequence[Group]) -> Iterator[tuple[Path, Subject]]:
        for name in sorted(self._themes.keys() - {group.name for group in groups}):
            for path in self._themes[name]:
                if not linked_stems(read(path)) & self._foreign:
                    yield path, Subject("theme", name)

    def _retire(self, path: Path, subject: Subject) -> None:
        """Delete a former theme's note if nobody has used it. Put a notice in any other."""
        note = Note(read(path))
        is_unused = subject.kind == "theme" and path.stem == stem_for(subject)
        if is_unused and not note.persons_text() and not self._vault.is_linked_by_person(path):
            self.changes.append(f"{self._vault.name(path)}: deleted")
            if not self._dry_run:
                path.unlink()
        elif note.marked:
            last = note.own_content(subject)
            self._update([path], content.of_departed(last, self._shown))
            if "gone" not in last.paragraphs:
                name = self._vault.name(path)
                self._warn(f"Its {subject.kind} is gone, and the note stays", name)

    def _update(self, paths: Iterable[Path], wanted: Content) -> None:
        for path in paths:
            name, old = self._vault.name(path), read(path)
            try:
                text, kept = Note(old).merged(wanted)
                if kept:
                    where = f"{name} ({', '.join(kept)})"
                    self._warn("Left as you have it, although the catalog differs", where)
                if text == old:
                    continue
                if self._dry_run or write(path, text, old):
                    self.changes.append(f"{name}: {'updated' if old else 'added'}")
                else:
                    self._warn("Not updated, since it was being edited", name)
            except DamagedError:
                self._warn("Not updated, since one of its two '%% catalog' lines is damaged", name)
            except PermissionError:
                if not old:
                    raise
                self._warn("Not updated, since it is read-only", name)


def _owners(sql: sqlite3.Connection, keys: list[str]) -> dict[str, int | None]:
    """Return the paper of each present or earlier key, in lower case, or None if it has left."""
    query = (
        f"SELECT key, paper_id FROM paper_keys WHERE key {IN_LIST}"
        f" UNION ALL SELECT key, id FROM papers WHERE key {IN_LIST}"
    )
    return {key.lower(): paper for key, paper in sql.execute(query, (id_list(keys),) * 2)}


def _is_another_work(key: str, title: list[str], authors: list[str], paper: Paper) -> bool:
    """Tell whether a note shares only its key with a paper, as one from another catalog may."""
    if not (title and paper.title) or title == [paper.title]:
        return False
    if key != paper.key or "title" in paper.edited:  # A merge or a correction explains it.
        return False
    names = parse_names("; ".join(authors))
    is_retitled = compare_titles(title[0], paper.title) is Similarity.DIFFERENT
    return is_retitled and author_overlap(names, paper.names) == 0
