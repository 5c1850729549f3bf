"""One page's visit, from the first request to the last artifact."""

import asyncio
import mimetypes
import re
import time
from contextlib import suppress

from playwright.async_api import ConsoleMessage, Error, WebSocket

from aubebot.common.limits import MIB
from aubebot.evidence import limits
from aubebot.evidence.browser import Chromium, first_line
from aubebot.evidence.fetcher import Download
from aubebot.evidence.job import Job
from aubebot.evidence.package import Package, Page
from aubebot.evidence.relay import Paused, Relay
from aubebot.evidence.rendering.frame import PROBE, Frame
from aubebot.evidence.rendering.page import Rendering
from aubebot.evidence.shortfalls import Shortfalls

_HTML = ("text/html", "application/xhtml+xml")
# Opened under its own name, such a file would run its scripts and call the site.
_ACTIVE = re.compile(r"html|[/+]xml$|xsl|(java|ecma)script|^multipart/|^message/|hta$")
_WITHHELD = ("disallowed", "forbidden", "excluded")
_SANDBOXED = re.compile(r"Blocked (form submission to|opening|going to) '(.*?)' .*sandboxed")


class Visit:
    def __init__(
        self, package: Package, page: Page, job: Job, relay: Relay, shortfalls: Shortfalls
    ) -> None:
        self._package, self._page, self._job = package, page, job
        self._relay, self._shortfalls = relay, shortfalls
        self.links: list[tuple[str, str | None]] = []  # each with what the page says of it

    async def make(self, chromium: Chromium) -> None:
        """Fill in the page's record. Whatever the site does, the job can go on afterwards."""
        relay, tab = self._relay, None
        chromium.requests.on("Fetch.requestPaused", relay.on_request)
        try:
            tab = await chromium.context.new_page()
            tab.on("websocket", self._on_websocket)
            tab.on("console", self._on_console)
            tab.on("pageerror", self._on_script_error)
            await tab.add_init_script(PROBE)
            session = await chromium.context.new_cdp_session(tab)
            relay.main_frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
            crash = asyncio.Event()
            tab.on("crash", lambda _: crash.set())
            tab.on("close", lambda _: crash.set())
            await self._unless(crash, Frame(tab, session, relay.main_frame))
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

    async def _unless(self, crash: asyncio.Event, frame: Frame) -> None:
        """A tab that has crashed never answers."""
        work, crashed = asyncio.create_task(self._take(frame)), asyncio.create_task(crash.wait())
        try:
            await asyncio.wait((work, crashed), return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                return work.result()
            return self._fail("browser", "the page crashed the browser")
        finally:
            work.cancel()
            crashed.cancel()

    async def _take(self, frame: Frame) -> None:
        page, relay = self._page, self._relay
        navigation = asyncio.create_task(frame.session.send("Page.navigate", {"url": page.url}))
        navigation.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.wait((navigation, relay.document), return_when=asyncio.FIRST_COMPLETED)
        if not relay.document.done():  # such as a redirect to another scheme
            return self._fail("failed", navigation.result().get("errorText"))
        paused, answer = relay.document.result()
        self._note_context(paused, answer)
        if not self._is_for_browser(answer):
            return await relay.deny(paused)
        rendering = Rendering(frame, relay, self._shortfalls, self._job)
        await relay.show(paused, answer)
        # When its time is up, the page gets no more answers, and is taken as it stands.
        seconds = self._job.page_seconds
        time_up = asyncio.get_running_loop().call_later(
            seconds, relay.end_at, "page_seconds", seconds
        )
        more = min(limits.SNAPSHOT_SECONDS, max(seconds, 20))
        last_screen_at = time.monotonic() + seconds + more / 4
        try:
            async with asyncio.timeout(seconds + more) as timeout:
                if error := (await navigation).get("errorText"):
                    return self._fail("browser", error)
                if answer.may_be_wall:
                    await rendering.parse()
                else:
                    await rendering.look_through(last_screen_at)
                time_up.cancel()
                timeout.reschedule(asyncio.get_running_loop().time() + more)
                await self._preserve(rendering, answer)
        except TimeoutError:
            self._fail("browser", f"the page could not be drawn within {more:g} s")
        finally:
            time_up.cancel()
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
            page.end("failed", *answer.why)
        if body is None or not exchange:
            return False
        kind = exchange.media_type or ("text/html" if body.lstrip()[:1] == b"<" else "")
        suffix = ".html" if kind in _HTML else mimetypes.guess_extension(kind) or ".bin"
        self._package.keep(page, f"document{suffix}{'.txt' * bool(_ACTIVE.search(kind))}", body)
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

    async def _preserve(self, rendering: Rendering, answer: Download) -> None:
        page, relay, shortfalls = self._page, self._relay, self._shortfalls
        found = await rendering.inventory()
        page.title, page.rendered_at = found["title"][:500], self._package.time()
        if relay.ending and relay.ending[0] == "refused" and page.cause == "interrupted":
            page.end("restricted", *relay.ending)
        if page.cause == "interrupted":
            if found["refresh"] and found["refresh"] != page.final_url:
                relay.depart(found["refresh"])
            if found["is_cut"]:
                shortfalls.warn("cut")
            shortfalls.weigh(found["content"], found["prominent"], found["unread"])
        for url in found["named"]:
            if url not in relay.asked_for:
                shortfalls.omit(url, "unrequested")
        mark = "nofollow" if _says_nofollow(answer) else None
        self.links = [(url, None) for url in relay.departures]
        self.links += [(url, own_mark or mark) for url, own_mark in found["links"]]
        async for name, data in rendering.artifacts(page.title):
            self._package.keep(page, name, data)
        self._succeed()

    def _succeed(self) -> None:
        if self._page.cause == "interrupted":  # nothing else has decided
            self._page.end("partial" if self._page.warnings else "captured")

    def _fail(self, cause: str, detail: str | None) -> None:
        if self._page.outcome == "restricted":  # its evidence is the answer, which is kept
            self._package.omit(self._page, self._page.url, cause, detail)
        else:
            self._page.end("failed", cause, detail)

    def _on_script_error(self, error: Error) -> None:
        self._shortfalls.has_broken_script = True

    def _on_websocket(self, socket: WebSocket) -> None:
        self._shortfalls.omit(socket.url, "live", "WebSocket")
        self._shortfalls.withhold(socket.url, "WebSocket", "live")

    def _on_console(self, message: ConsoleMessage) -> None:
        """Forms and navigations are stopped inside the browser, which says so only here."""
        if not (found := _SANDBOXED.match(message.text)) or self._page.rendered_at:
            return
        attempt, url = found.groups()
        if attempt == "going to":
            self._relay.depart(url)
        elif attempt == "opening":
            self._shortfalls.omit(url, "navigation", "new window")
        else:
            self._shortfalls.omit(url, "sending", "form")
            self._shortfalls.withhold(url, "Form", "sending")


def _says_nofollow(answer: Download) -> bool:
    headers = answer.exchange.raw_headers if answer.exchange else []
    return any(n.lower() == b"x-robots-tag" and b"nofollow" in v.lower() for n, v in headers)
