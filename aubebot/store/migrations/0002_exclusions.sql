CREATE TABLE exclusions (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('domain', 'ip', 'article')),
    target text NOT NULL,
    reason text,
    added_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    lifted_at timestamptz
);
CREATE UNIQUE INDEX exclusions_in_force ON exclusions (target) WHERE lifted_at IS NULL;
COMMENT ON TABLE exclusions IS 'What the operator has put out of bounds. A lifted one stays, for the audit.';
COMMENT ON COLUMN exclusions.target IS 'A domain (with its subdomains), an IP address, or an article''s address without its scheme.';

CREATE TABLE closures (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_id integer NOT NULL,
    request_id bigint NOT NULL,
    urls text[] NOT NULL,
    reason text NOT NULL,
    closed_at timestamptz NOT NULL,
    lifted_at timestamptz
);
COMMENT ON TABLE closures IS 'Sources closed by a refusal, until a person resumes them. A closure outlives its source.';
COMMENT ON COLUMN closures.request_id IS 'The ledger row that holds the refusal.';
COMMENT ON COLUMN closures.urls IS 'The feed''s addresses, without their scheme or "www.".';
