"""Match keys: only records that share one are compared, which keeps the cost near linear."""

from collections.abc import Iterator
from hashlib import blake2b

from catalog.identity.identifiers import identify, own_identifiers
from catalog.identity.people import surname
from catalog.identity.publication import first_number
from catalog.identity.similarity import DISTINCTIVE_WORDS, is_recurring, title_words
from catalog.identity.words import SMALL
from catalog.model import UNPUBLISHED, Record, Reference
from catalog.text.tokens import letters

#: The most records with one key that are all compared. This limit bounds the comparisons
#: for one record, and is far above the number of copies that a paper has in any search export.
MAX_BLOCK = 60

#: How many letters of a title's start and end go into a key, beside an author's name. Titles end
#: alike ("... semantic segmentation") more than they start alike.
_TITLE_START, _TITLE_END = 14, 22
#: How many letters of a sentence make a key: enough to get past "In this paper we propose a".
_SENTENCE = 56
#: An abstract offers this many sentences at most.
_MAX_SENTENCES = 16
#: The fewest words in a cited title that identifies a work. A shorter one may be another's too.
_CITED_TITLE_WORDS = 4
_RETITLED_OFTEN = (*UNPUBLISHED, "workshop")


def match_keys(record: Record) -> list[int]:
    """Return hashes of which another record of the same paper is likely to share at least one."""
    texts = _identifier_keys(record)
    if record.title:
        texts += _title_keys(record, title_words(record.title))
    elif not record.abstract:
        names = " ".join(map(surname, record.authors[:3]))
        texts.append(f"untitled {names} {record.year} {first_number(record.pages)}")
    if record.abstract:
        is_unsettled = not record.title or record.file or record.decision in _RETITLED_OFTEN
        texts += _abstract_keys(record.abstract, every=bool(is_unsettled))
    if record.volume and record.pages:
        texts.append(f"at {record.year} {first_number(record.volume)} {first_number(record.pages)}")
    return list(dict.fromkeys(map(_hash, texts)))


def reference_keys(reference: Reference) -> list[int]:
    """Return those match keys of a cited work that surely identify it."""
    texts = _identifier_keys(identify(Record(doi=reference.doi, arxiv=reference.arxiv)))
    title = title_words(reference.title or "")
    if len(title) >= _CITED_TITLE_WORDS and not is_recurring(title):
        texts.append(f"title {_joined(title)}")
    return list(map(_hash, texts))


def _hash(text: str) -> int:
    digest = blake2b(text.encode(errors="replace"), digest_size=6).digest()
    return int.from_bytes(digest, signed=True)


def _identifier_keys(record: Record) -> list[str]:
    return [f"{kind} {value}" for kind, value in own_identifiers(record).items()]


def _joined(title: list[str]) -> str:
    return "".join([word for word in title if word not in SMALL] or title)


def _title_keys(record: Record, title: list[str]) -> Iterator[str]:
    """Yield keys for the whole title and for each end of it, so that one survives a change.

    A record with neither abstract nor pages to be found by also offers its authors and venue,
    and its last words without a name, which may be garbled too.
    """
    text = _joined(title)
    if is_recurring(title):
        first = surname(record.authors[0]) if record.authors else record.venue
        yield f"recurring {text} {record.year} {first}"
        return
    yield f"title {text}"
    if record.authors:
        # Sources reorder authors, and they drop all but the first: one key for each case.
        names = [f"{surname(name)} {name.given[:1].lower()}" for name in record.authors[:12]]
        yield f"start {min(names)} {text[:_TITLE_START]}"
        yield f"end {names[0]} {text[-_TITLE_END:]}"
        if not record.abstract and not record.pages:
            yield f"team {' '.join(sorted(names))} {record.year} {record.venue}"
            if len(telling := [word for word in title if word not in SMALL]) > DISTINCTIVE_WORDS:
                yield f"last {record.year} {' '.join(telling[-DISTINCTIVE_WORDS:])}"


def _abstract_keys(abstract: str, *, every: bool) -> list[str]:
    """Return keys made of the openings of an abstract's sentences.

    A record with a settled title has better keys, and offers only its first and its middle
    sentence. Any other offers all, so it finds the first if either of those two is unchanged.
    """
    sentences = [text for text in abstract.split(". ", 2 * _MAX_SENTENCES) if len(text) > _SENTENCE]
    sentences = sentences[:_MAX_SENTENCES] or [abstract]
    if not every:
        sentences = [sentences[0], sentences[len(sentences) // 2]]
    return [f"text {letters(text[: 2 * _SENTENCE])[:_SENTENCE]}" for text in sentences]
