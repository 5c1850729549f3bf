WITH file AS MATERIALIZED (  -- the requests for tdmrep.json, from a day before the span
    SELECT id, url, began, ended, parent_id,
           status < 500 AND status NOT IN (408, 421, 425, 429) AND refusal IS NULL AS answered,
           error IS NULL AND (status BETWEEN 301 AND 399 AND status <> 304) IS NOT TRUE
               AND (SELECT ending FROM runs WHERE id = run_id) = 'finished' AS stored
    FROM ledger
    WHERE kind = 'tdmrep' AND id <= %(last)s
      AND started_at > %(since)s::timestamptz - interval '24 hours'
                       - (SELECT make_interval(secs => max(run_seconds)) FROM run)
), text AS MATERIALIZED (
    SELECT * FROM feed_text WHERE tdm <> 'off'
), reader AS MATERIALIZED (  -- the requests that led to a text
    SELECT id, origin, began, started_at, robots_id, tdm, run_seconds
    FROM audited WHERE kind = 'page'
    UNION SELECT read.id, read.origin, read.began, read.started_at, read.robots_id, read.tdm,
                 read.run_seconds
    FROM text JOIN audited read ON read.id = coalesce((
        -- A text that waited for its site's rules came with the read that ended the wait.
        SELECT max(later.id) FROM text_waits JOIN requests later USING (source_id)
        WHERE source_id = text.source_id AND collected_at BETWEEN since AND ended_at
          AND later.kind = 'feed' AND later.started_at BETWEEN text.started_at AND ended_at
    ), text.id)
    WHERE read.status <> 304
), suspect AS (
    -- On a page, a tdm-reservation header proves nothing alone, for the meta tag overrides it.
    SELECT page.id, 'the page was reserved, yet item ' || items.id || ' holds its text' AS breach
    FROM audited page, LATERAL (
        SELECT items.id FROM items LEFT JOIN pages ON pages.url = page_url
        WHERE page_url = page_asked(page.url) AND body IS NOT NULL
          AND (text_status = 'reserved' OR (text_status = 'page' AND (
              state = 'reserved' OR (page.status < 300 AND error IS NULL AND (
                  answer_headers->>'x-robots-tag' ~* '^([^:]*[ ,])?noai([ ,]|$)'
                  OR answer_headers->>'content-signal' ~* '\mai-input *= *no\M')))))
        OFFSET 0) items
    WHERE kind = 'page'
    UNION ALL
    SELECT id, 'the feed was reserved, yet item ' || item_id || ' holds its text' FROM text
    WHERE text_status = 'reserved' OR answer_headers->>'tdm-reservation' = '1'
       OR answer_headers->>'x-robots-tag' ~* '^([^:]*[ ,])?noai([ ,]|$)'
       OR answer_headers->>'content-signal' ~* '\mai-input *= *no\M'
    UNION ALL
    SELECT id, 'RSL terms in the feed reserve item ' || item_id || ', yet it holds its text'
    FROM text, unnest(ARRAY[source_id || ' ' || guid, source_id || ' ' || item_url, source_id::text])
        AS key JOIN reservations ON subject = key
    WHERE reservations.kind IN ('entry', 'feed terms') AND read_at <= collected_at
      AND (lifted_at < collected_at) IS NOT TRUE
      AND rules->0->>0 IN ('*', '/') AND rules->0->>1 IS NOT NULL
    UNION ALL
    SELECT * FROM unnest(%(reserved_ids)s::bigint[], %(reserved_reasons)s::text[])
    UNION ALL
    SELECT id, 'tdmrep.json had not been read in the day before' FROM reader
    WHERE tdm = 'site' AND NOT EXISTS (
              SELECT FROM file
              WHERE file.url = origin || '/.well-known/tdmrep.json' AND file.id < reader.id
                AND answered AND file.ended > reader.began - interval '24 hours'
                                              - make_interval(secs => run_seconds))
      AND (started_at - interval '25 hours' < %(complete_since)s) IS NOT TRUE
      AND (robots_id, origin || '/.well-known/tdmrep.json') NOT IN (
          SELECT * FROM unnest(%(ban_texts)s::int[], %(ban_urls)s::text[]))
    UNION ALL
    SELECT again.id, 'tdmrep.json had answered request ' || file.id || ' less than a day before'
    FROM file JOIN file again USING (url)
    WHERE file.answered AND file.stored AND again.id > file.id
      AND again.began < file.ended + interval '24 hours'
)
SELECT id, NULL AS value, breach
FROM audited LEFT JOIN (SELECT id, min(breach) AS breach FROM suspect GROUP BY id) found USING (id)
WHERE kind IN ('feed', 'page', 'tdmrep') AND tdm <> 'off'
