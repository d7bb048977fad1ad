"""BibLaTeX, for Biber: its own entry types and field names, with letters in UTF-8."""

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
    "article-journal": ("article", "journaltitle", "publisher"),
    "article-magazine": ("article", "journaltitle", "publisher"),
    "article-newspaper": ("article", "journaltitle", "publisher"),
    "paper-conference": ("inproceedings", "booktitle", "publisher"),
    "chapter": ("incollection", "booktitle", "publisher"),
    "book": ("book", "howpublished", "publisher"),
    "thesis": ("thesis", "howpublished", "institution"),
    "report": ("report", "howpublished", "institution"),
    "manuscript": ("unpublished", "howpublished", "publisher"),
    "software": ("software", "howpublished", "publisher"),
    "dataset": ("dataset", "howpublished", "publisher"),
    "patent": ("patent", "howpublished", "publisher"),
    "webpage": ("online", "howpublished", "publisher"),
}
_OTHER = ("misc", "howpublished", "publisher")


def write(papers: Iterable[Paper], out: BinaryIO, options: ExportOptions) -> None:
    entry = partial(own_entries.entry_of, compose=compose, options=options, biber=True)
    syntax.write_entries(papers, out, entry, options)


def compose(paper: Paper, originals: Sequence[Original]) -> syntax.Entry:
    """Return the entry for a paper as the catalog knows it."""
    cited = citation.cite(paper, originals)
    kind, container, publisher = _TYPES.get(cited.type, _OTHER)
    genre = dialects.biblatex_type(kind, cited.genre) if kind in ("thesis", "report") else None
    fields = {
        "title": paper.title and protect(paper.title, paper.abstract, unicode_letters=True),
        "subtitle": paper.subtitle and protect(paper.subtitle, None, unicode_letters=True),
        "author": syntax.name_list(cited.authors, unicode_letters=True),
        "editor": syntax.name_list(cited.editors, unicode_letters=True),
        container: None if citation.is_only_on_arxiv(paper, cited) else _text(cited.container),
        "date": "-".join(f"{part:02}" for part in citation.date_parts(paper)),
        "volume": _text(paper.volume),
        "number": _text(paper.issue),
        "pages": syntax.page_range(paper.pages),
        "type": _text(genre),
        "edition": _text(paper.edition),
        "series": _text(paper.series),
        publisher: _item(paper.publisher),
        "location": _item(paper.address),
        "note": _text(cited.note),
        "eprint": syntax.verbatim(paper.arxiv),
        "eprinttype": paper.arxiv and "arxiv",
        **syntax.identifiers_and_links(paper, cited.url),
        "keywords": _text(", ".join(citation.keywords(paper))),
        "abstract": _text(paper.abstract),
        "annotation": _text(" ".join(paper.notes)),
    }
    return syntax.Entry(kind, cited.key, fields)


def _text(text: str | None) -> str | None:
    return text and to_latex(text, unicode_letters=True)


def _item(text: str | None) -> str | None:
    """Return the text as one item of a list field, which Biber would otherwise split at "and"."""
    latex = _text(text)
    return f"{{{latex}}}" if latex and " and " in latex.lower() else latex
