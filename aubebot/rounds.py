"""Share the page quota among sources, in rounds, each source's newest page first."""

from collections import Counter, deque
from collections.abc import Iterable

from aubebot.line.errand import Turn
from aubebot.middlewares.quota import Quota
from aubebot.run import Run
from aubebot.store import backlog
from aubebot.store.backlog import WaitingPage


class Rounds:
    """Pages go out while feeds are still being read, but only on turns that no unread feed could
    claim. Past half of the run, or once the line is idle, nothing is kept back."""

    def __init__(self, run: Run, quota: Quota, unread: Iterable[int]) -> None:
        self._run = run
        self._quota = quota
        self._unread = set(unread)
        self._last_served = backlog.last_served(run.db)
        self._requested = backlog.waiting_sources(run.db)
        self._queues: dict[int, deque[WaitingPage] | None] = dict.fromkeys(self._requested)
        self._offered: set[tuple[int, str]] = set()
        self._held: list[Turn] = []

    def feed_done(self, source_id: int, has_new_pages: bool) -> None:
        self._unread.discard(source_id)
        if has_new_pages:
            self._queues[source_id] = None  # to be loaded afresh

    def is_late(self) -> bool:
        return self._run.now() > (self._run.started_at + self._run.deadline) / 2

    def next_page(self, line_is_idle: bool) -> tuple[WaitingPage, Turn] | None:
        policy = self._run.policy
        if line_is_idle or self.is_late():
            self._unread.clear()
        if not self._queues or len(self._unread) >= policy.pages_total:
            return None
        self._held = [turn for turn in self._held if not (turn.used or turn.returned)]
        taken = Counter(self._quota.taken() + [turn.source_id for turn in self._held])
        room = policy.pages_total - taken.total()
        if room <= len(self._unread):
            return None

        def place(source_id: int) -> tuple[bool, int, float]:
            asked_for = self._requested.get(source_id, 0) > 0
            return not asked_for, taken[source_id], self._last_served.get(source_id, 0)

        for source_id in sorted(self._queues.keys() - self._unread, key=place):
            round_number = taken[source_id] + 1
            if round_number > policy.pages_per_source or room <= round_number * len(self._unread):
                continue
            if page := self._newest(source_id):
                self._requested[source_id] = self._requested.get(source_id, 0) - 1
                self._held.append(Turn(source_id))
                return page, self._held[-1]
        return None

    def _newest(self, source_id: int) -> WaitingPage | None:
        queue = self._queues[source_id]
        if queue is None:
            queue = self._queues[source_id] = deque(backlog.waiting_pages(self._run.db, source_id))
        while queue:
            page = queue.popleft()
            if (source_id, page.url) not in self._offered:
                self._offered.add((source_id, page.url))
                return page
        del self._queues[source_id]
        return None
