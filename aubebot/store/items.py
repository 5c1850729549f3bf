"""Items: a feed's entries, each stored once."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from aubebot.reading.feed import Feed
from aubebot.store import pages
from aubebot.store.database import Database, one


@dataclass(frozen=True, slots=True, repr=False)
class Row:
    """An entry as the policy lets it be stored."""

    guid: str | None
    url: str | None
    title: str
    summary: str
    body: str | None
    language: str | None
    published_at: datetime | None
    feed_chars: int
    text_status: str
    text_reason: str | None
    page_url: str | None


# From the surest sign that two entries are the same to the weakest.
_SAME = (("guid", "url", "title"), ("url", "title"), ("guid", "url"))


def save(
    db: Database, source_id: int, feed: Feed, rows: Sequence[Row], now: float
) -> tuple[int, bool]:
    """Insert the new entries and correct the edited ones.

    Returns how many were new, and whether more new ones were beyond the limit of a read.
    """
    new, edited = _match(db, source_id, rows)
    with db.cursor() as cursor:
        cursor.executemany(
            "UPDATE items SET title = %s, summary = %s, guid = %s WHERE id = %s",
            [(row.title, row.summary, row.guid, item_id) for item_id, row in edited],
        )
        cursor.executemany(
            """INSERT INTO items (source_id, collected_at, guid, url, title, summary, body,
                   language, published_at, feed_chars, text_status, text_reason, page_url)
               VALUES (%(source_id)s, to_timestamp(%(now)s), %(guid)s, %(url)s, %(title)s,
                       %(summary)s, %(body)s, %(language)s, %(published_at)s, %(feed_chars)s,
                       %(text_status)s, %(text_reason)s, %(page_url)s)""",
            [asdict(row) | {"source_id": source_id, "now": now} for row in new],
        )
    if waiting := [row.page_url for row in new if row.page_url]:
        pages.share(db, waiting)
    return len(new), bool(feed.left_out and len(new) == len(rows))


def _match(
    db: Database, source_id: int, rows: Sequence[Row]
) -> tuple[list[Row], list[tuple[int, Row]]]:
    stored = db.execute(
        """SELECT id, guid, url, title, summary FROM items
           WHERE source_id = %s AND (url = ANY(%s) OR url IS NULL)""",
        [source_id, [row.url for row in rows]],
    ).fetchall()
    left = list({(row.guid, row.url, row.title): row for row in rows}.values())
    edited = []
    for names in _SAME:
        by_key = {tuple(getattr(item, name) for name in names): item for item in stored}
        unmatched = []
        for row in left:
            item = by_key.pop(tuple(getattr(row, name) for name in names), None)
            if item is None:
                unmatched.append(row)
                continue
            stored.remove(item)
            if (item.guid, item.title, item.summary) != (row.guid, row.title, row.summary):
                edited.append((item.id, row))
        left = unmatched
    return left, edited


def last_id(db: Database) -> int:
    return int(one(db, "SELECT coalesce(max(id), 0) FROM items"))


def after(db: Database, item_id: int) -> Iterator[Any]:
    with db.transaction(), db.cursor("new_items") as cursor:
        yield from cursor.execute(
            """SELECT id, source_id, url, title, summary, language, published_at, collected_at,
                      text_status, body
               FROM items WHERE id > %s ORDER BY id""",
            [item_id],
        )


def newest(db: Database, count: int) -> list[Any]:
    return db.execute(
        """SELECT id, published_at, text_status, title, url
           FROM (SELECT * FROM items ORDER BY id DESC LIMIT %s) recent
           ORDER BY least(published_at, collected_at) DESC, id LIMIT %s""",
        [count + 1000, count],
    ).fetchall()
