-- The forms of a word in each language (NULL: in all). A rule is the shortest stem, then endings
-- that stand for each other; _ is no ending.
CREATE FUNCTION search_forms(word text) RETURNS TABLE (language text, form text)
LANGUAGE sql IMMUTABLE AS $$
    SELECT NULL, word
    UNION
    SELECT language, left(word, length(word) - length(given)) || other
    FROM (VALUES
        (NULL, '2 _ s'),
        ('fr', '2 al aux ale ales,2 ail aux,0 au aux,1 eu eux,1 ou oux,3 if ifs ive ives,'
               '3 el els elle elles,3 ien iens ienne iennes,3 een eens eenne eennes,0 oeil yeux'),
        ('en', '2 y ies,2 s ses,2 x xes,2 z zes,2 ch ches,1 sh shes,3 o oes,3 f ves,2 fe ves,'
               '3 sis ses,0 man men,0 child children,0 mouse mice,0 foot feet,0 tooth teeth,'
               '0 person people,3 dex dices,3 ium ia,3 rion ria,3 enon ena'),
        ('es', '2 l les,2 n nes,2 r res,2 d des,2 s ses,2 y yes,2 j jes,2 z ces,3 i ies,3 u ues'),
        ('pt', '1 ao oes aes,2 al ais,2 el eis,1 ol ois,2 ul uis,3 il is eis,2 m ns,2 r res,'
               '2 z zes,2 s ses'),
        ('de', '3 _ e en er ern es em,3 el eln,3 in innen,2 s sse ssen,3 um en,4 a en,3 us en,'
               '2 ee een,3 al alien'),
        ('cs', '3 _ a e i o u y ou em um am ami ach ech ich emi im ove ovi eho emu ych ym ymi iho,'
               '3 ek ka ky ku kem kou ce ci cich,3 ha hy hu hou ze,3 en na ny,3 ec ce ci cu'),
        ('pl', '3 _ a e i o u y ow om ami ach em iem ie owi owie ego emu ej ych ym ymi ich im,'
               '3 ek ka ki ku kiem kow ce,3 ia ii ie i iach iami')
    ) languages (language, rules),
    unnest(string_to_array(rules, ',')) rule,
    string_to_array(replace(substr(rule, 3), '_', ''), ' ') endings,
    unnest(endings) given, unnest(endings) other
    WHERE right(word, length(given)) = given AND length(word) - length(given) >= left(rule, 1)::int
          AND word !~ '[0-9]'
          AND NOT (language IS NOT NULL AND language IN ('cs', 'pl') AND given = '' AND word ~ '[aeiouy]$')
$$;

-- Any form of a word: for the index, where a form counts in its own languages and in an unknown
-- one, and as a pattern. Naming the stem once makes the pattern several times quicker.
CREATE FUNCTION search_word(word text) RETURNS TABLE (query text, pattern text)
LANGUAGE sql STABLE AS $$
    WITH forms AS (
        SELECT form, CASE WHEN every(language IS NOT NULL) THEN
            '(' || string_agg(quote_literal(':' || language), '|' ORDER BY language) || '|'':'') & '
        END AS only_in
        FROM search_forms(word) GROUP BY form
    ), groups AS (
        SELECT concat(only_in, '(', string_agg(quote_literal(form), '|'), ')') AS either
        FROM forms GROUP BY only_in
    ), stem AS (
        SELECT max(size) AS size FROM generate_series(0, length(word)) size
        WHERE (SELECT every(starts_with(form, left(word, size))) FROM forms))
    SELECT (SELECT '(' || string_agg(either, ' | ') || ')' FROM groups),
           left(word, size) || (SELECT '(?:' || string_agg(substr(form, size + 1), '|') || ')' FROM forms)
    FROM stem
$$;

-- A query's terms: words and phrases. Those joined by OR share a clause. `query` is for the index,
-- which knows no word order; `pattern` finds the term in folded text.
CREATE FUNCTION search_terms(typed text)
RETURNS TABLE (clause integer, unwanted boolean, phrase boolean, query text, pattern text)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    parts text[];
    words text[];
    is_prefix boolean;
    joined boolean := false;
    plain text := translate(typed, U&'“”„«»’\00A0\202F', '"""""''  ');
    articles text[] := '{le,la,les,un,une,des,du,de,the,a,an,of,der,die,das,el,los,las,o,os}';
BEGIN
    IF length(typed) > 500 OR cardinality(regexp_split_to_array(trim(search_fold(typed)), ' +')) > 32 THEN
        RAISE 'A query can have 32 words and 500 characters at most.';
    END IF;
    clause := 0;
    FOR parts IN SELECT regexp_matches(plain, '(-?)(?:"([^"]*)"?|([^\s"]+))', 'g') LOOP
        IF parts[3] = 'OR' AND parts[1] = '' AND clause > 0 THEN
            joined := NOT unwanted;
            CONTINUE;
        END IF;
        words := array_remove(string_to_array(search_fold(coalesce(parts[2],
            regexp_replace(parts[3], '^(qu|[ldjnsmtc])''|''s$', '', 'gi'))), ' '), '');
        CONTINUE WHEN words = '{}';
        -- "les énergies" should find "l'énergie": an article before a word is not asked for.
        IF parts[1] = '' AND NOT joined AND (parts[3] = ANY(articles) OR parts[3] = 'AND') THEN
            CONTINUE WHEN plain ~ ('(^|\s)' || parts[3] || '\s+(?!OR\s)[[:alnum:]]');
        END IF;
        unwanted := parts[1] = '-';
        clause := clause + (unwanted OR NOT joined)::int;
        joined := false;
        phrase := cardinality(words) > 1;
        is_prefix := NOT phrase AND length(words[1]) >= 3 AND parts[3] LIKE '%*';
        IF is_prefix THEN
            query := quote_literal(words[1]) || ':*';
            pattern := words[1] || '[^ ]*';
        ELSE
            SELECT string_agg(w.query, ' & '), string_agg(w.pattern, ' +' ORDER BY place)
            INTO query, pattern
            FROM unnest(words) WITH ORDINALITY written (word, place), search_word(word) w;
        END IF;
        RETURN NEXT;
    END LOOP;
END $$;

-- The ids of the matches, newest first. It reads ever longer periods until it has enough, so a
-- common word costs no more than a rare one.
CREATE FUNCTION search_ids(
    query text, since timestamptz, until timestamptz, source text, tag text, lang text, max_rows bigint)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET work_mem = '64MB' SET jit = off
SET max_parallel_workers_per_gather = 0 SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    wanted text;
    phrases text[];
    unwanted_phrases text[];
    source_ids integer[];
    oldest timestamptz;
    newest timestamptz;
    earliest timestamptz;
    hours double precision := 2;
    scale integer;
    periods tsquery;
    asked tsquery;
    found_now bigint;
BEGIN
    SELECT string_agg(CASE WHEN NOT unwanted THEN either WHEN NOT phrase THEN '!' || either END, ' & '),
           array_agg(pattern) FILTER (WHERE phrase AND NOT unwanted),
           array_agg(pattern) FILTER (WHERE phrase AND unwanted)
    INTO wanted, phrases, unwanted_phrases
    FROM (SELECT unwanted, bool_or(phrase) AS phrase, '(' || string_agg(t.query, ' | ') || ')' AS either,
                 ' (?:' || string_agg(t.pattern, '|') || ') ' AS pattern
          FROM search_terms(query) t GROUP BY clause, unwanted) clauses;
    IF query ~ '\S' AND wanted IS NULL AND unwanted_phrases IS NULL THEN
        RETURN;
    END IF;
    IF lang IS NOT NULL THEN
        wanted := concat_ws(' & ', wanted, quote_literal(':' || lower(lang)));
    END IF;
    IF source IS NOT NULL OR tag IS NOT NULL THEN
        source_ids := ARRAY(SELECT search_sources(source, tag));
        IF source_ids = '{}' THEN
            RETURN;
        ELSIF cardinality(source_ids) <= 100 THEN
            wanted := concat_ws(' & ', wanted, '(@' || array_to_string(source_ids, ' | @') || ')');
        END IF;
    END IF;
    asked := wanted;
    SELECT min(dated), max(dated) INTO oldest, newest FROM search_index
    WHERE dated >= coalesce(since, '0001-01-01') AND dated < coalesce(until, 'infinity');
    WHILE newest >= oldest AND coalesce(max_rows, 1) > 0 LOOP
        scale := floor(log(hours) / log(32));
        IF scale <= 2 THEN
            earliest := greatest(oldest, newest - hours * interval '1 hour');
            SELECT string_agg(format('#%s.%s', scale, period), ' | ') INTO periods
            FROM generate_series(search_period(earliest, scale), search_period(newest, scale)) period;
        ELSE
            earliest := oldest;
            periods := '''|''';  -- which every item has
        END IF;
        RETURN QUERY
            SELECT item_id FROM (
                -- The date is disguised, or the planner may walk its index and read every text.
                SELECT item_id, dated + interval '0' AS moment, words FROM search_index
                WHERE search_vector(words) @@ periods
                  AND (asked IS NULL OR search_vector(words) @@ asked)
                  AND (dated BETWEEN earliest AND newest) IS TRUE
                  AND (source_ids IS NULL OR source_id = ANY(source_ids))
                ORDER BY moment DESC, item_id DESC
                LIMIT CASE WHEN phrases IS NULL AND unwanted_phrases IS NULL THEN max_rows END) candidates
            -- After the sort, so that patterns are tried only until there are enough matches.
            WHERE (phrases IS NULL OR words ~ ALL(phrases))
              AND (unwanted_phrases IS NULL OR words !~ ALL(unwanted_phrases))
            ORDER BY moment DESC, item_id DESC LIMIT max_rows;
        GET DIAGNOSTICS found_now = ROW_COUNT;
        max_rows := max_rows - found_now;
        newest := earliest - interval '1 microsecond';
        hours := hours * 5;
    END LOOP;
END $$;

CREATE FUNCTION search_sources(source text, tag text) RETURNS SETOF integer LANGUAGE sql STABLE AS $$
    SELECT id FROM sources
    WHERE (tag IS NULL OR EXISTS (SELECT FROM unnest(tags) t WHERE lower(t) = lower(tag)))
      AND CASE WHEN source IS NULL THEN true
               WHEN source ~ '^[0-9]+$' THEN id::text = source
               ELSE strpos(lower(unaccent(concat_ws(E'\n', name, url, added_url))),
                           lower(unaccent(source))) > 0 END
$$;

-- About `width` characters around the first match, with each matching word between two marks.
CREATE FUNCTION search_excerpt(written text, pattern text, width integer, marks text[])
RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
    folded text := ' ' || search_fold(left(written, 100000)) || ' ';
    start integer := length(regexp_replace(folded, ' ' || pattern || ' .*', ''));
    part text;
BEGIN
    start := CASE WHEN start < length(folded) AND start > width / 2 AND length(written) > width
                  THEN start - width / 3 ELSE 1 END;
    part := substr(written, start, width);
    IF start > 1 THEN
        part := '…' || regexp_replace(part, '^\S{0,30}\s', '');
    END IF;
    IF start + width <= length(written) THEN
        part := regexp_replace(part, '\s\S{0,30}$', '') || '…';
    END IF;
    part := regexp_replace(part, '\s+', ' ', 'g');
    RETURN coalesce((
        WITH hits AS MATERIALIZED (
            SELECT string_to_array(hit[1], ' ') AS words
            FROM regexp_matches(' ' || search_fold(part) || ' ', '(?<= )' || pattern || '(?= )', 'g') hit)
        SELECT string_agg(CASE WHEN search_fold(piece[1]) IN (SELECT unnest(words) FROM hits WHERE words <> '{}')
                               THEN marks[1] || piece[1] || marks[2] ELSE piece[1] END, '' ORDER BY place)
        FROM regexp_matches(part, '[[:alnum:]₂\u00AD\u0300-\u036F]+|[^[:alnum:]]', 'g')
             WITH ORDINALITY pieces (piece, place)), part);
END $$;

CREATE FUNCTION search(
    query text, since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL,
    source text DEFAULT NULL, tag text DEFAULT NULL, lang text DEFAULT NULL,
    max_rows integer DEFAULT 50, skip integer DEFAULT 0, marks text[] DEFAULT '{**,**}')
RETURNS TABLE (
    id bigint, date timestamptz, source_id integer, source_name text, title text, marked_title text,
    excerpt text, url text, language text, published_at timestamptz, text_status text, story_id bigint)
LANGUAGE sql STABLE AS $$
    WITH terms AS MATERIALIZED (
        SELECT '(?:' || coalesce(string_agg(pattern, '|'), '#') || ')' AS pattern
        FROM search_terms(query) WHERE NOT unwanted)
    SELECT i.id, least(i.published_at, i.collected_at), i.source_id, coalesce(s.name, s.url), i.title,
           search_excerpt(i.title, pattern, 400, marks),
           search_excerpt(CASE WHEN ' ' || search_fold(i.summary) || ' ' ~ (' ' || pattern || ' ')
                                    OR pattern = '(?:#)'
                               THEN i.summary ELSE coalesce(i.body, i.summary) END, pattern, 220, marks),
           i.url, i.language, i.published_at, i.text_status, i.story_id
    FROM terms,
         search_ids(query, since, until, source, tag, lang, max_rows + skip) WITH ORDINALITY m (id, place),
         LATERAL (SELECT * FROM items WHERE id = m.id OFFSET 0) i,
         LATERAL (SELECT name, url FROM sources WHERE id = i.source_id OFFSET 0) s
    WHERE place > skip ORDER BY place
$$;
COMMENT ON FUNCTION search IS 'Items that match words, "a phrase", this OR that, -word or prefix*, newest first. since is included, until is not. source is an id, or part of a name or address.';
