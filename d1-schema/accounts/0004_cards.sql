-- The plan that the operator gave. `plan` is the best of this and those that the account's subscriptions pay for.
ALTER TABLE accounts ADD COLUMN own_plan TEXT NOT NULL DEFAULT 'personal';
UPDATE accounts SET own_plan = plan;

CREATE TABLE stripe_subscriptions (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL REFERENCES accounts (id),
  customer TEXT NOT NULL,
  offer TEXT NOT NULL,
  status TEXT NOT NULL,
  -- These two order what Stripe says of a subscription. The time is Stripe's, in seconds.
  stage INTEGER NOT NULL,
  as_of INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX stripe_subscriptions_by_account ON stripe_subscriptions (account_id);

-- The latest Checkout session for each subscription on offer.
CREATE TABLE stripe_checkouts (
  account_id TEXT NOT NULL REFERENCES accounts (id),
  offer TEXT NOT NULL,
  session TEXT NOT NULL,
  PRIMARY KEY (account_id, offer)
) WITHOUT ROWID;

-- Top-ups by payment intent. The four amounts from Stripe only grow, so the order of its events does not matter.
CREATE TABLE stripe_payments (
  id TEXT PRIMARY KEY,
  -- Null while only a refund or a dispute has been heard of.
  account_id TEXT,
  paid INTEGER NOT NULL DEFAULT 0,
  refunded INTEGER NOT NULL DEFAULT 0,
  disputed INTEGER NOT NULL DEFAULT 0,
  reinstated INTEGER NOT NULL DEFAULT 0,
  -- What the ledger has taken back so far.
  withdrawn INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Meter events on their way to Stripe. What one holds never changes, so its id can be its identifier there.
CREATE TABLE meter_events (
  id TEXT PRIMARY KEY,
  account_id TEXT NOT NULL,
  -- A JSON list of ledger ids, and the sum of their prices.
  charges TEXT NOT NULL,
  amount INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  leased_until INTEGER NOT NULL DEFAULT 0,
  -- The first attempt that Stripe may have counted without telling us.
  doubtful_since INTEGER
);
CREATE INDEX meter_events_by_account ON meter_events (account_id);

CREATE TABLE signups (
  token_hash TEXT PRIMARY KEY,
  email_sealed TEXT,
  -- A second use breaks the check, which rolls back the account that it would have opened.
  uses INTEGER NOT NULL DEFAULT 0 CHECK (uses <= 1),
  expires_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX signups_by_expiry ON signups (expires_at);

-- Keyed hashes of the mailboxes that have had their free calls.
CREATE TABLE mailboxes (hash TEXT PRIMARY KEY) WITHOUT ROWID;
