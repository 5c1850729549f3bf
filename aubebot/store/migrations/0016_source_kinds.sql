ALTER TABLE sources
    ADD address_kind text
        CHECK (address_kind IN ('feed', 'home page', 'sitemap', 'sitemap index')),
    ADD is_set_aside boolean NOT NULL DEFAULT false,
    ADD advertised_url text,
    ADD adopted_at timestamptz,
    ADD skip_texts text[] NOT NULL DEFAULT '{}',
    ADD only_texts text[] NOT NULL DEFAULT '{}',
    ADD filter_version integer NOT NULL DEFAULT 0,
    ADD read_filter_version integer NOT NULL DEFAULT 0;
COMMENT ON COLUMN sources.address_kind IS 'What its address has given. NULL until it has given any of the four.';
COMMENT ON COLUMN sources.is_set_aside IS 'It is not asked for: a home page without one clear feed, or a sitemap that the policy does not allow. last_error says what to do.';
COMMENT ON COLUMN sources.advertised_url IS 'The feed that its home page advertised. It is asked for instead, and becomes url once it has given a feed.';
COMMENT ON COLUMN sources.adopted_at IS 'When that happened.';
COMMENT ON COLUMN sources.skip_texts IS 'An entry with one of these in its title, categories or authors is not stored.';
COMMENT ON COLUMN sources.only_texts IS 'If there are any, only an entry with one of these is stored.';
COMMENT ON COLUMN sources.filter_version IS 'How many times skip_texts or only_texts has changed.';
COMMENT ON COLUMN sources.read_filter_version IS 'filter_version at the last good read. While it is behind, the feed is asked for whole.';
UPDATE sources SET address_kind = 'feed' WHERE validated_url IS NOT NULL;

CREATE TABLE filter_changes (
    source_id integer NOT NULL REFERENCES sources,
    changed_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE filter_changes IS 'When skip_texts or only_texts changed, which explains a request without validators.';

CREATE TABLE index_sitemaps (
    source_id integer NOT NULL REFERENCES sources,
    url text NOT NULL,
    place integer,
    modified_at timestamptz,
    asked_at timestamptz,
    failures integer NOT NULL DEFAULT 0,
    error text,
    is_ordinary boolean NOT NULL DEFAULT false,
    validated_url text,
    etag bytea,
    last_modified bytea,
    body_digest bytea,
    keys bytea[] NOT NULL DEFAULT '{}',
    PRIMARY KEY (source_id, url)
);
COMMENT ON TABLE index_sitemaps IS 'The sitemaps of a source that is a sitemap index, each with validators and a back-off of its own.';
COMMENT ON COLUMN index_sitemaps.place IS 'Its rank among those that may hold today''s news. NULL when it is no longer one of them.';
COMMENT ON COLUMN index_sitemaps.is_ordinary IS 'It turned out to be no news sitemap, and is not asked for again.';
COMMENT ON COLUMN index_sitemaps.keys IS 'Hashes of the entries of its last good read.';

ALTER TABLE requests ADD read_as text, ADD lists text[];
COMMENT ON COLUMN requests.read_as IS 'For a request of the kind feed whose answer was a home page, a sitemap or a sitemap index: which.';
COMMENT ON COLUMN requests.lists IS 'The addresses in that home page or index that the robot may go on to.';
COMMENT ON COLUMN requests.parent_id IS 'The request whose redirect led here, or that lists this address.';
CREATE INDEX requests_not_for_feeds ON requests (source_id, id)
    WHERE read_as = 'home page' OR (read_as IS NOT NULL AND error IS NOT NULL);
