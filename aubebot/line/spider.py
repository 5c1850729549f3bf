"""What the line asks of every spider."""

from collections.abc import Mapping
from typing import ClassVar

from scrapy import Spider
from scrapy.settings import BaseSettings

from aubebot.common.errors import AubeBotError
from aubebot.policy import Policy
from aubebot.store.database import Database


class PoliteSpider(Spider):
    """Its requests come from `Fetch.request`, with a callback and an errback."""

    # Whether to leave quietly when another run has the line, as cron's next run will do the work.
    gives_way = False

    arguments: ClassVar[tuple[str, ...]] = ()  # the names that `-a` may give

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        if str(settings["LOG_LEVEL"]).upper() in ("DEBUG", "10"):
            levels = settings.getdict("LOG_LEVELS") | {"scrapy": "DEBUG"}
            settings.set("LOG_LEVELS", levels, priority="spider")

    @classmethod
    def check_arguments(cls, arguments: Mapping[str, str]) -> None:
        """Raise AubeBotError if the `-a` arguments are wrong. The line is not yet taken."""
        for name in arguments:
            if name not in cls.arguments and not name.startswith("_"):  # _job is scrapyd's own
                known = " and ".join(cls.arguments) or "none"
                raise AubeBotError(f"{cls.name} has no argument {name!r}: it takes {known}.")

    @classmethod
    def check_work(cls, db: Database, arguments: Mapping[str, str]) -> None:
        """Raise AubeBotError if the operator has given this spider nothing to do."""

    @classmethod
    def line_wait_seconds(cls, policy: Policy) -> float:
        """Long enough for a whole run of another spider to end."""
        return 0 if cls.gives_way else policy.run_seconds + policy.request_seconds

    @classmethod
    def time_allowed(cls, policy: Policy) -> tuple[float, float]:
        """The longest wait for any one request's turn, and the length of the run."""
        return policy.wait_seconds, policy.run_seconds

    @classmethod
    def longest_break_seconds(cls, db: Database) -> float:
        """After a longer time without any run, the clock is in doubt."""
        return 30 * 86400

    def summary(self, counts: Mapping[str, int]) -> str:
        """The run so far in one line, from what `Stats.count` was told."""
        raise NotImplementedError
