-- Times are epoch milliseconds unless a comment says otherwise.

-- `key` sorts whatever lies under one domain or range together: see shared/corpus/indicators/keys.ts.
-- An email or a phone is only a keyed hash in `key`, with an empty `value`.
CREATE TABLE indicators (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  value TEXT NOT NULL
);

-- What one source says of one indicator. It is live until `expires_at`, which a delisting brings forward.
CREATE TABLE sightings (
  indicator_id INTEGER NOT NULL,
  source TEXT NOT NULL,
  malware TEXT COLLATE NOCASE,
  actor TEXT COLLATE NOCASE,
  confidence INTEGER NOT NULL,
  reference TEXT,
  -- Null where the source gave no date; `listed_at` then stands in.
  first_seen INTEGER,
  last_seen INTEGER,
  listed_at INTEGER NOT NULL,
  written_at INTEGER NOT NULL,
  -- 9e15 is never.
  expires_at INTEGER NOT NULL,
  publish INTEGER NOT NULL,
  PRIMARY KEY (indicator_id, source)
) WITHOUT ROWID;
CREATE INDEX sightings_by_source ON sightings (source);
CREATE INDEX sightings_by_malware ON sightings (malware) WHERE malware IS NOT NULL;
CREATE INDEX sightings_by_actor ON sightings (actor) WHERE actor IS NOT NULL;
CREATE INDEX sightings_by_expiry ON sightings (expires_at) WHERE expires_at < 9000000000000000;

-- Listed domains without their public suffix, by indicator id.
CREATE VIRTUAL TABLE domain_names USING fts5(name, tokenize = 'trigram', content = '', contentless_delete = 1);

-- Indicators as they became live, in commit order.
CREATE TABLE arrivals (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  indicator_id INTEGER NOT NULL,
  arrived_at INTEGER NOT NULL
);

-- The current version of each object in the TAXII and MISP feeds. A revoked one outlives its indicator.
CREATE TABLE publications (
  -- Microseconds, from `clock`. It is the date added, the version and the order of paging.
  added_at INTEGER PRIMARY KEY,
  created_at INTEGER NOT NULL,
  indicator_id INTEGER NOT NULL,
  -- The random part of the object's UUID; the rest is `indicator_id`.
  nonce TEXT NOT NULL,
  -- Microseconds, or 0. Revoking is final in STIX, so an indicator that returns gets a second row.
  revoked_at INTEGER NOT NULL DEFAULT 0,
  live INTEGER NOT NULL,
  type TEXT NOT NULL,
  value TEXT NOT NULL,
  -- A JSON list.
  sources TEXT NOT NULL,
  malware TEXT,
  actor TEXT,
  reference TEXT,
  confidence INTEGER NOT NULL,
  valid_from INTEGER NOT NULL,
  valid_until INTEGER NOT NULL,
  -- When maintenance next renews, ends or drops it.
  due_at INTEGER NOT NULL,
  UNIQUE (indicator_id, revoked_at)
);
CREATE INDEX publications_by_due ON publications (due_at);

-- One row: the last microsecond handed out, and the highest indicator id before the write in progress.
CREATE TABLE clock (tick INTEGER NOT NULL, known_id INTEGER NOT NULL);
INSERT INTO clock VALUES (0, 0);

-- Indicators whose publication may be out of date. The transaction that fills it also empties it.
CREATE TABLE unsettled (indicator_id INTEGER PRIMARY KEY);

CREATE TRIGGER sighting_added AFTER INSERT ON sightings BEGIN
  INSERT INTO unsettled SELECT NEW.indicator_id WHERE NEW.publish ON CONFLICT DO NOTHING;
  INSERT INTO arrivals (indicator_id, arrived_at) SELECT NEW.indicator_id, NEW.written_at
  WHERE NEW.expires_at > NEW.written_at AND NOT EXISTS (
    SELECT 1 FROM sightings WHERE indicator_id = NEW.indicator_id AND source <> NEW.source AND expires_at > NEW.written_at
  );
END;

CREATE TRIGGER sighting_changed AFTER UPDATE ON sightings
WHEN (OLD.malware, OLD.actor, OLD.confidence, OLD.reference, OLD.first_seen, OLD.expires_at, OLD.publish)
  IS NOT (NEW.malware, NEW.actor, NEW.confidence, NEW.reference, NEW.first_seen, NEW.expires_at, NEW.publish)
BEGIN
  INSERT INTO unsettled VALUES (NEW.indicator_id) ON CONFLICT DO NOTHING;
  INSERT INTO arrivals (indicator_id, arrived_at) SELECT NEW.indicator_id, NEW.written_at
  WHERE OLD.expires_at <= NEW.written_at AND NEW.expires_at > NEW.written_at AND NOT EXISTS (
    SELECT 1 FROM sightings WHERE indicator_id = NEW.indicator_id AND source <> NEW.source AND expires_at > NEW.written_at
  );
END;

CREATE TRIGGER sighting_removed AFTER DELETE ON sightings BEGIN
  INSERT INTO unsettled VALUES (OLD.indicator_id) ON CONFLICT DO NOTHING;
  DELETE FROM indicators WHERE id = OLD.indicator_id
    AND NOT EXISTS (SELECT 1 FROM sightings WHERE indicator_id = OLD.indicator_id);
END;

CREATE TRIGGER domain_removed AFTER DELETE ON indicators WHEN OLD.type = 'domain' BEGIN
  DELETE FROM domain_names WHERE rowid = OLD.id;
END;

-- Below, `host_key` is a domain in the form of an indicator's key, and ids rise in commit order.

CREATE TABLE sessions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  email_hash TEXT NOT NULL,
  -- Of the email's domain.
  host_key TEXT NOT NULL,
  domain TEXT NOT NULL,
  session_type TEXT NOT NULL,
  cookie_name TEXT NOT NULL,
  source TEXT NOT NULL,
  agentic INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  seen_at INTEGER,
  ingested_at INTEGER NOT NULL,
  UNIQUE (email_hash, domain, session_type, cookie_name, source)
);
CREATE INDEX sessions_by_host ON sessions (host_key);
CREATE INDEX sessions_by_source ON sessions (source);

CREATE TABLE identity_links (
  email_hash TEXT NOT NULL,
  link_hash TEXT NOT NULL,
  source TEXT NOT NULL,
  -- A phone or a domain.
  sealed TEXT NOT NULL,
  UNIQUE (email_hash, link_hash, source)
);
CREATE INDEX identity_links_by_source ON identity_links (source);

CREATE TABLE cards (
  card_hash TEXT NOT NULL,
  source TEXT NOT NULL,
  bin TEXT NOT NULL,
  sealed_last4 TEXT NOT NULL,
  first_seen INTEGER,
  ingested_at INTEGER NOT NULL,
  UNIQUE (card_hash, source)
);
CREATE INDEX cards_by_bin ON cards (bin);
CREATE INDEX cards_by_source ON cards (source);

CREATE TABLE machine_credentials (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  host_key TEXT NOT NULL,
  type TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  source TEXT NOT NULL,
  preview TEXT,
  seen_at INTEGER,
  ingested_at INTEGER NOT NULL,
  UNIQUE (host_key, type, fingerprint, source)
);
CREATE INDEX machine_credentials_by_source ON machine_credentials (source);

CREATE TABLE victims (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  host_key TEXT NOT NULL,
  group_name TEXT NOT NULL COLLATE NOCASE,
  source TEXT NOT NULL,
  discovered INTEGER NOT NULL,
  UNIQUE (host_key, group_name, source)
);
CREATE INDEX victims_by_source ON victims (source);

CREATE TABLE chatter (
  cve_id TEXT NOT NULL,
  source TEXT NOT NULL,
  seen_at INTEGER NOT NULL,
  reference TEXT NOT NULL,
  UNIQUE (cve_id, source, seen_at, reference)
);
CREATE INDEX chatter_by_source ON chatter (source);
