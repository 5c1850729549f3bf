"""One run: it takes the line, holds the parts that all components share, and ends."""

import asyncio
import logging
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

import psycopg
from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from aubebot.common import words
from aubebot.common.config import Config
from aubebot.common.errors import AubeBotError, LineBusy
from aubebot.common.moments import use_timezone
from aubebot.line import overrides
from aubebot.line.clock import Clock
from aubebot.line.costs import Costs
from aubebot.line.exclusions import LiveExclusions
from aubebot.line.guard import Guard
from aubebot.line.link import Link
from aubebot.line.lock_waits import LockWaits, database_fault
from aubebot.line.lock_watch import LockWatch
from aubebot.line.pace import Pace
from aubebot.line.sandbox import Sandbox
from aubebot.line.spider import PoliteSpider
from aubebot.line.stats import Stats
from aubebot.line.wire import Wire
from aubebot.policy import load_policy
from aubebot.store import database, host_costs, hosts, locks, pruning, recovery, runs, schema

logger = logging.getLogger(__name__)

_SHORT_BREAK_SECONDS = 2 * 3600


class Run:
    @classmethod
    def of(cls, crawler: Crawler, /, **arguments: str) -> Self:
        """The crawler's run. The first call, given the spider's arguments, takes the line."""
        if "aubebot_run" not in vars(crawler):
            vars(crawler)["aubebot_run"] = cls(crawler, arguments)
        run: Self = vars(crawler)["aubebot_run"]
        return run

    def __init__(self, crawler: Crawler, arguments: Mapping[str, str]) -> None:
        spider = crawler.spidercls
        if not issubclass(spider, PoliteSpider):
            raise AubeBotError("Only the project's own spiders may use the line.")
        self._crawler = crawler
        self.config = Config.read(crawler.settings)
        self.policy = load_policy(self.config.policy)
        use_timezone(self.policy.timezone)
        if spider.name not in self.policy.spiders:
            raise AubeBotError(
                f"The policy of {self.policy.token} does not allow the spider {spider.name}: "
                f"it lists {', '.join(self.policy.spiders) or 'none'}."
            )
        overrides.check(crawler.settings, spider, self.policy)
        who = f"aubebot {spider.name}, process {os.getpid()} on {socket.gethostname()}"
        self.db = database.connect(self.config, who, migrate=False)
        self._lock_waits = LockWaits(self.db, self.policy.run_seconds + self.policy.request_seconds)
        try:
            schema.migrate(self.db)
            self._take_line(spider, arguments)
            self.exclusions = LiveExclusions(self.db)
            self.costs = Costs(self.policy, host_costs.load(self.db))
        except psycopg.errors.LockNotAvailable as error:
            raise AubeBotError(f"Nothing was sent: {database_fault(self.db, error)}.") from None
        self.stats = Stats(crawler)
        self.wire = Wire(self.clock, self.stats)
        self.sandbox = Sandbox(self.clock)
        self.guard = Guard(self.config.trusted_networks)
        self.pace = Pace(self.db, self.policy, self.clock)
        self.link = Link()
        self.fault: str | None = None  # why the run was halted
        self._lock_watch = LockWatch(self.db, self.halt)
        crawler.signals.connect(self._on_open, signals.spider_opened)
        crawler.signals.connect(self._on_error, signals.spider_error)
        crawler.signals.connect(self._on_close, signals.spider_closed)
        crawler.signals.connect(self._on_stop, signals.engine_stopped)

    def _take_line(self, spider: type[PoliteSpider], arguments: Mapping[str, str]) -> None:
        db = self.db
        runs.check_token(db, self.policy.token)
        spider.check_work(db, arguments)
        try:
            runs.take_line(db, spider.line_wait_seconds(self.policy))
        except LineBusy as busy:
            if overdue := locks.line_overdue_seconds(db, self.policy):
                raise AubeBotError(
                    f"{busy} It is stuck: it should have ended {words.duration(overdue)} ago. "
                    "Nothing is collected until that process is ended."
                ) from None
            raise
        runs.check_token(db, self.policy.token)  # a first run may have come while we waited
        allowed = *spider.time_allowed(self.policy), self.policy.request_seconds
        self.clock = Clock(lambda: runs.database_time(db), *allowed)
        now = self.clock.started_at
        last = recovery.last_recorded(db) or now
        set_back = max(0.0, last - now)
        with db.transaction():
            if set_back:
                recovery.follow_clock(db, now, set_back)
            recovery.close_cut_off(db, now)
            trusted = self.config.trusted_networks
            self.id = runs.begin(db, spider.name, self.policy, trusted, now, set_back)
            locks.note_line_holder(db, self.id, self.clock.ends_by)
        if set_back > 1:
            logger.warning("The clock was set back by at least %.0f s.", set_back)
        # A clock that is wrong looks like a long break. Whatever cannot be undone, such as
        # pruning or ending a pause, goes by the last run's clock until the next run agrees.
        if now - last > _SHORT_BREAK_SECONDS and now - last > spider.longest_break_seconds(db):
            self.clock.confirmed = last
            hosts.restore_pauses(db, last, now - last)
            logger.info(
                "The last run was %s ago by the clock. In case that is wrong, nothing expires yet.",
                words.duration(now - last),
            )
        pruning.prune(db, self.policy, self.clock.confirmed)

    def is_over(self) -> bool:
        return self.fault is not None or self.clock.now() >= self.clock.deadline

    def halt(self, error: BaseException) -> None:
        """Stop sending now, and end the run with a failure."""
        if self.fault:
            return
        if isinstance(error, psycopg.Error):
            self.fault = f"the database failed: {database_fault(self.db, error)}"
            logger.error("Stopped sending because %s.", self.fault.rstrip("."))
        elif isinstance(error, AubeBotError):
            self.fault = str(error)
            logger.error("%s", error)
        else:
            self.fault = f"internal error: {type(error).__name__}"
            logger.error("Stopped sending after an internal error.", exc_info=error)
        self._lock_watch.stop()
        self.wire.cut_off()
        closing = self._crawler.engine.close_spider_async(reason=self.fault, error=True)
        self._closing = asyncio.create_task(closing)

    def _on_open(self) -> None:
        self._lock_watch.start()
        self._lock_waits.follow(self.clock)
        try:  # again, now that add-ons have had their say
            overrides.check(self._crawler.settings, self._crawler.spidercls, self.policy)
        except AubeBotError as error:
            self.halt(error)

    def _on_error(self, failure: Failure, **_: Any) -> None:
        assert failure.value
        self.halt(failure.value)

    def _on_close(self, reason: str) -> None:
        self._lock_watch.stop()
        self._lock_waits.stop()
        self.sandbox.close()
        now = self.clock.now()
        if reason == "finished" and self.link.is_down:
            reason = "offline"
        elif reason == "finished" and now >= self.clock.deadline:
            reason = "out of time"
        with suppress(psycopg.Error):  # the next run measures again
            if not (self.fault or self.link.is_down):
                host_costs.save(self.db, self.costs.changed(), self.costs.timeouts)
        try:
            runs.finish(self.db, self.id, now, self.fault or reason, self.stats.counts())
            locks.release_line(self.db)  # what follows a crawl keeps no other from starting
        except psycopg.Error:  # the run then shows as killed
            self.db.close()

    def _on_stop(self) -> None:
        self.db.close()
