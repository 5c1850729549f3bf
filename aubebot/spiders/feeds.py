"""The collector: the feeds that are due, and the pages of their short entries."""

import math
from collections import deque
from collections.abc import AsyncIterator, Mapping
from functools import partial

import psycopg
from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.collector import timetable
from aubebot.collector.feed_requests import FeedRequests, typed_origin
from aubebot.collector.page_queue import Offer, PageQueue
from aubebot.collector.read_page import page_moved, page_read
from aubebot.collector.results import FeedRead, FeedStopped, PageStopped, Result
from aubebot.common.addresses import host_of
from aubebot.common.errors import AubeBotError
from aubebot.line.fetch import BodyLimit, PageFetch, Stop, Timing, stop_of
from aubebot.line.redirects import REDIRECTS
from aubebot.line.run import Run
from aubebot.line.scheduler import Scheduler
from aubebot.line.spider import PoliteSpider
from aubebot.middlewares.quota import Quota
from aubebot.newsroom import in_a_run
from aubebot.pipelines import Store
from aubebot.store import backlog, reads, runs, source_kinds, sources
from aubebot.store.backlog import WaitingPage
from aubebot.store.database import Database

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

    @classmethod
    def longest_break_seconds(cls, db: Database) -> float:
        # With a single earlier run, the break itself would pass for the usual cycle.
        return min(3 * runs.recent(db).cycle_seconds, super().longest_break_seconds(db))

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
        self._behind_feeds: list[Request] = []  # pages
        try:
            for feed in self._due_feeds():
                yield feed
            scheduler = Scheduler.of(self.crawler)
            while not self.run.is_over():
                # Pages go behind the feeds that are due, unless a run cannot read all of those.
                while self._behind_feeds and self._page_queue.is_late():
                    scheduler.promote(self._behind_feeds.pop(0), -math.inf)
                if request := self._next_page(scheduler.is_idle()):
                    yield request
                elif scheduler.is_idle():
                    break
                else:
                    self.run.wire.progress.clear()
                    await self.run.wire.progress.wait()
        except psycopg.Error as error:
            self.run.halt(error)

    async def closed(self, reason: str) -> None:
        await in_a_run.after_crawl(self.crawler)

    def _due_feeds(self) -> list[Request]:
        run = self.run
        backlog.apply_policy(run.db, run.policy, run.clock.confirmed)
        source_kinds.apply_policy(run.db, run.policy.sitemaps)
        chosen = sources.selected(run.db, self.source, self.tag)
        self._sources = {
            source.id: source
            for source in reads.active_sources(run.db)
            if chosen is None or source.id in chosen
        }
        table = timetable.plan(
            [*self._sources.values()], run.policy, runs.recent(run.db), run.clock.now(), run.costs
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
        wanted = partial(in_a_run.items_that_stories_want, run)
        self._page_queue = PageQueue(run.db, run.policy, run.clock, quota.taken, unread, wanted)
        feeds = FeedRequests(self.crawler, self._save)
        pages = min(run.policy.pages_per_source, run.policy.pages_total)
        return [
            feeds.first(source, Timing(rank, when, follow_ups=pages)) for source, when, rank in due
        ]

    def _next_page(self, line_is_idle: bool) -> Request | None:
        if self._hops:
            return self._hops.popleft()
        while offer := self._page_queue.next_page(line_is_idle):
            if offer.slot.source_id in self._sources:
                return self._page_request(offer.page.address, self._page_fetch(offer), offer.page)
            offer.slot.returned = True
        return None

    def _page_fetch(self, offer: Offer) -> PageFetch:
        page, slot, is_needed = offer
        # A page that has failed before could pause its host again, and keep the feed from its turn.
        goes_first = is_needed and not page.tries
        return PageFetch(
            source_id=slot.source_id,
            typed_origin=typed_origin(self._sources[slot.source_id]),
            timing=Timing(-math.inf if goes_first else self.run.clock.now()),
            body_limit=BodyLimit(wants_type=lambda type: not type or "html" in type),
            hops=page.hops,
            parent_id=page.parent_id,
            page=page.url,
            slot=slot,
        )

    def _page_request(self, address: str, fetch: PageFetch, page: WaitingPage) -> Request:
        request = fetch.request(
            address,
            _PAGE_TYPES,
            callback=self.parse_page,
            errback=self.page_stopped,
            cb_kwargs={"fetch": fetch, "page": page},
        )
        request.meta["deltafetch_key"] = fetch.page
        self._behind_feeds.append(request)
        return request

    async def parse_page(self, response: Response, fetch: PageFetch, page: WaitingPage) -> None:
        try:
            if response.status in REDIRECTS:
                moved = page_moved(response, fetch)
                self._hops.append(self._page_request(moved.address, moved.hop, page))
                self._save(moved)
                return
            await self.run.wire.let_next_request_leave()
            self._save(await page_read(self.run, response, fetch, page))
        except Stop as stop:
            self._save(PageStopped(fetch, stop))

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
            case PageStopped():
                result.fetch.slot.returned = not result.fetch.slot.used
        self.run.wire.progress.set()
