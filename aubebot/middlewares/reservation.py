"""reservation, after asking: text that its answer reserves is neither extracted nor stored."""

from functools import partial

from scrapy import Request
from scrapy.http import Response

from aubebot.addresses import origin_of
from aubebot.line.errand import Stop, errand_of
from aubebot.middlewares.base import Component
from aubebot.reading.tdm import reservation_signal

_HEADERS = ("content-signal", "tdm-reservation", "x-robots-tag")


class Reservation(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        errand = errand_of(request)
        if self.policy.tdm == "off" or response.status >= 300:
            return response
        headers = {
            name: [value.decode("latin-1") for value in response.headers.getlist(name)]
            for name in _HEADERS
            if name in response.headers
        }
        if errand.kind == "feed":
            errand.reserves = partial(self._reserves_entry, request, headers)
        elif errand.kind == "page" and (
            signal := reservation_signal(headers, errand.parsed, self.policy.token)
        ):
            raise Stop("reserved", signal)
        return response

    def _reserves_entry(
        self, request: Request, headers: dict[str, list[str]], page: str | None
    ) -> str | None:
        """An entry's text is reserved with its feed, or with its page on the feed's origin."""
        errand = errand_of(request)
        urls = [request.url]
        if page and origin_of(page) == origin_of(request.url):
            urls.append(page)
        by_robots, by_tdmrep = (
            next(filter(None, map(rules.reserves, urls)), None) if rules else None
            for rules in (errand.robots_rules, errand.tdm_rules)
        )
        if by_robots or not headers:
            return by_robots or by_tdmrep
        return reservation_signal(headers, None, self.policy.token, by_tdmrep)
