-- A TLP marking as its rank: 0 unmarked, 1 CLEAR, 2 GREEN, 3 AMBER, 4 AMBER+STRICT, 5 RED. A sighting of 3 or more
-- always has `publish` off.
ALTER TABLE sightings ADD COLUMN tlp INTEGER NOT NULL DEFAULT 0;
ALTER TABLE publications ADD COLUMN tlp INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER sighting_marked AFTER UPDATE OF tlp ON sightings WHEN OLD.tlp <> NEW.tlp BEGIN
  INSERT INTO unsettled VALUES (NEW.indicator_id) ON CONFLICT DO NOTHING;
END;

-- MISP's events. One holds the publications of its `source` that were added from `first_at` to `last_at`, in
-- microseconds. What was published before this table existed is filed by the next writes and runs of the cron.
CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- The random part of its UUID; the rest is `id`.
  nonce TEXT NOT NULL,
  -- Empty for revoked publications, which name none.
  source TEXT NOT NULL,
  -- Days since 1970.
  day INTEGER NOT NULL,
  -- From 0. A busy day has several parts.
  part INTEGER NOT NULL,
  -- The versions that this part and the day's earlier ones were given, of which some may since have been replaced.
  filed INTEGER NOT NULL,
  first_at INTEGER NOT NULL,
  last_at INTEGER NOT NULL UNIQUE,
  UNIQUE (source, day, part)
);
CREATE INDEX events_by_start ON events (source, first_at);
CREATE INDEX publications_by_source ON publications (CAST(coalesce(sources ->> 0, '') AS TEXT));
-- Event 1 stands for the whole feed, so its id is used up.
INSERT INTO events VALUES (1, '', '', 0, 0, 0, 0, 0);
DELETE FROM events;
INSERT INTO uncleaned (name) VALUES ('events');

-- The plain lists. `version` is the date added of the last change, and 0 until something is published in the list.
CREATE TABLE lists (name TEXT PRIMARY KEY, version INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO lists (name) VALUES ('ipv4'), ('ipv6'), ('domains'), ('urls');

-- Where a page of a MISP search starts, under a keyed hash of the caller's key id, the filters and the page number.
CREATE TABLE bookmarks (page TEXT PRIMARY KEY, position INTEGER NOT NULL, expires_at INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX bookmarks_by_expiry ON bookmarks (expires_at);
