"""Stories, and which items belong to them.

Nothing here waits for a row of `items`, so nothing here can deadlock with a crawl.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from psycopg import Rollback

from aubebot.store.database import Database, one, tuples

_GROUPING = 0x41756265_08  # an advisory lock
PACE_HOURS = 6


@dataclass(frozen=True)
class Choice:
    """Which stories to list, by their ids."""

    among: Sequence[int] | None = None
    without: Sequence[int] = ()
    first: Sequence[int] = ()  # ahead of all others, whatever their score


EVERY_STORY = Choice()


@contextmanager
def turn(db: Database) -> Iterator[None]:
    """One grouping or correction at a time. The lock holds no row and no transaction."""
    db.execute("SELECT pg_advisory_lock(%s)", [_GROUPING])
    try:
        yield
    finally:
        if not db.closed:
            db.execute("SELECT pg_advisory_unlock(%s)", [_GROUPING])


def ungrouped(db: Database, after: int, count: int) -> list[Any]:
    return db.execute(
        """SELECT id, source_id, url, title, summary, language, collected_at,
                  date_part('epoch', least(published_at, collected_at)) AS moment
           FROM items WHERE story_id IS NULL AND id > %s ORDER BY id LIMIT %s""",
        [after, count],
    ).fetchall()


def before_newest_ungrouped(db: Database, count: int) -> int:
    """The id after which `count` items have no story, or 0 when there are no more than that."""
    query = "SELECT id FROM items WHERE story_id IS NULL ORDER BY id DESC OFFSET %s LIMIT 1"
    return int(one(db, query, [count]) or 0)


def adopt_unknown(db: Database, count: int) -> None:
    """Record the stories that someone gave to the last `count` items in SQL."""
    db.execute(
        """INSERT INTO stories (id)
           SELECT DISTINCT story_id FROM (SELECT story_id FROM items ORDER BY id DESC LIMIT %s) last
           WHERE story_id IS NOT NULL
             AND NOT EXISTS (SELECT FROM stories WHERE id = story_id OFFSET 0)
           ON CONFLICT DO NOTHING""",
        [count],
    )


def new_ids(db: Database, count: int) -> list[int]:
    """Above every id in use, those given in SQL included."""
    db.execute(
        """SELECT setval('stories_id_seq', used)
           FROM stories_id_seq, (SELECT max(story_id) AS used FROM items) ids
           WHERE used >= last_value"""
    )
    query = "SELECT nextval('stories_id_seq') FROM generate_series(1, %s)"
    return [story_id for (story_id,) in tuples(db, query, [count])]


def assign(db: Database, story_of: Mapping[int, int]) -> list[int]:
    """Put items in stories. Returns their ids, less those that someone else is writing."""
    rows = tuples(
        db,
        """WITH free AS (
               SELECT id, given.story_id
               FROM unnest(%s::bigint[], %s::bigint[]) given (id, story_id) JOIN items USING (id)
               FOR NO KEY UPDATE OF items SKIP LOCKED),
           touched AS (
               INSERT INTO stories (id) SELECT DISTINCT story_id FROM free
               ON CONFLICT (id) DO UPDATE SET stale = true)
           UPDATE items SET story_id = free.story_id FROM free WHERE items.id = free.id
           RETURNING items.id""",
        [list(story_of), list(story_of.values())],
    )
    return [item_id for (item_id,) in rows]


def move_all(db: Database, story_of: Mapping[int, int | None], target: int) -> bool:
    """Move items from their stories to `target`. False, with nothing moved, if one is busy."""
    with db.transaction():
        if len(assign(db, dict.fromkeys(story_of, target))) < len(story_of):
            raise Rollback
        _after_leaving(db, [story_id for story_id in set(story_of.values()) if story_id], target)
        return True
    return False


def _after_leaving(db: Database, story_ids: Sequence[int], target: int) -> None:
    """These stories lost items to `target`. The id of one left empty now leads there."""
    db.execute(
        """WITH emptied AS (
               SELECT former FROM unnest(%(ids)s::bigint[]) former
               WHERE NOT EXISTS (SELECT FROM items WHERE story_id = former))
           UPDATE stories SET stale = true, merged_into = CASE
               WHEN coalesce(merged_into, id) IN (TABLE emptied) THEN %(target)s
               ELSE merged_into END
           WHERE id = ANY(%(ids)s) OR merged_into = ANY(%(ids)s)""",
        {"ids": list(story_ids), "target": target},
    )


def current_id(db: Database, story_id: int) -> int:
    """The id of the story now, after any merge."""
    merged = one(db, "SELECT merged_into FROM stories WHERE id = %s::bigint", [story_id])
    return int(merged or story_id)


def of_items(db: Database, item_ids: Sequence[int]) -> dict[int, int | None]:
    query = "SELECT id, story_id FROM items WHERE id = ANY(%s::bigint[])"
    return dict(tuples(db, query, [list(item_ids)]))


def having(db: Database, item_ids: Sequence[int]) -> list[int]:
    """The stories that these items are in."""
    query = """SELECT DISTINCT story_id FROM items
               WHERE id = ANY(%s::bigint[]) AND story_id IS NOT NULL"""
    return [story_id for (story_id,) in tuples(db, query, [list(item_ids)])] if item_ids else []


def members(db: Database, story_ids: Sequence[int], body_chars: int | None = None) -> list[Any]:
    """The items of these stories, oldest first, with their whole text or its beginning."""
    return db.execute(
        """SELECT items.id, story_id, source_id, sources.name AS source, sources.url AS feed_url,
                  items.url, title, summary, coalesce(left(body, %s), body) AS body, language,
                  published_at, collected_at, text_status, text_reason,
                  nullif(publisher, publisher_site) AS publisher_name, publisher_site, final_url,
                  updated_at, published_on
           FROM items JOIN sources ON sources.id = source_id
           WHERE story_id = ANY(%s::bigint[])
           ORDER BY least(published_at, collected_at), items.id""",
        [body_chars, list(story_ids)],
    ).fetchall()


def withheld(db: Database, story_id: int) -> set[int]:
    """The story's items that are paid or reserved, under any source that carries their link."""
    rows = tuples(
        db,
        """SELECT id FROM items own WHERE story_id = %(id)s AND (
               text_status = ANY(%(no)s)
               OR EXISTS (SELECT FROM items WHERE url = own.url AND text_status = ANY(%(no)s))
               OR EXISTS (SELECT FROM pages
                          WHERE url IN (own.url, own.page_url) AND state = ANY(%(no)s)))""",
        {"id": story_id, "no": ["paywalled", "reserved"]},
    )
    return {item_id for (item_id,) in rows}


def stale(db: Database, count: int) -> list[int]:
    query = "SELECT id FROM stories WHERE stale ORDER BY id LIMIT %s"
    return [story_id for (story_id,) in tuples(db, query, [count])]


def save_tallies(db: Database, tallies: Sequence[Mapping[str, Any]]) -> None:
    with db.transaction(), db.cursor() as cursor:
        cursor.executemany(
            """UPDATE stories SET stale = false, items = %(items)s, lead_id = %(lead_id)s,
                   reports = %(reports)s, first_at = %(first_at)s, last_at = %(last_at)s
               WHERE id = %(id)s""",
            tallies,
        )


def ranked(db: Database, hours: float, limit: int | None, offset: int, choice: Choice) -> list[Any]:
    """Each publisher counts one, and up to one more the more lately it joined."""
    return db.execute(
        """WITH top AS (
               SELECT id, items, lead_id, first_at, last_at, reports,
                      id IN (SELECT unnest(%(first)s::bigint[])) AS goes_first,
                      cardinality(reports) + CASE cardinality(reports) WHEN 1
                          THEN 1 / (1 + abs(date_part('epoch', now() - first_at)) / %(pace)s)
                          ELSE (SELECT sum(1 / (1 + abs(date_part('epoch', now() - at)) / %(pace)s))
                                FROM unnest(reports) at) END AS score
               FROM stories
               WHERE last_at > now() - %(hours)s * interval '1 hour'
                 AND (%(among)s::bigint[] IS NULL OR id IN (SELECT unnest(%(among)s::bigint[])))
                 AND id <> ALL(%(without)s::bigint[])
               ORDER BY goes_first DESC, score DESC, id LIMIT %(limit)s OFFSET %(offset)s)
           SELECT top.id, lead.title, lead.url, cardinality(reports) AS publishers,
                  (SELECT count(*) FROM unnest(reports) at
                   WHERE at > now() - %(pace)s * interval '1 second') AS pace,
                  round(score::numeric, 2)::float AS score, first_at, last_at,
                  top.items AS tallied, present.*
           FROM top LEFT JOIN items lead ON lead.id = lead_id, LATERAL (
               SELECT count(*) AS items, array_agg(items.id ORDER BY items.id) AS item_ids,
                      max(published_on) FILTER (WHERE published_at = last_at) AS last_on,
                      array_agg(DISTINCT coalesce(sources.name, sources.url)) AS sources,
                      array_remove(array_agg(DISTINCT language), NULL) AS languages
               FROM items JOIN sources ON sources.id = source_id WHERE story_id = top.id) present
           ORDER BY goes_first DESC, top.score DESC, top.id""",
        {"hours": hours, "limit": limit, "offset": offset, "pace": PACE_HOURS * 3600}
        | {name: None if ids is None else list(ids) for name, ids in vars(choice).items()},
    ).fetchall()
