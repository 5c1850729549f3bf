"""What a run puts right when it takes the line: a crash before it, or a clock set back."""

from aubebot.store import pages
from aubebot.store.database import Database, one

CUT_OFF = "cut off: the run ended before the answer was stored"

# The times that decide when something may be asked for.
_PACING = {
    "hosts": ("last_end", "paused_until"),
    "sources": ("last_read_at", "last_tried_at"),
    "quota_uses": ("used_at",),
    "robots_files": ("fetched_at",),
    "site_answers": ("asked_at",),
    "sites": ("checked_at",),
    "site_rankings": ("taken_at",),
}


def follow_clock(db: Database, now: float) -> float:
    """If the record is ahead of the clock, count no time as passed. Returns by how much."""
    latest = one(
        db,
        """SELECT extract(epoch FROM greatest(run.started_at, run.finished_at,
                                              request.started_at, request.finished_at))
           FROM (SELECT * FROM runs ORDER BY id DESC LIMIT 1) run
           LEFT JOIN (SELECT * FROM requests ORDER BY id DESC LIMIT 1) request
                  ON request.run_id = run.id""",
    )
    ahead = max(0.0, float(latest or 0) - now)
    if ahead:
        for table, columns in _PACING.items():
            shifts = ", ".join(f"{c} = {c} - make_interval(secs => %(ahead)s)" for c in columns)
            db.execute(f"UPDATE {table} SET {shifts}", {"ahead": ahead})
    return ahead


def close_cut_off(db: Database, now: float) -> None:
    """A request that a crash cut off counts as read, and as having ended now."""
    db.execute(
        """WITH cut AS (
               UPDATE requests SET finished_at = to_timestamp(%(now)s), error = %(error)s
               WHERE id = (SELECT max(id) FROM requests) AND finished_at IS NULL RETURNING *
           ), host AS (
               INSERT INTO hosts (name, last_end) SELECT host, finished_at FROM cut
               ON CONFLICT (name) DO UPDATE SET last_end = excluded.last_end
           ), quota AS (
               UPDATE quota_uses SET used_at = finished_at FROM cut WHERE request_id = cut.id
           )
           UPDATE sources SET last_read_at = finished_at
           FROM cut WHERE sources.id = source_id AND kind = 'feed'""",
        {"now": now, "error": CUT_OFF},
    )
    for (url,) in db.execute("SELECT url FROM pages WHERE state = 'asked'").fetchall():
        pages.settle(db, url, "failed", CUT_OFF)
