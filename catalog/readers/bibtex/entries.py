"""BibTeX and BibLaTeX: what entries and their fields mean."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Any

from catalog.errors import InputError
from catalog.model import BibEntry, Problem, Record
from catalog.readers.bibtex.macros import sibling_commands, sibling_parents, sibling_strings
from catalog.readers.bibtex.syntax import Definitions, Entry, entries
from catalog.readers.columns import format_plan
from catalog.readers.fields import apply_plan, csl_type, make_record
from catalog.readers.inputs import Input
from catalog.readers.libraries import zotero_exports
from catalog.readers.libraries.attachments import AttachedFiles, pdfs_in_file_field
from catalog.readers.remarks import facts_in_note
from catalog.text.bib_fields import field_role, journal_commands, lone_command
from catalog.text.macros import commands_defined, commands_used, expand_commands, own_commands

_ENTRY = re.compile(
    r"^[ \t]*+@[ \t]*+[A-Za-z]++\s{0,9}+[{(][^=@]{0,400}+=|^[ \t]*@(?:comment|preamble)\s*\{",
    re.MULTILINE | re.IGNORECASE,
)
_NOT_PAPERS = {
    "proceedings": "a volume's own entry, not a paper",
    "mvproceedings": "a volume's own entry, not a paper",
    "set": "a set of other entries, not a paper",
    "xdata": "fields for other entries, not a paper",
    "ieeetranbstctl": "settings for a bibliography style, not a paper",
    "control": "settings for a bibliography style, not a paper",
}
#: Fields that describe only the entry that has them, and so are not inherited through crossref.
_OWN_FIELDS = frozenset(
    """title subtitle titleaddon shorttitle sorttitle indextitle indexsorttitle abstract keywords
    doi url pdf eprint pmid pages file note annotation annote crossref xdata ids options
    """.split()  # noqa: SIM905
)
_TALK = re.compile(
    r"\{*(?:(?:invited|contributed|keynote|plenary|guest|seminar|conference) )*"
    r"(?:talk|keynote|presentation|slides|lecture(?! notes))\b",
    re.IGNORECASE,
)
#: For these types the school or institution is cited, even if a publisher such as ProQuest is named
#: too.
_ISSUED = ("phdthesis", "mastersthesis", "thesis", "techreport", "report")
_VERBATIM = ("url", "pdf", "doi", "eprint", "arxivid", "code", "software", "howpublished", "ee")
_ESCAPE = re.compile(r"\{?\\([_%&#$~])(?:\{\})?\}?|\\url(?=\{)|[{}]")
_TILDE = re.compile(r"\\textasciitilde ?|\$\\sim\$")
#: The angle brackets of an old DOI, as tools spell them for LaTeX.
_BRACKET = re.compile(
    r"(?:\\ensuremath|\$)?\{?(?:(<|\\textless\b ?|\\lt\b ?|\\?&lt;)"
    r"|>|\\textgreater\b ?|\\gt\b ?|\\?&gt;)\}?\$?"
)
_UNDERSCORE = re.compile(r"\\textunderscore\b ?")
#: Commands whose argument only sorts an entry, and is not printed.
_SORT_KEY = re.compile(r"\\(?:noop(?:sort)?|sortnoop|nosort)\s*+\{[^{}]*+\}", re.IGNORECASE)
_EPRINT_FIELDS = {"arxiv": "arxiv", "pubmed": "pmid", "pmid": "pmid", "openreview": "openreview"}
_ARXIV_ID = re.compile(r"(?:arXiv:)?(?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?")
#: How far a crossref may lead, as from a chapter to its book to a work in several volumes.
_MAX_GENERATIONS = 5


def sniff(head: str) -> bool:
    """Tell whether the text is BibTeX, and not a README that shows how to cite its project."""
    found = _ENTRY.search(head)
    if not found:
        return False
    before = head[: found.start()].lstrip().removeprefix("```")
    return "```" not in before and "](http" not in before and "<pre" not in before


def read(input: Input, columns: Mapping[str, str]) -> Iterator[Record | Problem]:
    elsewhere = cache(partial(sibling_strings, input))
    defined, parents = Definitions(elsewhere), _Parents(input, elsewhere)
    commands = _Commands(input)
    volume: dict[str, str] = {}
    found = False
    files, note_fields = AttachedFiles(input), zotero_exports.note_fields(input.head())
    has_own_tags = False
    for entry in entries(input.chunks(), defined):
        found = True
        while defined.preambles:
            commands.own.update(commands_defined(defined.preambles.pop(0)))
        if isinstance(entry, Problem):
            yield entry
        elif entry.kind in _NOT_PAPERS:
            volume = _pmlr_volume(entry) or volume
            yield Problem("skipped", f"line {entry.line}", _NOT_PAPERS[entry.kind])
        else:
            fields = parents.inherited(entry)
            if volume and entry.kind == "inproceedings" and "booktitle" not in fields:
                fields = volume | fields
            record = _record(entry, fields, commands.available(entry, fields))
            yield from (Problem("warning", record.place, text) for text in entry.warnings)
            record.attachments = files.find(
                pdfs_in_file_field(fields.get("file", "")), record.place
            )
            if note_fields:
                given = (*entry.fields.items(), *entry.repeated)
                zotero_exports.add_entry_marks(record, (f for f in given if f[0] in note_fields))
                has_own_tags |= bool(record.carried and record.carried.tags)
            yield record
    yield from files.warnings()
    if has_own_tags:
        yield Problem("warning", "", zotero_exports.TAGS_WARNING)
    if not found and not sniff(input.head()):
        raise InputError("no BibTeX entry found; one starts like @article{key,")


def _pmlr_volume(entry: Entry) -> dict[str, str]:
    """Return the fields that a PMLR volume gives its papers.

    In PMLR's files a header with `published` stands for every paper below, with no crossref.
    """
    if entry.kind != "proceedings" or not ({"published", "shortname"} & entry.fields.keys()):
        return {}
    shared = ("booktitle", "editor", "volume", "year", "series", "publisher", "shortname")
    return {name: entry.fields[name] for name in shared if name in entry.fields}


class _Commands:
    """The commands of a file's preambles. Other files are read only for one that it lacks."""

    def __init__(self, input: Input) -> None:
        self.own: dict[str, str] = {}
        self._input = input
        self._warned_of: set[str] = set()

    @cached_property
    def _beside(self) -> Mapping[str, str | None]:
        return sibling_commands(self._input)

    @cached_property
    def _agreed(self) -> dict[str, str]:
        return {name: tex for name, tex in self._beside.items() if tex is not None}

    def available(self, entry: Entry, fields: Mapping[str, str]) -> Mapping[str, str]:
        """Return the definitions that an entry may use, and warn it of a contested one."""
        texts = [tex for name, tex in fields.items() if "\\" in tex and field_role(name) != "paths"]
        if not texts:
            return self.own
        texts += commands_used(texts, self.own).values()
        lacking = [name for name in own_commands(" ".join(texts)) if name not in self.own]
        for name in lacking:
            if name in self._beside and name not in self._agreed and name not in self._warned_of:
                self._warned_of.add(name)
                entry.warnings.append(
                    f"other files disagree on '\\{name[:40]}', so it is kept as text"
                )
        return ChainMap(self.own, self._agreed) if lacking and self._agreed else self.own


class _Parents:
    """The entries that others refer to. They may come later, so finding them takes more passes."""

    def __init__(self, input: Input, elsewhere: Callable[[], Mapping[str, str | None]]) -> None:
        self._input, self._elsewhere = input, elsewhere

    def _entries(self) -> Iterator[Entry]:
        found = entries(self._input.chunks(), Definitions(self._elsewhere))
        return (entry for entry in found if isinstance(entry, Entry))

    @cached_property
    def _by_key(self) -> dict[str, Entry]:
        wanted = {key for entry in self._entries() for _, key in _links(entry)}
        found: dict[str, Entry] = {}
        for entry in self._entries():
            if entry.key.lower() in wanted:
                found.setdefault(entry.key.lower(), entry)
        return found

    @cached_property
    def _beside(self) -> Mapping[str, Entry | None]:
        return sibling_parents(self._input)

    def inherited(self, entry: Entry) -> dict[str, str]:
        """Return the entry's fields, with its ancestors' where it has none."""
        fields = entry.fields
        seen = {entry.key.lower()}
        pending = _links(entry)
        while pending and len(seen) <= _MAX_GENERATIONS + len(_links(entry)):
            relation, key = pending.pop(0)
            if key in seen:
                continue
            seen.add(key)
            if parent := self._by_key.get(key) or self._beside.get(key):
                given = parent.fields if relation == "xdata" else _inheritable_fields(parent)
                if "date" in fields or "year" in fields:
                    given = {n: v for n, v in given.items() if n not in ("date", "year")}
                fields = given | fields
                entry.expressions |= {
                    name: text
                    for name, text in parent.expressions.items()
                    if name not in entry.fields and fields.get(name) == parent.fields[name]
                }
                pending += _links(parent)
            else:
                entry.warnings.append(f"its {relation} '{key[:60]}' is not in this file")
        return fields


def _links(entry: Entry) -> list[tuple[str, str]]:
    return [
        (relation, key.strip().lower())
        for relation in ("xdata", "crossref")
        if relation in entry.fields
        for key in entry.fields[relation].split(",")[:_MAX_GENERATIONS]
        if key.strip()
    ]


def _inheritable_fields(parent: Entry) -> dict[str, str]:
    given = {name: value for name, value in parent.fields.items() if name not in _OWN_FIELDS}
    whole = (
        "journal" if parent.kind == "periodical" else "main" if parent.kind[:2] == "mv" else "book"
    )
    for part in ("title", "subtitle"):
        if part in parent.fields:
            given.setdefault(whole + part, parent.fields[part])
    return given


def _record(entry: Entry, fields: dict[str, str], commands: Mapping[str, str]) -> Record:
    source = dict(fields)
    for name, value in entry.repeated:
        if name == "keywords":  # JabRef and EndNote write one line for each.
            source[name] += f", {value}"
        else:
            source[f"{name} (repeated)"] = value
    written = _written(entry, {name: source[name] for name in (*entry.fields, *fields)}, commands)
    _resolve_commands(source, written.commands)
    for name in _VERBATIM:
        if name in source and (name != "howpublished" or "http" in source[name]):
            source[name] = _verbatim(source[name])
    if "keywords" in source:
        source["keywords"] = " ".join(_unwrapped(source["keywords"]).split())
    values, extra = apply_plan(source, format_plan("bibtex"))
    values = {**facts_in_note(source.get("note")), **_eprint(source), **values}
    issuer = source.get("school") or source.get("institution")
    if entry.kind in _ISSUED and issuer and source.get("publisher"):
        extra["publisher"], values["publisher"] = values["publisher"], issuer
    values["id"] = values["citation_key"] = entry.key
    if (subtitle := source.get("booksubtitle")) and "booktitle" in source:
        values["container"] = f"{source['booktitle']}: {subtitle}"
    if "howpublished" in extra and "container" not in values:  # It is no address.
        values["container"] = extra.pop("howpublished")
    if values.get("container") == values.get("title"):  # A book's, repeated for its chapters.
        values.pop("container", None)
    if "shortname" in source:
        values["venue"] = source["shortname"]
    record = make_record(values, extra, f"line {entry.line}", "tex")
    if record.title and "subtitle" in record.extra:
        record.subtitle = record.extra.pop("subtitle")
    if record.type != "article":
        record.type = _type(entry.kind, source, record)
    record.written = written
    return record


def _written(entry: Entry, fields: dict[str, str], commands: Mapping[str, str]) -> BibEntry:
    used = commands_used(fields.values(), commands)
    # The record has the abstract, unless commands in it were expanded there.
    if not (used and commands_used([fields.get("abstract", "")], used)):
        fields.pop("abstract", None)
    return BibEntry(entry.kind, fields, entry.expressions, used)


def _resolve_commands(source: dict[str, str], commands: Mapping[str, str]) -> None:
    """Put in place of a command what it prints, in the fields where it would hide a fact."""
    if commands:
        for name, tex in source.items():
            if field_role(name) != "paths":
                source[name] = expand_commands(tex, commands)
    for name in ("year", "date"):
        if "\\" in source.get(name, ""):
            source[name] = _SORT_KEY.sub("", source[name]).strip("{} ")
    for name in ("journal", "journaltitle", "booktitle"):
        if command := lone_command(source.get(name, "")):
            source[name] = commands.get(command) or journal_commands().get(command, source[name])
    if "doi" in source:
        source["doi"] = _BRACKET.sub(lambda found: "<" if found[1] else ">", source["doi"])


def _verbatim(value: str) -> str:
    """Return an address without the escapes that some tools add to it."""
    if "\\" in value or "{" in value:
        return _ESCAPE.sub(r"\1", _UNDERSCORE.sub("_", _TILDE.sub("~", value)))
    return value


def _unwrapped(value: str) -> str:
    """Remove the second pair of braces that Web of Science puts around a whole list."""
    inner = value[1:-1]
    return inner if value[:1] == "{" and ";" in inner and "{" not in inner else value


def _eprint(source: Mapping[str, str]) -> dict[str, Any]:
    eprint = source.get("eprint", "").strip()
    archive = (source.get("eprinttype") or source.get("archiveprefix") or "").strip("{} ").lower()
    if not archive and _ARXIV_ID.fullmatch(eprint):
        archive = "arxiv"
    return {_EPRINT_FIELDS[archive]: eprint} if eprint and archive in _EPRINT_FIELDS else {}


def _type(kind: str, source: Mapping[str, str], record: Record) -> str | None:
    if kind in ("misc", "online", "unpublished", "article") and record.arxiv:
        return csl_type(kind) if kind == "article" and record.container else "article"
    if kind in ("misc", "unpublished") and any(
        _TALK.match(source.get(name, "")) for name in ("note", "howpublished", "type")
    ):
        return "speech"
    if kind == "article" and (subtype := source.get("entrysubtype")):
        return csl_type(f"{subtype} article") or csl_type(kind)
    return csl_type(kind) or csl_type(source.get("type"))
