CREATE FUNCTION page_asked(url text) RETURNS text LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
RETURN CASE WHEN strpos(url, '?') = 0 THEN url ELSE rtrim(regexp_replace(
    url,
    '(?<=[?&])(utm_\w+|xtor|fbclid|gclid|mc_[ce]id|at_medium|at_campaign)(=[^&]*)?(&|$)',
    '', 'gi'), '?&') END;
COMMENT ON FUNCTION page_asked IS
    'A ledger address without the commonest tracking parameters, by the audit''s own list.';

-- Partial, so that feeds and robots.txt, which are most of the ledger, do not pay for it.
CREATE INDEX requests_by_page ON requests USING hash (page_asked(url)) WHERE kind = 'page';
