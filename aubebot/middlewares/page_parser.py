"""Parses an article's page once, for the middlewares above and for the spider."""

from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Stop, content_type, page_fetch_of
from aubebot.line.unreadable import page_may_be_unreadable
from aubebot.reading.page import parse_page


class PageParser(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        fetch = page_fetch_of(request)
        if not (fetch and fetch.exchange and fetch.exchange.is_success) or fetch.exchange.refusal:
            return response
        if fetch.exchange.cut_short:
            media_type = fetch.exchange.media_type
            raise Stop("failed", f"the link leads to {media_type}, not to a web page")
        with page_may_be_unreadable():
            fetch.tree = parse_page(response.body, content_type(response))
        return response
