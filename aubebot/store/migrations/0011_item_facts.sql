ALTER TABLE items
    ADD authors text[] NOT NULL DEFAULT '{}',
    ADD categories text[] NOT NULL DEFAULT '{}',
    ADD publisher text,
    ADD publisher_site text,
    ADD final_url text,
    ADD updated_at timestamptz,
    ADD published_on date,
    ADD reference text,
    ADD ends_on date,
    ADD attachments text[] NOT NULL DEFAULT '{}',
    ADD withdrawn_at timestamptz;
COMMENT ON COLUMN items.authors IS 'The names that the feed gives, without e-mail addresses.';
COMMENT ON COLUMN items.categories IS 'The feed''s categories or tags for the entry, or a notice''s agendas.';
COMMENT ON COLUMN items.publisher IS 'The outlet that wrote the article: its name where the entry credits one, else publisher_site.';
COMMENT ON COLUMN items.publisher_site IS 'That outlet''s host name, without "www.". It is not the aggregator''s, where the entry or its redirects tell.';
COMMENT ON COLUMN items.final_url IS 'The article''s own address, where url is known to redirect to it. Cite coalesce(final_url, url).';
COMMENT ON COLUMN items.updated_at IS 'When the robot last saw the publisher change the title, summary or text. NULL until then.';
COMMENT ON COLUMN items.published_on IS 'The day, when the feed gives a date without a time. published_at is then its first instant, unless that is still to come.';
COMMENT ON COLUMN items.reference IS 'A notice''s reference number, else its file number.';
COMMENT ON COLUMN items.ends_on IS 'The last day on which a notice is relevant, by its board.';
COMMENT ON COLUMN items.attachments IS 'The names of a notice''s attachments, which are never fetched.';
COMMENT ON COLUMN items.withdrawn_at IS 'When a read first found that the notice had left its board. NULL while it is there.';

-- What the stored addresses tell. A consent or login page names the site as the way back.
WITH linked AS (
    SELECT items.id, page_url, page_url IN (SELECT leads_to FROM pages) AS is_redirected,
           lower(substring(coalesce(items.url, sources.url)
                           FROM '(?i)://(?:[^/?#]*@)?(?:www\.)?([^/?#]+)')) AS site,
           substring(page_url FROM '://(?:www\.)?([^/]+)') AS page_site
    FROM items JOIN sources ON sources.id = source_id
), known AS (
    SELECT *, is_redirected AND page_site <> site AND page_site !~ '^(consent|guce|login)\.'
              AND strpos(split_part(page_url, '?', 2), split_part(site, ':', 1)) = 0 AS is_relayed
    FROM linked
)
UPDATE items SET
    final_url = CASE WHEN is_relayed THEN known.page_url END,
    publisher_site = CASE WHEN is_relayed THEN page_site ELSE site END,
    publisher = CASE WHEN is_relayed THEN page_site ELSE site END,
    -- A board's bare date was stored as midnight in Prague.
    published_on = CASE WHEN language = 'cs'
                         AND (published_at AT TIME ZONE 'Europe/Prague')::time = '00:00'
                        THEN (published_at AT TIME ZONE 'Europe/Prague')::date END
FROM known WHERE known.id = items.id;

CREATE TABLE item_revisions (
    item_id bigint NOT NULL,
    title text NOT NULL,
    summary text NOT NULL,
    replaced_at timestamptz NOT NULL
);
CREATE INDEX item_revisions_by_item ON item_revisions (item_id, replaced_at);
COMMENT ON TABLE item_revisions IS 'The wordings that an item had before its publisher corrected it.';
COMMENT ON COLUMN item_revisions.replaced_at IS 'When the robot saw the wording that replaced this one.';

-- Triggers, since a foreign key would follow no erasure and would forbid TRUNCATE items.
CREATE FUNCTION forget_revisions() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        TRUNCATE item_revisions;
    ELSE
        DELETE FROM item_revisions WHERE item_id = OLD.id;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER revisions_of_deleted AFTER DELETE ON items
FOR EACH ROW EXECUTE FUNCTION forget_revisions();
CREATE TRIGGER revisions_of_erased AFTER UPDATE OF text_reason ON items
FOR EACH ROW WHEN (NEW.text_reason LIKE 'erased%') EXECUTE FUNCTION forget_revisions();
CREATE TRIGGER revisions_of_emptied AFTER TRUNCATE ON items EXECUTE FUNCTION forget_revisions();

CREATE INDEX items_withdrawn ON items (withdrawn_at) WHERE withdrawn_at IS NOT NULL;

CREATE TABLE waiting_entries (
    source_id integer NOT NULL REFERENCES sources,
    place bigint GENERATED ALWAYS AS IDENTITY,
    key bytea NOT NULL,
    entry jsonb NOT NULL,
    PRIMARY KEY (source_id, key)
);
COMMENT ON TABLE waiting_entries IS 'New entries that did not fit in a read. Later reads take them while the feed lists them.';
COMMENT ON COLUMN waiting_entries.entry IS 'The columns of its future row in items.';

ALTER TABLE sources ADD skipped_for text[] NOT NULL DEFAULT '{}';
COMMENT ON COLUMN sources.skipped_for IS 'The exclusions that kept entries of the last good read out. When one is lifted, the feed is read whole again.';
COMMENT ON COLUMN sources.overflowed_at IS 'When more new entries came at once than a read takes, so that some had to wait.';
-- Nothing recorded which sources an exclusion touched, so any of them may have been.
UPDATE sources SET skipped_for = ARRAY(SELECT target FROM exclusions WHERE lifted_at IS NULL);
