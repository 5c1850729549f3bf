WITH feed AS (
    SELECT id, in_span, parent_id, feed_interval_seconds AS due,
           run_id = lag(run_id) OVER w AS again,
           date_part('epoch', began - lag(ended) OVER w) AS value
    FROM context WHERE kind = 'feed'
    WINDOW w AS (PARTITION BY source_id ORDER BY id)
), site AS (
    SELECT site.id, date_part('epoch', began - last.ended) AS value,
           -- A home page that failed may be tried again on a later day of its week.
           site_interval_seconds / CASE
               WHEN kind = 'icon' OR last.refusal IS NOT NULL OR coalesce(site_retries, 0) = 0
                 OR last.ended <= began - make_interval(secs => site_interval_seconds) THEN 1
               WHEN EXISTS (SELECT FROM requests read
                            WHERE read.id BETWEEN last.id AND site.id - 1
                              AND read.kind IN ('site', 'icon')
                              AND last.id IN (read.id, read.parent_id)
                              AND read.status BETWEEN 200 AND 205 AND read.error IS NULL) THEN 1
               ELSE 7 END AS due,
           CASE WHEN tries > site_retries
                THEN concat('try number ', tries + 1, ' within one interval') END AS too_often
    FROM audited site LEFT JOIN LATERAL (
        SELECT id, ended, refusal, count(*) FILTER (
                   WHERE ended > site.began - make_interval(secs => site.site_interval_seconds)
               ) OVER () AS tries
        FROM ledger
        WHERE host = site.host AND id < site.id AND sent
          AND kind IN ('site', 'icon') AND url = site.url
        ORDER BY id DESC LIMIT 1) last ON true
    WHERE kind IN ('site', 'icon')
), read AS (
    SELECT id, value, due, CASE WHEN again THEN 'read twice in one run' END AS too_often
    FROM feed WHERE in_span AND parent_id IS NULL
    UNION ALL TABLE site
)
SELECT id, value,
       CASE WHEN value < due
            THEN concat(round(value::numeric, 3), ' s after the previous read, where ', due,
                        ' s were due')
            ELSE too_often
       END AS breach
FROM read
