"""For huge catalogs: files that are partly in, papers' lengths, and common words' best papers."""

import sqlite3
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

PERSONAL: dict[str, str] = {}


def upgrade() -> None:
    op.create_table(
        "_partial_sources",
        sa.Column(
            "source_id",
            sa.Integer,
            sa.ForeignKey("sources.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("records", sa.Integer, nullable=False),
    )
    op.create_table(
        "_packed_leaders",
        sa.Column("term", sa.Text, primary_key=True),
        sa.Column("papers", sa.Text, nullable=False),
    )
    op.create_table(
        "_search_lengths",
        sa.Column("paper", sa.Integer, primary_key=True),
        sa.Column("text", sa.Integer, nullable=False),
        sa.Column("names", sa.Integer, nullable=False),
    )
    try:
        lengths = _lengths()
    except (sa.exc.DBAPIError, sqlite3.Error):
        op.execute("DELETE FROM _search_version")  # The next change builds a damaged index anew.
        return
    if lengths:
        op.get_bind().exec_driver_sql("INSERT INTO _search_lengths VALUES (?, ?, ?)", lengths)


def downgrade() -> None:
    for table in ("_search_lengths", "_packed_leaders", "_partial_sources"):
        op.drop_table(table)


def _lengths() -> list[tuple[int, int, int]]:
    """Count the terms that the search index holds of each paper's text, and of its names."""
    run = op.get_bind().exec_driver_sql
    counts: Counter[str] = Counter()
    query = "SELECT group_concat(doc * 2 + (col = 'authors')) FROM _search_instances GROUP BY term"
    for instances in run(query).scalars():
        counts.update(instances.split(","))
    papers = run("SELECT rowid FROM _search_index").scalars()
    return [(paper, counts[str(2 * paper)], counts[str(2 * paper + 1)]) for paper in papers]
