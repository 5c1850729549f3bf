WITH request AS NOT MATERIALIZED (
    SELECT * FROM requests
    WHERE id BETWEEN %(first)s AND %(last)s
      AND (%(hosts)s::text[] IS NULL OR host = ANY(%(hosts)s))
), short AS (  -- runs that counted more requests than they have rows
    SELECT first AS id, (counts->>'requests')::int - recorded AS missing
    FROM (SELECT run_id, min(id) AS first, count(*) AS recorded FROM requests
          WHERE id BETWEEN %(context)s AND %(last)s AND %(hosts)s::text[] IS NULL
          GROUP BY run_id) rows
    JOIN runs ON runs.id = run_id
    WHERE first >= %(first)s AND (counts->>'requests')::int > recorded
      AND (%(until)s::timestamptz IS NULL OR run_id < %(last_run)s)
      AND (runs.started_at < %(complete_since)s) IS NOT TRUE
)
SELECT id, NULL AS value,
       CASE WHEN run.run_id IS NULL THEN 'it belongs to no run'
            WHEN finished_at IS NULL
            THEN CASE WHEN id < (SELECT max(id) FROM requests) THEN 'it was never completed' END
            WHEN status IS NULL AND error IS NULL THEN 'it has neither an answer nor an error'
            WHEN finished_at < started_at AND starts_with(error, 'cut off') IS NOT TRUE
            THEN 'it ended before it began'
            WHEN kind IN ('feed', 'page') AND source_id IS NULL THEN 'it names no source'
            WHEN strpos(split_part(url, '/', 3), host) NOT IN (1, 2)
            THEN 'it is recorded under another host'
            WHEN missing > 0 THEN 'the ledger lacks ' || missing || ' of this run''s requests'
       END AS breach
FROM request LEFT JOIN run USING (run_id) LEFT JOIN short USING (id)
