"""Who keeps a run waiting: for the line, or for rows and tables."""

from aubebot.policy import Policy
from aubebot.store.database import Database, one, tuples
from aubebot.store.runs import LINE


def limit_waits(db: Database, seconds: float) -> None:
    """From now on, a statement that waits longer for a lock raises LockNotAvailable."""
    db.execute("SELECT set_config('lock_timeout', %s, false)", [f"{max(seconds * 1000, 1):.0f}ms"])


def oldest_writer(db: Database) -> str | None:
    """The oldest other transaction that holds more than a reader's locks, in words."""
    rows = tuples(
        db,
        """SELECT pid, application_name, usename FROM pg_stat_activity other
           WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
             AND EXISTS (SELECT FROM pg_locks WHERE pid = other.pid AND granted
                           AND locktype = 'relation' AND mode <> 'AccessShareLock')
           ORDER BY xact_start LIMIT 1""",
    )
    if not rows:
        return None
    pid, program, user = rows[0]
    return f"{program or 'a program'} as {user}, server process {pid}"


def note_line_holder(db: Database, run_id: int, ends_by: float) -> None:
    db.execute(
        "UPDATE runs SET ends_by = to_timestamp(%s), backend_pid = pg_backend_pid() WHERE id = %s",
        [ends_by, run_id],
    )


def line_overdue_seconds(db: Database, policy: Policy) -> float:
    """How long ago the line's holder should have let go; 0 if it has time, or there is none.

    A run has said when it will. Any other holder has a run's time from when it connected.
    """
    overdue = one(
        db,
        """SELECT date_part('epoch', clock_timestamp()) - coalesce(
                      (SELECT date_part('epoch', ends_by) FROM runs
                       WHERE id = (SELECT max(id) FROM runs) AND backend_pid = pid),
                      date_part('epoch', backend_start) + %s)
           FROM pg_locks JOIN pg_stat_activity USING (pid)
           WHERE locktype = 'advisory' AND granted AND classid = 0 AND objid = %s
             AND datname = current_database()""",
        [policy.run_seconds + policy.request_seconds, LINE],
    )
    return max(0.0, overdue or 0)


def release_line(db: Database) -> None:
    db.execute("SELECT pg_advisory_unlock_all()")
