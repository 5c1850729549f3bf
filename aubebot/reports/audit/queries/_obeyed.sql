SELECT origin || '/robots.txt' AS url, first, last, token, body
FROM (SELECT origin, robots_id, token, min(started_at) AS first, max(started_at) AS last
      FROM audited WHERE token IS NOT NULL GROUP BY 1, 2, 3) uses
JOIN robots_texts ON id = robots_id ORDER BY first
