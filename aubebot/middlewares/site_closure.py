"""refusal, for the site check: a site that said no gets no request, under any of its addresses."""

import psycopg
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from aubebot.common.url_keys import site_key
from aubebot.line.component import Component
from aubebot.line.fetch import Kind, Stop, fetch_of
from aubebot.store import site_closures


class SiteClosure(Component):
    def __init__(self, crawler: Crawler) -> None:
        if crawler.spidercls.name != "sites":
            raise NotConfigured
        super().__init__(crawler)
        if self.policy.on_refusal == "close":
            site_closures.add_missing(self.run.db)
        self._closed = site_closures.in_force(self.run.db)

    def forbids(self, request: Request) -> bool:
        return self._reason(request) is not None

    def process_request(self, request: Request) -> None:
        if reason := self._reason(request):
            raise Stop("refused", reason)

    def process_response(self, request: Request, response: Response) -> Response:
        self._close_if_refused(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._close_if_refused(request)

    def _reason(self, request: Request) -> str | None:
        return self._closed.get(site_key(request.url)) or self._closed.get(request.url)

    def _close_if_refused(self, request: Request) -> None:
        """At once, since the next request may be that site's too."""
        run, fetch = self.run, fetch_of(request)
        exchange = fetch.exchange
        if not (exchange and exchange.refusal and self.policy.on_refusal == "close"):
            return
        # Many a file store answers 403 for an icon that it lacks, which says nothing of the site.
        target = request.url if fetch.kind is Kind.ICON else site_key(request.url)
        self._closed[target] = exchange.refusal
        try:
            site_closures.add(run.db, target, exchange.ledger_id, exchange.refusal, run.clock.now())
        except psycopg.Error as error:
            run.halt(error)
