"""once: scrapy-deltafetch, over PostgreSQL. The ledger writes the mark as each request leaves."""

from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_deltafetch import DeltaFetch

from aubebot.line.errand import Turn, errand_of
from aubebot.run import Run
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
        self._claims: dict[bytes, Turn] = {}  # pages that this run has let through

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
        if not isinstance(output, Request) or "deltafetch_key" not in output.meta:
            return False
        key, turn = self._get_key(output), errand_of(output).turn
        assert turn
        claim = self._claims.get(key, turn)
        if (claim is turn or claim.returned) and key not in self.db:
            self._claims[key] = turn
            return False
        turn.returned = not turn.used
        with self._run.db.transaction():
            pages.share(self._run.db, [key.decode()])
        self._run.count("pages/seen")
        return True
