"""reservation, after asking: text that its answer reserves is neither extracted nor stored."""

from functools import partial

from scrapy import Request
from scrapy.http import Response

from aubebot.common.addresses import origin_of
from aubebot.line.component import Component
from aubebot.line.fetch import FeedFetch, PageFetch, Stop, fetch_of
from aubebot.reading.rules.tdm import reservation_signal

_HEADERS = ("content-signal", "tdm-reservation", "x-robots-tag")


class Reservation(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        fetch = fetch_of(request)
        is_read = fetch.exchange and fetch.exchange.is_success and not fetch.exchange.refusal
        if self.policy.tdm == "off" or not is_read:
            return response
        headers = {
            name: [value.decode("latin-1") for value in response.headers.getlist(name)]
            for name in _HEADERS
            if name in response.headers
        }
        if isinstance(fetch, FeedFetch):
            fetch.reserves = partial(self._reserves_entry, request, headers)
        elif isinstance(fetch, PageFetch) and (
            signal := reservation_signal(headers, fetch.tree, self.policy.token)
        ):
            raise Stop("reserved", signal)
        return response

    def _reserves_entry(
        self, request: Request, headers: dict[str, list[str]], page: str | None
    ) -> str | None:
        """An entry's text is reserved with its feed, or with its page on the feed's origin."""
        fetch = fetch_of(request)
        urls = [request.url]
        if page and origin_of(page) == origin_of(request.url):
            urls.append(page)
        by_robots, by_tdmrep = (
            next(filter(None, map(rules.reserves, urls)), None) if rules else None
            for rules in (fetch.robots_rules, fetch.tdm_rules)
        )
        if by_robots or not headers:
            return by_robots or by_tdmrep
        return reservation_signal(headers, None, self.policy.token, by_tdmrep)
