SELECT id, finished_at, coalesce(answer_headers->>'retry-after', '') AS retry_after
FROM (
    SELECT id, finished_at, status, answer_headers FROM context WHERE status IN (429, 503)
    UNION ALL
    SELECT id, finished_at, status, answer_headers FROM requests
    WHERE id = ANY(ARRAY(TABLE lead_in))
) answers
WHERE finished_at IS NOT NULL
  AND (status = 429 OR (status = 503 AND answer_headers ? 'retry-after'))
