"""robots: robots.txt is fetched once an origin and run, and consulted before every request."""

from scrapy import Request

from aubebot.common.addresses import host_of, origin_of
from aubebot.line.fetch import Kind, Stop, fetch_of
from aubebot.line.rule_files import RuleFile
from aubebot.middlewares.origin_file import DAY, OriginFile
from aubebot.store import robots
from aubebot.store.robots import StoredFile


class Robots(OriginFile):
    kind = Kind.ROBOTS
    path = robots.PATH
    accept = "text/plain, */*;q=0.5"

    def still_holds(self, stored: StoredFile, host: str) -> bool:
        """Under a Crawl-delay longer than a run waits, robots.txt would take every turn."""
        run, policy = self.run, self.policy
        longest_wait = run.clock.deadline - run.clock.started_at
        if policy.max_crawl_delay_seconds > policy.wait_seconds:
            longest_wait = min(run.clock.max_wait, longest_wait / 2)
        fresh = run.clock.deadline < stored.fetched_at + DAY  # RFC 9309, section 2.4
        return fresh and run.pace.crawl_delay(host) >= longest_wait

    def prerequisite(self, request: Request) -> Request | None:
        if fetch_of(request).kind is self.kind:
            return None
        answer = self.follow(request)
        if isinstance(answer, RuleFile):
            url = request.url
            self.run.pace.set_crawl_delay(host_of(url), origin_of(url), answer.crawl_delay)
        return answer if isinstance(answer, Request) else None

    def forbids(self, request: Request) -> bool:
        if fetch_of(request).kind is self.kind:
            return False
        answer = self.follow(request)
        return not isinstance(answer, RuleFile) or bool(answer.forbids(request.url))

    def process_request(self, request: Request) -> None:
        fetch = fetch_of(request)
        if fetch.kind is self.kind:
            return
        text = self.text_for(request)
        if rule := text.forbids(request.url):
            self.run.stats.count("robots/disallowed")
            raise Stop("disallowed", f"robots.txt forbids it: {rule}")
        fetch.robots_id = text.id
