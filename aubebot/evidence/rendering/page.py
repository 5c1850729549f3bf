"""Lets a page load, and takes its pictures, its DOM and its PDF."""

import asyncio
import base64
import math
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from playwright.async_api import Error

from aubebot.evidence import limits
from aubebot.evidence.browser import PHONE_DENSITY
from aubebot.evidence.job import Job
from aubebot.evidence.relay import Relay
from aubebot.evidence.rendering.dom import Dom
from aubebot.evidence.rendering.frame import Frame
from aubebot.evidence.rendering.settling import Look, Settling
from aubebot.evidence.shortfalls import Shortfalls

if TYPE_CHECKING:
    from aubebot.evidence.rendering.picture import Picture

_A4 = {"paperWidth": 8.27, "paperHeight": 11.69, "printBackground": True}
_PRINT_SCALE, _SHEET_PIXELS = 0.6, 1750  # the window's width fits the sheet's


class Rendering:
    """A plain page looks the same however it is scrolled, so one screenshot shows all of it."""

    def __init__(self, frame: Frame, relay: Relay, shortfalls: Shortfalls, job: Job) -> None:
        self._frame, self._relay, self._shortfalls, self._job = frame, relay, shortfalls, job
        self._settling = Settling(frame.tab, relay, job.page_seconds)
        self._pictures: dict[str, Picture] = {}  # none for a plain page

    async def parse(self) -> None:
        """All that a page without scripts or resources has to do."""
        while (await self._frame.evaluate("document.readyState"))["value"] != "complete":
            await asyncio.sleep(0.02)

    async def look_through(self, end: float) -> None:
        """Wait for the page and scroll through it. No screen is taken after `end`."""
        frame, relay, browser = self._frame, self._relay, self._job.browser
        waited_at = time.monotonic() + browser.wait_seconds
        look = await self._settling.after_loading(frame)
        if look.wall is None and (rest := waited_at - time.monotonic()) > 0:
            await asyncio.sleep(rest)
            look = await self._settling.after_loading(frame)
        if look.wall is not None:
            return relay.end("refused", f"a challenge: {look.wall or 'a CAPTCHA alone'}")
        await self._wait_for_frames()
        if browser.screen == "phone":
            await self._hold_as_phone()
        if browser.screen == "phone" or not await self._is_plain(look):
            from aubebot.evidence.rendering.screens import Screens  # Pillow is slow to import

            self._pictures = await Screens(frame, self._settling, self._shortfalls, end).take()
        if relay.answers.awaited:
            self._shortfalls.warn("waiting", relay.answers.awaited)
        return None

    async def inventory(self) -> dict[str, Any]:
        found: dict[str, Any] = await self._frame.call("inventory")
        return found

    async def artifacts(self, title: str) -> AsyncIterator[tuple[str, bytes]]:
        dom = await Dom(self._relay.answers.files, self._shortfalls).of(self._frame)
        # The byte order mark overrules any other encoding that the page declares.
        yield "dom.html", dom.encode("utf-8-sig", errors="replace")
        if self._pictures:
            for name, picture in self._pictures.items():
                yield name, await asyncio.to_thread(picture.png)
            yield "page.pdf", await self._print_pictures(title)
        else:
            size = (await self._frame.session.send("Page.getLayoutMetrics"))["cssContentSize"]
            width, height = math.ceil(size["width"]), math.ceil(size["height"])
            yield "screenshot.png", await self._screenshot(width, height)
            yield "page.pdf", await self._print_page(height)

    async def _wait_for_frames(self) -> None:
        for number in await self._frame.call("findFrames"):
            with suppress(Error):  # it may go at any time, as an advertisement's does
                if child := await self._frame.child(number):
                    look = await self._settling.after_scrolling(child, at_end=False)
                    if look.loader:
                        self._shortfalls.warn("waiting", look.loader)

    async def _hold_as_phone(self) -> None:
        send, (width, height) = self._frame.session.send, self._job.browser.window
        # A screenshot has the density that its own session has set.
        metrics = {"width": width, "height": height, "deviceScaleFactor": PHONE_DENSITY}
        await send("Emulation.setDeviceMetricsOverride", metrics | {"mobile": True})
        # As far out as a visitor can zoom, so that scrolling reaches all of the page.
        await send("Emulation.setPageScaleFactor", {"pageScaleFactor": 0.1})

    async def _is_plain(self, look: Look) -> bool:
        frame = self._frame
        if not (look.is_at_rest and await frame.call("isPlain")):
            return False
        for _ in range(limits.PAGE_PIXELS[1] // self._job.browser.window[1]):
            if not await frame.call("scrollOneScreen"):
                break
            if not await self._settling.stays_at_rest(frame):
                return False
        await frame.call("scrollArea", 0, 0)
        return True

    async def _screenshot(self, *full: int) -> bytes:
        width, height = map(min, full, limits.PAGE_PIXELS)
        for name, whole, kept in zip(("width", "height"), full, (width, height), strict=True):
            if kept < whole:
                self._shortfalls.reach(f"picture_{name}", kept)
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        beyond = (width, height) != self._job.browser.window
        options = {"clip": clip, "captureBeyondViewport": beyond, "optimizeForSpeed": True}
        picture = await self._frame.session.send("Page.captureScreenshot", options)
        return base64.b64decode(picture["data"])

    async def _print_page(self, height: int) -> bytes:
        # As on the screen: a print style sheet may hide the very thing that is in question.
        await self._frame.session.send("Emulation.setEmulatedMedia", {"media": "screen"})
        tallest = limits.PAGE_PIXELS[1]
        sheets = f"1-{tallest // _SHEET_PIXELS}" if height > tallest else ""
        return await self._print(scale=_PRINT_SCALE, pageRanges=sheets)

    async def _print_pictures(self, title: str) -> bytes:
        """Printed itself, the page would be laid out again, and as if nobody had scrolled."""
        from aubebot.evidence.rendering import sheets

        frame = self._frame
        shown = {name: p for name, p in self._pictures.items() if "banner" not in name}
        markup = await asyncio.to_thread(sheets.as_html, title, shown)
        self._relay.end("late")
        await frame.tab.goto("about:blank")
        await frame.session.send("Page.setDocumentContent", {"frameId": frame.id, "html": markup})
        await self.parse()
        return await self._print()

    async def _print(self, **options: Any) -> bytes:
        printed = await self._frame.session.send("Page.printToPDF", _A4 | options)
        return base64.b64decode(printed["data"])
