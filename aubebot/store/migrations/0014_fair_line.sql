ALTER TABLE runs ADD ends_by timestamptz, ADD backend_pid integer;
COMMENT ON COLUMN runs.ends_by IS 'When the run must have let go of the line. After that it is stuck.';
COMMENT ON COLUMN runs.backend_pid IS 'The server process of its connection, which holds the line.';
COMMENT ON COLUMN runs.ending IS 'finished, out of time, offline, shutdown, or what went wrong. NULL: under way, or killed.';

ALTER TABLE hosts ADD request_seconds double precision;
COMMENT ON COLUMN hosts.request_seconds IS 'What a request to it takes: a running mean, which follows changes quickly.';
