"""Waits while a page is still changing, but not for a clock or a carousel, which never stop."""

import asyncio
import math
import time
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Page, Request

from aubebot.evidence.relay import Relay
from aubebot.evidence.rendering.frame import Frame

# How long a timer or an animation is waited for, in seconds since the page last grew.
_AFTER_LOADING = 5.5
_AFTER_SCROLLING = 3.2
_ON_A_BARE_PAGE = 15
_AFTER_WAITS_IN_VAIN = 1.1
_FOR_ENDLESS_TIMERS = 0.6  # a page may use one to notice that scrolling has stopped
_WAITS_IN_VAIN = 3


@dataclass(frozen=True)
class Look:
    """What `look` in watch.js finds."""

    loaded: bool
    size: int
    changing: bool  # since the last look, apart from what never stops
    still: bool  # nothing at all has changed or moves
    timers: list[dict[str, Any]]  # each with its `delay` and the time `left`, in milliseconds
    sparse: bool
    loader: str | None
    wall: str | None

    @property
    def is_at_rest(self) -> bool:
        return self.still and not self.loader and not self.has_timer(_AFTER_SCROLLING)

    def has_timer(self, within: float, but: frozenset[float] = frozenset()) -> bool:
        return any(t["left"] / 1000 < within and t["delay"] not in but for t in self.timers)


class Settling:
    def __init__(self, tab: Page, relay: Relay, page_seconds: float) -> None:
        self._relay, self._page_seconds = relay, page_seconds
        self._endless_delays: frozenset[float] = frozenset()
        self._endless_loaders: set[str | None] = {None}
        self._waits_in_vain = 0
        # The browser tells of a request a moment before the relay has it.
        self._in_flight: set[Request] = set()
        tab.on("request", lambda request: self._in_flight.add(request))
        tab.on("requestfinished", lambda request: self._in_flight.discard(request))
        tab.on("requestfailed", lambda request: self._in_flight.discard(request))

    async def after_loading(self, frame: Frame) -> Look:
        return await self._settle(frame, _AFTER_LOADING, _ON_A_BARE_PAGE)

    async def after_scrolling(self, frame: Frame, at_end: bool) -> Look:
        is_hopeful = at_end or self._waits_in_vain < _WAITS_IN_VAIN
        max_idle = _AFTER_SCROLLING if is_hopeful else _AFTER_WAITS_IN_VAIN
        return await self._settle(frame, max_idle, max_idle)

    async def stays_at_rest(self, frame: Frame) -> bool:
        """Whether a scroll has set off nothing but requests, such as those of lazy images."""
        asked, look = self._relay.asked, await self._look(frame)
        if not look.is_at_rest:
            return False
        if self._in_flight or asked != self._relay.asked:
            return (await self.after_scrolling(frame, at_end=True)).size == look.size
        return True

    async def _look(self, frame: Frame) -> Look:
        await self._relay.caught_up()
        return Look(**await frame.call("look"))

    async def _settle(self, frame: Frame, max_idle: float, max_idle_if_bare: float) -> Look:
        relay, began = self._relay, time.monotonic()
        grew_at, size, progress, changes = began, 0, relay.progress, 0
        while True:
            asked, look = relay.asked, await self._look(frame)
            if relay.ending or (look.wall is not None and frame.id == relay.main_frame):
                return look
            if not look.loaded or look.size > size or relay.progress > progress:
                grew_at, size, progress = time.monotonic(), max(size, look.size), relay.progress
            changes += look.changing
            idle = time.monotonic() - grew_at
            allowed = max_idle_if_bare if look.sparse or relay.answers.not_ready else max_idle
            is_busy = look.changing or self._in_flight or asked != relay.asked
            if not (
                not look.loaded
                or (is_busy and idle < max(allowed, _AFTER_SCROLLING))
                or look.has_timer(allowed - idle, but=self._endless_delays)
                or look.has_timer(_FOR_ENDLESS_TIMERS - idle)
                or self._awaits_content(look, idle)
            ):
                break
            await asyncio.sleep(0.01 if idle < 0.3 else 0.1)
        if time.monotonic() - began > _AFTER_WAITS_IN_VAIN:
            self._waits_in_vain = 0 if changes else self._waits_in_vain + 1
        await self._give_up_on_the_rest(frame, look)
        return look

    def _awaits_content(self, look: Look, idle: float) -> bool:
        """The page says that more is coming: wait for as long as something could bring it."""
        if {look.loader, self._relay.answers.awaited} <= self._endless_loaders:
            return False
        # Beside other content, leave time for the rest of the page.
        max_idle = math.inf if look.sparse else max(_ON_A_BARE_PAGE, self._page_seconds / 2)
        is_alive = look.has_timer(self._page_seconds) or self._in_flight or look.changing
        return idle < (max_idle if is_alive else _AFTER_SCROLLING)

    async def _give_up_on_the_rest(self, frame: Frame, look: Look) -> None:
        self._endless_delays |= {timer["delay"] for timer in look.timers}
        self._endless_loaders |= {look.loader, self._relay.answers.awaited}
        self._in_flight.clear()
        if not look.still:
            await frame.call("ignoreRestless")
