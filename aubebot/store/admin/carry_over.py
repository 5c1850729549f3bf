"""What a restore keeps of the database that it replaces, because a promise rests on it.

That database may be of any release, so `_KEPT` reads only columns that all have.
"""

from aubebot.store import exclusions, pages
from aubebot.store.database import Database, one, tuples

_KEPT = {
    "exclusions": "SELECT kind, target, reason, added_at FROM exclusions WHERE lifted_at IS NULL",
    "items": "SELECT id, url, title FROM items WHERE text_reason LIKE 'erased%'",
    "hosts": """SELECT name, last_end, crawl_delays, paused_until, pauses,
                       coalesce((to_jsonb(hosts)->'pause_asked')::boolean, false) AS pause_asked
                FROM hosts""",
    "sources": """SELECT id, added_url, state, closed_at, last_error, last_read_at, removed_at
                  FROM sources""",
    "closures": """SELECT sources.added_url, urls, reason, closures.closed_at
                   FROM closures LEFT JOIN sources ON sources.id = source_id
                   WHERE lifted_at IS NULL""",
    "pages": "SELECT url, state, reason, tries, asked_at, leads_to, hops FROM pages",
    "quota_uses": """SELECT request_id, added_url, used_at
                     FROM quota_uses JOIN sources ON sources.id = source_id""",
    "sites": "SELECT url, checked_at, outcome, reason, final_url FROM sites",
    "robots_files": """SELECT url, fetched_at, leads_to, etag, last_modified, digest, body
                       FROM robots_files LEFT JOIN robots_texts ON id = text_id""",
}

# Ids are given out again after a restore, so rows are matched by address, and refer to no request.
_PUT_BACK = """
    INSERT INTO exclusions (kind, target, reason, added_at) TABLE kept_exclusions
    ON CONFLICT DO NOTHING;

    INSERT INTO hosts (name, last_end, crawl_delays, paused_until, pauses, pause_asked)
    TABLE kept_hosts
    ON CONFLICT (name) DO UPDATE SET last_end = greatest(hosts.last_end, excluded.last_end),
        paused_until = greatest(hosts.paused_until, excluded.paused_until),
        crawl_delays = excluded.crawl_delays, pauses = excluded.pauses,
        pause_asked = excluded.pause_asked;

    INSERT INTO robots_texts (digest, body)
    SELECT digest, body FROM kept_robots_files WHERE digest IS NOT NULL ON CONFLICT DO NOTHING;
    INSERT INTO robots_files AS old
        (url, fetched_at, changed_at, text_id, leads_to, etag, last_modified)
    SELECT url, fetched_at, fetched_at, id, leads_to, etag, last_modified
    FROM kept_robots_files LEFT JOIN robots_texts USING (digest)
    ON CONFLICT (url) DO UPDATE SET fetched_at = excluded.fetched_at,
        changed_at = CASE WHEN old.text_id = excluded.text_id OR old.leads_to = excluded.leads_to
                          THEN old.changed_at ELSE excluded.changed_at END,
        text_id = excluded.text_id, leads_to = excluded.leads_to,
        etag = excluded.etag, last_modified = excluded.last_modified
    WHERE old.fetched_at < excluded.fetched_at;

    UPDATE sources SET last_read_at = greatest(sources.last_read_at, kept.last_read_at)
    FROM kept_sources kept WHERE kept.added_url = sources.added_url;
    UPDATE sources SET state = kept.state, closed_at = kept.closed_at, last_error = kept.last_error
    FROM kept_sources kept
    WHERE kept.added_url = sources.added_url AND sources.state = 'active' AND kept.state <> 'active'
      AND (kept.removed_at IS NULL OR kept.closed_at IS NOT NULL);  -- a removal is undone

    INSERT INTO closures (source_id, request_id, urls, reason, closed_at)
    SELECT coalesce(sources.id, 0), 0, urls, reason, kept.closed_at
    FROM kept_closures kept LEFT JOIN sources USING (added_url)
    WHERE urls NOT IN (SELECT urls FROM closures WHERE lifted_at IS NULL);

    UPDATE kept_pages SET state = 'failed', reason = 'its request was lost in a restore'
    WHERE (state = 'asked' OR (state = 'waiting' AND hops > 0))
      AND url NOT IN (SELECT url FROM pages WHERE state = 'waiting' AND tries = kept_pages.tries);
    INSERT INTO pages (url, state, reason, tries, asked_at, leads_to, hops) TABLE kept_pages
    ON CONFLICT (url) DO UPDATE SET state = excluded.state, reason = excluded.reason,
        tries = greatest(pages.tries, excluded.tries), asked_at = excluded.asked_at,
        leads_to = excluded.leads_to
    WHERE pages.state IN ('waiting', 'asked');

    INSERT INTO quota_uses (request_id, source_id, used_at)
    SELECT -row_number() OVER () + (SELECT least(min(request_id), 0) FROM quota_uses),
           coalesce(sources.id, 0), used_at
    FROM kept_quota_uses LEFT JOIN sources USING (added_url)
    WHERE used_at > (SELECT coalesce(max(used_at), '-infinity') FROM quota_uses);

    -- The next run closes the site again from this row.
    UPDATE sites SET alive = NULL, outcome = kept.outcome, reason = kept.reason,
        final_url = kept.final_url, checked_at = kept.checked_at, under_way = false
    FROM kept_sites kept
    WHERE kept.url = sites.url AND kept.outcome = 'refused'
      AND (sites.checked_at IS NULL OR kept.checked_at > sites.checked_at);
    UPDATE sites SET checked_at = kept.checked_at, under_way = false FROM kept_sites kept
    WHERE kept.url = sites.url AND kept.checked_at > sites.checked_at"""

# The subject of a feed's or an entry's reservation begins with the source's id.
_PUT_BACK_RESERVATIONS = """
    UPDATE kept_reservations SET subject = regexp_replace(subject, '^[0-9]+', (
        SELECT sources.id::text FROM kept_sources kept JOIN sources USING (added_url)
        WHERE kept.id::text = split_part(subject, ' ', 1)))
    WHERE kind IN ('feed header', 'feed terms', 'entry');
    DELETE FROM reservations
    WHERE (kind, subject, rules) IN (SELECT kind, subject, rules FROM kept_reservations);
    INSERT INTO reservations (kind, subject, rules, read_at, lifted_at)
    SELECT kind, subject, rules, read_at, lifted_at FROM kept_reservations
    WHERE subject IS NOT NULL"""


def set_aside(db: Database) -> bool:
    """Copy it to tables that end with the transaction. False if there is nothing to keep."""
    if not all(_exists(db, table) for table in _KEPT):
        return False
    for table, query in _KEPT.items():
        db.execute(f"CREATE TEMP TABLE kept_{table} ON COMMIT DROP AS {query}")
    if _exists(db, "reservations"):
        db.execute("CREATE TEMP TABLE kept_reservations ON COMMIT DROP AS TABLE reservations")
    return True


def put_back(db: Database) -> None:
    db.execute(_PUT_BACK)
    if _exists(db, "kept_reservations"):
        db.execute(_PUT_BACK_RESERVATIONS)
    erased = tuples(
        db,
        """SELECT id FROM items WHERE url IN (SELECT url FROM kept_items)
           UNION SELECT id FROM items JOIN kept_items USING (id, title)""",
    )
    exclusions.erase(db, [id for (id,) in erased])
    waiting = tuples(db, "SELECT page_url FROM items WHERE text_status = 'pending'")
    pages.share(db, [url for (url,) in waiting])


def _exists(db: Database, table: str) -> bool:
    return bool(one(db, "SELECT to_regclass(%s) IS NOT NULL", [table]))
