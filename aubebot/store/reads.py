"""What a run knows of each source's past reads, and what it writes after one."""

from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Jsonb

from aubebot.reading.feed import Feed
from aubebot.store.database import Database, one, tuples


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    url: str
    added_url: str
    outcome: str | None
    last_tried_at: float | None
    last_read_at: float | None
    last_new_at: float | None
    items_a_day: float
    failures: int
    misses: int
    hint_seconds: float
    validated_url: str | None
    etag: bytes | None
    last_modified: bytes | None
    body_digest: bytes | None
    body_bytes: int | None
    resume: dict[str, Any] | None


def active_sources(db: Database) -> list[Source]:
    rows = tuples(
        db,
        """SELECT id, url, added_url, outcome, date_part('epoch', last_tried_at),
                  date_part('epoch', last_read_at), date_part('epoch', last_new_at),
                  items_a_day, failures, misses, greatest(max_age_seconds, ttl_seconds, 0),
                  validated_url, etag, last_modified, body_digest, body_bytes, resume
           FROM sources WHERE state = 'active' ORDER BY id""",
    )
    return [Source(*row) for row in rows]


def feed_memory(db: Database, source_id: int) -> bytes:
    return one(db, "SELECT feed_memory FROM sources WHERE id = %s", [source_id]) or b""


def succeeded(
    db: Database, source_id: int, outcome: str, now: float, max_age: float | None
) -> bool:
    """False if the source was removed while it was being read."""
    updated = db.execute(
        """UPDATE sources SET outcome = %s, last_tried_at = to_timestamp(%s), failures = 0,
               misses = 0, max_age_seconds = coalesce(%s, max_age_seconds),
               last_error = CASE WHEN state = 'closed' THEN last_error END
           WHERE id = %s AND removed_at IS NULL""",
        [outcome, now, max_age, source_id],
    )
    return updated.rowcount == 1


def save_validators(
    db: Database,
    source_id: int,
    url: str,
    etag: bytes | None,
    modified: bytes | None,
    digest: bytes,
    size: int,
) -> None:
    db.execute(
        """UPDATE sources SET validated_url = %s, etag = %s, last_modified = %s, body_digest = %s,
                              body_bytes = %s
           WHERE id = %s""",
        [url, etag, modified, digest, size, source_id],
    )


def save_feed_facts(db: Database, source_id: int, feed: Feed, overflow: bool) -> None:
    db.execute(
        """UPDATE sources SET name = coalesce(name, %s), ttl_seconds = %s, feed_memory = %s,
               overflowed_at = CASE WHEN %s THEN last_tried_at ELSE overflowed_at END
           WHERE id = %s""",
        [feed.title, feed.ttl_seconds, feed.memory, overflow, source_id],
    )


def save_news(db: Database, source_id: int, items_a_day: float) -> None:
    db.execute(
        "UPDATE sources SET last_new_at = last_tried_at, items_a_day = %s WHERE id = %s",
        [items_a_day, source_id],
    )


def failed(
    db: Database, source_id: int, outcome: str, reason: str, now: float, asked: bool
) -> None:
    db.execute(
        """UPDATE sources SET outcome = %(outcome)s, last_tried_at = to_timestamp(%(now)s),
               last_error = CASE WHEN state = 'closed' THEN last_error ELSE %(reason)s END,
               failures = failures + %(asked)s::int, resume = NULL,
               misses = CASE WHEN %(asked)s THEN 0 ELSE misses + 1 END
           WHERE id = %(id)s""",
        {"id": source_id, "outcome": outcome, "reason": reason, "now": now, "asked": asked},
    )


def save_resume(db: Database, source_id: int, resume: dict[str, Any]) -> None:
    db.execute("UPDATE sources SET resume = %s WHERE id = %s", [Jsonb(resume), source_id])


def close(db: Database, source_id: int, reason: str, now: float) -> None:
    db.execute(
        """UPDATE sources SET state = 'closed', closed_at = to_timestamp(%s), last_error = %s
           WHERE id = %s""",
        [now, reason, source_id],
    )


def move(db: Database, source_id: int, url: str, now: float) -> None:
    query = "SELECT id, removed_at FROM sources WHERE url = %s AND id <> %s"
    if twin := db.execute(query, [url, source_id]).fetchone():
        if twin.removed_at is None:
            close(db, source_id, f"moved to {url}, which is already source {twin.id}", now)
        return
    db.execute(
        "UPDATE sources SET url = %s, moved_at = to_timestamp(%s) WHERE id = %s",
        [url, now, source_id],
    )
