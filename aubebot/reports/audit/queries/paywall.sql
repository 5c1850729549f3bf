SELECT id, NULL AS value,
       (SELECT 'the page was found to be paid, yet item ' || min(items.id) || ' holds its text'
        FROM items LEFT JOIN pages ON pages.url = page_url
        WHERE page_url = page_asked(page.url) AND body IS NOT NULL
          AND (text_status = 'paywalled' OR (text_status = 'page' AND state = 'paywalled'))
       ) AS breach
FROM audited page WHERE kind = 'page'
