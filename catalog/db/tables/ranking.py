"""The tables that ranking by meaning keeps for itself."""

from sqlalchemy import Column, Integer, LargeBinary, Table, Text

from catalog.db.tables.core import child_of, metadata

# A copy of the search index in a form that NumPy reads at once. See `ranking.postings`.
packed_papers = Table(
    "_packed_papers",
    metadata,
    # The rules that made the terms. A copy made by other rules is ignored.
    Column("version", Text, primary_key=True),
    # Papers with a higher id came later.
    Column("last_id", Integer, nullable=False),
    Column("ids", LargeBinary, nullable=False),
    Column("lengths", LargeBinary, nullable=False),
)

packed_postings = Table(
    "_packed_postings",
    metadata,
    Column("term", Text, primary_key=True),
    Column("postings", LargeBinary, nullable=False),
)

# For each common term, a JSON list of the papers that can lead its matches. See `search.leaders`.
packed_leaders = Table(
    "_packed_leaders",
    metadata,
    Column("term", Text, primary_key=True),
    Column("papers", Text, nullable=False),
)

# Papers that were edited or deleted since the copy was made.
text_changes = Table(
    "_text_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("paper", Integer, nullable=False),
    sqlite_autoincrement=True,
)

# The one model that made every row of `embeddings`.
embedding_model = Table(
    "_embedding_model",
    metadata,
    # A name on Hugging Face with its commit, or a folder's absolute path with none.
    Column("name", Text, primary_key=True),
    Column("revision", Text),
    # A checksum of its files, and of whatever else decides a paper's vector.
    Column("fingerprint", Text, nullable=False),
    # What the user puts before each question, and each paper. NULL means the model's own prompt.
    Column("query_prefix", Text),
    Column("passage_prefix", Text),
)

embeddings = Table(
    "_embeddings",
    metadata,
    child_of("papers", "paper_id", primary_key=True),
    # A checksum of the text that was embedded.
    Column("digest", Integer, nullable=False),
    # One signed byte a dimension. Only the direction means anything.
    Column("vector", LargeBinary, nullable=False),
)
