-- Which feed or import has filled which part of the corpus. A part without a row was never loaded.
CREATE TABLE loads (
  part TEXT NOT NULL,
  source TEXT NOT NULL,
  loaded_at INTEGER NOT NULL,
  -- Null for an import, which does not go stale.
  stale_at INTEGER,
  PRIMARY KEY (part, source)
) WITHOUT ROWID;
