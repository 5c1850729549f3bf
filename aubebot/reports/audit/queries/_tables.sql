-- What every query here can select from. A promise's query gives one row for each request that it
-- checks: the request's id, the value measured if any, and the reason if it is a breach.
-- Where one joins its suspects back by FULL JOIN, that is to rule out a nested loop.
WITH policy AS MATERIALIZED (
    SELECT id AS policy_id, keys.*
    FROM policies, jsonb_to_record(policy) AS keys (  -- a NULL is no cap
        token text, user_agent text, on_refusal text, tdm text, read_pages text,
        host_gap_seconds float8, max_crawl_delay_seconds float8, run_seconds float8,
        wait_seconds float8, max_pause_seconds float8, feed_interval_seconds float8,
        max_backoff_seconds float8, items_per_read integer, short_summary_chars integer,
        pages_per_source integer, pages_total integer, quota_window_seconds float8,
        site_interval_seconds float8, site_retries integer, text_seconds float8)
), run AS MATERIALIZED (
    SELECT id AS run_id, spider, trusted_networks, ending, policy.*,
           (started_at < %(complete_since)s::timestamptz) IS TRUE AS pruned
    FROM runs JOIN policy USING (policy_id) WHERE id BETWEEN %(first_run)s AND %(last_run)s
),
-- The whole ledger. `began` and `ended` are on one steady clock, with each set-back added again.
-- A request cut off by a crash ends by the next run's clock, which may have been set back.
ledger AS NOT MATERIALIZED (
    SELECT requests.*, started_at + shift AS began,
           greatest(started_at, finished_at) + shift AS ended,
           address IS NOT NULL OR status IS NOT NULL OR finished_at IS NULL
               OR starts_with(error, 'cut off') IS TRUE AS sent,
           split_part(url, '/', 1) || '//' || split_part(url, '/', 3) AS origin
    FROM requests, LATERAL (
        SELECT (%(shifts)s::interval[])[width_bucket(run_id, %(set_back_runs)s::int[]) + 1] AS shift
    ) clock
),
-- The requests under audit and those that lead into them, each with its run's policy.
context AS NOT MATERIALIZED (
    SELECT *, id >= %(first)s AS in_span
    FROM ledger LEFT JOIN (SELECT DISTINCT ON (run_id) * FROM run) run USING (run_id)
    WHERE id BETWEEN %(context)s AND %(last)s
      AND (%(hosts)s::text[] IS NULL OR host = ANY(%(hosts)s))
), audited AS NOT MATERIALIZED (
    SELECT * FROM context WHERE id >= %(first)s
),
-- A pause or a Crawl-delay can reach further back than `context`: such a host's last request.
lead_in AS NOT MATERIALIZED (
    SELECT (SELECT id FROM requests WHERE (host, id) < (name, %(context)s) AND host >= name
            ORDER BY host DESC, id DESC LIMIT 1) AS id
    FROM hosts
    WHERE CASE WHEN %(hosts)s::text[] IS NOT NULL THEN name = ANY(%(hosts)s)
               ELSE paused_until IS NOT NULL OR crawl_delays <> '{}' END
),
-- Each page request with the items that point to its page, by way of the stored redirects.
page_item AS NOT MATERIALIZED (
    SELECT page.*, item.*,
           -- Removing a source can delete its items, which then say nothing of its requests.
           (SELECT collected_at FROM items WHERE source_id = page.source_id ORDER BY id LIMIT 1)
               <= started_at AS has_its_items
    FROM audited page LEFT JOIN LATERAL (
        WITH RECURSIVE chain (url) AS (
            SELECT page.url
            UNION SELECT (SELECT leads_to FROM pages WHERE url = chain.url) FROM chain)
        SELECT count(*) AS items, bool_or(requested_at IS NOT NULL) AS requested,
               -- A feed can give the whole text later on. The item keeps its page, but not the
               -- length that opened it.
               min(CASE WHEN page_url IS NULL OR text_status NOT IN ('feed', 'reserved')
                        THEN feed_chars ELSE 0 END) AS feed_chars
        FROM (SELECT feed_chars, requested_at, page_url, text_status
              FROM chain, LATERAL (SELECT * FROM items WHERE page_url = chain.url OFFSET 0) found
              UNION ALL
              SELECT feed_chars, requested_at, page_url, text_status FROM items
              WHERE url = page.url AND page_url IS NULL) pointing
    ) item ON true
    WHERE kind = 'page' AND parent_id IS NULL
),
-- Each item that holds a feed's text, with the read that brought it. A run reads a source once.
feed_text AS NOT MATERIALIZED (
    SELECT read.*, item_id, guid, item_url, collected_at, text_status
    FROM (SELECT items.id AS item_id, guid, url AS item_url, collected_at, text_status, source_id,
                 ids[width_bucket(collected_at, times)] AS run_id
          FROM items, (SELECT array_agg(started_at ORDER BY started_at) AS times,
                              array_agg(id ORDER BY started_at) AS ids
                       FROM runs WHERE id >= %(first_run)s) starts
          WHERE collected_at >= (SELECT min(started_at) FROM runs WHERE id >= %(first_run)s)
            AND body IS NOT NULL AND page_url IS NULL OFFSET 0) item
    JOIN audited read USING (run_id, source_id)
    WHERE kind = 'feed' AND (status BETWEEN 200 AND 299 OR status = 304)
),
-- When the clock was set back, the same times came twice.
replayed AS MATERIALIZED (
    SELECT id AS run_id, started_at AS back_to, started_at + clock_set_back AS back_from
    FROM runs WHERE id = ANY(%(set_back_runs)s::int[])
)
