"""Only an answer with something to read or follow reaches a callback."""

from http.client import responses

from scrapy import Request
from scrapy.http import Response

from aubebot.line.component import Component
from aubebot.line.fetch import Stop, fetch_of
from aubebot.line.redirects import REDIRECTS


class Status(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        fetch, status = fetch_of(request), response.status
        assert fetch.exchange
        if refusal := fetch.exchange.refusal:
            self.run.stats.count("refusals")
            raise Stop("refused", refusal, response=response, transient=status == 429)
        if 200 <= status < 300 or status in REDIRECTS or (status == 304 and any(fetch.validators)):
            return response
        reason = f"HTTP {status} {responses.get(status, '')}".rstrip()
        raise Stop("failed", reason, response=response, transient=status >= 500)
