-- A run drops old texts as it begins. After a leap of the clock it goes by the run before.
WITH last_run AS (
    SELECT run_id, coalesce((SELECT started_at FROM runs WHERE id < run_id ORDER BY id DESC LIMIT 1),
                            (SELECT started_at FROM runs WHERE id = run_id))
                   - make_interval(secs => text_seconds) AS too_old
    FROM run WHERE run_id = %(last_run)s AND text_seconds IS NOT NULL
), overdue AS (
    SELECT (SELECT min(id) FROM audited WHERE run_id = last_run.run_id) AS id, count(*) AS texts
    FROM last_run JOIN items ON greatest(collected_at, requested_at) < too_old AND body IS NOT NULL
    WHERE %(hosts)s::text[] IS NULL OR substring(url FROM '//([^/:?#]*)') = ANY(%(hosts)s)
    GROUP BY run_id
)
SELECT id, NULL AS value,
       CASE WHEN kind = 'page' AND status < 300 AND bytes > 0
                 AND answer_headers->>'content-type' ~* '^image/'
            THEN 'an image was downloaded'
            WHEN texts > 0 THEN 'texts older than text_seconds outlasted this run: ' || texts
       END AS breach
FROM audited LEFT JOIN overdue USING (id) WHERE kind = 'page' OR texts > 0
