"""What refused the site check. A target is a site's `site_key`, or the address of an icon."""

from collections.abc import Iterable

from aubebot.store.database import Database, tuples
from aubebot.store.durability import durably


def add(db: Database, target: str, request_id: int, reason: str, now: float) -> None:
    with durably(db):
        db.execute(
            """INSERT INTO site_closures VALUES (%s, %s, %s, to_timestamp(%s))
               ON CONFLICT DO NOTHING""",
            [target, request_id, reason, now],
        )


def add_missing(db: Database) -> None:
    """For refusals that came under another policy, or that a restore has carried over."""
    db.execute(
        r"""INSERT INTO site_closures
            SELECT key, (SELECT coalesce(max(id), 0) FROM requests), coalesce(reason, outcome),
                   checked_at
            FROM sites, substring(final_url FROM '^https?://(?:www\.)?([^/]+)') AS key
            WHERE outcome = 'refused'
              AND NOT EXISTS (SELECT FROM site_closures
                              WHERE target = key AND lifted_at > checked_at)
            ON CONFLICT DO NOTHING"""
    )


def in_force(db: Database) -> dict[str, str]:
    """The reason, by target."""
    return dict(tuples(db, "SELECT target, reason FROM site_closures WHERE lifted_at IS NULL"))


def lift(db: Database, targets: Iterable[str]) -> None:
    db.execute(
        """UPDATE site_closures SET lifted_at = clock_timestamp()
           WHERE lifted_at IS NULL AND target = ANY(%s)""",
        [list(targets)],
    )
