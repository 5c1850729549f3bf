WITH paired AS (
    SELECT id, run_id, kind, date_part('epoch', began - lag(ended) OVER w) AS value,
           -- robots.txt itself waits for the Crawl-delay that it last named.
           coalesce(robots_id, lag(robots_id) OVER w) AS robots_id
    FROM (
        SELECT id, run_id, kind, host, began, ended, robots_id FROM context
        UNION ALL
        SELECT id, run_id, kind, host, began, ended, robots_id FROM ledger
        WHERE id = ANY(ARRAY(TABLE lead_in))
    ) requests
    WINDOW w AS (PARTITION BY host COLLATE "C" ORDER BY id)
), owed AS (
    SELECT id, value,
           greatest(host_gap_seconds, least(coalesce(seconds, 0), max_crawl_delay_seconds)) AS gap
    FROM paired JOIN run USING (run_id)
    LEFT JOIN unnest(%(delay_texts)s::int[], %(delay_seconds)s::float8[])
        AS delay (robots_id, seconds) USING (robots_id)
    -- In a capture the gap is between pages: resources follow without it, and so does their
    -- robots.txt.
    WHERE id >= %(first)s AND NOT (spider = 'capture' AND kind IN ('resource', 'query', 'robots'))
)
SELECT id, value,
       CASE WHEN value < gap
            THEN concat(round(value::numeric, 3), ' s after the previous request to the host, ',
                        'where ', gap, ' s were due')
       END AS breach
FROM owed
