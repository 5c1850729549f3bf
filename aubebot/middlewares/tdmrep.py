"""reservation, before asking: a page that robots.txt or tdmrep.json reserves is not requested."""

from scrapy import Request

from aubebot.line.fetch import Kind, Stop, fetch_of
from aubebot.middlewares.origin_file import DAY, OriginFile
from aubebot.reading.rules.tdm import SiteRules
from aubebot.store.robots import StoredFile


class Tdmrep(OriginFile[SiteRules]):
    kind = Kind.TDMREP
    path = "/.well-known/tdmrep.json"
    accept = "application/json, */*;q=0.5"

    def parse(self, body: bytes) -> SiteRules:
        return SiteRules(body)

    def still_holds(self, stored: StoredFile, host: str) -> bool:
        return self.run.clock.now() < stored.fetched_at + DAY

    def prerequisite(self, request: Request) -> Request | None:
        answer = self.follow(request) if self._rules_it(request) else None
        return answer if isinstance(answer, Request) else None

    def process_request(self, request: Request) -> None:
        fetch = fetch_of(request)
        if self._rules_it(request):
            fetch.tdm_rules = self.text_for(request).rules
        if fetch.kind is not Kind.PAGE or self.policy.tdm == "off":
            return
        for rules in (fetch.robots_rules, fetch.tdm_rules):
            if rules and (signal := rules.reserves(request.url)):
                raise Stop("reserved", signal)

    def _rules_it(self, request: Request) -> bool:
        """Pages, and feeds under a policy that keeps a feed's full text."""
        kinds = [Kind.PAGE, Kind.FEED] if self.policy.read_pages == "short-summary" else [Kind.PAGE]
        return self.policy.tdm == "site" and fetch_of(request).kind in kinds
