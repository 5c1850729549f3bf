"""The ledger as one site sees it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from aubebot.store.database import Database, tuples


def subdomains(db: Database, name: str) -> list[str]:
    """The hosts under this name that the robot has asked."""
    query = """WITH RECURSIVE asked (host) AS (  -- one step of the index for each host
                   SELECT min(host) FROM requests
                   UNION ALL SELECT (SELECT min(host) FROM requests WHERE host > asked.host)
                   FROM asked WHERE host IS NOT NULL)
               SELECT host FROM asked WHERE right(host, length(%(end)s)) = %(end)s"""
    return [host for (host,) in tuples(db, query, {"end": f".{name}"})]


def listing(
    db: Database,
    hosts: Sequence[str] | None,
    period: tuple[datetime, datetime | None],
    count: int,
    skip: int,
) -> list[Any]:
    """The requests to these hosts, or to all, newest first."""
    return db.execute(
        """SELECT started_at, url, status, bytes, refusal,
                  -- What was wrong with an answer's content can quote another site.
                  CASE WHEN status IS NULL THEN error END AS error
           FROM requests
           WHERE started_at BETWEEN %(since)s AND coalesce(%(until)s::timestamptz, 'infinity')
             AND (%(hosts)s::text[] IS NULL OR host = ANY(%(hosts)s))
           ORDER BY started_at DESC LIMIT %(count)s OFFSET %(skip)s""",
        {"hosts": hosts, "since": period[0], "until": period[1], "count": count, "skip": skip},
    ).fetchall()


def policies(db: Database, first_request: int, last_run: int | None) -> list[dict[str, Any]]:
    """Those of the runs from that request's on, oldest first. With no run, the latest of all."""
    rows = tuples(
        db,
        """SELECT policy FROM policies JOIN runs ON policy_id = policies.id
           WHERE runs.id BETWEEN (SELECT run_id FROM requests WHERE id = %s) AND %s
           GROUP BY policies.id ORDER BY max(runs.id)""",
        [first_request, last_run],
    )
    latest = """SELECT policy FROM policies
                WHERE id = (SELECT policy_id FROM runs ORDER BY id DESC LIMIT 1)"""
    return [policy for (policy,) in rows or tuples(db, latest)]
