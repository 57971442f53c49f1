-- Its feed gives it no date and still lists it, so it was last seen at that feed's last good sync.
ALTER TABLE sightings ADD COLUMN standing INTEGER NOT NULL DEFAULT 0;

-- MISP's warning lists. `entries` is a JSON list of hosts or ranges.
CREATE TABLE warning_lists (name TEXT PRIMARY KEY, digest TEXT NOT NULL, entries TEXT NOT NULL);

-- How far the stored indicators have been held against the allow-list of this `version`. One row.
CREATE TABLE review (position INTEGER NOT NULL, version TEXT NOT NULL);
INSERT INTO review VALUES (0, '');

-- Tables whose texts may still hold secrets from `position` on. SQL cannot tell a secret, so the cron cleans them
-- (shared/corpus/clean.ts) and then deletes the row.
CREATE TABLE uncleaned (name TEXT PRIMARY KEY, position INTEGER NOT NULL DEFAULT 0);
INSERT INTO uncleaned (name)
SELECT value FROM json_each('["loads", "sessions", "machine_credentials", "identity_links", "cards", "victims",
  "chatter", "kits", "sightings", "publications"]');
