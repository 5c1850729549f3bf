"""The reservations that the robot has read, and the texts that it may not keep, or no longer."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from psycopg.types.json import Jsonb

from aubebot.reading.rules.reserved_paths import PathRule, everywhere
from aubebot.store.database import Database, tuples
from aubebot.store.durability import WAIT_FOR_DISK

Kind = Literal["file", "feed header", "feed terms", "entry", "page"]


class Noted(NamedTuple):
    kind: Kind
    subject: str
    rules: list[PathRule]
    lifted_at: float | None


def entry_subject(source_id: int, key: str) -> str:
    return f"{source_id} {key}"


def about(db: Database, subjects: Iterable[str]) -> list[Noted]:
    return _noted(db, "subject = ANY(%s)", [list(subjects)])


def of_feeds(db: Database) -> list[Noted]:
    """Those in force on whole feeds."""
    return _noted(db, "kind IN ('feed header', 'feed terms') AND lifted_at IS NULL", [])


def _noted(db: Database, condition: str, values: Sequence[Any]) -> list[Noted]:
    query = f"""SELECT kind, subject, rules, date_part('epoch', lifted_at) FROM reservations
                WHERE {condition} ORDER BY lifted_at DESC"""
    return [
        Noted(kind, subject, [(pattern, signal) for pattern, signal in rules], lifted_at)
        for kind, subject, rules, lifted_at in tuples(db, query, values)
    ]


def replace(db: Database, kind: Kind, subject: str, rules: list[PathRule], now: float) -> None:
    """Put `rules`, which may be none, in force in place of the subject's present ones."""
    _write(
        db,
        """WITH lifted AS (
               UPDATE reservations SET lifted_at = to_timestamp(%(now)s)
               WHERE (kind, subject) = (%(kind)s, %(subject)s) AND lifted_at IS NULL
                 AND rules <> %(rules)s
           ), same AS (
               DELETE FROM reservations
               WHERE (kind, subject) = (%(kind)s, %(subject)s) AND rules = %(rules)s)
           INSERT INTO reservations (kind, subject, rules, read_at)
           SELECT %(kind)s, %(subject)s, %(rules)s, to_timestamp(%(now)s)
           WHERE %(rules)s <> '[]'""",
        {"kind": kind, "subject": subject, "rules": Jsonb(rules), "now": now},
    )


def note_former_file(
    db: Database, url: str, rules: list[PathRule], read_at: float, now: float
) -> None:
    _write(
        db,
        """WITH same AS (DELETE FROM reservations
                         WHERE kind = 'file' AND subject = %(url)s AND rules = %(rules)s)
           INSERT INTO reservations VALUES
               ('file', %(url)s, %(rules)s, to_timestamp(%(read_at)s), to_timestamp(%(now)s))""",
        {"url": url, "rules": Jsonb(rules), "read_at": read_at, "now": now},
    )


def note_for_good(db: Database, kind: Kind, signals: Mapping[str, str], now: float) -> None:
    """`signals` has each page's or entry's, by subject."""
    rules = Jsonb({subject: everywhere(signal) for subject, signal in signals.items()})
    _write(
        db,
        """INSERT INTO reservations (kind, subject, rules, read_at)
           SELECT %(kind)s, key, value, to_timestamp(%(now)s) FROM jsonb_each(%(rules)s)
           WHERE NOT EXISTS (SELECT FROM reservations WHERE subject = key AND kind = %(kind)s)""",
        {"kind": kind, "rules": rules, "now": now},
    )


def _write(db: Database, insert: str, values: Mapping[str, Any]) -> None:
    """A signal that was read must outlive a crash."""
    db.execute(f"{insert} RETURNING {WAIT_FOR_DISK}", values)


def facts_of(db: Database, item_ids: Iterable[int]) -> list[Any]:
    """Each item's addresses, and whether it is paid or reserved under any source with its link."""
    return db.execute(
        """SELECT own.id, source_id, own.guid, own.title, own.url, own.page_url, own.final_url,
                  date_part('epoch', own.collected_at) AS collected_at, no.status, no.reason,
                  ARRAY[sources.url, coalesce(validated_url, sources.url)] AS feed_urls
           FROM items own JOIN sources ON sources.id = source_id
           LEFT JOIN LATERAL (
               SELECT own.text_status AS status, own.text_reason AS reason
               WHERE own.text_status = ANY(%(no)s)
               UNION ALL SELECT text_status, text_reason FROM items
                         WHERE url = own.url AND text_status = ANY(%(no)s)
               UNION ALL SELECT state, reason FROM pages
                         WHERE url IN (own.url, own.page_url) AND state = ANY(%(no)s)
               LIMIT 1) no ON true
           WHERE own.id = ANY(%(ids)s::bigint[])""",
        {"ids": list(item_ids), "no": ["paywalled", "reserved"]},
    ).fetchall()


def drop_texts(db: Database, before: float) -> None:
    """Of the items collected, and asked for, before that time. All else of an item stays."""
    db.execute(
        """UPDATE items SET body = NULL,
               text_reason = 'its text was dropped, being older than the policy''s text_seconds'
           WHERE collected_at < to_timestamp(%(before)s) AND body IS NOT NULL
             AND (requested_at IS NULL OR requested_at < to_timestamp(%(before)s))""",
        {"before": before},
    )
