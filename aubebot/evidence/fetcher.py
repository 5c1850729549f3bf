"""Takes the browser's requests down the line that every spider uses."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from aubebot.common.addresses import host_of, origin_of
from aubebot.evidence import limits
from aubebot.evidence.credentials import Credentials
from aubebot.evidence.layout import as_time
from aubebot.evidence.package import Package, Page
from aubebot.line import redirects
from aubebot.line.fetch import Exchange, Fetch, Stop
from aubebot.line.run import Run
from aubebot.store import robots


@dataclass(frozen=True)
class Download:
    exchange: Exchange | None = None  # None: nothing was sent
    body: bytes | None = None  # decoded. None: nothing usable came back
    stop: Stop | None = None
    pause: tuple[str, str] | None = None  # whose choice the host's pause was, and its end

    @property
    def why(self) -> tuple[str, str]:
        """The stop's cause and detail, as the package records them."""
        assert self.stop
        return self.pause or (self.stop.outcome, self.stop.reason)

    @property
    def is_redirect(self) -> bool:
        if self.stop or not self.exchange or self.exchange.status not in redirects.REDIRECTS:
            return False
        return any(name.lower() == b"location" and v for name, v in self.exchange.raw_headers)

    @property
    def is_refusal(self) -> bool:
        return self.stop is not None and self.stop.outcome == "refused"

    @property
    def may_be_wall(self) -> bool:
        """A challenge that we do not recognise often comes as a 503."""
        return self.is_refusal or (self.stop is not None and self.stop.transient)

    @property
    def deserves_second_try(self) -> bool:
        """A second try is a request of its own, in the ledger and in the package."""
        if exchange := self.exchange:
            # A server may drop a kept socket just as a request leaves on it.
            return exchange.on_kept_socket and not (exchange.status or exchange.timed_out)
        # The line waits only so long, and robots.txt may have just named a longer Crawl-delay.
        return self.stop is not None and self.stop.outcome == "postponed"


class Fetcher:
    def __init__(self, crawler: Crawler, package: Package, credentials: Credentials | None) -> None:
        self.credentials = credentials
        self._crawler = crawler
        self._run = Run.of(crawler)
        self._package = package
        self._refused: dict[str, str] = {}
        self._robots: dict[str, dict[str, Any]] = {}

    async def fetch(
        self, page: Page, fetch: Fetch, url: str, browser_url: str, **options: Any
    ) -> Download:
        """`options` are a request's method, headers and body. Ask for one thing at a time."""
        if url in self._refused:
            return Download(stop=Stop("refused", f"{self._refused[url]}, earlier in this job"))
        if self.credentials:
            options["headers"] = self.credentials.added_to(options["headers"], url)
        for _ in range(2):
            if postponed := await self._wait_for_turn(host_of(url), fetch.timing.paced):
                return postponed
            answer = await self._send(sent := replace(fetch), url, browser_url, options)
            if not answer.deserves_second_try:
                break
        if answer.stop and answer.is_refusal:
            self._refused[url] = answer.stop.reason
        if sent.robots_id or (answer.stop and answer.stop.outcome == "disallowed"):
            page.robots[origin_of(url)] = self._robots_obeyed(origin_of(url))
        return answer

    async def _wait_for_turn(self, host: str, paced: bool) -> Download | None:
        run = self._run
        known = run.pace.host(host)
        if known.paused_until > run.clock.now() + (run.clock.max_wait if paced else 0):
            end = as_time(known.paused_until)
            pause = "pause_asked" if known.pause_asked else "pause_chosen", end
            return Download(stop=Stop("postponed", known.whose_pause(end)), pause=pause)
        wait = run.pace.ready_at(host, paced) - run.clock.now()
        if wait > limits.CRAWL_DELAY_SECONDS + 1:
            longest = f"a job waits {limits.CRAWL_DELAY_SECONDS} s at most"
            reason = f"{host} asks for {wait:.0f} s between pages; {longest}"
            return Download(stop=Stop("postponed", reason))
        if wait > run.clock.max_wait:
            await asyncio.sleep(wait)
        return None

    async def _send(
        self, fetch: Fetch, url: str, browser_url: str, options: dict[str, Any]
    ) -> Download:
        ended: asyncio.Queue[Response | Failure] = asyncio.Queue()
        request = fetch.request(url, callback=ended.put_nowait, errback=ended.put_nowait, **options)
        request.meta["browser_url"] = browser_url
        self._crawler.engine.crawl(request)
        result = await ended.get()
        stop = None
        if isinstance(result, Failure):
            if not isinstance(result.value, Stop):
                result.raiseException()
            stop = result.value
        response = stop.response if stop else result
        body = response.body if isinstance(response, Response) else None
        if body and self.credentials:
            body = self.credentials.redact(body)
        return Download(fetch.exchange, body, stop)

    def _robots_obeyed(self, origin: str) -> dict[str, Any]:
        """From the store, as the answer on the wire may have been "not modified"."""
        if origin not in self._robots:
            url, file = robots.load_for(self._run.db, origin)
            assert file
            path = self._package.keep_shared("robots", ".txt", file.body) if file.body else None
            self._robots[origin] = {
                "url": url,
                "fetched_at": as_time(file.fetched_at),
                "file": path,
            }
        return self._robots[origin]
