-- What is indexed. Words are kept as written, less accents and case: the index finds the items that
-- have them, and the stored text tells their order. A tsvector with positions costs far more to
-- write, and forgets where a word is after its 256th use.
DROP TRIGGER search_edits ON items;
DROP TABLE search_index;
DROP FUNCTION search, search_ids, search_terms, search_word;

CREATE FUNCTION search_plain(written text) RETURNS text LANGUAGE sql STABLE
AS $$ SELECT lower(unaccent(replace(replace(written, U&'\00AD', ''), '₂', '2'))) $$;

-- One space between words, so that a phrase is a substring. The index would refuse an endless word.
CREATE FUNCTION search_words(written text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT regexp_replace(regexp_replace(search_plain(written), '[[:alnum:]]{64}', ' ', 'g'),
                          '[^[:alnum:]]{2,}|[^[:alnum:] ]', ' ', 'g')
$$;

-- A day without a time is placed at 10:00 UTC, when it is that day in nearly every zone.
CREATE FUNCTION search_date(item items) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT least(coalesce((item.published_on + time '10:00') AT TIME ZONE 'UTC', item.published_at),
                 item.collected_at)
$$;

-- After the words come marks, which no text can hold: @source, =site, :language, +period of
-- collection, and #period of the date at three scales. A site's name is no word, or "nature" would
-- find everything from nature.com.
CREATE OR REPLACE FUNCTION search_text(item items) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT concat(
        ' ', search_words(left(item.title, 2000)), ' | ',
        CASE WHEN item.body IS NULL OR NOT starts_with(item.body, rtrim(item.summary, '…'))
             THEN search_words(left(item.summary, 2000)) END, ' | ',
        search_words(left(item.body, 100000)), ' | ',
        search_words(left(array_to_string(
            item.authors || item.categories || nullif(item.publisher, item.publisher_site)
            || item.reference || item.attachments, ' '), 20000)),
        ' @', item.source_id, ' =', left(item.publisher_site, 253), ' :', left(item.language, 2),
        ' +', search_period(item.collected_at, 1),
        ' #0.', search_period(search_date(item), 0),
        ' #1.', search_period(search_date(item), 1),
        ' #2.', search_period(search_date(item), 2))
$$;

-- Autovacuum's analysis also merges the index's pending list, which every search has to read:
-- it comes often, and samples next to nothing.
CREATE TABLE search_index (
    item_id bigint PRIMARY KEY,
    source_id integer NOT NULL,
    dated timestamptz NOT NULL,
    collected_at timestamptz NOT NULL,
    words text NOT NULL
) WITH (toast_tuple_target = 8160,
        autovacuum_analyze_scale_factor = 0, autovacuum_analyze_threshold = 20);
ALTER TABLE search_index ALTER item_id SET STATISTICS 1, ALTER source_id SET STATISTICS 1,
                         ALTER dated SET STATISTICS 1, ALTER collected_at SET STATISTICS 1,
                         ALTER words SET STATISTICS 0;
COMMENT ON TABLE search_index IS 'What search() reads. Triggers keep it in step with items.';
INSERT INTO search_index
SELECT id, source_id, search_date(items), collected_at, search_text(items) FROM items;
CREATE INDEX search_by_word ON search_index USING gin (search_vector(words));
ALTER INDEX search_by_word ALTER 1 SET STATISTICS 0;
CREATE INDEX search_by_date ON search_index (dated);

-- With room to merge a full pending list at once, which matters once the index is large.
CREATE OR REPLACE FUNCTION search_keep_up() RETURNS trigger LANGUAGE plpgsql SET work_mem = '32MB' AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO search_index
        VALUES (NEW.id, NEW.source_id, search_date(NEW), NEW.collected_at, search_text(NEW));
    ELSIF TG_OP = 'UPDATE' THEN
        UPDATE search_index SET source_id = NEW.source_id, dated = search_date(NEW),
                                collected_at = NEW.collected_at, words = search_text(NEW)
        WHERE item_id = NEW.id;
    ELSIF TG_OP = 'DELETE' THEN
        DELETE FROM search_index WHERE item_id = OLD.id;
    ELSE
        TRUNCATE search_index;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER search_edits AFTER UPDATE ON items FOR EACH ROW WHEN (
    (OLD.title, OLD.summary, OLD.body, OLD.authors, OLD.categories, OLD.publisher, OLD.publisher_site,
     OLD.reference, OLD.attachments, OLD.language, OLD.source_id, OLD.published_at, OLD.published_on,
     OLD.collected_at)
    IS DISTINCT FROM
    (NEW.title, NEW.summary, NEW.body, NEW.authors, NEW.categories, NEW.publisher, NEW.publisher_site,
     NEW.reference, NEW.attachments, NEW.language, NEW.source_id, NEW.published_at, NEW.published_on,
     NEW.collected_at))
EXECUTE FUNCTION search_keep_up();


-- The forms of a word. Stemmers would join university and universe, and there is none for Czech.

-- A rule is a language (* for all), the shortest stem, then endings that stand for each other;
-- _ is no ending.
CREATE FUNCTION search_rules() RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT array_agg(language || ' ' || rule) FROM (
        VALUES
        ('*', '2 _ s'),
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
        ('cs', '3 _ a e i o u y ou em um am ami ach ech ich emi im imi imu ove ovi eho emu ych ym ymi iho,'
               '2 ek ka ky ku kou kach kam kami ce cich,3 ek ci,3 ha hy hu hou ze,3 um a u em,'
               '0 dum domu dome domy domem domech,0 den dne dni dnu dny dnem dnech'),
        ('pl', '3 _ a e i o u y ow om ami ach em iem ie owi owie ego emu ej ych ym ymi ich im,'
               '3 ek ka ki ku kiem kow ce,3 ia ii ie i iach iami,3 iec ca cu cy cow cem')
        UNION ALL
        -- An e before the last consonant comes and goes: obec, obce; volby, voleb.
        SELECT 'cs', replace('2 e~ ~a ~e ~i ~o ~u ~y ~ou ~em ~um ~am ~ami ~ach ~ech ~ich ~emi ~im ~ovi',
                             '~', consonant)
        FROM unnest('{b,c,k,l,m,n,r,t,v}'::text[]) consonant
    ) languages (language, rules), unnest(string_to_array(rules, ',')) rule
$$;

-- The language is NULL for a form that holds in all.
CREATE OR REPLACE FUNCTION search_forms(word text) RETURNS TABLE (language text, form text)
LANGUAGE sql IMMUTABLE AS $$
    SELECT NULL, word
    UNION
    SELECT nullif(parts[1], '*'), stem || other
    FROM (SELECT parts, left(word, length(word) - length(given)) AS stem, given
          FROM unnest(search_rules()) rule, string_to_array(replace(rule, '_', ''), ' ') parts,
               unnest(parts[3:]) given
          WHERE right(word, length(given)) = given AND word !~ '[0-9]' OFFSET 0) fitting,
         unnest(parts[3:]) other
    WHERE length(stem) >= parts[2]::int
      AND NOT (parts[1] IN ('cs', 'pl') AND given = '' AND word ~ '[aeiouy]$')
$$;

-- Any form of a word: for the index, where a form counts in its own languages and in an unknown
-- one, and as a pattern. Naming the stem once makes the pattern several times quicker.
CREATE FUNCTION search_word(word text, OUT query text, OUT stem text, OUT pattern text)
LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    forms text[];
BEGIN
    SELECT '(' || string_agg(either, ' | ') || ')', string_to_array(string_agg(listed, ' '), ' ')
    INTO query, forms
    FROM (SELECT concat(only_in, '(', string_agg(quote_literal(form), '|'), ')') AS either,
                 string_agg(form, ' ') AS listed
          FROM (SELECT form, CASE WHEN every(language IS NOT NULL) THEN
                    '(' || string_agg(quote_literal(':' || language), '|' ORDER BY language) || '|'':'') & '
                END AS only_in
                FROM search_forms(word) GROUP BY form) each_form
          GROUP BY only_in) groups;
    stem := word;
    WHILE NOT (SELECT every(starts_with(form, stem)) FROM unnest(forms) form) LOOP
        stem := left(stem, -1);
    END LOOP;
    SELECT stem || '(?:' || string_agg(substr(form, length(stem) + 1), '|') || ')' INTO pattern
    FROM unnest(forms) form;
END $$;


-- Reading a query, by recursive descent:
--   all = any {[AND] any}      any = one {OR one}      one = NOT one | ( all ) | term

CREATE TYPE search_part AS (
    query text,    -- a tsquery that every match fits
    test text,     -- SQL on search_index.words that is true of the matches alone
    doubt text,    -- as much of that as the tsquery leaves open, or NULL
    pattern text,  -- finds the wanted words in folded text, to mark them
    rest text[]);  -- the tokens that follow

-- Parentheses, AND, OR, NOT, phrases in their quotation marks, and words.
CREATE FUNCTION search_tokens(typed text) RETURNS text[] LANGUAGE plpgsql STABLE AS $$
DECLARE
    tokens text[] := '{}';
    token text;
    previous text;
    next text;
    place integer;
    plain text := translate(typed, U&'“”„‟«»’‘ʼ\00A0\202F\2009\2010\2011\2012–—−', '""""""''''''   ------');
    articles text[] := '{le,la,les,un,une,des,du,de,the,a,an,of,der,die,das,el,los,las,o,os,et,and}';
BEGIN
    IF length(typed) > 500 OR cardinality(string_to_array(trim(search_words(typed)), ' ')) > 32 THEN
        RAISE 'A query can have 32 words and 500 characters at most.';
    END IF;
    plain := regexp_replace(plain, '\m(AND|OR|NOT|ET|OU|SAUF)(?=\()', '\1 ', 'g');
    plain := regexp_replace(plain, '\mET\s+(NON|PAS)\M', 'NOT', 'g');
    FOR token, previous, next IN
        -- Parentheses inside a word are a part of it: élu(e)s, 401(k).
        SELECT parts[1], lag(parts[1], 1, '') OVER (ORDER BY n), lead(parts[1]) OVER (ORDER BY n)
        FROM regexp_matches(plain, '"[^"]*"?|[()|]|-+(?=["([:alnum:]])|'
                                   '[^\s"()|-](?:[^\s"()|]|(?<=\w)\(\w+\))*', 'g')
             WITH ORDINALITY written (parts, n)
    LOOP
        token := CASE
            WHEN token IN ('OU', 'NEBO', '|') THEN 'OR'
            WHEN token IN ('ou', 'Ou') AND tokens <> '{}' AND next IS NOT NULL THEN 'OR'
            WHEN token = 'ET' THEN 'AND'
            WHEN token = 'SAUF' OR token LIKE '-%' THEN 'NOT'
            ELSE token END;
        CONTINUE WHEN token NOT IN ('(', ')') AND search_words(token) !~ '\S';
        -- "les énergies" should find "l'énergie": an article before a word is not asked for.
        CONTINUE WHEN lower(token) = ANY(articles) AND token <> 'AND' AND previous NOT LIKE '-%'
            AND NOT (token IN ('UN', 'LA', 'OS') AND typed <> upper(typed))
            AND next ~ '^[[:alnum:]]' AND next !~ '^(OR|OU|ou|NEBO|AND|ET|NOT|SAUF)$';
        tokens := tokens || token;
    END LOOP;
    IF cardinality(tokens) > 100 THEN
        RAISE 'The query has too many parentheses.';
    END IF;
    -- In `Paris -pari` the other forms of pari are not meant.
    FOREACH place IN ARRAY array_positions(tokens, 'NOT') LOOP
        IF tokens[place + 1] ~ '^[[:alnum:]]+$' AND EXISTS (
            SELECT FROM search_forms(search_words(tokens[place + 1])), generate_subscripts(tokens, 1) other
            WHERE tokens[other - 1] IS DISTINCT FROM 'NOT' AND other <> place
              AND form = trim(search_words(tokens[other])))
        THEN
            tokens[place + 1] := '"' || tokens[place + 1] || '"';
        END IF;
    END LOOP;
    RETURN tokens;
END $$;

-- A word or words in a row: as they are between quotation marks, else in any of their forms.
CREATE FUNCTION search_term(token text) RETURNS search_part LANGUAGE plpgsql STABLE AS $$
DECLARE
    is_exact boolean := token LIKE '"%';
    is_prefix boolean := token ~ '\*[^[:alnum:]]*$';
    bare text := CASE WHEN is_exact THEN token
                      ELSE regexp_replace(token, '^(qu|[ldjnsmtc])''(?=\w)|(?<=\w)''s$', '', 'gi') END;
    phrase text := trim(search_words(bare));
    words text[] := string_to_array(phrase, ' ');
    last integer := cardinality(words);
    word record;
    part search_part;
BEGIN
    IF token ~ '\*[[:alnum:]]' THEN
        RAISE 'A * must come at the end of a word, as in photovolt*.';
    ELSIF is_prefix AND length(phrase) < 3 THEN
        RAISE 'A * needs three letters before it.';
    END IF;
    FOR place IN 1..last LOOP
        IF is_prefix AND place = last THEN
            SELECT quote_literal(words[place]) || ':*' AS query, words[place] AS stem,
                   words[place] || '[^ ]*' AS pattern INTO word;
        ELSIF is_exact THEN
            SELECT quote_literal(words[place]) AS query, words[place] AS stem, words[place] AS pattern
            INTO word;
        ELSE
            word := search_word(words[place]);
        END IF;
        part.query := concat_ws(' & ', part.query, word.query);
        part.pattern := concat_ws(' +', part.pattern, word.pattern);
    END LOOP;
    part.test := CASE
        WHEN is_exact THEN format('strpos(words, %L) > 0', ' ' || phrase || repeat(' ', (NOT is_prefix)::int))
        WHEN last > 1 THEN format('words ~ %L', ' ' || part.pattern || ' ')
        -- The cheap test spares most texts the dear one.
        ELSE format('strpos(words, %L) > 0 AND search_vector(words) @@ %L', ' ' || word.stem, part.query) END;
    part.doubt := CASE WHEN last > 1 THEN part.test END;
    IF token ~ '^[\w-]+(\.[\w-]+)*\.[[:alpha:]]{2,}$' THEN
        token := '=' || regexp_replace(lower(token), '^www\.', '');
        part.query := format('%s | %L', part.query, token);
        part.test := format('%s OR strpos(words, %L) > 0', part.test, ' ' || token || ' ');
        part.doubt := part.test;
    END IF;
    RETURN part;
END $$;

CREATE FUNCTION search_one(tokens text[]) RETURNS search_part LANGUAGE plpgsql STABLE AS $$
DECLARE
    part search_part;
BEGIN
    IF tokens[1] IS NULL OR tokens[1] IN ('AND', 'OR', ')') THEN
        RAISE 'A word is missing beside OR, AND, NOT or a parenthesis.';
    ELSIF tokens[1] = 'NOT' THEN
        part := search_one(tokens[2:]);
        part.test := format('NOT (%s)', part.test);
        part.pattern := NULL;
        IF part.doubt IS NULL THEN
            part.query := format('!(%s)', part.query);
        ELSE
            part.query := '''|''';  -- which every item has
            part.doubt := part.test;
        END IF;
    ELSIF tokens[1] = '(' THEN
        part := search_all(tokens[2:]);
        IF part.rest = '{}' THEN
            RAISE 'A parenthesis is opened and not closed.';
        END IF;
        part.rest := part.rest[2:];
    ELSE
        part := search_term(tokens[1]);
        part.rest := tokens[2:];
    END IF;
    RETURN part;
END $$;

CREATE FUNCTION search_join(a search_part, operator text, b search_part) RETURNS search_part
LANGUAGE sql STABLE AS $$
    SELECT format('(%s) %s (%s)', a.query, CASE operator WHEN 'OR' THEN '|' ELSE '&' END, b.query), test,
           CASE WHEN operator = 'OR' AND coalesce(a.doubt, b.doubt) IS NOT NULL THEN test
                ELSE coalesce('(' || a.doubt || ') AND (' || b.doubt || ')', a.doubt, b.doubt) END,
           coalesce(a.pattern || '|' || b.pattern, a.pattern, b.pattern), b.rest
    FROM format('(%s) %s (%s)', a.test, operator, b.test) test
$$;

CREATE FUNCTION search_all(tokens text[]) RETURNS search_part LANGUAGE plpgsql STABLE AS $$
DECLARE
    whole search_part;
    part search_part;
    has_and boolean := false;
    has_or boolean := false;
BEGIN
    LOOP
        part := search_one(tokens);
        WHILE part.rest[1] = 'OR' LOOP
            has_or := true;
            part := search_join(part, 'OR', search_one(part.rest[2:]));
        END LOOP;
        whole := CASE WHEN whole.query IS NULL THEN part ELSE search_join(whole, 'AND', part) END;
        tokens := part.rest;
        EXIT WHEN tokens = '{}' OR tokens[1] = ')';
        IF tokens[1] = 'AND' THEN
            tokens := tokens[2:];
            has_and := has_and OR tokens[1] IS DISTINCT FROM 'NOT';
        END IF;
    END LOOP;
    IF has_and AND has_or THEN
        RAISE 'AND and OR together can be read in two ways. Write (a AND b) OR c, or a AND (b OR c).';
    END IF;
    RETURN whole;
END $$;

-- An empty query is all NULL, and fits every item.
CREATE FUNCTION search_query(typed text) RETURNS search_part LANGUAGE plpgsql STABLE AS $$
DECLARE
    tokens text[];
    whole search_part;
BEGIN
    IF typed ~ '\S' THEN
        tokens := search_tokens(typed);
        IF tokens = '{}' THEN
            RAISE 'The query has no letter or digit to look for.';
        END IF;
        whole := search_all(tokens);
        IF whole.rest <> '{}' THEN
            RAISE 'A parenthesis is closed that was not opened.';
        END IF;
    END IF;
    RETURN whole;
END $$;


-- Finding.

-- A number is an id if a source has it; id:24 and name:24 say which is meant.
CREATE FUNCTION search_is_from(s sources, source text, tag text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT (tag IS NULL OR search_plain(trim(tag)) = ANY(string_to_array(
                search_plain(array_to_string(s.tags, E'\n')), E'\n')))
       AND CASE WHEN source IS NULL THEN true
                WHEN source ~ '^id:[0-9]+$' THEN s.id::text = substr(source, 4)
                WHEN source LIKE 'name:_%' THEN strpos(search_plain(s.name), search_plain(substr(source, 6))) > 0
                ELSE strpos(search_plain(concat_ws(E'\n', s.name, s.url, s.added_url)), search_plain(source)) > 0 END
$$;

CREATE OR REPLACE FUNCTION search_sources(source text, tag text) RETURNS SETOF integer
LANGUAGE sql STABLE AS $$
    WITH meant AS MATERIALIZED (
        SELECT CASE WHEN source !~ '^[0-9]+$' THEN source
                    WHEN EXISTS (SELECT FROM sources WHERE id::text = source) THEN 'id:' || source
                    ELSE 'name:' || source END AS named)
    SELECT id FROM meant, sources WHERE search_is_from(sources, named, tag)
$$;

-- Any of the marks of the periods between two moments.
CREATE FUNCTION search_periods(mark text, scale integer, first timestamptz, last timestamptz)
RETURNS text LANGUAGE sql STABLE AS $$
    SELECT '(' || string_agg(quote_literal(mark || period), '|') || ')'
    FROM generate_series(search_period(first, scale), search_period(last, scale)) period
$$;

-- The ids of the matches, newest first. It reads ever longer periods until it has enough, so a
-- common word costs no more than a rare one.
CREATE FUNCTION search_ids(
    query text, since timestamptz, until timestamptz, source text, tag text, lang text, max_rows bigint,
    collected_since timestamptz DEFAULT NULL)
RETURNS SETOF bigint LANGUAGE plpgsql STABLE
SET enable_seqscan = off SET work_mem = '64MB' SET jit = off SET max_parallel_workers_per_gather = 0 AS $$
DECLARE
    asked search_part := search_query(query);
    wanted text := '(' || asked.query || ')';
    source_ids integer[];
    last_collected timestamptz := (SELECT max(collected_at) FROM items);
    oldest timestamptz;
    newest timestamptz;
    earliest timestamptz;
    hours double precision := 2;
    scale integer;
    found_now bigint;
BEGIN
    wanted := concat_ws(' & ', wanted, quote_literal(':' || lower(lang)));
    IF source IS NOT NULL OR tag IS NOT NULL THEN
        source_ids := ARRAY(SELECT search_sources(source, tag));
        IF source_ids = '{}' THEN
            RETURN;
        ELSIF cardinality(source_ids) <= 100 THEN
            wanted := concat_ws(' & ', nullif(wanted, ''), '(@' || array_to_string(source_ids, ' | @') || ')');
        END IF;
    END IF;
    IF collected_since > last_collected THEN
        RETURN;
    ELSIF collected_since > last_collected - interval '100 days' THEN
        wanted := concat_ws(' & ', nullif(wanted, ''), search_periods('+', 1, collected_since, last_collected));
    END IF;
    SELECT min(dated), max(dated) INTO oldest, newest FROM search_index
    WHERE dated >= coalesce(since, '0001-01-01') AND dated < coalesce(until, 'infinity');
    WHILE newest >= oldest AND coalesce(max_rows, 1) > 0 LOOP
        scale := floor(log(hours) / log(32));
        earliest := CASE WHEN scale <= 2 THEN greatest(oldest, newest - hours * interval '1 hour') ELSE oldest END;
        -- IS TRUE and + 0 hide columns from the planner, which might walk their indexes and read every text.
        RETURN QUERY EXECUTE format(
            $query$ SELECT item_id FROM search_index
                    WHERE search_vector(words) @@ $1 AND ($2 IS NULL OR search_vector(words) @@ $2)
                      AND (dated BETWEEN $3 AND $4 AND ($5 IS NULL OR source_id = ANY($5))
                           AND ($6 IS NULL OR collected_at >= $6) AND (%s)) IS TRUE
                    ORDER BY dated + interval '0' DESC, item_id DESC LIMIT $7 $query$,
            coalesce(asked.doubt, 'true'))
        USING CASE WHEN scale <= 2 THEN search_periods(format('#%s.', scale), scale, earliest, newest)
                   ELSE '''|''' END::tsquery,
              nullif(wanted, '')::tsquery, earliest, newest, source_ids, collected_since, max_rows;
        GET DIAGNOSTICS found_now = ROW_COUNT;
        max_rows := max_rows - found_now;
        newest := earliest - interval '1 microsecond';
        -- Long enough for the rest, if matches keep coming at this rate.
        hours := hours * least(25, greatest(3, coalesce(max_rows / (found_now + 1), 5)));
    END LOOP;
END $$;

CREATE FUNCTION search(
    query text, since timestamptz DEFAULT NULL, until timestamptz DEFAULT NULL,
    source text DEFAULT NULL, tag text DEFAULT NULL, lang text DEFAULT NULL,
    max_rows integer DEFAULT 50, skip integer DEFAULT 0, marks text[] DEFAULT '{**,**}',
    collected_since timestamptz DEFAULT NULL)
RETURNS TABLE (
    id bigint, date timestamptz, source_id integer, source_name text, title text, marked_title text,
    excerpt text, url text, language text, published_at timestamptz, text_status text, story_id bigint,
    collected_at timestamptz, updated_at timestamptz, published_on date, publisher text, authors text[],
    categories text[], final_url text, reference text, ends_on date, attachments text[],
    withdrawn_at timestamptz)
LANGUAGE sql STABLE AS $$
    WITH terms AS MATERIALIZED (SELECT '(?:' || coalesce(pattern, '#') || ')' AS pattern FROM search_query(query))
    SELECT i.id, least(i.published_at, i.collected_at), i.source_id, coalesce(s.name, s.url), i.title,
           search_excerpt(i.title, pattern, 400, marks),
           search_excerpt(CASE WHEN ' ' || search_fold(i.summary) || ' ' ~ (' ' || pattern || ' ')
                                    OR pattern = '(?:#)' THEN i.summary
                               WHEN ' ' || search_fold(details) || ' ' ~ (' ' || pattern || ' ')
                                    AND ' ' || search_fold(concat(i.title, ' ', left(i.body, 100000))) || ' '
                                        !~ (' ' || pattern || ' ') THEN details
                               ELSE coalesce(i.body, i.summary) END, pattern, 220, marks),
           i.url, i.language, i.published_at, i.text_status, i.story_id,
           i.collected_at, i.updated_at, i.published_on, i.publisher, i.authors,
           i.categories, i.final_url, i.reference, i.ends_on, i.attachments, i.withdrawn_at
    FROM terms,
         search_ids(query, since, until, source, tag, lang, max_rows::bigint + skip, collected_since)
             WITH ORDINALITY m (id, place),
         LATERAL (SELECT *, array_to_string(authors || categories || publisher || reference || attachments,
                                            ' · ') AS details
                  FROM items WHERE id = m.id OFFSET 0) i,
         LATERAL (SELECT name, url FROM sources WHERE id = i.source_id OFFSET 0) s
    WHERE place > skip ORDER BY place
$$;
COMMENT ON FUNCTION search IS 'Items that match words, "these very words", this OR that, -word, (groups) or prefix*, newest first. since is included, until is not; both read the date, and collected_since reads collected_at. source is an id, or part of a name or address.';
