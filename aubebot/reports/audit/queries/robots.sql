WITH RECURSIVE file AS MATERIALIZED (
    SELECT id, run_id, url,
           status IS NULL OR status >= 500 OR status IN (206, 408, 421, 425) OR refusal IS NOT NULL
               OR (status < 400 AND error IS NOT NULL) AS failed  -- half an answer is none
    FROM context WHERE kind = 'robots'
), failure AS (  -- a failure, and the redirects that led to it
    SELECT id FROM file WHERE failed
    UNION
    SELECT (SELECT parent_id FROM requests WHERE id = failure.id) FROM failure
), fetched AS (
    SELECT run_id, url, min(id) AS id, bool_or(failure.id IS NOT NULL) AS unusable
    FROM file FULL JOIN failure USING (id) GROUP BY 1, 2
), ban AS (
    SELECT * FROM unnest(%(ban_texts)s::int[], %(ban_urls)s::text[], %(ban_lines)s::text[])
        AS ban (robots_id, url, line)
), delay AS (
    SELECT * FROM unnest(%(delay_texts)s::int[], %(delay_seconds)s::float8[])
        AS delay (robots_id, seconds)
)
SELECT request.id, NULL AS value,
       CASE WHEN kind = 'robots'
            THEN CASE WHEN fetched.id < request.id THEN 'fetched twice in one run' END
            WHEN request.robots_id IS NULL THEN 'sent with no robots.txt on record'
            WHEN line IS NOT NULL THEN 'robots.txt forbids it: ' || line
            WHEN fetched.id < request.id
            THEN CASE WHEN unusable
                      THEN 'sent although robots.txt could not be read in this run' END
            WHEN pruned THEN NULL
            -- Only a Crawl-delay too long for a run lets robots.txt be kept. Any origin of the
            -- host may have named it.
            WHEN least(wait_seconds, run_seconds / 2) > least(max_crawl_delay_seconds, greatest(
                     0, seconds,
                     (SELECT max(value::float8) FROM hosts, jsonb_each_text(crawl_delays)
                      WHERE name = request.host)))
            THEN 'robots.txt was not fetched first in this run'
            WHEN NOT EXISTS (
                     SELECT FROM ledger kept
                     WHERE kept.host = request.host AND kept.id < request.id
                       AND kept.url = request.origin || '/robots.txt' AND kept.status < 500
                       AND kept.ended > request.began - interval '24 hours')
                 AND (started_at - interval '24 hours' < %(complete_since)s) IS NOT TRUE
            THEN 'the robots.txt obeyed was more than 24 hours old'
       END AS breach
FROM audited request
LEFT JOIN fetched ON fetched.run_id = request.run_id
                 AND fetched.url = CASE kind WHEN 'robots' THEN request.url
                                             ELSE origin || '/robots.txt' END
LEFT JOIN ban ON ban.robots_id = request.robots_id AND ban.url = request.url
LEFT JOIN delay ON delay.robots_id = request.robots_id
