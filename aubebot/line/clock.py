"""A run's clock: set from the database's, and steady from then on."""

import time
from collections.abc import Callable

# Added to every wait, because a server notices the end of a request a little after we do.
MARGIN_SECONDS = 0.02
_LAST_CHANCE_SECONDS = 2


class Clock:
    def __init__(
        self,
        read_time: Callable[[], float],
        max_wait: float,
        run_seconds: float,
        request_seconds: float,
    ) -> None:
        # A reading is stale by the time that it arrives: keep the freshest of a few.
        self._offset = max(read_time() - time.monotonic() for _ in range(3))
        self.max_wait = max_wait  # the longest that the run waits for any one request's turn
        self.started_at = self.now()
        self.confirmed = self.started_at  # earlier if the clock has leapt: see `Run`
        self.deadline = self.started_at + run_seconds  # no request begins after it
        self.ends_by = self.deadline + request_seconds

    def now(self) -> float:
        return time.monotonic() + self._offset

    def seconds_left(self) -> float:
        """For work that the run must wait for. What came at the last moment still has a chance."""
        return max(self.ends_by - self.now(), _LAST_CHANCE_SECONDS)

    def waits_for(self, moment: float) -> bool:
        """Whether `moment` is near enough to wait for. Later work is left to another run."""
        return moment <= self.now() + self.max_wait and moment < self.deadline
