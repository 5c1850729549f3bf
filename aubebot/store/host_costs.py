"""What each host's requests take of the line."""

from collections.abc import Mapping

from aubebot.store.database import Database, tuples


def load(db: Database) -> dict[str, float]:
    return dict(tuples(db, "SELECT name, request_seconds FROM hosts WHERE request_seconds >= 0"))


def save(db: Database, seconds: Mapping[str, float], timeouts: Mapping[str, int]) -> None:
    """For the hosts that either mapping names."""
    if names := list(seconds.keys() | timeouts.keys()):
        db.execute(
            """UPDATE hosts SET request_seconds = coalesce(new.seconds, request_seconds),
                                timeouts = coalesce(new.timeouts, hosts.timeouts)
               FROM unnest(%s::text[], %s::float8[], %s::int[]) new (name, seconds, timeouts)
               WHERE hosts.name = new.name""",
            [names, [*map(seconds.get, names)], [*map(timeouts.get, names)]],
        )
