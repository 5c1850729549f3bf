"""The operator's exclusions, which can change while a run is under way."""

from aubebot.store import exclusions
from aubebot.store.database import Database


class LiveExclusions:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._version = -1
        self.refresh()

    def refresh(self, source_id: int | None = None) -> str | None:
        """Catch up with the database. Returns the source's state, which the same query reads."""
        version, state = exclusions.standing(self._db, source_id)
        if version != self._version:
            self._in_force, self._version = exclusions.in_force(self._db), version
        return state

    def covering(self, url: str | None) -> str | None:
        return self._in_force.covering(url)

    def covers_ip(self, ip: str) -> bool:
        return self._in_force.covers_ip(ip)
