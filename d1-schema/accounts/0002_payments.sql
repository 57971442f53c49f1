-- One row per x402 payment, from its claim on. A final row stays, emptied, so that no payment is ever taken twice.
CREATE TABLE payments (
  -- The request that claimed it, which is also the id of its ledger row.
  id TEXT PRIMARY KEY,
  -- A hash of what the chain lets happen only once.
  payment_key TEXT NOT NULL,
  -- A hash of the whole signed payment, which only its holder can present again.
  proof TEXT NOT NULL,
  -- A keyed hash of the route and the request. The payment's signature covers neither.
  fingerprint TEXT NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('verifying', 'working', 'settling', 'settled', 'failed')),
  check_name TEXT NOT NULL,
  price INTEGER NOT NULL,
  network TEXT NOT NULL,
  -- A keyed hash of the verified payer.
  payer TEXT,
  -- Until then a request or the cron is at work on it.
  held_until INTEGER NOT NULL,
  -- When the cron next tries to learn the outcome.
  retry_at INTEGER,
  -- When the facilitator refused the first attempt to settle, which counts against the payer.
  refused_at INTEGER,
  transaction_id TEXT,
  settlement_sealed TEXT,
  answer_sealed TEXT,
  answer_until INTEGER,
  created_at INTEGER NOT NULL
);
-- Anyone can copy a payer and a nonce, so until it is verified a claim shuts out only copies with the same signature.
CREATE UNIQUE INDEX payments_by_proof ON payments (payment_key, proof);
CREATE UNIQUE INDEX payments_verified ON payments (payment_key) WHERE state <> 'verifying';
CREATE INDEX payments_claimed ON payments (held_until) WHERE state IN ('verifying', 'working');
CREATE INDEX payments_unknown ON payments (retry_at) WHERE state = 'settling';
CREATE INDEX payments_refused ON payments (payer, refused_at) WHERE refused_at IS NOT NULL;
CREATE INDEX payments_answered ON payments (answer_until) WHERE answer_until IS NOT NULL;
