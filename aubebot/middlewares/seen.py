"""once: scrapy-deltafetch, over PostgreSQL. The ledger writes the mark as each request leaves."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_deltafetch import DeltaFetch

from aubebot.line import seal
from aubebot.line.fetch import QuotaSlot, page_fetch_of
from aubebot.line.run import Run
from aubebot.store import pages
from aubebot.store.database import Database


class _AskedPages:
    """Stands in for DeltaFetch's dbm file."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def __contains__(self, key: bytes) -> bool:
        return pages.was_asked(self._db, key.decode())


class Seen(DeltaFetch):  # type: ignore[misc]
    def __init__(self, run: Run) -> None:
        super().__init__(dir=None)
        self.db = _AskedPages(run.db)
        self._run = run
        self._claims: dict[bytes, QuotaSlot] = {}  # pages that this run has let through

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(Run.of(crawler))

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for output in start:
            if not self._is_repeat(output):
                yield output

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in self.process_start(result):
            yield output

    def _is_repeat(self, output: Any) -> bool:
        is_ours = isinstance(output, Request) and seal.is_on(output)
        if not (is_ours and (fetch := page_fetch_of(output))):
            return False
        key, slot = self._get_key(output), fetch.slot
        claim = self._claims.get(key, slot)
        if (claim is slot or claim.returned) and key not in self.db:
            self._claims[key] = slot
            return False
        slot.returned = not slot.used
        with self._run.db.transaction():
            pages.share(self._run.db, [key.decode()])
        self._run.stats.count("pages/seen")
        return True
