ALTER TABLE sources
    ADD edited_url text,
    ADD edited_at timestamptz,
    ADD held_until timestamptz,
    ADD from_desk boolean NOT NULL DEFAULT false,
    ADD typed_url text GENERATED ALWAYS AS (
        CASE WHEN NOT from_desk THEN coalesce(edited_url, added_url) END) STORED;
COMMENT ON COLUMN sources.edited_url IS 'The address that a person last gave in place of added_url.';
COMMENT ON COLUMN sources.edited_at IS 'When they did.';
COMMENT ON COLUMN sources.held_until IS 'The end of a pause that the host of its earlier address asked for.';
COMMENT ON COLUMN sources.from_desk IS 'Its address was given on the desk, and not by the operator.';
COMMENT ON COLUMN sources.typed_url IS 'The address that the operator typed, which alone may be on loopback.';

CREATE TABLE story_marks (
    story_id bigint NOT NULL,
    editor text NOT NULL,
    mark text NOT NULL CHECK (mark IN ('starred', 'dismissed', 'taken')),
    publishers integer NOT NULL,
    marked_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (story_id, editor, mark)
);
COMMENT ON TABLE story_marks IS 'What editors did with stories on the desk. A star and a dismissal are their own; all see who took one.';
COMMENT ON COLUMN story_marks.publishers IS 'How many the story had then. A dismissed story returns when it has far more.';

CREATE TABLE desk_visits (
    editor text PRIMARY KEY,
    seen_at timestamptz NOT NULL,
    seen_item_id bigint NOT NULL,
    earlier_at timestamptz NOT NULL,
    earlier_item_id bigint NOT NULL
);
COMMENT ON TABLE desk_visits IS 'When each editor last saw the stories and the newest item that was in one; and the same for the visit before.';

CREATE TABLE desk_feeds (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    digest bytea NOT NULL UNIQUE,
    watch_id integer REFERENCES watches ON DELETE CASCADE,
    search jsonb,
    editor text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    CHECK ((watch_id IS NULL) <> (search IS NULL))
);
COMMENT ON TABLE desk_feeds IS 'The Atom feeds of searches and watches.';
COMMENT ON COLUMN desk_feeds.digest IS 'The SHA-256 of the secret in its address. The secret itself is kept nowhere.';
