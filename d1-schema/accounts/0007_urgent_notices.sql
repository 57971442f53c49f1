-- These are read before an account's matches, of which one import can raise tens of thousands.
CREATE INDEX notices_urgent ON notices (account_id) WHERE type <> 'asset.matched';
