"""A job from start to end: its pages one after the other, and then its package."""

import asyncio
import logging
import platform
import socket
import ssl
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from scrapy.crawler import Crawler

from aubebot.common import addresses
from aubebot.common.keys import private_key
from aubebot.common.url_keys import site_key
from aubebot.evidence import layout, limits
from aubebot.evidence.browser import Chromium, launched
from aubebot.evidence.fetcher import Fetcher
from aubebot.evidence.job import Job
from aubebot.evidence.package import Package, Page
from aubebot.evidence.recorder import Recorder
from aubebot.evidence.relay import Relay
from aubebot.evidence.sealing import seal
from aubebot.evidence.timestamp import Authority
from aubebot.evidence.visit import Visit
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.fetch import Fetch, Kind
from aubebot.line.run import Run
from aubebot.line.scheduler import Scheduler

logger = logging.getLogger(__name__)


class Capture:
    def __init__(self, crawler: Crawler, job: Job, authority: Authority | None) -> None:
        self._crawler, self._job, self._authority = crawler, job, authority
        self._run = Run.of(crawler)
        self._key = private_key(self._run.config.home, "evidence")
        self._pages = [Page(number=n, url=url) for n, url in enumerate(job.urls, 1)]
        # For each page, the start page that led to it and its depth.
        self._trails = {url: (url, 0) for url in job.urls}

    async def make(self, program: str) -> bool:
        """Whether all went as the job asked. Even a capture that is cut off seals what it has."""
        run = self._run
        self._job.check_out()  # again, after the wait for the line
        async with launched(program, run.policy.user_agent) as chromium:
            self._begin(chromium)
            try:
                async with asyncio.timeout(run.clock.deadline - run.clock.now()):
                    await self._visit_all(chromium)
            except TimeoutError:
                logger.warning("The job has reached its limit of %d s.", limits.JOB_SECONDS)
            except BaseException:
                self._seal(None)
                raise
            # The browser closes meanwhile.
            sealing = asyncio.create_task(asyncio.to_thread(self._seal, self._authority))
        stamped = await asyncio.shield(sealing)
        wanted = [p for p in self._pages if p.outcome == "failed" or not p.found_on]
        return stamped and all(page.outcome == "captured" for page in wanted)

    def _begin(self, chromium: Chromium) -> None:
        job, run = self._job, self._run
        self._package = package = Package(job.out, run.clock.now)
        package.pages = self._pages
        self._recorder = Recorder(self._crawler, package, job.credentials)
        self._fetcher = Fetcher(self._crawler, package, job.credentials)
        self._software = chromium.facts | {
            "aubebot": _own_version(),
            **{name: version(name) for name in ("playwright", "scrapy")},
            "python": platform.python_version(),
            "tls": ssl.OPENSSL_VERSION,
            "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        }
        self._summary: dict[str, Any] = job.as_json() | {
            "operator": job.operator or run.policy.operator,
            "started_at": package.time(),
            "user_agent": run.policy.user_agent,
            "machine": socket.gethostname(),
            "run_id": run.id,
            "software": self._software,
            "limits": {k.lower(): v for k, v in vars(limits).items() if k.isupper() and k != "MIB"}
            | {"page_seconds": job.page_seconds, "page_requests": job.page_requests}
            | {name: getattr(run.policy, name) for name in ("host_gap_seconds", "request_seconds")},
        }
        about = f"software: AubeBot {_own_version()}\r\nformat: WARC File Format 1.1\r\n"
        record = package.warc.add("warcinfo", package.time(), about.encode(), {})
        package.log("job began", record=record, **self._summary)

    async def _visit_all(self, chromium: Chromium) -> None:
        package, job = self._package, self._job
        for page in self._pages:  # it grows as links are found
            if page.number > 1:
                package.flush(self._pages[page.number - 2])
                # Whichever host it is on: two pages may share the hosts of their resources.
                await asyncio.sleep(self._run.policy.host_gap_seconds + MARGIN_SECONDS)
            start, depth = self._trails[page.url]
            self._recorder.page, page.started_at = page, package.time()
            package.log("page began", page=page.number, url=page.url)
            in_scope = partial(_on_same_site, start) if depth else bool
            origin = addresses.origin_of(start)
            # robots.txt, and the gap after it, overlap the opening of the tab.
            ahead = Fetch(kind=Kind.CAPTURE, typed_origin=origin)
            Scheduler.of(self._crawler).prepare(ahead.request(addresses.normal(page.url)))
            relay = Relay(chromium.requests, self._fetcher, package, job, page, origin, in_scope)
            visit = Visit(package, page, relay, job.page_seconds)
            await visit.make(chromium)
            if page.outcome == "captured" and depth < job.depth:
                self._follow(page, visit.links)
            package.close_page(page, self._software)
            self._run.stats.count(f"captures/{page.outcome}")
            self._tell(page, relay.departures)

    def _follow(self, page: Page, links: list[str]) -> None:
        start, depth = self._trails[page.url]
        reached = {other.final_url for other in self._pages}
        for link in links:
            try:
                url = addresses.normal(link)
            except ValueError:
                continue
            if url in self._trails or url in reached or not _on_same_site(start, url):
                continue
            if len(self._pages) >= self._job.max_pages:
                self._package.omit(page, url, "limit", f"{self._job.max_pages} pages a job")
            else:
                self._trails[url] = start, depth + 1
                self._pages.append(Page(number=len(self._pages) + 1, url=url, found_on=page.url))

    def _tell(self, page: Page, departures: list[str]) -> None:
        if page.outcome == "captured":
            lacks = len(page.not_captured)
            more = f", {lacks} listed as not captured" if lacks else ""
            logger.info("Captured %s (HTTP %s%s)", page.url, page.status, more)
        else:
            logger.warning("%s: %s (%a)", page.url, page.outcome, page.detail or page.cause)
        for url in departures[:1]:
            if url not in self._trails and url != page.final_url:
                logger.warning("%s tried to go on to %a, outside the job.", page.url, url[:300])

    def _seal(self, authority: Authority | None) -> bool:
        """False if a timestamp was wanted and could not be had."""
        package, out = self._package, self._job.out
        for page in self._pages:
            if page.started_at and not page.finished_at:
                package.close_page(page, self._software)
        complete = all(page.outcome != "failed" for page in self._pages)
        summary = self._summary | {"finished_at": package.time(), "complete": complete}
        problem = seal(package, summary, self._key, authority, out)
        if problem:
            logger.error("The package has no timestamp: %s.", problem)
        signer = layout.fingerprint(self._key.public_key())
        if complete:
            logger.info("Wrote %s, signed by %s", out, signer)
        else:
            logger.error("Wrote %s, marked INCOMPLETE, signed by %s", out, signer)
        return not problem


def _own_version() -> str:
    try:
        return version("aubebot")
    except PackageNotFoundError:  # a checkout that was never installed
        return "unknown"


def _on_same_site(start: str, url: str) -> bool:
    return site_key(start) == site_key(url)
