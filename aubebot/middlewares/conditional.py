"""conditional: validators go back as they came."""

from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import fetch_of


def validators_of(response: Response) -> tuple[bytes | None, bytes | None]:
    """The pair to store, once what the response carried is stored too."""
    return response.headers.get("ETag") or None, response.headers.get("Last-Modified") or None


class Conditional(Component):
    def process_request(self, request: Request) -> None:
        etag, last_modified = fetch_of(request).validators
        if etag:
            request.headers["If-None-Match"] = etag
        if last_modified:
            request.headers["If-Modified-Since"] = last_modified
