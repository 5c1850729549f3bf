"""A feed's entries beside those of its last read, and the choice of those to offer."""

from collections.abc import Collection

from aubebot.reading.feeds import credits, feed_limits
from aubebot.reading.feeds import memory as records
from aubebot.reading.feeds.entry import Dated, dated, title_of
from aubebot.reading.feeds.entry_filter import EntryFilter
from aubebot.reading.feeds.memory import Record
from aubebot.reading.feeds.raw import Document

_KEPT_PARSED = 200  # an entry further down is parsed again if it is chosen, to spare memory


class Listing:
    """Every entry by its key, in the feed's order. Only unknown ones are parsed."""

    def __init__(
        self,
        document: Document,
        before: dict[bytes, Record],
        kept: Collection[bytes],
        now: float,
        limit: float,
    ) -> None:
        """`kept` entries are still listed as they were, but not in `document`."""
        self._document, self._now = document, now
        self._sources = {records.key_of(source): source for source in document.entries}
        self._parsed: dict[bytes, Dated] = {}
        self._unknown: dict[bytes, Record] = {}
        for key in self._sources:
            if key not in before:
                one = self.read(key)
                time = records.seconds(one.published_at)
                self._unknown[key] = Record(time, aliases=records.aliases_of(one.raw, time))
                if len(self._parsed) < max(limit, _KEPT_PARSED):
                    self._parsed[key] = one
        self.records = {key: before.get(key) or self._unknown[key] for key in self._sources}
        self.records |= {key: before[key] for key in kept if key in before}
        # These are remembered although they have gone: a feed that lost them may list them again.
        self._gone = {
            key: one
            for key, one in before.items()
            if one.is_passed_over and any(one.aliases) and key not in self.records
        }

    def read(self, key: bytes) -> Dated:
        document = self._document
        known = self._parsed.get(key)
        return known or dated(document.read(self._sources[key]), document, self._now)

    def appeared(self) -> set[bytes]:
        """The unknown entries, less those that were passed over and have only been edited."""
        edited = records.successors(self._gone, self._unknown) if self._gone else {}
        for former_key in edited.values():
            self._gone.pop(former_key, None)
        return self._unknown.keys() - edited.keys()

    def chosen(self, limit: float, appeared: set[bytes], wanted: EntryFilter) -> list[bytes]:
        """An unwanted entry takes none of the `limit` places, and is taken out of `appeared`."""
        ranked = sorted(self.records, key=lambda k: records.rank(self.records[k].time, self._now))
        chosen, place = [], 0
        for key in ranked:
            if place >= limit and key not in appeared:
                continue
            is_passed_over = self.records[key].is_passed_over
            if key not in self._sources:
                place += not is_passed_over
            elif not wanted or self._is_wanted(key, wanted):
                place += 1
                chosen += [key] if is_passed_over else []
            elif key in appeared:
                appeared.remove(key)
                self.records[key] = Record(self.records[key].time)  # an edit is judged afresh
        return chosen[: int(min(len(chosen), limit + feed_limits.WAITING))]

    def _is_wanted(self, key: bytes, wanted: EntryFilter) -> bool:
        raw = self.read(key).raw
        names = credits.categories(raw.categories), credits.authors(raw.authors)
        return wanted.wants(title_of(raw), *names)

    def memory(self, left_for_later: set[bytes]) -> bytes:
        listed = [(key, one) for key, one in self.records.items() if key not in left_for_later]
        return records.dump([*listed, *list(self._gone.items())[: feed_limits.ENTRIES]])
