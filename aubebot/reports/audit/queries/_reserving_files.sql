-- Each robots.txt and tdmrep.json that may reserve something, with what was asked for or kept
-- under it. Only an address's last file is known, so it judges what came after it.
WITH RECURSIVE file AS (
    SELECT substring(url FROM '^[^/]*//[^/]*') AS origin, url LIKE '%%.json' AS is_tdmrep,
           leads_to, text_id, changed_at, 0 AS hops
    FROM robots_files WHERE url ~ '^[^/]*//[^/]*/(robots\.txt|\.well-known/tdmrep\.json)$'
    UNION ALL
    SELECT origin, is_tdmrep, next.leads_to, next.text_id,
           greatest(file.changed_at, next.changed_at), hops + 1
    FROM file JOIN robots_files next ON next.url = file.leads_to WHERE hops < 5
), reserving AS MATERIALIZED (
    SELECT file.* FROM file JOIN robots_texts ON id = text_id
    WHERE encode(body, 'escape') ~* 'ai.input|reservation'
), use AS (
    SELECT id, NULL::bigint AS item_id, url, started_at AS at, token, tdm, false AS is_waived
    FROM audited WHERE kind = 'page'
    UNION ALL
    SELECT id, item_id, covered, collected_at, token, tdm,
           answer_headers->>'tdm-reservation' = '0' OR status = 304
    FROM feed_text, unnest(ARRAY[url, item_url]) AS covered
)
SELECT (SELECT body FROM robots_texts WHERE id = text_id), is_tdmrep, token,
       array_agg(id) AS ids, array_agg(item_id) AS item_ids, array_agg(url) AS urls
FROM use JOIN reserving ON origin = split_part(url, '/', 1) || '//' || split_part(url, '/', 3)
WHERE at > changed_at AND tdm <> 'off' AND EXISTS (SELECT FROM reserving)
  AND (NOT is_tdmrep OR (tdm = 'site' AND is_waived IS NOT TRUE))
GROUP BY text_id, is_tdmrep, token
