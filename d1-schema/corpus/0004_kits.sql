-- No page is stored. `profile` holds hashes (shared/kits/profile.ts), and `endpoints` addresses without their tokens.

-- Pages that the operator has labelled.
CREATE TABLE kits (
  id INTEGER PRIMARY KEY,
  fingerprint_id TEXT NOT NULL,
  source TEXT NOT NULL,
  family TEXT NOT NULL,
  labelled_at INTEGER NOT NULL,
  imported_at INTEGER NOT NULL,
  endpoints TEXT NOT NULL,
  search_keys TEXT NOT NULL,
  profile TEXT NOT NULL,
  UNIQUE (fingerprint_id, source)
);
CREATE INDEX kits_by_source ON kits (source);

-- The index of the similarity search.
CREATE TABLE kit_keys (
  search_key INTEGER NOT NULL,
  kit_id INTEGER NOT NULL,
  PRIMARY KEY (search_key, kit_id)
) WITHOUT ROWID;

CREATE TRIGGER kit_added AFTER INSERT ON kits BEGIN
  INSERT INTO kit_keys SELECT value, NEW.id FROM json_each(NEW.search_keys);
END;

CREATE TRIGGER kit_removed AFTER DELETE ON kits BEGIN
  DELETE FROM kit_keys WHERE kit_id = OLD.id AND search_key IN (SELECT value FROM json_each(OLD.search_keys));
END;

-- What each account has submitted. Only that account ever reads it.
CREATE TABLE kit_sightings (
  account_id TEXT NOT NULL,
  fingerprint_id TEXT NOT NULL,
  -- Empty for a page that was sent without its address.
  host TEXT NOT NULL,
  times INTEGER NOT NULL,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  endpoints TEXT NOT NULL,
  profile TEXT NOT NULL,
  UNIQUE (account_id, fingerprint_id, host)
);
CREATE INDEX kit_sightings_by_age ON kit_sightings (last_seen);
