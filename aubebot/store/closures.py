"""Sources closed by a refusal. A closure holds for the feed under any spelling of its address."""

from aubebot.addresses import bare
from aubebot.store.database import Database


def lift(db: Database, source_id: int, url: str) -> None:
    """A person has resumed the source."""
    db.execute(
        """UPDATE closures SET lifted_at = clock_timestamp()
           WHERE lifted_at IS NULL AND (source_id = %s OR %s = ANY(urls))""",
        [source_id, bare(url)],
    )
