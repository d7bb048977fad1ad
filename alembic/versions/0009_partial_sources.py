"""How far an ingest has come in a file that it commits in parts."""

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


def downgrade() -> None:
    op.drop_table("_partial_sources")
