"""The paper's published articles, and the items that they cite."""

from collections.abc import Mapping, Sequence
from typing import Any

from psycopg.types.json import Jsonb

from aubebot.store.database import Database, one, tuples


def add(db: Database, article: Mapping[str, Any], citations: Sequence[Mapping[str, Any]]) -> int:
    """It takes the place of what was recorded at the same address. Returns its id."""
    with db.transaction(), db.cursor() as cursor:
        db.execute("UPDATE publications SET replaced = true WHERE url = %(url)s", article)
        added: int = one(
            db,
            """INSERT INTO publications (story_id, url, author, headline, text)
               VALUES (%(story_id)s, %(url)s, %(author)s, %(headline)s, %(text)s) RETURNING id""",
            article,
        )
        cursor.executemany(
            """INSERT INTO citations
                   (publication_id, item_id, url, title, publisher, published_at, figures, known)
               VALUES (%(id)s, %(item_id)s, %(url)s, %(title)s, %(publisher)s, %(published_at)s,
                       %(figures)s, %(known)s)""",
            [{**cited, "id": added, "known": Jsonb(cited["known"])} for cited in citations],
        )
    return added


def of_stories(db: Database, story_ids: Sequence[int]) -> list[Any]:
    """Oldest first, with the articles of the stories that were merged into these."""
    return db.execute(
        """SELECT coalesce(merged_into, story_id) AS story_id, url, author, published_at
           FROM publications LEFT JOIN stories ON stories.id = story_id
           WHERE NOT replaced
             AND story_id = ANY(%(ids)s::bigint[] || ARRAY(
                 SELECT id FROM stories WHERE merged_into = ANY(%(ids)s)))
           ORDER BY published_at""",
        {"ids": list(story_ids)},
    ).fetchall()


def addresses(db: Database, story_ids: Sequence[int]) -> dict[int, str]:
    """Where each of these stories was last published."""
    return {article.story_id: article.url for article in of_stories(db, story_ids)}


def story_at(db: Database, url: str) -> int | None:
    """The story whose article is recorded at this address."""
    query = "SELECT story_id FROM publications WHERE url = %s AND NOT replaced"
    rows = tuples(db, query, [url])
    return rows[0][0] if rows else None


def citations(db: Database) -> list[Any]:
    """Those of every article. `version` changes whenever the item's row does."""
    return db.execute(
        """SELECT publication_id, item_id, publications.url AS article, known, compared,
                  citations.title, coalesce(items.xmin::text, 'deleted') AS version,
                  ARRAY[citations.url, items.url, final_url, page_url, sources.url] AS addresses
           FROM citations JOIN publications ON publications.id = publication_id
                LEFT JOIN items ON items.id = item_id
                LEFT JOIN sources ON sources.id = source_id
           WHERE NOT replaced ORDER BY publication_id, item_id"""
    ).fetchall()
