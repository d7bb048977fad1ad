"""Exports the entry that a person's .bib file had, with their corrections applied.

`composed` is what the catalog would write of the same paper, and is where new values come from.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from catalog.exports import citation, own_tags
from catalog.exports.bib import dialects, own_tex
from catalog.exports.bib.capitals import protect
from catalog.exports.bib.latex import to_latex
from catalog.exports.bib.syntax import Bare, Entry, name_list, verbatim
from catalog.exports.options import ExportOptions
from catalog.exports.originals import Original
from catalog.identity.identifiers import identify
from catalog.identity.publication import PublicationLevel, appearance_level, publication_level
from catalog.identity.venue_names import venue_names_agree
from catalog.model import Appearance, BibEntry, Paper, Record
from catalog.text.bib_fields import field_role, is_path
from catalog.text.cited_fields import unpublished_statuses
from catalog.text.clean import clean_text
from catalog.text.macros import commands_used
from catalog.text.names.et_al import is_cut, with_others
from catalog.text.names.extras import without_et_al
from catalog.text.names.parsing import parse_names
from catalog.text.records import clean_record

_CONTAINERS = ("journal", "journaltitle", "booktitle", "howpublished")
_DATES = ("year", "month", "day", "date")
#: For each field of a paper, the fields of an entry that may hold it.
ENTRY_FIELDS = {
    **{name: (name,) for name in ("title", "subtitle", "abstract", "volume", "pages", "edition")},
    **{name: (name,) for name in ("series", "isbn", "issn", "doi", "pmid", "openreview")},
    "authors": ("author", "authors"),
    "editors": ("editor", "editors"),
    "year": _DATES,
    "date": _DATES,
    "container": _CONTAINERS,
    "issue": ("number", "issue"),
    "publisher": ("publisher", "school", "institution"),
    "address": ("address", "location"),
    "arxiv": ("eprint", "archiveprefix", "eprinttype", "arxivid", "arxiv"),
}
#: The fields that differ between a preprint and its publication.
_PUBLICATION_FIELDS = (
    *("title", "subtitle", "authors", "editors", "container", "year", "volume", "issue", "pages"),
    *("series", "publisher", "address", "isbn", "issn", "doi"),
)
#: The fields that hold for a work wherever it appeared.
_WORK_FIELDS = ("title", "authors", "abstract", "arxiv")
#: The types that a preprint or a submission is given. A report or a thesis is cited for itself.
_EARLY_TYPES = (None, "article", "manuscript", "webpage", "article-journal", "paper-conference")
_NOT_YET_OUT = re.compile(r"arxiv|preprint|submi(?:tted|ssion)|review|in press|to appear", re.I)
_NOT_IN_A_NAME = re.compile(r"[^a-z0-9_:.+/-]+")
_EXTENDED_NAME = re.compile(r"\b(?:family|given)\s*=")
_INITIAL = re.compile(r"(?<![^\s.,~-])[^\x00-\x7f]")

Compose = Callable[[Paper, Sequence[Original]], Entry]


def entry_of(paper: Paper, compose: Compose, options: ExportOptions, *, biber: bool) -> Entry:
    """Return the person's own entry for a paper, or a composed one if they have none."""
    originals = options.originals(paper)
    key = paper.citation_key or paper.key
    own = [record for format, record in originals if record.written or format == "bibtex"]
    if not own:
        return _without_blanks(compose(paper, originals))
    own.sort(key=lambda record: (record.citation_key or "").lower() != key.lower())
    record = own[0]
    own_tags.strip_lost(record, paper.tags)
    if record.written:
        entry = _printable(_as_written(key, record.written, own), options, biber)
        entry = dialects.for_biblatex(entry) if biber else dialects.for_bibtex(entry)
    else:
        composed = _without_blanks(compose(paper, originals))
        entry = _rebuilt_entry(composed, record, len(paper.records) == 1, options, biber)
    if paper.edited or len(paper.records) > 1 or _given_at_ingest(entry, record):
        entry = _updated(entry, _without_blanks(compose(paper, originals)), paper, own, options)
    if "crossref" in entry.fields:
        options.warn("Its crossref was not found, so LaTeX needs the file that has it", entry.key)
    _add_marks(entry, paper, biber)
    if not options.abstracts:
        entry.fields.pop("abstract", None)
    return entry


def _without_blanks(entry: Entry) -> Entry:
    return entry._replace(fields={name: text for name, text in entry.fields.items() if text})


def _as_written(key: str, written: BibEntry, own: Sequence[Record]) -> Entry:
    """Return the entry as it was written.

    Another copy of the entry, under the same key and type, adds the fields that it alone has.
    """
    entry = Entry(written.type, key, {}, written.commands)
    for record in own:
        copy = record.written
        if copy and (copy.type, record.citation_key) == (written.type, own[0].citation_key):
            covered = {
                n for names in ENTRY_FIELDS.values() if entry.fields.keys() & names for n in names
            }
            for name, text in copy.fields.items():
                if name not in covered:
                    bare = copy.expressions.get(name)
                    entry.fields.setdefault(name, Bare(bare) if bare else text)
            if record.abstract:
                entry.fields.setdefault("abstract", record.abstract)
    # The parent's fields are in the entry now, and BibTeX fails where it cannot find the parent.
    if entry.fields.keys() & {*_CONTAINERS, "publisher"}:
        entry.fields.pop("crossref", None)
    entry.fields.pop("xdata", None)
    return entry


def _rebuilt_entry(
    composed: Entry, record: Record, is_alone: bool, options: ExportOptions, biber: bool
) -> Entry:
    """Rebuild the entry of a record that was stored without it, as far as its fields allow."""
    kept = {name: text for name, text in record.extra.items() if isinstance(text, str)}
    kept = {name: text for name, text in kept.items() if " " not in name and name not in _DATES}
    for name in ("crossref", "xdata", "subtitle"):
        kept.pop(name, None)
    if record.year is None and "year" in record.extra:  # It is no number, such as "in press".
        kept["year"] = record.extra["year"]
    if is_alone and record.container and record.type == "article":  # As Google Scholar cites it.
        composed = composed._replace(type="article")
        composed.fields.pop("howpublished", None)
        kept["journal"] = record.container
    elif is_alone and record.container:
        kept |= {name: record.container for name in _CONTAINERS if name in composed.fields}
    if is_alone and record.title:
        kept["title"] = record.title
    extra = _printable(composed._replace(fields=dict(kept)), options, biber)
    return composed._replace(fields=composed.fields | extra.fields)


def _printable(entry: Entry, options: ExportOptions, biber: bool) -> Entry:
    """Return the entry without what is private, and with nothing that LaTeX must not be given."""
    fields: dict[str, str | None] = {}
    for name, value in entry.fields.items():
        text, role = value or "", field_role(name)
        if not options.notes and (role == "notes" or is_path(name, text)):
            continue
        if role in ("names", "text"):  # From a web page, and BibTeX would not split names there.
            text = type(text)(text.replace("\N{NO-BREAK SPACE}", " "))
        if role == "paths":  # No style sets these, and Windows fills them with backslashes.
            text = text if own_tex.is_balanced(text) else re.sub("[{}]", "", text)
        elif not own_tex.is_harmless(text):
            options.warn("A field has TeX that is not passed on, and is written as text", entry.key)
            text = _respelled(name, text, biber)
        elif role == "notes" or name == "abstract":  # Biber hands these to LaTeX, printed or not.
            text = own_tex.without_comments(text) if biber and not isinstance(text, Bare) else text
        elif role in ("names", "text") and not isinstance(text, Bare):
            needs_parsing = role == "names" and not biber and _EXTENDED_NAME.search(text)
            if needs_parsing or own_tex.has_html(text):
                text = _respelled(name, text, biber)
            else:
                text = own_tex.with_escapes(text)
            if role == "names" and is_cut(text):  # "et al." would be taken for part of a name.
                text = _with_and_others(text)
            if role == "names" and not biber:  # BibTeX takes one byte for an initial.
                text = _INITIAL.sub(lambda found: _initial(found[0]), text)
        fields.setdefault(_field_name(name), text)
    commands = {name: tex for name, tex in entry.commands.items() if own_tex.is_harmless(tex)}
    if commands_used(filter(None, fields.values()), entry.commands).keys() - commands.keys():
        options.warn("A command's definition has TeX that is not passed on", entry.key)
    return Entry(entry.type, entry.key, fields, commands)


def _with_and_others(names: str) -> str:
    people = without_et_al(names).rstrip(",; ").removesuffix(" and")
    is_right = names.split()[-2:] == ["and", "others"]
    return (
        names
        if is_right or not (people and own_tex.is_balanced(people))
        else f"{people} and others"
    )


def _field_name(name: str) -> str:
    """Return a valid name for a field.

    Scopus and Web of Science put spaces in a name, which BibTeX and Biber refuse.
    """
    name = _NOT_IN_A_NAME.sub("-", name)
    return name if name[:1].isalpha() else f"x{name}"


def _initial(letter: str) -> str:
    latex = to_latex(letter)
    return latex if latex.isascii() else f"{{\\relax {letter}}}"


def _respelled(name: str, tex: str, biber: bool) -> str:
    """Return the field's plain text, spelled for LaTeX as that of any other source would be."""
    if field_role(name) == "names":
        people = clean_record(Record(authors=parse_names(tex, "tex"), markup="tex")).authors
        return name_list(with_others(people, is_cut(tex)), unicode_letters=biber)
    if name in ("url", "doi", "eprint"):
        return verbatim(tex) or ""
    text = clean_text(tex, "tex")
    if name == "title":
        return protect(text, None, unicode_letters=biber)
    return to_latex(text, unicode_letters=biber)


def _given_at_ingest(entry: Entry, record: Record) -> list[str]:
    """Return the fields that `ingest --year` or `--venue` set, and the entry does not have so."""
    is_dated = entry.fields.keys() & _DATES and "year in the file" not in record.extra
    is_placed = entry.fields.keys() & {*_CONTAINERS, "note"}
    given = {"year": record.year and not is_dated, "container": record.venue and not is_placed}
    return [field for field, is_given in given.items() if is_given]


def _updated(
    entry: Entry, composed: Entry, paper: Paper, records: Sequence[Record], options: ExportOptions
) -> Entry:
    """Apply to the entry what a person corrected, and what the paper's other records add."""
    own, *others = (identify(clean_record(record)) for record in records)
    changed = {*paper.edited, *_given_at_ingest(entry, records[0])}
    if citation.has_new_venue(paper):
        changed.add("container")
    if changed & {"container", "venue"} and not entry.fields.keys() & _CONTAINERS:
        changed |= {"container", "type"} if entry.type == "misc" else {"container"}
    is_unpublished = composed.type == "unpublished"
    if "decision" in changed and is_unpublished != (entry.type == "unpublished"):
        changed.add("type")
        _replace(entry, composed, ["note"] if is_unpublished else _outdated(entry))
    # Someone who keeps an entry for each version means the one whose key they cite.
    has_both = any(
        other.citation_key != own.citation_key
        and publication_level(other) < PublicationLevel.PREPRINT
        for other in others
    )
    if was_published_since(own, paper) and not has_both:
        if "decision" not in changed and "venue" not in changed:
            options.warn("Your entry is a preprint, and its publication is cited", entry.key)
        changed.add("type")
        changed.update(field for field in _PUBLICATION_FIELDS if _differs(field, own, paper))
        if "month" in entry.fields and (own.year, own.date) != (paper.year, paper.date):
            changed.add("date")
        _replace(entry, composed, _outdated(entry))
    elif _is_out_now(entry, own, paper):
        options.warn(
            "Your entry says that it is not out, but another record has it in print", entry.key
        )
    if len(paper.records) > 1:
        fields = ENTRY_FIELDS if "type" in changed or is_same_place(own, paper) else _WORK_FIELDS
        gaps = {field for field in fields if not entry.fields.keys() & ENTRY_FIELDS[field]}
        gaps -= {"arxiv"} if own.arxiv and "type" not in changed else set()  # It is in `journal`.
        changed |= gaps - {"container"} if "howpublished" in composed.fields else gaps
    if "type" in changed:
        entry = entry._replace(type=composed.type)
        changed |= {"container", "publisher"}
        entry.fields.update({"type": composed.fields["type"]} if "type" in composed.fields else {})
    _apply_changes(entry, composed, changed)
    return entry


def _apply_changes(entry: Entry, composed: Entry, changed: set[str]) -> None:
    for field, names in ENTRY_FIELDS.items():
        if field not in changed:
            continue
        present = [name for name in names if name in entry.fields and not _is_link(entry, name)]
        new = [name for name in names if name in composed.fields]
        if field in ("container", "publisher") and present and new and "type" not in changed:
            # The entry keeps its own name for the field, and any twin for the other dialect.
            if field == "publisher" and new[0] != "publisher":
                present.sort(key=lambda name: name == "publisher")
            twins = [name for name in present if entry.fields[name] == entry.fields[present[0]]]
            entry.fields.update(dict.fromkeys(twins, composed.fields[new[0]]))
        elif field == "year" and "year" in present and "date" not in {*changed, *present}:
            year = composed.fields.get("year") or composed.fields.get("date")
            entry.fields["year"] = year and year[:4]  # Its month stays.
        else:
            _replace(entry, composed, [*present, *new])


def _replace(entry: Entry, composed: Entry, names: Iterable[str]) -> None:
    for name in names:
        if name in composed.fields:
            entry.fields[name] = composed.fields[name]
        else:
            entry.fields.pop(name, None)


def _is_link(entry: Entry, name: str) -> bool:
    return name == "howpublished" and "://" in (entry.fields[name] or "")


def _outdated(entry: Entry) -> list[str]:
    """Return the fields that say no more than that the work is not out yet."""
    return [n for n in ("note", "pubstate") if _NOT_YET_OUT.search(entry.fields.get(n) or "")]


def _differs(field: str, own: Record, paper: Paper) -> bool:
    return bool(getattr(own, field) != getattr(paper, "names" if field == "authors" else field))


def was_published_since(own: Record, paper: Paper) -> bool:
    """Tell whether a record is of a preprint or a submission, and its paper has appeared since."""
    now = appearance_level(Appearance(paper.venue, paper.year, paper.decision))
    return own.type in _EARLY_TYPES and now < PublicationLevel.PREPRINT <= publication_level(own)


def _is_out_now(entry: Entry, own: Record, paper: Paper) -> bool:
    is_unpublished = unpublished_statuses(entry.fields, ("year", "note", "pubstate"))
    return bool(is_unpublished and len(paper.records) > 1 and paper.volume and not own.volume)


def is_same_place(own: Record, paper: Paper) -> bool:
    """Tell whether a record names the venue and year under which its paper is cited."""
    if own.year and own.year != paper.year:
        return False
    if own.venue and paper.venue:
        return venue_names_agree(own.venue, paper.venue)
    return own.type == paper.type


def _add_marks(entry: Entry, paper: Paper, biber: bool) -> None:
    """Add the tags, notes and link to code that the person gave the paper in the catalog."""
    fields = entry.fields
    if tags := [tag.name for tag in paper.tags if tag.origin == "user"]:
        listed = clean_text(fields.get("keywords") or "", "tex")
        present = {word.strip().casefold() for word in re.split("[,;]", listed)}
        new = [tag for tag in tags if tag.casefold() not in present]
        _append(entry, "keywords", "; " if ";" in listed else ", ", new, biber)
    if paper.notes:
        name = next((n for n in ("annote", "annotation") if n in fields), None)
        existing = clean_text(fields.get(name or "") or "", "tex")
        new = [note for note in paper.notes if clean_text(note, "plain") not in existing]
        _append(entry, name or ("annotation" if biber else "annote"), " ", new, biber)
    for link in paper.own_links:
        if link.kind == "code":
            fields.setdefault("code", verbatim(link.target))


def _append(entry: Entry, name: str, separator: str, texts: list[str], biber: bool) -> None:
    if texts:
        new = (to_latex(text, unicode_letters=biber) for text in texts)
        entry.fields[name] = separator.join(filter(None, (entry.fields.get(name), *new)))
