"""Answers the requests that the browser makes during one page's visit, one at a time."""

import asyncio
import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from aubebot.common import addresses
from aubebot.common.limits import MIB, REDIRECTS
from aubebot.common.redirects import TOO_MANY
from aubebot.evidence import gate, limits
from aubebot.evidence.fetcher import Download, Fetcher
from aubebot.evidence.job import Job
from aubebot.evidence.package import Package, Page
from aubebot.evidence.warc import RawHeaders
from aubebot.line import redirects
from aubebot.line.fetch import BodyLimit, Fetch, Kind, Stop, Timing

Paused = dict[str, Any]  # a Fetch.requestPaused event
Trail = tuple[str, ...]  # the requests of a redirect chain, in order


class Relay:
    def __init__(
        self,
        session: CDPSession,
        fetcher: Fetcher,
        package: Package,
        job: Job,
        page: Page,
        typed_origin: str,
        in_scope: Callable[[str], bool],
    ) -> None:
        self._session, self._fetcher, self._package = session, fetcher, package
        self._job, self._page = job, page
        self._typed_origin, self._in_scope = typed_origin, in_scope
        self.main_frame = ""
        # The page's own request, still paused, and the answer at the end of its redirects.
        self.document: asyncio.Future[tuple[Paused, Download]] = asyncio.Future()
        self.departures: list[str] = []  # where the page tried to take the browser
        self.asked = 0  # by the page, which has settled once this stops growing
        self.ending: tuple[str, str | None] | None = None  # why nothing more may leave
        self._tasks: set[asyncio.Task[None]] = set()
        self._fault: BaseException | None = None
        self._line = asyncio.Lock()
        self._redirected: dict[str, tuple[int, Trail]] = {}  # with its ledger row, by request id
        # A page that asks again is told the same. A redirect is remembered with the way that led
        # to it, as a site may set a cookie and send the browser back to the same address.
        self._answers: dict[str | Trail, Download] = {}
        self._sent = self._bytes = 0

    def on_request(self, paused: Paused) -> None:
        self.asked += not _is_browsers_own(paused)
        self._tasks.add(task := asyncio.create_task(self._serve(paused)))
        task.add_done_callback(self._on_served)

    def end(self, cause: str, detail: str | None = None) -> None:
        self.ending = self.ending or (cause, detail)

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
        if not (objection := gate.objection(paused)) and on_top:
            self.departures.append(url)
            objection = "navigation", None
        if not objection:
            async with self._line:
                if not (objection := self.ending or self._over_limit()):
                    answer = await self._fetch(paused, Kind.RESOURCE)
                    objection = self._judge_resource(url, answer)
        if not objection:
            return await self.show(paused, answer)
        self._package.omit(self._page, url, *objection)
        return await self.deny(paused)

    async def _serve_document(self, paused: Paused) -> None:
        if self._in_scope(paused["request"]["url"]):
            answer = await self._fetch(paused, Kind.CAPTURE)
        else:
            answer = Download(stop=Stop("forbidden", "it redirects to another site"))
        if _is_redirect(answer):
            await self.show(paused, answer)
        elif not self.document.done():
            self.document.set_result((paused, answer))

    async def _fetch(self, paused: Paused, kind: Kind) -> Download:
        request = paused["request"]
        parent_id, trail = self._redirected.get(paused.get("redirectedRequestId", ""), (None, ()))
        if len(trail) > REDIRECTS:
            return Download(stop=Stop("failed", TOO_MANY))
        headers = gate.headers_to_send(request)
        key = repr(
            (request["method"], request["url"], headers.get("accept"), headers.get("origin"))
        )
        hops, trail = len(trail), (*trail, key)
        if not (answer := self._answers.get(key) or self._answers.get(trail)):
            answer = await self._send(request, kind, hops, parent_id)
            self._answers[trail if _is_redirect(answer) else key] = answer
        if answer.exchange and _is_redirect(answer):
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
        answer = await self._fetcher.fetch(self._page, fetch, url, request["url"], **options)
        self._sent += answer.exchange is not None
        self._bytes += len(answer.body or b"")
        return answer

    def _over_limit(self) -> tuple[str, str | None] | None:
        if self._sent >= self._job.page_requests:
            self.end("limit", f"{self._job.page_requests} requests a page")
        if self._bytes >= limits.PAGE_BYTES:
            self.end("limit", f"{limits.PAGE_BYTES // MIB} MiB a page")
        return self.ending

    def _judge_resource(self, url: str, answer: Download) -> tuple[str, str | None] | None:
        """Why the browser does not get this answer."""
        exchange, stop = answer.exchange, answer.stop
        if stop and answer.is_refusal and exchange:
            # A bare 403 is about one file. A 429 or a challenge from the site is about us.
            about_us = exchange.status == 429 or stop.reason != f"HTTP {exchange.status}"
            own = addresses.host_of(url) == addresses.host_of(self._page.final_url or "")
            if about_us and own:
                self.end("refused", f"{stop.reason} at {url}")
        if stop and (answer.is_refusal or answer.body is None):
            return stop.outcome, stop.reason
        if exchange and exchange.cut_short:
            too_large = f"{limits.RESOURCE_BYTES // MIB} MiB a resource"
            return ("limit", too_large) if answer.body else ("live", "an endless stream")
        if stop:  # such as a 404, which the page may want to handle
            self._package.omit(self._page, url, stop.outcome, stop.reason)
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


def _is_redirect(answer: Download) -> bool:
    if answer.stop or not answer.exchange or answer.exchange.status not in redirects.REDIRECTS:
        return False
    return any(name.lower() == b"location" and v for name, v in answer.exchange.raw_headers)


def _is_browsers_own(paused: Paused) -> bool:
    url: str = paused["request"]["url"]
    return url.endswith("/favicon.ico") and paused["resourceType"] == "Other"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
