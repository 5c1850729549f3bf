"""The list of sources, as the operator keeps it.

A removed source keeps its row, closed and out of sight: its items refer to it, and adding it again
must not shorten its interval. The http and https forms of an address are one source.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from psycopg.types.json import Jsonb

from aubebot.common.addresses import typed
from aubebot.common.errors import AubeBotError
from aubebot.common.folding import fold
from aubebot.common.url_keys import source_key
from aubebot.store import closures, index_sitemaps, source_kinds
from aubebot.store.database import Database, one

Feed = tuple[str, str | None, Sequence[str]]  # address, name, tags


class Addition(NamedTuple):
    url: str  # as it is stored
    change: Literal["added", "updated", "unchanged"]
    state: str


def add_all(
    db: Database, feeds: Iterable[Feed], rename: bool = False, from_desk: bool = False
) -> list[Addition]:
    """One result a distinct feed. A known one gains the tags, and stays paused or closed."""
    distinct: dict[str, Feed] = {}
    for url, name, tags in feeds:
        first_url, first_name, more = distinct.get(source_key(url), (url, None, ()))
        distinct[source_key(url)] = (
            first_url,
            first_name or name,
            list(dict.fromkeys((*more, *tags))),
        )
    with db.transaction():
        rows = with_address(db, distinct)
        known = {source_key(row.added_url): row for row in rows} | {
            source_key(row.url): row for row in rows
        }
        db.execute(
            """INSERT INTO sources (url, added_url, name, from_desk, tags)
               SELECT feed ->> 0, feed ->> 0, feed ->> 1, %s,
                      ARRAY(SELECT jsonb_array_elements_text(feed -> 2))
               FROM jsonb_array_elements(%s) feed ON CONFLICT DO NOTHING""",
            [from_desk, Jsonb([feed for key, feed in distinct.items() if key not in known])],
        )
        results, changes = [], []
        for key, (url, name, tags) in distinct.items():
            if (row := known.get(key)) is None:
                results.append(Addition(url, "added", "active"))
                continue
            name = (name or row.name) if rename else (row.name or name)
            tags = list(dict.fromkeys((*row.tags, *tags)))
            if row.removed_at:
                # Coming back is the one time to change the scheme, if no other row has it.
                url = url if key == source_key(row.url) and not _is_taken(db, url) else row.url
                results.append(Addition(url, "added", "closed" if row.closed_at else "active"))
            elif (name, tags) != (row.name, row.tags):
                results.append(Addition(row.url, "updated", row.state))
            else:
                results.append(Addition(row.url, "unchanged", row.state))
                continue
            changes.append((row.id, results[-1].url, name, tags))
        _update(db, changes, from_desk)
        if not from_desk:
            vouch_for(db, [url for url, _, _ in distinct.values()])
    return results


def vouch_for(db: Database, urls: Sequence[str]) -> None:
    """The operator has now typed these addresses, which may have come from the desk."""
    db.execute(
        """UPDATE sources SET from_desk = false
           WHERE from_desk AND coalesce(edited_url, added_url) = ANY(%s)""",
        [list(urls)],
    )


def exist(db: Database) -> bool:
    return bool(one(db, "SELECT EXISTS (SELECT FROM sources WHERE removed_at IS NULL)"))


def listing(db: Database) -> list[Any]:
    return db.execute(
        """SELECT id, url, name, state, tags, last_read_at, last_error, skip_texts, only_texts
           FROM sources WHERE removed_at IS NULL ORDER BY id"""
    ).fetchall()


def find(db: Database, text: str) -> list[Any]:
    """The sources with this id, else this address, else this name. Removed ones come last."""
    rows = []
    if text.isdecimal():
        rows = db.execute("SELECT * FROM sources WHERE id::text = %s", [text]).fetchall()
    else:
        with suppress(ValueError):
            url = typed(text)
            rows = with_address(db, [source_key(url)])
            rows = [row for row in rows if row.url == url] or rows
    by_name = "SELECT * FROM sources WHERE lower(name) = lower(%s)"
    rows = rows or db.execute(by_name, [text]).fetchall()
    return sorted(rows, key=lambda row: (bool(row.removed_at), row.id))


def one_named(db: Database, text: str, removed_too: bool = False) -> Any:
    """The one source that a person means by an id, an address or a name."""
    found = find(db, text)
    found = [row for row in found if not row.removed_at] or (found if removed_too else [])
    if not found:
        raise AubeBotError(f"No source is {text[:200]!r}. See: aubebot sources list")
    if len(found) > 1:
        ids = ", ".join(str(row.id) for row in found)
        raise AubeBotError(f"{text!r} could be any of the sources {ids}. Give the id.")
    return found[0]


def selected(db: Database, source: str | None, tag: str | None) -> set[int] | None:
    """The ids of the active sources that fit both, or None when neither is given."""
    if source is None and tag is None:
        return None
    rows = listing(db) if source is None else [one_named(db, source)]
    if tag is not None:
        rows = [row for row in rows if fold(tag.strip()) in map(fold, row.tags)]
    if not rows:
        subject = "No source has" if source is None else f"The source {source!r} does not have"
        raise AubeBotError(f"{subject} the tag {tag!r}. See: aubebot sources list")
    if not (active := {row.id for row in rows if row.state == "active"}):
        raise AubeBotError("What was chosen is paused or closed. See: aubebot sources resume")
    return active


def pause(db: Database, source_id: int) -> None:
    db.execute(
        "UPDATE sources SET state = 'paused' WHERE id = %s AND state = 'active'", [source_id]
    )


def resume(db: Database, source_id: int) -> None:
    """Read the source again, with no back-off. Its interval, and any pause of its host, hold."""
    with db.transaction():
        url = one(
            db,
            """UPDATE sources SET state = 'active', closed_at = NULL, last_error = NULL,
                                  failures = 0, misses = 0
               WHERE id = %s RETURNING url""",
            [source_id],
        )
        closures.lift(db, source_id, url)
        source_kinds.look_again(db, source_id)


def remove(db: Database, source_id: int, delete_items: bool) -> int:
    """Returns how many items it had. The pages that were read for them stay read."""
    with db.transaction():
        db.execute(
            """UPDATE sources SET state = 'closed', removed_at = now(),
                   closed_at = CASE WHEN state = 'closed' THEN coalesce(closed_at, now()) END
               WHERE id = %s AND removed_at IS NULL""",
            [source_id],
        )
        if not delete_items:
            return int(one(db, "SELECT count(*) FROM items WHERE source_id = %s", [source_id]))
        # These say "you have all of this feed already", which is no longer so.
        db.execute(
            """UPDATE sources SET validated_url = NULL, etag = NULL, last_modified = NULL,
                                  body_digest = NULL, feed_memory = ''
               WHERE id = %s""",
            [source_id],
        )
        index_sitemaps.forget(db, source_id)
        db.execute("DELETE FROM waiting_entries WHERE source_id = %s", [source_id])
        return db.execute("DELETE FROM items WHERE source_id = %s", [source_id]).rowcount


def with_address(db: Database, keys: Iterable[str]) -> list[Any]:
    """Removed sources first, so that a live twin takes their place in a mapping."""
    return db.execute(
        """WITH wanted AS (
               SELECT scheme || key FROM jsonb_array_elements_text(%s) key,
                                         unnest(ARRAY['http://', 'https://']) scheme)
           SELECT id, url, added_url, name, state, tags, closed_at, removed_at, skip_texts,
                  only_texts
           FROM sources
           WHERE url IN (TABLE wanted) OR added_url IN (TABLE wanted)
           ORDER BY removed_at NULLS LAST""",
        [Jsonb(list(keys))],
    ).fetchall()


def _is_taken(db: Database, url: str) -> bool:
    return bool(one(db, "SELECT true FROM sources WHERE %s IN (url, added_url)", [url]))


def _update(
    db: Database, changes: list[tuple[int, str, str | None, list[str]]], from_desk: bool
) -> None:
    db.execute(
        """UPDATE sources SET name = change ->> 2, removed_at = NULL,
               tags = ARRAY(SELECT jsonb_array_elements_text(change -> 3)),
               url = CASE WHEN removed_at IS NULL THEN url ELSE change ->> 1 END,
               added_url = CASE WHEN removed_at IS NULL OR url = change ->> 1 THEN added_url
                                ELSE change ->> 1 END,
               edited_url = CASE WHEN removed_at IS NULL OR url = change ->> 1 THEN edited_url END,
               from_desk = from_desk OR (%s AND removed_at IS NOT NULL),
               state = CASE WHEN removed_at IS NULL OR closed_at IS NOT NULL THEN state
                            ELSE 'active' END
           FROM jsonb_array_elements(%s) change WHERE id = (change ->> 0)::integer""",
        [from_desk, Jsonb(changes)],
    )
