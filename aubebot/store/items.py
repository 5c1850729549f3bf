"""Items: a feed's entries, each stored once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from aubebot.reading.feeds import identity
from aubebot.reading.feeds.feed import Feed
from aubebot.reading.feeds.likeness import Facts
from aubebot.reading.feeds.memory import mark_of
from aubebot.store import item_edits, pages
from aubebot.store.database import Database, one, tuples
from aubebot.store.item_row import COLUMNS, Row

_values_of = attrgetter(*COLUMNS)
# When GUIDs and links are of no help, an entry is looked for among this many more recent items.
_RECENT = 200


def correct_known(
    db: Database,
    source_id: int,
    feed: Feed,
    offered: Mapping[bytes, Row],
    waiting: Sequence[Row],
    now: float,
) -> dict[bytes, Row]:
    """Correct the items whose entries were edited, and return the entries that are new."""
    keys, rows = list(offered), list(offered.values())
    items: list[Any] = []
    standing: list[Any] = [*waiting]
    for item in _candidates(db, source_id, rows, bool(feed.unchanged)):
        (standing if mark_of(item) in feed.unchanged else items).append(item)
    new, edited = identity.match(
        _facts(rows),
        _facts(items),
        _facts(standing),
        is_alone=len(feed.entries) + len(feed.unchanged) == 1,
        is_board=feed.on_board is not None,
    )
    if edited:
        edits = {items[item].id: rows[row] for row, item in edited.items()}
        item_edits.apply(db, edits, datetime.fromtimestamp(now, UTC))
    return {keys[position]: rows[position] for position in new}


def _facts(holders: Sequence[Any]) -> list[Facts]:
    return [
        Facts(h.guid, h.url, h.title, h.published_at, h.summary, h.reference, _outlet(h))
        for h in holders
    ]


def _outlet(holder: Any) -> str | None:
    return None if holder.publisher == holder.publisher_site else str(holder.publisher)


def _candidates(db: Database, source_id: int, rows: Sequence[Row], is_steady: bool) -> list[Any]:
    """The items that `rows` could be. A steady feed still has some entries as they were.

    Of its recent items, only those that share a title, a date or a summary are worth loading.
    """
    return db.execute(
        """SELECT id, guid, url, title, summary, reference, publisher, publisher_site,
                  coalesce(announced_at, published_at) AS published_at
           FROM items WHERE source_id = %(source)s AND id = ANY(ARRAY(
               SELECT id FROM items WHERE url = ANY(%(urls)s)
               UNION ALL SELECT id FROM items
                         WHERE source_id = %(source)s AND hashtext(guid) = ANY(ARRAY(
                             SELECT hashtext(unnest(%(guids)s::text[]))))
               UNION ALL SELECT id FROM (
                             SELECT id, title, summary, published_at, announced_at FROM items
                             -- A range, so that only items_by_source fits.
                             WHERE source_id BETWEEN %(source)s AND %(source)s
                             ORDER BY source_id DESC, id DESC LIMIT %(recent)s) recent
                         WHERE %(all)s OR title = ANY(%(titles)s) OR summary = ANY(%(summaries)s)
                            OR coalesce(announced_at, published_at) = ANY(%(dates)s)))
           ORDER BY id""",
        {
            "source": source_id,
            "urls": list({row.url for row in rows if row.url}),
            "guids": list({row.guid for row in rows if row.guid}),
            "recent": len(rows) + _RECENT,
        }
        | _likenesses(rows if is_steady and all(row.url or row.guid for row in rows) else ()),
        binary=True,
    ).fetchall()


def _likenesses(rows: Sequence[Row]) -> dict[str, Any]:
    return {
        "all": not rows,
        "titles": [row.title for row in rows],
        "summaries": [row.summary for row in rows if row.summary],
        "dates": [row.published_at for row in rows if row.published_at],
    }


def insert(db: Database, source_id: int, rows: Sequence[Row], now: float) -> None:
    moment = datetime.fromtimestamp(now, UTC)
    columns = ", ".join(COLUMNS)
    statement = f"COPY items (source_id, collected_at, announced_at, {columns}) FROM STDIN"
    with db.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            announced = row.published_at if row.published_at and row.published_at > moment else None
            stored = replace(row, published_at=moment) if announced else row
            copy.write_row((source_id, moment, announced, *_values_of(stored)))
    if urls := [row.page_url for row in rows if row.page_url]:
        pages.share(db, urls)


def not_passed_on(db: Database, columns: Sequence[str]) -> Iterator[tuple[Any, ...]]:
    """The items that no run has given to the pipelines yet. `columns` begins with id."""
    query = f"SELECT {', '.join(columns)} FROM items WHERE id > %s ORDER BY id LIMIT 500"
    last_id = one(db, "SELECT last_item_passed_on FROM installation")
    # In batches, so that no transaction stays open while a slow pipeline works.
    while rows := tuples(db, query, [last_id]):
        yield from rows
        last_id = rows[-1][0]


def mark_passed_on(db: Database) -> None:
    db.execute(
        """UPDATE installation SET last_item_passed_on = newest
           FROM (SELECT max(id) AS newest FROM items) items WHERE newest > last_item_passed_on"""
    )


def newest(db: Database, count: int) -> list[Any]:
    return db.execute(
        """SELECT id, published_at, published_on, text_status, title, url
           FROM (SELECT * FROM items ORDER BY id DESC LIMIT %s) recent
           ORDER BY least(published_at, collected_at) DESC, id LIMIT %s""",
        [count + 1000, count],
    ).fetchall()
