WITH domain AS (  -- each host with the domains that it is in
    SELECT host, array_to_string(labels[start:], '.') AS target
    FROM (SELECT DISTINCT host FROM audited
          WHERE EXISTS (SELECT FROM exclusions WHERE kind = 'domain')) names,
         string_to_array(host, '.') AS labels, generate_subscripts(labels, 1) AS start
), covered AS (
    SELECT request.id, run_id, started_at, sent, added_at, lifted_at
    FROM (SELECT host, added_at, lifted_at FROM exclusions JOIN domain USING (target)
          WHERE kind = 'domain' OFFSET 0) excluded
    JOIN audited request USING (host)
    UNION ALL
    SELECT request.id, run_id, started_at, sent, added_at, lifted_at
    FROM exclusions JOIN audited request ON target = coalesce(host(address), host)
    WHERE exclusions.kind = 'ip' AND EXISTS (SELECT FROM exclusions WHERE kind = 'ip')
    UNION ALL
    SELECT request.id, run_id, started_at, sent, added_at, lifted_at
    FROM (SELECT scheme || target AS url, added_at, lifted_at
          FROM exclusions, unnest('{http://,https://,http://www.,https://www.}'::text[]) AS scheme
          WHERE kind = 'article' OFFSET 0) excluded
    JOIN audited request USING (url)
), found AS (
    SELECT id, min(added_at) AS added_at FROM covered
    -- A request that had passed the check as the exclusion was being written could not be stopped.
    WHERE sent AND started_at > added_at + interval '0.1 s'
      AND (started_at < lifted_at) IS NOT FALSE
      -- A time that came twice, or is still to come, does not say which of the two was first.
      AND started_at <= statement_timestamp()
      AND NOT EXISTS (
          SELECT FROM replayed
          WHERE CASE WHEN replayed.run_id > covered.run_id THEN back_to <= started_at
                     ELSE back_to < lifted_at AND back_from >= added_at END)
    GROUP BY id
)
SELECT id, NULL AS value,
       'it had been excluded since '
           || to_char(added_at AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS "UTC"') AS breach
FROM audited FULL JOIN found USING (id)
