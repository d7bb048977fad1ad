"""The Catalog class: the one door for the CLI, the web pages and users' programs.

Each method imports what it runs, since importing everything takes longer than a whole search.
"""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, Literal, Self

from catalog.db.read_only import ReadOnlyDatabase
from catalog.display.terminal import make_printable
from catalog.displayable import Rows
from catalog.model import (
    Cell,
    Grouping,
    LinkKind,
    Name,
    Paper,
    Part,
    Progress,
    Sort,
    Status,
    TagKind,
    no_progress,
)
from catalog.papers.lookup import Chooser, load_papers, resolve_key
from catalog.paths import expanded
from catalog.results import (
    Change,
    CitedWork,
    Departed,
    Diagnosis,
    Doubt,
    Embedded,
    Evidence,
    Exported,
    ExportFormat,
    Forgotten,
    MissedPapers,
    PaperMap,
    Passage,
    Provenance,
    Purged,
    Receipt,
    Recommendations,
    Related,
    Rising,
    SavedSearch,
    Screening,
    ScreeningReport,
    Sentence,
    Source,
    Stats,
    Step,
    Suggestions,
    TagCount,
    Theme,
    Trends,
    VocabularyFile,
)
from catalog.search.result_page import Results
from catalog.search.selecting import Ranked, Wanted, choose_papers, matching_ids
from catalog.upkeep.catching_up import LastStep, open_database

logging.getLogger("catalog").addFilter(make_printable)


class Catalog:
    """A catalog file. Use it as a context manager, from one thread at a time.

    Only `ingest`, `add`, `pull` and `db_upgrade` create the file. Every expected failure is a
    `CatalogError`. Every call that changes papers, marks or settings is one step of the history.

    A `key` may be a paper's key, an earlier key, its citation key, or a unique start of one. Where
    a method takes `keys`, a query in `where` can stand in for them.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, read_only: bool = False
    ) -> None:
        """Name a catalog: `path`, else `CATALOG_DB`, else ./catalog.db. Nothing is opened yet.

        With `read_only` the file never changes, and a call that would change it raises. A catalog
        of an earlier release is then read from an upgraded copy, which lasts until `close`.
        """
        named = expanded(path or os.environ.get("CATALOG_DB") or "catalog.db")
        self._last = LastStep()
        self._db = open_database(named.absolute(), read_only=read_only, last=self._last)

    @property
    def path(self) -> Path:
        """The absolute path of the file, which no later change of directory moves."""
        return self._db.path

    def close(self) -> None:
        """Close the file. A later call of another method opens it again."""
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Loading files

    def ingest(
        self,
        paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
        *,
        venue: str | None = None,
        year: int | None = None,
        tags: str | Iterable[str] = (),
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        quick: bool = False,
        dry_run: bool = False,
        starter: bool = False,
        force: bool = False,
        attachments: bool | None = None,
        only: str | None = None,
        cluster: str | None = None,
        progress: Progress = no_progress,
    ) -> Receipt:
        """Load files and folders; "-" is standard input. Bad input is in the receipt, not raised.

        `columns` maps a spreadsheet's column names to fields. `quick` leaves the `similar` and
        `mentions` links, and the text of attached PDFs, to `refresh`. `force` reads unchanged files
        again, and loads those that look misread. With `attachments=False`, the PDFs that a library
        or a bibliography names are not looked for, then or in later ingests of it.

        `only` is a query that a record must match, and `cluster` a Dask scheduler's address.
        """
        from catalog.ingest.warming_up import local_workers

        given = [paths] if isinstance(paths, str | os.PathLike) else paths
        listed = [path if isinstance(path, str) else Path(path) for path in given]
        with local_workers(() if cluster else listed) as pool:
            from catalog.ingest.pipeline import IngestRequest, ingest_paths

            request = IngestRequest(
                venue,
                year,
                _listed(tags),
                format,
                columns or {},
                quick,
                dry_run,
                force,
                attachments,
                only,
                cluster,
                lambda: pool,
            )
            return ingest_paths(self._db, listed, request, progress, starter=starter)

    # Getting papers from public services. These methods use the network

    def add(
        self,
        ids: str | Iterable[str],
        *,
        tags: str | Iterable[str] = (),
        quick: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Receipt:
        """Add papers by arXiv, OpenReview, PubMed or ACL id, by DOI, or by the URL of one.

        One that is not found, or whose service fails, is in the receipt and stops no other.
        """
        from catalog.ingest import fetching, pipeline

        request = pipeline.IngestRequest(tags=_listed(tags), quick=quick, dry_run=dry_run)
        return fetching.add(self._db, _listed(ids), request, progress)

    def complete(
        self,
        query: str = "",
        *,
        tags: str | Iterable[str] = (),
        quick: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Receipt:
        """Look up the matches that lack an abstract, or both a DOI and an arXiv id."""
        from catalog.ingest import completing, pipeline

        request = pipeline.IngestRequest(tags=_listed(tags), quick=quick, dry_run=dry_run)
        return completing.complete(self._db, query, request, progress)

    def pull(
        self,
        venue: str,
        year: int | None = None,
        *,
        source: Literal["paper-copilot", "openreview"] | None = None,
        tags: str | Iterable[str] = (),
        quick: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Receipt:
        """Get a venue's papers of one year, or those of an OpenReview venue id.

        `source` is "paper-copilot" or "openreview"; unless told, the first that has the list.
        """
        from catalog.ingest import fetching, pipeline

        request = pipeline.IngestRequest(tags=_listed(tags), quick=quick, dry_run=dry_run)
        return fetching.pull_venue(self._db, venue, year, source, request, progress)

    def pull_arxiv(
        self,
        query: str,
        *,
        since: date | str,
        tags: str | Iterable[str] = (),
        quick: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> Receipt:
        """Get the preprints that match `query` and were first submitted on or after a day."""
        from catalog.ingest import fetching, pipeline

        request = pipeline.IngestRequest(tags=_listed(tags), quick=quick, dry_run=dry_run)
        return fetching.pull_arxiv(self._db, query, since, request, progress)

    # Finding papers, and keeping searches to come back to

    def search(
        self,
        query: str = "",
        *,
        about: str | None = None,
        limit: int | None = 20,
        offset: int = 0,
        sort: Sort | None = None,
        closest: int | None = None,
    ) -> Results:
        """The papers that match `query`, best first, or with `about` those closest to that text.

        `sort` is "relevance", "year", "title", "added" or "citations". A `limit` of None gives
        every match. The result's `total` and `facets` are counted when first read. With `about`,
        `closest` keeps only so many papers, before they are counted, sorted and paged.
        """
        wanted = Wanted(query, about, closest, sort)
        return Results(self._db, self._rank, wanted, limit=limit, offset=offset)

    def table(
        self,
        query: str = "",
        *,
        columns: str | Iterable[str],
        about: str | None = None,
        limit: int | None = None,
        sort: Sort | None = None,
        closest: int | None = None,
    ) -> Rows[dict[str, Cell]]:
        """The papers of a `search` side by side, in these columns: a list, or "a,b".

        A column is a field, or "gist", "problem", "method", "result", "theme", "introduces",
        "datasets", "models", "code", "notes", or one that you added to the table `papers`.
        """
        from catalog.exports import job, options
        from catalog.exports.tables.columns import listed

        request = options.ExportRequest(
            query=query,
            about=about,
            closest=closest,
            limit=limit,
            sort=sort,
            columns=_listed(columns),
        )
        rows = job.table(self._db, request)
        return Rows(rows, list(rows[0] if rows else dict.fromkeys(listed(request.columns or ()))))

    def passages(
        self,
        query: str = "",
        keys: str | Iterable[str] = (),
        *,
        where: str | None = None,
        limit: int | None = 10,
    ) -> Rows[Passage]:
        """The best passage of each PDF page that has words or "phrases" of `query`, best first.

        Only the PDFs of `keys` are read, or without any, all. With no `query`, the passages are
        the whole pages, in order.
        """
        from catalog.search.passages import passages

        named = _listed(keys)
        choose = _chooser(named, where) if named or where is not None else None
        return Rows(passages(self._db, query, choose, limit), Passage)

    def saved_add(self, name: str, query: str, *, replace: bool = False) -> SavedSearch:
        """Keep a query under a name. What it matches now counts as seen."""
        from catalog.search import saved

        return saved.add(self._db, name, query, replace=replace)

    def saved_list(self) -> Rows[SavedSearch]:
        """The saved searches, each with how many of its matches are new."""
        from catalog.search import saved

        return Rows(saved.list_all(self._db), SavedSearch)

    def saved_show(self, name: str, *, mark_seen: bool = True, everything: bool = False) -> Results:
        """A saved search's papers that arrived since the last look, or else `everything`."""
        from catalog.search import saved

        mark_seen = mark_seen and not isinstance(self._db, ReadOnlyDatabase)
        return saved.show(self._db, self._rank, name, mark_seen=mark_seen, everything=everything)

    def saved_remove(self, name: str) -> None:
        """Forget a saved search. Its papers stay."""
        from catalog.search import saved

        saved.remove(self._db, name)

    def screen(
        self,
        query: str = "",
        *,
        about: str | None = None,
        sort: Sort | Literal["likely"] | None = None,
    ) -> Screening:
        """The keys of the matches that have no status yet, with skipped ones last.

        The order "likely" is learned from the matches that were kept (any status but "excluded")
        and excluded. Until there is one of each, it is by relevance, or by closeness to `about`.
        """
        from catalog.ranking.screening import queue

        return queue.waiting(self._db, query, about, sort)

    def screen_decide(
        self, query: str, key: str, state: Status | str, *, reason: str | None = None
    ) -> None:
        """Set the status of a paper that `screen(query, sort="likely")` offered.

        Unlike with `set_status`, the decision counts towards the advice on when to stop, provided
        that the paper is among the likeliest.
        """
        from catalog.ranking.screening import queue

        queue.decide(self._db, query, key, state, reason)

    def screen_skip(self, query: str, key: str) -> None:
        """Put a paper at the end of what `screen` gives for this query."""
        from catalog.ranking.screening import queue

        queue.skip(self._db, query, key)

    def screen_missed(self, query: str, *, limit: int | None = 10) -> MissedPapers:
        """Papers like the kept matches that the query does not find, and words that would."""
        from catalog.ranking.screening.missed import missed

        return missed(self._db, query, limit)

    def screen_report(self, query: str = "") -> ScreeningReport:
        """The matches' records by source, and how many were duplicates, excluded and kept."""
        from catalog.ranking.screening.report import report

        return report(self._db, query)

    def screen_report_svg(self, report: ScreeningReport) -> str:
        """A flow diagram of the report in the style of PRISMA, as an SVG document."""
        from catalog.exports.prisma import diagram

        return diagram(report)

    # Looking at one paper, at the sources, and at the tables themselves

    def get(self, key: str) -> Paper:
        """One paper. Raises NotFoundError."""
        with self._db.snapshot() as sql:
            return load_papers(sql, [resolve_key(sql, key)])[0]

    def outline(self, key: str) -> Rows[Sentence]:
        """The sentences of a paper's abstract in order, each with its role.

        A structured abstract's headings decide the roles, and are themselves left out.
        """
        from catalog.papers import outlines

        with self._db.snapshot() as sql:
            return Rows(outlines.sentences(sql, resolve_key(sql, key)), Sentence)

    def related(self, key: str) -> Rows[Related]:
        """A paper's links to other papers, and theirs to it."""
        from catalog.papers import evidence

        with self._db.snapshot() as sql:
            return Rows(evidence.related(sql, resolve_key(sql, key)), Related)

    def references(self, key: str) -> Rows[CitedWork]:
        """A paper's reference list in its order. An entry that is in the catalog has a `key`."""
        from catalog.papers import references

        with self._db.snapshot() as sql:
            return Rows(references.reference_list(sql, resolve_key(sql, key)), CitedWork)

    def evidence(self, key: str) -> Rows[Evidence]:
        """The words that each of a paper's tags and URLs came from."""
        from catalog.papers import evidence

        with self._db.snapshot() as sql:
            return Rows(evidence.tag_evidence(sql, resolve_key(sql, key)), Evidence)

    def provenance(self, key: str) -> Provenance:
        """A paper's records as they were read, what each gives it, and why they are one."""
        from catalog.papers.provenance import provenance

        return provenance(self._db, key)

    def sources(self) -> Rows[Source]:
        """What has been ingested, oldest first."""
        from catalog.papers import evidence

        with self._db.snapshot() as sql:
            return Rows(evidence.sources(sql), Source)

    def sql(
        self,
        query: str,
        params: Sequence[Any] | Mapping[str, Any] = (),
        *,
        limit: int | None = None,
        timeout: float | None = None,
    ) -> Rows[dict[str, Any]]:
        """The rows of one SQL statement, which cannot write, or the first `limit` of them.

        With a `timeout`, it is stopped after so many seconds, or when it needs over 256 MB.
        """
        from catalog.db import raw_sql

        return raw_sql.run(self._db, query, params, limit, timeout)

    # Ranking papers by meaning

    def similar(
        self,
        key: str | Sequence[str],
        *,
        limit: int | None = 10,
        where: str | None = None,
        by: Part | None = None,
    ) -> Suggestions:
        """The papers most like one paper, or like what several have in common.

        `where` is a query that the results must match. `by` compares only the "problem", "method"
        or "result" of their abstracts. The result is a sequence of `Paper`.
        """
        from catalog.ranking import by_part, scoring

        similar = scoring.similar if by is None else partial(by_part.similar, part=by)
        return similar(self._db, _listed(key), within=self._within(where), limit=limit)

    def recommend(
        self,
        *,
        tag: str | None = None,
        like: str | Path | Sequence[str | Path] = (),
        where: str | None = None,
        limit: int | None = 20,
    ) -> Recommendations:
        """Papers like those with a `tag`, or those in the files `like`, and unlike excluded ones.

        Papers with a status or a note are left out. The files are not ingested.
        """
        from catalog.ranking.recommend import recommend

        files = [like] if isinstance(like, str | Path) else list(like)
        return recommend(self._db, tag=tag, like=files, within=self._within(where), limit=limit)

    def embed(
        self,
        query: str = "",
        *,
        model: str | Path | None = None,
        query_prefix: str | None = None,
        passage_prefix: str | None = None,
        threads: int | None = None,
        cluster: str | None = None,
        progress: Progress = no_progress,
    ) -> Embedded:
        """Give a vector to each match that is new or changed. This needs the `semantic` extra.

        `model` is a folder or a name on Hugging Face. Without it, `CATALOG_MODEL` decides, then
        the model that the catalog already uses, then the default. Another model drops all vectors.

        The prefixes go before each question and each paper, in place of the model's own prompts.
        The catalog remembers them with the model. Another `passage_prefix` drops all vectors.
        """
        from catalog.ranking.embedding import embed

        name = None if model is None else str(model)
        within = self._within(query)
        return embed(
            self._db,
            within=within,
            model=name,
            query_prefix=query_prefix,
            passage_prefix=passage_prefix,
            threads=threads,
            cluster=cluster,
            progress=progress,
        )

    def drop_embeddings(self) -> int:
        """Go back to ranking by words alone. Returns the number of vectors deleted."""
        from catalog.ranking.embedding import drop_embeddings

        return drop_embeddings(self._db)

    def themes(self, query: str = "", *, count: int | None = None) -> Rows[Theme]:
        """The matches in `count` groups by subject, the largest first. Each paper is in one.

        Without `count`, the number follows from the papers.
        """
        from catalog.ranking.themes.grouping import list_themes

        return Rows(list_themes(self._db, self._within(query), count), Theme)

    def map(self, query: str = "", *, limit: int = 10_000) -> PaperMap:
        """A position for each match, with similar papers near each other."""
        from catalog.ranking.maps import draw

        return draw(self._db, self._within(query), limit)

    # The field at a glance

    def stats(self, query: str = "", *, limit: int = 10) -> Stats:
        """The matches in numbers, with their `limit` most common venues, tags and authors."""
        from catalog.search import overviews

        return overviews.stats(self._db, query, limit)

    def trends(self, queries: str | Sequence[str], *, within: str = "") -> Trends:
        """Each query's matches by year, as a share of that year's papers that match `within`.

        Words without a field are looked for in titles and abstracts, and not in authors' names.
        """
        from catalog.search import trends

        return trends.trends(self._db, _listed(queries), within)

    def trends_svg(self, trends: Trends) -> str:
        """A line chart of the shares, as an SVG document that can also stand inside HTML."""
        return self._trends_svg(trends)

    def _trends_svg(
        self, trends: Trends, links: Mapping[str, Mapping[int, str]] | None = None
    ) -> str:
        """The same, with points that are links."""
        from catalog.exports.chart import trends_chart

        return trends_chart(trends, links)

    def _trend_as_search(self, query: str) -> str | None:
        """The query with which `search` finds what `trends` counts, if there is one."""
        from catalog.search import trends

        return trends.as_search(self._db, query)

    def rising(
        self,
        before: str | int | None = None,
        after: str | int | None = None,
        *,
        within: str = "",
        kind: TagKind = "topic",
        limit: int = 15,
    ) -> Rising:
        """The tags whose share grew most from one side to the other.

        A side is a year, a range of years, a venue or a query with a field. Without any, they are
        the last two years.
        """
        from catalog.search import trends

        return trends.rising(self._db, (before, after), within, kind, limit)

    def rising_svg(self, rising: Rising) -> str:
        """A bar chart of each tag's share on both sides."""
        from catalog.notebook.views import rising_chart

        return rising_chart(rising)

    # A person's own tags, notes, reading status and links

    def tag_add(
        self, name: str, keys: str | Iterable[str] = (), *, where: str | None = None
    ) -> int:
        """Tag papers. Returns how many."""
        from catalog.papers import mark_commands

        return mark_commands.add_tag(self._db, name, _chooser(keys, where))

    def tag_remove(
        self,
        name: str,
        keys: str | Iterable[str] = (),
        *,
        where: str | None = None,
        kind: TagKind | str | None = None,
    ) -> int:
        """Take a tag off papers for good, a derived one too. Returns how many had it.

        If your own tag and a derived one share the name, yours goes, unless `kind` says which.
        """
        from catalog.papers import mark_commands

        return mark_commands.remove_tag(self._db, name, _chooser(keys, where), kind)

    def note(self, keys: str | Iterable[str], text: str, *, where: str | None = None) -> int:
        """Add a note to papers. Returns how many."""
        from catalog.papers import mark_commands

        return mark_commands.add_note(self._db, text, _chooser(keys, where))

    def note_edit(self, key: str, number: int, text: str) -> None:
        """Replace the text of one of a paper's notes, counting from 1."""
        from catalog.papers import mark_commands

        mark_commands.edit_note(self._db, key, number, text)

    def note_remove(self, key: str, number: int) -> None:
        """Delete one of a paper's notes, counting from 1."""
        from catalog.papers import mark_commands

        mark_commands.remove_note(self._db, key, number)

    def set_status(
        self,
        state: Status | str | None,
        keys: str | Iterable[str] = (),
        *,
        where: str | None = None,
        reason: str | None = None,
    ) -> int:
        """Set "to-read", "reading", "read", "excluded" or None. Returns on how many papers.

        The `reason` for an exclusion is kept as a note, until the paper gets another status.
        """
        from catalog.papers import mark_commands

        return mark_commands.set_status(self._db, state, _chooser(keys, where), reason)

    def link_add(self, key: str, target: str, *, kind: LinkKind | str | None = None) -> None:
        """Link a paper to a URL (of kind "other") or to another paper's key (as "related")."""
        from catalog.papers import mark_commands

        mark_commands.add_link(self._db, key, target, kind)

    def link_remove(self, key: str, target: str, *, kind: LinkKind | str | None = None) -> None:
        """Remove a paper's link to a URL or to another paper for good, a derived one too."""
        from catalog.papers import mark_commands

        mark_commands.remove_link(self._db, key, target, kind)

    # The catalog's tags and vocabularies

    def tags(
        self, query: str = "", *, kind: TagKind | None = None, limit: int | None = None
    ) -> Rows[TagCount]:
        """The tags of all papers, or of a query's matches, kind by kind and commonest first.

        Topics form a tree. `limit` is for each kind, and for each topic's children.
        """
        from catalog.tags import listing

        return Rows(listing.list_tags(self._db, self._within(query), kind, limit), TagCount)

    def tag_rename(self, old: str, new: str, *, kind: TagKind | None = None) -> int:
        """Rename the tags called `old`, for later papers too. Returns how many papers have them."""
        from catalog.tags import editing

        return editing.rename(self._db, old, new, kind)

    def tag_merge(
        self, names: str | Sequence[str], into: str, *, kind: TagKind | None = None
    ) -> int:
        """Make tags part of another, for later papers too. Returns how many papers have that."""
        from catalog.tags import editing

        return editing.merge(self._db, _listed(names), into, kind)

    def vocabulary_add(self, path: str | os.PathLike[str]) -> VocabularyFile:
        """Keep a copy of a vocabulary file, in place of any of the same name.

        Papers that arrive from now on are tagged by it, and `refresh` tags the others.
        """
        from catalog.tags import vocabularies

        return vocabularies.add_vocabulary(self._db, expanded(path))

    def vocabulary_list(self) -> list[VocabularyFile]:
        """The vocabularies that were added."""
        from catalog.tags import vocabularies

        return vocabularies.list_vocabularies(self._db)

    def vocabulary_remove(self, name: str) -> None:
        """Drop a vocabulary. Its tags go at the next `refresh`."""
        from catalog.tags import vocabularies

        vocabularies.remove_vocabulary(self._db, name)

    # Correcting what was read or merged

    def review(self, *, limit: int | None = None) -> list[Doubt]:
        """The pairs that may be one paper. `merge` or `split` settles each."""
        from catalog.history.corrections import doubts

        return doubts(self._db, limit)

    def merge(self, keys: Iterable[str]) -> str:
        """Make papers one. Returns its key: that of the first with a title."""
        from catalog.history import corrections

        return corrections.merge(self._db, _listed(keys))

    def split(self, keys: str | Iterable[str], *, records: Iterable[int] = ()) -> list[str]:
        """Take one paper apart, or keep several apart. Returns the papers' keys.

        `records`, numbered as in `provenance`, leave the paper together. Without them a paper
        that was merged by hand parts as it was, and any other into its single records.
        """
        from catalog.history import corrections

        return corrections.split(self._db, _listed(keys), list(records))

    def edit(self, key: str, /, **values: str | int | Iterable[str | Name] | None) -> str:
        """Set a paper's fields, and return its key.

        None clears one. `authors` and `editors` are a list of names, or "A; B".
        """
        from catalog.history import corrections

        return corrections.edit(self._db, key, values)

    def remove(self, keys: str | Iterable[str] = (), *, where: str | None = None) -> int:
        """Take papers out, and keep them out. Returns how many."""
        from catalog.history import corrections

        return corrections.remove(self._db, _chooser(keys, where))

    def restore(self, key: str) -> str:
        """Bring back a paper that left, by any way, with its marks. Returns its key."""
        from catalog.history import corrections

        return corrections.restore(self._db, key)

    def forget(self, source: str | int | os.PathLike[str]) -> list[Forgotten]:
        """Drop a source's records, by its name, path, folder or number. Marked papers stay."""
        from catalog.history import forget

        return forget.forget(self._db, str(source))

    # The history of what was done, and taking it back

    def history(self, *, limit: int | None = None) -> Rows[Step]:
        """The steps, newest first."""
        from catalog.history import listing

        return Rows(listing.list_steps(self._db, limit), Step)

    def _last_step(self) -> int | None:
        """The id of the step that this object's latest command made, if that changed anything."""
        return self._last.step.id if self._last.step else None

    def changes(self, id: int) -> Rows[Change]:
        """What one step of the history changed."""
        from catalog.history import listing

        return Rows(listing.changes_of(self._db, id), Change)

    def undo(self, id: int | None = None) -> str:
        """Take back a step, and return its summary. Raises if a later step is in the way.

        Without `id` it is the last correction or ingest that still holds, passing over marks.
        """
        from catalog.history.undo import undo

        return undo(self._db, id)

    def departed(self) -> Rows[Departed]:
        """The papers that have left and that `restore` brings back, the latest first."""
        from catalog.history import listing

        return Rows(listing.departed(self._db), Departed)

    def purge_history(self, *, dry_run: bool = False) -> Purged:
        """Delete for good the history, and the records that have left. Their keys stay reserved.

        Papers that `remove` took out can still be restored while a source has them.
        """
        from catalog.history.purge import purge

        return purge(self._db, dry_run=dry_run)

    # Writing papers out

    def export(
        self,
        query: str = "",
        *,
        output: str | os.PathLike[str] | BinaryIO,
        format: str | None = None,
        about: str | None = None,
        limit: int | None = None,
        sort: Sort | None = None,
        cited_in: str | os.PathLike[str] | None = None,
        abstracts: bool = True,
        notes: bool | None = None,
        title: str | None = None,
        group_by: Grouping | None = None,
        columns: str | Iterable[str] | None = None,
        theme_count: int | None = None,
        partition_by: Literal["year"] | None = None,
        tags: bool = True,
        style: str | None = None,
        check: bool = False,
        progress: Progress = no_progress,
    ) -> Exported:
        """Write every match to a path, whose extension can stand for `format`, or a binary stream.

        `about` takes the `limit` closest papers (100 unless told), and `cited_in` those that a
        .tex or .aux file cites. `notes` says whether private notes go in; unless told, they stay
        out of bibliographies, HTML and SQLite. `title` heads a page, a list or a table.

        `group_by` makes sections: "theme" (`theme_count` of them) or "area" a briefing, and "tag",
        "venue" or "year" a reading list. `columns` makes a table, as in `table`.
        `partition_by="year"` makes Parquet a folder. `format="obsidian"` keeps a note for each
        paper and theme in the folder `output`. `style` makes a list of references, as in `cite`.
        `tags=False` leaves out your own tags.

        A file at `output` is replaced only once the export is whole. Unless it is an untouched
        export, a dated copy of it is kept, which the result's `backup` names. With `check` nothing
        is written, and the result's `changes` says how the file is out of date.
        """
        from catalog.exports import job, options

        request = options.ExportRequest(
            query=query,
            format=format,
            about=about,
            closest=None if about is None else job.CLOSEST if limit is None else limit,
            limit=limit,
            sort=sort,
            cited_in=None if cited_in is None else expanded(cited_in),
            abstracts=abstracts,
            notes=notes,
            title=title,
            group_by=group_by,
            partition_by=partition_by,
            columns=None if columns is None else _listed(columns),
            theme_count=theme_count,
            tags=tags,
            style=style,
            check=check,
        )
        target = expanded(output) if isinstance(output, str | os.PathLike) else output
        return job.export(self._db, request, target, progress)

    def update_bib(
        self,
        path: str | os.PathLike[str],
        *,
        output: str | os.PathLike[str] | BinaryIO | None = None,
    ) -> Exported:
        """Bring a .bib file up to date: cite published versions, and fill in DOIs and pages.

        The result has the `changes` and their `diff`, and warns of doubtful matches and of one
        paper under two keys. Nothing is written unless `output` is given, which may be `path`.
        """
        from catalog.exports.updating import job

        target = expanded(output) if isinstance(output, str | os.PathLike) else output
        return job.update(self._db, expanded(path), target)

    def export_formats(self) -> list[ExportFormat]:
        """The formats that `export` writes as one file."""
        from catalog.exports import job

        return job.formats()

    def _installed_formats(self) -> list[ExportFormat]:
        """Those of them that need no extra that is missing."""
        from catalog.exports import job

        return job.formats(installed=True)

    def write_file(self, path: str | os.PathLike[str], data: bytes) -> Path | None:
        """Write a file, such as a chart, as safely as `export` does.

        If it replaces one that may hold a person's work, a dated copy is kept and returned.
        """
        from catalog.exports.files import replacing

        return replacing.write_file(expanded(path), data, catalog=self.path)

    def bibtex(self, key: str) -> str:
        """One paper's BibTeX entry, without its abstract."""
        from catalog.exports import job

        return job.bibtex(self._db, key)

    def cite(self, key: str, style: str = "apa") -> str:
        """One paper's reference as text, in a CSL style: its name, or the path of a .csl file.

        It needs pandoc, and for a style by name the `styles` extra.
        """
        from catalog.exports import job

        return job.formatted(self._db, key, style)

    # Keeping the file sound and current

    def refresh(self, *, cluster: str | None = None, progress: Progress = no_progress) -> int:
        """Derive text, tags and links again, keeping all marks. Returns the number of papers."""
        from catalog.upkeep.refresh import refresh

        return refresh(self._db, cluster, progress)

    def doctor(self, *, fix: bool = False) -> Diagnosis:
        """Check the file, and with `fix` mend it."""
        from catalog.upkeep.doctor import doctor

        return doctor(self._db, fix=fix)

    def db_current(self) -> str:
        """The file's revision. Unlike other methods, this does not upgrade it."""
        from catalog.upkeep import revisions

        return revisions.current(self._db)

    def db_upgrade(self) -> str:
        """Create the file, or back it up and bring it to the newest revision. Returns that."""
        from catalog.upkeep import revisions

        return revisions.upgrade(self._db)

    def db_losses(self, revision: str) -> list[str]:
        """What of a person's own a downgrade to this revision would drop."""
        from catalog.upkeep import revisions

        return revisions.losses(self._db, revision)

    def db_downgrade(self, revision: str, *, drop_data: bool = False) -> Path:
        """Go back to a revision, "-1" or "base". Returns the backup that is made first.

        Refuses to drop a person's data without `drop_data`.
        """
        from catalog.upkeep import revisions

        if isinstance(self._db, ReadOnlyDatabase):
            raise self._db.refusal()
        return revisions.downgrade(self._db, revision, drop_data=drop_data)

    def db_backup(self, path: str | os.PathLike[str] | None = None) -> Path:
        """Copy the catalog to a new file, by default beside it. Returns the copy."""
        from catalog.upkeep import revisions

        return revisions.backup(self._db, expanded(path) if path else None)

    def _within(self, query: str | None) -> list[int] | None:
        """Return the ids of a query's matches, or None where that is the whole catalog."""
        with self._db.snapshot() as sql:
            return matching_ids(sql, query) if query else None

    def _rank(self, text: str, within: Sequence[int] | None, limit: int | None) -> Ranked:
        from catalog.ranking.scoring import rank_about

        return rank_about(self._db, text, within=within, limit=limit)


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _chooser(keys: str | Iterable[str], where: str | None) -> Chooser:
    return partial(choose_papers, _listed(keys), where)
