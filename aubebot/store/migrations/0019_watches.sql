CREATE TABLE watches (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    query text NOT NULL,
    source text,
    tag text,
    language text,
    digest time,
    added_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX watches_by_name ON watches (lower(name));
COMMENT ON TABLE watches IS 'Saved searches. query, source, tag and language are as for search().';
COMMENT ON COLUMN watches.digest IS 'The local time of its one message a day. NULL for one at each run.';

CREATE TABLE watch_matches (
    watch_id integer NOT NULL REFERENCES watches ON DELETE CASCADE,
    item_id bigint NOT NULL,
    matched_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (watch_id, item_id)
);
CREATE INDEX watch_matches_by_item ON watch_matches (item_id);
COMMENT ON TABLE watch_matches IS 'The items that were collected, or came to match, after the watch was added.';

CREATE TABLE watch_backlog (
    item_id bigint PRIMARY KEY,
    earlier text
);
COMMENT ON TABLE watch_backlog IS 'New and changed items that the watches have yet to see.';
COMMENT ON COLUMN watch_backlog.earlier IS 'search_index.words before the change. NULL for a new item.';

CREATE TABLE receivers (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    watch_id integer REFERENCES watches ON DELETE CASCADE,
    url text NOT NULL,
    caught_up_at timestamptz NOT NULL DEFAULT now(),
    tried_at timestamptz,
    failing_since timestamptz,
    last_error text
);
-- With no policy, only the owner sees a row, whatever is granted to editors now or later.
ALTER TABLE receivers ENABLE ROW LEVEL SECURITY;
COMMENT ON TABLE receivers IS 'Notification addresses, which hold secrets. Those with no watch are the operator''s.';
COMMENT ON COLUMN receivers.caught_up_at IS 'When a delivery last left nothing waiting for it.';

CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    receiver_id integer NOT NULL REFERENCES receivers ON DELETE CASCADE,
    item_id bigint,
    subject text,
    body text,
    CHECK ((item_id IS NULL) <> (body IS NULL))
);
CREATE INDEX outbox_by_receiver ON outbox (receiver_id, id);
CREATE INDEX outbox_by_item ON outbox (item_id);
COMMENT ON TABLE outbox IS 'What a receiver has yet to accept: a watch''s match, or a message for the operator.';

CREATE TABLE notified (key text PRIMARY KEY);
COMMENT ON TABLE notified IS 'What the operator has been told, so as not to be told twice.';

CREATE FUNCTION watch_fits(query tsquery, doubt text, vector tsvector, words text) RETURNS boolean
LANGUAGE plpgsql STABLE AS $$
DECLARE
    fits boolean := query IS NULL OR vector @@ query;
BEGIN
    IF fits AND doubt IS NOT NULL THEN
        EXECUTE format('SELECT %s FROM (SELECT $1 AS words) item', doubt) INTO fits USING words;
    END IF;
    RETURN fits;
END $$;

CREATE FUNCTION watch_keep_up() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' THEN
        DELETE FROM watch_backlog WHERE item_id = OLD.item_id;
        DELETE FROM watch_matches WHERE item_id = OLD.item_id;
        DELETE FROM outbox WHERE item_id = OLD.item_id;
    ELSIF EXISTS (SELECT FROM watches) THEN
        -- The update changes nothing, but its lock keeps the row until the new words can be seen.
        INSERT INTO watch_backlog VALUES (NEW.item_id, OLD.words)
        ON CONFLICT (item_id) DO UPDATE SET earlier = watch_backlog.earlier;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER watch_rows AFTER INSERT OR UPDATE OR DELETE ON search_index
FOR EACH ROW EXECUTE FUNCTION watch_keep_up();

-- Text that is dropped from an item is dropped here too. Triggers fire by name, so after search's.
CREATE FUNCTION watch_forget_text() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE watch_backlog SET earlier = search_text(NEW) WHERE item_id = NEW.id AND earlier IS NOT NULL;
    RETURN NULL;
END $$;
CREATE TRIGGER watch_dropped_text AFTER UPDATE OF summary, body, title ON items FOR EACH ROW
WHEN (NEW.body IS NULL AND (OLD.body IS NOT NULL OR NEW.summary = '' AND OLD.summary <> ''
                            OR NEW.title = '' AND OLD.title <> ''))
EXECUTE FUNCTION watch_forget_text();
