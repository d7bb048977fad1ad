"""Giving papers their vectors: only those that are new or changed, a few at a time."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from msgspec import Struct

from catalog.db.database import Database
from catalog.db.tables import ranking as ranking_tables
from catalog.db.writer import Writer
from catalog.errors import DatabaseError, InputError, UsageError
from catalog.model import Progress
from catalog.papers import embedded_texts, titles
from catalog.papers.assembly import Assembly
from catalog.ranking import texts, vectors
from catalog.ranking.encoder import Encoder, require_extra, to_bytes
from catalog.remote import models
from catalog.results import Embedded
from catalog.workers.pools import open_pool
from catalog.workers.tasks import Pool, in_order
from catalog.workers.threads import Threads

# Each thread encodes this many a transaction: about a second's work, all that a stop can lose.
PAPERS_PER_THREAD = 24

#: The encoders of this process: one that `embed` has lent its threads, or a cluster worker's own.
_encoders: dict[vectors.Model, Encoder] = {}


class Encode(Struct, array_like=True):
    """The task of giving texts their vectors."""

    model: vectors.Model
    texts: list[str]

    def run(self) -> list[bytes]:
        encoder = _encoders.get(self.model) or _encoders.setdefault(self.model, _load(self.model))
        return [to_bytes(encoder.paper(text)) for text in self.texts]


def _load(model: vectors.Model) -> Encoder:
    """Load a model on a cluster's worker, from the same folder or the same commit."""
    require_extra()
    try:
        files = models.obtain(model.name, model.revision)
    except InputError as error:
        raise InputError(f"A worker cannot load the model: {error}") from None
    encoder = Encoder(files.folder, files.network, model.query_prefix, model.passage_prefix)
    if encoder.fingerprint(files.fingerprint()) != model.fingerprint:
        raise InputError(f"A worker's copy of {model.name} differs from the one here.")
    return encoder


@contextmanager
def _lent(model: vectors.Model, encoder: Encoder) -> Iterator[None]:
    _encoders[model] = encoder
    try:
        yield
    finally:
        _encoders.pop(model, None)


def embed(
    db: Database,
    *,
    within: Sequence[int] | None,
    model: str | None,
    query_prefix: str | None,
    passage_prefix: str | None,
    threads: int | None,
    cluster: str | None,
    progress: Progress,
) -> Embedded:
    if threads is not None and threads < 1:
        raise UsageError("--threads must be 1 or more.")
    if any("\ud800" <= character <= "\udfff" for character in f"{query_prefix}{passage_prefix}"):
        raise UsageError("A prefix has a character that is not valid Unicode. Type it again.")
    require_extra()
    # A file that cannot be written should fail before anything is downloaded.
    with db.change() as writer:
        previous = vectors.model(writer.sql)
    progress("Loading the model", 0, None)
    files = _model_files(model or os.environ.get("CATALOG_MODEL"), previous)
    checksum = files.fingerprint()
    # Prefixes belong to a model, so they stay with it, also when its folder has moved.
    if previous and (previous.name == files.name or previous.fingerprint.startswith(checksum)):
        query_prefix = previous.query_prefix if query_prefix is None else query_prefix
        passage_prefix = previous.passage_prefix if passage_prefix is None else passage_prefix
    encoder = Encoder(files.folder, files.network, query_prefix, passage_prefix)
    encoder.paper("A model that cannot run must not cost the catalog its vectors.")
    fingerprint = encoder.fingerprint(checksum)
    chosen = vectors.Model(files.name, files.revision, fingerprint, query_prefix, passage_prefix)
    with db.change() as writer:
        _set_model(writer, chosen)
    with db.snapshot() as sql:
        due, unchanged = _outdated(sql, within)
    local = partial(Threads, threads or os.cpu_count() or 1)
    with _lent(chosen, encoder), open_pool(cluster, local) as pool:
        embedded = _encode(db, pool, chosen, due, progress)
    with db.change() as writer:
        titles.update_suggestions(Assembly(writer))
    replaced = previous.name if previous and previous.fingerprint != chosen.fingerprint else None
    return Embedded(model=chosen.name, embedded=embedded, unchanged=unchanged, replaced=replaced)


def drop_embeddings(db: Database) -> int:
    with db.change() as writer:
        dropped = _clear(writer)
        titles.update_suggestions(Assembly(writer))
        return dropped


def _set_model(writer: Writer, new: vectors.Model) -> None:
    """Store the model, and drop another's vectors, which cannot be compared with its own."""
    old = vectors.model(writer.sql)
    if old is None or old.fingerprint != new.fingerprint:
        _clear(writer)
    writer.delete(ranking_tables.embedding_model)
    writer.execute(ranking_tables.embedding_model.insert(), new._asdict())


def _clear(writer: Writer) -> int:
    titles.queue_suggestions(writer, vectors.digests(writer.sql))
    writer.delete(ranking_tables.embedding_model)
    return writer.delete(ranking_tables.embeddings)


def _model_files(requested: str | None, previous: vectors.Model | None) -> models.ModelFiles:
    """Return the requested model's files. By default, that is the catalog's, at the same commit."""
    if previous and requested in (None, "", previous.name):
        return models.obtain(previous.name, previous.revision)
    return models.obtain(requested or models.DEFAULT_MODEL)


def _outdated(sql: sqlite3.Connection, within: Sequence[int] | None) -> tuple[list[int], int]:
    """Return the papers that need a vector, and how many have one that is up to date."""
    stored = vectors.digests(sql)
    due, unchanged = [], 0
    for paper, digest, _ in _inputs(texts.every(sql) if within is None else texts.of(sql, within)):
        if stored.get(paper) == digest:
            unchanged += 1
        else:
            due.append(paper)
    return due, unchanged


def _encode(
    db: Database, pool: Pool, model: vectors.Model, due: Sequence[int], progress: Progress
) -> int:
    def work() -> Iterator[tuple[list[tuple[int, int]], Encode]]:
        for start in range(0, len(due), PAPERS_PER_THREAD):
            with db.snapshot() as sql:
                inputs = list(_inputs(texts.of(sql, due[start : start + PAPERS_PER_THREAD])))
            yield [each[:2] for each in inputs], Encode(model, [text for *_, text in inputs])

    stored, rows = 0, list[tuple[int, int, bytes]]()
    for number, (papers, wait) in enumerate(in_order(pool, work()), 1):
        progress("Embedding", (number - 1) * PAPERS_PER_THREAD, len(due))
        rows += [(*paper, vector) for paper, vector in zip(papers, wait(), strict=True)]
        if number % pool.width == 0 or number * PAPERS_PER_THREAD >= len(due):
            stored, rows = stored + _store(db, model, rows), []
    progress("Embedding", len(due), len(due))
    return stored


def _store(db: Database, model: vectors.Model, rows: Sequence[tuple[int, int, bytes]]) -> int:
    """Keep the vectors of those papers that no other program has changed meanwhile."""
    with db.change() as writer:
        current = vectors.model(writer.sql)
        if current is None or current.fingerprint != model.fingerprint:
            raise DatabaseError("Another program changed this catalog's model. Run this again.")
        now = {row[:2] for row in _inputs(texts.of(writer.sql, [row[0] for row in rows]))}
        kept = [row for row in rows if row[:2] in now]
        writer.insert(
            ranking_tables.embeddings, ("paper_id", "digest", "vector"), kept, conflict="replace"
        )
        titles.queue_suggestions(writer, (row[0] for row in kept))
    return len(kept)


def _inputs(papers: Iterable[texts.Text]) -> Iterator[tuple[int, int, str]]:
    """Yield the id, checksum and text of each paper that has any text."""
    for paper, title, body in papers:
        if text := embedded_texts.embedded_text(title, body):
            yield paper, embedded_texts.digest(text), text
