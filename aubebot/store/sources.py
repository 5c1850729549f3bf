"""The list of sources, as the operator keeps it."""

from collections.abc import Sequence
from typing import Any

from aubebot.store.database import Database, one


def add(db: Database, url: str, name: str | None = None, tags: Sequence[str] = ()) -> bool:
    """Add a feed. False if it is known, under this address or as the one that it moved from."""
    added = db.execute(
        """INSERT INTO sources (url, added_url, name, tags)
           VALUES (%(url)s, %(url)s, %(name)s, %(tags)s) ON CONFLICT DO NOTHING""",
        {"url": url, "name": name, "tags": list(tags)},
    )
    return added.rowcount == 1


def exist(db: Database) -> bool:
    return bool(one(db, "SELECT EXISTS (SELECT FROM sources)"))


def listing(db: Database) -> list[Any]:
    return db.execute(
        "SELECT id, url, name, state, tags, last_read_at, last_error FROM sources ORDER BY id"
    ).fetchall()
