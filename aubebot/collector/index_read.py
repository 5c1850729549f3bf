"""The rest of a read that began with a sitemap index: its news sitemaps, taken as one feed."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.collector.admission import admit
from aubebot.collector.read_feed import choice_for, edition_of
from aubebot.collector.results import FeedRead, FeedStopped
from aubebot.common import limits
from aubebot.line.fetch import FeedFetch, Stop, content_type, stop_of
from aubebot.line.redirects import REDIRECTS, next_hop
from aubebot.line.run import Run
from aubebot.middlewares.conditional import note_unchanged, validators_of
from aubebot.reading.feeds import memory
from aubebot.reading.feeds.feed import news_in, read_news
from aubebot.store import index_sitemaps, ledger
from aubebot.store.index_sitemaps import Part

_SITEMAP_TYPES = "application/xml, text/xml, */*;q=0.8"
_NO_NEWS = "this sitemap index lists no news sitemap that the robot can find; give its own address"


class IndexRead:
    """One sitemap at a time. One that fails backs off by itself, and costs the others nothing."""

    def __init__(
        self, crawler: Crawler, read: FeedRead, save: Callable[[FeedRead | FeedStopped], None]
    ) -> None:
        """`read` is that of the index. Its fetch has the index's request as its parent."""
        self._crawler, self._run, self._read, self._save = crawler, Run.of(crawler), read, save
        self._parts = index_sitemaps.current(self._run.db, read.source.id)
        due = sorted(filter(self._is_due, self._parts), key=_urgency)
        self._queue = deque(due[: limits.SITEMAPS_PER_READ])
        self._news: dict[str, list[bytes]] = {}  # by the address of each sitemap that changed
        self._stop: Stop | None = None

    def next_request(self) -> Request | None:
        if not self._queue:
            return None
        part = self._queue.popleft()
        part.asked_at = self._run.clock.now()
        return self._request(part.url, replace(self._read.fetch), part)

    async def go_on(self) -> list[Request]:
        if request := self.next_request():
            return [request]
        try:
            await self._finish()
        except Stop as stop:
            self._save(FeedStopped(self._read.source, self._read.fetch, stop))
        return []

    def _is_due(self, part: Part) -> bool:
        wait = self._run.policy.backoff_seconds(part.failures) if part.failures else 0
        return not part.is_ordinary and (not wait or part.asked_at + wait <= self._run.clock.now())

    def _request(self, url: str, fetch: FeedFetch, part: Part) -> Request:
        known = url == part.validated_url and self._read.source.is_whole
        fetch.validators = (part.etag, part.last_modified) if known else (None, None)
        return fetch.request(
            url,
            _SITEMAP_TYPES,
            callback=self._answered,
            errback=self._stopped,
            cb_kwargs={"fetch": fetch, "part": part},
        )

    async def _answered(self, response: Response, fetch: FeedFetch, part: Part) -> list[Request]:
        try:
            if response.status in REDIRECTS:
                return [self._request(*next_hop(response, fetch), part)]
            await self._run.wire.let_next_request_leave()
            await self._take(response, fetch, part)
        except Stop as stop:
            self._fail(part, fetch, stop)
        return await self.go_on()

    async def _stopped(self, failure: Failure) -> list[Request]:
        request, stop = stop_of(failure)
        self._fail(request.cb_kwargs["part"], request.cb_kwargs["fetch"], stop)
        return await self.go_on()

    async def _take(self, response: Response, fetch: FeedFetch, part: Part) -> None:
        assert fetch.exchange
        digest = edition_of(self._run, response, fetch).body_digest
        if response.status != 304:
            if digest == part.body_digest and self._read.source.is_whole:
                note_unchanged(self._crawler, response)
            elif not await self._take_news(response, part):
                part.is_ordinary, part.failures, part.error = True, 0, None
                index_sitemaps.save(self._run.db, self._read.source.id, part)
                return
            part.body_digest = digest
        part.validated_url, part.failures, part.error = response.url, 0, None
        part.etag, part.last_modified = validators_of(response)
        self._read.parts[fetch.exchange.ledger_id] = part

    async def _take_news(self, response: Response, part: Part) -> bool:
        news = await self._run.sandbox.read(
            "sitemap", news_in, response.body, response.url, content_type(response)
        )
        if news is not None:
            self._news[part.url], part.keys = news, list(map(memory.key_of, news))
        return news is not None

    def _fail(self, part: Part, fetch: FeedFetch, stop: Stop) -> None:
        self._stop = stop
        if stop.outcome in ("postponed", "refused"):
            self._queue.clear()
        if stop.outcome == "postponed" or self._run.fault:
            return
        part.failures, part.error = part.failures + 1, stop.reason
        index_sitemaps.save(self._run.db, self._read.source.id, part)
        if fetch.exchange:
            ledger.note_error(self._run.db, fetch.exchange.ledger_id, stop.reason)

    async def _finish(self) -> None:
        read, run = self._read, self._run
        parts = [part for part in self._parts if not part.is_ordinary]
        problems = [f"its sitemap {part.url}: {part.error}" for part in parts if part.error]
        read.problem = "; ".join(problems) or None
        if not read.parts and (self._stop or len(problems) == len(parts)):
            raise Stop(self._stop.outcome if self._stop else "failed", read.problem or _NO_NEWS)
        if self._news:
            news = [entry for entries in self._news.values() for entry in entries]
            kept = [key for part in parts if part.url not in self._news for key in part.keys]
            choice = choice_for(run, read.source)
            read.feed = await run.sandbox.read("sitemap", read_news, news, read.url, choice, kept)
        admit(self._crawler, read, self._save)


def _urgency(part: Part) -> tuple[bool, float]:
    """First those that the index says have changed, then those left longest."""
    return part.modified_at <= part.asked_at, part.asked_at
