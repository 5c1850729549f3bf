"""What a run puts right when it takes the line: a crash before it, or a clock set back."""

from aubebot.store import pages
from aubebot.store.database import Database, one

CUT_OFF = "cut off: the run ended before the answer was stored"

# The times that decide when something may be asked for.
_PACING = {
    "hosts": ("last_end",),
    "sources": ("last_read_at", "last_tried_at"),
    "quota_uses": ("used_at",),
    "robots_files": ("fetched_at",),
    "site_answers": ("asked_at",),
    "sites": ("checked_at",),
    "site_failures": ("failed_at",),
    "site_rankings": ("taken_at",),
}


def last_recorded(db: Database) -> float | None:
    """The last time that the last run wrote down."""
    latest = one(
        db,
        """SELECT extract(epoch FROM greatest(run.started_at, run.finished_at,
                                              request.started_at, request.finished_at))
           FROM (SELECT * FROM runs ORDER BY id DESC LIMIT 1) run
           LEFT JOIN (SELECT * FROM requests ORDER BY id DESC LIMIT 1) request
                  ON request.run_id = run.id""",
    )
    return None if latest is None else float(latest)


def follow_clock(db: Database, now: float, ahead: float) -> None:
    """The record is `ahead` of the clock: count no time as passed since the last run.

    Times that are not in the future may date from before the clock went wrong, so they stay.
    """
    values = {"now": now, "ahead": ahead}
    shifted = "{0} = {0} - make_interval(secs => %(ahead)s) WHERE {1} > to_timestamp(%(now)s)"
    # A pause is in the future anyway. It was counted from the host's last request.
    db.execute(f"UPDATE hosts SET {shifted.format('paused_until', 'last_end')}", values)
    for table, columns in _PACING.items():
        for column in columns:
            db.execute(f"UPDATE {table} SET {shifted.format(column, column)}", values)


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
