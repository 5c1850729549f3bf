"""Items whose page waits for its turn, and the turns already taken."""

from typing import NamedTuple

from aubebot.policy import Policy
from aubebot.store.database import Database, one


class WaitingPage(NamedTuple):
    url: str
    address: str
    hops: int
    parent_id: int | None
    # The item's, which help to find the article in the page.
    title: str
    summary: str
    link: str


def apply_policy(db: Database, policy: Policy, now: float) -> None:
    """Drop what has waited too long, or what the policy in force no longer opens."""
    db.execute(
        """UPDATE items SET text_status = 'expired',
               text_reason = concat_ws('; last: ', 'its turn did not come in time', text_reason)
           WHERE text_status = 'pending'
             AND greatest(collected_at, requested_at) < to_timestamp(%s)""",
        [now - policy.backlog_seconds],
    )
    db.execute(
        """UPDATE items SET text_status = 'unrequested',
                            text_reason = 'the policy in force does not open this page'
           WHERE text_status = 'pending'
             AND CASE WHEN %s THEN requested_at IS NULL ELSE feed_chars >= %s END""",
        [policy.read_pages == "on-request", policy.short_summary_chars],
    )
    db.execute(
        "DELETE FROM quota_uses WHERE used_at < to_timestamp(%s)",
        [now - max(policy.backlog_seconds, policy.quota_window_seconds)],
    )


def waiting_sources(db: Database) -> dict[int, int]:
    """The active sources with pages waiting, and how many of those an editor asked for."""
    rows = db.execute(
        """SELECT source_id, count(requested_at)
           FROM items JOIN sources ON sources.id = source_id
           WHERE text_status = 'pending' AND state = 'active' GROUP BY 1"""
    )
    return dict(rows.fetchall())


def waiting_pages(db: Database, source_id: int) -> list[WaitingPage]:
    """A source's waiting pages: those that an editor asked for, then the newest."""
    rows = db.execute(
        """SELECT page_url, coalesce(address, page_url) AS address, coalesce(hops, 0) AS hops,
                  parent_id, title, summary, coalesce(items.url, page_url) AS link
           FROM items LEFT JOIN pages ON pages.url = page_url
           WHERE source_id = %s AND text_status = 'pending'
           ORDER BY requested_at NULLS LAST, least(published_at, collected_at) DESC, id""",
        [source_id],
    )
    return [WaitingPage(*row) for row in rows]


def size(db: Database) -> int:
    return int(one(db, "SELECT count(*) FROM items WHERE text_status = 'pending'"))


def quota_uses(db: Database, since: float) -> list[tuple[int, float]]:
    rows = db.execute(
        """SELECT source_id, date_part('epoch', used_at) FROM quota_uses
           WHERE used_at > to_timestamp(%s) ORDER BY used_at""",
        [since],
    )
    return [(source_id, used_at) for source_id, used_at in rows]


def last_served(db: Database) -> dict[int, float]:
    rows = db.execute(
        "SELECT source_id, date_part('epoch', max(used_at)) FROM quota_uses GROUP BY 1"
    )
    return dict(rows.fetchall())
