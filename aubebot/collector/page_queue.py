"""Whose page is next: those that editors need, then the others in rounds among sources."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

import psycopg

from aubebot.line.clock import Clock
from aubebot.line.fetch import QuotaSlot
from aubebot.policy import Policy
from aubebot.store import backlog, watches
from aubebot.store.backlog import WaitingPage
from aubebot.store.database import Database

# A source is overlooked once this many whole quotas have gone to others while it waited.
_QUOTAS_WAITED = 4
_OVERLOOKED_SHARE = 0.2  # of the quota


class Offer(NamedTuple):
    page: WaitingPage
    slot: QuotaSlot
    is_needed: bool


class PageQueue:
    """Needed pages go first: asked for by an editor, matching a watch, or wanted for a story.
    So that those starve nobody, a few overlooked sources go before the last two.

    In the rounds, every source gets its newest page before any gets a second, and so on. They go
    out while feeds are still being read, so room is kept for the feeds that are unread. With 10 of
    those, a source gets its first page only while more than 10 slots are free, and its second
    only while more than 20 are: each unread feed may turn out to need as many. If there are
    watches, any feed may bring matches, so stories and rounds wait for all of them. Past half of
    the run, or once the line is idle, no room is kept.
    """

    def __init__(
        self,
        db: Database,
        policy: Policy,
        clock: Clock,
        used_slots: Callable[[], list[int]],
        unread: Iterable[int],
        for_stories: Callable[[], list[int]] = list,
    ) -> None:
        """`used_slots` gives the source of each page that counts against the quota.
        `for_stories` gives ids of items."""
        self._db, self._policy, self._clock = db, policy, clock
        self._used_slots, self._for_stories = used_slots, for_stories
        self._since = clock.started_at - policy.backlog_seconds
        self._unread = set(unread)
        self._awaits_matches = bool(self._unread and watches.listing(db))
        self._last_served = backlog.last_served(db)
        # None: the source has pages waiting, which are loaded when its turn comes.
        self._queues: dict[int, deque[WaitingPage] | None]
        self._queues = dict.fromkeys(backlog.waiting_sources(db, self._since))
        self._offered: set[tuple[int, str]] = set()
        self._held: list[QuotaSlot] = []  # handed out, for requests that have not left yet
        self._overlooked: list[int] = []
        self._needed: list[tuple[int, WaitingPage]] = []
        if self._queues and (total := policy.pages_total):
            self._overlooked = backlog.overlooked(
                db, self._since, total * _QUOTAS_WAITED, round(total * _OVERLOOKED_SHARE)
            )
            self._find_needed()

    def feed_done(self, source_id: int, has_new_pages: bool) -> None:
        self._unread.discard(source_id)
        if has_new_pages:
            self._queues[source_id] = None

    def is_late(self) -> bool:
        return self._clock.now() > (self._clock.started_at + self._clock.deadline) / 2

    def next_page(self, line_is_idle: bool) -> Offer | None:
        if line_is_idle or self.is_late():
            self._unread.clear()
        total = self._policy.pages_total
        if not (self._needed or (self._queues and len(self._unread) < total)):
            return None
        self._held = [slot for slot in self._held if not (slot.used or slot.returned)]
        taken = Counter(self._used_slots() + [slot.source_id for slot in self._held])
        if taken.total() >= total:
            return None
        if self._awaits_matches and not self._unread:
            self._awaits_matches = False
            self._find_needed()
        needed = self._next_needed(taken)
        if not (page := needed or self._next_in_rounds(taken)):
            return None
        self._offered.add((page.source_id, page.url))
        self._held.append(QuotaSlot(page.source_id))
        return Offer(page, self._held[-1], needed is not None)

    def _find_needed(self) -> None:
        with suppress(psycopg.Error):  # delivery, which tries again, reports it
            watches.record_matches(self._db)
        for_stories = [] if self._awaits_matches else self._for_stories()
        self._needed = backlog.needed_pages(self._db, self._since, self._overlooked, for_stories)

    def _next_needed(self, taken: Counter[int]) -> WaitingPage | None:
        """Pages that are equally needed go in rounds too."""
        self._needed = [(need, page) for need, page in self._needed if self._is_new(page)]
        places = [
            (need, self._place(page.source_id, taken), number)
            for number, (need, page) in enumerate(self._needed)
            if taken[page.source_id] < self._policy.pages_per_source
        ]
        return self._needed[min(places)[2]][1] if places else None

    def _next_in_rounds(self, taken: Counter[int]) -> WaitingPage | None:
        free, unread = self._policy.pages_total - taken.total(), self._unread
        if self._awaits_matches or free <= len(unread):
            return None
        for source_id in sorted(self._queues.keys() - unread, key=lambda s: self._place(s, taken)):
            round_number = taken[source_id] + 1
            if round_number > self._policy.pages_per_source or free <= round_number * len(unread):
                return None
            if page := self._newest(source_id):
                return page
        return None

    def _place(self, source_id: int, taken: Counter[int]) -> tuple[int, float]:
        return taken[source_id], self._last_served.get(source_id, 0)

    def _newest(self, source_id: int) -> WaitingPage | None:
        queue = self._queues[source_id]
        if queue is None:
            pages = backlog.waiting_pages(self._db, self._since, source_id)
            queue = self._queues[source_id] = deque(pages)
        while queue:
            if self._is_new(page := queue.popleft()):
                return page
        del self._queues[source_id]
        return None

    def _is_new(self, page: WaitingPage) -> bool:
        return (page.source_id, page.url) not in self._offered
