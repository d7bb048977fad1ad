"""Remembering the notes and marks that a person took back, so that no export brings them again.

Only a checksum is kept, which outlasts a purge of the history and gives no text away.
"""

import sqlite3
from hashlib import blake2b


def digest(kind: str, *subject: object) -> int:
    """Return the checksum of a "note", "tag", "url", "link" or field, ignoring white space."""
    text = " ".join(" ".join(map(str, (kind, *subject))).split())
    checksum = blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(checksum, signed=True)


def note_digests(text: str) -> set[int]:
    """Return the checksums of a note and of its paragraphs, which a spreadsheet makes notes of."""
    return {digest("note", part) for part in (text, *text.split("\n\n"))}


def digests_of_paper(sql: sqlite3.Connection, paper: int) -> set[int]:
    query = "SELECT digest FROM _former_marks WHERE paper_id = ?"
    return {checksum for (checksum,) in sql.execute(query, (paper,))}
