CREATE INDEX notices_by_account ON notices (account_id);
