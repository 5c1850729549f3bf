"""paywall: a paid page stops here, before any of its text is extracted."""

from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Stop, page_fetch_of
from aubebot.reading.walls.paywall import paywall_signal


class Paywall(Component):
    async def process_response(self, request: Request, response: Response) -> Response:
        fetch = page_fetch_of(request)
        if not (fetch and fetch.exchange and fetch.exchange.is_success) or fetch.exchange.refusal:
            return response
        if fetch.exchange.cut_short:  # the body was not downloaded
            media_type = fetch.exchange.media_type
            raise Stop("failed", f"the link leads to {media_type}, not to a web page")
        if signal := await self.run.sandbox.read_page(response, paywall_signal):
            raise Stop("paywalled", signal)
        return response
