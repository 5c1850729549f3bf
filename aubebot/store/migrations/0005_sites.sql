CREATE TABLE sites (
    url text PRIMARY KEY,
    rank integer NOT NULL,
    alive boolean,
    final_url text,
    name text,
    checked_at timestamptz,
    outcome text,
    reason text,
    icon bytea,
    under_way boolean NOT NULL DEFAULT false,
    seen_request_id bigint NOT NULL DEFAULT 0
);
COMMENT ON TABLE sites IS 'The ranked list of sites, with what the last check found. Nothing of a page''s content.';
COMMENT ON COLUMN sites.url IS 'The home page, as the list gave it.';
COMMENT ON COLUMN sites.rank IS 'The rank that the list gave, else the place in it.';
COMMENT ON COLUMN sites.alive IS 'Whether the site works. NULL when the robot could not tell: see outcome.';
COMMENT ON COLUMN sites.final_url IS 'Where the redirects led. The site''s own address when there were none.';
COMMENT ON COLUMN sites.name IS 'og:site_name, else the cleaned title.';
COMMENT ON COLUMN sites.checked_at IS 'When the last check began. The next is due an interval later.';
COMMENT ON COLUMN sites.outcome IS 'alive, dead, disallowed (by robots.txt), refused, excluded (by the operator), forbidden (not public) or unknown.';
COMMENT ON COLUMN sites.reason IS 'The status, rule or error behind the outcome.';
COMMENT ON COLUMN sites.icon IS 'A PNG, ICO, GIF, JPEG or WebP image.';
COMMENT ON COLUMN sites.under_way IS 'The home page has been read, and the icon is still to come.';
COMMENT ON COLUMN sites.seen_request_id IS 'The newest answer that the last whole check used. The next needs newer ones.';

CREATE TABLE site_answers (
    url text PRIMARY KEY,
    request_id bigint NOT NULL,
    asked_at timestamptz NOT NULL,
    outcome text NOT NULL,
    reason text,
    leads_to text,
    name text,
    icon_url text,
    icon bytea
);
COMMENT ON TABLE site_answers IS 'The last answer of each address that the site check asked for. Sites that lead to one address share it.';

CREATE INDEX requests_of_sites ON requests (id) WHERE kind IN ('site', 'icon');

CREATE TABLE site_rankings (
    run_id integer PRIMARY KEY,
    taken_at timestamptz NOT NULL,
    positions jsonb NOT NULL
);
COMMENT ON TABLE site_rankings IS 'The ranking after each run that checked a site, from which movement is counted.';
