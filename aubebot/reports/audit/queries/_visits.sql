SELECT id, started_at, finished_at, kind, method, url, headers->>'user-agent' AS user_agent,
       status, bytes,
       -- What was wrong with an answer's content can quote another site.
       CASE WHEN status IS NULL THEN error ELSE refusal END AS error,
       CASE WHEN finished_at >= started_at THEN date_part('epoch', ended - began) END AS seconds,
       date_part('epoch', began - (
           SELECT ended FROM ledger
           WHERE (host, id) < (audited.host, audited.id) AND host >= audited.host
           ORDER BY host DESC, id DESC LIMIT 1)) AS gap_seconds
FROM audited ORDER BY id
