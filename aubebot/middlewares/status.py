"""Only an answer with something to read or follow reaches a callback."""

from http.client import responses

from scrapy import Request
from scrapy.http import Response

from aubebot.line.errand import Stop, errand_of
from aubebot.line.redirects import REDIRECTS
from aubebot.middlewares.base import Component


class Status(Component):
    def process_response(self, request: Request, response: Response) -> Response:
        errand, status = errand_of(request), response.status
        assert errand.exchange
        if refusal := errand.exchange.refusal:
            self.run.count("refusals")
            raise Stop("refused", refusal, response=response, transient=status == 429)
        if 200 <= status < 300 or status in REDIRECTS or (status == 304 and any(errand.validators)):
            return response
        reason = f"HTTP {status} {responses.get(status, '')}".rstrip()
        raise Stop("failed", reason, response=response, transient=status >= 500)
