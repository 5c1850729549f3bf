"""The list of sources, as the operator keeps it.

A removed source keeps its row, closed and out of sight: its items refer to it, and adding it again
must not shorten its interval. The http and https forms of an address are one source.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from psycopg.types.json import Jsonb

from aubebot.addresses import typed
from aubebot.store import closures
from aubebot.store.database import Database, one

Feed = tuple[str, str | None, Sequence[str]]  # address, name, tags


class Addition(NamedTuple):
    url: str  # as it is stored
    change: Literal["added", "updated", "unchanged"]
    state: str


def add_all(db: Database, feeds: Iterable[Feed], rename: bool = False) -> list[Addition]:
    """One result a distinct feed. A known one gains the tags, and stays paused or closed."""
    distinct: dict[str, Feed] = {}
    for url, name, tags in feeds:
        first_url, first_name, more = distinct.get(_key(url), (url, None, ()))
        distinct[_key(url)] = first_url, first_name or name, list(dict.fromkeys((*more, *tags)))
    with db.transaction():
        rows = _with_address(db, distinct)
        known = {_key(row.added_url): row for row in rows} | {_key(row.url): row for row in rows}
        db.execute(
            """INSERT INTO sources (url, added_url, name, tags)
               SELECT feed ->> 0, feed ->> 0, feed ->> 1,
                      ARRAY(SELECT jsonb_array_elements_text(feed -> 2))
               FROM jsonb_array_elements(%s) feed ON CONFLICT DO NOTHING""",
            [Jsonb([feed for key, feed in distinct.items() if key not in known])],
        )
        results, changes = [], []
        for key, (url, name, tags) in distinct.items():
            if (row := known.get(key)) is None:
                results.append(Addition(url, "added", "active"))
                continue
            name = (name or row.name) if rename else (row.name or name)
            tags = list(dict.fromkeys((*row.tags, *tags)))
            if row.removed_at:
                # Coming back is the one time to change the scheme, if no other row has it.
                url = url if key == _key(row.url) and not _is_taken(db, url) else row.url
                results.append(Addition(url, "added", "closed" if row.closed_at else "active"))
            elif (name, tags) != (row.name, row.tags):
                results.append(Addition(row.url, "updated", row.state))
            else:
                results.append(Addition(row.url, "unchanged", row.state))
                continue
            changes.append((row.id, results[-1].url, name, tags))
        _update(db, changes)
    return results


def exist(db: Database) -> bool:
    return bool(one(db, "SELECT EXISTS (SELECT FROM sources WHERE removed_at IS NULL)"))


def listing(db: Database) -> list[Any]:
    return db.execute(
        """SELECT id, url, name, state, tags, last_read_at, last_error FROM sources
           WHERE removed_at IS NULL ORDER BY id"""
    ).fetchall()


def find(db: Database, text: str) -> list[Any]:
    """The sources with this id, else this address, else this name. Removed ones come last."""
    rows = []
    if text.isdecimal():
        rows = db.execute("SELECT * FROM sources WHERE id::text = %s", [text]).fetchall()
    else:
        with suppress(ValueError):
            url = typed(text)
            rows = _with_address(db, [_key(url)])
            rows = [row for row in rows if row.url == url] or rows
    by_name = "SELECT * FROM sources WHERE lower(name) = lower(%s)"
    rows = rows or db.execute(by_name, [text]).fetchall()
    return sorted(rows, key=lambda row: (bool(row.removed_at), row.id))


def pause(db: Database, source_id: int) -> None:
    db.execute(
        "UPDATE sources SET state = 'paused' WHERE id = %s AND state = 'active'", [source_id]
    )


def resume(db: Database, source_id: int) -> None:
    """Read the source again, with no back-off. Its interval, and any pause of its host, hold."""
    with db.transaction():
        url = one(
            db,
            """UPDATE sources SET state = 'active', closed_at = NULL, last_error = NULL,
                                  failures = 0, misses = 0
               WHERE id = %s RETURNING url""",
            [source_id],
        )
        closures.lift(db, source_id, url)


def remove(db: Database, source_id: int, delete_items: bool) -> int:
    """Returns how many items it had. The pages that were read for them stay read."""
    with db.transaction():
        db.execute(
            """UPDATE sources SET state = 'closed', removed_at = now(),
                   closed_at = CASE WHEN state = 'closed' THEN coalesce(closed_at, now()) END
               WHERE id = %s AND removed_at IS NULL""",
            [source_id],
        )
        if not delete_items:
            return int(one(db, "SELECT count(*) FROM items WHERE source_id = %s", [source_id]))
        # These say "you have all of this feed already", which is no longer so.
        db.execute(
            """UPDATE sources SET validated_url = NULL, etag = NULL, last_modified = NULL,
                                  body_digest = NULL, feed_memory = ''
               WHERE id = %s""",
            [source_id],
        )
        return db.execute("DELETE FROM items WHERE source_id = %s", [source_id]).rowcount


def _key(url: str) -> str:
    return url.partition("://")[2]


def _with_address(db: Database, keys: Iterable[str]) -> list[Any]:
    """Removed sources first, so that a live twin takes their place in a mapping."""
    return db.execute(
        """WITH wanted AS (
               SELECT scheme || key FROM jsonb_array_elements_text(%s) key,
                                         unnest(ARRAY['http://', 'https://']) scheme)
           SELECT id, url, added_url, name, state, tags, closed_at, removed_at FROM sources
           WHERE url IN (TABLE wanted) OR added_url IN (TABLE wanted)
           ORDER BY removed_at NULLS LAST""",
        [Jsonb(list(keys))],
    ).fetchall()


def _is_taken(db: Database, url: str) -> bool:
    return bool(one(db, "SELECT true FROM sources WHERE %s IN (url, added_url)", [url]))


def _update(db: Database, changes: list[tuple[int, str, str | None, list[str]]]) -> None:
    db.execute(
        """UPDATE sources SET name = change ->> 2, removed_at = NULL,
               tags = ARRAY(SELECT jsonb_array_elements_text(change -> 3)),
               url = CASE WHEN removed_at IS NULL THEN url ELSE change ->> 1 END,
               added_url = CASE WHEN removed_at IS NULL OR url = change ->> 1 THEN added_url
                                ELSE change ->> 1 END,
               state = CASE WHEN removed_at IS NULL OR closed_at IS NOT NULL THEN state
                            ELSE 'active' END
           FROM jsonb_array_elements(%s) change WHERE id = (change ->> 0)::integer""",
        [Jsonb(changes)],
    )
