"""The collector: the feeds that are due, and the pages of their short entries."""

import hashlib
import math
from collections import deque
from collections.abc import AsyncIterator, Iterator, Mapping
from typing import Any

import psycopg
from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot import limits, pipelines, timetable
from aubebot.addresses import host_of, origin_of
from aubebot.errors import AubeBotError
from aubebot.intake import is_image
from aubebot.items import FeedRead, FeedStopped, Fetched, PageMoved, PageRead, PageStopped
from aubebot.line.errand import Errand, Stop, Turn, content_type, errand_of, header, stop_of
from aubebot.line.redirects import PERMANENT, REDIRECTS, next_hop
from aubebot.line.scheduler import Scheduler
from aubebot.middlewares.conditional import validators_of
from aubebot.middlewares.quota import Quota
from aubebot.reading.article import read_article
from aubebot.reading.feed import NotAFeed, read_feed
from aubebot.reading.headers import max_age
from aubebot.reading.links import page_key
from aubebot.rounds import Rounds
from aubebot.run import Run
from aubebot.spiders import base
from aubebot.store import backlog, reads, runs, sources
from aubebot.store.backlog import WaitingPage
from aubebot.store.database import Database
from aubebot.store.reads import Edition, Source

_FEED_TYPES = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8"
_PAGE_TYPES = "text/html, application/xhtml+xml"


class FeedsSpider(base.PoliteSpider):
    name = "feeds"
    gives_way = True
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES": {"aubebot.pipelines.Store": 100, "aubebot.export.ExportNewItems": 200}
    }

    @classmethod
    def check_work(cls, db: Database) -> None:
        if not sources.exist(db):
            raise AubeBotError("There are no sources yet. Add one: aubebot sources add URL")

    def summary(self, counts: Mapping[str, int]) -> str:
        def told(group: str, *names: str) -> str:
            return ", ".join(f"{counts.get(f'{group}/{name}', 0)} {name}" for name in names)

        pages = f"{counts.get('pages/page', 0)} read, {counts.get('pages/paywalled', 0)} paid"
        waiting = f", {told('pages', 'waiting')}" if "pages/waiting" in counts else ""
        feeds = told("feeds", "read", "unchanged", "failed")
        return f"Feeds: {feeds}. Items: {told('items', 'new')}. Pages: {pages}{waiting}."

    async def start(self) -> AsyncIterator[Request]:
        self.run = Run.of(self.crawler)
        self.crawler.signals.connect(self._on_stored, pipelines.stored)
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
                    self.run.news.clear()
                    await self.run.news.wait()
        except psycopg.Error as error:
            self.run.halt(error)

    def _due_feeds(self) -> list[Request]:
        run = self.run
        backlog.apply_policy(run.db, run.policy, run.now())
        self._sources = {source.id: source for source in reads.active_sources(run.db)}
        table = timetable.plan([*self._sources.values()], run.policy, runs.pulse(run.db), run.now())
        if table.load:
            run.count("capacity/load_percent", round(table.load * 100))
            run.count("capacity/sources", round(len(self._sources) / table.load))
        due = [(source, when, rank) for source, when, rank in table.slots if when < run.deadline]
        quota = self.crawler.get_downloader_middleware(Quota)
        assert quota
        if not any(run.waits_for(when) for _, when, _ in due) and not backlog.size(run.db):
            due = []  # the run is about to end
        run.pace.preload(host_of(source.url) for source, _, _ in due)
        self._rounds = Rounds(run, quota, (source.id for source, _, _ in due))
        return [self._first_request(*slot) for slot in due]

    def _first_request(self, source: Source, due: float, rank: float) -> Request:
        policy, resume = self.run.policy, source.resume or {}
        errand = Errand(
            kind="feed",
            source_id=source.id,
            typed_origin=origin_of(source.added_url),
            rank=rank,
            not_before=due,
            follow_ups=min(policy.pages_per_source, policy.pages_total),
            max_bytes=limits.FEED_BYTES,
            hops=resume.get("hops", 0),
            parent_id=resume.get("parent_id"),
        )
        url = resume.get("url", source.url)
        return self._feed_request(url, errand, source, resume.get("home", source.url))

    def _feed_request(self, url: str, errand: Errand, source: Source, home: str) -> Request:
        """`home` is the last address that permanent redirects alone have led to."""
        known = url == source.validated_url
        errand.validators = (source.etag, source.last_modified) if known else (None, None)
        return errand.request(
            url,
            _FEED_TYPES,
            callback=self.parse_feed,
            errback=self.feed_stopped,
            cb_kwargs={"source": source, "home": home},
        )

    async def parse_feed(self, response: Response, source: Source, home: str) -> Any:
        try:
            if response.status in REDIRECTS:
                url, hop = next_hop(response)
                if response.status in PERMANENT and response.url == home:
                    home = url
                resume = {"url": url, "home": home, "hops": hop.hops, "parent_id": hop.parent_id}
                reads.save_resume(self.run.db, source.id, resume)
                return [self._feed_request(url, hop, source, home)]
            await self.run.let_next_request_leave()
            return [self._read_feed(response, source, home)]
        except Stop as stop:
            return [FeedStopped(source, errand_of(response), stop)]

    def _read_feed(self, response: Response, source: Source, home: str) -> FeedRead:
        cache_control = header(response, "Cache-Control")
        silent_304 = response.status == 304 and not cache_control
        hint = None if silent_304 else max_age(cache_control)
        errand = errand_of(response)
        assert errand.exchange
        read = FeedRead(source, errand, response.url, home if home != source.url else None, hint)
        if response.status == 304:
            return read
        limit = self.run.policy.items_per_read  # under another, the same bytes give other entries
        digest = hashlib.sha256(response.body + str(limit).encode()).digest()
        read.edition = Edition(response.url, *validators_of(response), digest, errand.exchange.size)
        if digest != source.body_digest:
            memory = reads.feed_memory(self.run.db, source.id)
            try:
                read.feed = read_feed(
                    response.body,
                    response.url,
                    content_type(response),
                    limit=limit,
                    now=self.run.now(),
                    memory=memory,
                )
            except NotAFeed as error:
                raise Stop("failed", str(error)) from None
            except Exception as error:  # one strange feed must not end the run
                raise Stop("failed", f"the feed cannot be read ({type(error).__name__})") from None
        return read

    def feed_stopped(self, failure: Failure) -> Iterator[FeedStopped]:
        request, stop = stop_of(failure)
        yield FeedStopped(request.cb_kwargs["source"], errand_of(request), stop)

    def _next_page(self, line_is_idle: bool) -> Request | None:
        if self._hops:
            return self._hops.popleft()
        while offer := self._rounds.next_page(line_is_idle):
            page, turn = offer
            if turn.source_id in self._sources:
                return self._page_request(page.address, self._page_errand(page, turn))
            turn.returned = True
        return None

    def _page_errand(self, page: WaitingPage, turn: Turn) -> Errand:
        return Errand(
            kind="page",
            source_id=turn.source_id,
            typed_origin=origin_of(self._sources[turn.source_id].added_url),
            # Behind the feeds that are due, unless there are more of those than a run can read.
            rank=-math.inf if self._rounds.is_late() else self.run.now(),
            hops=page.hops,
            parent_id=page.parent_id,
            wants_type=lambda media_type: not media_type or "html" in media_type,
            page=page.url,
            turn=turn,
        )

    def _page_request(self, address: str, errand: Errand) -> Request:
        request = errand.request(
            address, _PAGE_TYPES, callback=self.parse_page, errback=self.page_stopped
        )
        request.meta["deltafetch_key"] = errand.page
        return request

    async def parse_page(self, response: Response) -> list[Fetched]:
        errand = errand_of(response)
        try:
            if response.status in REDIRECTS:
                address, hop = next_hop(response)
                hop.page = page_key(address)
                if hop.page == errand.page and address in (errand.page, response.url):
                    raise Stop("failed", "the page redirects to itself")
                if is_image(address):
                    raise Stop(
                        "failed", "the page redirects to an image, and the robot fetches none"
                    )
                return [PageMoved(errand, address, hop)]
            await self.run.let_next_request_leave()
            article = read_article(errand.parsed)
            if not article.text:
                raise Stop("failed", "no article text was found in the page")
            return [PageRead(errand, article)]
        except Stop as stop:
            return [PageStopped(errand, stop)]
        except Exception as error:  # one strange page must not end the run
            reason = f"the page cannot be read ({type(error).__name__})"
            return [PageStopped(errand, Stop("failed", reason))]
        finally:
            errand.parsed = None

    def page_stopped(self, failure: Failure) -> Iterator[PageStopped]:
        request, stop = stop_of(failure)
        yield PageStopped(errand_of(request), stop)

    def _on_stored(self, fetched: Fetched, new: int) -> None:
        match fetched:
            case FeedRead() | FeedStopped():
                self._rounds.feed_done(fetched.source.id, has_new_pages=new > 0)
            case PageMoved():
                self._hops.append(self._page_request(fetched.address, fetched.hop))
            case PageStopped(errand=Errand(turn=Turn() as turn)):
                turn.returned = not turn.used
