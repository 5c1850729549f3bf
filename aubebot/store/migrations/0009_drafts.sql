CREATE TABLE drafts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    story_id bigint NOT NULL,
    sitting uuid NOT NULL UNIQUE,
    text text NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX drafts_by_story ON drafts (story_id);
CREATE INDEX drafts_by_time ON drafts (saved_at);
COMMENT ON TABLE drafts IS 'What editors typed on the desk, every version. A draft outlives its story.';
COMMENT ON COLUMN drafts.sitting IS 'One opening of the page. It rewrites its own version and no other.';
