"""forty: which new entries a read takes, and which wait for a later one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from aubebot.reading.feeds import memory
from aubebot.reading.feeds.feed import Feed
from aubebot.store import items, waiting
from aubebot.store.database import Database
from aubebot.store.item_row import Row


class Taken(NamedTuple):
    rows: list[Row]
    overflowed: bool  # some of this read's new entries have to wait


@dataclass(frozen=True)
class Intake:
    db: Database
    source_id: int
    has_waiting: bool
    limit: float
    now: float
    # An entry that has waited, as today's rules let it be stored. None: it may not be, for now.
    admitted: Callable[[Row], Row | None]

    def take(self, feed: Feed | None, offered: Mapping[bytes, Row]) -> Taken:
        """Correct the known entries and store the newest new ones. No `feed`: it is unchanged."""
        db, source_id = self.db, self.source_id
        held = waiting.load(db, source_id) if self.has_waiting else {}
        listed = {
            key: row
            for key, row in held.items()
            if feed is None or (key in feed.listed and key not in offered)
        }
        new = {}
        if feed and offered:
            new = items.correct_known(db, source_id, feed, offered, [*listed.values()], self.now)
        ready = new | {key: one for key, row in listed.items() if (one := self.admitted(row))}
        ranked = sorted(ready, key=lambda key: self._rank(ready[key]))
        taken = {key: ready[key] for key in ranked[: int(min(self.limit, len(ranked)))]}
        if done := held.keys() - (listed.keys() - taken.keys()):
            waiting.remove(db, source_id, done)
        if left := {key: row for key, row in new.items() if key not in taken}:
            waiting.add(db, source_id, left)
        rows = [*taken.values()]
        if rows:
            items.insert(db, source_id, rows, self.now)
        return Taken(rows, overflowed=bool(left))

    def _rank(self, row: Row) -> tuple[int, float]:
        return memory.rank(memory.seconds(row.published_at), self.now)
