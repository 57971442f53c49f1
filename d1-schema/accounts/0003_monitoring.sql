CREATE INDEX notices_by_account ON notices (account_id);

CREATE TABLE reports (
  id_hash TEXT NOT NULL UNIQUE,
  account_id TEXT NOT NULL REFERENCES accounts (id),
  label_sealed TEXT NOT NULL,
  summary_sealed TEXT NOT NULL
);
CREATE INDEX reports_by_account ON reports (account_id);

CREATE INDEX accounts_with_webhook ON accounts (id) WHERE wants_notices;

CREATE TABLE assets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  account_id TEXT NOT NULL REFERENCES accounts (id),
  -- In the form of an indicator's key, so that one index finds the assets both above and under an indicator.
  key TEXT NOT NULL,
  type TEXT NOT NULL,
  value TEXT NOT NULL,
  -- A range's key from its slash on; otherwise null.
  mask TEXT,
  -- JSON: where each walk over the corpus ended at registration. Records up to there raise no alert.
  known TEXT NOT NULL,
  UNIQUE (account_id, key)
);
CREATE INDEX assets_by_key ON assets (key);
CREATE INDEX assets_by_mask ON assets (mask) WHERE mask IS NOT NULL;

-- Keeps an indicator that is delisted and listed again from raising a second alert.
CREATE TABLE asset_alerts (
  asset_id INTEGER NOT NULL REFERENCES assets (id) ON DELETE CASCADE,
  indicator_hash TEXT NOT NULL,
  PRIMARY KEY (asset_id, indicator_hash)
) WITHOUT ROWID;

-- How far each walk over the corpus has been matched. It moves in the same commit as the alerts.
CREATE TABLE match_cursors (part TEXT PRIMARY KEY, position INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO match_cursors VALUES ('indicators', 0), ('victims', 0), ('sessions', 0), ('machine_credentials', 0);
