"""What paces each host name. The ledger saves it, with each request that ends."""

from dataclasses import dataclass, field

from psycopg.types.json import Jsonb

from aubebot.store.database import Database, tuples
from aubebot.store.durability import WAIT_FOR_DISK


@dataclass(slots=True)
class Host:
    name: str
    last_end: float = 0
    crawl_delays: dict[str, float] = field(default_factory=dict)  # by origin
    paused_until: float = 0
    pauses: int = 0  # in a row
    timeouts: int = 0  # in a row
    pause_asked: bool = False  # by its Retry-After; otherwise the pause is our own back-off

    def whose_pause(self, until: str | None = None) -> str:
        """The pause in words, with its end if that is given."""
        end = f" until {until}" if until else ""
        if self.pause_asked:
            return f"{self.name} asked for a pause{end} (Retry-After)"
        return (
            f"the robot chose to leave {self.name} alone{end}: "
            "its own back-off, after a 429 or 503 that named no time"
        )


def load(db: Database, names: list[str]) -> dict[str, Host]:
    rows = tuples(
        db,
        """SELECT name, coalesce(date_part('epoch', last_end), 0), crawl_delays,
                  coalesce(date_part('epoch', paused_until), 0), pauses, timeouts, pause_asked
           FROM hosts WHERE name = ANY(%s)""",
        [names],
    )
    return {name: Host(name) for name in names} | {row[0]: Host(*row) for row in rows}


def save_crawl_delays(db: Database, host: Host) -> None:
    db.execute(
        f"""INSERT INTO hosts (name, crawl_delays) VALUES (%s, %s)
            ON CONFLICT (name) DO UPDATE SET crawl_delays = excluded.crawl_delays
            RETURNING {WAIT_FOR_DISK}""",
        [host.name, Jsonb(host.crawl_delays)],
    )


def restore_pauses(db: Database, last: float, leap: float) -> None:
    """If the run that ended at `last` found the clock set back, its pauses moved back with it.
    Now that the clock has leapt forward again, so do they."""
    db.execute(
        """UPDATE hosts
           SET paused_until = paused_until + least(clock_set_back, make_interval(secs => %s))
           FROM (SELECT clock_set_back FROM runs ORDER BY id DESC OFFSET 1 LIMIT 1) previous
           WHERE clock_set_back > '0' AND paused_until > to_timestamp(%s)""",
        [leap, last],
    )
