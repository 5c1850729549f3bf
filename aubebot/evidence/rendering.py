"""Lets a page load, scrolls through it, and takes its DOM, screenshot and PDF."""

import asyncio
import base64
import math
import re
import time
from collections.abc import AsyncIterator
from typing import Any

from playwright.async_api import CDPSession, Error

from aubebot.evidence import limits
from aubebot.evidence.relay import Relay

# Runs before the page's scripts. A page with a short timer pending may be about to show more.
COUNT_TIMERS = """(() => {
  const due = new Map(), {setTimeout: set, clearTimeout: clear} = window;
  window.setTimeout = (action, delay, ...rest) => {
    const id = set(action, delay, ...rest);
    if (!(delay > 2000)) due.set(id, set(() => due.delete(id), delay));
    return id;
  };
  window.clearTimeout = id => { clear(id); due.delete(id); };
  Object.defineProperty(window, Symbol.for("timers"), {get: () => due.size});
})()"""
# Also runs first. A navigation that is denied only at the relay has already stopped the parser.
STAY = """if (window === top) navigation.addEventListener("navigate", event => {
  if (event.destination.sameDocument || !/^http/.test(event.destination.url)) return;
  event.preventDefault();
  console.debug(`Blocked going to '${event.destination.url}' as if sandboxed`);
})"""
_TIMERS = 'window[Symbol.for("timers")]'
_TIMER_PATIENCE_SECONDS = 2.5  # some pages always have one pending

_PAINTED = """new Promise(done => {
  requestAnimationFrame(() => requestAnimationFrame(done));
  setTimeout(done, 250);
}).then(() => document.readyState)"""
# The window and each panel with a scroll bar of its own go down by most of their height.
_SCROLL = """(() => {
  self.origins ??= new Map();
  const panels = [...document.querySelectorAll("body, body *")].filter(
    e => e.scrollHeight > e.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(e).overflowY));
  return [document.scrollingElement, ...panels].filter(e => {
    if (!e) return false;
    const from = e.scrollTop;
    if (!origins.has(e)) origins.set(e, from);
    e.scrollBy({top: 0.9 * Math.min(e.clientHeight, innerHeight), behavior: "instant"});
    return e.scrollTop > from;
  }).length;
})()"""
_SCROLL_BACK = """self.origins?.forEach((top, e) => e.scrollTo({top, behavior: "instant"}))"""
_LINKS = "[...document.links].map(link => link.href)"


class Rendering:
    def __init__(self, session: CDPSession, relay: Relay) -> None:
        self._session = session
        self._relay = relay
        self._world: int | None = None
        self.shortfalls: list[str] = []  # the limits that cut the picture

    async def parse(self) -> None:
        """All that a page without scripts or resources has to do."""
        while await self._evaluate("document.readyState") != "complete":
            await asyncio.sleep(0.02)

    async def load_everything(self) -> None:
        await self._settle(_TIMER_PATIENCE_SECONDS)
        for _ in range(limits.SCROLL_STEPS):
            if self._relay.ending:
                return
            if await self._evaluate(_SCROLL):
                await self._settle(0)
                continue
            # The bottom, unless reaching it has set off more.
            await self._settle(_TIMER_PATIENCE_SECONDS)
            if not await self._evaluate(_SCROLL):
                return
        self.shortfalls.append(f"{limits.SCROLL_STEPS} screens of scrolling")

    async def title(self) -> str:
        return str(await self._evaluate("document.title") or "")[:500]

    async def links(self) -> list[str]:
        return [link for link in await self._evaluate(_LINKS) or () if isinstance(link, str)]

    async def snapshots(self) -> AsyncIterator[tuple[str, bytes]]:
        send = self._session.send
        await self._evaluate(_SCROLL_BACK)
        root = (await send("DOM.getDocument", {"depth": 0}))["root"]
        dom = await send("DOM.getOuterHTML", {"nodeId": root["nodeId"], "includeShadowDOM": True})
        # The byte order mark overrules any other encoding that the page declares.
        yield "dom.html", dom["outerHTML"].encode("utf-8-sig", errors="replace")

        size = (await send("Page.getLayoutMetrics"))["cssContentSize"]
        full = math.ceil(size["width"]), math.ceil(size["height"])
        width, height = map(min, full, limits.PAGE_PIXELS)
        if (width, height) != full:
            self.shortfalls.append(f"a screenshot of {width} x {height} pixels")
        clip = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
        beyond = (width, height) != limits.WINDOW
        picture = await send(
            "Page.captureScreenshot", {"clip": clip, "captureBeyondViewport": beyond}
        )
        yield "screenshot.png", base64.b64decode(picture["data"])

        # As on the screen: a print style sheet may hide the very thing that is in question.
        await send("Emulation.setEmulatedMedia", {"media": "screen"})
        paper = {"paperWidth": 8.27, "paperHeight": 11.69, "scale": 0.6}  # A4, the window's width
        if full[1] > height:
            paper["pageRanges"] = f"1-{height // 1750}"  # type: ignore[assignment]
        printed = await send("Page.printToPDF", paper | {"printBackground": True})
        yield "page.pdf", base64.b64decode(printed["data"])

    async def _settle(self, timer_patience: float) -> None:
        """Until the page has loaded and has been painted without asking for anything more."""
        relay, give_up = self._relay, None
        while not relay.ending:
            asked = relay.asked
            await relay.drained()
            loaded = await self._evaluate(_PAINTED) == "complete"
            give_up = give_up or (loaded and time.monotonic() + timer_patience)
            if loaded and not timer_patience and asked == relay.asked:
                return  # on the way down: a request that is still to come is met at the next step
            patient = not give_up or time.monotonic() < give_up
            waiting = patient and await self._evaluate(_TIMERS, isolated=False)
            await asyncio.sleep(0.03)  # a request takes a moment to reach us
            if loaded and not waiting and asked == relay.asked:
                return

    async def _evaluate(self, script: str, isolated: bool = True) -> Any:
        """By default out of reach of the page's own scripts."""
        send = self._session.send
        if self._world is None:
            world = await send("Page.createIsolatedWorld", {"frameId": self._relay.main_frame})
            self._world = world["executionContextId"]
        options = {"expression": script, "returnByValue": True, "awaitPromise": isolated}
        try:
            answer = await send(
                "Runtime.evaluate", options | ({"contextId": self._world} if isolated else {})
            )
        except Error as error:
            if not re.search("Cannot find context|context was destroyed|navigated", error.message):
                raise
            self._world = None  # the page has replaced its document
            return None
        return answer["result"].get("value")
