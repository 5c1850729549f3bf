-- Words are indexed as written, less accents and case, and a query is widened to their plurals.
-- That costs the crawler less than stemming would, and needs no stemmer for Czech or Polish.
CREATE EXTENSION IF NOT EXISTS unaccent;

-- Punctuation becomes a space. So does an endless word, which the index would refuse.
-- Two patterns take a third of the time of one that does both.
CREATE FUNCTION search_fold(written text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT regexp_replace(regexp_replace(
        lower(unaccent(replace(replace(written, U&'\00AD', ''), '₂', '2'))),
        '[^[:alnum:] ]', ' ', 'g'), '[^ ]{64}', ' ', 'g')
$$;

-- Marks are words that no text can hold: @source, :language, and #period at three scales.
CREATE FUNCTION search_period(moment timestamptz, scale integer) RETURNS bigint LANGUAGE sql STABLE
AS $$ SELECT floor(date_part('epoch', moment) / 3600 / 32 ^ scale)::bigint $$;

CREATE FUNCTION search_text(item items) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT concat(
        ' ', search_fold(left(item.title, 2000)), ' | ',
        CASE WHEN item.body IS NULL OR NOT starts_with(item.body, rtrim(item.summary, '…'))
             THEN search_fold(left(item.summary, 2000)) END, ' | ',
        search_fold(left(item.body, 100000)),
        ' @', item.source_id, ' :', left(item.language, 2),
        ' #0.', search_period(least(item.published_at, item.collected_at), 0),
        ' #1.', search_period(least(item.published_at, item.collected_at), 1),
        ' #2.', search_period(least(item.published_at, item.collected_at), 2))
$$;

CREATE FUNCTION search_vector(words text) RETURNS tsvector LANGUAGE sql IMMUTABLE
AS $$ SELECT array_to_tsvector(array_remove(string_to_array(words, ' '), '')) $$;

-- A table apart, so that an update of story_id or text_status does not index the text again.
-- Autovacuum's analysis also merges the index's pending list, which every search has to read:
-- it comes often, and samples next to nothing.
CREATE TABLE search_index (
    item_id bigint PRIMARY KEY,
    source_id integer NOT NULL,
    dated timestamptz NOT NULL,
    words text NOT NULL
) WITH (toast_tuple_target = 8160,
        autovacuum_analyze_scale_factor = 0, autovacuum_analyze_threshold = 20);
ALTER TABLE search_index ALTER item_id SET STATISTICS 1, ALTER source_id SET STATISTICS 1,
                         ALTER dated SET STATISTICS 1, ALTER words SET STATISTICS 0;
COMMENT ON TABLE search_index IS 'What search() reads. Triggers keep it in step with items.';
INSERT INTO search_index
SELECT id, source_id, least(published_at, collected_at), search_text(items) FROM items;
CREATE INDEX search_by_word ON search_index USING gin (search_vector(words));
ALTER INDEX search_by_word ALTER 1 SET STATISTICS 0;
CREATE INDEX search_by_date ON search_index (dated);

CREATE FUNCTION search_keep_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        TRUNCATE search_index;
    ELSIF TG_OP <> 'INSERT' THEN
        DELETE FROM search_index WHERE item_id = OLD.id;
    END IF;
    IF TG_OP IN ('INSERT', 'UPDATE') THEN
        INSERT INTO search_index
        VALUES (NEW.id, NEW.source_id, least(NEW.published_at, NEW.collected_at), search_text(NEW));
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER search_rows AFTER INSERT OR DELETE ON items
FOR EACH ROW EXECUTE FUNCTION search_keep_up();
CREATE TRIGGER search_edits
AFTER UPDATE OF title, summary, body, language, source_id, published_at, collected_at ON items
FOR EACH ROW WHEN (
    (OLD.title, OLD.summary, OLD.body, OLD.language, OLD.source_id, OLD.published_at, OLD.collected_at)
    IS DISTINCT FROM
    (NEW.title, NEW.summary, NEW.body, NEW.language, NEW.source_id, NEW.published_at, NEW.collected_at))
EXECUTE FUNCTION search_keep_up();
CREATE TRIGGER search_emptied AFTER TRUNCATE ON items EXECUTE FUNCTION search_keep_up();
