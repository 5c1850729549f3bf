"""paywall: a paid page stops here, before any of its text is extracted."""

from scrapy import Request
from scrapy.http import Response

from aubebot.line.errand import Stop, content_type, errand_of
from aubebot.middlewares.base import Component
from aubebot.reading.page import UnreadablePage, parse_page
from aubebot.reading.paywall import paywall_signal


class Paywall(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        errand = errand_of(request)
        if errand.kind != "page" or response.status >= 300:
            return response
        assert errand.exchange
        if errand.exchange.cut_short:
            media_type = errand.exchange.media_type
            raise Stop("failed", f"the link leads to {media_type}, not to a web page")
        try:
            errand.parsed = parse_page(response.body, content_type(response))
            signal = paywall_signal(errand.parsed)
        except UnreadablePage as error:
            raise Stop("failed", str(error)) from None
        except Exception as error:  # one strange page must not end the run
            raise Stop("failed", f"the page cannot be read ({type(error).__name__})") from None
        if signal:
            raise Stop("paywalled", signal)
        return response
