"""The wordings that items had before their publishers corrected them."""

from typing import Any

from aubebot.store.database import Database


def of_item(db: Database, item_id: int) -> list[Any]:
    """Each earlier `title` and `summary` with its `replaced_at`, oldest first."""
    return db.execute(
        """SELECT title, summary, replaced_at FROM item_revisions
           WHERE item_id = %s ORDER BY replaced_at""",
        [item_id],
    ).fetchall()
