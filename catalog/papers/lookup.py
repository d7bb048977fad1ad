"""Reading whole papers, and finding one by its key."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import msgspec

from catalog.db.sql import IN_LIST, id_list
from catalog.errors import NotFoundError
from catalog.model import Paper
from catalog.papers.columns import FIELDS, NUMBERS, authors_in, people_in
from catalog.papers.likely_titles import LIKELY_TITLE

#: A function that chooses the papers that a command acts on, inside its transaction.
Chooser = Callable[[sqlite3.Connection], list[int]]

# This is few enough to keep an export's memory small, and enough to hide the query's own cost.
_PAPERS_AT_ONCE = 200
_KEYS_SUGGESTED = 5


# These four build the queries below, and so must come first.
def _array(item: str, rows: str) -> str:
    return f"json((SELECT json_group_array({item}) FROM ({rows})))"


def _objects(columns: str, rows: str) -> str:
    pairs = ", ".join(
        f"'{name}', {_number(name) if name in NUMBERS else _text(name)}" for name in columns.split()
    )
    return _array(f"json_object({pairs})", rows)


def _text(column: str) -> str:
    return f"CAST({column} AS TEXT)"


def _number(column: str) -> str:
    return f"iif(typeof({column}) = 'integer', {column}, NULL)"


# Each paper is one JSON object, which msgspec turns into a Paper with no Python step for each row.
# The casts are for what another client may have put in a column.
_PARTS = {
    **{
        name: _number(f"p.{name}") if name in NUMBERS else _text(f"p.{name}")
        for name in (*FIELDS, "status", "added", "gist")
    },
    "key": _text("coalesce(p.key, '')"),
    "label": _text("coalesce(p.title, p.label, '[untitled]')"),
    "likely_title": _text(LIKELY_TITLE),
    "tags": _objects(
        "name kind origin",
        "SELECT name, kind, origin FROM paper_tags JOIN tags ON tags.id = tag_id"
        " WHERE paper_id = p.id ORDER BY strength DESC, name, kind",
    ),
    "links": _objects("kind url", "SELECT kind, url FROM links WHERE paper_id = p.id ORDER BY id"),
    "appearances": _objects(
        "venue year decision",
        "SELECT venue, year, decision FROM appearances WHERE paper_id = p.id ORDER BY id",
    ),
    "records": _objects(
        "source id",
        "SELECT s.name AS source, r.source_key AS id FROM records r"
        " LEFT JOIN sources s ON s.id = r.source_id WHERE r.paper_id = p.id ORDER BY r.id",
    ),
    "files": _array(
        "file",
        "SELECT DISTINCT CAST(file AS TEXT) AS file FROM (SELECT location AS file, r.id, 0"
        " FROM records r JOIN sources s ON s.id = r.source_id"
        " WHERE paper_id = p.id AND format = 'pdf' AND location IS NOT NULL"
        " UNION ALL SELECT path, r.id, position FROM records r"
        " JOIN _attachments ON record_id = r.id WHERE paper_id = p.id ORDER BY 2, 3)",
    ),
    "notes": _array(_text("text"), "SELECT text FROM notes WHERE paper_id = p.id ORDER BY id"),
    "aliases": _array(
        _text("key"),
        "SELECT key FROM paper_keys WHERE paper_id = p.id AND key != p.key AND NOT retired"
        " ORDER BY id",
    ),
    "edited": _array(
        _text("name"),
        "SELECT DISTINCT name FROM marks WHERE paper_id = p.id AND +kind = 'field'"
        " AND name NOT IN ('key', 'status') ORDER BY name",
    ),
    "own_links": _objects(
        "kind target label",
        "SELECT kind, url AS target, NULL AS label FROM links"
        " WHERE paper_id = p.id AND origin = 'user'"
        " UNION ALL SELECT kind, coalesce(o.key, ''), coalesce(o.title, o.label, '[untitled]')"
        " FROM paper_links JOIN papers o ON o.id = other_id"
        " WHERE paper_id = p.id AND origin = 'user'",
    ),
}
_PAIRS = ", ".join(f"'{name}', {value}" for name, value in _PARTS.items())
_LOAD = (
    f"SELECT CAST(json_object({_PAIRS}) AS BLOB), CAST(p.authors AS TEXT),"
    " CAST(p.names AS TEXT), CAST(p.editors AS TEXT)"
    " FROM json_each(?) AS wanted CROSS JOIN papers p ON p.id = wanted.value"
)
# Each of these queries gives (paper, its key), with None for a paper that has left.
_BY_KEY = (
    "SELECT id, key FROM papers WHERE key = :key"
    " UNION ALL SELECT paper_id, key FROM paper_keys WHERE key = :key"
)
_BY_CITATION_KEY = (
    "SELECT id, key FROM papers WHERE citation_key = :key UNION SELECT p.id, p.key"
    " FROM _paper_citation_keys c LEFT JOIN papers p ON p.id = paper_id"
    " WHERE c.key = :key AND c.key = :key COLLATE BINARY LIMIT 50"
)
_BY_PREFIX = (
    "SELECT id, key FROM papers WHERE key >= lower(:key) AND key < lower(:key) || x'f7'"
    " UNION SELECT paper_id, key FROM paper_keys WHERE paper_id IS NOT NULL"
    " AND (key >= :key AND key < :key || x'f7') ORDER BY key LIMIT 50"
)
_decode = msgspec.json.Decoder(Paper).decode


def load_papers(sql: sqlite3.Connection, ids: Iterable[int]) -> list[Paper]:
    """Return the papers that exist among `ids`, in that order."""
    papers = []
    for data, authors, names, editors in sql.execute(_LOAD, (id_list(ids),)):
        try:
            paper = _decode(data)
        except (UnicodeDecodeError, msgspec.DecodeError):
            # Another client put bytes that are not UTF-8 in a column.
            paper = _decode(data.decode(errors="replace"))
        paper.names, paper.more_authors = authors_in(names)
        paper.editors = people_in(editors)
        paper.authors = [str(name) for name in paper.names]
        if "; ".join(paper.authors) != (authors or ""):  # edited in another client
            paper.names, paper.more_authors = authors_in(authors)
            paper.authors = [str(name) for name in paper.names]
        papers.append(paper)
    return papers


def stream_papers(sql: sqlite3.Connection, ids: Iterable[int]) -> Iterator[Paper]:
    remaining = iter(ids)
    while batch := list(islice(remaining, _PAPERS_AT_ONCE)):
        yield from load_papers(sql, batch)


def resolve_key(sql: sqlite3.Connection, key: str) -> int:
    """Return the id of the paper with this key, earlier key, citation key or unique key prefix.

    A catalog key always means its own paper. If it is another's citation key too, that is logged.
    """
    key = key.strip().encode(errors="replace").decode()
    values = {"key": key}
    by_key = dict(sql.execute(_BY_KEY, values))
    cited = dict(sql.execute(_BY_CITATION_KEY, values))
    others = {paper: name for paper, name in cited.items() if paper and paper not in by_key}
    also = f"'{key}' is also the citation key of {_list_keys(others)}" if others else ""
    if paper := next(filter(None, by_key), None):
        if others:
            _warn(f"{also} It is taken as the key of {_quoted_label(sql, paper)}.")
        return int(paper)
    if by_key or (cited and not others):
        raise NotFoundError(f"{_why_gone(sql, key)} {also}".strip())
    if len(others) == 1 and None in cited:
        _warn(
            f"'{key}' was also the citation key of a paper that left. "
            f"It is taken as {_list_keys(others)}"
        )
    found = others or (dict(sql.execute(_BY_PREFIX, values)) if key else {})
    if len(found) == 1:
        return int(*found)
    if found:
        raise NotFoundError(f"'{key}' fits several papers: {_list_keys(found)}")
    raise NotFoundError(f"No paper has the key '{key}'. Find keys with 'catalog search'.")


def resolve_keys(sql: sqlite3.Connection, keys: Iterable[str]) -> list[int]:
    """Return the different papers that these keys name, in their order."""
    return list(dict.fromkeys(resolve_key(sql, key) for key in keys))


def keys_of(sql: sqlite3.Connection, ids: Iterable[int]) -> dict[int, str]:
    return dict(sql.execute(f"SELECT id, key FROM papers WHERE id {IN_LIST}", (id_list(ids),)))


def all_paper_ids(sql: sqlite3.Connection) -> list[int]:
    return [paper for (paper,) in sql.execute("SELECT id FROM papers ORDER BY id")]


def count_papers(sql: sqlite3.Connection) -> int:
    return int(sql.execute("SELECT count(*) FROM papers").fetchone()[0])


def _list_keys(keys: dict[int, str]) -> str:
    listed = ", ".join(map(str, list(keys.values())[:_KEYS_SUGGESTED]))
    return listed + (", ..." if len(keys) > _KEYS_SUGGESTED else ".")


def _quoted_label(sql: sqlite3.Connection, paper: int) -> str:
    return f'"{load_papers(sql, [paper])[0].label}"'


def _why_gone(sql: sqlite3.Connection, key: str) -> str:
    if sql.execute("SELECT 1 FROM paper_keys WHERE key = ? AND anchor IS NULL", (key,)).fetchone():
        return f"The paper '{key}' left the catalog, and was purged."
    return f"The paper '{key}' was removed or has left. 'catalog restore {key}' brings it back."


def _warn(message: str) -> None:
    import logging  # which a search need not pay for

    logging.getLogger("catalog").warning("%s", message)


def departures(sql: sqlite3.Connection) -> object:
    """Return a value that changes when a paper leaves the catalog or comes back."""
    return sql.execute("SELECT count(*), total(id) FROM _former_papers").fetchone()
