ALTER TABLE installation ADD last_item_passed_on bigint NOT NULL DEFAULT 0;
UPDATE installation SET last_item_passed_on = (SELECT coalesce(max(id), 0) FROM items);
COMMENT ON COLUMN installation.last_item_passed_on IS 'Later items have not been given to pipelines and exports yet.';
