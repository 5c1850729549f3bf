"""The robot's own counters, kept in Scrapy's stats under `aubebot/`."""

from scrapy.crawler import Crawler


class Stats:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    def count(self, name: str, by: int = 1) -> None:
        self._crawler.stats.inc_value(f"aubebot/{name}", by)

    def counts(self) -> dict[str, int]:
        stats = self._crawler.stats.get_stats().items()
        return {k.removeprefix("aubebot/"): v for k, v in stats if k.startswith("aubebot/")}
