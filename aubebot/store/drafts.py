"""The revisions of drafts. A story's draft takes in those of the stories merged into it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from psycopg.types.json import Jsonb

from aubebot.store.database import Database, tuples

_SAVING = 0x41756265_21  # an advisory lock
_OF_STORY = """story_id = ANY(
    %(story)s::bigint || ARRAY(SELECT id FROM stories WHERE merged_into = %(story)s))"""


@contextmanager
def saving(db: Database) -> Iterator[None]:
    """One save at a time, whole or not at all."""
    with db.transaction():
        db.execute("SELECT pg_advisory_xact_lock(%s)", [_SAVING])
        yield


def add(db: Database, revision: Mapping[str, Any]) -> Any:
    return db.execute(
        """INSERT INTO drafts (story_id, sitting, serial, based_on, author, model,
                               headline, standfirst, text, tags, choices)
           VALUES (%(story_id)s, %(sitting)s, %(serial)s, %(based_on)s, %(author)s, %(model)s,
                   %(headline)s, %(standfirst)s, %(text)s, %(tags)s, %(choices)s)
           RETURNING *""",
        {**revision, "choices": Jsonb(revision["choices"])},
    ).fetchone()


def mark_replaced(db: Database, story_id: int, revision_ids: Sequence[int]) -> None:
    db.execute(
        f"UPDATE drafts SET replaced = true WHERE id = ANY(%(ids)s::bigint[]) AND {_OF_STORY}",
        {"ids": list(revision_ids), "story": story_id},
    )


def open_current(db: Database, story_id: int) -> list[Any]:
    """`current`, for a page that will name them in its saves and links."""
    query = f"UPDATE drafts SET opened = true WHERE NOT replaced AND NOT opened AND {_OF_STORY}"
    with saving(db):
        db.execute(query, {"story": story_id})
        return current(db, story_id)


def remove(db: Database, revision_id: int) -> None:
    db.execute("DELETE FROM drafts WHERE id = %s", [revision_id])


def get(db: Database, revision_id: int) -> Any:
    return db.execute("SELECT * FROM drafts WHERE id = %s", [revision_id]).fetchone()


def last_of_sitting(db: Database, sitting: UUID) -> Any:
    query = "SELECT * FROM drafts WHERE sitting = %s ORDER BY id DESC LIMIT 1"
    return db.execute(query, [sitting]).fetchone()


def current(db: Database, story_id: int) -> list[Any]:
    """The revisions that none has replaced, newest first."""
    return db.execute(
        f"SELECT * FROM drafts WHERE NOT replaced AND {_OF_STORY} ORDER BY saved_at DESC, id DESC",
        {"story": story_id},
    ).fetchall()


def history(db: Database, story_id: int) -> list[Any]:
    """Newest first, without their texts."""
    return db.execute(
        f"""SELECT id, story_id, author, model, saved_at, length(text) AS chars,
                   coalesce(nullif(headline, ''), left(text, 200)) AS opening
            FROM drafts WHERE {_OF_STORY} ORDER BY saved_at DESC, id DESC""",
        {"story": story_id},
    ).fetchall()


def latest(db: Database, count: int, skip: int) -> list[Any]:
    """Each draft once, newest first, with how many texts of it are in conflict."""
    return db.execute(
        """SELECT * FROM (
               SELECT DISTINCT ON (story) drafts.id, story AS story_id, author, model, saved_at,
                      coalesce(nullif(headline, ''), left(text, 200)) AS opening,
                      count(*) OVER (PARTITION BY story) AS texts
               FROM drafts LEFT JOIN stories ON stories.id = story_id,
                    coalesce(merged_into, story_id) story
               WHERE NOT replaced ORDER BY story, saved_at DESC) each
           ORDER BY saved_at DESC LIMIT %s OFFSET %s""",
        [count, skip],
    ).fetchall()


def started(db: Database, story_ids: Sequence[int]) -> dict[int, datetime]:
    """When each of these stories' drafts was last saved."""
    query = """SELECT coalesce(merged_into, story_id), max(saved_at)
               FROM drafts LEFT JOIN stories ON stories.id = story_id
               WHERE NOT replaced
                 AND story_id = ANY(%(ids)s::bigint[] || ARRAY(
                     SELECT id FROM stories WHERE merged_into = ANY(%(ids)s)))
               GROUP BY 1"""
    return dict(tuples(db, query, {"ids": list(story_ids)}))


def merged_ids(db: Database, story_id: int) -> list[int]:
    """The story's id, and those of the stories that were merged into it."""
    merged = tuples(db, "SELECT id FROM stories WHERE merged_into = %s", [story_id])
    return [story_id, *(merged_id for (merged_id,) in merged)]


def add_model_sources(db: Database, story_id: int, item_ids: Sequence[int]) -> None:
    db.execute(
        "INSERT INTO model_sources SELECT %s, unnest(%s::bigint[]) ON CONFLICT DO NOTHING",
        [story_id, list(item_ids)],
    )


def model_sources(db: Database, story_id: int) -> set[int]:
    query = f"SELECT item_id FROM model_sources WHERE {_OF_STORY}"
    return {item_id for (item_id,) in tuples(db, query, {"story": story_id})}
