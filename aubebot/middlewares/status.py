"""Only an answer with something to read or follow reaches a callback."""

from http.client import responses

from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Stop, fetch_of
from aubebot.line.redirects import REDIRECTS

# These blame the connection or the moment, and say nothing about the address.
_TRY_AGAIN = (408, 421, 425)


class Status(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        fetch, status = fetch_of(request), response.status
        assert fetch.exchange
        if refusal := fetch.exchange.refusal:
            self.run.stats.count("refusals")
            raise Stop("refused", refusal, response=response, transient=status == 429)
        if status == 206:  # the robot never sends a Range
            raise Stop("failed", "HTTP 206: a part was sent, where the whole was asked for")
        if 200 <= status < 300 or status in REDIRECTS or (status == 304 and any(fetch.validators)):
            return response
        reason = f"HTTP {status} {responses.get(status, '')}".rstrip()
        transient = status >= 500 or status in _TRY_AGAIN
        raise Stop("failed", reason, response=response, transient=transient)
