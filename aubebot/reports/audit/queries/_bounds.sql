-- The span as a range of ids, which keep their order whatever the clock does. `context` starts
-- early enough to hold the read, the quota window and the run that lead into the span.
-- What pruning has left of earlier days is too sparse to judge.
WITH pruning AS (
    SELECT (SELECT complete_since FROM ledger_start) AS complete_since
), span AS (
    SELECT coalesce(min(id), 1) AS first, coalesce(max(id), 0) AS last,
           min(run_id) AS first_run, max(run_id) AS last_run
    FROM requests
    WHERE started_at >= greatest(%(since)s, (TABLE pruning))
      AND started_at >= %(since)s  -- for the planner
      AND (%(until)s::timestamptz IS NULL OR started_at <= %(until)s)
      AND (%(hosts)s::text[] IS NULL OR host = ANY(%(hosts)s))
    HAVING count(*) >= 0  -- or min and max would each walk the whole primary key
), reach AS (
    SELECT min(runs.started_at - make_interval(secs => greatest(
               (policy->>'host_gap_seconds')::float8,
               (policy->>'feed_interval_seconds')::float8,
               (policy->>'quota_window_seconds')::float8))) AS back_to
    FROM span, runs JOIN policies ON policies.id = policy_id
    WHERE runs.id BETWEEN first_run AND last_run
), context AS (
    SELECT min(id) AS first, min(run_id) AS first_run
    FROM requests
    WHERE started_at BETWEEN greatest((TABLE reach), (TABLE pruning)) AND %(since)s
      AND (%(hosts)s::text[] IS NULL OR host = ANY(%(hosts)s))
    HAVING count(*) >= 0
), set_back AS (
    SELECT coalesce(array_agg(id ORDER BY id), '{}') AS set_back_runs,
           coalesce(array_agg(clock_set_back ORDER BY id), '{}') AS set_backs
    FROM runs WHERE clock_set_back > '0'
)
SELECT span.first, last, least(context.first, span.first) AS context,
       least(context.first_run, span.first_run) AS first_run, last_run, set_back_runs, set_backs,
       complete_since
FROM span, context, set_back, pruning
