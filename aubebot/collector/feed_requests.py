"""One read of a source: its requests, and what becomes of their answers."""

from collections.abc import Callable
from dataclasses import replace

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.collector.admission import admit
from aubebot.collector.home_page import feed_to_adopt
from aubebot.collector.index_read import IndexRead
from aubebot.collector.read_feed import fill, unread
from aubebot.collector.results import FeedRead, FeedStopped
from aubebot.common import limits
from aubebot.common.addresses import origin_of
from aubebot.line.fetch import BodyLimit, FeedFetch, Stop, Timing, fetch_of, stop_of
from aubebot.line.redirects import PERMANENT, REDIRECTS, next_hop
from aubebot.line.run import Run
from aubebot.middlewares.conditional import note_unchanged
from aubebot.reading.feeds.sitemap import Index
from aubebot.reading.feeds.web_page import WebPage
from aubebot.store import index_sitemaps, reads, source_kinds
from aubebot.store.reads import Source

_FEED_TYPES = "application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.8"


class FeedRequests:
    def __init__(self, crawler: Crawler, save: Callable[[FeedRead | FeedStopped], None]) -> None:
        """Each read ends in one call of `save`."""
        self._crawler, self._run, self._save = crawler, Run.of(crawler), save

    def first(self, source: Source, timing: Timing) -> Request:
        """The request that begins a read, or resumes one that an earlier run left."""
        resume = source.resume or {}
        fetch = FeedFetch(
            source_id=source.id,
            typed_origin=typed_origin(source),
            timing=timing,
            body_limit=BodyLimit(limits.FEED_BYTES),
            hops=resume.get("hops", 0),
            parent_id=resume.get("parent_id"),
        )
        if "index" in resume:
            read = FeedRead(source, fetch, resume["index"], None, None, "sitemap index")
            if request := IndexRead(self._crawler, read, self._save).next_request():
                return request
        address = source.advertised_url or source.url
        if "url" not in resume:
            return self._request(address, replace(fetch, parent_id=None), source, address)
        return self._request(resume["url"], fetch, source, resume["home"])

    def _request(self, url: str, fetch: FeedFetch, source: Source, home: str) -> Request:
        """`home` is the last address that permanent redirects alone have led to."""
        known = url == source.validated_url
        fetch.validators = (source.etag, source.last_modified) if known else (None, None)
        return fetch.request(
            url,
            _FEED_TYPES,
            callback=self._answered,
            errback=self._stopped,
            cb_kwargs={"fetch": fetch, "source": source, "home": home},
        )

    async def _answered(
        self, response: Response, fetch: FeedFetch, source: Source, home: str
    ) -> list[Request]:
        try:
            if response.status in REDIRECTS:
                url, hop = next_hop(response, fetch)
                if response.status in PERMANENT and response.url == home:
                    home = url
                return [self._carry_on(url, hop, source, home)]
            await self._run.wire.let_next_request_leave()
            read = unread(response, fetch, source, home)
            instead = await fill(self._run, read, response)
            if isinstance(instead, WebPage):
                return [self._adopt(read, instead)]
            if instead is None and read.feed is None:  # a 304, or the same body
                note_unchanged(self._crawler, response)
            if read.kind == "sitemap index":
                return await self._read_index(read, instead).go_on()
            admit(self._crawler, read, self._save)
        except Stop as stop:
            self._save(FeedStopped(source, fetch, stop))
        return []

    def _carry_on(self, url: str, fetch: FeedFetch, source: Source, home: str) -> Request:
        """A further request of the read, which the next run makes if this one cannot."""
        resume = {"url": url, "home": home, "hops": fetch.hops, "parent_id": fetch.parent_id}
        reads.save_resume(self._run.db, source.id, resume)
        return self._request(url, fetch, source, home)

    def _adopt(self, read: FeedRead, page: WebPage) -> Request:
        url = feed_to_adopt(self._run, read, page)
        source = replace(read.source, kind="home page", advertised_url=url)
        return self._carry_on(url, _listed_by(read), source, url)

    def _read_index(self, read: FeedRead, index: Index | None) -> IndexRead:
        """No `index`: it is unchanged, though its sitemaps may not be."""
        db, source = self._run.db, read.source
        with db.transaction():
            if index is not None:
                index_sitemaps.replace(db, source.id, index.sitemaps)
            if read.edition:
                reads.index_received(db, source, read.edition)
            listed = [part.url for part in index_sitemaps.current(db, source.id)]
            source_kinds.note_answer(db, read.request_id, "sitemap index", listed)
            reads.save_resume(db, source.id, {"index": read.url, "parent_id": read.request_id})
        return IndexRead(self._crawler, replace(read, fetch=_listed_by(read)), self._save)

    def _stopped(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        self._save(FeedStopped(request.cb_kwargs["source"], fetch_of(request), stop))


def _listed_by(read: FeedRead) -> FeedFetch:
    """For an address in that answer, which has its own count of redirects."""
    return replace(read.fetch, hops=0, parent_id=read.request_id, exchange=None)


def typed_origin(source: Source) -> str | None:
    return source.typed_url and origin_of(source.typed_url)
