"""quota: so many pages a source and so many in all, in any window and in any one run."""

import math
from dataclasses import dataclass

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from aubebot.line.clock import MARGIN_SECONDS
from aubebot.line.component import Component
from aubebot.line.fetch import Stop, page_fetch_of
from aubebot.store import backlog


@dataclass
class _Use:
    source_id: int
    frees_at: float  # never, for a page of this run


class Quota(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        window = self.policy.quota_window_seconds + MARGIN_SECONDS
        recent = backlog.quota_uses(self.run.db, self.run.clock.now() - window)
        self._uses = [_Use(source_id, used_at + window) for source_id, used_at in recent]

    def taken(self) -> list[int]:
        """The source of each page that counts against the quota for longer than the run waits."""
        return [use.source_id for use in self._uses if not self.run.clock.waits_for(use.frees_at)]

    def ready_at(self, request: Request) -> float:
        fetch = page_fetch_of(request)
        if fetch is None or fetch.slot.used:
            return 0
        own = [use for use in self._uses if use.source_id == fetch.slot.source_id]
        return max(
            _has_room_at(own, self.policy.pages_per_source),
            _has_room_at(self._uses, self.policy.pages_total),
        )

    def process_request(self, request: Request) -> None:
        if self.ready_at(request) > self.run.clock.now():
            raise Stop("postponed", "the page quota is used up")

    def process_response(self, request: Request, response: Response) -> Response:
        self._count(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._count(request)

    def _count(self, request: Request) -> None:
        fetch = page_fetch_of(request)
        if fetch and fetch.exchange and not fetch.slot.used:
            fetch.slot.used = True
            self._uses.append(_Use(fetch.slot.source_id, math.inf))


def _has_room_at(uses: list[_Use], limit: int) -> float:
    if len(uses) < limit:
        return 0
    return uses[-limit].frees_at if limit else math.inf
