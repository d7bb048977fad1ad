"""BibTeX, for the `bibtex` program and its styles."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import BinaryIO

from catalog.exports import citation
from catalog.exports.bib import dialects, own_entries, syntax
from catalog.exports.bib.capitals import protect
from catalog.exports.bib.latex import to_latex
from catalog.exports.options import ExportOptions
from catalog.exports.originals import Original
from catalog.model import Paper

#: By CSL type: the entry type, and its fields for the container and the publisher.
_TYPES = {
    "article-journal": ("article", "journal", "publisher"),
    "article-magazine": ("article", "journal", "publisher"),
    "article-newspaper": ("article", "journal", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "howpublished", "publisher"),
    "thesis": ("phdthesis", "howpublished", "school"),
    "report": ("techreport", "howpublished", "institution"),
    "manuscript": ("unpublished", "howpublished", "publisher"),
}
_OTHER = ("misc", "howpublished", "publisher")


def write(papers: Iterable[Paper], out: BinaryIO, options: ExportOptions) -> None:
    entry = partial(own_entries.entry_of, compose=compose, options=options, biber=False)
    syntax.write_entries(papers, out, entry, options)


def compose(paper: Paper, originals: Sequence[Original]) -> syntax.Entry:
    """Return the entry for a paper as the catalog knows it."""
    cited = citation.cite(paper, originals)
    kind, container, publisher = _TYPES.get(cited.type, _OTHER)
    genre = cited.genre
    if kind == "phdthesis":
        kind, genre = dialects.thesis_type(genre)
    date = citation.date_parts(paper)
    # The standard styles do not print `eprint`.
    on_arxiv = citation.is_only_on_arxiv(paper, cited)
    place = f"arXiv preprint arXiv:{paper.arxiv}" if on_arxiv else cited.container
    fields = {
        "title": paper.title and protect(paper.title, paper.abstract, unicode_letters=False),
        "subtitle": paper.subtitle and protect(paper.subtitle, None, unicode_letters=False),
        "author": syntax.name_list(cited.authors, unicode_letters=False),
        "editor": syntax.name_list(cited.editors, unicode_letters=False),
        container: _text(place),
        "year": str(date[0]) if date else None,
        "month": syntax.Bare(syntax.MONTHS[date[1] - 1]) if len(date) > 1 else None,
        "volume": _text(paper.volume),
        "number": _text(paper.issue),
        "pages": syntax.page_range(paper.pages),
        "type": _text(genre),
        "edition": _text(paper.edition),
        "series": _text(paper.series),
        publisher: _text(paper.publisher),
        "address": _text(paper.address),
        # The styles require a note of an unpublished work.
        "note": _text(cited.note or ("Unpublished" if kind == "unpublished" else None)),
        "eprint": syntax.verbatim(paper.arxiv),
        "archiveprefix": paper.arxiv and "arXiv",
        **syntax.identifiers_and_links(paper, cited.url),
        "keywords": _text(", ".join(citation.keywords(paper))),
        "abstract": _text(paper.abstract),
        "annote": _text(" ".join(paper.notes)),
    }
    return syntax.Entry(kind, cited.key, fields)


def _text(text: str | None) -> str | None:
    return text and to_latex(text)
