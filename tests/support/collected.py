"""Sources and items put straight into the database, as if they had been collected."""

import itertools
from datetime import UTC, datetime, timedelta

from psycopg import sql

_numbers = itertools.count(1)


def _insert(db, table, values):
    query = sql.SQL("INSERT INTO {} ({}) VALUES ({}) RETURNING id").format(
        sql.Identifier(table),
        sql.SQL(", ").join(map(sql.Identifier, values)),
        sql.SQL(", ").join(map(sql.Placeholder, values)),
    )
    return db.execute(query, values).fetchone().id


def source(db, name="Harbour Gazette", **columns):
    url = columns.get("url") or f"https://paper{next(_numbers)}.example/feed.xml"
    return _insert(db, "sources", {"name": name, "url": url, "added_url": url} | columns)


def item(db, title, source_id=None, hours_ago=1, **columns):
    source_id = source_id or source(db)
    feed = db.execute("SELECT url FROM sources WHERE id = %s", [source_id]).fetchone().url
    moment = datetime.now(UTC) - timedelta(hours=hours_ago)
    values = {
        "source_id": source_id,
        "url": f"{feed.rpartition('/')[0]}/articles/{next(_numbers)}",
        "title": title,
        "summary": "",
        "published_at": moment,
        "collected_at": moment,
        "text_status": "page" if columns.get("body") else "pending",
    }
    return _insert(db, "items", values | columns)
