"""One page's visit, from the first request to the last artifact."""

import asyncio
import mimetypes
import re
from contextlib import suppress

from playwright.async_api import CDPSession, ConsoleMessage, Error, WebSocket

from aubebot.common.limits import MIB
from aubebot.evidence import limits
from aubebot.evidence.browser import Chromium, first_line
from aubebot.evidence.fetcher import Download
from aubebot.evidence.package import Package, Page
from aubebot.evidence.relay import Paused, Relay
from aubebot.evidence.rendering import COUNT_TIMERS, STAY, Rendering

_HTML = ("text/html", "application/xhtml+xml")
_WITHHELD = ("disallowed", "forbidden", "excluded")
_SANDBOXED = re.compile(r"Blocked (form submission to|opening|going to) '(.*?)' .*sandboxed")
_BLOCKED = {
    "form submission to": ("sending", "form"),
    "opening": ("navigation", "new window"),
    "going to": ("navigation", None),
}


class Visit:
    def __init__(self, package: Package, page: Page, relay: Relay, seconds: float) -> None:
        self._package, self._page, self._relay, self._seconds = package, page, relay, seconds
        self.links: list[str] = []

    async def make(self, chromium: Chromium) -> None:
        """Fill in the page's record. Whatever the site does, the job can go on afterwards."""
        relay, tab = self._relay, None
        chromium.requests.on("Fetch.requestPaused", relay.on_request)
        try:
            tab = await chromium.context.new_page()
            tab.on("websocket", self._on_websocket)
            tab.on("console", self._on_console)
            await tab.add_init_script(f"{COUNT_TIMERS};{STAY}")
            session = await chromium.context.new_cdp_session(tab)
            relay.main_frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
            crash = asyncio.Event()
            tab.on("crash", lambda _: crash.set())
            tab.on("close", lambda _: crash.set())
            await self._unless(crash, session)
        except Error as error:
            self._fail("browser", first_line(error))
        except BaseException:
            relay.abandon()
            chromium.requests.remove_listener("Fetch.requestPaused", relay.on_request)
            raise
        relay.end("late")
        if tab:
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(tab.close(), limits.SNAPSHOT_SECONDS)
        await relay.drained()
        chromium.requests.remove_listener("Fetch.requestPaused", relay.on_request)

    async def _unless(self, crash: asyncio.Event, session: CDPSession) -> None:
        """A tab that has crashed never answers."""
        work, crashed = asyncio.create_task(self._take(session)), asyncio.create_task(crash.wait())
        try:
            await asyncio.wait((work, crashed), return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                return work.result()
            return self._fail("browser", "the page crashed the browser")
        finally:
            work.cancel()
            crashed.cancel()

    async def _take(self, session: CDPSession) -> None:
        page, relay = self._page, self._relay
        navigation = asyncio.create_task(session.send("Page.navigate", {"url": page.url}))
        navigation.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.wait((navigation, relay.document), return_when=asyncio.FIRST_COMPLETED)
        if not relay.document.done():  # such as a redirect to another scheme
            return self._fail("failed", navigation.result().get("errorText"))
        paused, answer = relay.document.result()
        self._note_context(paused, answer)
        if not self._is_for_browser(answer):
            return await relay.deny(paused)
        await relay.show(paused, answer)
        rendering = Rendering(session, relay)
        try:
            async with asyncio.timeout(self._seconds):
                if error := (await navigation).get("errorText"):
                    return self._fail("browser", error)
                await (rendering.parse() if answer.may_be_wall else rendering.load_everything())
        except TimeoutError:
            relay.end("limit", f"{self._seconds:g} s a page")
        await self._take_snapshots(rendering)
        return None

    def _note_context(self, paused: Paused, answer: Download) -> None:
        page = self._page
        page.final_url = paused["request"]["url"]
        if answer.exchange:
            facts = page.exchanges[-1]
            page.status, page.answered_at = facts["status"], facts["time"]
            page.source_address = facts["source_address"]
            page.server_address = facts["server_address"]
            page.certificates = facts["certificates"]

    def _is_for_browser(self, answer: Download) -> bool:
        """Keep the document, and settle the outcome if there is nothing to render."""
        page, stop, exchange, body = self._page, answer.stop, answer.exchange, answer.body
        if stop and answer.is_refusal:
            page.end("restricted", "refused", stop.reason)
            self._relay.end("refused", stop.reason)
        elif stop and stop.outcome in _WITHHELD:
            page.end("withheld", stop.outcome, stop.reason)
        elif stop and (body is None or stop.transient):  # a 404 is what the address shows
            page.end("failed", stop.outcome, stop.reason)
        if body is None or not exchange:
            return False
        kind = exchange.media_type or ("text/html" if body.lstrip()[:1] == b"<" else "")
        suffix = ".html" if kind in _HTML else mimetypes.guess_extension(kind) or ".bin"
        self._package.keep(page, f"document{suffix}", body)
        attached = any(
            name.lower() == b"content-disposition" and value.lower().startswith(b"attachment")
            for name, value in exchange.raw_headers
        )
        is_page = bool(body) and kind in _HTML and not attached
        if (exchange.cut_short and not stop) or (is_page and len(body) > limits.RESOURCE_BYTES):
            self._fail("limit", f"endless or too large: {len(body) / MIB:.0f} MiB were kept")
            return False
        if not is_page:
            self._succeed()
        return is_page

    async def _take_snapshots(self, rendering: Rendering) -> None:
        page, relay = self._page, self._relay
        seconds = min(limits.SNAPSHOT_SECONDS, max(self._seconds, 10))
        try:
            async with asyncio.timeout(seconds):
                page.title = await rendering.title()
                page.rendered_at = self._package.time()
                self.links = relay.departures + await rendering.links()
                async for name, data in rendering.snapshots():
                    self._package.keep(page, name, data)
        except TimeoutError:
            return self._fail("browser", f"the page could not be drawn within {seconds:g} s")
        for limit in rendering.shortfalls:
            self._package.omit(page, page.url, "limit", limit)
        if relay.ending and relay.ending[0] == "limit":
            self._package.omit(page, page.url, *relay.ending)
        elif relay.ending and page.cause == "interrupted":
            page.end("restricted", *relay.ending)
        return self._succeed()

    def _succeed(self) -> None:
        if self._page.cause == "interrupted":  # nothing else has decided
            self._page.end("captured")

    def _fail(self, cause: str, detail: str | None) -> None:
        if self._page.outcome == "restricted":  # its evidence is the answer, which is kept
            self._package.omit(self._page, self._page.url, cause, detail)
        else:
            self._page.end("failed", cause, detail)

    def _on_websocket(self, socket: WebSocket) -> None:
        self._package.omit(self._page, socket.url, "live", "WebSocket")

    def _on_console(self, message: ConsoleMessage) -> None:
        """Forms and navigations are stopped inside the browser, which says so only here."""
        if found := _SANDBOXED.match(message.text):
            cause, detail = _BLOCKED[found[1]]
            self._package.omit(self._page, found[2], cause, detail)
            if found[1] == "going to":
                self._relay.departures.append(found[2])
