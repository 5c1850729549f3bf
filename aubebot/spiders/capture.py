"""Preserves the pages of one job as evidence. docs/provena.md lists its arguments."""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator, Mapping
from importlib.util import find_spec
from typing import Any

from scrapy.exceptions import CloseSpider

from aubebot.common.errors import AubeBotError
from aubebot.evidence import limits
from aubebot.line.run import Run
from aubebot.line.spider import PoliteSpider
from aubebot.policy import Policy

logger = logging.getLogger(__name__)

_EXTRA = ("playwright", "PIL", "graphql", "typst", "noto_cjk_sans_jp_regular")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


class CaptureSpider(PoliteSpider):
    """Every crawl imports this module, so what is heavy is imported where it is used."""

    name = "capture"

    def __init__(self, **arguments: str) -> None:
        super().__init__()
        self._given = arguments
        self._work: asyncio.Task[bool] | None = None

    @classmethod
    def check_arguments(cls, arguments: Mapping[str, str]) -> None:
        from aubebot.evidence.job import Job

        Job.from_arguments(arguments).check_out()

    @classmethod
    def time_allowed(cls, policy: Policy) -> tuple[float, float]:
        """The fetcher waits out a longer Crawl-delay by itself, but not a longer pause."""
        return policy.wait_seconds, limits.JOB_SECONDS

    def summary(self, counts: Mapping[str, int]) -> str:
        outcomes = "partial", "restricted", "withheld", "failed"
        others = [(counts.get(f"captures/{name}"), name) for name in outcomes]
        told = "".join(f", {count} {name}" for count, name in others if count)
        return f"Pages: {counts.get('captures/captured', 0)} captured{told}."

    async def start(self) -> AsyncIterator[Any]:
        self._work = asyncio.create_task(self._capture())
        if not await asyncio.shield(self._work):
            raise CloseSpider("not all captured", error=True)
        return
        yield

    async def closed(self, reason: str) -> None:
        """When the run is stopped from outside, the pages taken so far are still packaged."""
        if self._work and not self._work.done():
            run = Run.of(self.crawler)
            run.fault = run.fault or reason
            self._work.cancel()
            await asyncio.wait([self._work])

    async def _capture(self) -> bool:
        try:
            if not all(map(find_spec, _EXTRA)):
                raise AubeBotError("A capture needs its extra: pip install 'aubebot[capture]'.")
            from aubebot.evidence.authority import Authority
            from aubebot.evidence.capture import Capture
            from aubebot.evidence.job import Job

            policy = Run.of(self.crawler).policy
            asking = policy.user_agent, policy.request_seconds
            authority = Authority.configured(self._setting, *asking)
            capture = Capture(self.crawler, Job.from_arguments(self._given), authority)
            return await capture.make(self._browser())
        except AubeBotError as error:
            logger.error("%s", error)
        except OSError as error:
            logger.error("The package cannot be written: %s.", error)
        return False

    def _browser(self) -> str:
        named = self._setting("AUBEBOT_CHROMIUM")
        for name in [named] if named else _BROWSERS:
            if program := shutil.which(name):
                return program
        if named:
            raise AubeBotError(f"AUBEBOT_CHROMIUM: {named} is not a program.")
        raise AubeBotError("No Chromium is on the PATH: install it, or set AUBEBOT_CHROMIUM.")

    def _setting(self, name: str) -> str | None:
        return self.settings.get(name) or os.environ.get(name)
