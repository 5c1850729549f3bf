"""Items by their words. The work is done by the SQL function search(), which psql can call too."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import psycopg

from aubebot.common.errors import AubeBotError
from aubebot.store.database import Database, explain, one

# Around each matching word of `excerpt` and `marked_title`.
MARKS = ("\x02", "\x03")
_FILTERS = "%(query)s, %(since)s, %(until)s, %(source)s, %(tag)s, %(language)s"


@dataclass(frozen=True)
class Filters:
    query: str = ""
    since: datetime | None = None
    until: datetime | None = None  # not included
    source: str | None = None  # an id, or part of a name or address
    tag: str | None = None
    language: str | None = None


def find(db: Database, filters: Filters, count: int, skip: int = 0) -> list[Any]:
    """The newest matches."""
    with _checked(db, filters):
        return db.execute(
            f"SELECT * FROM search({_FILTERS}, %(count)s::int, %(skip)s::int, %(marks)s)",
            asdict(filters) | {"count": count, "skip": skip, "marks": list(MARKS)},
        ).fetchall()


@contextmanager
def stream(
    db: Database, filters: Filters, count: int | None, with_body: bool
) -> Iterator[Iterator[Any]]:
    """Every match, newest first, a batch in memory at a time. A bad query fails on entry."""
    with _checked(db, filters), db.transaction(), db.cursor("export") as cursor:
        db.execute("SELECT FROM search_terms(%s)", [filters.query])
        cursor.itersize = 500
        cursor.execute(
            f"""SELECT i.id, source_id, coalesce(s.name, s.url) AS source, s.url AS source_url,
                       i.url, title, summary, language, published_at, collected_at, story_id,
                       text_status, CASE WHEN %(with_body)s THEN body END AS body
                FROM search_ids({_FILTERS}, %(count)s) WITH ORDINALITY m (id, place),
                     LATERAL (SELECT * FROM items WHERE id = m.id OFFSET 0) i,
                     LATERAL (SELECT name, url FROM sources WHERE id = i.source_id OFFSET 0) s
                ORDER BY place""",
            asdict(filters) | {"count": count, "with_body": with_body},
        )
        yield iter(cursor)


@contextmanager
def _checked(db: Database, filters: Filters) -> Iterator[None]:
    """A mistyped source or tag must not look like a search that found nothing."""
    known = "SELECT EXISTS (SELECT FROM search_sources(%s, %s))"
    if filters.source and not one(db, known, [filters.source, None]):
        raise AubeBotError(f"No source has {filters.source!r} as its id or in its name or address.")
    if filters.tag and not one(db, known, [None, filters.tag]):
        raise AubeBotError(f"No source has the tag {filters.tag!r}.")
    try:
        yield
    except psycopg.errors.RaiseException as error:
        raise AubeBotError(explain(error)) from None
