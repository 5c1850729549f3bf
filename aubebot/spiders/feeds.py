"""The collector: the feeds that are due, and the pages of their short entries."""

import hashlib
import math
from collections import deque
from collections.abc import AsyncIterator, Mapping

import psycopg
from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.collector import timetable
from aubebot.collector.entries import is_image
from aubebot.collector.page_queue import PageQueue
from aubebot.collector.results import (
    FeedRead,
    FeedStopped,
    PageMoved,
    PageRead,
    PageStopped,
    Result,
)
from aubebot.common import limits
from aubebot.common.addresses import host_of, origin_of
from aubebot.common.errors import AubeBotError
from aubebot.common.url_keys import page_key
from aubebot.line.fetch import (
    BodyLimit,
    FeedFetch,
    PageFetch,
    QuotaSlot,
    Stop,
    Timing,
    content_type,
    fetch_of,
    header,
    stop_of,
)
from aubebot.line.redirects import PERMANENT, REDIRECTS, next_hop
from aubebot.line.run import Run
from aubebot.line.scheduler import Scheduler
from aubebot.line.spider import PoliteSpider
from aubebot.line.unreadable import page_may_be_unreadable
from aubebot.middlewares.conditional import validators_of
from aubebot.middlewares.quota import Quota
from aubebot.pipelines import Store
from aubebot.reading.articles.article import read_article
from aubebot.reading.feeds.feed import NotAFeed, read_feed
from aubebot.reading.rules.headers import max_age
from aubebot.store import backlog, reads, runs, sources
from aubebot.store.backlog import WaitingPage
from aubebot.store.database import Database
from aubebot.store.reads import Edition, Source

_FEED_TYPES = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8"
_PAGE_TYPES = "text/html, application/xhtml+xml"


class FeedsSpider(PoliteSpider):
    name = "feeds"
    gives_way = True
    arguments = ("source", "tag")
    source: str | None = None
    tag: str | None = None
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES_BASE": {"aubebot.pipelines.Store": 0, "aubebot.pipelines.PassOnNewItems": 1}
    }

    @classmethod
    def check_work(cls, db: Database, arguments: Mapping[str, str]) -> None:
        if not sources.exist(db):
            raise AubeBotError("There are no sources yet. Add one: aubebot sources add URL")
        sources.selected(db, arguments.get("source"), arguments.get("tag"))

    def summary(self, counts: Mapping[str, int]) -> str:
        def told(group: str, *names: str) -> str:
            return ", ".join(f"{counts.get(f'{group}/{name}', 0)} {name}" for name in names)

        pages = f"{counts.get('pages/page', 0)} read, {counts.get('pages/paywalled', 0)} paid"
        waiting = f", {told('pages', 'waiting')}" if "pages/waiting" in counts else ""
        feeds = told("feeds", "read", "unchanged", "failed")
        return f"Feeds: {feeds}. Items: {told('items', 'new')}. Pages: {pages}{waiting}."

    async def start(self) -> AsyncIterator[Request]:
        self.run = Run.of(self.crawler)
        self._hops: deque[Request] = deque()
        try:
            for feed in self._due_feeds():
                yield feed
            scheduler = Scheduler.of(self.crawler)
            while not self.run.is_over():
                if request := self._next_page(scheduler.is_idle()):
                    yield request
                elif scheduler.is_idle():
                    break
                else:
                    self.run.wire.progress.clear()
                    await self.run.wire.progress.wait()
        except psycopg.Error as error:
            self.run.halt(error)

    def _due_feeds(self) -> list[Request]:
        run = self.run
        backlog.apply_policy(run.db, run.policy, run.clock.now())
        chosen = sources.selected(run.db, self.source, self.tag)
        self._sources = {
            source.id: source
            for source in reads.active_sources(run.db)
            if chosen is None or source.id in chosen
        }
        table = timetable.plan(
            [*self._sources.values()], run.policy, runs.recent(run.db), run.clock.now()
        )
        if table.load and chosen is None:
            run.stats.count("capacity/load_percent", round(table.load * 100))
            run.stats.count("capacity/sources", round(len(self._sources) / table.load))
        due = [
            (source, when, rank) for source, when, rank in table.slots if when < run.clock.deadline
        ]
        quota = self.crawler.get_downloader_middleware(Quota)
        assert quota
        if not any(run.clock.waits_for(when) for _, when, _ in due) and not backlog.size(run.db):
            due = []  # the run is about to end
        run.pace.preload(host_of(source.url) for source, _, _ in due)
        unread = [source.id for source, _, _ in due]
        self._page_queue = PageQueue(run.db, run.policy, run.clock, quota.taken, unread)
        return [self._first_request(*slot) for slot in due]

    def _first_request(self, source: Source, due: float, rank: float) -> Request:
        policy, resume = self.run.policy, source.resume or {}
        fetch = FeedFetch(
            source_id=source.id,
            typed_origin=origin_of(source.added_url),
            timing=Timing(rank, due, follow_ups=min(policy.pages_per_source, policy.pages_total)),
            body_limit=BodyLimit(limits.FEED_BYTES),
            hops=resume.get("hops", 0),
            parent_id=resume.get("parent_id"),
        )
        url = resume.get("url", source.url)
        return self._feed_request(url, fetch, source, resume.get("home", source.url))

    def _feed_request(self, url: str, fetch: FeedFetch, source: Source, home: str) -> Request:
        """`home` is the last address that permanent redirects alone have led to."""
        known = url == source.validated_url
        fetch.validators = (source.etag, source.last_modified) if known else (None, None)
        return fetch.request(
            url,
            _FEED_TYPES,
            callback=self.parse_feed,
            errback=self.feed_stopped,
            cb_kwargs={"fetch": fetch, "source": source, "home": home},
        )

    async def parse_feed(
        self, response: Response, fetch: FeedFetch, source: Source, home: str
    ) -> list[Request]:
        try:
            if response.status in REDIRECTS:
                url, hop = next_hop(response, fetch)
                if response.status in PERMANENT and response.url == home:
                    home = url
                resume = {"url": url, "home": home, "hops": hop.hops, "parent_id": hop.parent_id}
                reads.save_resume(self.run.db, source.id, resume)
                return [self._feed_request(url, hop, source, home)]
            await self.run.wire.let_next_request_leave()
            self._save(self._read_feed(response, fetch, source, home))
        except Stop as stop:
            self._save(FeedStopped(source, fetch, stop))
        return []

    def _read_feed(
        self, response: Response, fetch: FeedFetch, source: Source, home: str
    ) -> FeedRead:
        cache_control = header(response, "Cache-Control")
        silent_304 = response.status == 304 and not cache_control
        hint = None if silent_304 else max_age(cache_control)
        assert fetch.exchange
        read = FeedRead(source, fetch, response.url, home if home != source.url else None, hint)
        if response.status == 304:
            return read
        limit = self.run.policy.items_per_read  # under another, the same bytes give other entries
        digest = hashlib.sha256(response.body + str(limit).encode()).digest()
        read.edition = Edition(response.url, *validators_of(response), digest, fetch.exchange.size)
        if digest != source.body_digest:
            memory = reads.feed_memory(self.run.db, source.id)
            try:
                read.feed = read_feed(
                    response.body,
                    response.url,
                    content_type(response),
                    limit=limit,
                    now=self.run.clock.now(),
                    memory=memory,
                )
            except NotAFeed as error:
                raise Stop("failed", str(error)) from None
            except Exception as error:  # one strange feed must not end the run
                raise Stop("failed", f"the feed cannot be read ({type(error).__name__})") from None
        return read

    def feed_stopped(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        self._save(FeedStopped(request.cb_kwargs["source"], fetch_of(request), stop))

    def _next_page(self, line_is_idle: bool) -> Request | None:
        if self._hops:
            return self._hops.popleft()
        while offer := self._page_queue.next_page(line_is_idle):
            page, slot = offer
            if slot.source_id in self._sources:
                return self._page_request(page.address, self._page_fetch(page, slot))
            slot.returned = True
        return None

    def _page_fetch(self, page: WaitingPage, slot: QuotaSlot) -> PageFetch:
        # Behind the feeds that are due, unless there are more of those than a run can read.
        rank = -math.inf if self._page_queue.is_late() else self.run.clock.now()
        return PageFetch(
            source_id=slot.source_id,
            typed_origin=origin_of(self._sources[slot.source_id].added_url),
            timing=Timing(rank),
            body_limit=BodyLimit(wants_type=lambda type: not type or "html" in type),
            hops=page.hops,
            parent_id=page.parent_id,
            page=page.url,
            slot=slot,
        )

    def _page_request(self, address: str, fetch: PageFetch) -> Request:
        request = fetch.request(
            address,
            _PAGE_TYPES,
            callback=self.parse_page,
            errback=self.page_stopped,
            cb_kwargs={"fetch": fetch},
        )
        request.meta["deltafetch_key"] = fetch.page
        return request

    async def parse_page(self, response: Response, fetch: PageFetch) -> None:
        try:
            if response.status in REDIRECTS:
                self._save(_page_moved(response, fetch))
                return
            await self.run.wire.let_next_request_leave()
            with page_may_be_unreadable():
                article = read_article(fetch.tree)
            if not article.text:
                raise Stop("failed", "no article text was found in the page")
            self._save(PageRead(fetch, article))
        except Stop as stop:
            self._save(PageStopped(fetch, stop))
        finally:
            fetch.tree = None

    def page_stopped(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        self._save(PageStopped(request.cb_kwargs["fetch"], stop))

    def _save(self, result: Result) -> None:
        store = self.crawler.get_item_pipeline(Store)
        assert store
        new = store.save(result)
        match result:
            case FeedRead() | FeedStopped():
                self._page_queue.feed_done(result.source.id, has_new_pages=new > 0)
            case PageMoved():
                self._hops.append(self._page_request(result.address, result.hop))
            case PageStopped():
                result.fetch.slot.returned = not result.fetch.slot.used
        self.run.wire.progress.set()


def _page_moved(response: Response, fetch: PageFetch) -> PageMoved:
    address, hop = next_hop(response, fetch)
    hop.page = page_key(address)
    if hop.page == fetch.page and address in (fetch.page, response.url):
        raise Stop("failed", "the page redirects to itself")
    if is_image(address):
        raise Stop("failed", "the page redirects to an image, and the robot fetches none")
    return PageMoved(fetch, address, hop)
