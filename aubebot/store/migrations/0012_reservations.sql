ALTER TABLE robots_files ADD changed_at timestamptz NOT NULL DEFAULT now();
UPDATE robots_files SET changed_at = fetched_at;
COMMENT ON COLUMN robots_files.changed_at IS 'Since when the address has given this text or redirect.';

CREATE TABLE robots_verdicts (
    text_id integer NOT NULL REFERENCES robots_texts ON DELETE CASCADE,
    token text NOT NULL,
    question text NOT NULL,
    answer jsonb NOT NULL,
    found_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX robots_verdicts_by_text ON robots_verdicts (text_id);
COMMENT ON TABLE robots_verdicts IS 'What a long robots.txt or tdmrep.json was found to say, kept for a day so that no run parses it in vain.';

CREATE TABLE reservations (
    kind text NOT NULL CHECK (kind IN ('file', 'feed header', 'feed terms', 'entry', 'page')),
    subject text NOT NULL,
    rules jsonb NOT NULL,
    read_at timestamptz NOT NULL,
    lifted_at timestamptz
);
CREATE INDEX reservations_by_subject ON reservations USING hash (subject);
CREATE INDEX reservations_of_feeds ON reservations (kind)
    WHERE kind IN ('feed header', 'feed terms') AND lifted_at IS NULL;
COMMENT ON TABLE reservations IS 'Signals that the robot has read, beside those in items.text_status and in today''s robots_files.';
COMMENT ON COLUMN reservations.subject IS 'The address of a former file or of a page; a source''s id; or that id, a space and an entry''s GUID, link or title.';
COMMENT ON COLUMN reservations.rules IS 'Pairs of a path pattern and the signal that reserves it, or null. The first match decides.';
COMMENT ON COLUMN reservations.lifted_at IS 'When the signal was found gone. It still covers what was collected until then.';

-- The ledger has the headers that feeds and pages came with until now.
INSERT INTO reservations (kind, subject, rules, read_at, lifted_at)
SELECT CASE kind WHEN 'feed' THEN 'feed header' ELSE kind END,
       CASE kind WHEN 'feed' THEN source_id::text ELSE page_asked(url) END,
       jsonb_build_array(jsonb_build_array('*', signal)), min(started_at), NULL
FROM requests, LATERAL (SELECT CASE
    WHEN answer_headers->>'content-signal' ~* '\mai-input *= *no\M'
    THEN 'the header Content-Signal: ai-input=no'
    WHEN answer_headers->>'x-robots-tag' ~* '^([^:]*[ ,])?noai([ ,]|$)'
    THEN 'the header X-Robots-Tag: noai'
    WHEN answer_headers->>'tdm-reservation' = '1' AND (kind = 'feed' OR status >= 300)
    THEN 'the header tdm-reservation: 1' END AS signal) header
WHERE kind IN ('feed', 'page') AND source_id IS NOT NULL AND signal IS NOT NULL
  AND answer_headers ?| '{content-signal,x-robots-tag,tdm-reservation}'
GROUP BY 1, 2, 3;

CREATE TABLE article_origins (
    source_id integer PRIMARY KEY,
    origins text[] NOT NULL
);
COMMENT ON TABLE article_origins IS 'The other origins, in a full-text feed''s own domain, that its articles are on. Their rules are read once a day.';

CREATE TABLE text_waits (
    source_id integer NOT NULL,
    since timestamptz NOT NULL,
    ended_at timestamptz
);
CREATE UNIQUE INDEX text_waits_now ON text_waits (source_id) WHERE ended_at IS NULL;
COMMENT ON TABLE text_waits IS 'Times when a feed''s texts could not be kept, as their site''s rules were unknown. The feed is read whole once they are known.';
