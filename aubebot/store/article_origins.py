"""The origins whose rules a full-text feed depends on, and the feeds whose texts wait for them."""

from aubebot.store.database import Database, tuples


def by_source(db: Database) -> dict[int, list[str]]:
    return dict(tuples(db, "SELECT source_id, origins FROM article_origins"))


def save(db: Database, source_id: int, origins: list[str]) -> None:
    db.execute(
        """INSERT INTO article_origins VALUES (%s, %s)
           ON CONFLICT (source_id) DO UPDATE SET origins = excluded.origins""",
        [source_id, origins],
    )


def waiting(db: Database) -> set[int]:
    return {id for (id,) in tuples(db, "SELECT source_id FROM text_waits WHERE ended_at IS NULL")}


def begin_wait(db: Database, source_id: int, now: float) -> None:
    query = "INSERT INTO text_waits VALUES (%s, to_timestamp(%s)) ON CONFLICT DO NOTHING"
    db.execute(query, [source_id, now])


def end_wait(db: Database, source_id: int, now: float) -> None:
    db.execute(
        """UPDATE text_waits SET ended_at = to_timestamp(%s)
           WHERE source_id = %s AND ended_at IS NULL""",
        [now, source_id],
    )
