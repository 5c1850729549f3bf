"""paywall: a paid page stops here, before any of its text is extracted."""

from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Stop, page_fetch_of
from aubebot.line.unreadable import page_may_be_unreadable
from aubebot.reading.walls.paywall import paywall_signal


class Paywall(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        fetch = page_fetch_of(request)
        if fetch is None or fetch.tree is None:
            return response
        with page_may_be_unreadable():
            signal = paywall_signal(fetch.tree)
        if signal:
            raise Stop("paywalled", signal)
        return response
