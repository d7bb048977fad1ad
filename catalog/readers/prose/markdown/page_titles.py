"""What a browser adds to a paper's title when a link is made from the title of its page."""

import re

from catalog.model import Record
from catalog.readers.columns import load_table, normalize_label
from catalog.readers.prose.references.words import mentions
from catalog.text.venues import known_venue

_SITE = re.compile(load_table("markdown.toml")["sites"].replace("\n", ""), re.I)
_PREFIX = re.compile(
    r"(?:\[(?P<arxiv>\d{4}\.\d{4,5}|[a-z-]{2,20}/\d{7})(?:v\d+)?\]|\[PDF\]|\(PDF\)|Frontiers \|"
    r"|Full article:) (?=\S)"
)
_NUMBER_IN_BOLD = re.compile(r"^\*\*(\d{4}\.\d{4,5})\*\*")
_AFTER_DASH = re.compile(r" [-–—] ((?:(?! [-–—] ).){2,40})$")
_HOST = re.compile(r"https?://(?:www\.)?([^/]++)")


def take_site(record: Record) -> None:
    """Move the site's name, and arXiv's number, out of the title of a record that has a link."""
    title = record.title or ""
    if not (title and record.links):
        return
    title = _NUMBER_IN_BOLD.sub(r"[\1]", title)
    if prefix := _PREFIX.match(title):
        record.arxiv, title = record.arxiv or prefix["arxiv"], title[prefix.end() :]
    head, *parts = title.split(" | ")
    if parts and " " in head and (_is_site(record, parts[-1]) or _is_journal(parts[-1])):
        title, record.extra["site"] = head, " | ".join(parts)
        if known_venue(parts[0]) and not _SITE.fullmatch(parts[0]):
            record.venue = record.venue or parts[0]
    while (last := _AFTER_DASH.search(title)) and _is_site(record, last[1]):
        title, record.extra["site"] = title[: last.start()], last[1]
    record.title = title


def _is_site(record: Record, name: str) -> bool:
    """Tell whether a name is a well-known site's, or spells the host of one of the links."""
    hosts = [found[1] for link in record.links if (found := _HOST.match(link.url))]
    spellings = {normalize_label(part) for host in hosts for part in (host, *host.split(".")[:-1])}
    return bool(_SITE.fullmatch(name)) or normalize_label(name) in spellings


def _is_journal(name: str) -> bool:
    """Tell whether the words after a bar name a journal. After a dash they may be a subtitle."""
    return bool(known_venue(name)) or mentions(name, "source") or name.startswith("Nature ")
