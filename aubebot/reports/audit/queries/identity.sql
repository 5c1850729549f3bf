SELECT id, NULL AS value,
       CASE WHEN headers->>'user-agent' IS DISTINCT FROM user_agent
            THEN 'sent as ' || coalesce(headers->>'user-agent', 'nobody') || ', not ' || user_agent
            WHEN method <> 'GET' AND NOT (
                spider = 'capture' AND (method = 'HEAD' OR (method, kind) = ('POST', 'query')))
            THEN 'sent by ' || method
            WHEN headers ?| '{proxy-authorization,proxy-connection}'
            THEN 'sent with a proxy''s header'
            WHEN spider <> 'capture' AND headers ?| '{cookie,referer,authorization}'
            THEN 'sent with a cookie, a Referer or a login'
       END AS breach
FROM audited
