-- Amounts are integer micro-dollars and times are epoch milliseconds.

CREATE TABLE accounts (
  id TEXT PRIMARY KEY,
  email_sealed TEXT NOT NULL,
  plan TEXT NOT NULL,
  active INTEGER NOT NULL DEFAULT 1,
  -- Calls that nothing else covers are billed to a card.
  card_on_file INTEGER NOT NULL DEFAULT 0,
  -- A webhook is registered, so notices are worth keeping.
  wants_notices INTEGER NOT NULL DEFAULT 0,
  -- From here on only the ledger's trigger writes.
  balance INTEGER NOT NULL DEFAULT 0 CHECK (balance >= 0),
  owed INTEGER NOT NULL DEFAULT 0 CHECK (owed >= 0),
  free_calls INTEGER NOT NULL CHECK (free_calls >= 0),
  month TEXT NOT NULL DEFAULT '',
  month_calls INTEGER NOT NULL DEFAULT 0,
  month_plan_calls INTEGER NOT NULL DEFAULT 0,
  created_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE api_keys (
  hash TEXT PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  account_id TEXT NOT NULL REFERENCES accounts (id),
  label TEXT,
  last4 TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  revoked_at INTEGER
) WITHOUT ROWID;
CREATE INDEX api_keys_by_account ON api_keys (account_id);

-- Append-only, except for the state of a row's metering event and for retention.
CREATE TABLE ledger (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  -- A charge's id is its request id, so committing it twice adds nothing.
  id TEXT NOT NULL UNIQUE,
  -- Null for a call paid by x402.
  account_id TEXT,
  kind TEXT NOT NULL CHECK (kind IN ('charge', 'reversal', 'void', 'grant', 'repayment', 'carry_forward')),
  check_name TEXT,
  -- "none" is a call that cost nothing: a free action, or no verdict.
  cover TEXT CHECK (cover IN ('plan', 'free', 'credits', 'card', 'owed', 'x402', 'none')),
  price INTEGER NOT NULL DEFAULT 0,
  delta INTEGER NOT NULL DEFAULT 0,
  owed_delta INTEGER NOT NULL DEFAULT 0,
  -- 1 for a call that something had to cover, -1 for its reversal.
  calls INTEGER NOT NULL DEFAULT 0,
  -- The UTC day that the row counts toward. A reversal has its charge's.
  day TEXT NOT NULL,
  reference TEXT,
  event TEXT CHECK (event IN ('pending', 'sending', 'delivered', 'cancelled')),
  created_at INTEGER NOT NULL
);
CREATE INDEX ledger_by_account ON ledger (account_id, seq);
CREATE INDEX ledger_outbox ON ledger (seq) WHERE event IN ('pending', 'sending');
CREATE INDEX ledger_by_age ON ledger (created_at) WHERE reference IS NULL AND kind <> 'carry_forward';

CREATE TRIGGER ledger_moves_account AFTER INSERT ON ledger WHEN NEW.kind <> 'carry_forward'
BEGIN
  UPDATE accounts SET
    balance = balance + NEW.delta,
    owed = owed + NEW.owed_delta,
    free_calls = free_calls - NEW.calls * (NEW.cover IS 'free'),
    month_calls = month_calls * (month >= substr(NEW.day, 1, 7)) + NEW.calls * (month <= substr(NEW.day, 1, 7)),
    month_plan_calls = month_plan_calls * (month >= substr(NEW.day, 1, 7))
      + NEW.calls * (month <= substr(NEW.day, 1, 7)) * (NEW.cover IS 'plan'),
    month = max(month, substr(NEW.day, 1, 7))
  WHERE id = NEW.account_id;
END;

-- What the delivered metering events add up to. Calls paid by x402 are under the account "x402".
CREATE TABLE daily_usage (
  account_id TEXT NOT NULL,
  day TEXT NOT NULL,
  check_name TEXT NOT NULL,
  calls INTEGER NOT NULL,
  charged INTEGER NOT NULL,
  PRIMARY KEY (account_id, day, check_name)
) WITHOUT ROWID;

CREATE TRIGGER event_adds_usage AFTER UPDATE OF event ON ledger WHEN NEW.event = 'delivered' AND OLD.event <> 'delivered'
BEGIN
  INSERT INTO daily_usage VALUES (
    coalesce(NEW.account_id, 'x402'), NEW.day, NEW.check_name, NEW.calls,
    NEW.calls * NEW.price * (NEW.cover NOT IN ('plan', 'free'))
  )
  ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, charged = charged + excluded.charged;
END;

-- Charged answers, kept under their idempotency key.
CREATE TABLE answers (
  idempotency_hash TEXT PRIMARY KEY,
  request_id TEXT NOT NULL UNIQUE,
  fingerprint TEXT NOT NULL,
  charged INTEGER NOT NULL,
  body_sealed TEXT NOT NULL,
  -- A retry has received it, so its charge stands even if the first caller got an error.
  replayed INTEGER NOT NULL DEFAULT 0,
  expires_at INTEGER NOT NULL
);
CREATE INDEX answers_by_expiry ON answers (expires_at);

-- The outbox of webhook events. A row goes once the account's webhook object has taken it.
CREATE TABLE notices (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL,
  type TEXT NOT NULL,
  payload_sealed TEXT NOT NULL,
  created_at INTEGER NOT NULL
);
