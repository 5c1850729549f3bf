CREATE TABLE installation (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    token text NOT NULL
);
COMMENT ON TABLE installation IS 'The robot that this database belongs to, recorded at its first run.';

CREATE TABLE policies (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    policy jsonb NOT NULL
);
COMMENT ON TABLE policies IS 'Every policy that a run has used, with all its values. No cap is null.';

CREATE TABLE runs (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    spider text NOT NULL,
    policy_id integer NOT NULL REFERENCES policies,
    trusted_networks cidr[] NOT NULL,
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    clock_set_back interval NOT NULL,
    ending text,
    counts jsonb
);
COMMENT ON TABLE runs IS 'One row each time that a spider took the line.';
COMMENT ON COLUMN runs.clock_set_back IS 'How far the record was ahead of the clock when the run began.';
COMMENT ON COLUMN runs.ending IS 'finished, out of time, shutdown, or what went wrong. NULL: under way, or killed.';

CREATE TABLE sources (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url text NOT NULL UNIQUE,
    name text,
    state text NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'paused', 'closed')),
    last_error text,
    tags text[] NOT NULL DEFAULT '{}',
    added_url text NOT NULL UNIQUE,
    added_at timestamptz NOT NULL DEFAULT now(),
    moved_at timestamptz,
    closed_at timestamptz,
    removed_at timestamptz,
    outcome text,
    last_tried_at timestamptz,
    last_read_at timestamptz,
    last_new_at timestamptz,
    items_a_day double precision NOT NULL DEFAULT 0,
    overflowed_at timestamptz,
    failures integer NOT NULL DEFAULT 0,
    misses integer NOT NULL DEFAULT 0,
    max_age_seconds double precision,
    ttl_seconds double precision,
    validated_url text,
    etag bytea,
    last_modified bytea,
    body_digest bytea,
    body_bytes integer,
    feed_memory bytea NOT NULL DEFAULT '',
    resume jsonb
) WITH (fillfactor = 70);
COMMENT ON TABLE sources IS 'The feeds that the robot reads.';
COMMENT ON COLUMN sources.id IS 'The number that items.source_id refers to.';
COMMENT ON COLUMN sources.url IS 'The address of the feed now. It follows permanent redirects.';
COMMENT ON COLUMN sources.name IS 'The name that the operator gave, else the title of the feed.';
COMMENT ON COLUMN sources.state IS 'active: read when due. paused: by the operator. closed: by the publisher''s answer.';
COMMENT ON COLUMN sources.last_error IS 'What went wrong at the last try. NULL when it went well.';
COMMENT ON COLUMN sources.tags IS 'The operator''s labels, such as the folders of an OPML file.';
COMMENT ON COLUMN sources.added_url IS 'The address as the operator added it.';
COMMENT ON COLUMN sources.added_at IS 'When the source was added.';
COMMENT ON COLUMN sources.moved_at IS 'When a permanent redirect last changed url.';
COMMENT ON COLUMN sources.closed_at IS 'When the source was closed. last_error says why.';
COMMENT ON COLUMN sources.removed_at IS 'When the operator removed the source. The row stays, closed, for its items and its interval.';
COMMENT ON COLUMN sources.outcome IS 'How the last try ended, in a word: read, unchanged, failed, refused, disallowed, unreached...';
COMMENT ON COLUMN sources.last_tried_at IS 'When the last try ended, whether or not the feed was asked for.';
COMMENT ON COLUMN sources.last_read_at IS 'When the last request for the feed ended. The interval counts from here.';
COMMENT ON COLUMN sources.last_new_at IS 'When the feed last brought a new item.';
COMMENT ON COLUMN sources.items_a_day IS 'A running mean over about three days, as it stood at last_new_at.';
COMMENT ON COLUMN sources.overflowed_at IS 'When more new entries came at once than a read takes, so that some were missed.';
COMMENT ON COLUMN sources.failures IS 'Failed reads in a row. Each one doubles the interval.';
COMMENT ON COLUMN sources.misses IS 'Tries in a row that stopped before the feed was asked for, as at robots.txt.';
COMMENT ON COLUMN sources.max_age_seconds IS 'The publisher''s Cache-Control max-age, which can lengthen the interval.';
COMMENT ON COLUMN sources.ttl_seconds IS 'The feed''s ttl, which can lengthen the interval.';
COMMENT ON COLUMN sources.validated_url IS 'The address that gave etag and last_modified. They go back to it alone.';
COMMENT ON COLUMN sources.etag IS 'The ETag of the last good read, byte for byte.';
COMMENT ON COLUMN sources.last_modified IS 'The Last-Modified of the last good read, byte for byte.';
COMMENT ON COLUMN sources.body_digest IS 'A hash of the last good read, so that the same bytes are not parsed twice.';
COMMENT ON COLUMN sources.body_bytes IS 'The size of the last good read as it came, which each 304 saves.';
COMMENT ON COLUMN sources.feed_memory IS 'Hashes of the entries of the last good read, so that they are not parsed twice.';
COMMENT ON COLUMN sources.resume IS 'A redirect that had to wait for a later run.';

CREATE TABLE items (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_id integer NOT NULL REFERENCES sources,
    url text,
    title text NOT NULL,
    summary text NOT NULL,
    body text,
    language text,
    published_at timestamptz,
    collected_at timestamptz NOT NULL,
    story_id bigint,
    text_status text NOT NULL CHECK (text_status IN (
        'feed', 'page', 'pending', 'unrequested', 'paywalled', 'reserved', 'disallowed',
        'refused', 'failed', 'expired')),
    text_reason text,
    guid text,
    feed_chars integer NOT NULL DEFAULT 0,
    page_url text,
    requested_at timestamptz,
    announced_at timestamptz
);
CREATE INDEX items_by_source ON items (source_id, id);
CREATE INDEX items_by_url ON items USING hash (url);
-- By source, because thousands of feeds number their entries 1, 2, 3.
CREATE INDEX items_by_guid ON items (source_id, hashtext(guid));
CREATE INDEX items_by_page ON items USING hash (page_url);
CREATE INDEX items_by_collection ON items (collected_at);
CREATE INDEX items_waiting ON items (source_id) WHERE text_status = 'pending';
COMMENT ON TABLE items IS 'One row for each entry of a source. Working material for writing, not for reprinting.';
COMMENT ON COLUMN items.id IS 'The number of the item, in order of collection.';
COMMENT ON COLUMN items.source_id IS 'The source whose feed carried the entry.';
COMMENT ON COLUMN items.url IS 'The entry''s link: absolute, without tracking parameters. NULL when it has none.';
COMMENT ON COLUMN items.title IS 'The headline, as plain text. It follows the publisher''s corrections.';
COMMENT ON COLUMN items.summary IS 'The feed''s summary, as plain text, cut to 600 characters.';
COMMENT ON COLUMN items.body IS 'Plain text: the feed''s when it is long enough, else the page''s, else NULL. See text_status.';
COMMENT ON COLUMN items.language IS 'A two-letter code such as fr. NULL when unknown.';
COMMENT ON COLUMN items.published_at IS 'The date that the feed gives, or collected_at when that date was in the future. NULL when it gives none.';
COMMENT ON COLUMN items.announced_at IS 'The date that the feed gives, when that was still in the future. Otherwise NULL.';
COMMENT ON COLUMN items.collected_at IS 'When the robot first saw the entry.';
COMMENT ON COLUMN items.story_id IS 'The story that the item belongs to. NULL until it is grouped.';
COMMENT ON COLUMN items.text_status IS 'Where body came from (feed, page) or why there is none: pending, unrequested, paywalled, reserved, disallowed (by robots.txt), refused, failed, expired.';
COMMENT ON COLUMN items.text_reason IS 'The signal, rule or error that decided text_status.';
COMMENT ON COLUMN items.guid IS 'The publisher''s identifier for the entry.';
COMMENT ON COLUMN items.feed_chars IS 'The length of the feed''s text for the entry, which decides whether its page is opened.';
COMMENT ON COLUMN items.page_url IS 'The page that holds the text, after the redirects known so far. NULL when no page is needed.';
COMMENT ON COLUMN items.requested_at IS 'When an editor asked for the page.';

CREATE TABLE pages (
    url text PRIMARY KEY,
    state text NOT NULL CHECK (state IN (
        'waiting', 'asked', 'redirect', 'page', 'paywalled', 'reserved', 'refused', 'failed')),
    reason text,
    tries integer NOT NULL DEFAULT 0,
    asked_at timestamptz,
    leads_to text,
    address text,
    hops integer NOT NULL DEFAULT 0,
    parent_id bigint
);
CREATE INDEX pages_asked ON pages (url) WHERE state = 'asked';
CREATE INDEX pages_waiting_hops ON pages (parent_id)
    WHERE state IN ('waiting', 'asked') AND parent_id IS NOT NULL;
COMMENT ON TABLE pages IS 'Every article page ever asked for. Only a waiting one may be asked for again.';
COMMENT ON COLUMN pages.address IS 'The address as a redirect gave it, tracking parameters included.';

CREATE TABLE quota_uses (
    request_id bigint PRIMARY KEY,
    source_id integer NOT NULL,
    used_at timestamptz NOT NULL
);
COMMENT ON TABLE quota_uses IS 'Recent pages, as they count against the quotas.';

CREATE TABLE hosts (
    name text PRIMARY KEY,
    last_end timestamptz,
    crawl_delays jsonb NOT NULL DEFAULT '{}',
    paused_until timestamptz,
    pauses integer NOT NULL DEFAULT 0,
    timeouts integer NOT NULL DEFAULT 0
) WITH (fillfactor = 70);
COMMENT ON TABLE hosts IS 'What paces each host name: its last request, Crawl-delay by origin, and any pause that it asked for.';

CREATE TABLE robots_texts (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest bytea NOT NULL UNIQUE,
    body bytea NOT NULL
);
COMMENT ON TABLE robots_texts IS 'Every version of a robots.txt that was obeyed. An absent file is the empty text.';

CREATE TABLE robots_files (
    url text PRIMARY KEY,
    fetched_at timestamptz NOT NULL,
    text_id integer REFERENCES robots_texts,
    leads_to text,
    etag bytea,
    last_modified bytea
) WITH (fillfactor = 70);
COMMENT ON TABLE robots_files IS 'The last answer of each robots.txt or tdmrep.json address: a text or a redirect.';

CREATE TABLE requests (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id integer NOT NULL,
    source_id integer,
    parent_id bigint,
    kind text NOT NULL,
    method text NOT NULL,
    url text NOT NULL,
    host text NOT NULL,
    headers jsonb NOT NULL,
    robots_id integer,
    started_at timestamptz NOT NULL,
    finished_at timestamptz,
    address inet,
    status integer,
    bytes integer,
    answer_headers jsonb,
    refusal text,
    error text
) WITH (fillfactor = 95);
CREATE INDEX requests_by_time ON requests (started_at);
CREATE INDEX requests_by_host ON requests (host, id);
COMMENT ON TABLE requests IS 'The ledger: every request, recorded before it is sent and completed afterwards.';
COMMENT ON COLUMN requests.parent_id IS 'The request whose redirect led here.';
COMMENT ON COLUMN requests.headers IS 'The headers sent: names in lower case, bytes read as Latin-1.';
COMMENT ON COLUMN requests.robots_id IS 'The row of robots_texts that allowed the request.';
COMMENT ON COLUMN requests.address IS 'The address connected to. NULL when no connection was made.';
COMMENT ON COLUMN requests.bytes IS 'The size of the body as it came, before decompression.';
COMMENT ON COLUMN requests.answer_headers IS 'Those headers of the answer that a promise depends on.';
COMMENT ON COLUMN requests.refusal IS 'The status or signal that made the answer a no.';

CREATE TABLE ledger_start (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    complete_since timestamptz NOT NULL
);
COMMENT ON TABLE ledger_start IS 'Every request started since this time is in the ledger. No row: nothing was ever pruned.';
