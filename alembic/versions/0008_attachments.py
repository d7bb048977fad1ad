"""The PDFs that a library attaches to its records."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

PERSONAL: dict[str, str] = {}


def upgrade() -> None:
    op.create_table(
        "_attachments",
        sa.Column(
            "record_id",
            sa.Integer,
            sa.ForeignKey("records.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("path", sa.Text, nullable=False),
        sa.Column("cited", sa.Text),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_attachments_unread",
        "_attachments",
        ["record_id"],
        sqlite_where=sa.text("position = 0 AND cited IS NULL"),
    )
    # Only a catalog that was downgraded from this revision has such records.
    op.execute(
        "INSERT INTO _attachments (record_id, position, path)"
        " SELECT r.id, file.key, json_extract(file.value, '$.path') FROM records r,"
        " json_each(CASE WHEN instr(data, '\"attachments\"') AND json_valid(data) THEN data END,"
        " '$.attachments') file"
    )


def downgrade() -> None:
    op.drop_table("_attachments")
