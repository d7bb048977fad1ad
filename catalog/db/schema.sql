-- Generated from alembic/versions by `make docs`. To change it, add a revision.
BEGIN;
PRAGMA application_id = 1131703399;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO alembic_version VALUES ('0010');
CREATE TABLE papers (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "key" TEXT,
    title TEXT,
    label TEXT,
    authors TEXT,
    year INTEGER,
    venue TEXT,
    decision TEXT,
    status TEXT,
    abstract TEXT,
    summary TEXT,
    type TEXT,
    container TEXT,
    date TEXT,
    volume TEXT,
    issue TEXT,
    pages TEXT,
    subtitle TEXT,
    edition TEXT,
    series TEXT,
    publisher TEXT,
    address TEXT,
    isbn TEXT,
    issn TEXT,
    doi TEXT,
    arxiv TEXT,
    openreview TEXT,
    pmid TEXT,
    acl TEXT,
    citation_key TEXT,
    citations INTEGER,
    names TEXT,
    editors TEXT,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL, gist TEXT,
    UNIQUE ("key")
);
CREATE INDEX ix_papers_arxiv ON papers (arxiv) WHERE arxiv IS NOT NULL;
CREATE INDEX ix_papers_citation_key ON papers (citation_key) WHERE citation_key IS NOT NULL;
CREATE INDEX ix_papers_doi ON papers (doi) WHERE doi IS NOT NULL;
CREATE INDEX ix_papers_status ON papers (status) WHERE status IS NOT NULL;
CREATE INDEX ix_papers_untitled ON papers (id) WHERE title IS NULL;
CREATE INDEX ix_papers_venue ON papers (venue, year);
CREATE INDEX ix_papers_year ON papers (year);
CREATE TABLE authors (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded TEXT
);
CREATE INDEX ix_authors_folded ON authors (folded);
CREATE TABLE paper_authors (
    paper_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    author_id INTEGER NOT NULL, orcid TEXT,
    PRIMARY KEY (paper_id, position),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE,
    FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_paper_authors_author_id ON paper_authors (author_id);
CREATE TABLE appearances (
    id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL,
    venue TEXT,
    year INTEGER,
    decision TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
CREATE INDEX ix_appearances_paper_id ON appearances (paper_id);
CREATE INDEX ix_appearances_venue ON appearances (venue, year, paper_id);
CREATE TABLE tags (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    kind TEXT DEFAULT 'user' NOT NULL,
    parent_id INTEGER,
    folded TEXT,
    FOREIGN KEY(parent_id) REFERENCES tags (id) ON DELETE SET NULL
);
CREATE INDEX ix_tags_folded ON tags (folded, kind);
CREATE UNIQUE INDEX ix_tags_name ON tags (name, kind);
CREATE INDEX ix_tags_parent_id ON tags (parent_id) WHERE parent_id IS NOT NULL;
CREATE TABLE paper_tags (
    paper_id INTEGER NOT NULL,
    tag_id INTEGER NOT NULL,
    origin TEXT DEFAULT 'user' NOT NULL,
    strength INTEGER DEFAULT 100 NOT NULL,
    evidence TEXT,
    PRIMARY KEY (paper_id, tag_id),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE,
    FOREIGN KEY(tag_id) REFERENCES tags (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_paper_tags_tag_id ON paper_tags (tag_id);
CREATE TABLE vocabularies (
    name TEXT NOT NULL,
    content TEXT NOT NULL,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL,
    PRIMARY KEY (name)
);
CREATE TABLE acronyms (
    paper_id INTEGER NOT NULL,
    short TEXT COLLATE "NOCASE" NOT NULL,
    long TEXT NOT NULL,
    PRIMARY KEY (paper_id, short),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_acronyms_long ON acronyms (long, short);
CREATE INDEX ix_acronyms_short ON acronyms (short, long);
CREATE TABLE links (
    id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL,
    kind TEXT DEFAULT 'other' NOT NULL,
    url TEXT NOT NULL,
    origin TEXT DEFAULT 'user' NOT NULL,
    evidence TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
CREATE INDEX ix_links_code ON links (paper_id) WHERE kind = 'code';
CREATE INDEX ix_links_paper_id ON links (paper_id);
CREATE TABLE paper_links (
    paper_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    other_id INTEGER NOT NULL,
    score FLOAT,
    origin TEXT DEFAULT 'user' NOT NULL,
    evidence TEXT,
    PRIMARY KEY (paper_id, kind, other_id),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE,
    FOREIGN KEY(other_id) REFERENCES papers (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_paper_links_other_id ON paper_links (other_id);
CREATE INDEX ix_paper_links_user ON paper_links (paper_id) WHERE origin = 'user';
CREATE TABLE sources (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    location TEXT,
    format TEXT,
    sha256 TEXT,
    options TEXT,
    problems TEXT,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL,
    updated TEXT
);
CREATE INDEX ix_sources_location ON sources (location);
CREATE INDEX ix_sources_sha256 ON sources (sha256);
CREATE TABLE records (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER,
    paper_id INTEGER,
    source_key TEXT,
    place TEXT,
    vanished BOOLEAN DEFAULT 0 NOT NULL,
    fingerprint INTEGER NOT NULL,
    data TEXT NOT NULL, retired INTEGER DEFAULT 0 NOT NULL,
    FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE SET NULL,
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL
);
CREATE INDEX ix_records_paper_id ON records (paper_id);
CREATE INDEX ix_records_source_id ON records (source_id);
CREATE TABLE decisions (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    source_id INTEGER,
    deleted_rows BLOB,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL,
    FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE SET NULL
);
CREATE TABLE paper_keys (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "key" TEXT NOT NULL,
    paper_id INTEGER,
    anchor INTEGER,
    provisional BOOLEAN DEFAULT 0 NOT NULL, retired BOOLEAN DEFAULT 0 NOT NULL,
    UNIQUE ("key"),
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL
);
CREATE INDEX ix_paper_keys_anchor ON paper_keys (anchor);
CREATE INDEX ix_paper_keys_paper_id ON paper_keys (paper_id);
CREATE TABLE marks (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    paper_id INTEGER,
    anchor INTEGER,
    kind TEXT NOT NULL,
    name TEXT,
    value TEXT,
    tag_id INTEGER,
    decision_id INTEGER,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL,
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL,
    FOREIGN KEY(tag_id) REFERENCES tags (id) ON DELETE CASCADE,
    FOREIGN KEY(decision_id) REFERENCES decisions (id) ON DELETE CASCADE
);
CREATE INDEX ix_marks_anchor ON marks (anchor);
CREATE INDEX ix_marks_decision_id ON marks (decision_id);
CREATE INDEX ix_marks_kind ON marks (kind);
CREATE INDEX ix_marks_paper_id ON marks (paper_id);
CREATE INDEX ix_marks_tag_id ON marks (tag_id);
CREATE TABLE notes (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    paper_id INTEGER,
    anchor INTEGER,
    text TEXT NOT NULL,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL,
    FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL
);
CREATE INDEX ix_notes_anchor ON notes (anchor);
CREATE INDEX ix_notes_paper_id ON notes (paper_id);
CREATE TABLE pages (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    record_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    text TEXT NOT NULL,
    FOREIGN KEY(record_id) REFERENCES records (id) ON DELETE CASCADE
);
CREATE INDEX ix_pages_record_id ON pages (record_id);
CREATE VIRTUAL TABLE papers_fts USING fts5(title, abstract, summary, authors, content="papers", content_rowid=id, tokenize='unicode61 remove_diacritics 2');
INSERT INTO papers_fts (papers_fts, rank) VALUES ('automerge', 16);
INSERT INTO papers_fts (papers_fts, rank) VALUES ('hashsize', 16000000);
CREATE VIRTUAL TABLE notes_fts USING fts5(text, content="notes", content_rowid=id, tokenize='unicode61 remove_diacritics 2');
CREATE VIRTUAL TABLE pages_fts USING fts5(text, content="pages", content_rowid=id, tokenize='unicode61 remove_diacritics 2');
CREATE TABLE saved_searches (
	name TEXT COLLATE "NOCASE" NOT NULL, 
	"query" TEXT NOT NULL, 
	seen_up_to INTEGER DEFAULT 0 NOT NULL, 
	seen TEXT, 
	PRIMARY KEY (name)
);
CREATE INDEX ix_papers_added ON papers (added);
CREATE INDEX ix_papers_openreview ON papers (openreview) WHERE openreview IS NOT NULL;
CREATE INDEX ix_papers_pmid ON papers (pmid) WHERE pmid IS NOT NULL;
CREATE INDEX ix_papers_acl ON papers (acl) WHERE acl IS NOT NULL;
CREATE VIRTUAL TABLE "_search_index" USING fts5(title, abstract, authors, content='', tokenize="ascii tokenchars '+#*'");
INSERT INTO _search_index (_search_index, rank) VALUES ('automerge', 16);
INSERT INTO _search_index (_search_index, rank) VALUES ('hashsize', 16000000);
CREATE VIEW year_stats AS
        SELECT year, count(*) AS papers,
            sum(id IN (SELECT paper_id FROM links WHERE kind = 'code')) AS with_code,
            avg(id IN (SELECT paper_id FROM links WHERE kind = 'code')) AS code_share
        FROM papers GROUP BY year ORDER BY year DESC;
CREATE VIEW venue_stats AS
        SELECT venue, year, count(*) AS papers,
            count(CASE WHEN decision IN ('rejected', 'withdrawn', 'submitted') THEN 1 END)
                AS unpublished,
            sum(id IN (SELECT paper_id FROM links WHERE kind = 'code')) AS with_code,
            avg(id IN (SELECT paper_id FROM links WHERE kind = 'code')) AS code_share
        FROM papers GROUP BY venue, year ORDER BY venue, year DESC;
CREATE TABLE history_steps (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    undoes INTEGER,
    added TEXT DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE "_former_papers" (
    id INTEGER NOT NULL PRIMARY KEY,
    anchor INTEGER,
    heir INTEGER,
    "key" TEXT,
    label TEXT,
    year INTEGER,
    added TEXT,
    step INTEGER
);
CREATE INDEX ix_former_papers_anchor ON "_former_papers" (anchor);
CREATE TABLE "_paper_citation_keys" (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    paper_id INTEGER,
    anchor INTEGER,
    "key" TEXT COLLATE "NOCASE" NOT NULL
);
CREATE INDEX ix_paper_citation_keys_anchor ON "_paper_citation_keys" (anchor);
CREATE INDEX ix_paper_citation_keys_paper_id ON "_paper_citation_keys" (paper_id);
CREATE INDEX ix_paper_citation_keys_key ON "_paper_citation_keys" ("key");
CREATE VIEW departed_papers AS
    SELECT f.id, f.key, f.label AS paper, f.year, s.id AS step, s.summary, s.added AS departed
    FROM "_former_papers" f LEFT JOIN history_steps s ON s.id = f.step
    WHERE f.heir IS NULL AND f.id NOT IN (SELECT id FROM papers);
CREATE INDEX ix_records_vanished ON records (fingerprint) WHERE vanished;
CREATE TABLE "_own_write" (
    id INTEGER NOT NULL,
    PRIMARY KEY (id)
);
CREATE TABLE "_pending" (
    work TEXT NOT NULL,
    paper INTEGER NOT NULL,
    PRIMARY KEY (work, paper)
) WITHOUT ROWID;
CREATE TABLE "_replaced_papers" (
    id INTEGER NOT NULL,
    title TEXT,
    abstract TEXT,
    summary TEXT,
    authors TEXT,
    PRIMARY KEY (id)
);
CREATE TABLE "_replaced_records" (
    id INTEGER NOT NULL,
    PRIMARY KEY (id)
);
CREATE TABLE "_tag_aliases" (
    folded TEXT NOT NULL,
    kind TEXT NOT NULL,
    tag_id INTEGER NOT NULL,
    PRIMARY KEY (folded, kind),
    FOREIGN KEY(tag_id) REFERENCES tags (id) ON DELETE CASCADE
);
CREATE INDEX ix_tag_aliases_tag_id ON "_tag_aliases" (tag_id);
CREATE TABLE "_match_keys" (
    "key" INTEGER NOT NULL,
    record INTEGER NOT NULL,
    PRIMARY KEY ("key", record)
) WITHOUT ROWID;
CREATE TABLE "_reference_keys" (
    record_id INTEGER NOT NULL,
    "key" INTEGER NOT NULL,
    evidence TEXT,
    PRIMARY KEY (record_id, "key"),
    FOREIGN KEY(record_id) REFERENCES records (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_reference_keys_key ON "_reference_keys" ("key");
CREATE TABLE "_matches" (
    record_id INTEGER NOT NULL,
    other_id INTEGER NOT NULL,
    relation TEXT NOT NULL,
    score FLOAT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (record_id, other_id, relation),
    FOREIGN KEY(record_id) REFERENCES records (id) ON DELETE CASCADE,
    FOREIGN KEY(other_id) REFERENCES records (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_matches_other_id ON "_matches" (other_id);
CREATE TABLE "_decision_records" (
    decision_id INTEGER NOT NULL,
    anchor INTEGER NOT NULL,
    side INTEGER DEFAULT 0 NOT NULL,
    PRIMARY KEY (decision_id, anchor),
    FOREIGN KEY(decision_id) REFERENCES decisions (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX ix_decision_records_anchor ON "_decision_records" (anchor);
CREATE TABLE "_screen_skips" (
	id INTEGER NOT NULL, 
	"query" TEXT NOT NULL, 
	paper INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
CREATE UNIQUE INDEX ix_screen_skips_query ON "_screen_skips" ("query", paper);
CREATE TABLE "_search_titles" (
	hash INTEGER NOT NULL, 
	paper INTEGER NOT NULL, 
	PRIMARY KEY (hash, paper)
)
 WITHOUT ROWID

;
CREATE TABLE "_search_stale" (
	paper INTEGER NOT NULL, 
	title TEXT, 
	abstract TEXT, 
	summary TEXT, 
	authors TEXT, 
	"indexed" BOOLEAN NOT NULL, 
	PRIMARY KEY (paper)
);
CREATE TABLE "_search_version" (
	version TEXT NOT NULL, 
	PRIMARY KEY (version)
);
CREATE TABLE "_packed_papers" (
	version TEXT NOT NULL, 
	last_id INTEGER NOT NULL, 
	ids BLOB NOT NULL, 
	lengths BLOB NOT NULL, 
	PRIMARY KEY (version)
);
CREATE TABLE "_packed_postings" (
	term TEXT NOT NULL, 
	postings BLOB NOT NULL, 
	PRIMARY KEY (term)
);
CREATE TABLE "_text_changes" (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	paper INTEGER NOT NULL
);
CREATE TABLE "_embedding_model" (
	name TEXT NOT NULL, 
	revision TEXT, 
	fingerprint TEXT NOT NULL, query_prefix TEXT, passage_prefix TEXT, 
	PRIMARY KEY (name)
);
CREATE TABLE "_embeddings" (
	paper_id INTEGER NOT NULL, 
	digest INTEGER NOT NULL, 
	vector BLOB NOT NULL, 
	PRIMARY KEY (paper_id), 
	FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
CREATE TABLE "_history_changes" (
    step INTEGER NOT NULL,
    table_name TEXT NOT NULL,
    row_key BLOB NOT NULL,
    row_part BLOB NOT NULL,
    column_name TEXT NOT NULL,
    old_value BLOB,
    PRIMARY KEY (step, table_name, row_key, row_part, column_name)
) WITHOUT ROWID;
CREATE TABLE "_former_marks" (
    id INTEGER NOT NULL PRIMARY KEY,
    paper_id INTEGER,
    anchor INTEGER,
    digest INTEGER NOT NULL
);
CREATE INDEX ix_former_marks_anchor ON "_former_marks" (anchor);
CREATE INDEX ix_former_marks_paper_id ON "_former_marks" (paper_id);
CREATE TABLE "_source_copies" (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL,
    name TEXT NOT NULL,
    location TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    last_record INTEGER NOT NULL,
    FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
CREATE INDEX ix_source_copies_location ON "_source_copies" (location);
CREATE INDEX ix_source_copies_source_id ON "_source_copies" (source_id);
CREATE TABLE "_user_values" (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    paper_id INTEGER,
    anchor INTEGER,
    name TEXT NOT NULL,
    value BLOB
);
CREATE INDEX ix_user_values_anchor ON "_user_values" (anchor);
CREATE INDEX ix_user_values_paper_id ON "_user_values" (paper_id);
CREATE TABLE "_user_rows" (
    id INTEGER NOT NULL PRIMARY KEY,
    parent_table TEXT,
    parent INTEGER,
    data BLOB NOT NULL
);
CREATE INDEX ix_user_rows_parent ON "_user_rows" (parent_table, parent);
CREATE VIRTUAL TABLE _search_terms USING fts5vocab(_search_index, row);
CREATE VIRTUAL TABLE _search_instances USING fts5vocab(_search_index, instance);
CREATE VIRTUAL TABLE _papers_fts_words USING fts5vocab(papers_fts, row);
CREATE VIRTUAL TABLE _pages_fts_words USING fts5vocab(pages_fts, row);
CREATE TRIGGER papers_inserting BEFORE INSERT ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    DELETE FROM _replaced_papers;
    DELETE FROM _replaced_records;
    INSERT INTO _replaced_papers SELECT id, title, abstract, summary, authors FROM papers WHERE id = new.id OR key = new.key;
    INSERT INTO _replaced_records SELECT id FROM records WHERE paper_id IN (SELECT id FROM _replaced_papers);
    UPDATE paper_keys SET anchor = (SELECT min(id) FROM records WHERE paper_id = paper_keys.paper_id) WHERE paper_id IN (SELECT id FROM _replaced_papers) AND anchor IS NULL;
    UPDATE marks SET anchor = (SELECT min(id) FROM records WHERE paper_id = marks.paper_id) WHERE paper_id IN (SELECT id FROM _replaced_papers) AND anchor IS NULL;
    UPDATE notes SET anchor = (SELECT min(id) FROM records WHERE paper_id = notes.paper_id) WHERE paper_id IN (SELECT id FROM _replaced_papers) AND anchor IS NULL;
END;
CREATE TRIGGER papers_inserted AFTER INSERT ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO papers_fts (papers_fts, rowid, title, abstract, summary, authors) SELECT 'delete', * FROM _replaced_papers;
    UPDATE records SET paper_id = new.id WHERE id IN (SELECT id FROM _replaced_records);
    UPDATE paper_keys SET paper_id = new.id WHERE anchor IN (SELECT id FROM _replaced_records);
    UPDATE marks SET paper_id = new.id WHERE anchor IN (SELECT id FROM _replaced_records);
    UPDATE notes SET paper_id = new.id WHERE anchor IN (SELECT id FROM _replaced_records);
    DELETE FROM decisions WHERE kind = 'remove' AND id IN (SELECT decision_id FROM _decision_records WHERE anchor IN (SELECT id FROM _replaced_records));
    DELETE FROM _decision_records WHERE anchor IN (SELECT id FROM _replaced_records) AND decision_id NOT IN (SELECT id FROM decisions);
    DELETE FROM paper_authors WHERE paper_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM appearances WHERE paper_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM paper_tags WHERE paper_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM acronyms WHERE paper_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM links WHERE paper_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM paper_links WHERE paper_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM paper_links WHERE other_id IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM _pending WHERE paper IN (SELECT id FROM _replaced_papers WHERE id != new.id);
    DELETE FROM _replaced_papers;
    DELETE FROM _replaced_records;
    INSERT INTO papers_fts (rowid, title, abstract, summary, authors) VALUES (new.id, new.title, new.abstract, new.summary, new.authors);
    UPDATE papers SET key = 'paper-' || id WHERE id = new.id AND key IS NULL;
    INSERT INTO _pending SELECT 'edited', new.id WHERE NOT EXISTS (SELECT 1 FROM _pending WHERE work = 'edited' AND paper = new.id);
END;
CREATE TRIGGER papers_text_updated AFTER UPDATE OF id, title, abstract, summary, authors ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO papers_fts (papers_fts, rowid, title, abstract, summary, authors) VALUES ('delete', old.id, old.title, old.abstract, old.summary, old.authors);
    INSERT INTO papers_fts (rowid, title, abstract, summary, authors) VALUES (new.id, new.title, new.abstract, new.summary, new.authors);
END;
CREATE TRIGGER papers_updated AFTER UPDATE ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO _pending SELECT 'edited', new.id WHERE NOT EXISTS (SELECT 1 FROM _pending WHERE work = 'edited' AND paper = new.id);
END;
CREATE TRIGGER papers_deleting BEFORE DELETE ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO decisions (kind, summary) VALUES ('remove', 'remove ' || coalesce(old.key, ''));
    INSERT INTO _decision_records (decision_id, anchor) SELECT (SELECT max(id) FROM decisions), id FROM records WHERE paper_id = old.id;
    UPDATE paper_keys SET anchor = (SELECT min(id) FROM records WHERE paper_id = paper_keys.paper_id) WHERE paper_id = old.id AND anchor IS NULL;
    UPDATE marks SET anchor = (SELECT min(id) FROM records WHERE paper_id = marks.paper_id) WHERE paper_id = old.id AND anchor IS NULL;
    UPDATE notes SET anchor = (SELECT min(id) FROM records WHERE paper_id = notes.paper_id) WHERE paper_id = old.id AND anchor IS NULL;
END;
CREATE TRIGGER papers_deleted AFTER DELETE ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO papers_fts (papers_fts, rowid, title, abstract, summary, authors) VALUES ('delete', old.id, old.title, old.abstract, old.summary, old.authors);
    DELETE FROM _replaced_papers WHERE id = old.id;
    DELETE FROM paper_authors WHERE paper_id = old.id;
    DELETE FROM appearances WHERE paper_id = old.id;
    DELETE FROM paper_tags WHERE paper_id = old.id;
    DELETE FROM acronyms WHERE paper_id = old.id;
    DELETE FROM links WHERE paper_id = old.id;
    DELETE FROM paper_links WHERE paper_id = old.id;
    DELETE FROM paper_links WHERE other_id = old.id;
    DELETE FROM _pending WHERE paper = old.id;
    UPDATE records SET paper_id = NULL WHERE paper_id = old.id;
    UPDATE paper_keys SET paper_id = NULL WHERE paper_id = old.id;
    UPDATE marks SET paper_id = NULL WHERE paper_id = old.id;
    UPDATE notes SET paper_id = NULL WHERE paper_id = old.id;
END;
CREATE TRIGGER notes_inserted AFTER INSERT ON notes BEGIN
    INSERT INTO notes_fts (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER notes_deleted AFTER DELETE ON notes BEGIN
    INSERT INTO notes_fts (notes_fts, rowid, text) VALUES ('delete', old.id, old.text);
END;
CREATE TRIGGER notes_updated AFTER UPDATE OF id, text ON notes BEGIN
    INSERT INTO notes_fts (notes_fts, rowid, text) VALUES ('delete', old.id, old.text);
    INSERT INTO notes_fts (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER pages_inserted AFTER INSERT ON pages BEGIN
    INSERT INTO pages_fts (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER pages_deleted AFTER DELETE ON pages BEGIN
    INSERT INTO pages_fts (pages_fts, rowid, text) VALUES ('delete', old.id, old.text);
END;
CREATE TRIGGER pages_updated AFTER UPDATE OF id, text ON pages BEGIN
    INSERT INTO pages_fts (pages_fts, rowid, text) VALUES ('delete', old.id, old.text);
    INSERT INTO pages_fts (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER paper_tags_inserted AFTER INSERT ON paper_tags WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, tag_id) SELECT new.paper_id, 'tag', new.tag_id WHERE EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id) AND EXISTS (SELECT 1 FROM tags WHERE id = new.tag_id);
END;
CREATE TRIGGER paper_tags_deleted AFTER DELETE ON paper_tags WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, tag_id) SELECT old.paper_id, 'untag', old.tag_id WHERE EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id) AND EXISTS (SELECT 1 FROM tags WHERE id = old.tag_id);
END;
CREATE TRIGGER paper_tags_updated AFTER UPDATE ON paper_tags WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, tag_id) SELECT old.paper_id, 'untag', old.tag_id WHERE EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id) AND EXISTS (SELECT 1 FROM tags WHERE id = old.tag_id);
    INSERT INTO marks (paper_id, kind, tag_id) SELECT new.paper_id, 'tag', new.tag_id WHERE EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id) AND EXISTS (SELECT 1 FROM tags WHERE id = new.tag_id);
END;
CREATE TRIGGER links_inserted AFTER INSERT ON links WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, name, value) SELECT new.paper_id, 'url', new.kind, new.url WHERE EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id);
END;
CREATE TRIGGER links_deleted AFTER DELETE ON links WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, name, value) SELECT old.paper_id, 'unurl', old.kind, old.url WHERE EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id);
END;
CREATE TRIGGER links_updated AFTER UPDATE ON links WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, name, value) SELECT old.paper_id, 'unurl', old.kind, old.url WHERE EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id);
    INSERT INTO marks (paper_id, kind, name, value) SELECT new.paper_id, 'url', new.kind, new.url WHERE EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id);
END;
CREATE TRIGGER paper_links_inserted AFTER INSERT ON paper_links WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, name, value) SELECT new.paper_id, 'link', new.kind, (SELECT key FROM papers WHERE id = new.other_id) WHERE EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = new.other_id);
END;
CREATE TRIGGER paper_links_deleted AFTER DELETE ON paper_links WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, name, value) SELECT old.paper_id, 'unlink', old.kind, (SELECT key FROM papers WHERE id = old.other_id) WHERE EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = old.other_id);
END;
CREATE TRIGGER paper_links_updated AFTER UPDATE ON paper_links WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO marks (paper_id, kind, name, value) SELECT old.paper_id, 'unlink', old.kind, (SELECT key FROM papers WHERE id = old.other_id) WHERE EXISTS (SELECT 1 FROM papers WHERE id = old.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = old.other_id);
    INSERT INTO marks (paper_id, kind, name, value) SELECT new.paper_id, 'link', new.kind, (SELECT key FROM papers WHERE id = new.other_id) WHERE EXISTS (SELECT 1 FROM papers WHERE id = new.paper_id) AND EXISTS (SELECT 1 FROM papers WHERE id = new.other_id);
END;
CREATE TRIGGER tags_deleted AFTER DELETE ON tags WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    DELETE FROM paper_tags WHERE tag_id = old.id;
    DELETE FROM marks WHERE tag_id = old.id;
    DELETE FROM _tag_aliases WHERE tag_id = old.id;
    UPDATE tags SET parent_id = NULL WHERE parent_id = old.id;
END;
CREATE TRIGGER search_before_insert BEFORE INSERT ON papers
WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO _search_stale (paper, title, abstract, summary, authors, indexed)
    SELECT id, title, abstract, summary, authors, 1 FROM papers
    WHERE (id = new.id OR key = new.key) AND id NOT IN (SELECT paper FROM _search_stale);
END;
CREATE TRIGGER search_after_insert AFTER INSERT ON papers
WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO _search_stale (paper, indexed)
    SELECT new.id, 0 WHERE new.id NOT IN (SELECT paper FROM _search_stale);
END;
CREATE TRIGGER search_before_update BEFORE UPDATE OF id, key, title, abstract, summary, authors ON papers
WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO _search_stale (paper, title, abstract, summary, authors, indexed)
    SELECT id, title, abstract, summary, authors, 1 FROM papers
    WHERE (id IN (old.id, new.id) OR key = new.key) AND id NOT IN (SELECT paper FROM _search_stale);
END;
CREATE TRIGGER search_after_update AFTER UPDATE OF id ON papers
WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO _search_stale (paper, indexed)
    SELECT new.id, 0 WHERE new.id NOT IN (SELECT paper FROM _search_stale);
END;
CREATE TRIGGER search_before_delete BEFORE DELETE ON papers
WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    INSERT INTO _search_stale (paper, title, abstract, summary, authors, indexed)
    SELECT id, title, abstract, summary, authors, 1 FROM papers
    WHERE (id = old.id) AND id NOT IN (SELECT paper FROM _search_stale);
END;
CREATE TRIGGER meaning_after_update AFTER UPDATE OF id, title, abstract, summary ON papers
WHEN old.id != new.id OR old.title IS NOT new.title OR old.abstract IS NOT new.abstract
    OR old.summary IS NOT new.summary BEGIN
    INSERT INTO _text_changes (paper) VALUES (old.id);
    DELETE FROM _embeddings WHERE paper_id = old.id;
END;
CREATE TRIGGER meaning_before_delete BEFORE DELETE ON papers BEGIN
    INSERT INTO _text_changes (paper) VALUES (old.id);
    DELETE FROM _embeddings WHERE paper_id = old.id;
    INSERT INTO _pending (work, paper) SELECT 'similar', paper_id FROM paper_links
    WHERE other_id = old.id AND kind = 'similar' AND origin = 'derived'
        AND NOT EXISTS (SELECT 1 FROM _pending WHERE work = 'similar' AND paper = paper_id);
END;
CREATE TRIGGER meaning_after_stale AFTER INSERT ON _search_stale BEGIN
    INSERT INTO _text_changes (paper) VALUES (new.paper);
END;
CREATE TRIGGER history_sources_updated AFTER UPDATE OF name, location, format, sha256, options, problems, added, updated ON sources WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'sources', +old.id, '', cell, was FROM (SELECT 'name' AS cell, +old."name" AS was WHERE old."name" IS NOT new."name" COLLATE BINARY UNION ALL SELECT 'location' AS cell, +old."location" AS was WHERE old."location" IS NOT new."location" COLLATE BINARY UNION ALL SELECT 'format' AS cell, +old."format" AS was WHERE old."format" IS NOT new."format" COLLATE BINARY UNION ALL SELECT 'sha256' AS cell, +old."sha256" AS was WHERE old."sha256" IS NOT new."sha256" COLLATE BINARY UNION ALL SELECT 'options' AS cell, +old."options" AS was WHERE old."options" IS NOT new."options" COLLATE BINARY UNION ALL SELECT 'problems' AS cell, +old."problems" AS was WHERE old."problems" IS NOT new."problems" COLLATE BINARY UNION ALL SELECT 'added' AS cell, +old."added" AS was WHERE old."added" IS NOT new."added" COLLATE BINARY UNION ALL SELECT 'updated' AS cell, +old."updated" AS was WHERE old."updated" IS NOT new."updated" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'sources' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_sources_deleted AFTER DELETE ON sources WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'sources', +old.id, '', cell, was FROM (SELECT 'name' AS cell, +old."name" AS was UNION ALL SELECT 'location' AS cell, +old."location" AS was UNION ALL SELECT 'format' AS cell, +old."format" AS was UNION ALL SELECT 'sha256' AS cell, +old."sha256" AS was UNION ALL SELECT 'options' AS cell, +old."options" AS was UNION ALL SELECT 'problems' AS cell, +old."problems" AS was UNION ALL SELECT 'added' AS cell, +old."added" AS was UNION ALL SELECT 'updated' AS cell, +old."updated" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'sources' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_sources_inserted AFTER INSERT ON sources WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'sources', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'sources' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_source_copies_updated AFTER UPDATE OF source_id, name, location, sha256, size, last_record ON _source_copies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_source_copies', +old.id, '', cell, was FROM (SELECT 'source_id' AS cell, +old."source_id" AS was WHERE old."source_id" IS NOT new."source_id" COLLATE BINARY UNION ALL SELECT 'name' AS cell, +old."name" AS was WHERE old."name" IS NOT new."name" COLLATE BINARY UNION ALL SELECT 'location' AS cell, +old."location" AS was WHERE old."location" IS NOT new."location" COLLATE BINARY UNION ALL SELECT 'sha256' AS cell, +old."sha256" AS was WHERE old."sha256" IS NOT new."sha256" COLLATE BINARY UNION ALL SELECT 'size' AS cell, +old."size" AS was WHERE old."size" IS NOT new."size" COLLATE BINARY UNION ALL SELECT 'last_record' AS cell, +old."last_record" AS was WHERE old."last_record" IS NOT new."last_record" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_source_copies' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_source_copies_deleted AFTER DELETE ON _source_copies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_source_copies', +old.id, '', cell, was FROM (SELECT 'source_id' AS cell, +old."source_id" AS was UNION ALL SELECT 'name' AS cell, +old."name" AS was UNION ALL SELECT 'location' AS cell, +old."location" AS was UNION ALL SELECT 'sha256' AS cell, +old."sha256" AS was UNION ALL SELECT 'size' AS cell, +old."size" AS was UNION ALL SELECT 'last_record' AS cell, +old."last_record" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_source_copies' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_source_copies_inserted AFTER INSERT ON _source_copies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_source_copies', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_source_copies' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_records_updated AFTER UPDATE OF source_id, source_key, vanished, retired, fingerprint, data ON records WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'records', +old.id, '', cell, was FROM (SELECT 'source_id' AS cell, +old."source_id" AS was WHERE old."source_id" IS NOT new."source_id" COLLATE BINARY UNION ALL SELECT 'source_key' AS cell, +old."source_key" AS was WHERE old."source_key" IS NOT new."source_key" COLLATE BINARY UNION ALL SELECT 'vanished' AS cell, +old."vanished" AS was WHERE old."vanished" IS NOT new."vanished" COLLATE BINARY UNION ALL SELECT 'retired' AS cell, +old."retired" AS was WHERE old."retired" IS NOT new."retired" COLLATE BINARY UNION ALL SELECT 'fingerprint' AS cell, +old."fingerprint" AS was WHERE old."fingerprint" IS NOT new."fingerprint" COLLATE BINARY UNION ALL SELECT 'data' AS cell, +old."data" AS was WHERE old."data" IS NOT new."data" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'records' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_records_deleted AFTER DELETE ON records WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'records', +old.id, '', cell, was FROM (SELECT 'source_id' AS cell, +old."source_id" AS was UNION ALL SELECT 'source_key' AS cell, +old."source_key" AS was UNION ALL SELECT 'vanished' AS cell, +old."vanished" AS was UNION ALL SELECT 'retired' AS cell, +old."retired" AS was UNION ALL SELECT 'fingerprint' AS cell, +old."fingerprint" AS was UNION ALL SELECT 'data' AS cell, +old."data" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'records' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_records_inserted AFTER INSERT ON records WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'records', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'records' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_pages_updated AFTER UPDATE OF record_id, number, text ON pages WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'pages', +old.id, '', cell, was FROM (SELECT 'record_id' AS cell, +old."record_id" AS was WHERE old."record_id" IS NOT new."record_id" COLLATE BINARY UNION ALL SELECT 'number' AS cell, +old."number" AS was WHERE old."number" IS NOT new."number" COLLATE BINARY UNION ALL SELECT 'text' AS cell, +old."text" AS was WHERE old."text" IS NOT new."text" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'pages' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_pages_deleted AFTER DELETE ON pages WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'pages', +old.id, '', cell, was FROM (SELECT 'record_id' AS cell, +old."record_id" AS was UNION ALL SELECT 'number' AS cell, +old."number" AS was UNION ALL SELECT 'text' AS cell, +old."text" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'pages' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_pages_inserted AFTER INSERT ON pages WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 AND NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'records' AND row_key = +new.record_id AND row_part = '' AND column_name = '') BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'pages', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'pages' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_paper_keys_updated AFTER UPDATE OF key, anchor, provisional, retired ON paper_keys WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'paper_keys', +old.id, '', cell, was FROM (SELECT 'key' AS cell, +old."key" AS was WHERE old."key" IS NOT new."key" COLLATE BINARY UNION ALL SELECT 'anchor' AS cell, +old."anchor" AS was WHERE old."anchor" != new."anchor" COLLATE BINARY UNION ALL SELECT 'provisional' AS cell, +old."provisional" AS was WHERE old."provisional" IS NOT new."provisional" COLLATE BINARY UNION ALL SELECT 'retired' AS cell, +old."retired" AS was WHERE old."retired" IS NOT new."retired" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'paper_keys' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_paper_keys_deleted AFTER DELETE ON paper_keys WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'paper_keys', +old.id, '', cell, was FROM (SELECT 'key' AS cell, +old."key" AS was UNION ALL SELECT 'anchor' AS cell, +old."anchor" AS was UNION ALL SELECT 'provisional' AS cell, +old."provisional" AS was UNION ALL SELECT 'retired' AS cell, +old."retired" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'paper_keys' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_paper_keys_inserted AFTER INSERT ON paper_keys WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'paper_keys', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'paper_keys' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_decisions_updated AFTER UPDATE OF kind, summary, source_id, added ON decisions WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'decisions', +old.id, '', cell, was FROM (SELECT 'kind' AS cell, +old."kind" AS was WHERE old."kind" IS NOT new."kind" COLLATE BINARY UNION ALL SELECT 'summary' AS cell, +old."summary" AS was WHERE old."summary" IS NOT new."summary" COLLATE BINARY UNION ALL SELECT 'source_id' AS cell, +old."source_id" AS was WHERE old."source_id" IS NOT new."source_id" COLLATE BINARY UNION ALL SELECT 'added' AS cell, +old."added" AS was WHERE old."added" IS NOT new."added" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'decisions' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_decisions_deleted AFTER DELETE ON decisions WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'decisions', +old.id, '', cell, was FROM (SELECT 'kind' AS cell, +old."kind" AS was UNION ALL SELECT 'summary' AS cell, +old."summary" AS was UNION ALL SELECT 'source_id' AS cell, +old."source_id" AS was UNION ALL SELECT 'added' AS cell, +old."added" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'decisions' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_decisions_inserted AFTER INSERT ON decisions WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'decisions', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'decisions' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_decision_records_updated AFTER UPDATE OF side ON _decision_records WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_decision_records', +old.decision_id, +old.anchor, cell, was FROM (SELECT 'side' AS cell, +old."side" AS was WHERE old."side" IS NOT new."side" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_decision_records' AND row_key = +old.decision_id AND row_part = +old.anchor AND column_name IN ('', cell));
END;
CREATE TRIGGER history_decision_records_deleted AFTER DELETE ON _decision_records WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_decision_records', +old.decision_id, +old.anchor, cell, was FROM (SELECT 'side' AS cell, +old."side" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_decision_records' AND row_key = +old.decision_id AND row_part = +old.anchor AND column_name IN ('', cell));
END;
CREATE TRIGGER history_decision_records_inserted AFTER INSERT ON _decision_records WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_decision_records', +new.decision_id, +new.anchor, cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_decision_records' AND row_key = +new.decision_id AND row_part = +new.anchor AND column_name IN ('', cell));
END;
CREATE TRIGGER history_tags_updated AFTER UPDATE OF name, kind, parent_id, folded ON tags WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'tags', +old.id, '', cell, was FROM (SELECT 'name' AS cell, +old."name" AS was WHERE old."name" IS NOT new."name" COLLATE BINARY UNION ALL SELECT 'kind' AS cell, +old."kind" AS was WHERE old."kind" IS NOT new."kind" COLLATE BINARY UNION ALL SELECT 'parent_id' AS cell, +old."parent_id" AS was WHERE old."parent_id" IS NOT new."parent_id" COLLATE BINARY UNION ALL SELECT 'folded' AS cell, +old."folded" AS was WHERE old."folded" IS NOT new."folded" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'tags' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_tags_deleted AFTER DELETE ON tags WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'tags', +old.id, '', cell, was FROM (SELECT 'name' AS cell, +old."name" AS was UNION ALL SELECT 'kind' AS cell, +old."kind" AS was UNION ALL SELECT 'parent_id' AS cell, +old."parent_id" AS was UNION ALL SELECT 'folded' AS cell, +old."folded" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'tags' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_tag_aliases_updated AFTER UPDATE OF tag_id ON _tag_aliases WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_tag_aliases', +old.folded, +old.kind, cell, was FROM (SELECT 'tag_id' AS cell, +old."tag_id" AS was WHERE old."tag_id" IS NOT new."tag_id" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_tag_aliases' AND row_key = +old.folded AND row_part = +old.kind AND column_name IN ('', cell));
END;
CREATE TRIGGER history_tag_aliases_deleted AFTER DELETE ON _tag_aliases WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_tag_aliases', +old.folded, +old.kind, cell, was FROM (SELECT 'tag_id' AS cell, +old."tag_id" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_tag_aliases' AND row_key = +old.folded AND row_part = +old.kind AND column_name IN ('', cell));
END;
CREATE TRIGGER history_tag_aliases_inserted AFTER INSERT ON _tag_aliases WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_tag_aliases', +new.folded, +new.kind, cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_tag_aliases' AND row_key = +new.folded AND row_part = +new.kind AND column_name IN ('', cell));
END;
CREATE TRIGGER history_tag_aliases_inserting BEFORE INSERT ON _tag_aliases WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_tag_aliases', +new.folded, +new.kind, cell, was FROM (SELECT 'tag_id' AS cell, +t."tag_id" AS was FROM _tag_aliases t WHERE t.folded = new.folded AND t.kind = new.kind UNION ALL SELECT '' AS cell, 1 AS was FROM _tag_aliases t WHERE t.folded = new.folded AND t.kind = new.kind) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_tag_aliases' AND row_key = +new.folded AND row_part = +new.kind AND column_name IN ('', cell));
END;
CREATE TRIGGER history_marks_updated AFTER UPDATE OF anchor, kind, name, value, tag_id, decision_id, added ON marks WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'marks', +old.id, '', cell, was FROM (SELECT 'anchor' AS cell, +old."anchor" AS was WHERE old."anchor" != new."anchor" COLLATE BINARY UNION ALL SELECT 'kind' AS cell, +old."kind" AS was WHERE old."kind" IS NOT new."kind" COLLATE BINARY UNION ALL SELECT 'name' AS cell, +old."name" AS was WHERE old."name" IS NOT new."name" COLLATE BINARY UNION ALL SELECT 'value' AS cell, +old."value" AS was WHERE old."value" IS NOT new."value" COLLATE BINARY UNION ALL SELECT 'tag_id' AS cell, +old."tag_id" AS was WHERE old."tag_id" IS NOT new."tag_id" COLLATE BINARY UNION ALL SELECT 'decision_id' AS cell, +old."decision_id" AS was WHERE old."decision_id" IS NOT new."decision_id" COLLATE BINARY UNION ALL SELECT 'added' AS cell, +old."added" AS was WHERE old."added" IS NOT new."added" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'marks' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_marks_deleted AFTER DELETE ON marks WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'marks', +old.id, '', cell, was FROM (SELECT 'anchor' AS cell, +old."anchor" AS was UNION ALL SELECT 'kind' AS cell, +old."kind" AS was UNION ALL SELECT 'name' AS cell, +old."name" AS was UNION ALL SELECT 'value' AS cell, +old."value" AS was UNION ALL SELECT 'tag_id' AS cell, +old."tag_id" AS was UNION ALL SELECT 'decision_id' AS cell, +old."decision_id" AS was UNION ALL SELECT 'added' AS cell, +old."added" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'marks' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_marks_inserted AFTER INSERT ON marks WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'marks', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'marks' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_notes_updated AFTER UPDATE OF anchor, text, added ON notes WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'notes', +old.id, '', cell, was FROM (SELECT 'anchor' AS cell, +old."anchor" AS was WHERE old."anchor" != new."anchor" COLLATE BINARY UNION ALL SELECT 'text' AS cell, +old."text" AS was WHERE old."text" IS NOT new."text" COLLATE BINARY UNION ALL SELECT 'added' AS cell, +old."added" AS was WHERE old."added" IS NOT new."added" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'notes' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_notes_deleted AFTER DELETE ON notes WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'notes', +old.id, '', cell, was FROM (SELECT 'anchor' AS cell, +old."anchor" AS was UNION ALL SELECT 'text' AS cell, +old."text" AS was UNION ALL SELECT 'added' AS cell, +old."added" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'notes' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_notes_inserted AFTER INSERT ON notes WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'notes', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'notes' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_notes_inserting BEFORE INSERT ON notes WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'notes', +new.id, '', cell, was FROM (SELECT 'anchor' AS cell, +t."anchor" AS was FROM notes t WHERE t.id = new.id UNION ALL SELECT 'text' AS cell, +t."text" AS was FROM notes t WHERE t.id = new.id UNION ALL SELECT 'added' AS cell, +t."added" AS was FROM notes t WHERE t.id = new.id UNION ALL SELECT '' AS cell, 1 AS was FROM notes t WHERE t.id = new.id) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'notes' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_vocabularies_updated AFTER UPDATE OF content, added ON vocabularies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'vocabularies', +old.name, '', cell, was FROM (SELECT 'content' AS cell, +old."content" AS was WHERE old."content" IS NOT new."content" COLLATE BINARY UNION ALL SELECT 'added' AS cell, +old."added" AS was WHERE old."added" IS NOT new."added" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'vocabularies' AND row_key = +old.name AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_vocabularies_deleted AFTER DELETE ON vocabularies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'vocabularies', +old.name, '', cell, was FROM (SELECT 'content' AS cell, +old."content" AS was UNION ALL SELECT 'added' AS cell, +old."added" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'vocabularies' AND row_key = +old.name AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_vocabularies_inserted AFTER INSERT ON vocabularies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'vocabularies', +new.name, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'vocabularies' AND row_key = +new.name AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_vocabularies_inserting BEFORE INSERT ON vocabularies WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'vocabularies', +new.name, '', cell, was FROM (SELECT 'content' AS cell, +t."content" AS was FROM vocabularies t WHERE t.name = new.name UNION ALL SELECT 'added' AS cell, +t."added" AS was FROM vocabularies t WHERE t.name = new.name UNION ALL SELECT '' AS cell, 1 AS was FROM vocabularies t WHERE t.name = new.name) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'vocabularies' AND row_key = +new.name AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_saved_searches_updated AFTER UPDATE OF name, query ON saved_searches WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'saved_searches', lower(old.name), '', cell, was FROM (SELECT 'name' AS cell, +old."name" AS was WHERE old."name" IS NOT new."name" COLLATE BINARY UNION ALL SELECT 'query' AS cell, +old."query" AS was WHERE old."query" IS NOT new."query" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'saved_searches' AND row_key = lower(old.name) AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_saved_searches_deleted AFTER DELETE ON saved_searches WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'saved_searches', lower(old.name), '', cell, was FROM (SELECT 'name' AS cell, +old."name" AS was UNION ALL SELECT 'query' AS cell, +old."query" AS was UNION ALL SELECT 'seen_up_to' AS cell, +old."seen_up_to" AS was UNION ALL SELECT 'seen' AS cell, +old."seen" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'saved_searches' AND row_key = lower(old.name) AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_saved_searches_inserted AFTER INSERT ON saved_searches WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'saved_searches', lower(new.name), '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'saved_searches' AND row_key = lower(new.name) AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_saved_searches_inserting BEFORE INSERT ON saved_searches WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), 'saved_searches', lower(new.name), '', cell, was FROM (SELECT 'name' AS cell, +t."name" AS was FROM saved_searches t WHERE t.name = new.name UNION ALL SELECT 'query' AS cell, +t."query" AS was FROM saved_searches t WHERE t.name = new.name UNION ALL SELECT 'seen_up_to' AS cell, +t."seen_up_to" AS was FROM saved_searches t WHERE t.name = new.name UNION ALL SELECT 'seen' AS cell, +t."seen" AS was FROM saved_searches t WHERE t.name = new.name UNION ALL SELECT '' AS cell, 1 AS was FROM saved_searches t WHERE t.name = new.name) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = 'saved_searches' AND row_key = lower(new.name) AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_screen_skips_updated AFTER UPDATE OF query, paper ON _screen_skips WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_screen_skips', +old.id, '', cell, was FROM (SELECT 'query' AS cell, +old."query" AS was WHERE old."query" IS NOT new."query" COLLATE BINARY UNION ALL SELECT 'paper' AS cell, +old."paper" AS was WHERE old."paper" IS NOT new."paper" COLLATE BINARY) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_screen_skips' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_screen_skips_deleted AFTER DELETE ON _screen_skips WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_screen_skips', +old.id, '', cell, was FROM (SELECT 'query' AS cell, +old."query" AS was UNION ALL SELECT 'paper' AS cell, +old."paper" AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_screen_skips' AND row_key = +old.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_screen_skips_inserted AFTER INSERT ON _screen_skips WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_screen_skips', +new.id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_screen_skips' AND row_key = +new.id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER former_papers_deleting BEFORE DELETE ON papers WHEN NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    DELETE FROM _former_papers WHERE id = old.id;
    INSERT INTO _former_papers (id, anchor, key, label, year, added) VALUES (old.id, coalesce((SELECT anchor FROM paper_keys WHERE paper_id = old.id ORDER BY id), (SELECT min(id) FROM records WHERE paper_id = old.id)), old.key, coalesce(old.title, old.label), old.year, old.added);
END;
CREATE TRIGGER papers_renumbered AFTER UPDATE OF id ON papers WHEN old.id != new.id AND NOT EXISTS (SELECT 1 FROM _own_write) BEGIN
    UPDATE records SET paper_id = new.id WHERE paper_id = old.id;
    UPDATE paper_keys SET paper_id = new.id WHERE paper_id = old.id;
    UPDATE marks SET paper_id = new.id WHERE paper_id = old.id;
    UPDATE notes SET paper_id = new.id WHERE paper_id = old.id;
    DELETE FROM paper_authors WHERE paper_id = old.id;
    DELETE FROM appearances WHERE paper_id = old.id;
    DELETE FROM paper_tags WHERE paper_id = old.id;
    DELETE FROM acronyms WHERE paper_id = old.id;
    DELETE FROM links WHERE paper_id = old.id;
    DELETE FROM paper_links WHERE paper_id = old.id;
    DELETE FROM paper_links WHERE other_id = old.id;
    DELETE FROM _pending WHERE paper = old.id;
END;
CREATE TRIGGER notes_moved AFTER UPDATE OF paper_id ON notes WHEN NOT EXISTS (SELECT 1 FROM _own_write) AND new.paper_id != (SELECT paper_id FROM records WHERE id = new.anchor) BEGIN
    UPDATE notes SET anchor = (SELECT min(id) FROM records WHERE paper_id = new.paper_id) WHERE id = new.id;
END;
CREATE VIRTUAL TABLE _ USING fts5vocab(papers_fts, row);
CREATE INDEX ix_papers_brief ON papers (id, year, venue);
CREATE VIEW paper_tag_names AS
        SELECT p.key, coalesce(p.title, p.label) AS paper, p.year, p.venue, t.name AS tag, t.kind,
            pt.origin, pt.strength, pt.evidence
        FROM papers p CROSS JOIN paper_tags pt ON p.id = pt.paper_id
        JOIN tags t ON t.id = pt.tag_id;
CREATE VIEW paper_relations AS
        SELECT p.key, coalesce(p.title, p.label) AS paper, l.kind, o.key AS other_key,
            coalesce(o.title, o.label) AS other_paper, l.score, l.evidence
        FROM paper_links l JOIN papers p INDEXED BY ix_papers_brief ON p.id = l.paper_id
        JOIN papers o INDEXED BY ix_papers_brief ON o.id = l.other_id;
CREATE VIEW paper_topics AS
        SELECT paper_id, tag_id FROM paper_tags JOIN tags ON tags.id = tag_id
        WHERE kind = 'topic'
        UNION
        SELECT paper_id, parent_id FROM paper_tags JOIN tags ON tags.id = tag_id
        WHERE kind = 'topic' AND parent_id IS NOT NULL
        ORDER BY 1, 2;
CREATE VIEW tag_stats AS
        SELECT name AS tag, kind, papers, 1.0 * papers / (SELECT count(*) FROM papers) AS share
        FROM (SELECT name, kind, papers
              FROM (SELECT topic_id, count(DISTINCT paper_id) AS papers
                    FROM (SELECT id AS topic_id, id AS member_id FROM tags WHERE kind = 'topic'
                UNION SELECT parent_id, id FROM tags WHERE kind = 'topic' AND parent_id NOT NULL)
                    CROSS JOIN paper_tags ON tag_id = member_id GROUP BY topic_id)
              CROSS JOIN tags ON tags.id = topic_id
              UNION ALL
              SELECT name, kind, papers
              FROM (SELECT tag_id, count(*) AS papers FROM paper_tags GROUP BY tag_id)
              CROSS JOIN tags ON tags.id = tag_id WHERE kind != 'topic')
        ORDER BY papers DESC, name;
CREATE VIEW author_stats AS
        SELECT name AS author, papers, first_year, last_year
        FROM (SELECT author_id, count(DISTINCT paper_id) AS papers,
                  min(year) AS first_year, max(year) AS last_year
              FROM paper_authors CROSS JOIN papers INDEXED BY ix_papers_brief ON papers.id = paper_id
              GROUP BY author_id)
        CROSS JOIN authors ON authors.id = author_id ORDER BY papers DESC, name;
CREATE VIEW topic_trends AS
        SELECT name AS topic, year, sum(tagged) AS papers, total,
            1.0 * sum(tagged) / total AS share
        FROM (SELECT topic_id, year, count(DISTINCT paper_id) AS tagged
              FROM (SELECT id AS topic_id, id AS member_id FROM tags WHERE kind = 'topic'
                UNION SELECT parent_id, id FROM tags WHERE kind = 'topic' AND parent_id NOT NULL)
              CROSS JOIN paper_tags ON tag_id = member_id
              CROSS JOIN papers INDEXED BY ix_papers_brief ON papers.id = paper_id
              GROUP BY topic_id, year)
        JOIN tags ON tags.id = topic_id
        JOIN (SELECT year, count(*) AS total FROM papers GROUP BY year) USING (year)
        GROUP BY name, year ORDER BY name, year;
CREATE VIEW topic_venues AS
        SELECT name AS topic, venue, sum(tagged) AS papers, total,
            1.0 * sum(tagged) / total AS share
        FROM (SELECT topic_id, venue, count(DISTINCT paper_id) AS tagged
              FROM (SELECT id AS topic_id, id AS member_id FROM tags WHERE kind = 'topic'
                UNION SELECT parent_id, id FROM tags WHERE kind = 'topic' AND parent_id NOT NULL)
              CROSS JOIN paper_tags ON tag_id = member_id
              CROSS JOIN papers INDEXED BY ix_papers_brief ON papers.id = paper_id
              GROUP BY topic_id, venue)
        JOIN tags ON tags.id = topic_id
        JOIN (SELECT venue, count(*) AS total FROM papers GROUP BY venue) USING (venue)
        GROUP BY name, venue ORDER BY name, venue;
CREATE VIEW paper_overview AS
        SELECT p.id, p.key, coalesce(p.title, p.label) AS paper, p.authors, p.year, p.venue,
            p.decision, p.status,
            (SELECT group_concat(t.name, ', ') FROM paper_tags pt JOIN tags t ON t.id = pt.tag_id
                WHERE pt.paper_id = p.id AND t.kind IN ('user', 'topic')) AS tags,
            (SELECT url FROM links WHERE paper_id = p.id AND kind = 'code') AS code,
            p.citations, p.gist
        FROM papers p;
CREATE INDEX ix_paper_authors_orcid ON paper_authors (orcid) WHERE orcid IS NOT NULL;
CREATE TABLE _headings (
	paper_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	name TEXT NOT NULL, 
	qualifier TEXT NOT NULL, 
	major BOOLEAN NOT NULL, 
	PRIMARY KEY (paper_id, kind, name, qualifier), 
	FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
CREATE INDEX ix_headings_kind ON _headings (kind, name);
CREATE TABLE _attachments (
	record_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	path TEXT NOT NULL, 
	cited TEXT, 
	PRIMARY KEY (record_id, position), 
	FOREIGN KEY(record_id) REFERENCES records (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
CREATE INDEX ix_attachments_unread ON _attachments (record_id) WHERE position = 0 AND cited IS NULL;
CREATE TABLE _partial_sources (
	source_id INTEGER NOT NULL, 
	sha256 TEXT NOT NULL, 
	records INTEGER NOT NULL, 
	PRIMARY KEY (source_id), 
	FOREIGN KEY(source_id) REFERENCES sources (id) ON DELETE CASCADE
);
CREATE TABLE _packed_leaders (
	term TEXT NOT NULL, 
	papers TEXT NOT NULL, 
	PRIMARY KEY (term)
);
CREATE TABLE _search_lengths (
	paper INTEGER NOT NULL, 
	text INTEGER NOT NULL, 
	names INTEGER NOT NULL, 
	PRIMARY KEY (paper)
);
CREATE TRIGGER history_partial_sources_updated AFTER UPDATE OF sha256, records ON _partial_sources WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_partial_sources', +old.source_id, '', cell, was FROM (SELECT 'sha256' AS cell, +old.sha256 AS was WHERE old.sha256 IS NOT new.sha256 UNION ALL SELECT 'records' AS cell, +old.records AS was WHERE old.records IS NOT new.records) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_partial_sources' AND row_key = +old.source_id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_partial_sources_deleted AFTER DELETE ON _partial_sources WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_partial_sources', +old.source_id, '', cell, was FROM (SELECT 'sha256' AS cell, +old.sha256 AS was UNION ALL SELECT 'records' AS cell, +old.records AS was UNION ALL SELECT '' AS cell, 1 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_partial_sources' AND row_key = +old.source_id AND row_part = '' AND column_name IN ('', cell));
END;
CREATE TRIGGER history_partial_sources_inserted AFTER INSERT ON _partial_sources WHEN coalesce((SELECT max(id) FROM _own_write), 0) >= 0 BEGIN
    INSERT INTO _history_changes SELECT coalesce((SELECT max(id) FROM _own_write), 0), '_partial_sources', +new.source_id, '', cell, was FROM (SELECT '' AS cell, 0 AS was) WHERE NOT EXISTS (SELECT 1 FROM _history_changes WHERE step = coalesce((SELECT max(id) FROM _own_write), 0) AND table_name = '_partial_sources' AND row_key = +new.source_id AND row_part = '' AND column_name IN ('', cell));
END;
COMMIT;
