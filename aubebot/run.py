"""One run: the policy, the database and the hold on the line that all components share."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

import psycopg
from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from aubebot import overrides
from aubebot.config import Config
from aubebot.errors import AubeBotError
from aubebot.line.clock import Clock
from aubebot.line.errand import Stop
from aubebot.line.guard import Guard
from aubebot.line.pace import Pace
from aubebot.policy import load_policy
from aubebot.spiders.base import PoliteSpider
from aubebot.store import database, exclusions, pruning, recovery, runs

logger = logging.getLogger(__name__)


class Run:
    @classmethod
    def of(cls, crawler: Crawler) -> Self:
        """The crawler's run. The first call takes the line, or raises AubeBotError."""
        if "aubebot_run" not in vars(crawler):
            vars(crawler)["aubebot_run"] = cls(crawler)
        run: Self = vars(crawler)["aubebot_run"]
        return run

    def __init__(self, crawler: Crawler) -> None:
        spider = crawler.spidercls
        if not issubclass(spider, PoliteSpider):
            raise AubeBotError("Only the project's own spiders may use the line.")
        self._crawler = crawler
        self.config = Config.read(crawler.settings)
        self.policy = load_policy(self.config.policy)
        if spider.name not in self.policy.spiders:
            raise AubeBotError(
                f"The policy of {self.policy.token} does not allow the spider {spider.name}: "
                f"it lists {', '.join(self.policy.spiders) or 'none'}."
            )
        overrides.check(crawler.settings, spider, self.policy)
        who = f"aubebot {spider.name}, process {os.getpid()} on {socket.gethostname()}"
        self.db = database.connect(self.config, who)
        self._take_line(spider)
        self.guard = Guard(self.config.trusted_networks)
        self.pace = Pace(self.db, self.policy)
        self._exclusions_version = -1
        self.refresh_exclusions()
        self.patience, seconds = spider.time_allowed(self.policy)
        self.deadline = self.started_at + seconds
        self.service_seconds = 0.1  # what a request usually takes; a running mean
        self.fault: str | None = None
        self.line_settled = asyncio.Event()  # the next request has left, or none can
        self.news = asyncio.Event()  # something was stored, or the line is idle
        self._cut_off: asyncio.Timeout | None = None
        self._watched: int | None = None
        crawler.signals.connect(self._on_error, signals.spider_error)
        crawler.signals.connect(self._on_error, signals.item_error)
        crawler.signals.connect(self._on_close, signals.spider_closed)

    def _take_line(self, spider: type[PoliteSpider]) -> None:
        db = self.db
        runs.check_token(db, self.policy.token)
        spider.check_work(db)
        runs.take_line(db, spider.line_wait_seconds(self.policy))
        runs.check_token(db, self.policy.token)  # a first run may have come while we waited
        self.now = Clock(lambda: runs.database_time(db)).now
        self.started_at = now = self.now()
        with db.transaction():
            set_back = recovery.follow_clock(db, now)
            recovery.close_cut_off(db, now)
            trusted = self.config.trusted_networks
            self.id = runs.begin(db, spider.name, self.policy, trusted, now, set_back)
        pruning.prune(db, self.policy, now)
        if set_back > 1:
            logger.warning("The clock was set back by at least %.0f s.", set_back)

    def refresh_exclusions(self, source_id: int | None = None) -> str | None:
        """Bring `exclusions` up to this instant. Returns the source's state, in the same query."""
        version, state = exclusions.standing(self.db, source_id)
        if version != self._exclusions_version:
            self.exclusions, self._exclusions_version = exclusions.in_force(self.db), version
        return state

    def is_over(self) -> bool:
        return self.fault is not None or self.now() >= self.deadline

    def waits_for(self, moment: float) -> bool:
        return moment <= self.now() + self.patience and moment < self.deadline

    def count(self, name: str, by: int = 1) -> None:
        self._crawler.stats.inc_value(f"aubebot/{name}", by)

    def counts(self) -> dict[str, int]:
        stats = self._crawler.stats.get_stats().items()
        return {k.removeprefix("aubebot/"): v for k, v in stats if k.startswith("aubebot/")}

    async def let_next_request_leave(self) -> None:
        """Await this before heavy work, so that the work overlaps the next request's flight."""
        with suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                await self.line_settled.wait()

    @asynccontextmanager
    async def on_the_wire(self, seconds: float) -> AsyncIterator[None]:
        """Bound a request in time, and let `halt` cut it off."""
        if self.fault:
            raise Stop("postponed", self.fault)
        began = self.now()
        try:
            async with asyncio.timeout(seconds) as self._cut_off:
                yield
        finally:
            self._cut_off = None
            self.line_settled.clear()
            took = self.now() - began
            self.service_seconds += (min(took, 2) - self.service_seconds) / 10
            self.count("microseconds_on_the_wire", round(took * 1e6))

    def watch_database(self) -> None:
        """Notice at once when the connection drops, for the lock goes with it."""
        self._watched = os.dup(self.db.fileno())  # libpq closes its own without telling the loop
        asyncio.get_running_loop().add_reader(self._watched, self._check_database)

    def halt(self, error: BaseException) -> None:
        """Stop sending now, and end the run with a failure."""
        if self.fault:
            return
        if isinstance(error, psycopg.Error):
            self.fault = f"the database failed: {database.explain(error)}"
            logger.error("Stopped sending because %s.", self.fault.rstrip("."))
        else:
            self.fault = f"internal error: {type(error).__name__}"
            logger.error("Stopped sending after an internal error.", exc_info=error)
        self._unwatch()
        if self._cut_off and not self._cut_off.expired():
            self._cut_off.reschedule(0)
        closing = self._crawler.engine.close_spider_async(reason=self.fault, error=True)
        self._closing = asyncio.create_task(closing)

    def _check_database(self) -> None:
        try:
            self.db.execute("SELECT 1")
        except psycopg.Error as error:
            self.halt(error)

    def _unwatch(self) -> None:
        if self._watched is not None:
            asyncio.get_running_loop().remove_reader(self._watched)
            os.close(self._watched)
            self._watched = None

    def _on_error(self, failure: Failure, **_: Any) -> None:
        assert failure.value
        self.halt(failure.value)

    def _on_close(self, reason: str) -> None:
        self._unwatch()
        if reason == "finished" and self.now() >= self.deadline:
            reason = "out of time"
        with self.db, suppress(psycopg.Error):  # without a database the run shows as killed
            runs.finish(self.db, self.id, self.now(), self.fault or reason, self.counts())
