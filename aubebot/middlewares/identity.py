"""identity: every request carries the policy's User-Agent, and nothing of anybody else."""

from scrapy import Request

from aubebot.common.addresses import origin_of
from aubebot.line.component import Component
from aubebot.line.fetch import CAPTURED, Kind, Stop, fetch_of


class Identity(Component):
    def process_request(self, request: Request) -> None:
        if request.method == "POST" and fetch_of(request).kind is Kind.QUERY:
            request.headers["Content-Length"] = str(len(request.body))
        elif request.method not in ("GET", "HEAD") or request.body:
            raise Stop("forbidden", f"the robot sends no {request.method}")
        request.headers["Host"] = origin_of(request.url).partition("://")[2]
        request.headers["User-Agent"] = self.policy.user_agent
        request.headers["Accept-Encoding"] = "gzip"
        # Only a captured page's resources follow with no gap, so only they can share a socket.
        is_captured = fetch_of(request).kind in CAPTURED
        request.headers["Connection"] = "keep-alive" if is_captured else "close"
