-- Watches and findings live in each account's own object. These tables lead to it from outside.

-- Who watches a subject, by its keyed hash: for imports, and for erasure.
CREATE TABLE watched_subjects (
  hash TEXT NOT NULL,
  watch_id TEXT NOT NULL,
  account_id TEXT NOT NULL,
  PRIMARY KEY (hash, watch_id)
) WITHOUT ROWID;

-- How far each walk over the corpus has been held against them.
CREATE TABLE watch_cursors (part TEXT PRIMARY KEY, position INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO watch_cursors VALUES ('indicators', 0), ('victims', 0), ('sessions', 0), ('machine_credentials', 0);

-- The domains that are matched against names as they appear, in pieces that fit a row.
CREATE TABLE watched_brands (
  watch_id TEXT NOT NULL,
  piece INTEGER NOT NULL,
  account_id TEXT NOT NULL,
  brands_sealed TEXT NOT NULL,
  PRIMARY KEY (watch_id, piece)
);

-- It rises whenever those change.
CREATE TABLE brands_version (id INTEGER PRIMARY KEY CHECK (id = 1), version INTEGER NOT NULL);
INSERT INTO brands_version VALUES (1, 0);
