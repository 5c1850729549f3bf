-- A redirect chain is one page, counted at its first request.
WITH page AS MATERIALIZED (
    SELECT id, in_span, run_id, source_id, began, quota_window_seconds AS seconds,
           pages_per_source, pages_total
    FROM context WHERE kind = 'page' AND parent_id IS NULL
), counted AS (
    SELECT counts.*
    FROM (SELECT DISTINCT seconds AS span FROM page WHERE seconds > 0) windows, LATERAL (
        SELECT *, greatest(
                   count(*) OVER (ORDER BY began RANGE make_interval(secs => span) PRECEDING),
                   count(*) OVER (PARTITION BY run_id ORDER BY id)) AS in_all,
               greatest(
                   count(*) OVER (PARTITION BY source_id
                                  ORDER BY began RANGE make_interval(secs => span) PRECEDING),
                   count(*) OVER (PARTITION BY run_id, source_id ORDER BY id)) AS of_source
        FROM page
    ) counts
    WHERE seconds = span AND in_span
)
SELECT id, in_all AS value,
       CASE WHEN of_source > pages_per_source
            THEN concat('page ', of_source, ' of its source in one window or run, ',
                        'where the quota is ', pages_per_source)
            WHEN in_all > pages_total
            THEN concat('page ', in_all, ' in one window or run, where the quota is ', pages_total)
       END AS breach
FROM counted
