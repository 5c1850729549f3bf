"""The ranked sites, the answers of their addresses, their failures, and past rankings."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from psycopg.types.json import Jsonb

from aubebot.common.addresses import host_of
from aubebot.store.database import Database, one, tuples
from aubebot.store.recovery import CUT_OFF


class Site(NamedTuple):
    url: str
    rank: int
    alive: bool | None
    final_url: str | None
    name: str | None
    checked_at: datetime | None
    outcome: str | None
    reason: str | None
    under_way: bool
    seen_request_id: int
    placeholder: str | None


class SiteAnswer(NamedTuple):
    """What is kept of one address. `request_id` is 0 when it was not asked for."""

    request_id: int
    asked_at: float
    outcome: str  # as in `sites`, or "redirect"
    reason: str | None = None
    leads_to: str | None = None
    name: str | None = None
    icon_url: str | None = None
    icon: bytes | None = None
    placeholder: str | None = None


class Failed(NamedTuple):
    at: float
    outcome: str


def exist(db: Database) -> bool:
    return bool(one(db, "SELECT EXISTS (SELECT FROM sites)"))


def listed(db: Database) -> list[Site]:
    rows = tuples(db, f"SELECT {', '.join(Site._fields)} FROM sites ORDER BY rank, url")
    return [Site(*row) for row in rows]


def icons(db: Database, urls: list[str]) -> dict[str, bytes]:
    return dict(
        tuples(db, "SELECT url, icon FROM sites WHERE url = ANY(%s) AND icon NOTNULL", [urls])
    )


def replace(db: Database, ranks: Mapping[str, int]) -> tuple[int, int]:
    """Make this the list. Returns how many sites came and how many left."""
    with db.transaction():
        db.execute("LOCK sites IN EXCLUSIVE MODE")
        left = db.execute("DELETE FROM sites WHERE url <> ALL(%s)", [list(ranks)]).rowcount
        db.execute("DELETE FROM site_failures WHERE url <> ALL(%s)", [list(ranks)])
        stayed: int = one(db, "SELECT count(*) FROM sites")
        db.execute(
            """INSERT INTO sites (url, rank) SELECT * FROM unnest(%s::text[], %s::integer[])
               ON CONFLICT (url) DO UPDATE SET rank = excluded.rank""",
            [list(ranks), list(ranks.values())],
        )
    return len(ranks) - stayed, left


def save_home(db: Database, url: str, began: float, final_url: str, home: SiteAnswer) -> None:
    """A site that gave no page keeps its name, and one whose answer was lost keeps everything."""
    db.execute(
        "UPDATE sites SET checked_at = to_timestamp(%s), under_way = true WHERE url = %s",
        [began, url],
    )
    db.execute(
        """UPDATE sites SET outcome = %(outcome)s, reason = %(reason)s, final_url = %(final_url)s,
               alive = CASE %(outcome)s WHEN 'alive' THEN true WHEN 'dead' THEN false END,
               name = CASE %(outcome)s WHEN 'alive' THEN %(name)s ELSE name END,
               placeholder = CASE %(outcome)s WHEN 'alive' THEN %(placeholder)s ELSE placeholder END
           WHERE url = %(url)s AND (%(outcome)s <> 'unknown' OR outcome IS NULL)""",
        home._asdict() | {"url": url, "final_url": final_url},
    )


def save_icon(db: Database, url: str, icon: bytes | None) -> None:
    db.execute("UPDATE sites SET icon = %s WHERE url = %s", [icon, url])


def end_check(db: Database, url: str, seen_request_id: int) -> None:
    db.execute(
        "UPDATE sites SET under_way = false, seen_request_id = %s WHERE url = %s",
        [seen_request_id, url],
    )


def answer(db: Database, url: str) -> SiteAnswer | None:
    rows = tuples(
        db,
        """SELECT request_id, date_part('epoch', asked_at), outcome, reason, leads_to, name,
                  icon_url, icon, placeholder
           FROM site_answers WHERE url = %s""",
        [url],
    )
    return SiteAnswer(*rows[0]) if rows else None


def save_answer(db: Database, url: str, new: SiteAnswer) -> None:
    updates = ", ".join(f"{column} = excluded.{column}" for column in SiteAnswer._fields)
    db.execute(
        f"""INSERT INTO site_answers VALUES (%s, %s, to_timestamp(%s), %s, %s, %s, %s, %s, %s, %s)
            ON CONFLICT (url) DO UPDATE SET {updates}
            WHERE site_answers.request_id < excluded.request_id""",
        [url, *new],
    )


def forget_answers(db: Database, before: float) -> None:
    """One that the ledger dates later, by a clock since set back, would look lost: it stays."""
    db.execute(
        """DELETE FROM site_answers WHERE to_timestamp(%s) >
               greatest(asked_at, (SELECT finished_at FROM requests WHERE id = request_id))""",
        [before],
    )


def unanswered(db: Database, since: float) -> list[tuple[str, int, float]]:
    """The address, id and end of each request in the ledger whose answer was never stored.

    One that found nothing to connect to had no answer to lose.
    """
    return tuples(
        db,
        """SELECT url, id, date_part('epoch', finished_at) FROM requests
           WHERE kind IN ('site', 'icon') AND finished_at >= to_timestamp(%s)
             AND (address IS NOT NULL OR error = %s)
             AND NOT EXISTS (SELECT FROM site_answers
                             WHERE url = requests.url AND request_id >= requests.id)""",
        [since, CUT_OFF],
    )


def times_asked(db: Database, url: str, before_id: int) -> list[float]:
    """When each earlier request for the address ended, oldest first."""
    rows = tuples(
        db,
        """SELECT date_part('epoch', finished_at) FROM requests
           WHERE host = %s AND id < %s AND url = %s AND kind IN ('site', 'icon')
             AND (address IS NOT NULL OR error = %s)
           ORDER BY id""",
        [host_of(url), before_id, url, CUT_OFF],
    )
    return [time for (time,) in rows]


def failures(db: Database) -> dict[str, list[Failed]]:
    """Each site's latest failed checks in a row, oldest first."""
    found = defaultdict(list)
    query = "SELECT url, date_part('epoch', failed_at), outcome FROM site_failures ORDER BY id"
    for url, *failure in tuples(db, query):
        found[url].append(Failed(*failure))
    return found


def add_failure(db: Database, url: str, failure: Failed, keep: int) -> None:
    db.execute(
        "INSERT INTO site_failures (url, failed_at, outcome) VALUES (%s, to_timestamp(%s), %s)",
        [url, *failure],
    )
    forget_failures(db, url, keep)


def forget_failures(db: Database, url: str, keep: int = 0) -> None:
    db.execute(
        """DELETE FROM site_failures WHERE id IN (
               SELECT id FROM site_failures WHERE url = %s ORDER BY id DESC OFFSET %s)""",
        [url, keep],
    )


def save_ranking(db: Database, run_id: int, taken_at: float, positions: dict[str, int]) -> None:
    db.execute(
        "INSERT INTO site_rankings VALUES (%s, to_timestamp(%s), %s)",
        [run_id, taken_at, Jsonb(positions)],
    )


def earlier_ranking(db: Database, seconds: float) -> dict[str, int] | None:
    """The last one taken at least `seconds` before the newest."""
    positions: dict[str, int] | None = one(
        db,
        """SELECT positions FROM site_rankings
           WHERE taken_at < (SELECT max(taken_at) FROM site_rankings) - make_interval(secs => %s)
           ORDER BY taken_at DESC LIMIT 1""",
        [seconds],
    )
    return positions
