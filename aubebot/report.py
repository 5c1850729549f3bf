"""What a run tells its operator: progress on a terminal, and a summary at the end."""

import logging
import shutil
import sys

from scrapy import signals
from scrapy.crawler import Crawler

from aubebot.middlewares.base import Component
from aubebot.spiders.base import PoliteSpider

logger = logging.getLogger(__name__)


class Report(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._summarise, signals.spider_closed)
        if sys.stderr.isatty() and crawler.settings["LOG_LEVEL"] == "INFO":
            crawler.signals.connect(self._show_progress, signals.spider_opened)
            crawler.signals.connect(self._show_progress, signals.scheduler_empty)
            crawler.signals.connect(self._show_progress, signals.request_reached_downloader)

    def _show_progress(self) -> None:
        spider = self.crawler.spider
        assert isinstance(spider, PoliteSpider)
        for handler in logging.root.handlers:
            handler.addFilter(_clear_progress)
        counts = self.run.counts()
        line = f"[{counts.get('requests', 0)} requests] {spider.summary(counts)}"
        _clear_progress(None)
        print(line[: shutil.get_terminal_size().columns - 1], end="", file=sys.stderr, flush=True)

    def _summarise(self, spider: PoliteSpider) -> None:
        logger.info("%s", spider.summary(self.run.counts()))


def _clear_progress(record: logging.LogRecord | None) -> bool:
    print("\r\x1b[K", end="", file=sys.stderr)
    return True
