"""What the operator has decided about entries of the ranking, by `site_key`."""

from collections.abc import Iterable
from typing import NamedTuple

from aubebot.store.database import Database, tuples


class Choice(NamedTuple):
    shown: bool | None = None  # None leaves it to the checks
    name: str | None = None
    merged_into: str | None = None


def by_site(db: Database) -> dict[str, Choice]:
    rows = tuples(db, "SELECT site, shown, name, merged_into FROM site_choices ORDER BY site")
    return {site: Choice(*choice) for site, *choice in rows}


def save(db: Database, sites: Iterable[str], choice: Choice) -> None:
    db.execute(
        """INSERT INTO site_choices SELECT unnest(%s::text[]), %s, %s, %s
           ON CONFLICT (site) DO UPDATE
           SET shown = excluded.shown, name = excluded.name, merged_into = excluded.merged_into""",
        [list(sites), *choice],
    )


def forget(db: Database, sites: Iterable[str]) -> bool:
    """False if there was nothing to forget."""
    return db.execute("DELETE FROM site_choices WHERE site = ANY(%s)", [list(sites)]).rowcount > 0
