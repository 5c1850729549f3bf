"""Notification addresses, and what waits to be sent to each. A watch id of None is the operator."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any

from psycopg.rows import class_row

from aubebot.common import words
from aubebot.store.database import Database, one

_DELIVERING = 0x41756265_19  # an advisory lock: two processes must not send the same rows


@dataclass(frozen=True)
class Receiver:
    id: int
    url: str = field(repr=False)  # it holds secrets
    watch_id: int | None
    watch: str | None
    digest: time | None
    caught_up_at: datetime
    failing_since: datetime | None
    last_error: str | None
    waiting: int

    @property
    def scheme(self) -> str:
        return self.url.partition("://")[0]

    @property
    def label(self) -> str:
        """Enough to tell it from the others, with nothing of the address but its kind."""
        whose = f"the watch {self.watch!r}" if self.watch else "the operator"
        return f"address {self.id} ({self.scheme}) of {whose}"


def queue(db: Database, subject: str, body: str, key: str | None = None) -> bool:
    """Tell the operator, in plain text, when the next run ends. With a `key`, only once.

    False if that key was used before, or if the operator has no address.
    """
    with db.transaction():
        if not one(db, "SELECT true FROM receivers WHERE watch_id IS NULL FOR KEY SHARE"):
            return False
        first = "INSERT INTO notified VALUES (%s) ON CONFLICT DO NOTHING"
        if key and not db.execute(first, [key]).rowcount:
            return False
        db.execute(
            """INSERT INTO outbox (receiver_id, subject, body)
               SELECT id, %s, %s FROM receivers WHERE watch_id IS NULL""",
            [subject, body],
        )
    return True


def forget_keys(db: Database, prefix: str, kept: Sequence[str]) -> None:
    db.execute(
        "DELETE FROM notified WHERE starts_with(key, %s) AND key <> ALL(%s::text[])",
        [prefix, list(kept)],
    )


def set_addresses(db: Database, watch_id: int | None, urls: Sequence[str]) -> None:
    """What waited for an address that goes passes to the new ones: mending it loses nothing."""
    with db.transaction():
        db.execute("LOCK TABLE receivers IN EXCLUSIVE MODE")
        known = {receiver.url: receiver.id for receiver in receivers_of(db, watch_id)}
        gone = [number for url, number in known.items() if url not in urls]
        for url in dict.fromkeys(url for url in urls if url not in known):
            insert = "INSERT INTO receivers (watch_id, url) VALUES (%s, %s) RETURNING id"
            db.execute(
                """INSERT INTO outbox (receiver_id, item_id, subject, body)
                   SELECT %s, item_id, subject, body FROM outbox WHERE receiver_id = ANY(%s::int[])
                   GROUP BY item_id, subject, body ORDER BY min(id)""",
                [one(db, insert, [watch_id, url]), gone],
            )
        db.execute("DELETE FROM receivers WHERE id = ANY(%s::int[])", [gone])


def receivers(db: Database) -> list[Receiver]:
    """Those that work come first, then those that were tried longest ago."""
    query = """SELECT r.id, url, watch_id, name AS watch, digest, caught_up_at, failing_since,
                      last_error, (SELECT count(*) FROM outbox WHERE receiver_id = r.id) AS waiting
               FROM receivers r LEFT JOIN watches ON watches.id = watch_id
               ORDER BY failing_since IS NOT NULL, tried_at NULLS FIRST, r.id"""
    return db.cursor(row_factory=class_row(Receiver)).execute(query).fetchall()


def receivers_of(db: Database, watch_id: int | None) -> list[Receiver]:
    return sorted((r for r in receivers(db) if r.watch_id == watch_id), key=lambda r: r.id)


def problems(db: Database) -> list[str]:
    """For `status`."""
    return [
        f"Nothing has reached {receiver.label} since {words.moment(receiver.failing_since)}: "
        f"{receiver.last_error}. Its messages are kept."
        for receiver in receivers(db)
        if receiver.failing_since and receiver.waiting
    ]


def waiting_matches(db: Database, receiver_id: int, count: int) -> list[Any]:
    return db.execute(
        """SELECT outbox.id, title, story_id, coalesce(final_url, i.url) AS url,
                  coalesce(CASE WHEN publisher <> publisher_site OR final_url IS NOT NULL
                                THEN publisher END, s.name, publisher) AS publisher
           FROM outbox JOIN items i ON i.id = item_id JOIN sources s ON s.id = source_id
           WHERE receiver_id = %s ORDER BY item_id LIMIT %s""",
        [receiver_id, count],
    ).fetchall()


def waiting_messages(db: Database, receiver_id: int, count: int) -> list[Any]:
    query = "SELECT id, subject, body FROM outbox WHERE receiver_id = %s ORDER BY id LIMIT %s"
    return db.execute(query, [receiver_id, count]).fetchall()


def mark_sent(db: Database, receiver_id: int, outbox_ids: Sequence[int]) -> None:
    db.execute(
        """WITH sent AS (DELETE FROM outbox WHERE id = ANY(%s::bigint[]))
           UPDATE receivers SET tried_at = now(), failing_since = NULL, last_error = NULL
           WHERE id = %s""",
        [list(outbox_ids), receiver_id],
    )


def mark_failed(db: Database, receiver_id: int, reason: str) -> None:
    db.execute(
        """UPDATE receivers
           SET tried_at = now(), failing_since = coalesce(failing_since, now()), last_error = %s
           WHERE id = %s""",
        [reason, receiver_id],
    )


def mark_caught_up(db: Database, receiver_id: int, moment: datetime) -> None:
    db.execute("UPDATE receivers SET caught_up_at = %s WHERE id = %s", [moment, receiver_id])


def take_turn(db: Database) -> bool:
    """False while another process is delivering. The turn ends with the connection."""
    return bool(one(db, "SELECT pg_try_advisory_lock(%s)", [_DELIVERING]))
