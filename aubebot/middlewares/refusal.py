"""refusal: recognise a no, and pause a host that asks for it."""

from contextlib import suppress

import psycopg
from scrapy import Request
from scrapy.http import Response

from aubebot.common.addresses import host_of
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.component import Component
from aubebot.line.fetch import CAPTURED, Exchange, Kind, Stop, fetch_of
from aubebot.middlewares.closure import Closure
from aubebot.reading.rules.headers import retry_after
from aubebot.reading.walls.challenge import challenge_signal, may_be_wall
from aubebot.store import closures

_REFUSALS = (401, 402, 403, 429, 451)


class Refusal(Component):
    """It sits between the ledger and the wire, so that its findings are part of the record."""

    async def process_response(self, request: Request, response: Response) -> Response:
        exchange, status = fetch_of(request).exchange, response.status
        if not exchange:  # another component made this answer, which is refused further on
            return response
        answer = request.url, status, _headers(exchange)
        signal = challenge_signal(*answer, b"")
        # A 429 is a no whatever its page says, and its pause must be recorded without delay.
        if not signal and status != 429 and may_be_wall(response.body):
            with suppress(Stop):  # a page that cannot be parsed fails when the spider reads it
                signal = await self.run.sandbox.read(
                    "page", challenge_signal, *answer, response.body
                )
        if signal == "a consent wall" and fetch_of(request).kind in CAPTURED:
            signal = None  # a browser can picture what lies under a cookie banner
        self._judge(request, exchange, signal)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        # A no is still a no when its body never arrives.
        exchange = fetch_of(request).exchange
        if not (exchange and exchange.status):
            return
        signal = challenge_signal(request.url, exchange.status, _headers(exchange), b"")
        self._judge(request, exchange, signal)
        if isinstance(exception, Stop) and exchange.refusal:
            exception.outcome, exception.reason = "refused", exchange.refusal
            exception.transient = exchange.status == 429

    def _judge(self, request: Request, exchange: Exchange, signal: str | None) -> None:
        fetch, status, headers = fetch_of(request), exchange.status, _headers(exchange)
        assert status
        if signal:
            exchange.refusal = f"HTTP {status}, {signal}"
        elif status == 429 or (
            status in _REFUSALS and fetch.kind not in (Kind.ROBOTS, Kind.TDMREP)
        ):
            exchange.refusal = f"HTTP {status}"

        if self.policy.on_refusal == "close" and (signal or status in (403, 429)):
            self._close_source(request, exchange)

        host, now = self.run.pace.host(host_of(request.url)), self.run.clock.now()
        if status == 429 or (status == 503 and "retry-after" in headers):
            host.pauses += 1
            asked = retry_after(headers.get("retry-after", ""), headers.get("date", ""), now)
            seconds = self.policy.backoff_seconds(host.pauses) if asked is None else asked
            host.pause_asked = asked is not None
            host.paused_until = now + min(seconds, self.policy.max_pause_seconds) + MARGIN_SECONDS
        elif status < 400 and fetch.kind is not Kind.ROBOTS:
            host.pauses = 0

    def _close_source(self, request: Request, exchange: Exchange) -> None:
        """At once, since the next request may be that source's too."""
        fetch, db = fetch_of(request), self.run.db
        if fetch.kind not in (Kind.FEED, Kind.PAGE) or fetch.source_id is None:
            return
        reason = f"{exchange.refusal} at {request.url} (request {exchange.ledger_id})"
        try:
            closures.add(db, fetch.source_id, exchange.ledger_id, reason, self.run.clock.now())
            closure = self.crawler.get_downloader_middleware(Closure)
            assert closure
            closure.closed = closures.in_force(db)
        except psycopg.Error as error:
            self.run.halt(error)


def _headers(exchange: Exchange) -> dict[str, str]:
    return {name.decode().lower(): value.decode("latin-1") for name, value in exchange.raw_headers}
