"""Counting what an ingest did, for its receipt."""

from collections.abc import Iterable

from msgspec.structs import replace

from catalog.db.database import Database
from catalog.errors import NotPaperDataError
from catalog.ingest.loading import Loaded
from catalog.ingest.reading import PendingInput
from catalog.model import Problem
from catalog.papers import matches, paper_rows, partial_sources, records
from catalog.papers.lookup import count_papers
from catalog.results import Receipt, Untitled

#: The formats in which layout and wording alone tell a title from its authors and its venue.
_UNLABELLED = ("references", "bbl", "markdown", "pdf")


class Tally:
    """Gathers what became of each input."""

    def __init__(self, *, dry_run: bool) -> None:
        self._receipt = Receipt(dry_run=dry_run)
        self.loaded: list[Loaded] = []
        self._plain_lists: list[Loaded] = []
        self._queries: set[str] = set()

    def add_unreadable(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self._receipt.problems.append(problem)
            self._receipt.failed_files += problem.severity == "rejected"

    def add(self, pending: PendingInput, loaded: Loaded | None) -> None:
        """Count an input once it is committed. With None, nothing of it was kept."""
        receipt, name = self._receipt, pending.input.name
        problems = loaded.problems if loaded else pending.problems
        receipt.problems += (replace(problem, source=name) for problem in problems)
        rejected = sum(problem.severity == "rejected" for problem in problems)
        receipt.rejected += rejected
        receipt.skipped += sum(problem.severity == "skipped" for problem in problems)
        if not pending.error:
            self._explain_only(pending)
        receipt.unmatched += pending.unmatched
        if loaded:
            self.loaded.append(loaded)
            receipt.unlabelled += len(loaded.new) * (pending.format in _UNLABELLED)
            if pending.format == "list":
                self._plain_lists.append(loaded)
        elif pending.unmatched and not pending.error:
            return
        elif pending.error or rejected or not pending.input.partial:  # a last page may be empty
            error = pending.error or f"no papers found in it, read as {pending.format}"
            is_not_papers = isinstance(error, NotPaperDataError | str) and not rejected
            has_only_macros = pending.format == "bibtex" and not (pending.error or problems)
            harmless = (pending.input.in_folder or has_only_macros) and is_not_papers
            problem = Problem("skipped" if harmless else "rejected", "", str(error), name)
            self.add_unreadable([problem])

    def _explain_only(self, pending: PendingInput) -> None:
        """Warn where the `only` that holds is not the one asked for. A query is named once."""
        if pending.stored and pending.ignores_only:
            cause = "it was first loaded whole, so --only changes nothing unless you run"
            advice = f"{cause} 'catalog forget {pending.stored.id}'"
        elif queries := [each for each in pending.earlier_queries if each not in self._queries]:
            self._queries.update(queries)
            named = " and ".join(f"--only '{query}'" for query in queries)
            advice = f'read with {named}, from an earlier ingest; --only "" loads the rest'
        else:
            return
        self._receipt.problems.append(Problem("warning", "", advice, pending.input.name))

    def receipt(self, db: Database) -> Receipt:
        receipt = self._receipt
        if db.revision() is None:
            return receipt
        with db.snapshot() as sql:
            new = [record for loaded in self.loaded for record in loaded.new]
            receipt.added, receipt.removed = records.count_outcomes(sql, new)
            receipt.merged = len(new) - receipt.added
            for loaded in self.loaded:
                receipt.updated += loaded.updated
                receipt.unchanged += loaded.unchanged
                receipt.vanished += loaded.vanished
            receipt.files = len(self.loaded)
            receipt.read = receipt.added + receipt.merged + receipt.updated + receipt.unchanged
            receipt.papers = count_papers(sql)
            receipt.partial = partial_sources.count_records(sql)
            receipt.to_review = len(matches.undecided_pairs(sql))
            untitled = paper_rows.count_untitled(sql, (loaded.source for loaded in self.loaded))
            receipt.untitled = [Untitled(*row) for row in untitled]
            if listed := sum(len(loaded.new) for loaded in self._plain_lists):
                # A bare abstract has no field to guess at.
                bare = paper_rows.count_untitled(sql, (each.source for each in self._plain_lists))
                receipt.unlabelled += max(listed - sum(row[2] for row in bare), 0)
        return receipt
