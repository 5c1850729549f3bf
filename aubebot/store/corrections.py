"""What changed in the sources of published articles, until an editor has handled it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from psycopg.types.json import Jsonb

from aubebot.store.database import Database, one

_COMPARING = 0x41756265_22  # an advisory lock


@contextmanager
def turn(db: Database) -> Iterator[None]:
    """One transaction at a time finds, tells or handles corrections."""
    with db.transaction():
        db.execute("SELECT pg_advisory_xact_lock(%s)", [_COMPARING])
        yield


def replace_open(
    db: Database, citation: Any, compared: str, changes: Sequence[Mapping[str, Any]]
) -> None:
    """Make these the citation's open corrections. One that is still the same keeps its id."""
    key = {"publication": citation.publication_id, "item": citation.item_id}
    of_citation = "publication_id = %(publication)s AND item_id = %(item)s"
    db.execute(
        f"""DELETE FROM corrections WHERE {of_citation} AND handled_at IS NULL
            AND kind || ' ' || after <> ALL(%(still)s::text[])""",
        key | {"still": [f"{change['kind']} {change['after']}" for change in changes]},
    )
    for change in changes:
        db.execute(
            """INSERT INTO corrections (publication_id, item_id, kind, before, after, seen)
               VALUES (%(publication)s, %(item)s, %(kind)s, %(before)s, %(after)s, %(seen)s)
               ON CONFLICT DO NOTHING""",
            {**key, **change, "seen": Jsonb(change["seen"])},
        )
    db.execute(
        f"UPDATE citations SET compared = %(compared)s WHERE {of_citation}",
        key | {"compared": compared},
    )


def listing(db: Database, with_handled: bool = False) -> list[Any]:
    return db.execute(
        """SELECT corrections.id, publications.url, headline, story_id, author, item_id,
                  citations.url AS source_url, publisher, kind, before, after, found_at,
                  handled_at, handled_by
           FROM corrections JOIN citations USING (publication_id, item_id)
                JOIN publications ON publications.id = publication_id
           WHERE handled_at IS NULL OR %s ORDER BY publication_id DESC, corrections.id""",
        [with_handled],
    ).fetchall()


def handle(db: Database, correction_id: int, editor: str) -> bool:
    """False if it is not open. Later changes are measured from what this one showed."""
    done = db.execute(
        """WITH handled AS (
               UPDATE corrections SET handled_at = clock_timestamp(), handled_by = %s
               WHERE id = %s AND handled_at IS NULL RETURNING publication_id, item_id, seen)
           UPDATE citations SET known = known || seen, compared = '' FROM handled
           WHERE (citations.publication_id, citations.item_id)
                 = (handled.publication_id, handled.item_id)""",
        [editor, correction_id],
    )
    return done.rowcount == 1


def articles_to_correct(db: Database) -> int:
    count: int = one(
        db,
        """SELECT count(DISTINCT url) FROM corrections
           JOIN publications ON publications.id = publication_id WHERE handled_at IS NULL""",
    )
    return count
