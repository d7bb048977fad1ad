"""Importing the marks that a catalog's export carries, without overruling the user's own."""

from collections.abc import Iterator, Sequence
from typing import Literal

from catalog.model import STATUSES, Carried, OwnLink, Paper, Problem, Record
from catalog.papers import citation_keys, former_marks, keys, marks, records
from catalog.papers.assembly import Assembly, in_slices
from catalog.papers.columns import EDITABLE, people_json
from catalog.papers.former_marks import digest
from catalog.papers.lookup import keys_of, load_papers
from catalog.papers.records import RecordRow
from catalog.tags import tag_rows
from catalog.tags.folding import fold_tag
from catalog.tags.lookup import find_tags

# A warning quotes this much of a note or a title, which is enough to recognise it.
_QUOTED_LETTERS = 80
_COMPARED = tuple(field for field in EDITABLE if field != "status")
# Only JSON says which fields were corrected, so these are always compared.
_IDENTIFYING = ("title", "year")


def import_marks(assembly: Assembly, record_ids: Sequence[int]) -> list[Problem]:
    """Add the marks that these records carry to their papers. Return warnings of any left out."""
    entries = [entry for entry in records.load_rows(assembly.sql, record_ids) if entry.paper_id]
    exported = {entry.id for entry in entries}
    in_file: dict[str, int] = {}
    links: list[tuple[_MarkImporter, OwnLink]] = []
    problems = []
    corrected = []
    for batch in in_slices(entries):
        cleaned = assembly.records(entry.id for entry in batch)
        for entry in batch:
            record = cleaned[entry.id]
            importer = _MarkImporter(assembly, entry)
            problems += importer.as_warnings(importer.hide_removed(record))
            if carried := record.carried:
                if carried.origin != "part":
                    in_file[carried.key or ""] = importer.paper_id
                importer.import_keys(carried)
                if carried.origin == "export":  # The others' tags, notes and values are followed.
                    problems += importer.as_warnings(importer.import_marks(carried))
                    corrected += [importer.paper_id] * importer.import_gist(carried)
                    if importer.has_only(exported):
                        corrected += [importer.paper_id] * importer.import_corrections(record)
                    elif carried.key:
                        problems += importer.as_warnings(importer.disagreements(record))
                links += ((importer, link) for link in carried.links)
    for importer, link in links:
        problems += importer.as_warnings(importer.import_link(link, in_file))
    assembly.rebuild(corrected)
    return problems


class _MarkImporter:
    """Imports one exported record's marks into its paper. Its generators yield warnings."""

    def __init__(self, assembly: Assembly, entry: RecordRow) -> None:
        assert entry.paper_id
        self.paper_id = entry.paper_id
        self._assembly, self._entry = assembly, entry
        self._writer, self._sql = assembly.writer, assembly.sql
        #: The checksums of what the person has taken off this paper.
        self._removed = former_marks.digests_of_paper(self._sql, self.paper_id)

    def as_warnings(self, messages: Iterator[str]) -> list[Problem]:
        place = self._entry.place or ""  # In another catalog, that is the paper's key there.
        return [
            Problem("warning", place, f"{self._paper().key}: {text}".removeprefix(f"{place}: "))
            for text in messages
        ]

    def has_only(self, exported: set[int]) -> bool:
        """Return whether the paper has no record besides these, and no correction."""
        own = records.rows_of_papers(self._sql, [self.paper_id])
        fields = marks.field_values(self._sql, [self.paper_id])[self.paper_id]
        is_uncorrected = fields.keys().isdisjoint(_COMPARED)
        return is_uncorrected and exported.issuperset(entry.id for entry in own)

    def import_keys(self, carried: Carried) -> None:
        """Make the exported key and aliases lead to the paper, unless another record has them."""
        own = carried.key if carried.origin != "part" else None
        earlier = [key for key in dict.fromkeys((own, *carried.aliases)) if key]
        cited = citation_keys.keys_in_use(self._sql, earlier)
        taken = {k for k in cited if not citation_keys.is_of_record(self._sql, k, self._entry.id)}
        new = [keys.Key(k, self.paper_id, self._entry.id, True) for k in earlier if k not in taken]
        keys.add(self._writer, new)

    def import_marks(self, carried: Carried) -> Iterator[str]:
        """Add the exported notes, tags and status, except those that the user removed here."""
        writer, paper = self._writer, self.paper_id
        have = set().union(*map(former_marks.note_digests, marks.notes(self._sql, paper)))
        for note in carried.notes:
            if digest("note", note) in have:
                continue
            if digest("note", note) in self._removed:
                yield stays_out("note", note)
            else:
                marks.add_note(writer, [paper], note)
        for tag in carried.tags:
            if tag.origin != "user":
                continue
            if self._is_removed_tag(tag_id := tag_rows.ensure_tag(writer, tag.name, tag.kind)):
                yield stays_out("tag", tag.name)
            else:
                marks.tag(writer, [paper], tag_id)
        if carried.status in STATUSES:
            mine = marks.field_values(self._sql, [paper])[paper]
            if "status" not in mine and digest("status", carried.status) not in self._removed:
                marks.set_status(writer, [paper], carried.status)
            elif mine.get("status") != carried.status:
                yield conflict("status", carried.status, mine.get("status"))

    def hide_removed(self, record: Record) -> Iterator[str]:
        """Keep the record from bringing back a tag or a link that the user removed.

        A bibliography gives the user's tags as keywords, and their links as the paper's own.
        """
        for word in () if record.carried else record.keywords:
            mine = find_tags(self._sql, word, kind="user")
            if mine and all(map(self._is_removed_tag, mine)):
                others = (each for other in self._other_records() for each in other.keywords)
                if fold_tag(word) not in map(fold_tag, others):
                    for tag in find_tags(self._sql, word, kind="keyword", synonyms=()):
                        marks.untag(self._writer, [self.paper_id], tag)
                    yield stays_out("tag", word)
        removed = [link.url for link in record.links if digest("url", link.url) in self._removed]
        for url in removed:
            is_given = url in (link.url for other in self._other_records() for link in other.links)
            if not is_given and not marks.latest_kind(self._sql, self.paper_id, "url", value=url):
                marks.add(self._writer, [self.paper_id], "unurl", value=url)
                marks.apply_marks(self._writer, [self.paper_id])
                yield f"the file has a link to {url}, which you removed. It stays out."

    def import_corrections(self, record: Record) -> bool:
        """Repeat the corrections made in the exporting catalog. Return whether there were any."""
        fields = _corrected_fields(record)
        for field in fields:
            value = getattr(record, field)
            text = people_json(value) if isinstance(value, list) else value
            marks.add(self._writer, [self.paper_id], "field", name=field, value=text)
        return bool(fields)

    def import_gist(self, carried: Carried) -> bool:
        """Take a gist that a person wrote, unless one was set or emptied here. Tell if it did."""
        if (
            not carried.gist
            or "gist" in marks.field_values(self._sql, [self.paper_id])[self.paper_id]
        ):
            return False
        marks.add(self._writer, [self.paper_id], "field", name="gist", value=carried.gist)
        return True

    def disagreements(self, record: Record) -> Iterator[str]:
        """Yield a warning for each field that differs and that either side may have corrected."""
        corrected = marks.field_values(self._sql, [self.paper_id])[self.paper_id].keys()
        theirs = _corrected_fields(record)
        if fields := [f for f in _COMPARED if f in theirs or f in corrected or f in _IDENTIFYING]:
            paper = self._paper()
            for field in fields:
                in_file, mine = (_as_text(getattr(work, field)) for work in (record, paper))
                if in_file != mine and (in_file or field in theirs):
                    yield conflict(field, in_file, mine)

    def import_link(self, link: OwnLink, in_file: dict[str, int]) -> Iterator[str]:
        """Add a link that the export carries. `in_file` maps the file's keys to paper ids."""
        sql, paper = self._sql, self.paper_id
        kind, value, checksum = "url", link.target, digest("url", link.target)
        if link.label is not None:
            if (other := in_file.get(link.target) or self._linked_paper(link)) is None:
                yield f"its link to {link.target} was left out, since that paper is not here."
                return
            if other == paper:
                return
            kind, value = "link", keys_of(sql, [other])[other]
            checksum = digest("link", link.kind, value)
        last = marks.latest_kind(sql, paper, kind, name=link.kind, value=value)
        if last == f"un{kind}" or (last is None and checksum in self._removed):
            yield f"the file has a link to {link.target}, which you removed. It stays out."
        elif last is None:
            marks.add(self._writer, [paper], kind, name=link.kind, value=value)
            marks.apply_marks(self._writer, [paper])

    def _paper(self) -> Paper:
        return load_papers(self._sql, [self.paper_id])[0]

    def _is_removed_tag(self, tag_id: int) -> bool:
        last = marks.latest_kind(self._sql, self.paper_id, "tag", tag_id=tag_id)
        return last == "untag" or (last is None and digest("tag", tag_id) in self._removed)

    def _other_records(self) -> list[Record]:
        own = records.rows_of_papers(self._sql, [self.paper_id])
        return list(self._assembly.records(e.id for e in own if e.id != self._entry.id).values())

    def _linked_paper(self, link: OwnLink) -> int | None:
        """Find a link's target by key and title, since a key may be another paper's elsewhere."""
        named = keys.papers_by_name(self._sql, [link.target]).get(link.target, [])
        return next(
            (n for n, _ in named if load_papers(self._sql, [n])[0].label == link.label), None
        )


def stays_out(kind: Literal["note", "tag"], text: str) -> str:
    verb = "deleted" if kind == "note" else "removed"
    return f"the file has the {kind} {_quoted(text)}, which you {verb}. It stays out."


def goes(kind: Literal["note", "status"], text: str) -> str:
    return f"the file no longer has the {kind} {_quoted(text)}, so it goes here too."


def _corrected_fields(record: Record) -> list[str]:
    return [field for field in _COMPARED if record.carried and field in record.carried.edited]


def _as_text(value: object) -> str | None:
    if isinstance(value, list):
        return "; ".join(map(str, value)) or None
    return None if value is None else str(value)


def _quoted(text: str) -> str:
    words = " ".join(text.split())
    return f'"{words[:_QUOTED_LETTERS]}{"…" * (len(words) > _QUOTED_LETTERS)}"'


def conflict(field: str, theirs: str | None, mine: str | None) -> str:
    claim = f'gives the {field} as "{theirs}"' if theirs else f"clears the {field}"
    return f"the file {claim}. Yours stays: {_quoted(mine) if mine else 'none'}."
