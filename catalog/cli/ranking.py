"""The `similar`, `recommend` and `embed` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from catalog import Part, UsageError
from catalog.cli.listing import Format, ListFormat, print_papers
from catalog.cli.options import Cluster, Db, opened, read_keys
from catalog.cli.output import echo, plural, progress_bar, style, warn, wrap
from catalog.cli.queries import QueryCommand, joined

if TYPE_CHECKING:
    from catalog import Published, Suggestions

app = typer.Typer()

_Limit = Annotated[
    int, typer.Option("--limit", "-n", min=0, metavar="N", help="How many papers to list.")
]
_Among = Annotated[
    str | None, typer.Option("--where", metavar="QUERY", help="List only papers that match this.")
]


@app.command(epilog="Example: catalog similar zhu2025melon --where has:code")
def similar(
    keys: Annotated[
        list[str],
        typer.Argument(metavar="KEY...", help="Keys, or - to read them from standard input."),
    ],
    limit: _Limit = 10,
    where: _Among = None,
    by: Annotated[
        Part | None, typer.Option(help="Compare only this part of the abstracts.")
    ] = None,
    format: Format = ListFormat.table,
    db: Db = None,
) -> None:
    """List the papers most like some papers, and what they share."""
    with opened(db) as catalog:
        _print(catalog.similar(read_keys(keys), limit=limit, where=where, by=by), format)


@app.command(epilog="Example: catalog recommend --like thesis.bib --where year:2025")
def recommend(
    tag: Annotated[
        str | None, typer.Option("--tag", metavar="NAME", help="Learn from papers with this tag.")
    ] = None,
    like: Annotated[
        list[Path] | None,
        typer.Option(
            "--like",
            metavar="FILE",
            readable=False,
            help="Learn from a bibliography, without ingesting it. Can be repeated.",
        ),
    ] = None,
    limit: _Limit = 20,
    where: _Among = None,
    format: Format = ListFormat.table,
    db: Db = None,
) -> None:
    """Suggest what to read next, by a tag or a bibliography.

    Excluded papers count against those like them, and papers with a status or a note are left
    out. With --like, the file's preprints that have since been published are listed too.
    """
    with opened(db) as catalog:
        found = catalog.recommend(tag=tag, like=like or (), where=where, limit=limit)
    _print(found, format)
    if like:
        # Other formats are for programs, which expect only the recommended papers on stdout.
        say = echo if format == ListFormat.table else warn
        for line in _published_lines(found.published):
            say(line)
        known = f"{found.examples_in_catalog:,} of them in the catalog"
        warn(f"\nLearned from {plural(found.examples, 'paper')}, {known}.")


@app.command(cls=QueryCommand, epilog="Example: catalog embed year:2024..2025")
def embed(
    query: Annotated[
        list[str] | None,
        typer.Argument(metavar="[QUERY]...", help="Only these papers. Default: all of them."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help="An ONNX model's folder, or its name on Hugging Face. Default: $CATALOG_MODEL, "
            "else the one in use, else Xenova/all-MiniLM-L6-v2.",
        ),
    ] = None,
    query_prefix: Annotated[
        str | None,
        typer.Option(
            "--query-prefix",
            metavar="TEXT",
            help="Put before each question, as E5's 'query: '. It is remembered.",
        ),
    ] = None,
    passage_prefix: Annotated[
        str | None,
        typer.Option(
            "--passage-prefix",
            metavar="TEXT",
            help="Put before each paper, as E5's 'passage: '. It is remembered, and another "
            "replaces all vectors.",
        ),
    ] = None,
    threads: Annotated[
        int | None,
        typer.Option("--threads", min=1, metavar="N", help="Default: one for each core."),
    ] = None,
    cluster: Cluster = None,
    drop: Annotated[
        bool, typer.Option("--drop", help="Delete all vectors, and rank by words alone again.")
    ] = False,
    db: Db = None,
) -> None:
    """Store a vector for each paper, for better ranking by meaning.

    This needs the 'semantic' extra, and downloads the model once. It does only what is new or
    changed, so it can be stopped and run again. Another model replaces all vectors.
    """
    if drop and (query or model or query_prefix or passage_prefix):
        raise UsageError("--drop deletes every vector. It takes no query, model or prefix.")
    with opened(db) as catalog:
        if drop:
            echo(f"Deleted {plural(catalog.drop_embeddings(), 'vector')}.")
            return
        try:
            with progress_bar() as progress:
                done = catalog.embed(
                    joined(query),
                    model=model,
                    query_prefix=query_prefix,
                    passage_prefix=passage_prefix,
                    threads=threads,
                    cluster=cluster,
                    progress=progress,
                )
        except KeyboardInterrupt:
            warn("Stopped. The vectors made so far are kept. Run this again for the rest.")
            raise typer.Exit(130) from None
    if done.replaced:
        warn(wrap(f"The vectors of {done.replaced} were dropped."))
    echo(wrap(f"Embedded {plural(done.embedded, 'paper')} with {done.model}."))
    if done.unchanged:
        echo(f"Up to date already: {plural(done.unchanged, 'paper')}.")


def _print(found: "Suggestions", format: ListFormat) -> None:
    details = {
        key: f"shares: {', '.join(words)}" if words else "shares no telling word"
        for key, words in found.shared.items()
    }
    print_papers(found, format, details=details)
    for notice in found.notices:
        warn(wrap(notice))


def _published_lines(published: "list[Published]") -> list[str]:
    lines = ["", style("Cited as a preprint, and since published:", "bold")] if published else []
    for work in published:
        place = " ".join(str(part) for part in (work.venue, work.year) if part)
        lines.append(wrap(f"{work.entry}: {place}, as {style(work.paper.key, 'cyan')}", "  "))
        lines.append(wrap(work.paper.label, "    "))
    return lines
