"""Has pandoc format a list of references.

It gets them as its own syntax tree. Markdown, YAML and CSL-JSON would all be read for markup.
"""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from catalog.display.links import is_web_address
from catalog.errors import CatalogError
from catalog.exports import citation, csl
from catalog.exports.bib.own_entries import was_published_since
from catalog.exports.options import ExportOptions
from catalog.exports.styled import styles
from catalog.model import UNPUBLISHED, Paper
from catalog.papers.drafting import normalize

#: The options of pandoc for each format.
_WRITERS = {
    "text": ["--to=plain"],
    "markdown": ["--to=commonmark-raw_html"],
    "html": ["--to=html", "--ascii"],
    "docx": ["--to=docx"],
}
#: The first version with --citeproc is 2.11, and this is the version of its syntax tree.
_OLDEST_TREE = [1, 22]
#: The variables that only an annotated bibliography prints.
_NOT_CITED = ("abstract", "keyword", "annote", "note", "id")


def write(papers: Iterable[Paper], out: BinaryIO, options: ExportOptions) -> None:
    assert options.style
    style = styles.load(options.style)
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        document = json.loads(_run(["--from=markdown", "--to=json"], b"", folder))
        if document["pandoc-api-version"] < _OLDEST_TREE:
            raise CatalogError("--style needs pandoc 2.11 or later. See https://pandoc.org.")
        items = [_item(paper, options) | {"id": f"r{n}"} for n, paper in enumerate(papers, 1)]
        meta = {"references": items, "lang": style.locale}
        document["meta"] = {name: _meta(value) for name, value in meta.items() if value}
        document["meta"]["nocite"] = _cited(item["id"] for item in items)
        if options.title:
            document["blocks"] = [{"t": "Header", "c": [1, ["", [], []], _words(options.title)]}]
        Path(folder, "style.csl").write_bytes(style.xml)
        arguments = ["--from=json", "--citeproc", "--csl=style.csl", "--wrap=none", "--eol=lf"]
        arguments += [*_WRITERS[options.format], "--output=references"]
        _run(arguments, json.dumps(document).encode(), folder)
        out.write(Path(folder, "references").read_bytes())


def _item(paper: Paper, options: ExportOptions) -> dict[str, Any]:
    item = {name: v for name, v in csl.item(paper, options).items() if name not in _NOT_CITED}
    cited = citation.cite(paper, options.originals(paper))
    own = (normalize(record) for _, record in options.originals(paper) if record.written)
    if any(was_published_since(record, paper) for record in own):
        options.warn("An entry of yours is a preprint, and its publication is cited", paper.key)
    if citation.is_only_on_arxiv(paper, cited):  # As Zotero describes a preprint to a style.
        item.pop("container-title", None)
        item |= {"publisher": "arXiv", "number": f"arXiv:{paper.arxiv}"}
    if paper.decision in UNPUBLISHED:  # Few styles print a note.
        item["genre"], cited = cited.note, cited._replace(note=None)
    if not is_web_address(item.get("URL")):
        item.pop("URL", None)
    if paper.title and paper.subtitle:
        item["title"] = f"{paper.title}: {paper.subtitle}"
    # A style would abbreviate "Proceedings of ..." to the name that one browses by.
    item.pop("container-title-short", None)
    return item | ({"note": cited.note} if cited.note else {})


def _meta(value: object) -> dict[str, Any]:
    if isinstance(value, dict):
        return {"t": "MetaMap", "c": {name: _meta(each) for name, each in value.items()}}
    if isinstance(value, list | tuple):
        return {"t": "MetaList", "c": list(map(_meta, value))}
    return {"t": "MetaInlines", "c": _words(str(value))}


def _words(text: str) -> list[dict[str, str]]:
    pairs = (({"t": "Space"}, {"t": "Str", "c": word}) for word in text.split())
    return [each for pair in pairs for each in pair][1:]


def _cited(ids: Iterable[str]) -> dict[str, Any]:
    """Cite the items one by one, so that a numbered style keeps their order."""
    usual = {"citationPrefix": [], "citationSuffix": [], "citationNoteNum": 0, "citationHash": 0}
    cites = ({**usual, "citationId": id, "citationMode": {"t": "NormalCitation"}} for id in ids)
    return {"t": "MetaInlines", "c": [{"t": "Cite", "c": [[each], []]} for each in cites]}


def _run(arguments: list[str], document: bytes, folder: str) -> bytes:
    """Run pandoc in an empty folder, which also stands in for the user's own pandoc settings."""
    if not (program := shutil.which("pandoc")):
        raise CatalogError(
            "--style needs the program pandoc, which was not found. "
            "See https://pandoc.org/installing.html."
        )
    command = [str(Path(program).absolute()), "--data-dir=.", *arguments]
    try:
        done = subprocess.run(command, input=document, capture_output=True, cwd=folder, check=False)
    except OSError as error:
        raise CatalogError(f"{program} cannot be run: {error.strerror}.") from error
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:300]
        raise CatalogError(f"pandoc could not format the references: {cause or 'it was stopped'}")
    return done.stdout
