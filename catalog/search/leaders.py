"""Skips the matches of a common word that cannot come near the top.

BM25 for one word rises with its weighted count in a paper and falls with the paper's length. So a
paper cannot be among the first `DEPTH` if that many others are no longer and have the word as
often, whatever the catalog's averages become. `ranking.packing` stores the rest as its leaders.
"""

import json
import sqlite3
from typing import NamedTuple

from catalog.db.sql import id_list
from catalog.search.expressions import Matcher, any_of, quoted_term
from catalog.search.query.tree import Node, Or, Text
from catalog.text.terms import stem

#: Of so many, a page is left after a filter that keeps one paper in twenty. About twice as many
#: papers are leaders, and scoring them takes 2 ms.
DEPTH = 500


class Candidates(NamedTuple):
    """The papers among which a query's first `depth` matches are."""

    ids: str
    #: Any paper with a higher id is one too.
    last_id: int
    depth: int


def candidates(sql: sqlite3.Connection, matcher: Matcher, node: Node) -> Candidates | None:
    """Return the candidates for a common word, or for one with other spellings, if it has any."""
    parts = node.parts if isinstance(node, Or) else (node,)
    for part in parts:
        if not (isinstance(part, Text) and part.field is None and len(part.words) == 1):
            continue
        (word,) = part.words
        query = "SELECT papers, last_id FROM _packed_leaders, _packed_papers WHERE term = ?"
        found = sql.execute(query, (stem(word.text),)).fetchone()
        if not found or word.prefix or word.rest:
            continue
        leaders = set(json.loads(found[0]))
        changed = {paper for (paper,) in sql.execute("SELECT paper FROM _text_changes")}
        others = [e.text for each in parts if each is not part and (e := matcher.expression(each))]
        # Names are not stemmed, so the word may be one under another term.
        others += [f"authors:{quoted_term(word.text)}"] * (stem(word.text) != word.text)
        rare = sql.execute("SELECT rowid FROM _search_index(?)", [any_of(others)]) if others else ()
        ids = id_list(leaders.union(changed, (paper for (paper,) in rare)))
        return Candidates(ids, found[1], max(DEPTH - len(leaders & changed), 0))
    return None
