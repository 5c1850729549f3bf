"""When each editor last saw the stories, so that what came since can be marked."""

from datetime import timedelta
from typing import Any

from aubebot.store.database import Database

# Opening a story and coming back to the list is the same visit.
_BREAK = timedelta(minutes=30)


def record(db: Database, editor: str) -> Any:
    """The visit before this one: its time `at`, and `item_id`, the newest that it could show."""
    return db.execute(
        """INSERT INTO desk_visits AS last
           SELECT %(editor)s, now(), newest, now(), newest
           FROM (SELECT coalesce(max(id), 0) AS newest FROM items WHERE story_id IS NOT NULL) items
           ON CONFLICT (editor) DO UPDATE SET seen_at = now(), seen_item_id = excluded.seen_item_id,
               earlier_at = CASE WHEN last.seen_at < now() - %(break)s
                                 THEN last.seen_at ELSE last.earlier_at END,
               earlier_item_id = CASE WHEN last.seen_at < now() - %(break)s
                                      THEN last.seen_item_id ELSE last.earlier_item_id END
           RETURNING earlier_at AS at, earlier_item_id AS item_id""",
        {"editor": editor, "break": _BREAK},
    ).fetchone()


def mark_seen(db: Database, editor: str) -> None:
    """What the editor was last shown is no longer new."""
    db.execute(
        """UPDATE desk_visits SET earlier_at = seen_at, earlier_item_id = seen_item_id
           WHERE editor = %s""",
        [editor],
    )
