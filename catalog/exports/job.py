"""Running an export: choosing the papers, and writing a format to a stream or over a file."""

import shutil
import sqlite3
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from catalog.db.database import Database
from catalog.errors import InputError, UsageError
from catalog.exports import own_tags, registry, stored
from catalog.exports.bib import carrying, cited, entry_keys, syntax
from catalog.exports.bib_blocks import Block
from catalog.exports.files import checking, destination, entries, replacing, streams
from catalog.exports.layout import Layout
from catalog.exports.options import ExportOptions, ExportRequest, PaperLink
from catalog.exports.originals import Original
from catalog.exports.stored import Originals
from catalog.exports.tables import columns
from catalog.model import GROUPINGS, Cell, Paper, Progress, no_progress
from catalog.papers.citation_keys import contested_owners, papers_cited_as
from catalog.papers.lookup import (
    all_paper_ids,
    count_papers,
    keys_of,
    load_papers,
    resolve_key,
    stream_papers,
)
from catalog.results import Exported, ExportFormat
from catalog.search import selecting

#: How many papers `about` gives by default. It ranks, so every paper would match a little.
CLOSEST = 100
_KEYS_NAMED = 8
_PAPERS_BETWEEN_REPORTS = 500
# Papers are loaded with their records this many at a time, to keep an export's memory small.
_PAPERS_WITH_RECORDS = 200
# Recognising an export by its content can take an export of the whole catalog. Past this size
# that takes more than a few seconds, and a needless dated copy is the smaller nuisance.
_MOST_PAPERS_COMPARED = 20_000


def formats(*, installed: bool = False) -> list[ExportFormat]:
    return [
        ExportFormat(name, kind.extension, kind.media_type, kind.binary)
        for name, kind in registry.FORMATS.items()
        if not (installed and kind.needs) or find_spec(kind.needs)
    ]


def export(
    db: Database, request: ExportRequest, output: Path | BinaryIO, progress: Progress = no_progress
) -> Exported:
    path = output if isinstance(output, Path) else None
    name = registry.choose(request.format, path, is_styled=request.style is not None)
    with replacing.write_errors(path):
        _check(request, name, path)
        if path:
            replacing.refuse_catalog(path, db.path)
    if not path and registry.format_of(name, request).binary and streams.is_terminal(output):
        raise UsageError(f"{name} is not text. Name a file with -o.")
    with db.snapshot() as sql, stored.small_cache(sql):
        job = _Export(db, sql, request, name, progress)
        job.choose(_matches(db, request, job.warnings))
        with replacing.write_errors(path):
            job.deliver(output)
    return job.result()


def bibtex(db: Database, key: str) -> str:
    return _one_paper(db, key, ExportRequest(abstracts=False), "bibtex") + "\n"


def formatted(db: Database, key: str, style: str) -> str:
    return _one_paper(db, key, ExportRequest(style=style), "text")


def _one_paper(db: Database, key: str, request: ExportRequest, name: str) -> str:
    out = BytesIO()
    with db.snapshot() as sql:
        job = _Export(db, sql, request, name, no_progress)
        job.choose([resolve_key(sql, key)])
        job.deliver(out)
    return out.getvalue().decode().rstrip()


def table(db: Database, request: ExportRequest) -> list[dict[str, Cell]]:
    """Return the rows that an export with these columns would have."""
    selecting.check_limit(request.limit)
    with db.snapshot() as sql:
        layout = Layout(db, sql, request, _matches(db, request, []))
        options = ExportOptions(columns=layout.columns, cells=layout.cells)
        names = columns.names(options)
        return [dict(zip(names, columns.row(p, options), strict=True)) for p in layout.papers()]


def _check(request: ExportRequest, name: str, path: Path | None) -> None:
    selecting.check_limit(request.limit)
    if request.group_by not in (None, *GROUPINGS):
        raise UsageError(f"--group-by takes {', '.join(GROUPINGS)}.")
    has_themes = "theme" in (request.group_by, *columns.listed(request.columns or ()))
    if request.theme_count is not None and not has_themes and name != registry.VAULT:
        raise UsageError(
            "--themes is for --group-by theme, the column theme, or --format obsidian."
        )
    registry.module_for(name, request)
    if request.partition_by and (request.partition_by, name) != ("year", "parquet"):
        raise UsageError("--partition-by takes year, and is for --format parquet.")
    if request.partition_by and not path:
        raise UsageError("--partition-by writes a folder. Name it with -o.")
    if request.check and (not path or destination.is_stream(path)):
        raise UsageError("--check compares the export with a file. Name it with -o.")
    if request.check and registry.format_of(name, request).binary:
        raise UsageError(f"--check is for text, and {name} is not.")
    if name == registry.VAULT:
        if not path or (path.exists() and not path.is_dir()):
            raise UsageError("--format obsidian writes notes in a folder. Name one with -o.")
    elif path and path.is_dir() and not request.partition_by:
        raise UsageError(f"{path} is a folder. Give -o the name of a file.")
    if path and request.partition_by and path.exists():
        from catalog.exports import parquet

        if not (path.is_dir() and parquet.is_own_folder(path)):
            raise UsageError(f"{path} holds something other than an export. Name a new folder.")
    if name == "sqlite" and not request.abstracts:
        raise UsageError("A catalog keeps its abstracts. Leave out --no-abstracts.")
    if path and request.cited_in and path.resolve() == request.cited_in.resolve():
        raise UsageError(f"{path} is the document itself. Name another file.")


def _matches(db: Database, request: ExportRequest, warnings: list[str]) -> list[int]:
    def rank(text: str, within: Sequence[int] | None, limit: int | None) -> selecting.Ranked:
        from catalog.ranking.scoring import rank_about

        return rank_about(db, text, within=within, limit=limit)

    if request.about is not None and not request.about.strip():
        rank(request.about, None, None)  # It says what is missing.
    wanted = selecting.Wanted(request.query, request.about, request.closest, request.sort)
    with db.snapshot() as sql:
        parsed = selecting.parse_query(sql, request.query)
        found = selecting.find(sql, rank, wanted, parsed, request.limit)
    warnings += found.notices
    if request.limit is None and found.left_out:
        total = len(found.ids) + found.left_out
        warnings.append(f"These are the closest {len(found.ids):,} of {total:,}. -n takes more.")
    return found.ids


class _Export:
    """One export, from one state of the catalog."""

    def __init__(
        self,
        db: Database,
        sql: sqlite3.Connection,
        request: ExportRequest,
        name: str,
        progress: Progress,
    ) -> None:
        self._sql, self._request, self._name, self._progress = sql, request, name, progress
        self._format = registry.format_of(name, request)
        self._db, self._module = db, registry.module_for(name, request)
        self._is_briefing = self._module is not None and self._module == self._format.briefing
        # A briefing is for passing on, and a table holds the columns that were asked for.
        usual = (self._format.notes and not self._is_briefing) or request.columns is not None
        self._notes = usual if request.notes is None else request.notes
        self._ids: list[int] = []
        #: The keys that a document cites a paper by.
        self._cited_as: dict[int, list[str]] = {}
        self._missing: list[str] = []
        self._cites_everything = False
        self._carried: list[Block] = []
        #: The records of the papers that are being written now, by key.
        self._originals: dict[str, list[Original]] = {}
        self._backup: Path | None = None
        self._changes: list[str] = []
        self._count = 0
        self._warning_counts: Counter[str] = Counter()
        self._warning_keys: dict[str, list[str]] = defaultdict(list)
        self.warnings: list[str] = []

    def choose(self, matches: list[int]) -> None:
        self._ids = matches
        if self._request.cited_in:
            self._keep_cited(self._request.cited_in)

    def deliver(self, output: Path | BinaryIO) -> None:
        if not isinstance(output, Path):
            self._write(streams.guarded(output))
        elif self._name == registry.VAULT:
            self._update_vault(output)
        elif self._request.check:
            self._compare(output)
        elif destination.is_stream(output) and not self._request.partition_by:
            with output.open("ab") as out:
                self._write(streams.guarded(out))
        else:
            self._replace(output)

    def result(self) -> Exported:
        for message, count in self._warning_counts.items():
            keys = self._warning_keys[message]
            more = f" and {count - len(keys):,} more" if count > len(keys) else ""
            self.warnings.append(f"{message}: {', '.join(keys)}{more}")
        return Exported(
            self._name, self._count, self.warnings, self._missing, self._backup, self._changes
        )

    def _update_vault(self, folder: Path) -> None:
        from catalog.exports.obsidian.content import Shown
        from catalog.exports.obsidian.syncing import Sync

        shown = Shown(self._notes, self._request.abstracts, self._request.tags)
        sync = Sync(self._sql, folder, self._warn, shown, dry_run=self._request.check)
        self._ids = sync.find_notes(self._ids)
        sync.write_notes(
            self._papers(stream_papers(self._sql, self._ids)), self._request.theme_count
        )
        self._changes = sync.changes

    def _compare(self, path: Path) -> None:
        """Find what writing to a file would change in it."""
        if is_bib := self._format.extension == ".bib":
            self._carry_over(path)
        self._write(out := BytesIO())
        self._changes = checking.differences(path, out.getvalue(), is_bib=is_bib)

    def _replace(self, path: Path) -> None:
        if self._format.extension == ".bib":
            self._carry_over(path)
        with replacing.replacing(path) as new:
            self._write_draft(new.draft)
            new.carried = [b.text for b in self._carried if not syntax.is_own_preamble(b)]
            new.is_source = partial(replacing.is_ingested, self._sql)
            new.is_export = partial(self._is_export, draft=new.draft)
        if new.copy:
            self._backup = new.copy
            self.warnings.append(
                f"{path} may have held work of yours, so the old file is kept at {new.copy}"
            )

    def _carry_over(self, path: Path) -> None:
        """Keep the blocks of the old .bib file that the export would otherwise lose."""
        cited_as = {key: paper for paper, keys in self._cited_as.items() for key in keys}
        self._carried, clashing = carrying.carried_blocks(
            self._sql, path, self._missing, cited_as, cites_everything=self._cites_everything
        )
        for key in clashing:
            self._warn("Kept as written, since the catalog has another work under this key", key)
            self._cited_as[paper := cited_as[key]].remove(key)
            if not self._cited_as[paper]:
                del self._cited_as[paper]
                self._ids = [n for n in self._ids if n != paper or self._cites_everything]
        found = {key.lower() for block in self._carried for key in block.keys}
        self._missing = [key for key in self._missing if key.lower() not in found]
        for block in self._carried:
            if block.text.decode(errors="ignore").encode() != block.text:
                self._warn("Kept as written, but not in UTF-8 like the rest", block.name)

    def _keep_cited(self, document: Path) -> None:
        """Narrow the export to the papers that a document cites, and note its missing keys."""
        try:
            keys, unread = cited.citations(document)
        except OSError as error:
            raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
        if unread and self._request.check:
            raise InputError(
                f"{unread[0]}, so its citations cannot be checked. Name the document's .aux file."
            )
        self.warnings += [f"{each}, so it was not read." for each in unread]
        if not keys:
            raise InputError(f"{document} cites nothing. Name the main .tex file, or its .aux.")
        everything = self._cites_everything = cited.EVERYTHING in keys
        keys = [key for key in keys if key != cited.EVERYTHING]
        named = papers_cited_as(self._sql, keys)
        matches = set(self._ids)
        for key in keys:
            owner, *others = named.get(key, [0])
            if key in named and not owner:
                self._warn("Its paper has left, and 'catalog restore KEY' brings it back", key)
            if others:
                self._warn_of_shared(key, owner, others)
            if owner and owner in matches:
                self._cited_as.setdefault(owner, []).append(key)
            else:
                self._missing.append(key)
        if everything or self._request.sort:
            self._ids = [paper for paper in self._ids if everything or paper in self._cited_as]
        else:
            self._ids = list(self._cited_as)

    def _warn_of_shared(self, key: str, owner: int, others: list[int]) -> None:
        taken, *rest = (
            f'{found[0].key} ("{found[0].label}")' if found else "a paper that has left"
            for found in (load_papers(self._sql, [paper]) for paper in (owner, *others[:2]))
        )
        self.warnings.append(
            f"Several papers have the key {key}. It is taken as {taken}, and not as "
            f"{' or '.join(rest)}. 'catalog edit KEY citation_key={key}' gives it to another."
        )

    def _write(self, out: BinaryIO, scratch: Path | None = None) -> None:
        if self._module is None:
            with tempfile.TemporaryDirectory() as folder:
                self._write_catalog(draft := Path(folder, "catalog.db"))
                with draft.open("rb") as finished:
                    shutil.copyfileobj(finished, out)
            return
        layout = Layout(self._db, self._sql, self._request, self._ids)
        options = ExportOptions(
            format=self._name,
            style=self._request.style,
            notes=self._notes,
            abstracts=self._request.abstracts,
            title=self._request.title,
            group_by=self._request.group_by,
            sections=layout.sections,
            columns=layout.columns,
            cells=layout.cells,
            earlier=layout.earlier,
            overview=layout.overview,
            areas=stored.areas(self._sql),
            paper_links=map(PaperLink._make, stored.links_among(self._sql, self._ids)),
            carried=self._carried,
            originals=lambda paper: self._originals.get(paper.key, ()),
            scratch=scratch,
            warn=self._warn,
        )
        if self._request.style is not None:
            papers = self._papers(self._with_records(self._ids))
        elif self._format.cites:
            papers = self._with_entry_keys(self._papers(self._with_records(self._ids)))
        else:
            papers = self._papers(layout.papers())
        registry.write(self._module, papers, out, options)
        if layout.sections:  # A paper may be in several.
            self._count = len(self._ids)

    def _write_catalog(self, path: Path) -> None:
        from catalog.exports import subset

        self._count = subset.write(
            self._sql, self._ids, path, self._progress, private=self._notes, tags=self._request.tags
        )

    def _write_draft(self, draft: Path) -> None:
        if self._request.partition_by:
            from catalog.exports import parquet

            by_year = stream_papers(self._sql, stored.by_year(self._sql, self._ids))
            parquet.write_by_year(self._papers(by_year), draft)
        elif self._name == "sqlite":
            self._write_catalog(draft)
        else:
            with draft.open("wb") as out:
                self._write(out, scratch=draft.parent)

    def _is_export(self, old: Path, draft: Path) -> bool:
        """Return whether a file holds only entries exactly as this catalog exports them."""
        unknown = entries.entries(self._name, old)
        if not unknown or self._request.style is not None:
            return False
        unknown -= entries.entries(self._name, draft) or set()
        if unknown and not self._is_briefing and count_papers(self._sql) <= _MOST_PAPERS_COMPARED:
            whole = _Export(self._db, self._sql, self._request, self._name, no_progress)
            whole._ids = all_paper_ids(self._sql)
            whole._write_draft(everything := draft.with_name("everything"))
            unknown -= entries.entries(self._name, everything) or set()
        return not unknown

    def _papers(self, papers: Iterable[Paper]) -> Iterator[Paper]:
        """Count the papers, and take out of each what the export is not to have."""
        quotes_gists = self._is_briefing or self._request.columns is not None
        for paper in papers:
            if self._count % _PAPERS_BETWEEN_REPORTS == 0:
                self._progress("Exporting", self._count, len(self._ids))
            if not self._notes:
                paper.notes, paper.files = [], []
            if not self._request.tags:
                names = own_tags.strip_paper(paper)
                for _, record in self._originals.get(paper.key, ()):
                    own_tags.strip_record(record, names)
            if not self._request.abstracts:
                paper.abstract, paper.gist = None, paper.gist if quotes_gists else None
            self._count += 1
            yield paper

    def _with_records(self, ids: Sequence[int]) -> Iterator[Paper]:
        originals = Originals(self._sql)
        for start in range(0, len(ids), _PAPERS_WITH_RECORDS):
            batch = ids[start : start + _PAPERS_WITH_RECORDS]
            self._originals = originals.of_papers(batch)
            yield from load_papers(self._sql, batch)

    def _with_entry_keys(self, stream: Iterable[Paper]) -> Iterator[Paper]:
        """Yield each paper once for each key of its entries, with that as its `citation_key`."""
        key_of = keys_of(self._sql, self._cited_as)
        cited_as = {key_of[paper]: keys for paper, keys in self._cited_as.items()}
        uncited = [paper for paper in self._ids if paper not in self._cited_as]
        own = stored.own_keys(self._sql, uncited)
        taken = (*cited_as.values(), *(block.keys for block in self._carried))
        wanted = {key for _, *keys in own for key in keys if key}
        assigned = entry_keys.assign(
            own,
            owners=contested_owners(self._sql, list(wanted)),
            reserved=[key for keys in taken for key in keys],
            warn=self._warn,
        )
        for paper in stream:
            keys = cited_as.get(paper.key) or [assigned.get(paper.key, paper.key)]
            if len(keys) > 1:
                self._warn(
                    "One paper is cited by several keys, and listed for each", " = ".join(keys)
                )
                # BibTeX takes keys that differ only in case for one, and refuses a second entry.
                keys = list({key.lower(): key for key in reversed(keys)}.values())[::-1]
            if self._format.extension == ".bib" and not self._request.cited_in:
                self._warn_of_merged(paper, keys[0])
            if not paper.title:
                self._warn("Exported without a title", keys[0])
            for paper.citation_key in keys:
                yield paper

    def _warn_of_merged(self, paper: Paper, key: str) -> None:
        """Warn if another of the user's entries merged into this one: a document may cite it."""
        records = (record for _, record in self._originals.get(paper.key, ()) if record.written)
        own = dict.fromkeys(record.citation_key for record in records)
        for other in filter(None, own if key in own else ()):
            if other not in (key, paper.key):
                self._warn(
                    "Two entries are one paper, written under the second key", f"{other} = {key}"
                )

    def _warn(self, message: str, key: str) -> None:
        self._warning_counts[message] += 1
        if len(self._warning_keys[message]) < _KEYS_NAMED:
            self._warning_keys[message].append(key)
