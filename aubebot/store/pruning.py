"""Forget old ledger rows and texts. Items, and which pages were read, are never pruned."""

import math

from aubebot.policy import Policy
from aubebot.store import notices, reservations, schema
from aubebot.store.database import Database, one

_BATCH = 50_000  # several times what a run adds, and little of its time
_DAY = 86400
_LONGEST_READ_SECONDS = 900

_PRUNE = """
    WITH RECURSIVE needed (id) AS (
        SELECT max(id) FROM requests
        UNION SELECT request_id FROM closures WHERE lifted_at IS NULL
        UNION SELECT parent_id FROM pages
              WHERE state IN ('waiting', 'asked') AND parent_id IS NOT NULL
        UNION SELECT (resume ->> 'parent_id')::bigint FROM sources WHERE resume IS NOT NULL
        UNION SELECT request_id FROM quota_uses WHERE used_at > to_timestamp(%(window)s)
        UNION SELECT id FROM requests
              WHERE kind IN ('site', 'icon') AND finished_at > to_timestamp(%(site_checks)s)
        UNION SELECT (SELECT id FROM requests WHERE host = name ORDER BY id DESC LIMIT 1)
              FROM hosts WHERE paused_until > to_timestamp(%(now)s)
        UNION SELECT (SELECT parent_id FROM requests WHERE id = needed.id) FROM needed
    )
    DELETE FROM requests WHERE id = ANY (ARRAY(
        SELECT id FROM requests
        WHERE started_at < to_timestamp(%(limit)s)
          AND id NOT IN (SELECT id FROM needed WHERE id IS NOT NULL)
        ORDER BY started_at LIMIT %(batch)s))"""


def prune(db: Database, policy: Policy, now: float) -> int:
    """Delete the requests older than the policy keeps, and say how many. Hold the line first.

    What a promise still rests on stays, with the redirects that led to it: the last request, a
    refusal that still closes a source or pauses a host, a hop that waits, a page in the quota,
    a site's check within its interval.
    """
    # Editors can lift their own timeouts, and no dead row is cleared behind an open transaction.
    schema.disconnect_editors(db, _LONGEST_READ_SECONDS)
    if math.isfinite(policy.text_seconds):
        reservations.drop_texts(db, now - policy.text_seconds)
    notices.drop_words(db, policy.withdrawn_seconds, now)
    limit = max(0.0, now - policy.ledger_seconds)
    if not one(db, "SELECT min(started_at) < to_timestamp(%s) FROM requests", [limit]):
        return 0
    values = {"limit": limit, "now": now, "window": now - policy.quota_window_seconds}
    values |= {"site_checks": now - policy.site_interval_seconds, "batch": _BATCH}
    with db.transaction():
        deleted = db.execute(_PRUNE, values).rowcount
        if deleted:
            before = one(db, "SELECT date_part('epoch', complete_since) FROM ledger_start") or 0
            db.execute(
                """INSERT INTO ledger_start (complete_since) VALUES (to_timestamp(%s))
                   ON CONFLICT (only_row) DO UPDATE SET complete_since = excluded.complete_since""",
                [max(before, limit)],
            )
            if limit // _DAY > before // _DAY:
                _forget_robots_texts(db)
    return deleted


def _forget_robots_texts(db: Database) -> None:
    """Some sites change the file at every request. This reads the whole ledger, so once a day."""
    db.execute(
        """DELETE FROM robots_texts WHERE id IN (
               SELECT id FROM robots_texts
               EXCEPT SELECT text_id FROM robots_files
               EXCEPT SELECT DISTINCT robots_id FROM requests)"""
    )
