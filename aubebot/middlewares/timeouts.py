"""Measures what each host costs. Those that keep timing out get a tenth of a run between them."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from aubebot.common import limits
from aubebot.common.addresses import host_of
from aubebot.line.component import Component
from aubebot.line.costs import SLOW_SHARE
from aubebot.line.fetch import Kind, Stop, fetch_of


class Timeouts(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._lost = 0.0  # to hosts that had timed out before

    def process_request(self, request: Request) -> None:
        host = self.run.pace.host(host_of(request.url))
        # A host that failed only once is probably well: the others leave room for one such try.
        tries = min(host.timeouts, 2)
        at_worst = self._lost + tries * self.policy.request_seconds
        has_no_room = self._lost and at_worst > self.policy.run_seconds * SLOW_SHARE
        if tries and has_no_room and fetch_of(request).source_id is not None:
            raise Stop("postponed", f"{host.name} timed out, and such hosts have had their share")

    def process_response(self, request: Request, response: Response) -> Response:
        self._measure(request, None)
        if fetch_of(request).kind is not Kind.ROBOTS:
            self._note(request, timed_out=False)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        was_tried = fetch_of(request).exchange and not self.run.fault
        if was_tried and isinstance(exception, Stop) and exception.outcome in ("failed", "refused"):
            self._measure(request, exception)
            limit = min(self.policy.request_seconds, limits.CONNECT_SECONDS)
            self._note(request, self.run.wire.last_seconds >= limit * 0.99)

    def _measure(self, request: Request, stop: Stop | None) -> None:
        host, exchange = host_of(request.url), fetch_of(request).exchange
        assert exchange
        if stop and not exchange.status:
            self.run.link.note_silence(host, stop.no_connection)
        else:
            self.run.link.note_answer(host)
        if exchange.address and fetch_of(request).source_id is not None:
            self.run.costs.note(host, self.run.wire.last_seconds)

    def _note(self, request: Request, timed_out: bool) -> None:
        host = self.run.pace.host(host_of(request.url))
        if timed_out and host.timeouts:
            self._lost += self.run.wire.last_seconds
        if timed_out or host.timeouts:
            host.timeouts = host.timeouts + 1 if timed_out else 0
            self.run.costs.timeouts[host.name] = host.timeouts
