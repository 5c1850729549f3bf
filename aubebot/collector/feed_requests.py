"""One read of a source: its requests, and what becomes of their answers."""

from collections.abc import Callable

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.collector.admission import admit
from aubebot.collector.read_feed import feed_read
from aubebot.collector.results import FeedRead, FeedStopped
from aubebot.common import limits
from aubebot.common.addresses import origin_of
from aubebot.line.fetch import BodyLimit, FeedFetch, Stop, Timing, fetch_of, stop_of
from aubebot.line.redirects import PERMANENT, REDIRECTS, next_hop
from aubebot.line.run import Run
from aubebot.middlewares.conditional import note_unchanged
from aubebot.store import reads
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
        url = resume.get("url", source.url)
        return self._request(url, fetch, source, resume.get("home", source.url))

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
                resume = {"url": url, "home": home, "hops": hop.hops, "parent_id": hop.parent_id}
                reads.save_resume(self._run.db, source.id, resume)
                return [self._request(url, hop, source, home)]
            await self._run.wire.let_next_request_leave()
            read = await feed_read(self._run, response, fetch, source, home)
            if read.feed is None:  # a 304, or the same body
                note_unchanged(self._crawler, response)
            admit(self._crawler, read, self._save)
        except Stop as stop:
            self._save(FeedStopped(source, fetch, stop))
        return []

    def _stopped(self, failure: Failure) -> None:
        request, stop = stop_of(failure)
        self._save(FeedStopped(request.cb_kwargs["source"], fetch_of(request), stop))


def typed_origin(source: Source) -> str | None:
    return source.typed_url and origin_of(source.typed_url)
