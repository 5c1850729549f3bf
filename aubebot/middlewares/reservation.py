"""reservation, after asking: stop a reserved page, and note what any other answer reserves."""

from functools import cached_property, partial

import psycopg
from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Exchange, FeedFetch, PageFetch, Stop, fetch_of
from aubebot.reading.rules import rsl
from aubebot.reading.rules.reserved_paths import PathRule, everywhere
from aubebot.reading.rules.tdm import reservation_signal
from aubebot.store import reservations

_HEADERS = (b"content-signal", b"tdm-reservation", b"x-robots-tag")


class Reservation(Component):
    async def process_response(self, request: Request, response: Response) -> Response:
        fetch = fetch_of(request)
        if self.policy.tdm == "off" or not (exchange := fetch.exchange):
            return response
        if not exchange.is_success or exchange.refusal:
            self._note_unread(request)
        elif isinstance(fetch, FeedFetch):
            await self._note_feed(fetch, exchange, response)
        elif isinstance(fetch, PageFetch):
            token = self.policy.token
            find = partial(reservation_signal, _headers(exchange), token=token, url=request.url)
            if signal := await self.run.sandbox.read_page(response, find):
                raise Stop("reserved", signal)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if self.policy.tdm == "off" or self.run.fault:
            return
        try:
            self._note_unread(request)
        except psycopg.Error as error:
            self.run.halt(error)

    def _note_unread(self, request: Request) -> None:
        """A 304, a redirect or a failure can add a reservation by its headers, but lifts none."""
        fetch = fetch_of(request)
        if not (fetch.exchange and (headers := _headers(fetch.exchange))):
            return
        signal = reservation_signal(headers, None, self.policy.token)
        if signal and isinstance(fetch, FeedFetch):
            self._put_in_force("feed header", fetch, everywhere(signal))
        elif signal and isinstance(fetch, PageFetch):
            now = self.run.clock.now()
            reservations.note_for_good(self.run.db, "page", {fetch.page: signal}, now)

    async def _note_feed(self, fetch: FeedFetch, exchange: Exchange, response: Response) -> None:
        headers = _headers(exchange)
        signal = reservation_signal(headers, None, self.policy.token) if headers else None
        waives = "0" in map(str.strip, headers.get("tdm-reservation", ()))
        self._put_in_force("feed header", fetch, everywhere(signal) if signal or waives else [])
        terms = rsl.FeedTerms([], {})
        if rsl.NAMESPACE_HOST in response.body:
            terms = await self.run.sandbox.read("feed", rsl.in_feed, response.body, response.url)
        self._put_in_force("feed terms", fetch, terms.paths)
        if terms.entries:
            assert fetch.source_id
            subject = partial(reservations.entry_subject, fetch.source_id)
            signals = {subject(key): signal for key, signal in terms.entries.items()}
            reservations.note_for_good(self.run.db, "entry", signals, self.run.clock.now())

    def _put_in_force(
        self, kind: reservations.Kind, fetch: FeedFetch, rules: list[PathRule]
    ) -> None:
        subject = str(fetch.source_id)
        if self._in_force.get((kind, subject), []) != rules:
            reservations.replace(self.run.db, kind, subject, rules, self.run.clock.now())
            self._in_force[kind, subject] = rules

    @cached_property
    def _in_force(self) -> dict[tuple[str, str], list[PathRule]]:
        return {(one.kind, one.subject): one.rules for one in reservations.of_feeds(self.run.db)}


def _headers(exchange: Exchange) -> dict[str, list[str]]:
    headers: dict[str, list[str]] = {}
    for name, value in exchange.raw_headers:
        if name.lower() in _HEADERS:
            headers.setdefault(name.lower().decode(), []).append(value.decode("latin-1"))
    return headers
