SELECT page.id, tries AS value,
       CASE WHEN was_read IS NOT NULL THEN 'the page had been read, by request ' || was_read
            WHEN in_this_run THEN 'tried again in the same run'
            WHEN tries > 3 THEN 'try number ' || tries || ', where three are allowed'
       END AS breach
FROM audited page, LATERAL (
    SELECT count(*) + 1 AS tries, bool_or(run_id = page.run_id) AS in_this_run,
           min(id) FILTER (WHERE (
               status = 429
               OR (status IN (408, 421, 425) AND refusal IS NULL)
               OR (status >= 500 AND refusal IS NULL)
               OR (status IS NULL AND NOT starts_with(error, 'cut off'))
               OR (refusal IS NULL AND error ~ '^the (connection failed|answer was cut short)')
           ) IS NOT TRUE) AS was_read
    FROM (SELECT * FROM ledger
          WHERE kind = 'page' AND page_asked(url) = page_asked(page.url) OFFSET 0) earlier
    WHERE id < page.id AND sent
      -- A redirect that only adds a tracking parameter has not given the page yet.
      AND NOT (page.parent_id IS NOT NULL AND id <= page.parent_id AND url <> page.url
               AND (status BETWEEN 301 AND 308) IS TRUE)
) history
WHERE kind = 'page'
