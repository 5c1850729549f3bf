ALTER TABLE sources ADD COLUMN removed_at timestamptz;
COMMENT ON COLUMN sources.removed_at IS 'When the operator removed the source. The row stays, closed, for its items and its interval.';

CREATE TABLE ledger_start (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    complete_since timestamptz NOT NULL
);
COMMENT ON TABLE ledger_start IS 'Every request started since this time is in the ledger. No row: nothing was ever pruned.';
CREATE INDEX pages_waiting_hops ON pages (parent_id)
    WHERE state IN ('waiting', 'asked') AND parent_id IS NOT NULL;

CREATE TABLE editors (
    name text PRIMARY KEY,
    verifier text NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE editors IS 'The read-only logins. Roles are in no dump, so a restore makes them again from here.';
COMMENT ON COLUMN editors.verifier IS 'The SCRAM hash of the password.';
