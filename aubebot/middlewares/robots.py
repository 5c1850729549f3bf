"""robots: robots.txt is fetched once an origin and run, and consulted before every request."""

from scrapy import Request

from aubebot.addresses import host_of, origin_of
from aubebot.line.errand import Stop, errand_of
from aubebot.middlewares.origin_file import DAY, OriginFile, Text
from aubebot.reading.robots import Rules
from aubebot.store.robots import StoredFile


class Robots(OriginFile[Rules]):
    kind = "robots"
    path = "/robots.txt"
    accept = "text/plain, */*;q=0.5"

    def parse(self, body: bytes) -> Rules:
        return Rules(body, self.policy.token)

    def still_holds(self, stored: StoredFile, host: str) -> bool:
        """Under a Crawl-delay longer than a run waits, robots.txt would take every turn."""
        run, policy = self.run, self.policy
        longest_wait = run.deadline - run.started_at
        if policy.max_crawl_delay_seconds > policy.wait_seconds:
            longest_wait = min(run.patience, longest_wait / 2)
        fresh = run.deadline < stored.fetched_at + DAY  # RFC 9309, section 2.4
        return fresh and run.pace.crawl_delay(host) >= longest_wait

    def prerequisite(self, request: Request) -> Request | None:
        if errand_of(request).kind == self.kind:
            return None
        answer = self.follow(request)
        if isinstance(answer, Text):
            url = request.url
            self.run.pace.set_crawl_delay(host_of(url), origin_of(url), answer.rules.crawl_delay)
        return answer if isinstance(answer, Request) else None

    def forbids(self, request: Request) -> bool:
        if errand_of(request).kind == self.kind:
            return False
        answer = self.follow(request)
        return not isinstance(answer, Text) or bool(answer.rules.forbids(request.url))

    def process_request(self, request: Request) -> None:
        errand = errand_of(request)
        if errand.kind == self.kind:
            return
        text = self.text_for(request)
        if rule := text.rules.forbids(request.url):
            self.run.count("robots/disallowed")
            raise Stop("disallowed", f"robots.txt forbids it: {rule}")
        errand.robots_id, errand.robots_rules = text.id, text.rules
