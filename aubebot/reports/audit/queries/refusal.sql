WITH refused AS MATERIALIZED (
    SELECT id, run_id, source_id, kind, url, status, refusal, finished_at, on_refusal FROM context
    WHERE refusal IS NOT NULL OR status IN (401, 402, 403, 410, 429, 451)
), pause AS MATERIALIZED (
    -- Without Retry-After a pause lasts at least one doubled interval.
    SELECT ledger.id, host, ended, asked IS NOT NULL AS was_asked,
           lead(ledger.id, 1, %(last)s) OVER (PARTITION BY host ORDER BY ledger.id) AS next_id,
           least(max_pause_seconds, coalesce(asked, greatest(
               feed_interval_seconds, least(2 * feed_interval_seconds, max_backoff_seconds))))
               AS seconds
    FROM unnest(%(pause_ids)s::bigint[], %(pause_seconds)s::float8[]) AS asked (id, asked)
    JOIN ledger USING (id) JOIN runs ON runs.id = run_id JOIN policy USING (policy_id)
), paused AS (
    SELECT request.id, pause.id AS pause_id, was_asked,  -- a new policy can cut a pause short
           date_part('epoch', began - pause.ended) - least(seconds, max_pause_seconds) AS beyond
    FROM pause, LATERAL (
        SELECT id, run_id, began FROM ledger
        WHERE host = pause.host AND id > pause.id AND id BETWEEN %(first)s AND next_id OFFSET 0
    ) request JOIN run USING (run_id)
), closure AS (
    SELECT source_id, request_id, urls, closed_at, lifted_at FROM closures
    WHERE (lifted_at < %(since)s) IS NOT TRUE
    UNION ALL  -- a refusal that should have closed its source
    SELECT source_id, id, '{}', finished_at, NULL FROM refused
    WHERE on_refusal = 'close' AND kind IN ('feed', 'page')
      AND (status IN (403, 429) OR refusal !~ '^HTTP [0-9]+$')
      AND NOT EXISTS (SELECT FROM closures WHERE source_id = refused.source_id
                        AND (request_id >= refused.id OR lifted_at IS NULL
                             OR lifted_at > refused.finished_at))
    UNION ALL  -- a 410 that nobody has overruled since
    SELECT source_id, max(refused.id), '{}', max(finished_at), NULL
    FROM refused JOIN sources ON sources.id = source_id
    WHERE status = 410 AND kind = 'feed' AND state = 'closed' AND removed_at IS NULL
      AND starts_with(last_error, 'HTTP 410')
    GROUP BY source_id
), closed AS (
    SELECT id, run_id, started_at, closure.* FROM closure JOIN audited USING (source_id)
    WHERE kind IN ('feed', 'page')
    UNION ALL
    SELECT id, run_id, started_at, closure.*
    FROM closure, unnest(urls) AS bare,
         unnest('{http://,https://,http://www.,https://www.}'::text[]) AS prefix, audited
    WHERE kind = 'feed' AND rtrim(url, '/') = prefix || bare
), site_request AS MATERIALIZED (
    SELECT id, in_span, kind, url, started_at, finished_at, refusal, on_refusal,
           substring(url FROM '^https?://(?:www\.)?([^/]+)') AS site
    FROM context WHERE spider = 'sites'
), site_closure AS (
    SELECT target, request_id, lifted_at FROM site_closures
    UNION ALL  -- a refusal that should have closed its site
    SELECT should.target, id, NULL
    FROM site_request refused,
         LATERAL (SELECT CASE kind WHEN 'icon' THEN url ELSE site END AS target) should
    WHERE on_refusal = 'close' AND refusal IS NOT NULL
      AND NOT EXISTS (SELECT FROM site_closures WHERE target = should.target
                        AND (request_id >= refused.id OR lifted_at IS NULL
                             OR lifted_at > refused.finished_at))
), suspect AS (
    SELECT id, NULL::float8 AS beyond, 'it had been closed since request ' || request_id AS breach
    FROM site_request, unnest(ARRAY[site, url]) AS name JOIN site_closure ON target = name
    WHERE in_span AND id > request_id AND (lifted_at IS NULL OR started_at < lifted_at)
    UNION ALL
    SELECT id, beyond, CASE WHEN beyond < 0 THEN concat(
               round(-beyond::numeric, 1), ' s before the end of the pause that ',
               CASE WHEN was_asked THEN 'the host asked for in'
                    ELSE 'the robot owed as its own back-off after' END, ' request ', pause_id)
           END AS breach
    FROM paused
    UNION ALL
    SELECT id, NULL, 'its source had been closed by the answer to request ' || request_id
    FROM closed
    WHERE id > request_id AND (lifted_at IS NULL OR (started_at < lifted_at AND NOT EXISTS (
        SELECT FROM replayed WHERE replayed.run_id <= closed.run_id
           AND back_to < lifted_at AND back_from >= closed_at)))
    UNION ALL
    SELECT request.id, NULL,
           'asked again in the run in which request ' || refused.id || ' was refused'
    FROM refused JOIN audited request USING (run_id, url, kind)
    WHERE request.id > refused.id AND refused.status <> 410
      AND kind NOT IN ('robots', 'tdmrep', 'resource', 'icon')
      AND (request.parent_id IS NULL OR kind = 'page')
      AND request.source_id IS NOT DISTINCT FROM refused.source_id
)
SELECT id, value, breach FROM audited
FULL JOIN (SELECT id, min(beyond) AS value, min(breach) AS breach FROM suspect GROUP BY id) found
    USING (id)
