"""The ledger's two writes. Each is one statement, so a kill cannot split it."""

from psycopg.types.json import Jsonb

from aubebot.store.database import Database, one
from aubebot.store.durability import WAIT_FOR_DISK
from aubebot.store.hosts import Host

_OPEN = """
    WITH request AS (
        INSERT INTO requests (run_id, source_id, parent_id, kind, method, url, host, headers,
                              robots_id, started_at)
        VALUES (%(run_id)s, %(source_id)s, %(parent_id)s, %(kind)s, %(method)s, %(url)s, %(host)s,
                %(headers)s, %(robots_id)s, to_timestamp(%(now)s))
        RETURNING id, source_id, started_at
    ){also}
    SELECT id, {wait} FROM request"""
_MARK_PAGE = """, page AS (
        INSERT INTO pages (url, state, tries, asked_at)
        SELECT %(page)s, 'asked', 1, started_at FROM request
        ON CONFLICT (url) DO UPDATE
        SET state = 'asked', tries = pages.tries + 1, asked_at = excluded.asked_at
    ), quota AS (
        INSERT INTO quota_uses SELECT id, source_id, started_at FROM request WHERE %(uses_quota)s
    )"""

_CLOSE = """
    WITH request AS (
        UPDATE requests
        SET finished_at = to_timestamp(%(now)s), address = %(address)s, status = %(status)s,
            bytes = %(size)s, answer_headers = %(headers)s, refusal = %(refusal)s, error = %(error)s
        WHERE id = %(id)s RETURNING id, source_id, host, finished_at
    ){also}
    INSERT INTO hosts (name, last_end, paused_until, pauses, pause_asked)
    SELECT host, finished_at, to_timestamp(nullif(%(paused_until)s::float8, 0)), %(pauses)s,
           %(pause_asked)s
    FROM request
    ON CONFLICT (name) DO UPDATE SET last_end = excluded.last_end,
        paused_until = excluded.paused_until, pauses = excluded.pauses,
        pause_asked = excluded.pause_asked"""
_ALSO_ENDS = {
    "feed": """, source AS (
        UPDATE sources SET last_read_at = finished_at, resume = NULL
        FROM request WHERE sources.id = source_id)""",
    "page": """, quota AS (
        UPDATE quota_uses SET used_at = finished_at FROM request WHERE request_id = id)""",
}


def open_request(
    db: Database,
    *,
    run_id: int,
    source_id: int | None,
    parent_id: int | None,
    kind: str,
    method: str,
    url: str,
    host: str,
    headers: dict[str, str],
    robots_id: int | None,
    now: float,
    page: str | None,
    uses_quota: bool,
) -> int:
    """Record a request that is about to leave. A page is marked as read in the same breath."""
    values = locals() | {"headers": Jsonb(headers)}
    query = _OPEN.format(also=_MARK_PAGE if page else "", wait=WAIT_FOR_DISK)
    return int(one(db, query, values))


def close_request(
    db: Database,
    id: int,
    *,
    kind: str,
    host: Host,
    now: float,
    address: str | None,
    status: int | None,
    size: int,
    headers: dict[str, str],
    refusal: str | None,
    error: str | None,
) -> None:
    """Complete a record, with all that counts from the end of that request."""
    values = locals() | {"headers": Jsonb(headers)}
    values |= {"paused_until": host.paused_until, "pauses": host.pauses}
    values |= {"pause_asked": host.pause_asked}
    query = _CLOSE.format(also=_ALSO_ENDS.get(kind, ""))
    # A record that a crash loses counts as cut off, which is safe unless the answer was a no.
    if refusal or host.paused_until > now:
        query += f" RETURNING {WAIT_FOR_DISK}"
    db.execute(query, values)


def last_address(db: Database, host: str) -> str | None:
    """The IP address that gave the host's latest answer, if that was not long ago."""
    address: str | None = one(
        db,
        """SELECT host(address)
           FROM (SELECT id, address, status FROM requests WHERE host = %s ORDER BY id DESC LIMIT 20)
               AS latest
           WHERE status IS NOT NULL ORDER BY id DESC LIMIT 1""",
        [host],
    )
    return address


def note_error(db: Database, request_id: int, error: str) -> None:
    """Add what reading found wrong with an answer that had seemed good."""
    db.execute(
        """UPDATE requests SET error = %s
           WHERE id = %s AND status < 400 AND error IS NULL AND refusal IS NULL""",
        [error, request_id],
    )
