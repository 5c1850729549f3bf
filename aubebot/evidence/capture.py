"""A job from start to end: its pages one after the other, and then its package."""

import asyncio
import logging
import platform
import shutil
import socket
import ssl
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from scrapy.crawler import Crawler

from aubebot.common import addresses
from aubebot.common.keys import private_key
from aubebot.common.url_keys import site_key
from aubebot.common.words import counted
from aubebot.evidence import layout, limits, links
from aubebot.evidence.authority import Authority
from aubebot.evidence.browser import Chromium, launched
from aubebot.evidence.fetcher import Fetcher
from aubebot.evidence.job import Job
from aubebot.evidence.package import Package, Page
from aubebot.evidence.recorder import Recorder
from aubebot.evidence.relay import Relay
from aubebot.evidence.sealing import seal, warm_up
from aubebot.evidence.shortfalls import Shortfalls
from aubebot.evidence.visit import Visit
from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.fetch import Fetch, Kind
from aubebot.line.run import Run
from aubebot.line.scheduler import Scheduler

logger = logging.getLogger(__name__)

_WARNINGS = {
    "stopped": "its content may depend on {!a}, which it did not get",
    "moved": "it tried to go on to {!a}",
    "blank": "it shows little or no content",
    "waiting": "it was still waiting: {!a}",
    "cut": "part of it is not in the pictures",
    "limit": "it reached a limit: {}",
}
_PAUSES = {
    "pause_asked": "the site asked for a pause until {}",
    "pause_chosen": "the robot chose to leave the site alone until {}: its own back-off",
}


class Capture:
    def __init__(self, crawler: Crawler, job: Job, authority: Authority | None) -> None:
        self._crawler, self._job, self._authority = crawler, job, authority
        self._run = Run.of(crawler)
        self._key = private_key(self._run.config.home, "evidence")
        self._pages = [Page(number=n, url=url) for n, url in enumerate(job.urls, 1)]
        # For each page, the start page that led to it and its depth.
        self._trails = {url: (url, 0) for url in job.urls}
        self._marks: dict[str, str] = {}  # what any link to an address has said against it

    async def make(self, program: str) -> bool:
        """Whether all went as the job asked. Even a capture that is cut off seals what it has."""
        run = self._run
        self._job.check_out()  # again, after the wait for the line
        asyncio.get_running_loop().run_in_executor(None, warm_up, self._authority)
        self._begin()
        self._begin_page(self._pages[0])
        async with AsyncExitStack() as stack:
            try:
                browser = launched(program, run.policy.user_agent, self._job.browser)
                chromium = await stack.enter_async_context(browser)
            except BaseException:  # there is nothing to keep
                self._recorder.stop()
                shutil.rmtree(self._package.folder)
                raise
            self._software.update(chromium.facts)
            self._package.log("browser started", **chromium.facts)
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

    def _begin(self) -> None:
        job, run = self._job, self._run
        self._package = package = Package(job.out, run.clock.now)
        package.pages = self._pages
        self._recorder = Recorder(self._crawler, package, job.credentials)
        self._fetcher = Fetcher(self._crawler, package, job.credentials)
        self._software: dict[str, Any] = {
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
            | {"window": job.browser.window}
            | {name: getattr(run.policy, name) for name in ("host_gap_seconds", "request_seconds")},
        }
        about = f"software: AubeBot {_own_version()}\r\nformat: WARC File Format 1.1\r\n"
        record = package.warc.add("warcinfo", package.time(), about.encode(), {})
        package.log("job began", record=record, **self._summary)

    def _begin_page(self, page: Page) -> None:
        self._recorder.page, page.started_at = page, self._package.time()
        self._package.log("page began", page=page.number, url=page.url)
        # robots.txt, and the gap after it, overlap the start of the browser or of the tab.
        origin = addresses.origin_of(self._trails[page.url][0])
        ahead = Fetch(kind=Kind.CAPTURE, typed_origin=origin)
        Scheduler.of(self._crawler).prepare(ahead.request(addresses.normal(page.url)))

    async def _visit_all(self, chromium: Chromium) -> None:
        package, job = self._package, self._job
        for page in self._pages:  # it grows as links are found
            if page.number > 1:
                package.flush(self._pages[page.number - 2])
                # Whichever host it is on: two pages may share the hosts of their resources.
                await asyncio.sleep(self._run.policy.host_gap_seconds + MARGIN_SECONDS)
                self._begin_page(page)
            start, depth = self._trails[page.url]
            origin = addresses.origin_of(start)
            shortfalls, in_scope = Shortfalls(package, page), partial(self._may_lead_to, page)
            relay = Relay(chromium.requests, self._fetcher, shortfalls, job, page, origin, in_scope)
            visit = Visit(package, page, job, relay, shortfalls)
            await visit.make(chromium)
            if page.outcome in ("captured", "partial") and depth < job.depth:
                self._follow(page, visit.links)
            package.close_page(page, self._software)
            self._run.stats.count(f"captures/{page.outcome}")
            _tell(page)

    def _may_lead_to(self, page: Page, url: str) -> bool:
        """Whether the page's own request, or a redirect of it, may go to this address."""
        job, (start, depth) = self._job, self._trails[page.url]
        if url.rstrip("/") == page.url.partition("#")[0].rstrip("/") or url in job.urls:
            return True
        if depth:
            return _on_same_site(start, url) and not self._objection(url)
        return not (job.credentials and links.names_action(url))

    def _objection(self, url: str) -> str | None:
        job = self._job
        return links.objection(url, self._marks.get(url), job.follow, job.credentials is not None)

    def _follow(self, page: Page, found: list[tuple[str, str | None]]) -> None:
        (start, depth), urls = self._trails[page.url], []
        for link, mark in found:
            with suppress(ValueError):
                urls.append(url := addresses.normal(link))
                if mark:
                    self._marks[url] = mark
        reached = {other.final_url for other in self._pages}
        for url in dict.fromkeys(urls):
            if url in self._trails or url in reached or not _on_same_site(start, url):
                continue
            if cause := self._objection(url):
                if len(page.skipped_links) < limits.PAGE_OMISSIONS:
                    page.skipped_links.append({"url": url, "cause": cause})
            elif len(self._pages) >= self._job.max_pages:
                page.limits["max_pages"] = self._job.max_pages
                self._package.omit(page, url, "limit", f"{self._job.max_pages} pages a job")
            else:
                self._trails[url] = start, depth + 1
                self._pages.append(Page(number=len(self._pages) + 1, url=url, found_on=page.url))

    def _seal(self, authority: Authority | None) -> bool:
        """False if the package lacks something, such as a timestamp that was wanted."""
        package, out = self._package, self._job.out
        for page in self._pages:
            if page.started_at and not page.finished_at:
                package.close_page(page, self._software)
        complete = all(page.outcome != "failed" for page in self._pages)
        summary = self._summary | {"finished_at": package.time(), "complete": complete}
        problems = seal(package, summary, self._key, authority, out)
        for problem in problems:
            logger.error("%s", problem)
        signer = layout.fingerprint(self._key.public_key())
        if complete:
            logger.info("Wrote %s, signed by %s", out, signer)
        else:
            logger.error("Wrote %s, marked INCOMPLETE, signed by %s", out, signer)
        return not problems


def _tell(page: Page) -> None:
    if page.outcome == "captured":
        lacks = len(page.not_captured)
        more = f", {lacks} listed as not captured" if lacks else ""
        logger.info("Captured %s (HTTP %s%s)", page.url, page.status, more)
    elif page.outcome == "partial":
        reached = ", ".join(f"{name} = {value}" for name, value in page.limits.items())
        for warning in page.warnings:
            why = _WARNINGS[warning["cause"]].format(warning["detail"] or reached)
            logger.warning("%s: partial (%s)", page.url, why)
    else:
        why = _PAUSES.get(page.cause or "", "{}").format(page.detail or page.cause)
        logger.warning("%s: %s (%a)", page.url, page.outcome, why)
    if page.skipped_links:
        logger.info("Skipped %s of %s", counted(len(page.skipped_links), "link"), page.url)


def _own_version() -> str:
    try:
        return version("aubebot")
    except PackageNotFoundError:  # a checkout that was never installed
        return "unknown"


def _on_same_site(start: str, url: str) -> bool:
    return site_key(start) == site_key(url)
