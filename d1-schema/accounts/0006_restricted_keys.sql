-- What a key may do. The defaults are every right, which the keys from before this file keep.
-- `checks` is a JSON list of names, or null for all.
ALTER TABLE api_keys ADD COLUMN checks TEXT;
ALTER TABLE api_keys ADD COLUMN may_read_feeds INTEGER NOT NULL DEFAULT 1;
ALTER TABLE api_keys ADD COLUMN may_manage INTEGER NOT NULL DEFAULT 1;
ALTER TABLE api_keys ADD COLUMN expires_at INTEGER;
ALTER TABLE api_keys ADD COLUMN monthly_limit INTEGER;
-- The list price of its verdicts in `spent_month`. Only the trigger writes these two, and only for a key with a limit.
ALTER TABLE api_keys ADD COLUMN spent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE api_keys ADD COLUMN spent_month TEXT NOT NULL DEFAULT '';

-- Null for a row that no key caused, and for those from before this file.
ALTER TABLE ledger ADD COLUMN key_id TEXT;

CREATE TRIGGER ledger_moves_key AFTER INSERT ON ledger WHEN NEW.key_id IS NOT NULL
BEGIN
  UPDATE api_keys SET
    spent = spent * (spent_month >= substr(NEW.day, 1, 7)) + NEW.calls * NEW.price * (spent_month <= substr(NEW.day, 1, 7)),
    spent_month = max(spent_month, substr(NEW.day, 1, 7))
  WHERE id = NEW.key_id AND monthly_limit IS NOT NULL;
END;

-- Daily usage is now kept for each key. What no key is known for is under the empty one.
DROP TRIGGER event_adds_usage;
ALTER TABLE daily_usage RENAME TO daily_usage_by_account;
CREATE TABLE daily_usage (
  account_id TEXT NOT NULL,
  day TEXT NOT NULL,
  check_name TEXT NOT NULL,
  calls INTEGER NOT NULL,
  charged INTEGER NOT NULL,
  key_id TEXT NOT NULL,
  PRIMARY KEY (account_id, day, check_name, key_id)
) WITHOUT ROWID;
INSERT INTO daily_usage SELECT *, '' FROM daily_usage_by_account;
DROP TABLE daily_usage_by_account;

CREATE TRIGGER event_adds_usage AFTER UPDATE OF event ON ledger WHEN NEW.event = 'delivered' AND OLD.event <> 'delivered'
BEGIN
  INSERT INTO daily_usage VALUES (
    coalesce(NEW.account_id, 'x402'), NEW.day, NEW.check_name, NEW.calls,
    NEW.calls * NEW.price * (NEW.cover NOT IN ('plan', 'free')), coalesce(NEW.key_id, '')
  )
  ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, charged = charged + excluded.charged;
END;

CREATE INDEX payments_by_payer ON payments (payer, created_at) WHERE payer IS NOT NULL;
