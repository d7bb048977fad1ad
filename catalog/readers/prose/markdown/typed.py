"""An entry that is a typed reference, as a whole or after its label or its title."""

import re

from catalog.model import Record
from catalog.readers.prose.markdown.annotations import (
    take_decision,
    take_venue,
)
from catalog.readers.prose.markdown.citations import is_detail
from catalog.readers.prose.markdown.links import (
    CLOSE,
    GAP,
    OPEN,
)
from catalog.readers.prose.markdown.titles import (
    BOLD_LABEL,
    LEADING_TAGS,
    MAX_STRESSED,
    MAX_TITLE,
    as_typed,
    without_marks,
)
from catalog.readers.prose.references.entry import parse_entry
from catalog.readers.prose.references.lines import entry_text, starts_with_authors
from catalog.readers.prose.references.words import YEAR, mentions
from catalog.text.names.bylines import is_byline
from catalog.text.venues import read_venue

#: The name in a record's `extra` of the words after a one-word title, which may be the real one.
DESCRIPTION = "after the name"
_REFERENCE_PARTS = (
    "title", "authors", "editors", "year", "type", "container", "publisher", "volume", "issue",
    "pages", "doi", "arxiv", "pmid",
)  # fmt: skip


def take_reference(record: Record, text: str, title: str) -> bool:
    """Read the first line as a typed reference, if what seemed its title starts among its authors.

    People stress their own names, and "Loon A, Reed B. Herons" has no full stop that parts them.
    """
    line = text.partition("\n")[0]
    is_dated = re.match(rf"\({YEAR}[a-z]?\)", title)
    if not (is_dated or re.search(r"\b[A-Z]{1,2}\. ", title) or is_byline(without_marks(title))):
        return False
    tags = LEADING_TAGS.match(line)
    line = as_typed(line[tags.end() if tags else 0 :])
    if not (work := _sure_work(line)):
        return False
    names, found, _ = line.partition((work.title or GAP)[:20])
    if not found or len(work.authors) < 2 or is_detail(work.title or ""):
        return False
    if (is_dated[0] if is_dated else without_marks(title).partition(".")[0]) not in names:
        return False
    _fill_in(record, work)
    return True


def take_cited_title(record: Record, title: str) -> None:
    """Read what seemed the title as a typed reference, as when a link's words are all of one."""
    work = reference_in(without_marks(title))
    # "Loon, Reed 2019: Herons" may name one person or two.
    if work and (len(work.authors) > 1 or re.search(r"\b[A-Z]\.| et al", title)):
        record.title = work.title
        _fill_in(record, work)


def reference_in(text: str) -> Record | None:
    """Return the work that a text cites, if it is beyond doubt a reference with authors first."""
    if not (starts_with_authors(text) and (work := _sure_work(" ".join(text.split())))):
        return None
    title = work.title or ""
    is_title = len(title.split()) > (1 if work.container else 2) and not is_detail(title)
    return work if is_title else None


def _sure_work(line: str) -> Record | None:
    parsed = parse_entry(entry_text(line), [])
    return None if isinstance(parsed, str) or parsed.doubt or not parsed.is_sure else parsed.record


def take_typed_source(record: Record, text: str, title: str) -> None:
    """Read what follows the title as a typed reference's source, if no known venue was found."""
    if record.venue and (record.decision or read_venue(record.venue)):
        return
    names, _, after = text.partition(title)
    if record.authors and record.authors[0].family not in names:
        return
    after = after.lstrip(f"*_ {GAP}{CLOSE}") if not record.authors else after
    source = as_typed(" ".join(after.split())).lstrip('*_"”.,:').lstrip(" .,")
    if not record.authors:
        source = re.sub(r"[*_]", "", source)
    source = re.split(r"[,.] (?:Accepted|DOI)\b", source)[0]
    parsed = parse_entry(entry_text(f"A. Loon, “Tides,” {source[:MAX_TITLE]}"), [])
    if isinstance(parsed, str) or not (work := parsed.record).container:
        return
    if not (record.authors or (work.volume and work.year)):
        return
    if work.container != record.venue:
        record.venue, record.container = None, work.container
    for part in ("year", "type", "volume", "issue", "pages"):
        setattr(record, part, getattr(record, part) or getattr(work, part))


def take_labelled_reference(record: Record, text: str) -> str:
    """Read a typed reference that follows a label in bold, and return the text that is left.

    In "**Mask R-CNN**: He, K. (2017). ICCV." the bold words are the title, and nothing is taken.
    """
    line, _, below = text.partition("\n")
    found = BOLD_LABEL.match(line)
    if not found or not starts_with_authors(cited := as_typed(line[found.end() :])):
        return text
    label = re.sub(f"[{OPEN}{CLOSE}]", "", found["label"]).strip("[]: ")
    parsed = parse_entry(entry_text(cited), [])
    if isinstance(parsed, str) or not (title := parsed.record.title) or read_venue(title):
        return text
    work = parsed.record
    is_placed = work.container or work.publisher
    # With no source after it, what seems the title may be the journal of the words in bold.
    if not is_placed and (work.volume or is_detail(title) or mentions(title, "source")):
        return text
    if parsed.doubt or not (is_placed or len(label.split()) <= MAX_STRESSED < len(title.split())):
        record.extra[DESCRIPTION] = title
        return text
    _fill_in(record, work)
    if not (take_venue(record, label) or take_decision(record, label)):
        record.extra["label"] = label
    # After the reference's links there may be a venue or a decision.
    return f"{line.partition(GAP)[2]}\n{below}"


def _fill_in(record: Record, work: Record) -> None:
    for part in _REFERENCE_PARTS:
        setattr(record, part, getattr(record, part) or getattr(work, part))
    record.more_authors = record.more_authors or work.more_authors
