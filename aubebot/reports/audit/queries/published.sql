WITH RECURSIVE listed AS MATERIALIZED (  -- by a home page or a sitemap index, which is no redirect
    SELECT request.id, request.url = ANY(parent.lists) AS is_listed, parent.read_as
    FROM audited request, LATERAL (
        SELECT lists, read_as FROM requests WHERE id = request.parent_id OFFSET 0) parent
    WHERE kind = 'feed' AND parent_id IS NOT NULL
      AND parent.read_as IN ('home page', 'sitemap index')
), repeated AS MATERIALIZED (  -- after an answer that showed the address to be no feed
    SELECT request.id, min(first.id) AS first_id, min(first.read_as) AS read_as
    FROM requests first JOIN sources ON sources.id = first.source_id
    JOIN audited request ON request.source_id = first.source_id AND request.id > first.id
     AND request.url IN (first.url, coalesce(edited_url, added_url))
    WHERE (first.read_as = 'home page' OR (first.read_as IS NOT NULL AND first.error IS NOT NULL))
      AND request.kind = 'feed' AND request.parent_id IS NULL
      AND (edited_at > first.started_at) IS NOT TRUE
      -- The feed that a page advertised can later move to that page's address.
      AND (moved_at > first.started_at) IS NOT TRUE
    GROUP BY 1
), reading_sitemaps AS (
    SELECT id FROM policies WHERE policy->'sitemaps' = 'true'
), chain AS (
    SELECT id, source_id, parent_id, 1 AS hops FROM audited
    WHERE parent_id IS NOT NULL AND spider <> 'capture' AND id NOT IN (SELECT id FROM listed)
    UNION ALL
    SELECT chain.id, chain.source_id, parent.parent_id, hops + 1
    FROM chain JOIN requests parent ON parent.id = chain.parent_id
    WHERE parent.parent_id < parent.id AND hops < 50
      AND (SELECT read_as FROM requests WHERE id = parent.parent_id) IS NULL
      -- One site's robots.txt can lead to another's, which starts its own count.
      AND (parent.kind <> 'robots' OR parent.source_id IS NOT DISTINCT FROM chain.source_id)
), hop AS (
    -- A site's report counts the redirects that the site itself gave.
    SELECT id, max(hops) AS hops,
           count(*) FILTER (WHERE %(hosts)s::text[] IS NULL OR (
               SELECT host = ANY(%(hosts)s) FROM requests WHERE id = chain.parent_id)) AS own_hops
    FROM chain GROUP BY id
), unlisted AS (
    SELECT id FROM page_item
    WHERE CASE WHEN items = 0 THEN has_its_items AND spider <> 'capture' END
)
SELECT request.id, coalesce(own_hops, 0) AS value,
       CASE WHEN kind <> ALL(CASE spider WHEN 'feeds' THEN '{robots,tdmrep,feed,page}'
                                         ELSE '{robots,site,icon}'::text[] END)
            THEN 'the spider ' || spider || ' makes no request of the kind ' || kind
            WHEN repeated.read_as = 'home page'
            THEN 'this home page had been read, by request ' || first_id
            WHEN policy_id NOT IN (TABLE reading_sitemaps)
             AND (repeated.id IS NOT NULL OR listed.read_as = 'sitemap index'
                  OR (starts_with(request.read_as, 'sitemap') AND error IS NULL))
            THEN 'it is a sitemap, and the policy does not have sitemaps = true'
            WHEN listed.id IS NOT NULL
            THEN CASE WHEN is_listed IS NOT TRUE
                      THEN 'the ' || listed.read_as || ' before it did not give this address' END
            WHEN hops > 5 THEN 'redirect number ' || hops || ' in a row'
            WHEN hops IS NOT NULL
            THEN (SELECT CASE WHEN (status IN (301, 302, 303, 307, 308) AND location <> '')
                                   IS NOT TRUE
                              THEN 'the request before it gave no redirect'
                              WHEN request.host <> CASE WHEN location ~ '^/[a-zA-Z0-9]' THEN host
                                   ELSE substring(location FROM
                                       '^https?://([a-z0-9.-]*[a-z0-9])(?::[0-9]+)?(?:/|$)') END
                              THEN 'the redirect led to another host' END
                  FROM requests, LATERAL (SELECT answer_headers->>'location' AS location) answer
                  WHERE id = request.parent_id)
            WHEN kind = 'feed'
            THEN CASE WHEN request.url <> sources.url
                       AND split_part(request.url, '://', 2) NOT IN (
                           split_part(sources.url, '://', 2), split_part(added_url, '://', 2))
                       AND request.url IS DISTINCT FROM advertised_url
                       AND (greatest(moved_at, adopted_at) > request.started_at) IS NOT TRUE
                       AND (edited_at > (SELECT started_at FROM runs WHERE id = request.run_id))
                           IS NOT TRUE
                      THEN 'it is not the address of its source' END
            WHEN kind = 'page'
            THEN CASE WHEN unlisted.id IS NOT NULL THEN 'no feed published this address' END
            WHEN kind = 'tdmrep' AND tdm <> 'site' THEN 'the policy does not read tdmrep.json'
            WHEN kind IN ('robots', 'tdmrep')
             AND request.url <> origin || CASE kind WHEN 'robots' THEN '/robots.txt'
                                                    ELSE '/.well-known/tdmrep.json' END
             AND request.url NOT IN (SELECT leads_to FROM robots_files WHERE leads_to IS NOT NULL)
            THEN 'it is not the address of a ' || kind || ' file'
       END AS breach
FROM (SELECT * FROM audited WHERE spider IS DISTINCT FROM 'capture') request
FULL JOIN hop ON hop.id = request.id
FULL JOIN unlisted ON unlisted.id = request.id
FULL JOIN listed ON listed.id = request.id
FULL JOIN repeated ON repeated.id = request.id
LEFT JOIN sources ON sources.id = source_id
