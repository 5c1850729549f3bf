"""A request's time on the socket, and the events by which other work fits around it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aubebot.line.clock import Clock
from aubebot.line.stats import Stats


class Wire:
    def __init__(self, clock: Clock, stats: Stats) -> None:
        self._clock, self._stats = clock, stats
        self._timeout: asyncio.Timeout | None = None
        self.service_seconds = 0.1  # what a request usually takes; a running mean
        self.settled = asyncio.Event()  # the next request has left, or none can
        self.progress = asyncio.Event()  # something was stored, or the line is idle

    @asynccontextmanager
    async def in_use(self, seconds: float) -> AsyncIterator[None]:
        """Bound one request in time."""
        began = self._clock.now()
        try:
            async with asyncio.timeout(seconds) as self._timeout:
                yield
        finally:
            self._timeout = None
            self.settled.clear()
            took = self._clock.now() - began
            self.service_seconds += (min(took, 2) - self.service_seconds) / 10
            self._stats.count("microseconds_on_the_wire", round(took * 1e6))

    def cut_off(self) -> None:
        """End the request in flight, if there is one."""
        if self._timeout and not self._timeout.expired():
            self._timeout.reschedule(0)

    async def let_next_request_leave(self) -> None:
        """Await this before heavy work, so that the work overlaps the next request's flight."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                await self.settled.wait()
