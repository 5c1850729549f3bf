"""What the desk lists and charts: sources, their items by day, and requests by hour."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from aubebot.store.database import Database, one, tuples

_SOURCE = """id, url, name AS own_name, coalesce(name, url) AS name, state, tags, outcome,
    last_error, misses, last_tried_at, last_new_at, added_url, added_at, edited_url, edited_at,
    validated_url, moved_at, overflowed_at, held_until, closed_at, removed_at, adopted_at,
    is_set_aside, skip_texts, only_texts"""
# Who wrote an item: its source, unless that is an aggregator which told whose it is.
_OUTLET = """CASE WHEN publisher <> publisher_site OR final_url IS NOT NULL THEN publisher
                  ELSE coalesce(sources.name, sources.url) END"""


def beginnings(db: Database) -> Any:
    """Whether there are any `sources`, `runs` and `items`."""
    return db.execute(
        """SELECT EXISTS (SELECT FROM sources WHERE removed_at IS NULL) AS sources,
                  EXISTS (SELECT FROM runs WHERE spider = 'feeds') AS runs,
                  EXISTS (SELECT FROM items) AS items"""
    ).fetchone()


def sources(db: Database, like: str, state: str, count: int, skip: int) -> list[Any]:
    """By name. `like` is a number, a tag, or part of a name or address. "" is no filter."""
    return db.execute(
        f"""SELECT {_SOURCE} FROM sources WHERE removed_at IS NULL AND %(state)s IN ('', state)
            AND (%(like)s = '' OR id::text = %(like)s
                 OR id IN (SELECT search_sources('name:' || %(like)s, NULL))
                 OR id IN (SELECT search_sources(NULL, %(like)s)))
           ORDER BY lower(coalesce(name, url)), id LIMIT %(count)s OFFSET %(skip)s""",
        {"like": like, "state": state, "count": count, "skip": skip},
    ).fetchall()


def sources_by_id(db: Database, source_ids: Sequence[int]) -> list[Any]:
    query = f"SELECT {_SOURCE} FROM sources WHERE id = ANY(%s::bigint[])"
    return db.execute(query, [list(source_ids)]).fetchall()


def active_addresses(db: Database) -> list[str]:
    return [url for (url,) in tuples(db, "SELECT url FROM sources WHERE state = 'active'")]


def item(db: Database, item_id: int) -> Any:
    return db.execute(
        """SELECT items.*, coalesce(name, sources.url) AS source,
                  least(published_at, collected_at) AS date
           FROM items JOIN sources ON sources.id = source_id WHERE items.id = %s""",
        [item_id],
    ).fetchone()


def headlines(db: Database, item_ids: Sequence[int]) -> list[Any]:
    """These items, in this order, without their text."""
    return db.execute(
        f"""SELECT items.id, items.url, final_url, title, summary, collected_at, updated_at,
                  least(published_at, collected_at) AS date, {_OUTLET} AS outlet
           FROM unnest(%s::bigint[]) WITH ORDINALITY wanted (id, place) JOIN items USING (id)
           JOIN sources ON sources.id = source_id ORDER BY place""",
        [list(item_ids)],
    ).fetchall()


def outlets(db: Database, story_ids: Sequence[int]) -> dict[int, list[str]]:
    """Who wrote each story's items, the earliest first."""
    query = f"""SELECT story_id, array_agg(name ORDER BY first) FROM (
                   SELECT story_id, min(least(published_at, collected_at)) AS first,
                          {_OUTLET} AS name
                   FROM items JOIN sources ON sources.id = source_id
                   WHERE story_id = ANY(%s::bigint[]) GROUP BY 1, 3) named
               GROUP BY story_id"""
    return dict(tuples(db, query, [list(story_ids)]))


def tags(db: Database) -> list[str]:
    query = "SELECT DISTINCT unnest(tags) FROM sources WHERE removed_at IS NULL ORDER BY 1"
    return [tag for (tag,) in tuples(db, query)]


def ungrouped(db: Database, most: int) -> int:
    """How many items wait for a story, counting no further than `most`."""
    query = "SELECT count(*) FROM (SELECT FROM items WHERE story_id IS NULL LIMIT %s) waiting"
    return int(one(db, query, [most]))


def items_by_period(db: Database, starts: Sequence[datetime]) -> dict[int, int]:
    """Items collected in each period, by its place in `starts`."""
    query = """SELECT width_bucket(collected_at, %(starts)s) - 1, count(*) FROM items
               WHERE collected_at >= %(first)s GROUP BY 1"""
    return dict(tuples(db, query, {"starts": list(starts), "first": starts[0]}))


def items_by_source(
    db: Database, source_ids: Sequence[int], starts: Sequence[datetime]
) -> dict[tuple[int, int], int]:
    """The same for each source. Ids nearly follow collection, which lets the index stop early."""
    rows = tuples(
        db,
        """SELECT source_id, width_bucket(collected_at, %(starts)s) - 1, count(*) FROM items
           WHERE source_id = ANY(%(ids)s) AND (collected_at >= %(first)s) IS TRUE
             AND id >= (SELECT min(id) FROM (SELECT id FROM items WHERE collected_at >= %(first)s
                                             ORDER BY collected_at LIMIT 2000) earliest)
           GROUP BY 1, 2""",
        {"ids": list(source_ids), "starts": list(starts), "first": starts[0]},
    )
    return {(source_id, place): count for source_id, place, count in rows}


def requests_by_period(db: Database, starts: Sequence[datetime]) -> dict[int, tuple[int, int]]:
    """All requests, and those that failed or were refused. An absent robots.txt is neither."""
    rows = tuples(
        db,
        """SELECT width_bucket(started_at, %(starts)s) - 1, count(*),
                  count(*) FILTER (WHERE error IS NOT NULL OR refusal IS NOT NULL OR status >= 500
                                      OR status >= 400 AND kind IN ('feed', 'page'))
           FROM requests WHERE started_at >= %(first)s GROUP BY 1""",
        {"starts": list(starts), "first": starts[0]},
    )
    return {place: (count, failed) for place, count, failed in rows}
