"""Pictures a page screen by screen, as a visitor scrolls through it, and then each of its panels.

The middle of each screen is kept: bars lie over its edges, and content fades in and out there.
"""

import base64
import io
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

from PIL import Image
from playwright.async_api import Error

from aubebot.evidence import limits
from aubebot.evidence.rendering.frame import Frame
from aubebot.evidence.rendering.picture import Box, Line, Picture
from aubebot.evidence.rendering.settling import Settling
from aubebot.evidence.shortfalls import Shortfalls

_EDGE = 0.25  # as in screens.js
_SLACK = 20  # pixels that may be missing from a picture, as padding


@dataclass(frozen=True)
class View:
    """What `view` in screens.js finds: the box on screen, and its place in the area's content."""

    x: float
    y: float
    width: float
    height: float
    left: float
    top: float
    window_width: float
    full_width: float
    full_height: float
    is_first: bool
    is_last: bool


@dataclass
class Area:
    """The window of a frame, or a panel in it, with its pictures."""

    frame: Frame
    number: int | None = None  # of the panel
    alone: bool = False  # its picture is a file of its own
    frame_box: Box | None = None  # where a frame inside the page is on screen
    picture: Picture = field(default_factory=Picture)
    without_banner: Picture = field(default_factory=Picture)
    has_banner: bool = False


class Screens:
    def __init__(self, top: Frame, settling: Settling, shortfalls: Shortfalls, end: float) -> None:
        """`end` is the monotonic time after which no more screens are taken."""
        self._top, self._settling, self._shortfalls, self._end = top, settling, shortfalls, end
        self._window_width = 0.0

    async def take(self) -> dict[str, Picture]:
        """The page's pictures, by the names of their files."""
        page, panels = Area(self._top), list[Picture]()
        window = await self._unroll(page)
        async for panel in self._panels():
            if len(panels) == limits.PANELS:
                self._shortfalls.reach("panels", limits.PANELS)
                break
            with suppress(Error):  # a frame may go at any time, as an advertisement's does
                await self._take_panel(panel, page, window, panels)
        await self._top.call("enter", None)
        await self._settling.after_scrolling(self._top, at_end=False)
        pictures = {"screenshot.png": page.picture}
        if page.has_banner:
            pictures["screenshot-banner-hidden.png"] = page.without_banner
        return pictures | {f"panel-{n}.png": panel for n, panel in enumerate(panels, 1)}

    async def _panels(self) -> AsyncIterator[Area]:
        for number in await self._top.call("findPanels"):
            yield Area(self._top, number)
        for number in await self._top.call("findFrames"):
            with suppress(Error):
                if frame := await self._top.child(number):
                    inside = await frame.call("findPanels")
                    for panel in [None] * await frame.call("windowScrolls") + inside:
                        box = Box(**await self._top.call("revealFrame", number))
                        yield Area(frame, panel, frame_box=box)

    async def _take_panel(
        self, panel: Area, page: Area, window: View, alone: list[Picture]
    ) -> None:
        view = View(**await panel.frame.call("enter", panel.number))
        if min(view.width, view.height) < _SLACK:  # such as a menu that is off screen
            return
        box = self._on_screen(panel, view)
        # An application's main panel stands for the window, which does not scroll.
        is_main = (
            page.picture.size[1] / page.picture.scale < window.height + _SLACK
            and box.width * box.height > window.width * window.height / 3
            and view.full_height > view.height + _SLACK
        )
        panel.alone = not is_main
        await self._unroll(panel)
        await panel.frame.call("scrollArea", 0, 0)
        await self._settling.after_scrolling(panel.frame, at_end=False)
        if is_main:
            page.has_banner |= panel.has_banner
            page.picture = page.picture.with_unrolled(panel.picture, box)
            page.without_banner = page.without_banner.with_unrolled(panel.without_banner, box)
        elif panel.picture.tiles:
            alone.append(panel.picture)

    async def _unroll(self, area: Area) -> View:
        """Returns the last view."""
        frame, (widest, tallest) = area.frame, limits.PAGE_PIXELS
        view, done = View(**await frame.call("enter", area.number)), 0.0
        while True:
            view = await self._settled(area, view)
            if view.top > done + _SLACK:  # the page has scrolled by itself
                self._shortfalls.warn("cut")
            bottom = await self._take_row(area, view, max(done, view.top))
            if view.is_last or bottom <= done:
                break
            if bottom >= tallest:
                self._shortfalls.reach("picture_height", tallest)
                break
            if time.monotonic() > self._end:
                break
            done = bottom
            view = View(**await frame.call("scrollArea", 0, done - view.height * _EDGE))
        if bottom < view.full_height - _SLACK:
            self._shortfalls.warn("cut")
        if view.full_width > widest and not area.alone:
            self._shortfalls.reach("picture_width", widest)
        return view

    async def _settled(self, area: Area, view: View) -> View:
        look = await self._settling.after_scrolling(area.frame, view.is_last)
        if look.loader:
            self._shortfalls.warn("waiting", look.loader)
        return View(**await area.frame.call("view"))

    async def _take_row(self, area: Area, view: View, top: float) -> float:
        """The screens that lie side by side. Returns how far down the picture now goes."""
        bottom, left = None, view.left
        while True:
            bottom = await self._take_screen(area, view, left, top, bottom)
            left = view.left + view.width
            is_wide = left < min(view.full_width, limits.PAGE_PIXELS[0]) - 1
            if not is_wide or time.monotonic() > self._end:
                return bottom
            view = View(**await area.frame.call("scrollArea", left, view.top))
            if view.left + view.width <= left:  # it does not scroll that way
                return bottom
            view = await self._settled(area, view)

    async def _take_screen(
        self, area: Area, view: View, left: float, top: float, bottom: float | None
    ) -> float:
        frame = area.frame
        if area.frame_box:
            await self._top.call("dress", True)
        dressed = await frame.call("dress", area.alone)
        if bottom is None:
            is_whole = view.is_last or dressed["is_covered"]
            bottom = view.top + view.height * (1 if is_whole else 1 - _EDGE)
            bottom = min(bottom, limits.PAGE_PIXELS[1])
        self._window_width = self._window_width or view.window_width
        screen = uncovered = await self._screenshot()
        area.picture.lines += map(Line._make, await frame.call("record", bottom - view.top))
        if dressed["has_banner"]:
            await frame.call("hideBanners")
            uncovered, area.has_banner = await self._screenshot(), True
        for dressed_frame in {frame, self._top}:
            await dressed_frame.call("undress")

        box = self._on_screen(area, view)
        right = min(view.left + box.width, limits.PAGE_PIXELS[0])
        part = Box(box.x + left - view.left, box.y + top - view.top, right - left, bottom - top)
        for picture, shown in ((area.picture, screen), (area.without_banner, uncovered)):
            picture.scale = screen.width / self._window_width
            picture.add(shown, part, left, top)
        return bottom

    def _on_screen(self, area: Area, view: View) -> Box:
        x, y, *_ = area.frame_box or (0, 0)
        return Box(x + view.x, y + view.y, view.width, view.height)

    async def _screenshot(self) -> Image.Image:
        shot = await self._top.session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return Image.open(io.BytesIO(base64.b64decode(shot["data"]))).convert("RGB")
