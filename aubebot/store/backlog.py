"""Items whose page waits for its turn, and the turns already taken."""

from collections.abc import Sequence
from typing import NamedTuple

from aubebot.policy import Policy
from aubebot.store.database import Database, one, tuples


class WaitingPage(NamedTuple):
    source_id: int
    url: str
    address: str
    tries: int
    hops: int
    parent_id: int | None
    # The item's, which help to find the article in the page.
    title: str
    summary: str
    link: str


# Older items are not opened, even while the clock that would expire them is in doubt.
_WAITING = """items JOIN sources ON sources.id = source_id AND sources.state = 'active'
    AND text_status = 'pending'
    AND greatest(collected_at, requested_at) >= to_timestamp(%(since)s)"""
_PAGES = f"""
    source_id, page_url, coalesce(address, page_url), coalesce(tries, 0), coalesce(hops, 0),
    parent_id, title, summary, coalesce(items.url, page_url)
    FROM {_WAITING} LEFT JOIN pages ON pages.url = page_url"""
_NEWEST_FIRST = "least(published_at, collected_at) DESC, items.id"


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


def waiting_sources(db: Database, since: float) -> list[int]:
    query = f"SELECT DISTINCT source_id FROM {_WAITING}"
    return [source_id for (source_id,) in tuples(db, query, {"since": since})]


def waiting_pages(db: Database, since: float, source_id: int) -> list[WaitingPage]:
    """A source's pages that have waited from `since` at most, the newest first."""
    query = f"SELECT {_PAGES} WHERE source_id = %(id)s ORDER BY {_NEWEST_FIRST}"
    return [WaitingPage(*row) for row in tuples(db, query, {"since": since, "id": source_id})]


def needed_pages(
    db: Database, since: float, overlooked: Sequence[int], for_stories: Sequence[int]
) -> list[tuple[int, WaitingPage]]:
    """Each with its need, 1 being the greatest. `overlooked` and `for_stories` are ids of items."""
    query = f"""SELECT need, {_PAGES}, LATERAL (
                    SELECT CASE WHEN requested_at IS NOT NULL THEN 1
                                WHEN items.id = ANY(%(overlooked)s::bigint[]) THEN 2
                                WHEN (SELECT true FROM watch_matches
                                      WHERE item_id = items.id LIMIT 1) THEN 3
                                WHEN items.id = ANY(%(for_stories)s::bigint[]) THEN 4
                           END AS need) needs
                WHERE need IS NOT NULL ORDER BY need, requested_at, {_NEWEST_FIRST}"""
    values = {"since": since, "overlooked": list(overlooked), "for_stories": list(for_stories)}
    return [(need, WaitingPage(*page)) for need, *page in tuples(db, query, values)]


def overlooked(db: Database, since: float, pages_waited: int, count: int) -> list[int]:
    """The newest item of each source that has waited while so many pages of others were read."""
    rows = tuples(
        db,
        f"""WITH served AS (SELECT source_id, max(used_at) AS served_at FROM quota_uses GROUP BY 1)
            SELECT (array_agg(items.id ORDER BY {_NEWEST_FIRST}))[1]
            FROM {_WAITING} LEFT JOIN served USING (source_id)
            GROUP BY source_id, served_at
            HAVING greatest(min(collected_at), served_at) < (
                SELECT used_at FROM quota_uses ORDER BY used_at DESC OFFSET %(pages)s LIMIT 1)
            ORDER BY greatest(min(collected_at), served_at) LIMIT %(count)s""",
        {"since": since, "pages": pages_waited - 1, "count": count},
    )
    return [item_id for (item_id,) in rows]


def stories_short_of_texts(db: Database, enough: int, count: int) -> list[int]:
    """The latest stories of several publishers that have a page waiting and too few texts.

    One wire in several papers is one report, which needs one text.
    """
    rows = tuples(
        db,
        """SELECT stories.id FROM stories, LATERAL (
               SELECT count(DISTINCT title) FILTER (WHERE body IS NOT NULL) AS texts,
                      count(DISTINCT source_id) AS sources
               FROM items WHERE story_id = stories.id) present
           WHERE stories.id IN (SELECT story_id FROM items WHERE text_status = 'pending')
             AND stories.items > 1
             AND CASE WHEN cardinality(reports) > 1 THEN texts < %s
                      ELSE sources > 1 AND texts = 0 END
           ORDER BY last_at DESC LIMIT %s""",
        [enough, count],
    )
    return [story_id for (story_id,) in rows]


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
