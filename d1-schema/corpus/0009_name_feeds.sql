-- The Certificate Transparency logs that are followed. No name from them is stored here.
CREATE TABLE ct_logs (
  -- The monitoring prefix, ending in a slash.
  url TEXT PRIMARY KEY,
  -- JSON: see shared/watches/stream/ct/log-state.ts.
  state TEXT NOT NULL
) WITHOUT ROWID;

-- How far `arrivals` has been matched against the watched brands.
CREATE TABLE brand_cursor (id INTEGER PRIMARY KEY CHECK (id = 1), position INTEGER NOT NULL);
INSERT INTO brand_cursor SELECT 1, coalesce(max(seq), 0) FROM arrivals;
