"""Answers the requests that the browser makes during one page's visit, one at a time."""

import asyncio
import base64
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from aubebot.common import addresses
from aubebot.common.limits import MIB, REDIRECTS
from aubebot.common.redirects import TOO_MANY
from aubebot.evidence import gate, limits
from aubebot.evidence.answers import Answers, Question, Trail
from aubebot.evidence.fetcher import Download, Fetcher
from aubebot.evidence.job import Job
from aubebot.evidence.package import Page
from aubebot.evidence.shortfalls import Shortfalls
from aubebot.evidence.warc import RawHeaders
from aubebot.line.fetch import BodyLimit, Fetch, Kind, Stop, Timing

Paused = dict[str, Any]  # a Fetch.requestPaused event
Objection = tuple[str, str | None]  # a cause and a detail
_SLOW_SECONDS = 1
_LIMITS = {
    "page_seconds": "s a page",
    "page_requests": "requests a page",
    "page_mib": "MiB a page",
}


class Relay:
    def __init__(
        self,
        session: CDPSession,
        fetcher: Fetcher,
        shortfalls: Shortfalls,
        job: Job,
        page: Page,
        typed_origin: str,
        in_scope: Callable[[str], bool],
    ) -> None:
        self._session, self._fetcher, self._shortfalls = session, fetcher, shortfalls
        self._job, self._page = job, page
        self._typed_origin, self._in_scope = typed_origin, in_scope
        self.main_frame = ""
        # The page's own request, still paused, and the answer at the end of its redirects.
        self.document: asyncio.Future[tuple[Paused, Download]] = asyncio.Future()
        self.departures: list[str] = []  # where the page tried to take the browser
        self.answers = Answers()
        self.asked_for: set[str] = set()
        self.progress = 0  # answers that were new or slow, unlike those to a heartbeat
        self._paths: set[str] = set()
        self.asked = 0  # by the page, which has settled once this stops growing
        self.ending: Objection | None = None  # why nothing more may leave
        self._ended: asyncio.Future[None] = asyncio.Future()
        self._tasks: set[asyncio.Task[None]] = set()
        self._fault: BaseException | None = None
        self._line = asyncio.Lock()
        self._redirected: dict[str, tuple[int, Trail]] = {}  # with its ledger row, by request id
        self._sent = self._bytes = 0

    def on_request(self, paused: Paused) -> None:
        if not _is_browsers_own(paused):
            self.asked += 1
            self.asked_for.add(paused["request"]["url"])
        self._tasks.add(task := asyncio.create_task(self._serve(paused)))
        task.add_done_callback(self._on_served)

    def end(self, cause: str, detail: str | None = None) -> None:
        if not self.ending:
            self.ending = cause, detail
            self._ended.set_result(None)

    def end_at(self, limit: str, value: int) -> None:
        if not self.ending:
            self.end("limit", f"{value} {_LIMITS[limit]}")
            self._shortfalls.reach(limit, value)
            self._shortfalls.omit(self._page.url, "limit", f"{value} {_LIMITS[limit]}")

    def depart(self, url: str) -> None:
        """The page has tried to go on to another address."""
        self.departures.append(url)
        self._shortfalls.omit(url, "navigation")
        self._shortfalls.warn("moved", url)

    async def caught_up(self) -> None:
        """Wait for the requests made so far, or until no more may leave."""
        for task in list(self._tasks):
            await asyncio.wait((task, self._ended), return_when=asyncio.FIRST_COMPLETED)

    async def drained(self) -> None:
        """Wait for the requests made so far."""
        if self._tasks:
            await asyncio.wait(self._tasks)
        if self._fault:
            raise self._fault

    def abandon(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def show(self, paused: Paused, answer: Download) -> None:
        assert answer.exchange and answer.exchange.status
        credentials = self._fetcher.credentials
        document = paused["resourceType"] == "Document"
        headers = gate.headers_to_show(
            answer.exchange.raw_headers,
            document=document,
            inert=document and answer.may_be_wall,
            cookies=not (credentials and credentials.covers(paused["request"]["url"])),
        )
        # Chromium takes a 407 for its proxy's.
        status = 200 if answer.is_refusal or answer.exchange.status == 407 else None
        await self._fulfil(paused, status or answer.exchange.status, headers, answer.body or b"")

    async def deny(self, paused: Paused) -> None:
        # "Aborted" leaves a frame as it is, where any other reason would show an error page.
        await self._tell("Fetch.failRequest", paused, errorReason="Aborted")

    def _on_served(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (fault := task.exception()):
            self._fault = fault
            if not self.document.done():
                self.document.set_exception(fault)

    async def _serve(self, paused: Paused) -> None:
        request = paused["request"]
        url = request["url"]
        on_top = paused["resourceType"] == "Document" and paused.get("frameId") == self.main_frame
        if on_top and not self.document.done():
            return await self._serve_document(paused)
        if not self.document.done() or _is_browsers_own(paused):
            return await self.deny(paused)  # not this page's
        if headers := gate.preflight_answer(request):
            return await self._fulfil(paused, 204, headers, b"")
        if not (objection := gate.objection(paused, self._job)):
            if on_top:
                self.depart(url)
                return await self.deny(paused)
            answer = await self._resource(paused)
            if isinstance(answer, Download):
                return await self.show(paused, answer)
            objection = answer
        self._shortfalls.omit(url, *objection)
        if objection[0] == "limit" and self.ending and paused["resourceType"] in gate.BY_SCRIPT:
            return None  # left waiting: a failure would change the page just before its picture
        if objection != ("refused", "HTTP 401"):  # which any visitor without a login is told
            first_url = self._trail(paused)[1][0].url
            self._shortfalls.withhold(first_url, paused["resourceType"], objection[0])
        return await self.deny(paused)

    async def _serve_document(self, paused: Paused) -> None:
        if self._in_scope(paused["request"]["url"]):
            answer = await self._fetch(paused, Kind.CAPTURE)
        else:
            answer = Download(stop=Stop("forbidden", "it redirects out of the job's scope"))
        if answer.is_redirect:
            await self.show(paused, answer)
        elif not self.document.done():
            self.document.set_result((paused, answer))

    async def _resource(self, paused: Paused) -> Download | Objection:
        delay = None
        if paused["resourceType"] in gate.BY_SCRIPT:
            delay = self.answers.poll_delay(self._trail(paused)[1][-1])
        if delay:
            await asyncio.sleep(delay)
        kind = Kind.QUERY if paused["request"]["method"] == "POST" else Kind.RESOURCE
        async with self._line:
            if objection := self._over_limit():
                return objection
            answer = await self._fetch(paused, kind, afresh=delay is not None)
            return self._judge_resource(paused, answer) or answer

    def _trail(self, paused: Paused) -> tuple[int | None, Trail]:
        """The ledger row that redirected to this request, and the requests up to this one."""
        request, headers = paused["request"], gate.headers_to_send(paused["request"])
        parent_id, trail = self._redirected.get(paused.get("redirectedRequestId", ""), (None, ()))
        varying = headers.get("accept"), headers.get("origin"), gate.body_of(request)
        return parent_id, (*trail, Question(request["method"], request["url"], *varying))

    async def _fetch(self, paused: Paused, kind: Kind, afresh: bool = False) -> Download:
        parent_id, trail = self._trail(paused)
        if (hops := len(trail) - 1) > REDIRECTS:
            return Download(stop=Stop("failed", TOO_MANY))
        if afresh or not (answer := self.answers.known(trail)):
            began, path = time.monotonic(), trail[-1].url.partition("?")[0]
            answer = await self._send(paused["request"], kind, hops, parent_id)
            self.answers.add(trail, answer)
            is_slow = not afresh and time.monotonic() - began > _SLOW_SECONDS
            self.progress += is_slow or path not in self._paths
            self._paths.add(path)
        if answer.exchange and answer.is_redirect:
            self._redirected[paused["requestId"]] = answer.exchange.ledger_id, trail
        return answer

    async def _send(
        self, request: dict[str, Any], kind: Kind, hops: int, parent_id: int | None
    ) -> Download:
        try:
            url = addresses.normal(request["url"])
        except ValueError as error:
            return Download(stop=Stop("forbidden", str(error)))
        is_page = kind is Kind.CAPTURE
        max_bytes = limits.DOCUMENT_BYTES if is_page else limits.RESOURCE_BYTES
        fetch = Fetch(
            kind=kind,
            typed_origin=self._typed_origin,
            timing=Timing(paced=is_page),
            hops=hops,
            parent_id=parent_id,
            body_limit=BodyLimit(max_bytes, cut=True, wants_type=gate.is_finite),
        )
        options = {"method": request["method"], "headers": gate.headers_to_send(request)}
        options["body"] = gate.body_of(request)
        answer = await self._fetcher.fetch(self._page, fetch, url, request["url"], **options)
        self._sent += answer.exchange is not None
        self._bytes += len(answer.body or b"")
        return answer

    def _over_limit(self) -> Objection | None:
        if self._sent >= self._job.page_requests:
            self.end_at("page_requests", self._job.page_requests)
        if self._bytes >= limits.PAGE_BYTES:
            self.end_at("page_mib", limits.PAGE_BYTES // MIB)
        return self.ending

    def _judge_resource(self, paused: Paused, answer: Download) -> Objection | None:
        """Why the browser does not get this answer."""
        url, exchange, stop = paused["request"]["url"], answer.exchange, answer.stop
        if stop and answer.is_refusal and exchange:
            # A bare 403 is about one file. A 429 or a challenge from the site is about us.
            about_us = exchange.status == 429 or stop.reason != f"HTTP {exchange.status}"
            own = addresses.host_of(url) == addresses.host_of(self._page.final_url or "")
            if about_us and own:
                self.end("refused", f"{stop.reason} at {url}")
        if stop and (answer.is_refusal or answer.body is None):
            return answer.why
        if exchange and exchange.cut_short:
            if not answer.body:
                return "live", "an endless stream"
            self._page.limits["resource_mib"] = mib = limits.RESOURCE_BYTES // MIB
            return "limit", f"{mib} MiB a resource"
        if stop:  # such as a 404, which the page may want to handle
            self._shortfalls.omit(url, *answer.why)
            self._shortfalls.has_broken_script |= paused["resourceType"] == "Script"
            if stop.transient:  # a visitor may well have fared better
                self._shortfalls.withhold(url, paused["resourceType"], stop.outcome)
        return None

    async def _fulfil(self, paused: Paused, status: int, headers: RawHeaders, body: bytes) -> None:
        await self._tell(
            "Fetch.fulfillRequest",
            paused,
            responseCode=status,
            responsePhrase="-",  # Chromium rejects a status that it has no phrase for
            binaryResponseHeaders=_base64(b"\0".join(b"%s: %s" % pair for pair in headers)),
            body=_base64(body),
        )

    async def _tell(self, method: str, paused: Paused, **values: Any) -> None:
        with suppress(Error):  # the page has dropped the request
            await self._session.send(method, {"requestId": paused["requestId"]} | values)


def _is_browsers_own(paused: Paused) -> bool:
    url: str = paused["request"]["url"]
    return url.endswith("/favicon.ico") and paused["resourceType"] == "Other"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
