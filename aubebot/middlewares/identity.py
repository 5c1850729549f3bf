"""identity: every request carries the policy's User-Agent, and nothing of anybody else."""

from scrapy import Request

from aubebot.common.addresses import origin_of
from aubebot.line.component import Component
from aubebot.line.fetch import Stop


class Identity(Component):
    def process_request(self, request: Request) -> None:
        if request.method not in ("GET", "HEAD") or request.body:
            raise Stop("forbidden", f"the robot sends no {request.method}")
        request.headers["Host"] = origin_of(request.url).partition("://")[2]
        request.headers["User-Agent"] = self.policy.user_agent
        request.headers["Accept-Encoding"] = "gzip"
        request.headers["Connection"] = "close"
