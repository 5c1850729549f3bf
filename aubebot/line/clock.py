"""A run's clock: set from the database's, and steady from then on."""

import time
from collections.abc import Callable

# Added to every wait, because a server notices the end of a request a little after we do.
MARGIN_SECONDS = 0.02


class Clock:
    def __init__(self, read_time: Callable[[], float]) -> None:
        # A reading is stale by the time that it arrives: keep the freshest of a few.
        self._offset = max(read_time() - time.monotonic() for _ in range(3))

    def now(self) -> float:
        return time.monotonic() + self._offset
