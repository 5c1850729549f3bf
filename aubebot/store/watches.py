"""Saved searches, and the items that have come to match them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

import psycopg
from psycopg.rows import class_row

from aubebot.common.errors import AubeBotError
from aubebot.common.language import _
from aubebot.store import search
from aubebot.store.database import Database, one, tuples
from aubebot.store.search import Filters

_LONGEST_NAME = 100
_BATCH_ITEMS = 5000


@dataclass(frozen=True)
class Watch:
    """It holds no notification address, so it may be shown anywhere."""

    id: int
    name: str
    query: str
    source: str | None
    tag: str | None
    language: str | None
    digest: time | None
    added_at: datetime
    addresses: int
    matches: int
    last_match_at: datetime | None

    @property
    def filters(self) -> Filters:
        return Filters(self.query, source=self.source, tag=self.tag, language=self.language)


def listing(db: Database) -> list[Watch]:
    return _select(db, "true", [])


def get(db: Database, watch_id: int) -> Watch | None:
    return next(iter(_select(db, "id = %s", [watch_id])), None)


def named(db: Database, name: str) -> Watch:
    if found := _select(db, "lower(name) = lower(%s)", [" ".join(name.split())]):
        return found[0]
    raise AubeBotError(
        _("No watch is named %(name)s.", name=repr(name)) + " See: aubebot watch list"
    )


def add(db: Database, name: str, filters: Filters, digest: time | None = None) -> int:
    """Of `filters`, the times are not kept."""
    with _saving(db, name, filters, digest) as values:
        query = """INSERT INTO watches (name, query, source, tag, language, digest)
                   VALUES (%s, %s, %s, %s, %s, %s) RETURNING id"""
        return int(one(db, query, values))


def edit(db: Database, watch_id: int, name: str, filters: Filters, digest: time | None) -> None:
    """Its addresses, and the matches that it has, stay."""
    with _saving(db, name, filters, digest) as values:
        db.execute(
            """UPDATE watches SET (name, query, source, tag, language, digest)
                                = (%s, %s, %s, %s, %s, %s) WHERE id = %s""",
            [*values, watch_id],
        )


def remove(db: Database, watch_id: int) -> None:
    db.execute("DELETE FROM watches WHERE id = %s", [watch_id])


def matches(db: Database, watch_id: int, count: int, skip: int = 0) -> list[Any]:
    """The latest first. The rows have the names that search's have."""
    return db.execute(
        """SELECT i.id, matched_at, least(published_at, collected_at) AS date, source_id,
                  coalesce(s.name, s.url) AS source_name, title, title AS marked_title,
                  search_excerpt(summary, '#', 220, '{}') AS excerpt, i.url, language,
                  published_at, text_status, story_id, collected_at, i.updated_at, published_on,
                  publisher, authors, categories, final_url, reference, ends_on, attachments,
                  withdrawn_at
           FROM (SELECT * FROM watch_matches WHERE watch_id = %s
                 ORDER BY matched_at DESC, item_id DESC LIMIT %s OFFSET %s) latest
           JOIN items i ON i.id = item_id JOIN sources s ON s.id = source_id
           ORDER BY matched_at DESC, item_id DESC""",
        [watch_id, count, skip],
    ).fetchall()


def of_stories(db: Database, story_ids: Sequence[int]) -> dict[int, list[str]]:
    """The names of the watches that each story's items matched. A story with none is left out."""
    query = """SELECT story_id, array_agg(DISTINCT name ORDER BY name)
               FROM items JOIN watch_matches ON item_id = items.id
                          JOIN watches ON watches.id = watch_id
               WHERE story_id = ANY(%s::bigint[]) GROUP BY story_id"""
    return dict(tuples(db, query, [list(story_ids)]))


def record_matches(db: Database) -> int:
    """Try the watches on the items that are new or changed. Returns how many matches were new."""
    found = 0
    while one(db, "SELECT true FROM watch_backlog LIMIT 1"):
        with db.transaction():
            db.execute("SELECT FROM watches FOR KEY SHARE")  # none is removed under us
            db.execute("SELECT FROM receivers FOR KEY SHARE")
            taken = tuples(
                db,
                """DELETE FROM watch_backlog WHERE item_id = ANY(ARRAY(
                       SELECT item_id FROM watch_backlog LIMIT %s FOR UPDATE SKIP LOCKED))
                   RETURNING item_id, earlier""",
                [_BATCH_ITEMS],
            )
            if not taken:
                break
            found += _match(db, dict(taken))
    return found


def _match(db: Database, earlier_words: dict[int, str | None]) -> int:
    """An item that matched before its change is not new to the watch."""
    query = """
        WITH asked AS MATERIALIZED (
            SELECT id, source, tag, language, parsed.query::tsquery, doubt
            FROM watches, search_query(watches.query) parsed
        ), changed AS MATERIALIZED (
            SELECT item_id, source_id, words, search_vector(words) AS vector, earlier
            FROM unnest(%s::bigint[], %s::text[]) taken (id, earlier),
                 LATERAL (SELECT * FROM search_index WHERE item_id = taken.id OFFSET 0) indexed
        ), likely AS MATERIALIZED (
            SELECT * FROM asked, changed,
                 LATERAL (SELECT quote_literal(':' || language)::tsquery AS spoken) mark
            WHERE (query IS NULL OR vector @@ query) AND (language IS NULL OR vector @@ spoken)
        ), found AS (
            INSERT INTO watch_matches (watch_id, item_id)
            SELECT id, item_id FROM likely
            WHERE (doubt IS NULL OR watch_fits(query, doubt, vector, words))
              AND (earlier IS NULL OR NOT watch_fits(query, doubt, search_vector(earlier), earlier))
              AND (source IS NULL AND tag IS NULL
                   OR (SELECT search_is_from(s, source, tag) FROM sources s WHERE s.id = source_id))
            ON CONFLICT DO NOTHING RETURNING watch_id, item_id
        ), queued AS (
            INSERT INTO outbox (receiver_id, item_id)
            SELECT id, item_id FROM found JOIN receivers USING (watch_id))
        SELECT count(*) FROM found"""
    return int(one(db, query, [list(earlier_words), list(earlier_words.values())]))


def _select(db: Database, condition: str, values: list[Any]) -> list[Watch]:
    query = f"""SELECT *, (SELECT count(*) FROM receivers WHERE watch_id = w.id) AS addresses
                FROM watches w, LATERAL (
                    SELECT count(*) AS matches, max(matched_at) AS last_match_at
                    FROM watch_matches WHERE watch_id = w.id) counted
                WHERE {condition} ORDER BY search_plain(name)"""
    return db.cursor(row_factory=class_row(Watch)).execute(query, values).fetchall()


@contextmanager
def _saving(db: Database, name: str, filters: Filters, digest: time | None) -> Iterator[list[Any]]:
    """A transaction to save a watch in, and its checked values."""
    name, query, source = " ".join(name.split()), " ".join(filters.query.split()), filters.source
    # Most likely a notification address in the wrong place, which listings would then show.
    if "://" in name + query:
        raise AubeBotError(_("A watch's name and query cannot hold an address with ://."))
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise AubeBotError(_("A watch needs a name of 1 to %(most)s letters.", most=_LONGEST_NAME))
    if not (query or source or filters.tag or filters.language):
        raise AubeBotError(_("A watch needs a query, a source, a tag or a language."))
    search.check(db, filters)
    if source and source.isdecimal():  # a source added later must not change what it means
        is_id = one(db, "SELECT true FROM sources WHERE id::text = %s", [source])
        source = f"{'id' if is_id else 'name'}:{source}"
    try:
        with db.transaction():
            record_matches(db)  # what is there already is for the watches as they were
            yield [name, query, source, filters.tag, filters.language, digest]
    except psycopg.errors.UniqueViolation:
        raise AubeBotError(_("There is already a watch named %(name)s.", name=repr(name))) from None
