"""A transaction that somebody left open must not hold a run past its end."""

import asyncio
from contextlib import suppress

import psycopg

from aubebot.line.clock import Clock
from aubebot.store import locks
from aubebot.store.database import Database, explain

_LONGEST_SECONDS = 30  # a run that waits for a lock does not hear SIGTERM


class LockWaits:
    """No wait may take over half of the time left, so the limit shrinks as the end comes near."""

    def __init__(self, db: Database, run_seconds: float) -> None:
        self._db = db
        self._timer: asyncio.TimerHandle | None = None
        locks.limit_waits(db, min(max(run_seconds / 2, 1), _LONGEST_SECONDS))

    def follow(self, clock: Clock) -> None:
        left = clock.seconds_left()
        limit = min(left / 2, _LONGEST_SECONDS)
        with suppress(psycopg.Error):  # the run's next statement will tell of it
            locks.limit_waits(self._db, limit)
        delay = max(limit, left - 2 * _LONGEST_SECONDS)
        self._timer = asyncio.get_running_loop().call_later(delay, self.follow, clock)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()


def database_fault(db: Database, error: psycopg.Error) -> str:
    """The cause in one line, and for a lock, who probably holds it."""
    if not isinstance(error, psycopg.errors.LockNotAvailable):
        return explain(error)
    cause = "a transaction that was left open locks what the run needs"
    with suppress(psycopg.Error):
        if holder := locks.oldest_writer(db):
            return f"{cause} (the oldest: {holder})"
    return cause
