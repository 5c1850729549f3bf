"""reservation, for a full-text feed: no text is kept before its site's rules are known.

A feed on `rss.paper.example` carries the texts of `www.paper.example`, so the rules of that origin
are read too, once a day. An origin outside the feed's registered domain is never asked.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from scrapy import Request
from scrapy.crawler import Crawler

from aubebot.common.addresses import host_of, origin_of
from aubebot.common.domains import registered_domain
from aubebot.line.component import Component
from aubebot.line.fetch import Fetch, Kind, Stop, fetch_of
from aubebot.line.rule_files import RuleFile
from aubebot.line.scheduler import Scheduler
from aubebot.middlewares.origin_file import DAY, OriginFile, rule_files_of
from aubebot.middlewares.robots import Robots
from aubebot.middlewares.tdmrep import Tdmrep
from aubebot.store import article_origins, robots

Unknown = dict[str, str]  # by origin, why its rules could not be read

_REMEMBERED = 10  # origins of one source, beside those of the read in hand


class ArticleOrigins(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._is_on = self.policy.tdm != "off" and self.policy.read_pages == "short-summary"
        self._outcomes: dict[str, str | None] = {}  # by origin: why it is unknown, if it is
        self._held: dict[Request, tuple[set[str], Callable[[Unknown], None]]] = {}

    def prerequisite(self, request: Request) -> Request | None:
        fetch = fetch_of(request)
        if not (self._is_on and fetch.kind is Kind.FEED):
            return None
        origins = self._held[request][0] if request in self._held else self._of_source(fetch)
        return next(filter(None, (self._ask(origin, fetch) for origin in origins)), None)

    def process_request(self, request: Request) -> None:
        """A 304 would not bring the texts that had to be left."""
        fetch = fetch_of(request)
        if not (self._is_on and fetch.kind is Kind.FEED and fetch.source_id in self._waiting):
            return
        if not self._unknown(request, self._of_source(fetch)):
            fetch.validators = (None, None)

    def when_known(
        self,
        feed: Request,
        home: str,
        articles: set[str],
        then: Callable[[Unknown], None],
    ) -> None:
        """Call `then` once `articles`, the origins of a read's full texts, have answered or failed.

        `home` is the source's own address, which may have redirected to `feed`.
        """
        fetch, hosts = fetch_of(feed), {host_of(feed.url), host_of(home)}
        assert fetch.source_id
        others = articles - {origin_of(feed.url)}
        origins = {origin for origin in others if _shares_domain(host_of(origin), hosts)}
        if not origins <= set(known := self._of_source(fetch)):
            recent = list(dict.fromkeys([*sorted(origins), *known]))
            self._origins[fetch.source_id] = recent[: max(_REMEMBERED, len(origins))]
            article_origins.save(self.run.db, fetch.source_id, self._origins[fetch.source_id])
        self._held[feed] = origins, then
        self._go_on(feed)
        if feed in self._held:  # the run may end first
            self.note_wait(fetch.source_id, True)

    def note_wait(self, source_id: int, waits: bool) -> None:
        """Whether the source has texts that had to be left, and so must be read whole again."""
        if waits and source_id not in self._waiting:
            article_origins.begin_wait(self.run.db, source_id, self.run.clock.now())
            self._waiting.add(source_id)
        elif not waits and source_id in self._waiting:
            article_origins.end_wait(self.run.db, source_id, self.run.clock.now())
            self._waiting.remove(source_id)

    def _go_on(self, feed: Request) -> None:
        origins = self._held[feed][0]
        if origins and (question := self.prerequisite(feed)):
            files: type[OriginFile] = Robots if fetch_of(question).kind is Kind.ROBOTS else Tdmrep
            files.of(self.crawler).after(question, lambda: self._go_on(feed))
            Scheduler.of(self.crawler).prepare(feed)
        else:
            self._held.pop(feed)[1](self._unknown(feed, origins))

    def _unknown(self, feed: Request, origins: Iterable[str]) -> Unknown:
        unknown = {origin: why for origin in origins if (why := self._outcomes.get(origin))}
        tdmrep = Tdmrep.of(self.crawler)
        if tdmrep.rules_it(feed) and isinstance(answer := tdmrep.follow(feed), Stop):
            unknown[origin_of(feed.url)] = _unread(origin_of(feed.url) + tdmrep.path, answer)
        return unknown

    def _ask(self, origin: str, asker: Fetch) -> Request | None:
        """The next request that the origin's rules take, if any."""
        if origin in self._outcomes:
            return None
        probe = Fetch(
            kind=Kind.FEED,
            source_id=asker.source_id,
            typed_origin=asker.typed_origin,
            timing=asker.timing,
        ).request(f"{origin}/")
        address, is_wanted = origin + Robots.path, self.policy.tdm == "site"
        answer = self._robots_of_the_day(origin) or Robots.of(self.crawler).follow(probe)
        if is_wanted and isinstance(answer, RuleFile) and not answer.forbids(origin + Tdmrep.path):
            address, answer = origin + Tdmrep.path, Tdmrep.of(self.crawler).follow(probe)
        if isinstance(answer, Request):
            return answer
        self._outcomes[origin] = None
        if isinstance(answer, Stop) and answer.outcome not in ("forbidden", "excluded"):
            self._outcomes[origin] = _unread(address, answer)
        return None

    def _robots_of_the_day(self, origin: str) -> RuleFile | None:
        file = robots.chain(self.run.db, origin + Robots.path)[-1][1]
        if file and file.text_id and self.run.clock.now() < file.fetched_at + DAY:
            return rule_files_of(self.run).of(Robots.path, file)
        return None

    def _of_source(self, fetch: Fetch) -> list[str]:
        return self._origins.get(fetch.source_id or 0, [])

    @cached_property
    def _origins(self) -> dict[int, list[str]]:
        return article_origins.by_source(self.run.db)

    @cached_property
    def _waiting(self) -> set[int]:
        return article_origins.waiting(self.run.db)


def _shares_domain(host: str, others: set[str]) -> bool:
    """The list of suffixes is slow to load, and most hosts differ in their last two labels."""
    alike = [other for other in others if other.split(".")[-2:] == host.split(".")[-2:]]
    return host in alike or any(registered_domain(one) == registered_domain(host) for one in alike)


def _unread(address: str, stop: Stop) -> str:
    return f"{address} could not be read: {stop.reason}"
