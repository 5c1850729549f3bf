"""Hands Scrapy a request only when it may leave at once, so that no wait blocks the line."""

import asyncio
import math
from collections import deque
from heapq import heappop, heappush
from itertools import count
from typing import Self

import psycopg
from scrapy import Request
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler

from aubebot.common.addresses import host_of
from aubebot.line import other_components, scrapy_internals
from aubebot.line.fetch import Stop, fetch_of
from aubebot.line.lanes import Lanes
from aubebot.line.run import Run

# One answer being stored while the next is on the wire: a crash costs two pages at most.
_UNSTORED_ANSWERS = 2


class Scheduler(BaseScheduler):
    """Holds each request until nothing stands in its way. A feed due in 20 s goes like this:

    1. It is *later* until its time is near enough for the run to wait for.
    2. It is *parked* while its origin's robots.txt, an ordinary request, is fetched. That takes
       the best rank of all that are parked behind it.
    3. It is *timed* for what is left of the 20 s.
    4. It waits in its host's *lane* for the gap to pass, and for its rank among other hosts.

    Downloader middlewares take part through three optional methods:

    - `prerequisite(request)` returns a request that must be answered first, such as robots.txt.
      Its callback then calls `answered`.
    - `forbids(request)` says that the middleware will stop it, so it need wait for nothing more.
    - `ready_at(request)` returns the time before which the request may not leave.

    The scheduler itself drops nothing. A request that is forbidden, or that would wait longer than
    the run does, is handed out at once, and the middleware concerned stops it with its reason.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._run = Run.of(crawler)
        self._order = count()
        self._later: list[tuple[float, int, Request]] = []  # not due soon, and not waited for
        self._parked: dict[Request, list[Request]] = {}
        self._parked_behind: dict[Request, Request] = {}
        self._timed: list[tuple[float, int, Request]] = []
        self._lanes = Lanes(self._host_ready_at, self._run.pace.gap, self._run.costs)
        self._forbidden: deque[Request] = deque()
        self._alarm: asyncio.TimerHandle | None = None
        middlewares = scrapy_internals.downloader_middlewares(crawler)
        self._gates = [
            (getattr(m, "prerequisite", None), getattr(m, "forbids", None))
            for m in middlewares
            if hasattr(m, "prerequisite") or hasattr(m, "forbids")
        ]
        self._holds = [m.ready_at for m in middlewares if hasattr(m, "ready_at")]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        assert isinstance(crawler.engine.scheduler, cls)
        return crawler.engine.scheduler

    def close(self, reason: str) -> None:
        if self._alarm:
            self._alarm.cancel()

    def enqueue_request(self, request: Request) -> bool:
        if request is scrapy_internals.WAKE_UP:
            return True
        try:
            other_components.check_origin(request, self._run.stats)
        except Stop:
            return False
        heappush(self._later, (fetch_of(request).timing.not_before, next(self._order), request))
        return True

    def prepare(self, request: Request) -> None:
        """Send ahead what a request like this one, which is about to come, will need first."""
        for prerequisite, _ in self._gates:
            if prerequisite and (first := prerequisite(request)):
                self._waiting_for(first)
                self._wake()
                return

    def answered(self, prerequisite: Request) -> None:
        for request in self._parked.pop(prerequisite, ()):
            del self._parked_behind[request]
            self._route(request)

    def promote(self, request: Request, rank: float) -> None:
        """Give a waiting request a better rank, and with it whatever it is parked behind."""
        fetch = fetch_of(request)
        if rank < fetch.timing.rank:
            fetch.timing = fetch.timing._replace(rank=rank)
            self._lanes.rerank(request)
            if first := self._parked_behind.get(request):
                self.promote(first, rank)

    def upcoming(self, count: int) -> list[str]:
        """The addresses that are likely to be asked for next, each on another host."""
        return [request.url for request in self._lanes.upcoming(count)]

    def has_pending_requests(self) -> bool:
        if self._run.is_over():
            return False
        return bool(self._lanes.expected or self._forbidden or self._falls_due_soon())

    def is_idle(self) -> bool:
        """Nothing is on the wire, being stored, or worth waiting for."""
        is_downloading = scrapy_internals.is_downloading(self._crawler)
        return not (is_downloading or self._unstored() or self.has_pending_requests())

    def next_request(self) -> Request | None:
        request = None
        if not self._run.is_over() and self._unstored() < _UNSTORED_ANSWERS:
            try:
                request = self._choose()
            except psycopg.Error as error:
                self._run.halt(error)
        if request is None:
            self._run.wire.settled.set()
            if self.is_idle():
                self._run.wire.progress.set()
        return request

    def _choose(self) -> Request | None:
        while self._falls_due_soon():
            request = heappop(self._later)[2]
            self._lanes.expect(request)
            self._route(request)
        now = self._run.clock.now()
        while self._timed and self._timed[0][0] <= now:
            self._route(heappop(self._timed)[2])
        if self._forbidden:
            return self._forbidden.popleft()
        while chosen := self._lanes.pop(now, self._urgent_chain(now)):
            # Read the clock again, as `_route` will: if only it found the hold over, it would
            # send the request back here for ever.
            if self._held_until(chosen) <= self._run.clock.now():
                return chosen
            self._lanes.expect(chosen)  # another page has taken its place in the quota
            self._route(chosen)
        first_timed = self._timed[0][0] if self._timed else math.inf
        self._set_alarm(min(self._lanes.next_ready_at(), first_timed, self._run.clock.deadline))
        return None

    def _route(self, request: Request) -> None:
        for prerequisite, forbids in self._gates:
            if prerequisite and (first := prerequisite(request)):
                self._waiting_for(first).append(request)
                self._parked_behind[request] = first
                self.promote(first, fetch_of(request).timing.rank)
                return
            if forbids and forbids(request):
                self._lanes.forget(request)
                self._forbidden.append(request)
                return
        if (until := self._held_until(request)) > self._run.clock.now():
            heappush(self._timed, (until, next(self._order), request))
        else:
            self._lanes.push(request)

    def _waiting_for(self, prerequisite: Request) -> list[Request]:
        if prerequisite not in self._parked:
            self._parked[prerequisite] = []
            self._lanes.expect(prerequisite)
            self._route(prerequisite)
        return self._parked[prerequisite]

    def _falls_due_soon(self) -> bool:
        return bool(self._later) and self._run.clock.waits_for(self._later[0][0])

    def _held_until(self, request: Request) -> float:
        until = max((hold(request) for hold in self._holds), default=0)
        return until if self._run.clock.waits_for(until) else 0

    def _host_ready_at(self, request: Request) -> float:
        until = self._run.pace.ready_at(host_of(request.url), fetch_of(request).timing.paced)
        return until if self._run.clock.waits_for(until) else 0

    def _urgent_chain(self, now: float) -> float:
        """The seconds of gaps still ahead of a host from which it goes before its rank.

        With 600 requests of 0.1 s to go, the work takes 60 s. A host with 30 feeds needs 45 s of
        gaps: it must start now, or the line would sit idle at the end, waiting for it alone.
        """
        work = self._lanes.expected * self._run.wire.service_seconds
        # When the run cannot finish anyway, rank alone decides, so that nothing starves.
        return work / 2 if now + work < self._run.clock.deadline else math.inf

    def _unstored(self) -> int:
        return scrapy_internals.answers_in_callbacks(self._crawler)

    def _set_alarm(self, when: float) -> None:
        """The engine looks at its scheduler only every 5 s, or when it is given a request."""
        if self._alarm:
            self._alarm.cancel()
        if when < math.inf:
            delay = when - self._run.clock.now()
            self._alarm = asyncio.get_running_loop().call_later(delay, self._wake)

    def _wake(self) -> None:
        scrapy_internals.wake_engine(self._crawler)
