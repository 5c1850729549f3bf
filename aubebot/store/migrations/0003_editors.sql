CREATE TABLE editors (
    name text PRIMARY KEY,
    verifier text NOT NULL,
    added_at timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE editors IS 'The read-only logins. Roles are in no dump, so a restore makes them again from here.';
COMMENT ON COLUMN editors.verifier IS 'The SCRAM hash of the password.';
