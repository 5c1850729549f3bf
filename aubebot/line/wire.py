"""A request's time on the socket, and the events by which other work fits around it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aubebot.line import stalls
from aubebot.line.clock import Clock
from aubebot.line.stats import Stats


class Wire:
    def __init__(self, clock: Clock, stats: Stats) -> None:
        self._clock, self._stats = clock, stats
        self._countdown: stalls.Countdown | None = None
        self.last_seconds = 0.0  # what the last request took, our own stalls apart
        self.service_seconds = 0.1  # what a request usually takes; a running mean
        self.settled = asyncio.Event()  # the next request has left, or none can
        self.progress = asyncio.Event()  # something was stored, or the line is idle

    @asynccontextmanager
    async def in_use(self, seconds: float) -> AsyncIterator[None]:
        """Bound one request in time."""
        began = self._clock.now()
        async with stalls.timeout(seconds) as countdown:
            self._countdown = countdown
            try:
                yield
            finally:
                self._countdown = None
                self.settled.clear()
                took = self.last_seconds = self._clock.now() - began - countdown.stalled_seconds
                self.service_seconds += (min(took, 2) - self.service_seconds) / 10
                self._stats.count("microseconds_on_the_wire", round(took * 1e6))

    def cut_off(self) -> None:
        """End the request in flight, if there is one."""
        if self._countdown:
            self._countdown.expire()

    async def let_next_request_leave(self) -> None:
        """Await this before heavy work, so that the work overlaps the next request's flight."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                await self.settled.wait()
