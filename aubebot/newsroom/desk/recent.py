"""Results that take a long ledger too long to give while a page waits."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from aubebot.common.config import Config
from aubebot.store.database import Database, connect

_QUICK_SECONDS = 0.12
_REST_FACTOR = 30  # slow work takes a thirtieth of the database's time at most
_MOST_KEPT = 32


@dataclass(frozen=True)
class Result:
    value: Any
    at: datetime
    good_until: float
    updating: bool = False


class Recent:
    """A page gets a new result if that comes quickly, else the last one, with its time."""

    def __init__(self, config: Config, first_seconds: float = 2) -> None:
        """`first_seconds` is how long a page waits when there is no earlier result."""
        self._first_seconds = first_seconds
        self._config = config
        self._last: dict[Hashable, Result] = {}
        self._running: dict[Hashable, Future[Result]] = {}
        self._lock = threading.Lock()
        self._two_at_once = threading.Semaphore(2)

    def get(
        self, key: Hashable, work: Callable[[Database], Any], max_age: timedelta = timedelta.max
    ) -> Result | None:
        """None while the first result for `key` is being made, or the last one is too old."""
        with self._lock:
            last = self._last.get(key)
            if last and time.monotonic() < last.good_until:
                return last
            if last and datetime.now(UTC) - last.at > max_age:
                last = None
            job = self._running.get(key)
            timeout = 0 if job else _QUICK_SECONDS if last else self._first_seconds
            if not job:
                job = self._running[key] = Future()
                threading.Thread(target=self._run, args=(key, work, job), daemon=True).start()
        if wait([job], timeout).done:
            with self._lock:
                self._running.pop(key, None)
            return job.result()
        return last and Result(last.value, last.at, 0, updating=True)

    def _run(self, key: Hashable, work: Callable[[Database], Any], job: Future[Result]) -> None:
        try:
            with self._two_at_once, connect(self._config, "aubebot desk") as db:
                at, start = datetime.now().astimezone(), time.monotonic()
                value = work(db)
        except Exception as error:
            job.set_exception(error)  # it stays in _running until a page has shown it
            return
        took = time.monotonic() - start
        rest = min(took * _REST_FACTOR, 300) if took > _QUICK_SECONDS else 0
        result = Result(value, at, time.monotonic() + rest)
        with self._lock:
            self._running.pop(key, None)
            self._last.pop(key, None)
            self._last[key] = result
            if len(self._last) > _MOST_KEPT:
                del self._last[next(iter(self._last))]
        job.set_result(result)
