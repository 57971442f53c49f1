-- The record of each feed's syncs. A queue message only hurries what this table asks for.
CREATE TABLE feeds (
  name TEXT PRIMARY KEY,
  -- When a sync was last asked for; null once a Worker has taken it up.
  wanted_at INTEGER,
  forced INTEGER NOT NULL DEFAULT 0,
  -- Its data may have come under terms that forbid commercial use.
  restricted INTEGER NOT NULL DEFAULT 0,
  -- The running sync renews its lease, so one that has lapsed marks a crash.
  lease TEXT,
  lease_until INTEGER NOT NULL DEFAULT 0,
  next_at INTEGER NOT NULL DEFAULT 0,
  -- Attempts since the last success, counted as they start so that a crash counts too.
  attempts INTEGER NOT NULL DEFAULT 0,
  last_attempt INTEGER,
  last_success INTEGER,
  error TEXT,
  -- What the data still lacked after the last good sync.
  gap TEXT,
  records INTEGER NOT NULL DEFAULT 0,
  skipped INTEGER NOT NULL DEFAULT 0,
  -- JSON: validators for conditional requests, and how far a back-fill has come.
  cursor TEXT NOT NULL DEFAULT '{}'
) WITHOUT ROWID;

CREATE TABLE kev (
  cve_id TEXT PRIMARY KEY,
  vendor_key TEXT NOT NULL,
  date_added TEXT NOT NULL,
  entry TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX kev_by_vendor ON kev (vendor_key);
CREATE VIRTUAL TABLE kev_words USING fts5 (cve_id UNINDEXED, names, prose);

-- Nearly every score changes daily. A row holds the hundred CVEs that differ only in their last two digits, as
-- {"28": [score, percentile]}, so a day costs thousands of row writes instead of hundreds of thousands.
CREATE TABLE epss (
  block TEXT PRIMARY KEY,
  scores TEXT NOT NULL
);

CREATE TABLE attack_groups (
  id TEXT PRIMARY KEY,
  profile TEXT NOT NULL
);
CREATE TABLE attack_names (
  name_key TEXT NOT NULL,
  -- 0 for a group's own name or number, 1 for an alias, which several groups may share.
  rank INTEGER NOT NULL,
  group_id TEXT NOT NULL,
  PRIMARY KEY (name_key, rank, group_id)
) WITHOUT ROWID;

CREATE TABLE sanctioned_wallets (address TEXT PRIMARY KEY) WITHOUT ROWID;
