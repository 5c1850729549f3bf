ALTER TABLE drafts
    DROP CONSTRAINT drafts_sitting_key,
    ADD serial integer NOT NULL DEFAULT 0,
    ADD based_on bigint,
    ADD replaced boolean NOT NULL DEFAULT false,
    ADD opened boolean NOT NULL DEFAULT false,
    ADD author text NOT NULL DEFAULT '',
    ADD model text,
    ADD headline text,
    ADD standfirst text NOT NULL DEFAULT '',
    ADD tags text[] NOT NULL DEFAULT '{}',
    ADD choices jsonb NOT NULL DEFAULT '{}';
CREATE INDEX drafts_by_sitting ON drafts (sitting);
CREATE INDEX drafts_current ON drafts (story_id) WHERE NOT replaced;
COMMENT ON TABLE drafts IS 'Every revision of each story''s draft. A draft outlives its story.';
COMMENT ON COLUMN drafts.sitting IS 'The opening of the page in which it was typed.';
COMMENT ON COLUMN drafts.serial IS 'How many changes that page had seen, so that a late save is known to be late.';
COMMENT ON COLUMN drafts.based_on IS 'The revision that it started from.';
COMMENT ON COLUMN drafts.replaced IS 'A later revision took its place. Two of one story that are not replaced are a conflict.';
COMMENT ON COLUMN drafts.opened IS 'A page was opened on it, so it stays when its author types on.';
COMMENT ON COLUMN drafts.model IS 'The model that wrote it, at the author''s request.';
COMMENT ON COLUMN drafts.headline IS 'NULL in a revision of release 0.1.0, whose text is a whole Markdown document.';
COMMENT ON COLUMN drafts.choices IS 'Which figure and which sources, where the editor chose.';

-- Each earlier version becomes a revision of its story's draft, with its text untouched.
UPDATE drafts SET based_on = previous, replaced = following IS NOT NULL
FROM (SELECT id, lag(id) OVER story AS previous, lead(id) OVER story AS following
      FROM drafts WINDOW story AS (PARTITION BY story_id ORDER BY saved_at, id)) ordered
WHERE ordered.id = drafts.id;

CREATE TABLE model_sources (
    story_id bigint NOT NULL,
    item_id bigint NOT NULL,
    PRIMARY KEY (story_id, item_id)
);
COMMENT ON TABLE model_sources IS 'The items from which a model wrote a text for a story. Its article must cite them.';

CREATE TABLE publications (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    story_id bigint NOT NULL,
    url text NOT NULL,
    author text NOT NULL,
    headline text NOT NULL,
    text text NOT NULL,
    published_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    replaced boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX publications_by_url ON publications (url) WHERE NOT replaced;
CREATE INDEX publications_by_story ON publications (story_id);
COMMENT ON TABLE publications IS 'The paper''s own articles, as they were recorded.';
COMMENT ON COLUMN publications.replaced IS 'A later text was recorded at the same address.';

CREATE TABLE citations (
    publication_id bigint NOT NULL REFERENCES publications ON DELETE CASCADE,
    item_id bigint NOT NULL,
    url text,
    title text NOT NULL,
    publisher text NOT NULL,
    published_at timestamptz,
    figures text[] NOT NULL,
    known jsonb NOT NULL,
    compared text NOT NULL DEFAULT '',
    PRIMARY KEY (publication_id, item_id)
);
COMMENT ON TABLE citations IS 'The items that an article cites, as they stood when it was recorded.';
COMMENT ON COLUMN citations.known IS 'The item as editors last saw it: at publication, or when they handled a correction.';
COMMENT ON COLUMN citations.compared IS 'Which version of the item was last compared with known.';

CREATE TABLE corrections (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    publication_id bigint NOT NULL,
    item_id bigint NOT NULL,
    kind text NOT NULL CHECK (kind IN ('headline', 'figure', 'erased', 'excluded')),
    before text NOT NULL,
    after text NOT NULL,
    seen jsonb NOT NULL,
    found_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    handled_at timestamptz,
    handled_by text,
    FOREIGN KEY (publication_id, item_id) REFERENCES citations ON DELETE CASCADE
);
CREATE UNIQUE INDEX corrections_open ON corrections (publication_id, item_id, kind)
    WHERE handled_at IS NULL;
COMMENT ON TABLE corrections IS 'What changed in a source after an article cited it.';
COMMENT ON COLUMN corrections.seen IS 'What citations.known takes in once this is handled.';
