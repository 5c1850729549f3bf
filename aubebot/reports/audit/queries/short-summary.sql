SELECT id, CASE WHEN read_pages = 'short-summary' THEN feed_chars END AS value,
       CASE WHEN read_pages = 'on-request'
            THEN CASE WHEN NOT requested AND has_its_items
                      THEN 'no editor had asked for this page' END
            WHEN feed_chars >= short_summary_chars
            THEN concat('the feed gave ', feed_chars, ' characters, and a page is opened under ',
                        short_summary_chars)
       END AS breach
FROM page_item
