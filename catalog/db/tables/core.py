"""Papers, the records that they are merged from, and what people add to them."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

# The name of a table of working state starts with `_`, which the names of its indexes leave out.
metadata = MetaData(
    naming_convention={
        "unprefixed": lambda _, table: table.name.removeprefix("_"),
        "ix": "ix_%(unprefixed)s_%(column_0_name)s",
    }
)


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _texts(names: str) -> list[Column[str]]:
    return [Column(name, Text) for name in names.split()]


def _added() -> Column[str]:
    return Column("added", Text, nullable=False, server_default=text("CURRENT_TIMESTAMP"))


def child_of(table: str, name: str, **options: Any) -> Column[int]:
    """A foreign key whose row goes when its parent goes."""
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def _anchored() -> list[Column[int]]:
    """The columns of something that a person owns.

    It follows its anchor, a record's id, through merges and splits. `paper_id` is NULL while the
    paper is away.
    """
    return [
        Column("paper_id", Integer, ForeignKey("papers.id", ondelete="SET NULL"), index=True),
        Column("anchor", Integer, index=True),
    ]


papers = Table(
    "papers",
    metadata,
    _id(),
    Column("key", Text, unique=True),
    *_texts("title label authors"),
    Column("year", Integer, index=True),
    *_texts("venue decision status abstract summary type container date volume issue pages"),
    *_texts("subtitle edition series publisher address isbn issn doi arxiv openreview pmid acl"),
    Column("citation_key", Text),
    Column("citations", Integer),
    # JSON: the authors and the editors, with the parts of each name.
    *_texts("names editors"),
    _added(),
    Column("gist", Text),
    Index("ix_papers_venue", "venue", "year"),
    # The views join through this, since a whole row is slow to read.
    Index("ix_papers_brief", "id", "year", "venue"),
    Index("ix_papers_untitled", "id", sqlite_where=text("title IS NULL")),
    *(
        Index(f"ix_papers_{name}", name, sqlite_where=text(f"{name} IS NOT NULL"))
        for name in ("doi", "arxiv", "status", "citation_key")
    ),
    sqlite_autoincrement=True,
)

authors = Table(
    "authors",
    metadata,
    _id(),
    Column("name", Text, nullable=False),
    # The name, given names first, without accents or case. Spellings that share it are one row.
    # Neither this nor `sources.location` is declared unique, since Datasette 1.0 would then label
    # rows by it.
    Column("folded", Text, index=True),
    sqlite_autoincrement=True,
)

paper_authors = Table(
    "paper_authors",
    metadata,
    child_of("papers", "paper_id", primary_key=True),
    Column("position", Integer, primary_key=True),
    child_of("authors", "author_id", nullable=False, index=True),
    Column("orcid", Text),
    Index("ix_paper_authors_orcid", "orcid", sqlite_where=text("orcid IS NOT NULL")),
    sqlite_with_rowid=False,
)

# A row is a `model.Heading` of one of the paper's records.
headings = Table(
    "_headings",
    metadata,
    child_of("papers", "paper_id", primary_key=True),
    *(Column(name, Text, primary_key=True) for name in ("kind", "name", "qualifier")),
    Column("major", Boolean, nullable=False),
    Index("ix_headings_kind", "kind", "name"),
    sqlite_with_rowid=False,
)

appearances = Table(
    "appearances",
    metadata,
    _id(),
    child_of("papers", "paper_id", nullable=False, index=True),
    Column("venue", Text),
    Column("year", Integer),
    Column("decision", Text),
    Index("ix_appearances_venue", "venue", "year", "paper_id"),
)

tags = Table(
    "tags",
    metadata,
    _id(),
    Column("name", Text, nullable=False),
    Column("kind", Text, nullable=False, server_default="user"),
    Column("parent_id", Integer, ForeignKey("tags.id", ondelete="SET NULL")),
    # What spellings of one tag have in common. NULL on a row that another client added.
    Column("folded", Text),
    Index("ix_tags_name", "name", "kind", unique=True),
    Index("ix_tags_folded", "folded", "kind"),
    Index("ix_tags_parent_id", "parent_id", sqlite_where=text("parent_id IS NOT NULL")),
    sqlite_autoincrement=True,
)

paper_tags = Table(
    "paper_tags",
    metadata,
    child_of("papers", "paper_id", primary_key=True),
    child_of("tags", "tag_id", primary_key=True, index=True),
    Column("origin", Text, nullable=False, server_default="user"),
    # From 0 to 100. A person's own tags have 100.
    Column("strength", Integer, nullable=False, server_default=text("100")),
    Column("evidence", Text),
    sqlite_with_rowid=False,
)

# A tag that a person renamed or merged away, so that deriving it again gives its successor.
tag_aliases = Table(
    "_tag_aliases",
    metadata,
    Column("folded", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    child_of("tags", "tag_id", nullable=False, index=True),
)

vocabularies = Table(
    "vocabularies",
    metadata,
    Column("name", Text, primary_key=True),
    Column("content", Text, nullable=False),
    _added(),
)

acronyms = Table(
    "acronyms",
    metadata,
    child_of("papers", "paper_id", primary_key=True),
    # `short` is as written but singular ("LLM"), and `long` is lower case.
    Column("short", Text(collation="NOCASE"), primary_key=True),
    Column("long", Text, nullable=False),
    Index("ix_acronyms_short", "short", "long"),
    Index("ix_acronyms_long", "long", "short"),
    sqlite_with_rowid=False,
)

links = Table(
    "links",
    metadata,
    _id(),
    child_of("papers", "paper_id", nullable=False, index=True),
    Column("kind", Text, nullable=False, server_default="other"),
    Column("url", Text, nullable=False),
    Column("origin", Text, nullable=False, server_default="user"),
    Column("evidence", Text),
    Index("ix_links_code", "paper_id", sqlite_where=text("kind = 'code'")),
)

paper_links = Table(
    "paper_links",
    metadata,
    child_of("papers", "paper_id", primary_key=True),
    Column("kind", Text, primary_key=True),
    child_of("papers", "other_id", primary_key=True, index=True),
    Column("score", Float),
    Column("origin", Text, nullable=False, server_default="user"),
    Column("evidence", Text),
    Index("ix_paper_links_user", "paper_id", sqlite_where=text("origin = 'user'")),
    sqlite_with_rowid=False,
)

sources = Table(
    "sources",
    metadata,
    _id(),
    Column("name", Text, nullable=False),
    # An absolute path, or a service's address. NULL for standard input.
    Column("location", Text, index=True),
    Column("format", Text),
    Column("sha256", Text, index=True),
    # JSON: what it was read with, and what reading it had to report.
    *_texts("options problems"),
    _added(),
    Column("updated", Text),
    sqlite_autoincrement=True,
)

records = Table(
    "records",
    metadata,
    _id(),
    # NULL for a record that is kept without its source, or that was typed in another client.
    Column("source_id", Integer, ForeignKey("sources.id", ondelete="SET NULL"), index=True),
    # NULL while it is retired, or its paper is removed.
    Column("paper_id", Integer, ForeignKey("papers.id", ondelete="SET NULL"), index=True),
    *_texts("source_key place"),
    # Gone from its source. Unless it is retired too, it stays because a person wants its paper.
    Column("vanished", Boolean, nullable=False, server_default=text("0")),
    Column("fingerprint", Integer, nullable=False),
    # JSON: the record as it was read.
    Column("data", Text, nullable=False),
    # The step that retired it, or 0. A retired record adds nothing to any paper, but still holds
    # its keys and marks, and is compared with new records so that a paper can return to them.
    Column("retired", Integer, nullable=False, server_default=text("0")),
    Index("ix_records_vanished", "fingerprint", sqlite_where=text("vanished")),
    sqlite_autoincrement=True,
)

# Records that share a key are compared. The keys are hashes; see `identity.blocking`.
match_keys = Table(
    "_match_keys",
    metadata,
    Column("key", Integer, primary_key=True),
    # No foreign key, which would need a second index as large as the table. Ids are never
    # reused, so a leftover row matches nothing.
    Column("record", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# The match keys of the works that a record cites.
reference_keys = Table(
    "_reference_keys",
    metadata,
    child_of("records", "record_id", primary_key=True),
    Column("key", Integer, primary_key=True, index=True),
    Column("evidence", Text),
    sqlite_with_rowid=False,
)

# What comparing two records found: "same", "version" or "doubtful"; that `record_id` is an
# "export" of the paper of `other_id`, or "cites" it; and for a bare abstract
# (`record_id`) and a title (`other_id`), "title" or "suggested".
matches = Table(
    "_matches",
    metadata,
    child_of("records", "record_id", primary_key=True),
    child_of("records", "other_id", primary_key=True, index=True),
    Column("relation", Text, primary_key=True),
    Column("score", Float, nullable=False),
    Column("reason", Text, nullable=False),
    sqlite_with_rowid=False,
)

# What a person decided, in order: "source", "merge", "apart", "edit" or "remove".
decisions = Table(
    "decisions",
    metadata,
    _id(),
    Column("kind", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("source_id", Integer, ForeignKey("sources.id", ondelete="SET NULL")),
    # Empty. Revision 0003 keeps here what `forget` deleted.
    Column("deleted_rows", LargeBinary),
    _added(),
    sqlite_autoincrement=True,
)

# The records that a decision is about. "apart" separates those of different sides.
decision_records = Table(
    "_decision_records",
    metadata,
    child_of("decisions", "decision_id", primary_key=True),
    Column("anchor", Integer, primary_key=True, index=True),
    Column("side", Integer, nullable=False, server_default=text("0")),
    sqlite_with_rowid=False,
)

paper_keys = Table(
    "paper_keys",
    metadata,
    _id(),
    Column("key", Text, nullable=False, unique=True),
    *_anchored(),
    # Made while the paper had no title, and so replaced when it gains one.
    Column("provisional", Boolean, nullable=False, server_default=text("0")),
    # Made by a step that was taken back. It stays reserved, but is not listed as an alias.
    Column("retired", Boolean, nullable=False, server_default=text("0")),
    sqlite_autoincrement=True,
)

# What a person did to a paper, laid over what its records say. The latest mark wins.
#   "field"           `name` is a column of `papers`, and `value` its value
#   "tag", "untag"    `tag_id`; `name` is "library" on a tag that its anchor brought from one
#   "url", "unurl"    `name` is the kind of link, and `value` the URL
#   "link", "unlink"  `name` is the kind of link, and `value` the other paper's key
#   "screened"        `name` is a query that offered it as likeliest, and `value` how many waited
marks = Table(
    "marks",
    metadata,
    _id(),
    *_anchored(),
    Column("kind", Text, nullable=False, index=True),
    *_texts("name value"),
    child_of("tags", "tag_id", index=True),
    child_of("decisions", "decision_id", index=True),
    _added(),
    sqlite_autoincrement=True,
)

notes = Table(
    "notes",
    metadata,
    _id(),
    *_anchored(),
    Column("text", Text, nullable=False),
    _added(),
    sqlite_autoincrement=True,
)

pages = Table(
    "pages",
    metadata,
    _id(),
    child_of("records", "record_id", nullable=False, index=True),
    Column("number", Integer, nullable=False),
    Column("text", Text, nullable=False),
    sqlite_autoincrement=True,
)

# The PDFs that a record names. Only the first is read, into `pages` and `cited`.
attachments = Table(
    "_attachments",
    metadata,
    child_of("records", "record_id", primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("path", Text, nullable=False),
    # JSON: its references. NULL until it has been read.
    Column("cited", Text),
    Index(
        "ix_attachments_unread", "record_id", sqlite_where=text("position = 0 AND cited IS NULL")
    ),
    sqlite_with_rowid=False,
)

# Work that a paper still needs: its "similar" papers, "mentions", "gist" or suggested "titles", or
# importing what another client "edited".
pending = Table(
    "_pending",
    metadata,
    Column("work", Text, primary_key=True),
    Column("paper", Integer, primary_key=True),
    sqlite_with_rowid=False,
)

# Holds a row only inside this program's own transactions, so that triggers can tell its writes
# from a person's. Its id is the step that changes are kept under, or -1 for none.
own_write = Table("_own_write", metadata, _id())

# Where a trigger holds what another client's INSERT OR REPLACE is about to replace, so that the new
# row can take over from it. Whether SQLite fires a delete trigger for it depends on that client.
replaced_papers = Table(
    "_replaced_papers", metadata, _id(), *_texts("title abstract summary authors")
)
replaced_records = Table("_replaced_records", metadata, _id())
