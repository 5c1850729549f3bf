"""Time limits for servers, which leave out the time in which we were not listening."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_TICK_SECONDS = 0.1


class Countdown:
    """Counts in ticks. By as much as a tick comes late, the event loop was busy elsewhere."""

    def __init__(self, seconds: float, limit: asyncio.Timeout) -> None:
        self._loop = asyncio.get_running_loop()
        self._left, self._limit = seconds, limit
        self.stalled_seconds = 0.0
        self._wait_a_tick()

    def expire(self) -> None:
        self.stop()
        if not self._limit.expired():
            self._limit.reschedule(0)

    def stop(self) -> None:
        self._timer.cancel()

    def _wait_a_tick(self) -> None:
        step = min(self._left, _TICK_SECONDS)
        self._left -= step
        self._timer = self._loop.call_later(step, self._on_tick)

    def _on_tick(self) -> None:
        self.stalled_seconds += max(0, self._loop.time() - self._timer.when())
        if self._left > 0:
            self._wait_a_tick()
        else:
            self.expire()


@asynccontextmanager
async def timeout(seconds: float) -> AsyncIterator[Countdown]:
    """As `asyncio.timeout`, except that the event loop's own stalls do not count."""
    async with asyncio.timeout(None) as limit:
        countdown = Countdown(seconds, limit)
        try:
            yield countdown
        finally:
            countdown.stop()
