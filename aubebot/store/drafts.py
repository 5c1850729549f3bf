"""Editors' drafts. Each opening of a story's page writes its own version, so none is lost."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from aubebot.store.database import Database, one, tuples


def save(db: Database, story_id: int, sitting: UUID, text: str) -> int:
    """Returns the version's id."""
    version: int = one(
        db,
        """INSERT INTO drafts (story_id, sitting, text) VALUES (%s, %s, %s)
           ON CONFLICT (sitting) DO UPDATE SET text = excluded.text, saved_at = excluded.saved_at
           RETURNING id""",
        [story_id, sitting, text],
    )
    return version


def get(db: Database, version: int) -> Any:
    return db.execute("SELECT * FROM drafts WHERE id = %s", [version]).fetchone()


def versions(db: Database, story_id: int) -> list[Any]:
    """Newest first, with those of the stories that were merged into this one."""
    return db.execute(
        """SELECT id, story_id, sitting, saved_at, left(text, 200) AS opening FROM drafts
           WHERE story_id = ANY(
               %(story)s::bigint || ARRAY(SELECT id FROM stories WHERE merged_into = %(story)s))
           ORDER BY saved_at DESC""",
        {"story": story_id},
    ).fetchall()


def latest(db: Database, count: int, skip: int) -> list[Any]:
    """The last version of each draft, newest first."""
    return db.execute(
        """SELECT id, story_id, saved_at, left(text, 200) AS opening FROM drafts own
           WHERE NOT EXISTS (SELECT FROM drafts
                             WHERE story_id = own.story_id AND saved_at > own.saved_at)
           ORDER BY saved_at DESC LIMIT %s OFFSET %s""",
        [count, skip],
    ).fetchall()


def started(db: Database, story_ids: Sequence[int]) -> dict[int, datetime]:
    """When each of these stories' drafts was last saved."""
    query = "SELECT story_id, max(saved_at) FROM drafts WHERE story_id = ANY(%s) GROUP BY story_id"
    return dict(tuples(db, query, [list(story_ids)]))
