CREATE TABLE ignored_etags (
    url text PRIMARY KEY,
    request_id bigint NOT NULL
);
COMMENT ON TABLE ignored_etags IS 'Addresses that answered their own ETag with the same body. They get the date alone.';
COMMENT ON COLUMN ignored_etags.request_id IS 'The request whose answer showed it.';

ALTER TABLE hosts ADD COLUMN pause_asked boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN hosts.pause_asked IS 'Whether paused_until comes from the host''s Retry-After, and not from our own back-off.';
UPDATE hosts SET pause_asked = coalesce((
    SELECT answer_headers->>'retry-after' ~ '^[0-9]+(\.[0-9]+)?$|[0-9]:[0-9][0-9]' FROM requests
    WHERE host = hosts.name AND status IN (429, 503) ORDER BY id DESC LIMIT 1), false)
WHERE paused_until IS NOT NULL;
