-- A feed's answer leaves a pair of validators for the next request to the same address: its own
-- after a good read; after a 304 those that it has, else those that were sent. A run that broke may
-- have stored neither. An address that has answered its own ETag with the same body gets no more.
-- An index and its sitemaps each have their own pair, and the ledger says which were stored.
WITH indexed AS MATERIALIZED (
    SELECT source_id FROM context WHERE read_as = 'sitemap index'
    UNION SELECT source_id FROM index_sitemaps
), feed AS (
    SELECT id, in_span, source_id, url, parent_id, started_at,
           left(headers->>'if-none-match', 4096) AS etag,
           left(headers->>'if-modified-since', 4096) AS modified,
           status = 304 AS unchanged,
           -- Release 0.1.0 took nothing from a 304.
           status <> 304 OR started_at > (SELECT applied_at FROM migrations
                                          WHERE name = '0013_servers.sql') AS renews,
           (id > (SELECT request_id FROM ignored_etags WHERE url = context.url)) IS TRUE
               AS etag_is_ignored,
           status IN (200, 304) AND error IS NULL AND refusal IS NULL
               AND ending IN ('finished', 'out of time') AND read_as IS DISTINCT FROM 'home page'
               AND (read_as IS NOT NULL OR indexed.source_id IS NULL) AS good,
           CASE WHEN indexed.source_id IS NOT NULL THEN url END AS pair_of,
           nullif(answer_headers->>'etag', '') AS new_etag,
           nullif(answer_headers->>'last-modified', '') AS new_modified
    FROM context LEFT JOIN indexed USING (source_id)
    WHERE kind = 'feed' AND (status IN (301, 302, 303, 307, 308)) IS NOT TRUE
), left_over AS (
    SELECT id, in_span, source_id, parent_id, started_at, etag, modified, etag_is_ignored,
           lag(good) OVER w AND lag(url) OVER w = url AS owed,
           lag(started_at, 2, '-infinity') OVER w AS two_reads_ago,
           lag(coalesce(CASE WHEN renews THEN new_etag END,
                        CASE WHEN unchanged THEN etag END)) OVER w AS left_etag,
           lag(coalesce(CASE WHEN renews THEN new_modified END,
                        CASE WHEN unchanged THEN modified END)) OVER w AS owed_modified
    FROM feed WINDOW w AS (PARTITION BY source_id, pair_of ORDER BY id)
), paired AS (
    SELECT *, CASE WHEN NOT etag_is_ignored OR owed_modified IS NULL THEN left_etag END AS owed_etag
    FROM left_over
)
SELECT id, NULL AS value,
       CASE WHEN owed IS NOT TRUE
              OR (etag, modified) IS NOT DISTINCT FROM (owed_etag, owed_modified)
            THEN NULL
            -- The pair is dropped when a source's items are deleted, and when another address has
            -- served the feed in between, which one host's rows do not show.
            WHEN coalesce(etag, modified) IS NULL AND (
                (%(hosts)s::text[] IS NOT NULL AND parent_id IS NOT NULL)
                OR NOT EXISTS (SELECT FROM items WHERE source_id = paired.source_id
                                  AND collected_at < paired.started_at))
            THEN NULL
            -- So it is to get back entries that an exclusion had kept out.
            WHEN coalesce(etag, modified) IS NULL AND EXISTS (
                SELECT FROM exclusions WHERE lifted_at BETWEEN two_reads_ago AND paired.started_at)
            THEN NULL
            -- Or that a filter had, and when a source is given another address and then this one.
            WHEN coalesce(etag, modified) IS NULL AND EXISTS (
                SELECT FROM (SELECT source_id, changed_at FROM filter_changes
                             UNION ALL SELECT id, edited_at FROM sources) edits
                WHERE source_id = paired.source_id
                  AND changed_at BETWEEN two_reads_ago AND paired.started_at)
            THEN NULL
            -- Texts that waited for their site's rules were not stored.
            WHEN EXISTS (SELECT FROM text_waits WHERE source_id = paired.source_id
                            AND since < paired.started_at
                            AND (ended_at < paired.started_at) IS NOT TRUE)
            THEN NULL
            WHEN etag IS NOT NULL AND etag_is_ignored AND owed_modified IS NOT NULL
            THEN 'If-None-Match was sent to an address that is known to ignore it'
            WHEN etag IS DISTINCT FROM owed_etag
            THEN concat('If-None-Match was ', coalesce(etag, 'absent'), ', but the ETag was ',
                        coalesce(owed_etag, 'absent'))
            ELSE concat('If-Modified-Since was ', coalesce(modified, 'absent'),
                        ', but Last-Modified was ', coalesce(owed_modified, 'absent'))
       END AS breach
FROM paired WHERE in_span
