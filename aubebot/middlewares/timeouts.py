"""Hosts that keep timing out take at most a tenth of a run between them."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from aubebot.common import limits
from aubebot.common.addresses import host_of
from aubebot.line.component import Component
from aubebot.line.fetch import Kind, Stop, fetch_of
from aubebot.store import hosts


class Timeouts(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._lost = 0.0  # to hosts that had timed out before
        self._began = 0.0

    def process_request(self, request: Request) -> None:
        self._began = self.run.clock.now()
        host = self.run.pace.host(host_of(request.url))
        # A host that failed only once is probably well: the others leave room for one such try.
        tries = min(host.timeouts, 2)
        at_worst = self._lost + tries * self.policy.request_seconds
        is_for_a_source = fetch_of(request).source_id is not None
        if tries and is_for_a_source and self._lost and at_worst > self.policy.run_seconds / 10:
            raise Stop("postponed", f"{host.name} timed out, and such hosts have had their share")

    def process_response(self, request: Request, response: Response) -> Response:
        if fetch_of(request).kind is not Kind.ROBOTS:
            self._note(request, timed_out=False)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if fetch_of(request).exchange and not self.run.fault:
            took = self.run.clock.now() - self._began
            self._note(request, took >= min(self.policy.request_seconds, limits.CONNECT_SECONDS))

    def _note(self, request: Request, timed_out: bool) -> None:
        host = self.run.pace.host(host_of(request.url))
        if timed_out and host.timeouts:
            self._lost += self.run.clock.now() - self._began
        if timed_out or host.timeouts:
            host.timeouts = host.timeouts + 1 if timed_out else 0
            hosts.save_timeouts(self.run.db, host)
