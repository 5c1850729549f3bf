ALTER TABLE sites ADD COLUMN placeholder text;
ALTER TABLE site_answers ADD COLUMN placeholder text;
COMMENT ON COLUMN sites.placeholder IS 'Why the last home page that was read is no site, such as a server''s default page.';
COMMENT ON COLUMN sites.checked_at IS 'When the last check began. The next is due an interval later, or sooner after a failure.';
COMMENT ON COLUMN sites.outcome IS 'alive, unverified (it answered, but gave the robot no page), failing (to be tried again), broken (it keeps answering with an error), dead (it keeps giving no answer), disallowed (by robots.txt), refused, excluded (by the operator), forbidden (not public) or unknown.';

CREATE TABLE site_failures (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url text NOT NULL,
    failed_at timestamptz NOT NULL,
    outcome text NOT NULL
);
CREATE INDEX site_failures_by_url ON site_failures (url);
COMMENT ON TABLE site_failures IS 'A site''s latest failed checks in a row. They decide when it is tried again, and when it is dropped.';
COMMENT ON COLUMN site_failures.outcome IS 'unverified, broken or dead: what the site is if it goes on like this.';

-- One failure was enough to be dead. These sites get their other tries.
INSERT INTO site_failures (url, failed_at, outcome)
SELECT url, checked_at, outcome FROM sites WHERE outcome = 'dead' AND checked_at IS NOT NULL;

CREATE TABLE site_closures (
    target text NOT NULL,
    request_id bigint NOT NULL,
    reason text NOT NULL,
    closed_at timestamptz NOT NULL,
    lifted_at timestamptz
);
CREATE UNIQUE INDEX site_closures_in_force ON site_closures (target) WHERE lifted_at IS NULL;
COMMENT ON TABLE site_closures IS 'What refused the site check, and is left alone until the operator reopens it.';
COMMENT ON COLUMN site_closures.target IS 'A site, as its host and port without "www.", or the whole address of an icon.';
COMMENT ON COLUMN site_closures.request_id IS 'The last request before the closure.';

CREATE TABLE site_choices (
    site text PRIMARY KEY,
    shown boolean,
    name text,
    merged_into text
);
COMMENT ON TABLE site_choices IS 'What the operator has decided about entries of the ranking. An import leaves it as it is.';
COMMENT ON COLUMN site_choices.site IS 'Its host and port, without "www.".';
COMMENT ON COLUMN site_choices.shown IS 'True to keep it, false to hide it, NULL to go by the checks.';
