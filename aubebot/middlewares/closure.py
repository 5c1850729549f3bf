"""refusal, for a closed source: its feed is not asked for under another address or name."""

from scrapy import Request
from scrapy.crawler import Crawler

from aubebot.line.errand import Stop, errand_of
from aubebot.middlewares.base import Component
from aubebot.store import closures, reads


class Closure(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.closed = closures.in_force(self.run.db)

    def forbids(self, request: Request) -> bool:
        return errand_of(request).kind == "feed" and closures.key(request.url) in self.closed

    def process_request(self, request: Request) -> None:
        if not self.forbids(request):
            return
        self.closed = closures.in_force(self.run.db)  # it may have been resumed since
        if self.forbids(request):
            source_id = errand_of(request).source_id
            assert source_id
            reason = f"the same feed as a closed source: {self.closed[closures.key(request.url)]}"
            reads.close(self.run.db, source_id, reason, self.run.now())
            raise Stop("refused", reason)
