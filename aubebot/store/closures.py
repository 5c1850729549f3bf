"""Sources closed by a refusal. A closure holds for the feed under any spelling of its address."""

from aubebot.common.url_keys import closure_key
from aubebot.store import reads
from aubebot.store.database import Database, tuples
from aubebot.store.durability import durably


def add(db: Database, source_id: int, request_id: int, reason: str, now: float) -> None:
    with durably(db):
        known = tuples(
            db,
            """SELECT unnest(ARRAY[url, added_url, validated_url]) FROM sources WHERE id = %s
               UNION SELECT url FROM requests WHERE id = %s AND kind = 'feed'""",
            [source_id, request_id],
        )
        db.execute(
            """INSERT INTO closures (source_id, request_id, urls, reason, closed_at)
               VALUES (%s, %s, %s, %s, to_timestamp(%s))""",
            [
                source_id,
                request_id,
                sorted({closure_key(url) for (url,) in known if url}),
                reason,
                now,
            ],
        )
        reads.close(db, source_id, reason, now)


def in_force(db: Database) -> dict[str, str]:
    """The reason, by the key of each closed address."""
    return dict(tuples(db, "SELECT unnest(urls), reason FROM closures WHERE lifted_at IS NULL"))


def lift(db: Database, source_id: int, url: str) -> None:
    """A person has resumed the source."""
    db.execute(
        """UPDATE closures SET lifted_at = clock_timestamp()
           WHERE lifted_at IS NULL AND (source_id = %s OR %s = ANY(urls))""",
        [source_id, closure_key(url)],
    )
