"""The features of the items last grouped. The table keeps a fixed number of rows."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from psycopg.rows import tuple_row

from aubebot.store.database import Database


def between(db: Database, start: datetime, end: datetime, model: str | None) -> list[Any]:
    """Rows of `newsroom.stories.features.Features`, with the story that each item is in now."""
    cursor = db.cursor(binary=True, row_factory=tuple_row)
    return cursor.execute(
        """SELECT item_id, story_id, source_id, moment, language, link, headline, lead,
                  CASE WHEN model = %s THEN meaning END
           FROM story_traits, LATERAL (
               SELECT story_id, source_id, language, collected_at,
                      date_part('epoch', least(published_at, collected_at)) AS moment
               FROM items WHERE id = item_id LIMIT 1) item  -- LIMIT: never a scan of the archive
           WHERE story_id IS NOT NULL AND collected_at BETWEEN %s AND %s ORDER BY item_id""",
        [model, start, end],
    ).fetchall()


def save(db: Database, features: Iterable[Any], model: str | None, keep: int) -> None:
    rows = [(t.item_id, t.link, t.headline, t.lead, model, t.meaning) for t in features]
    with db.transaction(), db.cursor() as cursor:
        cursor.execute(
            """DELETE FROM story_traits WHERE item_id = ANY(%s::bigint[]) OR item_id <= (
                   SELECT item_id FROM story_traits WHERE item_id < %s
                   ORDER BY item_id DESC OFFSET %s LIMIT 1)""",
            [[row[0] for row in rows], rows[0][0], max(0, keep - len(rows))],
        )
        columns = "item_id, link, headline, lead, model, meaning"
        with cursor.copy(f"COPY story_traits ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
