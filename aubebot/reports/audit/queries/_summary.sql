SELECT checked, least, most, cardinality(ids) AS breach_count,
       id, started_at, url, reason
FROM (
    SELECT count(*) AS checked, min(value::float8) AS least, max(value::float8) AS most,
           coalesce(array_agg(id) FILTER (WHERE breach IS NOT NULL), '{}') AS ids,
           array_agg(breach) FILTER (WHERE breach IS NOT NULL) AS reasons
    FROM judged
) totals LEFT JOIN LATERAL (
    SELECT id, reason, started_at, url
    FROM (SELECT * FROM unnest(ids, reasons) AS breach (id, reason)
          ORDER BY id LIMIT %(most)s) firsts
    JOIN requests USING (id)
) breaches ON true
ORDER BY id
