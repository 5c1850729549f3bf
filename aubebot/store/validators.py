"""What a 304, or a 200 that should have been one, teaches about an address's validators."""

from aubebot.store.database import Database, tuples


def ignoring_etags(db: Database) -> set[str]:
    return {url for (url,) in tuples(db, "SELECT url FROM ignored_etags")}


def note_ignored_etag(db: Database, url: str, request_id: int) -> None:
    db.execute(
        "INSERT INTO ignored_etags (url, request_id) VALUES (%s, %s) ON CONFLICT DO NOTHING",
        [url, request_id],
    )


def renew_for_feed(db: Database, source_id: int, pair: tuple[bytes | None, bytes | None]) -> None:
    """After a 304, which vouches for the entries that are stored."""
    db.execute("UPDATE sources SET etag = %s, last_modified = %s WHERE id = %s", [*pair, source_id])
