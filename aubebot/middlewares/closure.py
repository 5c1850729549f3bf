"""refusal, for a closed source: its feed is not asked for under another address or name."""

from scrapy import Request
from scrapy.crawler import Crawler

from aubebot.common.url_keys import closure_key
from aubebot.line.component import Component
from aubebot.line.fetch import Kind, Stop, fetch_of
from aubebot.store import closures, reads


class Closure(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.closed = closures.in_force(self.run.db)

    def forbids(self, request: Request) -> bool:
        return fetch_of(request).kind is Kind.FEED and closure_key(request.url) in self.closed

    def process_request(self, request: Request) -> None:
        if not self.forbids(request):
            return
        self.closed = closures.in_force(self.run.db)  # it may have been resumed since
        if self.forbids(request):
            source_id = fetch_of(request).source_id
            assert source_id
            reason = f"the same feed as a closed source: {self.closed[closure_key(request.url)]}"
            reads.close(self.run.db, source_id, reason, self.run.clock.now())
            raise Stop("refused", reason)
