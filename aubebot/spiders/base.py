"""What the line asks of every spider."""

from collections.abc import Mapping

from scrapy import Spider

from aubebot.policy import Policy
from aubebot.store.database import Database


class PoliteSpider(Spider):
    """Its requests come from `Errand.request`, with a callback and an errback."""

    # Whether to leave quietly when another run has the line, as cron's next run will do the work.
    gives_way = False

    @classmethod
    def check_arguments(cls, arguments: Mapping[str, str]) -> None:
        """Raise AubeBotError if the `-a` arguments are wrong. The line is not yet taken."""

    @classmethod
    def check_work(cls, db: Database) -> None:
        """Raise AubeBotError if the operator has given this spider nothing to do."""

    @classmethod
    def line_wait_seconds(cls, policy: Policy) -> float:
        """Long enough for a whole run of another spider to end."""
        return 0 if cls.gives_way else policy.run_seconds + policy.request_seconds

    @classmethod
    def time_allowed(cls, policy: Policy) -> tuple[float, float]:
        """The longest wait for any one request's turn, and the length of the run."""
        return policy.wait_seconds, policy.run_seconds

    def summary(self, counts: Mapping[str, int]) -> str:
        """The run so far in one line, from what `Run.count` was told."""
        raise NotImplementedError
