-- A feed's answer leaves a pair of validators for the next request to the same address: its own
-- after a good read, the pair that was sent after a 304. A run that broke may have stored neither.
WITH feed AS (
    SELECT id, in_span, source_id, url, parent_id, started_at,
           left(headers->>'if-none-match', 4096) AS etag,
           left(headers->>'if-modified-since', 4096) AS modified,
           status = 304 AS unchanged,
           status IN (200, 304) AND error IS NULL AND refusal IS NULL
               AND ending IN ('finished', 'out of time') AS good,
           nullif(answer_headers->>'etag', '') AS new_etag,
           nullif(answer_headers->>'last-modified', '') AS new_modified
    FROM context WHERE kind = 'feed' AND (status IN (301, 302, 303, 307, 308)) IS NOT TRUE
), paired AS (
    SELECT id, in_span, source_id, parent_id, started_at, etag, modified,
           lag(good) OVER w AND lag(url) OVER w = url AS owed,
           lag(CASE WHEN unchanged THEN etag ELSE new_etag END) OVER w AS owed_etag,
           lag(CASE WHEN unchanged THEN modified ELSE new_modified END) OVER w AS owed_modified
    FROM feed WINDOW w AS (PARTITION BY source_id ORDER BY id)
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
            WHEN etag IS DISTINCT FROM owed_etag
            THEN concat('If-None-Match was ', coalesce(etag, 'absent'), ', but the ETag was ',
                        coalesce(owed_etag, 'absent'))
            ELSE concat('If-Modified-Since was ', coalesce(modified, 'absent'),
                        ', but Last-Modified was ', coalesce(owed_modified, 'absent'))
       END AS breach
FROM paired WHERE in_span
