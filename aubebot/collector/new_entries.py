"""forty: which new entries a read takes, and which wait for a later one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aubebot.reading.feeds import memory
from aubebot.reading.feeds.feed import Feed
from aubebot.store import items, waiting
from aubebot.store.database import Database
from aubebot.store.item_row import Row
from aubebot.store.reads import Source


class Taken(NamedTuple):
    rows: list[Row]
    overflowed: bool  # some of this read's new entries have to wait


@dataclass(frozen=True)
class NewEntries:
    db: Database
    source: Source
    limit: float
    now: float
    # Today's rules bind the entries that have waited too.
    exclusion: Callable[[str | None], str | None]
    keep: Callable[[Sequence[Row]], list[Row]]  # takes out the texts that are reserved

    def take(self, feed: Feed | None, offered: Mapping[bytes, Row]) -> Taken:
        """Correct the known entries and store the newest new ones. No `feed`: it is unchanged."""
        db, source_id = self.db, self.source.id
        held = waiting.load(db, source_id) if self.source.has_waiting else {}
        listed = {
            key: row
            for key, row in held.items()
            if feed is None or (key in feed.listed and key not in offered)
        }
        new = {}
        if feed and offered:
            kept = self._kept(offered)
            new = items.correct_known(db, source_id, feed, kept, [*listed.values()], self.now)
        allowed = {key: row for key, row in listed.items() if self._is_still_wanted(row)}
        ready = new | self._kept(allowed)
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

    def _is_still_wanted(self, row: Row) -> bool:
        is_wanted = self.source.filter.wants(row.title, row.categories, row.authors)
        return is_wanted and not self.exclusion(row.url)

    def _kept(self, rows: Mapping[bytes, Row]) -> dict[bytes, Row]:
        return dict(zip(rows, self.keep([*rows.values()]), strict=True)) if rows else {}

    def _rank(self, row: Row) -> tuple[int, float]:
        return memory.rank(memory.seconds(row.published_at), self.now)
