"""The sitemaps of a source that is a sitemap index."""

from collections.abc import Sequence
from dataclasses import dataclass

from aubebot.reading.feeds.sitemap import Listed
from aubebot.store.database import Database, tuples


@dataclass(repr=False)
class Part:
    url: str
    modified_at: float  # by the index; 0 if it does not say
    asked_at: float  # 0 if never
    failures: int
    error: str | None
    is_ordinary: bool
    validated_url: str | None
    etag: bytes | None
    last_modified: bytes | None
    body_digest: bytes | None
    keys: list[bytes]


def replace(db: Database, source_id: int, listed: Sequence[Listed]) -> None:
    """One that is no longer listed keeps its validators, since it may come back."""
    db.execute(
        """UPDATE index_sitemaps SET place = NULL, keys = '{}'
           WHERE source_id = %s AND place IS NOT NULL AND url <> ALL(%s)""",
        [source_id, [one.url for one in listed]],
    )
    with db.cursor() as cursor:
        cursor.executemany(
            """INSERT INTO index_sitemaps (source_id, place, url, modified_at)
               VALUES (%s, %s, %s, to_timestamp(%s))
               ON CONFLICT (source_id, url)
               DO UPDATE SET place = excluded.place, modified_at = excluded.modified_at""",
            [(source_id, place, *one) for place, one in enumerate(listed)],
        )


def current(db: Database, source_id: int) -> list[Part]:
    """Those that may hold today's news, the likeliest first."""
    rows = tuples(
        db,
        """SELECT url, coalesce(date_part('epoch', modified_at), 0),
                  coalesce(date_part('epoch', asked_at), 0), failures, error, is_ordinary,
                  validated_url, etag, last_modified, body_digest, keys
           FROM index_sitemaps WHERE source_id = %s AND place IS NOT NULL ORDER BY place""",
        [source_id],
    )
    return [Part(*row) for row in rows]


def save(db: Database, source_id: int, part: Part) -> None:
    db.execute(
        """UPDATE index_sitemaps SET asked_at = to_timestamp(%(asked_at)s), failures = %(failures)s,
               error = %(error)s, is_ordinary = %(is_ordinary)s, validated_url = %(validated_url)s,
               etag = %(etag)s, last_modified = %(last_modified)s, body_digest = %(body_digest)s,
               keys = %(keys)s
           WHERE source_id = %(source_id)s AND url = %(url)s""",
        vars(part) | {"source_id": source_id},
    )


def forget(db: Database, source_id: int) -> None:
    db.execute("DELETE FROM index_sitemaps WHERE source_id = %s", [source_id])
