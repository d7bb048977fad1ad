"""The input formats, and the module that reads each."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from catalog.errors import UsageError


class Format(NamedTuple):
    #: The reader's module in this package. It has `read(input, columns)`, and is imported on
    #: demand.
    module: str
    description: str
    #: "tagged", "text" and "xml" modules have `sniff(head)`. A "json" one is a shape of object.
    family: str = "text"
    #: Whether the file's name can decide the venue and year of its records.
    venue_in_name: bool = False


#: Text formats are tried in this order, from the most distinctive to the least.
FORMATS = {
    "json": Format("json.objects", "JSON or JSON Lines of any shape", "json"),
    "catalog-json": Format("json.own_export", "a catalog's own JSON or JSON Lines", "json"),
    "paper-copilot": Format(
        "json.paper_copilot", "Paper Copilot's lists", "json", venue_in_name=True
    ),
    "csl-json": Format("json.csl", "CSL-JSON", "json"),
    "crossref": Format("json.crossref", "Crossref's works", "json"),
    "openalex": Format("json.openalex", "OpenAlex's works", "json"),
    "semantic-scholar": Format("json.semantic_scholar", "Semantic Scholar's papers", "json"),
    "openreview": Format("json.openreview", "OpenReview's notes, v1 and v2", "json"),
    "arxiv-json": Format("json.arxiv_snapshot", "arXiv's metadata snapshot", "json"),
    "arxiv-atom": Format("xml.arxiv_atom", "arXiv's Atom feeds", "xml"),
    "pubmed-xml": Format("xml.pubmed", "PubMed XML", "xml"),
    "endnote-xml": Format("xml.endnote", "EndNote XML", "xml"),
    "acl-xml": Format("xml.acl", "ACL Anthology XML", "xml"),
    "dblp-xml": Format("xml.dblp", "DBLP's XML", "xml"),
    "ovid-xml": Format("xml.ovid", "Ovid's XML", "xml"),
    "jats": Format("xml.jats", "JATS XML", "xml"),
    "pmlr": Format("json.pmlr", "PMLR's posts"),
    "ovid": Format("tagged.ovid", "Ovid's text exports", "tagged"),
    "medline": Format("tagged.medline", "MEDLINE (.nbib)", "tagged"),
    "ris": Format("tagged.ris", "RIS", "tagged"),
    "endnote": Format("tagged.endnote", "EndNote tagged (.enw)", "tagged"),
    "wos": Format("tagged.wos", "Web of Science plain text", "tagged"),
    "refworks": Format("tagged.refworks", "RefWorks tagged", "tagged"),
    "bibtex": Format("bibtex.entries", "BibTeX and BibLaTeX", "tagged"),
    "yaml": Format("json.yaml_list", "CSL YAML, or YAML of plain objects", "tagged"),
    "bbl": Format("prose.references.bbl", "LaTeX bibliographies (.bbl)", "tagged"),
    "references": Format("prose.references.typed_list", "typed reference lists"),
    "csv": Format("tables.delimited", "CSV and TSV"),
    "markdown": Format("prose.markdown.document", "Markdown paper lists", venue_in_name=True),
    "list": Format("prose.plain_list", "plain lists of abstracts", "fallback", venue_in_name=True),
    "xlsx": Format("tables.workbook", "Excel and OpenDocument workbooks", "binary"),
    "pdf": Format("pdf.document", "PDF", "binary"),
    "zotero": Format("libraries.zotero", "a Zotero library", "binary"),
}
#: Other names that `--format` takes.
_SYNONYMS = {
    **{"bib": "bibtex", "biblatex": "bibtex", "tsv": "csv", "xls": "xlsx", "ods": "xlsx"},
    **{"jsonl": "json", "ndjson": "json", "csl": "csl-json", "csljson": "csl-json"},
    **{"nbib": "medline", "enw": "endnote", "md": "markdown", "txt": "list", "text": "list"},
    **{"yml": "yaml", "csl-yaml": "yaml", "nxml": "jats"},
}


def format_named(name: str) -> str:
    """Return the key of `FORMATS` that a user's spelling means."""
    spelled = name.lower().lstrip(".").replace("_", "-")
    spelled = _SYNONYMS.get(spelled, spelled)
    if spelled not in FORMATS:
        raise UsageError(f"There is no input format {name!r}. Choose from: {', '.join(FORMATS)}.")
    return spelled


def venue_in_name(format: str) -> bool:
    return FORMATS[format_named(format)].venue_in_name


def module_of(format: Format) -> ModuleType:
    return import_module(f"{__package__}.{format.module}")
