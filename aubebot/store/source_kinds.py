"""Sources whose address is no feed: a home page, a news sitemap or an index of those."""

from collections.abc import Sequence
from typing import Literal

from aubebot.common.url_keys import source_key
from aubebot.store.database import Database, one
from aubebot.store.durability import durably

SourceKind = Literal["feed", "home page", "sitemap", "sitemap index"]

SITEMAPS_ARE_OFF = (
    "this is a sitemap, and the robot's public page promises feeds only; "
    "to read it, set sitemaps = true in the policy and publish that page again"
)


def note_answer(db: Database, request_id: int, kind: SourceKind, lists: Sequence[str] = ()) -> None:
    """Tell the ledger what an answer was, so that the audit can judge what came of it."""
    query = "UPDATE requests SET read_as = %s, lists = nullif(%s, '{}'::text[]) WHERE id = %s"
    db.execute(query, [kind, list(lists), request_id])


def set_aside(db: Database, source_id: int, url: str, kind: SourceKind) -> None:
    """Unless the source has been given another address than `url` meanwhile."""
    with durably(db):
        query = (
            "UPDATE sources SET address_kind = %s, is_set_aside = true WHERE id = %s AND url = %s"
        )
        db.execute(query, [kind, source_id, url])


def note_advertised(db: Database, source_id: int, url: str, feed_url: str) -> None:
    with durably(db):
        db.execute(
            """UPDATE sources SET address_kind = 'home page', advertised_url = %s
               WHERE id = %s AND url = %s""",
            [feed_url, source_id, url],
        )


def other_reader(db: Database, source_id: int, feed_url: str) -> int | None:
    """Another source that has this feed, or is about to adopt it."""
    other: int | None = one(
        db,
        """SELECT min(id) FROM sources
           WHERE id <> %(id)s AND removed_at IS NULL
             AND ARRAY[url, added_url, advertised_url]
                 && ARRAY['http://' || %(key)s, 'https://' || %(key)s]""",
        {"id": source_id, "key": source_key(feed_url)},
    )
    return other


def apply_policy(db: Database, reads_sitemaps: bool) -> None:
    """Set the sitemaps aside, or bring them back."""
    db.execute(
        """UPDATE sources SET is_set_aside = %(aside)s, failures = 0, resume = NULL,
               outcome = CASE WHEN %(aside)s THEN 'failed' END,
               last_error = CASE WHEN %(aside)s THEN %(reason)s END
           WHERE address_kind IN ('sitemap', 'sitemap index') AND state = 'active'
             AND is_set_aside <> %(aside)s""",
        {"aside": not reads_sitemaps, "reason": SITEMAPS_ARE_OFF},
    )


def look_again(db: Database, source_id: int) -> None:
    """The operator has resumed the source, which gives a home page to the robot anew."""
    db.execute(
        """UPDATE sources SET address_kind = NULL, advertised_url = NULL, edited_at = now(),
                              resume = NULL
           WHERE id = %s AND address_kind = 'home page'""",
        [source_id],
    )
    db.execute("UPDATE sources SET is_set_aside = false WHERE id = %s", [source_id])
    query = "UPDATE index_sitemaps SET is_ordinary = false, failures = 0 WHERE source_id = %s"
    db.execute(query, [source_id])
