"""Runs, and the lock that gives one of them the line. Times are seconds since the epoch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import psycopg
from psycopg.types.json import Jsonb

from aubebot.common.config import Network
from aubebot.common.errors import AubeBotError, LineBusy
from aubebot.policy import Policy
from aubebot.store import identity
from aubebot.store.database import Database, one, tuples

LINE = 0x41756265  # an advisory lock, held by the connection that writes the ledger


class RecentRuns(NamedTuple):
    """How the collector has run lately. The defaults stand until it has."""

    cycle_seconds: float = 900  # from the start of one run to the start of the next
    request_seconds: float = 0.3


def recent(db: Database) -> RecentRuns:
    cycle, request = tuples(
        db,
        """WITH recent AS (SELECT * FROM runs WHERE spider = 'feeds' ORDER BY id DESC LIMIT 9)
           SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY cycle) FILTER (WHERE cycle > 0),
                  sum((counts->'microseconds_on_the_wire')::float8) / 1e6
                      / sum((counts->'requests')::float8)
           FROM (SELECT counts,
                        date_part('epoch', started_at - lag(started_at) OVER (ORDER BY id)) AS cycle
                 FROM recent) cycles""",
    )[0]
    return RecentRuns(cycle or RecentRuns().cycle_seconds, request or RecentRuns().request_seconds)


def database_time(db: Database) -> float:
    """The one clock that all runs share, whichever machine they are on."""
    return float(one(db, "SELECT extract(epoch FROM clock_timestamp())"))


def take_line(db: Database, wait_seconds: float = 0) -> None:
    try:
        with db.transaction():
            # Even with no wait, give the server a moment to notice that a holder has died.
            timeout = f"{max(wait_seconds, 0.2) * 1000:.0f}ms"
            db.execute("SELECT set_config('lock_timeout', %s, true)", [timeout])
            db.execute("SELECT pg_advisory_lock(%s)", [LINE])
    except psycopg.errors.LockNotAvailable:
        raise LineBusy(f"The line is held by {line_holder(db) or 'another run'}.") from None
    # Commits do not wait for the disk, except those that a promise rests on: see durability.py.
    db.execute("SET synchronous_commit = off")


def line_holder(db: Database) -> str | None:
    holder: str | None = one(
        db,
        """SELECT application_name
                  || coalesce(', since ' || to_char(backend_start, 'YYYY-MM-DD HH24:MI:SS TZ'), '')
           FROM pg_locks JOIN pg_stat_activity USING (pid)
           WHERE locktype = 'advisory' AND granted AND classid = 0 AND objid = %s
             AND datname = current_database()""",
        [LINE],
    )
    return holder


def check_token(db: Database, token: str) -> None:
    recorded = identity.token(db)
    if recorded not in (None, token):
        raise AubeBotError(
            f"This database belongs to the robot {recorded}, but the policy's token is {token}. "
            "If it is the same robot under a new name, run `aubebot rename`. "
            "If not, give each robot its own AUBEBOT_HOME or AUBEBOT_DATABASE_URL."
        )


def begin(
    db: Database,
    spider: str,
    policy: Policy,
    trusted: Sequence[Network],
    now: float,
    clock_set_back: float,
) -> int:
    values = Jsonb(policy.as_json())
    db.execute(
        "INSERT INTO installation (token) VALUES (%s) ON CONFLICT DO NOTHING", [policy.token]
    )
    policy_id = one(db, "SELECT id FROM policies WHERE policy = %s", [values]) or one(
        db, "INSERT INTO policies (policy) VALUES (%s) RETURNING id", [values]
    )
    run_id: int = one(
        db,
        """INSERT INTO runs (spider, policy_id, trusted_networks, started_at, clock_set_back)
           VALUES (%s, %s, %s::cidr[], to_timestamp(%s), make_interval(secs => %s)) RETURNING id""",
        [spider, policy_id, [str(network) for network in trusted], now, clock_set_back],
    )
    return run_id


def finish(db: Database, run_id: int, now: float, ending: str, counts: dict[str, Any]) -> None:
    db.execute("RESET synchronous_commit")
    db.execute(
        "UPDATE runs SET finished_at = to_timestamp(%s), ending = %s, counts = %s WHERE id = %s",
        [now, ending, Jsonb(counts), run_id],
    )
