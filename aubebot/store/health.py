"""What `aubebot status` reads."""

from datetime import datetime, timedelta
from typing import Any

from aubebot.store.database import Database, one


def now(db: Database) -> datetime:
    moment: datetime = one(db, "SELECT clock_timestamp()")
    return moment


def last_runs(db: Database, spider: str | None) -> list[Any]:
    """The last two, newest first: the newest may be under way."""
    return db.execute(
        """SELECT id, spider, started_at, finished_at, ending, coalesce(counts, '{}') AS counts,
                  id = (SELECT max(id) FROM runs) AS is_latest
           FROM runs WHERE spider = coalesce(%s, spider) ORDER BY id DESC LIMIT 2""",
        [spider],
    ).fetchall()


def totals_since(db: Database, since: datetime) -> Any:
    return db.execute(
        """SELECT count(*) AS runs,
                  coalesce(sum((counts->>'requests')::bigint), 0)::bigint AS requests,
                  (SELECT count(*) FROM items WHERE collected_at >= %(since)s) AS items,
                  coalesce(sum((counts->>'feeds/bytes_saved')::bigint), 0)::bigint AS bytes_saved
           FROM runs WHERE started_at >= %(since)s""",
        {"since": since},
    ).fetchall()[0]


def source_states(db: Database) -> dict[str, int]:
    rows = db.execute("SELECT state, count(*) FROM sources WHERE removed_at IS NULL GROUP BY 1")
    return {"active": 0, "paused": 0, "closed": 0} | dict(rows.fetchall())


def backlog(db: Database) -> Any:
    return db.execute(
        """SELECT count(*) AS size, min(greatest(collected_at, requested_at)) AS oldest_at
           FROM items JOIN sources ON sources.id = source_id
           WHERE text_status = 'pending' AND removed_at IS NULL"""
    ).fetchall()[0]


def source_hosts(db: Database) -> list[Any]:
    """Each host of active sources, with how many it has and what is known of its pace."""
    return db.execute(
        """SELECT name, sources,
                   (SELECT max(value::float8) FROM jsonb_each_text(crawl_delays)) AS crawl_delay
            FROM (SELECT btrim(regexp_replace(split_part(url, '/', 3), ':[0-9]+$', ''), '[]')
                         AS name, count(*) AS sources
                  FROM sources WHERE state = 'active' GROUP BY 1) counted
            LEFT JOIN hosts USING (name)"""
    ).fetchall()


def marked_sources(db: Database, moved_since: datetime, overflowed_since: datetime) -> list[Any]:
    """The sources whose own row shows that something happened. A paused one has been seen to."""
    return db.execute(
        """SELECT id, name, url, added_url, state, outcome, last_error, closed_at,
                  failures + misses AS tries,
                  CASE WHEN moved_at > %(moved)s THEN moved_at END AS moved_at,
                  CASE WHEN overflowed_at > %(overflowed)s THEN overflowed_at END AS overflowed_at
           FROM sources
           WHERE removed_at IS NULL AND state <> 'paused' AND (
               state = 'closed' OR last_error IS NOT NULL
               OR moved_at > %(moved)s OR overflowed_at > %(overflowed)s)""",
        {"moved": moved_since, "overflowed": overflowed_since},
    ).fetchall()


def silent_sources(db: Database, at_least: timedelta, times_usual: float) -> list[Any]:
    """Working sources with no news for `times_usual` their longest recent wait between entries.

    Each step reads more items of fewer sources: the last one, the last twelve, then all of them,
    because a first read stores its entries in any order.
    """
    return db.execute(
        """WITH quiet AS MATERIALIZED (
               SELECT id, name, url FROM sources
               WHERE state = 'active' AND last_error IS NULL
                 AND (SELECT least(published_at, collected_at) FROM items
                      WHERE source_id = sources.id ORDER BY id DESC LIMIT 1) < now() - %(least)s
           ), overdue AS MATERIALIZED (
               SELECT quiet.*, usual FROM quiet, LATERAL (
                   SELECT max(wait) AS usual, max(dated) AS last, count(nullif(wait, '0')) AS waits
                   FROM (SELECT dated, dated - lag(dated) OVER (ORDER BY dated) AS wait
                         FROM (SELECT least(published_at, collected_at) AS dated FROM items
                               WHERE source_id = quiet.id ORDER BY id DESC LIMIT 12) recent) waits
               ) habit
               WHERE waits >= 3 AND last < now() - greatest(%(least)s, usual * %(times)s)
           )
           SELECT overdue.*, last, collected_at < now() - %(least)s AS witnessed
           FROM overdue, LATERAL (
               -- After the first read, a new entry is news whatever date it carries.
               SELECT greatest(max(least(published_at, collected_at)),
                               nullif(max(collected_at), min(collected_at))) AS last,
                      max(collected_at) AS collected_at
               FROM items WHERE source_id = overdue.id
           ) news
           WHERE last < now() - greatest(%(least)s, usual * %(times)s)""",
        {"least": at_least, "times": times_usual},
    ).fetchall()
