SELECT robots_id AS id, token, body, urls
FROM (
    SELECT robots_id, token, array_agg(url) AS urls
    FROM (
        SELECT robots_id, token, url FROM audited WHERE robots_id IS NOT NULL AND token IS NOT NULL
        UNION  -- a ban on tdmrep.json is the one reason not to have read it
        SELECT robots_id, token, origin || '/.well-known/tdmrep.json' FROM audited
        WHERE kind IN ('feed', 'page') AND tdm = 'site'
    ) uses
    GROUP BY 1, 2
) texts JOIN robots_texts ON id = robots_id
