-- A tdm-reservation header proves nothing alone, for the page's meta tag overrides it.
SELECT id, NULL AS value, coalesce(
       (SELECT 'the page was reserved, yet item ' || min(items.id) || ' holds its text'
        FROM items LEFT JOIN pages ON pages.url = page_url
        WHERE page_url = page_asked(page.url) AND body IS NOT NULL
          AND (text_status = 'reserved' OR (text_status = 'page' AND (
              state = 'reserved' OR (page.status < 300 AND error IS NULL AND (
                  answer_headers->>'x-robots-tag' ~* '^([^:]*[ ,])?noai([ ,]|$)'
                  OR answer_headers->>'content-signal' ~* '\mai-input *= *no\M')))))),
       CASE WHEN id = ANY(%(reserved_ids)s::bigint[]) THEN 'tdmrep.json reserves the page'
            WHEN tdm = 'site' AND NOT EXISTS (
                     SELECT FROM ledger file
                     WHERE file.host = page.host AND file.id < page.id
                       AND file.url = page.origin || '/.well-known/tdmrep.json'
                       AND file.status < 500 AND file.status <> 429
                       AND file.ended > page.began - interval '24 hours'
                                        - make_interval(secs => run_seconds))
                 AND (started_at - interval '25 hours' < %(complete_since)s) IS NOT TRUE
                 AND (robots_id, origin || '/.well-known/tdmrep.json') NOT IN (
                     SELECT * FROM unnest(%(ban_texts)s::int[], %(ban_urls)s::text[]))
            THEN 'tdmrep.json had not been read in the day before'
       END) AS breach
FROM audited page WHERE kind = 'page' AND tdm <> 'off'
