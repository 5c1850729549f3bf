-- Only the last tdmrep.json of an origin is kept, so it judges the pages that came after it.
SELECT body, array_agg(page.id) AS ids, array_agg(page.url) AS urls
FROM audited page
JOIN robots_files file ON file.url = origin || '/.well-known/tdmrep.json'
JOIN robots_texts ON robots_texts.id = text_id
WHERE kind = 'page' AND tdm = 'site' AND NOT EXISTS (
    SELECT FROM requests WHERE host = page.host AND id > page.id AND url = file.url
       AND status IS DISTINCT FROM 304)
  AND (robots_id, file.url) NOT IN (
      SELECT * FROM unnest(%(ban_texts)s::int[], %(ban_urls)s::text[]))
GROUP BY robots_texts.id
