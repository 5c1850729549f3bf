"""What a run knows of each source's past reads, and what it writes after one."""

from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Jsonb

from aubebot.reading.feeds.entry_filter import EntryFilter
from aubebot.store.database import Database, one, tuples
from aubebot.store.durability import durably
from aubebot.store.source_kinds import SourceKind


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    url: str
    added_url: str
    outcome: str | None
    last_tried_at: float | None
    last_read_at: float | None
    last_new_at: float | None
    items_a_day: float
    failures: int
    misses: int
    hint_seconds: float
    validated_url: str | None
    etag: bytes | None
    last_modified: bytes | None
    body_digest: bytes | None
    body_bytes: int | None
    resume: dict[str, Any] | None
    typed_url: str | None  # None for an address that was given on the desk
    held_until: float | None
    has_waiting: bool  # entries that did not fit in earlier reads
    kind: SourceKind | None
    advertised_url: str | None  # by its home page, and asked for in place of `url`
    is_whole: bool  # the last good read left out nothing that would be taken today
    filter_version: int
    skip_texts: list[str]
    only_texts: list[str]

    @property
    def filter(self) -> EntryFilter:
        return EntryFilter(self.skip_texts, self.only_texts)


def active_sources(db: Database, only_id: int | None = None) -> list[Source]:
    """An index has no entries of its own, so its validators always hold."""
    rows = tuples(
        db,
        """SELECT id, url, added_url, outcome, date_part('epoch', last_tried_at),
                  date_part('epoch', last_read_at), date_part('epoch', last_new_at),
                  items_a_day, failures, misses, greatest(max_age_seconds, ttl_seconds, 0),
                  CASE WHEN is_whole OR address_kind = 'sitemap index' THEN validated_url END,
                  etag, last_modified,
                  CASE WHEN is_whole THEN body_digest ELSE '\\x00' END, body_bytes, resume,
                  typed_url, date_part('epoch', held_until),
                  id IN (SELECT source_id FROM waiting_entries), address_kind, advertised_url,
                  is_whole, filter_version, skip_texts, only_texts
           FROM sources, LATERAL (
               -- A lifted exclusion or a new filter ends "you have all of this feed".
               SELECT skipped_for <@ ARRAY(SELECT target FROM exclusions WHERE lifted_at IS NULL)
                  AND read_filter_version = filter_version AS is_whole) stored
           WHERE state = 'active' AND NOT is_set_aside AND id = coalesce(%s, id) ORDER BY id""",
        [only_id],
    )
    return [Source(*row) for row in rows]


@dataclass
class Edition:
    """A feed as it was last received whole."""

    validated_url: str
    etag: bytes | None
    last_modified: bytes | None
    body_digest: bytes
    body_bytes: int


@dataclass
class Contents:
    """What parsing a changed feed told of its source."""

    title: str | None
    ttl_seconds: float | None
    feed_memory: bytes
    skipped_for: list[str]
    filter_version: int
    overflowed: bool
    items_a_day: float | None  # None when nothing was new


_EDITION = """, validated_url = %(validated_url)s, etag = %(etag)s, body_bytes = %(body_bytes)s,
    last_modified = %(last_modified)s, body_digest = %(body_digest)s"""
_CONTENTS = """, name = coalesce(name, %(title)s), ttl_seconds = %(ttl_seconds)s,
    feed_memory = %(feed_memory)s, skipped_for = %(skipped_for)s,
    read_filter_version = %(filter_version)s,
    items_a_day = coalesce(%(items_a_day)s::float8, items_a_day),
    last_new_at = CASE WHEN %(items_a_day)s::float8 IS NULL THEN last_new_at
                       ELSE to_timestamp(%(now)s) END,
    overflowed_at = CASE WHEN %(overflowed)s THEN to_timestamp(%(now)s) ELSE overflowed_at END"""


def feed_memory(db: Database, source_id: int) -> bytes:
    return bytes(one(db, "SELECT feed_memory FROM sources WHERE id = %s", [source_id]) or b"")


def succeeded(
    db: Database,
    source: Source,
    now: float,
    *,
    kind: SourceKind,
    max_age: float | None,
    problem: str | None,
    edition: Edition | None,
    contents: Contents | None,
) -> bool:
    """False if the source was removed, or given another address, while it was being read."""
    values = {"id": source.id, "url": source.url, "now": now, "kind": kind, "max_age": max_age}
    values |= {"outcome": "read" if contents else "unchanged", "problem": problem}
    for part in filter(None, (edition, contents)):
        values |= vars(part)
    query = f"""
        UPDATE sources SET outcome = %(outcome)s, last_tried_at = to_timestamp(%(now)s),
            failures = 0, misses = 0, max_age_seconds = coalesce(%(max_age)s, max_age_seconds),
            last_error = CASE WHEN state = 'closed' THEN last_error ELSE %(problem)s END,
            address_kind = %(kind)s, resume = NULL
            {_EDITION if edition else ""} {_CONTENTS if contents else ""}
        WHERE id = %(id)s AND url = %(url)s AND removed_at IS NULL"""
    return db.execute(query, values).rowcount > 0


def index_received(db: Database, source: Source, edition: Edition) -> None:
    query = f"""UPDATE sources SET address_kind = 'sitemap index' {_EDITION}
                WHERE id = %(id)s AND url = %(url)s"""
    db.execute(query, vars(edition) | {"id": source.id, "url": source.url})


def note_new(db: Database, source_id: int, items_a_day: float, now: float) -> None:
    """For items that had waited, which an unchanged feed has let in."""
    query = "UPDATE sources SET items_a_day = %s, last_new_at = to_timestamp(%s) WHERE id = %s"
    db.execute(query, [items_a_day, now, source_id])


def failed(
    db: Database, source_id: int, outcome: str, reason: str, now: float, asked: bool
) -> None:
    with durably(db):
        db.execute(
            """UPDATE sources SET outcome = %(outcome)s, last_tried_at = to_timestamp(%(now)s),
                   last_error = CASE WHEN state = 'closed' THEN last_error ELSE %(reason)s END,
                   failures = failures + %(asked)s::int, resume = NULL,
                   misses = CASE WHEN %(asked)s THEN 0 ELSE misses + 1 END
               WHERE id = %(id)s""",
            {"id": source_id, "outcome": outcome, "reason": reason, "now": now, "asked": asked},
        )


def save_resume(db: Database, source_id: int, resume: dict[str, Any]) -> None:
    with durably(db):
        db.execute("UPDATE sources SET resume = %s WHERE id = %s", [Jsonb(resume), source_id])


def close(db: Database, source_id: int, reason: str, now: float) -> None:
    with durably(db):
        db.execute(
            """UPDATE sources SET state = 'closed', closed_at = to_timestamp(%s), last_error = %s
               WHERE id = %s""",
            [now, reason, source_id],
        )


def move(db: Database, source_id: int, url: str, now: float) -> None:
    """To where permanent redirects led, or to the feed that its home page advertised."""
    query = "SELECT id, removed_at FROM sources WHERE url = %s AND id <> %s"
    if twin := db.execute(query, [url, source_id]).fetchone():
        if twin.removed_at is None:
            close(db, source_id, f"moved to {url}, which is already source {twin.id}", now)
        return
    with durably(db):
        db.execute(
            """UPDATE sources SET url = %(url)s, advertised_url = NULL,
                   moved_at = CASE WHEN advertised_url IS NULL THEN to_timestamp(%(now)s) END,
                   adopted_at = CASE WHEN advertised_url IS NULL THEN adopted_at
                                     ELSE to_timestamp(%(now)s) END
               WHERE id = %(id)s""",
            {"id": source_id, "url": url, "now": now},
        )
