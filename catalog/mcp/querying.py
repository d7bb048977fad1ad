"""The tool that runs SQL. Its docstring is what an assistant is told about it."""

import json
import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from catalog import Catalog, UsageError
from catalog.mcp.arguments import Offset
from catalog.mcp.budget import clip, opening, page, tokens, visible

# Each view answers in under 2 s at 90,000 papers, and other calls wait while a statement runs.
SECONDS = 5.0
_ANSWER_TOKENS = 3000
# However many cells there are, each may show about a title.
_LEAST_CELL_TOKENS = 50
_NAME_TOKENS = 16
# More than the table `papers` has. A row of so many cut cells is about one answer.
_MOST_COLUMNS = 50
# Any other statement, such as BEGIN, may succeed and have no rows, as if nothing had matched.
_QUERY = re.compile(
    r"(?:[\s;]|--[^\n]*+|/\*.*?\*/)*+(?:SELECT|WITH|VALUES|EXPLAIN|PRAGMA\s[^=]*+$)",
    re.IGNORECASE | re.DOTALL,
)


def sql(
    catalog: Catalog,
    query: Annotated[str, Field(description="One SQLite SELECT statement.")],
    limit: Annotated[int, Field(ge=1, le=500, description="The most rows.")] = 50,
    offset: Offset = 0,
) -> str:
    """Run read-only SQLite on the catalog, for counts and joins that the other tools lack.

    It is stopped after 5 seconds. Each row is a JSON array. Select papers.key with any paper.
    Tables: papers(id, key, title, authors, year, venue, decision, abstract, gist, status, doi,
    arxiv, citations), papers_fts(title, abstract; FTS5, rowid = papers.id), authors(id, name),
    paper_authors(paper_id, author_id, position), tags(id, name, kind, parent_id),
    paper_tags(paper_id, tag_id, origin), links(paper_id, kind, url),
    paper_links(paper_id, kind, other_id), notes(paper_id, text). sqlite_schema lists the rest.
    """
    if not _QUERY.match(query):
        raise UsageError("Give one SELECT statement. This tool only reads.")
    found = catalog.sql(query, limit=offset + limit + 1, timeout=SECONDS)
    if not found:
        return "No rows."
    names, rows = list(found[0]), found[offset : offset + limit]
    shown = names[:_MOST_COLUMNS]
    room = max(_LEAST_CELL_TOKENS, _ANSWER_TOKENS * 4 // 5 // (len(shown) * len(rows) or 1))
    header = _json([clip(name, _NAME_TOKENS) for name in shown])
    entries = (_json([_cell(row[name], room) for name in shown]) for row in rows)
    total = None if len(found) > offset + limit else len(found)
    lines = [header, *page(entries, offset, total, _ANSWER_TOKENS - tokens(header))]
    if any("…[cut at " in line for line in lines):
        lines.append("[For more of a cut text, select it alone, with substr(column, start).]")
    if any("[blob of " in line for line in lines):
        lines.append("[To read a blob, select hex(column) or CAST(column AS TEXT).]")
    if len(names) > len(shown):
        lines.append(f"[{len(names) - len(shown):,} more columns not shown. Select them by name.]")
    return "\n".join(lines)


def _cell(value: object, room: int) -> object:
    if isinstance(value, bytes):
        return f"[blob of {len(value):,} bytes]"
    if not isinstance(value, str):
        return value
    start = opening(value, room)
    cut = "" if len(start) == len(value) else f"…[cut at {len(start)} of {len(value)} characters]"
    return visible(start) + cut


def _json(row: Sequence[object]) -> str:
    return json.dumps(row, ensure_ascii=False)
