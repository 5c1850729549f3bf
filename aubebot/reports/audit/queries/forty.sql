-- A run reads a source once, so what it collected from a source came from one read.
WITH starts AS MATERIALIZED (
    SELECT array_agg(started_at ORDER BY started_at) AS times,
           array_agg(id ORDER BY started_at) AS ids
    FROM runs WHERE id >= %(first_run)s
), read AS MATERIALIZED (
    SELECT id, run_id, source_id, items_per_read FROM audited
    WHERE kind = 'feed' AND (status BETWEEN 200 AND 299 OR status = 304)
), batch AS (
    SELECT source_id, collected_at, count(*) AS items FROM items
    WHERE collected_at >= (SELECT times[1] FROM starts)
      AND (%(hosts)s::text[] IS NULL OR source_id = ANY(ARRAY(SELECT DISTINCT source_id FROM read)))
    GROUP BY 1, 2
), taken AS (
    SELECT source_id, ids[width_bucket(collected_at, times)] AS run_id, max(items) AS items
    FROM batch, starts GROUP BY 1, 2
)
SELECT id, coalesce(items, 0) AS value,
       CASE WHEN items > items_per_read
            THEN concat(items, ' items from one read, where the limit is ', items_per_read)
       END AS breach
FROM read LEFT JOIN taken USING (run_id, source_id)
