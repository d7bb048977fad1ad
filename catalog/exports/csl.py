"""CSL-JSON, for pandoc, Zotero and other citation processors."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec

from catalog.exports import citation, originals
from catalog.exports.json_array import write_array
from catalog.exports.options import ExportOptions
from catalog.model import Paper
from catalog.text.cited_fields import NUMBERED_TYPES

#: CSL's variables for a person's own notes.
_PRIVATE = ("note", "annote")
#: An item's other variables that are not copied: the writer sets them, or they are private.
_NOT_PASSED_ON = ("issued", "file", "attachments", "custom")


def write(papers: Iterable[Paper], out: BinaryIO, options: ExportOptions) -> None:
    write_array((item(paper, options) for paper in papers), out)


def item(paper: Paper, options: ExportOptions) -> dict[str, object]:
    """Return a paper's CSL variables."""
    records = options.originals(paper)
    own = originals.own_fields(paper, records, "csl-json")
    cited = citation.cite(paper, records, as_spelled=own is not None, notes=options.notes)
    date = citation.date_parts(paper)
    short = paper.venue if cited.container not in (None, paper.venue) else None
    # Zotero and citeproc read further variables from lines of the note.
    notes = [paper.arxiv and f"arXiv: {paper.arxiv}", cited.note, *paper.notes]
    variables: dict[str, object] = {
        "id": cited.key,
        "type": cited.type,
        "title": paper.title,
        # The parts of a Name are called as CSL calls them.
        "author": msgspec.to_builtins(cited.authors),
        "editor": msgspec.to_builtins(cited.editors),
        "translator": msgspec.to_builtins(cited.details.translators),
        "status": cited.status if own is None else None,
        "issued": date and {"date-parts": [date]},
        "container-title": cited.container,
        "container-title-short": short,
        "collection-title": paper.series,
        "volume": paper.volume,
        "number" if cited.type in NUMBERED_TYPES else "issue": paper.issue,
        "genre": cited.genre,
        "page": paper.pages,
        "chapter-number": cited.details.chapter,
        "edition": paper.edition,
        "version": cited.details.version,
        "publisher": paper.publisher,
        "publisher-place": paper.address,
        "ISBN": paper.isbn,
        "ISSN": paper.issn,
        "DOI": paper.doi,
        "PMID": paper.pmid,
        "URL": cited.url,
        "accessed": cited.details.accessed and {"date-parts": [cited.details.accessed]},
        "keyword": ", ".join(citation.keywords(paper)),
        "abstract": paper.abstract,
        "note": "\n".join(filter(None, notes)),
    }
    known = {name: value for name, value in variables.items() if value}
    return known if own is None else known | _own_variables(own, known, paper, options.notes)


def _own_variables(
    own: dict[str, Any], item: dict[str, object], paper: Paper, notes: bool
) -> dict[str, object]:
    """Return the variables of the item that the paper was read from, which it has no field for."""
    kept = {
        name: value
        for name, value in own.items()
        if name not in (*item, *_NOT_PASSED_ON)
        and " " not in name
        and (notes or name not in _PRIVATE)
    }
    if "issued" in own and "year in the file" not in own and not {"year", "date"} & {*paper.edited}:
        kept["issued"] = own["issued"]  # It may be a range, a season or "in press".
    if notes and "note" in own and "note" in item:
        lines = f"{own['note']}\n{item['note']}".splitlines()
        kept["note"] = "\n".join(dict.fromkeys(lines))
    return kept
