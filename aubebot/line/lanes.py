"""One queue a host, and the choice of the host that goes next."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from itertools import count

from scrapy import Request

from aubebot.common.addresses import host_of
from aubebot.line.costs import Costs
from aubebot.line.fetch import fetch_of


@dataclass(eq=False)
class _Lane:
    host: str
    queue: list[tuple[float, int, Request]] = field(default_factory=list)
    expected: int = 0  # queued here, or still held back by the scheduler
    ticket: int = 0  # heap entries with an older ticket are stale


_Heap = list[tuple[float, float, int, _Lane]]


class Lanes:
    """Requests go by rank, except that a host with a long chain of gaps ahead starts it in time,
    and that slow hosts, once they have had their share, get only the time that others leave."""

    def __init__(
        self, ready_at: Callable[[Request], float], gap: Callable[[str], float], costs: Costs
    ) -> None:
        self._costs = costs
        self._ready_at = ready_at
        self._gap = gap
        self._lanes: dict[str, _Lane] = {}
        self._tickets = count(1)
        self._cooling: _Heap = []
        self._by_rank: _Heap = []
        self._by_chain: _Heap = []
        self._slow: _Heap = []
        self._urgent_chain = math.inf  # as of the last choice
        self.expected = 0

    def expect(self, request: Request) -> None:
        """Count a request towards its host's work, before it is free to queue."""
        host = host_of(request.url)
        if host not in self._lanes:
            self._lanes[host] = _Lane(host)
        self._lanes[host].expected += 1
        self.expected += 1

    def forget(self, request: Request) -> None:
        self._lanes[host_of(request.url)].expected -= 1
        self.expected -= 1

    def push(self, request: Request) -> None:
        """Queue an expected request."""
        lane = self._lanes[host_of(request.url)]
        heappush(lane.queue, (fetch_of(request).timing.rank, next(self._tickets), request))
        self._cool(lane)

    def rerank(self, request: Request) -> None:
        """Follow a change of the request's rank, if it is queued."""
        if not (lane := self._lanes.get(host_of(request.url))):
            return
        for place, (_, order, queued) in enumerate(lane.queue):
            if queued is request:
                lane.queue[place] = fetch_of(request).timing.rank, order, request
                heapify(lane.queue)
                self._cool(lane)
                return

    def pop(self, now: float, urgent_chain: float) -> Request | None:
        """The next request of a ready host. A chain of `urgent_chain` seconds jumps the ranks."""
        self._urgent_chain = urgent_chain
        while (lane := self._first(self._cooling)) and self._cooling[0][0] <= now:
            heappop(self._cooling)
            self._make_ready(lane)
        while lane := self._first(self._heap_to_serve()):
            # The host may have answered, or named a Crawl-delay, since its time was noted.
            if self._ready_at(lane.queue[0][2]) > now:
                self._cool(lane)
                continue
            request = heappop(lane.queue)[2]
            self.forget(request)
            self._cool(lane)
            return request
        return None

    def next_ready_at(self) -> float:
        return self._cooling[0][0] if self._first(self._cooling) else math.inf

    def upcoming(self, count: int) -> list[Request]:
        """A guess at the next requests of the hosts that are ready, from the top of their heap."""
        top = (self._heap_to_serve() or self._cooling)[: 8 * count]
        current = sorted(entry for entry in top if entry[2] == entry[3].ticket)
        return [lane.queue[0][2] for *_, lane in current[:count]]

    def _make_ready(self, lane: _Lane) -> None:
        rank, order, request = lane.queue[0]
        if self._costs.is_slow(lane.host):
            heappush(self._slow, (rank, order, lane.ticket, lane))
            return
        chain = (lane.expected + fetch_of(request).timing.follow_ups) * self._gap(lane.host)
        heappush(self._by_rank, (rank, order, lane.ticket, lane))
        heappush(self._by_chain, (-chain, rank, lane.ticket, lane))

    def _heap_to_serve(self) -> _Heap:
        """The heap whose first lane goes next. An empty one if the line is to wait."""
        if self._first(self._by_chain) and -self._by_chain[0][0] >= self._urgent_chain:
            return self._by_chain
        if not self._first(self._slow):
            return self._by_rank
        has_share = not self._costs.slow_hosts_have_had_their_share()
        if self._first(self._by_rank):
            return self._slow if has_share and self._slow[0] < self._by_rank[0] else self._by_rank
        # A quick host's gap is too short for a slow request, which would hold up each of its turns.
        cooling = (lane.host for *_, ticket, lane in self._cooling if ticket == lane.ticket)
        return self._slow if has_share or all(map(self._costs.is_slow, cooling)) else []

    def _cool(self, lane: _Lane) -> None:
        lane.ticket = next(self._tickets)
        if lane.queue:
            heappush(self._cooling, (self._ready_at(lane.queue[0][2]), 0, lane.ticket, lane))

    @staticmethod
    def _first(heap: _Heap) -> _Lane | None:
        while heap and heap[0][2] != heap[0][3].ticket:
            heappop(heap)
        return heap[0][3] if heap else None
