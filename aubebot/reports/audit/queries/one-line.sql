-- Any request can overlap this one. The figure is for the audited hosts alone, as their logs are.
WITH timed AS (
    SELECT id, date_part('epoch', began - lag(ended) OVER w) AS value,
           date_part('epoch', CASE
               WHEN lag(id) OVER w = id - 1 THEN lag(ended) OVER w
               ELSE (SELECT ended FROM ledger WHERE id < request.id ORDER BY id DESC LIMIT 1)
           END - began) AS overlap
    FROM ledger request
    WHERE id BETWEEN %(first)s AND %(last)s
      AND (%(hosts)s::text[] IS NULL OR host = ANY(%(hosts)s))
    WINDOW w AS (ORDER BY id)
)
SELECT id, value,
       CASE WHEN overlap > 0
            THEN 'began ' || round(overlap::numeric, 3) || ' s before the previous request ended'
       END AS breach
FROM timed
