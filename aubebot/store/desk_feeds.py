"""The Atom feeds of searches and watches. Only a hash of each one's secret is kept."""

import hashlib
import secrets
from collections.abc import Mapping
from typing import Any

from psycopg.types.json import Jsonb

from aubebot.store.database import Database


def add(db: Database, editor: str, watch_id: int | None, search: Mapping[str, str] | None) -> str:
    """Returns the secret. `search` is as it was typed, so that "7d" keeps moving."""
    secret = secrets.token_urlsafe(24)
    db.execute(
        "INSERT INTO desk_feeds (digest, watch_id, search, editor) VALUES (%s, %s, %s, %s)",
        [_digest(secret), watch_id, None if search is None else Jsonb(search), editor],
    )
    return secret


def with_secret(db: Database, secret: str) -> Any:
    return db.execute("SELECT * FROM desk_feeds WHERE digest = %s", [_digest(secret)]).fetchone()


def listing(db: Database) -> list[Any]:
    return db.execute("SELECT * FROM desk_feeds ORDER BY id DESC").fetchall()


def revoke(db: Database, feed_id: int) -> None:
    db.execute("DELETE FROM desk_feeds WHERE id = %s::bigint", [feed_id])


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()
