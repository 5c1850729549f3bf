WITH feed AS (
    SELECT id, in_span, parent_id, feed_interval_seconds AS due,
           run_id = lag(run_id) OVER w AS again,
           date_part('epoch', began - lag(ended) OVER w) AS value
    FROM context WHERE kind = 'feed'
    WINDOW w AS (PARTITION BY source_id ORDER BY id)
), read AS (
    SELECT id, value, due, again FROM feed WHERE in_span AND parent_id IS NULL
    UNION ALL
    SELECT id, date_part('epoch', began - (
               SELECT ended FROM ledger
               WHERE (host, id) < (site.host, site.id) AND host >= site.host AND sent
                 AND kind IN ('site', 'icon') AND url = site.url
               ORDER BY host DESC, id DESC LIMIT 1)),
           site_interval_seconds, false
    FROM audited site WHERE kind IN ('site', 'icon') AND parent_id IS NULL
)
SELECT id, value,
       CASE WHEN value < due
            THEN concat(round(value::numeric, 3), ' s after the previous read, where ', due,
                        ' s were due')
            WHEN again THEN 'read twice in one run'
       END AS breach
FROM read
