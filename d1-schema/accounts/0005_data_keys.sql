-- Which data keys this data was written under, by fingerprint. Cloudflare never gives a secret back, so this one
-- row is how a deployment tells whether the key that it was handed is the right one.
CREATE TABLE data_keys (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  record TEXT NOT NULL
);
