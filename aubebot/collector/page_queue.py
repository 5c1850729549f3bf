"""Share the page quota among sources, in rounds, each source's newest page first."""

from collections import Counter, deque
from collections.abc import Callable, Iterable

from aubebot.line.clock import Clock
from aubebot.line.fetch import QuotaSlot
from aubebot.policy import Policy
from aubebot.store import backlog
from aubebot.store.backlog import WaitingPage
from aubebot.store.database import Database


class PageQueue:
    """Every source gets its first page before any gets its second, and so on.

    Pages go out while feeds are still being read, so room is kept for the feeds that are unread.
    With 10 of those, a source gets its first page only while more than 10 slots are free, and its
    second only while more than 20 are: each unread feed may turn out to need as many. Past half of
    the run, or once the line is idle, no room is kept.
    """

    def __init__(
        self,
        db: Database,
        policy: Policy,
        clock: Clock,
        used_slots: Callable[[], list[int]],
        unread: Iterable[int],
    ) -> None:
        """`used_slots` gives the source of each page that counts against the quota."""
        self._db, self._policy, self._clock, self._used_slots = db, policy, clock, used_slots
        self._unread = set(unread)
        self._last_served = backlog.last_served(db)
        self._requested = backlog.waiting_sources(db)
        # None: the source has pages waiting, which are loaded when its turn comes.
        self._queues: dict[int, deque[WaitingPage] | None] = dict.fromkeys(self._requested)
        self._offered: set[tuple[int, str]] = set()
        self._held: list[QuotaSlot] = []  # handed out, for requests that have not left yet

    def feed_done(self, source_id: int, has_new_pages: bool) -> None:
        self._unread.discard(source_id)
        if has_new_pages:
            self._queues[source_id] = None

    def is_late(self) -> bool:
        return self._clock.now() > (self._clock.started_at + self._clock.deadline) / 2

    def next_page(self, line_is_idle: bool) -> tuple[WaitingPage, QuotaSlot] | None:
        policy = self._policy
        if line_is_idle or self.is_late():
            self._unread.clear()
        if not self._queues or len(self._unread) >= policy.pages_total:
            return None
        self._held = [slot for slot in self._held if not (slot.used or slot.returned)]
        taken = Counter(self._used_slots() + [slot.source_id for slot in self._held])
        free = policy.pages_total - taken.total()
        if free <= len(self._unread):
            return None

        def place(source_id: int) -> tuple[bool, int, float]:
            asked_for = self._requested.get(source_id, 0) > 0
            return not asked_for, taken[source_id], self._last_served.get(source_id, 0)

        for source_id in sorted(self._queues.keys() - self._unread, key=place):
            round_number = taken[source_id] + 1
            kept_for_unread = round_number * len(self._unread)
            if round_number > policy.pages_per_source or free <= kept_for_unread:
                continue
            if page := self._newest(source_id):
                self._requested[source_id] = self._requested.get(source_id, 0) - 1
                self._held.append(QuotaSlot(source_id))
                return page, self._held[-1]
        return None

    def _newest(self, source_id: int) -> WaitingPage | None:
        queue = self._queues[source_id]
        if queue is None:
            queue = self._queues[source_id] = deque(backlog.waiting_pages(self._db, source_id))
        while queue:
            page = queue.popleft()
            if (source_id, page.url) not in self._offered:
                self._offered.add((source_id, page.url))
                return page
        del self._queues[source_id]
        return None
