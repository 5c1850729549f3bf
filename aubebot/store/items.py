"""Items: a feed's entries, each stored once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any

from aubebot.reading.feeds import identity
from aubebot.reading.feeds.feed import Feed, mark_of
from aubebot.store import pages
from aubebot.store.database import Database, one, tuples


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


_COLUMNS = [field.name for field in fields(Row)]
_values_of = attrgetter(*_COLUMNS)
# When GUIDs and links are of no help, an entry is looked for among this many more recent items.
_RECENT = 200


def save(
    db: Database, source_id: int, feed: Feed, rows: Sequence[Row], now: float
) -> tuple[int, bool]:
    """Insert the new entries and correct the edited ones.

    Returns how many were new, and whether more new ones were beyond the limit of a read.
    """
    if not rows:
        return 0, False
    items: list[Any] = []
    standing: list[Any] = []
    for item in _candidates(db, source_id, rows, bool(feed.unchanged)):
        (standing if mark_of(item) in feed.unchanged else items).append(item)
    is_alone = len(feed.entries) + len(feed.unchanged) == 1
    new, edited = identity.match(_facts(rows), _facts(items), _facts(standing), is_alone)
    moment = datetime.fromtimestamp(now, UTC)
    if edited:
        _correct(db, [(items[item].id, rows[row]) for row, item in edited.items()], moment)
    if new:
        _insert(db, source_id, [rows[position] for position in new], moment)
    if waiting := [url for position in new if (url := rows[position].page_url)]:
        pages.share(db, waiting)
    # A feed whose known entries merely look different at each read has lost nothing.
    return len(new), feed.overflowed and len(edited) * 10 < len(rows)


def _facts(holders: Sequence[Any]) -> list[identity.Facts]:
    return [identity.Facts(h.guid, h.url, h.title, h.published_at, h.summary) for h in holders]


def _candidates(db: Database, source_id: int, rows: Sequence[Row], is_steady: bool) -> list[Any]:
    """The items that `rows` could be. A steady feed still has some entries as they were."""
    is_keyed = is_steady and all(row.url or row.guid for row in rows)
    return db.execute(
        """SELECT id, guid, url, title, summary,
                  coalesce(announced_at, published_at) AS published_at
           FROM items WHERE source_id = %(source)s AND id = ANY(ARRAY(
               SELECT id FROM items WHERE url = ANY(%(urls)s)
               UNION ALL SELECT id FROM items
                         WHERE source_id = %(source)s AND hashtext(guid) = ANY(ARRAY(
                             SELECT hashtext(unnest(%(guids)s::text[]))))
               UNION ALL (SELECT id FROM items  -- a range, so that only items_by_source fits
                          WHERE source_id BETWEEN %(source)s AND %(source)s
                          ORDER BY source_id DESC, id DESC LIMIT %(recent)s)))
           ORDER BY id""",
        {
            "source": source_id,
            "urls": list({row.url for row in rows if row.url}),
            "guids": list({row.guid for row in rows if row.guid}),
            "recent": 0 if is_keyed else len(rows) + _RECENT,
        },
        binary=True,
    ).fetchall()


def _insert(db: Database, source_id: int, rows: Sequence[Row], now: datetime) -> None:
    columns = ", ".join(_COLUMNS)
    statement = f"COPY items (source_id, collected_at, announced_at, {columns}) FROM STDIN"
    with db.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            announced = _if_future(row.published_at, now)
            values = _values_of(replace(row, published_at=now) if announced else row)
            copy.write_row((source_id, now, announced, *values))


def _correct(db: Database, edits: Sequence[tuple[int, Row]], now: datetime) -> None:
    """No edit makes an item wait for its page again, or undoes a no or an erasure."""
    values = [
        dict(zip(_COLUMNS, _values_of(row), strict=True))
        | {"id": item_id, "announced_at": _if_future(row.published_at, now)}
        for item_id, row in edits
    ]
    editable = "id = %(id)s AND coalesce(text_reason, '') !~ '^erased'"
    with db.cursor() as cursor:
        cursor.executemany(
            f"""UPDATE items SET guid = %(guid)s, url = %(url)s, title = %(title)s,
                    page_url = CASE WHEN text_status = 'unrequested' AND NOT EXISTS (
                                        SELECT FROM pages WHERE pages.url = items.page_url)
                                    THEN coalesce(%(page_url)s, page_url) ELSE page_url END,
                    summary = %(summary)s, announced_at = %(announced_at)s::timestamptz,
                    published_at = CASE WHEN %(announced_at)s::timestamptz IS NULL
                                        THEN %(published_at)s::timestamptz ELSE collected_at END
                WHERE {editable}
                  AND (guid, url, title, summary, coalesce(announced_at, published_at))
                      IS DISTINCT FROM
                      (%(guid)s, %(url)s, %(title)s, %(summary)s, %(published_at)s)""",
            values,
        )
        cursor.executemany(
            f"""UPDATE items SET body = %(body)s, feed_chars = %(feed_chars)s,
                    text_status = %(text_status)s, text_reason = %(text_reason)s
                WHERE {editable} AND text_status NOT IN ('page', 'paywalled', 'reserved')
                  AND (body, text_status) IS DISTINCT FROM (%(body)s, %(text_status)s)""",
            [one for one in values if one["text_status"] in ("feed", "reserved")],
        )


def _if_future(date: datetime | None, now: datetime) -> datetime | None:
    return date if date and date > now else None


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
        """SELECT id, published_at, text_status, title, url
           FROM (SELECT * FROM items ORDER BY id DESC LIMIT %s) recent
           ORDER BY least(published_at, collected_at) DESC, id LIMIT %s""",
        [count + 1000, count],
    ).fetchall()
