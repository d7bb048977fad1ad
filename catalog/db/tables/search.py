"""The tables that searching keeps for itself. The FTS5 tables are made in the migration."""

from sqlalchemy import Boolean, Column, Index, Integer, Table, Text, text

from catalog.db.tables.core import metadata, papers

# For `added:`, and for pasted addresses that hold an identifier.
Index("ix_papers_added", papers.c.added)
for _name in ("openreview", "pmid", "acl"):
    Index(f"ix_papers_{_name}", papers.c[_name], sqlite_where=text(f"{_name} IS NOT NULL"))

# Finds the papers whose whole title is a query. See `papers.full_text.title_hash`.
search_titles = Table(
    "_search_titles",
    metadata,
    Column("hash", Integer, primary_key=True),
    Column("paper", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# Each paper in the search index, with its number of terms in title and abstract, and in names.
search_lengths = Table(
    "_search_lengths",
    metadata,
    Column("paper", Integer, primary_key=True),
    Column("text", Integer, nullable=False),
    Column("names", Integer, nullable=False),
)

# Papers whose text another client changed, with the text that the index still holds for them.
# The index stores no text of its own, and needs the old one to take a paper out.
search_stale = Table(
    "_search_stale",
    metadata,
    Column("paper", Integer, primary_key=True),
    *(Column(name, Text) for name in ("title", "abstract", "summary", "authors")),
    Column("indexed", Boolean, nullable=False),
)

# The `text.terms.VERSION` that built the index.
search_version = Table("_search_version", metadata, Column("version", Text, primary_key=True))

saved_searches = Table(
    "saved_searches",
    metadata,
    Column("name", Text(collation="NOCASE"), primary_key=True),
    Column("query", Text, nullable=False),
    # The highest id that any paper had when the search was last looked at.
    Column("seen_up_to", Integer, nullable=False, server_default=text("0")),
    Column("seen", Text),
)

# Papers that a person passed over while screening a query. Ids are never reused, so a row that
# outlives its paper matches nothing.
screen_skips = Table(
    "_screen_skips",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("query", Text, nullable=False),
    Column("paper", Integer, nullable=False),
    Index("ix_screen_skips_query", "query", "paper", unique=True),
)
