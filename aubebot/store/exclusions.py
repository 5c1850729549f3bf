"""The operator's exclusions, and erasing what was stored before them."""

from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from aubebot.common.exclusions import Exclusions
from aubebot.store.database import Database, tuples

ERASED = "erased when its publisher was excluded"


def add(db: Database, kind: str, target: str, reason: str | None) -> bool:
    """False if it was in force already."""
    added = db.execute(
        "INSERT INTO exclusions (kind, target, reason) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING",
        [kind, target, reason],
    )
    return added.rowcount == 1


def lift(db: Database, target: str) -> bool:
    lifted = db.execute(
        """UPDATE exclusions SET lifted_at = clock_timestamp()
           WHERE target = %s AND lifted_at IS NULL""",
        [target],
    )
    return lifted.rowcount == 1


def listing(db: Database) -> list[Any]:
    return db.execute(
        "SELECT target, kind, added_at, reason FROM exclusions WHERE lifted_at IS NULL ORDER BY id"
    ).fetchall()


def in_force(db: Database) -> Exclusions:
    return Exclusions(row.target for row in listing(db))


def standing(db: Database, source_id: int | None) -> tuple[int, str | None]:
    """What can change under a run: a version number of the exclusions, and a source's state."""
    query = """SELECT count(*) + count(lifted_at), (SELECT state FROM sources WHERE id = %s)
               FROM exclusions"""
    version, state = tuples(db, query, [source_id])[0]
    return version, state


def hold_still(db: Database) -> None:
    """Keep new exclusions waiting until this transaction ends, so that an erasure sees its rows."""
    db.execute("LOCK TABLE exclusions IN SHARE MODE")


def covered_items(db: Database, kind: str, target: str) -> list[int]:
    """The items that still have text from what `target` covers."""
    targets = [target]
    if kind == "ip":
        query = "SELECT DISTINCT host FROM requests WHERE address = %s"
        targets += [host for (host,) in tuples(db, query, [target])]
    covers = Exclusions(targets).covering
    own = [id for id, url in tuples(db, "SELECT id, url FROM sources") if covers(url)]
    rows = tuples(
        db,
        """SELECT id, source_id = ANY(%(own)s), url, page_url FROM items
           WHERE (summary <> '' OR body IS NOT NULL OR text_status = 'pending'
                  OR id IN (SELECT item_id FROM item_revisions))
             AND (source_id = ANY(%(own)s) OR page_url LIKE ANY(%(hosts)s)
                  OR lower(url COLLATE "C") LIKE ANY(%(hosts)s))""",
        {"own": own, "hosts": [f"%{name}%" for one in targets for name in _spellings(one)]},
    )
    return [id for id, is_own, url, page in rows if is_own or covers(url) or covers(page)]


def _spellings(target: str) -> set[str]:
    """A target's host name as a feed may have written it."""
    from yarl import URL  # slow to import, and every run needs this module

    host = target.partition("/")[0]
    names = {host}
    with suppress(ValueError):
        names.add(unquote(URL(f"http://{host}").host or host))
    return names


def erase(db: Database, item_ids: list[int]) -> None:
    """Titles and links stay, and so does the record that the pages were read.

    A trigger takes the items' earlier wordings. Excluded entries that still wait go too.
    """
    db.execute(
        """UPDATE items SET summary = '', body = NULL, attachments = '{}',
                            text_status = 'disallowed', text_reason = %s
           WHERE id = ANY(%s)""",
        [ERASED, item_ids],
    )
    covers = in_force(db).covering
    query = """SELECT place, entry->>'url', sources.url
               FROM waiting_entries JOIN sources ON sources.id = source_id"""
    places = [place for place, url, feed in tuples(db, query) if covers(url) or covers(feed)]
    db.execute("DELETE FROM waiting_entries WHERE place = ANY(%s)", [places])
