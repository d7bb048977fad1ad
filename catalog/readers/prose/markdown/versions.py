"""An entry that links to several versions of its paper: which gives the venue and the DOI."""

import re
from urllib.parse import unquote

from catalog.model import Link, Record
from catalog.readers.prose.markdown.annotations import take_details
from catalog.readers.prose.markdown.fields import unescaped
from catalog.readers.prose.markdown.links import CLOSE, GAP, OPEN
from catalog.text.preprints import PREPRINT_DOI
from catalog.text.venues import read_venue

_LABEL = re.compile(rf"{OPEN}[\[*_]*+([^\d{OPEN}{CLOSE}\[\]*_]{{2,60}}+)[\]*_]*+{CLOSE}")
_DOI_LINK = re.compile(r"https?://(?:dx\.|www\.)?doi\.org/(10\.\d{4,9}/[^\s?#]++)")


def plain_details(text: str) -> str:
    """Return the text around a title without the marks of its links.

    A link that is labelled with just a venue, such as "[bioRxiv]", goes if another one is stated.
    """
    for is_dropped in (read_venue, _is_preprint_server):
        labels = [label[0] for label in _LABEL.finditer(text) if is_dropped(label[1])]
        if labels:
            rest, probe = _plain(re.sub("|".join(map(re.escape, labels)), GAP, text)), Record()
            take_details(probe, rest)
            if probe.venue and not _is_preprint_server(probe.venue):
                return rest
    return _plain(text)


def take_published(record: Record, links: list[tuple[str, Link]]) -> None:
    """Fill in the journal and its DOI, if the entry links to a preprint as well."""
    dois = [(unquote(m[1]), *each) for each in links if (m := _DOI_LINK.match(each[1].url))]
    if any(label == record.venue and _is_preprint_server(label) for label, _ in links):
        named = (read_venue(label.strip("*_")) for _, label, _ in dois if label)
        record.venue = next((v.name for v in named if v and not v.decision), record.venue)
    if record.doi or not record.venue or _is_preprint_server(record.venue):
        return
    # Under any other label, a DOI may be that of a commentary or of the data.
    published = {
        doi
        for doi, label, link in dois
        if not PREPRINT_DOI.match(doi) and (link.kind in ("page", "pdf") or record.venue in label)
    }
    if len(published) == 1 and any(PREPRINT_DOI.match(doi) for doi, _, _ in dois):
        record.doi = published.pop()


def _is_preprint_server(name: str) -> bool:
    venue = read_venue(name)
    return bool(venue and venue.decision == "preprint")


def _plain(text: str) -> str:
    return unescaped(re.sub(f"[{OPEN}{CLOSE}]", "", text).replace(GAP, " | "))
