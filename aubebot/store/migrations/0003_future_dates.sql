ALTER TABLE items ADD COLUMN announced_at timestamptz;
COMMENT ON COLUMN items.announced_at IS 'The date that the feed gives, when that was still in the future. Otherwise NULL.';
COMMENT ON COLUMN items.published_at IS 'The date that the feed gives, or collected_at when that date was in the future. NULL when it gives none.';

-- By source, because thousands of feeds number their entries 1, 2, 3.
DROP INDEX items_by_guid;
CREATE INDEX items_by_guid ON items (source_id, hashtext(guid));
