"""The pipeline that every input goes through. `ingest` names its stages."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from catalog.bundled import bundled
from catalog.db.database import Database
from catalog.errors import UsageError
from catalog.ingest.committing import Committer
from catalog.ingest.linking import finish_pending, pack_if_huge
from catalog.ingest.preparing import PreparedInputs
from catalog.ingest.reading import Options, PendingInput
from catalog.ingest.tally import Tally
from catalog.model import Problem, Progress, no_progress
from catalog.readers import registry
from catalog.readers.inputs import Input, find_inputs
from catalog.results import Interrupted, Receipt
from catalog.tags.lookup import vocabulary_texts
from catalog.text.venues import canonical_venue
from catalog.workers.pools import open_pool
from catalog.workers.processes import Processes
from catalog.workers.tasks import Pool

if TYPE_CHECKING:
    from catalog.ingest.selection import Selection

_YEARS = range(1000, 2200)


@dataclass(frozen=True)
class IngestRequest:
    venue: str | None = None
    year: int | None = None
    tags: Sequence[str] = ()
    format: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    quick: bool = False
    dry_run: bool = False
    force: bool = False
    attachments: bool | None = None
    only: str | None = None
    cluster: str | None = None
    local_pool: Callable[[], Pool] = Processes

    def options(self) -> Options:
        if self.year is not None and self.year not in _YEARS:
            raise UsageError(f"{self.year} is not a year. Write it with four digits, as in 2025.")
        if self.only is not None:
            from catalog.ingest import selection

            selection.parse(self.only)
        return Options(
            canonical_venue(self.venue) if self.venue and self.venue.strip() else None,
            self.year,
            registry.format_named(self.format) if self.format else None,
            dict(self.columns) or None,
            self.attachments,
            () if self.only is None else (self.only.strip(),),
        )


def ingest(
    db: Database,
    groups: Iterable[Sequence[Input | Problem]],
    request: IngestRequest,
    tally: Tally,
    progress: Progress,
) -> None:
    """Read, prepare, store and link the inputs. The first three overlap, a batch at a time."""
    options, committer = request.options(), Committer(db, request.tags, tally)
    vocabularies = _vocabulary_texts(db)
    with open_pool(request.cluster, request.local_pool) as pool:
        select = partial(_selection, vocabularies=vocabularies, pool=pool)
        pending = partial(
            PendingInput, db=db, requested=options, select=select, force=request.force
        )
        for group in groups:
            tally.add_unreadable(item for item in group if isinstance(item, Problem))
            inputs = [pending(item) for item in group if isinstance(item, Input)]  # 1. read
            prepared = PreparedInputs(inputs, pool, vocabularies, progress)  # 2. clean and tag
            committer.store(prepared)  # 3. store records, match them, and make papers
        if tally.loaded and not (request.quick or request.dry_run):
            tally.add_unreadable(finish_pending(db, pool, progress))  # 4. attached PDFs, and links
    if tally.loaded and request.quick and not request.dry_run:
        pack_if_huge(db, progress)


def ingest_paths(
    db: Database,
    paths: Sequence[str | Path],
    request: IngestRequest,
    progress: Progress,
    *,
    starter: bool = False,
) -> Receipt:
    if not paths and not starter:
        raise UsageError("Name a file or a folder, or try 'catalog ingest --starter'.")
    found = [*(_starter() if starter else ()), *find_inputs(paths)]
    receipt = _run_with_receipt(db, [found], request, progress)
    if not (receipt.files or receipt.unmatched) and receipt.ok:
        receipt.failed_files += 1
        where = ", ".join(map(str, paths))
        receipt.problems.append(Problem("rejected", "", "no papers found", where))
    return receipt


def ingest_inputs(
    db: Database,
    inputs: Iterable[Input | Problem],
    request: IngestRequest,
    progress: Progress = no_progress,
) -> Receipt:
    """Ingest inputs that are slow to come, committing each before the next is asked for."""
    return _run_with_receipt(db, ([item] for item in inputs), request, progress)


def _starter() -> Iterator[Input | Problem]:
    """Yield the starter list's files, under locations that do not depend on the installation."""
    for item in find_inputs(sorted((bundled("seeds") / "papers").glob("*.jsonl"))):
        yield replace(item, location=f"starter:{item.name}") if isinstance(item, Input) else item


def _run_with_receipt(
    db: Database,
    groups: Iterable[Sequence[Input | Problem]],
    request: IngestRequest,
    progress: Progress,
) -> Receipt:
    """Run the stages, on a copy if it is a dry run, and give a receipt also after Ctrl-C."""
    tally = Tally(dry_run=request.dry_run)
    with db.scratch_copy() if request.dry_run else nullcontext(db) as target:
        try:
            ingest(target, groups, request, tally, progress)
        except KeyboardInterrupt:
            raise Interrupted(tally.receipt(target)) from None
        return tally.receipt(target)


def _selection(queries: Sequence[str], vocabularies: list[str], pool: Pool) -> "Selection":
    from catalog.ingest.selection import Selection  # Only `--only` needs the query language.

    return Selection(queries, vocabularies, pool)


def _vocabulary_texts(db: Database) -> list[str]:
    if not db.revision():
        return []
    with db.snapshot() as sql:
        return vocabulary_texts(sql)
