-- The latest version of each server in the MCP registry, deleted ones too.
CREATE TABLE mcp_servers (
  name TEXT PRIMARY KEY,
  -- Of the earliest version seen, so that a new release does not make a server younger than its imitator.
  published_at INTEGER,
  record TEXT NOT NULL,
  -- JSON: the [kind, key] pairs that it is found by. The triggers below keep `mcp_keys` in step.
  keys TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE mcp_keys (
  kind TEXT NOT NULL,
  -- A near miss is about as long as what it imitates.
  length INTEGER NOT NULL,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (kind, length, key, name)
) WITHOUT ROWID;

CREATE TRIGGER mcp_server_added AFTER INSERT ON mcp_servers
BEGIN
  INSERT INTO mcp_keys SELECT DISTINCT value ->> 0, length(value ->> 1), value ->> 1, NEW.name FROM json_each(NEW.keys);
END;

CREATE TRIGGER mcp_server_changed AFTER UPDATE ON mcp_servers WHEN NEW.keys <> OLD.keys
BEGIN
  -- Without the casts, the primary key would not be used past its first column.
  DELETE FROM mcp_keys WHERE (kind, length, key, name) IN (
    SELECT CAST(value ->> 0 AS TEXT), CAST(length(value ->> 1) AS INTEGER), CAST(value ->> 1 AS TEXT),
      CAST(OLD.name AS TEXT)
    FROM json_each(OLD.keys)
  );
  INSERT INTO mcp_keys SELECT DISTINCT value ->> 0, length(value ->> 1), value ->> 1, NEW.name FROM json_each(NEW.keys);
END;
