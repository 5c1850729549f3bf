"""The base of our middlewares, pipelines and extensions: it gives each the run and its policy."""

from typing import Self

from scrapy.crawler import Crawler

from aubebot.line.run import Run


class Component:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.run = Run.of(crawler)
        self.policy = self.run.policy

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
