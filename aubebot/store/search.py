"""Items by their words. The work is done by the SQL function search(), which psql can call too."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import psycopg

from aubebot.common.errors import AubeBotError
from aubebot.common.language import N_, _
from aubebot.store.database import Database, explain, one

# Around each matching word of `excerpt` and `marked_title`.
MARKS = ("\x02", "\x03")
_FILTERS = "%(query)s, %(since)s, %(until)s, %(source)s, %(tag)s, %(language)s"
_IDS = f"search_ids({_FILTERS}, %(count)s, %(collected_since)s)"
# What the SQL can say of a query, listed for translation.
REFUSALS = (
    N_("A query can have 32 words and 500 characters at most."),
    N_("The query has too many parentheses."),
    N_("A * must come at the end of a word, as in photovolt*."),
    N_("A * needs three letters before it."),
    N_("A word is missing beside OR, AND, NOT or a parenthesis."),
    N_("A parenthesis is opened and not closed."),
    N_("AND and OR together can be read in two ways. Write (a AND b) OR c, or a AND (b OR c)."),
    N_("The query has no letter or digit to look for."),
    N_("A parenthesis is closed that was not opened."),
)


@dataclass(frozen=True)
class Filters:
    query: str = ""
    since: datetime | None = None
    until: datetime | None = None  # not included
    source: str | None = None  # an id, or part of a name or address
    tag: str | None = None
    language: str | None = None
    collected_since: datetime | None = None


def find(db: Database, filters: Filters, count: int, skip: int = 0) -> list[Any]:
    """The newest matches."""
    check(db, filters)
    return db.execute(
        f"""SELECT * FROM search({_FILTERS}, %(count)s::int, %(skip)s::int, %(marks)s,
                                 %(collected_since)s)""",
        asdict(filters) | {"count": count, "skip": skip, "marks": list(MARKS)},
    ).fetchall()


def count(db: Database, filters: Filters, most: int, seconds: float) -> int | None:
    """How many items match, up to `most`. None if that cannot be told in so many seconds."""
    try:
        with db.transaction():
            db.execute(f"SET LOCAL statement_timeout = {math.ceil(1000 * seconds)}")
            return int(one(db, f"SELECT count(*) FROM {_IDS}", asdict(filters) | {"count": most}))
    except psycopg.errors.QueryCanceled:
        return None


def ids(db: Database, filters: Filters, count: int | None = None) -> list[int]:
    """The matches' ids, newest first."""
    check(db, filters)
    rows = db.execute(f"SELECT id FROM {_IDS} id", asdict(filters) | {"count": count})
    return [row.id for row in rows]


@contextmanager
def stream(
    db: Database, filters: Filters, count: int | None, with_body: bool
) -> Iterator[Iterator[Any]]:
    """Every match, newest first, a batch in memory at a time. A bad query fails on entry."""
    check(db, filters)
    with db.transaction(), db.cursor("export") as cursor:
        cursor.itersize = 500
        cursor.execute(
            f"""SELECT i.id, source_id, coalesce(s.name, s.url) AS source, s.url AS source_url,
                       i.url, title, summary, language, published_at, collected_at, story_id,
                       text_status, publisher, authors, categories, updated_at, published_on,
                       final_url, reference, ends_on, attachments, withdrawn_at,
                       CASE WHEN %(with_body)s THEN body END AS body
                FROM {_IDS} WITH ORDINALITY m (id, place),
                     LATERAL (SELECT * FROM items WHERE id = m.id OFFSET 0) i,
                     LATERAL (SELECT name, url FROM sources WHERE id = i.source_id OFFSET 0) s
                ORDER BY place""",
            asdict(filters) | {"count": count, "with_body": with_body},
        )
        yield iter(cursor)


def check(db: Database, filters: Filters) -> None:
    """An unreadable query, or a mistyped source or tag, must not look like nothing found."""
    known = "SELECT EXISTS (SELECT FROM search_sources(%s, %s))"
    if filters.source and not one(db, known, [filters.source, None]):
        raise AubeBotError(
            _(
                "No source has %(name)s as its id or in its name or address.",
                name=repr(filters.source),
            )
        )
    if filters.source and re.fullmatch("[0-9]+", filters.source):
        _refuse_two_meanings(db, filters.source)
    if filters.tag and not one(db, known, [None, filters.tag]):
        raise AubeBotError(_("No source has the tag %(tag)s.", tag=repr(filters.tag)))
    try:
        db.execute("SELECT FROM search_query(%s)", [filters.query])
    except psycopg.errors.RaiseException as error:
        raise AubeBotError(_(explain(error))) from None


def _refuse_two_meanings(db: Database, number: str) -> None:
    both = db.execute(
        """SELECT coalesce(numbered.name, numbered.url) AS numbered, named.name AS named
           FROM sources numbered JOIN sources named ON named.id <> numbered.id
           WHERE numbered.id::text = %s AND named.name ~ %s ORDER BY named.id LIMIT 1""",
        [number, f"(?<![0-9]){number}(?![0-9])"],
    ).fetchone()
    if both:
        raise AubeBotError(
            _(
                "Which source is %(number)s: %(named)s, or number %(number)s, %(numbered)s? "
                "Write name:%(number)s or id:%(number)s.",
                number=number,
                named=repr(both.named),
                numbered=repr(both.numbered),
            )
        )
