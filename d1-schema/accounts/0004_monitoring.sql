CREATE INDEX notices_by_account ON notices (account_id);

CREATE TABLE reports (
  id_hash TEXT NOT NULL UNIQUE,
  account_id TEXT NOT NULL REFERENCES accounts (id),
  label_sealed TEXT NOT NULL,
  summary_sealed TEXT NOT NULL
);
CREATE INDEX reports_by_account ON reports (account_id);
