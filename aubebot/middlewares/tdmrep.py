"""reservation, before asking: a page that robots.txt or tdmrep.json reserves is not requested."""

from scrapy import Request

from aubebot.line.fetch import Kind, Stop, fetch_of
from aubebot.line.rule_files import RuleFile
from aubebot.middlewares.origin_file import DAY, OriginFile
from aubebot.middlewares.robots import Robots
from aubebot.reading.rules import tdmrep
from aubebot.store.robots import StoredFile


class Tdmrep(OriginFile):
    kind = Kind.TDMREP
    path = tdmrep.PATH
    accept = "application/json, */*;q=0.5"

    def still_holds(self, stored: StoredFile, host: str) -> bool:
        return self.run.clock.now() < stored.fetched_at + DAY

    def worth_keeping(self, body: bytes) -> bytes:
        """Many sites give a web page for any address."""
        return b"" if body.lstrip().startswith(b"<") else body

    def at_dead_end(self, reason: str) -> RuleFile:
        """Such a site has no file, and would otherwise never be known to have none."""
        return self.no_rules

    def prerequisite(self, request: Request) -> Request | None:
        answer = self.follow(request) if self.rules_it(request) else None
        return answer if isinstance(answer, Request) else None

    def process_request(self, request: Request) -> None:
        """A feed is read even if the file could not be: only its full texts then wait."""
        if fetch_of(request).kind is not Kind.PAGE or self.policy.tdm == "off":
            return
        if signal := Robots.of(self.crawler).text_for(request).reserves(request.url):
            raise Stop("reserved", signal)
        if self.rules_it(request) and (signal := self.text_for(request).reserves(request.url)):
            raise Stop("reserved", signal)

    def rules_it(self, request: Request) -> bool:
        """Pages, and feeds under a policy that keeps a feed's full text."""
        kinds = [Kind.PAGE, Kind.FEED] if self.policy.read_pages == "short-summary" else [Kind.PAGE]
        return self.policy.tdm == "site" and fetch_of(request).kind in kinds
