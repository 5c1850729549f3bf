SELECT id, NULL AS value,
       CASE WHEN status < 300 AND bytes > 0 AND answer_headers->>'content-type' ~* '^image/'
            THEN 'an image was downloaded'
       END AS breach
FROM audited WHERE kind = 'page'
