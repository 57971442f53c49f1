-- A miss counts only where the corpus holds something of the subject's kind. These answer that in one probe.
CREATE INDEX indicators_by_type ON indicators (type);
CREATE INDEX sessions_agentic ON sessions (agentic) WHERE agentic = 1;

-- What a feed would bring, for the Workers that read the corpus and do not know the feeds' settings.
-- `part` is null while the feed is switched off. `types` is a JSON list of indicator types, or null for any.
ALTER TABLE feeds ADD COLUMN part TEXT;
ALTER TABLE feeds ADD COLUMN types TEXT;

-- Leak-site posts that name their victim without a domain.
CREATE TABLE victim_posts (
  id INTEGER PRIMARY KEY,
  title TEXT NOT NULL COLLATE NOCASE,
  group_name TEXT NOT NULL COLLATE NOCASE,
  source TEXT NOT NULL,
  discovered INTEGER NOT NULL,
  -- A JSON list: see shared/corpus/kinds/victim-names.ts.
  name_keys TEXT NOT NULL,
  UNIQUE (source, title, group_name)
);

CREATE TABLE victim_post_keys (
  name_key TEXT NOT NULL,
  post_id INTEGER NOT NULL,
  PRIMARY KEY (name_key, post_id)
) WITHOUT ROWID;

CREATE TRIGGER victim_post_added AFTER INSERT ON victim_posts BEGIN
  INSERT INTO victim_post_keys SELECT value, NEW.id FROM json_each(NEW.name_keys);
END;

CREATE TRIGGER victim_post_removed AFTER DELETE ON victim_posts BEGIN
  DELETE FROM victim_post_keys WHERE post_id = OLD.id AND name_key IN (SELECT value FROM json_each(OLD.name_keys));
END;

-- Earlier syncs dropped those posts, so the feed reads its history once more.
UPDATE feeds SET cursor = json_set(cursor, '$.rereadMonth', cursor ->> '$.floor')
WHERE name = 'ransomware' AND cursor ->> '$.floor' IS NOT NULL;
